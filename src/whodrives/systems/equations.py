"""The equations of Krakovská et al. (2015). `x` drives `y` with strength `c`.

A map returns the next states, a flow the time derivatives.
"""

from numba.extending import register_jitable

State = tuple[float, ...]


@register_jitable
def henon(x: State, y: State, c: float, bx: float, by: float) -> tuple[State, State]:
    """Two Hénon maps."""
    x1, x2 = x
    y1, y2 = y
    driver = (1.4 - x1**2 + bx * x2, x1)
    response = (1.4 - (c * x1 * y1 + (1 - c) * y1**2) + by * y2, y1)
    return driver, response


@register_jitable
def rossler_lorenz(x: State, y: State, c: float) -> tuple[State, State]:
    """A Rössler oscillator, sped up six times, and a Lorenz system."""
    x1, x2, x3 = x
    y1, y2, y3 = y
    driver = (-6 * (x2 + x3), 6 * (x1 + 0.2 * x2), 6 * (0.2 + x3 * (x1 - 5.7)))
    response = (10 * (y2 - y1), 28 * y1 - y2 - y1 * y3 + c * x2**2, y1 * y2 - 8 / 3 * y3)
    return driver, response


@register_jitable
def rossler(
    x: State, y: State, c: float, w1: float, w2: float, a1: float, a2: float
) -> tuple[State, State]:
    """Two Rössler oscillators of frequencies `w1` and `w2`."""
    x1, x2, x3 = x
    y1, y2, y3 = y
    driver = (-w1 * x2 - x3, w1 * x1 + a1 * x2, 0.2 + x3 * (x1 - 10))
    response = (-w2 * y2 - y3 + c * (x1 - y1), w2 * y1 + a2 * y2, 0.2 + y3 * (y1 - 10))
    return driver, response


@register_jitable
def lorenz(x: State, y: State, c: float, r1: float, r2: float) -> tuple[State, State]:
    """Two Lorenz systems."""
    x1, x2, x3 = x
    y1, y2, y3 = y
    driver = (10 * (x2 - x1), r1 * x1 - x2 - x1 * x3, x1 * x2 - 8 / 3 * x3)
    response = (10 * (y2 - y1) + c * (x1 - y1), r2 * y1 - y2 - y1 * y3, y1 * y2 - 8 / 3 * y3)
    return driver, response
