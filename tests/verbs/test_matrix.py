from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import whodrives as wd
from whodrives.verbs import matrix

TWO = {"embedding": wd.Embedding.uniform(2), "theiler": 0}


def test_matrix_names_and_leaves_out_a_constant_column(one_way):
    found = wd.coupling_matrix({"a": one_way.driver, "flat": np.ones(600), "b": one_way.response})
    assert np.isnan(found.values[1]).all()
    assert "Left out flat. It is constant." in found.notes
    assert found.to_frame().loc["a", "b"] == pytest.approx(wd.coupling(**vars(one_way)).value)


def test_matrix_is_the_same_in_blocks_on_an_executor(monkeypatch):
    table = np.random.default_rng(0).normal(size=(100, 40))
    monkeypatch.setattr(matrix, "_REMOTE_BLOCK", 16)
    with ThreadPoolExecutor(2) as executor:
        remote = wd.coupling_matrix(table, executor=executor, **TWO)
    np.testing.assert_array_equal(remote.values, wd.coupling_matrix(table, **TWO).values)


@pytest.mark.parametrize(("n", "series"), [(80, 100), (4200, 5)])
def test_matrix_matches_coupling_for_many_and_for_long_series(n, series):
    table = np.random.default_rng(0).normal(size=(n, series))
    values = wd.coupling_matrix(table, **TWO).values
    for j in range(1, series):
        for pair in ((0, j), (j, j - 1)):
            expected = wd.coupling(*table.T[list(pair)], **TWO).value
            assert values[pair] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("statistic", ["skill", "error"])
@pytest.mark.parametrize("decimals", [15, 0])
def test_matrix_matches_coupling_where_each_series_has_its_own_gaps(statistic, decimals):
    rng = np.random.default_rng(0)
    table = (rng.normal(size=(300, 19)) + rng.normal(size=(300, 1))).round(decimals)
    table[rng.random(table.shape) < np.linspace(0, 0.2, 19)] = np.nan
    table[:150, 1] = table[145:, 2] = np.nan  # These share no time.
    table[:150, 3] = 1e6  # Where the second is present, this one varies by little of its range.
    table[np.arange(300) % 8 > 1, 4] = np.nan  # Too sparse for the shared list of neighbours.
    settings = {"embedding": wd.Embedding([1, 2]), "theiler": 2, "measure": wd.CrossMap(statistic)}

    def alone(driver, response):
        try:
            return wd.coupling(table[:, driver], table[:, response], **settings).value
        except wd.InputError:
            return np.nan

    expected = [[alone(d, r) if d != r else np.nan for r in range(19)] for d in range(19)]
    assert np.isnan(expected[1][2])
    np.testing.assert_allclose(wd.coupling_matrix(table, **settings).values, expected, atol=1e-12)
