"""A study: each subject's verdict, and each condition's response."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from whodrives.causal.answers.direction import Direction
from whodrives.plot.canvas import PAGE_WIDTH, draws, painter_of, resize, split
from whodrives.plot.style import PALETTE, VERDICT_COLORS, legend, reference, whole_ticks
from whodrives.plot.text import arrow, literal
from whodrives.studies.differences import Difference
from whodrives.studies.population import VERDICTS
from whodrives.studies.study import Study

MOST_DIFFERENCES, MOST_PAIRS = 3, 20
_MARKERS = "os^D"


@draws(Study)
def study(result: Study, ax: Axes) -> None:
    """The clearest differences between conditions, or else the subjects' votes."""
    if result.differences:
        conditions(result, ax)
    elif result.population:
        votes(result, ax)
    else:
        painter_of(result.finding)(ax)


def conditions(result: Study, ax: Axes) -> None:
    """A panel for each of the links that differ most clearly."""
    tests = (result.differences or ())[:MOST_DIFFERENCES]
    for test, panel in zip(tests, split(ax, len(tests)), strict=True):
        _profiles(test, result.finding.step.unit, panel)
    resize(ax, PAGE_WIDTH, 2.9 * len(tests))


def _profiles(test: Difference, unit: str, ax: Axes) -> None:
    """At each run of lags, the conditions side by side with their intervals."""
    places, count = np.arange(len(test.lag_names)), len(test.profiles)
    for number, (label, one) in enumerate(test.profiles.items()):
        shift, lap = 0.7 * (number + 0.5) / count - 0.35, number // len(PALETTE)
        ax.errorbar(
            places + shift,
            one.estimate,
            one.high - one.estimate,
            fmt=_MARKERS[lap % len(_MARKERS)],
            color=PALETTE[number % len(PALETTE)],
            linewidth=1,
            label=literal(str(label), 18),
        )
    reference(ax, x=places[-1] - 0.5, y=0)
    ax.set_xticks(places, [name.removeprefix("at ") for name in test.lag_names])
    ax.set(xlabel=f"delay ({unit}s)", ylabel=f"{arrow(test.driver, test.response)}\n{test.claim}")
    resize(ax, PAGE_WIDTH, 2.9)
    legend(ax)


def votes(result: Study, ax: Axes) -> None:
    """A bar for each pair, split by the number of subjects with each verdict."""
    tallies = result.population[:MOST_PAIRS]
    names = {"x->y": "first → second", "y->x": "second → first"}
    if isinstance(result.finding, Direction):
        names = {"x->y": arrow(*result.series), "y->x": arrow(*result.series[::-1])}
    rows, left = np.arange(len(tallies)), np.zeros(len(tallies))
    for verdict in VERDICTS:
        if (counts := np.array([tally.counts[verdict] for tally in tallies])).any():
            label = names.get(verdict, verdict)
            ax.barh(rows, counts, 0.7, left, color=VERDICT_COLORS[verdict], label=label)
            left = left + counts
    ax.set_yticks(rows, [f"{literal(one.x, 16)}, {literal(one.y, 16)}" for one in tallies])
    ax.set(xlabel="subjects", ylim=(len(tallies) - 0.4, -0.6))
    whole_ticks(ax.xaxis)
    resize(ax, PAGE_WIDTH - 1, 1.1 + 0.22 * len(tallies))
    legend(ax)
