"""A verdict with its reasons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, ClassVar

from whodrives.arrays import Floats, Ints
from whodrives.causal.answers.mean_course import MeanCourse
from whodrives.causal.answers.power import Power
from whodrives.causal.effects.course import Course
from whodrives.causal.orient import Verdict
from whodrives.results import Result, result
from whodrives.series.record import Step

if TYPE_CHECKING:
    import pandas as pd

SIZE = ("sign", "slope", "slope_low", "slope_high")
"""The fields in which an arrow or a link holds its sign and size."""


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
    sign: int
    """1 if more of the driver raises the response and -1 if it lowers it. 0 where the effect has
    no one sign, as in a U shape, or where the arrow is not accepted."""
    slope: float
    """How far the response has moved by the end of the delay, in its own units, if the driver
    stays one unit higher. Of a curved effect it is the mean. NaN unless `accepted`."""
    slope_low: float
    """The lower end of its 95% interval."""
    slope_high: float
    delay: tuple[int, int] | None
    """The shortest and longest delay at which the link acts, in the record's steps."""
    delay_text: str | None
    """The same in the data's unit: "2 to 4 days"."""
    witnesses: tuple[str, ...]
    """The kinds of evidence that speak for this way."""
    lags: Ints = field(repr=False)
    """The delays that were scanned, from 0, in the record's steps."""
    evidence: Floats = field(repr=False)
    """-log10 of the scan's p-value at each of `lags`, not corrected for the search."""
    _interdependence: Callable[[], float] = field(repr=False)
    course: Course | MeanCourse | None = field(default=None, repr=False)
    """The response over time, from the regression that gave the `slope`; or from each subject's."""

    derived: ClassVar = ("interdependence",)

    @cached_property
    def interdependence(self) -> float:
        """L as `coupling` gives it: 0 for independent series, 1 for synchronized ones."""
        return self._interdependence()


@dataclass(frozen=True)
class Removed:
    """What was allowed for in one series, or changed, before the verdict."""

    name: str
    trend: float
    """The share of the variance that a slow trend, and the design of the replicates, explain."""
    season: float
    """The share that strict cycles explain."""
    periods: tuple[float, ...]
    """Their periods, in the record's steps."""
    outlier_rows: tuple[int, ...]
    """The data rows, counted from 1, of the values that were treated as gaps."""
    outlier_times: tuple[str, ...]
    """Their dates or times, if the record has any."""
    compressed: bool
    """Whether it was put on a log scale."""


@result
class Direction(Result):
    """Who drives whom, of two series."""

    names: tuple[str, str]
    """The names of x and y."""
    verdict: Verdict
    summary: str
    """The verdict in one sentence, with the series' names; and the size of each arrow."""
    reason: str
    """How sure it is, and why."""
    confidence: float | None
    """The probability that the verdict is right, if the series are linked at all. For "unclear"
    it is that of a common cause, and for "none" there is none. It is 1 where `inputs` leave only
    one account, and `pvalue` then says how sure the link is."""
    probabilities: dict[str, float]
    """Of "x->y", "y->x", "both", "synchronized" and "common"; empty for "none"."""
    weights_of_evidence: dict[str, float]
    """The log odds that each kind of evidence adds for the likeliest account against the next."""
    pvalue: float
    """Of the null that the series are independent. Above `alpha`, the verdict is "none"."""
    alpha: float
    forward: Arrow
    """x -> y."""
    backward: Arrow
    """y -> x."""
    same_step: float
    """The share of forecast error variance that the two series have in common within one step. Of
    deterministic series that are locked, it is that of their linear forecasts."""
    same_step_pvalue: float
    """Of the null that they have none."""
    power: Power | None
    """What this record could have shown; None if no pair was tested, or for a population."""
    removed: tuple[Removed, Removed]
    given: tuple[str, ...]
    inputs: tuple[str, ...]
    forbid: tuple[tuple[str, str], ...]
    n_samples: int
    """The number of times at which both series could be forecast."""
    step: Step
    stride: int
    """How many of the record's steps were averaged into one; more than 1 if both are smooth."""
    max_delay: int
    """The longest delay that was searched, in the record's steps."""
    calendar: Floats = field(repr=False)
    """(2, time): the trend plus season of each, in standard deviations of the cleaned series."""
    anomalies: Floats = field(repr=False)
    """(2, time): what that leaves, in the same units, with NaN in gaps."""
    series: Floats = field(repr=False)
    """(2, time): the anomalies as they were compared, standardized."""
    times: Ints = field(repr=False)
    """The index into the record of each time of `series`; -1 between replicates."""

    derived: ClassVar = ("detectable",)

    @property
    def arrows(self) -> tuple[Arrow, ...]:
        """Those of `forward` and `backward` that the verdict asserts."""
        return tuple(arrow for arrow in (self.forward, self.backward) if arrow.accepted)

    @property
    def detectable(self) -> float:
        """The least `effect` that this record would show four times in five."""
        return self.power.detectable if self.power else nan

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
                **{name: getattr(arrow, name) for name in SIZE},
            }
            for arrow in (self.forward, self.backward)
        ]
        return pd.DataFrame(rows)
