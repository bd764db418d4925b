"""The sections on a pair or a network, each of which shows what the verdict's own run found."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.mean_course import MeanCourse
from whodrives.causal.answers.network import Network
from whodrives.causal.answers.notes import NOTABLE
from whodrives.causal.answers.wording import describe_account, is_settled
from whodrives.causal.effects.course import Course
from whodrives.plot import verdicts
from whodrives.plot.matrices import MOST_NAMED
from whodrives.plot.networks import MOST_NODES, link_matrix
from whodrives.plot.series import traces, windows_in_time
from whodrives.plot.style import INK, color_of
from whodrives.report import brief
from whodrives.report.findings import evidence, followed
from whodrives.report.sections import Listing, Panel, Section
from whodrives.series.record import Record, Step
from whodrives.wording import figure, interval, listing, p_value, share

_MOST_TRACES = 8
HOW_MUCH = "How much, and how soon?"
_KINDS_OF_EVIDENCE = (
    "Lag scan, Granger test, prediction gain: how surely, how much and how soon each past tells of "
    "the other series. Time reversal: whether the lead turns round when time does. Instruments: "
    "whether older lags, which lack the last reading's noise, show the effect too. Same step: the "
    "errors that the two share. Non-Gaussian shape: whose errors are a mixture of the other's and "
    "its own. Neighbours: whether one series' states hold the other's. Memory: which keeps an "
    "imprint longer."
)


def action_section(analysis: Analysis, verdict: Direction) -> Section:
    """The response to each arrow, and the evidence at each delay."""
    panels = responses(verdict)
    heading = HOW_MUCH if panels else "Does either lead?"
    wide = len(panels) != 1
    subject = partial(verdicts.evidence_by_delay, verdict, wide=wide)
    panels.append(Panel("delays", subject, "Evidence by delay.", _on_delays(verdict), wide))
    if analysis.windows:
        caption = f"In each, {followed(analysis)}. Overlapping windows are not independent."
        subject = partial(windows_in_time, analysis.record, analysis.windows)
        panels.append(Panel("windows", subject, "Sliding windows.", caption, wide=True))
    return Section(heading, panels)


def responses(verdict: Direction) -> list[Panel]:
    """The course of each arrow."""
    courses = [(arrow, arrow.course) for arrow in verdict.arrows if arrow.course]
    return [
        Panel(
            name,
            partial(verdicts.course, arrow, course, verdict.step),
            "The response.",
            _on_course(arrow, course, verdict.step),
        )
        for name, (arrow, course) in zip(("response", "response-back"), courses, strict=False)
    ]


def _on_course(arrow: Arrow, course: Course | MeanCourse, step: Step) -> str:
    said = (
        f"How far {arrow.response} moves if {arrow.driver} rises by one unit and stays there, with "
        "its 95% band. The ring is the slope, at the end of the delay."
    )
    if isinstance(course, MeanCourse):
        said += f" The curve is the mean of {len(course.courses):,} subjects, linked or not."
    if not arrow.sign:
        return f"{said} It is a mean: the effect has no one sign."
    last = interval(*(values[-1] for values in course.band))
    return f"{said} After {step.describe(int(course.lags[-1]))}, it has moved by {last}."


def _on_delays(verdict: Direction) -> str:
    said = (
        "How surely the driver at each delay goes with what the response's own past fails to "
        f"forecast. The dashed line is p = {verdict.alpha:g} for a single delay, so some of many "
        "pass it by chance. The tests below decide, and allow for the search."
    )
    peaks = [
        arrow.delay[0] <= arrow.lags[arrow.evidence.argmax()] <= arrow.delay[1]
        for arrow in (verdict.forward, verdict.backward)
        if arrow.delay
    ]
    if peaks:
        said += " A shaded band is the delay of the verdict."
    if not all(peaks):
        said += (
            " The peak can lie outside it: the scan takes each lag alone, where it also stands in "
            "for its neighbours, and the verdict weighs them together."
        )
    return said


def sureness_section(verdict: Direction) -> Section:
    """The tests each way, the probability of each account, and the weight of each evidence."""
    caption = (
        "p tests whether the driver's past tells anything new of the response, corrected for the "
        "search over delays. It can be small both ways under a one-way link."
    )
    table, remarks = Listing(evidence(verdict), caption), []
    if verdict.same_step_pvalue <= verdict.alpha:
        p = p_value(verdict.same_step_pvalue, relation=True)
        remarks.append(f"Beyond what their pasts tell, they move together within one step (p {p}).")
    if not (chances := verdict.probabilities) or is_settled(verdict.confidence):
        return Section("How sure?", table=table, remarks=remarks if chances else [])
    first, second, *_ = (
        describe_account(account, *verdict.names)
        for account in sorted(chances, key=lambda account: -chances[account])
    )
    panels = [
        Panel(
            "accounts",
            partial(verdicts.accounts, verdict),
            "The accounts.",
            "Given that the two are linked, from a model fitted to simulated systems.",
        ),
        Panel(
            "weights",
            partial(verdicts.weights, verdict),
            "The evidence.",
            f"To the right it speaks for {first}, and to the left for {second}. The pale bars "
            "are the record's circumstances.",
        ),
    ]
    return Section("How sure?", panels, table=table, remarks=remarks, notes=[_KINDS_OF_EVIDENCE])


def robustness_sections(analysis: Analysis) -> Iterator[Section]:
    """The finding under other choices, if they were tried."""
    if checked := analysis.robustness:
        rows = [
            [one.change, f"{one.n_samples:,}", one.finding, figure(one.agrees)]
            for one in checked.variations
        ]
        caption = (
            "A true link may fade in half the record, or at a step longer than its delay. An "
            "arrow or a sign that turns round is the warning."
        )
        # A network that keeps every link and gains one is not the same, but does not disagree.
        same = "agrees" if isinstance(analysis.finding, Direction) else "the same links"
        table = Listing([["with", "usable samples", "finding", same], *rows], caption)
        yield Section("How robust?", text=brief.robustness(analysis), table=table)


def series_section(analysis: Analysis, verdict: Direction) -> Section:
    """A pair as it was read, and as the verdict saw it."""
    record, (x, y) = analysis.record.select([0, 1]), verdict.names
    colors = color_of(x, y), color_of(y, x)
    outliers = [np.flatnonzero(np.isin(record.rows + 1, r.outlier_rows)) for r in verdict.removed]
    marks = " Crosses mark outliers, which were left out." * any(map(len, outliers))
    as_read = partial(traces, record, colors, outliers=outliers)
    panels = [Panel("series", as_read, "As read.", _gaps(record) + marks, wide=True)]
    if steps := list(_preparations(analysis, verdict)):
        cleaned = _on_verdicts_grid(analysis.record, verdict, verdict.calendar + verdict.anomalies)
        subject = partial(traces, cleaned, colors, curves=verdict.calendar)
        curve = "The dark curve is the trend and season that were allowed for, if any."
        caption = " ".join([curve, *steps])
        panels.append(Panel("series-prepared", subject, "Standardized.", caption, wide=True))
    return Section("The series", panels)


def network_sections(analysis: Analysis, network: Network) -> Iterator[Section]:
    """The matrix and the series."""
    if network.links:
        caption = "The share of the response's forecast error that the driver removes."
        if len(network.names) <= MOST_NODES:
            caption += " Outlined cells are the direct links with a clear direction."
        if len(network.names) > MOST_NAMED:
            caption += " The series are numbered in the order of the table."
        subject = partial(link_matrix, network)
        yield Section("The matrix", [Panel("matrix", subject, "Direct links.", caption)])
    record = analysis.record.select(range(min(len(analysis.series), _MOST_TRACES)))
    shown = len(record.names)
    title = "As read." if shown == len(analysis.series) else f"The first {shown}, as read."
    subject = partial(traces, record, [INK] * shown)
    yield Section("The series", [Panel("series", subject, title, _gaps(record), wide=True)])


def _gaps(record: Record) -> str:
    if record.runs.max() > 0:
        return "Replicates lie end to end. Grey bands are breaks and gaps, which nothing crosses."
    gaps = np.isnan(record.values).any()
    return "Grey bands are gaps, which are never filled." if gaps else "There are no gaps."


def _on_verdicts_grid(record: Record, verdict: Direction, values: Floats) -> Record:
    times = verdict.times
    stamps = times if record.stamps is None else np.asarray(record.stamps)[times]
    runs = np.where(times < 0, -1, record.runs[times])
    return replace(record, names=verdict.names, values=values, runs=runs, stamps=stamps)


def _preparations(analysis: Analysis, verdict: Direction) -> Iterator[str]:
    """What was done to the series that would show in a figure."""
    yield from analysis.filters.described()
    if verdict.stride > 1:
        yield f"Both were averaged in blocks of {verdict.step.describe(verdict.stride)}."
    for one in verdict.removed:
        if one.compressed:
            yield f"{one.name} was put on a log scale."
        parts = {"trend": one.trend, "season": one.season}
        if found := [f"the {k} holds {share(v)}" for k, v in parts.items() if v >= NOTABLE]:
            yield f"Of the variance of {one.name}, {listing(found)}."
