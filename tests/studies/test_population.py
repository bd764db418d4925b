"""With subjects, each has one vote."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.stats import binomtest

import whodrives as wd
from benchmarks.studies import pair, reverse, stack

DESIGN = {"group": ["subject", "trial"]}


def study(forward, backward=0, unlinked=0, trials=2):
    rng = np.random.default_rng(0)
    kinds = [(0.8, pd.DataFrame)] * forward + [(0.8, reverse)] * backward
    subjects = (
        stack("trial", (turn(pair(rng, slope, length=150)) for _ in range(trials)))
        for slope, turn in kinds + [(0, pd.DataFrame)] * unlinked
    )
    return stack("subject", subjects).reset_index(drop=True)


@pytest.fixture(scope="module")
def agreeing():
    return wd.analyze(study(8, unlinked=1), **DESIGN)


def test_five_subjects_one_way_and_four_the_other_give_no_direction():
    table = study(5, 4, trials=5)
    found = wd.analyze(table, **DESIGN)
    assert found.finding.verdict == found.pairs[0]["verdict"] == "unclear"
    assert found.finding.forward.pvalue == found.finding.backward.pvalue == 1
    assert not found.to_networkx().edges
    pooled = wd.analyze(table, pool=True, **DESIGN).finding
    assert max(pooled.forward.pvalue, pooled.backward.pvalue) < pooled.alpha


def test_subjects_that_agree_give_an_arrow_by_the_binomial_and_sign_tests(agreeing):
    (tally,), arrow = agreeing.population, agreeing.finding.forward
    assert (tally.verdict, tally.linked, arrow.delay, arrow.sign) == ("x->y", 8, (2, 2), 1)
    assert tally.p_link == pytest.approx(binomtest(8, 9, 0.05, "greater").pvalue)
    assert arrow.pvalue == pytest.approx(binomtest(8, 8).pvalue)
    # The subject without a link counts for the mean, and widens its interval.
    assert arrow.slope_low < 0.6 < 0.8 * 8 / 9 < arrow.slope_high


def test_the_populations_curve_rises_at_its_delay_to_its_slope(agreeing):
    arrow = agreeing.finding.forward
    value, low, high = arrow.course.band
    assert arrow.course.lags[arrow.course.last] == 2
    assert not value[:2].any()
    assert [value[2], low[2], high[2]] == pytest.approx(
        [arrow.slope, arrow.slope_low, arrow.slope_high]
    )
    assert agreeing.finding.backward.course is None


def test_subjects_that_were_averaged_in_blocks_share_one_curve():
    rng = np.random.default_rng(0)

    def subject(width):
        x, noise = gaussian_filter1d(rng.normal(size=(2, 3000)), width)
        return pd.DataFrame({"x": x, "y": np.roll(x, 20) + 0.5 * noise})

    found = wd.analyze(stack("subject", map(subject, (2, 4, 8))), group="subject", inputs="x")
    assert len({part.finding.stride for part in found.parts.values()}) > 1
    arrow = found.finding.forward
    assert arrow.course.lags[arrow.course.last] == arrow.delay[1]
    assert arrow.course.band[0][arrow.course.last] == pytest.approx(arrow.slope)


def test_each_subject_has_the_verdict_of_direction_and_a_row(agreeing):
    frame = agreeing.to_frame().set_index("subject")
    assert len(frame) == 9
    for label, rows in study(8, unlinked=1).groupby("subject"):
        alone = wd.direction(rows["x"].to_numpy(), rows["y"].to_numpy(), groups=rows["trial"])
        assert agreeing.parts[label].finding.probabilities == alone.probabilities
        assert frame.loc[label, ["verdict", "pvalue"]].tolist() == [alone.verdict, alone.pvalue]


def test_the_json_keeps_every_key_of_an_analysis(agreeing):
    ours = json.loads(json.dumps(agreeing.to_dict(), allow_nan=False))
    plain = ours["parts"]["subject 0"]
    assert ours.keys() - plain.keys() == {"by", "parts", "population", "differences"}
    assert ours.keys() > plain.keys()
    assert ours["pairs"][0].keys() == plain["pairs"][0].keys()


def test_one_subject_cannot_carry_the_population():
    assert wd.analyze(study(1, unlinked=5), **DESIGN).finding.verdict == "none"


def test_few_subjects_settle_a_direction_only_with_a_known_input():
    table = study(3)
    assert "It takes 6 subjects" in wd.analyze(table, group="subject").finding.reason
    assert wd.analyze(table, group="subject", inputs="x").finding.verdict == "x->y"


def test_a_network_has_the_links_that_its_subjects_share():
    values = np.random.default_rng(0).normal(size=(7, 2, 3, 150))
    values[:, :, 1, 2:] -= values[:, :, 0, :-2]
    values[0, :, 2, 1:] += 2 * values[0, :, 1, :-1]
    found = wd.analyze(values, rate=100)
    (link,) = found.finding.pairs
    assert (link.driver, link.response, link.delay, link.sign) == ("channel 1", "channel 2", 20, -1)
    assert ("channel 2", "channel 3") in found.parts[1].finding.links
    assert found.finding.scores[0, 1] == 1
    assert len(found.to_frame(all_pairs=True)) == 7 * 3
    assert found.finding.plot().figure.axes


def test_a_short_subject_is_left_out_and_a_panel_of_short_ones_is_pooled():
    found = wd.analyze(study(3, trials=1).iloc[:310], **DESIGN)
    assert list(found.parts) == ["subject 0", "subject 1"]
    assert "Left out as too short: subject subject 2." in found.notes
    panel = study(3).assign(subject=np.arange(900) // 15).drop(columns="trial")
    pooled = wd.analyze(panel, group="subject")
    assert (type(pooled), pooled.finding.verdict) == (wd.Analysis, "x->y")


@pytest.mark.parametrize("timed", [True, False])
def test_subjects_keep_their_labels_where_series_have_several_rates(timed):
    table = study(2, 1, trials=1).drop(columns="trial")
    table = pd.concat([table.iloc[:150].assign(subject="slow only", x=np.nan, y=np.nan), table])
    slow = np.random.default_rng(1).normal(size=600)
    table["z"] = np.where(np.arange(600) % 3 == 0, slow, np.nan)
    table = table.assign(time=np.arange(600) % 150) if timed else table
    found = wd.analyze(table.reset_index(drop=True), group="subject")
    links = {label: part.finding.links for label, part in found.parts.items()}
    assert links == {
        "subject 0": [("x", "y")],
        "subject 1": [("x", "y")],
        "subject 2": [("y", "x")],
    }


def test_one_subject_is_refused_with_the_remedy():
    with pytest.raises(wd.InputError, match=r"The only subject is subject 0.*--pool"):
        wd.analyze(study(1), **DESIGN)


def test_a_study_resumes_from_its_checkpoint(tmp_path):
    first, again = (wd.analyze(study(2), checkpoint=tmp_path, **DESIGN) for _ in range(2))
    assert first.to_dict() == again.to_dict()
    assert len(list(tmp_path.glob("part-*"))) == 2


def test_eeg_trials_are_no_series(data):
    path = data / "physiology" / "eeg-trials.csv.gz"
    found = wd.analyze(path, group="subject", columns=["FZ", "PZ"], rate=256)
    assert (found.series, len(found.parts)) == (("FZ", "PZ"), 20)
    assert found.finding.step.describe(1) == "3.906 milliseconds"
