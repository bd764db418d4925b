"""A network as boxes and curves, which the figure and the report's page both draw.

Lengths are in units of which the type is `FONT` high, and y runs down.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from rich.cells import cell_len

from whodrives.arrays import Floats
from whodrives.causal.answers.network import Link
from whodrives.causal.answers.wording import SIGNS
from whodrives.causal.graph import connected
from whodrives.plot.layers import Layers, layers
from whodrives.plot.style import GREY, NEUTRAL, SIGN_COLORS
from whodrives.wording import folded, printable

KINDS = {
    **{SIGNS[sign]: color for sign, color in SIGN_COLORS.items()},
    "synchronized": NEUTRAL[0],
    "direction unclear": GREY,
}
"""The kinds of link, and their colours."""

FONT, LINE = 12, 14
_LETTERS = 22
_PADDING, _GAP, _ROW_GAP, _LANE = 6, 20, 44, 12
_STEEPNESS = 0.04
"""The least gap between rows, as a share of their width. Flatter curves would run together."""
_PORT = 12
"""Each link has this much of a box's edge to itself, so its head cannot be taken for another's."""
_HEAD = 9
_SHELF = 560
"""The least width across which unconnected parts lie side by side."""
_THINNEST, _BOLDEST, _UNDIRECTED = 1.0, 5.0, 1.2
_UNDIRECTED_PULL = 1e-6


@dataclass(frozen=True)
class Box:
    """A series. `x` and `y` are its middle."""

    name: str
    lines: list[str]
    width: float
    height: float
    x: float = 0
    y: float = 0


@dataclass(frozen=True, eq=False)
class Edge:
    """A link."""

    link: Link
    curve: Floats
    """The start, and then three points for each cubic Bézier piece."""

    @property
    def kind(self) -> str:
        """One of `KINDS`."""
        return kind_of(self.link)

    @property
    def weight(self) -> float:
        """The line's width. The square root keeps faint effects apart."""
        if not self.link.directed:
            return _UNDIRECTED
        effect = np.clip(np.nan_to_num(self.link.effect), 0, 1)
        return float(_THINNEST + (_BOLDEST - _THINNEST) * np.sqrt(effect))

    @property
    def head(self) -> Floats:
        """The corners of the arrowhead, which goes on from the curve's end to the box."""
        end, half = self.curve[-1], 2.5 + self.weight / 1.5
        onward = np.sign(end[1] - self.curve[-2, 1])
        return end + np.array([[-half, 0], [half, 0], [0, onward * _HEAD]])


@dataclass(frozen=True)
class Diagram:
    """The whole drawing, or one connected part."""

    boxes: list[Box]
    edges: list[Edge]
    width: float
    height: float

    @property
    def kinds(self) -> list[str]:
        """Those that need a key."""
        present = {edge.kind for edge in self.edges}
        return [kind for kind in KINDS if kind in present]


def kind_of(link: Link) -> str:
    """One of `KINDS`."""
    if link.directed:
        return SIGNS[link.sign]
    return "synchronized" if link.verdict == "synchronized" else "direction unclear"


def surest(
    names: Sequence[str], links: Sequence[Link], most_nodes: int, most_edges: int
) -> tuple[list[str], list[Link]]:
    """The series and links that fit. The links come surest first."""
    ends = dict.fromkeys(name for link in links for name in (link.driver, link.response))
    kept = set(list(names if len(names) <= most_nodes else ends or names)[:most_nodes])
    inside = [link for link in links if link.driver in kept and link.response in kept]
    return [name for name in names if name in kept], inside[:most_edges]


def diagram(names: Sequence[str], links: Sequence[Link]) -> Diagram:
    """Each connected part from upstream to downstream, the largest first; lone series last."""
    place = {name: number for number, name in enumerate(names)}
    groups = connected((place[link.driver], place[link.response]) for link in links)
    parts = []
    for group in sorted(groups, key=len, reverse=True):
        members = {names[number]: at for at, number in enumerate(group)}
        parts.append(_part(members, [link for link in links if link.driver in members]))
    linked = {box.name for part in parts for box in part.boxes}
    lone = [_part({name: 0}, []) for name in names if name not in linked]
    width = max([_SHELF, *(part.width for part in parts)])
    return _stacked([*_shelves(parts, width), *_shelves(lone, width)])


def _part(members: dict[str, int], links: list[Link]) -> Diagram:
    ends = [(members[link.driver], members[link.response]) for link in links]
    degrees = Counter(node for both in ends for node in both)
    boxes = [_box(name, degrees[node]) for name, node in members.items()]
    # A line without a head sets its ends in two rows, but must not outvote an arrow.
    pulls = [0.01 + np.nan_to_num(k.effect) if k.directed else _UNDIRECTED_PULL for k in links]
    found = layers([box.width + _GAP for box in boxes], ends, pulls, _LANE)
    tall = max(box.height for box in boxes)
    gap = max(_ROW_GAP, _STEEPNESS * found.x.max())
    y = _GAP / 2 + tall / 2 + (tall + gap) * np.subtract(found.row, min(found.row))
    boxes = [replace(box, x=found.x[node], y=y[node]) for node, box in enumerate(boxes)]
    ports = _ports(found, boxes)
    edges = []
    for number, (link, route) in enumerate(zip(links, found.routes, strict=True)):
        onward = np.sign(y[route[-1]] - y[route[0]])
        # The curve bends between the rows, and runs straight through each.
        points = [
            [ports.get((number, node), found.x[node]), y[node] + side * onward * tall / 2]
            for node in route
            for side in (-1, 1)
        ][1:-1]
        start, end = boxes[route[0]], boxes[route[-1]]
        head = _HEAD * link.directed
        points[-1][1] -= onward * head
        first = [points[0][0], start.y + onward * start.height / 2]
        last = [points[-1][0], end.y - onward * (end.height / 2 + head)]
        edges.append(Edge(link, _smooth([first, *points, last])))
    right = max(found.x.max() + _LANE, *(box.x + (box.width + _GAP) / 2 for box in boxes))
    return Diagram(boxes, edges, right, y.max() + (tall + _GAP) / 2)


def _box(name: str, degree: int) -> Box:
    lines = folded(printable(name), _LETTERS)
    width = max(*map(_text_width, lines), _PORT * (degree - 1))
    return Box(name, lines, width + 2 * _PADDING, LINE * len(lines) + 2 * _PADDING)


def _text_width(line: str) -> float:
    """In Matplotlib's own font, which is wider than those that a viewer may put in its place."""
    plain = "".join(c if c.isascii() else "n" * cell_len(c) for c in line)
    font = FontProperties(family="DejaVu Sans", size=FONT)
    return text_to_path.get_text_width_height_descent(plain, font, ismath=False)[0]


def _ports(found: Layers, boxes: list[Box]) -> dict[tuple[int, int], float]:
    """Where each edge meets each of its boxes, in the order in which the edges leave."""
    sides = defaultdict(list)
    for number, route in enumerate(found.routes):
        for node, towards in (route[0], route[1]), (route[-1], route[-2]):
            sides[node, found.row[towards]].append((found.x[towards], number))
    return {
        (number, node): boxes[node].x + boxes[node].width * ((at + 0.5) / len(edges) - 0.5)
        for (node, _), edges in sides.items()
        for at, (_, number) in enumerate(sorted(edges))
    }


def _smooth(points: list[list[float]]) -> Floats:
    """Bézier pieces that are upright at each point."""
    curve = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if not np.isclose(y0, y1):
            curve += [[x0, (y0 + y1) / 2], [x1, (y0 + y1) / 2], [x1, y1]]
    return np.array(curve)


def _shelves(parts: list[Diagram], width: float) -> Iterator[list[Diagram]]:
    shelf: list[Diagram] = []
    for part in parts:
        if shelf and sum(one.width for one in shelf) + part.width > width:
            yield shelf
            shelf = []
        shelf.append(part)
    if shelf:
        yield shelf


def _stacked(shelves: list[list[Diagram]]) -> Diagram:
    """One below the other, each in the middle."""
    width = max(sum(part.width for part in shelf) for shelf in shelves)
    boxes, edges, top = list[Box](), list[Edge](), 0.0
    for shelf in shelves:
        left = (width - sum(part.width for part in shelf)) / 2
        for part in shelf:
            boxes += [replace(box, x=box.x + left, y=box.y + top) for box in part.boxes]
            edges += [Edge(edge.link, edge.curve + np.array([left, top])) for edge in part.edges]
            left += part.width
        top += max(part.height for part in shelf) + _GAP * bool(shelf[0].edges)
    return Diagram(boxes, edges, width, top)
