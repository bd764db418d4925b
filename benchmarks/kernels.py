"""How near the inner loops come to the core's limits: `python -m benchmarks.kernels`.

The limits are measured here too. `NUMBA_CPU_NAME=x86-64 NUMBA_CPU_FEATURES=` shows plain SSE2.
"""

import re

import numpy as np
from numba import njit

from benchmarks.timing import fastest
from whodrives import Embedding, systems
from whodrives.neighbors import Neighbors, States, build_tree, lookup, search
from whodrives.runtime.simd import LANES, full, lane_sum, load, multiply_add


@njit
def arithmetic(turns):
    a, b, c = full(0.1), full(0.2), full(0.3)
    factor = full(1 / turns)
    for _ in range(turns):
        a, b = multiply_add(a, factor, factor), multiply_add(b, factor, factor)
        c = multiply_add(c, factor, factor)
    return lane_sum(a + b + c)


@njit
def reading(memory, turns):
    a = b = full(0.0)
    for _ in range(turns):
        for start in range(0, memory.size, 2 * LANES):
            a, b = a + load(memory, start), b + load(memory, start + LANES)
    return lane_sum(a + b)


def vector_instructions(kernel, *arguments):
    """The widest registers that the kernel multiplies in. Cached code has no listing: recompile."""
    fresh = njit(kernel.py_func)
    fresh(*arguments)
    (listing,) = fresh.inspect_asm().values()
    registers = re.findall(r"(?:fmadd\d+pd|mulpd).*%([xyz]mm)|fmla.*(v)\d+\.2d", listing)
    return (
        f"{len(registers)} packed multiplies, up to {max(map(''.join, registers), default='none')}"
    )


def main():
    peak = 3 * LANES * 10**7 / fastest(lambda: arithmetic(10**7))[0]
    blocks = lookup.empty_blocks(512, 1497)
    blocks[:] = np.random.default_rng(0).normal(size=blocks.shape)
    second = blocks[0].size * 1000 / fastest(lambda: reading(blocks[0], 1000))[0]
    last = blocks.size * 20 / fastest(lambda: reading(blocks, 20))[0]
    print(f"Limits, per second: {peak / 1e9:.1f}e9 multiply-adds; {second / 1e9:.1f}e9 values read")
    print(f"from one block of drivers, {last / 1e9:.1f}e9 from all of them.")

    series = systems.get("henon-0.3-0.3").simulate(0.3, n=1500).response
    states = States.of(series, Embedding.uniform(4))
    table = lookup.weigh(states.neighbors(5), 0, states.tree.rows)
    seconds = fastest(lambda: lookup.block_moments(table, blocks))[0]
    print(f"Look-up: {7 * blocks.size / seconds / peak:.0%} of the arithmetic limit,", end=" ")
    print(f"{6 * blocks.size / seconds / second:.0%} of one block's reading limit;", end=" ")
    print(vector_instructions(lookup.block_moments, table, blocks))

    points, times = np.random.default_rng(0).normal(size=(4000, 100)), np.arange(4000)
    found = Neighbors(np.empty((4000, 3), np.int64), np.empty((4000, 3)))
    arguments = build_tree(points, times), search._Job(points, times, 0, 0), times, found
    seconds = fastest(lambda: search._search_blocks(*arguments))[0]
    print(f"Distances: {4000 * points.size / seconds / peak:.0%} of the arithmetic limit;", end=" ")
    print(vector_instructions(search._search_blocks, *arguments))


if __name__ == "__main__":
    main()
