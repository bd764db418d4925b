"""The series themselves: in time, and as reconstructed attractors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from numpy.typing import NDArray

from whodrives.inference.windows import SlidingCoupling
from whodrives.plot.pairs import windows
from whodrives.series.record import Record

_MOST_POINTS = 2000


def time_axis(record: Record, ax: Axes) -> tuple[NDArray[Any], str]:
    """Each sample's place on the axis, and the axis' label. Replicates lie end to end."""
    if record.stamps is None or record.runs.max() > 0:
        return np.arange(len(record.runs)), "sample"
    stamps = np.asarray(record.stamps)
    if stamps.dtype.kind == "M":
        locator = AutoDateLocator()
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    elif stamps[0] > stamps[-1]:
        ax.xaxis.set_inverted(True)
    return stamps, "time"


def windows_in_time(record: Record, results: Sequence[SlidingCoupling], ax: Axes) -> None:
    """Sliding windows, on the record's own time axis."""
    times, label = time_axis(record, ax)
    for result in results:
        windows(result, ax, times, label)
