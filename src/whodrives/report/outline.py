"""The tables of a study or a field, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from whodrives.causal.answers.wording import describe_confidence
from whodrives.report.sections import Listing
from whodrives.studies.differences import Difference
from whodrives.studies.field import Field
from whodrives.studies.outcomes import Ends, is_allowed
from whodrives.studies.population import VERDICTS, Tally
from whodrives.studies.study import Study
from whodrives.wording import interval, p_value

_POPULATION = (
    "The number of subjects with each verdict. A pair is linked if more subjects show a link than "
    "chance allows (binomial test). An arrow also needs most of those to have it (sign test), "
    "unless the other way was ruled out."
)
_TESTS = (
    "p is for any difference at any delay. q also allows for the number of possible arrows, and "
    "decides. A pair without a direction is taken both ways; the way that differs less is listed."
)
_PARTS = (
    "p is for any link, and the confidence is that in the finding if there is one. A link in one "
    "part and none in another is no evidence that they differ."
)
_PROFILES = (
    "The response to one step of a driver that is one unit higher, summed over the same delays in "
    "each condition, with 95% intervals. Delays are in {unit}s. The test is for a difference at "
    "any delay, and allows for the number of delays and of possible arrows."
)


def outline(result: Study | Field, short: bool = False) -> dict[str, Listing]:
    """The tables by their headings. Those of a study end with its parts.

    The `short` ones have a row for each part, and leave out a network's pairs with nothing to show.
    """
    if isinstance(result, Field):
        return {"The cells": _cell_counts(result)}
    sifted = short and len(result.series) > 2
    tallies = [one for one in result.population if not (sifted and one.verdict == "none")]
    tests = [test for test in result.differences or () if test.differs or not sifted]
    return {
        **({"The population": _population(result, tallies)} if tallies else {}),
        **dict(_differences(result, tests)),
        f"By {result.by}": _summaries(result) if sifted else _parts(result, short),
    }


def _cell_counts(field: Field) -> Listing:
    rows = [[field.meanings.get(verdict, verdict), f"{n:,}"] for verdict, n in field.counts.items()]
    return Listing([["verdict", "cells"], *rows])


def _population(study: Study, tallies: Sequence[Tally]) -> Listing:
    def tested(way: Ends, p: float) -> str:
        return p_value(p) if is_allowed(study.finding, way) else "-"

    rows = [
        [
            *(tally.x, tally.y, _spaced(tally.verdict)),
            *(str(tally.counts[verdict]) for verdict in VERDICTS),
            *map(p_value, (tally.p_link, tally.q)),
            tested((tally.x, tally.y), tally.p_forward),
            tested((tally.y, tally.x), tally.p_backward),
        ]
        for tally in tallies
    ]
    head = ["x", "y", "verdict", *VERDICTS, "p, link", "q", "p, x->y", "p, y->x"]
    return Listing([list(map(_spaced, head)), *rows], _POPULATION)


def _spaced(verdict: str) -> str:
    return verdict.replace("->", " -> ")


def _differences(study: Study, tests: Sequence[Difference]) -> Iterator[tuple[str, Listing]]:
    """In a network, only the links that differ get a table of their own."""
    is_network = len(study.series) > 2
    if tests and is_network:
        rows = [
            [
                f"{t.driver} -> {t.response}",
                "yes" if t.differs else "not shown",
                p_value(t.pvalue),
                p_value(t.q),
            ]
            for t in tests
        ]
        yield (
            f"Which links differ by {study.by}",
            Listing([["link", "differs", "p", "q"], *rows], _TESTS),
        )
    for test in tests:
        if test.differs or not is_network:
            yield _profiles(study, test)


def _profiles(study: Study, test: Difference) -> tuple[str, Listing]:
    rows = [
        [str(label), *map(interval, one.estimate, one.low, one.high)]
        for label, one in test.profiles.items()
    ]
    # The summary of a pair gives q as its p, since two arrows are all that it allows for.
    sure = f"{'q' if len(study.series) > 2 else 'p'} {p_value(test.q, relation=True)}"
    heading = f"{test.driver} -> {test.response} {test.claim} by {study.by} ({sure})"
    caption = _PROFILES.format(unit=study.finding.step.unit)
    return heading, Listing([[study.by, *test.lag_names], *rows], caption)


def _summaries(study: Study) -> Listing:
    rows = [[str(label), part.summary] for label, part in study.parts.items()]
    return Listing([[study.by, "finding"], *rows])


def _parts(study: Study, short: bool) -> Listing:
    frame = study.to_frame()
    labels = list(frame)[: list(frame).index("x")]
    if short:
        # The first row of a condition is that of all its subjects.
        frame = frame.drop_duplicates(labels[:1])
    rows = [
        [*(str(row[name]) for name in labels), *_cells(row)] for row in frame.to_dict("records")
    ]
    return Listing([[*labels, "finding", "confidence", "p", "delay", "slope"], *rows], _PARTS)


def _cells(row: dict[str, Any]) -> Iterator[str]:
    x, y, verdict = row["x"], row["y"], row["verdict"]
    arrows = {"x->y": f"{x} -> {y}", "y->x": f"{y} -> {x}", "both": f"{x} <-> {y}", "none": "none"}
    yield arrows.get(verdict, f"{x}, {y}: {verdict}")
    # The confidence of "unclear" is that of a common cause, which the row does not claim.
    stated = row["confidence"] >= 0 and verdict != "unclear"
    yield describe_confidence(row["confidence"]) if stated else "-"
    yield p_value(row["pvalue"])
    yield row["delay"] if isinstance(row["delay"], str) else "-"
    slope = interval(row["slope"], row["slope_low"], row["slope_high"])
    yield f"{slope} for {row['driver']}" if verdict == "both" else slope
