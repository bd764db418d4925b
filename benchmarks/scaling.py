"""Time and peak memory of the public functions as records grow.

`python -m benchmarks.scaling [FUNCTION...] [INPUT...] [SIZE...]`, by default all of each. A size
is skipped when the last one predicts more than the time limit. Needs Linux, for the memory.
"""

import re
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

import whodrives as wd

SIZES = (100, 1000, 10_000, 100_000, 1_000_000)
LIMIT = 60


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


def gaps(rng, n):
    x, y, _ = INPUTS["map"](rng, n)
    return np.where(rng.random(n) < 0.02, np.nan, x), np.where(rng.random(n) < 0.02, np.nan, y), {}


def window(rng, n):
    return *rng.normal(size=(2, n)).cumsum(axis=1), {"theiler": min(n // 10, 1000)}


INPUTS = {
    "map": system("henon-0.3-0.1", 0.1),
    "flow": system("lorenz-39-35", 5),
    "noise10": noise(10),
    "noise20": noise(20),
    "zeros": zeros,
    "gaps": gaps,
    "window": window,
}


def measured(name):
    return lambda x, y, given: wd.coupling(x, y, measure=name, **given)


def report(x, y, given):
    with tempfile.TemporaryDirectory() as folder:
        wd.write_report(wd.analyze({"x": x, "y": y}), Path(folder) / "report.html")


FUNCTIONS = {
    **{m: measured(m) for m in ("crossmap", "M", "L", "continuity", "granger", "transfer-entropy")},
    "gain": measured("prediction-gain"),
    "matrix": lambda x, y, given: wd.coupling_matrix(np.c_[x, y, x[::-1], y[::-1]], **given),
    "surrogates": lambda x, y, given: wd.surrogate_test(x, y, rng=0, **given),
    "convergence": lambda x, y, given: wd.convergence(x, y, n_samples=10, rng=0, **given),
    "lags": lambda x, y, given: wd.lag_scan(x, y, **given),
    "windows": lambda x, y, given: wd.sliding_coupling(x, y, window=len(x) // 2, **given),
    "simplex": lambda x, y, given: wd.forecast(y, **given),
    "smap": lambda x, y, given: wd.forecast(y, "smap", theta=2, **given),
    "multiview": lambda x, y, given: wd.multiview(y, {"driver": x}),
    "embedding": lambda x, y, given: wd.choose_embedding(y),
    "fnn": lambda x, y, given: wd.choose_embedding(y, "fnn"),
    "mdop": lambda x, y, given: wd.choose_embedding(y, "mdop"),
    "markov": lambda x, y, given: wd.markov_order(y),
    "dimension": lambda x, y, given: wd.correlation_dimension(y, **given),
    "synchronization": lambda x, y, given: wd.synchronization(x, y, **given),
    "direction": lambda x, y, given: wd.direction(x, y, rng=0),
    "network": lambda x, y, given: wd.network(np.c_[x, y, x[::-1], y[::-1]], rng=0),
    "report": report,
}


def megabytes(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3


def cost(call, inputs):
    """Seconds, and the most memory used beyond what was held before."""
    Path("/proc/self/clear_refs").write_text("5")
    held, started = megabytes("VmRSS"), perf_counter()
    call(*inputs)
    return perf_counter() - started, megabytes("VmHWM") - held


def row(call, make, sizes):
    last = 0, sizes[0]
    for n in sizes:
        if last[0] * n / last[1] > LIMIT:
            yield "skipped"
            continue
        try:
            seconds, memory = cost(call, make(np.random.default_rng(n), n))
        except wd.InputError:
            yield "refused"
            continue
        last = seconds, n
        yield f"{seconds:.2g} s, {memory:.0f} MB"


def main(words):
    sizes = [int(word) for word in words if word.isdigit()] or SIZES
    print("| Function | Input |", *(f"{n:,} |" for n in sizes))
    print("|---|---|" + "---|" * len(sizes))
    for function in [word for word in words if word in FUNCTIONS] or FUNCTIONS:
        FUNCTIONS[function](*INPUTS["map"](np.random.default_rng(0), 3000))  # compiles
        for kind in [word for word in words if word in INPUTS] or INPUTS:
            cells = row(FUNCTIONS[function], INPUTS[kind], sizes)
            print(f"| {function} | {kind} |", *(f"{cell} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
