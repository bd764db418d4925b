"""Random graphs of coupled series, whose true links are known from their equations."""

from dataclasses import dataclass

import numpy as np

TRANSIENT = 300
DELAYS = (1, 1, 1, 2, 2, 3, 5)
MOST_DRIVERS = 3


@dataclass(frozen=True)
class Graph:
    table: np.ndarray
    """(time, series)."""
    links: frozenset
    """(driver, response) column numbers."""


def random_links(nodes, rng, per_node=1.2, two_way=0.1):
    """(driver, response, delay) rows: an acyclic graph, with some of its links returned."""
    order, links = rng.permutation(nodes), {}
    while len(links) < round(per_node * nodes):
        driver, response = order[np.sort(rng.choice(nodes, 2, replace=False))]
        for pair in [(driver, response), (response, driver)][: 1 + (rng.random() < two_way)]:
            if sum(known[1] == pair[1] for known in links) < MOST_DRIVERS:
                links[pair] = rng.choice(DELAYS)
    return np.array([(*pair, delay) for pair, delay in links.items()])


# Each family draws its parameters and returns a step: (history so far, each link's delayed
# driver) -> next values. `into` sums a value for each link into the link's response.


def logistic(nodes, responses, into, rng):
    """Competing species (Sugihara et al. 2012), at rates that keep clear of the wide windows."""
    return _competition(rng.uniform(3.9, 3.98, nodes), 0.1, responses, into, rng)


def windows(nodes, responses, into, rng):
    """The same at lower rates, where some series are all but periodic."""
    return _competition(rng.uniform(3.7, 3.9, nodes), 0.2, responses, into, rng)


def _competition(rate, strongest, responses, into, rng):
    weight = rng.uniform(0.03, strongest, len(responses))

    def step(past, drivers):
        x = past[-1]
        return np.clip(x * (rate * (1 - x) - into(weight * drivers)), 0.001, 0.999)

    return step


def lattice(nodes, responses, into, rng):
    """Logistic maps that mix in each other's images (Kaneko 1984)."""
    rate, weight = rng.uniform(3.9, 4, nodes), rng.uniform(0.03, 0.1, len(responses))

    def step(past, drivers):
        own = rate * past[-1] * (1 - past[-1])
        return (1 - into(weight)) * own + into(weight * 4 * drivers * (1 - drivers))

    return step


def henon(nodes, responses, into, rng):
    """Hénon maps, coupled as in Schiff et al. (1996)."""
    damping, weight = rng.uniform(0.1, 0.3, nodes), rng.uniform(0.05, 0.15, len(responses))

    def step(past, drivers):
        x = past[-1]
        mixed = (1 - into(weight)) * x + into(weight * drivers)
        return np.clip(1.4 - mixed * x + damping * past[-2], -2, 2)

    return step


def ricker(nodes, responses, into, rng):
    """Ricker populations that help or harm each other, in a noisy environment."""
    rate, weight = rng.uniform(2.8, 3.1, nodes), _signed(0.04, 0.15, len(responses), rng)

    def step(past, drivers):
        noise = 0.02 * rng.normal(size=nodes)
        return past[-1] * np.exp(rate * (1 - past[-1]) + into(weight * (drivers - 1)) + noise)

    return step


def linear(nodes, responses, into, rng):
    """A vector autoregression."""
    memory, weight = rng.uniform(0.1, 0.7, nodes), _signed(0.2, 0.45, len(responses), rng)
    return lambda past, drivers: memory * past[-1] + into(weight * drivers) + rng.normal(size=nodes)


def curved(nodes, responses, into, rng):
    """An autoregression whose links are straight, saturating or U-shaped."""
    memory, weight = rng.uniform(0.1, 0.7, nodes), _signed(0.3, 0.5, len(responses), rng)
    shape = rng.integers(3, size=len(responses))

    def step(past, drivers):
        shapes = [drivers, 1.5 * np.tanh(drivers), 3 * np.exp(-(drivers**2) / 2) - 2]
        return memory * past[-1] + into(weight * np.choose(shape, shapes)) + rng.normal(size=nodes)

    return step


def roessler(nodes, responses, into, rng):
    """Rössler flows of unlike speeds, about twelve samples to a turn. Delays act as held inputs."""
    speed, weight = rng.uniform(0.8, 1.2, nodes), rng.uniform(0.02, 0.05, len(responses))
    state = rng.uniform(0, 1, (3, nodes))

    def step(past, drivers):
        def slope(x, y, z):
            pull = into(weight * (drivers - x[responses]))
            return speed * np.array([-y - z + pull, x + 0.25 * y, 0.4 + z * (x - 8.5)])

        for _ in range(20):
            state[:] += 0.025 * slope(*(state + 0.0125 * slope(*state)))
        return state[0]

    return step


FAMILIES = {
    f.__name__: f for f in (logistic, lattice, henon, ricker, linear, curved, roessler, windows)
}


def _signed(low, high, count, rng):
    return rng.uniform(low, high, count) * rng.choice([-1, 1], count)


def simulate(family, links, nodes, rng, n=1000):
    """The (time, series) values of a family on these (driver, response, delay) links."""
    drivers, responses, delays = np.array(links, dtype=int).reshape(-1, 3).T
    step = FAMILIES[family](nodes, responses, lambda v: np.bincount(responses, v, nodes), rng)
    values = rng.uniform(0.2, 0.8, (TRANSIENT + n, nodes))
    for t in range(max(DELAYS), len(values)):
        values[t] = step(values[:t], values[t - delays, drivers])
    return values[TRANSIENT:]


def random_graph(family, nodes, seed, noise=0.0, n=1000):
    """A graph that stays bounded. `noise` is observation noise, as a share of each spread."""
    rng = np.random.default_rng([seed, nodes, list(FAMILIES).index(family)])
    while True:
        links = random_links(nodes, rng)
        table = simulate(family, links, nodes, rng, n)
        if np.abs(table).max() < 100:
            table += noise * table.std(axis=0) * rng.normal(size=table.shape)
            return Graph(table, frozenset((int(i), int(j)) for i, j, _ in links))


def independent(kind, nodes, seed, n=1000):
    """A (time, series) table with no link at all."""
    rng = np.random.default_rng([seed, nodes])
    if kind in FAMILIES:
        return simulate(kind, [], nodes, rng, n)
    return NULLS[kind](rng.normal(size=(n, nodes)), rng)


def _red(shocks, memory):
    values = shocks.copy()
    for t in range(1, len(values)):
        values[t] += memory * values[t - 1]
    return values


def _seasonal(shocks, rng):
    times, nodes = np.arange(len(shocks))[:, None], shocks.shape[1]
    phase = 2 * np.pi * times / 52.18 + rng.uniform(0, 1, nodes)
    season = rng.uniform(1, 5, nodes) * (np.sin(phase) + 0.3 * np.sin(2 * phase))
    # The season sets the spread as well as the level.
    return season + times / 300 + _red(shocks * (1 + 0.5 * np.sin(phase)), 0.5)


def _bursts(shocks, rng):
    return shocks * np.exp(0.25 * _red(rng.normal(size=shocks.shape), 0.95))


NULLS = {
    "white": lambda shocks, rng: shocks,
    "walks": lambda shocks, rng: shocks.cumsum(axis=0),
    "seasonal": _seasonal,
    "heavy": lambda shocks, rng: _red(rng.standard_t(2, shocks.shape), 0.5),
    "bursts": _bursts,
    "counts": lambda shocks, rng: rng.poisson(np.exp(0.5 * _red(shocks, 0.8) - 2)).astype(float),
}
