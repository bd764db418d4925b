"""Running totals, such as a meter or a rain gauge, which say what happened by their steps."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Bools, Floats
from whodrives.series.scale import standardize

_FEWEST_RISES = 20
"""With fewer, the series may be a setting that was raised in stages."""
_MOST_RESETS = 0.05
"""The share of steps at which a total may start again: once a day, in hourly data."""
_SHORTEST_ROUND = 5
"""A total that starts again by the clock may do so after this few steps: a working week."""
_MOST_CORRECTIONS = 0.005
"""The share at which it may fall otherwise, as when a meter is replaced."""
_RISES_PER_RESET = 4
"""A series of separate events falls as often as it rises."""
_MEMORY = (-0.3, 0.98)
"""The autocorrelation of a total's steps. Noise about a trend gives -0.5, a smooth curve 1."""
_GROWTH = 0.5
"""Steps that correlate this well with the level are growth, as of an economy, or a map's law."""
_EVEN_WAITS = 0.3
"""A rounded ramp ticks at waits that vary by less than this share; events are more irregular."""
_ROUNDING = 1e-6
"""Steps that differ by less than this share are of one size."""
_SUMMING = 1e-14
"""The relative error of a computed sum."""
_GLIMPSE = 1000
"""So many samples rule out nearly every other series."""


def steps_of_total(series: Floats) -> Floats | None:
    """What was added at each time, if the series is a running total."""
    glimpse = np.diff(series[:_GLIMPSE])
    if np.count_nonzero(glimpse < 0) > _GLIMPSE / _SHORTEST_ROUND and (glimpse > 0).any():
        return None
    steps = np.diff(series, prepend=np.nan)
    steps[np.abs(steps) < _SUMMING * np.abs(series)] = 0
    way = 1 if (steps > 0).any() else -1  # What is left in a tank counts down.
    rises, falls = way * steps > 0, way * steps < 0
    if rises.sum() < _FEWEST_RISES:
        return None
    resets = falls & (series >= 0) & (series <= steps[rises].max())
    by_clock = _by_the_clock(falls) & (resets.sum() > (1 - _MOST_RESETS) * falls.sum())
    if by_clock.any() and (rises & ~by_clock).sum() >= _FEWEST_RISES:
        falls = resets = by_clock
    elif (
        falls.sum() > rises.sum() / _RISES_PER_RESET
        or resets.mean() > _MOST_RESETS
        or (falls & ~resets).mean() > _MOST_CORRECTIONS
    ):
        return None
    known = np.flatnonzero((way * steps >= 0) & ~falls)
    amounts, levels = way * steps[known], series[known - 1]
    from_nothing = not falls.any() and 0 <= levels[0] <= amounts[:_FEWEST_RISES].max()
    if resets.sum() >= _FEWEST_RISES and _correlation(amounts, levels) >= _GROWTH:
        # A busy month has large steps and a high level too, but growth speeds up with each step.
        last_reset = np.maximum.accumulate(np.arange(len(series)) * resets)
        levels = (known - last_reset[known]).astype(float)
    steps[falls] = np.where(resets, series, np.nan)[falls]
    steps[0] = np.nan
    return steps if _are_amounts(amounts, levels, from_nothing) else None


def dropouts(series: Floats) -> Bools:
    """The zeros of a total that goes on from where it was, and so was not reset but unread."""
    read = series > 0
    zeros = (series == 0) & np.logical_or.accumulate(read)
    resumes = zeros.any() and (np.diff(series[read]) >= 0).all()
    return zeros & (resumes and steps_of_total(series[read]) is not None)


def _by_the_clock(falls: Bools) -> Bools:
    """Every so many steps, if a series falls at those alone. Not every reset shows as a fall."""
    places = np.flatnonzero(falls)
    if len(places) < _FEWEST_RISES or (period := np.gcd.reduce(np.diff(places))) < _SHORTEST_ROUND:
        return np.zeros_like(falls)
    return np.arange(len(falls)) % period == places[0] % period


def _are_amounts(steps: Floats, levels: Floats, from_nothing: bool) -> bool:
    """Whether the steps have a life of their own, unlike those of a trend.

    A series that starts `from_nothing` holds only what was added, even if the steps grow.
    """
    ticks = np.flatnonzero(steps)
    if np.ptp(steps[ticks]) < _ROUNDING * steps.max():
        steps, levels = np.diff(ticks).astype(float), levels[ticks[1:]]
        if steps.std() <= _EVEN_WAITS * steps.mean():
            return False
    low, high = _MEMORY
    memory = _correlation(steps[1:], steps[:-1])
    return low < memory < high and (from_nothing or abs(_correlation(steps, levels)) < _GROWTH)


def _correlation(one: Floats, other: Floats) -> float:
    return float(standardize(one) @ standardize(other)) / len(one)
