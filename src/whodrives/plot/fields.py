"""A field's maps: the slope, the verdict, the delay and q."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.patches import Patch

from whodrives.errors import InputError
from whodrives.plot.canvas import PAGE_WIDTH, draws, resize, split
from whodrives.plot.style import GREY, PALE, VERDICT_COLORS, color_bar, whole_ticks
from whodrives.plot.text import arrow, literal
from whodrives.studies.cells import VERDICTS
from whodrives.studies.field import Field

_MASK = "#59636e"
_CLIPPED = 99
"""The percentile at which a colour scale ends, so that a few cells do not pale the rest."""
_SUREST = 1e-10
"""The q at which its colour scale ends."""


@draws(Field)
def maps(result: Field, ax: Axes) -> None:
    """Cells without a link are light grey, and masked ones dark."""
    data = _upright(result.to_xarray())
    codes = data["verdict_code"]
    linked = codes > VERDICTS.index("none")
    slope, verdict, delay, surety = split(ax, 4)
    slopes, delays = data["slope"].where(linked), data["delay"].where(linked)

    reach = _top(abs(slopes))
    image = _paint(slope, slopes, cmap="RdBu_r", vmin=-reach, vmax=reach)
    color_bar(slope, image, f"{literal(result.variable, 16)} per {literal(result.index, 16)}")
    slope.set_title("Slope, where linked")

    colors = [VERDICT_COLORS.get(name, _MASK) for name in VERDICTS]
    _paint(verdict, codes, cmap=ListedColormap(colors), vmin=-0.5, vmax=len(colors) - 0.5)
    names = {"": "masked", "x->y": arrow(result.index, result.variable)}
    names |= {"y->x": arrow(result.variable, result.index)}
    shown = [
        Patch(color=colors[c], label=names.get(VERDICTS[c], VERDICTS[c])) for c in np.unique(codes)
    ]
    verdict.legend(handles=shown, loc="center left", bbox_to_anchor=(1.02, 0.5))
    verdict.set_title("Verdict")

    image = _paint(delay, delays, cmap=colormaps["viridis_r"], vmin=0, vmax=_top(delays))
    key = color_bar(delay, image, f"{result.step.unit}s")
    if result.step.size >= 1:
        whole_ticks(key.ax.yaxis)
    delay.set_title("Shortest delay")

    scale = LogNorm(min(_SUREST, result.alpha / 10), result.alpha)
    image = _paint(surety, data["q"].where(linked), cmap=colormaps["viridis"], norm=scale)
    color_bar(surety, image, "q")
    surety.set_title("False discovery rate at which the link is kept")

    for panel in slope, delay, surety:
        # On white, a cell without a link would pass for a slope of 0.
        panel.set_facecolor(PALE)
        _paint(panel, codes.where(codes == 0), cmap=ListedColormap([_MASK]))
    surety.set_xlabel(literal(str(codes.dims[1])))
    rows, columns = codes.shape
    resize(ax, PAGE_WIDTH - 1, 4 * (0.55 + float(np.clip(3.8 * rows / columns, 0.9, 2.6))))


def _upright(data: Any) -> Any:
    """Two dimensions, with latitude or y upwards. A row of stations becomes a strip."""
    data = data.squeeze(drop=True)
    if len(data.sizes) > 2:
        raise InputError(
            f"A map has two dimensions, and this field has {list(data.sizes)}. "
            "Select one level of the field, or plot parts of to_xarray()."
        )
    for name in ("cell", " ")[len(data.sizes) :]:
        data = data.expand_dims(name)
    across = [dim for dim in data.sizes if str(dim).lower().startswith(("lon", "x"))]
    return data.transpose(..., *across[:1])


def _paint(ax: Axes, values: Any, **style: Any) -> Any:
    up, across = (_positions(values[dim].to_numpy()) for dim in values.dims)
    ax.set_ylabel(literal(str(values.dims[0])))
    ax.spines[:].set(visible=True, color=GREY)
    if len(up) == 1:
        ax.set_yticks([])
    return ax.pcolormesh(_edges(across), _edges(up), values.to_numpy(), rasterized=True, **style)


def _positions(labels: Any) -> Any:
    """The coordinates if they are numbers in order, maybe past the date line; or else counts."""
    if labels.dtype.kind in "iuf":
        for numbers in labels.astype(float), np.unwrap(labels.astype(float), period=360):
            if (np.diff(numbers) > 0).all() or (np.diff(numbers) < 0).all():
                return numbers
    return np.arange(float(len(labels)))


def _edges(centres: Any) -> Any:
    if len(centres) == 1:
        return centres + np.array([-0.5, 0.5])
    padded = np.pad(centres, 1, "reflect", reflect_type="odd")
    return (padded[1:] + padded[:-1]) / 2


def _top(values: Any) -> float:
    known = values.to_numpy()[values.notnull()]
    return (float(np.percentile(known, _CLIPPED)) if len(known) else 0.0) or 1.0
