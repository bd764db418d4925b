"""All series of a record, prepared alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.prepare.calendar import highest_degree, slow_curves
from whodrives.causal.prepare.channels import Role, describe, is_shared
from whodrives.causal.prepare.cleaning import Cleaned, clean, explained_extremes
from whodrives.causal.prepare.stride import choose_stride
from whodrives.causal.question import Question
from whodrives.causal.timeline import Timeline
from whodrives.embedding import stretch_age
from whodrives.errors import TooFewPoints
from whodrives.runtime.checkpoint import Block
from whodrives.runtime.executors import Runner
from whodrives.runtime.memory import check_memory
from whodrives.runtime.threads import run, spans
from whodrives.series.outliers import zscores
from whodrives.series.record import Record
from whodrives.series.trend import CHUNK
from whodrives.wording import count, listing

_BYTES_PER_VALUE = 150


@dataclass(frozen=True, eq=False)
class Prepared:
    """A record's series that are long enough, on one timeline."""

    panel: Panel
    """Its last series is no series of the record: its channels are the polynomials in time."""
    cleaned: dict[int, Cleaned]
    scheduled: bool
    """Whether some series is an imposed cycle, or the same in all replicates."""

    @property
    def series(self) -> Ints:
        """The numbers of the record's series in the panel."""
        return np.array(list(self.cleaned))


def usable_points(values: Floats) -> int:
    """How many values follow another with no gap between; 0 if those are all the same."""
    linked = values[stretch_age(values) > 1]
    return len(linked) if len(linked) and linked.max() > linked.min() else 0


def blocks_of(total: int, length: int) -> list[slice]:
    """Blocks of so many series or pairs: a second at most, and enough to share.

    They depend on the data alone, so that a run may resume on other machines.
    """
    return spans(total, min(-(-total // 8), 32_000 // length, 16))


def prepare(record: Record, question: Question, runner: Runner) -> Prepared:
    """Leave out the series that are too short, and refuse a table that has no pair left."""
    check_memory(
        _BYTES_PER_VALUE * record.values.size,
        f"The analysis of {len(record.names):,} series of this length",
    )
    cleaned = _clean_all(record, runner.workers)
    _require_a_pair(record, set(cleaned), question.given)
    numbers = np.array(list(cleaned))
    stride = question.stride or choose_stride(
        (one.masked() for one in cleaned.values()), record.runs
    )
    timeline = Timeline.of(
        record.runs, min(stride, question.max_delay or stride), question.max_delay
    )
    designed = _designed(cleaned, timeline, question)
    placed = (zscores(timeline.place(one.masked())) for one in cleaned.values())
    scheduled = bool(designed) or (
        timeline.replicates > 1 and any(is_shared(v, timeline) for v in placed)
    )
    parts = [numbers[part] for part in blocks_of(len(numbers), len(timeline))]

    def job(block: int) -> partial[Block]:
        series = [
            (cleaned[n], Role(question.calendar and n not in designed, bool(designed)))
            for n in parts[block]
        ]
        return partial(_describe_block, series, timeline)

    panel = _blank_panel(numbers, timeline)
    for block, done in runner.blocks("Series", len(parts), job):
        at = panel.place(parts[block])
        panel.channels[at] = done["channels"]
        panel.present[at] = done["present"]
        panel.traits[at] = done["traits"]
    panel.traits["clockwork"][panel.place(sorted(designed))] = False
    return Prepared(panel, cleaned, scheduled)


def _blank_panel(numbers: Ints, timeline: Timeline) -> Panel:
    """Room for these series, and after them the polynomials."""
    panel = Panel.blank(timeline, np.append(numbers, numbers[-1] + 1), len(Channel))
    degrees = highest_degree(timeline)
    for part in spans(len(timeline), CHUNK):
        panel.channels[-1, :degrees, part] = slow_curves(timeline, degrees, part).T[1:]
    return panel


def _require_a_pair(record: Record, usable: set[int], given: tuple[int, ...]) -> None:
    nodes = sorted(usable - set(given))
    short = [
        n for n in range(len(record.names)) if n not in usable and (n in given or len(nodes) < 2)
    ]
    if short:
        named, points = short[:1], usable_points(record.values[short[0]])
    elif len(nodes) == 2:
        named = [*nodes, *given]
        points = int(np.count_nonzero(stretch_age(record.values[named].sum(axis=0)) > 1))
    else:
        return
    if points < settings.FEWEST_POINTS:
        have = "has" if len(named) == 1 else "share"
        # The reader may have made gaps where the user sees values.
        done = [
            note for note in record.notes if any(f" in {record.names[n]}" in note for n in named)
        ]
        raise TooFewPoints(
            f"{listing([record.names[n] for n in named])} {have} {count(points, 'usable point')}, "
            f"and fewer than {settings.FEWEST_POINTS} can show no link. Use a record with at least "
            f"{settings.FEWEST_POINTS} that vary and follow each other with no gap between."
            + "".join(f" {note}" for note in done)
        )


def _clean_all(record: Record, workers: int | None) -> dict[int, Cleaned]:
    def one(values: Floats) -> Cleaned | None:
        if usable_points(values) < settings.FEWEST_POINTS:
            return None
        cleaned = clean(values, record.runs)
        return (
            cleaned
            if usable_points(cleaned.masked()) >= settings.FEWEST_POINTS
            else cleaned.without_glitches()
        )

    done = run(
        one, list(record.values), workers if record.values.shape[1] > 20_000 else 1, "Cleaning"
    )
    cleaned = {number: one for number, one in enumerate(done) if one}
    if len(cleaned) <= settings.UNSCREENED:
        numbers = list(cleaned)
        for place in explained_extremes(list(cleaned.values())):
            cleaned[numbers[place]] = cleaned[numbers[place]].without_glitches()
    return cleaned


def _designed(cleaned: dict[int, Cleaned], timeline: Timeline, question: Question) -> set[int]:
    """The inputs that are nothing but a cycle.

    Someone chose that schedule, so a response that follows it is no coincidence of seasons.
    """
    inputs = sorted(cleaned.keys() & set(question.inputs))
    traits = (_describe_block([(cleaned[n], Role())], timeline)["traits"][0] for n in inputs)
    return {
        n
        for n, trait in zip(inputs, traits, strict=True)
        if trait["clockwork"] and trait["periods"].any()
    }


def _describe_block(series: list[tuple[Cleaned, Role]], timeline: Timeline) -> Block:
    def one(cleaned: Cleaned, role: Role) -> tuple[np.ndarray, ...]:
        values = zscores(timeline.place(cleaned.masked()))
        unlogged = None if cleaned.unlogged is None else timeline.place(cleaned.unlogged)
        return *describe(values, unlogged, timeline, role), ~np.isnan(values)

    done = run(lambda item: one(*item), series, 1)
    return dict(
        zip(("channels", "traits", "present"), map(np.array, zip(*done, strict=True)), strict=True)
    )
