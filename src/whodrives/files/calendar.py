"""Dates that are spread over columns: year, month and day, or a table of years by months."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from whodrives.arrays import Floats
from whodrives.files import dates
from whodrives.files.axis import Clock
from whodrives.files.cells import MONTHS
from whodrives.files.names import is_unnamed, words
from whodrives.files.steps import share_in_order
from whodrives.files.table import Column, Table

_PARTS = {
    "year": (1000, 3000, ("year", "yr", "yyyy", "yy", "jahr")),
    "month": (1, 12, ("month", "mon", "mo", "mm", "monat")),
    "day": (1, 31, ("day", "dd", "dy", "tag")),
    "hour": (0, 24, ("hour", "hh", "hr")),
    "minute": (0, 59, ("minute",)),
    "second": (0, 60, ("second",)),
    "quarter": (1, 4, ("quarter", "qtr")),
    "day of year": (1, 366, ("doy", "yday", "day of year")),
    "weekday": (0, 7, ("weekday", "wday", "day of week")),
}
"""Each part's lowest and highest value, and its headings."""
_PART_OF = {heading: part for part, (_, _, headings) in _PARTS.items() for heading in headings}
_SECONDS_IN = {"hour": 3600, "minute": 60, "second": 1}
_MONTH_NUMBERS = {month: n for n, month in enumerate(MONTHS, 1)}


def unfold_months(table: Table) -> Table:
    """A table of years by months as one monthly series; any other table as it is."""
    numeric = table.of_kind("f")
    years = [name for name in numeric[:1] + numeric[-1:] if _fits("year", table.columns[name])]
    if len(numeric) < 13 or not years:
        return table
    months = _month_columns(numeric, table.columns[years[0]])
    if months is None:
        return table
    year = np.repeat(table.columns[years[0]], 12)
    name = table.source.split(".")[0]
    columns = {
        "date": dates.from_parts(year, np.tile(np.arange(1, 13), len(table))),
        name: np.column_stack([table.columns[month] for month in months]).ravel(),
        **{label: np.repeat(table.columns[label], 12) for label in table.of_kind("O")},
    }
    note = f"{table.source} is a table of years by months, read as the monthly series {name}."
    remarks = [table.remarks[month] for month in months if month in table.remarks]
    return replace(table, columns=columns, index=(), notes=[*table.notes, note, *remarks])


def calendar_parts(table: Table, asked: Collection[str]) -> dict[str, str]:
    """The columns that hold a year, a month, a day and so on."""
    first = next(iter(table.of_kind("f")), "")
    if is_unnamed(first) and (parts := _unnamed_parts(table, asked)):
        return parts
    headed = {
        _PART_OF.get(" ".join(words(name))): name for name in table.columns if name not in asked
    }
    return {
        part: name
        for part, name in headed.items()
        if part and _fits(part, _as_numbers(table.columns[name]))
    }


def join_calendar(table: Table, parts: dict[str, str], day: str | None) -> Clock | None:
    """The clock of a `day` column and a time of day, or of year, month and day, if there is one."""
    value = {part: _as_numbers(table.columns[name]) for part, name in parts.items()}
    used, seconds = table.of_kind("m")[:1], np.zeros(1)
    if used:
        seconds = table.columns[used[0]] / np.timedelta64(1, "s")
    elif "hour" in parts:
        used = [parts[part] for part in _SECONDS_IN if part in parts]
        seconds = sum(
            (value[part] * size for part, size in _SECONDS_IN.items() if part in parts), seconds
        )
    if day is None and "year" in parts and parts.keys() & {"month", "quarter", "day of year"}:
        days, used = _days(value), list(dict.fromkeys([*parts.values(), *used]))
    elif (
        day is not None
        and used
        and not (dates.as_numbers(table.columns[day]) % dates.DAY > 0).any()
    ):
        days, used = table.columns[day], [day, *used]
    else:
        return None
    return Clock.of_dates(days + np.round(seconds * dates.SECOND).astype("m8[us]"), *used)


def _days(value: dict[str, Floats]) -> dates.Dates:
    if "day of year" in value:
        return dates.from_parts(value["year"]) + (value["day of year"] - 1).astype("m8[D]")
    month = value["month"] if "month" in value else 3 * value["quarter"] - 2
    return dates.from_parts(value["year"], month, value.get("day", 1))


def _month_columns(names: list[str], years: Floats) -> list[str] | None:
    spelled = {name[:3].lower(): name for name in names if name.isalpha()}
    if spelled.keys() >= set(MONTHS):
        return [spelled[month] for month in MONTHS]
    if [name.lstrip("0") for name in names[1:13]] == [str(n) for n in range(1, 13)]:
        return names[1:13]
    # Without a header, there may be a column of yearly means after the months.
    bare = len(names) <= 14 and all(map(is_unnamed, names)) and (np.diff(years) == 1).all()
    return names[1:13] if bare else None


def _unnamed_parts(table: Table, asked: Collection[str]) -> dict[str, str]:
    """Leading columns of year, month, day and hour, for as long as the times so far repeat."""
    parts = {}
    repeats = np.ones(len(table) - 1, dtype=bool)
    for part, name in zip(("year", "month", "day", "hour"), table.of_kind("f"), strict=False):
        column = table.columns[name]
        if (
            name in asked
            or 3 * repeats.sum() < len(table)
            or not _fits(part, column)
            or share_in_order(column) < 0.7
        ):
            break
        parts[part] = name
        repeats &= np.diff(column) == 0
    return parts if len(parts) > 1 else {}


def _as_numbers(column: Column) -> Floats:
    """A calendar column as numbers, also where it spells out the months."""
    if column.dtype.kind == "f":
        return column
    return np.array([_MONTH_NUMBERS.get(str(cell)[:3].lower(), np.nan) for cell in column])


def _fits(part: str, values: Floats) -> bool:
    low, high, _ = _PARTS[part]
    in_range = low <= np.fmin.reduce(values) and np.fmax.reduce(values) <= high
    return bool(in_range and not (np.floor(values) < values).any())
