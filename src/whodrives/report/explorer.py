"""What the page needs to draw a network, list its links, and open each one's evidence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.mean_course import MeanCourse
from whodrives.causal.answers.network import Link, Network
from whodrives.causal.answers.wording import (
    describe_account,
    is_settled,
    percent,
    weighed_most,
    with_feedback,
)
from whodrives.causal.effects.course import Course
from whodrives.plot import diagram
from whodrives.plot.sheets import fits, sheets
from whodrives.report import findings
from whodrives.series.record import Step
from whodrives.studies.outcomes import Ends
from whodrives.studies.study import Study
from whodrives.wording import count, figure, listing, p_value, printable

MOST_ROWS = 2000
MOST_NODES, MOST_EDGES = 300, 600
"""Beyond these, a drawing shows the surest links; the table still has the others."""
_MOST_POINTS = 40
"""Of a response curve, which is a few hundred pixels wide."""
_MOST_LONE = 30

Cells = dict[str, str]


def explorer(analysis: Analysis, network: Network) -> dict[str, Any] | None:
    """The context of `explorer.html`. A link goes by its position in `network.pairs`."""
    if not (links := network.pairs[:MOST_ROWS]):
        return None
    rows, votes = findings.link_cells(analysis, links), findings.votes(analysis)
    for link, cells in zip(links, rows, strict=True):
        explained_by = listing(link.explained_by, 4) or "other series"
        cells["explained by"] = "" if link.direct else explained_by
    direct = [link for link in links if link.direct]
    ends = {name for link in direct for name in (link.driver, link.response)}
    linked = [name for name in network.names if name in ends]
    names, shown = diagram.surest(linked, direct, MOST_NODES, MOST_EDGES)
    checks, drawing = _checks(analysis), diagram.diagram(names, shown) if shown else None
    return {
        "names": network.names,
        "lone": listing([name for name in network.names if name not in ends], _MOST_LONE),
        "drawing": drawing,
        "sheets": list(sheets(shown)) if drawing and not fits(drawing) else [],
        "number": {link: number for number, link in enumerate(links)},
        "colors": diagram.KINDS,
        "font": (diagram.FONT, diagram.LINE),
        "direct": sum(link.direct for link in network.pairs),
        "total": len(network.pairs),
        "of_subjects": bool(votes),
        "columns": list(rows[0]),
        "rows": list(zip(links, rows, _ranks(links, rows, votes), strict=True)),
        "details": [
            _detail(link, cells, checks, votes, network.step)
            for link, cells in zip(links, rows, strict=True)
        ],
    }


def _ranks(
    links: Sequence[Link], rows: list[Cells], votes: dict[Ends, findings.Votes]
) -> NDArray[Any]:
    """The page sorts by rank, since a cell's text may be rounded or carry a unit."""

    def key(column: str, link: Link, text: str) -> str | float:
        if column in ("driver", "link", "response", "explained by"):
            return text.casefold()
        if text == "-":
            return -np.inf
        if column == "subjects":
            return findings.in_favour(votes[link.driver, link.response], link.directed)
        return getattr(link, column)

    columns: list[list[Any]] = [
        [key(column, link, cells[column]) for link, cells in zip(links, rows, strict=True)]
        for column in rows[0]
    ]
    return np.transpose([np.unique(keys, return_inverse=True)[1] for keys in columns])


def _checks(analysis: Analysis) -> dict[Ends, Cells]:
    """What repeating the analysis showed of each arrow: under other choices, or by condition."""
    if isinstance(analysis, Study):
        label = f"by {printable(analysis.by)}"
        return {
            (test.driver, test.response): {
                label: f"{test.claim} (q {p_value(test.q, relation=True)})"
            }
            for test in analysis.differences or ()
        }
    held, judged = findings.times_held(analysis.robustness) if analysis.robustness else ({}, 0)
    return {
        arrow: {"holds under": f"{times} of {count(judged, 'change')}"}
        for arrow, times in held.items()
    }


def _detail(
    link: Link,
    cells: Cells,
    checks: dict[Ends, Cells],
    votes: dict[Ends, findings.Votes],
    step: Step,
) -> dict[str, Any]:
    ends, arrow = (link.driver, link.response), link.direct and link.directed
    driver, response = map(printable, ends)
    facts = {
        "confidence": cells.get("confidence", ""),
        "with or without feedback": with_feedback(link.verdict, link.probabilities),
        "subjects" if link.directed else "subjects with a link": cells.get("subjects", ""),
        "sign": diagram.kind_of(link) if arrow else "",
        "slope (95%)": cells["slope"] if arrow else "",
        "forecast error removed": cells["effect"],
        **{column: cells[column] for column in ("delay", "p", "q")},
        **checks.get(ends, {}),
        "explained by": printable(listing(link.explained_by)) or cells["explained by"],
        "weighed most": ""
        if is_settled(link.confidence)
        else weighed_most(link.weights_of_evidence),
    }
    return {
        "driver": driver,
        "response": response,
        "title": f"{driver} → {response}" if link.directed else f"{driver} and {response}",
        "group": "arrow" if arrow else "undirected" if link.direct else "explained",
        "effect": round(100 * float(np.nan_to_num(link.effect).clip(0)), 1),
        "color": diagram.KINDS[diagram.kind_of(link)],
        "facts": [fact for fact in facts.items() if fact[1] not in ("", "-")],
        "accounts": [
            (describe_account(account, driver, response, "→"), round(part, 2), text)
            for account, part, text in sorted(_bars(link, votes.get(ends)), key=lambda b: -b[1])
        ],
        "course": _course(link.course, step) if arrow and link.course else None,
    }


def _bars(link: Link, counts: findings.Votes | None) -> list[tuple[str, float, str]]:
    """Each account with its share and in words: of the probability, or of the subjects."""
    if counts:
        total = sum(counts.values())
        return [(verdict, n / total, count(n, "subject")) for verdict, n in counts.items() if n]
    chances = {} if is_settled(link.confidence) else link.probabilities
    return [(account, chance, percent(chance)) for account, chance in chances.items() if chance]


def _course(course: Course | MeanCourse, step: Step) -> dict[str, Any] | None:
    """Each point as a share of the frame, from the top left; and the frame's labels."""
    band = np.array(course.band)
    low, high = min(band.min(), 0), max(band.max(), 0)
    if not (np.isfinite(band).all() and high > low):
        return None
    last = len(course.lags) - 1
    shown = np.union1d(np.linspace(0, last, _MOST_POINTS).astype(int), course.last)
    points = np.vstack([shown / last, (high - band[:, shown]) / (high - low)])
    return {
        "points": points.T.round(3).tolist(),
        "ringed": int(shown.searchsorted(course.last)),
        "zero": round(high / (high - low), 3),
        "high": figure(high, 2),
        "low": figure(low, 2),
        "end": step.describe(int(course.lags[-1])),
    }
