"""Least squares on series with gaps."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats
from whodrives.regression.design import Design
from whodrives.regression.kernel import FLOOR


def weights_of(values: Floats, curves: Floats) -> Floats:
    """The weights of the (time, curves) columns that best match the values that are present."""
    present = ~np.isnan(values).any(axis=tuple(range(1, values.ndim)))
    known = curves if present.all() else curves[present]
    gram = known.T @ known + 1e-9 * max(len(known), 1) * np.eye(known.shape[1])
    return np.asarray(np.linalg.solve(gram, known.T @ values[present]), dtype=np.float64)


def without(values: Floats, curves: Floats) -> Floats:
    """What least squares on the curves leaves of one series, or of a column each of several."""
    return values - curves @ weights_of(values, curves)


def linear_errors(design: Design, target: Floats) -> Floats:
    """What the design's straight inputs leave of the target; NaN where one of them is missing."""
    design = Design(straight=design.straight)
    rows, errors = design.rows(target), np.full(len(target), np.nan)
    errors[rows] = without(target[rows], design.at(rows)[1])
    return errors


def best_count(inputs: Floats, target: Floats, cost: float) -> int:
    """How many of the first columns to keep, if each must lower the deviance by `cost`."""
    triangle = np.asarray(np.linalg.qr(np.c_[inputs, target], mode="r"))
    squares = np.cumsum(triangle[::-1, -1] ** 2)[::-1]
    deviance = len(target) * np.log(squares / len(target) + FLOOR)
    return int(np.argmin(deviance + cost * np.arange(len(squares))))
