"""Each command gives what its function gives."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whodrives as wd
from whodrives.cli.options import MEASURE_NAMES
from whodrives.measures import MEASURES

OWN = {"embedding": wd.Embedding.uniform(3, 2), "theiler": 1}
OWN_WORDS = "--dimension 3 --delay 2 --theiler 1"


@pytest.fixture
def pair(folder):
    table = wd.read("pair.csv")
    return table["rain"], table["flow"]


@pytest.mark.parametrize(
    ("line", "verb", "settings"),
    [
        ("coupling --measure L --neighbors 6", "coupling", {"measure": wd.Interdependence("L", 6)}),
        ("coupling --statistic error", "coupling", {"measure": wd.CrossMap("error")}),
        (
            "surrogate-test --null seasonal --period 12 --surrogates 19 --seed 3",
            "surrogate_test",
            {"null": "seasonal", "period": 12, "n_surrogates": 19, "rng": 3},
        ),
        (
            "convergence --sizes 30 90 --samples 5",
            "convergence",
            {"sizes": [30, 90], "n_samples": 5, "rng": 0},
        ),
        ("lag-scan --lags -3 2", "lag_scan", {"lags": range(-3, 3)}),
        ("windows --window 150 --step 100", "sliding_coupling", {"window": 150, "step": 100}),
        ("continuity --radii 0.1 0.05", "continuity_curve", {"radii": [0.1, 0.05]}),
    ],
)
def test_pair_commands_run_both_ways(run, run_json, pair, line, verb, settings):
    line = f"{line} {OWN_WORDS} pair.csv"
    expected = [getattr(wd, verb)(*way, **settings, **OWN).to_dict() for way in (pair, pair[::-1])]
    assert run_json(line)["results"] == expected
    shown = run(f"{line} --table out.csv --figures out").stdout
    assert shown.split("\n")[0].split() == ["rain", "->", "flow", "flow", "->", "rain"]
    assert list(pd.read_csv("out.csv")["driver"].unique()) == ["rain", "flow"]
    assert "rain → flow" in Path(f"out/{line.split()[0]}.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("synchronization", lambda x, y: wd.synchronization(x, y)),
        (
            "matrix --embedding 0 2",
            lambda x, y: wd.coupling_matrix("pair.csv", embedding=wd.Embedding([0, 2])),
        ),
        ("embed --columns flow --method fnn", lambda x, y: wd.choose_embedding(y, "fnn")),
        ("dimension --columns rain", lambda x, y: wd.correlation_dimension(x.to_numpy())),
        ("nonlinearity --columns flow --thetas 2", lambda x, y: wd.nonlinearity(y, thetas=[2])),
        ("multiview", lambda x, y: wd.multiview(x, {"flow": y})),
        ("multiview --columns flow rain", lambda x, y: wd.multiview(y, {"rain": x})),
        (
            "forecast --columns flow rain --method smap --theta 2 --horizon 3",
            lambda x, y: wd.forecast(
                y, "smap", theta=2, horizons=[1, 2, 3], covariates={"rain": x}
            ),
        ),
    ],
)
def test_other_commands(run, run_json, pair, line, call):
    command, options = f"{line} ".split(" ", 1)
    (found,) = run_json(f"{command} pair.csv {options}")["results"]
    assert {**found, "notes": []} == {**call(*pair).to_dict(), "notes": []}
    run(f"{command} pair.csv {options} --table out.parquet --figures out --figure-format pdf")
    assert len(pd.read_parquet("out.parquet"))
    assert next(Path("out").iterdir()).read_bytes().startswith(b"%PDF")


def test_multiview_says_which_series_it_chose_to_forecast(run):
    assert "Forecast rain. For another series" in run("multiview pair.csv").stderr


def test_windows_are_shown_by_date(run):
    assert "2020-01-01   2020-01-31" in run("windows pair.csv --window 31 --dimension 2").stdout


def test_embed_shows_every_method_with_its_curves(run):
    shown = run("embed pair.csv --columns flow").stdout
    assert shown.split("\n")[0].split() == ["simplex", "fnn", "mdop"]
    assert "false neighbours" in shown


def test_detrending_runs_in_the_order_given(run_json, pair):
    filtered = [wd.difference(wd.remove_season(series, 7)) for series in pair]
    found = run_json(f"coupling pair.csv {OWN_WORDS} --detrend season difference --period 7")
    assert found["results"][0]["value"] == pytest.approx(wd.coupling(*filtered, **OWN).value)
    assert "Removed the mean seasonal cycle: 7 days." in found["notes"]


def test_the_wavelet_filter_comes_with_its_warning(run):
    assert "looks ahead" in run("coupling pair.csv --detrend wavelet --level 3").stderr


def test_replicates_are_detrended_one_by_one():
    from whodrives.io import load_series
    from whodrives.series.filters import Filters

    wiggle = np.tile([1.0, -1, -1, 1], 5)
    series = np.r_[np.arange(20) + wiggle, -3 * np.arange(20) + wiggle]
    record = Filters.of("linear").apply(load_series({"x": series}, np.repeat([0, 1], 20)))
    np.testing.assert_allclose(record.values[0], [*wiggle, np.nan, *wiggle], atol=1e-6)


def test_the_help_lists_every_measure():
    assert set(MEASURE_NAMES.replace(" or", ",").split(", ")) == set(MEASURES)
