"""What the page shows is what the verdict found."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import whodrives as wd
from whodrives import plot
from whodrives.causal.answers import wording
from whodrives.report import brief, classics, findings, panels
from whodrives.report.agreement import compare
from whodrives.report.contents import make_sections
from whodrives.wording import p_value


@pytest.fixture(scope="module")
def verdict():
    """Rain reaches a slow river seven steps later."""
    rain, flow = np.random.default_rng(0).normal(size=(2, 600)) * [[1], [0.1]]
    for t in range(7, 600):
        flow[t] += 0.7 * flow[t - 1] + 2 * rain[t - 7]
    return wd.analyze({"rain": rain, "flow": flow}, inputs="rain").finding


def test_the_response_curve_is_flat_until_the_delay_and_passes_through_the_slope(verdict):
    arrow, course = verdict.forward, verdict.forward.course
    assert course.lags[course.last] == arrow.delay[1]
    assert not course.band[0][: arrow.delay[0]].any()
    ringed = [part[course.last] for part in course.band]
    assert ringed == pytest.approx([arrow.slope, arrow.slope_low, arrow.slope_high])
    assert course.band[0][-1] == pytest.approx(2 / (1 - 0.7), rel=0.1)


def test_a_peak_outside_the_delay_is_explained(verdict):
    def caption(arrow):
        found = replace(verdict, forward=arrow)
        return panels.action_section(SimpleNamespace(windows=()), found).panels[-1].caption

    assert "outside" not in caption(verdict.forward)
    assert "outside" in caption(replace(verdict.forward, delay=(9, 9)))


def test_the_measures_are_taken_at_the_delay_and_their_figure_ends_at_the_table(verdict):
    section = classics.classic_section(verdict, 0, 1)
    assert "7 steps before" in section.text
    _, *cells, said = section.table.rows[1]
    assert said.startswith("agrees")
    ends = [curve.skill[-1].mean() for curve in section.panels[0].subject]
    assert [float(cell.split()[0]) for cell in cells] == pytest.approx(ends, abs=0.006)
    assert ends[0] > 0.9


@pytest.mark.parametrize(
    ("forward", "backward", "said", "why"),
    [
        ((0.3, 0.01), (0.6, 0.01), "disagrees: favours the reverse", "flow is smoother than rain"),
        ((0.1, 0.5), (0.1, 0.5), "disagrees: finds nothing", "close neighbours"),
        ((0.5, 0.01), (0.51, 0.01), "cannot tell the ways apart", "which of them leads"),
    ],
)
def test_a_measure_that_disagrees_is_called_so_with_a_reason(verdict, forward, backward, said, why):
    tests = (SimpleNamespace(value=value, pvalue=p) for value, p in (forward, backward))
    found = compare(verdict, *tests)
    assert found[0] == said
    assert why in found[1]


def test_a_way_that_passes_with_the_lower_value_is_explained(verdict):
    tests = (SimpleNamespace(value=value, pvalue=p) for value, p in ((0.01, 0.03), (0.11, 0.45)))
    said, why = compare(verdict, *tests)
    assert said == "agrees: only that way passes"
    assert "its own level of chance" in why


def test_a_reverse_that_the_link_itself_explains_is_not_blamed_on_smoothness():
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    found = wd.analyze({"x": x, "y": 0.7 * np.roll(x, 1) + noise}).finding
    tests = [SimpleNamespace(value=value, pvalue=0.01) for value in (0.3, 0.6)]
    assert "The states of x reach back" in compare(found, *tests, overlap=True)[1]
    assert "smoother" not in compare(found, *tests)[1]


def test_a_way_that_was_ruled_out_has_no_test_and_no_probability(verdict):
    assert verdict.reason.startswith("The direction was given, so only the link was tested (p <")
    assert "reverse" not in verdict.reason
    section = panels.sureness_section(verdict)
    assert [row[2] for row in section.table.rows[1:4]] == ["ruled out", "-", "-"]
    assert not section.panels


def test_each_reason_names_the_measures_that_it_is_about(monkeypatch, verdict):
    found = iter([("disagrees", "Blind."), ("agrees", ""), ("disagrees", "Blind.")])
    monkeypatch.setattr(classics, "compare", lambda *_: next(found))
    remarks = classics.classic_section(verdict, 0, 1).remarks
    assert remarks == ["On cross-map skill and continuity. Blind."]


def test_a_network_is_as_robust_on_the_first_screen_as_in_its_section(chain):
    analysis = wd.analyze(chain, robust=True)
    assert make_sections(analysis)[0].text == brief.robustness(analysis)
    assert brief.robustness(analysis).startswith("Of 2 links, ")


def test_a_pair_without_a_direction_is_listed_without_a_slope():
    a, b, c = np.random.default_rng(0).normal(size=(3, 600))
    analysis = wd.analyze({"a": a, "b": a + b, "c": c})
    row = findings.link_cells(analysis, analysis.finding.pairs)[0]
    assert (row["link"], row["confidence"], row["slope"]) == ("unclear", "-", "-")


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0503, "0.0503"), (0.05, "0.05"), (0.0497, "0.05"), (0.1004, "0.1004")],
)
def test_a_p_value_is_never_rounded_down_to_a_level_that_it_missed(value, text):
    assert p_value(value) == text


def test_one_percentage_has_one_word():
    assert wording.sureness(0.896) == wording.sureness(0.904) == "Very likely (90%)"


def test_the_records_circumstances_are_no_reason_for_a_verdict():
    weights = {"length of the record": 3.0, "other series": 2.0, "memory": 1.0, "neighbours": -1.0}
    assert wording.weighed_most(weights) == "memory"


def test_the_rings_of_the_lag_scan_are_the_values_of_the_table_despite_gaps(chain):
    table = chain[["a", "b"]].mask(np.random.default_rng(0).random((400, 2)) < 0.04)
    section = classics.classic_section(wd.analyze(table).finding, 0, 1)
    ax = plot.draw(section.panels[1].subject)
    rings = [line.get_ydata()[0] for line in ax.lines if line.get_fillstyle() == "none"]
    cells = section.table.rows[1][1:3]
    assert rings == pytest.approx([float(cell.split()[0]) for cell in cells], abs=0.006)


def test_a_long_record_gets_its_usual_measures_from_a_stretch_without_gaps(monkeypatch, chain):
    monkeypatch.setattr(classics, "MOST_SAMPLES", 150)
    table = chain[["a", "b"]].copy()
    table.loc[100:120, "a"] = np.nan
    section = classics.classic_section(wd.analyze(table).finding, 0, 1)
    assert "from sample 121 to 272" in section.notes[-1]
