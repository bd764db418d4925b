"""The verdict and the network beside kEDM and PCMCI+: `python -m benchmarks.main_job`.

PCMCI+ uses partial correlation, and is told the true longest delay. kEDM runs one convergence test
both ways. Everything runs on one thread, unless the row says otherwise.
"""

from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from threadpoolctl import threadpool_limits

import whodrives as wd
from benchmarks.graphs import DELAYS, random_graph
from benchmarks.network_peers import pcmci_plus
from benchmarks.timing import fastest

NETWORKS = [("linear", 10), ("logistic", 10), ("linear", 40), ("logistic", 40), ("linear", 100)]
SEED = 19


def compare(label, ours, peer, package, theirs):
    seconds = fastest(ours)[0]
    ratio = f"{fastest(theirs)[0] / seconds:.1f}x {peer}" if find_spec(package) else f"no {package}"
    print(f"| {label} | {seconds:.2g} s | {ratio} |", flush=True)


def convergence_test(x, y):
    import kedm

    sizes = np.linspace(10, len(x) - 10, 10).astype(int).tolist()
    return [kedm.ccm(a, b, lib_sizes=sizes, sample=100, E=4, seed=1) for a, b in ((x, y), (y, x))]


def pairs():
    run = wd.systems.get("henon-0.3-0.1").simulate(0.1, n=1000, noise=0.02, rng=SEED)
    yield "Hénon maps", run.driver, run.response
    x, noise = lfilter([1], [1, -0.6], np.random.default_rng(SEED).normal(size=(2, 1000)))
    yield "autoregressions", x, 0.4 * np.roll(x, 2) + noise


def shared_factors(series=25, n=4000):
    rng = np.random.default_rng(SEED)
    values = rng.normal(size=(n, 3)) @ rng.normal(size=(3, series)) + rng.normal(size=(n, series))
    for driver, response in rng.permutation(series)[:20].reshape(-1, 2):
        values[1:, response] += 0.4 * values[:-1, driver]
    return values


def wide_jobs():
    yield (
        "Network, 100 logistic series",
        partial(wd.network, random_graph("logistic", 100, SEED, 0.02).table),
    )
    if find_spec("xarray"):
        yield "Field, 1,000 cells of 500 months", partial(wd.field, *seasonal_field(1000))


def seasonal_field(cells, months=500):
    """An index, and cells of which about half follow it, beneath their seasons."""
    import xarray as xr

    rng, time = np.random.default_rng(SEED), pd.date_range("1980", periods=months, freq="MS")
    index, *weather = lfilter([1], [1, -0.7], rng.normal(size=(1 + cells, months)))
    slopes, swings = rng.uniform(-0.5, 0.5, (cells, 1)).clip(0), rng.uniform(0, 4, (cells, 1))
    values = weather + slopes * np.roll(index, 2) + swings * np.sin(np.arange(months) * np.pi / 6)
    return pd.Series(index, time), xr.DataArray(values, {"time": time}, ("cell", "time"), "sst")


def main():
    print("| Job | Time | Ratio |\n|---|---|---|")
    # These come first, since importing kEDM may tie the process to one core.
    for label, job in wide_jobs():
        job(workers=1)  # A long job is timed only once, so it must be compiled by then.
        one, two = (fastest(partial(job, workers=n))[0] for n in (1, 2))
        print(f"| {label}, on two cores | {two:.2g} s | {one / two:.1f}x one core |", flush=True)
    for name, x, y in pairs():
        ours, theirs = partial(wd.direction, x, y, workers=1), partial(convergence_test, x, y)
        compare(f"Verdict, 1,000 points of {name}", ours, "kEDM", "kedm", theirs)
    for family, series in NETWORKS:
        table = random_graph(family, series, SEED, 0.02).table
        ours = partial(wd.network, table, workers=1)
        theirs = partial(pcmci_plus, pd.DataFrame(table), None, max(DELAYS))
        compare(f"Network, {series} {family} series of 1,000", ours, "PCMCI+", "tigramite", theirs)
    one = fastest(partial(wd.network, shared_factors(), workers=1))[0]
    print(f"| Network, 25 series of 4,000 with hidden factors | {one:.2g} s | |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
