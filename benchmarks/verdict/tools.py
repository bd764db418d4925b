"""What the families of several sciences share."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from benchmarks.verdict.battery import Array


def delayed(values: Array, steps: int) -> Array:
    return np.concatenate([np.full(steps, values[0]), values[: len(values) - steps]])


def distributed(values: Array, shape: float, scale: float) -> Array:
    """A mean of the past, from one step back, under a gamma kernel."""
    lags = np.arange(1, 80)
    weights = lags ** (shape - 1) * np.exp(-lags / scale)
    return lfilter(np.r_[0, weights / weights.sum()], 1, values)


def with_outages(rng: Generator, values: Array, count: int, longest: int) -> Array:
    kept = values.astype(float)
    for start in rng.integers(1, len(values) - longest, count):
        kept[start : start + rng.integers(longest // 2, longest) + 1] = np.nan
    return kept


def tally(rng: Generator, mean: Array, scatter: float) -> Array:
    """Negative binomial counts, whose rate has the given coefficient of variation."""
    return rng.poisson(mean * rng.gamma(scatter**-2, scatter**2, np.shape(mean))).astype(float)
