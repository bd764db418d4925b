"""Removing trends and seasons. Each function returns a series of the same length and gaps."""

from __future__ import annotations

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from whodrives.arrays import Floats
from whodrives.errors import InputError, check_count
from whodrives.series.season import find_period, seasonal_cycle
from whodrives.series.trend import polynomial_trend


def remove_trend(x: ArrayLike, degree: int = 1) -> Floats:
    """`x` minus its least-squares polynomial in time: by default, a straight line."""
    values = _as_series(x)
    if check_count("degree", degree, minimum=0) > 20:
        raise InputError(f"degree must be at most 20, not {degree}. Try remove_wavelet_trend.")
    return values - polynomial_trend(values, degree)


def difference(x: ArrayLike, lag: int = 1) -> Floats:
    """`x[t] - x[t - lag]`; NaN for the first `lag` values of each stretch."""
    values = _as_series(x)
    lag = check_count("lag", lag)
    change = np.full(len(values), np.nan)
    for part in _stretches(values):
        change[part][lag:] = values[part][lag:] - values[part][:-lag]
    return change


def remove_season(x: ArrayLike, period: float | None = None) -> Floats:
    """`x` minus its mean and its cycle of `period` steps.

    By default the period is that of the strongest strict cycle. A series without one loses
    only its mean.
    """
    values = _as_series(x)
    if period is None:
        period = find_period(values)
    elif not (isinstance(period, Real) and 2 <= period <= len(values)):
        raise InputError(
            f"period must be a number of steps from 2 to the length, {len(values)}, not {period!r}."
        )
    return values - (np.nanmean(values) if period is None else seasonal_cycle(values, period))


def remove_wavelet_trend(x: ArrayLike, wavelet: str = "db4", level: int | None = None) -> Floats:
    """`x` minus its wavelet approximation at `level`, stretch by stretch (Nichkawde 2013).

    That removes what is slower than about `2 ** (level + 1)` steps. The default level is 7, as
    in the paper, or the deepest that the longest stretch allows. A shorter stretch is taken to
    its own deepest level. The filter looks ahead: each value then holds a little of the future,
    which can fake a direction.
    """
    import pywt

    values = _as_series(x)
    if wavelet not in pywt.wavelist(kind="discrete"):
        raise InputError(f"Unknown wavelet {wavelet!r}. Choose one of PyWavelets', such as 'db4'.")
    stretches = _stretches(values)
    depths = [pywt.dwt_max_level(part.stop - part.start, wavelet) for part in stretches]
    level = min(7, max(1, *depths)) if level is None else check_count("level", level)
    if level > max(depths):
        needed = (pywt.Wavelet(wavelet).dec_len - 1) * math.pow(2, min(level, 60))
        raise InputError(
            f"Level {level} of {wavelet} needs {needed:.0f} values in a row without a gap. "
            "Use a lower level or a longer record."
        )
    detail = values.copy()
    for part, depth in zip(stretches, depths, strict=True):
        if depth == 0:
            detail[part] -= values[part].mean()
            continue
        bands = pywt.wavedec(values[part], wavelet, level=min(level, depth))
        bands[0][:] = 0
        detail[part] = pywt.waverec(bands, wavelet)[: part.stop - part.start]
    return detail


def _stretches(values: Floats) -> list[slice]:
    edges = np.flatnonzero(np.diff(~np.isnan(values), prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def _as_series(x: ArrayLike) -> Floats:
    try:
        values = np.ma.filled(np.ma.array(x, dtype=np.float64, copy=True), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The series must hold numbers: {error}.") from error
    if values.ndim != 1:
        raise InputError(f"Give one series at a time, not an array of shape {values.shape}.")
    if np.isinf(values).any():
        raise InputError("The series holds an infinite value. Mark it as missing with NaN.")
    if np.isnan(values).all():
        raise InputError("The series holds no values.")
    return values
