"""What one cell of text looks like: blank, a value, or words."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

Row = list[str]

MISSING = frozenset(
    {"", ".", "..", "...", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", "?", ":"}
    | {"*", "***", "****", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "nd", "null", "none"}
    | {"missing", "#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
"""Spellings of a missing value, in lower case."""
MONTHS = {"jan": r"jän|enero|ene\b|genn|gen\b", "feb": "f[eé]v", "mar": "mär|mrz|maart|mrt"}
MONTHS |= {"apr": "avr|abr", "may": r"maio?\b|magg|mag\b|mei\b", "jun": "juin|giu"}
MONTHS |= {"jul": "juil|lug", "aug": "ao[uû]t|ago", "sep": r"sette|setem|set\b"}
MONTHS |= {"oct": r"okt|ott|outu|out\b", "nov": "nov", "dec": "déc|dez|dic"}
"""How each month's name starts in English, and in other languages of western Europe."""
CLOCK = (
    r"(?P<hour>\d+):(?P<minute>\d\d)(?:(?P<rest>\.\d+)|:(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?"
    r"(?P<zone>(?:utc|gmt)? ?[+-]\d\d?(?::?\d\d)?|[a-z]{1,5})?(?: \(?[a-z]{3,4}\)?)?"
)
"""A time of day, in lower case."""

# "gen 12" and "set 10" are labels, unless the rest of the column shows them to be months.
_MONTH = rf"(?!(?:gen|mag|set|out)\b)(?:{'|'.join([*MONTHS, *MONTHS.values()])})[^\W\d]*\.?"
_ORDINAL = "st|nd|rd|th"
_DAY = (
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}|\d{4}(?:[-/:]|[- ]?m)\d\d?|\d\d?[-/]\d{4}|\d{8}(?=[ t]\d)"
    r"|0[1-9]\.(?:19|20)\d\d"
    r"|\d{4}[- :]?(?:q[1-4]|w\d\d)|(?:q[1-4]|[1-4]q)[-/ ']{0,2}(?:\d\d){1,2}"
    rf"|(?:[^\W\d]{{3,10}},? )?(?:\d{{1,4}}(?:\.|{_ORDINAL}| de)?[-/ ]?)?{_MONTH}(?: de)?"
    rf"[-/ ]?(?:\d\d?(?:{_ORDINAL})?(?:,? |[-/]))?'?\d{{2,4}}"
    rf"|\d{{4}}[-/ ]?{_MONTH}(?:[-/ ]\d\d?)?"
)
_TIME = rf"(?:^|,?[ t_]+)(?:{CLOCK}|\d\d?\.\d\d\.\d\d)"
_DATE = re.compile(rf"(?:{_DAY}|(?=\d+:))(?:{_TIME})?", re.IGNORECASE)
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}(?:\.\d+)?|(?:\.\d{3})+(?:,\d+)?)"
_SPACED = r"\d{1,3}(?:[ '\u2019]\d{3})+(?:[.,]\d+)?"
_DIGITS = rf"\d*[.,]?\d+|\d+\.|{_GROUPED}|{_SPACED}"
_NUMBER = re.compile(
    r"(?:[<>≤≥]=? ?)?[-+(]?[$€£¥]? ?-?"
    rf"(?:(?:{_DIGITS})(?:[ed][-+]?\d+)?|inf|infinity) ?[%$€£]?[-)]?\*?",
    re.IGNORECASE,
)
_LONGEST_VALUE = 60
SUMMARY = re.compile(r"\s*(grand )?(totals?|sum|mean|average)\b[\s\d:-]*", re.IGNORECASE)
COMMENT = re.compile(r"\s*(?:#+|%+|//)\s?")


class Kind(Enum):
    BLANK, NUMBER, DATE, TEXT = range(4)


VALUES = (Kind.NUMBER, Kind.DATE)


def plain(cell: str) -> str:
    """A cell without outer spaces, typographic minus signs or full-width digits."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return cell.strip()


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    """The kind of one cell. A time of day counts as a date."""
    cell = plain(cell)
    if cell.lower() in MISSING:
        return Kind.BLANK
    if len(cell) > _LONGEST_VALUE:
        return Kind.TEXT
    if _DATE.fullmatch(cell):
        return Kind.DATE
    return Kind.NUMBER if _NUMBER.fullmatch(cell) else Kind.TEXT


def is_comment(row: Row) -> bool:
    """Whether a row starts with a comment mark, rather than with an error such as #N/A."""
    return bool(row and COMMENT.match(row[0]) and kind_of(row[0]) is not Kind.BLANK)


def spread(count: int, most: int) -> range:
    """About `most` evenly spread positions among `count`."""
    return range(0, count, max(count // most, 1) | 1)
