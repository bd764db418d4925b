"""Ranks by distance, counted rather than sorted."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.counts import count_within, distances_to
from whodrives.neighbors.tree import Tree, build_tree

# Squared distances that agree to this share are equal, and differ only by rounding.
_SAME = 1e-11


def index_for_ranks(points: Floats, times: Ints) -> tuple[Tree, Floats]:
    """A tree of the points, turned to their principal axes, and the turned points.

    Delay vectors lie along a diagonal, where a tree's boxes fit loosely. Turning keeps distances.
    """
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(np.einsum("ni,nj->ij", centred, centred))[1]
    # Not BLAS, which may round identical rows differently.
    turned = np.einsum("ni,ij->nj", centred, axes, order="C")
    return build_tree(turned, times), turned


def rank_among(
    tree: Tree,
    points: Floats,
    times: Ints,
    others: Ints,
    *,
    theiler: int = 0,
    queries: Ints | None = None,
    workers: int | None = None,
) -> Floats:
    """Each query's mean rank of the rows `others[query]` by distance, the nearest being 1.

    Equal distances share the mean of their ranks.
    """
    squared = distances_to(points, np.arange(len(times)) if queries is None else queries, others)
    radii = np.sort(np.hstack([squared * (1 - _SAME), squared * (1 + _SAME) + 1e-300]))
    counts = count_within(
        tree, points, times, radii, theiler=theiler, queries=queries, workers=workers
    )
    return counts.mean(axis=1) + 0.5
