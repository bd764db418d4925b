"""A verdict with its reasons."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from whodrives.arrays import Floats, Ints
from whodrives.inference.verdict.rule import Verdict
from whodrives.results import Result, result
from whodrives.series.record import Step

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Arrow:
    """The evidence that `driver` drives `response`."""

    driver: str
    response: str
    accepted: bool
    """Whether the verdict asserts this arrow."""
    pvalue: float
    """Of the null that the driver's past tells nothing new, corrected for the search over lags."""
    effect: float
    """The share, 0 to 1, of the response's forecast error variance that the driver removes."""
    interdependence: float
    """L of the driver given the response's neighbours: 0 if independent, 1 if synchronized."""
    delay: tuple[int, int] | None
    """The shortest and longest delay at which the link shows, in the record's steps."""
    delay_text: str | None
    """The same in the data's unit: "2 to 4 days"."""
    witnesses: tuple[str, ...]
    """Those that agree, of: lag scan, Granger test, prediction gain, neighbours, memory."""
    lags: Ints = field(repr=False)
    """The delays that were scanned, from 0, in the record's steps."""
    evidence: Floats = field(repr=False)
    """-log10 of the scan's p-value at each of `lags`, not corrected for the search."""


@dataclass(frozen=True)
class Removed:
    """What was taken out of one series, or allowed for, before the verdict."""

    name: str
    trend: float
    """The share of the variance that a slow trend, and the levels of replicates, explain."""
    season: float
    """The share that strict cycles explain."""
    periods: tuple[float, ...]
    """Their periods, in the record's steps."""
    outlier_rows: tuple[int, ...]
    """The data rows, counted from 1, of the values that were treated as gaps."""
    compressed: bool
    """Whether heavy tails were compressed."""


@result
class Direction(Result):
    """Who drives whom, of two series."""

    names: tuple[str, str]
    """The names of x and y."""
    verdict: Verdict
    summary: str
    """The verdict in one sentence, with the series' names."""
    reason: str
    """The step of the rule that decided, in one sentence."""
    pvalue: float
    """Of the null that the series are independent. Above `alpha`, the verdict is "none"."""
    alpha: float
    forward: Arrow
    """x -> y."""
    backward: Arrow
    """y -> x."""
    same_step: float
    """The share of forecast error variance that the two series have in common within one step."""
    removed: tuple[Removed, Removed]
    given: tuple[str, ...]
    n_samples: int
    """The number of times at which both series could be forecast."""
    step: Step
    stride: int
    """How many of the record's steps were averaged into one; more than 1 if both are smooth."""
    series: Floats = field(repr=False)
    """(2, time): x and y as they were compared, standardized, with NaN in gaps."""
    calendar: Floats = field(repr=False)
    """(2, time): the trend plus season of each, in standard deviations of the cleaned series."""
    anomalies: Floats = field(repr=False)
    """(2, time): what that leaves, in the same units."""
    times: Ints = field(repr=False)
    """The index into the record of each time of `series`; -1 between replicates."""

    def to_frame(self) -> pd.DataFrame:
        """One row for each way."""
        import pandas as pd

        rows = [
            {
                "driver": arrow.driver,
                "response": arrow.response,
                "accepted": arrow.accepted,
                "pvalue": arrow.pvalue,
                "effect": arrow.effect,
                "interdependence": arrow.interdependence,
                "delay": arrow.delay_text,
                "witnesses": ", ".join(arrow.witnesses),
            }
            for arrow in (self.forward, self.backward)
        ]
        return pd.DataFrame(rows)
