"""From the evidence on a pair to what is reported of each way."""

from __future__ import annotations

import numpy as np

from whodrives.inference.verdict.evidence import Evidence
from whodrives.inference.verdict.result import Arrow
from whodrives.inference.verdict.rule import ARROWS, Verdict
from whodrives.inference.verdict.scan import Scan
from whodrives.series.record import Step


def describe_arrows(
    evidence: Evidence,
    verdict: Verdict,
    names: tuple[str, str],
    alpha: float,
    step: Step,
    stride: int,
) -> tuple[Arrow, Arrow]:
    """The arrows x -> y and y -> x."""

    def arrow(side: int) -> Arrow:
        way, accepted = evidence.ways[side], verdict in (ARROWS[side], "both")
        delay = delay_range(way.scan, stride) if accepted else None
        return Arrow(
            driver=names[side],
            response=names[1 - side],
            accepted=accepted,
            pvalue=way.pvalue,
            effect=float(-np.expm1(-way.effect)),
            interdependence=evidence.reading.interdependence[side],
            delay=delay,
            delay_text=delay and describe_delay(delay, step),
            witnesses=_witnesses(evidence, side, alpha),
            lags=stride * np.arange(len(way.scan.by_lag)),
            evidence=-np.log10(way.scan.by_lag) + 0.0,
        )

    return arrow(0), arrow(1)


def _witnesses(evidence: Evidence, side: int, alpha: float) -> tuple[str, ...]:
    way, sign, linked = evidence.ways[side], 1 - 2 * side, evidence.pvalue <= alpha
    agrees = {
        "lag scan": way.scan.lagged <= alpha,
        "Granger test": way.gain.granger.pvalue <= alpha,
        "prediction gain": way.gain.pvalue <= alpha,
        "neighbours": linked and sign * evidence.reading.asymmetry > 3,
        "memory": linked and evidence.same_step_p <= alpha and sign * evidence.smoothing > 0.4,
    }
    return tuple(name for name, does in agrees.items() if does)


def delay_range(scan: Scan, stride: int) -> tuple[int, int]:
    """The lags round the strongest that have at least half its evidence, in the record's steps."""
    evidence = -np.log(scan.by_lag)
    # A driver's value resembles its neighbours in time, which smears the delay; its news does not.
    news = -np.log(scan.single[:2].min(axis=0))
    if news.max() > max(evidence.max() / 3, 7):
        evidence = news
    peak = int(np.argmax(evidence - 2 * np.log(np.maximum(np.arange(len(evidence)), 1))))
    first = last = peak
    while first > 0 and evidence[first - 1] > evidence[peak] / 2:
        first -= 1
    while last + 1 < len(evidence) and evidence[last + 1] > evidence[peak] / 2:
        last += 1
    # Blocks one lag apart hold samples from 1 to almost 2 strides apart.
    return max(0, (first - 1) * stride + 1), (last + 1) * stride - 1


def describe_delay(delay: tuple[int, int], step: Step) -> str:
    """A delay such as "3 days", "2 to 4 days" or "under 1 day"."""
    first, last = delay
    if first == last:
        return step.describe(last) if last else f"under {step.describe(1)}"
    return f"{first * step.size:g} to {step.describe(last)}"
