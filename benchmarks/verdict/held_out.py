"""Families written before the verdict was, and never used to develop it.

Score them to report a figure. A change made because of a result here spends the set.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.random import Generator

from benchmarks.verdict.battery import (
    BURN,
    Array,
    Case,
    Family,
    Truth,
    ar,
    deterministic,
    length,
    observe,
    season,
    signed,
    unit,
)  # fmt: skip


@njit
def _ikedas(s: Array, p: Array) -> Array:
    new = np.empty(4)
    for i in (0, 2):
        a = s[i] + (p[2] * (s[0] - s[2]) if i else p[3] * (s[2] - s[0]))
        turn = 0.4 - 6 / (1 + a**2 + s[i + 1] ** 2)
        new[i] = 1 + p[i // 2] * (a * np.cos(turn) - s[i + 1] * np.sin(turn))
        new[i + 1] = p[i // 2] * (a * np.sin(turn) + s[i + 1] * np.cos(turn))
    return new


def _lasers(rng: Generator, truth: Truth, xy: float, yx: float) -> Case:
    def draw() -> list[float]:
        return [*rng.uniform(0.8, 0.9, 2), xy * rng.uniform(1, 2.5), yx * rng.uniform(1, 2.5)]

    return deterministic(rng, _ikedas, draw, truth, size=4, response=2)


def ring_lasers(rng: Generator) -> Case:
    """Optics: one Ikeda ring cavity leaks into another."""
    return _lasers(rng, "x->y", 0.1, 0)


def separate_lasers(rng: Generator) -> Case:
    return _lasers(rng, "none", 0, 0)


def facing_lasers(rng: Generator) -> Case:
    return _lasers(rng, "both", 0.08, 0.08)


@njit
def _jerks(s: Array, p: Array) -> Array:
    a, b, c, u, v, w = s
    return np.array([
        b, c, -p[0] * c - b + abs(a) - 1,
        p[3] * v + p[2] * (a - u), p[3] * w, p[3] * (-p[1] * w - v + abs(u) - 1),
    ])  # fmt: skip


def jerk_circuits(rng: Generator) -> Case:
    """Electronics: two of Sprott's chaotic circuits, joined through a buffer."""

    def draw() -> list[float]:
        return [*rng.uniform(0.57, 0.62, 2), rng.uniform(0.01, 0.06), rng.uniform(0.8, 1.25)]

    dt = rng.uniform(0.5, 1.2)
    return deterministic(rng, _jerks, draw, "x->y", size=6, response=3, dt=dt)


@njit
def _cubic_maps(s: Array, p: Array) -> Array:
    x, y = p[0] * s[0] * (1 - s[0] ** 2), p[1] * s[1] * (1 - s[1] ** 2)
    return np.array([x, y + p[2] * (x - y)])


def locked_cubic_maps(rng: Generator) -> Case:
    def draw() -> list[float]:
        return [*rng.uniform(2.45, 2.59, 2), rng.uniform(0.6, 0.9)]

    return deterministic(rng, _cubic_maps, draw, "synchronized", size=2, response=1)


def gene_regulation(rng: Generator) -> Case:
    """Cell biology: a transcription factor represses its target through a Hill function."""
    n, hill, decay = length(rng) + BURN, rng.uniform(1, 4), rng.uniform(0.1, 0.6)
    factor, target = np.exp(0.6 * ar(rng, n, rng.uniform(0.5, 0.9))), np.ones(n)
    lag, burst = rng.integers(1, 5), rng.gamma(8, 1 / 8, n)
    for t in range(5, n):
        target[t] = (1 - decay) * target[t - 1] + burst[t] / (1 + factor[t - lag] ** hill)
    return observe(rng, factor[BURN:], target[BURN:], "x->y")


def queue(rng: Generator) -> Case:
    """Operations research: arrivals lengthen a queue, which cannot fall below zero."""
    n, rate = length(rng) + BURN, rng.uniform(2, 20)
    arrivals = rng.poisson(rate * np.exp(0.3 * ar(rng, n, rng.uniform(0.3, 0.8)))).astype(float)
    served, waiting = rng.poisson(rate * rng.uniform(1.15, 1.5), n), np.zeros(n)
    for t in range(1, n):
        waiting[t] = max(0, waiting[t - 1] + arrivals[t - 1] - served[t])
    return Case(arrivals[BURN:], waiting[BURN:], "x->y")


def drug_doses(rng: Generator) -> Case:
    """Pharmacology: irregular doses pass through the gut to a saturating effect."""
    n, absorbed, cleared = length(rng) + BURN, rng.uniform(0.3, 0.8), rng.uniform(0.05, 0.4)
    dose = (rng.random(n) < rng.uniform(0.05, 0.3)) * rng.choice([1.0, 2.0], n)
    gut, blood = np.zeros((2, n))
    for t in range(1, n):
        gut[t] = (1 - absorbed) * gut[t - 1] + dose[t]
        blood[t] = (1 - cleared) * blood[t - 1] + absorbed * gut[t - 1]
    effect = unit(blood / (1 + blood)) + rng.uniform(0.1, 0.6) * ar(rng, n, 0.5)
    return Case(dose[BURN:], effect[BURN:], "x->y")


def wind_power(rng: Generator) -> Case:
    """Energy: wind at a mast reaches a turbine later, and passes through its power curve."""
    n, lag, memory = length(rng), int(rng.integers(1, 6)), rng.uniform(0.7, 0.95)
    wind = np.hypot(ar(rng, n + lag, memory), ar(rng, n + lag, memory))
    local = wind[:n] + rng.uniform(0.1, 0.4) * ar(rng, n, 0.4)
    return observe(rng, wind[lag:], np.clip(local, 0.4, 2.0) ** 3, "x->y")


def advertising(rng: Generator) -> Case:
    """Marketing: spending builds goodwill, which lifts seasonal, growing sales."""
    n, kept = length(rng), rng.uniform(0.2, 0.7)
    spend, goodwill = np.exp(0.5 * ar(rng, n, 0.4) + 0.3 * season(rng, n, 52.18)), np.ones(n)
    for t in range(1, n):
        goodwill[t] = kept * goodwill[t - 1] + np.sqrt(spend[t - 1])
    sales = rng.uniform(0.5, 1.2) * unit(goodwill) + season(rng, n, 52.18) + ar(rng, n, 0.4)
    return observe(rng, spend, sales + np.linspace(0, rng.uniform(0, 6), n), "x->y")


def ocean_mixed_layer(rng: Generator) -> Case:
    """Climate: Hasselmann's ocean integrates the weather."""
    n, memory = length(rng) + BURN, rng.uniform(0.85, 0.98)
    weather, ocean = ar(rng, n, rng.uniform(0, 0.5)), rng.uniform(0.5, 2) * rng.standard_normal(n)
    for t in range(1, n):
        ocean[t] += memory * ocean[t - 1] + 0.5 * (weather[t] + weather[t - 1])
    return observe(rng, weather[BURN:], ocean[BURN:], "x->y")


def glucose_insulin(rng: Generator) -> Case:
    """Physiology: glucose releases insulin, which clears glucose."""
    n, release, uptake = length(rng) + BURN, rng.uniform(0.3, 0.8), rng.uniform(0.1, 0.3)
    glucose, insulin = rng.gamma(2, 0.15, n), rng.gamma(4, 0.05, n)
    for t in range(2, n):
        glucose[t] += glucose[t - 1] * np.exp(-0.1 - uptake * insulin[t - 1])
        insulin[t] += 0.5 * insulin[t - 1] + release * np.tanh(glucose[t - 2])
    return observe(rng, glucose[BURN:], insulin[BURN:], "both")


def cobweb_market(rng: Generator) -> Case:
    """Economics: farmers plant on an old price, and the harvest moves the next one."""
    n, lag = length(rng) + BURN, rng.integers(1, 5)
    supply, demand = rng.uniform(0.4, 0.9, 2)
    price, harvest = 0.6 * rng.standard_normal((2, n))
    for t in range(5, n):
        harvest[t] += 0.3 * harvest[t - 1] + supply * np.tanh(price[t - lag])
        price[t] += 0.4 * price[t - 1] - demand * harvest[t - 1]
    return observe(rng, np.exp(0.3 * price[BURN:]), harvest[BURN:], "both")


def shaken_building(rng: Generator) -> Case:
    """Structural engineering: ground motion rings a lightly damped, softening building."""
    n, omega, r = length(rng) + BURN, rng.uniform(0.3, 1.2), rng.uniform(0.85, 0.97)
    ground, sway = ar(rng, n, 0.9, -0.4), rng.uniform(0.3, 1.5) * rng.standard_normal(n)
    push = signed(rng, 0.5, 1)
    for t in range(2, n):
        spring = 2 * r * np.cos(omega) * sway[t - 1] + 0.2 * np.tanh(sway[t - 1] / 3)
        sway[t] += spring - r * r * sway[t - 2] + push * ground[t - 1]
    return observe(rng, ground[BURN:], sway[BURN:], "x->y")


def distant_earthquakes(rng: Generator) -> Case:
    """Seismology: counts of self-exciting events in two unrelated regions."""
    n = length(rng) + BURN

    def region() -> Array:
        counts, stress, base, share = np.zeros(n), 0.0, rng.uniform(0.1, 2), rng.uniform(0.4, 0.85)
        for t in range(n):
            counts[t] = rng.poisson(base + stress)
            stress = 0.6 * stress + 0.4 * share * counts[t]
        return counts[BURN:]

    return Case(region(), region(), "none")


def ice_ages(rng: Generator) -> Case:
    """Palaeoclimate: two unrelated records that hop between the wells of a potential."""
    n = length(rng) + BURN
    state = rng.uniform(0.2, 0.35) * rng.standard_normal((n, 2))
    for t in range(1, n):
        state[t] += state[t - 1] + 0.25 * np.tanh(state[t - 1] - state[t - 1] ** 3)
    return observe(rng, state[BURN:, 0], state[BURN:, 1], "none")


def product_adoption(rng: Generator) -> Case:
    """Two unrelated products whose sales rise and fall along Bass curves."""
    t = np.linspace(0, 1, length(rng))
    x, y = (
        rng.poisson(
            2 + rng.uniform(30, 500) / np.cosh((t - rng.uniform(0.3, 0.7)) * rng.uniform(3, 9)) ** 2
            * np.exp(0.1 * ar(rng, len(t), 0.6))
        ).astype(float)
        for _ in "xy"
    )  # fmt: skip
    return Case(x, y, "none")


def tide_gauges(rng: Generator) -> Case:
    """Oceanography: two far gauges share the lunar and solar tides, and nothing else."""
    t = np.arange(length(rng, 400))
    x, y = (
        sum(rng.uniform(0.3, 2) * np.sin(2 * np.pi * t / period + rng.uniform(0, 7))
            for period in (12.42, 12.0, 23.93, 25.82))
        + rng.uniform(0.2, 0.8) * ar(rng, len(t), 0.85)
        for _ in "xy"
    )  # fmt: skip
    return observe(rng, x, y, "none")


def variable_stars(rng: Generator) -> Case:
    """Astronomy: two flickering stars, with rare flares that fade."""
    n = length(rng)

    def star() -> Array:
        flares = (rng.random(n) < 0.02) * rng.pareto(2.5, n) * 8
        return np.convolve(flares, 0.6 ** np.arange(20))[:n] + ar(rng, n, rng.uniform(0.3, 0.95))

    return observe(rng, star(), star(), "none")


FAMILIES: dict[str, Family] = {
    family.__name__: family
    for family in (
        separate_lasers, distant_earthquakes, ice_ages, product_adoption, tide_gauges,
        variable_stars, ring_lasers, jerk_circuits, gene_regulation, queue, drug_doses,
        wind_power, advertising, ocean_mixed_layer, shaken_building, facing_lasers,
        glucose_insulin, cobweb_market, locked_cubic_maps,
    )
}  # fmt: skip
