"""How far the textbook's test of a fitted effect is from being true.

It assumes many errors of one size, with no memory. Each way in which that fails makes the variance
of the effect larger by some factor, which is estimated here from the effect and the errors.
"""

from __future__ import annotations

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.runtime.kernel import kernel

_LEAST_SHARE = 0.01


class Doubts(NamedTuple):
    """On one term."""

    inflation: float
    """The variance of its effect, over the textbook's; at least 1."""
    ceiling: float
    """The most deviance that it can remove, if a few events carry it; else infinite."""

    @property
    def grave(self) -> bool:
        """Whether other terms may well deserve other doubts."""
        return self.inflation > settings.GRAVE_DOUBT or self.ceiling < inf


def mean_square(errors: Floats) -> float:
    """Of errors that are 0 where there is no forecast."""
    return float(errors @ errors / max(int(np.count_nonzero(errors != 0)), 1))


def clipped(errors: Floats) -> Floats:
    """Errors, with the few largest pulled in so that they cannot carry a sum."""
    for _ in range(2):
        bound = settings.CLIPPED * sqrt(mean_square(errors) + settings.NO_NEWS**2)
        errors = np.minimum(np.maximum(errors, -bound), bound)
    return errors


def periodograms(rows: Floats) -> Floats:
    """Each row's periodogram, as shares of its sum."""
    spectra = np.fft.rfft(rows, next_fast_len(rows.shape[1], real=True))
    powers = np.square(spectra.real)
    powers += np.square(spectra.imag)
    powers /= powers.sum(axis=1, keepdims=True) + np.finfo(powers.dtype).tiny
    return powers


def doubts_of(fits: Floats, rows: int, clustering: float, by_shifts: bool) -> Doubts:
    """`fits` are the term's effect, the errors with it, and the target; 0 where there is no row."""
    effect, errors, _ = fits
    variance = mean_square(errors) + settings.NO_NEWS**2
    uneven = max(sandwich(effect, errors), stormy(effect, errors, settings.EVENT_ROWS)) / variance
    of_effect, of_errors, of_target = periodograms(fits.astype(np.float32))
    overlap = float(of_effect @ of_target)
    # Bartlett's (1935) formula, for errors with memory.
    lasting = max(float(of_effect @ of_errors), overlap * by_shifts) * len(of_effect)
    lasting = max(lasting, clustering)
    # Series that are alike in their few slow waves, as two random walks are, fit by chance.
    alike = 1 + settings.SHARED_SPECTRUM * overlap**2
    # However well one event fits, it could have fallen on any row.
    bounded, whole = bounded_ratio(effect, errors, variance, log(rows), settings.EVENT_ROWS)
    inflation = max(1.0, uneven, lasting, uneven * lasting) * alike
    return Doubts(float(inflation), 2 * max(bounded, 0) if bounded < whole else inf)


def beyond_season(effect: Floats, errors: Floats, period: float) -> float:
    """The share of an effect that is not just what both series have kept of their season.

    Such a remnant fits as well when the effect is taken from earlier cycles, as a placebo.
    """
    cycles = min(settings.PLACEBOS, int(len(effect) / period / 2)) if period else 0
    if not cycles:
        return 1.0
    placebo, rows = np.zeros(len(effect)), 0
    for shift in (round(cycle * period) for cycle in range(1, cycles + 1)):
        placebo[shift:] += effect[:-shift]
        rows += len(effect) - shift
    # A slow driver also fits from earlier cycles, but at any phase of them.
    totals, width = np.cumsum(placebo), round(period)
    placebo[width:] -= (totals[width:] - totals[:-width]) / width
    products = placebo * (effect + errors)
    if products.sum() <= settings.PLACEBO_SCORE * sqrt(products @ products):
        return 1.0
    remnant = (products.sum() / rows) / (effect @ effect / len(effect))
    return float(max(1 - remnant, _LEAST_SHARE))


def clustering(scores: Floats, clusters: Ints) -> float:
    """The variance of a sum if the rows of each cluster go together, over that if they do not."""
    sums = np.bincount(clusters, scores)
    count = max(int(np.count_nonzero(sums)), 2)
    return float(sums @ sums / (scores @ scores + 1e-300) * count / (count - 1))


@kernel
def sandwich(effect: Floats, errors: Floats) -> float:
    """The error variance that the effect's slope meets, by HC3 (MacKinnon and White 1985)."""
    size, robust = 1e-300, 0.0
    for t in range(len(effect)):
        size += effect[t] ** 2
    for t in range(len(effect)):
        leverage = effect[t] ** 2 / size
        robust += leverage * errors[t] ** 2 / max(1 - leverage, 1e-3) ** 2
    return robust


@kernel
def stormy(effect: Floats, errors: Floats, rows: int) -> float:
    """The same, with each error's variance taken from so many rows on either side.

    An effect that rests on a few rows fits their errors away, but not those of the storm around.
    """
    size, robust, squares, known = 1e-300, 0.0, 0.0, 0
    for t in range(-rows, len(effect)):
        if t + rows < len(effect):
            squares, known = squares + errors[t + rows] ** 2, known + (errors[t + rows] != 0)
        if t > rows:
            last = errors[t - rows - 1]
            squares, known = squares - last**2, known - (last != 0)
        if t >= 0:
            size += effect[t] ** 2
            robust += effect[t] ** 2 * squares / max(known, 1)
    return robust / size


@kernel
def bounded_ratio(
    effect: Floats, errors: Floats, variance: float, bound: float, rows: int
) -> tuple[float, float]:
    """The effect's log-likelihood ratio with no run of so many rows above `bound`, and in full."""
    bounded = whole = 0.0
    for start in range(0, len(effect), rows):
        gain = 0.0
        for t in range(start, min(start + rows, len(effect))):
            gain += effect[t] * (effect[t] + 2 * errors[t])
        bounded += min(gain / (2 * variance), bound)
        whole += gain / (2 * variance)
    return bounded, whole
