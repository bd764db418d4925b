"""The look of every figure: Okabe and Ito's colour-blind-safe colours, and plain type."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from whodrives.plot.text import PREFERRED, arrow, base_fonts
from whodrives.series.record import Step

FORWARD, BACKWARD = "#0072b2", "#d55e00"
INK, GREY, PALE = "#22272e", "#6e7781", "#d5d9de"
PALETTE = (FORWARD, BACKWARD, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
NEUTRAL = PALETTE[2:] + PALETTE[:2]
"""For curves that are not directions."""
VERDICT_COLORS = {
    "x->y": FORWARD,
    "y->x": BACKWARD,
    "both": PALETTE[2],
    "synchronized": PALETTE[3],
    "unclear": "#eadb8f",
    "none": "#e9ebee",
}
SIGN_COLORS = {1: FORWARD, -1: BACKWARD, 0: INK}
SIGN_MARKERS = {1: "^", -1: "v", 0: "o"}
DASHES = (0, (3, 2))
SMALLEST_TYPE = 6
"""Points. Rather than go below it, a graph grows beyond the page, or is printed in parts."""
_MOST_DOTS = 45

_SETTINGS: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.labelsize": 9,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.sans-serif": [*PREFERRED, "DejaVu Sans"],
    "font.size": 9,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "legend.handlelength": 1.3,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.5,
    "lines.markersize": 3.5,
    # Journals want type that can be edited, and a browser can set any script.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "whodrives",
    "text.color": INK,
    "text.usetex": False,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {"color": GREY, "labelcolor": INK, "labelsize": 8}.items()
    },
}
_one_at_a_time = threading.RLock()
"""Matplotlib has one set of settings, so a second thread would restore those of the first."""


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style inside the block, and give Matplotlib its settings back afterwards."""
    with _one_at_a_time, matplotlib.rc_context({**_SETTINGS, "font.family": base_fonts()}):
        yield


def color_of(driver: str, response: str) -> str:
    """A direction's colour. It follows from the names alone, so it is the same in every figure."""
    return FORWARD if driver <= response else BACKWARD


def direction_style(ax: Axes, driver: str, response: str) -> dict[str, Any]:
    """The colour and label of a direction's curve; a spare colour if `ax` has used its own."""
    used = {line.get_color() for line in ax.lines}
    free = (color for color in (color_of(driver, response), *PALETTE) if color not in used)
    return {"color": next(free, INK), "label": arrow(driver, response)}


def legend(ax: Axes) -> None:
    """A legend above the axes, where it hides no data."""
    labels = ax.get_legend_handles_labels()[1]
    letters_per_row = 17 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
    columns = max(1, int(letters_per_row / (max(map(len, "\n".join(labels).split("\n"))) + 5)))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=columns, borderpad=0)


def color_bar(ax: Axes, image: ScalarMappable, label: str) -> Colorbar:
    """A slim key beside the axes, as high as they are."""
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.035, 1)), label=label)
    bar.ax.spines[:].set_visible(False)
    return bar


def dots(points: int) -> str:
    """The marker of a curve. Many dots would blur into a thick line."""
    return "o" if points <= _MOST_DOTS else ""


def reference(ax: Axes, *, x: float | None = None, y: float | None = None) -> None:
    """A faint line behind the data, such as zero."""
    if x is not None:
        ax.axvline(x, color=PALE, linewidth=0.8, zorder=0)
    if y is not None:
        ax.axhline(y, color=PALE, linewidth=0.8, zorder=0)


def threshold(ax: Axes, y: float) -> None:
    """A dashed line that the data are judged by."""
    ax.axhline(y, color=GREY, linewidth=0.8, linestyle=DASHES)


def mark(ax: Axes, x: float, y: float, color: str = INK) -> None:
    """Ring the point that was chosen."""
    ax.plot(x, y, "o", markersize=8, color=color, fillstyle="none", clip_on=False)


def whole_ticks(axis: Axis) -> None:
    """Tick only whole numbers."""
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def percent_ticks(axis: Axis) -> None:
    """Label shares as percentages."""
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def time_label(ax: Axes, label: str, step: Step) -> None:
    """Name an axis of delays with its unit, and tick no fractions of a whole step."""
    ax.set_xlabel(f"{label} ({step.unit}s)")
    if step.size >= 1:
        whole_ticks(ax.xaxis)


def log_ticks(axis: Axis) -> None:
    """Label a log axis with plain numbers, more densely if it spans few decades."""
    low, high = sorted(axis.get_view_interval())
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_locator(NullLocator())
