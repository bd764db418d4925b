"""What time alone explains of a series: its trend, its seasons and its replicates' levels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.timeline import Timeline, choose_memory
from whodrives.regression.design import Design, Term
from whodrives.regression.linear import best_count, weights_of, without
from whodrives.series.season import find_period, seasonal_cycle, waves
from whodrives.series.trend import polynomials

# Less than this share of a series' spread, once the calendar has had its part, is rounding.
CLOCKWORK = 1e-5
# A map that flips from step to step has lines up to this period, which can top its season's.
FLIP = 3
MOST_SEASONS = 5
HIGHEST_DEGREE = 8
DEGREE_COST = 7  # each polynomial takes about 4 from a random walk's deviance, by chance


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
        trend = (Term(self.trend),) if np.ptp(self.trend) > 0 else ()
        if not self.periods:
            return Design(straight=trend)
        phase = waves(np.arange(len(self.trend)), np.array([1 / self.periods[0]]))
        clock = tuple(Term(wave) for wave in phase.T)
        return Design(clock, (*trend, Term(self.season), *clock))


def fit_calendar(
    values: Floats, timeline: Timeline, trend: bool = True, seasons: bool = True
) -> Calendar:
    """Fit a slow polynomial and strict cycles; with neither, only the mean."""
    highest = min(np.count_nonzero(~np.isnan(values)) // 20, timeline.age.max() // 4)
    slow = polynomials(
        timeline.age, timeline.age.max() + 1, int(min(highest, HIGHEST_DEGREE)) * trend
    )
    levels = _replicate_levels(values, timeline)
    cycles = _find_cycles(values, np.c_[slow, levels]) if seasons else {}
    seasonal = np.hstack([slow[:, :0], *cycles.values()])
    slow = np.c_[slow[:, : _degree(values, slow, np.c_[levels, seasonal]) + 1], levels]
    curves = np.c_[slow, seasonal]
    of_trend, of_season = np.split(weights_of(values, curves), [slow.shape[1]])
    return Calendar(slow @ of_trend, seasonal @ of_season, tuple(cycles), curves)


def _find_cycles(values: Floats, slow: Floats) -> dict[float, Floats]:
    """The curves of each strict cycle, by its period: strongest first, but flips last."""
    length = len(values)
    times, ramp = np.arange(length), np.linspace(-1, 1, length)[:, None]
    cycles: dict[float, Floats] = {}
    tried: dict[float, Floats] = {}
    rest = without(values, slow)
    while len(tried) < min(MOST_SEASONS, 1 + length // 60) and np.nanstd(rest) > CLOCKWORK:
        period = find_period(rest)
        if period is None or any(abs(length / period - length / old) < 1 for old in tried):
            break
        cycle, wave = seasonal_cycle(rest, period), waves(times, np.r_[1, 2] / period)
        # The products with time let a season grow and its phase drift a little.
        tried[period] = np.c_[cycle, wave, ramp * np.c_[cycle, wave[:, ::2]]]
        if _needed(values, np.hstack([slow[:, :2], *cycles.values()]), tried[period]):
            cycles[period] = tried[period]
        elif period > FLIP:
            break
        rest = without(values, np.hstack([slow, *tried.values()]))
    return dict(sorted(cycles.items(), key=lambda item: item[0] <= FLIP))


def _needed(values: Floats, known: Floats, curves: Floats) -> bool:
    """Whether the curves improve on an autoregression, by more than a search finds by chance."""
    design = Design(straight=(Term(values, range(1, min(choose_memory(values), 4) + 1)),))
    rows = design.rows(values)
    fixed = np.c_[design.at(rows)[1], known[rows]]
    before = without(values[rows], fixed).var()
    after = without(values[rows], np.c_[fixed, curves[rows]]).var()
    chance = 2 * (1.5 * np.log(len(rows)) + curves.shape[1]) / len(rows)
    return bool(before < 1e-6 or before > after * np.exp(chance))


def _degree(values: Floats, slow: Floats, others: Floats) -> int:
    """The degree of the trend, judged beside the last values, which explain a random walk."""
    design = Design(straight=(Term(values, (1, 2)),))
    rows = design.rows(values)
    if len(rows) < 3 * slow.shape[1]:
        return 0
    fixed = np.c_[design.at(rows)[1], others[rows]]
    left = without(np.c_[slow[rows, 1:], values[rows]], fixed)
    return best_count(left[:, :-1], left[:, -1], DEGREE_COST)


def _replicate_levels(values: Floats, timeline: Timeline) -> Floats:
    """The mean of each time's replicate as one curve (Mundlak 1978); none for a single run."""
    count, present = timeline.runs.max() + 1, ~np.isnan(values)
    if count == 1:
        return np.empty((len(values), 0))
    runs = timeline.runs[present]
    totals, sizes = np.bincount(runs, values[present], count), np.bincount(runs, minlength=count)
    return (totals / np.maximum(sizes, 1))[timeline.runs, None]
