"""What the reconstructed state of one series tells of the other's: the papers' measures.

A response's state holds its driver's history, so its neighbours mark the driver's. If that is so
both ways, the two are synchronized (Krakovská et al. 2015).
"""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.evidence.scales import Measured, Named, fisher_z
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.prepare.own_past import choose_memory
from whodrives.embedding import Embedding
from whodrives.measures.interdependence import rank_interdependence
from whodrives.neighbors import States, lookup
from whodrives.regression.kernel import scatter
from whodrives.series.scale import standardize
from whodrives.series.summaries import zero_filled

DIMENSION = 5
"""Enough to unfold two coupled flows in most views, and few enough for a short record."""
NEIGHBORS = 4
"""More would reach across the attractor in a record of a few hundred points."""
ANCHORS = 160
"""The measures are means over so many states, which gives them to within a few hundredths."""
THEILER = 10
"""States this close in time are alike in any smooth series, and are no neighbours."""
_MOST_STATES = 3000
_DECIMALS = 5


def measure(panel: Panel, x: int, y: int) -> Measured:
    """The evidence of x -> y, of y -> x, and on the pair."""
    # Rounded, so that states which tie do so in any units.
    series = [panel.values(number, Channel.TARGET).round(_DECIMALS) for number in (x, y)]
    both = series[0] + series[1]
    memory = choose_memory(both)
    delay = max(_half_life(zero_filled(values), memory // (DIMENSION - 1)) for values in series)
    embedding = Embedding.uniform(min(DIMENSION, memory + 1), delay)
    times = np.flatnonzero(embedding.usable(both))
    times = times[scatter(len(times), _MOST_STATES)]
    theiler = min(THEILER, len(times) // 10)
    first, second = (States(values, embedding, times, theiler, 1) for values in series)
    return _towards(first, second), _towards(second, first), {}


def _half_life(values: Floats, longest: int) -> int:
    """The lag at which the autocorrelation falls to a half. Nearer values add little to a state."""
    lag = 1
    while lag < longest and 2 * (values[lag:] @ values[:-lag]) > values @ values:
        lag += 1
    return lag


def _towards(driver: States, response: States) -> Named:
    """L, and the cross-map skill for the driver's newest and middle coordinates, at a sample."""
    names = (
        "neighbours: interdependence",
        "neighbours: cross map",
        "neighbours: earlier cross map",
    )
    values = np.zeros(3)
    if len(response) > 2 * NEIGHBORS:
        anchors = scatter(len(response), ANCHORS)
        found = response.neighbors_of(anchors, NEIGHBORS)
        ranks = driver.rank_among(found.rows, anchors)
        values[0] = rank_interdependence(ranks, driver.candidates[anchors], NEIGHBORS)
        for place, coordinate in (1, 0), (2, driver.embedding.dimension // 2):
            truth = np.ascontiguousarray(driver.points[:, coordinate])
            pair = standardize(lookup.estimate(found, truth, 1)), standardize(truth[anchors])
            values[place] = pair[0] @ pair[1] / len(anchors)
    return dict(zip(names, map(fisher_z, values), strict=True))
