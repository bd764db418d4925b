"""Estimates from growing libraries of rows, for convergence.

A library's nearest neighbours are the first of its members in a long list of everyone's nearest
neighbours. One such list serves all the larger libraries; small ones get a tree of their own.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.lookup import decay, estimate, weighted_mean
from whodrives.neighbors.search import Neighbors
from whodrives.neighbors.states import States
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.simd import LANES

_MOST_ENTRIES = 2**25


def library_estimator(
    states: States, values: Floats, k: int, sizes: Ints, samples: int
) -> Callable[[Ints], Floats]:
    """A function from an order of the rows to (sizes, rows) estimates of `values`.

    The library of each of the rising `sizes` is that many rows from the front of the order.
    """
    small, length = _plan(states, k, sizes, samples)
    listed = states.neighbors(length)

    def from_libraries(order: Ints) -> Floats:
        estimates = np.full((len(sizes), len(states)), np.nan)
        _from_list(listed, order, sizes[small:], k, values, estimates[small:])
        for s in np.flatnonzero(np.isnan(estimates.sum(axis=1))):
            left = None if s < small else np.flatnonzero(np.isnan(estimates[s]))
            found = states.neighbors_in(order[: sizes[s]], left, k)
            estimates[s, slice(None) if left is None else left] = estimate(found, values)
        return estimates

    return from_libraries


def _plan(states: States, k: int, sizes: Ints, samples: int) -> tuple[int, int]:
    """How many of the sizes to give trees, and the length of the list for the others."""
    members = k + 4 * np.sqrt(k) + 4  # enough on average that a list seldom holds fewer than k
    longest = max(k, min(states.candidates.min(), _MOST_ENTRIES // len(states)))
    lengths = np.r_[np.ceil(members * len(states) / sizes), k]
    # Nanoseconds per row, roughly: to make the list, and to search the trees.
    cost = 30 * lengths + lengths**2 / 4 + np.arange(len(lengths)) * samples * 200
    small = int(np.argmin(cost))
    return small, int(min(lengths[small], longest))


@kernel
def _from_list(
    listed: Neighbors, order: Ints, sizes: Ints, k: int, values: Floats, estimates: Floats
) -> None:
    """Fill in the estimates, but for those whose list runs out."""
    position = np.empty_like(order)
    for p, row in enumerate(order):
        position[row] = p
    # One more line than sizes, empty, to start from.
    chosen = Neighbors(np.zeros((len(sizes) + 1, k), np.int64), np.ones((len(sizes) + 1, k)))
    weights = np.zeros(chosen.rows.size + LANES)
    for i in range(len(order)):
        served = _choose(listed.rows[i], listed.squared[i], position, sizes, chosen)
        decay(chosen.squared[served:-1], weights)
        for s in range(served, len(sizes)):
            estimates[s, i] = weighted_mean(values, chosen.rows[s], weights[(s - served) * k :])


@helper
def _choose(rows: Ints, squared: Floats, position: Ints, sizes: Ints, chosen: Neighbors) -> int:
    """One row's neighbours in each library, largest first. Returns the smallest that is served.

    A smaller library keeps some of the larger one's neighbours, and finds the rest further down
    the list. Writing always and counting only members leaves no branch to mispredict.
    """
    k, read = chosen.rows.shape[1], 0
    for s in range(len(sizes) - 1, -1, -1):
        taken = 0
        for place in range(k if read else 0):
            row = chosen.rows[s + 1, place]
            chosen.rows[s, taken], chosen.squared[s, taken] = row, chosen.squared[s + 1, place]
            taken += position[row] < sizes[s]
        while taken < k:
            if read == len(rows):
                return s + 1
            chosen.rows[s, taken], chosen.squared[s, taken] = rows[read], squared[read]
            taken += position[rows[read]] < sizes[s]
            read += 1
    return 0
