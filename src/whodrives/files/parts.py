"""A table sorted out into its time, its labels and its series."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.files.axis import Clock
from whodrives.files.clocks import clock_of, find_clocks
from whodrives.files.labels import Labels, find_labels
from whodrives.files.names import counted, distinct, find, is_unnamed, listed, match
from whodrives.files.options import Reading
from whodrives.files.table import Table


@dataclass(frozen=True, eq=False)
class Part:
    """Series of one table that share their rows and their clock."""

    table: Table
    series: dict[str, str]
    """The table's column behind each series."""
    rows: Ints
    clock: Clock | None
    runs: Labels | None

    def values(self) -> Floats:
        """A fresh array of (series, row)."""
        return np.array([self.pick(self.table.columns[name]) for name in self.series.values()])

    def pick(self, column: Floats) -> Floats:
        """This part's rows of a column."""
        return column if len(self.rows) == len(column) else column[self.rows]


def split_table(
    table: Table, options: Reading, others: list[Table], notes: list[str], as_given: bool
) -> list[Part]:
    """The table's series, in a part per clock and, in long format, per variable."""
    wanted = options.get("columns") or ()
    asked = {
        name for item in wanted if (name := match(item, table.columns)) and name not in table.index
    }
    runs, wide = _given_labels(table, options, others)
    given = {labels.name for labels in (runs, wide) if labels}
    clocks, echoes = find_clocks(table, _own_time(table, options, others), asked | given)
    echoes = [name for name in echoes if not (as_given and is_unnamed(name))]
    taken = {*given, *echoes, *(name for clock in clocks for name in clock.columns)}
    found = (
        None
        if runs and wide
        else find_labels(table, clocks[0].times if clocks else None, runs or wide, taken | asked)
    )
    taken |= {*table.index, *([found.name] if found else [])}
    series = [name for name in table.of_kind("f") if name not in taken]
    if (labels := found or runs or wide) and not as_given:
        echoes += (
            fixed := [
                n for n in series if n not in asked and not labels.varies_within(table.columns[n])
            ]
        )
        series = [name for name in series if name not in fixed]
    if not series:
        raise _no_series(table, clocks)
    if found and not wide and (runs or _is_long(found, asked or series, options, others)):
        wide = found
    elif found:
        runs = found
    notes += _describe(table, clocks, [] if wanted else echoes, taken, runs, wide)
    by_clock: dict[Clock | None, dict[str, str]] = {}
    for name in series:
        by_clock.setdefault(clock_of(name, clocks, table) if clocks else None, {})[name] = name
    parts = [
        Part(table, names, np.arange(len(table)), clock, runs) for clock, names in by_clock.items()
    ]
    return _widen(parts, wide, asked) if wide else parts


def name_apart(parts: list[Part]) -> list[Part]:
    """Series that would share a name, or have none, take that of their file."""
    owners: dict[str, int] = {}
    for part in parts:
        for name in part.series:
            owners[name] = owners.get(name, 0) + 1
    taken: set[str] = set()

    def renamed(name: str, part: Part) -> str:
        if owners[name] > 1 or (is_unnamed(name) and len(part.series) == 1 < len(parts)):
            stem = PurePath(part.table.source).stem
            name = stem if len(part.series) == 1 else f"{stem} {name}"
        *_, name = distinct([*taken, name]) if name in taken else [name]
        taken.add(name)
        return name

    return [
        replace(p, series={renamed(name, p): column for name, column in p.series.items()})
        for p in parts
    ]


def _own_time(table: Table, options: Reading, others: list[Table]) -> Reading:
    """Among several files, --time applies to those that have such a column."""
    time = options.get("time")
    if (
        time is not None
        and not match(time, table.columns)
        and any(match(time, t.columns) for t in others)
    ):
        return options | {"time": None}
    return options


def _given_labels(
    table: Table, options: Reading, others: list[Table]
) -> tuple[Labels | None, Labels | None]:
    """The replicates and the variables, as far as the user named them."""

    def labels(wanted: object) -> Labels | None:
        elsewhere = any(match(wanted, other.columns) for other in others)
        if wanted is None or (elsewhere and not match(wanted, table.columns)):
            return None
        name = find(wanted, table.columns, table.source)
        return Labels.in_column(table, name)

    if (groups := options.get("groups")) is not None:
        return Labels.of("group", groups, len(table)), labels(options.get("wide"))
    # A panel's index is the replicate, then the time.
    panel = table.index[0] if len(table.index) > 1 and "wide" not in options else None
    if panel and (table.columns[panel].dtype.kind == "M" or {"time", "year"} & {panel.lower()}):
        panel = None
    return labels(options.get("group", panel)), labels(options.get("wide"))


def _is_long(
    labels: Labels, series: set[str] | list[str], options: Reading, others: list[Table]
) -> bool:
    """Whether the labels name variables rather than replicates."""
    spelled = [str(label) for label in labels.values]
    names = dict.fromkeys(
        [*spelled, *(f"{label} {name}" for label in spelled[:1000] for name in list(series)[:100])]
    )
    if any(match(item, names) for item in options.get("columns") or ()):
        return True
    return len(series) == 1 and not any(labels.name in other.columns for other in others)


def _widen(parts: list[Part], labels: Labels, asked: set[str]) -> list[Part]:
    """A part per label, its series named "Chicago", or "Chicago rain" if there are several."""
    kept = [name for part in parts for name in part.series if name in asked or not asked]
    return [
        replace(part, rows=rows, series=series)
        for label, rows in zip(distinct(labels.values), labels.rows().values(), strict=True)
        for part in parts
        if (
            series := {
                label if len(kept) == 1 else f"{label} {name}": name
                for name in part.series
                if name in kept
            }
        )
    ]


def _describe(
    table: Table,
    clocks: list[Clock],
    echoes: list[str],
    taken: set[str],
    runs: Labels | None,
    wide: Labels | None,
) -> list[str]:
    notes = []
    if clocks and not table.index:
        past = ", which counts into the past" if clocks[0].axis.backwards else ""
        columns = listed(name for clock in clocks for name in clock.columns)
        notes.append(f"Time in {table.source} is {columns}{past}.")
    if unused := echoes + [name for name in table.of_kind("O") if name not in taken]:
        notes.append(
            f"Left out as text, counters, labels or other forms of time: {listed(unused)}."
        )
    if wide:
        notes.append(f"Each {wide.name} is a series of its own: {listed(wide.values)}.")
    if runs:
        notes.append(f"Pooled {counted(len(runs.values), 'replicate')}, one per {runs.name}.")
    return notes


def _no_series(table: Table, clocks: list[Clock]) -> InputError:
    remedy = "Name one with --columns, or add one" if clocks else "Add a column per series"
    return InputError(
        f"{table.source} has no columns of numbers to analyse among {listed(table.columns)}. {remedy}."
    )
