"""The methods paragraph: the record, every step that changed it, and the engine."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from whodrives import __version__
from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.notes import describe_span, is_caveat
from whodrives.report.findings import followed, samples
from whodrives.report.sections import Listing
from whodrives.studies.field import Field
from whodrives.studies.study import Study
from whodrives.wording import count, full_listing, unabridged

_ENGINE = (
    "Each series was regressed on its own past, on a polynomial trend and any strict cycles unless "
    "those were left in, and, where its dynamics were curved, on a Gaussian-process forecast from "
    "its reconstructed state (Rasmussen and Williams 2006). Straight, curved and product terms of "
    "the other series were chosen by a stepwise search over delays. Each driver was tested given "
    "any others by a Granger test (Granger 1969) robust to changing variance and to serial "
    "correlation, and links within one step by the partial correlations of the errors. P-values "
    "were combined over delays and shapes by their weighted harmonic mean (Wilson 2019). "
    "Each dependent pair was given probabilities of either direction, feedback, synchrony and a "
    "common cause by a classifier fitted to simulated systems. Its evidence comprised those tests, "
    "time reversal (Haufe et al. 2013), instrumental variables, the non-Gaussian shape of the "
    "errors (Hyvärinen and Smith 2013), cross mapping (Sugihara et al. 2012) and the rank "
    "interdependence L (Chicharro and Andrzejak 2009). Slopes are in the data's units, with 95% "
    "intervals robust to changing variance."
)
_NETWORK = (
    "Where the errors of many series moved together, their hidden factors joined every regression. "
    "The false discovery rate was controlled over all pairs (Blanchard and Roquain 2009)."
)
_CELLS = "The false discovery rate was controlled over the cells (Benjamini and Hochberg 1995)."
_CLASSICS = (
    "For comparison, convergent cross mapping, its scan over lags (Ye et al. 2015), L and the "
    "continuity statistic (Nichkawde, undated) were taken on the prepared series, at the delay of "
    "any link, and tested against surrogates of the driver."
)
_ROBUSTNESS = (
    "The analysis was repeated on each half of the record, at coarser steps, on changes and on "
    "ranks (Steegen et al. 2016)."
)
_EACH = (
    "In each, a series whose changes grew with its level was put on a log scale, isolated outliers "
    "were treated as gaps, any replicates that differed in scale were standardized, and smooth "
    "series were averaged in blocks."
)
_POPULATION = (
    "A pair counted as linked if more subjects had a link than chance allows (binomial test), and "
    "as directed if most of those agreed (sign test) or the other way was ruled out. The "
    "population's slope is the mean of the subjects', with an interval from their scatter."
)
_CONDITIONS = (
    "The response to each driver was estimated at the same lags in every condition and compared by "
    "analysis of variance, corrected for the number of lags and links."
)
_MOST_NAMED = 12
"""More series than this are counted, where a sentence only introduces them."""
_ADVICE = re.compile(r"[;.] (?:(?![;.] ).)*(?<!\S)--[a-z].*")
"""The end of a note, from the clause that names an option of the command."""


def methods(result: Analysis | Field, classics: bool = False) -> str:
    """A paragraph for a paper."""
    sentences = _of_field(result) if isinstance(result, Field) else _of_analysis(result)
    return " ".join([*sentences, *[_CLASSICS] * classics])


def steps_by_part(study: Study) -> Listing | None:
    """What was done to some parts only, which the paragraph can only give in general."""
    common = _steps_of_all_parts(study)
    rows = [
        [label, " ".join(own)]
        for label, part in _smallest_parts(study)
        if (own := [step for step in _steps(part.notes) if step not in common])
    ]
    return Listing([["part", "steps"], *rows]) if rows else None


def _of_analysis(analysis: Analysis) -> Iterator[str]:
    finding, series = analysis.finding, analysis.series
    named = full_listing(series) if len(series) <= _MOST_NAMED else f"{len(series):,} series"
    extent = filter(
        None, [samples(analysis.n_samples, finding.step), describe_span(analysis.record)]
    )
    yield (
        f"Causal direction among {named} ({', '.join(extent)}) was assessed with whodrives "
        f"{__version__} (seed {analysis.seed}), at a level of {finding.alpha:g}."
    )
    yield from analysis.filters.described()
    yield from _preparation(analysis.notes)
    if isinstance(analysis, Study):
        yield from _parts(analysis)
    yield _ENGINE
    if len(series) > 2:
        yield _NETWORK
    yield from _conditioning(finding.given)
    if finding.inputs:
        yield f"Nothing in the table was allowed to drive {full_listing(finding.inputs)}."
    if barred := [f"from {driver} to {response}" for driver, response in finding.forbid]:
        yield f"Links {full_listing(barred)} were ruled out beforehand."
    if isinstance(analysis, Study):
        yield from [_POPULATION] * bool(analysis.population)
        yield from [_CONDITIONS] * bool(analysis.differences)
    if analysis.windows:
        yield (
            "Change over time was followed in sliding windows of "
            f"{count(analysis.windows[0].window, 'sample')}, by {followed(analysis)}."
        )
    if analysis.robustness:
        yield _ROBUSTNESS


def _of_field(field: Field) -> list[str]:
    return [
        f"Causal direction between {field.index} and each cell of {field.variable} "
        f"({samples(field.n_samples, field.step)}) was assessed with whodrives {__version__}, "
        f"at a level of {field.alpha:g}.",
        *_preparation(field.notes),
        "Each cell was analysed as a pair with the index.",
        _EACH,
        _ENGINE,
        *_conditioning(field.given),
        _CELLS,
    ]


def _parts(study: Study) -> Iterator[str]:
    inner = {part.by for part in study.parts.values() if isinstance(part, Study)}
    by = full_listing([study.by, *inner])
    yield f"The record was split by {by}, and each part analysed by itself. {_EACH}"
    said = _steps(study.notes)
    if further := [step for step in _steps_of_all_parts(study) if step not in said]:
        yield from ["The following held for every part.", *further]


def _smallest_parts(study: Study) -> Iterator[tuple[str, Analysis]]:
    for label, part in study.parts.items():
        if isinstance(part, Study):
            yield from ((f"{label}, {inner}", one) for inner, one in _smallest_parts(part))
        else:
            yield str(label), part


def _steps_of_all_parts(study: Study) -> list[str]:
    first, *others = (_steps(part.notes) for _, part in _smallest_parts(study))
    return [step for step in first if all(step in steps for steps in others)]


def _conditioning(given: Sequence[str]) -> list[str]:
    return [f"All tests were conditioned on {full_listing(given)}."] * bool(given)


def _preparation(notes: Sequence[str]) -> list[str]:
    steps = _steps(notes)
    return ["The data were read and prepared as follows.", *steps] if steps else []


def _steps(notes: Sequence[str]) -> list[str]:
    """Each step that changes the data leaves a note, so the notes are the full account."""
    return [_ADVICE.sub(".", unabridged(note)) for note in notes if not is_caveat(note)]
