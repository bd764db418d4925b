"""Redo the demo's picture and printed output in the README and manual: python docs/refresh.py"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from matplotlib.axes import Axes

import whodrives as wd
from whodrives import plot
from whodrives.demo import demo_table
from whodrives.plot.canvas import painter_of, resize, split
from whodrives.report.contents import make_sections

DOCS = Path(__file__).parent


def picture(analysis: wd.Analysis, ax: Axes) -> None:
    subjects = {p.name: p.subject for section in make_sections(analysis) for p in section.panels}
    panels = split(ax, columns=3)
    for name, panel in zip(["response", "delays", "weights"], panels, strict=True):
        painter_of(subjects[name])(panel)
    resize(ax, 9.6, 2.6)


def wrapped(line: str) -> str:
    """As on a terminal, where an answer stays beside its label."""
    label = re.match(r".*?  +", line)
    return textwrap.fill(line, 96, subsequent_indent=" " * (label.end() if label else 2))


def replace_output(page: Path, output: str) -> None:
    block = "\n".join(["```text", *map(wrapped, output.strip().split("\n")), "```"])
    text = re.sub(r"```text\n.*?```", lambda _: block, page.read_text("utf-8"), count=1, flags=re.S)
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    plot.save(lambda ax: picture(wd.analyze(demo_table()), ax), DOCS / "report.png")
    with tempfile.TemporaryDirectory() as folder:
        for words in ["demo"], ["analyze", "whodrives-demo.csv"]:
            command = [sys.executable, "-m", "whodrives", *words]
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    replace_output(DOCS.parent / "README.md", run.stdout)
    replace_output(DOCS / "tutorial.md", run.stdout + run.stderr)
