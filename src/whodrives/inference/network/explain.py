"""A network's method and limits in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from whodrives.inference.network.members import Marks
from whodrives.inference.network.result import Link
from whodrives.inference.verdict.explain import SHORT
from whodrives.inference.verdict.preparation import FEWEST_POINTS
from whodrives.inference.verdict.timeline import Timeline
from whodrives.series.record import Record
from whodrives.wording import count, listing

METHODS = (
    "Each series was forecast from its own past, trend and season by Gaussian-process regression, "
    "and all ordered pairs were screened for rank correlations between one series' forecast errors "
    "and the other's values, over a range of delays. Candidate drivers were added to each "
    "response's forecast one at a time, and each was tested given the others by the generalised "
    "covariance measure (Shah and Peters 2020), corrected for the search over delays. The false "
    "discovery rate was controlled over all ordered pairs, screened out or not (Benjamini and "
    "Hochberg 1995). Faint links beside a related, stronger driver were checked by partial cross "
    "mapping (Leng et al. 2020), and an arrow was kept only where the test of the pair agreed."
)
REFERENCES = (
    "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57, "
    "289-300.",
    "Leng, S., Ma, H., Kurths, J., Lai, Y.-C., Lin, W., Aihara, K. and Chen, L. (2020). Partial "
    "cross mapping eliminates indirect causal influences. Nature Communications 11, 2632.",
    "Shah, R. D. and Peters, J. (2020). The hardness of conditional independence testing and the "
    "generalised covariance measure. Annals of Statistics 48, 1514-1538.",
)

_MARKED = {
    "short": f"Left out {{}}: fewer than {FEWEST_POINTS} usable points that vary.",
    "clockwork": "Left out {}: nothing but trend and season, whose effects cannot be told apart.",
    "outliers": "Treated lone outliers as gaps in {}.",
    "compressed": "Compressed the heavy tails of {}.",
    "trending": "Allowed for a slow trend in {}.",
    "seasonal": "Allowed for a strict cycle, such as a season, in {}.",
    "crowded": "{} had more candidate drivers than are followed up, so weak pairs may be missing.",
}

Groups = Sequence[Sequence[str]]


def marked(marks: Marks, names: Sequence[str]) -> list[str]:
    """What was done to which series."""
    return [
        note.format(listing([names[i] for i in marks[key]]))
        for key, note in _MARKED.items()
        if marks.get(key)
    ]


def preparation_notes(record: Record, timeline: Timeline) -> Iterator[str]:
    """What was done to all series alike."""
    if timeline.stride > 1:
        block = record.step.describe(timeline.stride)
        yield f"The series are smooth, so they were averaged in blocks of {block}."
    yield f"Looked for delays of up to {record.step.describe(timeline.reach * timeline.stride)}."


def caveats(
    pairs: Sequence[Link], synchronized: Groups, duplicates: Groups, samples: int
) -> Iterator[str]:
    """What limits the result."""
    for group in duplicates:
        yield f"{listing(group)} are the same series; {group[0]} stands for them."
    for group in synchronized:
        yield f"{listing(group)} are synchronized, so a link of one may be another's."
    if any(pair.direct and pair.directed for pair in pairs):
        yield "A link is direct only within this table: a hidden common driver can look the same."
    if unclear := sum(pair.direct and pair.verdict == "unclear" for pair in pairs):
        yield (
            f"The direction is unclear for {count(unclear, 'directly linked pair')}. "
            "A link faster than the sampling, or a hidden common driver, looks like this."
        )
    if samples < SHORT:
        yield f"With {count(samples, 'point')}, the record is too short to show most links."
