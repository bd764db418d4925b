"""Least-squares curves of time through a series with gaps."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.runtime.memo import SHORT
from whodrives.runtime.threads import spans
from whodrives.series.summaries import mean_of

CHUNK = 20_000


def fit_weights(values: Floats, columns: Callable[[Ints], Floats]) -> Floats:
    """The weights with which `columns(times)` best match the values that are present."""
    present = np.flatnonzero(~np.isnan(values))
    width = columns(present[:1]).shape[1]
    gram, moment = np.zeros((width, width)), np.zeros(width)
    for part in spans(len(present), CHUNK):
        design = columns(present[part])
        gram += design.T @ design
        moment += design.T @ values[present[part]]
    return np.asarray(np.linalg.lstsq(gram, moment, rcond=1e-11)[0], dtype=np.float64)


def evaluate(columns: Callable[[Ints], Floats], weights: Floats, length: int) -> Floats:
    """The weighted sum of the columns at every time, a chunk at a time."""
    times = np.arange(length)
    return np.concatenate([columns(times[part]) @ weights for part in spans(length, CHUNK)])


def polynomials(times: Ints, length: int, degree: int) -> Floats:
    """Legendre polynomials over the record, from the constant up to `degree`."""
    if length <= SHORT:
        return _legendre_table(length, degree).take(times, axis=0)
    return _legendre(times, length, degree)


@lru_cache(maxsize=32)
def _legendre_table(length: int, degree: int) -> Floats:
    """All series of a table ask for the same few."""
    return np.ascontiguousarray(_legendre(np.arange(length), length, degree))


def _legendre(times: Ints, length: int, degree: int) -> Floats:
    place = 2 * times / max(length - 1, 1) - 1
    return np.asarray(np.polynomial.legendre.legvander(place, degree), dtype=np.float64)


def polynomial_trend(values: Floats, degree: int) -> Floats:
    """The best polynomial through the series, at every time."""

    def columns(times: Ints) -> Floats:
        return polynomials(times, len(values), degree)

    mean = mean_of(values)
    return mean + evaluate(columns, fit_weights(values - mean, columns), len(values))
