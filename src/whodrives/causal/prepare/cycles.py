"""The strict cycles of one stretch of time: those that keep their phase throughout."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy import fft

from whodrives.arrays import Floats
from whodrives.causal import settings
from whodrives.causal.panel import MOST_CYCLES
from whodrives.causal.prepare.months import with_months
from whodrives.causal.prepare.own_past import last_values
from whodrives.regression.linear import best_count, without
from whodrives.series import season
from whodrives.series.groups import means_by, means_differ
from whodrives.series.season import find_period, seasonal_cycle, waves
from whodrives.series.summaries import spread_of, variance_of, zero_filled
from whodrives.series.trend import polynomials

_SAMPLE = 20_000
_REFINEMENTS = np.linspace(-0.03, 0.03, 7), np.linspace(-0.005, 0.005, 5)
"""The shares by which a period is moved in search of a better one: coarsely, and then finely."""


def find_cycles(values: Floats, slow: Floats) -> dict[float, Floats]:
    """The (time, curves) of each cycle by its period: strongest first, but flips last.

    `slow` are the curves of a trend that might lie beneath them.
    """
    length = len(values)
    times, ramp = np.arange(length), np.linspace(-1, 1, length)[:, None]
    cycles: dict[float, Floats] = {}
    tried: dict[float, Floats] = {}
    if exact := _exact_period(values[:_SAMPLE]):
        return {exact: zero_filled(values)[:, None]}
    rest = without(values, slow)
    # In a series that wanders, a small season shows only in the changes.
    for in_changes in False, True:
        most = min(MOST_CYCLES, 1 + in_changes + length // settings.POINTS_PER_CYCLE)
        while len(tried) < most and spread_of(rest) > settings.NO_NEWS / 100:
            period = find_period(np.diff(rest, prepend=np.nan) if in_changes else rest)
            if period is None or any(abs(length / period - length / old) < 1 for old in tried):
                break
            period = _multiple_of(cycles, period, length)
            cycle, wave = _cycle(rest, period), waves(times, np.r_[1, 2] / period)
            # The products with time let a season grow and its phase drift a little.
            tried[period] = np.c_[cycle, wave, ramp * np.c_[cycle, wave[:, ::2]]]
            if _beats_memory(values, np.hstack([slow[:, :2], *cycles.values()]), tried[period]):
                cycles[period] = tried[period]
            elif period > settings.FLIP:
                break
            rest = without(values, np.hstack([slow, *tried.values()]))
        if cycles:
            break
    if len(cycles) < 2 and (sharp := _few_sharp_cycles(values, slow)):
        found = np.hstack([slow[:, :2], *cycles.values()])
        if not cycles or _beats_memory(values, found, sharp[1]):
            cycles = {
                p: curves for p, curves in cycles.items() if abs(length / p - length / sharp[0]) > 1
            } | dict([sharp])
    cycles = with_months(values, slow, cycles)
    return dict(sorted(cycles.items(), key=lambda item: item[0] <= settings.FLIP))


def _cycle(values: Floats, period: float) -> Floats:
    """The harmonics that stand out; or the mean of each phase, if sharp edges leave more."""
    cycle = seasonal_cycle(values, period)
    if period % 1 or len(values) < 3 * period:
        return cycle
    times = np.arange(len(values))
    phases, many = times % int(period), len(values) > settings.FEW_CYCLES * period
    # The edges may also move, as dawn does through the year.
    for degree, course in enumerate(polynomials(times, len(values), 2 * many).T):
        rest = (values - cycle) * course
        # Changes show the edges, and are not swamped by slow noise.
        changes = np.diff(values - cycle, prepend=np.nan) * course
        if degree:
            changes /= np.sqrt(means_by(phases, changes**2)) + settings.NO_NEWS
        if means_differ(changes, phases, settings.CLEAR if degree else settings.SHARP_EDGES):
            cycle = cycle + course * means_by(phases, rest) / np.mean(course**2)
    return cycle


def _exact_period(values: Floats) -> int:
    """That of a series which repeats itself but for rounding, as a schedule does; else 0."""
    present = ~np.isnan(values)
    longest = int(len(values) / season.FEWEST_CYCLES)
    filled = zero_filled(values)
    known, level, square = _transforms(np.array([present, filled, filled**2]), longest)
    products = [known * known.conj(), 2 * (square * known.conj() - level * level.conj()).real]
    pairs, squares = fft.irfft(products)[:, 1:longest]
    changes = squares / np.maximum(pairs, 1)
    # A smooth series hardly changes in one step either, so it must have moved away first.
    moved = np.maximum.accumulate(changes > variance_of(values) / 2)
    repeats = moved & (changes < settings.NO_NEWS**2) & (pairs > present.sum() / 4)
    return 1 + int(repeats.argmax()) if repeats.any() else 0


def _transforms(rows: Floats, longest: int) -> np.ndarray:
    """Padded so that their products give the sums of lagged products, up to the `longest` lag."""
    return fft.rfft(rows, 2 * fft.next_fast_len((rows.shape[-1] + longest) // 2 + 1, real=True))


def _few_sharp_cycles(values: Floats, slow: Floats) -> tuple[float, Floats] | None:
    """The period at which the series best repeats itself, with as many harmonics as it needs."""
    if (length := len(values)) > _SAMPLE:
        return None
    filled = zero_filled(without(values, slow))
    longest = int(length / season.FEWEST_CYCLES)
    repeats = fft.irfft(np.abs(_transforms(filled, longest + 2)) ** 2)[: longest + 2]
    after_trough = np.maximum.accumulate(repeats < 0)
    peak = int(np.argmax(np.where(after_trough, repeats, -np.inf)))
    if (
        not length / settings.FEW_CYCLES < peak <= longest
        or repeats[peak] <= settings.REPEATS * repeats[0]
    ):
        return None
    times = np.arange(length)
    rows, lags = last_values(values, settings.CYCLE_MEMORY)
    known = np.c_[lags, slow[rows, :2]]

    def harmonics(period: float) -> Floats:
        count = min(settings.SHARP_HARMONICS, int(period / 2))
        # The powers of one turning phase are its harmonics: a cosine and a sine for each.
        turns = np.tile(np.exp(2j * np.pi * times / period)[:, None], count)
        return np.cumprod(turns, axis=1).view(np.float64)

    def misfit(period: float) -> float:
        return float(variance_of(without(values, np.c_[slow[:, :2], harmonics(period)])))

    period = float(peak)
    for shifts in _REFINEMENTS:
        period = float(min(period * (1 + shifts), key=misfit))
    curves = harmonics(period)
    left = without(np.c_[curves[rows], values[rows]], known)
    count = best_count(left[:, :-1], left[:, -1], settings.LAG_COST)
    curves = curves[:, : count + count % 2]
    # With a wave or two, the spectrum's line is the better guide.
    return (period, curves) if count > 4 and _beats_memory(values, slow[:, :2], curves) else None


def _multiple_of(known: Iterable[float], period: float, length: int) -> float:
    """A week is a whole number of days, which few weeks could not show by themselves."""
    for base in known:
        whole = base * round(period / base)
        if whole > base and abs(length / period - length / whole) < settings.WHOLE_DRIFT:
            return whole
    return period


def _beats_memory(values: Floats, known: Floats, curves: Floats) -> bool:
    """Whether the curves improve on an autoregression, by more than a search finds by chance."""
    rows, lags = last_values(values, settings.CYCLE_MEMORY)
    fixed = np.c_[lags, known[rows]]
    before = without(values[rows], fixed).var()
    after = without(values[rows], np.c_[fixed, curves[rows]]).var()
    chance = (settings.CYCLE_COST * np.log(len(rows)) + 2 * curves.shape[1]) / len(rows)
    return bool(before < settings.NO_NEWS**2 or before > after * np.exp(chance))
