"""Prediction gain: does the driver's past improve the response's own forecast?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc, ndtr

from whodrives.arrays import Floats
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import against_shifts, harmonic_mean
from whodrives.inference.verdict.scan import correlate
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import held_out_errors
from whodrives.regression.forecasts import both_ways, helped_forecast
from whodrives.series.outliers import soften


@dataclass(frozen=True, eq=False)
class Gain:
    """Held-out errors without and with the driver, and two tests of the difference."""

    alone: Floats
    helped: Floats
    linear_p: float
    linear: float
    """The share of the error's variance that a linear term in the driver's past explains."""
    parts: Floats


def prediction_gain(driver: Profile, response: Profile, lag: int) -> Gain:
    """Forecast the response with the driver's last few values and those at `lag`."""
    lags = list(dict.fromkeys([*range(1, min(4, driver.memory) + 1), lag, lag + (lag > 1)]))
    # The driver must not gain merely by being a better clock than the response's own calendar.
    clock = Design(straight=driver.calendar.design().straight[driver.share > 0.9 :])
    helped = helped_forecast(response.values, response.own, clock + both_ways(driver.values, lags))
    rows = np.flatnonzero(~np.isnan(helped.errors))

    # The helped forecast has been tuned for longer, so its prior gets a try without the driver.
    prior = replace(helped.prior, scales=helped.prior.scales[: len(response.own.prior.scales)])
    targets = [Term(response.values), Term(driver.values, lags)]
    errors = held_out_errors(response.own.design + clock, prior, targets, rows)
    alone = min(errors[:, 0], response.own.errors[rows], key=lambda e: float(e @ e))
    linear_p, linear, parts = _granger(soften(alone), errors[:, 1:])
    full = np.full(len(response.values), np.nan)
    full[rows] = alone
    return Gain(full, helped.errors, linear_p, linear, parts)


def improvement(alone: Floats, helped: Floats, floor: float) -> tuple[float, float]:
    """The log ratio of squared errors, and the p-value of a paired test of their sizes.

    Errors count as at least `floor`, and squares as at most nine times their mean.
    """
    present = ~np.isnan(alone + helped)
    before, after = alone[present] ** 2 + floor**2, helped[present] ** 2 + floor**2
    capped = [np.minimum(squares, 9 * squares.mean()).mean() for squares in (before, after)]
    change = np.sqrt(before) - np.sqrt(after)
    score = change.mean() / max(standard_error(change), 1e-12)
    return float(np.log(capped[0] / capped[1])), float(ndtr(-score))


def standard_error(terms: Floats) -> float:
    """Of a mean in time: the largest that single terms, or means of batches of them, suggest."""
    sizes = {1, min(4, max(1, len(terms) // 10)), max(1, int(len(terms) ** 0.5) // 2)}
    batches = (terms[: len(terms) // size * size].reshape(-1, size).mean(axis=1) for size in sizes)
    return max(float(means.std() / np.sqrt(max(len(means) - 1, 1))) for means in batches)


def _granger(errors: Floats, news: Floats) -> tuple[float, float, Floats]:
    """Granger's test on what the response's own state leaves of it and of the driver's past.

    The first one, two, ... lags are tested together. Each test takes the larger of two p-values:
    one robust to changing variance (HC3), and one against time shifts, robust to memory.
    """
    rows = len(errors)
    basis, triangle = np.linalg.qr(news - news.mean(axis=0))
    basis = basis * (np.abs(triangle.diagonal()) > 1e-8)
    slopes, freedom = errors @ basis, np.arange(1, news.shape[1] + 1)
    left = (errors - basis @ slopes) / np.maximum(1 - (basis**2).sum(axis=1), 0.1)
    scores = basis * left[:, None]
    root = np.linalg.cholesky(scores.T @ scores + 1e-9 * np.eye(len(slopes)))
    wald = np.cumsum(np.linalg.solve(root, slopes) ** 2)
    robust = fdtrc(freedom, np.maximum(rows - freedom - 4, 1), wald / freedom)
    sums = np.cumsum(correlate(errors[None], basis.T)[0] ** 2, axis=0)
    near = max(3, min(rows // 10, 100))
    # Written as a likelihood ratio, a strong effect in a short record keeps its weight.
    ratio = -rows * np.log1p(-np.minimum(sums[:, 0] / rows, 1 - 1e-12))
    shifted = [against_shifts(ratio[k - 1], sums[k - 1, near:-near], k) for k in freedom]
    share = max(0.0, float(np.max(sums[:, 0] - freedom)) / rows)
    return harmonic_mean(np.maximum(robust, shifted)), share, np.array([robust, shifted])
