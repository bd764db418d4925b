"""What `analyze` returns."""

from __future__ import annotations

from dataclasses import field
from itertools import combinations
from typing import TYPE_CHECKING, Any

from whodrives import __version__
from whodrives.causal.answers.direction import SIZE, Direction
from whodrives.results import Result, plain, result
from whodrives.series.filters import Filters
from whodrives.series.record import Record
from whodrives.wording import count, listing

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from whodrives.causal.answers.network import Network
    from whodrives.causal.answers.robustness import Robustness
    from whodrives.causal.answers.windows import SlidingEffect
    from whodrives.verbs.windows import SlidingCoupling

JSON_FORMAT = 1
MOST_LISTED = 200
"""Of more series than this, `pairs` leaves out those with no evidence of a link."""


@result
class Analysis(Result):
    """Who drives whom among the series of a file or table."""

    series: tuple[str, ...]
    """The names of the series that were compared."""
    n_samples: int
    """The number of times in the record."""
    finding: Direction | Network
    """The verdict on two series, or the network of more."""
    windows: tuple[SlidingEffect | SlidingCoupling, ...]
    """With `window`, the link over time: x -> y, then y -> x."""
    robustness: Robustness | None = None
    """With `robust`, the finding under other choices."""
    seed: int
    record: Record = field(repr=False)
    """The series as they were read, then the given ones."""
    filters: Filters = field(repr=False)
    call: str = field(repr=False)
    """The command or call that repeats the run."""

    @property
    def summary(self) -> str:
        """The finding in one sentence."""
        if isinstance(self.finding, Direction):
            return self.finding.summary
        among = f"among {len(self.series):,} series"
        among += f", given {listing(self.finding.given)}" * bool(self.finding.given)
        if links := len(self.finding.links):
            return f"{count(links, 'direct link')} {among}."
        if linked := sum(pair.direct for pair in self.finding.pairs):
            return f"{count(linked, 'linked pair')} {among}, but no clear direction."
        return f"No evidence of a direct, directed link {among}."

    @property
    def pairs(self) -> list[dict[str, Any]]:
        """Each pair as `x` and `y`, in the order of `series`, with its `verdict` and evidence."""
        if not isinstance(self.finding, Direction):
            return _network_pairs(self.finding)
        evidence = {k: v for k, v in self.finding.to_dict().items() if k not in ("names", "notes")}
        return [{"x": self.series[0], "y": self.series[1], **evidence}]

    def to_dict(self) -> dict[str, Any]:
        """What `whodrives analyze --json` prints."""
        described = {
            "format": JSON_FORMAT,
            "version": __version__,
            "summary": self.summary,
            "series": self.series,
            "n_samples": self.n_samples,
            "step": self.finding.step,
            "max_delay": self.finding.max_delay,
            "seed": self.seed,
            "pairs": self.pairs,
        }
        if not isinstance(self.finding, Direction):
            keys = (
                "links",
                "synchronized",
                "duplicates",
                "given",
                "inputs",
                "forbid",
                "alpha",
                "n_tests",
                "detectable",
                "power",
            )
            described |= {key: getattr(self.finding, key) for key in keys}
        if self.windows:
            described["windows"] = self.windows
        if self.robustness:
            described["robustness"] = self.robustness
        return plain({**described, "notes": self.notes})

    def to_frame(self, all_pairs: bool = False) -> pd.DataFrame:
        """One row for each way of a pair, for each link of a network, or for all its pairs."""
        if isinstance(self.finding, Direction):
            return self.finding.to_frame()
        return self.finding.to_frame(all_pairs)

    def to_networkx(self) -> nx.DiGraph[str]:
        """The series as nodes, and the direct links as edges."""
        import networkx as nx

        if not isinstance(self.finding, Direction):
            return self.finding.to_networkx()
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.series)
        for arrow in self.finding.arrows:
            size = {name: getattr(arrow, name) for name in SIZE}
            graph.add_edge(
                arrow.driver, arrow.response, p=arrow.pvalue, effect=arrow.effect, **size
            )
        return graph

    def __repr__(self) -> str:
        return "\n  ".join([f"Analysis: {self.summary}", *self.notes])


def _network_pairs(network: Network) -> list[dict[str, Any]]:
    place = {name: number for number, name in enumerate(network.names)}
    listed = combinations(network.names, 2) if len(place) <= MOST_LISTED else ()
    pairs = {ends: {"verdict": "none", "direct": False, "evidence": []} for ends in listed}
    for link in network.pairs:
        x, y = sorted((link.driver, link.response), key=place.__getitem__)
        pair: dict[str, Any] = pairs.setdefault((x, y), {"direct": False, "evidence": []})
        pair["verdict"] = "y->x" if (link.verdict, link.driver) == ("x->y", y) else link.verdict
        pair["direct"] |= link.direct
        pair["evidence"].append(plain(link))
    return [{"x": x, "y": y, **pair} for (x, y), pair in pairs.items()]
