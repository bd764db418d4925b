"""Named numbers on a linked pair, from which `orient` tells its direction.

Each is named "kind: detail" and scaled to about 1. One that describes a way from driver to
response is taken both ways.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whodrives.causal import settings
from whodrives.causal.columns import Column
from whodrives.causal.evidence import covariances, shapes, states
from whodrives.causal.evidence.scales import Named, log_gain, signed_log
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.ways import Way


@dataclass(frozen=True, eq=False)
class Side:
    """One series of a pair, as the response of the other."""

    way: Way
    """The one row on the other's effect on it."""
    others: list[Column]
    """The columns in its model that belong to neither series of the pair."""
    neighbours: list[int]
    """The further series that it is linked to within the step."""
    error: float
    """The variance that its model leaves."""
    rival_gain: float
    """That of its strongest other driver."""
    rivals: int
    """How many other drivers it has."""
    detour: float
    """The gain of the weaker leg of the strongest path to it, by way of one of those."""

    @property
    def number(self) -> int:
        """Of the series."""
        return int(self.way["response"])

    @property
    def involved(self) -> set[int]:
        """All the series that the evidence reads for this side."""
        read = (series for column in self.others for series in (column.series, column.partner))
        return {self.number, *self.neighbours, *read} - {-1}


class Table(NamedTuple):
    """The rest of a pair's table."""

    series: int
    factors: int
    two_way: float
    """The share of its other linked pairs in which each series' past tells of the other."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the verdict on a linked pair rests on."""

    forward: Named
    backward: Named
    shared: Named


def gather(panel: Panel, x: Side, y: Side, table: Table) -> Evidence:
    """The evidence on a pair, in the light of the rest of its table."""
    rows = max(int(np.count_nonzero(panel.view([x.number, y.number], Channel.NEWS).all(axis=0))), 1)
    same_step = min(x.way["same_step"], y.way["same_step"])
    parts = [
        (_tested(panel, y, rows), _tested(panel, x, rows), {}),
        covariances.measure(panel, x.number, y.number, x.others + y.others),
        shapes.measure(panel, (x.number, y.number), (x.neighbours, y.neighbours)),
        states.measure(panel, x.number, y.number),
    ]
    forward, backward, shared = (
        {k: v for part in side for k, v in part.items()} for side in zip(*parts, strict=True)
    )
    shortness = 1 / np.sqrt(panel.timeline.age.max() + 1)
    shared |= {
        "length of the record: length": np.log(rows),
        "same step: same-step test": np.log1p(max(same_step, 0)),
        "other series: table size": np.log(table.series - 1),
        "other series: hidden factors": np.log1p(table.factors),
        "other series: two-way links": table.two_way,
        "length of the record: short replicates": shortness * (panel.timeline.replicates > 1),
    }
    return Evidence(forward, backward, shared)


def _tested(panel: Panel, side: Side, rows: int) -> Named:
    """What the response's model and its tests found."""
    way, trait = side.way, panel.trait(side.number)
    sure = float(np.clip(way["lagged"] / settings.EVIDENT, 0, 1))
    return {
        "lag scan: lag test": signed_log(max(way["lagged"], -2)),
        "prediction gain: gain": log_gain(way["gain"], rows),
        "prediction gain: straight gain": log_gain(way["linear_gain"], rows),
        "lag scan: first delay": sure * np.log(max(way["first_lag"], 1)),
        "lag scan: last delay": sure * np.log(max(way["last_lag"], 1)),
        "other series: lag test alone": signed_log(max(way["alone"], -2)),
        "other series: gain alone": log_gain(way["alone_gain"], rows),
        "lag scan: spread test": np.log1p(max(way["spread"], 0)),
        "same step: same-step curve": np.log1p(max(way["same_step_curve"], 0)),
        "prediction gain: linear error": np.log(trait["linear_error"] + 1e-6),
        "prediction gain: own error": np.log(trait["own_error"] + 1e-6),
        "prediction gain: model error": np.log(side.error + 1e-6),
        "memory: own lags": np.log(trait["order"]),
        "memory: calendar": np.log(trait["spread"] + 0.05),
        "other series: other drivers": np.log1p(side.rivals),
        "other series: strongest other driver": np.log1p(20 * side.rival_gain),
        "other series: path by another driver": np.log1p(20 * side.detour),
        "other series: same-step neighbours": np.log1p(len(side.neighbours)),
    }
