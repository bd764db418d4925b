"""The main job."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import whodrives as wd
from whodrives.cli import options, terminal
from whodrives.cli.cluster import executor_at, scheduler_option
from whodrives.cli.data import Data, data_options
from whodrives.cli.options import Command
from whodrives.cli.output import PATH, Output, check_file, output_options
from whodrives.errors import InputError

if TYPE_CHECKING:
    from whodrives.causal.answers.analysis import Analysis


@click.command(cls=Command)
@click.option("--report", type=PATH, metavar="OUT.html", help="Write a page with the figures.")
@click.option("--by", metavar="COLUMN", help="Compare its labels; or 'season' or 'month'.")
@click.option("--pool", is_flag=True, help="Treat subjects as mere replicates.")
@options.given
@click.option("--inputs", multiple=True, metavar="NAME...", help="Series that nothing here drives.")
@click.option(
    "--forbid",
    multiple=True,
    nargs=2,
    metavar="DRIVER RESPONSE",
    help="A link that cannot exist; may be repeated.",
)
@options.max_delay
@click.option("--alpha", default=0.05, metavar="P", help="The accepted rate of false links (0.05).")
@click.option("--window", type=int, metavar="N", help="Also follow a pair in windows of N samples.")
@click.option("--measure", metavar="NAME", help="For --window, in place of the verdict's effect.")
@click.option("--robust", is_flag=True, help="Repeat it on halves, coarser steps and other scales.")
@data_options
@output_options
@click.option("--all-pairs", is_flag=True, help="Give --table a row for every ordered pair.")
@click.option("--graph", type=PATH, metavar="OUT.graphml", help="Save the links as GraphML.")
@click.option("--checkpoint", type=PATH, metavar="DIR", help="Let a long network run resume.")
@scheduler_option
@options.workers
@options.seed
def analyze(
    data: Data,
    output: Output,
    report: Path | None,
    graph: Path | None,
    scheduler: str | None,
    all_pairs: bool,
    **settings: Any,
) -> None:
    """Say who drives whom among the series in a file.

    Two series get a verdict, and more get a network of direct links. Several files are joined on
    time, and - reads standard input. No option is needed unless a message asks for it.
    """
    if report:
        check_file(report, ".html", ".htm")
    if graph:
        check_file(graph, ".graphml")
    if all_pairs and not output.table:
        raise InputError("--all-pairs chooses the rows of --table. Give --table OUT.csv too.")
    with executor_at(scheduler) as executor:
        result = wd.analyze(data.source, executor=executor, **data.options, **settings)
    result = replace(result, call=options.as_typed())
    output.show(result)
    if output.table:
        output.save_table(result.to_frame(all_pairs))
    _save(result, output, report, graph, settings["workers"])


def _save(
    result: Analysis, output: Output, report: Path | None, graph: Path | None, workers: int | None
) -> None:
    if graph:
        from whodrives.report.export import write_graph

        write_graph(result.to_networkx(), graph)
        terminal.show_notes([f"Wrote {graph}."])
    if report or output.figures:
        from whodrives.report.contents import make_sections, with_robustness
        from whodrives.report.page import write_page

        checked = with_robustness(result, workers) if report else result
        sections = make_sections(checked, workers)
        panels = {panel.name: panel.subject for section in sections for panel in section.panels}
        panels |= {"robustness": result.robustness} if result.robustness else {}
        output.save_figures({"verdict": result, **panels})
        if report:
            write_page(checked, report, sections)
            terminal.show_notes([f"Wrote {report}."])
