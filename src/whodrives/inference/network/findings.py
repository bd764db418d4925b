"""The search for every response's drivers, in blocks, and the findings that survive it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.inference.network.conditioning import Search
from whodrives.inference.network.discovery import q_values
from whodrives.inference.network.evidence import Candidates, veil_for
from whodrives.inference.network.members import Members, Plan, small_blocks
from whodrives.inference.network.scan import probes_to, shapes_of
from whodrives.inference.network.screen import Screened
from whodrives.runtime.checkpoint import Block
from whodrives.runtime.executors import Job, Runner


class Kept(NamedTuple):
    """A dependence that is kept after false discovery control. Series go by their numbers."""

    driver: int
    response: int
    lag: int
    p: float
    q: float
    effect: float
    explained_by: tuple[int, ...]
    skill: float = math.nan
    partial_skill: float = math.nan

    @property
    def direct(self) -> bool:
        return not self.explained_by


Lagged = tuple[tuple[int, int], ...]
"""(series, lag) pairs."""


_ROW = np.dtype([
    ("driver", "i8"), ("response", "i8"), ("explained_by", "i8", 2),
    *((f"{view}_{name}", kind) for view in ("alone", "given")
      for name, kind in (("p", "f8"), ("lag", "i8"), ("effect", "f8"))),
])  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Response:
    """All that the search for one response's drivers needs."""

    number: int
    own: Members
    numbers: Ints
    """Of the candidates, the given series last."""
    candidates: Members


def find_dependences(
    members: Members, screened: Screened, given: Ints, plan: Plan, runner: Runner
) -> tuple[list[Kept], dict[int, Lagged]]:
    """What holds after false discovery control over all ordered pairs; and each one's drivers."""
    nodes = list(screened.candidates)
    parts = small_blocks(len(nodes), members.values.shape[1])
    # About the p-value that a sparse network's links must reach.
    entry = min(plan.alpha, 2 * plan.alpha / max(len(nodes) - 1, 1))

    def response(j: int) -> _Response:
        numbers = np.r_[screened.candidates[j], given]
        return _Response(j, members.take([j]), numbers, members.take(numbers))

    def job(number: int) -> Job:
        return partial(_search, list(map(response, nodes[parts[number]])), len(given), entry, plan)

    blocks = dict(runner.blocks("Conditioning", len(parts), job))
    rows = np.concatenate([blocks[number]["rows"] for number in range(len(parts))])
    inputs: dict[int, Lagged] = {}
    for block in blocks.values():
        for j, driver, lag in block["inputs"].tolist():
            inputs[j] = (*inputs.get(j, ()), (driver, lag))
    return _discoveries(rows, screened.tests, plan.alpha), inputs


def _search(responses: Sequence[_Response], known: int, entry: float, plan: Plan) -> Block:
    rows, inputs = [], []
    for one in (one for one in responses if len(one.numbers)):
        profile, others, count = plan.profile(one.own.cleaned[0]), one.candidates, len(one.numbers)
        candidates = Candidates(
            one.own.levels[0],
            veil_for(profile.values, profile.own),
            shapes_of(others.levels, others.surprises),
            np.isfinite(others.levels),
            probes_to(plan.timeline.reach),
        )
        search = Search(profile, others.values, candidates, entry)
        findings, drivers = search.findings(range(count - known, count))
        inputs += [(one.number, one.numbers[i], lag) for i, lag in sorted(drivers)]
        for found in findings:
            alone, given = found.alone, found.given
            if min(alone.p, given.p) <= plan.alpha:
                explained_by = [*one.numbers[list(found.explained_by)], -1, -1][:2]
                figures = alone.p, alone.lag, alone.share, given.p, given.lag, found.effect
                rows.append((one.numbers[found.candidate], one.number, explained_by, *figures))
    return {"rows": np.array(rows, _ROW), "inputs": np.array(inputs, np.int64)}


def _discoveries(rows: np.ndarray, tests: int, alpha: float) -> list[Kept]:
    """The direct dependences; and those that hold alone, but that other series explain."""
    kept = []
    direct = np.zeros(len(rows), bool)
    for view in ("given", "alone"):
        lags, pvalues = rows[f"{view}_lag"], _mutual(rows, view)
        qvalues = q_values(pvalues, tests)
        chosen = (qvalues <= alpha) & ~direct
        if view == "alone":
            chosen &= rows["explained_by"][:, 0] >= 0
        for at in np.flatnonzero(chosen):
            row = rows[at]
            why = tuple(int(i) for i in row["explained_by"] if i >= 0 and view == "alone")
            figures = float(pvalues[at]), float(qvalues[at]), float(row[f"{view}_effect"])
            kept.append(
                Kept(int(row["driver"]), int(row["response"]), int(lags[at]), *figures, why)
            )
        direct = chosen
    return kept


def _mutual(rows: np.ndarray, view: str) -> Floats:
    """The p-values, where a link within the step must show from both ends.

    It must show alone too: two causes of one effect seem linked once that effect is given.
    """
    pvalues = rows[f"{view}_p"].copy()
    instant = np.flatnonzero(rows[f"{view}_lag"] == 0)
    ends = list(
        zip(rows["driver"][instant].tolist(), rows["response"][instant].tolist(), strict=True)
    )
    worst = dict(zip(ends, np.maximum(pvalues, rows["alone_p"])[instant], strict=True))
    pvalues[instant] = [max(worst[i, j], worst.get((j, i), 1.0)) for i, j in ends]
    return pvalues
