"""Every study can be printed, saved, drawn and reported, whatever its labels are."""

import html
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import whodrives as wd
from whodrives.report import brief
from whodrives.wording import printable


@pytest.fixture
def table(folder, awkward_names):
    levels = {"state": awkward_names[:2], "subject": awkward_names, "time": range(120)}
    index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    x, y, z = np.random.default_rng(0).normal(size=(3, len(index)))
    pd.DataFrame({"x": x, "y": y + np.roll(x, 1), "z": z}, index).to_csv("study.csv")


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize(
    "design",
    [
        "--group subject state --columns x y",
        "--group subject state",
        "--by state --columns x y",
        "--by state --pool",
        "--by state --columns x z --pool",
    ],
)
def test_a_study_has_every_output(run, design, awkward_names):
    shown = run(f"analyze study.csv {design} --report a.html --table a.csv --graph a.graphml")
    described = json.loads(run(f"analyze study.csv {design} --json").stdout)
    page = Path("a.html").read_text("utf-8")
    assert shown.stdout.startswith(described["summary"])
    assert html.escape(described["summary"]) in page
    assert "The record was split by " in page
    assert "Granger, C. W. J. (1969)" in page
    assert awkward_names[0] not in page
    assert "\x1b" not in page + shown.stdout
    assert pd.read_csv("a.csv").iloc[:, 0].nunique() == len(described["parts"])


@pytest.mark.usefixtures("table")
def test_a_study_of_a_pair_opens_with_its_votes_sign_size_and_delay():
    study = wd.analyze("study.csv", columns=["x", "y"], group="subject", by="state", inputs="x")
    (tiles,) = brief.tiles(study).values()
    assert [label for label, *_ in tiles] == ["Subjects", "Sign", "Size", "Delay"]
    assert tiles[0][1] == "3 of 3"
    assert " ".join(brief.headline(study)) == study.summary
    assert brief.headline(study)[0] == "x drives y, with a delay of 1 time unit."


@pytest.mark.parametrize("shape", [(1,), (3,), (1, 2), (2, 1, 2)])
def test_a_field_of_up_to_two_dimensions_has_maps(shape, awkward_names):
    rng = np.random.default_rng(0)
    dims = ["time", "depth", "lat", "lon"][: len(shape) + 1]
    array = xr.DataArray(rng.normal(size=(60, *shape)), dims=dims, name=awkward_names[1])
    found = wd.field(rng.normal(size=60), array)
    figure = found.plot().figure
    figure.canvas.draw()
    assert len(figure.axes) == 4
    assert html.escape(printable(found.summary)) in found._repr_html_()


def test_a_field_of_three_dimensions_has_a_report_without_maps(tmp_path):
    rng = np.random.default_rng(0)
    array = xr.DataArray(rng.normal(size=(60, 2, 2, 2)), dims=["time", "depth", "lat", "lon"])
    wd.write_report(wd.field(rng.normal(size=60), array), tmp_path / "a.html")
    assert "this field has depth, lat and lon." in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.usefixtures("table")
def test_the_terminal_gives_one_line_to_each_part_of_a_network(run):
    *_, last = run("analyze study.csv --by state --pool").stdout.strip().split("\n\n")
    heading, _, *rows = last.splitlines()
    assert heading == "By state:"
    parts = wd.analyze("study.csv", by="state", pool=True).parts.values()
    assert [row.rsplit("   ", 1)[1] for row in rows] == [part.summary for part in parts]


@pytest.mark.usefixtures("table")
def test_the_terminal_leaves_the_subjects_of_each_condition_to_the_table(run):
    shown = run("analyze study.csv --columns x y --group subject --by state --table a.csv").stdout
    assert len(shown.strip().split("By state:\n")[1].splitlines()) == 1 + 2
    assert len(pd.read_csv("a.csv")) == 2 * (1 + 3)
