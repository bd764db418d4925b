"""From the subjects' verdicts to the population's. Each subject has one vote, however long it was
recorded, so more trials cannot stand in for more subjects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.special import bdtrc

from whodrives.causal.answers.direction import Direction
from whodrives.causal.answers.network import Network
from whodrives.causal.orient import Verdict
from whodrives.causal.tests.pvalues import q_values
from whodrives.studies.outcomes import Ends, Fitted, Outcome, is_allowed

VERDICTS = ("x->y", "y->x", "both", "synchronized", "unclear", "none")


@dataclass(frozen=True)
class Tally:
    """The subjects' verdicts on one pair, and what they say of the population."""

    x: str
    y: str
    verdict: Verdict
    counts: dict[str, int]
    """How many subjects have each verdict."""
    p_link: float
    """Of the null that no subject has a link, so that each shows one with probability alpha."""
    p_forward: float
    """Of the null that at most half of the linked subjects have x -> y. It is doubled, since
    either way could win, and never below `p_link`."""
    p_backward: float
    """The same for y -> x."""
    q: float
    """`p_link` as a false discovery rate over all pairs."""

    @property
    def total(self) -> int:
        """The number of subjects."""
        return sum(self.counts.values())

    @property
    def linked(self) -> int:
        """The number of subjects with any verdict but "none"."""
        return self.total - self.counts["none"]

    def asserts(self, way: int) -> bool:
        """Whether the verdict has x -> y (way 0), or y -> x."""
        return self.verdict in (VERDICTS[way], "both")


def tally(subjects: Sequence[Fitted], whole: Direction | Network) -> tuple[Tally, ...]:
    """For each pair that any subject has an outcome on, the surest first."""
    pairs = list(dict.fromkeys(chain.from_iterable(subject.outcomes for subject in subjects)))
    votes = [
        Counter(
            subject.outcomes.get(ends, Outcome()).verdict
            for subject in subjects
            if ends in subject.outcomes or subject.findings_on(ends)
        )
        for ends in pairs
    ]
    p_link = [_at_least(one.total() - one["none"], one.total(), whole.alpha) for one in votes]
    q = q_values(np.array(p_link), len(whole.names) * (len(whole.names) - 1) // 2).tolist()
    found = [_decide(whole, *pair) for pair in zip(pairs, votes, p_link, q, strict=True)]
    return tuple(sorted(found, key=lambda one: one.p_link))


def _decide(
    whole: Direction | Network, ends: Ends, votes: Counter[Verdict], p_link: float, q: float
) -> Tally:
    """An arrow needs a link, and a majority of the linked subjects by the sign test."""
    linked = votes.total() - votes["none"]

    def p_majority(count: int) -> float:
        return max(min(2 * _at_least(count, linked, 0.5), 1.0), p_link)

    def p_arrow(way: Ends, count: int) -> float:
        if is_allowed(whole, way[::-1]):
            return p_majority(count)
        # With the other way ruled out, there is no contest: the arrow need only beat chance.
        return max(_at_least(count, votes.total(), whole.alpha), p_link)

    forward = p_arrow(ends, votes["x->y"] + votes["both"])
    backward = p_arrow(ends[::-1], votes["y->x"] + votes["both"])
    conditions: dict[Verdict, bool] = {
        "none": q > whole.alpha,
        "both": max(forward, backward) <= whole.alpha,
        "x->y": forward <= whole.alpha,
        "y->x": backward <= whole.alpha,
        "synchronized": p_majority(votes["synchronized"]) <= whole.alpha,
        "unclear": True,
    }
    verdict = next(verdict for verdict, holds in conditions.items() if holds)
    counts: dict[str, int] = dict.fromkeys(VERDICTS, 0) | {str(v): n for v, n in votes.items()}
    return Tally(*ends, verdict, counts, p_link, forward, backward, q)


def _at_least(count: int, total: int, chance: float) -> float:
    """The upper tail of the binomial distribution."""
    return float(bdtrc(count - 1, total, chance)) if count else 1.0
