"""A series made ready for a verdict: the user's own detrending, glitches and heavy tails."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.inference.verdict.timeline import Timeline, smooth_span
from whodrives.series.detrend import difference, remove_season, remove_trend, remove_wavelet_trend
from whodrives.series.outliers import compress_tails, find_glitches, is_heavy_tailed, zscores
from whodrives.series.record import Record

DETRENDING: dict[str, Callable[[Floats], Floats]] = {
    "linear": remove_trend,
    "difference": difference,
    "season": remove_season,
    "wavelet": remove_wavelet_trend,
    "none": np.copy,
}
FEWEST_BLOCKS = 200


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Standardized values on the record's own grid, and what was done to get them."""

    values: Floats
    glitches: Ints
    """The times of the outliers, which are now gaps."""
    compressed: bool


def clean(values: Floats, detrend: str | None = None) -> Cleaned:
    """Drop glitches, apply the user's choice of detrending, and rein in heavy tails."""
    values = zscores(values)
    glitches = find_glitches(values)
    values[glitches] = np.nan
    values = DETRENDING[detrend or "none"](zscores(values))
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
