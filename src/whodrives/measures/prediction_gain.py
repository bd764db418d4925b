"""Prediction gain: nonlinear Granger causality, judged on held-out times."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.measures.base import PredictiveMeasure
from whodrives.neighbors import States
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import Fit, fit
from whodrives.regression.forecasts import helped_forecast, log_gain
from whodrives.regression.kernel import Prior
from whodrives.series.scale import standardize


@dataclass(frozen=True)
class PredictionGain(PredictiveMeasure):
    """ln(squared error of the response's own forecast / that with the driver's state as well).

    Both forecasts go one step ahead from the delay vectors, by Gaussian-process regression, and
    each block of eight times is forecast by a fit to the others. So the gain is about 0, or a
    little below, when the driver adds nothing. The Theiler window plays no part.

    Examples:
        >>> import numpy as np, whodrives as wd
        >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
        >>> y = np.roll(x, 1) ** 2 + 0.5 * noise  # A curved link, which a straight line misses.
        >>> measures = wd.PredictionGain(), wd.Granger()
        >>> [wd.coupling(x, y, measure=measure).value > 1 for measure in measures]
        [True, False]

    References:
        - [Rasmussen and Williams (2006)](bibliography.md)
    """

    @property
    def label(self) -> str:
        return "prediction gain"

    def rows_needed(self, response: Embedding) -> int:
        return response.dimension + 16

    def score(self, driver: States, response: States) -> float:
        present, own = response.once("own forecast", lambda: _own_forecast(response))
        helped = helped_forecast(present, own, _inputs(driver.points))
        return log_gain(own.errors, helped.errors)


def _own_forecast(response: States) -> tuple[Floats, Fit]:
    present, past = standardize(response.points[:, 0]), response.points[:, 1:]
    return present, fit(_inputs(past), present, Prior(0.7 / np.arange(1, past.shape[1] + 1)))


def _inputs(points: Floats) -> Design:
    terms = tuple(Term(column) for column in standardize(points).T)
    return Design(terms, terms)
