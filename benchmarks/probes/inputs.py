"""Small records, each of a kind that brings some threshold of the engine into play."""

from __future__ import annotations

from functools import cache

import numpy as np

from benchmarks import variants
from benchmarks.graphs import independent, random_graph
from benchmarks.signals import remember
from benchmarks.verdict import battery, further_chaos, further_noise, harsh, kinds
from whodrives.io.loose import in_row_order

PAIRS = (
    battery.FAMILIES
    | harsh.FAMILIES
    | kinds.FAMILIES
    | further_noise.FAMILIES
    | further_chaos.FAMILIES
)
WIDTHS = {"wide": 130, "fairly_wide": 70}


def copies(rng):
    """Columns at several distances from being one series, and with more or less of its record."""
    base = remember(rng.normal(size=300), rng.choice([0, 0.9, 0.98]))
    table = [
        base + size * base.std() * rng.normal(size=300)
        for size in (0, rng.choice([0.004, 0.007, 0.015]))
    ]
    table[1][: rng.choice([0, 0, 15, 60])] = np.nan
    return [*table, rng.normal(size=300)], None


def glitches(rng):
    """A skewed or plain series with a few wild values, some after another's extremes."""
    x, y = rng.normal(size=(2, 600))
    y = np.exp(0.6 * y) if rng.random() < 0.5 else y
    times = rng.choice(np.arange(20, 580), rng.choice([1, 1, 3, 14]), replace=False)
    y[times] += rng.uniform(4, 40, len(times)) * np.where(rng.random(len(times)) < 0.9, 1, -1)
    x[times - rng.integers(1, 9)] = rng.uniform(2.5, 4)
    return [x, y], None


def runs(rng):
    """Smooth or short replicates of unlike scales, with gaps."""
    count, steps = rng.choice([2, 6, 30]), rng.choice([12, 40, 400])
    table = remember(rng.normal(size=(steps + 200, 2 * count)), 0.9)
    table = remember(remember(table, 0.9), 0.9) if rng.random() < 0.5 else table
    table = (table[200:] * rng.uniform(1, 2) ** rng.normal(size=2 * count)).T.reshape(2, -1)
    table[rng.random(table.shape) < rng.choice([0, 0.03, 0.1])] = np.nan
    return table, np.repeat(np.arange(count), steps)


def factors(rng):
    """Hidden factors of any strength and breadth."""
    size, count = rng.choice([6, 9, 12, 20]), rng.integers(1, 4)
    loadings = (
        rng.uniform(0.3, 1.5)
        * rng.normal(1, rng.uniform(0.1, 1.5), (count, size))
        * (rng.random((count, size)) < rng.uniform(0.4, 1.2))
    )
    own = rng.normal(size=(200, size)) * rng.uniform(0.05, 1, size)
    own[1:, 1] += 0.5 * own[:-1, 0]
    return (own + rng.normal(size=(200, count)) @ loadings).T, None


def cycles(rng):
    """A fast wave that wanders, a slow one with edges, and one near a multiple of that."""
    times, table = np.arange(300), []
    for period in rng.choice([7, 12, 18, 20, 30, 37, 45], 4):
        phase = 2 * np.pi * times / period
        wander = np.cumsum(rng.normal(size=300)) * rng.choice([0.05, 0.15])
        parts = [
            np.sin(2 * np.pi * times / rng.choice([2.4, 4.5]) + wander),
            np.tanh(rng.choice([0.7, 1.5, 20]) * (np.sin(phase) - rng.choice([0, 0.9]))),
            np.sin(phase / rng.choice([2, 3]) + rng.uniform(0, 4) * times / 300),
        ]
        noise = remember(rng.normal(size=300), rng.choice([0, 0.7])) * rng.choice([0.03, 0.1, 0.4])
        table.append(rng.choice([0, 0.4, 1], 3) @ parts + noise)
    return table, None


def walks(rng):
    """Seasonal series with long memories."""
    season = np.sin(np.arange(300) * np.pi / 6)
    noise = remember(rng.normal(size=(300, 2)), rng.uniform(0.9, 0.99))
    return noise.T + 3 * season, None


def trends(rng):
    """A driver with a few steps, and a response so noisy that they look like a trend."""
    steps = np.repeat(rng.normal(size=4), rng.multinomial(240, rng.dirichlet([4] * 4)))
    x = steps + rng.choice([0, 0.1]) * rng.normal(size=240)
    return [x, np.r_[x[0], x[:-1]] + rng.uniform(0.3, 1.5) * rng.normal(size=240)], None


def faint_factor(rng):
    """One hidden factor on the edge of showing."""
    length, share = rng.choice([60, 600]), rng.uniform(0.08, 0.4)
    own, factor = rng.normal(size=(9, length)), rng.normal(size=length)
    return (1 - share) ** 0.5 * own + share**0.5 * factor, None


def two_delays(rng):
    """A link with a weaker echo."""
    x, noise = rng.normal(size=(2, 800))
    return [x, noise + np.roll(x, 1) + rng.uniform(0.15, 0.5) * np.roll(x, 9)], None


def weak_links(rng):
    """Links on the edge of showing, where the prior weight of their shape tells."""
    x, z, noise = rng.normal(size=(3, 400))
    last, before, far = (np.roll(x, lag) for lag in (1, 2, rng.choice([4, 9])))
    shapes = [
        last, last - before, last + before + np.roll(x, 3), last - before + np.roll(x, 3),
        last * np.roll(z, 1), last * (1 + np.roll(noise, 1)), far,
        sum(np.roll(far, k) for k in range(5)),
    ]  # fmt: skip
    shape = shapes[rng.integers(len(shapes))]
    return [x, noise + 0.25 * shape / shape.std(), z], None


def odd_seasons(rng):
    """Few cycles of a period near a whole number, with overtones of any strength."""
    length, period = rng.choice([150, 400, 900]), rng.choice([12, 24, 50, 168])
    phase = 2 * np.pi * np.arange(length) * (1 / period + rng.uniform(0, 0.25) / length)
    overtones = rng.lognormal(-1.5, 1.5, (4, 6)) @ np.sin(np.outer(np.arange(1, 7), phase))
    pulses = (np.cos(phase) > 0.99) * rng.choice([0, 3], (4, 1))
    return overtones + pulses + rng.uniform(0.05, 2, (4, 1)) * rng.normal(size=(4, length)), None


def surges(rng):
    """A handful of wild values on one side, each between two that are far out too, or not."""
    table = rng.normal(size=(2, 600))
    times, shoulder = 50 + 100 * np.arange(rng.choice([1, 5])), rng.choice([0, 6])
    table[1, times - 1] = table[1, times + 1] = shoulder
    table[1, times] = rng.uniform(15, 45)
    return table, None


def faint_waves(rng):
    """A schedule that is seen only twice, and a season that lies mostly in its overtone."""
    times, noise = np.arange(400), rng.normal(size=(2, 400))
    phase, schedule = 2 * np.pi * times / 20, np.tile(np.repeat(rng.normal(size=20), 10), 2)
    base = rng.uniform(0.08, 0.2) * np.sin(phase)
    return [schedule, np.sin(2 * phase) + base + 0.05 * noise[0], noise[1]], None


def rough_curves(rng):
    """Smooth curves beneath noise that has a little memory."""
    curves = remember(remember(remember(rng.normal(size=(1700, 2)), 0.96), 0.96), 0.96)[200:]
    noise = remember(rng.normal(size=(1500, 2)), rng.uniform(0, 0.2))
    return (curves / curves.std(axis=0) + 0.3 * noise).T, None


def near_copies(rng):
    """Two readings of a random walk, which agree in their levels better than in their changes."""
    walk = np.cumsum(rng.normal(size=600))
    return [walk, walk + rng.uniform(0.02, 0.08) * rng.normal(size=600), rng.normal(size=600)], None


def hub(rng):
    """Links within the step, from one series to many and among those."""
    table = rng.exponential(size=(8, 300))
    for response in range(1, 8):
        table[response] += 0.5 * (rng.random(response) < 0.6) @ table[:response]
    return table, None


def long_effect(rng):
    """A curved effect over many lags, in a few replicates."""
    count, (x, noise) = rng.choice([1, 3, 6]), rng.normal(size=(2, 1500))
    lags = np.exp(-np.arange(rng.choice([3, 12, 60])) / 20)
    lags[-1] *= rng.uniform(-2, 1)
    pushed = np.convolve(x + rng.uniform(0, 0.6) * x * x, np.r_[0, lags])[:1500]
    return [x, pushed + 0.5 * noise], np.repeat(np.arange(count), 1500 // count)


def late_product(rng):
    """A product of two drivers at their third lag, in a table of middling width."""
    table = rng.normal(size=(24, 200))
    table[0] += np.roll(table[1] * table[2], 3)
    return table, None


def plots(rng):
    """A middling number of replicates, each with a course of its own."""
    courses = np.cumsum(np.cumsum(rng.normal(size=(2, 16, 30)), axis=2), axis=2)
    x, y = (0.05 * courses + rng.normal(size=courses.shape)).reshape(2, -1)
    return [x, y + 0.2 * np.roll(x, 1)], np.repeat(np.arange(16), 30)


OTHERS = {
    family.__name__: family
    for family in (
        copies, glitches, runs, factors, cycles, walks, trends,
        faint_factor, two_delays, near_copies, weak_links, odd_seasons, surges, faint_waves,
        rough_curves, hub, long_effect, late_product, plots,
    )
}  # fmt: skip


@cache
def record_of(probe: str):
    """A probe is a family's name and a seed."""
    name, seed = probe.split()
    rng, groups = np.random.default_rng(int(seed)), None
    if name in OTHERS:
        values, groups = OTHERS[name](rng)
    elif name in PAIRS:
        case = PAIRS[name](rng)
        values, groups = [case.x, case.y], getattr(case, "groups", None)
    elif name in WIDTHS:
        values = independent("white", WIDTHS[name], int(seed), n=30).T
    elif name == "lorenz96":
        values = next(variants.cases(name, int(seed))).table.to_numpy().T[:8, :300]
    else:
        values = random_graph(name, 7, int(seed), 0.05, n=200).table.T
    return in_row_order([str(n) for n in range(len(values))], np.array(values, float), groups)
