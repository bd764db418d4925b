"""Cross mapping (Sugihara et al. 2012)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import Embedding
from whodrives.errors import InputError, check_choice
from whodrives.measures.base import Measure
from whodrives.neighbors import Neighbors, States, lookup
from whodrives.neighbors.gaps import moments_across_gaps
from whodrives.neighbors.libraries import library_estimator
from whodrives.runtime.simd import LANES
from whodrives.runtime.sparing import sparing_kernels
from whodrives.runtime.threads import run, spans
from whodrives.series.scale import near_one, standardize

_CHUNK_LOOKUPS = 2e7
_SHORT = 4096


@dataclass(frozen=True)
class CrossMap(Measure):
    """How well the response's states recover the driver.

    The driver's value is estimated as its mean at the times of the response's E + 1 nearest
    neighbours, with weights exp(-d / d1).

    Args:
        statistic: "skill", the correlation of estimate and truth; or "error", their root mean
            squared difference over the truth's standard deviation, for which lower is stronger.
        library: "all" rows outside the Theiler window; or "sliding", as in the appendix of
            Krakovská et al. (2015): each row of the second half is estimated from the half
            record before it.

    Examples:
        >>> import whodrives as wd
        >>> pair = wd.systems.get("henon-0.3-0.3").simulate(coupling=0.4, n=1000)
        >>> x, y, measure = pair.driver, pair.response, wd.CrossMap()
        >>> wd.coupling(x, y, measure=measure).value > wd.coupling(y, x, measure=measure).value
        True

    References:
        - [Sugihara et al. (2012)](bibliography.md)
        - [Krakovská et al. (2015)](bibliography.md)
    """

    statistic: Literal["skill", "error"] = "skill"
    library: Literal["all", "sliding"] = "all"

    embeds_driver = False

    def __post_init__(self) -> None:
        check_choice("statistic", self.statistic, ("skill", "error"))
        check_choice("library", self.library, ("all", "sliding"))

    @property
    def label(self) -> str:
        return f"cross-map {self.statistic}"

    @property
    def sign(self) -> int:
        return 1 if self.statistic == "skill" else -1

    def driver_lags(self, embedding: Embedding) -> Embedding:
        return Embedding([min(embedding.lags)])

    def score(self, driver: States, response: States) -> float:
        values, targets = self._values(driver), self._targets(driver)
        estimates = lookup.estimate(self._neighbors(response), values, response.workers)
        means = lookup.moments(estimates[None], values[targets])
        return float(self._judge(means, len(estimates))[0])

    def scorer(self, drivers: Sequence[States]) -> Callable[[Sequence[States]], Floats]:
        if len(drivers) < LANES // 4:
            return super().scorer(drivers)
        blocks = lookup.empty_blocks(len(drivers), len(drivers[0]))
        for d, driver in enumerate(drivers):
            blocks[d // LANES, :, d % LANES] = self._values(driver)

        def score(responses: Sequence[States]) -> Floats:
            first = responses[0]
            if self.library == "all" and len(first) <= _SHORT:
                series = np.array([near_one(response.series) for response in responses])
                lags = np.array(first.embedding.lags)
                means = lookup.short_series_moments(
                    series, lags, first.times, first.theiler, blocks
                )
            else:
                each = [lookup.block_moments(self._weights(r), blocks) for r in responses]
                means = np.stack(each, axis=1)
            estimated = len(first) - self._targets(first).start
            return self._judge(means[..., : len(drivers)], estimated).T

        return score

    def scorer_across_gaps(
        self, drivers: Sequence[States]
    ) -> Callable[[States, int], Floats] | None:
        if self.library == "sliding":
            return None
        length = len(drivers[0].series)
        blocks = lookup.empty_blocks(len(drivers), length)
        blocks[:] = np.nan
        for d, driver in enumerate(drivers):
            if len(driver):
                blocks[d // LANES, driver.times, d % LANES] = self._values(driver)
        missing = 1 - min(map(len, drivers)) / length

        def score(response: States, fewest: int) -> Floats:
            k = response.embedding.dimension + 1
            means, count = moments_across_gaps(response, k, blocks, missing)
            scores = self._judge(means, np.maximum(count, 1))
            return np.where(count < fewest, np.nan, scores)[: len(drivers)]

        return score

    def score_shifts(self, driver: States, response: States, shifts: Ints) -> Floats:
        if self.library == "sliding" or sparing_kernels():
            return super().score_shifts(driver, response, shifts)
        table, doubled = self._weights(response), np.tile(self._values(driver), 2)

        def score(chunk: slice) -> Floats:
            return self._judge(lookup.shifted_moments(table, doubled, shifts[chunk]), len(response))

        chunks = spans(len(shifts), LANES * (1 + _CHUNK_LOOKUPS // (LANES * table.rows.size)))
        return np.concatenate(run(score, chunks, response.workers, "Surrogates"))

    def library_scorer(
        self, driver: States, response: States, sizes: Ints, samples: int
    ) -> Callable[[Ints], Floats]:
        """Every row is estimated, from neighbours in the library alone."""
        if self.library == "sliding":
            raise InputError("Convergence draws its own libraries. Use CrossMap(library='all').")
        values, k = self._values(driver), response.embedding.dimension + 1
        estimates = library_estimator(response, values, k, sizes, samples)
        return lambda order: self._judge(lookup.moments(estimates(order), values), len(values))

    def _targets(self, states: States) -> slice:
        """The rows that are estimated."""
        return slice(len(states) // 2 if self.library == "sliding" else 0, len(states))

    def _values(self, driver: States) -> Floats:
        newest = driver.newest
        return standardize(newest, like=newest[self._targets(driver)])

    def _neighbors(self, response: States) -> Neighbors:
        k = response.embedding.dimension + 1
        if self.library == "all":
            return response.neighbors(k)
        targets = np.arange(len(response))[self._targets(response)]
        half = int(response.times[-1] - response.times[0] + 1) // 2
        return response.once("sliding", lambda: response.neighbors_of(targets, k, reach=half))

    def _weights(self, response: States) -> lookup.Weights:
        first, order = self._targets(response).start, response.tree.rows
        return lookup.weigh(self._neighbors(response), first, order[order >= first] - first)

    def _judge(self, means: Floats, n: int | Floats) -> Floats:
        """The statistic, from `lookup.moments` of `n` estimates of a standardized truth."""
        if self.statistic == "skill":
            return lookup.correlation(means)
        return np.sqrt(np.maximum(means[1] - 2 * means[2] + 1, 0) * (n - 1) / n)
