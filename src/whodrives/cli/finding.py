"""An analysis, a study or a field on the terminal."""

from __future__ import annotations

from collections.abc import Sequence

import click

from whodrives.causal.answers.analysis import Analysis
from whodrives.causal.answers.network import Network
from whodrives.cli import terminal
from whodrives.report import brief, findings
from whodrives.report.facts import window_table
from whodrives.report.outline import outline
from whodrives.studies.field import Field
from whodrives.studies.study import Study

_MOST_ROWS, _MOST_TABLES = 20, 5


def show_finding(result: Analysis | Field) -> None:
    """The first screen of the report, and the top of each table."""
    terminal.show_text(result.summary, bold=True)
    terminal.show_answers([*brief.effects(result), *brief.answers(result)])
    if isinstance(result, Analysis):
        _show_links(result)
        _show_extras(result)
    if isinstance(result, Study | Field):
        *first, last = outline(result, short=True).items()
        for heading, table in *first[:_MOST_TABLES], last:
            click.echo()
            terminal.show_text(f"{heading}:")
            _show_top(table.rows, len(table.rows) - 1, "--json and --report")
    click.echo()


def _show_links(analysis: Analysis) -> None:
    pairs = analysis.finding.pairs if isinstance(analysis.finding, Network) else ()
    # Of a population's pairs without an arrow, the table of votes says more.
    counted = bool(findings.votes(analysis))
    links = [link for link in pairs if link.direct and (link.directed or not counted)]
    if rows := findings.link_cells(analysis, links[:_MOST_ROWS]):
        click.echo()
        table = [list(rows[0]), *(list(cells.values()) for cells in rows)]
        _show_top(table, len(links), "--table, --json and --report")


def _show_extras(analysis: Analysis) -> None:
    if analysis.windows:
        click.echo()
        terminal.show_text(f"In sliding windows, {findings.followed(analysis)}:")
        terminal.show_frame(window_table(analysis.record, analysis.windows))
    if analysis.robustness:
        click.echo()
        terminal.show_text(brief.robustness(analysis))
        terminal.show_frame(analysis.robustness.to_frame())


def _show_top(table: Sequence[Sequence[str]], total: int, elsewhere: str) -> None:
    terminal.show_table(table[: _MOST_ROWS + 1])
    if total > _MOST_ROWS:
        terminal.show_text(f"... and {total - _MOST_ROWS:,} more, which {elsewhere} give.")
