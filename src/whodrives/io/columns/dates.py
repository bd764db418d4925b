"""Text to dates and times of day."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whodrives.arrays import Floats
from whodrives.errors import InputError
from whodrives.io.formats.cells import CLOCK, MONTHS, SUMMARY, Kind, kind_of
from whodrives.io.options import Reading
from whodrives.io.table import Text
from whodrives.io.timegrid.axis import DATE, Dates, as_durations

_STAMP = rf"(?s)^(?P<day>.*?)(?:(?:^|,?[ t_]+){CLOCK})?$"
_PLAIN = ("%Y %m %d", "%Y %m", "%m %Y", "%Y%m%d", "%G w%V %u")
_NAMED = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%b %Y", "%Y %b", "%b %y")
_ORDERS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_RESPELLINGS: tuple[tuple[str, Any], ...] = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|^[^\W\d]+,? (?=\d+\.? [^\W\d])", ""),
    (r"(?<=\d)(st|nd|rd|th)\b|\bde\b", ""),
    *((rf"(?<![^\W\d])({name}|{other})[^\W\d]*", f" {name} ") for name, other in MONTHS.items()),
    (r"^(\d)q", r"q\1"),
    (r"q(\d)", lambda quarter: f" {list(MONTHS)[3 * int(quarter[1]) % 12 - 3]} "),
    (r"w(\d\d)$", r" w\1 1"),
    (r"(?<=\d)\W?m(?=\d)|\W+", " "),
)
"""From any spelling to one that a format above fits."""
_EARLIEST_MIDDLE = 1930
"""A run of two-digit years is put in the century that has its middle in the 100 years from here."""


def parse_times(name: str, cells: Text, options: Reading) -> tuple[Any, Any]:
    """The cells as local dates or times of day, and the zones that they state.

    A blank is NaT. Whatever else is not understood is an error, since it may hide the order.
    """
    order = options.get("dates") or ""
    if "%" not in order and (iso := _parse_iso(cells)):
        return iso
    cells = pc.utf8_trim(cells, ' "\t\xa0')
    if "%" in order:
        times, zones = (
            read_formats(cells.to_pandas(), (order,)),
            "UTC" if "%z" in order.lower() else "",
        )
    else:
        times, zones = _parse_any(name, cells, order)
    for cell in cells.filter(np.isnat(times)).unique().to_pylist():
        if kind_of(cell) is not Kind.BLANK and not SUMMARY.fullmatch(cell):
            raise InputError(
                f"In {name}, {cell[:40]!r} does not read as a date. Correct it, or give --dates "
                "dmy, mdy, ymd or a format; or --time none to go by the rows."
            )
    return times, zones


def _parse_iso(cells: Text) -> tuple[Dates, str] | None:
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.timestamp("us")).to_numpy(), ""
    # Local midnights name days, and must not slip into the day before.
    with suppress(pa.ArrowInvalid):
        if not all(re.search("[T ]00:00", cell) for cell in cells[:100].to_pylist()):
            return cells.cast(pa.timestamp("us", "UTC")).to_numpy(), "UTC"
    return None


def _parse_any(name: str, cells: Text, order: str) -> tuple[Any, Any]:
    # 18.03.05 is a day, but in a column that also holds 18.00.00 it is a time.
    if pc.any(pc.match_substring_regex(cells[:1000], r"(^|[ T])\d\d?\.00\.\d\d$")).as_py():
        cells = pc.replace_substring_regex(cells, r"(\d)\.(\d\d)\.(\d\d)$", r"\1:\2:\3")
    parts = pc.extract_regex(pc.utf8_lower(cells), _STAMP)
    day, half, zones = (pc.struct_field(parts, n).to_pandas() for n in ("day", "half", "zone"))
    hour, minute, second, rest = (_number(parts, n) for n in ("hour", "minute", "second", "rest"))
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    seconds = 3600 * hour + 60 * minute + np.nan_to_num(second)
    seconds = np.where(np.isnan(rest), seconds, 60 * hour + minute + rest)  # 01:30.5
    if 2 * ((day == "") & ~np.isnan(hour)).sum() > (day != "").sum():
        return as_durations(seconds), zones
    codes, spelled = pd.factorize(day)
    days = _parse_days(name, pd.Series(spelled), order)
    return days[codes] + as_durations(np.nan_to_num(seconds)), zones


def _number(parts: Any, part: str) -> Floats:
    text = pc.replace_substring(pc.struct_field(parts, part), ",", ".")
    return pc.if_else(pc.equal(text, ""), "nan", text).cast(pa.float64()).to_numpy()


def _parse_days(name: str, cells: pd.Series, order: str) -> Dates:
    """The reading that gives the most dates and, of equals, puts the rows in order."""
    texts = cells.astype(object)
    if (cells.str.fullmatch(r"\d{4}\W[1-4]") | (cells == "")).all():  # 1980:1 to 1980:4.
        texts = texts.str.replace(r"\W", "q", regex=True)
    lettered = texts.str.contains("[a-z]").any()
    for pattern, replacement in _RESPELLINGS if lettered else _RESPELLINGS[-1:]:
        texts = texts.str.replace(pattern, replacement, regex=True)
    texts = texts.str.strip()
    formats = [_ORDERS[order]] if order else _ORDERS.values()
    readings = (read_formats(texts, (*own, *_PLAIN, *_NAMED)) for own in formats)

    def merit(days: Dates) -> tuple[int, bool]:
        steps = np.diff(days[~np.isnat(days)].view(np.int64))
        return int((~np.isnat(days)).sum()), bool((steps >= 0).all() or (steps <= 0).all())

    first, *others = sorted(readings, key=merit, reverse=True)
    for other in others:
        if merit(other) == merit(first) and (differs := (first != other) & ~np.isnat(first)).any():
            i = int(differs.argmax())
            one, two = sorted(np.datetime_as_string([first[i], other[i]], "D"))
            raise InputError(
                f"In {name}, {cells[i]!r} may be {one} or {two}, and no other date settles it. "
                "Give the order of day, month and year: --dates dmy, mdy or ymd."
            )
    return first


def read_formats(texts: pd.Series, formats: tuple[str, ...]) -> Dates:
    """Each text by the first format that fits it."""
    dates = np.full(len(texts), "NaT", dtype=DATE)
    for format in formats:
        if not (unread := np.isnat(dates)).any():
            break
        try:
            read = pd.to_datetime(texts[unread], format=format, errors="coerce", utc=True)
        except (ValueError, re.error) as error:
            raise InputError(f"--dates {format} is not a format of dates: {error}.") from None
        found = read.dt.tz_localize(None).to_numpy(DATE)
        if "%y" in format and read.notna().any():
            shift = np.nan_to_num(full_years((years := read.dt.year.to_numpy(float)) % 100) - years)
            months = found.astype("M8[M]")
            found = months + (12 * shift).astype("m8[M]") + (found - months)
        dates[unread] = found
    return dates


def full_years(years: Floats) -> Floats:
    """Two-digit years as one run, which starts after the longest stretch that none falls in."""
    used = np.unique(years[~np.isnan(years)])
    first = used[np.diff(used, prepend=used[-1] - 100).argmax()]
    run = first + (years - first) % 100
    return run + 100 * np.ceil((_EARLIEST_MIDDLE - (first + np.nanmax(run)) / 2) / 100)
