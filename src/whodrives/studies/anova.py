"""Whether estimates differ between conditions. Each function tests every column by itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import fdtrc

from whodrives.arrays import Floats
from whodrives.causal.effects.equation import Estimate

_TINY = 1e-300


def independent(conditions: Sequence[Estimate]) -> Floats:
    """The p-values of Welch's (1951) test, for estimates of unequal precision."""
    values, errors = (
        np.array([c.value for c in conditions]),
        np.array([c.error for c in conditions]),
    )
    freedom, count = np.array([[c.freedom] for c in conditions]), len(conditions)
    errors = np.maximum(errors, _TINY)
    weights = (errors.min(axis=0) / errors) ** 2
    weights /= weights.sum(axis=0)
    scatter = (((values - (weights * values).sum(axis=0)) / errors) ** 2).sum(axis=0) / (count - 1)
    doubt = ((1 - weights) ** 2 / freedom).sum(axis=0) / (count**2 - 1)
    return fdtrc(count - 1, 1 / (3 * doubt), scatter / (1 + 2 * (count - 2) * doubt))


def repeated(values: Floats, conditions: Sequence[object], subjects: Sequence[object]) -> Floats:
    """The p-values of the F test for conditions, with a level for each subject.

    A subject need not have been in every condition.
    """
    values = values / np.maximum(np.abs(values).max(axis=0), _TINY)
    own, both = _indicators(subjects), np.hstack([_indicators(subjects), _indicators(conditions)])
    (null, null_rank), (full, rank) = _residual(own, values), _residual(both, values)
    between, within = rank - null_rank, len(values) - rank
    if not (between and within):
        return np.ones(values.shape[1])
    ratio = np.maximum(null - full, 0) / between / np.maximum(full / within, np.finfo(float).eps)
    return fdtrc(between, within, ratio)


def _indicators(labels: Sequence[object]) -> Floats:
    return np.array(
        [[label == level for level in dict.fromkeys(labels)] for label in labels], float
    )


def _residual(design: Floats, values: Floats) -> tuple[Floats, int]:
    slopes, _, rank, _ = np.linalg.lstsq(design, values)
    return ((values - design @ slopes) ** 2).sum(axis=0), int(rank)
