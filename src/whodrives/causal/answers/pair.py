"""From the findings on a table of two series to their `Direction`."""

from __future__ import annotations

from functools import partial

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.answers import notes, wording
from whodrives.causal.answers.classics import Classics
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.power import power_from
from whodrives.causal.answers.reading import Action, action_of, orientation_of, shared_within_step
from whodrives.causal.effects.size import Size, size_of
from whodrives.causal.engine import Findings
from whodrives.causal.orient import ACCOUNTS, Orientation, weigh
from whodrives.causal.panel import Channel
from whodrives.causal.tests.doubts import clipped
from whodrives.causal.tests.pvalues import normal_surprisal, pooled, pvalue
from whodrives.causal.tests.scan import MEAN_CHANNELS, Spectra

_NOTABLE_WEIGHT = 0.5
"""Log odds from which a kind of evidence is named as a witness."""
_NOTHING = Action(1.0, 0.0, (0, 0))


def direction_from(findings: Findings) -> Direction:
    """The verdict on the two series that are not given."""
    record, question, panel = findings.record, findings.question, findings.prepared.panel
    x, y = ends = [n for n in range(len(record.names)) if n not in question.given]
    tested, timeline, classics = len(findings.q_values) > 0, panel.timeline, Classics(record)
    orientation = orientation_of(findings, 0)
    scans = _scans(findings, x, y)

    def arrow(way: int) -> Arrow:
        driver, response = ends[way], ends[1 - way]
        accepted = orientation is not None and orientation.asserts(way)
        action = action_of(findings, 0, way, accepted) if tested else _NOTHING
        size = size_of(findings, driver, response, action.delay) if accepted else Size()
        return Arrow(
            driver=record.names[driver],
            response=record.names[response],
            accepted=accepted,
            pvalue=action.pvalue,
            effect=action.effect,
            **size.fields,
            delay=action.delay if accepted else None,
            delay_text=wording.describe_delay(action.delay, record.step) if accepted else None,
            witnesses=_witnesses(findings, orientation, way) if orientation and accepted else (),
            lags=timeline.stride * np.arange(timeline.reach + 1),
            evidence=scans[way],
            _interdependence=partial(classics.interdependence, driver, response),
            course=size.course,
        )

    forward, backward = arrow(0), arrow(1)
    verdict = orientation.verdict if orientation else "none"
    weights = weigh(findings.evidence[0], *wording.ranked(orientation)[:2]) if orientation else {}
    linked = float(findings.q_values[0]) if tested else 1.0
    same_step = float(pvalue(findings.pairs.same_step[0])) if tested else 1.0
    series = np.array([panel.values(number, Channel.TARGET) for number in ends])
    rows = int(np.count_nonzero(panel.view(ends, Channel.NEWS).all(axis=0)))
    known = question.named(record.names)
    return Direction(
        names=(record.names[x], record.names[y]),
        verdict=verdict,
        summary=wording.summarize(verdict, forward, backward, known["given"]),
        reason=wording.give_reason(
            orientation, forward, backward, linked, same_step, weights, question.alpha
        ),
        confidence=orientation.confidence if orientation else None,
        probabilities=orientation.probabilities if orientation else {},
        weights_of_evidence=weights,
        pvalue=linked,
        alpha=question.alpha,
        forward=forward,
        backward=backward,
        same_step=shared_within_step(findings, 0) if tested else 0.0,
        same_step_pvalue=same_step,
        power=power_from(findings),
        removed=(notes.removed(findings, x), notes.removed(findings, y)),
        **known,
        n_samples=rows,
        step=record.step,
        stride=timeline.stride,
        max_delay=timeline.reach * timeline.stride,
        calendar=panel.view(ends, Channel.CALENDAR),
        anomalies=series * panel.traits["spread"][panel.place(ends), None],
        series=series,
        times=timeline.starts,
        notes=(*record.notes, *notes.on_preparation(findings), *notes.on_verdicts({verdict}, rows)),
    )


def _witnesses(findings: Findings, orientation: Orientation, way: int) -> tuple[str, ...]:
    """The kinds of evidence that favour the verdict over the likeliest account without this way."""
    rival = next(one for one in wording.ranked(orientation) if one not in (ACCOUNTS[way], "both"))
    weights = weigh(findings.evidence[0], orientation.verdict, rival)
    return tuple(kind for kind, weight in weights.items() if weight > _NOTABLE_WEIGHT)


def _scans(findings: Findings, x: int, y: int) -> list[Floats]:
    """For each way, how well the driver at each lag goes with the response's own errors."""
    panel, found = findings.models.panel, []
    for driver, response in (np.array([x]), y), (np.array([y]), x):
        errors = clipped(findings.models.own_errors[panel.place(response)].astype(float))
        scores = Spectra.of(panel, driver).scores(errors, driver, MEAN_CHANNELS)[0]
        surprisals = normal_surprisal(scores.astype(float))
        found.append(pooled(surprisals, 1 / len(scores)) / np.log(10))
    return found
