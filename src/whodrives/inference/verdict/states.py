"""What the state of one series tells of the other's: the papers' witness, and synchrony."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import standard_error
from whodrives.neighbors import States
from whodrives.regression.design import Design
from whodrives.regression.fit import fit
from whodrives.regression.forecasts import affordable, both_ways, state_lags
from whodrives.regression.kernel import Prior, scatter

DIMENSION = 5
NEIGHBORS = 4
ANCHORS = 500
MOST_STATES = 50_000
READ_ROWS = 20_000


@dataclass(frozen=True)
class Reading:
    """How well each series can be read off the other."""

    interdependence: tuple[float, float]
    """L for x -> y and for y -> x: of the driver, given the response's neighbours."""
    asymmetry: float
    """The first L less the second, in standard errors."""
    unread: float
    """The share of one series' spread that the other's present and past leave, in the worse way.

    It is 1, unmeasured, unless both L are above one half.
    """


def read_states(x: Profile, y: Profile) -> Reading:
    """Compare the two series' reconstructed states."""
    terms = _interdependence_terms(x, y)
    (forward, backward), change = terms.mean(axis=1).tolist(), terms[0] - terms[1]
    unread = max(_unread(x, y), _unread(y, x)) if min(forward, backward) > 0.5 else 1.0
    return Reading((forward, backward), float(change.mean()) / standard_error(change), unread)


def _unread(source: Profile, target: Profile) -> float:
    present = np.flatnonzero(~np.isnan(target.values))
    lags, rows = affordable(source.values, [0, *state_lags(source.memory)], present)
    calendars = target.calendar.design().straight + source.calendar.design().straight
    design = both_ways(source.values, lags) + Design(straight=calendars)
    rows = rows[scatter(len(rows), READ_ROWS)]
    reading = fit(design, target.values, Prior(0.7 / (1 + np.array(lags))), rows)
    return float(np.sqrt(reading.variance) / target.spread)


def _interdependence_terms(x: Profile, y: Profile) -> Floats:
    """(2, anchors): the terms of L (Chicharro and Andrzejak 2009), for a sample of the states."""
    embedding = Embedding.uniform(min(DIMENSION, x.memory + 1, y.memory + 1))
    times = np.flatnonzero(embedding.usable(x.values + y.values))
    times = times[scatter(len(times), MOST_STATES)]
    series = (one.anomalies if x.adjusted or y.adjusted else one.values for one in (x, y))
    # Rounded, so that states which tie do so in any units.
    first, second = (
        States(values.round(7), embedding, times, min(10, len(times) // 10), 1) for values in series
    )
    anchors = scatter(len(times), ANCHORS)
    expected, best = (first.candidates[anchors] + 1) / 2, (NEIGHBORS + 1) / 2
    ranks = [
        driver.rank_among(response.neighbors_of(anchors, NEIGHBORS).rows, anchors)
        for driver, response in ((first, second), (second, first))
    ]
    return (expected - np.array(ranks)) / (expected - best)
