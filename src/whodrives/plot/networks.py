"""A network as a graph and as a matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon, Rectangle
from matplotlib.path import Path

from whodrives.causal.answers.network import Network
from whodrives.plot.canvas import COLUMN, PAGE_WIDTH, draws, resize
from whodrives.plot.diagram import FONT, KINDS, Box, Edge, diagram, surest
from whodrives.plot.matrices import matrix
from whodrives.plot.style import DASHES, FORWARD, GREY, INK, SMALLEST_TYPE
from whodrives.plot.text import literal
from whodrives.wording import share

MOST_NODES = 60
_MOST_EDGES, _MOST_IN_MATRIX = 150, 600
_LARGEST_TYPE = 9


@draws(Network)
def graph(result: Network, ax: Axes) -> None:
    """The direct links from upstream to downstream. Of a large network, the surest."""
    direct = [pair for pair in result.pairs if pair.direct]
    drawn = diagram(*surest(result.names, direct, MOST_NODES, _MOST_EDGES))
    extent = np.array([drawn.width, drawn.height])
    points = np.clip(72 * (PAGE_WIDTH - 0.2) / drawn.width * FONT, SMALLEST_TYPE, _LARGEST_TYPE)
    width, height = extent * points / FONT / 72
    resized = resize(ax, max(width + 0.2, COLUMN[0]), height + 0.7)
    # Axes that the user made have a size of their own.
    if not resized:
        points = min(points, FONT * min(72 * np.array(ax.bbox.size) / ax.figure.dpi / extent))
    for box in drawn.boxes:
        _box(ax, box, points)
    for edge in drawn.edges:
        _edge(ax, edge, points / FONT)
    ax.set(xlim=(0, drawn.width), ylim=(drawn.height, 0), aspect="equal")
    ax.set_axis_off()
    if keys := [Line2D([], [], label=kind, **_line(kind)) for kind in drawn.kinds]:
        ax.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)
    if len(drawn.edges) < len(direct):
        ax.set_title(f"{len(drawn.edges):,} of {len(direct):,} links, around the surest")


def link_matrix(result: Network, ax: Axes) -> None:
    """The effect of each direct link. Of a large network, the series with the surest."""
    names, links = surest(result.names, result.arrows, _MOST_IN_MATRIX, len(result.pairs))
    place = {name: number for number, name in enumerate(names)}
    effects = np.diag(np.full(len(names), np.nan))
    for link in links:
        effects[place[link.driver], place[link.response]] = link.effect
    matrix(ax, names, effects, "forecast error removed", spell=share)
    if len(names) < len(result.names):
        ax.set_title(f"The {len(names):,} of {len(result.names):,} series with the surest links")
    # A sure link with a faint effect would otherwise look like none.
    cells = [(place[link.response], place[link.driver]) for link in links]
    for corner in np.add(cells, 0.5) if cells and len(names) <= MOST_NODES else ():
        ax.add_artist(Rectangle(corner, 1, 1, fill=False, edgecolor=FORWARD, linewidth=0.6))


def _box(ax: Axes, box: Box, points: float) -> None:
    corner = box.x - box.width / 2, box.y - box.height / 2
    ax.add_artist(Rectangle(corner, box.width, box.height, fc="white", ec=GREY, lw=0.6))
    name = "\n".join(map(literal, box.lines))
    ax.text(box.x, box.y, name, size=points, color=INK, ha="center", va="center")


def _edge(ax: Axes, edge: Edge, scale: float) -> None:
    path = Path(edge.curve, [Path.MOVETO] + [Path.CURVE4] * (len(edge.curve) - 1))
    ax.add_artist(PathPatch(path, fill=False, linewidth=scale * edge.weight, **_line(edge.kind)))
    if edge.link.directed:
        ax.add_artist(Polygon(edge.head, color=KINDS[edge.kind], linewidth=0))


def _line(kind: str) -> dict[str, Any]:
    return {"color": KINDS[kind], "linestyle": DASHES if kind == "direction unclear" else "-"}
