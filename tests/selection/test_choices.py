import numpy as np
import pytest

import whodrives as wd


@pytest.fixture(scope="module")
def lorenz():
    return wd.systems.get("lorenz-28-28").simulate(0, n=8000).driver


@pytest.fixture(scope="module")
def henon():
    return wd.systems.get("henon-0.3-0.3").simulate(0, n=2000).driver


def test_a_flow_gets_its_known_delay_and_a_window(lorenz):
    assert 14 <= wd.choose_delay(lorenz).delay <= 20
    assert 3 <= wd.choose_delay(lorenz[::5]).delay <= 5
    assert 30 <= wd.choose_theiler(lorenz).theiler <= 100
    assert wd.choose_embedding(lorenz, "fnn").embedding.dimension in (3, 4)


@pytest.mark.parametrize("method", ["simplex", "fnn"])
def test_the_henon_map_needs_two_successive_values(henon, method):
    choice = wd.choose_embedding(henon, method)
    assert (choice.embedding, choice.theiler) == (wd.Embedding([0, 1]), 0)
    assert choice.curves[-1].x.tolist() == list(range(1, 11))


def test_short_replicates_keep_their_vectors(henon):
    choice = wd.choose_embedding(henon[:300], groups=np.repeat(np.arange(20), 15))
    assert choice.embedding.span <= 5
    assert "too short" in choice.notes[-1]


def test_too_few_points_are_refused():
    with pytest.raises(wd.InputError, match="Too few points"):
        wd.choose_embedding([1, 3, 2, 5, 4])


def test_default_settings_show_the_gas_furnaces_direction(data):
    gas, co2 = wd.read(data / "engineering" / "gas-furnace.csv").to_numpy().T
    assert wd.lag_scan(gas, co2).best_lag < 0 < wd.lag_scan(co2, gas).best_lag
