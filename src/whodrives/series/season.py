"""Strict cycles: sharp lines in the spectrum, and the curve that they add up to."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whodrives.arrays import Floats, Ints
from whodrives.runtime.memo import kept_if_short
from whodrives.series.summaries import mean_of, spread_of, zero_filled
from whodrives.series.trend import evaluate, fit_weights, polynomial_trend, polynomials

PADDING = 4
"""The spectrum's grid is so many times as fine as the record's, so that no line falls between."""
FEWEST_CYCLES = 2.5
"""A wave that occurs less often is a trend."""
MOST_HARMONICS = 84
"""All those of a week of hours."""
CROWDED = 16
"""With fewer cycles, their harmonics leave no background between them."""
BAND = 12
"""The background is the median power of so many frequencies on either side."""
LINE_CHANCE = 0.02
"""That of a line somewhere in the spectrum of noise."""
MEDIAN_ERROR = 1.5
"""A line must be this much sharper still, since the background is itself an estimate."""
STRONG_LINE = 8
"""Times the mean power. A weaker line may be a ripple in a trough, and must be twice as sharp."""
FAINT_BASE = 0.02
"""A line with this share of the strongest one's power can be the base of its harmonics."""
SHARP_HARMONIC = 4
"""Times the background. A harmonic that is fainter would add more noise than it removes."""
SAME_PERIOD = 0.05
"""Periods that part by less of a cycle over the whole record cannot be told apart."""
NEAR_PERIOD = 0.12
"""Up to this, a whole number of steps is taken if the harmonics clearly favour it."""
_FEWEST_POINTS = 16
_HIGHEST_OVERTONE = 4


def find_period(values: Floats) -> float | None:
    """The period, in steps, of the strongest strict cycle, or None if there is none.

    A strict cycle keeps its phase through the record, so its power stands in one frequency,
    far above its neighbours. A resonance or a random walk spreads over many and does not count.
    """
    if np.count_nonzero(~np.isnan(values)) < _FEWEST_POINTS or np.nanmin(values) == np.nanmax(
        values
    ):
        return None
    rest = values - polynomial_trend(values, 2)
    if spread_of(rest) < 1e-9 * spread_of(values):
        return None
    power, background = _spectrum(rest)
    sharpness = power / background
    # Power over its median is exponential.
    chance = MEDIAN_ERROR * np.log2(len(values) / LINE_CHANCE)
    line = sharpness > np.where(power > STRONG_LINE * power.mean(), chance, 2 * chance)
    line[: int(FEWEST_CYCLES * PADDING)] = False
    line[1:] &= power[1:] >= power[:-1]
    line[:-1] &= power[:-1] >= power[1:]
    if not line.any():
        return None
    peak = int(np.argmax(power * line))
    frequency = _refine(rest, peak / (PADDING * len(values)))
    lines = np.flatnonzero(line & (power > FAINT_BASE * power[peak]))
    overtones = range(2, _HIGHEST_OVERTONE + 1)
    overtone = max((k for k in overtones if (abs(lines - peak / k) <= 1).any()), default=1)
    return _snap(overtone / frequency, sharpness, len(values))


def seasonal_cycle(values: Floats, period: float) -> Floats:
    """The mean plus the cycle of this period, at every time, gaps included.

    The cycle is the first waves and those harmonics that stand out from the spectrum. It is
    fitted beside a straight line, which it leaves in the series.
    """
    length, mean = len(values), mean_of(values)
    most = max(1, min(int(period / 2), MOST_HARMONICS, length // 6))
    frequencies = np.arange(1, most + 1) / period
    rest = values - polynomial_trend(values, 1)
    power, background = _spectrum(rest)
    if length < CROWDED * period:
        # In few cycles the harmonics fill the spectrum. What they leave shows the background.
        _, background = _spectrum(rest - _fit_waves(rest, frequencies))
        background *= (1 - 2 * most / length) ** -2
    sharp = _at(power / background, frequencies) > SHARP_HARMONIC
    return mean + _fit_waves(values - mean, frequencies[sharp | (np.arange(most) < 2)])


def waves(times: Ints, frequencies: Floats) -> Floats:
    """A cosine and a sine column for each frequency, in cycles per step."""
    angle = 2 * np.pi * np.outer(times, frequencies)
    return np.hstack([np.cos(angle), np.sin(angle)])


def _fit_waves(values: Floats, frequencies: Floats) -> Floats:
    def columns(times: Ints) -> Floats:
        return np.hstack([polynomials(times, len(values), 1), waves(times, frequencies)])

    weights = fit_weights(values, columns)
    weights[1] = 0
    return evaluate(columns, weights, len(values))


def _spectrum(values: Floats) -> tuple[Floats, Floats]:
    """Power on a fine grid of frequencies, and the median power nearby."""
    window, cosines = _shapes_for(len(values))
    tapered = zero_filled(values) * window
    power = np.abs(np.fft.rfft(tapered, PADDING * len(values))) ** 2
    # On the steep spectrum of a persistent series, any slow wave would top its neighbours.
    memory = float(np.clip(tapered[1:] @ tapered[:-1] / (tapered @ tapered + 1e-300), 0, 1 - 1e-6))
    tilt = cosines * (-2 * memory)
    tilt += 1 + memory**2
    coarse = np.pad(power[::PADDING] * tilt[::PADDING], BAND, "reflect")
    medians = np.sort(sliding_window_view(coarse, 2 * BAND + 1)[::3])[:, BAND]
    background = np.interp(np.arange(len(power)), 3 * PADDING * np.arange(len(medians)), medians)
    background /= tilt
    background += 1e-12 * power.max() + 1e-300
    return power, background


@kept_if_short
def _shapes_for(length: int) -> tuple[Floats, Floats]:
    """A sine taper, and the cosine of each frequency on the fine grid."""
    window = np.sin(np.pi * (np.arange(length) + 0.5) / length)
    return window, np.cos(np.linspace(0, np.pi, PADDING * length // 2 + 1))


def _at(spectrum: Floats, frequencies: Floats) -> Floats:
    return np.interp(frequencies, np.linspace(0, 0.5, len(spectrum)), spectrum)


def _refine(values: Floats, frequency: float) -> float:
    """Gauss-Newton steps on the frequency: a wrong one shows as a phase that drifts."""
    length = len(values)
    if frequency > 0.5 - 1 / length:
        return 0.5

    def columns(times: Ints) -> Floats:
        wave, slow = waves(times, np.array([frequency])), polynomials(times, length, 2)
        return np.hstack([wave, wave * slow[:, 1:2], slow])

    for _ in range(2):
        cos, sin, cos_drift, sin_drift = fit_weights(values, columns)[:4]
        cycles = (sin * cos_drift - cos * sin_drift) / (np.pi * (cos**2 + sin**2) + 1e-300)
        frequency += float(np.clip(cycles, -0.25, 0.25)) / length
    return frequency


def _snap(period: float, sharpness: Floats, length: int) -> float:
    """A whole number of steps, if the record cannot tell it apart or its harmonics favour it."""

    def overtones(candidate: float) -> float:
        multiples = np.arange(2, min(int(period / 2), MOST_HARMONICS) + 1)
        return float(np.log1p(_at(sharpness, multiples / candidate) / SHARP_HARMONIC).sum())

    def drift(candidate: float) -> float:
        return abs(length / period - length / candidate)

    nearest = float(round(period))
    best = nearest if drift(nearest) < SAME_PERIOD else period
    around = nearest + np.arange(-8, 9)
    rivals = [whole for whole in around if whole >= 2 and drift(whole) < NEAR_PERIOD]
    rival = float(max(rivals, key=overtones, default=best))
    # Chance moves a sum over the harmonics by about a quarter of the root of the period.
    chance = 2 + period**0.5 / 4
    return rival if overtones(rival) > overtones(best) + chance else best
