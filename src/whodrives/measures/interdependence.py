"""The nonlinear interdependences S, H, N, M and L, as in Krakovská et al. (2015)."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import Embedding
from whodrives.errors import InputError, check_choice, check_count
from whodrives.measures.base import Measure
from whodrives.neighbors import States
from whodrives.neighbors.counts import distances_to
from whodrives.neighbors.spread import mean_distance, mean_squared_distance


@dataclass(frozen=True)
class Interdependence(Measure):
    """Whether the driver's states are close at the times when the response's are.

    For each state of the driver, take its mean squared distance to all states (`everyone`), to its
    own k nearest (`own`), and to those at the times of the response's k nearest (`conditional`).
    The measure is the mean over states of:

    | Kind | Term | Source |
    |---|---|---|
    | S | own / conditional | Arnhold et al. 1999 |
    | H | ln(everyone / conditional) | Arnhold et al. 1999 |
    | N | (everyone - conditional) / everyone | Quian Quiroga et al. 2002 |
    | M | (everyone - conditional) / (everyone - own) | Andrzejak et al. 2003 |
    | L | as M, with ranks in place of distances | Chicharro and Andrzejak 2009 |

    Args:
        kind: "S", "H", "N", "M" or "L".
        neighbors: k; by default the response's dimension plus one.
        squared: False takes plain distances, as the paper's appendix does, in quadratic time.
        clip: whether a negative M is reported as 0.

    Examples:
        >>> import whodrives as wd
        >>> pair = wd.systems.get("henon-0.3-0.3").simulate(coupling=0.4, n=1000)
        >>> x, y, measure = pair.driver, pair.response, wd.Interdependence("L", neighbors=5)
        >>> wd.coupling(x, y, measure=measure).value > wd.coupling(y, x, measure=measure).value
        True

    References:
        - [Arnhold et al. (1999)](bibliography.md)
        - [Chicharro and Andrzejak (2009)](bibliography.md)
    """

    kind: str = "L"
    neighbors: int | None = None
    _: KW_ONLY
    squared: bool = True
    clip: bool = True

    def __post_init__(self) -> None:
        check_choice("interdependence", self.kind, tuple("SHNML"))
        if self.neighbors is not None:
            check_count("neighbors", self.neighbors)

    @property
    def label(self) -> str:
        return f"interdependence {self.kind}"

    def rows_needed(self, response: Embedding) -> int:
        return self._k(response) + 1

    def score(self, driver: States, response: States) -> float:
        k = self._k(response.embedding)
        partners = response.neighbors(k).rows
        if self.kind == "L":
            return rank_interdependence(driver.rank_among(partners), driver.candidates, k)
        value = float(np.mean(self._terms(driver, partners)))
        return max(value, 0.0) if self.kind == "M" and self.clip else value

    def _k(self, response: Embedding) -> int:
        return self.neighbors or response.dimension + 1

    def _terms(self, driver: States, partners: Ints) -> Floats:
        power, spread = (1, mean_squared_distance) if self.squared else (0.5, mean_distance)
        everyone = driver.once(spread, lambda: spread(driver))
        if not everyone.all():
            raise InputError("The driver is constant over the usable points. Use a longer record.")
        # Repeated values can give a distance of exactly 0; count it as a very small one.
        floor = 1e-24**power * everyone

        def mean(squared: Floats) -> Floats:
            return np.maximum(np.mean(squared**power, axis=1), floor)

        conditional = mean(distances_to(driver.points, np.arange(len(driver)), partners))
        if self.kind == "H":
            return np.log(everyone / conditional)
        if self.kind == "N":
            return (everyone - conditional) / everyone
        own = mean(driver.neighbors(partners.shape[1]).squared)
        if self.kind == "S":
            return own / conditional
        return (everyone - conditional) / np.where(
            everyone - own > 1e-9 * own, everyone - own, np.inf
        )


def rank_interdependence(conditional_rank: Floats, candidates: Ints, k: int) -> float:
    """L of Chicharro and Andrzejak (2009): 0 for independent series, 1 for synchronized ones."""
    expected = (candidates + 1) / 2
    best = (k + 1) / 2
    return float(np.mean((expected - conditional_rank) / (expected - best)))
