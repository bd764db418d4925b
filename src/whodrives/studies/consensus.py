"""The population's verdicts as a `Direction` or a `Network`, in place of the pooled one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, log2, nan
from statistics import median

import numpy as np

from whodrives.causal.answers import wording
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.mean_course import MeanCourse, mean_over_subjects
from whodrives.causal.answers.network import TESTED, Link, LinkVerdict, Network
from whodrives.causal.effects.size import Size, size_of
from whodrives.causal.graph import connected
from whodrives.studies.outcomes import Ends, Fitted, delay_of, is_allowed
from whodrives.studies.population import Tally
from whodrives.wording import count, listing, p_value


@dataclass(frozen=True)
class _Typical:
    """An arrow across subjects: the mean slope of all, and the median effect of those that have it.

    The delay spans theirs, but for the outer quarter at either end.
    """

    effect: float = 0.0
    delay: tuple[int, int] = (0, 0)
    size: Size = Size()  # noqa: RUF009 (it is frozen)
    course: MeanCourse | None = None

    @classmethod
    def of(cls, subjects: Sequence[Fitted], way: Ends, asserted: bool) -> _Typical:
        """Only an arrow that is `asserted` has a size."""
        found = [
            (arrow, delay_of(arrow, subject.analysis.finding.step))
            for subject in subjects
            if (outcome := subject.outcomes.get(way) or subject.outcomes.get(way[::-1]))
            and (arrow := outcome.arrows.get(way))
        ]
        if not found:
            return cls()
        firsts, lasts = np.sort([delay for _, delay in found], axis=0).T.tolist()
        first, last = firsts[len(found) // 4], lasts[-1 - len(found) // 4]
        effect = median(arrow.effect for arrow, _ in found)
        if not asserted:
            return cls(effect, (first, last))
        signed = 2 * sum(bool(arrow.sign) for arrow, _ in found) > len(found)
        return cls(effect, (first, last), *_mean_size(subjects, way, (first, last), signed))


def consensus(
    pooled: Direction | Network, subjects: Sequence[Fitted], tallies: Sequence[Tally]
) -> Direction | Network:
    """The settings and series are those of the `pooled` finding; no test of it is kept."""
    if isinstance(pooled, Direction):
        return _direction(pooled, subjects, tallies[0])
    return _network(pooled, subjects, tallies)


def _direction(pooled: Direction, subjects: Sequence[Fitted], tally: Tally) -> Direction:
    def restated(arrow: Arrow, accepted: bool, pvalue: float) -> Arrow:
        typical = _Typical.of(subjects, (arrow.driver, arrow.response), accepted)
        return replace(
            arrow,
            accepted=accepted,
            pvalue=pvalue,
            effect=typical.effect,
            **typical.size.fields,
            delay=typical.delay if accepted else None,
            delay_text=wording.describe_delay(typical.delay, pooled.step) if accepted else None,
            witnesses=(),
            course=typical.course,
        )

    forward = restated(pooled.forward, tally.asserts(0), tally.p_forward)
    backward = restated(pooled.backward, tally.asserts(1), tally.p_backward)
    return replace(
        pooled,
        power=None,
        verdict=tally.verdict,
        summary=wording.summarize(tally.verdict, forward, backward, pooled.given),
        reason=_reason(tally, pooled),
        confidence=None,
        probabilities={},
        weights_of_evidence={},
        pvalue=tally.p_link,
        forward=forward,
        backward=backward,
        same_step_pvalue=nan,
    )


def _reason(tally: Tally, pooled: Direction) -> str:
    contested = all(is_allowed(pooled, way) for way in (pooled.names, pooled.names[::-1]))
    votes = [
        f"{wording.describe_account(verdict, tally.x, tally.y)} in {number}"
        for verdict, number in sorted(tally.counts.items(), key=lambda item: -item[1])
        if number
    ]
    link = p_value(tally.p_link, relation=True)
    reason = f"Of {count(tally.total, 'subject')}: {listing(votes)}. For a link, p {link}"
    if tally.verdict == "none":
        return f"{reason}."
    claim = "most of the linked to share one direction" if contested else "the arrow"
    reason += f"; for {claim}, p {p_value(min(tally.p_forward, tally.p_backward), True)}."
    if tally.verdict == "unclear" and tally.linked < (fewest := ceil(1 - log2(pooled.alpha))):
        reason += f" It takes {fewest} subjects that agree, or known inputs, to settle a direction."
    return reason


def _network(pooled: Network, subjects: Sequence[Fitted], tallies: Sequence[Tally]) -> Network:
    names, place = pooled.names, {name: number for number, name in enumerate(pooled.names)}
    links = [link for tally in tallies for link in _links(pooled, subjects, tally)]
    tested = [
        (place[a], place[b], _share(tally, verdict), tally.p_link, tally.q, p, nan)
        for tally in tallies
        for a, b, verdict, p in (
            (tally.x, tally.y, "x->y", tally.p_forward),
            (tally.y, tally.x, "y->x", tally.p_backward),
        )
    ]
    locked = [(place[one.x], place[one.y]) for one in tallies if one.verdict == "synchronized"]
    return replace(
        pooled,
        power=None,
        pairs=tuple(sorted(links, key=lambda link: not link.directed)),
        synchronized=tuple(tuple(names[n] for n in group) for group in connected(locked)),
        tested=np.array(tested, TESTED),
    )


def _share(tally: Tally, verdict: str) -> float:
    return (tally.counts[verdict] + tally.counts["both"]) / tally.total


def _links(pooled: Network, subjects: Sequence[Fitted], tally: Tally) -> Iterator[Link]:
    if tally.verdict == "none":
        return
    ends = tally.x, tally.y
    verdict: LinkVerdict = "x->y" if tally.verdict == "y->x" else tally.verdict
    asserted = [way for at, way in enumerate((ends, ends[::-1])) if tally.asserts(at)]
    for way in asserted or [ends]:
        typical = _Typical.of(subjects, way, bool(asserted))
        yield Link(
            driver=way[0],
            response=way[1],
            verdict=verdict,
            p=tally.p_link,
            q=tally.q,
            effect=typical.effect,
            **typical.size.fields,
            delay=typical.delay[0] * pooled.step.size,
            last_delay=typical.delay[1] * pooled.step.size,
            direct=True,
            explained_by=(),
            confidence=None,
            probabilities={},
            _cross_map=_no_cross_map,
            course=typical.course,
        )


def _no_cross_map() -> tuple[float, float]:
    """A skill belongs to one subject's attractor."""
    return nan, nan


def _mean_size(
    subjects: Sequence[Fitted], way: Ends, delay: tuple[int, int], signed: bool
) -> tuple[Size, MeanCourse | None]:
    """Over all subjects, linked or not, with an interval from the scatter among them."""
    finest = subjects[0].analysis.finding.step.size
    slopes, courses, ratios = [], [], []
    for findings in filter(None, (subject.findings_on(way) for subject in subjects)):
        driver, response = map(findings.record.names.index, way)
        ratio = findings.record.step.size / finest
        first, last = (round(end / ratio) for end in delay)
        own = size_of(findings, driver, response, (first, last))
        if own.course and np.isfinite(own.slope):
            slopes.append(own.slope)
            courses.append(own.course)
            ratios.append(ratio)
    if len(slopes) < 2:
        return Size(), None
    mean = mean_over_subjects(np.array(slopes))
    slope, low, high = map(float, mean.band())
    size = Size(int(np.sign(mean.clear)) * signed, slope, float(mean.error), low, high)
    return size, MeanCourse(tuple(courses), tuple(ratios), delay[1])
