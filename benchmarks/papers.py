"""The papers' jobs, each beside a vectorised NumPy version that must give the same numbers.

python -m benchmarks.papers [JOB ...] [--fred FOLDER] [--workers N] [--cpu]
"""

import argparse
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import binom

import whodrives as wd
from whodrives.papers import finance, nichkawde
from whodrives.papers.continuity import RADII, both_maps
from whodrives.papers.reproduction import reproduce
from whodrives.selection.sampling import resolution, spread_rows

BLOCK = 500


def blocks(n):
    return (np.arange(start, min(start + BLOCK, n)) for start in range(0, n, BLOCK))


def squared_distances(points, rows, theiler=0):
    """From `rows` to all points, by one matrix product; infinite inside the Theiler window."""
    points = points - points.mean(axis=0)
    norms = np.square(points).sum(axis=1)
    squared = norms[rows, None] + norms - 2 * points[rows] @ points.T
    squared[abs(rows[:, None] - np.arange(len(points))) <= theiler] = np.inf
    return squared


def numpy_continuity(source, target):
    """The statistic of the map from `source` to `target` at each radius, as printed."""
    balls, terms = RADII**2 * np.square(np.ptp(target, axis=0)).sum(), []
    for rows in blocks(len(source)):
        outward = np.argsort(squared_distances(source, rows))
        images = np.take_along_axis(squared_distances(target, rows), outward, axis=1)
        inside = images < balls[:, None, None]
        p, n = inside.sum(axis=2) / len(source), inside.argmin(axis=2)
        likeliest = binom.logpmf(np.floor((n + 1) * p), n, p)
        terms.append(1 - np.exp(binom.logpmf(n, n, p) - likeliest))
    return np.hstack(terms).mean(axis=1)


def numpy_markov(x, max_order, horizon, theiler, k=3):
    """The normalized and the printed cost. Each order adds one term to the distance matrix."""
    x = (x - x.mean()) / x.std()
    windows = np.lib.stride_tricks.sliding_window_view(x, max_order + horizon)
    past, future = windows[:, max_order - 1 :: -1], windows[:, max_order:]
    rounding = resolution(x) ** 2 / 12
    spread, size = np.empty((2, max_order, len(past)))
    for rows in blocks(len(past)):
        squared = np.where(abs(rows[:, None] - np.arange(len(past))) <= theiler, np.inf, 0)
        for d in range(max_order):
            squared += np.square(past[rows, d, None] - past[:, d])
            group = np.column_stack([rows, np.argpartition(squared, k)[:, :k]])
            spread[d, rows] = np.maximum(future[group].var(axis=1).mean(axis=1), rounding)
            between = 2 * (k + 1) / k * past[group, : d + 1].var(axis=1).sum(axis=1)
            size[d, rows] = np.maximum(between, 2 * (d + 1) * rounding)
    amplification = np.mean(spread / size, axis=1)
    return np.log10(amplification / np.mean(1 / size, axis=1)) / 2, np.log(amplification)


def numpy_correlation_sum(points, radii, references, theiler):
    edges = np.concatenate([[-np.inf], radii**2, [np.finfo(float).max]])
    pairs = sum(
        np.histogram(squared_distances(points, references[rows], theiler), edges)[0]
        for rows in blocks(len(references))
    )
    return pairs.cumsum()[:-1] / pairs.sum()


def numpy_maps(x, y, lags):
    times = np.arange(max(embedding.span for embedding in lags), len(x))
    first, second = lags[0].vectors(x, times), lags[1].vectors(y, times)
    return [numpy_continuity(first, second), numpy_continuity(second, first)]


def continuity(options):
    """A curve of seven radii on 10,000 points, for both maps: about a second each."""
    x, y = nichkawde.rossler(10_000)
    lags = nichkawde.ROSSLER_LAGS
    return lambda: both_maps(x, y, lags, options.workers), lambda: numpy_maps(x, y, lags)


def markov(options):
    """Markov orders 1 to 200 on 6,000 points: about 10 s."""
    x = wd.remove_wavelet_trend(np.random.default_rng(0).normal(size=6000).cumsum())
    settings = {"max_order": 200, "horizon": 50, "theiler": 50}
    return (
        lambda: wd.markov_order(x, **settings, workers=options.workers).cost,
        lambda: numpy_markov(x, **settings)[0],
    )


def dimension(options):
    """The correlation dimension of 100,000 points: a few seconds, and under 1 GB."""
    points = wd.systems.get("lorenz-28-28").simulate(0, 100_000).driver_states

    def ours():
        return wd.correlation_dimension(points, theiler=100, workers=options.workers)

    tracemalloc.start()
    found = ours()
    print(
        f"  dimension {found.value:.3f}, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at most"
    )
    tracemalloc.stop()
    references = spread_rows(len(points), 10_000)
    return (
        lambda: ours().correlation_sum,
        lambda: numpy_correlation_sum(points, found.radii, references, 100),
    )


def pipeline(options):
    """The paper's own finance steps: two Markov searches, and both maps in both embeddings."""
    x, y = map(wd.remove_wavelet_trend, finance.load_prices([options.fred]).to_numpy().T)
    embeddings = [finance.SETTINGS[name][0] for name in ("minimal", "full")]
    settings = {"max_order": 200, "horizon": 50, "theiler": 50}

    def steps(cost, maps):
        curves = [maps(x, y, lags) for lags in embeddings]
        return np.concatenate([cost(x), cost(y), np.ravel(curves)])

    return (
        lambda: steps(
            lambda s: wd.markov_order(s, **settings, workers=options.workers).cost,
            lambda *pair: both_maps(*pair, options.workers),
        ),
        lambda: steps(lambda s: numpy_markov(s, **settings)[0], numpy_maps),
    )


def walks(options):
    """The default continuity test on 200 pairs of independent walks: 5% should be rejected."""

    def ours():
        pairs = np.random.default_rng(0).normal(size=(200, 2, 1000)).cumsum(axis=2)
        for name, prepare in (("raw", np.asarray), ("detrended", wd.remove_wavelet_trend)):
            settings = {"measure": wd.Continuity(), "n_surrogates": 19, "workers": options.workers}
            pvalues = [
                wd.surrogate_test(prepare(x), prepare(y), **settings, rng=seed).pvalue
                for seed, (x, y) in enumerate(pairs)
            ]
            print(f"  {name}: {np.mean(np.array(pvalues) <= 0.05):.1%} rejected")

    return ours, None


def verdicts(options):
    """`synchronization` on 5,000 points against the conditional exponent, where that is clear."""

    def ours():
        tally = Counter()
        for system in map(wd.systems.get, wd.systems.names()):
            for coupling in system.couplings[1::3]:
                if abs(exponent := system.conditional_lyapunov(coupling)) > 0.02:
                    trial = system.simulate(coupling, 5000)
                    found = wd.synchronization(
                        trial.driver, trial.response, workers=options.workers
                    )
                    tally[exponent < 0, found.verdict != "none"] += 1
        for name, locked in (("synchronized", True), ("not synchronized", False)):
            called, total = tally[locked, True], tally[locked, True] + tally[locked, False]
            print(f"  {name}: {called} of {total} called synchronized")

    return ours, None


def _command(options, names, **settings):
    def ours():
        with tempfile.TemporaryDirectory() as out:
            reproduce(Path(out), names, workers=options.workers, **settings)

    return ours, None


def example(options):
    """`reproduce finance`, with its controls, surrogates and figures: a minute."""
    return _command(options, ["finance"], fred=[options.fred])


def quick(options):
    """`reproduce --quick`: a minute."""
    return _command(options, [], quick=True)


def paper(options):
    """`reproduce krakovska` at full size: 20 minutes."""
    return _command(options, ["krakovska"])


JOBS = {
    job.__name__: job
    for job in (continuity, markov, dimension, pipeline, walks, verdicts, example, quick, paper)
}


def timed(call, clock):
    started = clock()
    value = call()
    return clock() - started, value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(JOBS)}; by default all but paper")
    parser.add_argument("--fred", type=Path, help="the FRED files, for pipeline and example")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    skipped = {"paper"} | (set() if options.fred else {"pipeline", "example"})
    for name in options.jobs or [name for name in JOBS if name not in skipped]:
        print(f"{name}: {JOBS[name].__doc__}")
        ours, plain = JOBS[name](options)
        if plain is None:
            print(f"  whodrives {timed(ours, clock)[0]:.1f} s")
            continue
        ours()  # Loads or compiles the kernels.
        (seconds, value), (slow, expected) = timed(ours, clock), timed(plain, clock)
        gap = np.abs(np.subtract(value, expected))
        # Rounded prices have equal distances, which the two versions order differently.
        assert np.median(gap) < 1e-8, f"{name}: the two versions differ by {np.median(gap):.1e}"
        print(
            f"  whodrives {seconds:.2f} s, NumPy {slow:.1f} s: {slow / seconds:.0f}x; "
            f"they differ by at most {gap.max():.0e}"
        )


if __name__ == "__main__":
    main()
