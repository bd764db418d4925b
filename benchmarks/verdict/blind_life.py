"""Blind families from ecology, physiology and neuroscience."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from benchmarks.signals import assay, meter, relax, remember, resonance, switching
from benchmarks.verdict.battery import BURN, Array, ar, length
from benchmarks.verdict.study import Study
from benchmarks.verdict.tools import delayed, tally, with_outages


def calcium_indicator(rng: Generator) -> Study:
    """A patched neuron's spikes light a dye that saturates and bleaches, filmed at 30 Hz."""
    n, decay = length(rng, 1200, 5000), rng.uniform(0.88, 0.96)
    spikes = rng.poisson(0.015 + rng.uniform(0.2, 0.5) * switching(rng, n, 90, 12)).astype(float)
    calcium = relax(remember(delayed(spikes, 1), decay), 1.2)
    bound = calcium**1.6 / (calcium**1.6 + rng.uniform(4, 7) ** 1.6)
    bleaching = np.exp(-rng.uniform(0.1, 0.5) * np.arange(n) / n)
    glow = bleaching * (1 + rng.uniform(0.8, 2) * bound + 0.06 * ar(rng, n, 0.95))
    return Study(spikes, tally(rng, rng.uniform(100, 400) * glow, 0.02), "x->y")


def startled_skin(rng: Generator) -> Study:
    """Noises at random times raise each listener's skin conductance, less and less, at 1 Hz."""
    people, seconds = int(rng.integers(5, 11)), int(rng.integers(200, 400))
    noises, skins = [], []
    for _ in range(people):
        noise = np.isin(np.arange(seconds), np.cumsum(rng.integers(12, 45, 40))).astype(float)
        habit = np.exp(-np.cumsum(noise) / rng.uniform(4, 12))
        evoked = delayed(noise, 2) * habit * rng.gamma(2, 0.25, seconds)
        unprompted = (rng.random(seconds) < 0.05) * rng.exponential(0.25, seconds)
        phasic = relax(remember(evoked + unprompted, rng.uniform(0.75, 0.88)), 1)
        tonic = rng.uniform(3, 12) * np.exp(-np.arange(seconds) / 1500)
        noises.append(noise)
        skins.append(meter(rng, tonic + phasic + 0.15 * ar(rng, seconds, 0.99), 0.03, 0.01))
    groups = np.repeat(np.arange(people), seconds)
    return Study(np.concatenate(noises), np.concatenate(skins), "x->y", groups=groups, inputs="x")


def salmon_ladder(rng: Generator) -> Study:
    """Each autumn salmon gather below a weir, and pass its counter the day after a rise in flow."""
    years, days, urge = int(rng.integers(4, 10)), int(rng.integers(70, 110)), rng.uniform(0.7, 1.3)
    shape = (days, years)
    spates = (rng.random(shape) < 0.14) * rng.exponential(14, shape)
    flow = 5 + remember(spates + rng.gamma(2, 0.2, shape), rng.uniform(0.6, 0.8))
    timing = (np.arange(days)[:, None] / days - rng.normal(0.42, 0.06, years)) / 0.18
    arrivals = rng.poisson(rng.lognormal(3, 0.4, years) * np.exp(-(timing**2) / 2))
    mood, waiting, passed = rng.normal(-2.4, 0.6, shape), arrivals[0].copy(), np.zeros(shape)
    for t in range(1, days):
        leaving = rng.binomial(waiting, expit(mood[t] + urge * np.log(flow[t - 1] / 10)))
        waiting += arrivals[t] - leaving
        passed[t] = rng.binomial(leaving, 0.9)
    gauged = np.round(assay(rng, flow.T.ravel(), 0.06), 1)
    return Study(gauged, passed.T.ravel(), "x->y", groups=np.repeat(np.arange(years), days))


def gaze_pursuit(rng: Generator) -> Study:
    """An eye follows a wandering dot too slowly and catches up in jumps, tracked at 30 Hz."""
    n, lag = length(rng, 600, 2400) + BURN, int(rng.integers(3, 6))
    dot = 6 * resonance(rng, n, rng.uniform(40, 90), 0.95)
    seen, gain, eye = delayed(dot, lag), rng.uniform(0.5, 0.85), np.zeros(n)
    glide = gain * relax(np.diff(seen, prepend=seen[0]), 2) + 0.1 * ar(rng, n, 0.6)
    ready, aim = rng.random(n) < 0.25, rng.normal(0.9, 0.2, n)
    for t in range(1, n):
        eye[t] = eye[t - 1] + glide[t]
        if ready[t] and abs(seen[t] - eye[t]) > 1.2:
            eye[t] += aim[t] * (seen[t] - eye[t])
    tracked = meter(rng, (eye + 0.4 * ar(rng, n, 0.995))[BURN:], 0.06, 0.05)
    return Study(np.round(dot[BURN:], 2), with_outages(rng, tracked, n // 300, 6), "x->y")


def standing_sway(rng: Generator) -> Study:
    """A standing body topples forward until the calf answers its lean and pulls it back."""
    n, dt = length(rng, 600, 1800) + BURN, 0.05
    stiffness, damping = rng.uniform(6, 8), rng.uniform(2, 2.8)
    calf, push = 2.5 * ar(rng, n, 0.4), 1.5 * ar(rng, n, 0.7)
    lean, speed = np.zeros(n), np.zeros(n)
    for t in range(3, n):
        calf[t] += stiffness * lean[t - 3] + damping * speed[t - 3]
        torque = 3 * lean[t - 1] - 0.4 * speed[t - 1] - (calf[t - 1] + calf[t - 2]) / 2
        speed[t] = speed[t - 1] + dt * (torque + push[t])
        lean[t] = lean[t - 1] + dt * speed[t]
    envelope = assay(rng, 2 * np.logaddexp(0, 10 + calf[BURN:] / 2), 0.1)
    return Study(meter(rng, 3 + lean[BURN:], 0.03, 0.01), np.round(envelope, 1), "both")


def warfarin_clinic(rng: Generator) -> Study:
    """A week's dose thins each patient's blood, and a test out of range changes the next dose."""
    patients, weeks = int(rng.integers(15, 40)), int(rng.integers(25, 60))
    shape, caution = (weeks + 20, patients), rng.uniform(0.15, 0.3)
    need = rng.lognormal(3.5, 0.3, patients)
    diet = remember(rng.normal(0, 0.11, shape), 0.6) + rng.normal(0, 0.08, shape)
    whim = (rng.random(shape) < 0.2) * rng.normal(0, 0.12, shape)
    dose, ratio = need * np.ones(shape), np.full(shape, 2.5)
    for t in range(2, len(dose)):
        astray = np.log(ratio[t - 1] / 2.5) * (np.abs(ratio[t - 1] - 2.5) > 0.5)
        wanted = dose[t - 1] * np.exp(whim[t] - caution * astray)
        dose[t] = np.maximum(1.25, 1.25 * np.round(wanted / 1.25))
        taken = (0.75 * dose[t - 1] + 0.25 * dose[t - 2]) / need
        ratio[t] = np.round(1 + 1.5 * taken**1.4 * np.exp(1.5 * diet[t]), 1)
    groups = np.repeat(np.arange(patients), weeks)
    return Study(dose[20:].T.ravel(), ratio[20:].T.ravel(), "both", groups=groups)


def nodding_head(rng: Generator) -> Study:
    """Two unconnected brain regions change brightness in the very scans in which the head moves."""
    n = length(rng, 200, 900)
    jerks = (rng.random(n) < 0.05) * rng.standard_t(5, n)
    pose = remember(jerks, rng.uniform(0.6, 0.9)) + 0.25 * ar(rng, n, 0.7)

    def region() -> Array:
        own = 0.35 * relax(ar(rng, n, 0.6), 1.5) + rng.normal(0, rng.uniform(0.1, 0.3), n)
        drift = rng.normal(0, 0.6) * np.linspace(0, 1, n) ** rng.uniform(0.6, 2)
        artefact = rng.choice([-1, 1]) * rng.uniform(0.6, 1.4) * pose
        return np.round(rng.uniform(600, 1200) * (1 + (own + drift + artefact) / 100), 1)

    return Study(region(), region(), "unclear")


def moth_lamp(rng: Generator) -> Study:
    """Two moths that ignore each other both come to one lamp on warm and moonless nights."""
    summers, nights = int(rng.integers(3, 9)), int(rng.integers(60, 100))
    n, groups = summers * nights, np.repeat(np.arange(summers), nights)
    date = np.tile(np.linspace(0, 1, nights), summers)
    moon = np.cos(2 * np.pi * (nights * date + 365.25 * groups) / 29.53)
    flying = 0.7 * ar(rng, n, rng.uniform(0.3, 0.6)) - 0.25 * moon

    def catch(usual: float) -> Array:
        peak = rng.normal(rng.uniform(0.4, 0.6), 0.05, summers)[groups]
        brood = rng.lognormal(0, 0.4, summers)[groups] * np.exp(-(((date - peak) / 0.35) ** 2))
        return tally(rng, usual * brood * np.exp(rng.uniform(0.8, 1.2) * flying), 0.35)

    return Study(catch(rng.uniform(15, 60)), catch(rng.uniform(3, 12)), "unclear", groups=groups)


def waking_temperatures(rng: Generator) -> Study:
    """Two strangers chart a few menstrual cycles from day one, and both sleep late at weekends."""
    n = length(rng, 85, 240)
    weekend = (np.arange(n) + rng.integers(7)) % 7 >= 5

    def chart() -> Array:
        phases = np.round(rng.normal([rng.uniform(14, 17), 13], [2, 1], (14, 2))).astype(int)
        luteal = np.repeat(np.tile([0.0, 1], 14), phases.ravel())[:n]
        body = rng.normal(36.35, 0.1) + rng.uniform(0.25, 0.45) * relax(luteal, 1.2)
        read = body + rng.uniform(0.03, 0.1) * weekend + 0.08 * ar(rng, n, 0.2)
        return np.where(rng.random(n) < 0.03, np.nan, 0.05 * np.round(read / 0.05))

    return Study(chart(), chart(), "none")


def cultured_networks(rng: Generator) -> Study:
    """Neurons in two dishes recover from being moved, then fire in bursts that exhaust them."""
    n, recovery = length(rng, 900, 3600), rng.uniform(25, 60)

    def firing() -> Array:
        settled = 1 - 0.8 * np.exp(-np.arange(n) / (rng.uniform(0.1, 0.3) * n))
        chance, refill = rng.random(n), rng.uniform(0.85, 1.15) / recovery
        burst, store = np.zeros(n), rng.random()
        for t in range(1, n):
            lit = chance[t] < 0.15 * settled[t] * store**6
            burst[t] = 0.45 * burst[t - 1] + lit * store
            store += refill * (1 - store) - 0.8 * lit * store
        return tally(rng, settled * (rng.uniform(2, 8) + rng.uniform(150, 600) * burst), 0.25)

    return Study(firing(), firing(), "none")


FAMILIES = (
    calcium_indicator, startled_skin, salmon_ladder, gaze_pursuit, standing_sway, warfarin_clinic,
    nodding_head, moth_lamp, waking_temperatures, cultured_networks,
)  # fmt: skip
