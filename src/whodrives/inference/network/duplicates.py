"""Columns that are one series, and the groups that pairs of anything add up to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.series.scale import near_one

SAME = 0.01
"""Copies differ by less than this share of their spread, as after rounding in other units."""


def find_duplicates(values: Floats, candidates: Mapping[int, Ints]) -> list[list[int]]:
    """Groups of rows that are one but for scale and offset. The screen ranks copies first."""
    return connected(
        (int(i), j)
        for j, drivers in candidates.items()
        for i in drivers[:3]
        if _is_copy(values[i], values[j])
    )


def connected(pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The groups that the pairs join, each in rising order."""
    if not (edges := list(pairs)):
        return []
    import networkx as nx

    return sorted(sorted(group) for group in nx.connected_components(nx.Graph(edges)))


def _is_copy(first: Floats, second: Floats) -> bool:
    """Their changes must match too: any two steep trends are nearly in line."""
    both = np.stack([first, second])
    missing = np.isnan(both)
    shared = both[:, ~missing.any(axis=0)]
    # Otherwise the one that stands for both might lack much of the other's record.
    if shared.shape[1] < max(10, 0.9 * (~missing).sum(axis=1).max()):
        return False
    return _mismatch(shared) < SAME and _mismatch(np.diff(shared)) < 5 * SAME


def _mismatch(pair: Floats) -> float:
    """The spread about the best line through the points, as a share of the whole."""
    first, second = (one - one.mean() for one in map(near_one, pair))
    size = (first @ first) * (second @ second)
    return float(np.sqrt(max(0, 1 - (first @ second) ** 2 / size))) if size > 0 else 1.0
