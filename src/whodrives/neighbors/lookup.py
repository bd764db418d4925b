"""The weighted look-up: estimate a series from its values at the neighbours' times.

Weights are exp(-d / d1), scaled to sum to 1, where d1 is the least distance. Where d1 is 0, the
neighbours at distance 0 share the weight equally.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.job import Neighbors
from whodrives.neighbors.search import nearest_within
from whodrives.neighbors.tree import build_small_tree
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.memory import aligned_empty
from whodrives.runtime.simd import (
    LANES,
    Vector,
    full,
    lane_sum,
    load,
    low_bits_as_exponent,
    maximum,
    multiply_add,
    square_root,
    store,
)
from whodrives.runtime.threads import run, spans

_TAYLOR = tuple(1 / math.factorial(n) for n in range(12, -1, -1))
# Adding this rounds to a whole number and leaves it, biased as an exponent, in the low bits.
_ROUND = 1.5 * 2.0**52 + 1023


class Weights(NamedTuple):
    """A look-up table: `targets[i]` is estimated from `rows[i]`, weighted by `weights[i]`."""

    targets: Ints
    rows: Ints
    weights: Floats


@helper
def exp(x: Vector) -> Vector:
    """e to the x for x <= 0, to 14 digits, and about 1e-130 for anything below -300."""
    x = maximum(x, -300.0)
    rounded = multiply_add(x, 1 / math.log(2), _ROUND)
    rest = multiply_add(rounded - _ROUND, -math.log(2), x)
    # The even and the odd terms are summed apart, so that neither waits for the other.
    square, even, odd = rest * rest, full(_TAYLOR[0]), full(_TAYLOR[1])
    for n in range(2, len(_TAYLOR) - 1, 2):
        even = multiply_add(even, square, _TAYLOR[n])
        odd = multiply_add(odd, square, _TAYLOR[n + 1])
    power = multiply_add(odd, rest, multiply_add(even, square, 1.0))
    return power * low_bits_as_exponent(rounded)


@helper
def weight_at(squared: Vector, least: Vector) -> Vector:
    """Unscaled weights, from squared distances and those of the nearest neighbours."""
    # The tiny terms turn 0 / 0 into 1, and change nothing else.
    return exp(1.0 - square_root((squared + 1e-290) * (1.0 / (least + 1e-290))))


@helper
def _weight(squared: Floats, place: int) -> Vector:
    """Unscaled weights for one place in a (k, 16) batch of squared distances."""
    return weight_at(load(squared, place * LANES), load(squared, 0)) if place else full(1.0)


@helper
def weighted_means(squared: Floats, values: Floats) -> Vector:
    """Sixteen estimates, from their neighbours' squared distances and values, both (k, 16)."""
    total = weights = full(0.0)
    for place in range(len(squared)):
        weight = _weight(squared, place)
        total, weights = multiply_add(weight, load(values, place * LANES), total), weights + weight
    return total / weights


def estimate(found: Neighbors, values: Floats, workers: int | None = 1) -> Floats:
    """Each query's weighted mean of `values` over its neighbours."""

    def part(queries: slice) -> Floats:
        return _estimate(Neighbors(found.rows[queries], found.squared[queries]), values)

    return np.concatenate(run(part, spans(len(found.rows), 2**15), workers, "Estimating"))


@kernel
def _estimate(found: Neighbors, values: Floats) -> Floats:
    queries, k = found.rows.shape
    batch, estimates = np.empty((2, k, LANES)), np.empty(queries + LANES)
    for start in range(0, queries, LANES):
        for lane in range(LANES):
            i = min(start + lane, queries - 1)
            for place in range(k):
                batch[0, place, lane] = found.squared[i, place]
                batch[1, place, lane] = values[found.rows[i, place]]
        store(estimates, start, weighted_means(batch[0], batch[1]))
    return estimates[:queries]


@kernel
def weigh(found: Neighbors, first: int, order: Ints) -> Weights:
    """The table for `block_moments`, from the neighbours of the rows from `first` on.

    With the queries in leaf `order`, one line's look-ups are still in the cache for the next.
    """
    squared, k = found.squared, found.rows.shape[1]
    table = Weights(order + first, np.empty((len(order), k), np.int64), np.empty((len(order), k)))
    batch = np.empty((2, k + 1, LANES))
    for start in range(0, len(order), LANES):
        for lane in range(LANES):
            for place in range(k):
                batch[0, place, lane] = squared[order[min(start + lane, len(order) - 1)], place]
        total = full(0.0)
        for place in range(k):
            weight = _weight(batch[0], place)
            store(batch[1], place * LANES, weight)
            total = total + weight
        store(batch[1], k * LANES, 1.0 / total)
        for lane in range(min(LANES, len(order) - start)):
            for place in range(k):
                table.rows[start + lane, place] = found.rows[order[start + lane], place]
                table.weights[start + lane, place] = batch[1, place, lane] * batch[1, k, lane]
    return table


@kernel
def moments(estimates: Floats, truth: Floats) -> Floats:
    """For each row g of `estimates`, the means of g, g * g and g * truth, as (3, rows)."""
    n, means = len(truth), np.empty((3, len(estimates)))
    whole = n - n % LANES
    for row in range(len(estimates)):
        total = squares = products = full(0.0)
        for i in range(0, whole, LANES):
            guess = load(estimates[row], i)
            total, squares = total + guess, multiply_add(guess, guess, squares)
            products = multiply_add(guess, load(truth, i), products)
        sums = lane_sum(total), lane_sum(squares), lane_sum(products)
        for i in range(whole, n):
            last = estimates[row, i]
            sums = sums[0] + last, sums[1] + last * last, sums[2] + last * truth[i]
        means[0, row], means[1, row], means[2, row] = sums[0] / n, sums[1] / n, sums[2] / n
    return means


def correlation(means: Floats) -> Floats:
    """Pearson's r from `moments` with a standardized truth; 0 for an estimate that is constant."""
    variance = means[1] - means[0] ** 2
    skill = means[2] / np.sqrt(np.where(variance > 1e-14, variance, np.inf))
    return np.minimum(skill, 1)


@helper
def _block_moments(table: Weights, block: Floats, means: Floats, at: int) -> None:
    """`estimate` and `moments` in one pass, for the sixteen series in the columns of `block`."""
    total = squares = products = full(0.0)
    for line in range(len(table.targets)):
        guess = full(0.0)
        for place in range(table.rows.shape[1]):
            values = load(block, table.rows[line, place] * LANES)
            guess = multiply_add(table.weights[line, place], values, guess)
        total = total + guess
        squares = multiply_add(guess, guess, squares)
        products = multiply_add(guess, load(block, table.targets[line] * LANES), products)
    store(means[0], at, total / len(table.targets))
    store(means[1], at, squares / len(table.targets))
    store(means[2], at, products / len(table.targets))


@kernel
def block_moments(table: Weights, blocks: Floats) -> Floats:
    """The `moments` of every series in (blocks, rows, 16) `blocks`."""
    means = np.empty((3, len(blocks) * LANES))
    for b in range(len(blocks)):
        _block_moments(table, blocks[b], means, b * LANES)
    return means


@kernel
def short_series_moments(
    responses: Floats, lags: Ints, times: Ints, theiler: int, blocks: Floats
) -> Floats:
    """From a few responses to their (3, responses, drivers) `block_moments`, in one call.

    On short series, the Python between the steps would cost as much as the look-up, and threads
    would queue for it. Each block is fetched from memory once for all the responses.
    """
    points, tables = np.empty((len(times), len(lags))), []
    for series in responses:
        for i in range(len(times)):
            for d in range(len(lags)):
                points[i, d] = series[times[i] - lags[d]]
        tree = build_small_tree(points, times)
        found = nearest_within(tree, points, times, len(lags) + 1, theiler)
        tables.append(weigh(found, 0, tree.rows))
    means = np.empty((3, len(tables) * len(blocks) * LANES))
    for b in range(len(blocks)):
        for t in range(len(tables)):
            _block_moments(tables[t], blocks[b], means, (t * len(blocks) + b) * LANES)
    return means.reshape(3, len(tables), -1)


@kernel
def shifted_moments(table: Weights, doubled: Floats, shifts: Ints) -> Floats:
    """The `moments` of a series rolled by each shift. `doubled` is the series, twice over."""
    n = len(doubled) // 2
    means = np.empty((3, len(shifts) + LANES))
    block, starts = np.empty((n, LANES)), np.zeros(LANES, np.uint64)
    for first in range(0, len(shifts), LANES):
        for lane in range(min(LANES, len(shifts) - first)):
            starts[lane] = n - shifts[first + lane]
        for row in range(np.uint64(n)):
            for lane in range(LANES):
                block[row, lane] = doubled[starts[lane] + row]
        _block_moments(table, block, means, first)
    return means[:, : len(shifts)]


def empty_blocks(series: int, rows: int) -> Floats:
    """Room for `block_moments`, with zeros in the lanes that may stay unused."""
    blocks = aligned_empty(-(-series // LANES), rows, LANES)
    blocks[-1] = 0
    return blocks
