"""What time alone explains of a series: trend, strict cycles, and the design of its replicates."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.causal.prepare.cycles import find_cycles
from whodrives.causal.prepare.months import MONTH
from whodrives.causal.prepare.own_past import last_values
from whodrives.causal.timeline import Timeline
from whodrives.regression.kernel import scatter
from whodrives.regression.linear import best_count, weights_of, without
from whodrives.series.groups import means_by, means_differ
from whodrives.series.season import waves
from whodrives.series.summaries import variance_of, zero_filled
from whodrives.series.trend import polynomials

_SAMPLE = 100_000
"""A trend that so many rows do not show is too faint to link two series of any length."""


@dataclass(frozen=True, eq=False)
class Calendar:
    """The curves of time that one series follows."""

    timeline: Timeline
    degree: int = 0
    periods: tuple[float, ...] = ()
    cycles: Floats | None = None
    """(time, curves) of those periods. Each replicate may be in another phase of them."""
    clock: bool = False
    """Whether the replicates share a course, as trials do after a stimulus."""
    levels: bool = False
    """Whether each replicate has its own level."""

    @property
    def spent(self) -> int:
        """The degrees of freedom that the season and the replicates' means take."""
        replicates = self.timeline.replicates
        # A cycle's curve may be the mean of each phase, and is then as many numbers as its period.
        phases = sum(period for period in self.periods if period % 1 == 0 or period == MONTH)
        cycles = (
            0
            if self.cycles is None
            else self.cycles.shape[1] * replicates + int(min(phases, len(self.timeline) / 4))
        )
        return cycles + int(self.timeline.age.max()) * self.clock + (replicates - 1) * self.levels

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """The trend and the season of a series. The replicates' means count as trend."""
        timeline, design = self.timeline, np.zeros(len(values))
        if self.levels:
            design += means_by(timeline.runs, values)
        if self.clock:
            design += means_by(timeline.age, values - design)
        slow, season = slow_curves(timeline, self.degree), np.zeros(len(values))
        if self.cycles is not None:
            curves = np.c_[slow, self.cycles]
            for run in timeline.stretches:
                weights = _season_weights(values[run] - design[run], curves[run])
                season[run] = self.cycles[run] @ weights[slow.shape[1] :]
        return design + slow @ weights_of(values - design - season, slow), season


def fit_calendar(values: Floats, timeline: Timeline, seasons: bool = True) -> Calendar:
    """The calendar of a standardized series."""
    calendar = Calendar(
        timeline,
        levels=not is_short_panel(timeline) and means_differ(values, timeline.runs, settings.CLEAR),
    )
    rest = values - calendar.split(values)[0]
    known = int(np.count_nonzero(~np.isnan(rest)))
    highest = min(highest_degree(timeline), known // settings.FEWEST_POINTS)
    if timeline.replicates > 1 and _follows_the_clock(
        without(rest, slow_curves(timeline, highest)), timeline
    ):
        calendar = replace(calendar, clock=True)
        rest, highest = values - calendar.split(values)[0], 0
    longest = max(timeline.stretches, key=lambda run: np.count_nonzero(~np.isnan(rest[run])))
    beneath = min(highest, settings.DEGREE_BENEATH_CYCLES)
    if seasons and (found := find_cycles(rest[longest], slow_curves(timeline, beneath, longest))):
        cycles = np.hstack(list(found.values()))
        if timeline.replicates > 1:
            cycles = waves(timeline.age, np.outer(1 / np.array(list(found)), [1, 2, 3]).ravel())
        calendar = replace(calendar, periods=tuple(found), cycles=cycles)
    return replace(calendar, degree=_degree(rest, calendar, highest))


def slow_curves(timeline: Timeline, degree: int, times: Ints | slice = slice(None)) -> Floats:
    """Polynomials in the time since each replicate began."""
    return polynomials(timeline.age[times], int(timeline.age.max()) + 1, degree)


def highest_degree(timeline: Timeline) -> int:
    """Of a trend: a few times in a replicate, and twenty in all, for each degree."""
    return int(
        min(
            settings.HIGHEST_DEGREE,
            timeline.age.max() // settings.TIMES_PER_DEGREE,
            np.count_nonzero(timeline.runs >= 0) // settings.FEWEST_POINTS,
        )
    )


def is_short_panel(timeline: Timeline) -> bool:
    """With more replicates than times, a replicate's mean leaks its future (Nickell 1981)."""
    return bool(timeline.replicates > timeline.age.max() + 1)


def earlier_mean(values: Floats, timeline: Timeline) -> Floats:
    """The mean of the values before each time in its replicate; NaN if there are none."""
    present, first = ~np.isnan(values), np.arange(len(values)) - timeline.age
    totals, counts = (np.r_[0, np.cumsum(part)] for part in (zero_filled(values), present))
    count = counts[:-1] - counts[first]
    return np.where(count > 0, totals[:-1] - totals[first], np.nan) / np.maximum(count, 1)


def _season_weights(values: Floats, curves: Floats) -> Floats:
    """A series that wanders is fitted by its changes, or its drift would leak into its season."""
    weights = weights_of(values, curves)
    rest = values - curves @ weights
    changes = np.diff(rest)
    known = ~np.isnan(changes)
    if known.sum() < len(weights) + settings.FEWEST_POINTS:
        return weights
    if changes[known].var() > settings.WANDERING * variance_of(rest):
        return weights
    return weights + weights_of(changes - changes[known].mean(), np.diff(curves, axis=0))


def _follows_the_clock(rest: Floats, timeline: Timeline) -> bool:
    """Whether the replicates share what a trend leaves. Changes show it best in a slow series."""
    return any(
        means_differ(v, timeline.age, settings.CLEAR) for v in (rest, np.diff(rest, prepend=np.nan))
    )


def _degree(values: Floats, calendar: Calendar, highest: int) -> int:
    """The degree of the trend, judged beside the last values, which explain a random walk."""
    rows, known = last_values(values, 4)
    if len(rows) < 3 * (highest + 1):
        return 0
    sample = scatter(len(rows), _SAMPLE)
    rows, known = rows[sample], known[sample]
    known = known if calendar.cycles is None else np.c_[known, calendar.cycles[rows]]
    slow = slow_curves(calendar.timeline, highest, rows)
    left = without(np.c_[slow[:, 1:], values[rows]], known)
    return best_count(left[:, :-1], left[:, -1], settings.DEGREE_COST)
