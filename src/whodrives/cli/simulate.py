"""A benchmark system as CSV."""

from __future__ import annotations

import sys
from pathlib import Path

import click

import whodrives as wd
from whodrives.cli import options, terminal
from whodrives.cli.output import PATH, check_file
from whodrives.errors import InputError

length = click.option("-n", "--n", type=int, metavar="N", help="Samples; by default the paper's.")
noise = click.option(
    "--noise", default=0.0, metavar="SHARE", help="Observation noise, such as 0.05 of the signal."
)


@click.command()
@click.argument("system", required=False)
@click.option("--coupling", type=float, metavar="C", help="How strongly the driver acts.")
@length
@noise
@click.option("--states", is_flag=True, help="Every variable, instead of the two observed series.")
@click.option("--out", type=PATH, metavar="OUT", help="A .csv or .parquet file; by default print.")
@options.seed
def simulate(
    system: str | None,
    coupling: float | None,
    n: int | None,
    noise: float,
    states: bool,
    out: Path | None,
    rng: int,
) -> None:
    """A benchmark system as CSV, or the list of systems."""
    if system is None:
        terminal.show_table([_HEADINGS, *map(_describe, wd.systems.names())])
        return
    chosen = wd.systems.get(system)
    if coupling is None:
        raise InputError(f"Give a --coupling. For {system}, the paper's run from {_range(system)}.")
    if states and noise:
        raise InputError("--noise applies to the observed series. Drop it, or drop --states.")
    if out:
        check_file(out, ".csv", ".parquet")
    frame = chosen.simulate(coupling, n, noise=noise, rng=rng).to_frame(states=states)
    if out:
        from whodrives.report.export import write_table

        write_table(frame.reset_index(), out)
        terminal.show_notes([f"Wrote {out}."])
    else:
        frame.to_csv(sys.stdout, lineterminator="\n")


_HEADINGS = ("system", "step", "observed", "couplings", "samples", "embedding")


def _describe(name: str) -> tuple[str, ...]:
    system = wd.systems.get(name)
    step, observed = f"{system.step or 'map'}", " -> ".join(system.observed)
    return name, step, observed, _range(name), f"{system.n:,}", str(system.embedding)


def _range(name: str) -> str:
    couplings = wd.systems.get(name).couplings
    return f"{couplings[0]:g} to {couplings[-1]:g}"
