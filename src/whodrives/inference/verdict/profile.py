"""The work on one series, done once whatever its partners: what it forecasts of itself."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.calendar import (
    CLOCKWORK,
    FLIP,
    HIGHEST_DEGREE,
    Calendar,
    fit_calendar,
)
from whodrives.inference.verdict.channels import Channels, make_channels
from whodrives.inference.verdict.timeline import Timeline, choose_memory
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import Fit
from whodrives.regression.forecasts import helped_forecast, own_forecast
from whodrives.regression.linear import linear_errors
from whodrives.series.outliers import zscores
from whodrives.series.trend import polynomial_trend


@dataclass(frozen=True, eq=False)
class Profile:
    """A series on a timeline, with its calendar and its own forecast."""

    values: Floats
    """Standardized. Less its calendar, if `adjusted`; otherwise the forecasts allow for that."""
    adjusted: bool
    anomalies: Floats
    """The series less its calendar, standardized."""
    share: float
    """The part of the series' standard deviation that the calendar leaves."""
    calendar: Calendar
    memory: int
    own: Fit

    @property
    def clockwork(self) -> bool:
        """Whether the series is trend and season, but for rounding or a rest that holds no news."""
        curve = self.share < 0.02 or self._wiggle < 4e-4
        rounding = self.share < (1e-3 if self.calendar.periods else CLOCKWORK)
        return rounding or (curve and self._linear_variance < 1e-4)

    @property
    def error(self) -> float:
        """The own forecast's typical error, in standard deviations of the whole series."""
        return float(np.sqrt(self.own.variance)) * (self.share if self.adjusted else 1)

    @property
    def spread(self) -> float:
        """The standard deviation of the anomalies, in the units of `values`."""
        return 1.0 if self.adjusted else max(self.share, CLOCKWORK)

    @property
    def persistence(self) -> Floats:
        """Fisher's z of the correlation from step to step, without and with the calendar."""
        whole = self.share * self.anomalies + self.calendar.trend + self.calendar.season
        change = np.nanmean(np.diff([self.anomalies, whole]) ** 2, axis=1)
        return np.arctanh(np.clip(1 - change / 2, 0, 0.9999))

    @property
    def deterministic(self) -> bool:
        """Whether the own forecast's error is well under that of a linear one, or all but nil."""
        return self.own.variance < max(0.3 * self._linear_variance, 1e-4)

    @cached_property
    def _linear_variance(self) -> float:
        return float(np.nanmean(linear_errors(self.own.design, self.values) ** 2))

    @cached_property
    def stationary(self) -> Floats:
        """The values; or their changes, if they drift so that a test of their level misleads."""
        drifts = self._wiggle < 0.6 and self.memory > 1
        return np.diff(self.values, prepend=np.nan) if drifts else self.values

    @cached_property
    def _wiggle(self) -> float:
        """The share of the values' variance that no slow curve explains."""
        degree = min(HIGHEST_DEGREE, len(self.own.rows) // 18)
        return float(np.nanvar(self.values - polynomial_trend(self.values, degree)))

    @cached_property
    def channels(self) -> Channels:
        """The features that the scan over lags compares."""
        return make_channels(self.anomalies, self.own.errors, self.calendar.curves, self.memory)

    def given(self, known: Design) -> Profile:
        """The profile whose own forecast also uses these inputs."""
        return replace(self, own=helped_forecast(self.values, self.own, known))


def make_profile(cleaned: Floats, timeline: Timeline, search: bool = True) -> Profile:
    """Profile a series as `cleaning.clean` returns it, with a `search` for trend and season."""
    values = zscores(timeline.place(cleaned))
    profile = _with_calendar(values, fit_calendar(values, timeline, search, search))
    period = next(iter(profile.calendar.periods), 0)
    flips = min(profile.calendar.periods, default=0) <= FLIP
    # An oscillator keeps its own time: its past forecasts it as well as any calendar does.
    # Taking its cycle for a season would hide what that cycle does to other series.
    if not flips and period < 2 * profile.memory and profile.share < 0.6 and profile.error < 0.2:
        free = _with_calendar(values, fit_calendar(values, timeline, seasons=False))
        if not profile.clockwork and profile.error > 0.94 * free.error:
            return free
    return profile


def _with_calendar(values: Floats, calendar: Calendar) -> Profile:
    """An added trend or season is best subtracted, but not one that acts through the dynamics.

    The better forecast decides.
    """
    rest, memory = values - calendar.trend - calendar.season, choose_memory(values)
    share, anomalies, known = float(np.nanstd(rest)), zscores(rest), calendar.design()
    before = Design(straight=(Term(rest, (1,)),) if known.straight else ())
    own = own_forecast(values, memory, known + before)
    if CLOCKWORK < share < 0.92:
        other = own_forecast(anomalies, memory, known)
        if other.variance * share**2 < 1.02 * own.variance:
            return Profile(anomalies, True, anomalies, share, calendar, memory, other)
    return Profile(values, False, anomalies, share, calendar, memory, own)
