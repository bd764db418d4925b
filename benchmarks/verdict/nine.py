"""The first paper's nine systems at full length: uncoupled, below onset and synchronized."""

from __future__ import annotations

from collections.abc import Iterator

import whodrives as wd
from benchmarks.verdict.battery import Case, Truth

# A coupling at about half the onset of synchronization, and one well above it.
COUPLINGS = {
    "henon-0.3-0.3": (0.35, 0.8),
    "henon-0.3-0.1": (0.4, 1.2),
    "henon-0.1-0.3": (0.2, 1.2),
    "rossler-lorenz": (1.0, 3.5),
    "rossler-1.015-0.985": (0.06, 0.18),
    "rossler-0.5-2.515": (0.35, 1.2),
    "rossler-2.515-0.5": (0.08, 0.25),
    "lorenz-28.5-27.5": (4.0, 12.0),
    "lorenz-39-35": (5.0, 13.0),
}
TRUTHS: tuple[Truth, ...] = ("none", "x->y", "synchronized")


def cases() -> Iterator[tuple[str, Case]]:
    for name, couplings in COUPLINGS.items():
        for coupling, truth in zip((0.0, *couplings), TRUTHS, strict=True):
            run = wd.systems.get(name).simulate(coupling)
            yield name, Case(run.driver, run.response, truth)
