"""What `network` returns."""

from __future__ import annotations

from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from whodrives.arrays import Bools, Floats
from whodrives.results import Result, plain, result
from whodrives.runtime.memory import check_memory
from whodrives.series.record import Step
from whodrives.wording import count, listing

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

Verdict = Literal["x->y", "both", "synchronized", "unclear"]


@dataclass(frozen=True)
class Link:
    """A pair that depends on each other, after false discovery control."""

    driver: str
    response: str
    verdict: Verdict
    """With x the driver. "both" has a `Link` each way; "synchronized" and "unclear" have one,
    whose order means nothing."""
    p: float
    """Given the response's other drivers if the link holds then; else for the pair alone."""
    q: float
    """The least false discovery rate at which the pair is kept."""
    effect: float
    """The share of the response's forecast error (variance) that the driver removes; NaN for
    synchronized series that have no error to remove."""
    delay: float
    """In the data's time unit; 0 within one step."""
    direct: bool
    explained_by: tuple[str, ...]
    """The series that account for a pair that is not direct."""
    skill: float
    """The cross-map skill."""
    partial_skill: float
    """What is left of it, given the series that might stand between the two."""

    @property
    def directed(self) -> bool:
        """Whether the verdict says which way the link points."""
        return self.verdict in ("x->y", "both")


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
    alpha: float
    n_samples: int
    n_tests: int
    """The number of ordered pairs over which false discoveries are controlled."""
    step: Step

    @property
    def links(self) -> list[tuple[str, str]]:
        """The direct links as (driver, response), the surest first."""
        return [(p.driver, p.response) for p in self.pairs if p.direct and p.directed]

    @property
    def adjacency(self) -> Bools:
        """True for the `links`."""
        return (self._matrix("direct", 0) * self._matrix("directed", 0)).astype(bool)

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
    def delays(self) -> Floats:
        """Of every pair that was kept; NaN elsewhere."""
        return self._matrix("delay")

    def to_dict(self) -> dict[str, Any]:
        return {"links": plain(self.links), **super().to_dict()}

    def to_frame(self) -> pd.DataFrame:
        """One row for each of the `pairs`."""
        import pandas as pd

        kinds = {f.name: {"float": float, "bool": bool}.get(str(f.type), str) for f in fields(Link)}
        frame = pd.DataFrame(map(astuple, self.pairs), columns=list(kinds))
        frame["explained_by"] = frame["explained_by"].map(", ".join)
        return frame.astype(kinds)

    def to_networkx(self) -> nx.DiGraph[str]:
        """Every series as a node, and the `links` as edges with their figures."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph(time_unit=self.step.unit)
        graph.add_nodes_from(self.names)
        for label, groups in (("synchronized", self.synchronized), ("duplicate", self.duplicates)):
            firsts = {name: group[0] for group in groups for name in group}
            nx.set_node_attributes(graph, firsts, f"{label}_group")
        for pair in self.pairs:
            if pair.direct and pair.directed:
                figures = {k: getattr(pair, k) for k in ("verdict", "p", "q", "effect", "delay")}
                graph.add_edge(pair.driver, pair.response, **figures)
        return graph

    def __repr__(self) -> str:
        links = [f"{driver} -> {response}" for driver, response in self.links]
        head = f"Network of {len(self.names):,} series, {count(len(links), 'direct link')}"
        return "\n  ".join([f"{head}: {listing(links)}" if links else head, *self.notes])

    def _matrix(self, figure: str, elsewhere: float = np.nan) -> Floats:
        size = len(self.names)
        check_memory(8 * size**2, f"A matrix of {size:,} series", "Use to_frame().")
        place = {name: number for number, name in enumerate(self.names)}
        matrix = np.full((size, size), elsewhere, dtype=np.float64)
        for pair in self.pairs:
            ends = place[pair.driver], place[pair.response]
            matrix[ends] = getattr(pair, figure)
            if not pair.directed:
                matrix[ends[::-1]] = matrix[ends]
        return matrix
