"""Blind families from the earth sciences, physics and engineering."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from benchmarks.signals import YEAR, assay, meter, power_law, relax, remember, resonance
from benchmarks.verdict.battery import BURN, Array, ar, length, season
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, distributed, with_outages


def creeping_slope(rng: Generator) -> Study:
    """Daily rain soaks down to a landslide's base, and a wire logs how far it has slid in all."""
    n, soaking = length(rng, 400, 1500) + BURN, rng.uniform(1.5, 4)
    wet = rng.random(n) < expit(-0.9 + 0.6 * season(rng, n, YEAR) + ar(rng, n, 0.6))
    rain = wet * rng.gamma(0.8, 11, n)
    head = distributed(rain, 1.5, soaking)
    speed = 0.05 + 0.08 * np.maximum(head - rng.uniform(1, 3), 0) ** 1.3
    slid = np.cumsum((speed * np.exp(0.35 * ar(rng, n, 0.85)))[BURN:])
    wire = slid + 0.3 * season(rng, n - BURN, YEAR) + rng.normal(0, 0.12, n - BURN)
    gauged = 0.2 * np.round(assay(rng, rain[BURN:], 0.25) / 0.2)
    return Study(gauged, with_outages(rng, np.round(wire, 1), 1, 16), "x->y")


def satellite_drag(rng: Generator) -> Study:
    """The turning sun's daily output swells the upper air, as do storms, and slows a satellite."""
    n, lag = length(rng, 300, 1400) + BURN, int(rng.integers(1, 3))
    cycle = 1 + 0.5 * np.sin(2 * np.pi * (np.arange(n) / 4000 + rng.random()))
    regions = 0.22 * resonance(rng, n, 27, 0.95) + 0.08 * ar(rng, n, 0.7)
    flux = 68 + 65 * cycle * np.exp(regions)
    storms = remember((rng.random(n) < 0.05) * rng.exponential(0.25, n), 0.5)
    heating = rng.uniform(0.9, 1.5) * relax(np.log(delayed(flux, lag) / 130), 1)
    density = np.exp(heating + storms + 0.12 * season(rng, n, YEAR / 2) + 0.06 * ar(rng, n, 0.9))
    decay = assay(rng, 40 * density[BURN:], 0.06)
    return Study(np.round(assay(rng, flux[BURN:], 0.015), 1), np.round(decay, 1), "x->y")


def xenon_poison(rng: Generator) -> Study:
    """A reactor follows orders hour by hour, and its xenon first moves against the power."""
    n, burnup = length(rng, 300, 1200) + BURN, rng.uniform(0.12, 0.25)
    orders = np.cumsum(rng.random(n) < rng.uniform(0.06, 0.15))
    power = relax(rng.choice([0.4, 0.6, 0.8, 1, 1, 1], n + 1)[orders], 0.7)
    iodine, xenon = relax(power, 9.5), np.ones(n)
    for t in range(1, n):
        born = (0.075 + burnup) * (0.95 * iodine[t - 1] + 0.05 * power[t - 1])
        xenon[t] = xenon[t - 1] + born - (0.075 + burnup * power[t - 1]) * xenon[t - 1]
    balance = 2800 * xenon + 0.12 * np.arange(n) + 60 * ar(rng, n, 0.95) + rng.normal(0, 35, n)
    return Study(meter(rng, 100 * power[BURN:], 0.04, 0.1), np.round(balance[BURN:]), "x->y")


def salt_wedge(rng: Generator) -> Study:
    """Floods flush the salt from an estuary fast, and it creeps back under tide and wind."""
    n, lag = length(rng, 300, 1300) + BURN, int(rng.integers(1, 4))
    floods = remember((rng.random(n) < 0.07) * rng.exponential(1.5, n), rng.uniform(0.75, 0.9))
    river = np.exp(0.4 * season(rng, n, YEAR) + 0.15 * ar(rng, n, 0.9)) * (0.6 + floods)
    arriving, reach = delayed(river, lag), np.ones(n)
    for t in range(1, n):
        rate = 1 - np.exp(-0.2 * arriving[t])
        reach[t] = reach[t - 1] + rate * (arriving[t] ** (-1 / 3) - reach[t - 1])
    sea = 0.07 * season(rng, n, 14.77) + rng.uniform(0.04, 0.09) * ar(rng, n, 0.6)
    salt = 33 * expit(5 * (reach + sea - rng.uniform(0.9, 1.2)))
    sonde = with_outages(rng, meter(rng, salt[BURN:], 0.06, 0.1), 2, 14)
    return Study(np.round(assay(rng, 180 * river[BURN:], 0.06)), sonde, "x->y")


def volcanic_summers(rng: Generator) -> Study:
    """Rare eruptions, read from the sulphate in yearly ice layers, cool the next few summers."""
    n = length(rng, 400, 2000)
    erupted = (rng.random(n) < 0.05) * rng.lognormal(0, 0.8, n)
    veil = remember(erupted, 0.3)
    cooling = rng.uniform(0.5, 0.9) * relax(delayed(veil, 1) ** 0.8, rng.uniform(0.8, 2))
    summers = 0.25 * power_law(rng, n, 0.7) - cooling + rng.normal(0, 0.15, n)
    sulphate = 25 * np.exp(0.22 * ar(rng, n, 0.3)) + 60 * veil * rng.lognormal(0, 0.3, n)
    return Study(np.round(sulphate, 1), np.round(summers, 2), "x->y")


def singing_flame(rng: Generator) -> Study:
    """A turbulent flame feeds a duct's tone, which shakes the flame part of a period later."""
    n, period = length(rng, 1000, 4000) + BURN, rng.uniform(10, 16)
    lag, answer, radius = round(0.75 * period) - 1, rng.uniform(0.4, 0.9), rng.uniform(0.92, 0.96)
    heat, sound = 0.8 * ar(rng, n, 0.6), 0.08 * rng.standard_normal(n)
    turn = 2 * radius * np.cos(2 * np.pi / period)
    for t in range(lag + 1, n):
        heat[t] += answer * np.tanh(2 * (sound[t - lag] - sound[t - lag - 1]))
        sound[t] += turn * sound[t - 1] - radius**2 * sound[t - 2]
        sound[t] += 0.12 * (heat[t - 1] - heat[t - 2])
    glow = meter(rng, np.exp(0.2 * heat[BURN:]), 0.4, 0.002)
    return Study(glow, meter(rng, 200 * sound[BURN:], 0.06, 1), "both")


def soil_and_showers(rng: Generator) -> Study:
    """Afternoon showers wet the next morning's soil, and moist soil makes more showers likely."""
    summers, days = int(rng.integers(10, 26)), 92
    shape, recycling = (days + 30, summers), rng.uniform(2.5, 4)
    weather = remember(rng.normal(0, 0.5, shape), 0.5)
    chance, depth = rng.random(shape), rng.gamma(0.9, 9, shape)
    drying = rng.uniform(0.07, 0.12) * rng.lognormal(0, 0.3, shape)
    soil, rain = np.full(shape, 0.3), np.zeros(shape)
    for t in range(1, len(soil)):
        left = soil[t - 1] * (1 - drying[t])
        soil[t] = left + (1 - left) * (1 - np.exp(-rain[t - 1] / 55))
        rain[t] = depth[t] * (chance[t] < expit(weather[t] - 1 + recycling * (soil[t - 1] - 0.3)))
    gauge = np.round(assay(rng, rain[30:].T.ravel(), 0.4), 1)
    probe = meter(rng, 0.08 + 0.35 * soil[30:].T.ravel(), 0.15, 0.001)
    return Study(gauge, probe, "both", groups=np.repeat(np.arange(summers), days))


def geodetic_stations(rng: Generator) -> Study:
    """Two receivers' daily heights share that day's orbit error, over their own drift and jumps."""
    n = length(rng, 500, 3000)
    orbit = 2.5 * power_law(rng, n, rng.uniform(0.4, 0.9))

    def height() -> Array:
        ground = rng.normal(0, 2) * np.arange(n) / YEAR + rng.uniform(1, 3) * season(rng, n, YEAR)
        antennas = np.cumsum((rng.random(n) < 0.001) * rng.normal(0, 8, n))
        own = 1.5 * power_law(rng, n, 1) + rng.uniform(0.8, 2) * rng.standard_t(5, n)
        solved = ground + antennas + own + rng.uniform(0.8, 1.2) * orbit
        return with_outages(rng, np.round(solved, 1), 2, 20)

    return Study(height(), height(), "unclear")


def far_snowpacks(rng: Generator) -> Study:
    """Weekly snow on two continents piles up storm by storm and is gone by summer, a few times."""
    n = length(rng, 150, 520)
    weeks = np.arange(n)

    def pillow() -> Array:
        winter = np.sin(2 * np.pi * (weeks - rng.uniform(2, 6)) / 52.18)
        air = rng.uniform(1, 4) - 10 * winter + 2.5 * ar(rng, n, 0.3)
        fallen = rng.gamma(0.9, rng.uniform(20, 45), n) * np.exp(0.3 * ar(rng, n, 0.9))
        gained = np.cumsum(fallen * expit(1 - air) - 16 * np.maximum(air, 0))
        water = gained - np.minimum.accumulate(np.minimum(gained, 0))
        return 2.54 * np.round(assay(rng, water, 0.02) / 2.54)

    return Study(pillow(), pillow(), "none")


def pulsar_residuals(rng: Generator) -> Study:
    """Two pulsars' spins wander, and removing a parabola from each leaves like slow waves."""
    n = length(rng, 100, 400)
    epochs = np.linspace(-1, 1, n)
    precision = np.where(epochs < rng.uniform(-0.4, 0.4), 1, 0.4)

    def residuals() -> Array:
        phase = np.cumsum(np.cumsum(ar(rng, n, rng.uniform(0, 0.9))))
        left = phase - np.polyval(np.polyfit(epochs, phase, 2), epochs)
        error = rng.uniform(0.03, 0.25) * precision * rng.lognormal(0, 0.4, n)
        return np.round(50 * (left / left.std() + error * rng.standard_normal(n)), 2)

    return Study(residuals(), residuals(), "none")


def backwashed_filters(rng: Generator) -> Study:
    """Sand filters in two far waterworks clog hour by hour, and timers wash both equally often."""
    n, run = length(rng, 300, 1500), int(rng.choice([24, 36, 48, 72]))
    hours = np.arange(n)

    def head_loss() -> Array:
        since = (hours + rng.integers(0, 7)) % run
        silt = np.cumsum(np.exp(0.35 * ar(rng, n, 0.98) + 0.2 * rng.standard_normal(n))) / run
        caught = silt - silt[np.maximum(hours - since, 0)]
        demand = 1 + 0.08 * np.sin(2 * np.pi * (hours - rng.uniform(5, 9)) / 24)
        fouling = 0.3 + rng.uniform(0, 0.15) * hours / n
        return meter(rng, demand * (fouling + caught ** rng.uniform(1, 1.5)), 0.04, 0.01)

    return Study(head_loss(), head_loss(), "none")


FAMILIES = (
    creeping_slope, satellite_drag, xenon_poison, salt_wedge, volcanic_summers, singing_flame,
    soil_and_showers, geodetic_stations, far_snowpacks, pulsar_residuals, backwashed_filters,
)  # fmt: skip
