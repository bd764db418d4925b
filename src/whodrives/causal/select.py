"""Which terms belong in a model. The logic takes its test as a value, so an oracle can stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal import settings

Odds = Callable[[list[int], list[int]], Floats]
"""For each of the terms tried, given some others: the log odds that it matters."""


def stepwise(
    count: int,
    odds: Odds,
    start: Sequence[int] = (),
    full: Callable[[list[int]], bool] = lambda chosen: False,
    simpler: Callable[[int], list[int]] = lambda term: [],
) -> list[int]:
    """Add the best of `count` terms while one is worth it; then drop or simplify what is idle.

    A term that was dropped is not added again, so the search ends.
    """
    chosen = list(start)
    untried = [term for term in range(count) if term not in chosen]
    while True:
        while untried and not full(chosen):
            found = odds(untried, chosen)
            if found.max() <= settings.ENTRY:
                break
            chosen.append(untried.pop(int(np.argmax(found))))
        before, chosen = chosen, _pruned(chosen, odds, simpler)
        if chosen == before:
            return chosen
        untried = [term for term in untried if term not in chosen]


def _pruned(chosen: list[int], odds: Odds, simpler: Callable[[int], list[int]]) -> list[int]:
    """In the order of entry, each term stays, gives way to a part of itself, or goes."""
    for term in chosen:
        others, forms = [other for other in chosen if other != term], [term, *simpler(term)]
        found = odds(forms, others)
        best = [forms[int(np.argmax(found))]] if found.max() > settings.ENTRY / 2 else []
        chosen = chosen if best == [term] else others + best
    return chosen


def conditioning_sets(neighbours: Sequence[int]) -> Iterable[list[int]]:
    """The sets of neighbours, strongest first, given each of which a direct link must hold.

    Given too few, a chain or a fork looks like a link; given too many, so do two causes of one
    effect (Spirtes and Glymour 1991). These are the small sets, and those that lack one at most.
    """
    count = len(neighbours)
    sizes = (size for size in range(count + 1) if size <= 1 or size >= count - 1)
    return (list(subset) for size in sizes for subset in combinations(neighbours, size))
