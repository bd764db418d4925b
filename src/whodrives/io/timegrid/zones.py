"""Local times to one clock. An hour's error between two series is enough to reverse an arrow."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from whodrives.arrays import Bools, Floats, Ints
from whodrives.errors import InputError
from whodrives.io.options import Job
from whodrives.io.timegrid.axis import as_dates, as_numbers
from whodrives.io.timegrid.steps import UNITS, are_whole_days

_OFFSETS = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "ACST": 9.5}
_OFFSETS |= {"CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "WIB": 7}
_OFFSETS |= {"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8, "ACDT": 10.5, "AEST": 10}
_OFFSETS |= {"AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6}
_OFFSETS |= {"MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10}
_SETTLED = {("CST", "CDT"): "-6", ("AST", "ADT"): "-4", ("ADT", "AST"): "-3", ("BST", "GMT"): "+1"}
"""An abbreviation of several zones, the other season's that settles which, and the offset then."""
_UNCLEAR = ("CST", "AST", "ADT", "BST", "IST")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(1[0-4]|0?\d):?(\d\d)?")
_ASK = "Give its zone, such as --timezone UTC, +09:00 or Europe/Berlin."


def zone_in_heading(name: str) -> str:
    """The one zone in a heading such as "utc_time", "Time, GMT-04:00" or "time (Asia/Tokyo)"."""
    known = "|".join(zone for zone in [*_OFFSETS, *_UNCLEAR] if len(zone) > 2)
    # EST, WEST and WET are also words, so they count only at the end.
    spelled = rf"(?:UTC|GMT) ?[+-][\d:]+|(?!(?:W?EST|WET)[ _])(?:{known})(?![A-Z])"
    found = re.findall(rf"(?<![A-Z])(?:{spelled})", name.upper())
    places = (p for p in re.findall(r"\w+/[\w/-]+", name) if p in available_timezones())
    offsets = [zone for zone in found if _OFFSET.fullmatch(zone)]
    return next(iter(offsets or (found if len(set(found)) == 1 else places)), "")


def in_own_zone(
    source: str, times: Floats, stated: Any, records: Ints, job: Job
) -> tuple[Floats, str | None]:
    """The times in a single zone, and its name: empty if it is not known, None for whole days.

    `stated` is the zone of each row, or one for all. Only different `records` may share a time.
    """
    if are_whole_days(times):
        return times, None
    given = job.options.get("timezone")
    codes, names = pd.factorize(np.atleast_1d(stated))
    zones = [name if "/" in name else name.upper() for name in names]
    # A heading may say CET over times that keep summer time too.
    if len(zones) == 1 and (zones[0] in _OFFSETS or not (zones[0] or given)):
        times, changed = _without_clock_changes(source, times, records, job.notes)
        return times, changed or ("UTC" if _offset(zones[0]) == 0 else zones[0])
    if len(zones) == 1 and not given and "/" not in zones[0] and _offset(zones[0]) is None:
        return times, zones[0]
    settled = {zone: offset for (zone, other), offset in _SETTLED.items() if other in zones}
    utc = times
    for code, zone in enumerate(settled.get(zone, zone) for zone in zones):
        if place := zone if "/" in zone or _offset(zone) is not None else given:
            utc = np.where(codes == code, _to_utc(times, records, place), utc)
        elif ((codes == code) & ~np.isnan(times)).any():
            raise InputError(f"In {source}, the zone {zone!r} of some times is unclear. {_ASK}")
    if (lost := np.isnan(utc) & ~np.isnan(times)).any():
        skipped = np.datetime_as_string(as_dates(times[lost])[0], "m")
        raise InputError(f"{source} holds {skipped}, which the clocks skipped. {_ASK}")
    return utc, "UTC"


def ahead_of_utc(source: str, zone: str | None) -> float:
    """The offset of a table that is to meet one in another zone."""
    if (offset := _offset("UTC" if zone is None else zone)) is None:
        stated = f"are in {zone}, which may be any of several zones" if zone else "state no zone"
        raise InputError(f"The times in {source} {stated}, unlike the other data. {_ASK}")
    return offset


def _offset(zone: str) -> float | None:
    """How far a zone is ahead of UTC, if its name leaves no doubt."""
    if found := _OFFSET.fullmatch(zone):
        return float(f"{found[1]}1") * (int(found[2]) + int(found[3] or 0) / 60) * UNITS["hour"]
    return _OFFSETS[zone] * UNITS["hour"] if zone in _OFFSETS else None


def _without_clock_changes(
    source: str, times: Floats, records: Ints, notes: list[str]
) -> tuple[Floats, str]:
    """Times that repeat just where some zone's clocks went back, as that zone's winter time."""
    if (times[1:] > times[:-1]).all() or not len(repeated := times[repeats(times, records)]):
        return times, ""
    first = as_dates(repeated)[0].item()
    for name in sorted(available_timezones()) if isinstance(first, datetime) else ():
        if len({ZoneInfo(name).utcoffset(first.replace(fold=fold)) for fold in (0, 1)}) == 1:
            continue
        utc = _to_utc(times, records, name)
        if (np.isnan(utc) == np.isnan(times)).all() and not repeats(utc, records).any():
            notes.append(f"The clocks went back in {source}, so its times are now all winter time.")
            return utc + np.nanmin(times - utc), "summer time"
    return times, ""


def _to_utc(times: Floats, records: Ints, zone: str) -> Floats:
    if (offset := _offset(zone.upper())) is not None:
        return times - offset
    if zone not in available_timezones():
        raise InputError(f"The time zone {zone} is not known. Write it like Europe/Berlin.")
    summer = ~repeats(times, records, "last" if times[0] > times[-1] else "first")
    local = pd.DatetimeIndex(as_dates(times)).tz_localize(zone, ambiguous=summer, nonexistent="NaT")
    return as_numbers(local.tz_convert(None).to_numpy())


def repeats(times: Floats, records: Ints, keep: str = "first") -> Bools:
    """The rows whose time has come before in the same record."""
    return pd.MultiIndex.from_arrays([records, times]).duplicated(keep) & ~np.isnan(times)
