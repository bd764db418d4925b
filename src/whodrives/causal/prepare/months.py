"""The months of a daily record. Their lengths differ, so no strict cycle follows their edges."""

from __future__ import annotations

import numpy as np
from scipy import fft

from whodrives.arrays import Floats, Ints
from whodrives.causal import settings
from whodrives.causal.panel import MOST_CYCLES
from whodrives.regression.linear import without
from whodrives.series.groups import means_by, means_differ
from whodrives.series.summaries import variance_of, zero_filled

_DATES = np.arange("2001", "2005", dtype="datetime64[D]")
"""Four years, after which the lengths of the months repeat."""
_DAYS = (_DATES - _DATES.astype("datetime64[M]")).astype(np.int64)
MONTH = len(_DATES) / 48
_WEEK = 7


def with_months(values: Floats, slow: Floats, cycles: dict[float, Floats]) -> dict[float, Floats]:
    """Where there is a week or a month among the `cycles`, each day of the month may get a mean.

    Those means take the place of the monthly cycles, if they fit better.
    """
    length = len(values)
    others = {p: curves for p, curves in cycles.items() if not _is_monthly(p, length)}
    if len(others) == MOST_CYCLES or (len(others) == len(cycles) and _WEEK not in cycles):
        return cycles
    rest = without(values, np.hstack([slow, *others.values()]))
    # Changes show the edges, and are not swamped by slow noise.
    changes = np.diff(rest, prepend=np.nan)
    days = _likeliest_days(zero_filled(changes))
    if not means_differ(changes, days, settings.CLEAR / len(_DATES)):
        return cycles
    means, strict = means_by(days, rest), without(values, np.hstack([slow, *cycles.values()]))
    chance = np.exp(MONTH / length)  # So many means would fit this much of mere noise.
    better = chance * variance_of(np.diff(rest - means)) < variance_of(np.diff(strict))
    return others | {MONTH: means[:, None]} if better else cycles


def _is_monthly(period: float, length: int) -> bool:
    """Whether the record is too short to tell this period from a month, its half or its third."""
    return any(abs(length / period - turns * length / MONTH) < 1 for turns in (1, 2, 3))


def _likeliest_days(changes: Floats) -> Ints:
    """The day of the month at each time, from the starting date that sets the days most apart."""
    times, span = np.arange(len(changes)), len(_DATES)
    folded = fft.rfft(np.bincount(times % span, changes, span))
    sums = fft.irfft(fft.rfft(np.eye(31)[:, _DAYS]) * folded.conj(), span)
    return _DAYS[(times + (sums**2).sum(axis=0).round(6).argmax()) % span]
