"""A verdict: its arrows, and the evidence at each delay."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.patches import FancyArrowPatch
from rich.cells import cell_len

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.causal.answers.mean_course import MeanCourse
from whodrives.causal.answers.wording import CIRCUMSTANCES, describe_account, percent
from whodrives.causal.effects.course import Course
from whodrives.plot.canvas import PAGE_WIDTH, draws, painter_of, resize
from whodrives.plot.effects import band
from whodrives.plot.style import (
    GREY,
    INK,
    PALE,
    color_of,
    direction_style,
    dots,
    legend,
    mark,
    reference,
    threshold,
    time_label,
)
from whodrives.plot.text import arrow as label_of
from whodrives.plot.text import literal
from whodrives.series.record import Step
from whodrives.wording import p_value

_NAME_LETTERS = 16
_LAGS_BEYOND = 20
_ENDS = (0.29, 0.71)
_BETWEEN = {"synchronized": "synchronized", "unclear": "direction unclear", "none": "no evidence"}


@draws(Analysis)
def analysis(result: Analysis, ax: Axes) -> None:
    """The arrows of a pair, or the graph of a network."""
    painter_of(result.finding)(ax)


@draws(Direction)
def arrows(result: Direction, ax: Axes) -> None:
    """The two names, with a solid arrow for each direction that the verdict asserts."""
    x, y = result.names
    for place, side, name, other in (0.27, "right", x, y), (0.73, "left", y, x):
        style: dict[str, Any] = {"color": color_of(name, other), "size": 11, "weight": "bold"}
        ax.text(place, 0, literal(name, _NAME_LETTERS), ha=side, va="center", **style)
    _arrow(ax, result.forward, 1, result.same_step_pvalue)
    _arrow(ax, result.backward, -1, result.same_step_pvalue)
    ax.text(0.5, 0, _BETWEEN.get(result.verdict, ""), ha="center", va="center", color=INK)
    # Half the width, from the room that the names need.
    half = 0.26 + 0.019 * min(max(map(cell_len, result.names)), _NAME_LETTERS)
    ax.set(xlim=(0.5 - half, 0.5 + half), ylim=(-1, 1))
    ax.set_axis_off()
    resize(ax, 9.6 * half, 1.7)


def evidence_by_delay(result: Direction, ax: Axes, wide: bool = False) -> None:
    """The verdict's scan over delays, with the reported range shaded."""
    size, shown = result.step.size, _delays_worth_showing(result)
    for arrow in result.forward, result.backward:
        style = direction_style(ax, arrow.driver, arrow.response)
        marker = dots(shown)
        ax.plot(size * arrow.lags[:shown], arrow.evidence[:shown], marker=marker, ms=2.5, **style)
        if arrow.delay:
            span = size * (np.array(arrow.delay) + np.array([-0.5, 0.5]))
            ax.axvspan(*span, color=style["color"], alpha=0.1, linewidth=0)
    threshold(ax, -np.log10(result.alpha))
    ax.set_ylabel("evidence, -log10 p")
    time_label(ax, "delay", result.step)
    if wide:
        resize(ax, PAGE_WIDTH, 2.3)
    legend(ax)


def course(arrow: Arrow, found: Course | MeanCourse, step: Step, ax: Axes) -> None:
    """How far the response moves if the driver stays one unit higher, with the slope ringed."""
    times, style = step.size * found.lags, direction_style(ax, arrow.driver, arrow.response)
    band(ax, times, *found.band, **style)
    mark(ax, times[found.last], arrow.slope, style["color"])
    ax.set_ylabel(f"change in {literal(arrow.response, 24)}")
    time_label(ax, "time since the driver rose by one unit", step)
    legend(ax)


def accounts(result: Direction, ax: Axes) -> None:
    """The probability of each account of a linked pair that was not ruled out."""
    x, y = result.names
    names = {"x->y": label_of(x, y), "y->x": label_of(y, x)}
    colors = {"x->y": color_of(x, y), "y->x": color_of(y, x)}
    found = {account: chance for account, chance in result.probabilities.items() if chance}
    labels = [names.get(one) or describe_account(one, x, y) for one in found]
    bars = _bars(ax, labels, list(found.values()), [colors.get(one, GREY) for one in found])
    ax.bar_label(bars, list(map(percent, found.values())), padding=3, size=8)
    ax.set(xlabel="probability", xlim=(0, 1.35), xticks=[0, 0.5, 1])


def weights(result: Direction, ax: Axes) -> None:
    """What each kind of evidence adds for the likeliest account, against the next."""
    found = result.weights_of_evidence
    kinds = sorted(found, key=lambda kind: (kind in CIRCUMSTANCES, -found[kind]))
    values = [found[kind] for kind in kinds]
    colors = [PALE if k in CIRCUMSTANCES else INK if found[k] > 0 else GREY for k in kinds]
    _bars(ax, kinds, values, colors)
    reference(ax, x=0)
    ax.set_xlabel("weight (log odds)")


def _bars(ax: Axes, labels: list[str], values: list[float], colors: list[str]) -> BarContainer:
    bars = ax.barh(range(len(labels)), values, 0.65, color=colors, tick_label=labels)
    ax.invert_yaxis()
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return bars


def _delays_worth_showing(result: Direction) -> int:
    """Up to a little past the last that has half the strongest evidence, or that is reported."""
    strongest = np.fmax(result.forward.evidence, result.backward.evidence)
    last = int(np.flatnonzero(strongest >= strongest.max() / 2)[-1])
    reported = [a.delay[1] // result.stride for a in (result.forward, result.backward) if a.delay]
    return max([last, *reported]) + 1 + _LAGS_BEYOND


def _arrow(ax: Axes, arrow: Arrow, side: int, same_step: float) -> None:
    color = color_of(arrow.driver, arrow.response) if arrow.accepted else GREY
    start, end = ((x, 0.12 * side) for x in _ENDS[::side])
    shape: dict[str, Any] = {
        "arrowstyle": "-|>",
        "connectionstyle": "arc3,rad=-0.22",
        "color": color,
    }
    if arrow.accepted:
        ax.add_artist(FancyArrowPatch(start, end, mutation_scale=18, lw=2.5, **shape))
    else:
        shape["arrowstyle"] = "-"
        ax.add_artist(FancyArrowPatch(start, end, lw=0.9, linestyle=(0, (1, 2.5)), **shape))
    # The test of the driver's past says nothing of an arrow that acts within the step.
    p = np.fmin(arrow.pvalue, same_step) if arrow.delay and not arrow.delay[0] else arrow.pvalue
    label = f"{arrow.delay_text}, p {p_value(p, relation=True)}"
    size = f"{arrow.slope:+.3g} per unit" if arrow.sign else "no one sign"
    if arrow.accepted:
        ax.text(0.5, 0.74 * side, f"{size}\n{label}", ha="center", va="center", color=color)
