"""Dates that are written as numbers, in one column or spread over year, month, day and so on."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from whodrives.arrays import Floats
from whodrives.io.columns.dates import full_years, read_formats
from whodrives.io.formats.cells import MONTHS
from whodrives.io.names import is_unnamed, words
from whodrives.io.table import Table
from whodrives.io.timegrid.axis import SECOND, Dates, as_dates, as_durations, as_numbers, from_parts
from whodrives.io.timegrid.steps import UNKNOWN_UNIT, share_in_order, typical_gap

_PARTS = {
    "year": (1000, 3000, "year|yr|yyyy|yy|jahr|ann[eé]e|a[nñ]o|anno|jaar"),
    "month": (1, 12, "month|mon|mo|mm|seas|monat|mois|m[eê]s|mese|maand"),
    "day": (1, 31, "day|dd|dy|da|tag|jour|d[ií]a|giorno|dag"),
    "hour": (0, 24, "hour|hh|hr|stunde|heure|hora|ora|uur"),
    "minute": (0, 59, "minute|minuto"),
    "second": (0, 60, "second"),
    "quarter": (1, 4, "quarter|qtr|quartal|trimestre"),
    "week": (0, 53, "week|wk|epiweek|woche|kw|semaine|semana"),
    "day_of_year": (1, 366, "do ?y|yday|jday|day ?of ?year|julian day"),
    "day_of_week": (0, 7, "weekday|wday|day ?of ?week|dow"),
}
"""Each part's lowest and highest value, and its headings."""
_HEADINGS = re.compile("|".join(f"(?P<{part}>{names})" for part, (*_, names) in _PARTS.items()))
_INITIALS = {"y": "year", "m": "month", "d": "day", "h": "hour"}
"""Headings that count only if the first three are all there."""
_MINUTE = ("mm", "mn", "min", "mi")
"""Headings that mean the minute only after an hour."""
_SEASONS = ["djfmamjjasondj"[n : n + 3] for n in range(12)]
"""Climate indices name a running mean after its three months."""
_MONTH_NAMES = [re.compile(f"{n}|{MONTHS[n]}|{s}$") for n, s in zip(MONTHS, _SEASONS, strict=True)]
_SERIAL_1970 = 25_569
"""Spreadsheets count days from 30 December 1899."""
_SERIALS, _UNIX_TIMES, _YEARS = (10_000, 80_000), (3e8, 4e9), (1600, 2200)
"""The numbers that stand for dates of recent centuries."""
_DIGITS = {6: ["%y%m%d", "%d%m%y", "%m%d%y", "%G%V"], 7: ["%Y%j"], 8: ["%d%m%Y", "%m%d%Y"]}
_PER_YEAR = {4: "quarter", 12: "month", 52: "week", 53: "week"}
_MOSTLY_IN_ORDER = 0.7
_CHECKED_ROWS = 50


def calendar_parts(table: Table, asked: Collection[str]) -> dict[str, str]:
    """The columns that hold a year, a month, a day and so on."""
    headings = {name: " ".join(words(name)) for name in table.columns if name not in asked}
    initials = _INITIALS if {"y", "m", "d"} <= set(headings.values()) else {}
    parts: dict[str, str] = {}
    for name, heading in headings.items():
        found = _HEADINGS.fullmatch(heading)
        part = found.lastgroup if found else initials.get(heading)
        part = "minute" if "hour" in parts and heading in _MINUTE else part
        if part and part not in parts and holds(part, _value(table, name, part)):
            parts[part] = name
        elif (part == "hour" or heading in ("time", "hhmm")) and _is_hhmm(table.columns[name]):
            parts["hhmm"] = name
    return parts if "year" in parts else parts | _leading_parts(table, asked)


def join_days(table: Table, parts: dict[str, str]) -> Dates | None:
    """The days that a year and a part of it spell, if there are such columns."""
    value = {part: carried_down(_value(table, name, part), part) for part, name in parts.items()}
    return _days_from(value)


def carried_down(values: Floats, part: str = "day") -> Floats:
    """A year or a day that stands in the first of its rows alone, as merged cells are saved."""
    merged = part in ("year", "month", "day") and np.isnan(values).mean() >= 0.5
    return pd.Series(values).ffill().to_numpy() if merged else values


def _days_from(value: dict[str, Floats]) -> Dates | None:
    if "year" not in value or not value.keys() & {"month", "quarter", "week", "day_of_year"}:
        return None
    if "day_of_year" in value:
        return from_parts(value["year"]) + (value["day_of_year"] - 1).astype("m8[D]")
    if "week" in value and not {"month", "day"} <= value.keys():
        # Week 1 holds 4 January. It starts on Monday by ISO's count, on Sunday in epidemiology.
        fourth, weeks = from_parts(value["year"], 1, 4).astype("M8[D]"), value["week"] - 1
        starts = (np.busday_offset(fourth, 0, "backward", day) for day in ("Mon", "Sun"))
        readings = (start + (7 * weeks).astype("m8[D]") for start in starts)
        evenest = min(readings, key=lambda days: len(np.unique(np.diff(np.sort(days)))))
        return evenest.astype("M8[us]")
    month = value["month"] if "month" in value else 3 * value["quarter"] - 2
    return from_parts(value["year"], month, value.get("day", 1))


def time_of_day(table: Table, parts: dict[str, str]) -> tuple[list[str], Any]:
    """The columns that give the time of day, and that time."""
    if clock := table.of_kind("m")[:1]:
        return clock, table.columns[clock[0]]
    if "hhmm" in parts:
        hours, minutes = np.divmod(table.columns[parts["hhmm"]], 100)
        return [parts["hhmm"]], as_durations(3600 * hours + 60 * minutes)
    sizes = {"hour": 3600, "minute": 60, "second": 1} if "hour" in parts else {}
    units = {parts[part]: size for part, size in sizes.items() if part in parts}
    return list(units), as_durations(sum(table.columns[n] * size for n, size in units.items()))


def echoes_of(times: Floats, columns: dict[str, Floats]) -> Iterator[str]:
    """The columns that are the hour, the month or another part of these dates, under any name."""

    @cache
    def spell(part: str, rows: int | None) -> bytes:
        dates = pd.DatetimeIndex(as_dates(times[:rows]))
        spelled = dates.isocalendar().week if part == "week" else getattr(dates, part)
        return spelled.to_numpy(float, na_value=np.nan).tobytes()

    for name, values in columns.items():
        start = values[:_CHECKED_ROWS].tobytes()
        alike = (p for p in _PARTS if values[0].is_integer() and spell(p, _CHECKED_ROWS) == start)
        if any(spell(part, None) == values.tobytes() for part in alike) and np.ptp(values) > 0:
            yield name


def as_days(name: str, column: Floats, unit: str) -> Dates | None:
    """Dates from numbers that can only be dates."""
    low, high = np.nanmin(column), np.nanmax(column)
    dated = re.search("dat[eu]|week", name.lower())
    periodic = dated or unit in ("year", "quarter", "month") or "period" in words(name)
    if periodic and high < 1e6 and (days := _year_and_part(column, unit != "year")) is not None:
        return days
    if unit == "year" and 0 < low <= high < _PARTS["year"][1]:
        # Decimal years mark the start or the middle of a month, give or take their rounding.
        months, gap = np.floor(12 * column + 0.25), 12 * typical_gap(np.sort(column))
        if min(abs(gap - 1), abs(gap - 3)) < 0.15:
            return from_parts(months // 12, months % 12 + 1)
    named = is_unnamed(name) or unit in (UNKNOWN_UNIT, "month", "day")
    if named and low > 100 * _YEARS[0] and (days := _from_digits(column)) is not None:
        return days
    if re.search("dat[eu]", name.lower()) and _SERIALS[0] < low <= high < _SERIALS[1]:
        return as_dates(np.round((column - _SERIAL_1970) * 86_400) * SECOND)
    return _from_other_digits(column) if dated else None


def as_unix_times(column: Floats, unit: str) -> Dates | None:
    """Dates from the seconds, or thousandths and so on, since 1970 in UTC."""
    low, high = np.nanmin(column), np.nanmax(column)
    for per_second in (1, 1e3, 1e6, 1e9) if unit in (UNKNOWN_UNIT, "second") else ():
        if _UNIX_TIMES[0] < low / per_second <= high / per_second < _UNIX_TIMES[1]:
            return as_dates(column * (SECOND / per_second))
    return None


def holds(part: str, values: Floats) -> bool:
    """Whether all the values could be years, or months, or whichever `part` is."""
    low, high, _ = _PARTS[part]
    in_range = low <= np.fmin.reduce(values) and np.fmax.reduce(values) <= high
    ticks = values * (4 if part == "hour" else 1)  # Flux towers write half past nine as 9.5.
    return bool(in_range and not (np.floor(ticks) < ticks).any())


def _is_hhmm(column: Any) -> bool:
    """Whether numbers such as 0, 30, 100 and so on to 2330 are hours and minutes."""
    if column.dtype.kind != "f" or not 2000 <= column.max() <= 2400 or column.min() < 0:
        return False
    return set(column % 100) <= set(range(60)) and share_in_order(column) > _MOSTLY_IN_ORDER


def _year_and_part(numbers: Floats, short_years: bool) -> Dates | None:
    """Numbers such as 1980.01, 1980.4 or 19804, whose last digits count through each year."""
    for scale, base in (10, 10), (100, 100), (1, 10), (1, 100):
        years, counts = np.divmod(np.round(scale * numbers, 4), base)
        used = np.unique(counts[~np.isnan(counts)])
        if len(used) not in _PER_YEAR or (used != np.arange(len(used)) + 1).any():
            continue
        if scale == 1 and short_years and np.nanmin(years) < np.nanmax(years) < 100:
            years = full_years(years)
        if holds("year", years) or (scale > 1 and not short_years):
            return _days_from({"year": years, _PER_YEAR[len(used)]: counts})
    return None


def _from_digits(numbers: Floats) -> Dates | None:
    """Numbers such as 202401, 20240131 or 202401311530 as dates, if they all are."""
    present = numbers[~np.isnan(numbers)]
    if (digits := len(f"{present[0]:.0f}")) not in (6, 8, 10, 12, 14) or (present % 1).any():
        return None
    full = numbers * 10.0 ** (14 - digits) + (digits == 6) * 1e6
    year = full // 1e10
    month, day, hour, minute, second = (full // 10.0**power % 100 for power in (8, 6, 4, 2, 0))
    dates = from_parts(year, month, day) + as_durations(3600 * hour + 60 * minute + second)
    valid = ~np.isnat(dates) & (hour <= 24) & (minute < 60) & (year == year.clip(*_YEARS))
    return dates if valid.sum() == len(present) else None


def _from_other_digits(numbers: Floats) -> Dates | None:
    """Numbers such as 240131 or 2024031 as dates, if that leaves fewer gaps than counting does."""

    def slots(times: Floats) -> float:
        return np.ptp(times) / np.diff(np.unique(times)).min(initial=np.inf)

    if (width := len(f"{numbers.max():.0f}")) not in _DIGITS or (numbers % 1).any():
        return None
    texts = pd.Series(numbers).map(f"{{:0{width}.0f}} 1".format)  # A week needs its day.
    readings = (as_numbers(read_formats(texts, (f"{one} %u",))) for one in _DIGITS[width])
    best = min([numbers, *(r for r in readings if not np.isnan(r).any())], key=slots)
    return as_dates(best) if slots(best) + 1 < slots(numbers) else None


def _leading_parts(table: Table, asked: Collection[str]) -> dict[str, str]:
    """Leading columns of year, month, day and hour, for as long as the times so far repeat.

    They need no headings, or ones in any language; but then no year may be skipped.
    """
    parts, repeats = {}, np.ones(len(table) - 1, dtype=bool)
    for part, name in zip(_INITIALS.values(), table.of_kind("f"), strict=False):
        column, needed = table.columns[name], 3 * repeats.sum() >= len(table) and name not in asked
        in_order = share_in_order(column) > _MOSTLY_IN_ORDER or (column == column[0]).all()
        if not (needed and holds(part, column) and in_order):
            break
        parts[part] = name
        repeats &= np.diff(column) == 0
    if len(parts) > 1 and not is_unnamed(year := parts["year"]):
        years = np.unique(table.columns[year])
        return parts if _YEARS[0] < years[0] and (np.diff(years) == 1).all() else {}
    return parts if len(parts) > 1 else {}


def _value(table: Table, name: str, part: str) -> Floats:
    """A calendar column as numbers, also where it names months or has two-digit years."""
    if (column := table.columns[name]).dtype.kind == "f":
        short = words(name) == ["yy"] and np.fmax.reduce(column) < 100
        return full_years(column) if short else column
    if part in ("quarter", "week"):  # Q1 and W05.
        digits = pd.Series(column).astype(str).str.replace(r"^[A-Za-z]+ ?", "", regex=True)
        return pd.to_numeric(digits, errors="coerce").fillna(-1).to_numpy(float)
    codes, cells = pd.factorize(column if part == "month" else np.full(len(column), ""))
    found = ([n for n, m in enumerate(_MONTH_NAMES, 1) if m.match(str(c).lower())] for c in cells)
    # A name that is not understood must not pass for a row without a time.
    months = [n[0] if n else 0 if cell else np.nan for n, cell in zip(found, cells, strict=True)]
    return np.array(months)[codes]
