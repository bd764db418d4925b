"""What the lagged covariances of a pair say of rival accounts, given its other drivers.

Time reversal: a true lead turns round when time does, and a cleaner reading does not (Haufe et al.
2013). Instruments: older lags carry the signal but not the last reading's noise, so they tell
feedback from a noisy driver. Symmetry: a mixture of sources has c(k) = c(-k) (Nolte et al. 2008).
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import log, sqrt

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal.columns import Column, gram_matrix, locate
from whodrives.causal.evidence.scales import Measured, Named, fisher_z, log_gain, signed_log
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.prepare.own_past import choose_memory
from whodrives.embedding import stretch_age

DEEPEST = 6
"""The longest lag: room for two lags of each series, and for older ones as their instruments."""
ROWS_PER_LAG = 40
"""A short record gets one lag of each series for so many rows."""
_RIDGE = 1e-7


def measure(panel: Panel, x: int, y: int, others: list[Column]) -> Measured:
    """The evidence of x -> y, of y -> x, and on the pair."""
    both = panel.values(x) + panel.values(y)
    depth = max(min(DEEPEST, choose_memory(both)), 1)
    weights = (stretch_age(both) > depth).astype(np.float64)
    lags = [Column(series, Channel.TARGET, lag) for series in (x, y) for lag in range(depth + 1)]
    others = list(dict.fromkeys(others))
    gram = gram_matrix(panel, locate(panel, others + lags), weights, weights)[:-1, :-1]
    rows, given = max(int(weights.sum()) - len(others), 4), 1 + len(others)
    gram = gram / rows + _RIDGE * np.eye(len(gram))
    covariance = gram[given:, given:] - gram[given:, :given] @ np.linalg.solve(
        gram[:given, :given], gram[:given, given:]
    )
    covariance = (covariance + covariance.T) / 2 + _RIDGE * np.eye(len(covariance))
    left = covariance.diagonal() / gram.diagonal()[given:]
    scale = np.repeat(np.sqrt(covariance.diagonal().reshape(2, -1).mean(axis=1)), depth + 1)
    pair = _Lagged(covariance / np.outer(scale, scale), rows, depth)
    forward, backward = pair.way(), pair.reversed().way()
    for way, of_driver in zip((forward, backward), left.reshape(2, -1), strict=True):
        way["other series: driver left by others"] = log(of_driver[1] + 1e-3)
    return (
        forward,
        backward,
        pair.shared(forward["Granger test: slope"] * backward["Granger test: slope"]),
    )


class _Lagged:
    """The covariance of the driver at lags 0 to `depth`, and then the response at the same."""

    def __init__(self, covariance: Floats, rows: int, depth: int) -> None:
        self.covariance, self.rows, self.depth = covariance, rows, depth
        self.driver, self.response = np.arange(2 * depth + 2).reshape(2, -1)
        self.order = min(max(rows // ROWS_PER_LAG, 1), depth)

    def reversed(self) -> _Lagged:
        order = np.r_[self.response, self.driver]
        return _Lagged(self._block(order, order), self.rows, self.depth)

    def way(self) -> Named:
        x, y, order, rows = self.driver, self.response, self.order, self.rows
        forward, backward = self._granger(x, y, order), self._granger(x[::-1], y[::-1], order)
        cross = self._news_correlations()
        sign = np.sign(cross[0])
        past = np.concatenate((x[1 : order + 1], y[1 : order + 1]))
        slopes = np.linalg.solve(self._block(past, past), self.covariance[past, y[0]])
        memory = (
            self.covariance[x[0], x[np.minimum([1, 2, 4], self.depth)]]
            / self.covariance[x[0], x[0]]
        )
        return {
            "Granger test: Granger gain": log_gain(forward, rows),
            "Granger test: Granger deviance": signed_log(rows * forward - order),
            "Granger test: Granger deviance at one lag": signed_log(
                rows * self._granger(x, y, 1) - 1
            ),
            "Granger test: Granger deviance given the present": signed_log(
                rows * self._granger(x, y, order, True) - order
            ),
            "Granger test: Granger deviance at one lag given the present": signed_log(
                rows * self._granger(x, y, 1, True) - 1
            ),
            "time reversal: time-reversed gain": log_gain(backward, rows),
            "time reversal: gain over time-reversed": signed_log(rows * (forward - backward)),
            **self._instrumented(1),
            **self._instrumented(2),
            **{
                f"time reversal: news lead {k}": signed_log(sign * cross[k] * sqrt(rows))
                for k in (1, 2, 3)
            },
            **{
                f"time reversal: lead over lag {k}": signed_log(lead)
                for k, lead in enumerate(self.leads, 1)
            },
            **{
                f"memory: memory {k}": fisher_z(c)
                for k, c in zip((1, 2, 4), memory.tolist(), strict=True)
            },
            "memory: roughness": log((1.001 - min(memory[0], 1)) / (1.001 - min(memory[1], 1))),
            "memory: memory of the rest": self._memory_of_rest(),
            "Granger test: slope": signed_log(10 * sign * slopes[:order].sum()),
        }

    def shared(self, loop: float) -> Named:
        x, y = self.driver, self.response
        past, now = np.r_[x[1 : self.order + 1], y[1 : self.order + 1]], np.array([x[0], y[0]])
        return {
            "same step: shared errors": _strength(self._given(now, past)),
            "same step: correlation": _strength(self._block(now, now)),
            "time reversal: asymmetry": signed_log(float(np.square(self.leads).sum())),
            "Granger test: loop sign": signed_log(loop),
        }

    def _block(self, rows: Ints, columns: Ints) -> Floats:
        return self.covariance.take(rows, 0).take(columns, 1)

    def _given(self, targets: Ints, known: Ints) -> Floats:
        across = self._block(known, targets)
        return self._block(targets, targets) - across.T @ np.linalg.solve(
            self._block(known, known), across
        )

    def _granger(self, x: Ints, y: Ints, order: int, present: bool = False) -> float:
        """Geweke's gain, from one Cholesky factor with the response's present last."""
        at = np.concatenate(
            (y[1 : order + 1], x[:1] if present else x[:0], x[1 : order + 1], y[:1])
        )
        last = np.linalg.cholesky(self._block(at, at))[-1]
        return log(last[-1 - order :] @ last[-1 - order :] / last[-1] ** 2)

    def _instrumented(self, order: int) -> Named:
        """Wald's test of the driver's lags by two-stage least squares, and Sargan's of the fit."""
        wald = misfit = 0.0
        if self.depth >= 2 * order:
            x, y = self.driver, self.response
            inputs = np.concatenate((x[1 : order + 1], y[1 : order + 1]))
            tools = np.concatenate((x[order + 1 : 2 * order + 3], y[order + 1 : 2 * order + 3]))
            known = np.append(inputs, y[0])
            across = self._block(tools, known)
            explained = across.T @ np.linalg.solve(self._block(tools, tools), across)
            inverse = np.linalg.inv(explained[:-1, :-1] + _RIDGE * np.eye(2 * order))
            error = np.append(-inverse @ explained[:-1, -1], 1)
            noise = error @ self._block(known, known) @ error / self.rows
            wald = error[:order] @ np.linalg.solve(inverse[:order, :order], error[:order]) / noise
            misfit = error @ explained @ error / noise
        return {
            f"instruments: instrumented test {order}": signed_log(wald),
            f"instruments: instrumented misfit {order}": signed_log(misfit),
        }

    def _memory_of_rest(self) -> float:
        """Of the response less its regression on the driver's present: low if they cointegrate."""
        now, last = (np.array([self.response[lag], self.driver[lag]]) for lag in (0, 1))
        rest = np.array([1, -self.covariance[now[0], now[1]] / self.covariance[now[1], now[1]]])
        memory = rest @ self._block(now, last) @ rest / (rest @ self._block(now, now) @ rest)
        return fisher_z(memory)

    def _whitening(self, lags: Ints, order: int) -> Floats:
        past = lags[1 : order + 1]
        return np.append(
            1, -np.linalg.solve(self._block(past, past), self.covariance[past, lags[0]])
        )

    def _filtered(self, first: Floats, second: Floats) -> Callable[[int], float]:
        """The correlation of the two filtered series, with the driver so many steps earlier."""
        size, shifts = self.depth + 1, self.depth + 2 - len(first)
        filters = np.zeros((2 * shifts, 2 * size))
        for shift in range(shifts):
            filters[shift, shift:][: len(first)] = first
            filters[shifts + shift, size + shift :][: len(second)] = second
        covariance = (filters @ self.covariance @ filters.T).tolist()

        def correlation(lead: int) -> float:
            if abs(lead) >= shifts:
                return 0.0
            x, y = max(lead, 0), shifts + max(-lead, 0)
            return covariance[x][y] / sqrt(covariance[x][x] * covariance[y][y])

        return correlation

    def _news_correlations(self) -> list[float]:
        """After each series' own filter, at leads of 0 to 3."""
        order = min(self.order, self.depth // 2)
        filters = self._whitening(self.driver, order), self._whitening(self.response, order)
        return list(map(self._filtered(*filters), range(4)))

    @cached_property
    def leads(self) -> list[float]:
        """Z-scores of c(k) - c(-k), after one filter for both series, which keeps a symmetry."""
        order = min(self.order, self.depth // 2)
        both = (self._whitening(self.driver, order) + self._whitening(self.response, order)) / 2
        correlation = self._filtered(both, both)
        now = correlation(0)
        scale = np.sign(now) * sqrt(self.rows / (2 * (1.001 - now**2)))
        return [scale * (correlation(k) - correlation(-k)) for k in (1, 2, 3)]


def _strength(covariance: Floats) -> float:
    """Fisher's z of the size of a correlation."""
    return float(
        np.arctanh(
            0.9999 * min(abs(covariance[0, 1]) / sqrt(covariance[0, 0] * covariance[1, 1]), 1)
        )
    )
