"""The column that tells stacked records apart: replicates, places or variables."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.files.loose import number_runs
from whodrives.files.names import words
from whodrives.files.table import Table

_REPLICATE = {"run", "rep", "replicate", "trial", "subject", "group", "experiment", "session"}
_REPLICATE |= {"participant", "patient", "plot", "site", "station", "id", "batch", "segment"}
FEW_REPEATS = 0.05
"""Up to this share of uneven samples may repeat a time, as when two were taken on one day."""


@dataclass(frozen=True, eq=False)
class Labels:
    """A label for each row."""

    name: str
    codes: Ints
    """Each row's index into `values`."""
    values: list[Any]

    @classmethod
    def of(cls, name: str, column: ArrayLike, length: int) -> Labels:
        """The labels in a column."""
        codes, values = number_runs(column, length)
        return cls(
            name, codes, [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
        )

    def rows(self) -> dict[Any, Ints]:
        """The rows of each label."""
        order = np.argsort(self.codes, kind="stable")
        return dict(
            zip(
                self.values,
                np.split(
                    order, np.cumsum(np.bincount(self.codes, minlength=len(self.values)))[:-1]
                ),
                strict=True,
            )
        )

    def varies_within(self, values: Floats) -> bool:
        """Whether a column changes under any one label, unlike a site's latitude."""
        present = ~np.isnan(values)
        some = np.empty(len(self.values))
        some[self.codes[present]] = values[present]
        return bool((values[present] != some[self.codes[present]]).any())


def find_labels(
    table: Table, times: Floats | None, known: Labels | None, taken: Collection[str]
) -> Labels | None:
    """The column that explains why times repeat or restart, or that plainly marks replicates.

    `known` are labels that the user gave; they may explain everything already.
    """
    codes = np.zeros(len(table), dtype=np.int64) if known is None else known.codes
    repeats = 0.0 if times is None else _share_repeated(times, codes)
    for name in _candidates(table, taken, repeats > 0.2):
        column = table.columns[name]
        blocks = 1 + np.count_nonzero(column[1:] != column[:-1])
        if 3 * blocks > len(table) and repeats <= 0.2:
            continue
        try:
            labels = Labels.of(name, column, len(table))
        except InputError:
            continue
        if not 1 < len(labels.values) <= len(table) / 3:
            continue
        if times is not None and repeats > 0.2:
            explained = _share_repeated(times, codes * len(table) + labels.codes) <= FEW_REPEATS
            most_at_once = np.unique(times[~np.isnan(times)], return_counts=True)[1].max()
            if explained and (
                blocks == len(labels.values) or len(labels.values) <= 2 * most_at_once
            ):
                return labels
        elif (
            known is None
            and blocks == len(labels.values)
            and (_is_replicate(name) or times is None or _overlap(times, labels))
        ):
            return labels
    return None


def _candidates(table: Table, taken: Collection[str], any_number: bool) -> list[str]:
    """Text columns and columns of whole numbers, those named like replicates first."""
    numbers = [
        name
        for name in table.of_kind("f")
        if (any_number or _is_replicate(name) or name in table.index)
        and (np.rint(table.columns[name]) == table.columns[name]).all()
    ]
    names = [name for name in table.of_kind("O") + numbers if name not in taken]
    return sorted(names, key=lambda name: (name not in table.index, not _is_replicate(name)))


def _is_replicate(name: str) -> bool:
    spelled = set(words(name)) - {"no", "number", "name"}
    return bool(spelled) and spelled <= _REPLICATE


def _share_repeated(times: Floats, codes: Ints) -> float:
    """The share of rows whose time has come before under the same code."""
    steps = np.diff(times)
    if not len(steps) or (steps > 0).all() or (steps < 0).all():
        return 0.0
    order = np.lexsort((times, codes))
    return float(((np.diff(times[order]) == 0) & (np.diff(codes[order]) == 0)).mean())


def _overlap(times: Floats, labels: Labels) -> bool:
    """Whether the labelled records cover the same times, rather than follow one another."""
    spans = [
        np.fmax.reduce(times[rows]) - np.fmin.reduce(times[rows]) for rows in labels.rows().values()
    ]
    return bool(np.nansum(spans) > 1.1 * (np.nanmax(times) - np.nanmin(times)))
