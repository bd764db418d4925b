"""The time grid on which a verdict is reached, and how far it looks back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import stretch_age
from whodrives.series.record import Record

LONGEST_MEMORY = 16
LONGEST_REACH = 100


@dataclass(frozen=True, eq=False)
class Timeline:
    """A record's times in blocks of `stride`, its replicates more than `reach` blocks apart."""

    stride: int
    reach: int
    """The longest delay that is looked for."""
    blocks: Ints
    """(time, stride): the record's times behind each block; -1 between replicates."""
    runs: Ints
    """The replicate of each block; -1 between them."""
    age: Ints
    """The number of blocks since the start of the replicate."""

    @classmethod
    def of(cls, record: Record, stride: int = 1) -> Timeline:
        """Lay out the record, with `stride` samples to a block."""
        edges = np.flatnonzero(np.diff(record.runs >= 0, prepend=False, append=False))
        starts, lengths = edges[::2], (edges[1::2] - edges[::2]) // stride
        typical = lengths @ lengths / lengths.sum()
        reach = int(np.clip(min(lengths.sum() / 10, typical / 4), 3, LONGEST_REACH))
        spans = lengths + reach
        runs = np.repeat(np.arange(len(starts)), spans)[:-reach]
        age = np.arange(len(runs)) - (np.cumsum(spans) - spans)[runs]
        inside = age < lengths[runs]
        blocks = (starts[runs] + stride * age)[:, None] + np.arange(stride)
        blocks[~inside] = -1
        return cls(stride, reach, blocks, np.where(inside, runs, -1), age * inside)

    def place(self, values: Floats) -> Floats:
        """A series of the record on this grid. A block with a gap in it is a gap."""
        return np.where(self.runs >= 0, values[self.blocks].mean(axis=1), np.nan)


def choose_memory(values: Floats) -> int:
    """How many past steps a forecast may use: as many as leave most of the rows usable."""
    age = stretch_age(values)
    present = np.count_nonzero(age)
    memory = int(np.clip(present // 16, 2, LONGEST_MEMORY))
    while memory > 1 and np.count_nonzero(age > memory) < (0.7 if memory > 3 else 0.5) * present:
        memory -= 1
    return memory


def smooth_span(values: Floats) -> int:
    """How many samples of a standardized series can be averaged without losing its shape.

    A smooth curve drifts apart as the square of the lag, where a noisy one does so in
    proportion. The span is half the lag at which the autocorrelation falls to one half.
    """

    def drift(lag: int) -> float:
        change = values[lag:] - values[:-lag]
        change = change[~np.isnan(change)]
        return float(change @ change / len(change)) if len(change) else np.inf

    lag = 1
    while lag < len(values) // 20 and drift(lag) < 1:
        lag += 1 + lag // 8
    # Fast dynamics of its own make a series rough at the shortest lags, as white noise does not.
    rise = drift(2) - drift(1)
    if rise > 3 * drift(1) / len(values) ** 0.5 and drift(4) - drift(2) < 2.2 * rise:
        return 1
    # Noise hides the curve at the shortest lags, and the curve's own turn does at longer ones.
    smooth = any(
        drift(4 * k) - drift(2 * k) > 2.6 * abs(drift(2 * k) - drift(k))
        for k in {max(1, lag // 12), max(1, lag // 6)}
    )
    return max(1, lag // 2) if smooth else 1
