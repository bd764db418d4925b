"""The report: one HTML page that needs nothing beside it."""

from __future__ import annotations

import io
import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from whodrives import __version__
from whodrives.api.robustness import robustness
from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Direction
from whodrives.causal.answers.network import Network
from whodrives.errors import InputError
from whodrives.plot.canvas import Drawable, render
from whodrives.report import brief, classics, panels
from whodrives.report.bibliography import references
from whodrives.report.command import pasteable
from whodrives.report.explorer import explorer
from whodrives.report.html import fill
from whodrives.report.methods import methods, steps_by_part
from whodrives.report.outline import outline
from whodrives.report.sections import Section
from whodrives.runtime.output import replacing
from whodrives.studies.field import Field
from whodrives.studies.study import Study

MOST_VARIED = 30
"""Series. On more, six further runs take minutes, and the report waits to be asked."""


def with_robustness(analysis: Analysis, workers: int | None = None) -> Analysis:
    """A report says how robust its finding is. A study's parts do that for it."""
    if analysis.robustness or isinstance(analysis, Study) or len(analysis.series) > MOST_VARIED:
        return analysis
    return replace(analysis, robustness=robustness(analysis, workers=workers))


def make_sections(analysis: Analysis, workers: int | None = None) -> list[Section]:
    """What follows the first screen, in the order of the reader's questions."""
    finding = analysis.finding
    if isinstance(analysis, Study):
        return list(_sections_of_study(analysis))
    if not isinstance(finding, Direction):
        return [*panels.robustness_sections(analysis), *panels.network_sections(analysis, finding)]
    return [
        panels.action_section(analysis, finding),
        panels.sureness_section(finding),
        *panels.robustness_sections(analysis),
        classics.classic_section(finding, analysis.seed, workers),
        panels.series_section(analysis, finding),
    ]


def _sections_of_study(study: Study) -> Iterator[Section]:
    yield from panels.study_sections(study)
    yield from _tables(study)
    # A population's finding is a count of verdicts, and has no evidence of its own to draw.
    if isinstance(study.finding, Direction) and not study.population:
        for section in (
            panels.action_section(study, study.finding),
            panels.sureness_section(study.finding),
        ):
            yield replace(section, heading=f"Over the whole record: {section.heading.lower()}")
    if steps := steps_by_part(study):
        yield Section("What was done to each part", table=steps)


def _tables(result: Study | Field) -> list[Section]:
    return [Section(heading, table=table) for heading, table in outline(result).items()]


def write_page(
    result: Analysis | Field,
    path: str | os.PathLike[str],
    sections: Sequence[Section] | None = None,
    workers: int | None = None,
) -> None:
    """`write_report`, with the sections if they have been made already."""
    if not isinstance(result, Analysis | Field):
        raise InputError(
            f"A report needs the result of analyze or field, not a {type(result).__name__}."
        )
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {path}: the name must end in .html.")
    with replacing(path) as draft:
        draft.touch()
        if isinstance(result, Field):
            sections = [panels.field_section(result), *_tables(result)]
        else:
            result = with_robustness(result, workers)
            sections = sections or make_sections(result, workers)
        draft.write_text(_page(result, sections), encoding="utf-8")


def _page(result: Analysis | Field, sections: Sequence[Section]) -> str:
    answers, graph = brief.answers(result), None
    if isinstance(result, Analysis):
        if not isinstance(result, Study):
            answers.insert(-2, ("How robust", brief.robustness(result)))
        if isinstance(result.finding, Network):
            graph = explorer(result, result.finding)
    measured = any(one.heading == classics.HEADING and one.table for one in sections)
    paragraph = methods(result, classics=measured)
    return fill(
        "page.html",
        _own_words(result),
        result=result,
        version=__version__,
        headline=brief.headline(result),
        tiles=brief.tiles(result),
        answers=answers,
        explorer=graph is not None,
        **(graph or {}),
        sections=sections,
        picture=_picture,
        methods=paragraph,
        references=references(paragraph),
        command=pasteable(result.call),
    )


def _own_words(result: Analysis | Field) -> Iterator[str]:
    """The user's names for the series and the parts."""
    if isinstance(result, Field):
        yield from (result.index, result.variable, *result.given)
        return
    yield from result.record.names
    if isinstance(result, Study):
        yield from (result.by, *map(str, result.parts))
        yield from (word for part in result.parts.values() for word in _own_words(part))


def _picture(subject: Drawable) -> str:
    """The figure as an address. As an image it can be saved, and nothing in it can run."""
    file = io.BytesIO()
    render(subject, file, "svg")
    return f"data:image/svg+xml;base64,{b64encode(file.getvalue()).decode()}"
