"""What an automatic choice returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from whodrives.arrays import Floats, Ints
from whodrives.embedding import Embedding
from whodrives.results import Result, result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """A `quantity` against a `setting`, and the setting that was picked from it, if any."""

    setting: str
    quantity: str
    x: Ints
    y: Floats
    chosen: int | None

    def __repr__(self) -> str:
        return f"<{self.quantity} against {self.setting}>"


@result
class Choice(Result):
    """A choice, with the curves behind it in the order in which they were used."""

    curves: tuple[Curve, ...]

    def to_frame(self) -> pd.DataFrame:
        """One row for each point of each curve."""
        import pandas as pd

        return pd.DataFrame(
            [
                (c.quantity, c.setting, *xy)
                for c in self.curves
                for xy in zip(c.x, c.y, strict=True)
            ],
            columns=["quantity", "setting", "x", "y"],
        )


@result
class DelayChoice(Choice):
    delay: int


@result
class TheilerChoice(Choice):
    theiler: int


@result
class EmbeddingChoice(Choice):
    embedding: Embedding
    method: str
    delay: int | None = None
    """The spacing of even lags."""
    theiler: int
