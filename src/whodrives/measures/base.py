"""What a measure must provide, and the batch forms that it gets for free."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import Embedding
from whodrives.neighbors import States
from whodrives.runtime.threads import run


@dataclass(frozen=True)
class Measure(ABC):
    """The evidence that one series drives another, as a number.

    A measure implements `score`, on the two series' states at the same times. Whatever depends on
    one series alone it keeps in that series' `States`, where surrogates, lags and other partners
    find it again. It may replace the batch forms with faster ones that give the same numbers.

    Examples:
        >>> import numpy as np, whodrives as wd
        >>> class Correlation(wd.Measure):
        ...     def score(self, driver, response):
        ...         return float(np.corrcoef(driver.newest, response.newest)[0, 1])
        >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
        >>> wd.lag_scan(x, np.roll(x, 3) + noise, measure=Correlation()).best_lag
        -3
    """

    embeds_driver: ClassVar[bool] = True
    embeds_response: ClassVar[bool] = True
    """Whether the embedding matters to the measure; if not, none is chosen from the data."""

    @property
    def label(self) -> str:
        """What the value is, for an axis or a column."""
        return type(self).__name__

    @property
    def sign(self) -> int:
        """1 if a higher value is stronger evidence, -1 if a lower one is."""
        return 1

    def driver_lags(self, embedding: Embedding) -> Embedding:
        """The driver's lags that the measure reads, given the driver's embedding."""
        return embedding

    def response_lags(self, embedding: Embedding) -> Embedding:
        """The response's lags that the measure reads, given the response's embedding."""
        return embedding

    def rows_needed(self, response: Embedding) -> int:
        """How many rows each row needs outside its Theiler window, given `response_lags`."""
        return response.dimension + 2

    @abstractmethod
    def score(self, driver: States, response: States) -> float:
        """The measure's value."""

    def details(self, driver: States, response: States) -> dict[str, float]:
        """Further figures to report beside the value."""
        return {}

    def scorer(self, drivers: Sequence[States]) -> Callable[[Sequence[States]], Floats]:
        """A function from a few responses, embedded alike, to their (drivers, responses) scores."""
        return lambda responses: np.array([[self.score(d, r) for r in responses] for d in drivers])

    def scorer_across_gaps(
        self, drivers: Sequence[States]
    ) -> Callable[[States, int], Floats] | None:
        """A short cut for drivers that each have times of their own, if the measure has one.

        It scores them on one response, each at the times that the two share. It gives NaN for a
        driver that shares fewer than the number passed with the response, or that it cannot serve.
        """
        return None

    def score_shifts(self, driver: States, response: States, shifts: Ints) -> Floats:
        """The score with the driver rolled by each shift."""

        def score(shift: int) -> float:
            return self.score(driver.rolled(shift), response)

        return np.array(run(score, shifts.tolist(), response.workers, "Surrogates"))

    def library_scorer(
        self, driver: States, response: States, sizes: Ints, samples: int
    ) -> Callable[[Ints], Floats]:
        """A function from an order of the rows to the score on its first rows, for each size."""

        def score(library: Ints) -> float:
            return self.score(driver.take(library), response.take(library))

        return lambda order: np.array([score(np.sort(order[:size])) for size in sizes])


@dataclass(frozen=True)
class PredictiveMeasure(Measure):
    """A measure of the response's present, its first coordinate, given both series' pasts."""

    def driver_lags(self, embedding: Embedding) -> Embedding:
        return Embedding(lag + 1 for lag in embedding.lags)

    def response_lags(self, embedding: Embedding) -> Embedding:
        return Embedding([0, *self.driver_lags(embedding).lags])
