"""Exact k nearest neighbours outside a Theiler window.

The search here takes one query at a time, and settles ties. That in `groups.py` is about twice as
fast where it applies, and leaves the queries with ties to this one. Both give the same answers.
"""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.neighbors.groups import search_groups
from whodrives.neighbors.job import Job, Neighbors, admitted, fetch
from whodrives.neighbors.shortlist import GONE, SLOT, SQUARED, TIE, clear, offer, pop, queue
from whodrives.neighbors.ties import seat, seats_after
from whodrives.neighbors.tree import Tree, box_distances, leaf_ages, leaf_distances
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.simd import LANES, Vector, any_lane, lane_value, load, store, where
from whodrives.runtime.threads import run, spans

# Work is counted in leaves times coordinates, each of which takes a few nanoseconds.
CHUNK_WORK = 2e6
_MOST_QUERIES = 2560
_PROBES = 8
_FEWEST_IN_GROUPS = 2048
"""Fewer queries gain too little from groups to wait for a second search to compile."""
_DENSE = 1 / 8
"""With fewer queries for each point, a group spreads over too many leaves."""
_MOST_VISITED = 1 / 4
"""Queries that visit a greater share of the leaves gain from groups, wherever they lie."""


def nearest(
    tree: Tree,
    queries: Floats,
    times: Ints,
    k: int,
    *,
    theiler: int = 0,
    reach: int = 0,
    order: Ints | None = None,
    often: bool = False,
    workers: int | None = None,
) -> Neighbors:
    """The k points of the tree nearest to each query, more than `theiler` steps from its time.

    A `reach` admits only points from that many steps before the query. The other settings change
    only the speed. `order` must keep close queries together all along, as a tree's `rows` do, or
    else be left out. `often` says that this is one of very many searches.
    """
    job = Job(queries, times, theiler, reach)
    found = Neighbors(np.empty((len(times), k), np.int64), np.empty((len(times), k)))
    close = order is not None and len(times) >= _DENSE * len(tree.rows)
    in_groups = close and (often or len(times) >= _FEWEST_IN_GROUPS)
    order = np.arange(len(times)) if order is None else order
    leaves, width = len(tree.leaves), queries.shape[1] + 8
    visited = float(leaves)
    if len(order) * leaves * width > CHUNK_WORK:
        probes = order[:: 1 + len(order) // _PROBES].copy()
        visited = _search_tree(tree, job, probes, found) / len(probes)
        all_tied = (np.diff(found.squared[probes]) == 0).any(axis=1).all()
        in_groups = (in_groups or visited > _MOST_VISITED * leaves) and not all_tied

    def search(chunk: slice) -> None:
        left = search_groups(tree, job, order[chunk], found) if in_groups else order[chunk]
        if len(left):
            _search_tree(tree, job, left, found)

    groups = max(min(CHUNK_WORK / (visited * width), _MOST_QUERIES) // LANES, 1)
    run(search, spans(len(order), groups * LANES), workers, "Finding neighbours")
    return complete(found, theiler)


@kernel
def nearest_within(tree: Tree, points: Floats, times: Ints, k: int, theiler: int) -> Neighbors:
    """`nearest` for a small tree's own points, in one piece, for other kernels."""
    found = Neighbors(np.empty((len(times), k), np.int64), np.empty((len(times), k)))
    job = Job(points, times, theiler, 0)
    _search_tree(tree, job, search_groups(tree, job, tree.rows, found), found)
    return found


def complete(found: Neighbors, theiler: int) -> Neighbors:
    """Refuse a table in which some query has too few neighbours."""
    if found.rows.size and found.rows[:, -1].min() < 0:
        raise InputError(
            f"Some points have fewer than {found.rows.shape[1]} neighbours outside the Theiler "
            f"window of {theiler}. Use more points, fewer neighbours or a smaller window."
        )
    return found


@kernel
def _search_tree(tree: Tree, job: Job, order: Ints, found: Neighbors) -> int:
    """Take each query depth first, nearest child first. Returns the number of leaves scanned."""
    shortlist = np.empty((found.rows.shape[1], 3))
    last, top, scanned = shortlist[len(shortlist) - 1], len(tree.levels) - 1, 0
    # For the open node of each level: its children's distances, and those still to be visited.
    near, frontier = np.empty((top + 1, LANES)), np.empty((top + 1, LANES))
    for turn in range(len(order)):
        fetch(job, found, order[min(turn + 2, len(order) - 1)])
        i = order[turn]
        query, own_seat = job.queries[i], float(seat(job.times[i]))
        clear(shortlist)
        level, node, filled, entering = top, 0, 0, True
        while level <= top:
            here = level * LANES
            if entering:
                store(near, here, box_distances(tree, level, node, query, query)[0])
                store(frontier, here, queue(load(near, here)))
            bound, lane, waiting = pop(load(frontier, here))
            store(frontier, here, waiting)
            entering = False
            if bound > last[SQUARED]:
                level, node = level + 1, node // LANES
                continue
            if near[level, lane] >= last[SQUARED]:
                # Among repeated points many children tie. Drop all the hopeless ones at once.
                ties = _best_ties(tree, level, node, own_seat)
                ties = where(load(near, here) < last[SQUARED], -1.0, ties)
                store(frontier, here, where(ties < last[TIE], waiting, GONE))
                if lane_value(ties, lane) >= last[TIE]:
                    continue
            if level:
                level, node, entering = level - 1, node * LANES + lane, True
            else:
                filled = _scan_leaf(tree, job, i, own_seat, node * LANES + lane, shortlist, filled)
                scanned += 1
        _report(tree, shortlist, found, i)
    return scanned


@helper
def _best_ties(tree: Tree, level: int, node: int, own_seat: float) -> Vector:
    """For each child of a node, the soonest that a seat in its range comes after the query's."""
    end = (tree.levels[level] + node + 1) * tree.boxes.shape[1] * 2 * LANES
    low, high = load(tree.boxes, end - 2 * LANES), load(tree.boxes, end - LANES)
    return where((low <= own_seat) & (own_seat <= high), 0.0, seats_after(low, own_seat))


@helper
def _scan_leaf(
    tree: Tree, job: Job, i: int, own_seat: float, leaf: int, shortlist: Floats, filled: int
) -> int:
    squared = leaf_distances(tree, leaf, job.queries[i])
    if not any_lane(squared <= shortlist[len(shortlist) - 1, SQUARED]):
        return filled
    squared = admitted(job, leaf_ages(tree, leaf, job.times[i]), squared)
    seats = tree.leaves[leaf, tree.leaves.shape[1] - 1]
    return offer(shortlist, filled, squared, seats, own_seat, leaf * LANES)


@helper
def _report(tree: Tree, shortlist: Floats, found: Neighbors, i: int) -> None:
    for place in range(len(shortlist)):
        slot = int(shortlist[place, SLOT])
        found.rows[i, place] = tree.rows[slot] if slot >= 0 else -1
        found.squared[i, place] = shortlist[place, SQUARED]
