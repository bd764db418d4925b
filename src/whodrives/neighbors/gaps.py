"""The weighted look-up for many series that each have gaps of their own.

A row at which a series is missing is no neighbour for that series. So each takes the first k rows
that it has from one longer list of neighbours, and no pair needs a search of its own.
"""

from __future__ import annotations

import math

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.job import Neighbors
from whodrives.neighbors.lookup import weight_at
from whodrives.neighbors.states import States
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.simd import LANES, Vector, any_lane, full, load, store, where

_LEAST_VARIANCE = 0.01
"""Below this share of a series' variance, standardizing after the sums would lose digits."""


def moments_across_gaps(
    states: States, k: int, blocks: Floats, missing: float
) -> tuple[Floats, Floats]:
    """For each series, its `lookup.moments` on the rows that it has, and the number of those.

    `blocks` are (blocks, times, 16) standardized series, NaN at up to a share `missing` of the
    times. The moments are NaN for a series that needs a search of its own after all.
    """
    # Scattered gaps leave some row of a series short of neighbours about once in a hundred.
    spare = (math.log(100 * len(states)) + k) / -math.log(min(max(missing, 0.01), 0.5))
    found = states.neighbors(min(k + math.ceil(spare), states.candidates.min()))
    listed = Neighbors(states.times[found.rows], found.squared)
    count, *sums = _sums(listed, states.times, k, blocks)
    guess, squares, products, mean, power = np.array(sums) / np.maximum(count, 1)
    variance = np.where(power - mean**2 > _LEAST_VARIANCE, power - mean**2, np.nan)
    centred = guess - mean, squares - 2 * mean * guess + mean**2, products - mean * guess
    return np.array(centred) / [np.sqrt(variance), variance, variance], count


@kernel
def _sums(listed: Neighbors, times: Ints, k: int, blocks: Floats) -> Floats:
    """With estimates g of the truth t, each series' sums of 1, g, g * g, g * t, t and t * t."""
    sums = np.empty((6, len(blocks) * LANES))
    for b in range(len(blocks)):
        count = total = squares = products = truths = powers = full(0.0)
        for i in range(len(times)):
            truth = load(blocks[b], times[i] * LANES)
            present = truth == truth
            guess = _estimate(listed, i, where(present, k, 0.0), k, blocks[b])
            guess, truth = where(present, guess, 0.0), where(present, truth, 0.0)
            count, total, truths = count + where(present, 1.0, 0.0), total + guess, truths + truth
            squares, products = squares + guess * guess, products + guess * truth
            powers = powers + truth * truth
        for row, summed in enumerate((count, total, squares, products, truths, powers)):
            store(sums[row], b * LANES, summed)
    return sums


@helper
def _estimate(listed: Neighbors, i: int, wanted: Vector, k: int, block: Floats) -> Vector:
    """Sixteen estimates of one row, each from `wanted` neighbours; NaN where the list runs out."""
    least = total = weights = full(0.0)
    for place in range(listed.rows.shape[1]):
        values, squared = load(block, listed.rows[i, place] * LANES), full(listed.squared[i, place])
        taken = (values == values) & (wanted > 0.0)
        least = where(wanted == k, squared, least)
        weight = where(taken, weight_at(squared, least), 0.0)
        total, weights = total + where(taken, weight * values, 0.0), weights + weight
        wanted = where(taken, wanted - 1.0, wanted)
        if not any_lane(wanted > 0.0):
            break
    return where(wanted > 0.0, np.nan, total / weights)
