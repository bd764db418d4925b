"""Further families from economics, public health and networks."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

from benchmarks.signals import assay, meter, relax
from benchmarks.verdict.battery import BURN, Array, ar, length, season
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, distributed, tally


def tourist_arrivals(rng: Generator) -> Study:
    """A cheaper currency brings visitors some months later, on top of a season and growth."""
    n = length(rng, 200, 420) + BURN
    rate = lfilter([1, 0.3], [1, -0.97], 0.03 * rng.standard_normal(n))
    booked = rng.uniform(0.8, 1.4) * distributed(rate, 3, rng.uniform(0.6, 1.3))
    holidays = 0.3 * season(rng, n, 12) + 0.1 * season(rng, n, 6)
    visitors = 4e4 * np.exp(booked + holidays + 0.002 * np.arange(n) + 0.035 * ar(rng, n, 0.6))
    return Study(np.round(1.4 * np.exp(rate[BURN:]), 4), tally(rng, visitors[BURN:], 0.02), "x->y")


def housing_completions(rng: Generator) -> Study:
    """Homes that are started in one quarter are finished over the next year or two."""
    n = length(rng, 100, 240) + BURN
    cycle = lfilter([1], [1, -1.1, 0.22], 0.09 * rng.standard_normal(n))
    starts = 3e4 * np.exp(cycle + 0.12 * season(rng, n, 4) + 0.06 * rng.standard_normal(n))
    finished = 0.96 * distributed(starts, 3, rng.uniform(0.7, 1.3))
    finished *= np.exp(0.07 * season(rng, n, 4) + 0.03 * ar(rng, n, 0.3))
    x, y = (np.round(assay(rng, v[BURN:], 0.025), -2) for v in (starts, finished))
    return Study(x, y, "x->y")


def ramp_queue(rng: Generator) -> Study:
    """Traffic passing a counter jams a bottleneck down the road when it exceeds its capacity."""
    days = int(rng.integers(7, 15))
    n, hours = 96 * days, np.arange(96 * days) % 96 / 4
    rush = np.exp(-(((hours - 8) / 1.5) ** 2)) + np.exp(-(((hours - 17) / 2) ** 2))
    usual = 60 + 250 * np.sin(np.pi * hours / 24) ** 2 + 230 * rush
    cars = tally(rng, usual * np.exp(0.12 * ar(rng, n, 0.85)), 0.04)
    capacity = rng.uniform(430, 480) * np.exp(0.04 * ar(rng, n, 0.7))
    surplus = np.cumsum(delayed(cars, 1) - capacity)
    queue = surplus - np.minimum.accumulate(surplus)
    minutes = 6 + delayed(cars, 1) / 300 + 15 * queue / capacity
    return Study(cars, np.round(assay(rng, minutes, 0.06), 1), "x->y")


def wages_and_prices(rng: Generator) -> Study:
    """Quarterly wages catch up with past inflation, and prices pass on past wage rises."""
    n = length(rng, 160, 300) + BURN
    wages, prices = rng.normal(0, [[1.1], [0.9]], (2, n))
    indexing, markup = rng.uniform(0.45, 0.6), rng.uniform(0.3, 0.42)
    for t in range(2, n):
        wages[t] += 0.25 * wages[t - 1] + indexing * (0.4 * prices[t - 1] + 0.6 * prices[t - 2])
        prices[t] += 0.45 * prices[t - 1] + markup * wages[t - 1]
    x, y = meter(rng, 4.5 + wages[BURN:], 0.2, 0.1), meter(rng, 3 + prices[BURN:], 0.1, 0.1)
    return Study(x, y, "both")


def congestion_control(rng: Generator) -> Study:
    """A video call fills a router's queue, and backs off when the delay grows."""
    n, backoff = length(rng, 400, 1400) + BURN, rng.uniform(0.1, 0.25)
    link = 5 * np.exp(0.12 * ar(rng, n, 0.7))
    scenes = np.exp(0.07 * ar(rng, n, 0.3))
    allowed, sent, wait = 5.0, np.full(n, 5.0), np.zeros(n)
    for t in range(1, n):
        allowed += 0.12 - backoff * allowed * expit((wait[t - 1] - 50) / 12)
        sent[t] = allowed * scenes[t]
        wait[t] = max(0.85 * wait[t - 1] + 25 * (sent[t - 1] - link[t]), 0)
    trip = 30 + wait[BURN:] + rng.exponential(3, n - BURN)
    return Study(meter(rng, sent[BURN:], 0.1, 0.01), np.round(trip), "both")


def seaside_shops(rng: Generator) -> Study:
    """Daily sales of ice cream and of sun cream both follow that day's crowd."""
    n = length(rng, 200, 1100)
    weekend = np.arange(n) % 7 >= 5
    crowd = 0.6 * season(rng, n, 365.25) + 0.4 * weekend + 0.35 * ar(rng, n, rng.uniform(0.4, 0.7))

    def sales(usual: float) -> Array:
        own = rng.uniform(0.05, 0.15) * ar(rng, n, 0.9)
        return tally(rng, usual * np.exp(rng.uniform(0.7, 1.3) * crowd + own), 0.12)

    return Study(sales(rng.uniform(80, 300)), sales(rng.uniform(6, 30)), "unclear")


def yearly_changes(rng: Generator) -> Study:
    """Two unrelated monthly indices, each published as its change on a year before."""
    n = length(rng, 120, 480)

    def change() -> Array:
        growth = 0.2 + 0.15 * ar(rng, n + 12, 0.95) + 0.3 * rng.standard_t(4, n + 12)
        index = np.cumsum(growth) + 0.15 * rng.standard_normal(n + 12)
        return np.round(index[12:] - index[:-12], 1)

    return Study(change(), change(), "none")


def holiday_searches(rng: Generator) -> Study:
    """Weekly searches for two unrelated things peak before Christmas, scaled to a top of 100."""
    n = length(rng, 260, 620)
    weeks = np.arange(n) + rng.uniform(0, 52)

    def interest() -> Array:
        year, week = np.divmod(weeks - rng.uniform(0, 3), 52.18)
        heights = rng.uniform(1, 4) * rng.lognormal(0, 0.2, 14)[year.astype(int)]
        peak = heights * np.exp(-(((week - 26) / rng.uniform(1.2, 3)) ** 2))
        news = relax((rng.random(n) < 0.01) * rng.exponential(2, n), 1)
        fashion = np.exp(np.cumsum(rng.normal(0.001, 0.015, n)))
        volume = assay(rng, fashion * (1 + peak + news), 0.06)
        return np.round(100 * volume / volume.max())

    return Study(interest(), interest(), "none")


def spare_parts(rng: Generator) -> Study:
    """Two firms' weekly orders for a part come rarely and in lots, over like product lives."""
    n = length(rng, 150, 500)
    age = np.arange(1, n + 1) / n

    def orders() -> Array:
        life = age / rng.uniform(0.25, 0.45)
        chance = 0.04 + rng.uniform(0.3, 0.55) * (life * np.exp(1 - life)) ** 2
        placed = rng.random(n) < chance * np.exp(0.3 * ar(rng, n, 0.8))
        return placed * rng.geometric(0.35, n) * rng.choice([1.0, 5, 10])

    return Study(orders(), orders(), "none")


FAMILIES = (
    tourist_arrivals, housing_completions, ramp_queue, wages_and_prices, congestion_control,
    seaside_shops, yearly_changes, holiday_searches, spare_parts,
)  # fmt: skip
