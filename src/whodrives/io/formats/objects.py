"""Whatever a user passes as data, to tables."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodrives.errors import InputError
from whodrives.io.formats.files import read_file, read_stream
from whodrives.io.formats.frames import from_frame, from_named, split_array
from whodrives.io.formats.labelled import from_xarray, plain_time
from whodrives.io.formats.trials import from_trials
from whodrives.io.loose import check_lengths, indexes_to_join
from whodrives.io.options import Reading
from whodrives.io.table import Table

_TABLE = "the table"


def as_tables(source: Any, options: Reading) -> list[Table]:
    """The tables in a path, an open file, a table of any library, or a list of those."""
    if isinstance(source, str | os.PathLike):
        return read_file(Path(source), options)
    if hasattr(source, "read") and not hasattr(source, "shape"):
        return read_stream("the file", source, options)
    if hasattr(source, "coords"):
        return [from_frame(_TABLE, from_xarray(source))]
    if (trials := from_trials(source)) is not None:
        return [from_frame(_TABLE, trials)]
    if hasattr(source, "iloc"):
        return [from_frame(_TABLE, pd.DataFrame(source) if source.ndim == 1 else source)]
    if hasattr(source, "collect_schema"):
        return [from_frame(_TABLE, source.lazy().collect().to_pandas())]
    if isinstance(source, Mapping):
        return _by_index(source) or [from_named(_TABLE, list(source.items()))]
    if isinstance(source, list | tuple) and source and all(map(_is_source, source)):
        if all(hasattr(item, "iloc") for item in source) and all(indexes_to_join(source)):
            return [from_frame(_TABLE, pd.DataFrame(item), by_index=True) for item in source]
        return [table for item in source for table in as_tables(item, options)]
    try:
        array = np.asanyarray(source)
    except ValueError:
        raise InputError("The rows differ in length. Give series of equal length.") from None
    if array.ndim not in (1, 2):
        what = f"an array of shape {array.shape}" if array.ndim else f"a {type(source).__name__}"
        raise InputError(
            f"Cannot read {what}. "
            "Pass a path, a DataFrame, a dict of series, an array of times by series, "
            "or one of trials by channels by time."
        )
    return [from_named("the array", split_array("", array))]


def _by_index(named: Mapping[Any, Any]) -> list[Table]:
    """One table per distinct index among loose series. A series without one joins the first."""
    joined, frames = indexes_to_join(list(named.values())), list[pd.DataFrame]()
    for place, (name, series) in sorted(enumerate(named.items()), key=lambda i: not joined[i[0]]):
        if joined[place]:
            series = series.to_series() if hasattr(series, "coords") else series
            series = series.set_axis(plain_time(series.index))
            if (frame := next((f for f in frames if f.index.equals(series.index)), None)) is None:
                frames.append(frame := pd.DataFrame(index=series.index))
                frame.attrs = series.attrs
            frame[str(name)] = series.array
        elif frames:
            check_lengths([str(frames[0].columns[0]), name], [frames[0], series])
            frames[0][str(name)] = np.asanyarray(series)
    return [from_frame(str(frame.columns[0]), frame, by_index=True) for frame in frames]


def _is_source(item: Any) -> bool:
    marks = ("__fspath__", "read", "iloc", "coords", "collect_schema")
    return isinstance(item, str | Mapping) or any(hasattr(item, mark) for mark in marks)
