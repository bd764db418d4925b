"""Forecasts of one series, from its own past and from other series."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

import whodrives as wd
from whodrives.cli import options
from whodrives.cli.data import Data, data_options
from whodrives.cli.options import Command, stack
from whodrives.cli.output import Output, output_options

if TYPE_CHECKING:
    from whodrives.series.record import Record
    from whodrives.verbs.forecast import Forecast

_horizon = click.option("--horizon", default=1, metavar="N", help="Steps ahead (1).")
_shared = stack(
    click.option("--train", type=int, metavar="N", help="Learn from the first N samples only."),
    data_options,
    output_options,
    options.workers,
)


@click.command(cls=Command)
@click.option("--method", type=click.Choice(["simplex", "smap"]), default="simplex")
@click.option(
    "--horizon",
    type=click.IntRange(1, 10**6),
    default=1,
    metavar="N",
    help="Forecast 1 to N steps ahead (1).",
)
@click.option("--theta", type=float, help="How local the S-map is; by default the most skilful.")
@options.embedding
@_shared
def forecast(data: Data, output: Output, horizon: int, **settings: Any) -> None:
    """Forecast a series by simplex or S-map.

    The first of --columns is forecast, and the present values of the others join its state.
    --table saves every one-step forecast, with the S-map's slopes.
    """
    record, inputs = _inputs(data)
    _deliver(wd.forecast(**inputs, horizons=range(1, horizon + 1), **settings), record, output)


@click.command(cls=Command)
@click.option("--thetas", type=float, multiple=True, metavar="THETA...", help="(0 to 8)")
@click.option("--surrogates", "n_surrogates", default=99, metavar="N", help="For the p-value (99).")
@_horizon
@options.embedding
@_shared
@options.seed
def nonlinearity(data: Data, output: Output, thetas: tuple[float, ...], **settings: Any) -> None:
    """S-map skill against theta: a test for nonlinearity.

    The first of --columns is forecast, and the present values of the others join its state.
    """
    record, inputs = _inputs(data)
    settings |= {"thetas": thetas} if thetas else {}
    output.deliver(wd.nonlinearity(**inputs, **settings), notes=record.notes)


@click.command(cls=Command)
@click.option("--dimension", default=3, metavar="E", help="Coordinates in each view (3).")
@click.option("--max-lag", default=2, metavar="N", help="The longest lag in a view (2).")
@_horizon
@options.theiler
@_shared
def multiview(data: Data, output: Output, **settings: Any) -> None:
    """Forecast from the best of many small embeddings.

    The first of --columns, or else of the file's series, is forecast from lags of them all.
    """
    record, inputs = _inputs(data, several=True)
    _deliver(wd.multiview(**inputs, **settings), record, output)


def _inputs(data: Data, several: bool = False) -> tuple[Record, dict[str, Any]]:
    from whodrives.api.inputs import as_pandas

    if "columns" in data.options:
        record = data.record()
    elif several:
        record = data.record()
        note = f"Forecast {record.names[0]}. For another series, name it first in --columns."
        record = replace(record, notes=(*record.notes, note))
    else:
        # A method for one series would otherwise take all the others into its state by accident.
        record = data.exactly(1)[0]
    target, *others = as_pandas(record)
    return record, {"x": target, "covariates": {series.name: series for series in others}}


def _deliver(result: Forecast, record: Record, output: Output) -> None:
    import pandas as pd

    columns = {"horizon": result.horizons, "skill": result.skills, "forecast": result.future}
    output.deliver(result, notes=record.notes, rows=pd.DataFrame(columns))
