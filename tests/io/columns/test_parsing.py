"""No series is lost for holding words, and none is made up."""

import numpy as np
import pandas as pd
import pytest

from whodrives import InputError
from whodrives.io import load, read


@pytest.mark.parametrize(
    ("one", "zero"), [("yes", "no"), ("ON", "Off"), ("TRUE", "FALSE"), ("VRAI", "FAUX")]
)
@pytest.mark.parametrize("index", [True, False])
def test_two_opposite_words_are_a_series(one, zero, index, river, save):
    high = river.level > 0
    table = read(save(river.assign(pump=np.where(high, one, zero)).to_csv(index=index)))
    np.testing.assert_array_equal(table.pump, high)


def test_a_few_other_words_among_two_opposite_ones_are_missing(river):
    pump = (river.level > 0).mask(river.index.day == 9)
    table = read(river.assign(pump=pump.map({True: "yes", False: "no"}).fillna("unknown")))
    np.testing.assert_array_equal(table.pump, pump.astype(float))


@pytest.mark.parametrize("unit", [" m3/s", "°C", "kWh"])
def test_a_unit_in_every_cell_is_passed_over(unit, river, save):
    doses = ["10 mg", "20 mg", "50 mg"] * 30
    table = river.assign(flow=river.flow.astype(str) + unit, dose=doses)
    np.testing.assert_array_equal(read(save(table.to_csv())), river)


@pytest.mark.parametrize("code", [-999.25, -273.15, -3276.8])
def test_a_code_need_not_be_whole(code, river):
    lost = river.index.day == 9
    table = read(river.assign(level=river.level.mask(lost, code)))
    np.testing.assert_array_equal(table.level, river.level.mask(lost))


def test_a_floor_that_the_other_values_reach_is_no_code(river):
    floored = river.clip(lower=-0.75)
    np.testing.assert_array_equal(read(floored), floored)


def test_any_two_words_are_a_series_if_asked_for(river):
    table = river.assign(soil=np.where(river.level > 0, "wet", "dry"))
    assert "soil" not in read(table)
    np.testing.assert_array_equal(read(table, columns=["soil", "flow"]).soil, river.level > 0)


def test_such_words_can_still_label_replicates(river):
    panel = pd.concat({"yes": river, "no": -river}, names=["treated"]).reset_index()
    assert list(read(panel, group="treated").index.unique("treated")) == ["yes", "no"]


@pytest.mark.parametrize(("limit", "mark"), [("<3000.0", "."), ("< 3000,0", ",")])
def test_values_below_a_detection_limit_are_half_of_it(limit, mark, river, save):
    cells = river.flow.astype(str).str.replace(".", mark).mask(river.flow < 3000, limit)
    table = read(save(river.assign(flow=cells).to_csv(sep=";", decimal=mark)))
    np.testing.assert_array_equal(table.flow, river.flow.mask(river.flow < 3000, 1500))
    assert any("half a lower limit" in note for note in table.attrs["notes"])


@pytest.mark.parametrize(("numbers", "missing"), [(30, None), (10, "MM")])
def test_a_column_that_is_mostly_one_code_is_kept(numbers, missing, river, save):
    river.iloc[numbers:, 1] = np.nan
    np.testing.assert_array_equal(read(save(river.to_csv(na_rep="MM")), missing=missing), river)


def test_the_missing_value_of_r_is_missing(river):
    values = river.to_numpy().copy()
    for row in range(80, 90):
        values[row, 0] = np.array(0x7FF00000000007A2).view(float)
        for source in values, pd.DataFrame(values):
            assert np.isnan(load(source).values).sum(axis=1).tolist() == [row - 79, 0]


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_channels_by_time_are_asked_about(wrap):
    noise = np.random.default_rng(0).normal(size=(128, 2000))
    for channels in noise[:32], noise.cumsum(axis=1):
        with pytest.raises(InputError, match="--across"):
            load(wrap(channels))
        np.testing.assert_array_equal(load(wrap(channels), across=True).values, channels)
    np.testing.assert_array_equal(load(wrap(noise[:32]), across=False).values, noise[:32].T)
    assert load(wrap(noise)).values.shape == (2000, 128)
