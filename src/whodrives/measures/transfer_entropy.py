"""Transfer entropy (Schreiber 2000), by nearest neighbours (Frenzel and Pompe 2007)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.errors import check_count
from whodrives.measures.base import PredictiveMeasure
from whodrives.neighbors import States, Tree, build_tree, count_within, nearest
from whodrives.series.scale import standardize


@dataclass(frozen=True)
class TransferEntropy(PredictiveMeasure):
    """I(response now; driver's past | response's past), in nats.

    A past is the delay vector one step earlier. In the maximum norm, a box round each point reaches
    its k-th neighbour in the joint space. With n(space) points strictly inside it in each space,
    and h(space) = digamma(n + 1), the estimate is the mean of
    h(joint) + h(own past) - h(own past and now) - h(both pasts). Repeated points count as inside.

    Args:
        neighbors: k.

    Examples:
        >>> import numpy as np, whodrives as wd
        >>> x, noise = np.random.default_rng(0).normal(size=(2, 5000))
        >>> y = np.roll(x, 1) + noise  # It passes on ln 2 / 2 = 0.35 nats.
        >>> found = wd.coupling(x, y, measure=wd.TransferEntropy(), embedding=wd.Embedding([0]))
        >>> abs(found.value - 0.35) < 0.05
        True

    References:
        - [Schreiber (2000)](bibliography.md)
        - [Frenzel and Pompe (2007)](bibliography.md)
    """

    neighbors: int = 4

    def __post_init__(self) -> None:
        check_count("neighbors", self.neighbors)

    @property
    def label(self) -> str:
        return "transfer entropy (nats)"

    def rows_needed(self, response: Embedding) -> int:
        return self.neighbors + 1

    def score(self, driver: States, response: States) -> float:
        times, theiler, workers = response.times, response.theiler, response.workers

        def space(*columns: Floats) -> tuple[Tree, Floats]:
            points = np.ascontiguousarray(np.hstack(columns))
            return build_tree(points, times, chebyshev=True), points

        own, other = standardize(response.points), standardize(driver.points)
        joint, pasts = space(own, other), space(own[:, 1:], other)
        itself, past = response.once("entropy", lambda: (space(own), space(own[:, 1:])))
        found = nearest(
            *joint, times, self.neighbors, theiler=theiler, order=joint[0].rows, workers=workers
        )
        # Shrunk a little, so that rounding cannot split the equal distances of rounded data.
        boxes = np.maximum(found.squared[:, -1:] * (1 - 1e-10), 1e-200)
        # digamma(n + 1), but for a constant that cancels.
        harmonic = np.insert(np.cumsum(1 / np.arange(1, len(times))), 0, 0)

        def h(indexed: tuple[Tree, Floats]) -> float:
            inside = count_within(*indexed, times, boxes, theiler=theiler, workers=workers)
            return float(harmonic[inside].mean())

        return h(joint) + h(past) - h(itself) - h(pasts)
