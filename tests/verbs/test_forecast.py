import numpy as np
import pytest
from scipy.signal import lfilter

import naive
import whodrives as wd

TWO = {"embedding": wd.Embedding.uniform(2), "theiler": 2}


def test_simplex_matches_brute_force(one_way):
    y, times = one_way.response, np.arange(1, 600)
    squared = naive.squared_distances(np.c_[y[1:], y[:-1]], times, 2)
    squared[:, -3:] = np.inf
    expected = naive.simplex(squared, times, 3, np.roll(y, -3)[1:])
    found = wd.forecast(y, horizons=3, **TWO)
    np.testing.assert_allclose(found.predicted, expected, atol=1e-10)
    assert found.future[0] == found.predicted[-1]
    assert found.times[-1] == 602


def test_smap_matches_weighted_least_squares(one_way):
    y = 100 + 3 * one_way.response[:200]
    points = np.c_[y[1:], y[:-1]]
    distances = np.sqrt(naive.squared_distances(points, np.arange(199), 2))[:, :-1]
    found = wd.forecast(y, "smap", theta=3, **TWO)
    for i, distance in enumerate(distances):
        weight = np.exp(-3 * distance / distance[np.isfinite(distance)].mean())
        design = np.c_[np.ones(198), points[:-1] - points[i]] * weight[:, None]
        fit = np.linalg.lstsq(design, y[2:] * weight)[0]
        np.testing.assert_allclose([found.predicted[i], *found.coefficients[i]], fit, atol=1e-7)


def test_chaos_loses_skill_with_horizon_and_is_nonlinear(one_way):
    skills = wd.forecast(one_way.driver, horizons=[1, 8, 20]).skills
    assert skills[0] > 0.99 > skills[1] > skills[2]
    assert wd.nonlinearity(one_way.driver).gain > 0.2
    linear = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=600))
    assert wd.nonlinearity(linear).gain < 0.01


def test_smap_slopes_track_the_true_interaction(one_way):
    x, y = one_way.driver, one_way.response
    found = wd.forecast(y, "smap", theta=12, covariates={"a": x}, embedding=wd.Embedding([0]))
    assert found.terms == ("x(t)", "a(t)")
    assert np.corrcoef(found.coefficients[:, 0], 3.7 - 7.4 * y - 0.2 * x)[0, 1] > 0.99
    assert np.median(found.coefficients[:, 1] / y) == pytest.approx(-0.2, abs=0.02)


def test_training_never_sees_the_test_part(one_way):
    y = one_way.response.copy()
    before = wd.forecast(y, train=300)
    y[400:] = y[400:][::-1]
    np.testing.assert_allclose(wd.forecast(y, train=300).predicted[:90], before.predicted[:90])


@pytest.mark.parametrize("method", ["simplex", "smap"])
@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_units_change_nothing(one_way, method, scale):
    plain, scaled = (wd.forecast(one_way.response * s, method, **TWO) for s in (1, scale))
    assert (scaled.skill, scaled.error / scale) == pytest.approx((plain.skill, plain.error))


@pytest.mark.parametrize(
    "call",
    [
        lambda x: wd.forecast(x, "smap", theta=1),
        wd.nonlinearity,
        lambda x: wd.interactions(np.c_[x, x[::-1]]),
    ],
)
def test_an_smap_of_too_many_pairs_is_refused(call):
    with pytest.raises(wd.InputError, match="more than 100,000,000,000 pairs"):
        call(np.random.default_rng(0).normal(size=320_000))


def test_an_smap_that_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr("whodrives.runtime.memory.free_memory", lambda: 10**8)
    x = np.random.default_rng(0).normal(size=2000)
    with pytest.raises(wd.InputError, match=r"in 200 coordinates needs 0\.3 GB"):
        wd.forecast(x, "smap", theta=1, embedding=wd.Embedding.uniform(200))
