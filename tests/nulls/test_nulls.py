import numpy as np
import pytest

import whodrives as wd
from whodrives.nulls import NULLS


@pytest.fixture
def seasonal():
    return 10 + 2 * np.sin(np.arange(480) * np.pi / 6) + np.random.default_rng(0).normal(size=480)


@pytest.mark.parametrize("n", [479, 480])
def test_fourier_keeps_spectrum_and_mean(seasonal, n):
    for copy in wd.surrogates(seasonal[:n], "fourier", n_surrogates=3, rng=0):
        np.testing.assert_allclose(abs(np.fft.rfft(copy)), abs(np.fft.rfft(seasonal[:n])))
        assert copy.mean() == pytest.approx(seasonal[:n].mean())
        assert not np.allclose(copy, seasonal[:n])


def test_iaaft_keeps_values_and_nearly_the_spectrum(seasonal):
    (copy,) = wd.surrogates(seasonal, "iaaft", n_surrogates=1, rng=0)
    np.testing.assert_array_equal(np.sort(copy), np.sort(seasonal))
    assert np.corrcoef(*(abs(np.fft.rfft(s))[1:] for s in (copy, seasonal)))[0, 1] > 0.99


def test_seasonal_keeps_cycle_and_variance_and_names_the_period(seasonal):
    copies = wd.surrogates(seasonal, "seasonal", n_surrogates=20, rng=0)
    np.testing.assert_allclose(copies.var(axis=1), seasonal.var(), rtol=0.05)
    profile = seasonal.reshape(-1, 12).mean(axis=0)
    np.testing.assert_allclose(copies.reshape(-1, 12).mean(axis=0), profile, atol=0.4)
    test = wd.surrogate_test(seasonal, np.roll(seasonal, 240), null="seasonal", n_surrogates=5)
    assert any("cycle of 12" in note for note in test.notes)


@pytest.mark.parametrize("null", NULLS)
def test_gaps_stay_where_they_are(seasonal, null):
    seasonal[[7, 100, 101]] = np.nan
    assert (np.isnan(wd.surrogates(seasonal, null, n_surrogates=2)) == np.isnan(seasonal)).all()


UNRELATED = {
    "walk": lambda rng: rng.normal(size=200).cumsum(),
    "trend": lambda rng: np.linspace(0, 5, 200) + rng.normal(size=200),
    "season": lambda rng: 2 * np.sin(np.arange(200) * np.pi / 6) + rng.normal(size=200),
}


@pytest.mark.parametrize("draw", UNRELATED.values(), ids=UNRELATED)
def test_unrelated_series_are_rejected_at_about_alpha(draw):
    rng = np.random.default_rng(0)
    tests = [wd.surrogate_test(draw(rng), draw(rng), n_surrogates=19, rng=rng) for _ in range(150)]
    pvalues = np.array([test.pvalue for test in tests])
    assert np.mean(pvalues <= 0.05) <= 0.1
    assert 0.35 < np.mean(pvalues <= 0.5) < 0.65
