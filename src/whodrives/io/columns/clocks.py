"""Which columns tell the time, and which only repeat it or count the rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.io.columns import calendar, timelike
from whodrives.io.names import find, match, words
from whodrives.io.options import Job, Reading
from whodrives.io.table import Table
from whodrives.io.timegrid.axis import SECOND, Axis, as_numbers
from whodrives.io.timegrid.steps import UNITS, are_whole_days, even_slots, typical_gap
from whodrives.io.timegrid.zones import in_own_zone, zone_in_heading

_ZONE = re.compile(r"(\w+_)?((tz|time[ _]?zone)([ _]\w+)?|(utc|gmt)[ _]?offset)", re.IGNORECASE)
_PAST_MIDNIGHT = 23 * 3600
"""A time of day that jumps back by more seconds than this is on the next day."""
_AGREEMENT = 0.02
"""Stamps may stray from a given rate by this share, through rounding or a drifting clock."""


@dataclass(frozen=True, eq=False)
class Clock:
    """The time of each row, and the columns that it is made of."""

    axis: Axis
    times: Floats
    columns: tuple[str, ...] = ()
    zone: str | None = None
    """As `in_own_zone` gives it."""


def find_clocks(
    table: Table, options: Reading, asked: Collection[str]
) -> tuple[list[Clock], list[str]]:
    """The table's clocks, and the other columns that are no series but a form of time.

    There are several clocks if series have their own, as in prey_time and pred_time. Columns
    that the user `asked` for are series, whatever they look like.
    """
    numeric = {name: table.columns[name] for name in table.of_kind("f") if name not in asked}
    stacked = bool(options.keys() & {"group", "groups", "wide"})
    parts = calendar.calendar_parts(table, asked)
    named = [n for n, v in numeric.items() if timelike.is_named_time(n, v, n in table.index)]
    counters = [n for n in numeric if timelike.is_counter(n, numeric[n], stacked)]
    if "time" in options:
        clocks = _given(table, parts, options)
    elif not (clocks := _best(table, parts, named, options)):
        clocks = _counting(table, counters, options)
        timelike.ask_if_unsure(table, [*counters, *asked])
    clocks = [_with_time_of_day(table, clock, parts) for clock in clocks]

    echoes = named + counters + (_offset_columns(table) if clocks else [])
    # "mm" may be a month or millimetres, but "month" and "weekday" leave no doubt.
    sure = [name for part, name in parts.items() if words(name) == [part] or "day_of" in part]
    echoes += parts.values() if "year" in parts else sure if clocks else ()
    used = {name for clock in clocks for name in clock.columns}
    for clock in clocks[:1]:
        echoes += [n for n, values in numeric.items() if timelike.repeats_time(values, clock.times)]
        if clock.axis.unit is None or clock.columns[0] not in numeric:
            times = clock.times * SECOND if clock.axis.unit else clock.times
            echoes += calendar.echoes_of(times, numeric)
    return clocks, [name for name in dict.fromkeys(echoes) if name in numeric and name not in used]


def set_clocks(table: Table, clocks: list[Clock], records: Ints, job: Job) -> list[Clock]:
    """The clocks at the rate that the user gave, and each in a single zone."""
    if rate := job.options.get("rate"):
        # Without a time column, each of the records counts its rows from 0.
        counts = pd.Series(records).groupby(records).cumcount().to_numpy(float)
        clocks = [_at_rate(one, rate) for one in clocks or [Clock(Axis("time", "step"), counts)]]
    return [one if one.axis.unit else _in_zone(table, one, records, job) for one in clocks]


def clock_of(series: str, clocks: list[Clock], table: Table) -> Clock | None:
    """The clock that a series goes by: the one named like it, or the nearest to its left."""
    if len(clocks) < 2:
        return clocks[0] if clocks else None
    order = list(table.columns)

    def kinship(clock: Clock) -> tuple[int, bool, int]:
        distance = order.index(series) - order.index(clock.columns[0])
        return len(set(words(series)) & set(words(clock.axis.name))), distance > 0, -abs(distance)

    return max(clocks, key=kinship)


def _given(table: Table, parts: dict[str, str], options: Reading) -> list[Clock]:
    """The column that --time names, or the calendar that it is a part of."""
    if str(options["time"]).lower() == "none" and not match("none", table.columns):
        return []
    name = find(options["time"], table.columns, table.source)
    joined = _joined(table, parts) if name in [*parts.values(), *table.of_kind("m")[:1]] else []
    return joined or [_read_clock(table, name, options)]


def _best(table: Table, parts: dict[str, str], named: list[str], options: Reading) -> list[Clock]:
    """Dates are the best time, then times of day, then numbers that are named as time."""

    def rank_dates(name: str) -> tuple[bool, int]:
        return name not in table.index, -len(np.unique(table.columns[name][:1000]))

    def rank_numbers(name: str) -> tuple[bool, ...]:
        return name not in table.index, not timelike.time_words(name), "depth" in words(name)

    dated = sorted(table.of_kind("M"), key=rank_dates)
    if not dated and (joined := _joined(table, parts)):
        return joined
    if table.of_kind("m") and not dated:
        dated = [name for name in named if re.search("dat[eu]|yyyymmdd", name.lower())]
    candidates = dated or table.of_kind("m") or sorted(named, key=rank_numbers)
    # Columns that are named alike are several clocks if each stands by series of its own.
    kind = timelike.time_words(candidates[0]) if candidates else None
    alike = [name for name in candidates if kind and timelike.time_words(name) == kind]
    apart = len(alike) > 1 and np.diff(sorted(map(list(table.columns).index, alike))).min() > 1
    return [_read_clock(table, name, options) for name in (alike if apart else candidates[:1])]


def _joined(table: Table, parts: dict[str, str]) -> list[Clock]:
    if (days := calendar.join_days(table, parts)) is None:
        return []
    return [Clock(Axis("date"), as_numbers(days), tuple(parts.values()))]


def _counting(table: Table, counters: list[str], options: Reading) -> list[Clock]:
    """A counter in the first column, if it says more than the order of the rows does."""
    if not counters or counters[0] != table.of_kind("f")[0]:
        return []
    name, values = counters[0], table.columns[counters[0]]
    steps = np.diff(values)
    numbers_rows = values[0] in (0, 1) and (steps == 1).all()
    resorted = timelike.is_row_name(name, values) and (steps < 0).any()
    return [] if numbers_rows or resorted else [_read_clock(table, name, options)]


def _with_time_of_day(table: Table, clock: Clock, parts: dict[str, str]) -> Clock:
    names, time = calendar.time_of_day(table, parts)
    if clock.axis.unit or not names or not are_whole_days(clock.times):
        return clock
    columns = tuple(dict.fromkeys([*clock.columns, *names]))
    days = calendar.carried_down(clock.times)
    return Clock(Axis("date"), days + time / np.timedelta64(1, "us"), columns)


def _in_zone(table: Table, clock: Clock, records: Ints, job: Job) -> Clock:
    """The zone may stand in the times, in their heading, in a column of its own or in a title."""
    stated = [zone for n in clock.columns for zone in (table.zones.get(n, ""), zone_in_heading(n))]
    stated += [table.columns[name] for name in table.of_kind("O") if _ZONE.fullmatch(name)]
    stated += [np.char.mod("%+g:00", table.columns[name]) for name in _offset_columns(table)]
    zones = next((one for one in stated if np.any(one != "")), table.zone)
    times, zone = in_own_zone(table.source, clock.times, zones, records, job)
    return replace(clock, times=times, zone=zone)


def _offset_columns(table: Table) -> list[str]:
    """Numbers under a name such as utc_offset. Any but whole hours are asked about."""
    return [n for n in table.of_kind("f") if _ZONE.fullmatch(n) and "offset" in n.lower()]


def _at_rate(clock: Clock, rate: float) -> Clock:
    """The clock in real time. It still says where the gaps are."""
    times, own_unit = np.unique(clock.times[~np.isnan(clock.times)]), clock.axis.unit
    unit = "millisecond" if rate > 1 else "second"
    period = SECOND / rate / UNITS[unit]
    gap = typical_gap(times) or period
    gap = even[1] if (even := even_slots(times, gap)) else gap
    if own_unit is None or own_unit in UNITS:
        own_rate = SECOND / (gap * UNITS.get(own_unit or "", 1))
        if abs(own_rate / rate - 1) > _AGREEMENT:
            raise InputError(
                f"{clock.axis.name} shows {own_rate:.4g} samples per second, not {rate:g}. "
                "Drop --rate, or give --time none to set that column aside."
            )
    if own_unit is None:
        return clock
    return replace(clock, axis=replace(clock.axis, unit=unit), times=clock.times * (period / gap))


def _read_clock(table: Table, name: str, options: Reading) -> Clock:
    column = table.columns[name]
    if column.dtype.kind == "M":
        return Clock(Axis(name), as_numbers(column), (name,))
    if column.dtype.kind == "m":
        seconds = column / np.timedelta64(1, "s")
        jumps = np.diff(seconds, prepend=np.nan) / _PAST_MIDNIGHT
        newest_first = np.nanmedian(np.r_[0, jumps]) < 0 and np.nanmax(seconds) < 86_400
        midnights = -np.cumsum(jumps > 1) if newest_first else np.cumsum(jumps < -1)
        return Clock(Axis(name, "second"), seconds + 86_400 * midnights, (name,))
    numeric = column.dtype != object and np.isfinite(column).any() and not np.isinf(column).any()
    if name in table.unread or not numeric:
        cell = table.unread.get(name, str(column[0]))
        raise InputError(
            f"{name} in {table.source} holds {cell[:40]!r}, not times. Correct it, choose another "
            "--time column, or give its format, such as --dates %d.%m.%Y."
        )
    backwards = options.get("backwards", table.backwards if name in table.index else None)
    axis = timelike.axis_of(name, column, backwards)
    if axis.backwards:
        return Clock(axis, -column, (name,))
    if (days := calendar.as_days(name, column, axis.unit or "")) is not None:
        return Clock(Axis(name), as_numbers(days), (name,))
    if (moments := calendar.as_unix_times(column, axis.unit or "")) is not None:
        table.zones[name] = "UTC"
        return Clock(Axis(name), as_numbers(moments), (name,))
    return Clock(axis, column, (name,))
