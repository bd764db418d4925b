"""What an experiment is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from whodrives.plot.canvas import Drawable

Outcome = Literal["holds", "holds in part", "does not hold"]


@dataclass(frozen=True)
class Claim:
    """What a paper says, what was measured, and the rule by which the outcome follows."""

    text: str
    measured: str
    rule: str
    outcome: Outcome


def judge(holds: object, in_part: object = False) -> Outcome:
    """The outcome, from whether the full and the weaker condition are met."""
    return "holds" if holds else "holds in part" if in_part else "does not hold"


@dataclass(frozen=True)
class Picture:
    """A figure that is drawn when it is saved."""

    name: str
    caption: str
    subject: Drawable


@dataclass(frozen=True)
class Findings:
    """What an experiment adds to the page and the folder."""

    method: str
    claims: list[Claim]
    tables: dict[str, pd.DataFrame]
    pictures: list[Picture]


@dataclass(frozen=True)
class Experiment:
    """Independent pieces of work, and the way from their values to findings."""

    name: str
    settings: Mapping[str, Any]
    """Everything that the values depend on. Stored values are used only while it is the same."""
    tasks: Mapping[str, Callable[[], Any]]
    """Each returns what JSON can hold."""
    conclude: Callable[[Mapping[str, Any]], Findings]
