"""The work on each series that all its pairs share."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import stretch_age
from whodrives.inference.network.scan import Singles, ranks
from whodrives.inference.verdict.cleaning import Cleaned, choose_timeline, clean
from whodrives.inference.verdict.explain import NOTABLE
from whodrives.inference.verdict.preparation import FEWEST_POINTS
from whodrives.inference.verdict.profile import Profile, make_profile
from whodrives.inference.verdict.timeline import Timeline
from whodrives.runtime.checkpoint import Block
from whodrives.runtime.executors import Runner
from whodrives.runtime.memory import check_memory
from whodrives.runtime.threads import run, spans
from whodrives.series.record import Record

Marks = dict[str, list[int]]
"""The numbers of the series of which something is true."""

_TRAITS = ("seasonal", "trending", "clockwork")
_BYTES_PER_VALUE = 24


@dataclass(frozen=True, eq=False)
class Plan:
    """The settings that every block of work shares."""

    timeline: Timeline
    seasons: bool
    alpha: float

    def profile(self, cleaned: Floats) -> Profile:
        """A series' profile. Making it again is cheaper than storing and shipping all of them."""
        return make_profile(cleaned, self.timeline, self.seasons)


@dataclass(frozen=True, eq=False)
class Members:
    """Series as (series, time) arrays, with NaN in the gaps."""

    cleaned: Floats
    """On the record's grid; the others are on the timeline."""
    values: Singles
    """As a forecast uses them."""
    levels: Singles
    """The ranks of the series less its trend and season."""
    surprises: Singles
    """The ranks of the errors of its own forecast."""

    def take(self, numbers: Ints | list[int]) -> Members:
        """These series alone, to be sent with a block of work."""
        return Members(*(array[numbers] for array in vars(self).values()))


def small_blocks(count: int, length: int) -> list[slice]:
    """Blocks for work that takes a fit or more an item: seconds at most, and enough to share.

    They depend on the data alone, so that a run may resume on other machines.
    """
    return spans(count, min(count // 32, 16_000 // length))


def clean_all(record: Record, workers: int | None) -> tuple[Floats, Timeline, Marks]:
    """The cleaned series and their timeline; and which are too `short` or had `outliers`."""
    check_memory(
        _BYTES_PER_VALUE * record.values.size, f"A network of {len(record.names):,} series"
    )
    cleaned = np.full(record.values.shape, np.nan)

    def clean_one(number: int) -> Cleaned | None:
        if not _long_enough(record.values[number]):
            return None
        one = clean(record.values[number])
        cleaned[number] = one.values
        return replace(one, values=cleaned[number]) if _long_enough(one.values) else None

    done = run(clean_one, range(len(cleaned)), workers, "Cleaning")
    marks = {
        "short": [number for number, one in enumerate(done) if one is None],
        "outliers": [number for number, one in enumerate(done) if one and len(one.glitches)],
        "compressed": [number for number, one in enumerate(done) if one and one.compressed],
    }
    return cleaned, choose_timeline(record, list(filter(None, done))), marks


def prepare(cleaned: Floats, usable: Ints, plan: Plan, runner: Runner) -> tuple[Members, Marks]:
    """The members; and which are `seasonal`, `trending`, or `clockwork` and nothing else."""
    length = len(plan.timeline.runs)
    parts = [usable[part] for part in small_blocks(len(usable), length)]
    arrays = np.full((3, len(cleaned), length), np.nan, np.float32)
    traits = np.zeros((len(cleaned), len(_TRAITS)), bool)
    blocks = runner.blocks(
        "Series", len(parts), lambda n: partial(_prepare, cleaned[parts[n]], plan)
    )
    for number, block in blocks:
        arrays[:, parts[number]] = block["arrays"].swapaxes(0, 1)
        traits[parts[number]] = block["traits"]
    marks = {
        name: np.flatnonzero(has).tolist() for name, has in zip(_TRAITS, traits.T, strict=True)
    }
    return Members(cleaned, *arrays), marks


def _prepare(cleaned: Floats, plan: Plan) -> Block:
    profiles = run(plan.profile, list(cleaned), 1)
    arrays = [
        (p.values, ranks(p.values if p.clockwork else p.anomalies), ranks(p.own.errors))
        for p in profiles
    ]
    traits = [
        (
            bool(p.calendar.periods),
            p.calendar.trend[~np.isnan(p.values)].var() > NOTABLE,
            p.clockwork,
        )
        for p in profiles
    ]
    return {"arrays": np.array(arrays, np.float32), "traits": np.array(traits)}


def _long_enough(values: Floats) -> bool:
    """Whether enough values follow another with no gap between, and they vary."""
    linked = values[stretch_age(values) > 1]
    return len(linked) >= FEWEST_POINTS and linked.max() > linked.min()
