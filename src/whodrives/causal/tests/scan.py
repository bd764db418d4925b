"""The scan: where a response's errors go with other series. It proposes terms, and tests none."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from scipy import fft

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings, terms
from whodrives.causal.columns import Column
from whodrives.causal.panel import Channel, Panel, Singles
from whodrives.runtime.kernel import kernel

MEAN_CHANNELS = [Channel.NEWS, Channel.LEVEL, Channel.BEND, Channel.LOW, Channel.HIGH]
SPREAD_CHANNELS = [Channel.SIZE, Channel.LEVEL, Channel.BEND]
_SCANNED = max(MEAN_CHANNELS + SPREAD_CHANNELS) + 1
_PRODUCT_ROWS = 50_000


class Finds(NamedTuple):
    """For each series scanned."""

    odds: Floats
    """About the log odds against chance of its best lag or run of lags, net of the search."""
    lag: Ints
    width: Ints
    start: Ints

    def where(self, at: int) -> tuple[int, int, int]:
        """The best lag of one series, and the width and start of its best run."""
        return int(self.lag[at]), int(self.width[at]), int(self.start[at])


@dataclass(frozen=True, eq=False)
class Spectra:
    """The transforms of some series' channels, from which sums at every lag follow at once."""

    numbers: Ints
    spectra: np.ndarray
    length: int
    reach: int

    @classmethod
    def of(cls, panel: Panel, numbers: Ints) -> Spectra:
        """Of the series with these rising numbers."""
        reach = panel.timeline.reach
        length = fft.next_fast_len(len(panel.timeline) + reach, real=True)
        spectra = fft.rfft(panel.channels[panel.place(numbers), :_SCANNED], length)
        return cls(numbers, np.conjugate(spectra, out=spectra), length, reach)

    def scores(self, errors: Floats, series: Ints, channels: list[Channel]) -> Singles:
        """(series, channels, lags from 0): sums of `errors[t] * channel[t - lag]`, as z-scores."""
        spectrum = fft.rfft(
            (errors / (np.sqrt(errors @ errors) + 1e-300)).astype(np.float32), self.length
        )
        products = self.spectra[self.numbers.searchsorted(series)[:, None], channels]
        products *= spectrum
        return np.ascontiguousarray(
            fft.irfft(products, self.length, overwrite_x=True)[..., : self.reach + 1]
        )

    def find(self, errors: Floats, series: Ints, channels: list[Channel]) -> Finds:
        """Each series' best lag in any of the channels, and its best run of lags in the first."""
        scores = self.scores(errors, series, channels)
        costs = terms.lag_costs(self.reach)
        odds, *where = _best_lags(scores, costs, _widths(self.reach), terms.FAR_WINDOWS)
        return Finds(odds + settings.SCAN_TAIL, *where)


@lru_cache(maxsize=32)
def _widths(reach: int) -> Ints:
    """Every width up to 16, and then steps of a sixth."""
    return np.unique(np.r_[2:16, np.geomspace(16, 1e6, 72).astype(int)].clip(max=reach))


@kernel
def _best_lags(
    scores: Singles, costs: Floats, widths: Ints, windows: float
) -> tuple[Floats, Ints, Ints, Ints]:
    count, channels, lags = scores.shape
    odds, totals = np.empty(count), np.zeros(lags + 1)
    best_lag = np.ones(count, np.int64)
    best_width = np.ones(count, np.int64)
    best_start = np.ones(count, np.int64)
    for series in range(count):
        single = run = -np.inf
        for lag in range(1, lags):
            totals[lag + 1] = totals[lag] + scores[series, 0, lag]
            for channel in range(channels):
                worth = scores[series, channel, lag] ** 2 / 2 - costs[lag]
                if worth > single:
                    single, best_lag[series] = worth, lag
        for width in widths:
            cost = log(max(width * (width - 1), 1) / windows)
            # A wide run need not start at every lag.
            for start in range(1, lags - width + 1, 1 + width // 16):
                worth = (
                    (totals[start + width] - totals[start]) ** 2 / (2 * width) - costs[start] - cost
                )
                if worth > run:
                    run, best_width[series], best_start[series] = worth, width, start
        odds[series] = max(single - log(channels), run)
    return odds, best_lag, best_width, best_start


def _largest(values: Floats, count: int) -> Ints:
    """Their positions, the largest first."""
    some = (
        np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    )
    return some[np.argsort(-values[some])]


@lru_cache(maxsize=32)
def _pairs(count: int) -> tuple[Ints, ...]:
    return np.triu_indices(count, 1)


def find_products(
    panel: Panel, errors: Floats, response: int, candidates: Ints, known: set[Column]
) -> list[tuple[float, terms.Term]]:
    """The best few products of two lagged levels, with their log odds against chance.

    The factors are the first lags of all series, and the `known` lags at which drivers act.
    """
    lags = min(
        max(settings.PRODUCT_FACTORS // (len(candidates) + 1), 1),
        terms.NEAR_LAGS,
        panel.timeline.reach,
    )
    first = [
        Column(s, Channel.LEVEL, k)
        for s in (response, *candidates.tolist())
        for k in range(1, lags + 1)
    ]
    columns = list(dict.fromkeys([*first, *sorted(known)]))
    rows = min(len(errors), _PRODUCT_ROWS)
    levels = np.zeros((len(columns), rows), np.float32)
    for row, place, column in zip(
        levels, panel.place([c.series for c in columns]), columns, strict=True
    ):
        row[column.lag :] = panel.channels[place, Channel.LEVEL, : max(rows - column.lag, 0)]
    weighted = levels * errors[:rows].astype(np.float32)
    sizes = levels**2 * np.abs(errors[:rows]).astype(np.float32)
    ones, others = _pairs(len(columns))
    worth = ((weighted @ levels.T) ** 2 / (2 * (sizes @ sizes.T) + 1e-30))[ones, others]
    found = []
    for at in _largest(worth, settings.PRODUCTS_TRIED):
        term = terms.product_term(response, columns[ones[at]], columns[others[at]], len(columns))
        found.append((float(worth[at]) + settings.SCAN_TAIL - term.cost, term))
    return found
