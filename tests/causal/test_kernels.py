"""Each fast part of the engine beside a plain version of it."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import signal, stats

from whodrives.causal import columns, terms
from whodrives.causal.columns import Column
from whodrives.causal.panel import TRAITS, Channel, Panel
from whodrives.causal.screen import screening_odds
from whodrives.causal.terms import Term
from whodrives.causal.tests import cholesky, doubts, scan
from whodrives.causal.tests.pvalues import q_values
from whodrives.causal.tests.regression import Regression, Target
from whodrives.causal.timeline import Timeline
from whodrives.series.outliers import ranks

LENGTH = 300


@pytest.fixture
def panel():
    channels = np.random.default_rng(0).normal(size=(3, len(Channel), LENGTH)).astype(np.float32)
    channels[:, Channel.AGE] = np.arange(LENGTH) % 50
    timeline = Timeline.of(np.zeros(LENGTH, int), max_delay=20)
    return Panel(
        timeline, np.array([2, 5, 7]), channels, np.ones((3, LENGTH), bool), np.zeros(3, TRAITS)
    )


def shifted(values, lag):
    return np.r_[np.zeros(lag), values[: len(values) - lag]]


def plainly(panel, column):
    values = panel.view(column.series, column.channel)
    if column.channel == Channel.TARGET:
        return np.array([values[t - min(column.lag, t % 50)] for t in range(LENGTH)])
    total = sum(shifted(values, column.lag + k) for k in range(column.width))
    if column.partner >= 0:
        return total * shifted(panel.view(column.partner, Channel.LEVEL), column.partner_lag)
    return total


SOME = [
    Column(2, Channel.LEVEL, 0), Column(5, Channel.BEND, 17), Column(7, Channel.NEWS, 3, 12),
    Column(5, Channel.LEVEL, 2, 1, 7, 9), Column(2, Channel.TARGET, 4),
]  # fmt: skip


@pytest.mark.parametrize("chunk", [7, 64, 4096])
def test_the_gram_matrix_is_that_of_the_columns_written_out(panel, monkeypatch, chunk):
    monkeypatch.setattr(columns, "_CHUNK", chunk)
    target, weights = np.random.default_rng(1).random((2, LENGTH))
    design = np.array([np.ones(LENGTH), *(plainly(panel, column) for column in SOME)])
    rows, located = np.r_[design, [target]] * weights, columns.locate(panel, SOME)
    np.testing.assert_allclose(columns.gram_matrix(panel, located, target, weights), rows @ rows.T)
    slopes = np.arange(12.0).reshape(2, 6)
    sums = columns.weighted_sums(panel, located, slopes, slice(30, 200))
    np.testing.assert_allclose(sums, slopes @ design[:, 30:200])


@pytest.mark.parametrize("seed", range(5))
def test_reductions_and_slopes_are_those_of_least_squares(seed):
    table = np.random.default_rng(seed).normal(size=(60, 8))
    table[:, 4] = table[:, 0] - table[:, 3]
    target, gram, given = table[:, -1], table.T @ table, [0, 1, 2]

    def fit(some):
        return table[:, some] @ np.linalg.lstsq(table[:, some], target)[0]

    tried = np.array([[3, 4, -1], [5, 6, 3]])
    squares, rank, removed, added = cholesky.reductions(gram, np.array(given), tried)
    assert (squares, rank) == (pytest.approx(np.sum((target - fit(given)) ** 2)), 3)
    expected = [np.sum((fit(given + some) - fit(given)) ** 2) for some in ([3], [5, 6, 3])]
    np.testing.assert_allclose(removed, expected)
    assert added.tolist() == [1, 3]
    slopes = cholesky.coefficients(gram, np.arange(6), 3)
    np.testing.assert_allclose(slopes @ table.T, [fit(given), fit(list(range(6)))], atol=1e-9)


def test_a_fit_on_many_lags_of_a_very_smooth_series_stays_a_fit():
    band = signal.butter(4, [0.05, 0.15], "band", output="sos")
    for noise in np.random.default_rng(0).normal(size=(10, 2500)):
        series = signal.sosfiltfilt(band, noise)[200:-200].astype(np.float32).astype(float)
        table = np.lib.stride_tricks.sliding_window_view(series, 25)
        slopes = cholesky.coefficients(table.T @ table, np.arange(23, -1, -1), 24)[1]
        assert np.std(table[:, -1] - table @ slopes) < 1e-3 * series.std()
        assert np.abs(slopes).max() < 100


@pytest.mark.parametrize("freedom", [1, 2, 3, 6, 11])
@pytest.mark.parametrize("ratio", [1e-4, 0.02, 0.2, 3.0])
def test_the_surprisal_is_that_of_the_f_test(freedom, ratio):
    spare, squares = 400, 1 + ratio
    found, gain = cholesky.f_tests(
        np.array([ratio]), np.array([freedom]), squares, float(spare), np.zeros(1), 1.0, np.inf
    )
    assert gain[0] == pytest.approx(max(np.log(squares) - freedom / spare, 0))
    expected = -stats.f.logsf(ratio * (spare - freedom) / freedom, freedom, spare - freedom)
    assert found[0] == pytest.approx(expected, rel=0.015, abs=1e-3)


def test_the_surprisal_keeps_growing_where_p_underflows():
    removed = np.array([0.5, 0.9, 0.99])
    found, _ = cholesky.f_tests(removed, np.ones(3, int), 1.0, 1e5, np.zeros(3), 1.0, np.inf)
    assert 3e4 < found[0] < found[1] < found[2] < np.inf


def test_the_sandwich_is_hc3():
    x, noise = np.random.default_rng(0).standard_t(4, (2, 80))
    fit = sm.OLS(x + noise * np.abs(x), x).fit(cov_type="HC3")
    found = doubts.sandwich(fit.fittedvalues, fit.resid)
    assert found / (x @ x) == pytest.approx(fit.bse[0] ** 2)


def test_no_run_of_rows_adds_more_than_the_bound():
    effect, errors = np.random.default_rng(0).normal(size=(2, 60))
    effect[20:23] = 100
    gains = ((effect + errors) ** 2 - errors**2).reshape(-1, 6).sum(axis=1) / 4
    assert doubts.bounded_ratio(effect, errors, 2.0, 5.0, 6) == pytest.approx(
        (gains.clip(max=5).sum(), gains.sum())
    )


def test_a_storm_lends_its_variance_to_the_rows_within_it():
    effect, errors = np.random.default_rng(0).standard_t(3, (2, 80))
    errors[30:34] = 0
    around = [errors[max(t - 6, 0) : t + 7] for t in range(80)]
    local = [np.mean(some[some != 0] ** 2) for some in around]
    assert doubts.stormy(effect, errors, 6) == pytest.approx(np.average(local, weights=effect**2))


@pytest.mark.parametrize(("memory", "remnant"), [(0, 0), (0.999, 0), (0, 0.5), (0, 0.9)])
def test_an_effect_counts_but_for_its_part_that_repeats_each_cycle(memory, remnant):
    news, errors = np.random.default_rng(0).normal(size=(2, 6000))
    anomaly = stats.zscore(signal.lfilter([1], [1, -memory], news))
    season = stats.zscore(np.arange(6000) % 24 < 3)
    effect = (1 - remnant) ** 0.5 * anomaly + remnant**0.5 * season
    assert doubts.beyond_season(effect, errors, 24.0) == pytest.approx(1 - remnant, abs=0.05)


def test_doubts_only_make_a_test_stricter(panel):
    driver = shifted(panel.view(5, Channel.LEVEL), 1)
    values = 0.3 * driver + np.random.default_rng(2).normal(size=LENGTH) * driver**2
    line = Term((Column(5, Channel.LEVEL, 1),), (5,))
    regression = Regression(panel, Target(values, np.ones(LENGTH)), [], [line])
    textbook, robust = (regression.test([0], [], h).surprisal[0] for h in (None, np.zeros(1)))
    assert textbook == pytest.approx(-np.log(stats.linregress(driver, values).pvalue), rel=0.01)
    assert robust < textbook / 2


def test_the_scan_gives_plain_sums_of_products_and_their_best_lags(panel):
    errors = np.random.default_rng(3).normal(size=LENGTH) + shifted(panel.view(5, Channel.BEND), 13)
    errors += 0.4 * plainly(panel, Column(7, Channel.NEWS, 4, 9))
    spectra, channels = scan.Spectra.of(panel, panel.numbers), [Channel.NEWS, Channel.BEND]
    expected = [
        [[errors @ shifted(panel.view(s, c), k) for k in range(21)] for c in channels]
        for s in (5, 7)
    ]
    scores = spectra.scores(errors, np.array([5, 7]), channels)
    np.testing.assert_allclose(scores, expected / np.linalg.norm(errors), atol=1e-4)
    finds = spectra.find(errors, np.array([5, 7]), channels)
    assert finds.lag[0] == 13
    assert finds.where(1)[1:] == (9, 4)


def test_the_product_scan_finds_a_product_whose_factors_show_nothing_alone(panel):
    product = Column(5, Channel.LEVEL, 1, 1, 7, 2)
    found = scan.find_products(panel, plainly(panel, product), 2, np.array([5, 7]), set())
    assert found[0][1].columns == (product,)
    assert found[0][1].drivers == (5, 7)


def test_the_screen_ranks_each_true_driver_first():
    series = np.random.default_rng(0).normal(size=(40, 1, 400)).astype(np.float32)
    drivers = (np.arange(40) + 7) % 40
    responses = np.roll(series[drivers], 9, axis=-1) + series[::-1] / 8
    odds = screening_odds(np.tile(series, (1, 4, 1)), np.tile(responses, (1, 3, 1)), 20)
    assert odds.argmax(axis=1).tolist() == drivers.tolist()


@pytest.mark.parametrize("reach", [1, 2, 5, 6, 7, 60])
def test_the_weights_of_each_kind_of_term_add_up_to_no_more_than_one(reach):
    every = {
        term
        for lag in range(1, reach + 1)
        for width in range(1, reach - lag + 2)
        for term in terms.driver_terms(1, 0, reach, lag, width, lag)
    }
    totals = np.bincount(
        [terms.kind_of(term) for term in every],
        [np.exp(-term.cost) for term in every],
        len(terms.KINDS),
    )
    assert (totals * np.exp(terms.kind_costs(reach)) < 1.03).all()


def test_q_values_are_those_of_all_tests_with_the_unmade_at_one():
    made = np.random.default_rng(0).random(30) ** 8
    expected = stats.false_discovery_control(np.r_[made, np.ones(970)])[:30]
    np.testing.assert_allclose(q_values(made, 1000), expected)


def test_values_that_differ_by_rounding_tie():
    found = ranks(np.array([0.3, np.nan, -1, 0.1 + 0.2, 2]))
    np.testing.assert_allclose(found, [0, np.nan, -0.375, 0, 0.375])
