"""Prepared series back on the data's own scale, still free of their calendars.

The engine may have taken logarithms, or given each replicate its own scale. A slope between such
series is in nobody's units.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal import settings
from whodrives.causal.engine import Findings
from whodrives.causal.panel import Channel
from whodrives.series.groups import means_by
from whodrives.series.outliers import zscores
from whodrives.series.summaries import zero_filled

LEVELS = [Channel.LEVEL, Channel.TARGET, Channel.RAW]


class Restored(NamedTuple):
    """One series, whose levels are straight functions of the data."""

    levels: Floats | None
    """Its channels of `LEVELS`; None if they are the engine's."""
    unit: float
    """What 1 in those levels is in the data's units."""
    scales: Floats | float
    """The spread of each time's replicate over the typical one, if they were evened."""


def as_read(findings: Findings, number: int) -> Floats:
    """A series on the timeline in the data's units, with NaN wherever the engine has a gap."""
    panel = findings.prepared.panel
    placed = panel.timeline.place(findings.record.values[number])
    return np.where(panel.present[panel.place(number)], placed, np.nan)


def restore(findings: Findings, number: int) -> Restored:
    """Undo the logarithm and the evening of one series."""
    panel, cleaned = findings.prepared.panel, findings.prepared.cleaned[number]
    runs = panel.timeline.runs
    data = as_read(findings, number)
    standard, present = zscores(data), ~np.isnan(data)
    # The standard deviation, without the squares that huge or tiny units would not survive.
    deviation = float((data[present] - data[present][0]) @ (standard[present] / present.sum()))
    spread = max(float(panel.trait(number)["spread"]), settings.NO_NEWS)
    if cleaned.unlogged is None and not cleaned.evened:
        return Restored(None, deviation * spread, 1.0)

    within = zero_filled(standard - means_by(runs, standard))
    if cleaned.unlogged is not None:
        level = panel.view(number, Channel.UNLOGGED)
        # Removing a calendar is a projection, so this is the spread that it left.
        left = float(zero_filled(standard) @ level / (level @ level + 1e-300))
        spread = max(left, settings.NO_NEWS)
        return Restored(np.array([level, level, within / spread]), deviation * spread, 1.0)
    scales = np.sqrt(means_by(runs, np.where(present, within**2, np.nan)))
    typical = float(np.median(scales[present]))
    levels = panel.channels[panel.place(number), LEVELS] * (scales / typical)
    return Restored(
        levels, deviation * spread * typical, np.maximum(scales / typical, settings.NO_NEWS)
    )
