"""Values that were filled in rather than measured: carried forward, interpolated, or zeroed.

A filled series is older than its stamps, or knows its own future, and two series that were filled
at the same times seem to be linked. A fill is a polynomial from one reading to the next: flat,
straight or cubic. So it shows as a run over which the difference of that order stays the same.
Dry days, held settings and rounded readings make such runs too, and each test below says how it
tells them apart.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from whodrives.arrays import Bools, Floats, Ints
from whodrives.series.scale import near_one
from whodrives.series.totals import dropouts, steps_of_total

CARRIED, INTERPOLATED, OUTAGE = "carried forward", "interpolated", "filled into an outage"

_SHORTEST_SERIES = 20
_SHORTEST_OUTAGE = 7
"""The samples in a run that can be judged by itself."""
_LIVELY = 20
"""A series that takes fewer values besides its resting level is a switch or a count."""
_FEWEST_LEVELS = 10
"""A setting that is switched by the clock takes fewer values than this; a reading takes more."""
_FEWEST_READINGS, _MANY_READINGS, _ROUND = 4, 20, 100
"""Short of many, readings pass for set points unless they span so many of their last digits."""
_SMOOTH = 4
"""A spline bends at most this much more at its knots. A response to steps has corners there."""
_STRIDES = (1, 2, 4, 8)
"""Knots that are lost in rounding from one sample to the next show over so many."""
_DEGREES = (1, 3)
"""The degrees of an interpolation. Splines, PCHIP and Akima's method all join cubics."""
_TICKS = 1.5
"""Changes that all lie within this factor of one size are those of a rounded ramp."""
_OFF_SCHEDULE = 0.2
"""The share of its step by which a regular reading may be early or late, as months vary."""
_OBEYED = 0.7
"""A held value is a setting if another series ends each hold this closely correlated with it."""
_MAINLY_FOLLOWS = 1.5
"""So is one that is this many times as close to another series' past as to any one's future."""
_STANDARD_ERRORS = 3
_MOST_COMPARED = 20
"""The other series in which that is looked for."""
_NEIGHBORS = 10
"""The steps on each side of a run that show how the series moves there."""
_MOST_STILL = 0.2
"""Where more of those steps are flat or straight too, runs are the series' own habit."""
_MOST_STILL_IF_SHARED = 0.4
"""Runs that several series share need less contrast, and so show through coarser rounding."""
_STRAY = 2
"""So many readings at each end of a line may lie on it by chance."""
_MOSTLY = 0.7
"""Two runs are one outage if this share of one lies in the other; chance lengthens each."""
_CHANCE = 1e-4
"""How often a series may make a run by chance that is taken for an outage."""
_FEWEST_FILLS = 0.1
"""Short runs are judged together, once they take this share of the steps..."""
_BEYOND_ROUNDING = 10
"""...and are this many times as common as rounding would make them."""
_FEW_RUNS = 5
"""A level that is held more often than this is one at which the series rests."""
_MOST_OUTAGE = 0.3
"""A series that rests for a larger share of the time is switched off, not unobserved."""
_TAIL = 0.05
"""The share of a series' values that count as near its resting level."""
_CLEAR = 0.3
"""A level is no reading if none comes nearer to it than this share of their usual distance."""
_SHARP = 2
"""A filled line ends in a kink this many times the rounding; a smooth curve bends gradually."""
_LEAST_RISE = 5
"""A lone line that climbs less, in roundings, may be a quiet spell among small counts."""
_SAME_SIZE = 1e-6
"""Moves that differ by less than this share are of one size."""
_PRECISION = {np.float32: 2e-7, np.float64: 1e-11}
"""The relative error of an interpolated value, which takes in that of its time."""


@dataclass(frozen=True, eq=False)
class _Runs:
    """The stretches over which a signal stays the same: a series, or a difference of it."""

    signal: Floats
    tolerance: float

    @cached_property
    def moves(self) -> Floats:
        return np.abs(np.diff(self.signal))

    @cached_property
    def still(self) -> Bools:
        return self.moves <= self.tolerance

    @cached_property
    def spans(self) -> Ints:
        """The first and the last place of each run."""
        return np.flatnonzero(np.diff(self.still, prepend=False, append=False)).reshape(-1, 2)

    @cached_property
    def resting(self) -> Bools:
        """The runs at a level that the signal often holds: no rain, or a motor's top speed."""
        return self._recurring(np.ones(len(self.spans), dtype=bool))

    @cached_property
    def outages(self) -> Bools:
        """The runs that are too long for chance, at a level that few such runs have."""
        return (long := self.improbable(_MOST_STILL)) & ~self._recurring(long)

    def _recurring(self, among: Bools) -> Bools:
        levels = self.signal[self.spans[:, 0]]
        levels = np.round(levels / (2 * self.tolerance)) if self.tolerance else levels
        _, level = np.unique(levels, return_inverse=True)
        return np.bincount(level, among)[level] > max(_FEW_RUNS, among.sum() / _FEWEST_LEVELS)

    def kinks(self, reach: int) -> Floats:
        """The lesser of the largest moves within `reach` before and after each run."""
        moves, steps = np.pad(self.moves, reach, constant_values=np.nan), np.arange(reach)
        near = moves[self.spans[..., None] + np.array([steps, steps + reach])]
        return np.fmin.reduce(np.fmax.reduce(near, axis=2), axis=1)

    @cached_property
    def coincidence(self) -> float:
        """How often two moves in a row are of one size, which is how often rounding makes a run."""
        moves = self.moves[self.moves > self.tolerance]
        alike = np.abs(np.diff(moves)) <= self.tolerance / 4 + _SAME_SIZE * moves[1:]
        return float(alike.sum() + 1) / (len(moves) + 1)

    def share(self, among: Bools) -> float:
        """The share of the steps that these runs take."""
        return float(np.diff(self.spans[among]).sum() / len(self.moves))

    def beyond_rounding(self, among: Bools) -> bool:
        """Whether these runs are too many to come from rounding."""
        return self.share(among) > max(_FEWEST_FILLS, _BEYOND_ROUNDING * self.coincidence)

    def improbable(self, most_still: float) -> Bools:
        """The runs that are too long for a signal that moves as this one does beside them."""
        first, last = self.spans.T
        edges = np.array([first - _NEIGHBORS, first, last, last + _NEIGHBORS])
        edges = edges.clip(0, len(self.moves))
        still, moving = (
            np.diff(np.r_[0, np.cumsum(steps)][edges], axis=0)[::2].sum(axis=0)
            for steps in (self.still, self.moves > self.tolerance)
        )
        habit = np.maximum((still + 1) / (still + moving + 1), self.coincidence)
        rare = len(self.moves) * habit ** (last - first) < _CHANCE
        return rare & (habit <= most_still) & (last - first + 1 >= _SHORTEST_OUTAGE)


def find_fills(
    series: Sequence[Floats], times: Sequence[Floats]
) -> Iterator[tuple[int, str, Bools]]:
    """The number of a series, how it was filled, and where. Each series has its own `times`."""
    flats = {i: _Runs(one, 0) for i, one in enumerate(series) if len(one) >= _SHORTEST_SERIES}
    rests = {i: _abrupt_rests(runs) for i, runs in flats.items()}
    stamped = {i: [tuple(times[i][span]) for span in spans] for i, spans in rests.items()}
    sharers = Counter(span for spans in stamped.values() for span in spans)
    lines = {i: _straight_spells(flat.signal) for i, flat in flats.items()}
    lined = [(i, times[i][_inside(s, len(times[i]))]) for i, s in lines.items() if len(s)]
    for i, flat in flats.items():
        shared = np.array([sharers[span] > 1 for span in stamped[i]], dtype=bool)
        others = [(series[j], times[j]) for j in islice(flats, _MOST_COMPARED) if j != i]
        carried, outages = _carried(flat, times[i], others), _outages(flat.signal, rests[i], shared)
        found = {CARRIED: carried, INTERPOLATED: _interpolated(flat.signal, times[i])}
        if len(lines[i]):
            elsewhere = [at for j, at in lined[:_MOST_COMPARED] if j != i]
            found[INTERPOLATED] |= _shared_lines(lines[i], times[i], elsewhere) & ~carried
        if not (carried & outages).any():
            found[OUTAGE] = outages | dropouts(flat.signal)
        yield from ((i, how, where) for how, where in found.items() if where.any())


def _carried(flat: _Runs, times: Floats, others: Sequence[tuple[Floats, Floats]]) -> Bools:
    """The repeats of a reading, until the next one or through an outage."""
    series, spans, changes = flat.signal, flat.spans, _changes(flat.signal)
    none = np.zeros(len(series), dtype=bool)
    if not (len(spans) and len(changes)):
        return none
    bearings = (_bearing(series[changes], times[changes - 1], *other) for other in others)
    # A few levels may be a step test, unless another series was read at the same times.
    shared = (np.array_equal(times[changes], at[_changes(other)]) for other, at in others)
    few = _are_precise(series[changes]) and (_are_varied(series[changes]) or any(shared))
    many = len(changes) >= _MANY_READINGS and _are_varied(series[changes])
    if (few or many) and (read := _on_schedule(series, times, changes)) is not None:
        obeyed = any(followed and not foreseen for foreseen, followed in bearings)
        return none if obeyed else ~read & ~np.isnan(series)
    # A total is held whenever nothing is added.
    if steps_of_total(series) is not None:
        return none
    levels = series[spans[:, 0]]
    inner = (levels > np.nanmin(series)) & (levels < np.nanmax(series))
    common = flat.beyond_rounding(inner & ~flat.resting)
    filled = ~flat.resting if common else inner & flat.outages
    # A setting is held nearly every time that it changes, so here a fill needs further signs.
    if 2 * len(spans) >= len(changes):
        stale = common and _are_stale(series, changes, bearings)
        if not stale or _reacts(series, times, changes, others):
            return none
    # The first value of a run is the last real reading, unless it is a plain zero.
    return _inside(spans[filled] + np.outer(levels[filled] != 0, [1, 0]), len(series))


def _changes(series: Floats) -> Ints:
    return np.flatnonzero(np.abs(np.diff(series)) > 0) + 1


def _are_stale(series: Floats, changes: Ints, bearings: Iterable[tuple[bool, bool]]) -> bool:
    """Whether the values at irregular changes are readings of something that moved between them.

    It has then moved further after a longer wait, or another series has seen it move.
    """
    if len(changes) < _MANY_READINGS or not _are_varied(series[changes]):
        return False
    waits, sizes = np.diff(changes), np.abs(np.diff(series[changes]))
    drift = _partial_correlation(np.log(waits), np.sqrt(near_one(sizes)))
    foreseen, followed = np.any([(False, False), *bearings], axis=0)
    return (foreseen or drift > _STANDARD_ERRORS / np.sqrt(len(waits))) and not followed


def _reacts(
    series: Floats, times: Floats, changes: Ints, others: Sequence[tuple[Floats, Floats]]
) -> bool:
    """Whether each new level answers what another series has just done, as a setting may.

    A stale reading of a driver is foreseen too, but says more about what its response does next.
    One of a response passes for a setting, and no harm: holding it only adds to its delay.
    """
    levels, lead, echo = near_one(series)[changes], 0.0, 0.0
    moments = times.take(changes + np.arange(-1, _NEIGHBORS)[:, None], mode="clip")
    for other, at in others:
        if (known := ~np.isnan(other)).any():
            before, now, *after = np.interp(moments, at[known], near_one(other)[known])
            lead = max(lead, abs(_partial_correlation(levels, before, now)))
            echo = max(echo, *(abs(_partial_correlation(levels, v, before)) for v in (now, *after)))
    return lead > max(_STANDARD_ERRORS / np.sqrt(len(levels)), _MAINLY_FOLLOWS * echo)


def _are_varied(levels: Floats) -> bool:
    return len(np.unique(levels)) >= _FEWEST_LEVELS


def _bearing(levels: Floats, moments: Floats, series: Floats, times: Floats) -> tuple[bool, bool]:
    """Whether a series foresees, and follows, the `levels` that start just after the `moments`.

    A setting acts for as long as it is held, and nothing foresees it. A stale reading has lost
    its bearing by the end of its hold, while the series has been moving towards the next one.
    """
    known = ~np.isnan(series)
    if 2 * np.count_nonzero(np.diff(series[known])) <= known.sum():
        return False, False
    if len(levels) < _FEWEST_LEVELS:  # Too few to tell, so it may well follow them.
        return False, True
    # The last quarter of a hold stands for its end, so that noise does not hide an effect.
    late = moments[2:] - np.outer(np.linspace(0, 0.25, _NEIGHBORS), np.diff(moments[1:]))
    values = np.interp(np.vstack([moments[1:-1], late]), times[known], near_one(series)[known])
    before, after = values[0], values[1:].mean(axis=0)
    new, old, trend = near_one(levels)[1:-1], near_one(levels)[:-2], np.linspace(0, 1, len(before))
    foresight = abs(_partial_correlation(new, before, old, trend)) * np.sqrt(len(new))
    effect = abs(_partial_correlation(new, after, old, before))
    return len(levels) >= _MANY_READINGS and foresight > _STANDARD_ERRORS, effect > _OBEYED


def _partial_correlation(one: Floats, other: Floats, *given: Floats) -> float:
    design, pair = np.column_stack([np.ones(len(one)), *given]), np.column_stack([one, other])
    first, second = (pair - design @ np.linalg.lstsq(design, pair)[0]).T
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or np.inf))


def _interpolated(series: Floats, times: Floats) -> Bools:
    """The points on a line or a cubic between two readings."""
    filled, rounding = np.zeros(len(series), dtype=bool), _rounding(series)
    for stride in _STRIDES[: 1 + int(np.log2(len(series) / _SHORTEST_SERIES))]:
        for degree in _DEGREES:
            runs = _Runs(np.diff(series[::stride], degree), 2**degree * rounding)
            inside, knots = _pieces(series[::stride], runs, degree)
            places = knots if stride == 1 else np.rint(stride * _middles(knots)).astype(int)
            if len(knots) and (read := _on_schedule(series, times, places)) is not None:
                return ~read & ~np.isnan(series)
            if stride == 1 and not filled.any():
                filled = inside
            if not _has_digits(series, rounding):  # Only a steep line shows among so few.
                return filled
        if 2 * runs.still.sum() < len(runs.still):
            break
    return filled


def _straight_spells(series: Floats) -> Ints:
    """The inner spans of long lines in a rough series, which may be too flat to judge alone."""
    runs = _Runs(np.diff(series), 2 * _rounding(series))
    long = runs.improbable(_MOST_STILL_IF_SHARED) & (np.diff(runs.spans)[:, 0] >= _NEIGHBORS)
    if not long.any():
        return runs.spans[long]
    first, last = runs.spans[long].T
    rough = runs.share(~long) < _MOST_STILL_IF_SHARED * (1 - runs.share(long))
    # A series may rest at zero or at an extreme, or keep falling at one rate as a tank does.
    rests = np.isin(series[(first + last) // 2], [0, np.nanmin(series), np.nanmax(series)])
    steep = np.abs(series[last] - series[first]) > runs.tolerance * (last - first)
    drains = steep & ~runs.outages[long] & runs.resting[long]
    # A dry spell bends. Its ends are left out, since a reading may be in line by chance.
    inner = [series[a + _STRAY : b + 2 - _STRAY] for a, b in runs.spans[long]]
    bends = np.array([np.abs(v - np.linspace(v[0], v[-1], len(v))).max() for v in inner])
    exact = (bends <= runs.tolerance / 2) & np.array([v[0] != v[-1] for v in inner])
    return (runs.spans[long] + np.array([1, 0]))[rough & exact & ~rests & ~drains]


def _shared_lines(spans: Ints, times: Floats, elsewhere: Sequence[Floats]) -> Bools:
    """The points of those spans that lie mostly at the times of other series' lines."""
    before = np.r_[0, np.cumsum(np.isin(times, np.concatenate([[], *elsewhere])))]
    first, last = spans.T
    return _inside(spans[before[last + 1] - before[first] > _MOSTLY * (last - first)], len(times))


def _middles(knots: Ints) -> Floats:
    """A knot that lies between samples shows in those on both sides."""
    cluster = np.cumsum(np.diff(knots, prepend=knots[:1]) > 1)
    return np.bincount(cluster, knots) / np.bincount(cluster)


def _pieces(series: Floats, runs: _Runs, degree: int) -> tuple[Bools, Ints]:
    """The points inside polynomials of this degree; and the knots, if those make up the series."""
    spans, half, none = runs.spans, degree // 2, np.empty(0, dtype=np.int64)
    if not len(spans):
        return np.zeros(len(series), dtype=bool), none
    between, (first, last) = spans + np.array([1, degree - 1]), (spans + np.array([0, degree])).T
    # A line must rise and a cubic must bend, or they are of a lower degree.
    lower = np.diff(series, half)
    rise = np.abs(lower[last - half] - lower[first])
    sloped = ~runs.resting & (rise > runs.tolerance)
    # Any smooth curve is a polynomial over a few samples, but a fill is one from end to end.
    across = first[:, None] + np.outer((last - first) // (degree + 1), range(degree + 2))
    exact = np.abs(np.diff(series[across], degree + 1))[:, 0] <= _SHARP * runs.tolerance
    # Small values may have more decimals than large ones, and a fill is exact to the last.
    for run in np.flatnonzero(sloped & (np.diff(spans)[:, 0] >= _SHORTEST_SERIES)):
        own = slice(*spans[run])
        sloped[run] = np.median(runs.moves[own]) <= 2**degree * _rounding(series[own])
    sharp = runs.kinks(half + 1) > _SHARP * runs.tolerance
    filled = sloped & sharp & exact & runs.outages & (rise > _LEAST_RISE * runs.tolerance)
    if 2 * (sloped & sharp & exact).sum() > sloped.sum() and runs.share(sloped) > _FEWEST_FILLS:
        judged = np.pad(~np.isnan(runs.moves), half + 1)
        knots = np.flatnonzero(judged & ~_inside(between, len(series)))
        if half and _has_corners(series, knots):
            return _inside(between[filled], len(series)), none
        common = runs.beyond_rounding(sloped)
        if _are_precise(series[knots]) or (common and _are_varied(series[knots])):
            return _inside(between[sloped], len(series)), knots
        # Ramps and holds that were programmed run between a few set levels.
        filled &= not common
    return _inside(between[filled], len(series)), none


def _has_corners(series: Floats, knots: Ints) -> bool:
    bends = np.nan_to_num(np.abs(np.diff(series, 2)))
    at_knots = bends[knots - 1].sum()
    return at_knots * (len(bends) - len(knots)) > _SMOOTH * len(knots) * (bends.sum() - at_knots)


def _are_precise(levels: Floats) -> bool:
    """Whether a few levels are readings: set points recur, or are round."""
    few = _FEWEST_READINGS <= len(levels) < _MANY_READINGS
    return few and len(set(levels)) == len(levels) and _has_digits(levels, _rounding(levels))


def _has_digits(values: Floats, rounding: float) -> bool:
    return bool(np.fmax.reduce(values) - _ROUND * rounding > np.fmin.reduce(values))


def _on_schedule(series: Floats, times: Floats, changes: Ints) -> Bools | None:
    """The regular readings of a series that changes course at those times alone."""
    if len(changes) > len(series) / 2 or np.diff(changes).min() < 2:
        return None
    waits = np.diff(times[changes])
    counts = np.rint(waits / np.median(waits))
    step, slots = waits.sum() / counts.sum(), np.r_[0, np.cumsum(counts)]
    lateness = times[changes] - times[changes[0]] - step * slots
    punctual = counts.min() > 0 and np.ptp(lateness) < 2 * _OFF_SCHEDULE * step
    sizes = np.abs(np.diff(series[changes]))
    ticks = sizes.max() < _TICKS * sizes.min()
    if not punctual or ticks:
        return None
    # A reading that equals the one before it makes no change, but was due all the same.
    every = np.arange(-1, slots[-1] + 2)
    due = times[changes[0]] + step * every + np.interp(every, slots, lateness)
    first, last = times[~np.isnan(series)][[0, -1]]
    for edge in first, last:
        due[np.abs(due - edge) <= np.ptp(lateness) + _SAME_SIZE * step] = edge
    due = due[(first <= due) & (due <= last)]
    readings = np.zeros(len(series), dtype=bool)
    readings[np.rint(np.interp(due, times, np.arange(len(times)))).astype(int)] = True
    return readings


def _abrupt_rests(flat: _Runs) -> Ints:
    """The spans at zero, or at an extreme that a series holds, if it jumps there and back.

    Rain, light and flow fade towards zero, and come close to it at other times.
    """
    series, none = flat.signal, np.empty((0, 2), dtype=np.int64)
    level = max(
        0.0, np.fmin.reduce(series), np.fmax.reduce(series), key=lambda v: (series == v).sum()
    )
    resting = series == level
    lively = 2 * flat.still[~resting[1:]].sum() < (~resting).sum()
    if not lively or resting.sum() < _SHORTEST_OUTAGE:
        return none
    others = np.abs(series[~resting & ~np.isnan(series)] - level)
    if len(distances := np.unique(others)) < _LIVELY:
        return none
    spans = np.flatnonzero(np.diff(resting, prepend=False, append=False)).reshape(-1, 2)
    spans[:, 1] -= 1
    beside = np.pad(series, 1, constant_values=np.nan)[spans + np.array([0, 2])]
    jumps = np.fmin.reduce(np.abs(beside - level), axis=1, initial=others.max())
    nearest, near, usual = np.quantile(others, [0, _TAIL, 0.5])
    if nearest > max(usual * _CLEAR, _SHARP * np.diff(distances).min()):  # Counts start at 1.
        return spans
    long = np.diff(spans)[:, 0] + 1 >= _SHORTEST_OUTAGE
    return spans[long] if 2 * long.sum() > len(spans) and np.median(jumps) > near else none


def _outages(series: Floats, rests: Ints, shared: Bools) -> Bools:
    """The rests that several series take at once, or that are rare and long."""
    first, last = rests.T
    lengths = last - first + 1
    rare = (len(rests) <= _FEW_RUNS) & (first > 0) & (last < len(series) - 1)
    rare &= lengths >= _SHORTEST_OUTAGE
    brief = lengths.sum() < _MOST_OUTAGE * len(series)
    return _inside(rests[(shared | rare) if brief else (shared & rare)], len(series))


def _rounding(series: Floats) -> float:
    """The last digit of the series' largest values, which are the most coarsely rounded."""
    sample = np.abs(series[:: len(series) // 200 + 1])
    sample = np.unique(sample[sample > 0])[-_NEIGHBORS:]
    if not len(sample):
        return 0.0
    single = sample[-1] < 1e38 and (sample == sample.astype(np.float32)).all()
    error = sample[-1] * _PRECISION[np.float32 if single else np.float64]
    digits = 10.0 ** (np.floor(np.log10(sample[-1])) - np.arange(12))[:, None]
    with np.errstate(all="ignore"):
        fits = (np.abs(sample - np.rint(sample / digits) * digits) <= error).all(axis=1)
    return float(digits[fits].max(initial=0) + 2 * error)


def _inside(spans: Ints, length: int) -> Bools:
    """The places from the first to the last of each span."""
    first, last = spans.T
    starts, stops = (np.bincount(edge, minlength=length + 1) for edge in (first, last + 1))
    return np.cumsum(starts - stops)[:-1] > 0
