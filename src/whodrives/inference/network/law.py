"""The simplest law of a chaotic map: its last value, and one value of each main driver.

A response's longer past holds its driver's (Takens 1981). A forecast from that past lacks only
the driver's own driver, and would take that one first. So the search starts from this law.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whodrives.inference.network.evidence import FEWEST_ROWS, RESOLUTION, Candidates, Evidence
from whodrives.inference.network.scan import Singles
from whodrives.inference.verdict.profile import Profile
from whodrives.regression.forecasts import both_ways, helped_forecast, own_forecast

MOST_TERMS = 3
LEAST_SHARE = 0.1


class Law(NamedTuple):
    terms: dict[int, Evidence]
    """The evidence for each main driver, at its lag."""
    exact: bool
    """Whether the terms leave nothing to explain. Then they stand, even if the response's longer
    past does as well without them."""


def simplest_law(response: Profile, values: Singles, candidates: Candidates, entry: float) -> Law:
    """The law of a response; it has no terms if the response is noisy or smooth."""
    terms: dict[int, Evidence] = {}
    if response.own.variance > 0.4 or np.nanstd(np.diff(response.values)) < 0.9:
        return Law(terms, False)
    forecast = own_forecast(response.values, 1, response.calendar.design())
    while len(terms) < min(MOST_TERMS, len(values)) and forecast.variance > RESOLUTION**2:
        found = candidates.weigh(forecast)[0]
        best = max(
            (i for i in range(len(values)) if i not in terms), key=lambda i: found[i].strength
        )
        # Each value of a map is a function of its last, so the probe may be off by a step.
        near = range(max(1, found[best].lag - 1), found[best].lag + 2)
        driver = values[best].astype(float)
        rows = len((forecast.design + both_ways(driver, near)).rows(response.values))
        if found[best].p > entry or found[best].share < LEAST_SHARE or rows < 2 * FEWEST_ROWS:
            break
        tried = [helped_forecast(response.values, forecast, both_ways(driver, [k])) for k in near]
        closest = int(np.argmin([one.variance for one in tried]))
        terms[best], forecast = replace(found[best], lag=near[closest]), tried[closest]
    return Law(terms, forecast.variance <= RESOLUTION**2)
