"""A verdict in words. Every sentence is made from the numbers that stand beside it."""

from __future__ import annotations

from collections.abc import Iterator

from whodrives.causal.answers.direction import Arrow
from whodrives.causal.orient import Orientation, Verdict
from whodrives.series.record import Step
from whodrives.wording import figure, interval, listing, p_value

SIGNS = {1: "raises", -1: "lowers", 0: "no one sign"}
_SURENESS = ((0.97, "Almost certain"), (0.9, "Very likely"), (0.7, "Likely"), (0.0, "Uncertain"))
_KINDS_NAMED = 3
_BEYOND_DOUBT = 0.001
"""A confidence takes the link for granted. Above this p, that is said beside it."""
_NOTABLE_FEEDBACK = 0.1
"""From this probability of feedback, an arrow is notably surer than its verdict."""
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


def is_settled(confidence: float | None) -> bool:
    """Whether all other accounts were ruled out beforehand, so that nothing was weighed."""
    return confidence == 1


def describe_confidence(confidence: float) -> str:
    """For a table's cell."""
    return "given" if is_settled(confidence) else percent(confidence)


def proviso(pvalue: float) -> str:
    """What a confidence rests on, where the link itself is in some doubt; or else nothing."""
    return f"if they are linked (p {p_value(pvalue, relation=True)})" * (pvalue > _BEYOND_DOUBT)


def with_feedback(verdict: str, probabilities: dict[str, float]) -> str:
    """The probability of a lone arrow with or without its reverse, if that is notably more."""
    if verdict not in ("x->y", "y->x") or probabilities.get("both", 0) < _NOTABLE_FEEDBACK:
        return ""
    return percent(probabilities[verdict] + probabilities["both"])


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
    return f"{figure(first * step.size)} to {step.describe(last)}"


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
    pvalue: float,
    same_step: float,
    weights: dict[str, float],
    alpha: float,
) -> str:
    """How sure the verdict is, what the tests found, and which evidence weighed most."""
    if orientation is None:
        return "Taken together, the tests at all delays and in both ways do not beat chance."
    sentences = [
        *_accounts(orientation, forward.driver, forward.response, pvalue),
        *_tests(forward, backward, same_step, alpha, orientation),
    ]
    if not is_settled(orientation.confidence) and (kinds := weighed_most(weights)):
        likeliest = describe_account(ranked(orientation)[0], forward.driver, forward.response)
        side = f" for {likeliest}" * _is_outranked(orientation)
        sentences.append(f"The evidence that weighed most{side}: {kinds}.")
    return " ".join(sentences)


def _is_outranked(orientation: Orientation) -> bool:
    """An arrow or a feedback can be asserted though the other of the two is likelier."""
    return orientation.verdict not in ("unclear", ranked(orientation)[0])


def _accounts(orientation: Orientation, x: str, y: str, pvalue: float) -> Iterator[str]:
    verdict, chances = orientation.verdict, orientation.probabilities
    if is_settled(orientation.confidence):
        if verdict == "synchronized":
            yield "They are one series, but for its units."
        else:
            p = p_value(pvalue, relation=True)
            yield f"The direction was given, so only the link was tested (p {p})."
        return
    first, second = (
        f"{describe_account(account, x, y)} ({percent(chances[account])})"
        for account in ranked(orientation)[:2]
    )
    granted = f", {doubt}" if (doubt := proviso(pvalue)) else ""
    if verdict == "unclear":
        yield f"The likeliest accounts are {first} and {second}{granted}."
    else:
        outranked = _is_outranked(orientation)
        rival = f"likeliest account is {first}" if outranked else f"next account is {second}"
        yield f"{sureness(orientation.confidence)}{granted}; the {rival}."
    if either := with_feedback(verdict, chances):
        yield f"With or without feedback, {describe_account(verdict, x, y)} has {either}."


def _tests(
    forward: Arrow, backward: Arrow, same_step: float, alpha: float, orientation: Orientation
) -> Iterator[str]:
    arrow, other = (
        (backward, forward) if backward.accepted and not forward.accepted else (forward, backward)
    )
    leads, answers = arrow.pvalue <= alpha, other.pvalue <= alpha
    if leads and answers:
        yield "The past of each improves the forecast of the other."
        if orientation.verdict in ("x->y", "y->x"):
            yield (
                f"The gain from {other.driver} is taken for an echo: "
                "a response also tells of its driver's past."
            )
    elif leads or answers:
        ahead, behind = (arrow, other) if leads else (other, arrow)
        # A way that was ruled out has no test, whatever its p-value reads.
        tested = orientation.probabilities["x->y" if behind is forward else "y->x"] > 0
        reverse = f"; for the reverse, p {p_value(behind.pvalue, relation=True)}" * tested
        yield f"The past of {ahead.driver} improves the forecast of {ahead.response}{reverse}."
    if same_step <= alpha:
        yield f"They {'also ' * (leads or answers)}move together within one step."
