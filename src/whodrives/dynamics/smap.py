"""S-maps: a linear regression for each state, weighted toward its neighbours (Sugihara 1994)."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.neighbors import Tree, build_tree
from whodrives.neighbors.lookup import exp
from whodrives.neighbors.tree import leaf_ages, leaf_distances
from whodrives.runtime.kernel import kernel
from whodrives.runtime.memory import check_memory
from whodrives.runtime.simd import (
    LANES,
    absolute,
    count_lanes,
    full,
    lane_sum,
    load,
    square_root,
    store,
    where,
)
from whodrives.runtime.threads import one_blas_thread, run, spans
from whodrives.series.scale import magnitude, near_one

MOST_PAIRS = 10**11
"""Of a query and a library row. One S-map on so many takes minutes, and a scan of theta an hour."""
_CHUNK_VALUES = 2**19
_RIDGE = 1e-13


def local_regressions(
    library: Floats,
    library_times: Ints,
    ahead: Floats,
    queries: Floats,
    times: Ints,
    theta: float,
    theiler: int,
    workers: int | None,
) -> Floats:
    """Each query's intercept and slopes for `ahead` on the standardized `library`.

    A library row's equation is multiplied by exp(-theta d / mean d), where d is its distance from
    the query. Rows inside the query's Theiler window are left out.
    """
    check_pairs(len(queries), len(library))
    width = library.shape[1] + 2
    check_memory(
        4 * len(library) * width * (width + 1),
        f"An S-map of {len(library):,} states in {library.shape[1]:,} coordinates",
        "Use fewer series or lags, or a part of the data.",
    )
    tree = build_tree(library, library_times)
    terms = np.column_stack([np.ones(len(library)), library, near_one(ahead)])[tree.rows]
    first, second = np.triu_indices(width)
    products = np.empty((len(terms), len(first)))
    for rows in spans(len(terms), _CHUNK_VALUES / len(first)):
        products[rows] = terms[rows, first] * terms[rows, second]
    # Where each entry of the symmetric table of sums is among the products.
    entries = np.empty((width, width), np.int64)
    entries[first, second] = entries[second, first] = np.arange(len(first))
    diagonal = np.arange(width - 1)

    def solve(chunk: slice) -> Floats:
        weights = _squared_weights(tree, queries[chunk], times[chunk], float(theta), theiler)
        sums = (weights[:, : len(terms)] @ products).take(entries, axis=1)
        # The ridge settles collinear coordinates as a least-norm solution would.
        sums[:, diagonal, diagonal] += _RIDGE * sums[:, :1, 0]
        return np.asarray(np.linalg.solve(sums[:, :-1, :-1], sums[:, :-1, -1:])[..., 0])

    with one_blas_thread():
        chunks = spans(len(queries), max(_CHUNK_VALUES / max(len(library), width**2 / 8), 16))
        return magnitude(ahead) * np.concatenate(run(solve, chunks, workers, "S-map"))


def check_pairs(queries: int, library: int) -> None:
    """Refuse an S-map that would take too long."""
    if queries * library > MOST_PAIRS:
        raise InputError(
            f"An S-map weighs every pair of states: {queries:,} by {library:,} are more than "
            f"{MOST_PAIRS:,} pairs. Use a part of the record, or a coarser step."
        )


@kernel
def _squared_weights(
    tree: Tree, queries: Floats, times: Ints, theta: float, theiler: int
) -> Floats:
    """(queries, slots)."""
    weights = np.empty((len(queries), len(tree.leaves) * LANES))
    for i in range(len(queries)):
        total, count = full(0.0), 0
        for leaf in range(len(tree.leaves)):
            distance = square_root(leaf_distances(tree, leaf, queries[i]))
            counted = (distance < np.inf) & (theiler < absolute(leaf_ages(tree, leaf, times[i])))
            store(weights[i], leaf * LANES, where(counted, distance, np.inf))
            total, count = total + where(counted, distance, 0.0), count + count_lanes(counted)
        rate = -2 * theta * count / (lane_sum(total) + 1e-300)
        for slot in range(0, weights.shape[1], LANES):
            distance = load(weights[i], slot)
            store(weights[i], slot, where(distance < np.inf, exp(rate * distance), 0.0))
    return weights
