"""A verdict in words. Every sentence is made from the numbers that stand beside it."""

from __future__ import annotations

from collections.abc import Iterator

from whodrives.causal.answers.direction import Arrow
from whodrives.causal.orient import Orientation, Verdict
from whodrives.series.record import Step
from whodrives.wording import interval, listing, p_value

SIGNS = {1: "raises", -1: "lowers", 0: "no one sign"}
_SURENESS = ((0.97, "Almost certain"), (0.9, "Very likely"), (0.7, "Likely"), (0.0, "Uncertain"))
_KINDS_NAMED = 3
CIRCUMSTANCES = ("length of the record", "other series")
"""These kinds of evidence describe the table and not the link, so they are no reason for it."""


def ranked(orientation: Orientation) -> list[str]:
    """The accounts, the likeliest first."""
    return sorted(
        orientation.probabilities, key=lambda account: -orientation.probabilities[account]
    )


def percent(probability: float) -> str:
    """No model of simulated systems is sure enough to say 100%."""
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"


def sureness(confidence: float) -> str:
    """A confidence in words and as a number: "Very likely (94%)"."""
    words = next(words for least, words in _SURENESS if round(confidence, 2) >= least)
    return f"{words} ({percent(confidence)})"


def weighed_most(weights: dict[str, float]) -> str:
    """The few kinds of evidence that speak most for the likeliest account, as a list."""
    kinds = sorted(weights.keys() - set(CIRCUMSTANCES), key=lambda kind: (-weights[kind], kind))
    return ", ".join(kind for kind in kinds[:_KINDS_NAMED] if weights[kind] > 0)


def describe_delay(delay: tuple[int, int], step: Step) -> str:
    """A delay such as "3 days", "2 to 4 days" or "under 1 day"."""
    first, last = delay
    if first == last:
        return step.describe(last) if last else f"under {step.describe(1)}"
    return f"{first * step.size:g} to {step.describe(last)}"


def describe_account(account: str, x: str, y: str, arrow: str = "->") -> str:
    """One of `orient.ACCOUNTS`, or a verdict, with the series' names."""
    return {
        "x->y": f"{x} {arrow} {y}",
        "y->x": f"{y} {arrow} {x}",
        "both": "feedback",
        "synchronized": "synchrony",
        "common": "a common cause",
        "unclear": "no clear direction",
        "none": "no link",
    }[account]


def summarize(verdict: Verdict, forward: Arrow, backward: Arrow, given: tuple[str, ...]) -> str:
    """The verdict in one sentence, and then the size of each arrow."""
    x, y = forward.driver, forward.response
    arrow = forward if forward.accepted else backward
    sentence = {
        "both": f"{x} and {y} drive each other",
        "synchronized": f"{x} and {y} are synchronized, which hides who drives whom",
        "unclear": f"{x} and {y} are linked, but the direction is unclear",
        "none": f"No evidence of a link between {x} and {y}",
    }.get(verdict, f"{arrow.driver} drives {arrow.response}, with a delay of {arrow.delay_text}")
    sentence = f"{sentence}, given {listing(given)}." if given else f"{sentence}."
    return " ".join([sentence, *(describe_size(a) for a in (forward, backward) if a.accepted)])


def describe_size(arrow: Arrow) -> str:
    """Such as "One unit more of rain raises flow by 0.52 (0.47 to 0.57)."."""
    if not arrow.sign:
        return f"The effect of {arrow.driver} on {arrow.response} has no one sign."
    low, high = sorted(arrow.sign * end for end in (arrow.slope_low, arrow.slope_high))
    change = f"{arrow.driver} {SIGNS[arrow.sign]} {arrow.response}"
    size = interval(abs(arrow.slope), low, high)
    if low < 0:
        # The sign was clear on the engine's scale, where large values do not swamp it.
        return f"More of {change}, but in the data's units the size is unsure: {size}."
    return f"One unit more of {change} by {size}."


def give_reason(
    orientation: Orientation | None,
    forward: Arrow,
    backward: Arrow,
    same_step: float,
    weights: dict[str, float],
    alpha: float,
) -> str:
    """How sure the verdict is, what the tests found, and which evidence weighed most."""
    if orientation is None:
        return "Taken together, the tests at all delays and in both ways do not beat chance."
    first, second = (
        f"{describe_account(account, forward.driver, forward.response)} "
        f"({percent(orientation.probabilities[account])})"
        for account in ranked(orientation)[:2]
    )
    if orientation.verdict == "unclear":
        sentences = [f"The likeliest accounts are {first} and {second}."]
    else:
        sentences = [f"{sureness(orientation.confidence)}; the next account is {second}."]
    sentences += _tests(forward, backward, same_step, alpha, orientation.verdict)
    if kinds := weighed_most(weights):
        sentences.append(f"The evidence that weighed most: {kinds}.")
    return " ".join(sentences)


def _tests(
    forward: Arrow, backward: Arrow, same_step: float, alpha: float, verdict: Verdict
) -> Iterator[str]:
    arrow, other = (
        (backward, forward) if backward.accepted and not forward.accepted else (forward, backward)
    )
    leads, answers = arrow.pvalue <= alpha, other.pvalue <= alpha
    if leads and answers:
        yield "The past of each improves the forecast of the other."
        if verdict in ("x->y", "y->x"):
            yield (
                f"The gain from {other.driver} is taken for an echo: "
                "a response also tells of its driver's past."
            )
    elif leads or answers:
        ahead, behind = (arrow, other) if leads else (other, arrow)
        yield (
            f"The past of {ahead.driver} improves the forecast of {ahead.response}; "
            f"for the reverse, p {p_value(behind.pvalue, relation=True)}."
        )
    if same_step <= alpha:
        yield f"They {'also ' * (leads or answers)}move together within one step."
