"""What the engine must find, and what its preparation must neither erase nor invent."""

import numpy as np
import pandas as pd
import pytest

import whodrives as wd
from benchmarks.graphs import independent
from benchmarks.verdict import kinds
from benchmarks.verdict.field_engineering import distant_solar_farms
from pairs import linear, remember
from whodrives.causal.panel import MOST_CYCLES
from whodrives.causal.prepare import cycles

# A threshold this faint shows in only some records of five years, so it has a test of its own.
KINDS = [name for name in kinds.FAMILIES if name != "seasonal_threshold"]


@pytest.mark.parametrize("name", KINDS)
def test_each_known_way_to_go_wrong_mostly_goes_right(name):
    studies = [kinds.FAMILIES[name](np.random.default_rng(seed)) for seed in range(5)]
    # A filter that looks ahead leaves so little news that a link may not show at all.
    also = {"none"} if name == "band_passed" else set()
    right = [
        wd.direction(s.x, s.y, **s.options, workers=1).verdict in s.accepted | also for s in studies
    ]
    assert sum(right) >= 4


def test_a_threshold_acts_on_the_driver_in_its_season():
    rng, days = np.random.default_rng(0), np.arange(5 * 365 + 3)
    x = 9 * np.sin(2 * np.pi * days / 365) + 2.3 * remember(rng.normal(size=len(days)), 0.75)
    found = wd.direction(x[3:], rng.poisson(40 + 1.5 * np.maximum(x[:-3] - 10, 0)))
    assert (found.verdict, found.forward.delay) == ("x->y", (3, 3))


def test_the_delay_covers_an_effect_that_is_spread_out():
    study = kinds.spread_effect(np.random.default_rng(0))
    found = wd.direction(study.x, study.y).forward
    assert found.delay == (1, 12)
    assert found.effect == pytest.approx(0.3, abs=0.08)


def test_a_product_of_two_drivers_links_both():
    a, b, other, noise = np.random.default_rng(0).normal(size=(4, 2000))
    found = wd.network({"a": a, "b": b, "other": other, "y": np.roll(a * b, 1) + 0.3 * noise})
    assert sorted(found.links) == [("a", "y"), ("b", "y")]


def test_links_within_a_step_are_oriented_by_the_shape_of_the_noise():
    a, b, c, d = np.random.default_rng(0).uniform(size=(4, 1000))
    b, c = b + 0.8 * a, c - 0.7 * a
    found = wd.network({"a": a, "b": b, "c": c, "d": d + 0.6 * b - 0.6 * c})
    assert sorted(found.links) == [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")]


def test_a_hidden_factor_makes_no_links_and_hides_none():
    rng = np.random.default_rng(0)
    own, market = rng.normal(size=(1500, 16)), 3 * remember(rng.standard_t(5, 1500), 0.3)
    own[1:, [1, 5, 9]] += 0.7 * own[:-1, [0, 4, 8]]
    found = wd.network(own + np.outer(market, rng.uniform(0.6, 1.4, 16)))
    assert np.argwhere(found.adjacency).tolist() == [[0, 1], [4, 5], [8, 9]]
    assert sum(pair.direct for pair in found.pairs) <= 5


def test_a_wide_table_is_screened_and_keeps_its_links():
    table = np.random.default_rng(0).normal(size=(200, 140))
    table[30:, 100] += table[:-30, 3]
    table[1:, 7] += table[:-1, 139] ** 2
    found = wd.network(table)
    assert np.argwhere(found.adjacency).tolist() == [[3, 100], [139, 7]]
    assert np.isfinite(found.scores).all()


@pytest.mark.parametrize("kind", ["walks", "seasonal", "heavy", "bursts", "counts"])
def test_p_values_of_unrelated_series_are_not_too_small(kind):
    tests = wd.network(independent(kind, 16, 0, n=400)).to_frame(all_pairs=True)
    # Each of the 120 pairs has two rows. More than 12 has a chance under 1% at a level of 5%.
    assert np.count_nonzero(tests.p < 0.05) <= 2 * 12
    assert tests.p.min() > 0.01 / 120


def test_one_great_event_in_each_series_proves_nothing():
    x, y = np.random.default_rng(0).normal(size=(2, 1000))
    x[400:404] += [15, 40, 25, 12]
    y[430:434] += [15, 40, 25, 12]
    assert wd.direction(x, y).verdict == "none"


def test_an_extreme_that_the_driver_explains_is_data_and_a_glitch_is_named_by_its_time():
    days = pd.date_range("2001-03-01", periods=1000)
    x, y = linear(1000)
    y[500] += 30
    glitch = wd.direction(pd.Series(x, days), pd.Series(y, days))
    assert glitch.removed[1].outlier_times == ("2002-07-14",)
    assert any("at 2002-07-14" in note for note in glitch.notes)
    x[498] += 50
    assert [one.outlier_rows for one in wd.direction(x, y).removed] == [(), ()]


def test_the_words_agree_with_the_numbers():
    study = kinds.noisy_driver(np.random.default_rng(0))
    found = wd.direction(study.x, study.y)
    assert (found.verdict, found.backward.pvalue < 0.001) == ("x->y", True)
    assert "The past of each improves" in found.reason
    assert "echo" in found.reason
    assert f"({found.confidence:.0%})" in found.reason


@pytest.mark.parametrize(
    ("file", "columns", "delay"),
    [
        ("engineering/heater-steps.txt", ["Heater 2 (%)", "Temperature 2 (degC)"], None),
        ("physiology/grasshopper-20khz.csv.gz", None, 140),
        ("ecology/soi-recruitment.csv", None, 5),
    ],
)
def test_published_records_that_preparation_once_erased(data, file, columns, delay):
    found = wd.analyze(data / file, columns=columns).finding
    assert found.verdict == "x->y"
    assert delay is None or 0.7 * found.forward.delay[0] <= delay <= 1.3 * found.forward.delay[1]


def test_a_heat_wave_is_no_outlier(data):
    found = wd.analyze(data / "health/chicago.csv.gz", columns=["temp", "death"]).finding
    assert (found.verdict, found.removed[1].outlier_rows) == ("x->y", ())
    assert found.forward.delay[1] > 1


def test_two_walks_with_a_small_season_are_unrelated():
    rng, season = np.random.default_rng(0), np.sin(np.arange(500) * np.pi / 6)
    pairs = rng.normal(0.2, 0.7, (10, 2, 500)).cumsum(axis=2) + 2 * season + np.abs(season)
    found = [wd.direction(x, y) for x, y in pairs]
    assert all(round(removed.periods[0]) == 12 for one in found for removed in one.removed)
    assert sum(one.verdict != "none" for one in found) <= 2


def test_many_cycles_that_show_only_in_the_changes_are_cut_to_the_most(monkeypatch):
    periods = 3.3, 3.7, 4.3, 5.3, 6.1, 7.9, 9.7
    lines = iter([None, *periods])  # None in the levels.
    monkeypatch.setattr(cycles, "find_period", lambda values: next(lines, None))
    x, y = np.random.default_rng(0).normal(size=(2, 3000))
    x += np.sin(2 * np.pi * np.arange(3000)[:, None] / periods).sum(axis=1)
    assert wd.direction(x, y, workers=1).removed[0].periods == periods[:MOST_CYCLES]


def test_two_series_whose_season_has_moving_edges_are_unrelated():
    farms = [distant_solar_farms(np.random.default_rng(seed)) for seed in range(40)]
    assert sum(wd.direction(one.x, one.y, workers=1).verdict != "none" for one in farms) <= 5


@pytest.mark.parametrize("week", [0, 1])
def test_two_daily_series_that_jump_when_a_month_begins_are_unrelated(week):
    rng, links = np.random.default_rng(0), 0
    for start in pd.date_range("1995", periods=30, freq="100D"):
        dates = pd.date_range(start, periods=900)
        shared = 5 * (dates.day <= 3) + 2 * week * (dates.day_of_week > 4)
        found = wd.direction(*(shared + rng.normal(size=(2, 900))), workers=1)
        assert 30.44 in found.removed[0].periods
        links += found.verdict != "none"
    assert links <= 4


@pytest.mark.parametrize("period", [10, 15, 30, 31])
def test_a_strict_cycle_of_about_a_month_is_no_month(period):
    pulses = 5.0 * (np.arange(600) % period < 3)
    found = wd.direction(*(pulses + np.random.default_rng(0).normal(size=(2, 600))), workers=1)
    assert found.removed[0].periods == (period,)


@pytest.mark.parametrize("slopes", [[0.7, 3], [0, 1], [0, 0, 0, 2] * 4])
def test_a_link_that_is_stronger_in_some_replicates_is_still_a_link(slopes):
    x, noise = np.random.default_rng(0).normal(size=(2, 200 * len(slopes)))
    y, groups = np.repeat(slopes, 200) * np.roll(x, 1) + noise, np.arange(len(x)) // 200
    found = wd.direction(x, y, groups=groups)
    assert (found.verdict, found.pvalue < 1e-6) == ("x->y", True)


def test_a_link_that_acts_in_one_season_only_is_still_a_link():
    x, noise = np.random.default_rng(0).normal(size=(2, 1200))
    month = np.arange(1200) % 12
    y = 3 * np.cos(month * np.pi / 6) + 2 * (month < 3) * np.roll(x, 1) + noise
    found = wd.direction(x, y)
    assert (found.verdict, found.pvalue < 1e-6) == ("x->y", True)
