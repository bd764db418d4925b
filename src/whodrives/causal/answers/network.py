"""What `network` returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from whodrives.arrays import Bools, Floats
from whodrives.causal.answers.direction import SIZE
from whodrives.causal.answers.mean_course import MeanCourse
from whodrives.causal.answers.power import Power
from whodrives.causal.effects.course import Course
from whodrives.results import Result, plain, result
from whodrives.runtime.memory import check_memory
from whodrives.series.record import Step
from whodrives.wording import count, listing

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

LinkVerdict = Literal["x->y", "both", "synchronized", "unclear"]

TESTED = np.dtype(
    [
        ("driver", int),
        ("response", int),
        *((name, float) for name in ("score", "p", "q", "p_lagged", "p_same_step")),
    ]
)
"""An ordered pair that was tested, by the positions of its series in `Network.names`."""

_COLUMNS = {
    "driver": str, "response": str, "verdict": str, "p": float, "q": float, "effect": float,
    "delay": float, "direct": bool, "explained_by": str, "skill": float, "partial_skill": float,
    "confidence": float, "last_delay": float,
    "sign": int, "slope": float, "slope_low": float, "slope_high": float,
}  # fmt: skip


@dataclass(frozen=True)
class Link:
    """A pair that depends on each other, after false discovery control."""

    driver: str
    response: str
    verdict: LinkVerdict
    """With x the driver. "both" has a `Link` each way; "synchronized" and "unclear" have one,
    whose order means nothing."""
    p: float
    """Of the null that the two are not linked: given the other series if the link is direct, and
    otherwise for the pair alone."""
    q: float
    """The least false discovery rate at which the pair is kept."""
    effect: float
    """The share of the response's forecast error variance that the driver removes."""
    sign: int
    """1 if more of the driver raises the response and -1 if it lowers it. 0 where the effect has
    no one sign, as in a U shape, or where the link is not direct."""
    slope: float
    """How far the response has moved by the end of the delay, in its own units, if the driver
    stays one unit higher. Of a curved effect it is the mean. NaN where the link is not direct."""
    slope_low: float
    """The lower end of its 95% interval."""
    slope_high: float
    delay: float
    """The shortest at which the link acts, in the data's time unit; 0 within one step."""
    last_delay: float
    """The longest."""
    direct: bool
    explained_by: tuple[str, ...]
    """The series that account for a pair that is not direct."""
    confidence: float | None
    """As for a pair; None if the link is not direct."""
    probabilities: dict[str, float] = field(hash=False)
    """As for a pair, with x the driver; empty if the link is not direct."""
    _cross_map: Callable[[], tuple[float, float]] = field(repr=False, compare=False)
    course: Course | MeanCourse | None = field(default=None, repr=False, compare=False)
    """As for an arrow."""
    _weigh: Callable[[], dict[str, float]] = field(default=dict, repr=False, compare=False)

    derived: ClassVar = ("skill", "partial_skill")

    @property
    def directed(self) -> bool:
        """Whether the verdict says which way the link points."""
        return self.verdict in ("x->y", "both")

    @property
    def skill(self) -> float:
        """The cross-map skill, as `partial_cross_map` gives it."""
        return self._skills[0]

    @property
    def partial_skill(self) -> float:
        """What is left of it, given the series that might stand between the two."""
        return self._skills[1]

    @property
    def weights_of_evidence(self) -> dict[str, float]:
        """As for a pair; empty if the link is not direct."""
        return self._weigh()

    @cached_property
    def _skills(self) -> tuple[float, float]:
        return self._cross_map()


@result
class Network(Result):
    """Who drives whom among many series. Matrices are indexed [driver, response]."""

    names: tuple[str, ...]
    pairs: tuple[Link, ...]
    """Every pair that was kept: the direct ones first, and the surest first among them."""
    synchronized: tuple[tuple[str, ...], ...]
    """Groups that move as one, so that links to or from a member may be any member's."""
    duplicates: tuple[tuple[str, ...], ...]
    """Groups that are one series but for units. The first stands for all."""
    given: tuple[str, ...]
    inputs: tuple[str, ...]
    forbid: tuple[tuple[str, str], ...]
    alpha: float
    power: Power | None
    """What this record could have shown; None if no pair was tested, or for a population."""
    n_samples: int
    n_tests: int
    """The number of ordered pairs over which false discoveries are controlled."""
    step: Step
    max_delay: int
    """The longest delay that was searched, in steps."""
    tested: NDArray[Any] = field(repr=False)
    """The rows of `to_frame(all_pairs=True)` that a wide table's screen did not drop."""

    derived: ClassVar = ("detectable",)

    @property
    def detectable(self) -> float:
        """The least `effect` that this record would show four times in five."""
        return self.power.detectable if self.power else nan

    @property
    def arrows(self) -> tuple[Link, ...]:
        """The `pairs` that are direct and have a direction."""
        return tuple(pair for pair in self.pairs if pair.direct and pair.directed)

    @property
    def links(self) -> list[tuple[str, str]]:
        """The direct links as (driver, response), the surest first."""
        return [(link.driver, link.response) for link in self.arrows]

    @property
    def adjacency(self) -> Bools:
        """True for the `links`."""
        return (self._matrix("direct", 0) * self._matrix("directed", 0)).astype(bool)

    @property
    def scores(self) -> Floats:
        """How sure each direct link is, kept or not, from 0 to 1; 0 on the diagonal."""
        return self._of_all("score", 0)

    @property
    def pvalues(self) -> Floats:
        """Of every pair that was kept, direct or not; NaN elsewhere."""
        return self._matrix("p")

    @property
    def qvalues(self) -> Floats:
        """Of every pair that was kept; NaN elsewhere."""
        return self._matrix("q")

    @property
    def effects(self) -> Floats:
        """Of every pair that was kept; NaN elsewhere."""
        return self._matrix("effect")

    @property
    def slopes(self) -> Floats:
        """Of the `links`, in the data's units; NaN elsewhere."""
        return np.where(self.adjacency, self._matrix("slope"), np.nan)

    @property
    def delays(self) -> Floats:
        """Of every pair that was kept; NaN elsewhere."""
        return self._matrix("delay")

    def to_dict(self) -> dict[str, Any]:
        return {"links": plain(self.links), **super().to_dict()}

    def to_frame(self, all_pairs: bool = False) -> pd.DataFrame:
        """One row for each of the `pairs`; or for every ordered pair, with its score and tests."""
        import pandas as pd

        if all_pairs:
            return self._all_pairs()
        rows = [[getattr(pair, name) for name in _COLUMNS] for pair in self.pairs]
        frame = pd.DataFrame(rows, columns=list(_COLUMNS))
        frame["explained_by"] = frame["explained_by"].map(", ".join)
        return frame.astype(_COLUMNS)

    def to_networkx(self) -> nx.DiGraph[str]:
        """Every series as a node, and the `links` as edges with their figures."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph(time_unit=self.step.unit)
        graph.add_nodes_from(self.names)
        for label, groups in (("synchronized", self.synchronized), ("duplicate", self.duplicates)):
            firsts = {name: group[0] for group in groups for name in group}
            nx.set_node_attributes(graph, firsts, f"{label}_group")
        shown = "verdict", "confidence", "p", "q", "effect", "delay", *SIZE
        for link in self.arrows:
            graph.add_edge(link.driver, link.response, **{key: getattr(link, key) for key in shown})
        return graph

    def __repr__(self) -> str:
        links = [f"{driver} -> {response}" for driver, response in self.links]
        head = f"Network of {len(self.names):,} series, {count(len(links), 'direct link')}"
        return "\n  ".join([f"{head}: {listing(links)}" if links else head, *self.notes])

    def _all_pairs(self) -> pd.DataFrame:
        import pandas as pd

        check_memory(
            200 * len(self.names) ** 2,
            f"A table of all pairs of {len(self.names):,} series",
            "Use to_frame().",
        )
        ends, names = np.nonzero(~np.eye(len(self.names), dtype=bool)), np.array(self.names, object)
        columns = {
            "driver": names[ends[0]],
            "response": names[ends[1]],
            "link": self.adjacency[ends],
            "score": self.scores[ends],
        }
        columns |= {
            name: self._of_all(name, 1)[ends] for name in ("p", "q", "p_lagged", "p_same_step")
        }
        return pd.DataFrame(columns).sort_values(
            "score", ascending=False, kind="stable", ignore_index=True
        )

    def _square(self, fill: float) -> Floats:
        size = len(self.names)
        check_memory(8 * size**2, f"A matrix of {size:,} series", "Use to_frame().")
        return np.full((size, size), fill, dtype=np.float64)

    def _of_all(self, figure: str, untested: float) -> Floats:
        matrix = self._square(untested)
        matrix[self.tested["driver"], self.tested["response"]] = self.tested[figure]
        return matrix

    def _matrix(self, figure: str, elsewhere: float = np.nan) -> Floats:
        place = {name: number for number, name in enumerate(self.names)}
        matrix = self._square(elsewhere)
        for pair in self.pairs:
            ends = place[pair.driver], place[pair.response]
            matrix[ends] = getattr(pair, figure)
            if not pair.directed:
                matrix[ends[::-1]] = matrix[ends]
        return matrix
