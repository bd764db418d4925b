"""The first screen: the reader's questions, each with its answer, for terminal and page alike."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.network import Link, Network
from whodrives.causal.answers.notes import SHORT
from whodrives.causal.answers.wording import (
    SIGNS,
    describe_delay,
    describe_size,
    is_settled,
    percent,
    proviso,
)
from whodrives.report.findings import majority, samples, scope, set_aside, times_held, votes
from whodrives.studies.cells import VERDICTS, Cells
from whodrives.studies.field import Field
from whodrives.studies.outcomes import delay_of
from whodrives.studies.study import Study
from whodrives.wording import count, figure, listing, p_value, share

Answer = tuple[str, str]
"""A question in a word or two, and its answer."""

_MOSTLY_CALENDAR = 0.5
"""From this share of a series' variance, trend and season are named as a cause of "none"."""
_DOUBTFUL = 0.7
"""Below this confidence, the next step is to make surer of the direction."""
_HIDDEN_DRIVER = "If you have measured something that may drive both, name it with --given."
_KNOWN_DRIVER = "If you know that one cannot be driven by the other, name it with --inputs."
_MORE_ARROWS = "For a direction, sample more often or name known drivers with --inputs."
_ON_VOTES = {
    "none": "No more subjects show a link than chance would give.",
    "unclear": "Too few of the linked subjects have the same arrow.",
}


def headline(result: Analysis | Field) -> tuple[str, str]:
    """The summary in two: its verdict, and its sentences on size and on conditions."""
    rest = [describe_size(arrow) for arrow in _arrows(result)]
    if isinstance(result, Study) and result.differences is not None:
        rest.append(result.comparison)
    return result.summary.removesuffix(" ".join(rest)).rstrip(), " ".join(rest)


def tiles(result: Analysis | Field) -> dict[Arrow, list[tuple[str, str, str]]]:
    """The figures of each arrow of a pair: a label, the figure, and its small print."""
    if isinstance(result, Field) or not isinstance(verdict := result.finding, Direction):
        return {}
    return {
        arrow: [
            _sureness(result, verdict, arrow),
            ("Sign", SIGNS[arrow.sign], "the response" if arrow.sign else "over lags and levels"),
            ("Size", share(arrow.effect), "of the forecast error removed"),
            ("Delay", arrow.delay_text or "-", "until it acts"),
        ]
        for arrow in verdict.arrows
    }


def _sureness(analysis: Analysis, verdict: Direction, arrow: Arrow) -> tuple[str, str, str]:
    if counted := votes(analysis):
        return "Subjects", majority(counted[arrow.driver, arrow.response]), "have this arrow"
    if is_settled(verdict.confidence):
        p = f"p {p_value(verdict.pvalue, relation=True)}"
        return "Evidence", p, "for a link; its direction was given"
    meaning = proviso(verdict.pvalue) or "that the verdict is right"
    return "Confidence", percent(verdict.confidence or 0), meaning


def effects(result: Analysis | Field) -> list[Answer]:
    """What the tiles add to the summary, for where there are no tiles."""
    arrows = _arrows(result)
    # The summary of a single arrow has its delay already.
    sentences = [
        _effect(arrow) + f", with a delay of {arrow.delay_text}" * (len(arrows) > 1) + "."
        for arrow in arrows
    ]
    return [("How much", " ".join(sentences))] if sentences else []


def robustness(analysis: Analysis) -> str:
    """A network's every link seldom survives a change, so its links are counted one by one."""
    if not (checked := analysis.robustness):
        return "Not checked, which takes long for so many series. Give --robust."
    held, judged = times_held(checked)
    said = checked.summary
    if isinstance(analysis.finding, Network) and held and judged:
        firm = sum(2 * times > judged for times in held.values())
        said = (
            f"Of {count(len(held), 'link')}, {firm:,} held under most of {count(judged, 'change')}."
        )
    return " ".join([said, *checked.notes])


def answers(result: Analysis | Field) -> list[Answer]:
    """What a reader needs besides the summary. The last two are the next step and the record."""
    if isinstance(result, Field):
        return list(_on_field(result))
    finding = result.finding
    if isinstance(result, Study) and result.population:
        found = _on_population(result)
    elif isinstance(finding, Network):
        found = _on_network(result, finding)
    elif finding.verdict == "none":
        found = _on_none(finding)
    else:
        found = _on_arrows(finding) if finding.arrows else _on_undirected(finding)
    return [*found, ("Record", scope(result))]


def _arrows(result: Analysis | Field) -> tuple[Arrow, ...]:
    finding = result.finding if isinstance(result, Analysis) else None
    return finding.arrows if isinstance(finding, Direction) else ()


def _on_arrows(verdict: Direction) -> Iterator[Answer]:
    yield "How sure", verdict.reason
    steps = [_HIDDEN_DRIVER]
    if (verdict.confidence or 0) < _DOUBTFUL and not verdict.inputs:
        steps.insert(0, _KNOWN_DRIVER)
    if not all(arrow.sign for arrow in verdict.arrows):
        steps.append("For the effect at each lag and level, run whodrives response.")
    yield "Next", " ".join(steps)


def _on_undirected(verdict: Direction) -> Iterator[Answer]:
    leads = min(verdict.forward.pvalue, verdict.backward.pvalue) <= verdict.alpha
    likeliest = max(verdict.probabilities, key=verdict.probabilities.__getitem__)
    if verdict.verdict == "synchronized":
        cause = "Each can be read off the other, whichever drives."
        step = "Record them while they are not locked, as after a disturbance."
    elif not leads and verdict.same_step_pvalue <= verdict.alpha:
        one = verdict.step.describe(verdict.stride)
        cause = f"Neither leads: the link is faster than {one}, or something else drives both."
        step = f"Sample more often. {_HIDDEN_DRIVER}"
    elif likeliest == "common":
        cause, step = "The pattern is that of a common driver.", _HIDDEN_DRIVER
    else:
        cause, step = "The evidence is split between the accounts.", "Use a longer record."
    yield "Why", cause
    yield "How sure", verdict.reason
    if verdict.verdict == "unclear":
        yield from _detectable(verdict)
    yield "Next", step if verdict.inputs else f"{step} {_KNOWN_DRIVER}"


def _on_none(verdict: Direction) -> Iterator[Answer]:
    calendar = [one for one in verdict.removed if one.trend + one.season >= _MOSTLY_CALENDAR]
    keep = (
        "If the trend or cycle is itself the cause, name the driver with --inputs, or keep them "
        "with --detrend none."
    )
    if verdict.power is None:
        name = max(verdict.removed, key=lambda one: one.trend + one.season).name
        yield "Why", f"No test was possible: there is nothing in {name} but trend and season."
        yield "Next", keep
        return
    causes = [verdict.reason]
    steps = ["For a fainter link, use a longer record, or replicates with --group."]
    if verdict.n_samples < SHORT:
        causes.append(f"{count(verdict.n_samples, 'usable point')} are too few for most links.")
    if calendar:
        held = listing(
            [f"{share(min(one.trend + one.season, 1))} of {one.name}" for one in calendar]
        )
        causes.append(f"Trend and season make up {held}, and are no evidence of a link.")
        steps.insert(0, keep)
    if verdict.given:
        causes.append(f"Whatever goes with {listing(verdict.given)} is no evidence either.")
    reach = verdict.step.describe(verdict.max_delay)
    yield "Why", " ".join(causes)
    yield from _detectable(verdict)
    yield "Next", " ".join([*steps, f"For one slower than {reach}, raise --max-delay."])


def _on_network(analysis: Analysis, network: Network) -> Iterator[Answer]:
    yield from _on_links(analysis, network)
    yield from _detectable(network)
    step = "Look at one pair with --columns A B."
    if _has_undirected(network):
        step += f" {_MORE_ARROWS}"
    elif not network.links:
        step += " With fewer pairs to test, fainter links show."
    yield "Next", step


def _on_population(study: Study) -> Iterator[Answer]:
    """The subjects' verdicts are counted and not weighed."""
    finding, verdicts = study.finding, {tally.verdict for tally in study.population}
    if isinstance(finding, Direction):
        if finding.verdict in _ON_VOTES:
            yield "Why", _ON_VOTES[finding.verdict]
        yield "How sure", finding.reason
    else:
        yield from _on_links(study, finding)
    steps = [f"Record more subjects. {_MORE_ARROWS}"] * ("unclear" in verdicts)
    if isinstance(finding, Network) or finding.verdict == "none":
        steps.append("For a link too faint to show in each subject, give --pool.")
    yield "Next", " ".join(steps) or _HIDDEN_DRIVER


def _on_links(analysis: Analysis, network: Network) -> Iterator[Answer]:
    if links := network.arrows:
        yield "Strongest", _describe_link(analysis, max(links, key=lambda link: link.effect))
    elif _has_undirected(network):
        yield "Why", "Some series are linked, but the evidence does not settle which drives."
    elif not network.pairs:
        yield "Why", "No pair beats chance, once the number of pairs is allowed for."
    driven = {link.response for link in links}
    if sources := list(dict.fromkeys(link.driver for link in links if link.driver not in driven)):
        yield "Upstream", f"No arrow leads to {listing(sources, 5)}."
    if others := " ".join(set_aside(network)):
        yield "Besides", others


def _has_undirected(network: Network) -> bool:
    return any(pair.direct and not pair.directed for pair in network.pairs)


def _describe_link(analysis: Analysis, link: Link) -> str:
    step = analysis.finding.step
    if counted := votes(analysis):
        sure = f"{majority(counted[link.driver, link.response])} subjects"
    elif is_settled(link.confidence):
        sure = f"q {p_value(link.q, relation=True)}, with the direction given"
    else:
        sure = f"confidence {percent(link.confidence or 0)}"
    sign = f"{SIGNS[link.sign]} {link.response}" if link.sign else "has no one sign"
    delay = describe_delay(delay_of(link, step), step)
    return f"{_effect(link)} ({sure}). It {sign}, and its delay is {delay}."


def _effect(link: Arrow | Link) -> str:
    return f"{link.driver} removes {share(link.effect)} of the error in forecasting {link.response}"


def _on_field(field: Field) -> Iterator[Answer]:
    """Figures are given of the cells that the index drives, in which they all mean the same."""
    counts, codes = field.counts, [VERDICTS.index(verdict) for verdict in ("x->y", "both")]
    if len(driven := field.cells[np.isin(field.cells["verdict"], codes)]):
        among = f"{field.index} drives {count(len(driven), 'cell')}"
        among += ", counting those with feedback" * bool(counts["both"])
        yield "How much", " ".join([f"{among}.", *_by_sign(driven)])
        typical = {name: float(np.median(driven[name])) for name in ("delay", "confidence", "q")}
        steps = round(typical["delay"] / field.step.size)
        delay = describe_delay((steps, steps), field.step)
        yield "How soon", f"The median of their shortest delays is {delay}."
        if is_settled(typical["confidence"]):
            q = p_value(typical["q"], relation=True)
            yield "How sure", f"The direction was given. In the median of these cells, q {q}."
        else:
            sure = percent(typical["confidence"])
            yield "How sure", f"The median of their confidences is {sure}."
    if counts["y->x"] + counts["both"] + counts["unclear"]:
        yield "Next", "If you know that no cell can drive the index, give --inputs index."
    elif not len(driven):
        yield "Next", "For a fainter link, use a longer record, or the mean of a region."
    rate = f"False discovery rate {field.alpha:g} over the field."
    yield "Record", f"{samples(field.n_samples, field.step)}. {rate}"


def _by_sign(cells: Cells) -> Iterator[str]:
    for sign in 1, -1:
        if len(slopes := cells["slope"][cells["sign"] == sign]):
            size = figure(abs(np.median(slopes)), 2)
            yield f"One unit more {SIGNS[sign]} {len(slopes):,} of them, by a median of {size}."
    if mixed := np.count_nonzero(cells["sign"] == 0):
        yield f"The effect on {mixed:,} has no one sign."


def _detectable(finding: Direction | Network) -> Iterator[Answer]:
    if finding.power:
        yield "Detectable", finding.power.summary
