"""The decision rule."""

from __future__ import annotations

from typing import Literal

from whodrives.inference.verdict.evidence import Evidence

Verdict = Literal["x->y", "y->x", "both", "synchronized", "unclear", "none"]
ARROWS: tuple[Verdict, Verdict] = ("x->y", "y->x")


def decide(evidence: Evidence, alpha: float) -> Verdict:
    """First whether the series depend on each other at all, and only then which way."""
    if evidence.pvalue > alpha:
        return "none"
    if max(evidence.reading.unread) < 0.25:
        return "synchronized"
    first = int(evidence.ways[1].mean_p < evidence.ways[0].mean_p)
    strong, weak = evidence.ways[first], evidence.ways[1 - first]
    if strong.pvalue > alpha:
        return "unclear"
    if weak.pvalue <= alpha / 10 and weak.granger > 0.015 and weak.effect > evidence.same_step / 2:
        return "both"
    return ARROWS[first]
