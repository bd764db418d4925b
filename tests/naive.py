"""Slow twins of the kernels, plain enough to check by eye."""

import numpy as np

from whodrives.neighbors.ties import SEATS, seats


def squared_distances(points, times, theiler, chebyshev=False):
    """All squared distances, infinite inside the Theiler window."""
    gaps = (points[:, None] - points[None]) ** 2
    squared = gaps.max(axis=2) if chebyshev else gaps.sum(axis=2)
    squared[abs(times[:, None] - times) <= theiler] = np.inf
    return squared


def nearest(squared, times, k):
    seat = seats(times)
    rows = np.lexsort(((seat - seat[:, None]) % SEATS, squared))[:, :k]
    return rows, np.take_along_axis(squared, rows, axis=1)


def ranks(squared):
    """Each distance's rank in its row, with ties sharing the mean."""
    return np.array(
        [[((row < d).sum() + 1 + (row <= d).sum()) / 2 for d in row] for row in squared]
    )


def simplex(squared, times, k, values):
    rows, found = nearest(squared, times, k)
    estimates = []
    for neighbors, distance in zip(rows, np.sqrt(found), strict=True):
        weight = np.exp(-distance / distance[0]) if distance[0] else (distance == 0).astype(float)
        estimates.append(weight @ values[neighbors] / weight.sum())
    return np.array(estimates)
