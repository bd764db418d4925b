"""The work on a pair: every witness is heard, both ways, before the rule is applied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.gain import Gain, improvement, prediction_gain
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.pvalues import harmonic_mean, searched
from whodrives.inference.verdict.scan import Scan, scan_lags
from whodrives.inference.verdict.states import Reading, read_states
from whodrives.regression.design import Design
from whodrives.regression.forecasts import both_ways
from whodrives.runtime.threads import run


@dataclass(frozen=True, eq=False)
class Way:
    """The evidence that one series drives the other."""

    scan: Scan
    granger_p: float
    granger: float
    """The log ratio of the response's squared errors, without and with a linear term."""
    gain_p: float
    gain: float
    """The same for the nonlinear forecasts, held out."""
    error: float
    """The typical error of the response's own forecast, in standard deviations."""

    @property
    def mean_p(self) -> float:
        """The harmonic mean of the three tests of the driver's past."""
        return harmonic_mean([self.scan.lagged, self.granger_p, self.gain_p], [5, 3, 2])

    @property
    def pvalue(self) -> float:
        """Of the null that the driver's past tells nothing that the response's own does not."""
        return searched(self.mean_p, 3.5)

    @property
    def effect(self) -> float:
        """The larger of the linear and the nonlinear gain."""
        return max(self.gain, self.granger, 0.0)


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the rule looks at. Pairs of values are for x -> y, then y -> x."""

    ways: tuple[Way, Way]
    same_step: float
    """The gain from the other series' present value, when both pasts are known."""
    reading: Reading
    rows: int

    @property
    def pvalue(self) -> float:
        """Of the null that the series are independent, trend and season aside."""
        means = [way.mean_p for way in self.ways] + [way.scan.by_lag[0] for way in self.ways]
        return searched(harmonic_mean(means, [6, 6, 1, 1]), 4.5)


def weigh(x: Profile, y: Profile, reach: int, workers: int | None = 1) -> Evidence:
    """Gather the evidence on two profiles of one timeline."""

    def hear(pair: tuple[Profile, Profile]) -> tuple[Scan, Gain]:
        scan = scan_lags(pair[0].channels, pair[1].channels, reach)
        return scan, prediction_gain(*pair, scan.best_lag)

    heard = run(hear, [(x, y), (y, x)], workers, "Testing both ways")
    errors = [float(np.sqrt(np.nanmean(gain.alone**2))) for _, gain in heard]
    # Without noise, a forecast's errors are those of its approximation, and vary by luck.
    floor = min(0.01, 0.3 * max(errors))
    ways = []
    for (scan, gain), error in zip(heard, errors, strict=True):
        ratio, pvalue = improvement(gain.alone, gain.helped, floor)
        ways.append(Way(scan, gain.linear_p, gain.linear, pvalue, ratio, error))
    left = np.array([gain.helped for _, gain in heard])
    left = left[:, ~np.isnan(left).any(axis=0)]
    return Evidence((ways[0], ways[1]), _shared(left), read_states(x, y), left.shape[1])


def condition(profile: Profile, given: Sequence[Profile], reach: int) -> Profile:
    """The profile whose own forecast also knows the present and past of the given series."""
    known = Design()
    for other in given:
        lag = scan_lags(other.channels, profile.channels, reach).best_lag
        known += both_ways(other.values, [*range(min(4, other.memory) + 1), lag, lag + 1])
        known += Design(straight=other.calendar.design().straight)
    return profile.given(known) if given else profile


def _shared(errors: Floats) -> float:
    """Geweke's instantaneous feedback: -ln(1 - r^2) of the two forecasts' errors."""
    (xx, xy), (_, yy) = errors @ errors.T
    return float(-np.log1p(-min(xy**2 / (xx * yy + 1e-300), 1 - 1e-9)))
