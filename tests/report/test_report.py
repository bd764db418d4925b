"""The report, as a file and in a browser."""

from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import whodrives as wd
from whodrives.plot.series import _extremes

PANELS = {
    *("response", "delays", "accounts", "weights", "series"),
    *("convergence", "lag-scan", "attractor-x", "attractor-y"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory, chain, awkward_names):
    folder = tmp_path_factory.mktemp("reports")
    table = chain.set_axis([*awkward_names, "long" * 30], axis=1)
    for name, columns in ("pair", [0, 1]), ("network", [0, 1, 2, 3]):
        wd.write_report(wd.analyze(table.iloc[:, columns]), folder / f"{name}.html")
    return folder


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.parametrize("kind", ["pair", "network"])
def test_the_page_stands_alone_fits_and_keeps_names_as_text(
    browser, reports, awkward_names, kind, width
):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((reports / f"{kind}.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert not errors
    assert page.title() != "hit"
    assert all(name in page.inner_text("table") for name in awkward_names[:2])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    pictures = page.evaluate("[...document.images].map(image => image.src.split(',')[1])")
    texts = "".join("".join(ElementTree.fromstring(b64decode(p)).itertext()) for p in pictures)
    assert awkward_names[1] in texts


def test_the_page_has_every_part_and_prints(browser, reports):
    page = browser.new_page()
    page.goto((reports / "pair.html").as_uri())
    assert " drives " in page.inner_text("h1")
    assert set(page.evaluate("[...document.querySelectorAll('figure')].map(f => f.id)")) >= PANELS
    assert f"whodrives {wd.__version__} (seed 0)" in page.inner_text("#methods")
    assert 3 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 6


@pytest.mark.parametrize("size", [(390, 800), (1280, 720)])
def test_the_first_screen_holds_confidence_sign_size_and_delay(browser, reports, size):
    page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.goto((reports / "pair.html").as_uri())
    assert page.locator(".tiles dt").all_inner_texts() == ["Confidence", "Sign", "Size", "Delay"]
    box = page.locator(".tiles").bounding_box()
    assert box["y"] + box["height"] < size[1]


@pytest.mark.parametrize("name", ["Chlorophyll_a_{}_concentration_ugL", "{}Temperature"])
def test_on_a_phone_no_row_or_column_of_a_pairs_tables_is_hidden(browser, tmp_path, chain, name):
    names = [name.format(depth) for depth in ("surface", "bottom")]
    wd.write_report(wd.analyze(chain[["a", "b"]].set_axis(names, axis=1)), tmp_path / "a.html")
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "a.html").as_uri())
    hidden = page.locator(".scroll:has(table)").evaluate_all(
        "all => all.map(e => e.scrollWidth - e.clientWidth + e.scrollHeight - e.clientHeight)"
    )
    assert hidden == [0, 0, 0]


def test_figures_are_the_reports_own(run):
    run("analyze pair.csv --figures out/deep --window 200 --measure granger")
    assert {path.stem for path in Path("out/deep").iterdir()} >= PANELS | {"verdict", "windows"}


@pytest.mark.parametrize("kind", ["short", "replicates", "gappy", "two-valued"])
def test_awkward_records_get_a_report(tmp_path, chain, kind):
    table, options = chain[["a", "b"]], {}
    if kind == "short":
        table = table[:24]
    elif kind == "replicates":
        options["groups"] = np.arange(400) // 10
    elif kind == "gappy":
        table = table.mask(np.random.default_rng(0).random(table.shape) < 0.25)
    else:
        table = (table > 0) * 1.0
    analysis = wd.analyze(table, **options)
    wd.write_report(analysis, tmp_path / "out.html")
    assert f"<title>{analysis.summary}</title>" in (tmp_path / "out.html").read_text("utf-8")


def test_a_long_series_keeps_its_spikes_in_a_small_figure():
    values = np.random.default_rng(0).normal(size=1_000_003)
    values[[5, 777_777]], values[2000:9000] = (50, -50), np.nan
    shown = _extremes(values)
    assert len(shown) <= 4000
    assert {5, 777_777} <= set(shown)
    assert np.isnan(values[shown]).any()


def test_a_wide_table_is_varied_only_on_request(monkeypatch, tmp_path, chain):
    monkeypatch.setattr("whodrives.report.contents.MOST_VARIED", 3)
    for robust in False, True:
        wd.write_report(wd.analyze(chain, robust=robust), tmp_path / "out.html")
        assert ("Give <code>--robust" in (tmp_path / "out.html").read_text("utf-8")) != robust


def test_a_report_never_replaces_data(folder):
    with pytest.raises(wd.InputError, match=r"\.html"):
        wd.write_report(wd.analyze("pair.csv"), "pair.csv")
    assert len(pd.read_csv("pair.csv")) == 400


def test_notebooks_get_a_short_escaped_table(chain, awkward_names):
    table = chain.set_axis([*awkward_names, "d"], axis=1)
    x, y = table.iloc[:, 0], table.iloc[:, 1]
    results = [wd.lag_scan(x, y), wd.coupling(x, y), wd.direction(x, y), wd.forecast(x)]
    for result in [*results, wd.coupling_matrix(table), wd.analyze(table)]:
        html = result._repr_html_()
        assert "&lt;script&gt;" in html
        assert "<script>" not in html
        assert 1 < html.count("<tr>") < 30
