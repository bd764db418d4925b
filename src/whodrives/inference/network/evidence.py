"""The test of one driver, given what a forecast of the response already uses.

It is the generalised covariance measure (Shah and Peters 2020): forecast both the response and
a probe of the driver from the same inputs, and correlate what is left of the two.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Bools, Floats, Ints
from whodrives.inference.network.scan import (
    TILTED,
    Probes,
    Singles,
    last_level,
    ranks,
    scan,
)
from whodrives.regression.design import Term
from whodrives.regression.fit import Fit, regress

FEWEST_ROWS = 20
RESOLUTION = 0.01
"""The share of a typical step below which forecast errors are not told apart."""
_TRIED = 4


@dataclass(frozen=True)
class Evidence:
    """A driver's best probe."""

    p: float = 1.0
    strength: float = -math.inf
    lag: int = 0
    share: float = 0.0
    """The squared correlation."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """A response's possible drivers, ready to be probed."""

    level: Floats
    """The response's, in ranks."""
    veil: Floats
    shapes: Singles
    """(shapes, drivers, time)."""
    present: Bools
    """(drivers, time)."""
    probes: Probes

    def weigh(self, forecast: Fit, drivers: Sequence[int], lags: Bools) -> dict[int, Evidence]:
        """The evidence for each driver, over the probes that `lags` allows."""
        if not drivers:
            return {}
        error, rows = ranks(forecast.errors + self.veil), np.flatnonzero(~np.isnan(forecast.errors))
        sums = scan(error, self.level, self.shapes[:, drivers], self.probes)
        promise = np.where(lags, self.probes.strength(sums / math.sqrt(len(rows))), -np.inf)
        # The correction counts every probe, so it is safe to follow up only the likeliest.
        tried = np.argsort(-promise, axis=1, kind="stable")[:, :_TRIED]
        inputs, seen = self._inputs(np.repeat(drivers, _TRIED), tried.ravel())
        targets = [Term(error), *map(Term, inputs)]
        left = regress(forecast.design, forecast.prior, targets, rows).held_out.T
        z, shares = _scores(left[0], left[1:], seen[:, rows])
        strengths = z * z + 2 * np.log(self.probes.shares[tried.ravel()])
        best = strengths.reshape(-1, _TRIED).argmax(axis=1) + _TRIED * np.arange(len(drivers))
        return {
            driver: Evidence(
                min(1.0, math.erfc(abs(z[at]) / math.sqrt(2)) / self.probes.shares[probe]),
                float(strengths[at]),
                int(self.probes.lags[probe]),
                float(shares[at]),
            )
            for driver, at, probe in zip(drivers, best, tried.ravel()[best], strict=True)
        }

    def _inputs(self, drivers: Ints, probes: Ints) -> tuple[Floats, Bools]:
        """Each probe as a series, and the times at which it is known."""
        length = len(self.level)
        inputs, seen = np.zeros((len(probes), length)), np.zeros((len(probes), length), bool)
        for line, (driver, probe) in enumerate(zip(drivers, probes, strict=True)):
            lag = self.probes.lags[probe]
            inputs[line, lag:] = self.shapes[self.probes.shapes[probe], driver, : length - lag]
            seen[line, lag:] = self.present[driver, : length - lag]
        inputs[self.probes.sides[probes] == TILTED] *= np.nan_to_num(last_level(self.level))
        return inputs, seen


def veil_for(values: Floats) -> Floats:
    """Faint, fixed noise to lay over the forecast errors of a standardized series.

    What is left of a noise-free series is the regression's own misfit. That is a function of the
    state, so any relative of the series would seem to foretell it.
    """
    size = RESOLUTION * min(1.0, float(np.nanstd(np.diff(values))))
    return size * np.random.default_rng(0).standard_normal(len(values))


def _scores(error: Floats, inputs: Floats, seen: Bools) -> tuple[Floats, Floats]:
    """Standard normal scores of the products of the errors with each input; their r squared.

    The variance allows for spreads that rise and fall together, and, by Bartlett's formula, for
    whatever rhythm the two still share.
    """
    errors, inputs, count = error * seen, inputs * seen, seen.sum(axis=1)
    products = errors * inputs
    total = products.sum(axis=1)
    powers = np.square(errors).sum(axis=1) * np.square(inputs).sum(axis=1) + 1e-12
    steady = powers / np.maximum(count, 1)
    variance = np.maximum(steady, np.square(products).sum(axis=1))
    variance *= np.maximum(_shared_rhythm(error, inputs), 1)
    return total / np.sqrt(variance) * (count >= FEWEST_ROWS), total**2 / powers


def _shared_rhythm(error: Floats, inputs: Floats) -> Floats:
    """The sum over all lags of the products of two autocorrelations: 1 if either is white."""
    size = 1 << (len(error) - 1).bit_length()
    first, second = (np.square(np.abs(np.fft.rfft(v, size))) for v in (error, inputs))
    return len(first) * (second @ first) / (first.sum() * second.sum(axis=1) + 1e-12)
