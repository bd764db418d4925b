"""The report: one HTML page that needs nothing beside it."""

from __future__ import annotations

import io
import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from whodrives import __version__
from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.network import Network
from whodrives.errors import InputError
from whodrives.plot.canvas import Drawable, render
from whodrives.report import brief, classics
from whodrives.report.bibliography import references
from whodrives.report.command import pasteable
from whodrives.report.contents import field_sections, make_sections, with_robustness
from whodrives.report.explorer import explorer
from whodrives.report.html import fill
from whodrives.report.methods import methods
from whodrives.report.sections import Section
from whodrives.runtime.output import replacing
from whodrives.studies.field import Field
from whodrives.studies.study import Study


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
            sections = field_sections(result)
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
