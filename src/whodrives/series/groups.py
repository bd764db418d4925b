"""Means over the times that share a label, such as a replicate or a phase of a cycle."""

from __future__ import annotations

import numpy as np
from scipy.special import fdtrc

from whodrives.arrays import Floats, Ints
from whodrives.series.summaries import variance_of, zero_filled


def means_by(labels: Ints, values: Floats) -> Floats:
    """Each time's mean over the times of the same label. Times labelled -1 must be gaps."""
    labels = np.maximum(labels, 0)
    counts = np.maximum(np.bincount(labels, ~np.isnan(values)), 1)
    return (np.bincount(labels, zero_filled(values)) / counts)[labels]


def means_differ(values: Floats, labels: Ints, level: float) -> bool:
    """Whether the labels' means differ, by the analysis of variance at this level."""
    present = ~np.isnan(values)
    groups, rows = np.count_nonzero(np.bincount(labels[present])), int(present.sum())
    if not 1 < groups < rows:
        return False
    within = variance_of(values - means_by(labels, values)) + 1e-12
    ratio = max(variance_of(values) / within - 1, 0) * (rows - groups) / (groups - 1)
    return bool(fdtrc(groups - 1, rows - groups, ratio) < level)
