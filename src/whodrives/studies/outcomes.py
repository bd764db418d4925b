"""What an analysis says of each pair, in one form for a verdict and for a network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import nan
from typing import Any

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import SIZE, Arrow, Direction
from whodrives.causal.answers.network import Link, Network
from whodrives.causal.answers.wording import describe_delay
from whodrives.causal.engine import Findings
from whodrives.causal.orient import Verdict
from whodrives.series.record import Step

Ends = tuple[str, str]
"""Of a pair, in the order of the series; of an arrow, the driver first."""


@dataclass(frozen=True)
class Outcome:
    """The verdict on one pair. In a network, only a direct link counts."""

    verdict: Verdict = "none"
    pvalue: float = nan
    confidence: float | None = None
    arrows: dict[Ends, Arrow | Link] = field(default_factory=dict)
    """Those that the verdict asserts."""

    def row(self, step: Step) -> dict[str, Any]:
        """For a table. Of two arrows, it describes the one with the greater effect."""
        arrow = max(self.arrows.values(), key=lambda one: one.effect, default=None)
        return {
            "verdict": self.verdict,
            "confidence": nan if self.confidence is None else self.confidence,
            "pvalue": self.pvalue,
            "driver": arrow and arrow.driver,
            "delay": arrow and describe_delay(delay_of(arrow, step), step),
            **{name: getattr(arrow, name, nan) for name in ("effect", *SIZE)},
        }


@dataclass(frozen=True, eq=False)
class Fitted:
    """The analysis of one part of a study, with the engine's findings behind it."""

    analysis: Analysis
    tiers: Sequence[Findings]

    @cached_property
    def outcomes(self) -> dict[Ends, Outcome]:
        """See `outcomes_of`."""
        return outcomes_of(self.analysis.finding)

    def findings_on(self, way: Ends) -> Findings | None:
        """On the finest step that has both series; None if either is too short here."""
        for findings in reversed(self.tiers):
            names = findings.record.names
            if {names[number] for number in findings.nodes} >= set(way):
                return findings
        return None


def outcomes_of(finding: Direction | Network) -> dict[Ends, Outcome]:
    """The one pair of a verdict, or the linked pairs of a network."""
    if isinstance(finding, Direction):
        arrows: dict[Ends, Arrow | Link] = {(a.driver, a.response): a for a in finding.arrows}
        return {finding.names: Outcome(finding.verdict, finding.pvalue, finding.confidence, arrows)}
    place = {name: number for number, name in enumerate(finding.names)}
    found: dict[Ends, Outcome] = {}
    for link in filter(lambda link: link.direct, finding.pairs):
        x, y = sorted((link.driver, link.response), key=place.__getitem__)
        verdict: Verdict = "y->x" if (link.verdict, link.driver) == ("x->y", y) else link.verdict
        outcome = found.setdefault((x, y), Outcome(verdict, link.p, link.confidence))
        if link.directed:
            outcome.arrows[link.driver, link.response] = link
    return dict(sorted(found.items(), key=lambda item: [place[name] for name in item[0]]))


def delay_of(arrow: Arrow | Link, step: Step) -> tuple[int, int]:
    """The shortest and the longest, in steps."""
    if isinstance(arrow, Link):
        return round(arrow.delay / step.size), round(arrow.last_delay / step.size)
    return arrow.delay or (0, 0)


def is_allowed(finding: Direction | Network, way: Ends) -> bool:
    """Whether prior knowledge leaves this way open."""
    return way[1] not in finding.inputs and way not in finding.forbid
