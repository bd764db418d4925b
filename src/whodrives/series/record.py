"""Named series on one even time grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from whodrives.arrays import Floats, Ints


@dataclass(frozen=True)
class Step:
    """The time between two samples, such as 0.5 "day". The unit is singular."""

    size: float = 1.0
    unit: str = "step"

    def describe(self, steps: float) -> str:
        """A number of steps in the data's own unit: "3 days"."""
        amount = steps * self.size
        return f"{amount:g} {self.unit}{'' if amount == 1 else 's'}"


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

    def select(self, columns: Sequence[int]) -> Record:
        """The record of these series alone."""
        names = tuple(self.names[column] for column in columns)
        return replace(self, names=names, values=self.values[list(columns)])
