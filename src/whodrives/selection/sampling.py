"""Which points to look at, and how finely their values are known."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints


def spread_rows(n: int, wanted: int) -> Ints:
    """A fixed, rising choice among `n` rows. Evenly spaced ones could fall in step with a cycle."""
    return np.sort(np.random.default_rng(0).choice(n, min(n, wanted), replace=False))


def resolution(series: Floats) -> float:
    """The least difference between two values that differ: the step, if they were rounded."""
    values = np.unique(series[~np.isnan(series)])
    return float(max(np.diff(values).min(), 1e-12 * np.ptp(values)))
