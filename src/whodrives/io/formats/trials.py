"""Trials in an array, a list or MNE's Epochs, stacked as one table with a label for each."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whodrives.errors import InputError
from whodrives.io.columns.timelike import time_words
from whodrives.io.limits import check_shape
from whodrives.io.loose import as_floats, is_time_index


def from_trials(source: Any) -> pd.DataFrame | None:
    """None if the source is no set of trials."""
    if _is_epochs(source):
        return _from_epochs(source)
    if isinstance(source, np.ndarray) and source.ndim in (3, 4):
        levels = ("subject", "trial")[4 - source.ndim :]
        labels = {name: range(1, n + 1) for name, n in zip(levels, source.shape, strict=False)}
        return stacked(source, labels, _numbered(source.shape[-2]), None)
    if not (isinstance(source, list | tuple) and source):
        return None
    if all(map(_is_epochs, source)):
        frame = pd.concat(dict(enumerate(map(_from_epochs, source), 1)), names=["subject"])
        frame.attrs = {"group": ["subject", "trial"]}
        return frame
    if all(isinstance(item, np.ndarray) and item.ndim == 2 for item in source):
        return _one_after_another(_channels_across(source))
    if len(source) > 1 and _are_alike(source):
        return _one_after_another([pd.DataFrame(item) for item in source])
    return None


def stacked(
    values: Any, labels: Mapping[str, Any], channels: Sequence[Any], times: pd.Index | None
) -> pd.DataFrame:
    """The table of a (replicates..., channel, time) array, with `labels` for each leading axis."""
    *_, width, length = values.shape
    if not values.size:
        raise InputError(f"The trials have shape {values.shape}, and so hold no data. Pass some.")
    check_shape("The array of trials", values.size // width, width)
    rows = as_floats("The array of trials", values.swapaxes(-1, -2).reshape(-1, width), ndim=2)
    levels = {**labels, "row": range(length)} if times is None else {**labels, times.name: times}
    index = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    frame = pd.DataFrame(rows, index.droplevel(-1) if times is None else index, list(channels))
    frame.attrs["group"] = list(labels)
    return frame


def _is_epochs(source: Any) -> bool:
    return hasattr(source, "get_data") and hasattr(source, "event_id")


def _from_epochs(epochs: Any) -> pd.DataFrame:
    """The good channels, with each epoch's event as `condition`, and its words from `metadata`."""
    channels = [name for name in epochs.ch_names if name not in epochs.info["bads"]]
    values = epochs.get_data(picks=channels)  # This may reject epochs, so it comes first.
    times = pd.Index(1000 * epochs.times, name="time (ms)")
    frame = stacked(values, {"trial": range(1, len(values) + 1)}, channels, times)
    events = {code: name for name, code in epochs.event_id.items()}
    described = {"condition": [events[code] for code in epochs.events[:, 2]]}
    described |= {} if epochs.metadata is None else epochs.metadata.to_dict("list")
    for name in [name for name in described if name not in (*channels, "trial")]:
        frame[name] = np.repeat(np.array(described[name], object), len(times))
    return frame


def _channels_across(trials: Sequence[Any]) -> list[pd.DataFrame]:
    """Channels lie along the axis that all trials share, or else along the shorter."""
    shared = [axis for axis in (0, 1) if len({trial.shape[axis] for trial in trials}) == 1]
    if not shared:
        raise InputError("The trials differ in their number of channels. Give each the same.")
    axis = min(shared, key=lambda axis: trials[0].shape[axis])
    names = _numbered(trials[0].shape[axis])
    return [
        pd.DataFrame(as_floats("A trial", np.moveaxis(trial, axis, 1), ndim=2), columns=names)
        for trial in trials
    ]


def _are_alike(tables: Sequence[Any]) -> bool:
    """Whether tables have the same two or more series. Those with dates are to be joined."""
    if not all(isinstance(table, pd.DataFrame | dict) for table in tables):
        return False
    first = tables[0]
    if any(set(table) != set(first) for table in tables) or len(set(first)) < len(list(first)):
        return False
    kinds = {str(name): np.asarray(first[name]).dtype.kind for name in first}
    indexes = [getattr(first[name], "index", None) for name in first]
    dated = any(isinstance(index, pd.DatetimeIndex | pd.PeriodIndex) for index in indexes)
    dated |= "M" in kinds.values() or any("date" in name.lower() for name in kinds)
    return not dated and sum(k in "biuf" and not time_words(n) for n, k in kinds.items()) > 1


def _one_after_another(trials: Sequence[pd.DataFrame]) -> pd.DataFrame:
    frame = pd.concat(trials, keys=range(1, len(trials) + 1), names=["trial"])
    frame = frame if is_time_index(trials[0].index) else frame.droplevel(-1)
    frame = frame.drop(columns="trial", errors="ignore")
    frame.attrs = {"group": ["trial"]}
    return frame


def _numbered(channels: int) -> list[str]:
    return [f"channel {number}" for number in range(1, channels + 1)]
