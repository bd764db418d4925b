"""Families that are kept out of the verdict's making. Do not read them to tune it.

They run only when named, with `--sets blind`. A change made because of a result here spends a
family, as the days of the month have spent `payday_tills`.
"""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.verdict import blind_life, blind_matter, blind_society
from benchmarks.verdict.battery import draws, either_order
from benchmarks.verdict.study import Study

SUBJECTS = (blind_life, blind_matter, blind_society)
FAMILIES = {family.__name__: family for subject in SUBJECTS for family in subject.FAMILIES}


def cases(per_family: int, seed: int) -> Iterator[tuple[str, Study]]:
    """Yield (family, study) in either order, in the units of the record."""
    for name, study, rng in draws(per_family, seed, FAMILIES):
        yield name, either_order(rng, study)
