"""A verdict or a network as rows of text, for the terminal, the report and notebooks alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.network import Link, Network
from whodrives.causal.answers.robustness import Robustness
from whodrives.causal.answers.windows import SlidingEffect
from whodrives.causal.answers.wording import describe_confidence, describe_delay
from whodrives.series.record import Step
from whodrives.studies.outcomes import Ends, delay_of, is_allowed
from whodrives.studies.study import Study
from whodrives.wording import count, figure, interval, listing, p_value, share

Votes = dict[str, int]
"""How many subjects have each verdict."""

_MARKS = {"synchronized": "synchronized", "unclear": "unclear", "both": "-> (mutual)"}
_MOST_GROUPS = 10


def samples(number: int, step: Step) -> str:
    """Such as "3,653 samples, 1 day apart"."""
    return count(number, "sample") + f", {step.describe(1)} apart" * (step.unit != "step")


def scope(analysis: Analysis) -> str:
    """How much was analysed, and how strictly."""
    record, finding = analysis.record, analysis.finding
    size = samples(analysis.n_samples, finding.step)
    if isinstance(analysis, Study):
        size += f", in {count(len(analysis.parts), 'part')} by {analysis.by}"
        if analysis.population and analysis.differences is not None:
            size += f", from {count(max(t.total for t in analysis.population), 'subject')}"
        return f"{size}."
    if record.runs.max() > 0:
        size += f", in {count(int(record.runs.max()) + 1, 'replicate')}"
    if isinstance(finding, Direction):
        p = p_value(finding.pvalue, relation=True)
        return f"{size}. Test of independence: p {p} (alpha {finding.alpha:g})."
    return (
        f"{size}. False discovery rate {finding.alpha:g}, over {finding.n_tests:,} ordered pairs."
    )


def followed(analysis: Analysis) -> str:
    """What its sliding windows show."""
    if isinstance(first := analysis.windows[0], SlidingEffect):
        return "the share of the forecast error removed, with its 95% interval and its sign"
    return f"the {first.measure.label}"


def times_held(checked: Robustness) -> tuple[dict[tuple[str, str], int], int]:
    """Under how many changes each arrow stays, with its sign unturned; and how many were judged."""
    original, *changed = checked.variations
    judged = [{a[:2]: a.sign for a in one.arrows} for one in changed if one.agrees is not None]
    held = {
        arrow[:2]: sum(
            arrow[:2] in signs and arrow.sign * signs[arrow[:2]] >= 0 for signs in judged
        )
        for arrow in original.arrows
    }
    return held, len(judged)


def votes(analysis: Analysis) -> dict[Ends, Votes]:
    """On each pair in either order, with x the first. Empty unless it is a study of subjects."""
    found = {}
    for one in analysis.population if isinstance(analysis, Study) else ():
        found[one.x, one.y] = counts = one.counts
        found[one.y, one.x] = counts | {"x->y": counts["y->x"], "y->x": counts["x->y"]}
    return found


def in_favour(counts: Votes, directed: bool = True) -> int:
    """The subjects in whom x drives y; or, for a pair without a direction, who have any link."""
    return counts["x->y"] + counts["both"] if directed else sum(counts.values()) - counts["none"]


def majority(counts: Votes, directed: bool = True) -> str:
    """Such as "4 of 5"."""
    return f"{in_favour(counts, directed)} of {sum(counts.values())}"


def evidence(verdict: Direction) -> list[list[str]]:
    """A table of what speaks for each direction, with a column for each."""
    forward, backward = (_one_way(verdict, way) for way in (verdict.forward, verdict.backward))
    return [[label, forward[label], backward[label]] for label in forward]


def _one_way(verdict: Direction, arrow: Arrow) -> dict[str, str]:
    tested = is_allowed(verdict, (arrow.driver, arrow.response))
    return {
        "": f"{arrow.driver} -> {arrow.response}",
        "accepted": figure(arrow.accepted) if tested else "ruled out",
        "p of its past": p_value(arrow.pvalue) if tested else "-",
        "forecast error removed": share(arrow.effect) if tested else "-",
        "slope (95% interval)": slope(arrow),
        "delay": arrow.delay_text or "-",
    }


def slope(link: Arrow | Link) -> str:
    """In the data's units, with its interval."""
    if link.sign or isnan(link.slope):
        return interval(link.slope, link.slope_low, link.slope_high)
    return "no one sign"


def link_cells(analysis: Analysis, links: Sequence[Link]) -> list[dict[str, str]]:
    """A row for each link, by heading. Without a direction, a slope would mean nothing."""
    step, counted = analysis.finding.step, votes(analysis)

    def sureness(link: Link) -> str:
        if counted:
            return majority(counted[link.driver, link.response], link.directed)
        return describe_confidence(link.confidence) if link.directed and link.confidence else "-"

    return [
        {
            "driver": link.driver,
            "link": _MARKS.get(link.verdict, "->"),
            "response": link.response,
            "subjects" if counted else "confidence": sureness(link),
            "effect": share(link.effect) if link.directed or not counted else "-",
            "slope": slope(link) if link.directed else "-",
            "delay": describe_delay(delay_of(link, step), step)
            if link.directed or not counted
            else "-",
            "p": p_value(link.p),
            "q": p_value(link.q),
        }
        for link in links
    ]


def set_aside(network: Network) -> Iterator[str]:
    """The dependent pairs that are no arrows."""
    undirected = sum(pair.direct and pair.verdict == "unclear" for pair in network.pairs)
    indirect = sum(not pair.direct for pair in network.pairs)
    if undirected:
        yield f"Linked, but with no clear direction: {count(undirected, 'pair')}."
    if indirect:
        yield f"Explained by other series: {count(indirect, 'link')}."
    for label, groups in ("Synchronized", network.synchronized), ("Duplicates", network.duplicates):
        if groups:
            shown = [*map(listing, groups[:_MOST_GROUPS]), *["..."] * (len(groups) > _MOST_GROUPS)]
            yield f"{label}: {'; '.join(shown)}."
