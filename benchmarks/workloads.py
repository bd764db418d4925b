"""The kinds of input that `scaling` and `commands` are timed on.

A maker of `PAIRS` takes a number of points, and gives a driver, a response and settings. One of
`TABLES` takes a number of series, and gives a (points, series) table and settings.
"""

import numpy as np

import whodrives as wd

TABLE_POINTS = 1000
REPLICATE = 25
"""The length of a short replicate."""


def system(name, coupling):
    def make(rng, n):
        run = wd.systems.get(name).simulate(coupling, n=n, noise=0.02, rng=rng)
        return run.driver, run.response, {}

    return make


def noise(dimension):
    return lambda rng, n: (*rng.normal(size=(2, n)), {"embedding": wd.Embedding.uniform(dimension)})


def zeros(rng, n):
    rain = rng.poisson(0.05, n) * 1.0
    return rain, np.round(np.roll(rain, 2) + 0.25 * rng.normal(size=n)), {}


def rounded(rng, n):
    x, y, _ = PAIRS["map"](rng, n)
    return x.round(1), y.round(1), {}


def gaps(rng, n):
    x, y, _ = PAIRS["map"](rng, n)
    return np.where(rng.random(n) < 0.02, np.nan, x), np.where(rng.random(n) < 0.02, np.nan, y), {}


def replicates(rng, n):
    x, y, _ = PAIRS["map"](rng, n)
    return x, y, {"groups": np.arange(n) // REPLICATE}


def window(rng, n):
    return *rng.normal(size=(2, n)).cumsum(axis=1), {"theiler": min(n // 10, 1000)}


PAIRS = {
    "map": system("henon-0.3-0.1", 0.1),
    "flow": system("lorenz-39-35", 5),
    "noise10": noise(10),
    "noise20": noise(20),
    "zeros": zeros,
    "rounded": rounded,
    "gaps": gaps,
    "replicates": replicates,
    "window": window,
}


def autoregression(rng, weights):
    """Series that follow the [driver, response] `weights` at a delay of one step."""
    table = rng.normal(size=(TABLE_POINTS, len(weights)))
    for t in range(1, TABLE_POINTS):
        table[t] += table[t - 1] @ weights
    return table


def sparse(rng, count):
    """Each series has a memory, and one driver among those before it."""
    weights, responses = 0.5 * np.eye(count), np.arange(1, count)
    weights[rng.integers(responses), responses] = 0.3
    return autoregression(rng, weights), {}


def dense(rng, count):
    """Half of all possible links, as strong as a stable system allows."""
    links = rng.choice([-1, 0, 0, 1], (count, count))
    return autoregression(rng, 0.3 * np.eye(count) + 0.7 * links / np.sqrt(count)), {}


def factors(rng, count):
    hidden = autoregression(rng, 0.9 * np.eye(3))
    return sparse(rng, count)[0] + hidden @ rng.normal(size=(3, count)), {}


def with_gaps(rng, count):
    table = sparse(rng, count)[0]
    return np.where(rng.random(table.shape) < 0.02, np.nan, table), {}


def counts(rng, count):
    return 1.0 * rng.poisson(np.exp(sparse(rng, count)[0] / 2 - 1)), {}


def in_replicates(rng, count):
    return sparse(rng, count)[0], {"groups": np.arange(TABLE_POINTS) // REPLICATE}


TABLES = {
    "sparse": sparse,
    "dense": dense,
    "factors": factors,
    "gaps": with_gaps,
    "counts": counts,
    "replicates": in_replicates,
}
