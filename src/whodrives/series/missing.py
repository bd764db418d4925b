"""Numbers that stand for "missing", such as -99.99 and -9999."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whodrives.arrays import Bools, Floats, Ints
from whodrives.series.record import Record

_NINES: tuple[float, ...] = (
    99.0,
    99.9,
    99.99,
    99.999,
    999.0,
    999.9,
    999.99,
    999.999,
    9999.0,
    9999.9,
    9999.99,
)
_NINES += (99999.0, 99999.9, 999999.0, 9999999.0)
_CODES = np.array([*_NINES, *(-nines for nines in _NINES), -9.99, -9.999, -32767.0, -32768.0])
_CODES = np.union1d(_CODES, _CODES.astype(np.float32))  # Single precision holds -99.98999786.
_FILL = 0.999e20
"""NetCDF and Fortran fill values (1e20, 9.97e36, -3.4e38) are this large or larger."""
_UNMISTAKABLE = (-99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0)


def mask_codes(record: Record) -> Record:
    """The record with its missing-value codes as NaN, and a note that counts them."""
    if not len(_suspects(record.values)):
        return record
    values = record.values.copy()
    notes = erase_codes(record.names, values)
    return replace(record, values=values, notes=(*record.notes, *notes)) if notes else record


def erase_codes(names: Sequence[str], values: Floats) -> list[str]:
    """Overwrite the codes in (series, time) values with NaN, and return the notes on them."""
    notes = []
    for index in _suspects(values):
        if (coded := _find_codes(values[index])).any():
            notes.append(_describe(names[index], values[index, coded]))
            values[index, coded] = np.nan
    return notes


def _suspects(values: Floats) -> Ints:
    """The series whose lowest or highest value looks like a code."""
    edges = [edge.reduce(values, axis=1, initial=np.nan) for edge in (np.fmin, np.fmax)]
    return np.flatnonzero(_looks_like_code(np.array(edges)).any(axis=0))


def _looks_like_code(values: Floats) -> Bools:
    return np.isin(values, _CODES) | ((np.abs(values) >= _FILL) & np.isfinite(values))


def _find_codes(series: Floats) -> Bools:
    """Where a series holds codes rather than measurements.

    A run of nines can be a measurement too (999 hPa, 99 beats a minute, 99.9% humidity), so it
    counts as a code only if it stands clear of all the other values.
    """
    suspect = _looks_like_code(series)
    rest = series[~suspect & np.isfinite(series)]
    if not len(rest):
        return np.isin(series, _UNMISTAKABLE)
    codes, low, high = np.unique(series[suspect]), rest.min(), rest.max()
    if len(codes) > 10:  # Huge and varied: a quantity in small units, such as molecules.
        codes = codes[np.abs(codes) < _FILL]
    return np.isin(series, [code for code in codes if _stands_clear(code, low, high)])


def _describe(name: str, codes: Floats) -> str:
    spelled = " or ".join(f"{code:g}" for code in np.unique(codes)[:3])
    count = "1 value" if len(codes) == 1 else f"{len(codes):,} values"
    return f"{name}: {count} of {spelled} read as missing."


def _stands_clear(code: float, low: float, high: float) -> bool:
    distance = max(low - code, code - high)
    if abs(code) >= _FILL:
        return bool(0 < 1e6 * max(abs(low), abs(high)) < abs(code))
    if round(code, 2) in _UNMISTAKABLE:
        return bool(distance > (high - low) / 4 or (distance > 0 and low >= 0))
    if code < 0:
        return bool(low >= 0 or distance > 2 * (high - low))
    return bool(distance > 3 * (high - low) or (code > 9000 and distance > high - low))
