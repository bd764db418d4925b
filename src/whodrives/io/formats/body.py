"""The rows under a header, less comments, footers and further tables."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whodrives import wording
from whodrives.errors import InputError
from whodrives.io.formats.cells import VALUES, Row, is_comment, kind_of
from whodrives.io.formats.frames import from_named
from whodrives.io.formats.layout import Layout
from whodrives.io.names import find
from whodrives.io.table import Table, Text
from whodrives.io.timegrid.zones import zone_in_heading

_STATED_ZONE = re.compile(r"\b(?:time[ _]?zone|times are in)\b(.*)", re.IGNORECASE)


class Body:
    """Everything from the first row of data to the end, as a column for each heading."""

    def __init__(self, regular: list[Text], odd: dict[int, Row], layout: Layout) -> None:
        """The `odd` rows came one by one. They are padded or cut, and go back in their places."""
        count = len(regular[0]) if regular else 0
        blank = (pa.chunked_array([pa.repeat("", count)]) for _ in layout.names[len(regular) :])
        self.columns, self.odd, self.layout = [*regular, *blank], odd, layout
        if odd:
            order = np.argsort(np.r_[np.delete(np.arange(count + len(odd)), list(odd)), list(odd)])
            for i, column in enumerate(self.columns):
                cells = pa.array([row[i] if i < len(row) else "" for row in odd.values()])
                self.columns[i] = pa.chunked_array([*column.chunks, cells]).take(order)

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, i: int) -> Row:
        return self.odd[i] if i in self.odd else [c[i].as_py().strip(' "') for c in self.columns]

    def end_of_data(self, start: int, stop: int) -> int:
        """Where the footer of these rows begins."""
        last = (i for i in range(stop, start, -1) if self.layout.pattern.ends(self.row(i - 1)))
        return next(last, start)

    def count_filled(self, start: int, stop: int) -> int:
        return sum(any(self.row(i)) for i in range(start, stop))


def to_table(source: str, body: Body, rows: list[Row], wanted: object, marks: set[str]) -> Table:
    """The first table, or the `wanted` one, below these first `rows`. `marks` start comments."""
    layout = body.layout
    header = [] if layout.header is None else [cell.strip(' "') for cell in rows[layout.header]]
    suspects = _suspects(body, header, marks)
    repeats = [i for i in suspects if header and [c.strip() for c in body.row(i)] == header]
    # A new title above a repeated header starts a table. Without one, the header is just a break.
    titled = [i for i in repeats if body.count_filled(body.end_of_data(0, i), i)]
    edges = pairwise([-1, *titled, len(body)])
    spans = [range(top + 1, body.end_of_data(top + 1, bottom)) for top, bottom in edges]
    tables = {str(number): span for number, span in enumerate(spans, 1) if span}
    if not tables:
        raise InputError(f"{source} has a header but no rows of data. Check the export.")
    span = tables[chosen := find(wanted or 1, tables, source, "table")]
    others = sorted(set(suspects).difference(repeats))
    skipped = [i for i in others if i in span and _is_skipped(source, body.row(i), layout)]
    columns = [column[span.start : span.stop] for column in body.columns]
    if skipped or repeats:
        places = np.setdiff1d(span, skipped)
        kept = pa.array(places, mask=np.isin(places, repeats))
        columns = [column.take(kept).fill_null("") for column in body.columns]
    table = from_named(source, list(zip(layout.names, columns, strict=True)))
    titles = (_STATED_ZONE.search(" ".join(row)) for row in rows[: layout.header or 0])
    table.zone = next((zone_in_heading(found[1]) for found in titles if found), "")
    above = sum(map(any, rows[: layout.start])) - (layout.header is not None)
    if len(tables) > 1:
        table.notes.append(f"Read table {chosen} of {len(tables)} in {source}; --sheet picks one.")
    elif any(counts := (above, body.count_filled(span.stop, len(body)))):
        sides = zip(counts, ("above", "below"), strict=True)
        lines = " and ".join(f"{wording.count(n, 'line')} {side}" for n, side in sides if n)
        table.notes.append(f"Skipped {lines} the data in {source}.")
    return table


def _suspects(body: Body, header: Row, marks: set[str]) -> list[int]:
    """The rows that may be no data: odd ones, and those that start like a comment or the header."""
    masks = [pc.starts_with(body.columns[0], mark) for mark in marks]
    named = [(column, name) for column, name in zip(body.columns, header, strict=False) if name]
    masks += [pc.equal(column, name) for column, name in named[:1]]
    return sorted(set(body.odd).union(*(pc.indices_nonzero(mask).to_pylist() for mask in masks)))


def _is_skipped(source: str, row: Row, layout: Layout) -> bool:
    """Whether a row is a comment or a blank line. A value that has no column is an error."""
    width = len(layout.names)
    if is_comment(row) or (len(row) < min(width, 2) and not any(row)):
        return True
    uncertain = row if layout.pattern.exact and len(row) != width else row[width:]
    if any(kind_of(cell) in VALUES for cell in uncertain):
        raise InputError(
            f"{source} has {width} columns, but the row {' '.join(row)[:60]!r} has {len(row)} "
            "cells. Give each row one cell per column, with NA for a missing value."
        )
    return False
