"""What a series forecasts of itself: by a line, and by a kernel where its dynamics are curved."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import chdtrc

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.embedding import stretch_age
from whodrives.regression.design import Design, Term
from whodrives.regression.forecasts import own_forecast
from whodrives.regression.kernel import scatter
from whodrives.regression.linear import best_count, linear_errors, weights_of, without
from whodrives.runtime.threads import spans
from whodrives.series.outliers import soften
from whodrives.series.summaries import spread_of

_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class OwnPast:
    """The errors of a series' own forecasts, NaN where it makes none."""

    order: int
    needed: int
    """How many of the lags a row must have in its own stretch."""
    linear_errors: Floats
    kernel_errors: Floats | None

    @property
    def errors(self) -> Floats:
        """Those of the kernel where there are any, and otherwise those of the line."""
        if self.kernel_errors is None:
            return self.linear_errors
        return np.where(np.isnan(self.kernel_errors), self.linear_errors, self.kernel_errors)


def fit_own_past(values: Floats, season: Floats | None) -> OwnPast:
    """Forecast standardized anomalies. The season may change their dynamics."""
    age = np.maximum(stretch_age(values) - 1, 0)
    memory, most = choose_memory(values), choose_memory(values, settings.SHORT_STRETCHES)
    whole = choose_memory(values, settings.OWN_ROWS_KEPT)

    def past(rows: Ints, order: int) -> Floats:
        lags = np.minimum(np.arange(1, order + 1), age[rows, None])
        return np.c_[np.ones(len(rows)), values[rows[:, None] - lags]]

    rows = np.flatnonzero(age >= whole)
    rows = rows[scatter(len(rows), _SAMPLE)]
    lags, target = past(rows, most), values[rows]
    order = max(1, best_count(lags, target, settings.LAG_COST) - 1)
    slopes, needed = weights_of(target, lags[:, : order + 1]), min(order, whole)
    linear, rows = np.full(len(values), np.nan), np.flatnonzero(age >= needed)
    for part in spans(len(rows), _SAMPLE):
        linear[rows[part]] = values[rows[part]] - past(rows[part], order) @ slopes
    if not _is_curved(lags, order, target):
        return OwnPast(order, needed, linear, None)
    # The start of a long record is enough to show that no polynomial is exact.
    for some in values[: rows[min(_SAMPLE, len(rows) - 1)] + 1], values:
        polynomial = _polynomial_errors(some, min(memory, settings.CURVED_LAGS))
        if spread_of(polynomial) >= settings.NO_NEWS:
            break
    else:
        return OwnPast(order, needed, linear, polynomial)
    phase = Design() if season is None else Design((Term(season, (0, 1)),))
    return OwnPast(
        order, needed, linear, own_forecast(values, memory, min(order, memory), phase).errors
    )


def _polynomial_errors(values: Floats, lags: int) -> Floats:
    """What a quadratic in the last values leaves, which for the classic maps is nothing."""
    terms = [Term(values, range(1, lags + 1))]
    terms += [
        Term(values * np.roll(values, apart), range(1, lags + 1 - apart)) for apart in range(lags)
    ]
    return linear_errors(Design(straight=tuple(terms)), values)


def choose_memory(values: Floats, share: float | None = None) -> int:
    """How many past steps leave this share of the rows usable; by default `ROWS_KEPT`."""
    ages = np.bincount(np.minimum(stretch_age(values), settings.LONGEST_MEMORY + 1), minlength=3)
    rows_with = np.cumsum(ages[::-1])[::-1][2:]  # one own lag, two, and so on
    affordable = np.count_nonzero(rows_with >= (share or settings.ROWS_KEPT) * rows_with[0])
    return int(min(affordable, max(2, rows_with[0] // settings.POINTS_PER_LAG)))


def last_values(values: Floats, most: int) -> tuple[Ints, Floats]:
    """The times that have up to so many earlier values; and a constant beside those values."""
    design = Design(straight=(Term(values, range(1, min(choose_memory(values), most) + 1)),))
    rows = design.rows(values)
    return rows, design.at(rows)[1]


def _is_curved(lags: Floats, order: int, target: Floats) -> bool:
    """Whether squares, products and a cube of the last values improve clearly on the line."""
    last = [soften(column) for column in lags.T[1 : 1 + settings.CURVED_LAGS]]
    curves = [a * b for a, b in combinations_with_replacement(last, 2)] + [last[0] ** 3]
    line = lags[:, : order + 1]
    errors = soften(without(target, line))
    kept = without(errors, np.column_stack([line, *curves])).var()
    deviance = -(len(target) - order - len(curves)) * np.log(max(kept, 1e-12))
    return bool(1 - kept > settings.CURVED_GAIN and chdtrc(len(curves), deviance) < settings.CLEAR)
