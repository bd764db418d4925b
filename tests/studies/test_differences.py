"""Conditions: a finding for each, and the test between them."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import whodrives as wd
from benchmarks.studies import CASES, pair, smooth, stack


def states(*settings):
    rng = np.random.default_rng(0)
    return stack("state", (pair(rng, **one) for one in settings)).reset_index(drop=True)


def test_each_condition_has_the_verdict_of_direction():
    table = states({"slope": 0.8}, {})
    found = wd.analyze(table, by="state")
    for label, rows in table.groupby("state"):
        alone = wd.direction(rows["x"].to_numpy(), rows["y"].to_numpy())
        assert found.parts[label].finding.to_dict() == alone.to_dict()
    assert found.to_frame()["verdict"].tolist() == ["x->y", "none"]
    assert "The link differs by state" in found.summary


def test_the_profiles_hold_the_true_response_at_each_run_of_lags():
    table = states({"slope": 0.5, "lag": 1, "length": 3000}, {"slope": 0.5, "length": 3000})
    test = wd.analyze(table, by="state", inputs="x").differences[0]
    assert test.lags == ((0, 0), (1, 1), (2, 2), (3, 4))
    truths = [0, 0.5, 0.25, 0.1875, 0.9375], [0, 0, 0.5, 0.375, 0.875]
    for profile, truth in zip(test.profiles.values(), truths, strict=True):
        assert profile.estimate == pytest.approx(truth, abs=0.1)


def test_a_link_that_only_one_condition_has_the_length_to_show_does_not_differ():
    found = wd.analyze(
        states({"slope": 0.12, "length": 3000}, {"slope": 0.12, "length": 50}), by="state"
    )
    assert [part.finding.verdict for part in found.parts.values()] == ["x->y", "none"]
    assert not found.differences[0].differs


def test_unequal_noise_and_memory_are_no_difference():
    run = CASES["4 conditions, one link; noise, memory, tails and length differ"]
    assert sum(run(np.random.default_rng(seed))["differs"] for seed in range(20)) <= 3


def test_conditions_that_are_averaged_to_other_steps_are_compared_on_one():
    found = wd.analyze(smooth(np.random.default_rng(0)), by="state", inputs="x")
    assert len({part.finding.stride for part in found.parts.values()}) == 2
    assert found.differences[0].lags[1] == (1, 1)


@pytest.mark.parametrize("timed", [True, False])
def test_a_label_may_alternate_within_one_recording(timed):
    x, y = np.random.default_rng(0).normal(size=(2, 1200))
    task = np.arange(1200) // 50 % 2
    table = pd.DataFrame({"x": x, "y": y + task * np.roll(x, 1), "task": task})
    found = wd.analyze(table.assign(time=range(1200)) if timed else table, by="task")
    assert (found.series, found.record.runs.max()) == (("x", "y"), 0)
    assert {k: part.finding.verdict for k, part in found.parts.items()} == {0: "none", 1: "x->y"}
    assert found.parts[1].record.runs.max() == 11


def test_trials_carry_their_conditions():
    values, cued = np.random.default_rng(0).normal(size=(12, 2, 80)), np.arange(12) % 2 == 0
    values[cued, 1, 1:] += values[cued, 0, :-1]
    labels = {"cue": ("trial", np.where(cued, "left", "right"))}
    found = wd.analyze(xr.DataArray(values, labels, ("trial", "channel", "time")), by="cue")
    assert [part.finding.verdict for part in found.parts.values()] == ["x->y", "none"]


def test_seasons_and_months_come_from_the_dates():
    days = pd.date_range("2001-01-01", periods=1461)
    x, y = np.random.default_rng(0).normal(size=(2, 1461))
    table = pd.DataFrame({"x": x, "y": y + days.month.isin([6, 7, 8]) * np.roll(x, 1)}, days)
    found = wd.analyze(table, by="season")
    assert [k for k, part in found.parts.items() if part.finding.pvalue < 1e-3] == ["JJA"]
    assert found.parts["JJA"].n_samples == 4 * 92
    assert wd.analyze(table, by="month").parts["Feb"].n_samples == 4 * 28 + 1


@pytest.mark.parametrize(
    ("table", "by", "message"),
    [
        (states({}, {"length": 12}), "state", "state state 1 is too short.*Merge that label"),
        (states({}), "state", "nothing to compare"),
        (states({}, {}), "stat", "no column 'stat'.*Choose from: state"),
        (states({}, {}), "season", "needs dates"),
        (states({}, {}), ["state"], "one column"),
        (states({}, {}).assign(dose=lambda t: t.index**0.5), "dose", "a measurement.*classes"),
    ],
)
def test_a_bad_design_gets_the_cause_and_the_remedy(table, by, message):
    with pytest.raises(wd.InputError, match=message):
        wd.analyze(table, by=by)


def test_chicagos_heat_acts_sooner_than_its_cold(data):
    path = data / "health" / "chicago.csv.gz"
    found = wd.analyze(path, columns=["temp", "death"], inputs="temp", by="season")
    summer, winter = (found.parts[season].finding.forward for season in ("JJA", "DJF"))
    assert summer.delay[1] < winter.delay[1]
    assert summer.slope > 0 > winter.slope
    assert found.differences[0].differs


def test_the_cortex_follows_the_brush_most_when_awake(data):
    path = data / "physiology" / "fmri-blocks.csv.gz"
    found = wd.analyze(
        path, columns=["stim", "S1c"], inputs="stim", group="subject", by="condition"
    )
    totals = {label: one.estimate[-1] for label, one in found.differences[0].profiles.items()}
    assert (len(totals), max(totals, key=totals.get)) == (6, "AwakeBrush")
    assert found.differences[0].differs
    assert found.parts["AwakeBrush"].finding.verdict == "x->y"
