"""The shape of one series: its embedding and its dimension."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

import whodrives as wd
from whodrives.cli import options
from whodrives.cli.data import Data, data_options
from whodrives.cli.options import Command
from whodrives.cli.output import Output, output_options
from whodrives.errors import InputError

_METHODS = ("simplex", "fnn", "mdop")


@click.command(cls=Command)
@click.option(
    "--method",
    "methods",
    type=click.Choice(_METHODS),
    multiple=True,
    metavar="NAME...",
    help="simplex, fnn or mdop; by default all.",
)
@click.option("--max-dimension", default=10, metavar="E", help="The most coordinates (10).")
@click.option("--delay", type=int, metavar="N", help="Of simplex and fnn; by default chosen.")
@click.option("--max-delay", type=int, metavar="N", help="The longest delay to try.")
@click.option("--as-printed", is_flag=True, help="mdop takes the greatest beta, not only a peak.")
@options.theiler
@data_options
@output_options
@options.workers
def embed(
    data: Data, output: Output, methods: tuple[str, ...], as_printed: bool, **settings: Any
) -> None:
    """The embedding that each method picks for a series.

    simplex takes the dimension that forecasts best, and fnn the least without false neighbours.
    mdop picks uneven lags, within the Markov order. --figures and --table save their curves.
    """
    from whodrives.cli.curves import curve_table

    record, (x,) = data.exactly(1)
    settings["peaks_only"] = not as_printed
    choices, failures = [], []
    for method in dict.fromkeys(methods or _METHODS):
        try:
            choice = wd.choose_embedding(x, method, **settings)  # type: ignore[arg-type]
            choices.append(replace(choice, notes=tuple(f"{method}: {n}" for n in choice.notes)))
        except InputError as error:
            failures.append((method, error))
    if not choices:
        raise failures[0][1]
    output.deliver(
        *choices,
        notes=[*record.notes, *(f"{method}: {error}" for method, error in failures)],
        rows=curve_table(choices),
        figures={f"embed-{choice.method}": choice for choice in choices},
    )


@click.command("markov-order", cls=Command)
@click.option("--max-order", type=int, metavar="N", help="The highest order to try (200).")
@click.option("--horizon", type=int, metavar="N", help="The future steps that are compared.")
@click.option("--as-printed", is_flag=True, help="The paper's cost, which has no minimum.")
@options.theiler
@data_options
@output_options
@options.workers
def markov_order(data: Data, output: Output, as_printed: bool, **settings: Any) -> None:
    """How many past values a series remembers."""
    record, (x,) = data.exactly(1)
    output.deliver(wd.markov_order(x, normalize=not as_printed, **settings), notes=record.notes)


@click.command(cls=Command)
@options.embedding
@data_options
@output_options
@options.workers
def dimension(data: Data, output: Output, **settings: Any) -> None:
    """The correlation dimension of an attractor.

    One series is embedded. Several --columns are taken as the coordinates of the state.
    """
    record = data.record() if "columns" in data.options else data.exactly(1)[0]
    points = record.values[0] if len(record.names) == 1 else record.values.T
    output.deliver(wd.correlation_dimension(points, **settings), notes=record.notes)
