"""Numbers that stand for "missing", such as -99.99 and -9999."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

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
_LEAST_INTEGER = -(2.0**31)
"""An integer NA of R arrives as this."""
_CODES = np.union1d(
    [*_CODES, _LEAST_INTEGER], _CODES.astype(np.float32)
)  # Single precision holds -99.98999786.
_FILL = 0.999e20
"""NetCDF and Fortran fill values (1e20, 9.97e36, -3.4e38) are this large or larger."""
_UNMISTAKABLE = (-99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0)
_SMALLEST_CODE = 9
"""A smaller number may well have a meaning, as -1 has for a trace of rain, unless it is far off."""
_FEWEST_REPEATS = 3
_FEWEST_LEVELS = 10
"""Among fewer different values, one that stands apart is just another setting."""
_FAR = 3
"""A code lies this many times the range of the measurements away from them."""
_COMMON = 0.05
"""Nines in this share of the rows are no rare extreme, so they need not lie as far."""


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
    """The series whose lowest or highest value could be a code: one above, or a repeated one."""
    edges = np.array([edge.reduce(values, axis=1, initial=np.nan) for edge in (np.fmin, np.fmax)])
    own = (edges < 0) | _is_large_whole(edges)
    for side, i in np.argwhere(own):
        own[side, i] = np.count_nonzero(values[i] == edges[side, i]) >= _FEWEST_REPEATS
    return np.flatnonzero((_looks_like_code(edges) | own).any(axis=0))


def _looks_like_code(values: Floats) -> Bools:
    return np.isin(values, _CODES) | ((np.abs(values) >= _FILL) & np.isfinite(values))


def _is_large_whole(values: Floats) -> Bools:
    return (np.abs(values) >= _SMALLEST_CODE) & (np.floor(values) == values)


def _find_codes(series: Floats) -> Bools:
    """Where a series holds codes rather than measurements.

    A run of nines can be a measurement too (999 hPa, 99 beats a minute, 99.9% humidity), so it
    counts as a code only if it stands clear of all the other values.
    """
    suspect = _looks_like_code(series)
    rest = series[~suspect & np.isfinite(series)]
    if not len(rest):
        return np.isin(series, _UNMISTAKABLE)
    (codes, counts), low, high = np.unique(series[suspect], return_counts=True), *_edges(rest)
    # Huge and varied values are a quantity in small units, such as molecules.
    varied = len(codes) > _FEWEST_LEVELS
    found = [
        code
        for code, count in zip(codes, counts, strict=True)
        if _stands_clear(code, low, high, common=count > _COMMON * len(series))
        and not (varied and abs(code) >= _FILL)
    ]
    return np.isin(series, [*found, *filter(partial(_is_own_code, rest), (low, high))])


def _is_own_code(series: Floats, value: float) -> bool:
    """Whether an extreme is a provider's own code, such as -200: repeated and far off."""
    rest, whole = series[series != value], bool(_is_large_whole(np.array(value)))
    if len(series) - len(rest) < _FEWEST_REPEATS or not (whole or value < 0):
        return False
    if len(np.unique(rest[:: len(rest) // 1000 + 1])) < _FEWEST_LEVELS:
        return False
    low, high = _edges(rest)
    return (whole and value < 0 <= low) or max(low - value, value - high) > _FAR * (high - low)


def _edges(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())


def _describe(name: str, codes: Floats) -> str:
    spelled = " or ".join(f"{code:g}" for code in np.unique(codes)[:3])
    count = "1 value" if len(codes) == 1 else f"{len(codes):,} values"
    return f"{name}: {count} of {spelled} read as missing."


def _stands_clear(code: float, low: float, high: float, common: bool) -> bool:
    distance = max(low - code, code - high)
    if abs(code) >= _FILL:
        return bool(0 < 1e6 * max(abs(low), abs(high)) < abs(code))
    if round(code, 2) in _UNMISTAKABLE:
        return bool(distance > (high - low) / 4 or (distance > 0 and low >= 0))
    if common and distance > (high - low) / 2:
        return True
    if code < 0:
        return bool(low >= 0 or distance > 2 * (high - low))
    return bool(distance > _FAR * (high - low) or (code > 9000 and distance > high - low))
