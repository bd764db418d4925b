"""The step between samples: measured, searched for where they are uneven, or given."""

import re

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.io.timegrid.axis import SECOND, as_dates
from whodrives.series.record import Step

DAY = 86_400 * SECOND
MONTH = 365.25 / 12 * DAY
UNITS = {"millisecond": SECOND / 1000, "second": SECOND, "minute": 60 * SECOND, "hour": DAY / 24}
UNITS |= {"day": DAY, "week": 7 * DAY, "month": MONTH, "quarter": 3 * MONTH, "year": 12 * MONTH}
UNKNOWN_UNIT = "time unit"
FEWEST_SAMPLES = 20
"""Fewer samples show no rate of their own."""
SORTED = 0.85
"""Time goes one way in at least this share of the rows; in the others a replicate starts."""
_SHORT = {"ms": "millisecond", "msec": "millisecond", "s": "second", "sec": "second", "h": "hour"}
_SHORT |= {"min": "minute", "hr": "hour", "d": "day", "daily": "day", "w": "week", "wk": "week"}
_SHORT |= {"mo": "month", "q": "quarter", "y": "year", "yr": "year"}
_ROUND = np.array([1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8])
_JITTER = 0.4
"""The share of a step by which even times may stray through rounding."""
_BLOCK = 1 << 15
"""So many gaps fit in the processor's cache."""
_STRETCH = 6
"""A delay vector, a lag and a value to predict need about this many samples in a row."""


def unit_named(word: str) -> str | None:
    """The unit that a word such as "days", "hourly" or "min" stands for."""
    for stem in (word, word.removesuffix("s"), word.removesuffix("ly")):
        if (unit := _SHORT.get(stem, stem)) in UNITS:
            return unit
    return None


def parse_every(every: str | float, unit: str | None) -> float:
    """The step `every` in a `unit`, which is None for dates. A trading day counts as a day."""
    text, unit = str(every).strip().lower(), unit and unit.removeprefix("trading ")
    found = re.fullmatch(r"(\d*\.?\d+(?:e[-+]?\d+)?)? ?(?:trading )?([a-z]*)", text)
    size, word = (float(found[1] or 1), found[2]) if found else (0, "")
    given = unit_named(word)
    if not 0 < size < 1e15 or (given is None and (word or unit is None or every == "")):
        raise InputError(
            f"--every {every} is not a time step. Write it like 30s, 15min, 6h, 1d, week, month or "
            "year; or as a plain number if the time column holds numbers."
        )
    if given is None:
        return size
    if unit is not None and unit not in UNITS:
        raise InputError(
            f"The time column has no known unit. Give --every as a plain number, not {every}."
        )
    return size * UNITS[given] / (UNITS[unit] if unit else 1)


def as_step(size: float, unit: str | None) -> Step:
    """A step for people to read: in the largest unit that fits, if the times are dates."""
    if unit is None:
        fitting = [u for u in ("second", "minute", "hour", "day") if size >= 0.99 * UNITS[u]]
        fitting += [u for u in ("month", "year") if size % UNITS[u] == 0]
        unit = fitting[-1] if fitting else "second"
        size /= UNITS[unit]
    return Step(float(f"{size:.4g}"), unit)


def typical_gap(times: Floats) -> float:
    """The median time between two samples, or 0 if there is only one."""
    stride = len(times) // 10_000 | 1
    gaps = times[1::stride] - times[:-1:stride]
    return float(np.median(gaps[gaps > 0])) if (gaps > 0).any() else 0.0


def share_in_order(values: Floats) -> float:
    """The share of changes that go the commoner way: 1 for sorted values, 0.5 for noise."""
    values = values[~np.isnan(values)]
    ups, downs = int((values[1:] > values[:-1]).sum()), int((values[1:] < values[:-1]).sum())
    return max(ups, downs) / max(ups + downs, 1)


def even_slots(times: Floats, guess: float) -> tuple[Ints, float] | None:
    """Each time's place on an even grid, and the step, if the times lie on one.

    The grid may have holes, and the times may be rounded: 1871.04, 1871.12, 1871.21.
    """
    blocks = (np.diff(times[at : at + _BLOCK + 1]) for at in range(0, len(times) - 1, _BLOCK))
    if all(guess * (1 - 1e-6) < b.min() <= b.max() < guess * (1 + 1e-6) for b in blocks):
        return np.arange(len(times)), guess
    gaps = np.diff(times)
    if gaps.max() < 2**53 * guess and (np.rint(gaps / guess) * guess == gaps).all():
        return np.rint((times - times[0]) / guess).astype(np.int64), guess
    single = gaps[np.abs(gaps - guess) < _JITTER * guess]
    counts = np.rint(gaps / (single.mean() if len(single) else guess))
    if counts.min() < 1 or counts.sum() > 2**53:
        return None
    slots = np.concatenate([[0], np.cumsum(counts)])
    centred, elapsed = slots - slots.mean(), times - times[0]
    step = float((centred * elapsed).sum() / (centred * centred).sum())
    on_grid = np.ptp(elapsed - step * slots) < _JITTER * step
    return (slots.astype(np.int64), step) if on_grid else None


def are_whole_days(times: Floats) -> bool:
    """Whether dates have no time of day. The first two usually show that they have."""
    return not any((some % DAY > 0).any() for some in (times[:2], times))


def month_numbers(times: Floats) -> Ints:
    """The month of each date, counted from January 1970."""
    return as_dates(times).astype("M8[M]").view(np.int64)


def months_apart(times: Floats) -> int:
    """The step in months of monthly, quarterly or yearly dates; 0 for other dates."""
    gap = typical_gap(times) / MONTH
    if gap < 0.9 or abs(gap - round(gap)) > 0.1 * gap or not np.ptp(np.diff(times)):
        return round(gap) if gap > 0.99 and len(times) < 5 else 0
    steps = np.diff(month_numbers(times))
    months = int(np.gcd.reduce(steps))
    return months if steps.min() > 0 and months >= round(gap) / 2 else 0


def centred_slots(times: Floats, step: float) -> tuple[Ints, float]:
    """The nearest slot of a grid laid where the times cluster, and the time of slot 0."""
    turns = (times - times[0]) / step
    phase = np.angle(np.exp(2j * np.pi * turns[:: len(turns) // 10_000 | 1]).sum()) / (2 * np.pi)
    phase = np.round(5 * (times[0] / step + phase)) / 5 - times[0] / step  # For round stamps.
    slots = np.floor((turns - phase + 0.5).clip(max=2**53)).astype(np.int64)
    return slots - slots[0], np.round(5 * (times[0] / step + phase + slots[0])) * (step / 5)


def unbroken_stretches(slots: Ints, length: int = _STRETCH) -> int:
    """How many of these rising slots are followed by `length` more without a hole."""
    filled = slots[np.diff(slots, prepend=-1) > 0]
    return int((filled[length:] - filled[:-length] == length).sum())


def best_step(times: Floats, dated: bool) -> float:
    """The round step that gives uneven samples the most unbroken stretches."""
    gap = typical_gap(times)
    units = (SECOND, UNITS["minute"], UNITS["hour"], DAY) if dated else ()
    unit = max((unit for unit in units if unit <= 1.5 * gap), default=1)
    scale = unit * 10 ** np.floor(np.log10(gap / unit))
    steps = np.outer([0.1, 1, 10], _ROUND).ravel() * scale
    length = min(_STRETCH, len(times) // 5 + 1)

    def stretches(step: float) -> int:
        return unbroken_stretches(centred_slots(times, step)[0], length)

    return float(max(steps[(steps > 0.8 * gap) & (steps < 8 * gap)], key=stretches))
