"""Whether a link differs between conditions.

That one condition shows a link and another none is no evidence that they differ. So the link is
estimated in each at the same lags, and the estimates are compared.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.answers.direction import Direction
from whodrives.causal.answers.mean_course import mean_over_subjects
from whodrives.causal.answers.network import Network
from whodrives.causal.answers.reading import in_steps
from whodrives.causal.effects.equation import Estimate
from whodrives.causal.engine import Findings
from whodrives.causal.tests.pvalues import q_values
from whodrives.studies import anova
from whodrives.studies.outcomes import Ends, Fitted, Outcome, delay_of, is_allowed, outcomes_of
from whodrives.studies.profiles import lag_edges, on_one_stride, profile

Cell = tuple[Any, Any]
"""A condition and a subject, which is None in a study without subjects."""


@dataclass(frozen=True)
class Profile:
    """The response in one condition to one step of a driver that is one unit higher."""

    estimate: Floats
    """Summed over each run of `Difference.lags`, and then over all of them."""
    low: Floats
    """The lower ends of the 95% intervals."""
    high: Floats


@dataclass(frozen=True)
class Difference:
    """The test of whether one link is the same in all conditions."""

    driver: str
    response: str
    differs: bool
    pvalue: float
    """Of the null that the response is the same at all lags, corrected for their number."""
    q: float
    """The same as a false discovery rate, over all the arrows that the series could have."""
    lags: tuple[tuple[float, float], ...]
    """The first and last delay of each run of lags, in the data's time unit."""
    profiles: dict[Any, Profile]
    """By the condition's label."""

    @property
    def claim(self) -> str:
        """`differs` in words, to follow the link's name."""
        return "differs" if self.differs else "is not shown to differ"

    @property
    def lag_names(self) -> list[str]:
        """A heading for each value of a profile."""
        runs = (f"at {a:.4g}" if a == b else f"at {a:.4g} to {b:.4g}" for a, b in self.lags)
        return [*runs, "total"]


def compare(
    cells: Mapping[Cell, Fitted], whole: Direction | Network, parts: Sequence[Direction | Network]
) -> tuple[Difference, ...]:
    """Test the links that the `whole` or any of its `parts` has, the clearest difference first."""
    outcomes = [outcomes_of(finding) for finding in (whole, *parts)]
    comparison, found = _Comparison(cells), list[Difference]()
    for ends in dict.fromkeys(chain.from_iterable(outcomes)):
        arrows = [a for some in outcomes for a in some.get(ends, Outcome()).arrows.values()]
        longest = max((delay_of(a, whole.step)[1] for a in arrows), default=0) * whole.step.size
        asserted = list(dict.fromkeys((arrow.driver, arrow.response) for arrow in arrows))
        ways = asserted or [way for way in (ends, ends[::-1]) if is_allowed(whole, way)]
        tests = [test for way in ways if (test := comparison.test(way, longest))]
        # One slope changes with the noise alone if it is taken backwards, so both must differ.
        found += tests if asserted else sorted(tests, key=lambda test: test.pvalue)[-1:]
    size = len(whole.names)
    possible = size * (size - 1) - (size - 1) * len(set(whole.inputs) & set(whole.names))
    q = q_values(np.array([test.pvalue for test in found]), max(possible, len(found))).tolist()
    found = [replace(t, q=q, differs=q <= whole.alpha) for t, q in zip(found, q, strict=True)]
    return tuple(sorted(found, key=lambda test: test.pvalue))


class _Comparison:
    """The cells of a study, each refitted at most once however many links are compared."""

    def __init__(self, cells: Mapping[Cell, Fitted]) -> None:
        self._cells = cells
        self._refitted: dict[tuple[Findings, ...], list[Findings]] = {}

    def test(self, way: Ends, longest: float) -> Difference | None:
        """None if under two conditions allow an estimate. `longest` is a delay, in time units."""
        fitted = {cell: f for cell, part in self._cells.items() if (f := part.findings_on(way))}
        if not (key := tuple(fitted.values())):
            return None
        if key not in self._refitted:
            self._refitted[key] = on_one_stride(key)
        parts = self._refitted[key]
        step, stride = parts[0].record.step.size, parts[0].prepared.panel.timeline.stride
        edges = lag_edges(parts, round(longest / step))
        profiles = {
            cell: found
            for cell, part in zip(fitted, parts, strict=True)
            if (found := profile(part, way, edges))
        }
        if len(means := _by_condition(profiles)) < 2:
            return None
        runs = (in_steps(first, stop - 1, stride) for first, stop in pairwise(edges))
        return Difference(
            *way,
            differs=False,
            # The least q-value is the p-value of Simes (1986) for "none of these differs".
            pvalue=float(q_values(_pvalues(profiles, means), len(edges)).min()),
            q=1.0,
            lags=tuple((first * step, last * step) for first, last in runs),
            profiles={label: Profile(*mean.band()) for label, mean in means.items()},
        )


def _by_condition(profiles: Mapping[Cell, Estimate]) -> dict[Any, Estimate]:
    """With subjects, their scatter sets the error, and a condition needs two."""
    if all(subject is None for _, subject in profiles):
        return {label: found for (label, _), found in profiles.items()}
    rows: dict[Any, list[Floats]] = {}
    for (label, _), found in profiles.items():
        rows.setdefault(label, []).append(found.value)
    return {
        label: mean_over_subjects(np.array(some)) for label, some in rows.items() if len(some) > 1
    }


def _pvalues(profiles: Mapping[Cell, Estimate], means: Mapping[Any, Estimate]) -> Floats:
    """If most subjects were in several conditions, each is its own control."""
    visits = Counter(subject for _, subject in profiles if subject is not None)
    if 2 * sum(count > 1 for count in visits.values()) <= len(visits):
        return anova.independent(list(means.values()))
    values = np.array([found.value for found in profiles.values()])
    return anova.repeated(values, *zip(*profiles, strict=True))
