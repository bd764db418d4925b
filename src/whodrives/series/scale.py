"""Centring and scaling that is safe far from zero and at any magnitude."""

import math

import numpy as np

from whodrives.arrays import Floats


def near_one(values: Floats) -> Floats:
    """Scaled by a power of two to at most 1, which changes no digit and keeps squares finite."""
    exponent = math.frexp(np.fmax.reduce(np.abs(values), axis=None))[1]
    return values * math.ldexp(1, min(-exponent, 1000))


def standardize(values: Floats, like: Floats | None = None) -> Floats:
    """Less the mean, over the standard deviation, both of `like` if given. A constant gives 0s.

    `like`, or else `values`, has no NaN and is of ordinary magnitude.
    """
    like = values if like is None else like
    mean = like.sum() / like.size
    spread = math.sqrt(np.square(like - mean).sum() / like.size)
    # The mean of equal values can be off in its last bits, which is no spread.
    varies = spread > 1e-13 * abs(mean) or np.ptp(like) > 0
    return (values - mean) * (1 / spread if varies else 0.0)
