"""The templates, in which every value is escaped."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from whodrives.arrays import Floats
from whodrives.wording import folded, printable

_LONG_WORD = 20
_NUMBER = r"-?\d[\d.e+-]*(?<=\d)"
_MARKED = (
    r"(?P<arrow>(?<!\S)<?->(?!\S))"
    r"|(?P<option>(?<!\S)--[a-z-]+(?=[.,;]?(?!\S)))"
    rf"|(?P<whole>\b[pq] [=<] {_NUMBER}|\({_NUMBER} to {_NUMBER}\)|\b\d{{4}}-\d\d-\d\d\b)"
)
"""What is set apart from plain words. A line breaks neither in an option nor in a `whole`."""
_ARROWS = {"->": "→", "<->": "↔"}


def fill(template: str, verbatim: Iterable[str] = (), **context: Any) -> str:
    """A template of this package, filled in. The user's names, `verbatim`, get no markup."""
    marked = re.compile(_MARKED)
    if names := [name for name in map(printable, verbatim) if marked.search(name)]:
        spelled = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        marked = re.compile(f"(?P<name>{spelled})|{_MARKED}")
    return _environment().get_template(template).render(context, marked=marked)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": _prose, "points": _points}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


@jinja2.pass_context
def _prose(context: jinja2.runtime.Context, text: str) -> Markup:
    text, pieces, done = printable(text), [], 0
    for found in context["marked"].finditer(text):
        pieces += [_words(text[done : found.start()]), _set_apart(found.lastgroup, found[0])]
        done = found.end()
    return Markup().join([*pieces, _words(text[done:])])


def _set_apart(kind: str, text: str) -> Markup:
    if kind == "option":
        return Markup("<code>{}</code>").format(text)
    if kind == "whole":
        return Markup('<span class="whole">{}</span>').format(text)
    return _words(_ARROWS[text] if kind == "arrow" else text)


def _words(text: str) -> Markup:
    return Markup(" ").join(map(_word, text.split(" ")))


def _word(word: str) -> Markup:
    """A line may break at the joints of a long name."""
    if len(lines := folded(word, _LONG_WORD)) > 1:
        return Markup('<span class="name">{}</span>').format(Markup("<wbr>").join(lines))
    return Markup.escape(word)


def _points(points: Floats) -> str:
    """As SVG lists them."""
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
