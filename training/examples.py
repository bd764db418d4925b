"""Linked pairs of known truth, with the evidence that the engine gathers on them."""

from __future__ import annotations

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from training.worlds import draw, draw_near_synchrony
from whodrives.causal.engine import investigate
from whodrives.causal.evidence import Evidence
from whodrives.causal.question import Question
from whodrives.errors import InputError
from whodrives.io.loose import in_row_order
from whodrives.runtime.executors import Runner
from whodrives.runtime.threads import one_blas_thread

NEAR_SYNCHRONY = 0.05


@dataclass(frozen=True)
class Example:
    world: int
    kind: str
    series: int
    """How many its world has."""
    truth: str
    evidence: Evidence


def examples_of(seed: int, worlds: int, number: int) -> list[Example]:
    """The pairs that the engine finds linked in one world, rightly or not."""
    world = (draw if number < worlds else draw_near_synchrony)(seed, number)
    size = len(world.values)
    record = in_row_order(list(map(str, range(size))), world.values, world.runs)
    try:
        with one_blas_thread():
            findings = investigate(record, Question(), Runner(workers=1))
    except InputError:
        return []
    return [
        Example(number, world.kind, size, world.truth(*findings.pairs.ends(pair)), evidence)
        for pair, evidence in findings.evidence.items()
    ]


def collect(seed: int, worlds: int) -> list[Example]:
    """From so many worlds and some more near synchrony, on all cores."""
    numbers = range(round(worlds * (1 + NEAR_SYNCHRONY)))
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(examples_of, seed, worlds), numbers, chunksize=25)
        return [example for some in found for example in some]
