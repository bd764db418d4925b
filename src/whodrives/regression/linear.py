"""Least squares on series with gaps."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats
from whodrives.regression.design import Design


def weights_of(values: Floats, curves: Floats) -> Floats:
    """The weights of the (time, curves) columns that best match the values that are present."""
    present = ~np.isnan(values).any(axis=tuple(range(1, values.ndim)))
    known = curves if present.all() else curves[present]
    gram = known.T @ known + 1e-9 * max(len(known), 1) * np.eye(known.shape[1])
    return np.linalg.solve(gram, known.T @ values[present])


def without(values: Floats, curves: Floats) -> Floats:
    """What least squares on the curves leaves of one series, or of a column each of several."""
    return values - curves @ weights_of(values, curves)


def linear_errors(design: Design, target: Floats) -> Floats:
    """What the design's straight inputs leave of the target; NaN where one of them is missing."""
    design = Design(straight=design.straight)
    rows, errors = design.rows(target), np.full(len(target), np.nan)
    errors[rows] = without(target[rows], design.at(rows)[1])
    return errors
