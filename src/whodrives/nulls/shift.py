"""Surrogates by rolling a series, or its steps, round its end."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.series.trend import polynomial_trend

Draw = Callable[[np.random.Generator], Floats]


def draw_shifts(n: int, count: int, rng: np.random.Generator) -> Ints:
    """Up to `count` different shifts of n rows.

    The very smallest shifts would keep a true link. Leaving out more than a hundredth at each end
    would make the unshifted series special, and the test too eager.
    """
    guard = min(n // 100, 50)
    choices = n - 1 - 2 * guard
    return guard + 1 + rng.choice(choices, min(count, choices), replace=False)


def over_gaps(series: Floats, draw: Draw) -> Draw:
    """Put each draw, which is as long as the values present, back round the gaps."""
    present = np.isfinite(series)

    def with_gaps(rng: np.random.Generator) -> Floats:
        surrogate = series.copy()
        surrogate[present] = draw(rng)
        return surrogate

    return with_gaps


def shift(series: Floats) -> Draw:
    values = series[np.isfinite(series)]
    return over_gaps(series, lambda rng: _roll(values, rng))


def trend(series: Floats) -> Draw:
    line = polynomial_trend(series, 2)
    rest = shift(series - line)
    return lambda rng: line + rest(rng)


def walk(series: Floats) -> Draw:
    values = series[np.isfinite(series)]
    steps = np.diff(values)
    return over_gaps(series, lambda rng: np.cumsum(np.append(values[0], _roll(steps, rng))))


def _roll(values: Floats, rng: np.random.Generator) -> Floats:
    return np.roll(values, draw_shifts(len(values), 1, rng))


ROLLS = {"shift": shift, "trend": trend, "walk": walk}
