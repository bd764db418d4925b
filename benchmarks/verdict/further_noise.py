"""Further stochastic families, used to develop the verdict."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from benchmarks.verdict import battery as b
from benchmarks.verdict.battery import (
    BURN,
    Array,
    Case,
    Family,
    Truth,
    ar,
    length,
    observe,
    season,
    signed,
    unit,
)  # fmt: skip
from benchmarks.verdict.harsh import _filter


def _garch(rng: Generator, truth: Truth, spill: float) -> Case:
    n = length(rng, 500) + BURN
    returns, variance = rng.standard_t(8, (n, 2)) * 0.75**0.5, np.ones(2)
    for t in range(1, n):
        variance = 0.1 + 0.15 * returns[t - 1] ** 2 + np.array([0.78, 0.5]) * variance
        variance[1] += spill * returns[t - 1, 0] ** 2
        returns[t] *= np.sqrt(variance)
    return Case(returns[BURN:, 0], returns[BURN:, 1], truth)


def volatility_spillover(rng: Generator) -> Case:
    return _garch(rng, "x->y", rng.uniform(0.2, 0.6))


def separate_markets(rng: Generator) -> Case:
    case = _garch(rng, "none", 0)
    return case if rng.random() < 0.5 else Case(case.x.cumsum(), case.y.cumsum(), "none")


def variance_link(rng: Generator) -> Case:
    n = length(rng)
    x = ar(rng, n, rng.uniform(0.2, 0.9))
    spread = np.exp(rng.uniform(0.3, 0.7) * np.roll(x, rng.integers(1, 4)))
    return observe(rng, x, _filter(spread * rng.standard_normal(n), rng.uniform(0, 0.7)), "x->y")


def threshold_link(rng: Generator) -> Case:
    """The driver's sign switches the response between two regimes."""
    n, slope = length(rng), rng.uniform(0.35, 0.7)
    x, y = ar(rng, n, rng.uniform(0.2, 0.9)), rng.standard_normal(n)
    for t in range(2, n):
        y[t] += slope * np.sign(x[t - 1]) * y[t - 1]
    return observe(rng, x, y, "x->y")


def product_link(rng: Generator) -> Case:
    n = length(rng, 400)
    x = ar(rng, n, rng.uniform(0, 0.5))
    push = rng.uniform(0.4, 0.9) * np.roll(x, 1) * np.roll(x, 2)
    return observe(rng, x, _filter(push + rng.standard_normal(n), 0.4), "x->y")


def count_link(rng: Generator) -> Case:
    n = length(rng)
    x = rng.poisson(rng.uniform(0.2, 3) * np.exp(0.6 * ar(rng, n, 0.7))).astype(float)
    y, lag, share = np.zeros(n), rng.integers(1, 4), rng.uniform(0.3, 0.8)
    for t in range(3, n):
        y[t] = rng.poisson(0.3 + 0.3 * y[t - 1] + share * x[t - lag])
    return Case(x, y, "x->y")


def spike_trains(rng: Generator) -> Case:
    n, rate = length(rng, 500), rng.uniform(0.02, 0.15)
    x = rng.random(n) < rate
    y = rng.random(n) < rate / 2 + rng.uniform(0.3, 0.7) * np.roll(x, rng.integers(1, 6))
    return Case(x.astype(float), y.astype(float), "x->y")


def _towns(rng: Generator, truth: Truth, travel: float) -> Case:
    """Weekly cases of a seasonal infection in two towns."""
    n = length(rng, 300) + BURN
    contact = rng.uniform(1.6, 2.2) * (1 + rng.uniform(0.05, 0.2) * season(rng, n, 52.18))
    cases, susceptible = np.full((n, 2), 50.0), np.full(2, 0.5)
    for t in range(1, n):
        infectious = cases[t - 1] + 1 + np.array([0, travel * cases[t - 1, 0]])
        cases[t] = rng.poisson(contact[t] * susceptible * infectious * rng.gamma(50, 0.02, 2))
        susceptible = np.clip(susceptible + 0.01 * (1 - susceptible) - cases[t] / 2e4, 0.01, 1)
    return Case(cases[BURN:, 0], cases[BURN:, 1], truth)


def epidemic_spread(rng: Generator) -> Case:
    return _towns(rng, "x->y", rng.uniform(0.1, 0.4))


def separate_epidemics(rng: Generator) -> Case:
    return _towns(rng, "none", 0)


def _rain(rng: Generator, n: int) -> Array:
    wet = ar(rng, n, 0.5) + 0.4 * season(rng, n, 365.25) > rng.uniform(0, 1)
    return wet * rng.gamma(0.7, 1, n)


def _runoff(rng: Generator, rain: Array) -> Array:
    share = rng.uniform(0.1, 0.9)
    fallen = rain * rng.gamma(4, 0.25, len(rain))
    effective = fallen * (0.2 + _filter(fallen, 0.9) / 5)
    arriving = share * effective + (1 - share) * np.roll(effective, 1)
    return _filter(arriving, rng.uniform(0.4, 0.8)) + 0.1 * _filter(arriving, 0.98)


def rain_runoff(rng: Generator) -> Case:
    rain = _rain(rng, length(rng) + BURN)
    return Case(rain[BURN:], _runoff(rng, rain)[BURN:], "x->y")


def separate_catchments(rng: Generator) -> Case:
    n = length(rng) + BURN
    x, y = _runoff(rng, _rain(rng, n)), _rain(rng, n)
    return Case(x[BURN:], (y if rng.random() < 0.5 else _runoff(rng, y))[BURN:], "none")


def river_reach(rng: Generator) -> Case:
    """A flood wave takes part of a step to reach a gauge, where a tributary joins."""
    n, late = length(rng, 500) + BURN, rng.uniform(0.15, 0.7)
    rain = _rain(rng, n)
    upper, side = _runoff(rng, rain), _runoff(rng, 0.5 * (rain + _rain(rng, n)))
    lower = (1 - late) * upper + late * np.roll(upper, 1) + rng.uniform(0.1, 0.4) * side
    return Case(upper[BURN:] ** 0.6, lower[BURN:] ** 0.6, "x->y")


def regime_shifts(rng: Generator) -> Case:
    n = length(rng)
    x, y = (
        np.cumsum((rng.random(n) < 4 / n) * rng.normal(0, 3, n)) + ar(rng, n, rng.uniform(0, 0.8))
        for _ in "xy"
    )
    return observe(rng, x, y, "none")


def growing_variance(rng: Generator) -> Case:
    t = np.linspace(0, 1, length(rng))
    x, y = (np.exp(rng.uniform(1, 3) * t) * (2 + ar(rng, len(t), 0.6)) for _ in "xy")
    return observe(rng, x, y, "none")


def seasonal_variance(rng: Generator) -> Case:
    n, period = length(rng), rng.choice([12, 24, 52.18])
    cycle = season(rng, n, period)
    x, y = (rng.uniform(0, 2) * cycle + np.exp(0.6 * cycle) * ar(rng, n, 0.5) for _ in "xy")
    return observe(rng, x, y, "none")


def long_memory(rng: Generator) -> Case:
    n = length(rng)
    shape = np.arange(1, 2 * n + 2) ** -rng.uniform(0.4, 1.3)
    x, y = (np.fft.irfft(np.fft.rfft(rng.standard_normal(4 * n)) * shape)[:n] for _ in "xy")
    return observe(rng, x, y, "none")


def heavy_tails(rng: Generator) -> Case:
    n = length(rng)
    shocks = rng.standard_t(rng.uniform(2, 4), (2, n))
    x = _filter(shocks[0], rng.uniform(0.2, 0.8))
    push = signed(rng, 0.25, 0.6) * np.roll(x, rng.integers(1, 4))
    return Case(x, _filter(shocks[1] + push, rng.uniform(0.2, 0.8)), "x->y")


def cointegrated(rng: Generator) -> Case:
    n, pull = length(rng), rng.uniform(0.1, 0.5)
    x, y = rng.standard_normal(n).cumsum(), rng.standard_normal(n)
    for t in range(1, n):
        y[t] += y[t - 1] + pull * (x[t - 1] - y[t - 1])
    return Case(x, y, "x->y")


def slow_response(rng: Generator) -> Case:
    """A plant with dead time and two lags, under a random two-level input."""
    n = length(rng)
    x = np.sign(ar(rng, n, rng.uniform(0.3, 0.95)))
    y = _filter(_filter(np.roll(x, rng.integers(1, 12)), rng.uniform(0.3, 0.9)), 0.5)
    return observe(rng, x, unit(y) + rng.uniform(0.02, 0.5) * ar(rng, n, 0.7), "x->y")


def trend_plus_link(rng: Generator) -> Case:
    case = b.henon(rng) if rng.random() < 0.5 else b.linear_var(rng)
    t = np.linspace(0, 1, len(case.x))
    x, y = (unit(v) + signed(rng, 1, 4) * unit(t ** rng.uniform(1, 3)) for v in (case.x, case.y))
    return Case(x, y, "x->y")


def gappy(rng: Generator) -> Case:
    case = [b.henon, b.linear_var, b.mutual_logistic, b.independent_ar1][rng.integers(4)](rng)
    lost = rng.random((2, len(case.x))) < rng.uniform(0.02, 0.1)
    return Case(*np.where(lost, np.nan, [case.x, case.y]), case.truth)


def nonlinear_feedback(rng: Generator) -> Case:
    n, (xy, yx) = length(rng, 300) + BURN, rng.uniform(0.5, 1, 2)
    x, y = rng.standard_normal((2, n))
    for t in range(2, n):
        x[t] += 0.5 * x[t - 1] + yx * np.sin(y[t - 1])
        y[t] += 0.4 * y[t - 1] + xy * (np.abs(x[t - 2]) - 1)
    return observe(rng, x[BURN:], y[BURN:], "both")


FAMILIES: dict[str, Family] = {
    family.__name__: family
    for family in (
        separate_markets, separate_epidemics, separate_catchments, regime_shifts,
        growing_variance, seasonal_variance, long_memory, volatility_spillover, variance_link,
        threshold_link, product_link, count_link, spike_trains, epidemic_spread, rain_runoff,
        river_reach, heavy_tails, cointegrated, slow_response, trend_plus_link, gappy,
        nonlinear_feedback,
    )
}  # fmt: skip
