"""A series made ready for a verdict: the user's own detrending, glitches and heavy tails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import check_choice
from whodrives.inference.verdict.timeline import Timeline, smooth_span
from whodrives.series.detrend import remove_season, remove_trend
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


def evened(record: Record) -> Record:
    """Each replicate on its own scale, if the scales differ so that a few would outweigh all."""
    inside = np.flatnonzero(record.runs >= 0)
    runs = np.split(inside, np.flatnonzero(np.diff(record.runs[inside])) + 1)
    if len(runs) == 1:
        return record
    values, notes = record.values.copy(), list(record.notes)
    for name, series in zip(record.names, values, strict=True):
        parts = [run[~np.isnan(series[run])] for run in runs]
        spreads = [np.ptp(np.quantile(series[p], [0.1, 0.9])) for p in parts if len(p) >= 10]
        small, large = np.quantile(spreads or [0], [0.1, 0.9])
        if large > 5 * small > 0:
            for part in filter(len, parts):
                series[part] = zscores(series[part])
            notes.append(f"{name}: its replicates differ in scale, so each was standardized.")
    return replace(record, values=values, notes=tuple(notes))


def clean(values: Floats) -> Cleaned:
    """Drop glitches and rein in heavy tails."""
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
            stride = min(stride, _span(one.values))
    return Timeline.of(record, int(stride))


def _span(values: Floats) -> int:
    """The span over which a series is smooth, even without its trend and season."""
    start = int(np.argmax(~np.isnan(values)))
    values = zscores(remove_trend(values[start : start + 50_000], 3))
    span = smooth_span(values)
    # An oscillator's cycle leaves a faster, smooth rest; a season leaves weather.
    return span if span > 1 and smooth_span(zscores(remove_season(values))) > 1 else 1
