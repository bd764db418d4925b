"""Time and peak memory of every public function, as records grow longer and tables wider.

`python -m benchmarks.scaling [points|series] [FUNCTION...] [INPUT...] [SIZE...] [SECONDSs]`, by
default all of each. A call is stopped at the time limit, which `30s` would set to 30 seconds.
Times are the processor's, on one core. Needs Linux, for the memory.
"""

import ctypes
import inspect
import os
import re
import signal
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
import pandas as pd
from numba.core import event

import whodrives as wd
from benchmarks.workloads import PAIRS, TABLES

LIMIT = 15
SYSTEM = "henon-0.3-0.3"


def on(arguments, name, **fixed):
    """A call of a public function, with those of the input's settings that it takes."""
    function = getattr(wd, name)
    takes = inspect.signature(function).parameters

    def call(*inputs):
        *series, settings = inputs
        taken = {key: value for key, value in settings.items() if key in takes}
        return function(*arguments(*series), **(fixed | taken))

    return call


def one(x, y):
    return (y,)


def pair(x, y):
    return x, y


def four(x, y):
    return (np.c_[x, y, x[::-1], y[::-1]],)


def whole(table):
    return (table,)


def named(table):
    return {f"s{number}": series for number, series in enumerate(table.T)}


def analysis(table, settings, **options):
    if "groups" in settings:
        return wd.analyze(named(table) | {"trial": settings["groups"]}, group="trial", **options)
    return wd.analyze(named(table), **options)


def study(table, settings):
    """An analysis of each of four parts."""
    part = np.arange(len(table)) * 4 // len(table)
    return wd.analyze(named(table) | {"part": np.array(list("abcd"))[part]}, by="part")


def report(table, settings):
    with tempfile.TemporaryDirectory() as folder:
        wd.write_report(analysis(table, settings), Path(folder) / "report.html")


def on_both(call):
    """A call on a table, for a pair."""
    return lambda x, y, settings: call(np.c_[x, y], settings)


def given_the_rest(name):
    """A call on a table's first two series, given all the others."""

    def call(table, settings):
        x, y, *others = table.T
        return on(pair, name, given=others or None)(x, y, settings)

    return call


def helped_by_the_rest(name, **fixed):
    """A call on a table's first series, with the others as covariates."""

    def call(table, settings):
        return on(whole, name, covariates=named(table[:, 1:]), **fixed)(table[:, 0], settings)

    return call


ON_TABLE = {
    "analyze": analysis,
    "study": study,
    "robustness": lambda table, settings: wd.robustness(analysis(table, settings)),
    "write_report": report,
    "read": lambda table, settings: wd.read(pd.DataFrame(named(table))),
}
MEASURES = ("crossmap", "M", "L", "continuity", "granger", "transfer-entropy", "prediction-gain")
ON_ONE = (
    "choose_delay", "choose_theiler", "choose_embedding", "markov_order", "correlation_dimension",
    "forecast", "nonlinearity", "difference", "remove_trend", "remove_wavelet_trend",
)  # fmt: skip
ON_PAIR = (
    "continuity_curve", "lag_scan", "synchronization", "direction", "response",
    "spectral_influence",
)  # fmt: skip
ON_MANY = ("coupling_matrix", "network", "interactions")
BY_POINTS = {
    **{measure: on(pair, "coupling", measure=measure) for measure in MEASURES},
    **{name: on(one, name) for name in ON_ONE},
    "fnn": on(one, "choose_embedding", method="fnn"),
    "mdop": on(one, "choose_embedding", method="mdop"),
    "smap": on(one, "forecast", method="smap", theta=2),
    "embed": on(one, "embed", embedding=wd.Embedding.uniform(4)),
    "remove_season": on(one, "remove_season", period=12),
    "surrogates": on(one, "surrogates", null="iaaft", n_surrogates=9, rng=0),
    "surrogate_test": on(pair, "surrogate_test", rng=0),
    "convergence": on(pair, "convergence", n_samples=10, rng=0),
    "sliding_coupling": on(pair, "sliding_coupling", window=100, step=100),
    "partial_cross_map": on(lambda x, y: (x, y, x[::-1]), "partial_cross_map"),
    "multiview": on(lambda x, y: (y, {"driver": x}), "multiview"),
    **{name: on(pair, name) for name in ON_PAIR},
    **{name: on(four, name) for name in ON_MANY},
    "field": lambda x, y, settings: wd.field(x, four(x, y)[0].reshape(-1, 2, 2) + y[:, None, None]),
    **{name: on_both(call) for name, call in ON_TABLE.items()},
    "windows": lambda x, y, settings: analysis(np.c_[x, y], settings, window=len(x) // 4),
    "simulate": lambda x, y, settings: wd.systems.get(SYSTEM).simulate(0.3, n=len(x)),
    "coupling_sweep": lambda x, y, settings: wd.coupling_sweep(SYSTEM, [0.1, 0.3], n=len(x)),
}
BY_SERIES = {
    **{name: on(whole, name) for name in (*ON_MANY, "correlation_dimension")},
    **{measure: on(whole, "coupling_matrix", measure=measure) for measure in MEASURES[1:]},
    **{name: given_the_rest(name) for name in ("direction", "response", "spectral_influence")},
    "partial_cross_map": on(lambda t: (t[:, 0], t[:, -1], t[:, 1:]), "partial_cross_map"),
    **{name: helped_by_the_rest(name) for name in ("forecast", "nonlinearity", "multiview")},
    "smap": helped_by_the_rest("forecast", method="smap", theta=2),
    "field": lambda table, settings: wd.field(table[:, 0], table[:, 1:, None]),
    **ON_TABLE,
}
SWEEPS = {
    "points": (BY_POINTS, PAIRS, (100, 1000, 10_000, 100_000, 1_000_000)),
    "series": (BY_SERIES, TABLES, (2, 20, 200, 2000)),
}
"""The functions, the kinds of input and the sizes."""
WITHOUT_INPUT = ("simulate", "coupling_sweep")


class TooSlow(BaseException):
    """Like Ctrl-C, it passes every handler in the product."""


@contextmanager
def time_limit(seconds):
    """Of processor time. It is polled, since a timer on that clock would coarsen its readings."""
    deadline = process_time() + seconds

    def poll(*_):
        if process_time() > deadline:
            raise TooSlow

    signal.signal(signal.SIGALRM, poll)
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    try:
        yield
    except SystemError:  # What Numba makes of an exception that arrives as a kernel returns.
        poll()
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def megabytes(key):
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3


def cost(call, inputs, clock=perf_counter):
    """Seconds, and the most memory used beyond what was held before."""
    # Freed memory that the process still holds would hide its reuse.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    held, started = megabytes("VmRSS"), clock()
    call(*inputs)
    return clock() - started, megabytes("VmHWM") - held


def settled_cost(call, inputs, limit):
    """The `cost` of a call that neither compiled code nor loaded any."""
    while True:
        with event.install_recorder("numba:compiler_lock") as compiled, time_limit(limit):
            taken = cost(call, inputs, process_time)
        if not compiled.buffer:
            return taken


@cache
def made(make, size):
    return make(np.random.default_rng(size), size)


def row(call, make, sizes, limit):
    """A cell for each size. Time is taken to grow as it last did, and at least in proportion.

    A call that should pass the limit still gets a tenth of it, since it may level off or refuse.
    """
    last, power = None, 1
    for n in sizes:
        hopeless = last and last[0] * (n / last[1]) ** power > 1.5 * limit
        inputs, started = made(make, n), process_time()
        try:
            seconds, memory = settled_cost(call, inputs, limit / 10 if hopeless else limit)
        except wd.InputError:
            last = None
            yield f"refused in {process_time() - started:.1g} s"
        except TooSlow:
            last = limit, n
            yield "skipped" if hopeless else f"over {limit} s"
        else:
            if last:
                power = max(np.log(seconds / last[0]) / np.log(n / last[1]), 1)
            last = seconds, n
            yield f"{seconds:.2g} s, {memory:.0f} MB"


def sweep(axis, words):
    functions, inputs, sizes = SWEEPS[axis]
    sizes = [int(word) for word in words if word.isdigit()] or sizes
    limit = next((int(word[:-1]) for word in words if re.fullmatch(r"\d+s", word)), LIMIT)
    kinds = [word for word in words if word in inputs] or list(inputs)
    print("\n| Function | Input |", *(f"{n:,} {axis} |" for n in sizes))
    print("|---|---|" + "---|" * len(sizes))
    for name in [word for word in words if word in functions] or functions:
        # A small call compiles and imports, with no limit on its time.
        functions[name](*made(next(iter(inputs.values())), 300 if axis == "points" else 3))
        for kind in kinds[:1] if name in WITHOUT_INPUT else kinds:
            cells = row(functions[name], inputs[kind], sizes, limit)
            print(f"| {name} | {kind} |", *(f"{cell} |" for cell in cells), flush=True)


def main(words):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for axis in [word for word in words if word in SWEEPS] or SWEEPS:
        sweep(axis, words)


if __name__ == "__main__":
    main(sys.argv[1:])
