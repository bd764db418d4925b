"""What time alone explains of a series: its trend, its seasons and its replicates' levels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.timeline import Timeline
from whodrives.regression.design import Design, Term
from whodrives.series.season import find_period, seasonal_cycle, waves
from whodrives.series.trend import polynomials

MOST_SEASONS = 5


@dataclass(frozen=True, eq=False)
class Calendar:
    """Curves of time fitted to one series."""

    trend: Floats
    season: Floats
    periods: tuple[float, ...]
    curves: Floats
    """(time, curves): those that trend and season are sums of."""

    def design(self) -> Design:
        """The calendar as inputs of a forecast. The main season may also change the dynamics."""
        if not self.periods:
            return Design(straight=(Term(self.trend),))
        phase = waves(np.arange(len(self.trend)), np.array([1 / self.periods[0]]))
        clock = tuple(Term(wave) for wave in phase.T)
        return Design(clock, (Term(self.trend), Term(self.season), *clock))


def fit_calendar(values: Floats, timeline: Timeline, seasons: bool = True) -> Calendar:
    """Fit a slow polynomial, then one strict cycle after another."""
    slow = _slow_curves(values, timeline)
    curves, periods = slow, list[float]()
    rest = without(values, curves)
    while seasons and len(periods) < MOST_SEASONS and curves.shape[1] < len(values) / 10:
        period = find_period(rest)
        if period is None or any(abs(1 / period - 1 / old) * len(rest) < 1 for old in periods):
            break
        periods.append(period)
        cycle, wave = (
            seasonal_cycle(rest, period),
            waves(np.arange(len(rest)), np.r_[1, 2] / period),
        )
        # The products with time let a season grow and its phase drift a little.
        curves = np.c_[curves, cycle, wave, slow[:, 1:2] * np.c_[cycle, wave[:, ::2]]]
        rest = without(values, curves)
    weights, count = _weights(values, curves), slow.shape[1]
    return Calendar(
        slow @ weights[:count], curves[:, count:] @ weights[count:], tuple(periods), curves
    )


def without(values: Floats, curves: Floats) -> Floats:
    """What least squares on the curves leaves of a series."""
    return values - curves @ _weights(values, curves)


def _weights(values: Floats, curves: Floats) -> Floats:
    present = ~np.isnan(values).reshape(len(values), -1).any(axis=1)
    known = curves if present.all() else curves[present]
    gram = known.T @ known + 1e-9 * len(known) * np.eye(known.shape[1])
    return np.linalg.solve(gram, known.T @ values[present])


def _slow_curves(values: Floats, timeline: Timeline) -> Floats:
    """Polynomials of the time since the replicate began, so that a shared transient is one."""
    present = ~np.isnan(values)
    length = int(timeline.age.max()) + 1
    degree = int(np.clip(min(present.sum() // 50, length // 4), 1, 6))
    curves = polynomials(timeline.age, length, degree)
    if timeline.runs.max() == 0:
        return curves
    runs, count = timeline.runs[present], timeline.runs.max() + 1
    totals, sizes = np.bincount(runs, values[present], count), np.bincount(runs, minlength=count)
    return np.c_[curves, (totals / np.maximum(sizes, 1))[timeline.runs]]
