"""The papers' experiments."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from whodrives.cli import options, terminal
from whodrives.cli.options import Command
from whodrives.cli.output import PATH


@click.command(cls=Command)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to fill.")
@click.option("--quick", is_flag=True, help="Fewer points and couplings.")
@click.option(
    "--fred",
    type=PATH,
    multiple=True,
    metavar="PATH...",
    help="For finance: FRED's CSV files of DEXCAUS, DEXJPUS and DCOILWTICO, or their folder.",
)
@options.workers
def reproduce(
    names: tuple[str, ...], out: Path, quick: bool, fred: tuple[Path, ...], workers: int | None
) -> None:
    """The two papers' figures, tables and claims.

    NAME is a paper (krakovska, nichkawde), a system of the first, or an experiment of the second
    (noise, controls, direction, finance); by default all. After an interruption, the same command
    continues where it stopped.
    """
    from whodrives.papers import reproduction
    from whodrives.runtime.progress import listening

    if reproduction.skips_finance(names, fred):
        terminal.show_notes([reproduction.NO_FINANCE])
    # A terminal has progress bars; a log file gets a line now and then.
    with nullcontext() if sys.stderr.isatty() else listening(_log):
        findings = reproduction.reproduce(out, names, fred=fred, quick=quick, workers=workers)
    rows = [(name, c.outcome, c.text) for name, found in findings.items() for c in found.claims]
    terminal.show_table([("experiment", "outcome", "claim"), *rows])
    caveat = ["A quick run is no test of the papers' claims."] * quick
    terminal.show_notes([*caveat, f"Wrote {out / 'index.html'}, with figures and tables."])


def _log(label: str, done: int, total: int) -> None:
    if label == "Experiments" and done and 10 * done // total > 10 * (done - 1) // total:
        click.echo(f"{done} of {total} pieces of work done.", err=True)
