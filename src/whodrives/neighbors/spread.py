"""Each state's mean distance to all the states outside its Theiler window."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.search import CHUNK_WORK
from whodrives.neighbors.states import States
from whodrives.neighbors.tree import Tree, leaf_ages, leaf_distances
from whodrives.runtime.kernel import kernel
from whodrives.runtime.simd import LANES, absolute, full, lane_sum, square_root, where
from whodrives.runtime.threads import run, spans


def mean_squared_distance(states: States) -> Floats:
    """In linear time, from |a - b|^2 = |a|^2 - 2 a.b + |b|^2 and running sums over b."""
    points = states.points - states.points.mean(axis=0)
    norms = np.square(points).sum(axis=1)
    start, stop = states.window

    def mean_outside(values: Floats) -> Floats:
        running = np.insert(np.cumsum(values), 0, 0)
        return (running[-1] - running[stop] + running[start]) / (len(values) - stop + start)

    return norms + mean_outside(norms) - 2 * sum(c * mean_outside(c) for c in points.T)


def mean_distance(states: States) -> Floats:
    """By brute force: no such shortcut exists for the square roots."""
    tree = states.tree

    def total(chunk: slice) -> Floats:
        return _sum_distances(tree, states.points[chunk], states.times[chunk], states.theiler)

    chunks = spans(len(states), CHUNK_WORK * LANES / tree.leaves.size)
    return np.concatenate(run(total, chunks, states.workers, "Distances")) / states.candidates


@kernel
def _sum_distances(tree: Tree, queries: Floats, times: Ints, theiler: int) -> Floats:
    sums = np.empty(len(queries))
    for i in range(len(queries)):
        total = full(0.0)
        for leaf in range(len(tree.leaves)):
            squared = leaf_distances(tree, leaf, queries[i])
            counted = (squared < np.inf) & (theiler < absolute(leaf_ages(tree, leaf, times[i])))
            total = total + where(counted, square_root(squared), 0.0)
        sums[i] = lane_sum(total)
    return sums
