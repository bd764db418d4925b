"""Arrays and plain CSV files to records."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from whodrives.errors import InputError
from whodrives.series.missing import mask_codes
from whodrives.series.record import Record


def load_series(named: Mapping[str, Any], groups: Any = None) -> Record:
    """Loose series as one record."""
    names, series = [], []
    for key, given in named.items():
        name = getattr(given, "name", None)
        names.append(name if isinstance(name, str) and name and name not in names else key)
        array = np.asanyarray(given)
        if array.ndim != 1 or array.dtype.kind not in "biuf":
            raise InputError(f"{names[-1]} must be a one-dimensional series of real numbers.")
        series.append(np.ma.filled(array.astype(float), np.nan))
        if len(series[-1]) != len(series[0]):
            raise InputError(f"{names[0]} and {names[-1]} differ in length.")
        if not np.fmin.reduce(series[-1], initial=np.inf) < np.fmax.reduce(
            series[-1], initial=-np.inf
        ):
            raise InputError(f"{names[-1]} is constant or empty.")
    return _record(names, np.array(series), groups)


def load(
    source: Any, *, columns: Any = None, groups: Any = None, as_given: bool = False, **_: Any
) -> Record:
    """A table as a record."""
    if isinstance(source, Record):
        return source
    if isinstance(source, np.ndarray):
        names = [f"column {n + 1}" for n in range(source.shape[1])]
        record = _record(names, np.ascontiguousarray(source.T, dtype=float), groups)
    else:
        import pandas as pd

        frame = (
            pd.read_csv(source) if isinstance(source, str | os.PathLike) else pd.DataFrame(source)
        )
        frame = frame[list(columns)] if columns else frame.select_dtypes("number")
        record = _record(
            list(map(str, frame)), np.ascontiguousarray(frame.to_numpy(float).T), groups
        )
    return record if as_given else mask_codes(record)


def read(source: Any, **options: Any) -> Any:
    """A table as a DataFrame."""
    import pandas as pd

    record = load(source, **options)
    return pd.DataFrame(record.values.T, columns=list(record.names))


def _record(names: list[str], values: Any, groups: Any) -> Record:
    if np.isinf(values).any():
        raise InputError(f"{names[np.isinf(values).any(axis=1).argmax()]} holds an infinity.")
    rows = np.arange(values.shape[1])
    if groups is None:
        return Record(tuple(names), values, rows, np.zeros_like(rows))
    runs = np.unique(groups, return_inverse=True)[1]
    rows = np.argsort(runs, kind="stable")
    breaks = np.flatnonzero(np.diff(runs[rows])) + 1
    values = np.ascontiguousarray(np.insert(values[:, rows], breaks, np.nan, axis=1))
    return Record(
        tuple(names), values, np.insert(rows, breaks, -1), np.insert(runs[rows], breaks, -1)
    )
