"""From the findings on one table to its links, and to a score for every ordered pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import expm1, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whodrives.causal import settings
from whodrives.causal.answers.classics import Classics
from whodrives.causal.answers.network import TESTED, Link, LinkVerdict
from whodrives.causal.answers.reading import (
    Action,
    action_of,
    in_steps,
    orientation_of,
    shared_within_step,
)
from whodrives.causal.answers.wording import ranked
from whodrives.causal.effects.size import Size, size_of
from whodrives.causal.engine import Findings
from whodrives.causal.graph import Neighbourhoods
from whodrives.causal.orient import ACCOUNTS, MIRRORED, Orientation, weigh
from whodrives.causal.tests.pvalues import pvalue

_HALF_SCORE = 10
"""It only sets the scale of the scores of pairs that were not kept, and never their order."""


class Links:
    """The pairs of a table that are linked directly, or by way of other series."""

    def __init__(self, findings: Findings, step_size: float) -> None:
        self.findings, self._step_size = findings, step_size
        self._classics = Classics(findings.record)
        self._neighbourhoods = Neighbourhoods(findings.ways, findings.same_step)
        self._orientations = {
            pair: found for pair in findings.evidence if (found := orientation_of(findings, pair))
        }
        self._p = pvalue(findings.pairs.direct)
        self._within_step: dict[int, list[int]] = defaultdict(list)
        for pair, found in self._orientations.items():
            ends = findings.pairs.ends(pair)
            for way in 0, 1:
                if found.asserts(way) and action_of(findings, pair, way, True).delay[0] == 0:
                    self._within_step[ends[1 - way]].append(ends[way])

    def direct(self) -> Iterator[Link]:
        """Those that hold given the other series."""
        for pair, found in self._orientations.items():
            ways = [way for way in (0, 1) if found.asserts(way)]
            verdict: Any = "x->y" if found.verdict == "y->x" else found.verdict
            for way in ways or [int(found.belief(1) > found.belief(0))]:
                action = action_of(self.findings, pair, way, asserted=True)
                if verdict == "synchronized":
                    shared = shared_within_step(self.findings, pair)
                    action = replace(action, effect=max(action.effect, shared))
                yield self._link(
                    pair, way, verdict, (self._p[pair], self.findings.q_values[pair]), action, found
                )

    def explained(self) -> Iterator[Link]:
        """Those that hold for the pair alone, where other series account for that."""
        findings, pairs = self.findings, self.findings.pairs
        p, q = pvalue(pairs.alone), pairs.q_values(pairs.alone)
        for pair in np.flatnonzero(q <= findings.question.alpha).tolist():
            if pair in self._orientations or not self._neighbourhoods.between(*pairs.ends(pair)):
                continue
            rows = pairs.forward[pair], pairs.backward[pair]
            # Each way must be at least as sure as the pair had to be.
            hurdle = log(q[pair] / p[pair] / findings.question.alpha)
            ways = [way for way in (0, 1) if rows[way]["alone"] > hurdle]
            verdicts: tuple[LinkVerdict, ...] = "unclear", "x->y", "both"
            for way in ways or [0]:
                lag, gain = (
                    (rows[way]["alone_lag"], rows[way]["alone_gain"])
                    if ways
                    else (0, rows[0]["same_step_alone_gain"])
                )
                delay = in_steps(int(lag), int(lag), findings.prepared.panel.timeline.stride)
                yield self._link(
                    pair,
                    way,
                    verdicts[len(ways)],
                    (p[pair], q[pair]),
                    Action(p[pair], -expm1(-gain), delay),
                    None,
                )

    def tested(self) -> NDArray[Any]:
        """Rows of `TESTED`, by the series' numbers in the record.

        A linked pair scores the probability of its link. Any other scores less than an arrow
        needs, in the order of its evidence given the other series and alone.
        """
        findings, pairs = self.findings, self.findings.pairs
        rows = np.zeros((2, len(self._p)), TESTED)
        for way, (row, ways) in enumerate(zip(rows, (pairs.forward, pairs.backward), strict=True)):
            row["driver"], row["response"] = ways["driver"], ways["response"]
            row["p"], row["q"] = self._p, findings.q_values
            row["p_lagged"], row["p_same_step"] = pvalue(ways["lagged"]), pvalue(pairs.same_step)
            # A link within the step could run either way, or have a common cause.
            given_others = np.logaddexp(ways["lagged"], pairs.same_step - log(4)).clip(0)
            evidence = np.arcsinh(given_others) + np.arcsinh(ways["first_lag_alone"] / 2)
            row["score"] = settings.SURE * evidence / (evidence + _HALF_SCORE)
            for pair, found in self._orientations.items():
                row["score"][pair] = found.belief(way)
        return rows.ravel()

    def _link(
        self,
        pair: int,
        way: int,
        verdict: LinkVerdict,
        tests: tuple[float, float],
        action: Action,
        found: Orientation | None,
    ) -> Link:
        names, ends = self.findings.record.names, self.findings.pairs.ends(pair)
        driver, response = ends[way], ends[1 - way]
        between = tuple(self._neighbourhoods.between(driver, response))
        probabilities = list(found.probabilities.values()) if found else []
        order = MIRRORED if way else range(len(ACCOUNTS))
        beside = self._within_step[response] if action.delay[0] == 0 else []
        size = size_of(self.findings, driver, response, action.delay, beside) if found else Size()
        return Link(
            driver=names[driver],
            response=names[response],
            verdict=verdict,
            p=float(tests[0]),
            q=float(tests[1]),
            effect=action.effect,
            **size.fields,
            delay=action.delay[0] * self._step_size,
            last_delay=action.delay[1] * self._step_size,
            direct=found is not None,
            explained_by=() if found else tuple(names[number] for number in between),
            confidence=found.confidence if found else None,
            probabilities={
                account: probabilities[at] for account, at in zip(ACCOUNTS, order, strict=True)
            }
            if found
            else {},
            _cross_map=partial(
                self._classics.cross_map, driver, response, between, action.delay[0]
            ),
            course=size.course,
            _weigh=partial(weigh, self.findings.evidence[pair], *ranked(found)[:2])
            if found
            else dict,
        )
