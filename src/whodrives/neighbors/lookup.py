"""The weighted look-up: estimate a series from its values at the neighbours' times.

Weights are exp(-d / d1), scaled to sum to 1, where d1 is the least distance. Where d1 is 0, the
neighbours at distance 0 share the weight equally.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.neighbors.search import Neighbors
from whodrives.runtime.kernel import helper, kernel
from whodrives.runtime.simd import (
    LANES,
    Vector,
    full,
    load,
    low_bits_as_exponent,
    maximum,
    multiply_add,
    square_root,
    store,
)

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
    rest, power = multiply_add(rounded - _ROUND, -math.log(2), x), full(0.0)
    for coefficient in _TAYLOR:
        power = multiply_add(power, rest, coefficient)
    return power * low_bits_as_exponent(rounded)


@helper
def decay(squared: Floats, flat: Floats) -> None:
    """Fill `flat`, which has sixteen places to spare, with the table's unscaled weights."""
    k = squared.shape[1]
    for i in range(len(squared)):
        # The tiny terms turn 0 / 0 into 1, and change nothing else.
        scale = 1 / (squared[i, 0] + 1e-290)
        for place in range(k):
            flat[i * k + place] = (squared[i, place] + 1e-290) * scale
    for start in range(0, squared.size, LANES):
        store(flat, start, exp(0.0 - square_root(load(flat, start))))


@helper
def weighted_mean(values: Floats, rows: Ints, weights: Floats) -> float:
    total = weight = 0.0
    for place in range(len(rows)):
        total += weights[place] * values[np.uint64(rows[place])]
        weight += weights[place]
    return total / weight


@kernel
def estimate(found: Neighbors, values: Floats) -> Floats:
    """Each query's weighted mean of `values` over its neighbours."""
    queries, k = found.rows.shape
    weights, estimates = np.zeros(64 * k + LANES), np.empty(queries)
    for start in range(0, queries, 64):
        decay(found.squared[start : start + 64], weights)
        for i in range(start, min(start + 64, queries)):
            estimates[i] = weighted_mean(values, found.rows[i], weights[(i - start) * k :])
    return estimates


@kernel
def weigh(found: Neighbors, targets: Ints, order: Ints) -> Weights:
    """The table for `block_moments`. Leaf order makes one line's look-ups cached for the next."""
    queries, k = found.rows.shape
    flat = np.zeros(queries * k + LANES)
    decay(found.squared, flat)
    table = Weights(np.empty_like(order), np.empty_like(found.rows), np.empty_like(found.squared))
    for line, i in enumerate(order):
        table.targets[line], total = targets[i], 0.0
        for place in range(k):
            total += flat[i * k + place]
        for place in range(k):
            table.rows[line, place] = found.rows[i, place]
            table.weights[line, place] = flat[i * k + place] / total
    return table


@kernel
def moments(estimates: Floats, truth: Floats) -> Floats:
    """For each row g of `estimates`, the means of g, g * g and g * truth, as (3, rows)."""
    means = np.empty((3, len(estimates)))
    for row in range(len(estimates)):
        total = squares = products = 0.0
        for i in range(len(truth)):
            guess = estimates[row, i]
            total += guess
            squares += guess * guess
            products += guess * truth[i]
        n = len(truth)
        means[0, row], means[1, row], means[2, row] = total / n, squares / n, products / n
    return means


def correlation(means: Floats) -> Floats:
    """Pearson's r from `moments` with a standardized truth; 0 for an estimate that is constant."""
    variance = means[1] - means[0] ** 2
    return np.clip(means[2] / np.sqrt(np.where(variance > 1e-14, variance, np.inf)), -1, 1)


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
    """Zeroed room for `block_moments`, starting on a cache line so that no load straddles two."""
    shape = (-(-series // LANES), rows, LANES)
    room = np.zeros(math.prod(shape) + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + math.prod(shape)].reshape(shape)
