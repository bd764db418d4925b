"""The first screen names the cause of a verdict that has no arrow, and what to do next."""

from dataclasses import replace

import numpy as np
import pytest

import whodrives as wd
from whodrives.causal.answers.wording import give_reason
from whodrives.causal.orient import Orientation
from whodrives.report import brief

X, Y = np.random.default_rng(0).normal(size=(2, 600))
SEASON = 4 * np.sin(2 * np.pi * np.arange(600) / 12)


@pytest.mark.parametrize(
    ("x", "y", "cause", "step"),
    [
        (X, Y, "do not beat chance", "--max-delay"),
        (X[:40], Y[:40], "too few", "longer record"),
        (X + SEASON, Y + SEASON, "Trend and season make up", "--detrend none"),
        (X, X + Y, "Neither leads", "Sample more often"),
    ],
    ids=["independent", "short", "seasonal", "within the step"],
)
def test_no_arrow_comes_with_its_cause_what_was_detectable_and_a_next_step(x, y, cause, step):
    answers = dict(brief.answers(wd.analyze({"x": x, "y": y})))
    assert next(iter(answers)) == "Why"
    assert cause in answers["Why"]
    assert "Four times in five" in answers["Detectable"]
    assert step in answers["Next"]


def test_a_pure_season_is_named_as_the_reason_why_nothing_was_tested():
    answers = dict(brief.answers(wd.analyze({"sun": SEASON, "y": Y + SEASON})))
    assert answers["Why"].endswith("nothing in sun but trend and season.")


def test_a_network_gives_its_strongest_link_with_confidence_sign_and_delay(chain):
    strongest = dict(brief.answers(wd.analyze(chain)))["Strongest"]
    assert "(confidence " in strongest
    assert "It raises " in strongest
    assert strongest.endswith(", and its delay is 2 steps.")


def test_a_field_gives_the_sign_size_and_delay_of_the_cells_that_the_index_drives():
    noise = 0.1 * np.random.default_rng(1).normal(size=(600, 3))
    found = wd.field(X, noise + np.outer(np.roll(X, 2), [3, 3, -2]), inputs="index")
    answers = dict(brief.answers(found))
    assert "raises 2 of them, by a median of 3." in answers["How much"]
    assert "lowers 1 of them, by a median of 2." in answers["How much"]
    assert answers["How soon"].endswith("is 2 steps.")


def test_the_terminal_gives_both_delays_of_a_feedback():
    x, y = X.copy(), Y.copy()
    for t in range(2, 600):
        x[t], y[t] = x[t] + 0.5 * y[t - 1], y[t] - 0.5 * x[t - 2]
    ((_, said),) = brief.effects(wd.analyze({"x": x, "y": y}))
    assert "y, with a delay of 2 steps." in said
    assert "x, with a delay of 1 step." in said


def test_a_network_without_links_gives_the_cause():
    answers = dict(brief.answers(wd.analyze({"x": X, "y": Y, "z": X[::-1] * Y}, alpha=0.001)))
    assert answers["Why"].startswith("No pair beats chance")


def test_a_network_names_its_sources(chain):
    assert dict(brief.answers(wd.analyze(chain)))["Upstream"] == "No arrow leads to a."


def test_a_confidence_says_what_it_takes_for_granted():
    analysis = wd.analyze({"x": X, "y": Y + np.roll(X, 1)})

    def tile(**changes):
        changed = replace(analysis, finding=replace(analysis.finding, **changes))
        return brief.tiles(changed)[analysis.finding.forward][0][1:]

    assert tile(confidence=0.9) == ("90%", "that the verdict is right")
    assert tile(confidence=0.9, pvalue=0.04) == ("90%", "if they are linked (p = 0.04)")
    assert tile(confidence=1.0, pvalue=0.04) == ("p = 0.04", "for a link; its direction was given")


def test_an_arrow_that_may_be_half_of_a_feedback_gives_both_probabilities():
    found = wd.direction(X, Y + np.roll(X, 1))
    chances = {"x->y": 0.45, "y->x": 0.05, "both": 0.35, "synchronized": 0.01, "common": 0.14}
    weighed = Orientation(chances, "x->y", 0.45)
    assert give_reason(weighed, found.forward, found.backward, 0.03, 1.0, {}, 0.05).startswith(
        "Uncertain (45%), if they are linked (p = 0.03); the next account is feedback (35%). "
        "With or without feedback, x -> y has 80%."
    )


def test_a_verdict_that_is_not_the_likeliest_account_is_not_its_own_rival():
    found = wd.direction(X, Y + np.roll(X, 1))
    chances = {"x->y": 0.38, "y->x": 0.05, "both": 0.52, "synchronized": 0.01, "common": 0.04}
    weighed = Orientation(chances, "x->y", 0.38)
    said = give_reason(weighed, found.forward, found.backward, 0.0, 1.0, {"memory": 1.0}, 0.05)
    assert said.startswith("Uncertain (38%); the likeliest account is feedback (52%).")
    assert said.endswith("The evidence that weighed most for feedback: memory.")


def test_links_without_a_direction_are_not_called_no_evidence():
    analysis = wd.analyze({"x": X, "y": X + Y, "z": X[::-1]}, alpha=0.001)
    assert analysis.summary == "1 linked pair among 3 series, but no clear direction."


def test_locked_series_have_nearly_all_their_errors_in_common():
    pair = wd.systems.get("henon-0.3-0.3").simulate(coupling=0.8, n=600)
    found = wd.direction(pair.driver, pair.response + 0.01 * X)
    assert (found.verdict, found.same_step > 0.9) == ("synchronized", True)
    (link,) = wd.network({"x": pair.driver, "y": pair.response + 0.01 * X}).pairs
    assert link.effect == pytest.approx(found.same_step)
