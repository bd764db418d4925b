"""The decision rule. The manual's page on the verdict explains each step."""

from __future__ import annotations

import math
from typing import Literal

from whodrives.inference.verdict.evidence import Evidence, Way

Verdict = Literal["x->y", "y->x", "both", "synchronized", "unclear", "none"]
Ground = Literal["independent", "locked", "neighbours", "memory", "forecast", "undecided"]
ARROWS: tuple[Verdict, Verdict] = ("x->y", "y->x")
# A second arrow makes a right verdict wrong, so its test is this many times stricter.
STRICTER = 10


def decide(evidence: Evidence, alpha: float) -> Verdict:
    """The verdict alone."""
    return rule(evidence, alpha)[0]


def rule(evidence: Evidence, alpha: float) -> tuple[Verdict, Ground]:
    """First whether the series depend on each other at all, and only then which way."""
    if evidence.pvalue > alpha:
        return "none", "independent"
    if _locked(evidence):
        return "synchronized", "locked"

    ways, same_step, strict = evidence.ways, evidence.same_step, alpha / STRICTER
    carried = _carried(evidence)
    first = _leader(ways, strict) if carried is None else carried
    leader, other = ways[first], ways[1 - first]
    fast = same_step > max(leader.effect / 2, 0.05) and evidence.same_step_p <= alpha
    leads = leader.pvalue <= (strict if fast else alpha)
    answers = other.pvalue <= (alpha if other.effect > leader.effect / 2 > 0.05 else strict)

    if leads and answers and not _is_echo(evidence, other, leader):
        return _unless_copies(evidence, "both", "forecast")
    if carried is not None:
        return ARROWS[carried], "neighbours"
    # Within one step, a lead may come from when the two were read; the response is the smoother.
    if fast and abs(evidence.smoothing) > (1 if leads else max(0.4, 4 / evidence.rows**0.5)):
        return ARROWS[evidence.smoothing < 0], "memory"
    if leads and not (fast and answers and other.effect > leader.effect / 2):
        return ARROWS[first], "forecast"
    return _unless_copies(evidence, "unclear", "undecided")


def _locked(evidence: Evidence) -> bool:
    """Each series can be read off the other: all but exactly, or well if both are chaotic."""
    reading = evidence.reading
    chaotic = evidence.deterministic and min(reading.interdependence) > 0.7
    # A second reading of one signal can at most halve the noise in the first.
    mutual = min(way.effect for way in evidence.ways) > math.log(2)
    return reading.unread < (0.7 if chaotic and not mutual else 0.05)


def _unless_copies(evidence: Evidence, verdict: Verdict, ground: Ground) -> tuple[Verdict, Ground]:
    """Two noisy readings of one signal each improve the other's forecast."""
    copies = evidence.reading.unread < 0.4 and evidence.same_step > 0.05
    return ("synchronized", "locked") if copies else (verdict, ground)


def _carried(evidence: Evidence) -> int | None:
    """The series whose history the other's states carry, plainly and in one way only."""
    forward, backward = evidence.reading.interdependence
    plain = max(forward, backward) > 0.6 and abs(forward - backward) > 0.25
    return int(backward > forward) if plain and abs(evidence.reading.asymmetry) > 5 else None


def _leader(ways: tuple[Way, Way], strict: float) -> int:
    """The way with the smaller p-value, unless the other is sure too and has far more effect."""
    first = int(ways[1].mean_p < ways[0].mean_p)
    other = ways[1 - first]
    outweighs = other.pvalue <= strict and other.effect > max(5 * ways[first].effect, 0.1)
    return 1 - first if outweighs else first


def _is_echo(evidence: Evidence, other: Way, leader: Way) -> bool:
    """A response sharpens a noisy reading of its driver, but by little, and most at lag 0."""
    if other.effect <= evidence.same_step / 2:
        return True
    # A response that is free of noise forecasts itself so well that its driver shows no gain.
    if _carried(evidence) is not None and leader.effect < 0.1:
        return True
    # Weak feedback in a chaotic pair is small beside the other way, but plainly linear.
    linear = other.gain.granger
    weak = evidence.deterministic and linear.pvalue < 0.01 and linear.gain > 0.02 * leader.effect
    return not weak and other.effect <= 0.12 * leader.effect
