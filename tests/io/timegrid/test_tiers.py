"""Each pair keeps the finest step that its own series allow."""

import numpy as np
import pandas as pd
import pytest

from whodrives import analyze
from whodrives.io import load, read
from whodrives.series.filters import Filters


@pytest.fixture
def table():
    days = pd.date_range("2020-01-01", periods=1200, name="date")
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(1200, 4)), days)
    table.columns = ["x", "y", "weekly", "lab"]
    return table.assign(weekly=table.weekly[::7], lab=table.lab[::35])


def test_each_rate_has_a_tier(table):
    tiers = load(table).tiers()
    assert [tier.step.size for tier in tiers] == [35, 7, 1]
    for tier, count in zip(tiers, (4, 3, 2), strict=True):
        np.testing.assert_array_equal(tier.values, table.iloc[:: int(tier.step.size), :count].T)


def test_the_chain_is_short_and_ends_at_the_finest_step(table):
    many = table[["x", "y"]].assign(
        **{f"every {n}": table.x[::n] for n in (2, 3, 5, 8, 13, 21, 34)}
    )
    tiers = load(many).tiers()
    assert (len(tiers), tiers[-1].names) == (4, ("x", "y"))


def test_chosen_series_get_their_finest_step(table):
    record = load(table)
    for source in table, record:
        np.testing.assert_array_equal(load(source, columns=["y", "x"]).values, table[["y", "x"]].T)
    assert record.select([3, 1, 0]).tiers()[-1].names == ("y", "x")
    assert record.select([3, 0]).finer is None


def test_a_table_that_is_read_keeps_every_row(table):
    np.testing.assert_array_equal(read(table), table)


def test_a_filter_reaches_every_tier(table):
    finest = Filters.of("difference").apply(load(table)).tiers()[-1]
    np.testing.assert_allclose(finest.values, table[["x", "y"]].diff().T)


def test_random_gaps_stay_on_the_fine_grid(table):
    patchy = table[["x", "y"]].assign(z=table.x.sample(frac=0.6, random_state=0))
    assert load(patchy).finer is None
    np.testing.assert_array_equal(load(patchy).values, patchy.T)


def test_a_market_does_not_take_the_weekends_of_other_pairs(table):
    record = load([table[["x", "y"]], table.x[table.index.day_of_week < 5].rename("price")])
    assert [tier.step.unit for tier in record.tiers()] == ["trading day", "day"]


def test_a_slow_series_from_other_years_costs_the_others_nothing(table):
    record = load([table[["x", "y"]], table.lab.dropna().shift(5000, "D")])
    np.testing.assert_array_equal(record.values, table[["x", "y"]].assign(lab=np.nan).T)


def test_a_few_scattered_values_do_not_set_the_step(table):
    wide = table[["x", "y"]].assign(z=table.x.iloc[[5, 10, 15]])
    np.testing.assert_array_equal(load(wide.reset_index().melt("date").dropna()).values, wide.T)


def test_a_sparse_column_costs_another_pair_nothing(table):
    driven = table.assign(y=table.y + table.x.shift(2))
    found = [(pair["x"], pair["y"], pair["verdict"]) for pair in analyze(driven).pairs]
    assert ("x", "y", "x->y") in found


@pytest.mark.parametrize(("pair", "third"), [("B", "MS"), ("D", "B")])
def test_trading_days_may_be_the_finer_or_the_coarser_step(pair, third):
    rng = np.random.default_rng(0)
    days, others = (pd.date_range("2015", "2019", freq=step) for step in (pair, third))
    x, noise = rng.normal(size=(2, len(days)))
    table = pd.DataFrame({"x": x, "y": np.roll(x, 1) + noise}, days)
    pairs = analyze([table, pd.Series(rng.normal(size=len(others)), others, name="z")]).pairs
    assert [one["verdict"] for one in pairs if "z" not in one.values()] == ["x->y"]
