"""Which columns tell the time, and which only repeat it or count the rows."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from whodrives.arrays import Floats
from whodrives.errors import InputError
from whodrives.files.axis import Clock, read_clock
from whodrives.files.calendar import calendar_parts, join_calendar
from whodrives.files.names import find, is_unnamed, match, words
from whodrives.files.options import Reading
from whodrives.files.steps import even_slots, share_in_order, typical_gap, unit_named
from whodrives.files.table import Table

_TIME = {"time", "times", "date", "datetime", "timestamp", "year", "years", "yr", "age"}
_TIME |= {"zeit", "datum", "jahr"}
"""A name that ends in one of these words may be that of a time."""
_TIME_ALONE = {"t", "epoch", "step", "timestep", "period", "generation", "elapsed", "depth", "doy"}
_TIME_ALONE |= {"day", "days", "week", "month", "quarter", "hour", "hours", "minutes", "seconds"}
_TIME_ALONE |= {"sec", "ms", "jd", "mjd", "yyyymm", "yyyymmdd", "cal", "bp", "ka", "kyr"}
"""So may one of these words by itself: "day", but not "hottest day"."""
_QUALIFIERS = {"number", "no", "index", "point", "stamp", "step", "utc", "in", "start", "end"}
_QUALIFIERS |= {"ad", "ce", "cal", "bp", "yrbp", "ka", "kyr", "ma", "b2k", "ago", "corrected"}
"""Words that may follow, as may units."""
_COUNTERS = (["rownames"], ["row"], ["row", "names"], ["index"], ["unnamed", "0"])
_SORTED = 0.85
"""Time goes one way in at least this share of the rows; in the others a replicate starts."""


def find_clocks(
    table: Table, options: Reading, asked: Collection[str]
) -> tuple[list[Clock], list[str]]:
    """The table's clocks, and the other columns that are no series but a form of time.

    There are several clocks if series have their own, as in prey_time and pred_time. Columns
    that the user `asked` for are series, whatever they look like.
    """
    numeric = {name: table.columns[name] for name in table.of_kind("f") if name not in asked}
    parts = calendar_parts(table, asked)
    named = [name for name, values in numeric.items() if _is_named_time(name, values, table)]
    counters = [
        name
        for name, values in numeric.items()
        if name not in named and _is_counter(name, values, options)
    ]
    time = options.get("time")
    if time is None:
        clocks = _choose(table, parts, named, counters, options)
        if not clocks:
            _ask_if_first_is_time(table, [*counters, *asked])
    elif str(time).lower() == "none" and match(time, table.columns) is None:
        clocks = []
    else:
        name = find(time, table.columns, table.source)
        joined = join_calendar(table, parts, name if name in table.of_kind("M") else None)
        clocks = [joined if joined and name in joined.columns else read_clock(table, name, options)]
    calendar = [name for part, name in parts.items() if "year" in parts or words(name) == [part]]
    echoes = [*named, *counters, *(calendar if "year" in parts or table.of_kind("M") else ())]
    if clocks:
        echoes += [
            name
            for name, values in numeric.items()
            if name not in named and _follows(values, clocks[0].times)
        ]
    used = {name for clock in clocks for name in clock.columns}
    return clocks, [name for name in dict.fromkeys(echoes) if name in numeric and name not in used]


def clock_of(series: str, clocks: list[Clock], table: Table) -> Clock:
    """The clock that a series goes by: the one named like it, or the nearest to its left."""
    if len(clocks) == 1:
        return clocks[0]
    order = list(table.columns)

    def kinship(clock: Clock) -> tuple[int, bool, int]:
        distance = order.index(series) - order.index(clock.columns[0])
        return len(set(words(series)) & set(words(clock.axis.name))), distance > 0, -abs(distance)

    return max(clocks, key=kinship)


def _choose(
    table: Table, parts: dict[str, str], named: list[str], counters: list[str], options: Reading
) -> list[Clock]:
    """Dates are the best time; then a column named as time; then a first column in even steps."""
    dated = sorted(
        table.of_kind("M"), key=lambda name: (name not in table.index, -_changes(table, name))
    )
    if joined := join_calendar(table, parts, dated[0] if dated else None):
        return [joined]
    named = sorted(
        named, key=lambda n: (n not in table.index, not _TIME & set(words(n)), "depth" in words(n))
    )
    if candidates := dated or table.of_kind("m") or named:
        return [read_clock(table, name, options) for name in _siblings(table, candidates)]
    first = next(iter(table.of_kind("f")), "")
    if first not in counters or (
        (np.diff(table.columns[first]) == 1).all() and table.columns[first][0] < 2
    ):
        return []
    if words(first) in _COUNTERS and not (np.diff(table.columns[first]) > 0).all():
        return []
    return [read_clock(table, first, options)]


def _siblings(table: Table, candidates: list[str]) -> list[str]:
    """The best candidate, with those that are named alike and stand by series of their own."""
    order, kind = list(table.columns), _TIME & set(words(candidates[0]))
    alike = [name for name in candidates if kind and _TIME & set(words(name)) == kind]
    places = np.sort([order.index(name) for name in alike])
    return alike if len(alike) > 1 and np.diff(places).min() > 1 else candidates[:1]


def _changes(table: Table, name: str) -> int:
    column = table.columns[name][:10_000]
    return len(np.unique(column[~np.isnat(column)]))


def _is_named_time(name: str, values: Floats, table: Table) -> bool:
    """Whether both name and values say time. A reaction time has the name alone."""
    core = words(name) or [""]
    while len(core) > 1 and core[-1] not in _TIME and _is_qualifier(core[-1]):
        core.pop()
    if name in table.index:
        return core[-1] in _TIME or (name != "row" and share_in_order(values) > _SORTED)
    if core[-1] not in _TIME and (len(core) > 1 or core[0] not in _TIME_ALONE):
        return False
    if share_in_order(values) > _SORTED:
        return True
    # The rows may be in any order, or the replicates very short.
    sure = len(core) == 1 and (core[0] in _TIME or name == "t")
    return sure and _is_even(np.unique(values[np.isfinite(values)]))


def _is_qualifier(word: str) -> bool:
    return word in _QUALIFIERS or word.isdecimal() or unit_named(word) is not None


def _is_counter(name: str, values: Floats, options: Reading) -> bool:
    """Whether a column numbers the rows or rises in even steps, which no measurement does."""
    if words(name) in _COUNTERS and len(np.unique(np.floor(values))) == len(values):
        return True
    if not _starts_in_order(values):
        return False
    if options.keys() & {"group", "groups", "wide"}:
        steps = np.diff(values)
        return bool(np.isclose(steps, steps[0], atol=0).mean() > _SORTED)
    return _is_even(values if values[1] > values[0] else values[::-1])


def _starts_in_order(values: Floats) -> bool:
    """A quick test that spares most series of a wide table the full one."""
    first = values[:6].tolist()
    return len(set(first)) == 6 and first in (sorted(first), sorted(first, reverse=True))


def _is_even(times: Floats) -> bool:
    if len(times) < 3 or not np.isfinite(times).all() or np.diff(times).min() <= 0:
        return False
    grid = even_slots(times, typical_gap(times))
    return grid is not None and bool((np.diff(grid[0]) == 1).mean() > _SORTED)


def _follows(values: Floats, times: Floats) -> bool:
    """Whether a column is the time again, in another unit."""
    if (
        not _starts_in_order(values)
        or not np.isfinite(values + times).all()
        or times[0] == times[-1]
    ):
        return False
    scaled = times[0] + (values - values[0]) * (
        (times[-1] - times[0]) / (values[-1] - values[0] or 1)
    )
    return bool(np.abs(scaled - times).max() < np.median(np.abs(np.diff(times))) / 4)


def _ask_if_first_is_time(table: Table, settled: list[str]) -> None:
    name, values = next(iter(table.columns.items()))
    unsure = is_unnamed(name) and table.source != "the array" and name not in settled
    if (
        unsure
        and values.dtype.kind == "f"
        and _starts_in_order(values)
        and len(values) >= 20
        and share_in_order(values) == 1
    ):
        raise InputError(
            f"The first column of {table.source} has no name and never turns, so it may be time "
            "or a series. Give --time 1 if it is time, or --time none."
        )
