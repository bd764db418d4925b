"""From the dependences that the search kept, and the verdicts on them, to the network's pairs."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from whodrives.inference.network.findings import Kept, Lagged
from whodrives.inference.network.hearing import Case, Heard, Route, cross_map, hear
from whodrives.inference.network.members import Members, Plan
from whodrives.inference.network.result import Verdict
from whodrives.inference.network.screen import Screened
from whodrives.inference.verdict import rule
from whodrives.runtime.executors import Runner

REMNANT = 0.1
"""A gain below this share of a related driver's may only make up for the noise in that one."""
DECISIVE = 0.7
"""Beside a driver with this effect, so little noise is left that a remnant looks larger."""
OWN_ROUTE, LEAST_SKILL = 0.7, 0.15
"""The share of its cross-map skill, and the skill, that a faint link must keep given the other."""

Ends = tuple[int, int]
_WAYS: dict[rule.Verdict, set[bool]] = {"x->y": {True}, "y->x": {False}, "both": {True, False}}
"""Whether each arrow of a verdict leads from the lower number to the higher."""


class Settled(NamedTuple):
    kept: Kept
    verdict: Verdict


def settle(
    found: Sequence[Kept],
    inputs: Mapping[int, Lagged],
    screened: Screened,
    members: Members,
    plan: Plan,
    runner: Runner,
) -> list[Settled]:
    """Weed out remnants by partial cross mapping, then give each direct pair its verdict.

    Pairs that only the screen has matched are heard too, but kept only if they are synchronized.
    """
    suspected, tests = {_ends(*ends) for ends in screened.matched}, screened.tests
    related = {_ends(*one[:2]) for one in found}
    pairs: dict[Ends, list[Kept]] = {ends: [] for ends in suspected}
    partners = defaultdict(set)
    for one in _cross_mapped(found, related, members, plan, runner):
        if not one.lag:
            partners[one.response].add(one.driver)
        # Only a given series, or one linked to the driver, can stand between it and the response.
        if one.direct or any(
            i not in screened.candidates or _ends(i, one.driver) in related
            for i in one.explained_by
        ):
            pairs.setdefault(_ends(*one[:2]), []).append(one)
    cases = [
        _case(ends, pairs[ends], inputs)
        for ends in sorted(pairs)
        if ends in suspected or any(kept.direct for kept in pairs[ends])
    ]
    verdicts = dict(
        zip((case[:2] for case in cases), hear(cases, members, plan, runner), strict=True)
    )
    settled = []
    for ends, kept in pairs.items():
        heard = verdicts.get(ends)
        if heard and heard.alone == "synchronized" and (kept or heard.p * tests <= plan.alpha):
            by_verdict = Kept(*ends, 0, heard.p, heard.p * tests, math.nan, ())
            surest = min(kept or [by_verdict], key=lambda k: (not k.direct, k.p))
            settled.append(Settled(surest._replace(explained_by=()), "synchronized"))
        else:
            lone = partners[ends[0]].isdisjoint(partners[ends[1]])
            direct = [*_direct([k for k in kept if k.direct], heard, lone)] if heard else []
            settled += direct or _indirect([k for k in kept if not k.direct])
    return settled


def _cross_mapped(
    found: Sequence[Kept], related: set[Ends], members: Members, plan: Plan, runner: Runner
) -> Iterator[Kept]:
    """Each dependence with its skills, and marked as explained if it is a remnant.

    A noisy reading of the true driver leaves a little for its relatives to add. Such a link is
    direct only if the response's states hold the driver apart from that relative.
    """
    drivers = defaultdict(list)
    for kept in sorted(found, key=lambda kept: -kept.effect):
        if kept.direct:
            drivers[kept.response].append(kept)
    rivals = [
        [k for k in drivers[kept.response] if _ends(k.driver, kept.driver) in related][:2]
        for kept in found
    ]
    routes = [
        Route(*kept[:3], kept.explained_by or tuple(k.driver for k in near))
        for kept, near in zip(found, rivals, strict=True)
    ]
    mapped = cross_map(routes, members, plan, runner)
    for kept, near, (skill, partial) in zip(found, rivals, mapped, strict=True):
        faint = kept.direct and near and _is_faint(kept, near[0])
        remnant = faint and partial < max(OWN_ROUTE * skill, LEAST_SKILL)
        why = (near[0].driver,) if remnant else kept.explained_by
        yield kept._replace(skill=skill, partial_skill=partial, explained_by=why)


def _case(ends: Ends, kept: Sequence[Kept], inputs: Mapping[int, Lagged]) -> Case:
    ways = {k.driver < k.response for k in kept if k.direct and k.lag}
    expected: rule.Verdict = next(
        (verdict for verdict, arrows in _WAYS.items() if arrows == ways), "none"
    )
    x, y = (tuple(term for term in inputs.get(end, ()) if term[0] not in ends) for end in ends)
    return Case(*ends, expected, (x, y) if any(k.direct for k in kept) else ((), ()))


def _direct(kept: Sequence[Kept], heard: Heard, lone: bool) -> Iterator[Settled]:
    """An arrow needs both the search and a verdict, alone or given the other drivers."""
    arrows = _WAYS.get(heard.alone, set()) | _WAYS.get(heard.given, set())
    agreed = [k for k in kept if k.lag and (k.driver < k.response) in arrows]
    if not agreed and lone:
        # Within one step the search sees no direction, so the verdict gives it; but not where a
        # third series moves with both, which is the mark of a hidden common driver.
        arrows = _WAYS.get(heard.given, set())
        agreed = [k for k in kept if not k.lag and (k.driver < k.response) in arrows]
    for one in agreed:
        yield Settled(one, "both" if len(agreed) == 2 else "x->y")
    if kept and not agreed and heard.given != "none":
        yield Settled(min(kept, key=lambda k: k.p), "unclear")


def _indirect(kept: Sequence[Kept]) -> list[Settled]:
    """The arrows that the pair would seem to have by itself."""
    lagged = [k for k in kept if k.lag]
    if kept and not lagged:
        return [Settled(kept[0], "unclear")]
    return [Settled(k, "both" if len(lagged) == 2 else "x->y") for k in lagged]


def _is_faint(kept: Kept, rival: Kept) -> bool:
    """Gains are log ratios of the errors without and with the driver."""
    gain, rivals = (-math.log(max(1 - one.effect, 1e-4)) for one in (kept, rival))
    return gain < rivals * (0.5 if rival.effect > DECISIVE else REMNANT)


def _ends(first: int, second: int) -> Ends:
    return min(first, second), max(first, second)
