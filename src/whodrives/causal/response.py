"""The model of one response: which series' pasts explain it, and how surely."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import log

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings, terms
from whodrives.causal.columns import Column
from whodrives.causal.factors import leak_of
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.rounds import Round, Rounds
from whodrives.causal.search import DriverTest
from whodrives.causal.spread import test_spread
from whodrives.causal.terms import Term
from whodrives.causal.tests.doubts import mean_square
from whodrives.causal.tests.regression import Target
from whodrives.causal.tests.scan import Spectra
from whodrives.causal.ways import Ways, untested

_MOST_ROUNDS = 6
"""It only ends a search that cycles: sparse graphs need two rounds, and the densest tried five."""


@dataclass(frozen=True)
class Background:
    """The series that a panel holds besides the table's, and what all its models have in common."""

    trend: int
    """Its channels are the polynomials in time."""
    degrees: int
    """How many of them may enter a model."""
    factors: range
    rivals: int
    """The number of series among which a driver must stand out."""
    scheduled: bool
    """Whether some driver follows the clock by design, so that a calendar is no rival of it."""

    @property
    def numbers(self) -> list[int]:
        """Those that every block of work needs."""
        return [self.trend, *self.factors]

    def yields_calendar(self, panel: Panel, response: int) -> bool:
        """Whether the response has a trend or season that is left to a schedule to explain."""
        trait = panel.trait(response)
        return self.scheduled and bool(trait["trend"] + trait["season"] > settings.COPY)


@dataclass(frozen=True, eq=False)
class Model:
    """The terms that were chosen for a response, and what they leave."""

    terms: list[Term]
    errors: Floats
    """0 where there is no forecast. What hidden factors do within the step is still in them."""
    ways: Ways
    """One row for each candidate."""
    cost: float
    """The deviance per row, with a charge for the columns and the search."""

    @property
    def exact(self) -> bool:
        """Whether the errors are no more than rounding and misfit."""
        return mean_square(self.errors) < (settings.CLIPPED * settings.NO_NEWS) ** 2


def target_of(panel: Panel, response: int) -> Target:
    """A response at the times at which its own last values are known."""
    trait = panel.trait(response)
    weights = 1.0 * (panel.view(response, Channel.AGE) >= trait["needed"])
    return Target(
        panel.view(response, Channel.TARGET),
        weights,
        int(trait["spent"]),
        bool(trait["shared"]),
        period=float(trait["periods"][0]),
    )


def fit_response(
    panel: Panel, spectra: Spectra, background: Background, response: int, candidates: Ints
) -> Model:
    """A driver must tell more than the response's calendar does, or else do better in its place."""
    trait, reach = panel.trait(response), panel.timeline.reach
    present = [Column(factor, Channel.NEWS, 0) for factor in background.factors]
    factors = terms.factor_terms(background.factors, reach)
    own = terms.own_terms(response, min(reach, int(panel.timeline.age.max()) // terms.NEAR_LAGS))
    trends = terms.trend_terms(background.trend, 0 if background.scheduled else background.degrees)
    fixed = terms.own_columns(panel, response, background.trend) + present
    beside = Rounds(
        panel,
        spectra,
        response,
        candidates,
        background.rivals,
        target_of(panel, response),
        fixed,
        own + trends + factors,
    )

    leak = leak_of(len(background.factors), background.rivals + 1)
    beside = replace(beside, target=beside.target._replace(leak=leak))

    def instead() -> Model:
        columns = terms.raw_columns(panel, response, background.trend) + present
        target = beside.target._replace(
            values=panel.view(response, Channel.RAW),
            period=0 if background.scheduled else beside.target.period,
        )
        return _fit(
            replace(beside, target=target, fixed=columns, standing=factors), background, None
        )

    if background.yields_calendar(panel, response):
        return instead()
    absorbing = trait["own_error"] < settings.ABSORBING
    model = _fit(
        beside,
        background,
        terms.own_columns(panel, response, background.trend, plain=True) + present
        if absorbing
        else None,
    )
    if trait["degree"] > settings.PLAIN_DEGREE and len(candidates):
        rival = instead()
        return rival if rival.ways["chosen"].any() and rival.cost < model.cost else model
    return model


def _fit(rounds: Rounds, background: Background, plain: list[Column] | None) -> Model:
    """Search until a round changes nothing, then test every candidate in the last."""
    ways = untested(rounds.candidates, rounds.response)
    last = rounds.compete([], [])
    if len(ways):
        last = _search(rounds, last, plain, ways)
    regression, chosen = last.search.regression, last.search.chosen
    charge = settings.DEGREE_COST * regression.rank(chosen) + 2 * sum(
        term.cost for term in last.chosen
    )
    cost = log(mean_square(last.errors) + settings.NO_NEWS**2) + charge / max(regression.rows, 1)
    within = regression.part(
        chosen, [Column(factor, Channel.NEWS, 0) for factor in background.factors]
    )
    model = Model(last.chosen, last.errors + last.target.weights * within, ways, cost)
    if len(ways) and not model.exact:
        test_spread(rounds, last, background.factors, ways)
    return model


def _search(rounds: Rounds, own: Round, plain: list[Column] | None, ways: Ways) -> Round:
    place = {driver: at for at, driver in enumerate(rounds.candidates.tolist())}
    finds, proposed = rounds.propose(own)
    menu, start = rounds.from_last_value(plain) if plain else ([], [])
    if menu:
        last = rounds.compete(menu + proposed, own.chosen + start)
    else:
        last = rounds.compete(proposed, own.chosen, own.target)
    without_drivers, alone = (
        last.search.places(own.chosen),
        ways[["alone", "alone_gain", "alone_lag"]],
    )
    for driver in last.search.terms_of:
        found = last.search.test(driver, without_drivers)
        alone[place[driver]] = found.surprisal, found.gain, found.first_lag

    before = own.chosen
    for _ in range(_MOST_ROUNDS - 1):
        if last.chosen == before:
            break
        finds, proposed = rounds.propose(last)
        before, last = last.chosen, rounds.compete(last.menu + proposed, last.chosen, last.target)

    ways["by_kind"] = np.minimum(finds.odds - 1, settings.SCAN_ALONE)[:, None]
    given_others = ways[list(DriverTest._fields)]
    for driver in last.search.terms_of:
        given_others[place[driver]] = last.search.test(driver)
    ways["lagged"] = terms.pool_kinds(ways["by_kind"])
    ways["chosen"][[place[driver] for driver in last.drivers]] = True
    return last
