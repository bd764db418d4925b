"""Tables to one record: choose the series, clean them, and lay the replicates end to end."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from whodrives.errors import InputError
from whodrives.files import loose
from whodrives.files.axis import Axis, Clock, on_one_axis
from whodrives.files.calendar import unfold_months
from whodrives.files.grid import onto_grid
from whodrives.files.labels import Labels
from whodrives.files.names import listed
from whodrives.files.options import Reading
from whodrives.files.parts import Part, name_apart, split_table
from whodrives.files.samples import Samples, in_time_order
from whodrives.files.selection import by_name, clean_samples, select
from whodrives.files.steps import parse_every, typical_gap
from whodrives.files.table import Table
from whodrives.series.record import Record, Step

_ROWS = Axis("row", "step")


@dataclass(frozen=True)
class Dataset:
    """A record, and the names of its time and its replicates."""

    record: Record
    axis: Axis | None = None
    group: str | None = None
    labels: list[Any] = field(default_factory=list)


def assemble(tables: list[Table], options: Reading, as_given: bool) -> Dataset:
    """The chosen series of these tables, on one time grid."""
    if not as_given and "time" not in options:
        tables = [unfold_months(table) for table in tables]
    notes = [note for table in tables for note in table.notes]
    options = by_name(tables, options)
    parts = []
    for table in tables:
        parts += split_table(table, options, [t for t in tables if t is not table], notes, as_given)
    parts, order = select(name_apart(parts), tables, options)
    cleaned = clean_samples(parts, options, as_given, notes)
    names = {name for samples in cleaned.values() for name in samples.names}
    runs = next((part.runs for part in cleaned if part.runs), None)
    if (
        len(cleaned) == 1
        and not any(part.clock for part in cleaned)
        and not options.keys() & {"every", "start", "end"}
    ):
        dataset = _in_row_order(*cleaned.popitem(), order)
    else:
        dataset = _in_time_order(cleaned, [name for name in order if name in names], options, notes)
    record = loose.finish(replace(dataset.record, notes=tuple(dict.fromkeys(notes))))
    return replace(dataset, record=record, group=runs.name if runs else None)


def _in_row_order(part: Part, samples: Samples, order: list[str]) -> Dataset:
    runs = None if part.runs is None else part.runs.codes[part.rows]
    record = loose.in_row_order(samples.names, samples.values, runs)
    place = {name: i for i, name in enumerate(samples.names)}
    columns = [place[name] for name in order if name in place]
    record = record if columns == sorted(columns) else record.select(columns)
    return Dataset(record, labels=part.runs.values if part.runs else [])


def _in_time_order(
    cleaned: dict[Part, Samples], names: list[str], options: Reading, notes: list[str]
) -> Dataset:
    parts = list(cleaned)
    clocks = on_one_axis(_clocks(parts, notes), [part.table.source for part in parts])
    axis = clocks[0].axis
    every = parse_every(options["every"], axis.unit) if options.get("every") is not None else None
    replicates: dict[Any, list[Samples]] = {}
    for part, clock in zip(parts, clocks, strict=True):
        samples = replace(cleaned[part], times=part.pick(clock.times)).present()
        if options.keys() & {"start", "end"}:
            samples = _between(samples, axis, options)
        for label, run in _replicates(samples, part.runs).items():
            run = in_time_order(run, axis, part.table.source, every is not None, notes)
            replicates.setdefault(label, []).extend([run] if len(run.times) else [])
    # A file without the group column, such as the weather, holds for every replicate.
    common = replicates.pop(None, []) if len(replicates) > 1 else []
    replicates = {label: [*runs, *common] for label, runs in replicates.items() if runs}
    if not replicates:
        raise InputError(f"No row has both a time and a value of {listed(names)}. Check --time.")
    usual = _usual_gap(list(replicates.values()))
    remarks: list[str] = []
    grids = [onto_grid(runs, axis, every, usual, remarks) for runs in replicates.values()]
    steps = {step for _, step in grids}
    notes += (
        remarks
        if len(steps) == 1
        else [
            "The replicates differ in their time step, so each keeps its own; --every sets one for all."
        ]
    )
    record = _end_to_end([samples for samples, _ in grids], names, axis)
    labels = [label for label in replicates if label is not None]
    return Dataset(
        replace(record, step=steps.pop() if len(steps) == 1 else Step()), axis, labels=labels
    )


def _clocks(parts: list[Part], notes: list[str]) -> list[Clock]:
    """The parts' clocks; if none has one, their row numbers."""
    timeless = [part for part in parts if part.clock is None]
    if not timeless:
        return [part.clock for part in parts if part.clock]
    if len(timeless) < len(parts):
        raise InputError(
            f"{timeless[0].table.source} has no time column to join on. "
            "Name one with --time, or give --time none to pair the rows in order."
        )
    if len(parts) > 1:
        loose.check_lengths(
            [next(iter(part.series)) for part in parts], [part.rows for part in parts]
        )
        notes.append("There is no time column, so the series are paired row by row.")
    clocks = []
    for part in parts:
        times = np.zeros(len(part.table))
        times[part.rows] = np.arange(1, len(part.rows) + 1)
        clocks.append(Clock(_ROWS, times, ()))
    return clocks


def _usual_gap(replicates: list[list[Samples]]) -> float:
    """The median step of the replicates' slowest series, the longer replicates counting more."""
    gaps = [max(typical_gap(part.times) for part in parts) for parts in replicates]
    weights = [min(len(parts[0].times), 20) for parts in replicates]
    return float(np.median(np.repeat(gaps, weights)))


def _between(samples: Samples, axis: Axis, options: Reading) -> Samples:
    inside = axis.within(samples.times, options.get("start"), options.get("end"))
    if not inside.any():
        first, last = (axis.spell(edge(samples.times)) for edge in (np.nanmin, np.nanmax))
        raise InputError(
            f"{samples.names[0]} runs from {first} to {last}, all outside --from and --to (start, end). Widen them."
        )
    return samples.take(inside)


def _replicates(samples: Samples, runs: Labels | None) -> dict[Any, Samples]:
    if runs is None:
        return {None: samples}
    own = replace(runs, codes=runs.codes[samples.rows])
    return {label: samples.take(rows) for label, rows in own.rows().items()}


def _end_to_end(replicates: list[Samples], names: list[str], axis: Axis) -> Record:
    """The replicates in one record, with a spacer between each two."""
    first = replicates[0]
    if len(replicates) == 1 and first.names == names:
        return Record(
            tuple(names),
            np.ascontiguousarray(first.values),
            first.rows,
            np.zeros_like(first.rows),
            stamps=axis.stamps(first.times),
        )
    length = sum(len(run.times) + 1 for run in replicates) - 1
    values, times = np.full((len(names), length), np.nan), np.full(length, np.nan)
    rows, runs = np.full(length, -1), np.full(length, -1)
    place, start = {name: i for i, name in enumerate(names)}, 0
    for number, run in enumerate(replicates):
        span = slice(start, start + len(run.times))
        values[[place[name] for name in run.names], span] = run.values
        times[span], rows[span], runs[span], start = run.times, run.rows, number, span.stop + 1
    return Record(tuple(names), values, rows, runs, stamps=axis.stamps(times))
