"""How often the default null rejects on unrelated pairs: `python -m benchmarks.nulls`."""

import sys
from functools import cache

import numpy as np
from scipy.signal import lfilter

import whodrives as wd

PAIRS, SURROGATES, ALPHA = 300, 19, 0.05


@cache
def trajectory(name):
    return wd.systems.get(name).simulate(0, n=500_000).driver


def piece_of(name):
    def draw(rng, n):
        start = rng.integers(len(trajectory(name)) - n)
        return trajectory(name)[start : start + n]

    return draw


def autoregression(rng, n, memory=0.5):
    return lfilter([1], [1, -memory], rng.normal(size=n + 500))[500:]


def walk(rng, n):
    return rng.normal(size=n).cumsum()


def detrended_walk(rng, n):
    return wd.remove_wavelet_trend(walk(rng, n), level=5)


def season(rng, n):
    return 2 * np.sin(np.arange(n) * np.pi / 6 + rng.uniform(0, 6)) + autoregression(rng, n)


def trend(rng, n):
    return np.linspace(0, rng.uniform(1, 8), n) + autoregression(rng, n)


CASES = [
    ("White noise", lambda rng, n: rng.normal(size=n), "crossmap"),
    ("AR(1), 0.95", lambda rng, n: autoregression(rng, n, 0.95), "crossmap"),
    ("Random walks", walk, "crossmap"),
    ("Trends", trend, "crossmap"),
    ("A shared season", season, "crossmap"),
    ("Oversampled Lorenz", piece_of("lorenz-28-28"), "crossmap"),
    ("Oversampled Rössler, same frequency", piece_of("rossler-1.015-0.985"), "crossmap"),
    ("Random walks", walk, "continuity"),
    ("Wavelet-detrended walks", detrended_walk, "continuity"),
]


def main(seed):
    print(f"| Unrelated pairs | Measure | Rejected at {ALPHA} |\n|---|---|---|")
    for name, draw, measure in CASES:
        rng, rejected = np.random.default_rng(seed), 0
        for n in rng.choice([300, 600, 1000], PAIRS):
            options = {"measure": measure, "n_surrogates": SURROGATES, "rng": rng, "workers": 1}
            rejected += wd.surrogate_test(draw(rng, n), draw(rng, n), **options).pvalue <= ALPHA
        print(f"| {name} | {measure} | {rejected / PAIRS:.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2027)
