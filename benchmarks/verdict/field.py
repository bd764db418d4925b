"""Families modelled on what scientists record, written apart from the verdict's training.

Each follows its field's standard model, in that field's units and through its instruments.
"""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.verdict import (
    field_climate,
    field_ecology,
    field_economics,
    field_engineering,
    field_life,
    field_matter,
    field_physics,
    field_physiology,
    field_society,
)
from benchmarks.verdict.battery import Case, draws, either_order
from benchmarks.verdict.study import Study

SUBJECTS = (
    field_ecology, field_climate, field_physiology, field_economics, field_engineering,
    field_physics, field_life, field_matter, field_society,
)  # fmt: skip
FAMILIES = {family.__name__: family for subject in SUBJECTS for family in subject.FAMILIES}


def cases(per_family: int, seed: int) -> Iterator[tuple[str, Case | Study]]:
    """Yield (family, case) in either order. Units are kept, so that counts stay counts."""
    for name, case, rng in draws(per_family, seed, FAMILIES):
        yield name, either_order(rng, case)
