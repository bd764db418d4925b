"""Named columns of equal length: what every format is read into."""

from dataclasses import dataclass, field
from typing import Any

Text = Any
"""An Arrow array of strings: a column whose cells have yet to be parsed."""


@dataclass
class Table:
    """Columns of `Text`, or arrays of float64, datetime64, timedelta64 or, for words, objects."""

    source: str
    """What messages call the table."""
    columns: dict[str, Any]
    index: tuple[str, ...] = ()
    """The columns that a DataFrame held as its index."""
    replicates: tuple[str, ...] = ()
    """The columns that label replicates, outermost first, if the input says which they are."""
    backwards: bool | None = None
    """Whether the index counts into the past, if that is known."""
    bare: bool = False
    """Whether the input named no column."""
    mark: str | None = None
    """The decimal mark to assume where the cells show none."""
    zones: dict[str, Any] = field(default_factory=dict)
    """For a column of times, the zone that each row states, or one for all."""
    zone: str = ""
    """The zone that a title states."""
    unread: dict[str, str] = field(default_factory=dict)
    """For a column of numbers, a cell that starts like one and yet was read as missing."""
    words: dict[str, Any] = field(default_factory=dict)
    """For a column of yes and no, the words behind its ones and zeros."""
    notes: list[str] = field(default_factory=list)
    remarks: dict[str, str] = field(default_factory=dict)
    """Notes on single columns, which matter only if the column is used."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def of_kind(self, kinds: str) -> list[str]:
        """The parsed columns of these NumPy kinds: f numbers, M dates, m durations, O words."""
        return [name for name, column in self.columns.items() if column.dtype.kind in kinds]
