"""A benchmark system over a range of couplings."""

from __future__ import annotations

from typing import Any

import click

import whodrives as wd
from whodrives.cli import options
from whodrives.cli.options import MEASURE_NAMES, Command
from whodrives.cli.output import Output, output_options
from whodrives.cli.simulate import length, noise


@click.command(cls=Command)
@click.argument("system")
@click.option(
    "--couplings", type=float, multiple=True, metavar="C...", help="By default the paper's."
)
@click.option(
    "--measures",
    multiple=True,
    metavar="NAME...",
    help=f"Of {MEASURE_NAMES}; by default M, L and crossmap.",
)
@length
@noise
@options.embedding
@output_options
@options.seed
@options.workers
def sweep(
    system: str,
    couplings: tuple[float, ...],
    measures: tuple[str, ...],
    output: Output,
    **settings: Any,
) -> None:
    """Measures and exponents over a system's couplings.

    Each coupling gets the measures both ways, the response's conditional Lyapunov exponent and the
    joint correlation dimension. Each of the three gives an onset of synchronization.
    `whodrives simulate` lists the systems.
    """
    result = wd.coupling_sweep(system, couplings or None, measures=measures or None, **settings)
    output.deliver(result)
