"""Prediction gain: does the driver's past improve the response's own forecast?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from whodrives.arrays import Floats
from whodrives.inference.verdict.granger import Granger, granger
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import standard_error
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import regress
from whodrives.regression.forecasts import affordable, both_ways, helped_forecast, log_gain

# Two fits of the same inputs differ by luck: by about 1% of the error, or of the series' spread.
LUCK = 0.01
OLDER_LAGS = (6, 8, 11)


@dataclass(frozen=True, eq=False)
class Gain:
    """What the driver's past adds to the response's own forecast."""

    value: float
    """ln(squared error without / with the driver), on held-out times."""
    pvalue: float
    """Of a paired test of the errors' sizes."""
    granger: Granger
    errors: Floats
    """Those of the forecast with the driver; NaN where there is none."""


def prediction_gain(driver: Profile, response: Profile, lag: int) -> Gain:
    """Forecast the response with the driver's last few values and those at `lag`."""
    rows = response.own.rows
    wanted = [1, lag, *range(2, min(4, driver.memory) + 1), lag + (lag > 1)]
    lags, rows = affordable(driver.values, wanted, rows)
    # The driver must not gain merely by being a better clock than the response's own calendar.
    clock = Design(straight=driver.calendar.design().straight)
    inputs = clock + both_ways(driver.values, lags)
    helped = helped_forecast(response.values, response.own, inputs, rows)

    older = [lag for lag in OLDER_LAGS if lag <= min(driver.memory, len(rows) // 25)]
    lags, rows = affordable(driver.stationary, [*sorted(lags), *older], rows)
    # The helped forecast has been tuned for longer, so its prior gets a try without the driver.
    prior = replace(helped.prior, scales=helped.prior.scales[: len(response.own.prior.scales)])
    targets = [Term(response.values), Term(driver.stationary, lags)]
    again = regress(response.own.design + clock, prior, targets, rows)
    alone = min(again.held_out[:, 0], response.own.errors[rows], key=lambda e: float(e @ e))
    return Gain(
        log_gain(alone, helped.errors[rows]),
        _paired_test(alone, helped.errors[rows]),
        granger(again.fitted, again.leverage),
        helped.errors,
    )


def _paired_test(alone: Floats, helped: Floats) -> float:
    """Whether the errors shrink by more than luck (Diebold and Mariano 1995)."""
    change = (1 - LUCK) * np.hypot(alone, LUCK) - np.hypot(helped, LUCK)
    return float(ndtr(-change.mean() / standard_error(change)))
