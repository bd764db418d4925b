"""Whether a finding survives other reasonable choices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from whodrives.causal.answers.direction import Direction
from whodrives.causal.answers.network import Network
from whodrives.results import Result, result
from whodrives.wording import count, listing

if TYPE_CHECKING:
    import pandas as pd

MARKS = {1: "+", -1: "-", 0: "no one sign"}


class Signed(NamedTuple):
    """An arrow that was asserted."""

    driver: str
    response: str
    sign: int


@dataclass(frozen=True)
class Variation:
    """The finding under one change."""

    change: str
    n_samples: int
    verdict: str | None
    """That of a pair; None for a network, or if the change leaves too little to judge."""
    finding: str
    """In words."""
    agrees: bool | None
    """Whether verdict and arrows are the original's, and no sign is turned; None if not judged."""
    arrows: tuple[Signed, ...]

    @classmethod
    def of(
        cls, change: str, found: Direction | Network, original: Direction | Network
    ) -> Variation:
        """Compare two findings on the same series."""
        arrows, before = arrows_of(found), {a[:2]: a.sign for a in arrows_of(original)}
        kept = sum(a[:2] in before and a.sign * before[a[:2]] >= 0 for a in arrows)
        agrees, verdict = kept == len(before) == len(arrows), None
        if isinstance(found, Direction) and isinstance(original, Direction):
            agrees, verdict = agrees and found.verdict == original.verdict, found.verdict
            words = ", ".join(f"{a.driver} -> {a.response} ({MARKS[a.sign]})" for a in arrows)
        elif not before:
            words = count(len(arrows), "link")
        else:
            words = f"{kept:,} of {count(len(before), 'link')}"
            words += f", and {len(arrows) - kept:,} more" * (len(arrows) > kept)
        return cls(change, found.n_samples, verdict, words or str(verdict), agrees, arrows)


@result
class Robustness(Result):
    """The finding as it stands, and then under each change."""

    variations: tuple[Variation, ...]

    derived = ("summary",)

    @property
    def summary(self) -> str:
        """In one sentence."""
        judged = [one for one in self.variations[1:] if one.agrees is not None]
        if not judged:
            return "The record is too short to vary."
        differing = [one.change for one in judged if not one.agrees]
        if not differing:
            return f"The finding holds under all {count(len(judged), 'change')}."
        held = f"{len(judged) - len(differing)} of {count(len(judged), 'change')}"
        return f"The finding holds under {held}. It differs with {listing(differing)}."

    def to_frame(self) -> pd.DataFrame:
        """One row for each variation."""
        import pandas as pd

        names = "change", "n_samples", "finding", "agrees"
        rows = [[getattr(one, name) for name in names] for one in self.variations]
        return pd.DataFrame(rows, columns=names)


def arrows_of(found: Direction | Network) -> tuple[Signed, ...]:
    """The accepted arrows of a pair, or the direct links of a network."""
    return tuple(Signed(arrow.driver, arrow.response, arrow.sign) for arrow in found.arrows)
