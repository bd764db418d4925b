"""Whether one of the usual measures agrees with the verdict, and why it may not."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.answers.direction import Direction
from whodrives.verbs.significance import SurrogateTest

_LEVEL = 0.05
"""At which a measure passes. So few surrogates could not reach a much stricter `alpha`."""
_LEAD = 0.05
"""The measures run from 0 to 1. Two ways that differ by less than this are a tie."""
_SMOOTHER = 0.8
"""A series counts as smoother if its mean squared change is under this share of the other's."""

_BLIND = (
    "A measure that finds nothing may have missed the link: it needs close neighbours among the "
    "states, which noise and short records spoil sooner than they spoil a regression."
)
_OWN_CHANCE = (
    "The way that passes can have the lower value, because each is tested against its own level of "
    "chance."
)
_UNCORRECTED = (
    "A measure that finds a link has passed one of several tests, each by itself; the verdict "
    "allows for every delay and shape that it tried, and for any given series."
)
_ONE_SIDED = (
    "A measure that finds one way only has missed the weaker side of the feedback, or the verdict "
    "has taken an echo for it."
)
_TIED = (
    "A measure that cannot tell the ways apart sees that the series resemble each other, and not "
    "which of them leads."
)
_LEANING = (
    "A measure that leans one way is no ground for an arrow: such measures also lean where the "
    "series differ only in noise or complexity, and the verdict has weighed them with the rest."
)


def compare(
    verdict: Direction, forward: SurrogateTest, backward: SurrogateTest, overlap: bool = False
) -> tuple[str, str]:
    """A few words for the table; and, where they disagree, a sentence on why.

    With `overlap`, the driver's states hold the cause of what the reverse way estimates from them.
    """
    passed = [test for test in (forward, backward) if test.pvalue <= _LEVEL]
    if verdict.verdict == "none":
        return ("disagrees: finds a link", _UNCORRECTED) if passed else ("agrees", "")
    lead = (forward.value - backward.value) * (verdict.forward.accepted - verdict.backward.accepted)
    if not passed and lead >= _LEAD:
        return "leans the same way, within chance", ""
    if not passed:
        return "disagrees: finds nothing", _BLIND
    if verdict.verdict == "both":
        return ("agrees", "") if len(passed) == 2 else ("disagrees: one way only", _ONE_SIDED)
    tie = len(passed) == 2 and abs(forward.value - backward.value) < _LEAD
    favoured = max(passed, key=lambda test: test.value)
    oddity = [_OWN_CHANCE] * (favoured.value < max(forward.value, backward.value))
    if verdict.verdict in ("unclear", "synchronized"):
        if tie:
            return "agrees", ""
        return f"leans to {favoured.driver} as the driver", " ".join([*oddity, _LEANING])
    driver = int(verdict.backward.accepted)
    seen = _seen_from_the_driver(verdict, driver) * overlap
    if tie:
        return "cannot tell the ways apart", seen or _TIED
    if favoured is (forward, backward)[driver]:
        return "agrees" + ": only that way passes" * (len(passed) == 1), " ".join(oddity)
    return "disagrees: favours the reverse", " ".join(
        [*oddity, seen or _why_reversed(verdict, driver)]
    )


def _seen_from_the_driver(verdict: Direction, driver: int) -> str:
    cause, effect = verdict.names[driver], verdict.names[1 - driver]
    return (
        f"The states of {cause} reach back by at least twice the delay. So they hold what caused "
        f"the earlier values of {effect}, and the same link gives the reverse way its value."
    )


def _why_reversed(verdict: Direction, driver: int) -> str:
    names, roughness = verdict.names, [_roughness(series) for series in verdict.series]
    if roughness[1 - driver] < _SMOOTHER * roughness[driver]:
        return (
            f"A measure that favours the reverse is probably misled: {names[1 - driver]} is "
            f"smoother than {names[driver]}, and a smooth series is the easier to estimate from "
            "neighbours, whichever drives."
        )
    return (
        "A measure that favours the reverse assumes deterministic series with little noise. "
        "Otherwise it may lean either way, so the verdict weighs it with which series leads."
    )


def _roughness(standardized: Floats) -> float:
    return float(np.nanmean(np.diff(standardized) ** 2))
