"""P-values that resolve far tails: against distant time shifts, and over a search."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincc

from whodrives.arrays import Floats

SMALLEST = 1e-300


def against_shifts(statistic: ArrayLike, shifted: Floats, freedom: int) -> Floats:
    """The tail of a chi-square statistic, widened to match its values at distant time shifts.

    A shift keeps all of each series' own structure and breaks any link. A gamma distribution is
    fitted to the shifted values by its moments, but is never taken narrower than theory says.
    """
    mean = max(shifted.mean(), freedom) if len(shifted) else freedom
    scale = max(shifted.var() / mean if len(shifted) else 0, 2 * mean / freedom)
    return np.maximum(gammaincc(mean / scale, np.asarray(statistic) / scale), SMALLEST)


def harmonic_mean(pvalues: ArrayLike, weights: ArrayLike = 1.0) -> float:
    """The weighted harmonic mean: about the smallest p-value over its share of the weight."""
    pvalues, weights = np.broadcast_arrays(pvalues, weights)
    return float(weights.sum() / (weights / np.maximum(pvalues, SMALLEST)).sum())


def searched(mean: float) -> float:
    """The p-value of a search, from the harmonic mean of its tests' p-values.

    Far in the tail it is the mean itself, however the tests depend on each other (Wilson 2019).
    Nearer the usual levels many middling tests add up, and doubling the mean allows for that.
    """
    return min(1.0, 2 * mean)


def fisher(first: float, second: float) -> float:
    """The p-value of the product of two independent p-values."""
    product = max(first * second, SMALLEST)
    return float(product * (1 - np.log(product)))


def standard_error(terms: Floats) -> float:
    """Of a mean in time: the largest that single terms, or means of batches of them, suggest."""
    sizes = {1, min(4, max(1, len(terms) // 10)), max(1, int(len(terms) ** 0.5) // 2)}
    batches = (terms[: len(terms) // size * size].reshape(-1, size).mean(axis=1) for size in sizes)
    return max(1e-12, *(float(means.std() / max(len(means) - 1, 1) ** 0.5) for means in batches))
