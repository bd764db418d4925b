"""Nearest neighbours in the first 1, 2, ..., m coordinates, for the price of one brute force.

Choosing a dimension needs all of them. Each added coordinate only adds a term to every squared
distance. The last dimension's neighbours are a good first guess for the next, and the nearest of
the other rows in each lane nearly always complete it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.job import Neighbors, theiler_window
from whodrives.neighbors.search import CHUNK_WORK, complete, nearest
from whodrives.neighbors.shortlist import (
    GONE,
    SLOT,
    SQUARED,
    before,
    clear,
    insert,
    offer,
    pop,
    queue,
    span_for,
)
from whodrives.neighbors.ties import seats, seats_after
from whodrives.neighbors.tree import build_tree
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.memory import aligned_empty
from whodrives.runtime.simd import (
    LANES,
    Vector,
    any_lane,
    full,
    lane_value,
    load,
    maximum,
    minimum,
    multiply_add,
    store,
    tag,
    untag,
)
from whodrives.runtime.sparing import sparing_kernels
from whodrives.runtime.threads import run, spans

_CACHED = 2**17
"""About as many values as a core's own cache holds."""
_SHARING = 8
"""Where the columns outgrow that, so many queries share each reading of a column."""


class _Query(NamedTuple):
    """One query's search, as it stands between coordinates."""

    row: int
    distances: Floats
    """Squared, to all rows."""
    shortlist: Floats
    aside: Floats
    """Like a shortlist: the rows that have been offered, whose distances are hidden meanwhile."""


def nested_nearest(
    points: Floats,
    times: Ints,
    counts: Sequence[int],
    *,
    theiler: int = 0,
    queries: Ints | None = None,
    workers: int | None = None,
) -> list[Neighbors]:
    """For each d, the `counts[d]` nearest neighbours in `points[:, : d + 1]`.

    `queries` are the rows to answer for, by default all. `counts` must not fall. Time grows with
    queries x rows x coordinates, so give a long record a subset of queries.
    """
    asked = np.arange(len(times)) if queries is None else queries
    if sparing_kernels():
        spaces = (points[:, : d + 1].copy() for d in range(len(counts)))
        return [
            nearest(build_tree(own, times), own[asked], times[asked], k, theiler=theiler, workers=1)
            for own, k in zip(spaces, counts, strict=True)
        ]
    columns = aligned_empty(len(counts) + 1, len(times) + -len(times) % LANES)
    columns[:-1, : len(times)], columns[-1, : len(times)] = points.T, seats(times)
    columns[:, len(times) :] = np.sqrt(GONE)  # Spare lanes lie beyond every row.
    window, starts = theiler_window(times, asked, theiler), np.cumsum([0, *counts])
    rows, squared = (np.empty(starts[-1] * len(asked), kind) for kind in (np.int64, np.float64))
    sharing = _SHARING if columns.size > _CACHED else 1

    def search(chunk: slice) -> None:
        distances = aligned_empty(sharing, columns.shape[1])
        _search(columns, asked, window, chunk.start, chunk.stop, distances, starts, rows, squared)

    chunks = spans(len(asked), sharing * (1 + CHUNK_WORK * LANES // (sharing * columns.size)))
    run(search, chunks, workers, "Trying dimensions")
    tables = zip(*(np.split(a, starts[1:-1] * len(asked)) for a in (rows, squared)), strict=True)
    return [complete(Neighbors(*(a.reshape(len(asked), -1) for a in t)), theiler) for t in tables]


@kernel
def _search(
    columns: Floats,
    asked: Ints,
    window: Ints,
    start: int,
    stop: int,
    distances: Floats,
    starts: Ints,
    rows: Ints,
    squared: Floats,
) -> None:
    """Answer the queries from `start` to `stop`, as many at a time as `distances` has lines."""
    longest, sharing = starts[-1] - starts[-2], len(distances)
    shortlists, aside = np.empty((sharing, longest, 3)), np.empty((longest + LANES, 3))
    filled = np.empty(sharing, np.int64)
    for first in range(start, stop, sharing):
        for d in range(len(starts) - 1):
            k = starts[d + 1] - starts[d]
            for b in range(min(sharing, stop - first)):
                q = first + b
                if d == 0:
                    for j in range(columns.shape[1]):
                        distances[b, j] = GONE if window[q, 0] <= j < window[q, 1] else 0.0
                    filled[b] = 0
                query = _Query(asked[q], distances[b], shortlists[b, :k], aside)
                filled[b] = _add_coordinate(query, columns[d], columns[-1], filled[b])
                at = starts[d] * len(asked) + q * k
                for place in range(k):
                    rows[np.uint64(at + place)] = shortlists[b, place, SLOT]
                    squared[np.uint64(at + place)] = shortlists[b, place, SQUARED]


@helper
def _add_coordinate(query: _Query, column: Floats, seat: Floats, guesses: int) -> int:
    """Renew the distances and the shortlist, and return how many of its places are filled.

    The shortlist arrives with so many `guesses` in it, from the last dimension.
    """
    row, distances, shortlist, aside = query
    for place in range(guesses):
        j = np.uint64(shortlist[place, SLOT])
        gap = full(column[j] - column[row])
        _set_aside(query, place, j, lane_value(multiply_add(gap, gap, distances[j]), 0))
    clear(shortlist)
    filled, last = 0, shortlist[len(shortlist) - 1]
    for place in range(guesses):
        filled = _consider(query, place, seat, filled)

    # Of the other rows, each lane's nearest is tried next, the nearest of them first.
    span = span_for(len(column))
    least, second = _scan(distances, column, column[row], span)
    waiting, hidden = queue(least), guesses
    while True:
        key, lane, waiting = pop(waiting)
        bound, start = untag(key, span)
        if bound > last[SQUARED]:
            break
        j = np.uint64(start + lane)
        _set_aside(query, hidden, j, distances[j])
        filled, hidden = _consider(query, hidden, seat, filled), hidden + 1

    # Only where a lane holds two more neighbours must all the rows be offered.
    if any_lane(tag(second, 0, span) <= last[SQUARED]):
        for start in range(0, len(column), LANES):
            squared = load(distances, start)
            if any_lane(squared <= last[SQUARED]):
                filled = offer(shortlist, filled, squared, seat[start:], seat[row], start)
    for place in range(hidden):
        distances[np.uint64(aside[place, SLOT])] = aside[place, SQUARED]
    return filled


@helper
def _scan(distances: Floats, column: Floats, own: float, span: int) -> tuple[Vector, Vector]:
    """Add a coordinate. Returns each lane's two least distances, tagged with their `start`."""
    least = second = full(GONE)
    for start in range(0, len(column), LANES):
        gap = load(column, start) - own
        squared = multiply_add(gap, gap, load(distances, start))
        store(distances, start, squared)
        key = tag(squared, start, span)
        least, second = minimum(key, least), minimum(maximum(key, least), second)
    return least, second


@helper
def _set_aside(query: _Query, place: int, row: np.uint64, squared: float) -> None:
    query.aside[place, SQUARED], query.aside[place, SLOT] = squared, row
    query.distances[row] = GONE


@helper
def _consider(query: _Query, place: int, seat: Floats, filled: int) -> int:
    """Offer the shortlist a row that has been set aside."""
    squared, row = query.aside[place, SQUARED], query.aside[place, SLOT]
    tie = lane_value(seats_after(full(seat[np.uint64(row)]), seat[query.row]), 0)
    if before(squared, tie, query.shortlist[len(query.shortlist) - 1]):
        return insert(query.shortlist, filled, squared, tie, row)
    return filled
