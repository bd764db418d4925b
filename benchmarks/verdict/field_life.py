"""Further families from ecology and physiology."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

from benchmarks.signals import assay, meter, relax
from benchmarks.verdict.battery import BURN, Array, ar, length
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, tally, with_outages


def sap_flow(rng: Generator) -> Study:
    """Dry air draws water through closing stomata, and the stem's store delays it, half-hourly."""
    n = length(rng, 480, 1900) + BURN
    day = np.sin(2 * np.pi * (np.arange(n) / 48 + rng.random()))
    deficit = np.exp(0.6 * day + 0.35 * ar(rng, n, 0.99) + 0.15 * ar(rng, n, 0.8))
    drawn = deficit / (1 + deficit / rng.uniform(1.5, 4)) * expit(1 + 3 * day)
    flow = 20 * relax(delayed(drawn, 1), rng.uniform(1, 3)) * np.exp(0.08 * ar(rng, n, 0.97))
    probe = with_outages(rng, meter(rng, flow[BURN:], 0.04, 0.01), 2, 30)
    return Study(meter(rng, deficit[BURN:], 0.04, 0.01), probe, "x->y")


def mast_years(rng: Generator) -> Study:
    """Beeches seed heavily when last summer was warmer than the one before it."""
    n = length(rng, 60, 110) + 2
    summer = 16 + rng.uniform(0, 0.015) * np.arange(n) + 0.9 * ar(rng, n, 0.15)
    cue = summer[1:-1] - summer[:-2]
    crop = rng.uniform(200, 900) * expit(rng.uniform(1, 1.8) * cue - 1.5)
    return Study(meter(rng, summer[2:], 0.15, 0.1), tally(rng, crop, 0.5), "x->y")


def pupil_reflex(rng: Generator) -> Study:
    """A screen steps in brightness, and the pupil shrinks fast and widens slowly, at 10 Hz."""
    n = length(rng, 600, 1500) + BURN
    held = np.cumsum(rng.random(n) < rng.uniform(0.04, 0.12))
    screen = rng.choice([5.0, 15, 40, 100, 250], n + 1)[held]
    target = 4.9 - 3 * np.tanh(0.4 * np.log10(delayed(screen, int(rng.integers(2, 4)))))
    pupil, shrink, widen = target.copy(), rng.uniform(0.2, 0.4), rng.uniform(0.04, 0.1)
    for t in range(1, n):
        gap = target[t] - pupil[t - 1]
        pupil[t] = pupil[t - 1] + gap * (widen if gap > 0 else shrink)
    pupil += rng.uniform(0.1, 0.25) * relax(ar(rng, n, 0.95), 4)
    seen = with_outages(rng, meter(rng, pupil[BURN:], 0.08, 0.01), n // 100, 3)
    return Study(screen[BURN:], seen, "x->y", inputs="x")


def training_fatigue(rng: Generator) -> Study:
    """Banister's model: athletes follow a plan, and each session tires them, then adds fitness."""
    athletes, days = rng.integers(6, 13), rng.integers(50, 100)
    loads, jumps = [], []
    for _ in range(athletes):
        n = int(days) + BURN
        load = rng.gamma(4, rng.uniform(70, 130), n) * (rng.random(n) < 0.7)
        done = delayed(load, 1) / 300
        form = relax(done, 40) - rng.uniform(1.5, 2.5) * relax(done, rng.uniform(2, 6))
        jump = rng.normal(42, 4) + 1.5 * form + 1.1 * ar(rng, n, 0.3)
        loads.append(np.round(load[BURN:], -1))
        jumps.append(np.where(rng.random(days) < 0.04, np.nan, np.round(jump[BURN:], 1)))
    groups = np.repeat(np.arange(athletes), days)
    return Study(np.concatenate(loads), np.concatenate(jumps), "x->y", groups=groups)


def flour_beetles(rng: Generator) -> Study:
    """The larva-pupa-adult model in replicate jars: larvae mature, and adults lay and eat eggs."""
    jars, fortnights = rng.integers(6, 11), rng.integers(35, 60)
    eggs, death = rng.uniform(6, 11), rng.uniform(0.3, 0.7)
    larvae, pupae, adults = np.full(jars, 70.0), np.full(jars, 35.0), np.full(jars, 64.0)
    counts = np.empty((2, jars, fortnights + 10))
    for t in range(fortnights + 10):
        laid = eggs * adults * np.exp(-0.012 * larvae - 0.011 * adults)
        emerged = pupae * np.exp(-0.0047 * adults)
        luck = rng.lognormal(0, [[0.25], [0.1], [0.12]], (3, jars))
        larvae, pupae, adults = luck * [laid, 0.8 * larvae, emerged + (1 - death) * adults]
        counts[:, :, t] = larvae, adults
    x, y = np.round(assay(rng, counts[:, :, 10:].ravel(), 0.04)).reshape(2, -1)
    return Study(x, y, "both", groups=np.repeat(np.arange(jars), fortnights))


def stress_hormones(rng: Generator) -> Study:
    """Pulses of ACTH release cortisol, which damps the next pulses, sampled every ten minutes."""
    n, brake = length(rng, 288, 576) + BURN, rng.uniform(1.5, 2.5)
    clock = np.exp(0.5 * np.sin(2 * np.pi * (np.arange(n) / 144 + rng.random())))
    bursts, gland = clock * rng.gamma(1.2, 1, n), np.exp(0.25 * ar(rng, n, 0.4))
    acth, cortisol, kept = np.ones(n), np.ones(n), rng.uniform(0.8, 0.88)
    for t in range(2, n):
        acth[t] = 0.5 * acth[t - 1] + bursts[t] / (1 + cortisol[t - 2] ** (2 * brake))
        released = 2 * gland[t] * acth[t - 1] / (1 + acth[t - 1])
        cortisol[t] = kept * cortisol[t - 1] + (1 - kept) * 1.3 * released
    x, y = assay(rng, 25 * acth[BURN:], 0.07), assay(rng, 250 * cortisol[BURN:], 0.04)
    return Study(np.round(x, 1), np.round(y), "both")


def tapping_duet(rng: Generator) -> Study:
    """Two people tap together, and each corrects the next interval by the last asynchrony."""
    n, gains = length(rng, 250, 700), rng.uniform(0.3, 0.55, 2)
    clocks = rng.uniform(10, 20, (2, 1)) * rng.standard_normal((2, n))
    motor = rng.uniform(3, 7) * np.diff(rng.standard_normal((2, n + 1)))
    own = 500 + clocks + motor + [5 * ar(rng, n, 0.97), 5 * ar(rng, n, 0.97)]
    lead = lfilter([0, 1], [1, gains.sum() - 1], own[0] - own[1])
    return Study(np.round(own[0] - gains[0] * lead), np.round(own[1] + gains[1] * lead), "both")


def twin_reporters(rng: Generator) -> Study:
    """Two equally stable fluorescent proteins share each cell's supply of ribosomes."""
    cells, frames, life = rng.integers(6, 16), rng.integers(50, 100), rng.uniform(2, 5)
    n = int(cells * (frames + BURN))
    supply = np.exp(0.3 * ar(rng, n, rng.uniform(0.6, 0.9)))

    def glow() -> Array:
        shape = rng.uniform(5, 15)
        protein = relax(supply * rng.gamma(shape, 1 / shape, n), life)
        filmed = protein.reshape(cells, -1)[:, BURN:].ravel()
        return tally(rng, rng.uniform(500, 4000) * filmed, 0.02)

    return Study(glow(), glow(), "unclear", groups=np.repeat(np.arange(cells), frames))


@njit(cache=True)
def _sleep(pressure: float, cycles: Array, arousals: Array) -> Array:
    power, level = np.empty(len(cycles)), 0.05
    for t in range(len(cycles)):
        deep = cycles[t] % 1 < 0.75 and not arousals[t]
        level += 0.06 * (pressure - level) if deep else 0.45 * (0.05 - level)
        pressure -= 0.0025 * level
        power[t] = level
    return power


def separate_sleepers(rng: Generator) -> Study:
    """Two strangers' slow-wave power, by epoch from lights out, in fading 90-minute cycles."""
    n = length(rng, 780, 960)

    def power() -> Array:
        cycles = np.cumsum(np.exp(0.25 * ar(rng, n, 0.99))) / rng.uniform(160, 210)
        return assay(rng, 900 * _sleep(rng.uniform(0.7, 1.3), cycles, rng.random(n) < 0.02), 0.25)

    return Study(power(), power(), "none")


def growing_children(rng: Generator) -> Study:
    """Height and vocabulary both rise with age in a cohort, and neither moves the other."""
    children, visits = rng.integers(20, 50), rng.integers(10, 19)
    months, shape = np.linspace(12, 60, visits), (children, visits)
    spurts = 0.5 * np.cumsum(rng.standard_normal(shape), axis=1)
    height = rng.normal(1, 0.03, (children, 1)) * (50 + 6.2 * months**0.55) + spurts
    learned = expit((months - rng.normal(34, 4, (children, 1))) / 9)
    words = rng.binomial(200, learned * rng.uniform(0.85, 1, shape)).astype(float)
    measured = np.round(height + rng.normal(0, 0.4, shape), 1)
    groups = np.repeat(np.arange(children), visits)
    return Study(measured.ravel(), words.ravel(), "none", groups=groups)


def interpolated_surveys(rng: Generator) -> Study:
    """Two far seabird colonies, counted every few years and published with the gaps filled in."""
    n = length(rng, 60, 120)

    def published() -> Array:
        size = np.exp(np.cumsum(rng.normal(rng.uniform(-0.02, 0.01), 0.08, n)))
        years = np.flatnonzero(np.r_[True, rng.random(n - 2) < rng.uniform(0.3, 0.6), True])
        return np.round(np.interp(np.arange(n), years, tally(rng, 5000 * size[years], 0.1)))

    return Study(published(), published(), "none")


FAMILIES = (
    sap_flow, mast_years, pupil_reflex, training_fatigue, flour_beetles, stress_hormones,
    tapping_duet, twin_reporters, separate_sleepers, growing_children, interpolated_surveys,
)  # fmt: skip
