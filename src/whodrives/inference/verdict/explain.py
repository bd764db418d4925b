"""A verdict in words."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whodrives.inference.verdict.cleaning import Cleaned
from whodrives.inference.verdict.profile import Profile
from whodrives.inference.verdict.result import Arrow, Removed
from whodrives.inference.verdict.rule import Ground, Verdict
from whodrives.series.record import Record, Step
from whodrives.wording import count, listing

SHORT = 150  # below this many points, clear links are often missed
NOTABLE = 0.1  # the share of variance from which a trend is worth a note

REASONS: dict[Ground, str] = {
    "independent": "No test, at any delay or in either way, beat what the search finds by chance.",
    "locked": "Each series can be read off the other, so neither holds news of its own.",
    "neighbours": "The states of {response} carry the history of {driver}, and not the reverse.",
    "memory": "The link acts within one step, and {response} keeps the imprint of {driver} far "
    "longer than the reverse.",
    "forecast": "The past of {driver} improves the forecast of {response} beyond its own past, and "
    "the reverse {reverse}.",
    "undecided": "The series depend on each other, but neither one's past clearly leads.",
}


def give_reason(ground: Ground, forward: Arrow, backward: Arrow) -> str:
    """The step of the rule that decided, in one sentence."""
    arrow, other = (forward, backward) if forward.accepted else (backward, forward)
    faint = "is no more than an echo" if other.pvalue < 0.001 else "is not shown"
    reverse = "holds too" if other.accepted else faint
    return REASONS[ground].format(driver=arrow.driver, response=arrow.response, reverse=reverse)


def summarize(verdict: Verdict, forward: Arrow, backward: Arrow, given: tuple[str, ...]) -> str:
    """The verdict in one sentence."""
    x, y = forward.driver, forward.response
    arrow = forward if forward.accepted else backward
    sentence = {
        "both": f"{x} and {y} drive each other",
        "synchronized": f"{x} and {y} are synchronized, which hides who drives whom",
        "unclear": f"{x} and {y} are linked, but the direction is unclear",
        "none": f"No evidence of a link between {x} and {y}",
    }.get(verdict, f"{arrow.driver} drives {arrow.response}, with a delay of {arrow.delay_text}")
    return f"{sentence}, given {listing(given)}." if given else f"{sentence}."


def what_was_removed(
    name: str, record: Record, cleaned: Cleaned, profile: Profile, stride: int
) -> Removed:
    """The trend, season and outliers of one series."""
    calendar = profile.calendar
    return Removed(
        name=name,
        trend=min(float(np.var(calendar.trend[~np.isnan(profile.values)])), 1.0),
        season=min(float(np.var(calendar.season[~np.isnan(profile.values)])), 1.0),
        periods=tuple(round(period * stride, 2) for period in calendar.periods),
        outlier_rows=tuple(sorted(int(row) + 1 for row in record.rows[cleaned.glitches])),
        compressed=cleaned.compressed,
    )


def preparation_notes(removed: list[Removed], step: Step) -> list[str]:
    """What was done to each series."""
    return [note for one in removed for note in _notes_on(one, step)]


def _notes_on(removed: Removed, step: Step) -> Iterator[str]:
    name, rows = removed.name, removed.outlier_rows
    if rows:
        where = f"data row{'s' * (len(rows) > 1)} {listing([str(row) for row in rows])}"
        yield f"{name}: left out {count(len(rows), 'outlier')}, in {where}."
    if removed.compressed:
        yield f"{name}: its heavy tails were compressed."
    if removed.trend >= NOTABLE:
        yield f"{name}: allowed for slow changes of level ({removed.trend:.0%} of its variance)."
    if removed.periods:
        periods = listing([step.describe(float(f"{period:.4g}")) for period in removed.periods])
        cycles = "cycles" if len(removed.periods) > 1 else "a cycle"
        yield f"{name}: allowed for {cycles} of {periods} ({removed.season:.0%} of its variance)."


def caveats(verdict: Verdict, rows: int, clockwork: list[str]) -> Iterator[str]:
    """What limits the verdict."""
    for name in clockwork:
        yield f"{name} is nothing but trend and season, so its effects cannot be told from theirs."
    if verdict in ("x->y", "y->x", "both"):
        yield "A hidden common driver that reaches one series first can look the same."
    if verdict == "unclear":
        yield "A link faster than the sampling, or a hidden common driver, looks like this."
    if verdict == "none" and rows < SHORT:
        yield f"With {count(rows, 'usable point')}, the record is too short to show most links."
