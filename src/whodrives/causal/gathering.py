"""The evidence on all linked pairs of a table, each in the light of the other series."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

import numpy as np

from whodrives.causal import settings
from whodrives.causal.evidence import Evidence, Side, Table, gather
from whodrives.causal.evidence.scales import Named
from whodrives.causal.graph import Pairs
from whodrives.causal.models import Models
from whodrives.causal.panel import Panel
from whodrives.causal.prepare.table import blocks_of
from whodrives.causal.ways import Way
from whodrives.runtime.checkpoint import Block
from whodrives.runtime.executors import Runner
from whodrives.runtime.threads import run


def gather_all(
    models: Models,
    pairs: Pairs,
    linked: list[int],
    same_step: list[tuple[int, int]],
    runner: Runner,
) -> dict[int, Evidence]:
    """By the positions of the `linked` among the `pairs`."""
    around, background = _Surroundings(models, same_step), models.background
    weaker = np.minimum(pairs.forward["lagged"], pairs.backward["lagged"])
    two_way = np.clip(weaker / settings.EVIDENT, 0, 1) ** 2
    total = two_way[linked].sum()
    parts = [linked[part] for part in blocks_of(len(linked), len(models.panel.timeline))]

    def task(at: int) -> tuple[Side, Side, Table]:
        share = float(total - two_way[at] + settings.USUALLY_TWO_WAY) / len(linked)
        table = Table(background.rivals + 1, len(background.factors), share)
        return around.side(pairs.backward[at]), around.side(pairs.forward[at]), table

    def job(block: int) -> partial[Block]:
        tasks = list(map(task, parts[block]))
        needed = {number for x, y, _ in tasks for number in x.involved | y.involved}
        return partial(_gather_block, models.panel.take(needed), tasks)

    evidence = {}
    for block, done in runner.blocks("Directions", len(parts), job):
        for row, at in enumerate(parts[block]):
            sides = (_named(done[part][row]) for part in ("forward", "backward", "shared"))
            evidence[at] = Evidence(*sides)
    return dict(sorted(evidence.items()))


class _Surroundings:
    """What else acts on each response, and how strongly."""

    def __init__(self, models: Models, same_step: list[tuple[int, int]]) -> None:
        self._models = models
        self._neighbours: dict[int, list[int]] = defaultdict(list)
        for x, y in same_step:
            self._neighbours[x].append(y)
            self._neighbours[y].append(x)
        self._gains = {response: self._gains_of(response) for response in models.ways}

    def side(self, way: Way) -> Side:
        """The response of this way, with all that acts on it but the driver.

        A series that is locked to either is another reading of it, and no rival account.
        """
        driver, response, gains = int(way["driver"]), int(way["response"]), self._gains
        columns = (column for term in self._models.terms[response] for column in term.columns)
        pair = {driver, response, *self._locked_to(driver), *self._locked_to(response)}
        rivals = {other: gain for other, gain in gains[response].items() if other not in pair}
        detours = (
            min(gain, max(gains[other].get(driver, 0), gains[driver].get(other, 0)))
            for other, gain in rivals.items()
        )
        return Side(
            way,
            others=[c for c in columns if pair.isdisjoint((c.series, c.partner))],
            neighbours=[other for other in self._neighbours[response] if other not in pair],
            error=self._models.errors[response],
            rival_gain=max(rivals.values(), default=0),
            rivals=len(rivals),
            detour=max(detours, default=0),
        )

    def _locked_to(self, series: int) -> list[int]:
        ways = self._models.ways[series]
        return ways["driver"][ways["locked"]].tolist()

    def _gains_of(self, response: int) -> dict[int, float]:
        ways = self._models.ways[response]
        beside = np.isin(ways["driver"], self._neighbours[response])
        gain = ways["gain"] * ways["chosen"] + ways["same_step_gain"] * beside
        return dict(zip(ways["driver"][gain > 0].tolist(), gain[gain > 0].tolist(), strict=True))


def _gather_block(panel: Panel, tasks: list[tuple[Side, Side, Table]]) -> Block:
    """A row for each pair, in arrays whose fields have the evidence's names."""
    found = run(lambda task: vars(gather(panel, *task)), tasks, 1)
    return {
        part: np.array(
            [tuple(one[part].values()) for one in found], [(name, float) for name in named]
        )
        for part, named in found[0].items()
    }


def _named(row: np.void) -> Named:
    return dict(zip(row.dtype.names or (), row.tolist(), strict=True))
