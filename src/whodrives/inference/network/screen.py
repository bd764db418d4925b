"""The screen: every ordered pair is scanned, and each response keeps its likeliest drivers.

It only chooses where to look. No p-value comes from it, and a pair that it drops counts as p = 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.inference.network.members import Members
from whodrives.inference.network.scan import Singles, probes_to, scan, shapes_of
from whodrives.runtime.checkpoint import Block
from whodrives.runtime.executors import Job, Runner
from whodrives.runtime.threads import run, spans

ALWAYS_KEPT = 10
"""A weak driver may show only once the strong ones are allowed for."""
MOST_KEPT = 64
_CLOSE = 0.1  # a squared correlation
_TILE_SAMPLES = 2**19
_TILES_IN_FLIGHT = 64

Side = tuple[Singles, Singles, Ints]
"""The levels, surprises and numbers of some series."""


@dataclass(frozen=True, eq=False)
class Screened:
    """What the screen leaves to be followed up. Series go by their numbers."""

    candidates: dict[int, Ints]
    """Each response's possible drivers, the likeliest first."""
    matched: list[tuple[int, int]]
    """Pairs whose errors match closely. Without noise that is all that synchronized series
    show, since neither has anything to add to the other's forecast."""

    @property
    def tests(self) -> int:
        """The number of ordered pairs, followed up or not."""
        return len(self.candidates) * (len(self.candidates) - 1)

    @property
    def crowded(self) -> list[int]:
        """The responses that had more candidates than are kept."""
        full = [j for j, drivers in self.candidates.items() if len(drivers) == MOST_KEPT]
        return full if len(self.candidates) > MOST_KEPT + 1 else []

    def without(self, dropped: set[int]) -> Screened:
        """The same, less some series."""
        candidates = {
            j: np.array([i for i in drivers if i not in dropped], np.int64)
            for j, drivers in self.candidates.items()
            if j not in dropped
        }
        return Screened(candidates, [ends for ends in self.matched if dropped.isdisjoint(ends)])


def screen(members: Members, nodes: Ints, reach: int, runner: Runner) -> Screened:
    """Scan all ordered pairs of the `nodes`, tile by tile."""
    count, length = len(nodes), members.values.shape[1]
    sides = spans(count, min(-(-count // 4), _TILE_SAMPLES // length))
    width = min(count, MOST_KEPT)
    # About as strong as the best of a response's unrelated partners.
    chance = NormalDist().inv_cdf(0.5 / count) ** 2
    strengths = np.full((count, width), -np.inf, np.float32)
    drivers = np.zeros((count, width), np.int64)

    def side(numbers: Ints) -> Side:
        return members.levels[numbers], members.surprises[numbers], numbers

    def job(number: int) -> Job:
        down, across = (nodes[sides[at]] for at in divmod(number, len(sides)))
        return partial(_tile, side(down), side(across), reach, chance)

    for number, tile in runner.blocks("Screening", len(sides) ** 2, job, _TILES_IN_FLIGHT):
        rows = sides[number % len(sides)]
        strengths[rows], drivers[rows] = _strongest(
            np.c_[strengths[rows], tile["strengths"]], np.c_[drivers[rows], tile["drivers"]], width
        )
    kept = (strengths > chance) | (np.arange(width) < ALWAYS_KEPT)
    kept &= np.isfinite(strengths)
    matched = np.flatnonzero(strengths[:, 0] > chance + _CLOSE * length)
    return Screened(
        {int(j): row[keep] for j, row, keep in zip(nodes, drivers, kept, strict=True)},
        [(int(drivers[j, 0]), int(nodes[j])) for j in matched],
    )


def _tile(drivers: Side, responses: Side, reach: int, chance: float) -> Block:
    """The strongest of these drivers for each of these responses."""
    (*ranked, numbers), (levels, errors, own_numbers) = drivers, responses
    shapes, probes = shapes_of(*ranked), probes_to(reach)
    shared = np.isfinite(errors).astype(np.float32) @ np.isfinite(ranked[0]).astype(np.float32).T

    def strongest(j: int) -> Floats:
        sums = scan(errors[j], levels[j], shapes, probes)
        return probes.strength(sums / np.sqrt(np.maximum(shared[j], 1))[:, None]).max(axis=1)

    strengths = np.array(run(strongest, range(len(errors)), 1), np.float32)
    strengths[(own_numbers[:, None] == numbers) | (shared == 0)] = -np.inf
    width = np.clip((strengths > chance).sum(axis=1).max(), ALWAYS_KEPT, MOST_KEPT)
    best = _strongest(strengths, np.broadcast_to(numbers, strengths.shape), width)
    return {"strengths": best[0], "drivers": best[1].astype(np.int32)}


def _strongest(strengths: Singles, drivers: Ints, count: int) -> tuple[Singles, Ints]:
    """The best of each row. Ties go by number, so tiles may arrive in any order."""
    order = np.lexsort((drivers, -strengths))[:, :count]
    return np.take_along_axis(strengths, order, 1), np.take_along_axis(drivers, order, 1)
