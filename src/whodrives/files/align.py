"""Series with different clocks, brought to the times of the slowest.

Carrying the last value forward would make one series older than the other in every row, and the
fresher one would seem to drive. Interpolating would mix later values into earlier rows. So the
slowest series keeps its samples, and each faster one is measured the way that one was: at the
nearest moment, or as a mean over the same period. No sample serves in two rows, and every sample
in a row is earlier than every sample in the next.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.errors import InputError
from whodrives.files.axis import Axis
from whodrives.files.dates import DAY, as_dates
from whodrives.files.names import listed
from whodrives.files.samples import Samples
from whodrives.files.steps import as_step, even_slots, month_numbers, months_apart, typical_gap

Periods = Callable[[Floats], Ints]
"""Numbers the day, month, quarter or year in which each time falls."""


def align(parts: list[Samples], axis: Axis, notes: list[str]) -> Samples:
    """All the series at the same times, over the span in which at least two parts have values."""
    if len(parts) == 1:
        return parts[0]
    gaps = [typical_gap(part.times) for part in parts]
    slow = [part for part, gap in zip(parts, gaps, strict=True) if 1.2 * gap >= max(gaps)]
    lead = max(
        slow, key=lambda part: (_periods(part.times, axis) is not None, typical_gap(part.times))
    )
    periods = _periods(lead.times, axis)
    times = _shared_times(lead, slow, periods)
    placed = []
    for part in parts:
        if part in slow:
            moved = _period_means(part, times, periods) if periods else _nearest(part, times)
            notes += [] if periods else _offset_note(part, lead, axis)
        else:
            moved, how = _as_measured(
                part,
                _period_means(lead, times, periods) if periods else _nearest(lead, times),
                periods,
            )
            notes.append(
                f"{listed(part.names)}: {how} of {listed(lead.names)}, which has fewer samples."
            )
        placed.append(moved)
    shared = np.flatnonzero(sum(part.rows >= 0 for part in placed) >= 2)
    if not len(shared):
        spans = listed(
            f"{p.names[0]} runs from {axis.spell(p.times[0])} to {axis.spell(p.times[-1])}"
            for p in parts
        )
        raise InputError(f"The series have no times in common: {spans}. Use records that overlap.")
    names = [name for part in placed for name in part.names]
    joined = Samples(names, np.vstack([part.values for part in placed]), times, _first_rows(placed))
    return joined.take(np.arange(shared[0], shared[-1] + 1))


def _periods(times: Floats, axis: Axis) -> Periods | None:
    """The periods that the times name, if they read as "that day" or "that month"."""
    if (
        axis.unit == "year"
        and not axis.backwards
        and typical_gap(times) == 1
        and not (times % 1).any()
    ):
        return lambda moments: np.floor(moments + 1e-6).astype(np.int64)
    if axis.unit is not None or (times % DAY).any():
        return None
    if (months := months_apart(times)) and 12 % months == 0:
        days = as_dates(times).astype("M8[D]")
        day_of_month = (days - days.astype("M8[M]")).astype(int) + 1
        last = month_numbers(times + DAY) > month_numbers(times)
        if (np.isin(day_of_month, (1, 15, 16)) | last).all():
            return lambda moments: month_numbers(moments) // months
    return (
        (lambda moments: (moments // DAY).astype(np.int64)) if typical_gap(times) == DAY else None
    )


def _shared_times(lead: Samples, slow: list[Samples], periods: Periods | None) -> Floats:
    """The lead's times, with its gaps filled from the series of the same even rate."""
    times, gap = lead.times, typical_gap(lead.times)
    if periods:
        every = np.concatenate([times, *(part.times for part in slow)])
        return every[np.unique(periods(every), return_index=True)[1]]
    for part in slow if even_slots(times, gap) else ():
        apart = np.abs(part.times - times[_closest(times, part.times)]) > 0.9 * gap
        times = np.union1d(times, part.times[apart]) if apart.any() else times
    return times


def _closest(times: Floats, moments: Floats) -> Ints:
    """The index of the time closest to each moment; of two, the earlier."""
    return np.searchsorted((times[:-1] + times[1:]) / 2 + 1e-6 * np.diff(times), moments)


def _nearest(part: Samples, times: Floats) -> Samples:
    """The sample nearest to each time, unless it is far away or nearer to another time."""
    picks = _closest(part.times, times)
    owners = len(times) - 1 - _closest(-times[::-1], -part.times[picks])
    reach = min(0.501 * typical_gap(times), 3 * typical_gap(part.times) or np.inf)
    slots = np.flatnonzero(
        (owners == np.arange(len(times))) & (np.abs(part.times[picks] - times) <= reach)
    )
    return part.take(picks[slots]).spread(slots, times)


def _period_means(part: Samples, times: Floats, periods: Periods) -> Samples:
    """The mean over the period of each time."""
    wanted, own = periods(times), periods(part.times)
    inside = np.isin(own, wanted)
    means, slots = part.take(inside).averaged(np.searchsorted(wanted, own[inside]))
    return means.spread(slots, times)


def _as_measured(part: Samples, lead: Samples, periods: Periods | None) -> tuple[Samples, str]:
    """A faster series, measured as the lead was, and the words for how.

    Stamps that name a period suggest means, and other stamps readings. But a monthly reading may
    be stamped on the first and a weekly mean on Sunday, and then the suggestion would shift one
    series by half a step. Where the series move together, their agreement shows the truth.
    """
    readings = _nearest(part, lead.times), "the sample nearest to each time"
    if periods:
        means = _period_means(part, lead.times, periods), "the mean over each period"
    else:
        gap = typical_gap(lead.times)

        def steps_ending(moments: Floats) -> Ints:
            ends = np.searchsorted(lead.times, moments - 1e-6 * gap).clip(max=len(lead.times) - 1)
            early = lead.times[ends] - moments
            return np.where((early < 0.999 * gap) & (early > -1e-6 * gap), ends, -1)

        means = (
            _period_means(part, lead.times, steps_ending),
            "the mean over the step up to each time",
        )
    as_readings, as_means = _agreement(readings[0], lead), _agreement(means[0], lead)
    chance = 3 / np.sqrt(max(np.count_nonzero((lead.rows >= 0) & (means[0].rows >= 0)), 1))
    if periods:
        return readings if as_readings > as_means + chance else means
    # A slow response also agrees with its driver's mean, so here only a near copy counts.
    return means if as_means > max(as_readings + chance, math.atanh(0.9)) else readings


def _agreement(one: Samples, other: Samples) -> float:
    """Fisher's z of the strongest correlation between the changes in two sets of series."""
    changes: list[Floats] = [np.nan_to_num(np.diff(part.values[:20])) for part in (one, other)]
    both = (changes[0] != 0).any(axis=0) & (changes[1] != 0).any(axis=0)
    a, b = (
        c[:, both] / (np.linalg.norm(c[:, both], axis=1, keepdims=True) + 1e-300) for c in changes
    )
    return math.atanh(min(float(np.abs(a @ b.T).max()), 0.9999))


def _offset_note(part: Samples, lead: Samples, axis: Axis) -> list[str]:
    clock = replace(part, names=part.names[:1], values=part.times[None])
    offsets = _nearest(clock, lead.times).values[0] - lead.times
    offsets = offsets[~np.isnan(offsets)]
    if not len(offsets) or abs(offset := np.median(offsets)) <= 0.1 * typical_gap(lead.times):
        return []
    return [
        f"{listed(part.names)} is sampled {as_step(abs(offset), axis.unit).describe(1)} "
        f"{'after' if offset > 0 else 'before'} {listed(lead.names)}; the later may seem to lead."
    ]


def _first_rows(parts: list[Samples]) -> Ints:
    rows = parts[0].rows
    for part in parts[1:]:
        rows = np.where(rows < 0, part.rows, rows)
    return rows
