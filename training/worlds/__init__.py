"""Random systems with a known graph, composed of parts: dynamics x link x sampling x instrument."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from training.worlds import chaos, devices, instruments, mixtures, populations, stochastic
from training.worlds.parts import World, log_uniform, pick

# Each kind of dynamics, with its share of the pairs and of the networks.
KINDS = {
    stochastic.autoregressions: (0.24, 0.34),
    stochastic.noisy_readings: (0.07, 0.0),
    stochastic.fast_links: (0.06, 0.22),
    stochastic.stores: (0.09, 0.08),
    stochastic.replicates: (0.04, 0.06),
    stochastic.factors: (0.0, 0.05),
    devices.filters: (0.06, 0.0),
    devices.loops: (0.04, 0.0),
    devices.events: (0.03, 0.03),
    populations.communities: (0.08, 0.06),
    chaos.maps: (0.13, 0.07),
    chaos.flows: (0.15, 0.11),
    mixtures.sensors: (0.12, 0.06),
}
NETWORKS = 0.12
"""The share of the worlds that have more than two series. Each gives several pairs."""


def draw(seed: int, number: int) -> World:
    """The world of this number, as its instruments record it."""
    rng = np.random.default_rng([seed, number])
    network = rng.random() < NETWORKS
    kind = pick(rng, {kind: shares[network] for kind, shares in KINDS.items()})
    while True:
        size = int(log_uniform(rng, 3, 15)) if network else 2
        length = int(
            log_uniform(rng, 130, 3000)
            if network or rng.random() < 0.88
            else log_uniform(rng, 40, 150)
        )
        length = (
            int(log_uniform(rng, 3000, 20_000)) if not network and rng.random() < 0.04 else length
        )
        if world := _recorded(rng, partial(kind, rng, size, length)):
            return replace(world, kind=kind.__name__)


def draw_near_synchrony(seed: int, number: int) -> World:
    """Two strongly coupled flows. Too few of the other worlds show where synchrony begins."""
    rng = np.random.default_rng([seed, number])
    while True:
        length = int(log_uniform(rng, 500, 10_000 if rng.random() < 0.85 else 50_000))
        if world := _recorded(rng, partial(chaos.flows, rng, 2, length, only_strong=True)):
            return replace(world, kind="flows")


def _recorded(rng: np.random.Generator, simulate: Callable[[], World | None]) -> World | None:
    """None if the world blew up or died out."""
    with np.errstate(all="ignore"):
        world = simulate()
        if world is None or not world.sound:
            return None
        world = instruments.record(rng, world)
        return world if world.sound else None
