"""Numbers that stand for "missing", such as -99.99 and -9999."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from whodrives.arrays import Bools, Floats
from whodrives.series.record import Record

_NINES = (99.0, 99.9, 99.99, 99.999, 999.0, 999.9, 999.99, 999.999, 9999.0, 9999.9, 9999.99)
_NINES += (99999.0, 99999.9, 999999.0, 9999999.0, 9.99, 9.999)
_CODES = np.array([*_NINES, *(-nines for nines in _NINES), -32767.0, -32768.0])
_FILL = 1e20
"""NetCDF and Fortran fill values (1e20, 9.97e36, -3.4e38) are this large or larger."""
_UNMISTAKABLE = (-99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0)


def mask_codes(record: Record) -> Record:
    """The record with its missing-value codes as NaN, and a note that counts them."""
    values, notes = record.values, list(record.notes)
    for index in np.flatnonzero(np.fmax.reduce(np.abs(values), axis=1) > 9.9):
        coded = find_codes(values[index])
        if coded.any():
            values = values.copy() if values is record.values else values
            notes.append(describe_codes(record.names[index], values[index, coded]))
            values[index, coded] = np.nan
    return replace(record, values=values, notes=tuple(notes))


def find_codes(series: Floats) -> Bools:
    """Where a series holds codes rather than measurements.

    A run of nines can be a measurement too (999 hPa, 99 beats a minute, 99.9% humidity), so it
    counts as a code only if it stands clear of all the other values.
    """
    size = np.abs(series)
    suspect = size >= _FILL * 0.999
    for code in _CODES[np.abs(_CODES) <= np.fmax.reduce(size, initial=0) * 1.001]:
        # Single precision stores -99.99 as -99.98999786.
        suspect |= (series == code) | (series == float(np.float32(code)))
    if not suspect.any():
        return suspect
    rest = series[~suspect & ~np.isnan(series)]
    if not len(rest):
        return np.isin(series, _UNMISTAKABLE)
    codes = [code for code in np.unique(series[suspect]) if _stands_clear(code, rest)]
    return np.isin(series, codes)


def describe_codes(name: str, codes: Floats) -> str:
    """The note on the codes found in one series."""
    spelled = " or ".join(f"{code:g}" for code in np.unique(codes)[:3])
    count = "1 value" if len(codes) == 1 else f"{len(codes):,} values"
    return f"{name}: {count} of {spelled} read as missing."


def _stands_clear(code: float, rest: Floats) -> bool:
    low, high = rest.min(), rest.max()
    distance = max(low - code, code - high)
    if abs(code) >= _FILL * 0.999:
        return bool(abs(code) > 1e6 * max(abs(low), abs(high)))
    if round(code, 2) in _UNMISTAKABLE:
        return bool(distance > (high - low) / 4 or (distance > 0 and low >= 0))
    return bool((code < 0 <= low) or distance > 2 * (high - low))
