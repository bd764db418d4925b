"""The search for a driver's traces in a response's forecast errors, over shapes and lags.

A probe is the correlation of the errors with one simple function of the driver at one lag.
Everything is in ranks, so no single value can carry a probe.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from whodrives.arrays import Floats, Ints
from whodrives.runtime.threads import spans

Singles = NDArray[np.float32]

SURPRISE, LEVEL, BOWL, WAVE = range(4)
"""A driver's shapes: its own forecast errors, and three Legendre polynomials of its level."""
ERROR, TILTED = range(2)
"""A response's sides: its errors, and those times its last level, for effects on a rate."""

NEAR = 12
PRESENT = 2
"""How many probes at lag 0 are followed up."""
_CHUNK = 4096


class Kind(NamedTuple):
    side: int
    shape: int
    share: float
    """Of the error rate."""
    far: bool
    """Whether lags beyond `NEAR` are tried."""


KINDS = (
    Kind(ERROR, SURPRISE, 0.3, far=True),
    Kind(ERROR, LEVEL, 0.4, far=True),
    Kind(ERROR, BOWL, 0.15, far=False),
    Kind(ERROR, WAVE, 0.05, far=False),
    Kind(TILTED, LEVEL, 0.1, far=False),
)


@dataclass(frozen=True, eq=False)
class Probes:
    """Every kind at every lag. The shares sum to 1, for a weighted Bonferroni correction."""

    sides: Ints
    shapes: Ints
    lags: Ints
    shares: Floats
    counts: tuple[int, ...]
    """The number of lags of each kind."""

    def strength(self, z: Floats | Singles) -> Floats:
        """About -2 log p after the correction: it orders probes where p would underflow."""
        return z * z + (2 * np.log(self.shares)).astype(z.dtype)

    def likeliest(self, z: Singles) -> Ints:
        """For each row of scores, the best earlier lag of each kind; then the best at lag 0."""
        strength, starts = self.strength(z), np.flatnonzero(self.lags == 0)
        past = [
            start + 1 + strength[:, start + 1 : start + count].argmax(axis=1)
            for start, count in zip(starts, self.counts, strict=True)
        ]
        present = np.argsort(-strength[:, starts], axis=1, kind="stable")[:, :PRESENT]
        return np.c_[np.transpose(past), starts[present]]


@cache
def probes_to(reach: int) -> Probes:
    """The probes with lags from 0 to `reach`. Short delays are likelier and get greater shares."""
    counts = tuple(1 + (reach if kind.far else min(reach, NEAR)) for kind in KINDS)
    lags = np.concatenate([np.arange(count) for count in counts])
    sides, shapes, shares = np.repeat([kind[:3] for kind in KINDS], counts, axis=0).T
    shares = shares / np.where(lags, lags, 2) ** 1.5
    return Probes(sides.astype(int), shapes.astype(int), lags, shares / shares.sum(), counts)


def ranks(values: Floats) -> Floats:
    """Ranks spread over -1 to 1; ties share theirs, and gaps stay."""
    present = ~np.isnan(values)
    _, place, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    ranked = np.full(len(values), np.nan)
    ranked[present] = (2 * np.cumsum(counts) - counts)[place] / len(place) - 1
    return ranked


def shapes_of(level: Singles, surprise: Singles) -> Singles:
    """The (shapes, ...) functions of drivers, from their `ranks`; 0 in the gaps."""
    square = level * level
    shapes = [surprise, level, square - 1 / 3, level * (square - 3 / 5)]
    return np.stack([_normalized(shape) for shape in shapes])


def last_level(level: Floats) -> Floats:
    """The level one step earlier."""
    return np.r_[np.nan, level[:-1]]


def scan(error: Floats, level: Floats, shapes: Singles, probes: Probes) -> Singles:
    """The (drivers, probes) sums of products for one response, from its `ranks`.

    Over the root of the number of shared times, each is about standard normal if the driver is
    unrelated, because forecast errors are uncorrelated in time.
    """
    sides = _normalized(np.stack([error, error * last_level(level)]))
    padded = np.pad(sides, ((0, 0), (0, max(probes.counts))))
    ahead = sliding_window_view(padded, len(error), axis=1)
    sums = np.zeros((shapes.shape[1], len(probes.lags)), np.float32)
    for part in spans(len(error), _CHUNK):
        later = np.ascontiguousarray(ahead[ERROR, :, part]), ahead[TILTED, : NEAR + 1, part].copy()
        sums += np.hstack([
            shapes[kind.shape, :, part] @ later[kind.side][:count].T
            for kind, count in zip(KINDS, probes.counts, strict=True)
        ])  # fmt: skip
    return sums


def _normalized(values: Floats | Singles) -> Singles:
    """Mean 0 and variance 1 along the last axis, and 0 in the gaps."""
    present = ~np.isnan(values)
    count = np.maximum(present.sum(axis=-1, keepdims=True), 1)
    centred = np.where(present, values - np.nansum(values, axis=-1, keepdims=True) / count, 0)
    variance = np.square(centred).sum(axis=-1, keepdims=True) / count
    return (centred / np.sqrt(np.where(variance > 1e-10, variance, np.inf))).astype(np.float32)
