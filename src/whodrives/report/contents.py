"""Which sections a report has, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from whodrives.api.robustness import robustness
from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Direction
from whodrives.report import classics, panels, study_panels
from whodrives.report.methods import steps_by_part
from whodrives.report.outline import outline
from whodrives.report.sections import Section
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
    yield from study_panels.study_sections(study)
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


def field_sections(field: Field) -> list[Section]:
    """The maps, and the count of each verdict."""
    return [study_panels.field_section(field), *_tables(field)]


def _tables(result: Study | Field) -> list[Section]:
    return [Section(heading, table=table) for heading, table in outline(result).items()]
