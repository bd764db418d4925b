"""Granger's test: is what the response's past leaves of it linear in the driver's past?"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from whodrives.arrays import Floats
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import against_shifts, harmonic_mean
from whodrives.inference.verdict.scan import correlate
from whodrives.regression.design import Design, Term, columns
from whodrives.series.outliers import soften


class Granger(NamedTuple):
    """The outcome of one test."""

    pvalue: float
    gain: float
    """ln(squared error without / with the driver's lags), less what chance gives."""


def granger(errors: Floats, leverage: Floats) -> Granger:
    """Test the first column of the errors of a regression against the others.

    The first one, two, ... of those are tested together. Each test takes the larger of two
    p-values: one robust to changing variance (HC2), and one against time shifts, robust to memory.
    """
    own, news = soften(errors[:, 0]), errors[:, 1:]
    rows, freedom = len(own), np.arange(1, news.shape[1] + 1)
    spare = np.maximum(rows - leverage.sum() - 2 - freedom, 1)
    basis, triangle = np.linalg.qr(news - news.mean(axis=0))
    basis = basis * (np.abs(triangle.diagonal()) > 1e-8)

    slopes, kept = own @ basis, np.maximum(1 - leverage - (basis**2).sum(axis=1), 0.1)
    scores = basis * ((own - basis @ slopes) / np.sqrt(kept))[:, None]
    root = np.linalg.cholesky(scores.T @ scores + 1e-9 * np.eye(len(slopes)))
    robust = fdtrc(freedom, spare, np.cumsum(np.linalg.solve(root, slopes) ** 2) / freedom)

    sums = np.cumsum(correlate(own[None], basis.T)[0] ** 2, axis=0)
    gains, near = -np.log1p(-np.minimum(sums[:, 0] / rows, 1 - 1e-12)), min(rows // 10 + 2, 100)
    deviance = (spare + freedom / 2) * gains
    shifted = [against_shifts(deviance[k - 1], sums[k - 1, near:-near], k) for k in freedom]
    return Granger(
        harmonic_mean(np.maximum(robust, shifted), 1 / np.sqrt(freedom)),
        max(0.0, float(np.max(gains - freedom / spare))),
    )


def linear_granger(driver: Profile, response: Profile) -> float:
    """The p-value beside a linear own forecast, which leaves a short record more to test with."""
    own = Design(straight=response.own.design.straight + driver.calendar.design().straight)
    lags = Term(driver.stationary, range(1, min(driver.memory, 4) + 1))
    rows = (own + Design(straight=(lags,))).rows(response.values)
    if len(rows) < 15:
        return 1.0
    basis, sizes, _ = np.linalg.svd(own.at(rows)[1], full_matrices=False)
    basis = basis[:, sizes > 1e-6]
    targets = columns([Term(response.values), lags], rows)
    return granger(targets - basis @ (basis.T @ targets), (basis**2).sum(axis=1)).pvalue
