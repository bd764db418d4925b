"""One scale for each series: replicates evened, growth logged, and glitches made gaps."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.regression.linear import without
from whodrives.runtime.memo import memoized
from whodrives.series.outliers import find_glitches, ranks, zscores
from whodrives.series.summaries import mean_of, quantiles_of, zero_filled

_OFFSET_QUANTILES = (0.0, 0.02, 0.2, 0.6)
"""The floors that are tried, from just under the least value to far below it."""
_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Cleaned:
    """A standardized series on the record's own grid, and what was done to get it."""

    values: Floats
    unlogged: Floats | None
    """The series before it was put on a log scale, if it was."""
    glitches: Ints
    """The times of lone wild values."""
    evened: bool

    def without_glitches(self) -> Cleaned:
        """The same, with the wild values taken as data."""
        return replace(self, glitches=self.glitches[:0])

    def masked(self) -> Floats:
        """The values, with gaps for the glitches."""
        values = self.values.copy()
        values[self.glitches] = np.nan
        return zscores(values)


@memoized
def clean(values: Floats, runs: Ints) -> Cleaned:
    """Choose the scale of a series, and find its glitches on that scale."""
    logged = _logged(values)
    scaled = values if logged is None else logged
    evened = _evened(scaled, runs)
    scaled = zscores(scaled if evened is None else evened)
    return Cleaned(
        scaled,
        None if logged is None else zscores(values),
        find_glitches(scaled),
        evened is not None,
    )


def explained_extremes(series: list[Cleaned]) -> set[int]:
    """The series whose wild values follow the extremes of another, and those others.

    Such values are events and no glitches. Fisher's method pools how extreme the other series was
    before each of them, at one delay of a few steps.
    """
    window = settings.EVENT_DELAY
    wild = [number for number, one in enumerate(series) if len(one.glitches)]
    if not wild:
        return set()
    rarity = np.array([zero_filled(-np.log(0.5 - ranks(np.abs(s.values)))) for s in series])
    explained = set[int]()
    for number in wild:
        times = np.maximum(series[number].glitches[:, None] - np.arange(window + 1), 0)
        pvalues = chdtrc(2 * len(times), 2 * rarity[:, times].sum(axis=1)).min(axis=1)
        pvalues[number] = 1
        if pvalues.min() * (window + 1) * (len(series) - 1) < settings.EVENT_CHANCE:
            explained |= {number, int(pvalues.argmin())}
    return explained


def _evened(values: Floats, runs: Ints) -> Floats | None:
    """Each replicate on its own scale, if the scales differ so that a few would outweigh all."""
    if runs.max() == 0:
        return None
    inside = np.flatnonzero(~np.isnan(values))
    parts = np.split(inside, np.flatnonzero(np.diff(runs[inside])) + 1)
    long = [values[part] for part in parts if len(part) >= settings.FEWEST_POINTS / 2]
    if not long:
        return None
    small, large = _deciles(np.array([np.ptp(_deciles(one)) for one in long]))
    if not large > settings.UNEVEN_SCALES * small > 0:
        return None
    evened = values.copy()
    for part in parts:
        evened[part] = zscores(values[part])
    return evened


def _deciles(values: Floats) -> Floats:
    """The first and the last."""
    return np.sort(values)[[len(values) // 10, -1 - len(values) // 10]]


def _logged(values: Floats) -> Floats | None:
    """The series on the log scale that best evens its errors, if those grow with its level.

    Abundances, prices and flows change in proportion to their distance from a floor. The floor is
    taken from the data, on whichever side it lies, so that units, offsets and sign do not matter.
    """
    standard = zscores(values)
    skew = mean_of(standard * standard * standard)
    if abs(skew) < settings.GROWING_ERRORS:
        return None
    side, growth = np.sign(skew), _growth_of_errors(standard)
    if side * growth < settings.GROWING_ERRORS:
        return None
    above = side * values - np.nanmin(side * values)
    offsets = np.quantile(above[above > 0], _OFFSET_QUANTILES)
    scales = [side * np.log(above + offset) for offset in offsets]
    left = [abs(_growth_of_errors(zscores(scale))) for scale in scales]
    return (
        scales[int(np.argmin(left))]
        if min(left) < abs(growth) - settings.GROWING_ERRORS / 2
        else None
    )


def _growth_of_errors(values: Floats) -> float:
    """The rank correlation between a simple forecast and the size of its error."""
    lagged = np.lib.stride_tricks.sliding_window_view(values, 3)[:: 1 + len(values) // _SAMPLE]
    # A series that lies still, as after an extinction, says nothing of its errors.
    before, last, now = lagged[np.ptp(lagged, axis=1) > 0].T
    if len(now) < settings.FEWEST_POINTS:
        return 0.0
    errors = without(now, np.column_stack([np.ones(len(now)), before, last]))
    level, size = ranks(now - errors), ranks(np.abs(errors - quantiles_of(errors, 0.5)))
    # In a short record, chance alone gives a correlation of some standard errors.
    correlation = 12 * float(level @ size) / len(now)
    return float(np.sign(correlation) * max(abs(correlation) - len(now) ** -0.5, 0))
