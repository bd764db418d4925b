"""Further deterministic and oscillating families, used to develop the verdict."""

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
    deterministic,
    length,
    observe,
    orbit,
    signed,
)  # fmt: skip


@njit
def _lorenzes(s: Array, p: Array) -> Array:
    a, b, c, u, v, w = s
    return np.array([
        10 * (b - a) + p[3] * (u - a), p[0] * a - b - a * c, a * b - 8 / 3 * c,
        10 * (v - u) + p[2] * (a - u), p[1] * u - v - u * w, u * v - 8 / 3 * w,
    ])  # fmt: skip


def _lorenz_pair(rng: Generator, truth: Truth, low: float, high: float, back: float = 0) -> Case:
    def draw() -> list[float]:
        coupling = rng.uniform(low, high)
        return [*rng.uniform(27, 40, 2), coupling, back * coupling]

    dt = rng.uniform(0.05, 0.15)
    return deterministic(rng, _lorenzes, draw, truth, size=6, response=3, dt=dt)


def lorenz_lorenz(rng: Generator) -> Case:
    return _lorenz_pair(rng, "x->y", 1.5, 6)


def mutual_lorenz(rng: Generator) -> Case:
    return _lorenz_pair(rng, "both", 1, 2.5, back=1)


def locked_lorenz(rng: Generator) -> Case:
    return _lorenz_pair(rng, "synchronized", 14, 30)


@njit
def _tents(s: Array, p: Array) -> Array:
    mixed = s[1] + p[2] * (s[0] - s[1])
    return np.array([p[0] * min(s[0], 1 - s[0]), p[1] * min(mixed, 1 - mixed)])


def _tent_pair(rng: Generator, truth: Truth, low: float, high: float) -> Case:
    def draw() -> list[float]:
        return [*rng.uniform(1.7, 1.99, 2), rng.uniform(low, high)]

    return deterministic(rng, _tents, draw, truth, size=2, response=1)


def tent_maps(rng: Generator) -> Case:
    return _tent_pair(rng, "x->y", 0.05, 0.3)


def locked_tents(rng: Generator) -> Case:
    return _tent_pair(rng, "synchronized", 0.65, 0.95)


@njit
def _rickers(s: Array, p: Array) -> Array:
    return np.array([
        s[0] * np.exp(p[0] * (1 - s[0]) - p[3] * s[1]),
        s[1] * np.exp(p[1] * (1 - s[1]) - p[2] * s[0]),
    ])  # fmt: skip


def _ricker_pair(rng: Generator, truth: Truth, back: float) -> Case:
    def draw() -> list[float]:
        return [*rng.uniform(2.8, 3.6, 2), rng.uniform(0.1, 0.4), back * rng.uniform(0.1, 0.4)]

    return deterministic(rng, _rickers, draw, truth, size=2, response=1)


def ricker(rng: Generator) -> Case:
    return _ricker_pair(rng, "x->y", 0)


def mutual_ricker(rng: Generator) -> Case:
    return _ricker_pair(rng, "both", 1)


@njit
def _bursters(s: Array, p: Array) -> Array:
    a, b, c, u, v, w = s
    return np.array([
        b + 3 * a**2 - a**3 - c + p[0], 1 - 5 * a**2 - b, 0.006 * (4 * (a + 1.6) - c),
        v + 3 * u**2 - u**3 - w + p[1] + p[2] * (a - u), 1 - 5 * u**2 - v,
        0.006 * (4 * (u + 1.6) - w),
    ])  # fmt: skip


def _neurons(rng: Generator, truth: Truth, coupling: float) -> Case:
    """Hindmarsh-Rose neurons, which spike in irregular bursts."""
    p = np.array([*rng.uniform(3.1, 3.3, 2), coupling])
    path = orbit(_bursters, rng.uniform(-1, 3, 6), p, length(rng, 800) + BURN, rng.uniform(1, 2.5))
    return observe(rng, path[BURN:, 0], path[BURN:, 3], truth)


def spiking_neurons(rng: Generator) -> Case:
    return _neurons(rng, "x->y", rng.uniform(0.05, 0.25))


def separate_neurons(rng: Generator) -> Case:
    return _neurons(rng, "none", 0)


@njit
def _mackey_glass(start: Array, delays: Array, coupling: float, steps: int) -> Array:
    path = np.empty((steps, 2))
    path[:400] = start
    for t in range(400, steps):
        for i in range(2):
            old, now = path[t - 1 - delays[i], i], path[t - 1, i]
            pull = i * coupling * (path[t - 1, 0] - now)
            path[t, i] = now + 0.1 * (0.2 * old / (1 + old**10) - 0.1 * now + pull)
    return path


def _blood(rng: Generator, truth: Truth, coupling: float) -> Case:
    stride, delays = int(rng.integers(30, 90)), rng.integers(170, 320, 2)
    path = _mackey_glass(rng.uniform(0.5, 1.2, 2), delays, coupling, (length(rng) + BURN) * stride)
    return observe(rng, *path[BURN * stride :: stride].T, truth)


def delay_equations(rng: Generator) -> Case:
    return _blood(rng, "x->y", rng.uniform(0.005, 0.03))


def separate_delay_equations(rng: Generator) -> Case:
    return _blood(rng, "none", 0)


def _phases(rng: Generator, truth: Truth, xy: float, yx: float) -> Case:
    """Noisy Kuramoto oscillators, detuned beyond locking."""
    n, first = length(rng, 400), rng.uniform(0.5, 1.1)
    second = first + signed(rng, 0.15, 0.35)
    a, b = rng.uniform(0.03, 0.12) * rng.standard_normal((2, n))
    for t in range(1, n):
        pull = np.sin(a[t - 1] - b[t - 1])
        a[t] += a[t - 1] + first - yx * pull
        b[t] += b[t - 1] + second + xy * pull
    return observe(rng, np.sin(a), np.sin(b), truth)


def phase_oscillators(rng: Generator) -> Case:
    return _phases(rng, "x->y", rng.uniform(0.04, 0.13), 0)


def separate_phases(rng: Generator) -> Case:
    return _phases(rng, "none", 0, 0)


def van_der_pol(rng: Generator) -> Case:
    """Two noisy relaxation oscillators; the first pushes the second."""
    n, h, coupling = length(rng, 400) + 100, 0.05, rng.uniform(0.15, 0.5)
    stiffness, damping = rng.uniform(0.7, 1.4, 2), rng.uniform(0.3, 1.5)
    kicks = rng.uniform(0.1, 0.4) * h**0.5 * rng.standard_normal((10 * n, 2))
    place, speed, path = rng.standard_normal(2), np.zeros(2), np.empty((10 * n, 2))
    for t, kick in enumerate(kicks):
        speed += kick + h * (damping * (1 - place**2) * speed - stiffness * place)
        speed[1] += h * coupling * place[0]
        place = path[t] = place + h * speed
    return observe(rng, *path[1000::10].T, "x->y")


def chaos_into_noise(rng: Generator) -> Case:
    """A Lorenz flow forces a noisy linear filter."""
    n, p = length(rng) + BURN, np.array([28.0, 28, 0, 0])
    x = orbit(_lorenzes, rng.uniform(0.1, 5, 6), p, n, rng.uniform(0.05, 0.2))[:, 0] / 8
    y, own, push = rng.standard_normal(n), rng.uniform(0.2, 0.9), signed(rng, 0.3, 1)
    for t in range(1, n):
        y[t] += own * y[t - 1] + push * x[t - 1]
    return observe(rng, x[BURN:], y[BURN:], "x->y")


def noise_into_chaos(rng: Generator) -> Case:
    """A random environment moves the growth rate of a logistic population."""
    n, memory, push = length(rng) + BURN, rng.uniform(0, 0.9), rng.uniform(0.05, 0.2)
    x, y = rng.standard_normal(n) * (1 - memory**2) ** 0.5, np.full(n, 0.4)
    for t in range(1, n):
        x[t] += memory * x[t - 1]
        y[t] = (3.75 + push * np.tanh(x[t - 1])) * y[t - 1] * (1 - y[t - 1])
    return observe(rng, x[BURN:], y[BURN:], "x->y")


FAMILIES: dict[str, Family] = {
    family.__name__: family
    for family in (
        separate_neurons, separate_delay_equations, separate_phases, lorenz_lorenz, tent_maps,
        ricker, spiking_neurons, delay_equations, phase_oscillators, van_der_pol,
        chaos_into_noise, noise_into_chaos, mutual_lorenz, mutual_ricker, locked_lorenz,
        locked_tents,
    )
}  # fmt: skip
