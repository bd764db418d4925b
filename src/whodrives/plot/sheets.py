"""A network that is too large for one printed page, as several drawings that can be read."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from whodrives.causal.answers.network import Link
from whodrives.plot.diagram import FONT, Diagram, diagram
from whodrives.plot.style import SMALLEST_TYPE

_PAGE = (500, 600)
"""The points that A4 and letter paper leave for a drawing, across and down."""


def fits(drawn: Diagram) -> bool:
    """Whether its names can be read on one page."""
    scale = SMALLEST_TYPE / FONT
    return drawn.width * scale <= _PAGE[0] and drawn.height * scale <= _PAGE[1]


def sheets(links: Sequence[Link]) -> Iterator[Diagram]:
    """Each link is on one sheet, with as many of its neighbours as fit. A series may be on more."""
    left = list(_branch_by_branch(links))
    while left:
        sizes = range(2, len(left) + 1)
        size = 1 + bisect_left(sizes, True, key=partial(_overflows, left))
        yield _drawn(left[:size])
        left = left[size:]


def _overflows(links: Sequence[Link], size: int) -> bool:
    return not fits(_drawn(links[:size]))


def _drawn(links: Sequence[Link]) -> Diagram:
    ends = dict.fromkeys(name for link in links for name in (link.driver, link.response))
    return diagram(list(ends), links)


def _branch_by_branch(links: Sequence[Link]) -> Iterator[Link]:
    """All the links of a driver, and then all that follows from each, from the sources down."""
    outward = defaultdict(list)
    for link in links:
        outward[link.driver].append(link)
    driven = {link.response for link in links}
    waiting = sorted(outward, key=driven.__contains__)[::-1]
    while waiting:
        own = outward.pop(waiting.pop(), [])
        yield from own
        waiting += [link.response for link in reversed(own)]
