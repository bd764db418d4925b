"""The dimension of a uniform embedding, from how well neighbours agree on the next value."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.embedding import Embedding, stretch_age
from whodrives.errors import InputError
from whodrives.neighbors import lookup, nested_nearest
from whodrives.selection.choices import Curve
from whodrives.selection.delay import typical_stretch
from whodrives.selection.sampling import resolution
from whodrives.series.scale import near_one, standardize

MOST_POINTS = 10_000
"""A longer record is judged on this many points, in ten pieces spread over it."""


def simplex_curve(series: Floats, top: int, delay: int, theiler: int, workers: int | None) -> Curve:
    """The skill of a simplex forecast one delay ahead (Sugihara and May 1990).

    The choice is the least dimension whose error, 1 - skill, is within 2% of the best.
    """
    points, times, ahead = _states(series, top, delay, theiler)
    dimensions = np.arange(1, points.shape[1] + 1)
    tables = nested_nearest(points, times, list(dimensions + 1), theiler=theiler, workers=workers)
    truth = standardize(ahead)
    forecasts = np.array([lookup.estimate(found, truth) for found in tables])
    skill = lookup.correlation(lookup.moments(forecasts, truth))
    chosen = 1 + int(np.argmax(1 - skill <= 1.02 * (1 - skill.max()) + 1e-12))
    return Curve("dimension", "forecast skill", dimensions, skill, chosen)


def fnn_curve(series: Floats, top: int, delay: int, theiler: int, workers: int | None) -> Curve:
    """The share of false nearest neighbours (Kennel, Brown and Abarbanel 1992).

    A neighbour is false if the next coordinate puts it 10 times further away, or more than two
    standard deviations. The choice is the least dimension within 1% of the fewest.
    """
    points, times, ahead = _states(series, top, delay, theiler)
    dimensions = np.arange(1, points.shape[1] + 1)
    tables = nested_nearest(points, times, [1] * len(dimensions), theiler=theiler, workers=workers)
    # Rounded values that look equal may differ by up to a step.
    step = resolution(near_one(series))
    false = np.empty(len(dimensions))
    for d, found in enumerate(tables):
        near, apart = (
            np.maximum(found.squared[:, 0], step**2),
            (ahead - ahead[found.rows[:, 0]]) ** 2,
        )
        false[d] = np.mean((apart > 10**2 * near) | (near + apart > 2**2 * ahead.var()))
    chosen = 1 + int(np.argmax(false <= false.min() + 0.01))
    return Curve("dimension", "share of false neighbours", dimensions, false, chosen)


def _states(series: Floats, top: int, delay: int, theiler: int) -> tuple[Floats, Ints, Floats]:
    """The vectors, times and next values that every dimension up to `top` is judged on."""
    age = stretch_age(series)
    # Leave the vectors two thirds of a stretch, and more candidates than neighbours.
    top = min(top, max(typical_stretch(series) // (3 * delay), 1))
    while top and np.count_nonzero(age > top * delay) < 2 * (top + theiler) + 6:
        top -= 1
    if not top:
        raise InputError(
            f"Too few points to choose an embedding with delay {delay} and a Theiler window of "
            f"{theiler}. Use a longer record, or a smaller delay or window."
        )
    ends = np.flatnonzero(age > top * delay)
    if len(ends) > MOST_POINTS:
        piece = MOST_POINTS // 10
        firsts = np.linspace(0, len(ends) - piece, 10).astype(np.int64)
        ends = ends[(firsts[:, None] + np.arange(piece)).ravel()]
    scaled = near_one(series)
    return Embedding.uniform(top, delay).vectors(scaled, ends - delay), ends, scaled[ends]
