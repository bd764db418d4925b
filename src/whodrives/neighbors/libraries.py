"""Estimates from growing libraries of rows, for convergence.

A library's nearest neighbours are the first of its members in a long list of everyone's nearest
neighbours. One such list serves all the larger libraries; rows that it fails search a tree of
the library.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.job import Neighbors
from whodrives.neighbors.lookup import estimate, weighted_means
from whodrives.neighbors.search import nearest
from whodrives.neighbors.states import States
from whodrives.neighbors.tree import build_tree
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.simd import (
    LANES,
    lane_bits,
    load,
    prefetch,
    store,
    trailing_zeros,
)
from whodrives.runtime.sparing import sparing_kernels

_MOST_ENTRIES = 2**25
_MANY_QUERIES = 50_000
"""Rows times samples, from which even the searches of a short series add up."""
_CACHE_LINE = 16
"""In entries. Only a list's start may be read, so the processor does not foresee the next."""
_WORD = 48
"""A list is read this many entries at a time, as the bits of one integer."""


def library_estimator(
    states: States, values: Floats, k: int, sizes: Ints, samples: int
) -> Callable[[Ints], Floats]:
    """A function from an order of the rows to (sizes, rows) estimates of `values`.

    The library of each of the rising `sizes` is that many rows from the front of the order.
    """
    points, times, tree = states.points, states.times, states.tree
    often = samples * len(states) >= _MANY_QUERIES
    search = partial(nearest, theiler=states.theiler, often=often, workers=states.workers)

    def from_tree(library: Ints, rows: Ints) -> Floats:
        own = build_tree(points.take(library, axis=0), times[library])
        found = search(own, points.take(rows, axis=0), times[rows], k, order=np.arange(len(rows)))
        return estimate(found, values[library])

    listed = None
    if not sparing_kernels():
        length = _list_length(states, k, sizes, samples)
        rows, squared = search(tree, points, times, length, order=tree.rows)
        # Every sample reads the list again, so half the bytes save time.
        listed = Neighbors(rows.astype(np.uint32), squared)

    def from_libraries(order: Ints) -> Floats:
        if listed is None:
            estimates = np.full((len(sizes), len(order)), np.nan)
        else:
            estimates = _from_list(listed, order, sizes, k, values)
        missing = np.isnan(estimates)
        for s in np.flatnonzero(missing.any(axis=1)):
            left = tree.rows[missing[s][tree.rows]]
            estimates[s, left] = from_tree(order[: sizes[s]], left)
        return estimates

    return from_libraries


def _list_length(states: States, k: int, sizes: Ints, samples: int) -> int:
    """Long enough for those sizes that it serves more cheaply than trees would."""
    members = k + 2 * np.sqrt(k)  # enough on average that a list seldom holds fewer than k
    lengths = np.r_[np.ceil(members * len(states) / sizes), k]
    # Nanoseconds per row, roughly: to make the list, to read it, and to search the smaller sizes'
    # trees, each of which also has a fixed price.
    trees = np.arange(len(lengths)) * (100 + 50_000 / len(states))
    cost = 10 * lengths + lengths**2 / 20 + samples * (lengths / 2 + trees)
    longest = min(states.candidates.min(), _MOST_ENTRIES // len(states))
    return int(max(k, min(lengths[np.argmin(cost)], longest)))


@kernel
def _from_list(listed: Neighbors, order: Ints, sizes: Ints, k: int, values: Floats) -> Floats:
    """The (sizes, rows) estimates, sixteen rows at a time; NaN where a row's list runs out."""
    n, length = listed.rows.shape
    estimates, position = np.empty((len(sizes), n)), np.empty(n)
    for p in range(n):
        position[order[p]] = p
    joins, means = np.empty(length + _WORD), np.empty(LANES)
    joins.fill(np.inf)
    batches = np.zeros((len(sizes), 2, k, LANES))
    for start in range(0, n, LANES):
        for i in range(start, min(start + LANES, n)):
            _choose(listed, i, values, position, joins, sizes, batches)
        for s in range(len(sizes)):
            store(means, 0, weighted_means(batches[s, 0], batches[s, 1]))
            for lane in range(min(LANES, n - start)):
                estimates[s, np.uint64(start + lane)] = means[lane]
    return estimates


@helper
def _choose(
    listed: Neighbors,
    i: int,
    values: Floats,
    position: Floats,
    joins: Floats,
    sizes: Ints,
    batches: Floats,
) -> None:
    """For each size, put the first k listed neighbours of row i that the library holds in a lane.

    `batches` are (size, 2, k, lane): the neighbours' squared distances, and their values.
    """
    rows, squared, lane = listed.rows[i], listed.squared[i], np.uint64(i % LANES)
    for line in range(0, len(rows), _CACHE_LINE):
        prefetch(listed.rows, (i + 2) * len(rows) + line)
    known = _look_up(rows, position, joins, 0)
    for s in range(len(sizes)):
        first, members, batch = 0, _members(joins, 0, sizes[s]), batches[s]
        for place in range(batches.shape[2]):
            while not members and first + _WORD < len(rows):
                first += _WORD
                if first == known:
                    known = _look_up(rows, position, joins, first)
                members = _members(joins, first, sizes[s])
            if not members:
                batch[1, 0, lane] = np.nan
                break
            p = np.uint64(first + trailing_zeros(members))
            members &= members - 1
            batch[0, place, lane], batch[1, place, lane] = squared[p], values[np.uint64(rows[p])]


@helper
def _look_up(rows: Ints, position: Floats, joins: Floats, first: int) -> int:
    """Note where one more word of the list joins the library. Returns how far that is known."""
    for p in range(np.uint64(first), np.uint64(min(first + _WORD, len(rows)))):
        joins[p] = position[np.uint64(rows[p])]
    return first + _WORD


@helper
def _members(joins: Floats, first: int, size: int) -> int:
    """A bit for each entry of one word of the list, set if it is in the library."""
    members = 0
    for part in range(0, _WORD, LANES):
        members |= lane_bits(load(joins, first + part) < size) << part
    return members
