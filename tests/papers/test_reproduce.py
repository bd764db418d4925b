import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import whodrives as wd
from whodrives.cli import main
from whodrives.papers import finance, krakovska, nichkawde, reproduction
from whodrives.papers.continuity import RADII
from whodrives.papers.experiment import Claim, Experiment, Findings
from whodrives.papers.store import Store

GOLDEN = Path(__file__).parent / "golden"


def command(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def values_of(experiment):
    return json.loads(json.dumps({name: task() for name, task in experiment.tasks.items()}))


def at_radii_of(rows, curves):
    return np.array(curves)[..., np.searchsorted(RADII, rows.eps_fraction)]


def outcomes(experiment, values):
    return [claim.outcome for claim in experiment.conclude(values).claims]


def test_simulate_lists_the_systems_and_prints_exact_csv(tmp_path):
    assert all(name in command("simulate").stdout for name in wd.systems.names())
    words = ("simulate", "rossler-lorenz", "--coupling", 1, "-n", 50)
    header, *lines = command(*words).stdout.splitlines()
    trial = wd.systems.get("rossler-lorenz").simulate(1, 50)
    assert header == "time,driver,response"
    printed = np.loadtxt(lines, delimiter=",").T
    np.testing.assert_array_equal(printed, [trial.times, trial.driver, trial.response])
    command(*words, "--states", "--out", tmp_path / "all.csv")
    assert list(pd.read_csv(tmp_path / "all.csv")) == ["time", *trial.variables]


def test_sweep_prints_exponents_and_onsets():
    done = command("sweep", "henon-0.3-0.3", "--couplings", 0, 0.8, "-n", 500, "--json")
    (found,) = json.loads(done.stdout)["results"]
    assert found["exponent"] == pytest.approx([0.42, -0.086], abs=0.005)
    assert found["onset_by_exponent"] == 0.8


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simulate duffing --coupling 1", "Choose one of: henon"),
        ("simulate henon-0.3-0.3", "from 0 to 0.8"),
        ("simulate henon-0.3-0.3 --coupling 9", "diverges at coupling 9"),
        ("reproduce finance --out new", "--fred"),
        ("reproduce everything --out new", "Unknown experiment"),
    ],
)
def test_bad_commands_are_explained_and_write_nothing(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = command(*words.split())
    assert (done.exit_code, cause in " ".join(done.stderr.split())) == (2, True)
    assert not any(tmp_path.iterdir())


def test_a_quick_run_writes_a_page_whose_links_all_exist(tmp_path):
    done = command("reproduce", "henon-0.3-0.3", "--quick", "--out", tmp_path)
    assert done.exit_code == 0
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    linked = re.findall(r'(?:src|href)="([^#"]+)"', page)
    assert len(linked) == 3
    assert all((tmp_path / name).stat().st_size for name in linked)
    assert "quick run" in page
    refused = command("reproduce", "henon-0.3-0.3", "--out", tmp_path)
    assert (refused.exit_code, "other settings (quick)" in refused.stderr) == (2, True)


def test_an_interrupted_run_continues_and_its_page_keeps_text_as_text(tmp_path, monkeypatch):
    ran = []

    def task(name):
        ran.append(name)
        if ran == ["a", "b"]:
            raise KeyboardInterrupt
        return name

    def conclude(values):
        return Findings("", [Claim("<script>", "+".join(values.values()), "", "holds")], {}, [])

    tasks = {name: lambda name=name: task(name) for name in "abc"}
    experiment = Experiment("noise", {}, tasks, conclude)
    monkeypatch.setattr(reproduction, "_experiment", lambda *_: experiment)
    with pytest.raises(KeyboardInterrupt):
        reproduction.reproduce(tmp_path, ["noise"], workers=1)
    reproduction.reproduce(tmp_path, ["noise"], workers=1)
    assert ran == ["a", "b", "b", "c"]
    assert "&lt;script&gt;</td><td>a+b+c" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_store_refuses_other_files_settings_and_formats(tmp_path):
    experiment = Experiment("noise", {"points": 1}, {}, None)
    Store(tmp_path / "ours", [experiment], quick=False)
    with pytest.raises(wd.InputError, match="other files"):
        Store(tmp_path, [experiment], quick=False)
    with pytest.raises(wd.InputError, match=r"\(points\)"):
        Store(tmp_path / "ours", [replace(experiment, settings={"points": 2})], quick=False)
    (tmp_path / "ours/store/settings.json").write_text('{"format": 0, "quick": false}')
    with pytest.raises(wd.InputError, match=r"\(format, version\)"):
        Store(tmp_path / "ours", [experiment], quick=False)


def test_outcomes_follow_the_numbers():
    experiment = krakovska.experiment("henon-0.3-0.3", quick=True, workers=1)
    values = values_of(experiment)
    assert set(outcomes(experiment, values)) == {"holds"}
    for name in list(values)[:-1]:
        forward, backward, exponent, *rest = values[name]
        values[name] = [backward, forward, abs(exponent), *rest]
    assert outcomes(experiment, values)[:3] == ["does not hold", "does not hold", "holds"]


def test_rossler_curves_match_the_reference():
    reference = pd.read_csv(GOLDEN / "theta_roessler.csv").query(
        "case == 'roessler_xy' and theiler == 0 and parameter == 0.05"
    )
    found = nichkawde.noise(10_000, None).tasks["noise 0.05"]()
    for way, curve in zip(("x->y", "y->x"), found, strict=True):
        rows = reference[reference["map"] == way]
        np.testing.assert_allclose(at_radii_of(rows, curve), rows.theta, atol=0.04)


def test_the_direction_conjecture_is_backwards():
    reference = pd.read_csv(GOLDEN / "theta_lorenz.csv").query(
        "dt == 0.05 and dim == 7 and theiler == 0 and alpha == 4"
    )
    found = at_radii_of(reference, nichkawde.direction(10_000, None).tasks["coupling 4"]())
    np.testing.assert_allclose(found[0], reference.theta_neighbours_in_driver, atol=0.05)
    np.testing.assert_allclose(found[1], reference.theta_neighbours_in_response, atol=0.05)


def test_random_walks_score_as_high_as_the_markets(data):
    prices = finance.load_prices([data / "finance"])
    assert (prices.index[0].year, prices.index[-1].year, len(prices)) == (1990, 2013, 5982)
    tasks = finance.experiment(prices, quick=False, workers=None).tasks
    real, walks = (np.array(tasks[f"{case}, minimal"]())[:, -1] for case in finance.CASES[:2])
    assert sorted(real) == pytest.approx([0.67, 0.82], abs=0.05)
    assert walks.min() > 0.55
    with pytest.raises(wd.InputError, match="DCOILWTICO"):
        finance.load_prices([data / "finance" / f"{name}.csv" for name in ("DEXCAUS", "DEXJPUS")])
