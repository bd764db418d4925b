"""Users' names in figures: never read as mathematics, and set in a font that has their script."""

from __future__ import annotations

from functools import cache

from matplotlib import font_manager
from matplotlib.figure import FigureBase
from matplotlib.text import Text

from whodrives.wording import printable

PREFERRED = ("Arial", "Helvetica", "Liberation Sans")
_BUNDLED = "DejaVu Sans"


def literal(name: str, longest: int = 32) -> str:
    """A name as Matplotlib will show it unchanged, but for the middle of a very long one."""
    name = printable(name)
    if len(name) > longest:
        name = f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"
    # A legend skips labels that start with an underscore; a zero-width space hides it.
    return "\u200b" * name.startswith("_") + name.replace("$", r"\$")


def arrow(driver: str, response: str) -> str:
    """A direction's label."""
    return f"{literal(driver, 24)} → {literal(response, 24)}"


@cache
def base_fonts() -> list[str]:
    """The sans serif that journals ask for, if it is installed, then Matplotlib's, then any."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [*[name for name in PREFERRED if name in installed][:1], _BUNDLED, "sans-serif"]


def fit_fonts(figure: FigureBase) -> None:
    """Give each text further fonts for the characters that the base fonts lack."""
    for text in figure.findobj(Text):
        wanted = {_font_with(letter) for letter in text.get_text() if not letter.isascii()}
        if extra := sorted(wanted - {_BUNDLED}):
            text.set_fontfamily([*text.get_fontfamily(), *extra])


@cache
def _font_with(letter: str) -> str:
    paths: dict[str, str] = {_BUNDLED: font_manager.findfont(_BUNDLED)}
    for font in sorted(font_manager.fontManager.ttflist, key=lambda f: "Sans" not in f.name):
        # Last Resort draws a placeholder for every character.
        if not font.name.startswith("Last Resort"):
            paths.setdefault(font.name, font.fname)
    having = (n for n, p in paths.items() if font_manager.get_font(p).get_char_index(ord(letter)))
    return next(having, _BUNDLED)
