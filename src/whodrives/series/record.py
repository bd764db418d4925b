"""Named series on one even time grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from whodrives.arrays import Floats, Ints
from whodrives.wording import figure


@dataclass(frozen=True)
class Step:
    """The time between two samples, such as 0.5 "day". The unit is singular."""

    size: float = 1.0
    unit: str = "step"

    def describe(self, steps: float) -> str:
        """A number of steps in the data's own unit: "3 days"."""
        amount = steps * self.size
        return f"{figure(amount)} {self.unit}{'' if amount == 1 else 's'}"


@dataclass(frozen=True, eq=False)
class Record:
    """Checked series, oldest sample first.

    A series is a set of stretches. NaN marks a gap, and one all-NaN spacer stands between
    replicates, so whatever never crosses a NaN crosses neither a gap nor a break.
    """

    names: tuple[str, ...]
    values: Floats
    """(series, time), C-contiguous, finite or NaN."""
    rows: Ints
    """The input's data row, counted from 0, behind each time; -1 where it has none."""
    runs: Ints
    """The replicate that each time belongs to, counted from 0; -1 on a spacer."""
    step: Step = Step()
    stamps: NDArray[Any] | None = None
    """Each time's date or number on the input's time axis, if it has one."""
    notes: tuple[str, ...] = ()
    """The notes on this record and on its finer ones."""
    finer: Record | None = None
    """Those of the series, two or more, that allow a finer step, on that step."""
    measured: bool = False
    """Whether fills and running totals have been seen to, which must happen only once."""

    def tiers(self) -> list[Record]:
        """This record and the finer ones, from the coarsest to the finest."""
        return [self, *(self.finer.tiers() if self.finer else ())]

    def select(self, columns: Sequence[int]) -> Record:
        """The record of these series alone, on the same step."""
        names = tuple(self.names[column] for column in columns)
        finer = None
        if self.finer:
            place = {name: i for i, name in enumerate(self.finer.names)}
            kept = [place[name] for name in names if name in place]
            finer = self.finer.select(kept) if len(kept) > 1 else None
        return replace(self, names=names, values=self.values[list(columns)], finer=finer)

    def finest(self) -> Record:
        """The finest tier that holds all the series."""
        whole = [tier for tier in self.tiers() if len(tier.names) == len(self.names)]
        return replace(whole[-1], notes=self.notes) if len(whole) > 1 else self
