"""Linear Granger causality (Granger 1969; the log ratio is Geweke's, 1982)."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.errors import check_count
from whodrives.measures.base import Measure
from whodrives.neighbors import States
from whodrives.runtime.threads import spans
from whodrives.series.scale import standardize

# Below this share of the response's variance, a residual is rounding error.
_ROUNDING = 1e-20
_CHUNK = 2048


@dataclass(frozen=True)
class Granger(Measure):
    """ln(RSS without the driver's past / RSS with it) in a linear autoregression of the response.

    The details give the order and the F test. The embedding plays no part.

    Args:
        order: how many steps of both pasts to use; by default the order with the least BIC.
        max_order: the highest order to try.

    Examples:
        >>> import numpy as np, whodrives as wd
        >>> x, noise = np.random.default_rng(0).normal(size=(2, 5000))
        >>> y = np.roll(x, 1) + noise  # The driver halves the error, and ln 2 is 0.69.
        >>> round(wd.coupling(x, y, measure=wd.Granger(order=1)).value, 1)
        0.7

    References:
        - [Granger (1969)](bibliography.md)
    """

    order: int | None = None
    _: KW_ONLY
    max_order: int = 10

    embeds_driver = embeds_response = False

    def __post_init__(self) -> None:
        check_count("order", self.max_order if self.order is None else self.order)

    @property
    def label(self) -> str:
        return "Granger log ratio"

    def driver_lags(self, embedding: Embedding) -> Embedding:
        return Embedding(range(1, (self.order or self.max_order) + 1))

    def response_lags(self, embedding: Embedding) -> Embedding:
        return Embedding(range((self.order or self.max_order) + 1))

    def rows_needed(self, response: Embedding) -> int:
        return 2 * (self.order or 1) + 4

    def score(self, driver: States, response: States) -> float:
        return float(np.log(self._fit(driver, response)[1]))

    def details(self, driver: States, response: States) -> dict[str, float]:
        from scipy.special import fdtrc

        order, ratio = self._fit(driver, response)
        free = len(response) - 2 * order - 1
        f = (ratio - 1) * free / order
        return {"order": order, "F": f, "df": free, "pvalue": float(fdtrc(order, free, f))}

    def _fit(self, driver: States, response: States) -> tuple[int, float]:
        """The order, and the ratio of the residual sums of squares."""
        n, triangle = len(response), _triangle(driver, response)

        def rss(columns: Floats) -> float:
            fitted = columns @ np.linalg.lstsq(columns, triangle[:, -1], rcond=1e-12)[0]
            return float(np.square(triangle[:, -1] - fitted).sum() + _ROUNDING * n)

        def bic(order: int) -> float:
            return n * np.log(rss(triangle[:, : 2 * order + 1])) + 2 * order * np.log(n)

        order = self.order or min(range(1, min(self.max_order, max(n // 6, 1)) + 1), key=bic)
        alone = rss(triangle[:, [0, *range(1, 2 * order, 2)]])
        return order, max(alone / rss(triangle[:, : 2 * order + 1]), 1.0)


def _triangle(driver: States, response: States) -> Floats:
    """A few rows with the sums of squares and products of a constant, both pasts, and the present.

    The pasts alternate, lag by lag. Rows are folded in by chunks that fit the processor's cache.
    """
    own, other = standardize(response.points), standardize(driver.points)
    triangle = np.empty((0, 2 * own.shape[1]))
    for rows in spans(len(own), _CHUNK):
        design = np.ones((len(own[rows]), triangle.shape[1]))
        design[:, 1:-1:2], design[:, 2:-1:2] = own[rows, 1:], other[rows]
        design[:, -1] = own[rows, 0]
        triangle = np.asarray(np.linalg.qr(np.r_[triangle, design], mode="r"))
    return triangle
