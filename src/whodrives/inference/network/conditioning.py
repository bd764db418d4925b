"""Which of its candidates drive one response directly.

The response's forecast takes in the strongest candidate until none adds anything. Then each
driver must hold up given all the others. A candidate that mattered alone, and no longer does,
is explained by the driver without which it would matter again.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from whodrives.inference.network.evidence import FEWEST_ROWS, Candidates, Evidence
from whodrives.inference.network.scan import Singles
from whodrives.inference.verdict.profile import Profile
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import Fit
from whodrives.regression.forecasts import helped_forecast

MOST_INPUTS = 10
TWIN = 0.7
"""A series that shares this much of the errors at the same step is a copy, and no explanation."""

Inputs = frozenset[tuple[int, int]]
"""(candidate, lag) pairs."""


@dataclass(frozen=True)
class Finding:
    """What became of one candidate, either from the past or within the step."""

    candidate: int
    alone: Evidence
    given: Evidence
    """Given the response's other drivers."""
    effect: float
    explained_by: tuple[int, ...]


@dataclass(eq=False)
class Search:
    """The search for one response's drivers. Candidates are numbered from 0."""

    response: Profile
    values: Singles
    """(candidates, time)."""
    candidates: Candidates
    entry: float
    """The p-value at which a candidate enters the forecast."""
    _forecasts: dict[Inputs, Fit] = field(default_factory=dict)
    _weighed: dict[tuple[Inputs, bool], dict[int, Evidence]] = field(default_factory=dict)

    def findings(self, known: Collection[int]) -> tuple[list[Finding], Inputs]:
        """Two findings for each candidate not `known`, past and present; and the lagged drivers."""
        free = [i for i in range(len(self.values)) if i not in known]
        fixed: Inputs = frozenset()
        for instant in (False, True) if known else ():
            fixed = self._grow(fixed, known, instant, 0.05)
        past = self._shrink(self._grow(fixed, free, False, self.entry), fixed, False)
        full = self._shrink(self._grow(past, free, True, self.entry), past, True)
        twins = {i for i, found in self._weigh(past, True).items() if found.share > TWIN}
        apart = self._shrink(
            full - {(i, 0) for i in twins if i in free}, fixed | (full - past), False
        )
        findings = [
            self._finding(candidate, inputs, instant)
            for inputs, instant in ((apart, False), (full, True))
            for candidate in free
        ]
        return findings, past & apart

    def _grow(self, inputs: Inputs, among: Collection[int], instant: bool, entry: float) -> Inputs:
        spent: set[int] = set()
        limit = len(inputs) + min(MOST_INPUTS, self._rows(inputs) // FEWEST_ROWS)
        while len(inputs) < limit and (open_ := [i for i in among if i not in spent]):
            found = self._weigh(inputs, instant)
            # More of a known driver is a simpler account than a new one.
            inside = {i for i, _ in inputs if found[i].p <= entry}
            best = max(open_, key=lambda i: (i in inside, found[i].strength))
            if found[best].p > entry:
                break
            more = inputs | {(best, found[best].lag)}
            if more == inputs or self._rows(more) < max(2 * FEWEST_ROWS, self._rows(inputs) / 10):
                spent.add(best)
            else:
                inputs = more
        return inputs

    def _shrink(self, inputs: Inputs, fixed: Inputs, instant: bool) -> Inputs:
        """Drop drivers that later ones have made needless, the weakest first."""
        while drivers := sorted({i for i, _ in inputs - fixed}):
            found = {i: self._weigh(_without(inputs, i, instant), instant)[i] for i in drivers}
            weakest = min(drivers, key=lambda i: found[i].strength)
            if found[weakest].p <= self.entry:
                break
            inputs = _without(inputs, weakest, instant)
        return inputs

    def _finding(self, candidate: int, inputs: Inputs, instant: bool) -> Finding:
        others = _without(inputs, candidate, instant)
        alone, given = (self._weigh(some, instant)[candidate] for some in (frozenset(), others))
        effect = given.share if others == inputs else self._gain(others, inputs)
        suspects = sorted({i for i, _ in others} - {candidate})
        if alone.p > 0.05 or not suspects or given.share > alone.share / 2:
            return Finding(candidate, alone, given, effect, ())
        back = {
            i: self._weigh(frozenset(t for t in others if t[0] != i), instant)[candidate]
            for i in suspects
        }
        suspects.sort(key=lambda i: -back[i].strength)
        needed = [i for i in suspects if back[i].share > alone.share / 2]
        return Finding(candidate, alone, given, effect, tuple(needed[:2] or suspects[:1]))

    def _gain(self, fewer: Inputs, more: Inputs) -> float:
        before, after = self._forecast(fewer).errors, self._forecast(more).errors
        shared = ~np.isnan(before + after)
        return max(0.0, 1 - float(np.square(after[shared]).sum() / np.square(before[shared]).sum()))

    def _weigh(self, inputs: Inputs, instant: bool) -> dict[int, Evidence]:
        if (inputs, instant) not in self._weighed:
            allowed = (self.candidates.probes.lags == 0) == instant
            everyone: Sequence[int] = range(len(self.values))
            self._weighed[inputs, instant] = self.candidates.weigh(
                self._forecast(inputs), everyone, allowed
            )
        return self._weighed[inputs, instant]

    def _forecast(self, inputs: Inputs) -> Fit:
        if not inputs:
            return self.response.own
        if inputs not in self._forecasts:
            own, values = self.response.own, self.response.values
            self._forecasts[inputs] = helped_forecast(values, own, self._design(inputs))
        return self._forecasts[inputs]

    def _rows(self, inputs: Inputs) -> int:
        return len((self.response.own.design + self._design(inputs)).rows(self.response.values))

    def _design(self, inputs: Inputs) -> Design:
        return design_of(self.values, inputs)


def design_of(values: Singles, inputs: Collection[tuple[int, int]]) -> Design:
    """Each (series, lag) may act in any smooth way, and the value before it too.

    A probe may peak one lag early, since a series' next value is a function of its last.
    """
    design = Design()
    for driver in sorted({i for i, _ in inputs}):
        lags, series = {lag for i, lag in inputs if i == driver}, values[driver].astype(float)
        curved = lags | {lag + 1 for lag in lags if lag}
        straight = curved | {lag + 1 for lag in curved}
        design += Design((Term(series, sorted(curved)),), (Term(series, sorted(straight)),))
    return design


def _without(inputs: Inputs, driver: int, instant: bool) -> Inputs:
    """The inputs less the driver's present; or less all of it, as its present betrays its past."""
    return frozenset((i, lag) for i, lag in inputs if i != driver or (instant and lag > 0))
