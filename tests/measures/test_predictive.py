import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.special import digamma
from statsmodels.tsa.stattools import grangercausalitytests

import naive
import whodrives as wd


def autoregression(n, link, delay=1):
    x, noise = np.random.default_rng(1).normal(size=(2, n))
    return x, lfilter([1], [1, -0.5], link * np.roll(x, delay) + noise)


def test_granger_agrees_with_statsmodels():
    x, y = autoregression(400, 0.15)
    f, pvalue, free, _ = grangercausalitytests(np.c_[y, x], [3])[3][0]["ssr_ftest"]
    details = wd.coupling(x, y, measure=wd.Granger(3)).details
    assert details == pytest.approx({"order": 3, "F": f, "df": free, "pvalue": pvalue}, rel=1e-8)


def test_granger_finds_the_order():
    assert wd.coupling(*autoregression(1000, 0.6, 4), measure=wd.Granger()).details["order"] == 4


@pytest.mark.parametrize("link", [0, 0.5, 1])
def test_transfer_entropy_matches_the_gaussian_closed_form(link):
    x, y = autoregression(10_000, link)
    found = wd.coupling(x, y, measure=wd.TransferEntropy(), embedding=wd.Embedding([0])).value
    assert found == pytest.approx(np.log(1 + link**2) / 2, abs=0.02)


def test_transfer_entropy_matches_brute_force():
    x, y = autoregression(300, 0.5)
    own = np.c_[y[1:], y[:-1]]
    points = np.c_[own / own.std(), x[:-1] / x[:-1].std()]

    def distances(*columns):
        return naive.squared_distances(points[:, columns], np.arange(299), 2, chebyshev=True)

    box = np.sort(distances(0, 1, 2))[:, 3:4]
    past, itself, pasts = (digamma((distances(*c) < box).sum(1) + 1) for c in ([1], [0, 1], [1, 2]))
    found = wd.coupling(x, y, measure="transfer-entropy", embedding=wd.Embedding([0]), theiler=2)
    assert found.value == pytest.approx(digamma(4) + np.mean(past - itself - pasts), abs=1e-10)
