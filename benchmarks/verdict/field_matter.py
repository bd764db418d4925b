"""Further families from the earth sciences, physics and engineering."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.random import Generator
from scipy.signal import lfilter

from benchmarks.signals import assay, meter, relax
from benchmarks.verdict.battery import BURN, Array, ar, length, season
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, distributed, tally, with_outages


def barometric_well(rng: Generator) -> Study:
    """Air pressure pushes a well down until it leaks through the soil, beside the earth tide."""
    n = length(rng, 500, 2200) + BURN
    hours = np.arange(n)
    air = 9 * relax(ar(rng, n, 0.98), 4) + 0.5 * np.sin(2 * np.pi * hours / 12)
    load = air - rng.uniform(0.5, 0.9) * relax(air, rng.uniform(10, 40))
    level = -rng.uniform(0.5, 0.9) * relax(delayed(load, 1), rng.uniform(0.5, 2))
    level += 0.5 * np.sin(2 * np.pi * (hours / 12.42 + rng.random()))
    level += np.cumsum(rng.normal(-0.005, 0.06, n)) + rng.normal(0, 0.08, n)
    logged = with_outages(rng, np.round(850 + level[BURN:], 1), 1, 48)
    return Study(meter(rng, 1012 + air[BURN:], 0.01, 0.1), logged, "x->y")


def induced_quakes(rng: Generator) -> Study:
    """Monthly waste water raises the pore pressure on a fault, whose quakes have aftershocks."""
    n = length(rng, 140, 320) + BURN
    injected = np.exp(0.5 * ar(rng, n, 0.85)) * np.where(rng.random(n) < 0.06, 0.1, 1)
    pressure = distributed(injected, 2, rng.uniform(0.7, 1.6))
    quakes = tally(rng, 0.5 + rng.uniform(5, 15) * pressure ** rng.uniform(1.3, 2), 0.2)
    for t in range(1, n):
        quakes[t] += rng.poisson(0.25 * quakes[t - 1])
    return Study(np.round(assay(rng, 300 * injected[BURN:], 0.05)), quakes[BURN:], "x->y")


def watch_crystal(rng: Generator) -> Study:
    """A tuning-fork crystal in a box slows by the square of the room's distance from 25 degrees."""
    n = length(rng, 400, 1400) + BURN
    room = rng.uniform(21, 25) + 1.5 * season(rng, n, 96) + 2 * ar(rng, n, 0.96)
    inside = 25 + relax(delayed(room, 1) - 25, rng.uniform(1, 4))
    ageing = 0.15 * np.log1p(np.arange(n) / 200) + 0.04 * ar(rng, n, 0.98)
    offset = 12 - 0.034 * (inside - 25) ** 2 + ageing + rng.normal(0, 0.03, n)
    return Study(meter(rng, room[BURN:], 0.04, 0.0625), np.round(offset[BURN:], 3), "x->y")


@njit(cache=True)
def _snap(force: Array, damping: float, dt: float) -> Array:
    path, place, speed = np.empty_like(force), 1.0, 0.0
    for t in range(len(force)):
        path[t] = place
        speed += dt * (place - place**3 - damping * speed + force[t])
        place += dt * speed
    return path


def buckled_beam(rng: Generator) -> Study:
    """A shaker's rumble throws a buckled beam between its two wells, as in Duffing's equation."""
    n = 10 * (length(rng, 600, 3000) + BURN)
    force = rng.uniform(0.25, 0.45) * relax(ar(rng, n, 0.93), 5)
    strain = _snap(force + 0.15 * rng.standard_normal(n), rng.uniform(0.15, 0.35), 0.06)
    x, y = (meter(rng, v[10 * BURN :: 10], 0.05) for v in (force, strain))
    return Study(x, y, "x->y")


def jet_and_eddies(rng: Generator) -> Study:
    """Lorenz and Hartmann's daily model: eddies push the jet, and the jet steers the eddies."""
    n, drag, steering = length(rng, 900, 2500) + BURN, rng.uniform(7, 11), rng.uniform(0.05, 0.08)
    storms = lfilter([1], [1, -0.5, 0.25], rng.standard_normal(n))
    other, jet, eddies = 0.4 * rng.standard_normal(n), np.zeros(n), np.zeros(n)
    for t in range(1, n):
        jet[t] = (1 - 1 / drag) * jet[t - 1] + eddies[t - 1] + other[t]
        eddies[t] = storms[t] + steering * jet[t - 1]
    return Study(meter(rng, eddies[BURN:], 0.15), meter(rng, jet[BURN:], 0.05), "both")


def stream_solutes(rng: Generator) -> Study:
    """Calcium and silica in weekly samples are both diluted by that day's flow."""
    n = length(rng, 150, 700)
    flow = np.exp(0.6 * season(rng, n, 52.18) + 0.7 * ar(rng, n, 0.5)) + rng.gamma(0.2, 3, n)
    missed = rng.random(n) < 0.04

    def solute(typical: float) -> Array:
        source = typical * np.exp(rng.uniform(0.03, 0.08) * ar(rng, n, rng.uniform(0.5, 0.9)))
        found = assay(rng, source * flow ** -rng.uniform(0.12, 0.35), rng.uniform(0.02, 0.07))
        return np.where(missed, np.nan, np.round(found, 1))

    return Study(solute(24), solute(9), "unclear")


def stars_through_cirrus(rng: Generator) -> Study:
    """A bright star and a faint one on the same frames dim with the same air and cloud."""
    n = length(rng, 200, 900)
    airmass = 1 / np.cos(np.linspace(-rng.uniform(0.3, 1), rng.uniform(0.5, 1.1), n))
    cloud = 0.03 * np.exp(0.8 * ar(rng, n, rng.uniform(0.7, 0.95)))

    def star(photons: float) -> Array:
        clear = np.exp(-airmass * (rng.uniform(0.1, 0.2) + cloud) + 0.004 * ar(rng, n, 0.9))
        return tally(rng, photons * clear, 0.004)

    return Study(star(rng.uniform(3e4, 2e5)), star(rng.uniform(2e3, 1e4)), "unclear")


@njit(cache=True)
def _colpitts(state: Array, gains: Array, coupling: float, n: int) -> Array:
    path, dt, quality = np.empty((n, 2)), 0.02, 1.4
    for t in range(n):
        for _ in range(30):
            upper_gap, lower_gap = state[0, 1] - state[0, 0], state[1, 1] - state[1, 0]
            for i in range(2):
                pull, rate = coupling * (1 - 2 * i), 2 * gains[i] / quality
                upper, lower, current = state[0, i], state[1, i], state[2, i]
                upper += dt * (rate * (1 - np.exp(-lower) + current) + pull * upper_gap)
                lower += dt * (rate * current + pull * lower_gap)
                current -= dt * ((upper + lower) / (2 * rate) + current / quality)
                state[0, i], state[1, i], state[2, i] = upper, lower, current
        path[t] = state[0]
    return path


def locked_colpitts(rng: Generator) -> Study:
    """Two nearly equal chaotic Colpitts oscillators, tied by resistors until they move as one."""
    n, gains = length(rng, 500, 1500), rng.uniform(3, 4.2) * rng.normal(1, 0.005, 2)
    volts = _colpitts(rng.normal(0, 0.3, (3, 2)), gains, rng.uniform(0.6, 1.5), n + 300)[300:]
    return Study(meter(rng, volts[:, 0], 0.02), meter(rng, volts[:, 1], 0.02), "synchronized")


def fading_batteries(rng: Generator) -> Study:
    """Cells in two laboratories lose capacity by the cycle, and win some back after each rest."""
    n = length(rng, 150, 900)
    age = np.arange(n) / n

    def capacity() -> Array:
        fade = rng.uniform(0.05, 0.12) * age**0.5 + rng.uniform(0.03, 0.2) * age**4
        rests = (rng.random(n) < 0.04) * rng.exponential(0.012, n)
        regained = lfilter([1], [1, -rng.uniform(0.75, 0.9)], rests)
        health: Array = 1 - fade + regained + 0.0015 * ar(rng, n, 0.5)
        return np.round(2 * health, 4)

    return Study(capacity(), capacity(), "none")


def two_refrigerators(rng: Generator) -> Study:
    """Refrigerators of one make in two homes cycle on their thermostats at nearly one rate."""
    n, leak = length(rng, 500, 1450), rng.uniform(0.006, 0.012)

    def logged() -> Array:
        warming = leak * rng.uniform(0.95, 1.05) * (1 + 0.05 * ar(rng, n, 0.98))
        doors = (rng.random(n) < 0.01) * rng.exponential(0.7, n)
        air, cooling = np.full(n, rng.uniform(3, 5)), False
        for t in range(1, n):
            cooling = air[t - 1] > (3 if cooling else 5)
            air[t] = air[t - 1] + warming[t] * (21 - air[t - 1] - 45 * cooling) + doors[t]
        return meter(rng, 4 + relax(air - 4, 1.5), 0.04, 0.1)

    return Study(logged(), logged(), "none")


def flare_stars(rng: Generator) -> Study:
    """Two spotted stars flare on their own, seen by one satellite with the same breaks."""
    n = length(rng, 700, 2400)
    breaks = with_outages(rng, np.zeros(n), 3, 32)

    def flux() -> Array:
        spots = 0.01 * season(rng, n, rng.uniform(40, 250)) * (1 + 0.3 * ar(rng, n, 0.999))
        onsets = (rng.random(n) < 0.012) * 0.01 * (1 + rng.pareto(1.3, n))
        flares = lfilter([1], [1, -rng.uniform(0.5, 0.8)], onsets)
        return tally(rng, rng.uniform(5e4, 4e5) * (1 + spots + flares), 0.001) + breaks

    return Study(flux(), flux(), "none")


def censored_nitrate(rng: Generator) -> Study:
    """Monthly nitrate in lakes of two continents falls below the detection limit each summer."""
    n = length(rng, 120, 420)
    months = np.arange(n)

    def reported() -> Array:
        uptake = rng.uniform(0.8, 1.5) * np.cos(2 * np.pi * (months - rng.uniform(0, 2)) / 12)
        cleanup = rng.uniform(0.3, 1.5) * months / n
        nitrate = assay(rng, 0.4 * np.exp(uptake - cleanup + 0.5 * ar(rng, n, 0.6)), 0.1)
        limit = np.where(months < rng.uniform(0.3, 0.7) * n, 0.2, 0.05)
        return np.round(np.where(nitrate < limit, limit / 2, nitrate), 3)

    return Study(reported(), reported(), "none")


FAMILIES = (
    barometric_well, induced_quakes, watch_crystal, buckled_beam, jet_and_eddies, stream_solutes,
    stars_through_cirrus, locked_colpitts, fading_batteries, two_refrigerators, flare_stars,
    censored_nitrate,
)  # fmt: skip
