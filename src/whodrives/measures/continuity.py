"""The continuity statistic of Nichkawde, after Pecora, Carroll and Heagy (1995)."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError, check_choice
from whodrives.measures.base import Measure
from whodrives.neighbors import States
from whodrives.neighbors.counts import distances_to
from whodrives.runtime.threads import run, spans

_FIRST_NEIGHBORS = 12
_CHUNK_ENTRIES = 2**20


@dataclass(frozen=True)
class Continuity(Measure):
    """How surely the map from the response's states to the driver's is continuous.

    Round each state of the driver, a ball holds a share p of all states. Going outward from the
    response's state, the first n neighbours all map into that ball. The statistic is the mean of
    1 - p^n / max_j Binomial(j; n, p): near 0 without a map, and near 1 with a continuous one.

    Args:
        radius: of the ball, as a fraction of the diagonal of the driver's attractor.
        share_of: p is a share of the "eligible" rows, those outside the Theiler window, or, as
            printed, of "all" rows.

    Examples:
        >>> import whodrives as wd
        >>> pair = wd.systems.get("henon-0.3-0.3").simulate(coupling=0.4, n=1000)
        >>> x, y, measure = pair.driver, pair.response, wd.Continuity()
        >>> wd.coupling(x, y, measure=measure).value > wd.coupling(y, x, measure=measure).value
        True

    References:
        - [Nichkawde (undated)](bibliography.md)
        - [Pecora et al. (1995)](bibliography.md)
    """

    radius: float = 0.05
    _: KW_ONLY
    share_of: Literal["eligible", "all"] = "eligible"

    def __post_init__(self) -> None:
        check_choice("share_of", self.share_of, ("eligible", "all"))
        if not 0 < self.radius <= 1:
            raise InputError(f"radius is a fraction above 0 and at most 1, not {self.radius}.")

    @property
    def label(self) -> str:
        return "continuity"

    def score(self, driver: States, response: States) -> float:
        return float(self.curve(driver, response, np.array([self.radius]))[0])

    def curve(self, driver: States, response: States, radii: Floats) -> Floats:
        """The statistic at each of the rising `radii`, in one pass."""
        balls, everyone = _squared_radii(driver, radii), np.arange(len(driver))
        first = np.ascontiguousarray(_first_neighbors(response)[:, :1])
        # Where n is 0 the term is 0 whatever p, which spares most of the counting in a weak link.
        rows = np.flatnonzero(distances_to(driver.points, everyone, first) < balls[-1])
        return _mean_terms(driver, response, balls, self._shares(driver, balls, rows))

    def score_shifts(self, driver: States, response: States, shifts: Ints) -> Floats:
        """Each state takes its ball's share with it, so the balls are counted once."""
        balls = _squared_radii(driver, np.array([self.radius]))
        shares = self._shares(driver, balls, np.arange(len(driver)))

        def score(shift: int) -> float:
            return _mean_terms(driver.rolled(shift), response, balls, np.roll(shares, shift, 0))[0]

        return np.array(run(score, shifts.tolist(), response.workers, "Surrogates"))

    def _shares(self, driver: States, balls: Floats, rows: Ints) -> Floats:
        """The (states, balls) share that each ball holds. Only `rows` are sure to be right."""
        counts = driver.once(("balls", *balls), lambda: np.full((len(driver), len(balls)), -1))
        if len(uncounted := rows[counts[rows].min(axis=1) < 0]):
            counts[uncounted] = driver.count_within(balls, uncounted)
        among = len(driver) if self.share_of == "all" else driver.candidates[:, None]
        return np.maximum(counts, 0) / among


def _squared_radii(driver: States, radii: Floats) -> Floats:
    diagonal = driver.once("diagonal", lambda: np.square(np.ptp(driver.points, axis=0)).sum())
    return radii**2 * diagonal


def _first_neighbors(response: States) -> Ints:
    return response.neighbors(min(_FIRST_NEIGHBORS, response.candidates.min())).rows


def continuity_term(p: Floats, n: Ints) -> Floats:
    """1 - p^n / max_j Binomial(j; n, p), in logarithms so that large counts are safe."""
    log_factorial = np.insert(np.cumsum(np.log(np.arange(1, n.max() + 1))), 0, 0)
    mode = np.minimum(((n + 1) * p).astype(np.int64), n)
    ways = log_factorial[n] - log_factorial[mode] - log_factorial[n - mode]
    log_odds = np.log(np.maximum(p, 1e-300) / np.maximum(1 - p, 1e-300))
    return -np.expm1((n - mode) * log_odds - ways)


def _mean_terms(driver: States, response: States, balls: Floats, shares: Floats) -> Floats:
    """Walk outward through ever more neighbours, for the rows whose term could still change."""
    terms, candidates = np.empty(shares.shape), response.candidates

    def walk(rows: Ints, partners: Ints) -> Ints:
        furthest = np.maximum.accumulate(distances_to(driver.points, rows, partners), axis=1)
        passed = np.stack([(furthest < ball).sum(axis=1) for ball in balls], axis=1)
        terms[rows] = continuity_term(shares[rows], passed)
        undecided = (passed == partners.shape[1]) & (terms[rows] < 1 - 1e-12) & (shares[rows] < 1)
        return rows[undecided.any(axis=1) & (candidates[rows] > partners.shape[1])]

    everyone, nearest = np.arange(len(driver)), _first_neighbors(response)
    k = nearest.shape[1]
    chunks = spans(len(driver), _CHUNK_ENTRIES / k)
    left = np.concatenate([walk(everyone[chunk], nearest[chunk]) for chunk in chunks])
    while len(left):
        k = min(3 * k, candidates[left].min())
        parts = [left[chunk] for chunk in spans(len(left), _CHUNK_ENTRIES / k)]
        left = np.concatenate([walk(rows, response.neighbors_of(rows, k).rows) for rows in parts])
    return terms.mean(axis=0)
