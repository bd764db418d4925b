"""The test of one driver, given what a forecast of the response already uses.

It is the generalised covariance measure (Shah and Peters 2020): forecast both the response and
a probe of the driver from the same inputs, and correlate what is left of the two.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from whodrives.arrays import Bools, Floats, Ints
from whodrives.inference.network.scan import (
    PRESENT,
    TILTED,
    Probes,
    Singles,
    last_level,
    ranks,
    scan,
)
from whodrives.inference.verdict.pvalues import SMALLEST
from whodrives.regression.design import Term
from whodrives.regression.fit import Fit, regress

FEWEST_ROWS = 20
RESOLUTION = 0.01
"""The share of a typical step below which forecast errors are not told apart."""


@dataclass(frozen=True)
class Evidence:
    """A driver's best probe."""

    p: float
    strength: float
    lag: int
    share: float
    """The squared correlation."""


Weighed = tuple[list[Evidence], list[Evidence]]
"""For each driver: from its past, and from its present."""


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

    def weigh(self, forecast: Fit) -> Weighed:
        """The evidence for each driver, given the inputs of this forecast."""
        error, rows = ranks(forecast.errors + self.veil), np.flatnonzero(~np.isnan(forecast.errors))
        sums = scan(error, self.level, self.shapes, self.probes)
        # The correction counts every probe, so it is safe to follow up only the likeliest.
        tried = self.probes.likeliest(sums / math.sqrt(len(rows)))
        inputs, seen = self._inputs(np.repeat(range(len(tried)), tried.shape[1]), tried.ravel())
        targets = [Term(error), *map(Term, inputs)]
        left = regress(forecast.design, forecast.prior, targets, rows).held_out.T
        z, shares = (x.reshape(tried.shape) for x in _scores(left[0], left[1:], seen[:, rows]))
        found = [list(map(self._evidence, *each)) for each in zip(tried, z, shares, strict=True)]
        strength = attrgetter("strength")
        return (
            [max(each[:-PRESENT], key=strength) for each in found],
            [max(each[-PRESENT:], key=strength) for each in found],
        )

    def _evidence(self, probe: int, z: float, share: float) -> Evidence:
        weight = self.probes.shares[probe]
        pvalue = np.clip(math.erfc(abs(z) / math.sqrt(2)) / weight, SMALLEST, 1)
        return Evidence(pvalue, z * z + 2 * math.log(weight), int(self.probes.lags[probe]), share)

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


def veil_for(values: Floats, own: Fit) -> Floats:
    """Faint, fixed noise to lay over the forecast errors of a standardized series.

    What is left of a noise-free series is the regression's own misfit. That is a function of the
    state, so any relative of the series would seem to foretell it.
    """
    coarsest = RESOLUTION * min(1.0, float(np.nanstd(np.diff(values))))
    size = np.clip(0.3 * math.sqrt(own.variance), coarsest / 10, coarsest)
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
