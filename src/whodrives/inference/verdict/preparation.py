"""All the work on each series of a record, done once for any number of pairs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import stretch_age
from whodrives.errors import InputError
from whodrives.inference.verdict import explain
from whodrives.inference.verdict.cleaning import Cleaned, choose_timeline, clean, detrended, evened
from whodrives.inference.verdict.profile import Profile, make_profile
from whodrives.inference.verdict.result import Removed
from whodrives.inference.verdict.timeline import Timeline
from whodrives.runtime.memory import check_memory
from whodrives.runtime.threads import run
from whodrives.series.record import Record
from whodrives.wording import count, listing

FEWEST_POINTS = 20
BYTES_PER_VALUE = 700


@dataclass(frozen=True, eq=False)
class Prepared:
    """A record's series, cleaned and profiled on one timeline."""

    record: Record
    timeline: Timeline
    cleaned: list[Cleaned]
    profiles: list[Profile]
    notes: tuple[str, ...]
    """The record's notes, and those on what was done to all series alike."""

    def removed(self, which: int) -> Removed:
        """What was taken out of one series."""
        return explain.what_was_removed(
            self.record.names[which],
            self.record,
            self.cleaned[which],
            self.profiles[which],
            self.timeline.stride,
        )


def prepare(record: Record, detrend: str | None = None, workers: int | None = None) -> Prepared:
    """Clean and profile every series. `detrend` is one of `cleaning.DETRENDING`, or None."""
    for name, values in zip(record.names, record.values, strict=True):
        _require(_usable(values), [name])
    check_memory(BYTES_PER_VALUE * record.values.size, "A verdict on this record")
    record = evened(detrended(record, detrend))
    cleaned = run(clean, list(record.values), workers, "Cleaning")
    for name, one in zip(record.names, cleaned, strict=True):
        _require(_usable(one.values), [name])
    timeline = choose_timeline(record, cleaned)
    profiles = run(
        lambda one: make_profile(one.values, timeline, detrend != "none"),
        cleaned,
        workers,
        "Forecasting each series",
    )
    notes = list(record.notes)
    if timeline.stride > 1:
        block = record.step.describe(timeline.stride)
        notes.append(f"The series are smooth, so they were averaged in blocks of {block}.")
    return Prepared(record, timeline, cleaned, profiles, tuple(notes))


def require_overlap(profiles: Sequence[Profile], names: Sequence[str]) -> None:
    """Refuse series that can be forecast at too few of the same times."""
    errors = sum(profile.own.errors for profile in profiles)
    _require(int(np.count_nonzero(~np.isnan(errors))), names)


def _usable(values: Floats) -> int:
    """How many values follow another with no gap between."""
    return int(np.count_nonzero(stretch_age(values) > 1))


def _require(usable: int, names: Sequence[str]) -> None:
    if usable < FEWEST_POINTS:
        have = "has" if len(names) == 1 else "share"
        raise InputError(
            f"{listing(names)} {have} {count(usable, 'usable point')}; a verdict needs at least "
            f"{FEWEST_POINTS}. Use a longer record, or one with fewer gaps."
        )
