"""Blind families from economics, public health and politics."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from benchmarks.signals import YEAR, assay, relax, remember
from benchmarks.verdict.battery import BURN, Array, ar, length, season
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, distributed, tally


def weather_deaths(rng: Generator) -> Study:
    """A city's daily deaths rise just after heat, dip as the frail are gone, and trail the cold."""
    n = length(rng, 1100, 4400) + BURN
    winter = np.cos(2 * np.pi * (np.arange(n) / YEAR + rng.random()))
    air = 14 - 9 * winter + 3.3 * ar(rng, n, 0.9, -0.2)
    heat = delayed(np.maximum(air - rng.uniform(22, 24), 0), 1)
    risk = rng.uniform(0.025, 0.045) * (heat - 0.4 * distributed(heat, 3, 2))
    risk += 0.012 * distributed(np.maximum(12 - air, 0), 2, 3)
    risk += 0.06 * winter + 0.03 * ar(rng, n, 0.97) - 2e-5 * np.arange(n)
    deaths = tally(rng, rng.uniform(40, 160) * np.exp(risk[BURN:]), 0.03)
    return Study(np.round(air[BURN:] + rng.normal(0, 0.4, n - BURN), 1), deaths, "x->y")


def churn_and_defects(rng: Generator) -> Study:
    """Lines changed in a program each week bring bug reports from a growing body of users."""
    n, finding = length(rng, 160, 520) + BURN, rng.uniform(0.8, 1.8)
    release = np.arange(n) % rng.choice([6, 8, 13]) == 0
    changed = 2000 * np.exp(0.4 * ar(rng, n, 0.8) + 0.7 * rng.standard_normal(n) + 0.6 * release)
    faults = distributed((changed / 2000) ** 0.8, 1.5, finding)
    users = np.exp(rng.uniform(0.3, 1.2) * np.linspace(0, 1, n - BURN))
    rate = rng.uniform(8, 20) * users * (0.4 + faults[BURN:]) * np.exp(0.1 * ar(rng, n - BURN, 0.8))
    return Study(np.round(assay(rng, changed[BURN:], 0.3)), tally(rng, rate, 0.12), "x->y")


def pantry_loading(rng: Generator) -> Study:
    """A trial's random discounts lift each shop's sales that week, and full cupboards cut them."""
    shops, weeks = int(rng.integers(5, 13)), int(rng.integers(52, 105))
    shape = (weeks, shops)
    cut = (rng.random(shape) < 0.2) * rng.choice([0.1, 0.2, 0.3, 0.4], shape)
    stocked = remember(np.vstack([np.zeros(shops), cut[:-1]]), rng.uniform(0.3, 0.6))
    lift = rng.uniform(1.8, 3) * (cut - rng.uniform(0.2, 0.35) * stocked)
    custom = 0.12 * season(rng, weeks, 52.18)[:, None] + remember(rng.normal(0, 0.08, shape), 0.7)
    sold = tally(rng, rng.lognormal(4, 0.5, shops) * np.exp(lift + custom), 0.12)
    price, groups = np.round(4.99 * (1 - cut), 2), np.repeat(np.arange(shops), weeks)
    return Study(price.T.ravel(), sold.T.ravel(), "x->y", groups=groups, inputs="x")


def outbreak_caution(rng: Generator) -> Study:
    """Going out spreads an infection, and news of last week's cases keeps people at home."""
    n = length(rng, 90, 170) + 30
    fear, mixing = rng.uniform(0.04, 0.07), rng.uniform(1.2, 2)
    outings, strains = 0.05 * ar(rng, n, 0.5), 0.07 * ar(rng, n, 0.4)
    infected, reported = np.zeros(n), rng.normal(0, rng.uniform(0.03, 0.08), n)
    for t in range(1, n):
        outings[t] += 0.3 * outings[t - 1] - 2 * fear * reported[t - 1]
        infected[t] = 0.97 * infected[t - 1] + mixing * outings[t - 1] + strains[t]
        reported[t] += infected[t]
    mobility = np.round(80 * np.exp(outings[30:]) - 100 + rng.normal(0, 0.8, n - 30))
    return Study(mobility, tally(rng, rng.uniform(800, 9000) * np.exp(reported[30:]), 0.01), "both")


def open_fishery(rng: Generator) -> Study:
    """Boats join a fishery after a rich year and thin the stock, which a yearly survey weighs."""
    n, growth = length(rng, 60, 100) + 30, rng.uniform(0.8, 1.2)
    entry = rng.uniform(0.25, 0.4)
    spawning, fuel = 0.1 * ar(rng, n, 0.2), 0.11 * ar(rng, n, 0.1)
    stock, effort = np.full(n, 0.35), np.full(n, 0.65 * growth)
    for t in range(1, n):
        stock[t] = stock[t - 1] * np.exp(growth * (1 - stock[t - 1]) - effort[t - 1] + spawning[t])
        profit = np.log(stock[t - 1] / 0.35)
        idle = 0.2 * np.log(effort[t - 1] / (0.65 * growth))
        effort[t] = effort[t - 1] * np.exp(entry * profit - idle + fuel[t])
    x, y = assay(rng, 9000 * effort[30:], 0.04), assay(rng, 400 * stock[30:], 0.12)
    return Study(np.round(x, -1), np.round(y, 1), "both")


def border_reprisals(rng: Generator) -> Study:
    """Two sides answer each other's daily attacks, one fast and one slowly, and some go unseen."""
    n = length(rng, 900, 2500) + BURN
    fading = np.array([rng.uniform(0.1, 0.4), rng.uniform(0.6, 0.8)])
    revenge = rng.uniform([0.3, 0.35], [0.45, 0.5])
    tension = rng.uniform(0.2, 0.7, 2) * np.exp(0.25 * np.c_[ar(rng, n, 0.99), ar(rng, n, 0.99)])
    attacks, grudge = np.zeros((n, 2), dtype=int), np.zeros(2)
    for t in range(1, n):
        for side in range(2):
            grudge[side] += (1 - fading[side]) * (attacks[t - 1, 1 - side] - grudge[side])
            rate = tension[t, side] + 0.2 * attacks[t - 1, side] + revenge[side] * grudge[side]
            attacks[t, side] = rng.poisson(rate)
    x, y = rng.binomial(attacks[BURN:], rng.uniform(0.7, 0.95, 2)).T.astype(float)
    return Study(x, y, "both")


def storm_claims(rng: Generator) -> Study:
    """An insurer's weekly claims on roofs and on cars both soar in the week of a storm."""
    n = length(rng, 200, 800)
    gusts = np.exp(0.12 * season(rng, n, 52.18) + 0.25 * ar(rng, n, 0.25))

    def claims(usual: float, fragility: float) -> Array:
        policies = np.exp(np.cumsum(rng.normal(0.0005, 0.008, n)) + 0.08 * ar(rng, n, 0.6))
        damage = fragility * np.maximum(gusts - rng.uniform(0.9, 1.1), 0) ** rng.uniform(1.5, 2.5)
        return tally(rng, usual * policies * (1 + damage * rng.lognormal(0, 0.3, n)), 0.08)

    roofs = claims(rng.uniform(15, 80), rng.uniform(10, 30))
    return Study(roofs, claims(rng.uniform(100, 500), rng.uniform(1.5, 4)), "unclear")


def payday_tills(rng: Generator) -> Study:
    """Daily takings in two far towns swell at each month's start and before each Sunday."""
    n = length(rng, 240, 1100)
    dates = np.datetime64("2012-01-01") + rng.integers(2000) + np.arange(n)
    day = (dates - dates.astype("datetime64[M]")).astype(int)
    weekday = (dates.astype(int) + 3) % 7

    def takings() -> Array:
        flush = rng.uniform(0.2, 0.5) * np.exp(-day / rng.uniform(2, 6))
        week = rng.normal([-0.1, -0.12, -0.08, 0, 0.2, 0.3, -0.3], 0.06)[weekday]
        trade = np.cumsum(rng.normal(3e-4, 0.004, n)) + 0.09 * ar(rng, n, 0.4)
        return np.round(rng.uniform(2e3, 2e4) * np.exp(flush + week + trade), 2)

    return Study(takings(), takings(), "none")


def year_to_date(rng: Generator) -> Study:
    """Two far councils publish monthly spending as a total that starts again each January."""
    years = int(rng.integers(6, 21))
    n, december = 12 * years, np.arange(12 * years) % 12 == 11

    def total() -> Array:
        budget = np.repeat(np.exp(np.cumsum(rng.normal(0.04, 0.05, years))), 12)
        works = relax((rng.random(n) < 0.06) * rng.exponential(1.5, n), 1)
        usual = (1 + rng.uniform(0.4, 1.5) * december) * np.exp(0.15 * ar(rng, n, 0.3))
        spent = rng.uniform(200, 3000) * budget * (usual + works)
        return np.round(spent.reshape(years, 12).cumsum(axis=1).ravel())

    return Study(total(), total(), "none")


FAMILIES = (
    weather_deaths, churn_and_defects, pantry_loading, outbreak_caution, open_fishery,
    border_reprisals, storm_claims, payday_tills, year_to_date,
)  # fmt: skip
