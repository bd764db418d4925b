"""Delimited and space-aligned text to a table."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections import Counter

from whodrives.errors import InputError
from whodrives.files.cells import COMMENT, MISSING, VALUES, Row, is_comment, kind_of, spread
from whodrives.files.layout import Layout, find_end, find_layout
from whodrives.files.limits import check_shape
from whodrives.files.numbers import decimal_mark
from whodrives.files.options import Reading
from whodrives.files.table import Table, from_columns, from_rows, note_skipped

_SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",", _SPACES)
_USUAL_MARK = {",": ".", ";": ","}
_WORD = re.compile(r'"[^"]*"|\S+?(?=(?<=\d)-\d+\.\d|\s|$)')
"""A cell between spaces. Fixed-width numbers can touch: 0.7-999.9-999.9."""
_PHRASE = re.compile(r"\S+(?: [^\s\d-]\S*)*")
_SMALL = 200_000
"""Up to this many characters, splitting the lines here is quicker than importing pandas."""


def read_text(source: str, text: str, options: Reading) -> Table:
    """The table in a text."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    head = _first_lines(text)
    separator = _find_separator(head, options.get("decimal"))
    try:
        if len(text) > _SMALL and (table := _read_in_bulk(source, text, head, separator, options)):
            return table
        rows = _split(text.split("\n"), separator)
    except csv.Error:
        raise InputError(
            f'{source} has a quotation mark (") that is never closed. Remove it.'
        ) from None
    layout = find_layout(rows, exact=separator == _SPACES)
    if layout is None:
        raise InputError(f"{source} has no rows of numbers. Give a table with a series per column.")
    if separator == "," and layout.header is not None and not options.get("decimal"):
        _refuse_bare_decimal_commas(source, rows[layout.header], rows[layout.start])
    return from_rows(source, rows, layout, options, _USUAL_MARK.get(separator))


def _first_lines(text: str) -> list[str]:
    """Enough lines to hold any preamble and some data."""
    if len(text) <= _SMALL:
        return text.split("\n")
    end = 0
    for count in range(1000):
        if (count >= 12 and end > _SMALL // 2) or not (following := text.find("\n", end) + 1):
            break
        end = following
    return text[: end - 1].split("\n")


def _find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator that makes numbers and dates of the most text, in rows of one width."""
    lines = [line for line in lines if re.search(r"\d", line) and not COMMENT.match(line)]
    sample = [lines[i] for i in spread(len(lines), 12)]

    def explained(separator: str) -> int:
        by_width: Counter[int] = Counter()
        for line in sample:
            row = _split_line(line[:2000], separator)
            if len(row) > 1 or separator == _SPACES:
                values = (cell.strip() for cell in row[:40] if kind_of(cell) in VALUES)
                by_width[min(len(row), 40)] += sum(len(cell) + 1 for cell in values)
        return max(by_width.values(), default=0)

    quoted = any('"' in line for line in sample)
    return max((s for s in _SEPARATORS if s != decimal or quoted), key=explained)


def _split_line(line: str, separator: str) -> Row:
    if separator == _SPACES:
        return [word.strip('"') for word in _WORD.findall(line)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _split(lines: list[str], separator: str) -> list[Row]:
    if separator == _SPACES:
        return _split_at_spaces(lines)
    # A lone quotation mark in a comment must not swallow the lines below it.
    tidy = (line.replace('"', "") if line[:1] in "#%" else line for line in lines)
    ended = (line + "\n" if line.strip() else "" for line in [*tidy, "end"])
    *rows, last = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    if last != ["end"]:
        raise csv.Error
    return rows


def _split_at_spaces(lines: list[str]) -> list[Row]:
    """Rows of words. In a row with too few or too many, position says which column is meant."""
    rows = [_split_line(line, _SPACES) for line in lines]
    layout = find_layout(rows, exact=True)
    if layout is None:
        return rows
    full = [
        line
        for line, row in zip(lines[: layout.start + 50], rows, strict=False)
        if layout.pattern.fits(row)
    ]
    spans = zip(*([word.span() for word in _WORD.finditer(line)] for line in full), strict=True)
    extents = [(min(span)[0], max(end for _, end in span)) for span in spans]
    for i, row in enumerate(rows):
        if (
            i < layout.start
            and i != layout.header
            and not all(kind_of(cell) in VALUES for cell in row)
        ) or (i > layout.start and 1 < len(row) < len(extents) and not is_comment(row)):
            rows[i] = _by_position(lines[i], extents) or row
    return rows


def _by_position(line: str, extents: list[tuple[int, int]]) -> Row | None:
    """The line's phrases under the columns that they overlap, if each has one to itself."""
    mark = COMMENT.match(line)
    cells = [""] * len(extents)
    for phrase in _PHRASE.finditer(line, mark.end() if mark else 0):
        under = [i for i, (a, b) in enumerate(extents) if a < phrase.end() and phrase.start() < b]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = phrase[0]
    return ["#", *cells] if mark else cells


def _refuse_bare_decimal_commas(source: str, header: Row, first: Row) -> None:
    if len(header) == 1 and len(first) == 2 and first[1].isdecimal() and "." not in first[0]:
        raise InputError(
            f"{source} has one heading above rows such as {','.join(first)!r}. "
            'Give --decimal "," if that is one number, or --decimal "." if it is two.'
        )


def _read_in_bulk(
    source: str, text: str, head: list[str], separator: str, options: Reading
) -> Table | None:
    """A long table through pandas' parser, or None if it is too irregular for that."""
    tail = text[-max(_SMALL // 10, 4 * len(head[-1])) :].split("\n")[1:][-100:]
    try:
        above, below = _split(head, separator), [_split_line(line, separator) for line in tail]
    except csv.Error:
        return None
    layout = find_layout(above, exact=separator == _SPACES)
    if layout is None or len(above) != len(head) or "sheet" in options:
        return None
    if separator == "," and layout.header is not None and not options.get("decimal"):
        _refuse_bare_decimal_commas(source, above[layout.header], above[layout.start])
    end = find_end(below, layout.pattern)
    first = sum(len(line) + 1 for line in head[: layout.start])
    body = text[first : len(text) - sum(len(line) + 1 for line in tail[end:])].encode()
    check_shape(source, body.count(b"\n") + 1, len(layout.names))
    cells = (cell for row in above[layout.start :][:50] for cell in row[:40])
    mark = options.get("decimal") or decimal_mark(cells)
    columns = _parse_body(body, separator, layout, mark or ".") if end else None
    if columns is None:
        return None
    table = from_columns(source, layout.names, columns, options, mark or _USUAL_MARK.get(separator))
    note_skipped(table, layout, above[: layout.start], below[end:])
    return table


def _parse_body(body: bytes, separator: str, layout: Layout, mark: str) -> list[object] | None:
    import pandas as pd

    from whodrives.files.frames import frame_columns

    if b"\n#" in body or b"\n%" in body:
        return None
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if separator == _SPACES else separator,
                header=None,
                decimal=mark,
                skipinitialspace=True,
                na_values=MISSING,
            )
    except ValueError:
        return None
    ragged = layout.pattern.exact and frame.iloc[:, -1].hasnans
    return None if ragged or frame.shape[1] != len(layout.names) else frame_columns(frame, mark)
