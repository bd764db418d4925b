"""Trials in any container are read as the same replicates."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import whodrives as wd

TRIALS = np.random.default_rng(0).normal(size=(6, 3, 50))
STACKED = TRIALS.swapaxes(1, 2).reshape(-1, 3)
LABELLED = xr.DataArray(TRIALS, {"channel": list("xyz")}, ("trial", "channel", "time"))


@pytest.mark.parametrize(
    "source",
    [
        TRIALS,
        TRIALS.reshape(2, 3, 3, 50),
        list(TRIALS),
        [trial.T for trial in TRIALS],
        [pd.DataFrame(trial.T, columns=list("xyz")) for trial in TRIALS],
        [dict(zip("xyz", trial, strict=True)) for trial in TRIALS],
        LABELLED,
        LABELLED.transpose("time", "trial", "channel"),
        LABELLED.to_dataset("channel"),
    ],
)
def test_trials_are_replicates(source):
    table = wd.read(source, rate=250)
    assert np.array_equal(table, STACKED)
    assert table.index.names[-2] == "trial"
    assert table.index.get_level_values(-1)[48:52].tolist() == [192, 196, 0, 4]
    assert wd.read(table).equals(table)


def test_trials_may_differ_in_length():
    table = wd.read([TRIALS[0], TRIALS[1, :, :30]])
    assert table.groupby("trial").size().tolist() == [50, 30]


def test_tables_with_dates_are_still_joined():
    days = pd.date_range("2020-01-01", periods=50)
    sites = [pd.DataFrame(trial.T, days, list("xyz")) for trial in TRIALS[:2]]
    assert wd.read(sites).shape == (50, 6)


def test_epochs_bring_their_names_and_times_and_leave_bad_channels():
    mne = pytest.importorskip("mne")
    epochs = mne.EpochsArray(TRIALS, mne.create_info(list("xyz"), 250, "eeg"), tmin=-0.1)
    epochs.info["bads"] = ["y"]
    table = wd.read(epochs)
    assert list(table) == ["x", "z"]
    assert np.array_equal(table, STACKED[:, ::2])
    assert table.index[:2].tolist() == [(1, -100), (1, -96)]
    subjects = wd.read([epochs, epochs[:2]])
    assert subjects.attrs["group"] == ["subject", "trial"]
    assert subjects.loc[2].equals(table.loc[[1, 2]])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([TRIALS[0], TRIALS[1, :2, :30]], "differ in their number of channels"),
        (TRIALS[:0], "hold no data"),
        (LABELLED.rename(trial="lat", channel="lon"), "use field"),
    ],
)
def test_bad_trials_get_the_cause(source, message):
    with pytest.raises(wd.InputError, match=message):
        wd.read(source)
