"""Granger's test for any terms: do they lower a regression's error, given others?

It is the textbook's F test with the variance inflated for the `doubts`, so it is only stricter.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import chain, count
from math import inf
from typing import NamedTuple

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.causal.columns import Column, gram_matrix, locate, weighted_sums
from whodrives.causal.panel import Panel
from whodrives.causal.terms import Term
from whodrives.causal.tests import cholesky
from whodrives.causal.tests.doubts import Doubts, beyond_season, clustering, doubts_of

_EXCERPT = 8192
"""The search judges the doubts on a long record from so many rows. Its tests use them all."""


class Target(NamedTuple):
    """What a regression explains."""

    values: Floats
    weights: Floats
    """0 at the times that do not count."""
    spent: int = 0
    """The degrees of freedom that its preparation took."""
    shared: bool = False
    """Whether it is the same in all replicates."""
    leak: float = 0.0
    """The partial correlation with another series that counts for nothing."""
    by_shifts: bool = False
    """Whether its own model is too crude to trust, so that a term must beat shifts in time."""
    period: float = 0.0
    """Of its season, if it has one."""


class Outcome(NamedTuple):
    """Of testing some terms, each by itself."""

    surprisal: Floats
    """-ln p, not corrected for any search."""
    gain: Floats
    """ln(squared error without / with the term), less what chance gives (Geweke 1982)."""


class Regression:
    """One target, the columns that all its models hold, and terms that go by their positions."""

    def __init__(
        self, panel: Panel, target: Target, fixed: Sequence[Column], terms: Sequence[Term]
    ) -> None:
        self.panel, self.target, self.terms = panel, target, terms
        # Columns are numbered as they are first met. The constant is 0.
        numbers: dict[Column, int] = defaultdict(count(1).__next__)
        number = numbers.__getitem__
        self._fixed = [0, *dict.fromkeys(map(number, fixed))]
        self._members = [tuple(map(number, term.columns)) for term in terms]
        self._number, self._padded = dict(numbers), _padded(self._members)
        self.costs = np.array([term.cost for term in terms])
        self._leaks = target.leak * np.array([term.drivers != () for term in terms])
        self._located = locate(panel, self._number)
        self._shared = {*(1 + np.flatnonzero(panel.traits["shared"][self._located[:, 0]])).tolist()}
        self._gram = gram_matrix(panel, self._located, target.values, target.weights)
        self._gram[-1, -1] += settings.NO_NEWS**2 * self._gram[0, 0]
        self.rows = int(np.count_nonzero(target.weights))
        self._weighed: dict[Hashable, Doubts] = {}

    def test(
        self,
        tried: Sequence[int] | Ints,
        given: Sequence[int],
        hurdles: Floats | None = None,
        quick: bool = False,
    ) -> Outcome:
        """Test each of the `tried` terms, given some others.

        Doubts are weighed only if some term's surprisal tops its hurdle, so without `hurdles`
        this is the textbook's test.
        """
        at = np.asarray(tried, np.int64)
        quick = quick and len(self.panel.timeline) > _EXCERPT
        return self._test(self._padded[at], given, self._leaks[at], hurdles, quick)

    def test_together(self, tried: Sequence[int], given: Sequence[int]) -> Outcome:
        """Test the `tried` terms as one."""
        return self._test(self._as_one(tried), given, np.full(1, self.target.leak), np.zeros(1))

    def textbook_surprisal(self, tried: Sequence[int], given: Sequence[int]) -> float:
        """Of the F test of the `tried` terms as one, which is enough to compare two models."""
        return float(self._test(self._as_one(tried), given, np.zeros(1), None).surprisal[0])

    def size(self, given: Sequence[int]) -> int:
        """The number of columns in a model of these terms."""
        return len(self._columns_of(given))

    def rank(self, given: Sequence[int]) -> int:
        """How many of those columns the others do not hold already."""
        return int(cholesky.reductions(self._gram, self._columns_of(given), self._padded[:0])[1])

    def slopes(self, given: Sequence[int], columns: Sequence[Column]) -> Floats:
        """Of some of the columns in the model of these terms."""
        return self._fit(self._columns_of(given))[[self._number[column] for column in columns]]

    def part(self, given: Sequence[int], columns: Sequence[Column]) -> Floats | float:
        """What those columns add to its forecast."""
        if not columns:
            return 0.0
        slopes = np.append(0, self.slopes(given, columns))
        return weighted_sums(self.panel, locate(self.panel, columns), slopes[None])[0]

    def forecast(self, given: Sequence[int]) -> Floats:
        """The fitted values of the model of these terms, at every time."""
        columns = self._columns_of(given)
        return self._sums(columns, self._fit(columns)[None, columns])[0]

    def _fit(self, columns: Ints) -> Floats:
        """The slope of every column by its number, in the model of these."""
        return cholesky.coefficients(self._gram, columns, len(columns))[1]

    def _columns_of(self, terms: Sequence[int]) -> Ints:
        members = chain(self._fixed, *(self._members[term] for term in terms))
        return np.array(list(dict.fromkeys(members)))

    def _as_one(self, terms: Sequence[int]) -> Ints:
        return self._columns_of(terms)[None, len(self._fixed) :]

    def _test(
        self,
        tried: Ints,
        given: Sequence[int],
        leaks: Floats,
        hurdles: Floats | None,
        quick: bool = False,
    ) -> Outcome:
        known = self._columns_of(given)
        squares, rank, removed, added = cholesky.reductions(self._gram, known, tried)
        spare = float(max(self.rows - self.target.spent - rank, 1))
        surprisal, gain = cholesky.f_tests(removed, added, squares, spare, leaks, 1.0, inf)
        if hurdles is None or (worth := (surprisal - hurdles) * (added > 0)).max() <= 0:
            return Outcome(surprisal, gain)

        def weighed(at: slice, inflation: float, ceiling: float) -> Floats:
            return cholesky.f_tests(
                removed[at], added[at], squares, spare, leaks[at], inflation, ceiling
            )[0]

        best = [at for at in (-worth).argsort()[: settings.INSPECTED].tolist() if worth[at] > 0]
        first = self._doubts(tried[best[0]], known, quick)
        surprisal = weighed(slice(None), *first)
        # One factor for like terms keeps the noise in its estimate from choosing among them.
        if (
            len(best) == 1
            or not first.grave
            or surprisal[best[0]] > hurdles[best[0]] + settings.DECISIVE
        ):
            return Outcome(surprisal, gain)
        typical, own = _shared_out([self._doubts(tried[at], known, quick) for at in best])
        surprisal = weighed(slice(None), *typical)
        for at, doubts in zip(best, own, strict=True):
            surprisal[at : at + 1] = weighed(slice(at, at + 1), *doubts)
        return Outcome(surprisal, gain)

    def _sums(self, columns: Ints, slopes: Floats, times: slice = slice(None)) -> Floats:
        """Of columns that begin with the constant."""
        return weighted_sums(self.panel, self._located[columns[1:] - 1], slopes, times)

    def _doubts(self, tried: Ints, given: Ints, quick: bool) -> Doubts:
        """A search asks for the same again as it prunes, and once more in its last test."""
        known = frozenset(given.tolist())
        new = tuple(column for column in tried.tolist() if column >= 0 and column not in known)
        if (key := (new, known, quick)) not in self._weighed:
            self._weighed[key] = self._weigh(new, given, self._excerpt if quick else slice(None))
        return self._weighed[key]

    def _weigh(self, tried: tuple[int, ...], given: Ints, times: slice) -> Doubts:
        values = self.target.values[times]
        columns = np.concatenate((given, tried))
        without, with_ = cholesky.coefficients(self._gram, columns, len(given))[:, columns]
        # The effect, the errors with it, and the target.
        fits = self._sums(columns, np.array([with_ - without, -with_, 0 * with_]), times)
        fits[1:] += values
        fits *= self.target.weights[times]
        clustered = self._clustering(fits[0], fits[1], tried, times)
        inflation, ceiling = doubts_of(fits, self.rows, clustered, self.target.by_shifts)
        inflation /= beyond_season(fits[0], fits[1], self.target.period) ** 2
        ceiling *= len(self.panel.timeline) / len(values)
        return Doubts(inflation, inf if ceiling > 2 * settings.DECISIVE else ceiling)

    def _clustering(
        self, effect: Floats, errors: Floats, tried: tuple[int, ...], times: slice
    ) -> float:
        """How far the design makes rows go together.

        The effect meets the errors of another replicate or cycle. With its own, a link that is
        only stronger in some of them would count against itself.
        """
        timeline = self.panel.timeline
        if self.target.shared or not self._shared.isdisjoint(tried):
            # What all replicates share makes their rows at one time go together. The times may be
            # few, and only the null's errors then keep the level.
            return clustering(effect * (effect + errors), timeline.age[times])
        if timeline.replicates >= settings.FEWEST_CLUSTERS:
            at = timeline.counterparts[times] - (times.start or 0)
            others = errors.take(at, mode="clip") * ((at >= 0) & (at < len(errors)))
            return clustering(effect * others, np.maximum(timeline.runs[times], 0))
        return 0.0

    @cached_property
    def _excerpt(self) -> slice:
        """The part of a long record that has the most rows."""
        rows = np.r_[0, np.cumsum(self.target.weights)]
        start = int(np.argmax(rows[_EXCERPT:] - rows[:-_EXCERPT]))
        return slice(start, start + _EXCERPT)


def _shared_out(found: list[Doubts]) -> tuple[Doubts, list[Doubts]]:
    """From the doubts on the best few terms: those for all others, and those for each of them."""
    typical = sorted(found)[len(found) // 2].inflation
    own = [
        one._replace(inflation=typical)
        if one.inflation < typical < settings.GRAVE_DOUBT * one.inflation
        else one
        for one in found
    ]
    return Doubts(typical, max(one.ceiling for one in found)), own


def _padded(rows: list[tuple[int, ...]]) -> Ints:
    """The rows as one array, filled out with -1."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    padded = np.full((len(rows), lengths.max(initial=1)), -1)
    padded[np.arange(padded.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return padded
