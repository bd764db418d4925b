"""A series made ready for a verdict: the user's own detrending, glitches and heavy tails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import check_choice
from whodrives.inference.verdict.timeline import Timeline, smooth_span
from whodrives.series.detrend import remove_trend
from whodrives.series.filters import Filters
from whodrives.series.outliers import compress_tails, find_glitches, is_heavy_tailed, zscores
from whodrives.series.record import Record

DETRENDING = ("linear", "difference", "season", "wavelet", "none")
FEWEST_BLOCKS = 200


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Standardized values on the record's own grid, and what was done to get them."""

    values: Floats
    glitches: Ints
    """The times of the outliers, which are now gaps."""
    compressed: bool


def detrended(record: Record, detrend: str | None) -> Record:
    """The record after the user's own choice of detrending, with a note on it."""
    if detrend is not None:
        check_choice("detrend", detrend, DETRENDING)
    if detrend == "none":
        note = "Trend and season were left in, as asked. A shared one can fake a link."
        return replace(record, notes=(*record.notes, note))
    return Filters.of(detrend).apply(record)


def clean(values: Floats, detrend: str | None = None) -> Cleaned:
    """Drop glitches and rein in heavy tails, after detrending the series as one run if asked."""
    if detrend:
        times = np.arange(len(values))
        values = detrended(Record(("A series",), values[None], times, 0 * times), detrend).values[0]
    values = zscores(values)
    glitches = find_glitches(values)
    values[glitches] = np.nan
    heavy = is_heavy_tailed(values)
    return Cleaned(zscores(compress_tails(values) if heavy else values), glitches, heavy)


def choose_timeline(record: Record, series: Sequence[Cleaned]) -> Timeline:
    """Average samples in blocks if every series is smooth: the next sample then holds no news."""
    runs = np.bincount(record.runs[record.runs >= 0])
    stride = max(1, min(runs.sum() // FEWEST_BLOCKS, runs.max() // 30))
    for one in series:
        if stride > 1:
            stride = min(stride, smooth_span(zscores(remove_trend(one.values, 3))))
    return Timeline.of(record, int(stride))
