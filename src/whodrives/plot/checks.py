"""What a record could have shown, and whether its finding survives other choices."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from whodrives.causal.answers.power import Power
from whodrives.causal.answers.robustness import Robustness
from whodrives.causal.answers.wording import SIGNS
from whodrives.plot import style
from whodrives.plot.canvas import draws, resize
from whodrives.plot.style import GREY, INK, legend
from whodrives.plot.text import arrow

_MOST_ARROWS = 20


@draws(Power)
def power(result: Power, ax: Axes) -> None:
    """The effect that each length of record would show, with this record ringed."""
    effects = np.geomspace(min(result.detectable / 3, 0.01), max(result.detectable, 0.6), 60)
    ax.loglog([result.samples_needed(effect) for effect in effects], effects, color=INK)
    style.mark(ax, result.n_samples, result.detectable)
    ax.annotate(
        "this record", (result.n_samples, result.detectable), (7, 5), textcoords="offset points"
    )
    for axis in ax.xaxis, ax.yaxis:
        style.log_ticks(axis)
    style.percent_ticks(ax.yaxis)
    ax.set(xlabel="samples", ylabel="effect shown four times in five")


@draws(Robustness)
def robustness(result: Robustness, ax: Axes) -> None:
    """Which arrows each variation asserts, and their signs. Of many, the surest."""
    rows = result.variations
    ends = list(dict.fromkeys(one[:2] for row in rows for one in row.arrows))[:_MOST_ARROWS]
    for sign, label in SIGNS.items():
        cells = [
            (place, ends.index(one[:2]))
            for place, row in enumerate(rows)
            for one in row.arrows
            if one.sign == sign and one[:2] in ends
        ]
        if cells:
            marker, color = style.SIGN_MARKERS[sign], style.SIGN_COLORS[sign]
            ax.plot(*np.transpose(cells), marker, color=color, markersize=6, label=label)
    ax.set_xticks(range(len(rows)), [row.change for row in rows], rotation=30, ha="right")
    ax.set_yticks(range(len(ends)), [arrow(*one) for one in ends])
    ax.set(xlim=(-0.5, len(rows) - 0.5), ylim=(max(len(ends), 1) - 0.5, -0.5))
    ax.grid(color=style.PALE, linewidth=0.5)
    lines = max((arrow(*one).count("\n") + 1 for one in ends), default=1)
    resize(ax, 5.5, 1.6 + (0.07 + 0.15 * lines) * len(ends))
    if ends:
        legend(ax)
    else:
        ax.text(0.5, 0.5, "no arrow in any", color=GREY, ha="center", transform=ax.transAxes)
