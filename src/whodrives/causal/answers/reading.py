"""What the findings say of one pair. A verdict and a network both read them here."""

from __future__ import annotations

from dataclasses import dataclass
from math import expm1, log

import numpy as np

from whodrives.causal import settings
from whodrives.causal.engine import Findings
from whodrives.causal.orient import ACCOUNTS, Orientation, orient
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.question import Question
from whodrives.causal.tests.pvalues import pooled, pvalue

_SPREAD_SHARE = 0.1


@dataclass(frozen=True)
class Action:
    """How one series acts on the other, or would if it does."""

    pvalue: float
    """Of the null that the driver's past tells nothing new."""
    effect: float
    delay: tuple[int, int]
    """In the record's steps."""


def orientation_of(findings: Findings, pair: int) -> Orientation | None:
    """None if the pair is not linked."""
    if pair not in findings.evidence:
        return None
    x, y = findings.pairs.ends(pair)
    if any({x, y} <= set(group) for group in findings.copies):
        return orient(findings.evidence[pair], set(ACCOUNTS) - {"synchronized"})
    weaker = max(action_of(findings, pair, way, asserted=False).pvalue for way in (0, 1))
    question = findings.question
    return orient(findings.evidence[pair], ruled_out(question, x, y), weaker <= question.alpha)


def ruled_out(question: Question, x: int, y: int) -> set[str]:
    """The accounts of a pair that prior knowledge excludes."""
    barred = {
        way
        for way, (a, b) in zip(ACCOUNTS, ((x, y), (y, x)), strict=False)
        if not question.may_drive(np.array([a]), b)[0]
    }
    if len(barred) == 1 and not {x, y}.isdisjoint(question.inputs):
        # An input has no cause that matters here, so whatever goes with it follows it.
        barred |= {"common", "synchronized"}
    return barred | {"both"} if barred else barred


def action_of(findings: Findings, pair: int, way: int, asserted: bool) -> Action:
    """Of x on y (way 0) or of y on x. What they share within the step counts for an arrow."""
    row = (findings.pairs.forward, findings.pairs.backward)[way][pair]
    hurdle = -log(findings.question.alpha)
    lagged, spread = row["lagged"] + log(1 - _SPREAD_SHARE), row["spread"] + log(_SPREAD_SHARE)
    same_step = max(findings.pairs.same_step[pair], row["same_step_curve"])
    first, last, gain = int(row["first_lag"]), int(row["last_lag"]), float(row["gain"])
    panel = findings.prepared.panel
    if asserted and panel.timeline.stride > 1 and last:
        last = max(last, _best_match(panel, int(row["driver"]), int(row["response"]), last))
    if spread > max(lagged, hurdle) and lagged < hurdle:
        first = last = int(row["spread_lag"])
    if asserted and same_step > hurdle and row["same_step_gain"] > settings.MATERIAL * gain:
        first, last = 0, last if max(lagged, spread) > hurdle else 0
        gain += float(row["same_step_gain"])
    stride = panel.timeline.stride
    return Action(
        float(pvalue(pooled([lagged, spread]))), -expm1(-gain), in_steps(first, last, stride)
    )


def shared_within_step(findings: Findings, pair: int) -> float:
    """The share of their forecast errors' variance that the two have in common.

    Deterministic series leave no error to share, so locked ones are judged by linear forecasts.
    """
    rows = findings.pairs.forward[pair], findings.pairs.backward[pair]
    shared = -expm1(-min(float(row["same_step_gain"]) for row in rows))
    if not any(row["locked"] for row in rows):
        return shared
    x, y = findings.models.panel.view(list(findings.pairs.ends(pair)), Channel.NEWS).astype(float)
    return float(np.clip((x @ y) ** 2 / (x @ x * (y @ y)), shared, 1))


def _best_match(panel: Panel, driver: int, response: int, last: int) -> int:
    """The lag, up to twice the terms' `last`, at which the two series' changes agree best.

    Neighbouring values of a smooth driver stand in for each other, so its terms can come too soon.
    """
    cause, effect = (np.nan_to_num(np.diff(panel.values(n))) for n in (driver, response))
    lags = range(1, min(2 * last, panel.timeline.reach) + 1)
    return max(lags, key=lambda lag: abs(cause[:-lag] @ effect[lag:]))


def in_steps(first: int, last: int, stride: int) -> tuple[int, int]:
    """Blocks one lag apart hold samples from 1 to almost 2 strides apart."""
    return max(0, (first - 1) * stride + 1), (last + 1) * stride - 1
