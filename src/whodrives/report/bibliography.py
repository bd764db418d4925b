"""The full references for what a text cites, from the list that the manual shows too."""

from __future__ import annotations

import re
from importlib.resources import files

_ENTRY = re.compile(r"^- (([\w -]+),[^(]*\((\w+)\)\..*(?:\n  .*)*)", re.MULTILINE)


def references(text: str) -> list[str]:
    """The works cited as "Granger 1969", "Sugihara et al. 2012" or "Hyvärinen and Smith 2013"."""
    listed = files(__package__).joinpath("bibliography.md").read_text("utf-8")
    return [
        " ".join(entry.split())
        for entry, author, year in _ENTRY.findall(listed)
        if re.search(rf"\b{author}(?: et al\.| and \w+)?,? {year}\b", text)
    ]
