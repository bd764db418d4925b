"""A table sorted out into its time, its labels and its series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whodrives import wording
from whodrives.arrays import Ints
from whodrives.errors import InputError
from whodrives.io.columns import labels
from whodrives.io.columns.clocks import Clock, clock_of, find_clocks, set_clocks
from whodrives.io.columns.labels import Labels, labels_in, records_of
from whodrives.io.columns.timelike import never_turns, time_words
from whodrives.io.names import distinct, find, is_unnamed, listed, match
from whodrives.io.options import Job, Reading, group_columns
from whodrives.io.table import Table


@dataclass(frozen=True, eq=False)
class Part:
    """Series of one table that share their rows and their clock."""

    table: Table
    series: dict[str, str]
    """The table's column behind each series."""
    rows: Ints
    clock: Clock | None
    runs: list[Labels]
    """The columns that label replicates, outermost first."""
    label: str = ""
    """In long format, the label of these rows."""

    def pick(self, column: Any) -> Any:
        """This part's rows of a column."""
        return column if len(self.rows) == len(column) else column[self.rows]

    def replicates(self, rows: Ints) -> dict[tuple[Any, ...], Any]:
        """Under the labels of each replicate, its places among these rows."""
        if not self.runs:
            return {(): np.ones(len(rows), dtype=bool)}
        groups = pd.Series(rows).groupby(records_of(self.table, self.runs)[rows]).indices.values()
        return {tuple(r.values[r.codes[rows[own[0]]]] for r in self.runs): own for own in groups}


class _Roles(NamedTuple):
    """What each column of a table is."""

    clocks: list[Clock]
    runs: list[Labels]
    wide: list[Labels]
    series: list[str]
    unused: list[str]


def split_table(table: Table, others: list[Table], job: Job) -> list[Part]:
    """The table's series, in a part per clock and, in long format, per label."""
    job = replace(job, options=_for_this_table(table, others, job.options))
    matches = {match(item, table.columns) for item in job.options.get("columns") or ()}
    asked = {name for name in matches if name and name not in table.index}
    roles = _find_roles(table, others, job, asked)
    job.notes.extend(_describe(table, roles, guessed="columns" not in job.options))
    clocks = set_clocks(table, roles.clocks, records_of(table, roles.runs + roles.wide), job)
    by_clock: dict[Clock | None, dict[str, str]] = {}
    for name in roles.series:
        by_clock.setdefault(clock_of(name, clocks, table), {})[name] = name
    rows = np.arange(len(table))
    parts = [Part(table, series, rows, clock, roles.runs) for clock, series in by_clock.items()]
    return (
        _widen(parts, roles.wide[0], _value_columns(roles.series, asked)) if roles.wide else parts
    )


def _for_this_table(table: Table, others: list[Table], options: Reading) -> Reading:
    """Among several files, an option that names a column applies to those that have it."""
    own = options.copy()
    named = {"time": options.get("time"), "wide": options.get("wide")}
    for key, wanted in (named | {"group": next(iter(group_columns(options)), None)}).items():
        elsewhere = wanted is not None and any(match(wanted, other.columns) for other in others)
        if elsewhere and not match(wanted, table.columns):
            del own[key]  # type: ignore[misc]
    return own


def _find_roles(table: Table, others: list[Table], job: Job, asked: set[str]) -> _Roles:
    runs, wide = _given_labels(table, job.options)
    taken, grouped = {level.name for level in runs + wide}, bool(runs)
    clocks, unused = find_clocks(table, job.options, asked | taken)
    unused = [name for name in unused if not (job.as_given and is_unnamed(name))]
    conditions = labels_in(table, by) if (by := job.by and match(job.by, table.columns)) else None
    if conditions and len(conditions.values) > len(table) / 2:
        raise InputError(
            f"{by} differs in most rows, so it is a measurement and no condition. Sort it into a "
            "few classes and split by those, or allow for it with --given."
        )
    taken.update(unused, [by] if by else (), *(clock.columns for clock in clocks))
    times = clocks[0].times if clocks else None
    found = [] if runs and wide else labels.find_labels(table, times, runs + wide, taken | asked)
    if conditions and labels.marks_records(table, conditions, times, runs + wide + found):
        runs = [conditions, *runs]
        found = found or labels.find_labels(table, times, runs + wide, taken | asked)
    taken.update(table.index, (level.name for level in found))

    series = [name for name in table.of_kind("f") if name not in taken]
    if (levels := found or runs or wide) and not job.as_given:
        fixed = labels.fixed_within(table, [name for name in series if name not in asked], levels)
        series, unused = [name for name in series if name not in fixed], unused + fixed
    if not series:
        raise InputError(
            f"{table.source} has no columns of numbers to analyse among {listed(table.columns)}. "
            "Add a column per series, or name one with --columns."
        )
    for level in found:
        if wide or (grouped and labels.names_trials(level.name)):
            runs = [*runs, level]
        elif grouped or _is_long(level, _value_columns(series, asked), others, job.options):
            wide = [level]
        else:
            runs = [*runs, _surely_replicates(level, table)]
    return _Roles(
        clocks, runs, wide, series, unused + [n for n in table.of_kind("O") if n not in taken]
    )


def _given_labels(table: Table, options: Reading) -> tuple[list[Labels], list[Labels]]:
    """The replicates and the variables, as far as the user named them."""

    def named(wanted: Iterable[object]) -> list[Labels]:
        return [labels_in(table, find(one, table.columns, table.source)) for one in wanted]

    wide = named([options["wide"]] if "wide" in options else [])
    if (groups := options.get("groups")) is not None:
        return [labels.as_labels("group", groups, len(table))], wide
    # A panel's index is the replicate, then the time.
    outer = [] if wide else table.index[:-1][:1]
    panel = [name for name in outer if not (name in table.of_kind("M") or time_words(name))]
    return named(dict.fromkeys(group_columns(options) or table.replicates or panel)), wide


def _value_columns(series: list[str], asked: set[str]) -> list[str]:
    """The columns that hold the values, if the table is in long format."""
    named = [name for name in series if name in asked]
    return named or [name for name in series if name.lower() in ("value", "obs_value")] or series


def _is_long(level: Labels, values: list[str], others: list[Table], options: Reading) -> bool:
    """Whether the labels name variables rather than replicates."""
    if len(values) == 1 and not any(level.name in other.columns for other in others):
        return True
    starts = tuple(f"{label} ".casefold() for label in level.values)
    wanted = [item for item in options.get("columns") or () if not match(item, values)]
    return any(f"{item} ".casefold().startswith(starts) for item in wanted)


def _surely_replicates(level: Labels, table: Table) -> Labels:
    """Labels that take turns could also be variables, or the seasons within each year."""
    if (
        labels.are_blocks(level.codes)
        or level.name in table.index
        or labels.names_replicates(level.name)
    ):
        return level
    raise InputError(
        f"{table.source} has duplicate times, one for each {level.name}. Give --group "
        f"{level.name!r} to pool them as replicates, --wide {level.name!r} to make separate "
        "series of them, or --time none to keep the order of the rows. If it is a part of the "
        "time, write both in one column, like 2024-01-31 15:00."
    )


def _widen(parts: list[Part], level: Labels, values: list[str]) -> list[Part]:
    """A part per label, its series named "Chicago", or "Chicago rain" if it has several."""
    widened = []
    groups = pd.Series(level.codes).groupby(level.codes).indices.values()
    for label, rows in zip(distinct(level.values), groups, strict=True):
        for part in parts:
            columns = [name for name in part.series if name in values]
            series = {label if len(values) == 1 else f"{label} {name}": name for name in columns}
            widened += [replace(part, series=series, rows=rows, label=label)] if series else []
    return widened


def _describe(table: Table, roles: _Roles, guessed: bool) -> Iterator[str]:
    if roles.clocks and not table.index:
        columns = listed(name for clock in roles.clocks for name in clock.columns)
        past = ", which counts into the past" if roles.clocks[0].axis.backwards else ""
        yield f"Time in {table.source} is {columns}{past}."
    if not roles.clocks and guessed and never_turns(table.columns[first := roles.series[0]]):
        yield f"{first} never turns, and is read as a series. If it is the time, give --time."
    if roles.unused and guessed:
        yield wording.naming(
            "Left out as text, labels, counters or other forms of time: {}.", roles.unused
        )
    for level in roles.wide:
        yield wording.naming(
            "Each {} has its own series: {}.", [level.name], [*map(str, level.values)]
        )
    if names := wording.listing([level.name for level in roles.runs]):
        replicates = wording.count(records_of(table, roles.runs).max() + 1, "replicate")
        yield f"Pooled {replicates}, one per {names}."
