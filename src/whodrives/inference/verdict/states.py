"""What the state of one series tells of the other's: the papers' witness, and synchrony."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.inference.verdict.gain import standard_error
from whodrives.inference.verdict.profile import Profile
from whodrives.neighbors import States
from whodrives.regression.design import Design
from whodrives.regression.fit import fit
from whodrives.regression.forecasts import both_ways, state_lags
from whodrives.regression.kernel import Prior, scatter

NEIGHBORS = 4
ANCHORS = 1000


@dataclass(frozen=True)
class Reading:
    """How well each series can be read off the other. Pairs are for x -> y, then y -> x."""

    interdependence: tuple[float, float]
    """L of the driver, given the response's neighbours."""
    asymmetry: float
    """The first L less the second, in standard errors."""
    unread: tuple[float, float]
    """The share of the response's spread that the driver's present and past leave unexplained."""


def read_states(x: Profile, y: Profile) -> Reading:
    """Compare the two series' reconstructed states."""
    terms = interdependence_terms(x, y)
    change = terms[0] - terms[1]
    return Reading(
        (float(terms[0].mean()), float(terms[1].mean())),
        float(change.mean() / max(standard_error(change), 1e-9)),
        (reading_error(x, y) / y.spread, reading_error(y, x) / x.spread),
    )


def reading_error(source: Profile, target: Profile) -> float:
    """The held-out error in reading `target` off the present and past of `source` alone."""
    lags = [0, *state_lags(source.memory)]
    calendars = target.calendar.design().straight + source.calendar.design().straight[1:]
    design = both_ways(source.values, lags) + Design(straight=calendars)
    rows = design.rows(target.values)
    rows = rows[:20_000]
    return fit(design, target.values, Prior(0.7 / (1 + np.array(lags))), rows).variance ** 0.5


def interdependence_terms(x: Profile, y: Profile, dimension: int = 5) -> Floats:
    """(2, anchors): the terms of L (Chicharro and Andrzejak 2009) for x -> y and y -> x."""
    embedding = Embedding.uniform(min(dimension, x.memory + 1, y.memory + 1))
    times = np.flatnonzero(embedding.usable(x.values + y.values))
    theiler = min(10, len(times) // 10)
    first, second = (States(one.values, embedding, times, theiler, 1) for one in (x, y))
    anchors = scatter(len(times), ANCHORS)
    expected, best = (first.candidates[anchors] + 1) / 2, (NEIGHBORS + 1) / 2
    ranks = [
        driver.rank_among(response.neighbors_of(anchors, NEIGHBORS).rows, anchors)
        for driver, response in ((first, second), (second, first))
    ]
    return (expected - np.array(ranks)) / (expected - best)
