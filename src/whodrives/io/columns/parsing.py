"""Each column of text as numbers, dates, times of day or words."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whodrives import wording
from whodrives.arrays import Floats
from whodrives.errors import InputError
from whodrives.io.columns.dates import parse_times
from whodrives.io.columns.timelike import time_words
from whodrives.io.formats.cells import MISSING, Kind, Row, kind_of, plain, spread
from whodrives.io.formats.layout import LOOKED_AT
from whodrives.io.names import listed, locate, match
from whodrives.io.options import Reading
from whodrives.io.table import Table, Text
from whodrives.io.timegrid.steps import FEWEST_SAMPLES
from whodrives.runtime.threads import run

_SAMPLED_CELLS = 50
_LONG = 50_000
"""Longer columns are worth a thread each."""
_FEW_WORDS = 3
"""Among numbers, so few different words are codes for "missing", however often they occur."""
_OPPOSITES = """
    true/false yes/no y/n t/f on/off open/closed open/close present/absent running/stopped
    active/inactive enabled/disabled occupied/vacant occupied/unoccupied ja/nein ja/nee ja/nej
    wahr/falsch an/aus ein/aus oui/non vrai/faux sí/no si/no sì/no verdadero/falso sim/não
"""
"""The words for 1 and 0. Others, such as high and low, more often label treatments."""
_FEW_OTHERS = 0.1
"""Beside two such words, this share of the cells may hold others, such as "unknown"."""
_UNIT = re.compile(r"[-+]?[\d.,]+([^\d.,].*)")
_LIMIT = re.compile(r"[<>≤≥]=?")
"""What marks a value as beyond the range of an assay or an instrument."""
_EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
"""1,234 and 1.234: a decimal mark to some and a thousands mark to others."""
_DECORATION = str.maketrans("dD", "ee", "$€£¥% '\u2019<>≤≥=*")
_OTHER = {".": ",", ",": "."}


def parse_columns(table: Table, options: Reading) -> Table:
    """The table, with its columns of text parsed."""
    texts = [name for name, column in table.columns.items() if not isinstance(column, np.ndarray)]
    rows = np.array(spread(min(len(table), _LONG), _SAMPLED_CELLS))
    samples = {name: table.columns[name][:_LONG].take(rows).to_pylist() for name in texts}
    timed = [name for name in texts if _are_times(samples[name])]
    # Dates that go unused need not be understood.
    needed = [*timed[:1], *filter(time_words, timed)]
    if "time" in options:
        needed = list(filter(None, [locate(options["time"], table.columns)]))
        timed += needed if "%" in (options.get("dates") or "") else []
    usual = (
        _decimal_mark(cell for name in texts[:LOOKED_AT] for cell in samples[name]) or table.mark
    )

    def parse(name: str) -> Any:
        if name in timed:
            try:
                times, table.zones[name] = parse_times(name, table.columns[name], options)
                return times
            except InputError:
                if name in needed:
                    raise
        plain = usual == "." and "," not in "".join(samples[name])
        own = options.get("decimal") or (None if plain else _decimal_mark(samples[name]))
        return _numbers_or_words(table, name, own or usual, options)

    parsed = run(parse, texts, None if len(table) > _LONG else 1, "Reading")
    table.columns.update(zip(texts, parsed, strict=True))
    return table


def _are_times(sample: Row) -> bool:
    if all(kind_of(cell) is Kind.NUMBER for cell in [*sample[:4], sample[-1]]):
        return False
    kinds = Counter(kind_of(cell.strip(' "')) for cell in sample)
    return kinds[Kind.DATE] > kinds[Kind.NUMBER] + kinds[Kind.TEXT]


def _numbers_or_words(table: Table, name: str, mark: str | None, options: Reading) -> Any:
    """The cells as numbers if most are, or if the others are a few codes; otherwise as words."""
    values, odd = _parse_numbers(name, table.columns[name], mark)
    given = {str(code) for code in options.get("missing") or ()}
    limits = {c: n for c, n in odd.items() if kind_of(c) is Kind.NUMBER and _LIMIT.match(c)}
    strays = {cell: n for cell, n in odd.items() if cell not in limits and cell not in given}
    numbers = values[~np.isnan(values)] if strays else values
    coded = len(strays) <= _FEW_WORDS and len(numbers) >= FEWEST_SAMPLES
    if sum(strays.values()) > len(numbers) and not (coded and len(set(numbers)) > _FEW_WORDS):
        units = {found[1] if (found := _UNIT.fullmatch(cell)) else "" for cell in strays}
        # A few amounts in one unit, such as doses, are labels.
        if len(units) == 1 and len(strays) >= FEWEST_SAMPLES and (unit := units.pop()):
            bare = pc.replace_substring(table.columns[name], unit, "")
            if not (parsed := _parse_numbers(name, bare, mark or _decimal_mark(strays)))[1]:
                return parsed[0]
        return _two_levels_or_words(table, name, options)
    if botched := [cell for cell in strays if cell[0].isdigit()]:
        table.unread[name] = botched[0]
    fates = {"read as missing": strays, "read as half a lower limit, or as an upper one": limits}
    for fate, cells in fates.items():
        if cells:
            count, examples = sum(cells.values()), listed((repr(c[:20]) for c in cells), most=3)
            remark = f" {name}: {wording.count(count, 'cell')} of text ({examples}) {fate}."
            table.remarks[name] = (table.remarks.get(name, "") + remark).strip()
    return values


def _two_levels_or_words(table: Table, name: str, options: Reading) -> Any:
    """Any two words may be labels, so they are a series only if opposite, or asked for."""
    cells = pc.utf8_trim(pc.utf8_trim_whitespace(table.columns[name]), '"')
    words, lower = cells.to_numpy(), pc.utf8_lower(cells).to_numpy()
    counts = Counter(cell for cell in lower if cell not in MISSING)
    levels = [pair.split("/") for pair in _OPPOSITES.split()]
    if len(counts) == 2 and any(match(one, [name]) for one in options.get("columns") or ()):
        levels.append([max(counts), min(counts)])
    for one, zero in levels:
        both = (counts[one] and counts[zero]) or one == "true"
        if both and counts[one] + counts[zero] > (1 - _FEW_OTHERS) * counts.total():
            table.words[name] = words
            table.remarks[name] = f"{name}: {one!r} is read as 1, and {zero!r} as 0."
            return np.select([lower == one, lower == zero], [1.0, 0.0], np.nan)
    return words


def _decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of these cells show beyond doubt, if any does."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        last = max(votes, key=cell.rfind)
        if last in cell and kind_of(cell) is Kind.NUMBER and not _EITHER.fullmatch(cell):
            votes[last if cell.count(last) == 1 else _OTHER[last]] += 1
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def _parse_numbers(name: str, cells: Text, mark: str | None) -> tuple[Floats, dict[str, int]]:
    """The cells as numbers; and the count of each limit, and of each word, which becomes NaN."""
    with suppress(pa.ArrowInvalid):
        if mark != ",":
            return cells.cast(pa.float64()).to_numpy(), {}
    cells = pc.ascii_trim(cells, ' "\t')
    with suppress(pa.ArrowInvalid):
        simple = pc.if_else(pc.is_in(cells, pa.array(["", "NA"])), "nan", cells)
        if mark == ",":
            simple = pc.replace_substring(pc.replace_substring(simple, ".", " "), ",", ".")
        return simple.cast(pa.float64()).to_numpy(), {}
    coded = cells.combine_chunks().dictionary_encode()
    spelled, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    numbers = [_parse_number(name, cell, mark) for cell in spelled]
    counted = zip(spelled, numbers, np.bincount(codes).tolist(), strict=True)
    odd = {cell: n for cell, number, n in counted if number is None or _LIMIT.match(cell)}
    return np.array(numbers, dtype=float)[codes], odd


def _parse_number(name: str, cell: str, mark: str | None) -> float | None:
    with suppress(ValueError):
        if mark != ",":
            return float(cell)
    if (kind := kind_of(cell)) is not Kind.NUMBER:
        return np.nan if kind is Kind.BLANK else None
    text = plain(cell).translate(_DECORATION)
    if mark is None and "," in text:
        raise InputError(
            f"In {name}, the comma in {cell!r} may mark decimals or thousands. "
            'Say which mark is the decimal one: --decimal "," or --decimal ".".'
        )
    if text.endswith(("-", ")")):
        text = "-" + text.strip("(-)")
    mark = _decimal_mark([text]) or mark or "."
    thousands = re.escape(_OTHER[mark])
    text = re.sub(rf"(?<=\d){thousands}(?=\d{{3}}(?!\d)|\d\d{thousands})", "", text)
    with suppress(ValueError):
        number = float(text.replace(mark, "."))
        # Half the detection limit is the chemists' convention, and keeps such values lowest.
        return number / 2 if cell[0] in "<≤" and number > 0 else number
    return None
