"""Features of one series, through which a link to another can show."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats
from whodrives.regression.design import Design, Term
from whodrives.regression.forecasts import autoregression_order
from whodrives.regression.linear import linear_errors, without
from whodrives.series.outliers import soften


class Channels(NamedTuple):
    """(features, time) arrays: free of the calendar, of variance 1, and 0 in gaps."""

    as_response: Floats
    """The forecast error; its products with the last two values; the surprise in its size."""
    as_driver: Floats
    """The forecast error; the linear one; the value and two bends of it; the error's size."""


def make_channels(anomalies: Floats, errors: Floats, curves: Floats, memory: int) -> Channels:
    """The channels of a series, from its anomalies and the errors of its own forecast."""
    value, error = soften(anomalies), soften(errors)
    bend, size = np.abs(value - np.nanmedian(value)), np.abs(error - np.nanmedian(error))
    step = _linear_errors(anomalies, autoregression_order(anomalies, memory))
    burst = _linear_errors(without(size, curves), min(memory, 5), value, bend)
    last, before = (np.r_[[np.nan] * lag, value[:-lag]] for lag in (1, min(2, memory)))

    def group(*features: Floats) -> Floats:
        return _orthonormal(np.array(features), curves)

    mean = group(error, error * last, error * before)
    shape = group(value, bend, np.sin(2 * value))
    return Channels(
        np.r_[mean, group(soften(burst))], np.r_[mean[:1], group(soften(step)), shape, group(size)]
    )


def _linear_errors(values: Floats, order: int, *others: Floats) -> Floats:
    """What an autoregression leaves, given also the last value of each of the others."""
    terms = (Term(values, range(1, order + 1)), *(Term(other, (1,)) for other in others))
    errors = linear_errors(Design(straight=terms), values)
    return errors if np.count_nonzero(~np.isnan(errors)) >= 10 else values


def _orthonormal(features: Floats, curves: Floats) -> Floats:
    """Each feature less the curves and the features before it; zeros if nothing is left."""
    present = ~np.isnan(features).any(axis=0)
    size = np.sqrt(present.sum())
    basis, triangle = np.linalg.qr(without(features.T[present], curves[present]))
    channels = np.zeros(features.shape)
    channels[:, present] = (basis * size * (np.abs(triangle.diagonal()) > 1e-6 * size)).T
    return channels
