"""A network's page, as a reader uses it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import whodrives as wd
from whodrives.plot.diagram import FONT

HOSTILE = "</script><img src=x onerror=document.title='hit'>"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Rain raises x1 strongly, which lowers x10; the fourth series has a faint link from rain."""
    rain, first, second, third = np.random.default_rng(0).normal(size=(4, 1500))
    first[1:] += 2 * rain[:-1]
    second[2:] -= 0.4 * first[:-2]
    third[1:] += 0.3 * rain[:-1]
    table = pd.DataFrame({"x10": second, "x1": first, "pluie d'été": rain, HOSTILE: third})
    path = tmp_path_factory.mktemp("explorer") / "network.html"
    wd.write_report(wd.analyze(table, alpha=0.001), path)
    return path


@pytest.fixture
def page(browser, report):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report.as_uri())
    yield page
    assert not errors
    assert page.title() != "hit"


def shown(page):
    rows = page.locator("#links tbody tr:visible").all_inner_texts()
    return {tuple(row.split("\t")[0:3:2]) for row in rows}


def test_upstream_is_at_the_top_and_each_link_has_one_head_in_its_signs_color(page):
    tops = [
        page.locator(f'.node[data-name="{name}"]').bounding_box()["y"]
        for name in ("pluie d'été", "x1", "x10")
    ]
    assert tops[0] < tops[1] < tops[2]
    assert page.locator(".edge.raises polygon").count() == 2
    assert page.locator(".edge.lowers polygon").count() == 1


def test_a_series_is_found_by_its_whole_name_or_by_a_part_without_accents(page):
    page.fill("#find", "x1")
    assert page.locator(".node.found").count() == 1
    page.fill("#find", "ETE")
    assert shown(page) == {("pluie d'été", "x1"), ("pluie d'été", HOSTILE)}
    page.fill("#find", "snow")
    assert "No series has that name" in page.inner_text("#count")


def test_a_click_on_a_series_keeps_its_links(page):
    page.click('.node[data-name="x10"]')
    assert shown(page) == {("x1", "x10")}


def test_the_strength_filters_table_and_graph_alike(page):
    page.fill("#strength", "20")
    assert shown(page) == {("pluie d'été", "x1"), ("x1", "x10")}
    assert page.locator(".edge.faint").count() == 1


def test_explained_links_are_listed_on_request(page):
    assert ("pluie d'été", "x10") not in shown(page)
    page.check("#explained")
    assert ("pluie d'été", "x10") in shown(page)


def test_a_line_opens_its_evidence_and_its_response(page):
    page.click(".edge.lowers polygon")
    assert page.inner_text("#detail-title") == "x1 → x10"
    assert "lowers" in page.inner_text("#facts")
    assert "of 6 changes" in page.inner_text("#facts")
    assert page.locator("#ring").bounding_box()["y"] > page.locator("#zero").bounding_box()["y"]


def test_the_keyboard_opens_a_row_and_comes_back_to_it(page):
    page.locator("#links th button:visible").last.focus()
    for key in "Tab", "End", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#detail-title") == f"pluie d'été → {HOSTILE}"
    page.keyboard.press("Escape")
    assert not page.is_visible("#detail")
    assert HOSTILE in page.evaluate("document.activeElement.innerText")


def test_the_count_is_that_of_the_first_screen(page):
    assert page.inner_text("h1").startswith("3 direct links")
    assert page.inner_text("#count").startswith("Shown: 3 of 3 direct links, 0 of ")


def test_a_study_has_the_graph_with_its_votes_and_its_differences(browser, tmp_path):
    design = {"subject": range(6), "time": range(200)}
    table = pd.MultiIndex.from_product(design.values(), names=list(design)).to_frame(index=False)
    table["task"] = np.where(table["subject"] < 3, "rest", "count")
    table["other"], noise, table["cue"] = np.random.default_rng(0).normal(size=(3, len(table)))
    table["brain"] = np.where(table["task"] == "count", 2, 0.7) * np.roll(table["cue"], 1) + noise
    # The response comes first, so the arrow runs against the order in which votes are counted.
    settings = {"columns": ["brain", "cue", "other"], "inputs": "cue"}
    wd.write_report(wd.analyze(table, group="subject", by="task", **settings), tmp_path / "a.html")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    page.click(".edge.raises polygon")
    assert page.inner_text("#detail-title") == "cue → brain"
    assert "subjects\n6 of 6" in page.inner_text("#facts")
    assert "by task\ndiffers (q " in page.inner_text("#facts")
    assert page.inner_text("#accounts") == "cue → brain\n6 subjects"
    assert page.locator("#ring").bounding_box()["y"] < page.locator("#zero").bounding_box()["y"]


def test_links_sort_by_value(page):
    for falling in False, True:
        page.click("button:text-is('effect')")
        cells = page.locator("#links td:nth-child(5)").all_inner_texts()
        effects = [float(cell[:-1]) for cell in cells]
        assert len(set(effects)) > 1
        assert effects == sorted(effects, reverse=falling)


def test_a_name_that_looks_like_an_arrow_or_an_option_stays_as_it_was_written(browser, tmp_path):
    name = "Basel -> Bern --given"
    x, y, z = np.random.default_rng(0).normal(size=(3, 400))
    wd.write_report(wd.analyze({name: x, "y": y + np.roll(x, 1), "z": z}), tmp_path / "a.html")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    assert shown(page) == {(name, "y")}
    assert "Basel →" not in page.inner_text("body")
    assert "--given" not in page.locator("code").all_inner_texts()


def test_a_wide_graph_is_printed_in_parts_that_hold_every_link_in_legible_type(browser, tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 300))
    values[4:, 1:] += np.repeat(values[:4, :-1], 9, axis=0)
    table = pd.DataFrame(values.T).add_prefix("a long gauge name ")
    analysis = wd.analyze(table, inputs=list(table)[:4])
    # One part that is far wider than a page, whatever the engine makes of the table.
    star = [replace(link, driver=table.columns[0]) for link in analysis.finding.arrows]
    star = list({link.response: link for link in star}.values())
    analysis = replace(analysis, finding=replace(analysis.finding, pairs=tuple(star)))
    wd.write_report(analysis, tmp_path / "a.html")
    page = browser.new_page(viewport={"width": 672, "height": 900})  # A4, less its margins.
    page.goto((tmp_path / "a.html").as_uri())
    assert not page.locator(".sheet:visible").count()
    page.emulate_media(media="print")
    assert page.locator(".sheet:visible").count() > 1
    links = page.eval_on_selector_all(".sheet .edge", "all => all.map(one => +one.dataset.link)")
    assert sorted(links) == list(range(len(star)))
    scales = page.eval_on_selector_all(".sheet svg", "all => all.map(one => one.getScreenCTM().a)")
    assert 0.75 * FONT * min(scales) >= 6
