"""Which of its candidates drive one response directly.

The response's forecast takes in the strongest candidate until none adds anything. Then each
driver must hold up given all the others. A candidate that mattered alone, and no longer does,
is explained by the driver without which it would matter again.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from whodrives.inference.network.evidence import FEWEST_ROWS, Candidates, Evidence, Weighed
from whodrives.inference.network.law import Law, simplest_law
from whodrives.inference.network.scan import Singles
from whodrives.inference.verdict.profile import Profile
from whodrives.regression.design import Design, Term
from whodrives.regression.fit import Fit
from whodrives.regression.forecasts import helped_forecast

MOST_PAST, MOST_PRESENT = 8, 3
LEAST_SHARE = 0.005
"""Further and fainter drivers are still tested, but are not themselves allowed for."""
_GIVEN_ENTRY = 0.05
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
    _weighed: dict[Inputs, Weighed] = field(default_factory=dict)

    def findings(self, known: Collection[int]) -> tuple[list[Finding], Inputs]:
        """Two findings for each candidate not `known`, past and present; and the lagged drivers."""
        free = [i for i in range(len(self.values)) if i not in known]
        fixed: Inputs = frozenset()
        for instant in (False, True):
            fixed = self._grow(fixed, known, instant, _GIVEN_ENTRY, 3 * len(known))
        law = simplest_law(self.response, self.values, self.candidates, self.entry)
        start = fixed.union((i, term.lag) for i, term in law.terms.items())
        start = start if self._rows(start) >= 2 * FEWEST_ROWS else fixed
        # The past goes first: a common driver's past explains a link within the step.
        past = self._grow(start, free, False, self.entry, MOST_PAST)
        full = self._shrink(self._grow(past, free, True, self.entry, MOST_PRESENT), past, True)
        twins = {(i, 0) for i in free if self._weigh(past, True)[i].share > TWIN}
        apart = self._shrink(full - twins, fixed | (full - past), False)
        return [
            self._finding(candidate, inputs, instant, law)
            for inputs, instant in ((apart, False), (apart | (full - past), True))
            for candidate in free
        ], past & apart

    def _grow(
        self, inputs: Inputs, among: Collection[int], instant: bool, entry: float, most: int
    ) -> Inputs:
        """Take in up to `most` inputs, the strongest first."""
        limit = len(inputs) + min(most, self._rows(inputs) // FEWEST_ROWS)
        while len(inputs) < limit:
            found, inside = self._weigh(inputs, instant), {i for i, _ in inputs}
            fewest = max(2 * FEWEST_ROWS, self._rows(inputs) / 10)
            worthy = [
                i
                for i in among
                if found[i].p <= entry
                and found[i].share >= LEAST_SHARE
                and (i, found[i].lag) not in inputs
                and self._rows(inputs | {(i, found[i].lag)}) >= fewest
            ]
            if not worthy:
                break
            # More of a known driver is a simpler account than a new one, up to a point.
            few = {i for i in inside if sum(i == j for j, _ in inputs) < 2 and not instant}
            best = max(worthy, key=lambda i: (i in few, found[i].strength))
            inputs |= {(best, found[best].lag)}
        return inputs

    def _shrink(self, inputs: Inputs, fixed: Inputs, instant: bool) -> Inputs:
        """Drop drivers that later ones have made needless, the weakest first."""
        while drivers := sorted({i for i, _ in inputs - fixed}):
            found = {i: self._weigh(_without(inputs, i, instant), instant)[i] for i in drivers}
            weakest = min(drivers, key=lambda i: found[i].strength)
            if found[weakest].p <= self.entry:
                break
            inputs = _without(inputs, weakest, instant) | (inputs & fixed)
        return inputs

    def _finding(self, candidate: int, inputs: Inputs, instant: bool, law: Law) -> Finding:
        inputs = self._recorded_with(candidate, inputs)
        others = _without(inputs, candidate, instant)
        alone, given = (self._weigh(some, instant)[candidate] for some in (frozenset(), others))
        if term := not instant and law.terms.get(candidate):
            given = term if law.exact and term.p < given.p else replace(given, lag=term.lag)
        helped = inputs if instant else inputs - {(candidate, 0)}
        effect = max(given.share, self._gain(others, helped))
        suspects = sorted({i for i, _ in others} - {candidate})
        if others != inputs or not suspects or alone.p > 0.05 or given.share > alone.share / 2:
            return Finding(candidate, alone, given, effect, ())
        back = {i: self._weigh(_without(inputs, i, False), instant)[candidate] for i in suspects}
        suspects.sort(key=lambda i: -back[i].strength)
        needed = [i for i in suspects if back[i].share > alone.share / 2]
        return Finding(candidate, alone, given, effect, tuple(needed[:2] or suspects[:1]))

    def _recorded_with(self, candidate: int, inputs: Inputs) -> Inputs:
        """Less those mostly missing when the candidate is present, which cannot explain it."""
        present = self.candidates.present
        times = present[candidate] & ~np.isnan(self.response.own.errors)
        return frozenset(t for t in inputs if present[t[0], times].sum() >= times.sum() / 4)

    def _gain(self, fewer: Inputs, more: Inputs) -> float:
        before, after = self._forecast(fewer).errors, self._forecast(more).errors
        shared = ~np.isnan(before + after)
        return 1 - float(np.square(after[shared]).sum() / np.square(before[shared]).sum())

    def _weigh(self, inputs: Inputs, instant: bool) -> list[Evidence]:
        if inputs not in self._weighed:
            self._weighed[inputs] = self.candidates.weigh(self._forecast(inputs))
        return self._weighed[inputs][instant]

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
    """Each (series, lag) may act in any smooth way, and so may the value before it.

    A probe may peak one lag early, since a series' next value follows from its last.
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
