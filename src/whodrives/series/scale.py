"""Centring and scaling that is safe far from zero and at any magnitude."""

import numpy as np

from whodrives.arrays import Floats


def near_one(values: Floats) -> Floats:
    """Scaled by a power of two to at most 1, which changes no digit and keeps squares finite."""
    return np.ldexp(values, -np.frexp(np.fmax.reduce(np.abs(values), axis=None))[1])


def standardize(values: Floats, like: Floats | None = None) -> Floats:
    """Less the mean, over the standard deviation, both of `like` if given. A constant gives 0s.

    `like`, or else `values`, has no NaN and is of ordinary magnitude.
    """
    like = values if like is None else like
    mean = like.sum() / like.size
    spread = np.sqrt(np.square(like - mean).sum() / like.size)
    return (values - mean) / spread if np.ptp(like) > 0 else values * 0.0
