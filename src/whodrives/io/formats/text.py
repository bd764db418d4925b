"""Delimited and space-aligned text to a table. Its top shows the layout of the rest."""

import re
from collections import Counter
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from ftfy import guess_bytes

from whodrives.errors import InputError
from whodrives.io.formats.body import Body, to_table
from whodrives.io.formats.cells import COMMENT, VALUES, Row, is_comment, kind_of, spread
from whodrives.io.formats.layout import LOOKED_AT, Layout, find_layout
from whodrives.io.limits import check_shape
from whodrives.io.options import Reading
from whodrives.io.table import Table, Text

_SPACES = " "
"""The separator that stands for any run of spaces and tabs."""
_SEPARATORS = ("\t", ";", "|", ",", _SPACES)
_USUAL_MARK = {",": ".", ";": ","}
_TOP = re.compile(rb"(?:#[^\n]*\n)*(?:[^\r\n]*(?:\r\n?|\n|\Z)){12}.{0,60000}[^\r\n]*", re.DOTALL)
"""Enough whole lines to hold any preamble and some data."""
_NOT_TEXT = re.compile(rb"(?:[^\x00-\x08\x0e-\x19]{0,200}+[\x00-\x08\x0e-\x19]){8}")
"""A string of control characters, each close to the one before."""
_MAY_HOLD_DATA = re.compile(rf"(?!{COMMENT.pattern})\D*\d")
_BLOCK, _PER_COLUMN = 1 << 19, 1 << 11
"""Arrow parses so many bytes at a time, and more for each column, since a row must fit."""
_LINE_END = "\x1e"
"""ASCII's record separator, which no table holds."""
Extents = list[tuple[int, int]]
"""Where on a line each column starts and ends."""

_WORD = re.compile(r'"[^"]*"|\S+?(?=(?<=\d)-\d+\.\d|\s|$)')
"""A word also ends where fixed-width numbers touch: 0.7-999.9-999.9."""
_PHRASE = re.compile(r"\S+(?: [^\s\d-]\S*)*")
_MEASURED_ROWS = 50


def read_text(source: str, data: memoryview, options: Reading) -> Table:
    """The table in the bytes of a text file. An open quotation raises `ArrowInvalid`."""
    data = _as_utf8(data)
    while data and data[-1] == 0x1A:  # DOS marked the end of a file.
        data = data[:-1]
    if not data or _NOT_TEXT.match(data) or not (top := _TOP.match(data)):
        raise InputError(f"{source} is not text or a known format. Save it as CSV.")
    pieces = (bytes(data[at : at + _BLOCK]) for at in range(0, len(data), _BLOCK))
    marks = {mark for piece in pieces for mark in '"#%/' if mark.encode() in piece}
    raw = top[0].splitlines(keepends=True)
    lines = [line.decode().rstrip("\r\n") for line in raw]
    separator = _find_separator(lines, options.get("decimal"))
    rows, starts = _split(lines, separator)
    extents = _align_headings(rows, lines) if separator == _SPACES else []
    if not (layout := find_layout(rows, exact=separator == _SPACES)):
        _check_quotes(data, rows[-1])
        raise InputError(
            f"{source} has no rows of numbers. Give a series per column, separated by commas, "
            "semicolons, tabs, bars or spaces."
        )
    check_shape(source, 1, len(layout.names))
    rest = pa.py_buffer(data).slice(sum(map(len, raw[: starts[layout.start]])))
    # In a lone column, a spreadsheet saves a missing value as a blank line.
    below = rows[layout.start :]
    gaps = len(layout.names) == 1 and 3 * below.count([]) < len(below)
    # R puts a single space between its cells, and quotes those that hold one.
    if separator == _SPACES and ('"' not in marks or re.search(rb"\t|  |^ | $", top[0], re.M)):
        body = _parse_aligned(rest, extents, layout, gaps)
    else:
        body = _parse_delimited(rest, separator, layout, gaps, quoted='"' in marks)
    _check_quotes(data, body.row(len(body) - 1))
    if separator == "," and "decimal" not in options and layout.header is not None:
        header, first = rows[layout.header], rows[layout.start]
        if len(header) == 1 and re.fullmatch(r"[^.,]*,\d+", ",".join(first)):
            raise InputError(
                f"{source} has one heading above rows such as {','.join(first)!r}. "
                'Give --decimal "," if that is one number, or --decimal "." if it is two.'
            )
    table = to_table(source, body, rows, options.get("sheet"), marks - {'"'})
    table.mark = _USUAL_MARK.get(separator)
    return table


def _as_utf8(data: memoryview) -> memoryview:
    """ftfy takes longer than parsing does, so it is not given the plain ASCII that ends a file."""
    lowest = np.minimum.reduceat(np.frombuffer(data, np.int8), range(0, len(data), _BLOCK))
    head = bytes(data[: _BLOCK * len(np.trim_zeros(lowest <= 0, "b"))])
    utf8 = guess_bytes(head)[0].lstrip("\ufeff").encode()
    return data if utf8 == head else memoryview(utf8 + data[len(head) :])


def _find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator that makes numbers and dates of the most text, in rows of one width."""
    data = list(filter(_MAY_HOLD_DATA.match, lines))
    sample = [data[i][: 50 * LOOKED_AT] for i in spread(len(data), 12)]
    closed = [line.replace('"', "") if line.count('"') % 2 else line for line in sample]

    def explained(separator: str) -> int:
        by_width: Counter[int] = Counter()
        for row in (whole[:LOOKED_AT] for whole in _split(closed, separator)[0]):
            if len(row) > 1 or separator == _SPACES:
                by_width[len(row)] += sum(len(c.strip()) + 1 for c in row if kind_of(c) in VALUES)
        return max(by_width.values(), default=0)

    quoted = any('"' in line for line in sample)
    candidates = [separator for separator in _SEPARATORS if separator != decimal or quoted]
    # Spaces may cut numbers out of any text, so a separator that the headings share comes first.
    headings = "" if re.search(r"\d", lines[0]) else lines[0]
    shared = (s for s in candidates[:-1] if s in headings and explained(s))
    if any({line.count(s) for line in sample} == {headings.count(s)} for s in shared):
        candidates.remove(_SPACES)
    return max(candidates, key=explained)


def _parse(data: Any, width: int, **dialect: Any) -> list[Text]:
    """The columns of CSV. Only a single thread knows the number of a row of another width."""
    names, threads = [str(n) for n in range(width)], "invalid_row_handler" not in dialect
    block = _BLOCK + _PER_COLUMN * width
    return pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(use_threads=threads, block_size=block, column_names=names),
        pyarrow.csv.ParseOptions(**dialect),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    ).columns


def _split(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """Lines as rows of any width, and the line on which each row starts.

    Arrow wants rows of one width, so it is given each cell on a line of its own.
    """
    if separator == _SPACES or not lines:
        return list(map(_split_line, lines)), list(range(len(lines)))
    # A lone quotation mark in a comment must not swallow the lines below it.
    tidy = (line.replace('"', "") if line[:1] in "#%" else line for line in lines)
    text = "".join(f"{line if line.strip() else ''}\r{_LINE_END}\r" for line in tidy)
    data = re.sub('\r +"', '\r"', text.replace(separator, "\r")).encode()
    (cells,) = _parse(
        data, 1, delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
    )
    spans = pc.count_substring(cells, _LINE_END).to_numpy().cumsum()
    ends = spans[pc.equal(cells, _LINE_END).to_numpy()]
    cells = pc.replace_substring(pc.utf8_ltrim(cells, " "), f"\r{_LINE_END}\r", "\n")
    cells = pc.replace_substring(cells, "\r", separator).to_pylist()
    rows = (list(row) for end, row in groupby(cells, _LINE_END.__eq__) if not end)
    return [[] if row == [""] else row for row in rows], [0, *ends]


def _parse_delimited(data: Any, separator: str, layout: Layout, gaps: bool, quoted: bool) -> Body:
    dialect = {"delimiter": separator, "newlines_in_values": quoted, "ignore_empty_lines": not gaps}
    with suppress(pa.ArrowInvalid):
        return Body(_parse(data, layout.pattern.width, **dialect), {}, layout)
    odd: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    columns = _parse(data, layout.pattern.width, **dialect, invalid_row_handler=set_aside)
    if len(rows := _split(list(odd.values()), separator)[0]) != len(odd):
        raise pa.ArrowInvalid
    return Body(columns, dict(zip(odd, rows, strict=True)), layout)


def _check_quotes(data: memoryview, last_row: Row) -> None:
    """An open quotation runs to the end of the file."""
    if any(re.search(r"[\r\n].", cell) for cell in last_row) and bytes(data).count(b'"') % 2:
        raise pa.ArrowInvalid


def _split_line(line: str) -> Row:
    return [word.strip('"') for word in _WORD.findall(line)]


def _align_headings(rows: list[Row], lines: list[str]) -> Extents:
    """Move the phrases above the data to the columns that they stand over, and say where."""
    if not (layout := find_layout(rows, exact=True)):
        return []
    top = zip(lines[: layout.start + _MEASURED_ROWS], rows, strict=False)
    spans = ([w.span() for w in _WORD.finditer(line)] for line, r in top if layout.pattern.fits(r))
    extents = [(min(s)[0], max(end for _, end in s)) for s in zip(*spans, strict=True)]
    for i, row in enumerate(rows):
        if i > layout.start:
            rows[i] = _mended(lines[i], row, extents)
        elif i not in (layout.header, layout.start) and any(kind_of(c) not in VALUES for c in row):
            rows[i] = _by_position(lines[i], extents) or row
    return extents


def _parse_aligned(data: pa.Buffer, extents: Extents, layout: Layout, gaps: bool) -> Body:
    """Columns that are set apart by spaces. In an irregular row, position tells the column."""
    text = data.to_pybytes().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten().cast(pa.string())
    lines = lines if gaps else lines.filter(pc.not_equal(pc.ascii_trim_whitespace(lines), ""))
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    regular = pc.list_value_length(words).to_numpy() == layout.pattern.width
    others = zip(np.flatnonzero(~regular).tolist(), lines.filter(~regular).to_pylist(), strict=True)
    words = pa.chunked_array([words.filter(regular)])
    columns = [pc.list_element(words, i) for i in range(layout.pattern.width)]
    odd = {i: _mended(line, _split_line(line), extents) for i, line in others}
    return Body(columns, odd, layout)


def _mended(line: str, row: Row, extents: Extents) -> Row:
    """A row with holes filled out, or without a remark at its end such as "Provisional"."""
    width = len(extents)
    if 1 < len(row) < width and not is_comment(row):
        return _by_position(line, extents) or row
    valued = [kind_of(cell) in VALUES for cell in row] if len(row) > width else [False]
    return row[:width] if valued[0] and valued[width - 1] and not any(valued[width:]) else row


def _by_position(line: str, extents: Extents) -> Row | None:
    """The line's phrases under the columns that they overlap, if each has one to itself."""
    mark = COMMENT.match(line)
    cells = [""] * len(extents)
    for phrase in _PHRASE.finditer(line, mark.end() if mark else 0):
        under = [i for i, (a, b) in enumerate(extents) if a < phrase.end() and phrase.start() < b]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = phrase[0]
    return ["#", *cells] if mark else cells
