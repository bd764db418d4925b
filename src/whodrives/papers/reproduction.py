"""Run the chosen experiments, and write their figures, tables and page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from whodrives import __version__
from whodrives.errors import InputError, check_choice
from whodrives.papers import finance, krakovska, nichkawde
from whodrives.papers.experiment import Experiment, Findings
from whodrives.papers.store import Store
from whodrives.plot import save
from whodrives.report.export import write_table
from whodrives.runtime.output import replacing
from whodrives.runtime.progress import track
from whodrives.runtime.threads import run

_SIMULATED = {
    "noise": nichkawde.noise,
    "controls": nichkawde.controls,
    "direction": nichkawde.direction,
}
PAPERS = {"krakovska": tuple(krakovska.REPORTED), "nichkawde": (*_SIMULATED, "finance")}
_TITLES = {"krakovska": krakovska.TITLE, "nichkawde": nichkawde.TITLE}
_EVERYTHING = tuple(name for names in PAPERS.values() for name in names)
NO_FINANCE = (
    "The finance example needs the FRED series DEXCAUS, DEXJPUS and DCOILWTICO. "
    "Name their CSV files, or the folder that holds them, with --fred."
)


def reproduce(
    out: Path,
    names: Sequence[str] = (),
    *,
    fred: Sequence[Path] = (),
    quick: bool = False,
    workers: int | None = None,
) -> dict[str, Findings]:
    """Fill the folder `out`, continuing from whatever an earlier run left there.

    `names` are papers or single experiments; by default all. Returns each one's findings.
    """
    experiments = [_experiment(name, fred, quick, workers) for name in _expand(names, bool(fred))]
    store = Store(out, experiments, quick=quick)
    left = [
        (each, task) for each in experiments for task in each.tasks if not store.has(each, task)
    ]
    run(lambda job: store.fill(*job), left, workers, "Experiments")
    findings = {}
    for each in track(experiments, "Figures", len(experiments)):
        found = findings[each.name] = each.conclude(store.values(each))
        for name, table in found.tables.items():
            write_table(table, out / f"{each.name}-{name}.csv")
        for picture in found.pictures:
            save(picture.subject, out / f"{each.name}-{picture.name}.png")
    _write_page(out / "index.html", findings, quick=quick, skipped=skips_finance(names, fred))
    return findings


def skips_finance(names: Sequence[str], fred: Sequence[Path]) -> bool:
    """Whether the second paper was asked for without the data for its last example."""
    return not fred and (not names or "nichkawde" in names)


def _expand(names: Sequence[str], has_data: bool) -> list[str]:
    for name in names:
        check_choice("experiment", name, (*PAPERS, *_EVERYTHING))
    if "finance" in names and not has_data:
        raise InputError(NO_FINANCE)
    asked = {each for name in names or PAPERS for each in PAPERS.get(name, [name])}
    return [name for name in _EVERYTHING if name in asked and (has_data or name != "finance")]


def _experiment(name: str, fred: Sequence[Path], quick: bool, workers: int | None) -> Experiment:
    if name == "finance":
        return finance.experiment(finance.load_prices(fred), quick=quick, workers=workers)
    if name in _SIMULATED:
        return _SIMULATED[name](3000 if quick else 10_000, workers)
    return krakovska.experiment(name, quick=quick, workers=workers)


def _write_page(path: Path, findings: dict[str, Findings], *, quick: bool, skipped: bool) -> None:
    templates = Environment(
        loader=PackageLoader("whodrives.papers", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    papers = {
        _TITLES[paper]: {name: findings[name] for name in names if name in findings}
        for paper, names in PAPERS.items()
    }
    page = templates.get_template("page.html").render(
        papers=papers, quick=quick, skipped=skipped and NO_FINANCE, version=__version__
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
