"""The compiled loop that iterates a map or integrates a flow."""

from __future__ import annotations

import hashlib
import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted
from numba.np.unsafe.ndarray import to_fixed_tuple

from whodrives.arrays import Floats
from whodrives.runtime.kernel import helper, kernel
from whodrives.systems import equations as built_in

Equations = Callable[..., Any]
Advance = Callable[[Floats, float, tuple[float, ...], float, int, Floats], float]

SHADOW_GAP = 1e-8
"""How far the shadow response is kept from the true one, relative to the size of the state."""


def compile_loop(equations: Equations, n_driver: int, n_response: int) -> Advance:
    """The loop for these equations. It compiles when it is first called."""
    if equations.__module__ == built_in.__name__:
        return _stored_loop(equations, n_driver, n_response)
    # Users' equations may read globals, which a copy on disk would outlive unnoticed.
    compiled = equations if is_jitted(equations) else njit(error_model="numpy")(equations)
    return njit(nogil=True, error_model="numpy")(_loop(compiled, n_driver, n_response))


@cache
def _stored_loop(equations: Equations, n_driver: int, n_response: int) -> Advance:
    loop = _loop(equations, n_driver, n_response)
    # The name picks the cache file, so each text of the equations has its own.
    digest = hashlib.sha256(inspect.getsource(equations).encode()).hexdigest()
    loop.__qualname__ = f"{equations.__name__}_{digest[:12]}"
    return kernel(loop)


def _loop(equations: Equations, n_driver: int, n_response: int) -> Advance:
    """Close the loop over the equations: as an argument they would defeat Numba's cache."""
    size = n_driver + n_response

    def advance(
        states: Floats,
        coupling: float,
        parameters: tuple[float, ...],
        step: float,
        substeps: int,
        samples: Floats,
    ) -> float:
        """Move `states[0]` on, recording it in `samples`. A `step` of 0 marks a map.

        A second row of `states` is a shadow: a slightly displaced response to the same driver.
        Its gap is restored after each sample, and the summed log growth is returned
        (Benettin et al. 1980).
        """
        stage, slope, total = np.empty(size), np.empty(size), np.empty(size)

        def evaluate(state: Floats, out: Floats) -> None:
            x = to_fixed_tuple(state[:n_driver], n_driver)
            y = to_fixed_tuple(state[n_driver:], n_response)
            driver, response = equations(x, y, coupling, *parameters)
            for i in range(n_driver):
                out[i] = driver[i]
            for i in range(n_response):
                out[n_driver + i] = response[i]

        def runge_kutta(state: Floats, h: float) -> None:
            for i in range(size):
                stage[i], total[i] = state[i], 0.0
            for weight, reach in ((1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)):
                evaluate(stage, slope)
                for i in range(size):
                    total[i] += weight * slope[i]
                    stage[i] = state[i] + reach * h * slope[i]
            for i in range(size):
                state[i] += h / 6 * total[i]

        growth = 0.0
        for t in range(len(samples)):
            gap = _restore_gap(states, n_driver) if len(states) > 1 else 0.0
            for state in states:
                if step == 0:
                    evaluate(state, state)
                else:
                    for _ in range(substeps):
                        runge_kutta(state, step / substeps)
            if len(states) > 1:
                # A gap that closes beyond what doubles resolve counts as closing that far.
                growth += math.log(max(_gap(states, n_driver) / gap, SHADOW_GAP))
            for i in range(size):
                samples[t, i] = states[0, i]
        return growth

    return advance


@helper
def _gap(states: Floats, n_driver: int) -> float:
    """The distance from the response to its shadow."""
    total = 0.0
    for i in range(n_driver, states.shape[1]):
        total += (states[1, i] - states[0, i]) ** 2
    return math.sqrt(total)


@helper
def _restore_gap(states: Floats, n_driver: int) -> float:
    """Move the shadow to its set distance, keeping its direction, and return that distance."""
    extent = 1e-100
    for i in range(states.shape[1]):
        extent = max(extent, abs(states[0, i]))
    wanted, gap = SHADOW_GAP * extent, _gap(states, n_driver)
    for i in range(n_driver, states.shape[1]):
        # Unequal components, so that a fresh start does not lie along an axis of symmetry.
        direction = (states[1, i] - states[0, i]) / gap if gap > 0 else 1 / (1 + i)
        states[1, i] = states[0, i] + wanted * direction
    return _gap(states, n_driver)
