"""xarray objects and NetCDF files to tables, and the calendars of climate models to plain times."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodrives.errors import InputError, import_extra
from whodrives.io.columns.labels import names_subjects, names_trials
from whodrives.io.formats.frames import from_frame
from whodrives.io.formats.trials import stacked
from whodrives.io.names import find
from whodrives.io.options import Reading
from whodrives.io.table import Table
from whodrives.io.timegrid.axis import from_parts

_SHORTEST_MONTH = 28
"""Days. Times at least so far apart are known by their months alone."""


def time_dimension(data: Any) -> str | None:
    """The dimension that holds dates, or that is called time."""
    dated = [
        dim
        for dim in data.sizes
        if data[dim].dtype.kind == "M" or _is_model_time(data.indexes.get(dim))
    ]
    named = [dim for dim in data.sizes if str(dim).lower() in ("time", "times", "t")]
    return next(iter([dim for dim in named if dim in dated] + dated + named), None)


def plain_time(index: pd.Index) -> pd.Index:
    """A model's months as dates, and its days as their count, so that no 29 February is a gap."""
    if not _is_model_time(index):
        return index
    epoch = index[0].replace(year=1970, month=1, day=1, hour=0, minute=0, second=0, microsecond=0)
    days = np.array([(time - epoch).total_seconds() for time in index]) / 86_400
    if (np.abs(np.diff(days)) < _SHORTEST_MONTH).any():
        return pd.Index(days, name="time (days)")
    years, months = np.array([(time.year, time.month) for time in index], float).T
    return pd.DatetimeIndex(from_parts(years, months), name=index.name)


def from_xarray(data: Any) -> pd.DataFrame:
    """Time runs down the rows, and subjects and trials follow one another.

    A Dataset's variables are its series. So are the places along one further dimension.
    """
    replicates = [dim for dim in data.sizes if names_subjects(str(dim)) or names_trials(str(dim))]
    rest = [dim for dim in data.sizes if dim not in replicates]
    if not rest:
        replicates, rest = [], replicates
    time = time_dimension(data) or next(iter(rest[-1:] if replicates else rest), None)
    if hasattr(data, "data_vars"):
        data = data[[name for name in data.data_vars if time in data[name].dims]]
    others = [dim for dim in data.sizes if dim != time and dim not in replicates]
    if time is None or len(others) > 1:
        raise InputError(
            f"The data have dimensions {list(data.sizes)}. Select or stack them to time and at "
            "most one other, besides subject and trial. For a grid against an index, use field."
        )
    if replicates and (others or len(getattr(data, "data_vars", ())) > 1):
        return _from_trials(data, sorted(replicates, key=names_trials), others, time)
    if hasattr(data, "data_vars"):
        frame = pd.concat({n: data[n].transpose(time, ...).to_pandas() for n in data}, axis=1)
    else:
        frame = data.transpose(time, ...).to_pandas()
    frame = frame if frame.ndim == 2 else frame.to_frame(data.name or "")
    return frame.set_axis(plain_time(frame.index))


def _from_trials(data: Any, replicates: list[str], others: list[str], time: str) -> pd.DataFrame:
    """Coordinates of the replicates, such as each trial's condition, become columns."""
    if hasattr(data, "data_vars"):
        data, others = data.to_dataarray("series"), ["series", *others]
    channels = [
        " ".join(map(str, names))
        for names in pd.MultiIndex.from_product([data[dim].to_numpy() for dim in others])
    ]
    data = data.transpose(*replicates, *others, time)
    values = data.to_numpy().reshape(*data.shape[: len(replicates)], len(channels), -1)
    times = plain_time(data.indexes[time]) if time in data.indexes else None
    frame = stacked(values, {dim: data[dim].to_numpy() for dim in replicates}, channels, times)
    layout = data.isel(dict.fromkeys(others, 0), drop=True)
    for name, labels in layout.coords.items():
        if name not in layout.dims and labels.dims and time not in labels.dims:
            frame[name] = labels.broadcast_like(layout).transpose(*layout.dims).to_numpy().ravel()
    return frame


def _is_model_time(index: Any) -> bool:
    return index is not None and len(index) > 0 and hasattr(index[0], "calendar")


def read_netcdf(source: str, data: bytes, options: Reading) -> list[Table]:
    xarray, netcdf = _libraries(source)
    store = xarray.backends.NetCDF4DataStore(netcdf.Dataset("in memory", memory=data))
    with xarray.open_dataset(store) as dataset:
        if "sheet" in options:
            names = [find(options["sheet"], list(dataset), source, "variable")]
        elif not (names := variables_in(dataset)):
            raise InputError(f"{source} has no variable of numbers. Give a NetCDF file with one.")
        chosen = dataset[names].squeeze(drop=True)
        return [from_frame(source, from_xarray(chosen))]


def open_netcdf(path: Path) -> Any:
    """The file as a Dataset, whose values are read only when they are asked for."""
    xarray, _ = _libraries(path.name)
    try:
        return xarray.open_dataset(path, engine="netcdf4", cache=False)
    except (OSError, ValueError) as error:
        reason = " ".join(str(getattr(error, "strerror", error)).split())[:120].rstrip(".")
        raise InputError(
            f"Cannot read {path} as NetCDF ({reason}). Check the file's name and its kind."
        ) from None


def variables_in(dataset: Any) -> list[str]:
    """Those that hold numbers over time, other than the bounds of a coordinate."""
    time = time_dimension(dataset)
    bounds = {one.attrs.get("bounds") for one in dataset.variables.values()}
    return [
        name
        for name, variable in dataset.data_vars.items()
        if variable.dtype.kind in "biuf"
        and (time in variable.dims if time else variable.ndim)
        and name not in bounds
        and not str(name).endswith(("_bnds", "_bounds"))
    ]


def _libraries(source: str) -> list[Any]:
    return [import_extra(name, "netcdf", f"{source} is NetCDF") for name in ("xarray", "netCDF4")]
