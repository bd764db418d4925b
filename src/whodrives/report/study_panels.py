"""The figures of a study's report, and of a field's."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from whodrives.causal.answers.direction import Direction
from whodrives.plot import studies
from whodrives.report.panels import HOW_MUCH, responses
from whodrives.report.sections import Panel, Section
from whodrives.studies.field import Field
from whodrives.studies.study import Study
from whodrives.wording import listing


def study_sections(study: Study) -> Iterator[Section]:
    """The population's response, the responses by condition, and the subjects' verdicts."""
    finding = study.finding
    if study.population and isinstance(finding, Direction) and (panels := responses(finding)):
        yield Section(HOW_MUCH, panels)
    if study.differences:
        caption = (
            "The response to one step of a driver that is one unit higher, with 95% intervals."
        )
        if len(study.differences) > studies.MOST_DIFFERENCES:
            caption += " These are the links with the least p."
        subject = partial(studies.conditions, study)
        panel = Panel("conditions", subject, "By delay.", caption, wide=True)
        yield Section(f"Does it differ by {study.by}?", [panel])
    if study.population:
        caption = "How many have each verdict."
        if len(study.population) > studies.MOST_PAIRS:
            caption += " These are the pairs that most of them link."
        panel = Panel("subjects", partial(studies.votes, study), "The subjects.", caption)
        yield Section("Do the subjects agree?", [panel])


def field_section(field: Field) -> Section:
    """The maps, if the field has few enough dimensions."""
    if sum(size > 1 for size in field.cells.shape) > 2:
        said = f"A map has two dimensions, and this field has {listing(field.dims)}."
        return Section("Where?", text=f"{said} Save the results on the grid with --netcdf.")
    caption = (
        f"The slope is the change in {field.variable} for one unit more of {field.index}: over the "
        "delay where the index leads, and otherwise within the step. The delay is that of the "
        f"likelier way. Light grey cells have no link (q above {field.alpha:g}), and dark ones too "
        "few data."
    )
    return Section("Where?", [Panel("maps", field, "The maps.", caption)])
