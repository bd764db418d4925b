"""The series that the user asked for, without missing-value codes and constant columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from whodrives.arrays import Floats
from whodrives.errors import InputError
from whodrives.files import loose
from whodrives.files.names import counted, is_unnamed, listed, locate, match, not_found
from whodrives.files.options import Reading
from whodrives.files.parts import Part
from whodrives.files.samples import Samples
from whodrives.files.table import Table
from whodrives.series.missing import erase_codes


def by_name(tables: list[Table], options: Reading) -> Reading:
    """The options with the columns of a lone table spelled as it does, and positions resolved."""
    if len(tables) > 1 or "columns" not in options:
        return options
    return options | {
        "columns": [locate(item, tables[0].columns) or item for item in options["columns"] or ()]
    }


def select(
    parts: list[Part], tables: list[Table], options: Reading
) -> tuple[list[Part], list[str]]:
    """The parts with only the series that `columns` names, and those names in order."""
    names = {name: column for part in parts for name, column in part.series.items()}
    if "columns" not in options:
        return parts, list(names)
    # In long format, a column's name only says which values the labels' series take.
    widened = dict.fromkeys(
        column for name, column in names.items() if name != column and column not in names
    )
    chosen: dict[str, None] = {}
    for item in options["columns"] or ():
        if found := [name] if (name := match(item, names)) else _labelled(item, names):
            chosen |= dict.fromkeys(found)
        elif not match(item, widened):
            raise _no_such_series(item, tables, list(names))
    chosen = chosen or dict.fromkeys(
        name
        for name, column in names.items()
        if any(match(item, [column]) for item in options["columns"] or ())
    )
    kept = [
        replace(part, series={n: c for n, c in part.series.items() if n in chosen})
        for part in parts
    ]
    return [part for part in kept if part.series], list(chosen)


def clean_samples(
    parts: list[Part], options: Reading, as_given: bool, notes: list[str]
) -> dict[Part, Samples]:
    """Each part's values in the order of its rows, as yet without times."""
    cleaned, constant = {}, []
    for part in parts:
        names, values = list(part.series), part.values()
        notes += [part.table.remarks[c] for c in part.series.values() if c in part.table.remarks]
        notes += _erase_given_codes(values, options)
        loose.refuse_infinities(names, values, part.rows)
        if not as_given:
            notes += erase_codes(names, values)
            if "columns" in options:
                loose.require_varying(names, values)
            elif not (varies := loose.varying(values)).all():
                constant += [
                    n for n, row in zip(names, values, strict=True) if _is_worth_naming(n, row)
                ]
                names, values = (
                    [name for name, kept in zip(names, varies, strict=True) if kept],
                    values[varies],
                )
        if names:
            cleaned[part] = Samples(names, values, np.empty(0), part.rows)
    if not cleaned:
        raise InputError(
            f"Every series is constant or empty: {listed(constant)}. Give series that vary."
        )
    notes += [loose.constant_note(constant)] if constant else []
    return cleaned


def _is_worth_naming(name: str, values: Floats) -> bool:
    """Whether a series is constant or empty, and not just a separator at the end of each line."""
    return not loose.varying(values[None])[0] and not (is_unnamed(name) and np.isnan(values).all())


def _labelled(item: object, names: dict[str, str]) -> list[str]:
    """The series of one label in long format: "Chicago" stands for "Chicago rain" and the like."""
    return [
        name for name, column in names.items() if name.casefold() == f"{item} {column}".casefold()
    ]


def _no_such_series(item: object, tables: list[Table], names: list[str]) -> InputError:
    for table in tables:
        if name := match(item, table.columns):
            return InputError(
                f"{name} in {table.source} holds times, labels or text, not a series. Choose from: {listed(names, 12)}."
            )
    return not_found(item, names, listed(table.source for table in tables), "column")


def _erase_given_codes(values: Floats, options: Reading) -> list[str]:
    codes = []
    for code in options.get("missing") or ():
        try:
            codes.append(float(code))
        except ValueError:
            continue  # Text among numbers is missing anyway.
    if not codes or not (coded := np.isin(values, codes)).any():
        return []
    values[coded] = np.nan
    return [
        f"{counted(coded.sum(), 'value')} of {listed(f'{code:g}' for code in codes)} read as missing."
    ]
