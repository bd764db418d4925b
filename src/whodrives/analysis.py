"""The main job: from a file or table to verdicts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whodrives.series.record import Record

if TYPE_CHECKING:
    import pandas as pd


def named_series(record: Record) -> list[pd.Series]:
    """The record's series, each carrying its name into the verbs' results."""
    import pandas as pd

    return [pd.Series(v, name=n) for n, v in zip(record.names, record.values, strict=True)]
