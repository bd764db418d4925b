"""The verbs on two series, each run both ways, and the matrix of all pairs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import click

import whodrives as wd
from whodrives.cli import options
from whodrives.cli.cluster import executor_at, scheduler_option
from whodrives.cli.data import Data, data_options
from whodrives.cli.options import Command, stack
from whodrives.cli.output import Output, output_options

_shared = stack(options.embedding, data_options, output_options, options.workers)


def _both_ways(
    verb: Callable[..., Any], data: Data, output: Output, rows: bool = True, **settings: Any
) -> None:
    record, (x, y) = data.exactly(2)
    results = verb(x, y, **settings), verb(y, x, **settings)
    output.deliver(*results, notes=record.notes, rows=rows)


@click.command(cls=Command)
@options.measure
@_shared
def coupling(**settings: Any) -> None:
    """One measure of coupling, both ways.

    The higher value does not show the direction: `analyze` does.
    """
    _both_ways(wd.coupling, **settings)


@click.command("surrogate-test", cls=Command)
@click.option("--null", metavar="NAME", help="shift, trend, walk, fourier, iaaft or seasonal.")
@click.option("--surrogates", "n_surrogates", default=199, metavar="N", help="How many (199).")
@options.measure
@_shared
@options.seed
def surrogate_test(data: Data, **settings: Any) -> None:
    """Whether a coupling is stronger than chance.

    A small p-value shows dependence, not its direction. --period also sets the seasonal null's.
    """
    if settings["null"] == "seasonal":
        take = data.options.get if "season" in data.options.get("detrend", ()) else data.options.pop
        settings["period"] = take("period", None)
    _both_ways(wd.surrogate_test, data, rows=False, **settings)


@click.command(cls=Command)
@click.option(
    "--sizes",
    type=click.IntRange(1, 10**9),
    multiple=True,
    metavar="N...",
    help="The library sizes.",
)
@click.option("--samples", "n_samples", default=100, metavar="N", help="Of each size (100).")
@options.measure
@_shared
@options.seed
def convergence(sizes: tuple[int, ...], **settings: Any) -> None:
    """Whether a coupling grows with the library.

    Between `low` and `high` lie 90% of the libraries.
    """
    _both_ways(wd.convergence, sizes=sizes or None, **settings)


@click.command("lag-scan", cls=Command)
@click.option(
    "--lags",
    type=click.IntRange(-(10**6), 10**6),
    nargs=2,
    default=(-10, 10),
    metavar="FIRST LAST",
    help="In steps (-10 10).",
)
@options.measure
@_shared
def lag_scan(lags: tuple[int, int], **settings: Any) -> None:
    """A coupling against the offset in time.

    A cause comes first, so it peaks at a negative lag.
    """
    _both_ways(wd.lag_scan, lags=range(min(lags), max(lags) + 1), **settings)


@click.command(cls=Command)
@click.option("--window", type=int, required=True, metavar="N", help="Its length, in samples.")
@click.option("--step", type=int, metavar="N", help="Between windows; by default a quarter.")
@options.measure
@_shared
def windows(data: Data, output: Output, **settings: Any) -> None:
    """How a coupling comes and goes, in sliding windows."""
    from whodrives.report.facts import window_table

    record, (x, y) = data.exactly(2)
    results = wd.sliding_coupling(x, y, **settings), wd.sliding_coupling(y, x, **settings)

    def figure(ax: Any) -> None:
        from whodrives.plot.series import windows_in_time

        windows_in_time(record, results, ax)

    rows = window_table(record, results)
    output.deliver(*results, notes=record.notes, rows=rows, figures={"windows": figure})


@click.command(cls=Command)
@click.option("--radii", type=float, multiple=True, metavar="R...", help="(0.01 to 0.07)")
@_shared
def continuity(radii: tuple[float, ...], **settings: Any) -> None:
    """The continuity statistic over a range of radii.

    A radius is a share of the diagonal of the driver's attractor.
    """
    verb = partial(wd.continuity_curve, radii=radii) if radii else wd.continuity_curve
    _both_ways(verb, **settings)


@click.command(cls=Command)
@_shared
def synchronization(data: Data, output: Output, **settings: Any) -> None:
    """Whether two series are synchronized."""
    record, (x, y) = data.exactly(2)
    output.deliver(wd.synchronization(x, y, **settings), notes=record.notes)


@click.command(cls=Command)
@options.measure
@_shared
@scheduler_option
def matrix(data: Data, output: Output, scheduler: str | None, **settings: Any) -> None:
    """One measure for all pairs: drivers by responses."""
    record = data.record()
    with executor_at(scheduler) as executor:
        result = wd.coupling_matrix(record, executor=executor, **settings)
    output.deliver(result, rows=not output.table)
