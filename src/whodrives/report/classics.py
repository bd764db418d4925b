"""The papers' measures, on the series that the verdict compared and at the delay that it found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from whodrives.arrays import Floats, Ints
from whodrives.causal.answers.direction import Arrow, Direction
from whodrives.errors import InputError
from whodrives.measures import Continuity, CrossMap, Interdependence, Measure
from whodrives.plot import pairs
from whodrives.plot.series import attractor
from whodrives.plot.style import color_of
from whodrives.report.agreement import compare
from whodrives.report.sections import Listing, Panel, Section
from whodrives.runtime.sparing import few_kernels
from whodrives.selection.delay import typical_stretch
from whodrives.verbs.convergence import convergence_of
from whodrives.verbs.coupling import coupling_of
from whodrives.verbs.lags import LagScan
from whodrives.verbs.pairing import Pair, Reconstruction
from whodrives.verbs.significance import SurrogateTest, surrogate_test_of
from whodrives.wording import listing, p_value

HEADING = "Do the usual measures agree?"
MOST_SAMPLES = 1200
"""The measures take a stretch of this length, so their cost does not grow with the record."""
SURROGATES, LIBRARIES = 99, 30
_MEASURES = {
    "cross-map skill": CrossMap(),
    "interdependence L": Interdependence(),
    "continuity": Continuity(),
}
_PURPOSE = (
    "These measures ask how well the recent values of the response, its state, reveal the driver. "
    "They are near 0 without a link, and 1 at most."
)
_MOST_BEYOND = 12
"""Lags that the scan shows on either side of the delays."""
_MOST_LAGS = 40


@few_kernels()
def classic_section(verdict: Direction, seed: int, workers: int | None) -> Section:
    """A table of the measures beside the verdict, and their usual figures."""
    delays = acting_delays(verdict)
    stretch = _fewest_gaps(verdict.series, MOST_SAMPLES + max(delays))
    x, y = (
        Reconstruction(name, values[stretch], workers=workers)
        for name, values in zip(verdict.names, verdict.series, strict=True)
    )
    pair = Pair(x, y, breaks=tuple(np.flatnonzero(verdict.times[stretch] < 0).tolist()))
    ways = pair, pair.reversed()
    try:
        aligned = [_moved(way, -delay) for way, delay in zip(ways, delays, strict=True)]
        table, remarks = _table(verdict, aligned, delays, seed)
    except InputError as error:
        return Section(HEADING, notes=[f"Left out. {error}"])
    panels, notes = list[Panel](), []
    try:
        panels += _convergence(aligned, seed), _lag_scan(verdict, ways, delays)
    except InputError as error:
        notes.append(f"The figures of cross mapping are left out. {error}")
    panels += _attractors(pair)
    notes.append(_scope(verdict, stretch, pair))
    return Section(HEADING, panels, f"{_PURPOSE} {_timing(verdict, delays)}", table, notes, remarks)


def acting_delays(verdict: Direction) -> tuple[int, int]:
    """For each way, in the verdict's steps. A way that is not asserted takes the other's."""
    found = {arrow: _clearest(arrow, arrow.delay) for arrow in verdict.arrows if arrow.delay}
    otherwise = max(found.values(), default=0)
    return found.get(verdict.forward, otherwise), found.get(verdict.backward, otherwise)


def _clearest(arrow: Arrow, delay: tuple[int, int]) -> int:
    within = (delay[0] <= arrow.lags) & (arrow.lags <= delay[1])
    return int(np.where(within, arrow.evidence, -np.inf).argmax())


def _moved(way: Pair, lag: int) -> Pair:
    """With the driver taken `lag` steps after the response. No delay spans two replicates."""
    one, padding = way.driver, abs(lag)
    series = np.pad(one.series, padding, constant_values=np.nan)[padding + lag :][: len(one.series)]
    return replace(
        way, driver=Reconstruction(one.name, series, one.lags(), one.window(), one.workers)
    )


def _table(
    verdict: Direction, aligned: Sequence[Pair], delays: Sequence[int], seed: int
) -> tuple[Listing, list[str]]:
    """The table, and the reasons for any disagreement in it."""
    head = ["measure", *(f"{way.driver.name} -> {way.response.name}" for way in aligned)]
    rows, reasons = [[*head, "beside the verdict"]], defaultdict(list)
    asserted = int(verdict.backward.accepted)
    overlap = 0 < 2 * delays[asserted] <= aligned[asserted].driver.lags().span
    for name, measure in _MEASURES.items():
        forward, backward = (_tested(way, measure, seed) for way in aligned)
        said, reason = compare(verdict, forward, backward, overlap)
        cells = [
            f"{test.value:z.2f} (p {p_value(test.pvalue, relation=True)})"
            for test in (forward, backward)
        ]
        rows.append([name, *cells, said])
        reasons[reason].append(name)
    caption = (
        f"Each p is from up to {SURROGATES} surrogates of the driver. It allows for neither the "
        "choice of the delay nor the number of tests, and a strong one-way link passes both ways."
    )
    remarks = [f"On {listing(names)}. {reason}" for reason, names in reasons.items() if reason]
    return Listing(rows, caption), remarks


def _tested(way: Pair, measure: Measure, seed: int) -> SurrogateTest:
    """A null may leave some times out. The value is that of all, as in the figures."""
    test = surrogate_test_of(way, measure, None, SURROGATES, None, seed)
    return replace(test, value=coupling_of(way, measure).value)


def _convergence(aligned: Sequence[Pair], seed: int) -> Panel:
    caption = (
        f"The mean of {LIBRARIES} random libraries of the response's states, in the band that "
        "holds 90% of them. Under a link, skill grows with the library. The curves end at the "
        "values of the table; which of them is higher does not decide the direction."
    )
    curves = [convergence_of(way, CrossMap(), None, LIBRARIES, seed) for way in aligned]
    return Panel("convergence", curves, "Convergence.", caption)


def _lag_scan(verdict: Direction, ways: Sequence[Pair], delays: Sequence[int]) -> Panel:
    reach = verdict.max_delay // verdict.stride
    beyond = int(np.clip(typical_stretch(ways[0].driver.series) // 8, 1, _MOST_BEYOND))
    spread = np.linspace(-max(delays) - beyond, beyond, _MOST_LAGS).round().astype(int)
    lags = np.union1d(spread.clip(-reach, reach), np.negative(delays))
    scans = [_scan(way, lags) for way in ways]
    caption = (
        "Rings mark the values of the table. A response's state holds its driver's past, so skill "
        "may peak earlier than the delay, by up to the span of the embedding. A peak at a "
        "positive lag speaks against that direction."
    )
    if verdict.stride > 1:
        caption += f" A step is {verdict.step.describe(verdict.stride)}."
    return Panel("lag-scan", partial(_draw_scans, scans, delays), "Lag scan.", caption)


def _scan(way: Pair, lags: Ints) -> LagScan:
    """Unlike `lag_scan`, each lag uses all the times that it can, as the table does."""
    measure = CrossMap()
    values = np.array([measure.score(*_moved(way, lag).states(measure)) for lag in lags.tolist()])
    described = way.described(measure, way.states(measure)[1])
    return LagScan(best_lag=int(lags[values.argmax()]), lags=lags, values=values, **described)


def _draw_scans(scans: Sequence[LagScan], delays: Sequence[int], ax: Axes) -> None:
    for scan, delay in zip(scans, delays, strict=True):
        pairs.lag_scan(scan, ax, ringed=-delay)


def _attractors(pair: Pair) -> Iterator[Panel]:
    for role, way in zip("xy", (pair, pair.reversed()), strict=True):
        one, color = way.driver, color_of(way.driver.name, way.response.name)
        subject = partial(attractor, one.name, one.series, one.lags(), color)
        caption = "Their first two coordinates. The measures suit a curve better than a cloud."
        yield Panel(f"attractor-{role}", subject, f"The states of {one.name}.", caption)


def _timing(verdict: Direction, delays: tuple[int, int]) -> str:
    if not any(delays):
        return "They compare the series at the same time."
    spans = " and ".join(verdict.step.describe(verdict.stride * n) for n in dict.fromkeys(delays))
    return f"They take the driver {spans} before the response, as the link does."


def _scope(verdict: Direction, stretch: slice, pair: Pair) -> str:
    times = verdict.times[stretch]
    times = times[times >= 0]
    said = "The series are those that the verdict compared"
    if len(verdict.times[stretch]) < len(verdict.times):
        said += f", from sample {times[0]:,} to {times[-1]:,}"
    chosen = "; ".join(
        f"{one.name}: {one.lags()}, Theiler window {one.window()}"
        for one in (pair.driver, pair.response)
    )
    return f"{said}. {chosen}."


def _fewest_gaps(series: Floats, size: int) -> slice:
    present = np.cumsum(np.r_[0, np.isfinite(series).all(axis=0)])
    size = min(series.shape[1], size)
    start = int(np.argmax(present[size:] - present[:-size]))
    return slice(start, start + size)
