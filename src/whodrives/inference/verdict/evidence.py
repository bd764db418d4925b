"""The work on a pair: every witness is heard, both ways, before the rule is applied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.gain import Gain, prediction_gain
from whodrives.inference.verdict.granger import linear_granger
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import fisher, harmonic_mean, searched
from whodrives.inference.verdict.scan import Scan, scan_lags
from whodrives.inference.verdict.states import Reading, read_states
from whodrives.regression.design import Design
from whodrives.regression.forecasts import affordable, both_ways
from whodrives.runtime.threads import run

FEW_ROWS = 300


@dataclass(frozen=True, eq=False)
class Way:
    """The evidence that the past of one series drives the other."""

    scan: Scan
    gain: Gain

    @property
    def mean_p(self) -> float:
        """The harmonic mean of the three tests."""
        tests = [self.scan.lagged, self.gain.granger.pvalue, self.gain.pvalue]
        return harmonic_mean(tests, [5, 3, 2])

    @property
    def pvalue(self) -> float:
        """Of the null that the driver's past tells nothing that the response's own does not."""
        return searched(self.mean_p)

    @property
    def effect(self) -> float:
        """The larger of the linear and the nonlinear gain."""
        return max(self.gain.value, self.gain.granger.gain)


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the rule looks at."""

    ways: tuple[Way, Way]
    """x -> y, then y -> x."""
    linear_p: float
    """Of linear Granger tests both ways together, in a short record; else 1."""
    same_step: float
    """The gain from the other series' present value, when both pasts are known."""
    smoothing: float
    """How much more persistent y is than x, at the least, with and without their calendars."""
    deterministic: bool
    """Whether both series follow nonlinear laws."""
    clockwork: bool
    """Whether one is nothing but trend and season, and so has nothing to test."""
    reading: Reading
    rows: int

    @property
    def same_step_p(self) -> float:
        """The harmonic mean of the scans' tests at lag 0."""
        return harmonic_mean([way.scan.by_lag[0] for way in self.ways])

    @property
    def pvalue(self) -> float:
        """Of the null that the series are independent, trend and season aside."""
        means = [*(way.mean_p for way in self.ways), self.same_step_p, self.linear_p]
        return 1.0 if self.clockwork else searched(harmonic_mean(means, [3, 3, 1, 1]))


def weigh(x: Profile, y: Profile, reach: int, workers: int | None = 1) -> Evidence:
    """Gather the evidence on two profiles of one timeline."""

    def hear(pair: tuple[Profile, Profile]) -> Way:
        scan = scan_lags(pair[0].channels, pair[1].channels, reach)
        return Way(scan, prediction_gain(*pair, scan.best_lag))

    forward, backward = run(hear, [(x, y), (y, x)], workers, "Testing both ways")
    errors = np.array([forward.gain.errors, backward.gain.errors])
    rows = int(np.count_nonzero(~np.isnan(x.own.errors + y.own.errors)))
    return Evidence(
        ways=(forward, backward),
        linear_p=fisher(linear_granger(x, y), linear_granger(y, x)) if rows < FEW_ROWS else 1.0,
        same_step=_shared(errors[:, ~np.isnan(errors).any(axis=0)]),
        smoothing=float(np.median([0, *(y.persistence - x.persistence)])),
        deterministic=x.deterministic and y.deterministic,
        clockwork=x.clockwork or y.clockwork,
        reading=read_states(x, y),
        rows=rows,
    )


def condition(profile: Profile, given: Sequence[Profile], reach: int) -> Profile:
    """The profile whose own forecast also knows the present and past of the given series."""
    known, rows = Design(), profile.own.rows
    for other in given:
        lag = scan_lags(other.channels, profile.channels, reach).best_lag
        wanted = [0, lag, *range(1, min(4, other.memory) + 1), lag + 1]
        lags, rows = affordable(other.values, wanted, rows)
        known += both_ways(other.values, lags)
        known += Design(straight=other.calendar.design().straight)
    return profile.given(known) if given else profile


def _shared(errors: Floats) -> float:
    """Geweke's instantaneous feedback: -ln(1 - r^2) of the two forecasts' errors."""
    (xx, xy), (_, yy) = errors @ errors.T
    return float(-np.log1p(-min(xy**2 / (xx * yy + 1e-300), 1 - 1e-9)))
