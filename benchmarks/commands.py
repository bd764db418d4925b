"""Whole commands, from start to exit.

`python -m benchmarks.commands [points|series] [COMMAND...] [INPUT] [SIZE...] [SECONDSs] [warm]`.
Each command runs with no compiled code, unless `warm` is given, and then on files of each size. The
inputs are those of `workloads`, by default the first. A run is stopped at the time limit, which
`30s` would set to 30 seconds. Times are the processor's, on one core. Needs Linux.
"""

import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.workloads import PAIRS, TABLES

LIMIT = 15
FIRST_RUN_TARGET = 10
REFUSED = 2
"""The exit code for input that a command cannot use."""

ON_PAIR = (
    "analyze", "response", "spectral-influence", "interactions", "coupling", "surrogate-test",
    "convergence", "lag-scan", "continuity", "synchronization",
)  # fmt: skip
ON_ONE = ("embed", "markov-order", "dimension", "forecast", "nonlinearity")
ON_TABLE = {
    "network": "analyze table.csv",
    "network-report": "analyze table.csv --report out.html",
    "matrix": "matrix table.csv",
    "field": "field one.csv field.nc",
}
BY_POINTS = {
    **{name: f"{name} pair.csv" for name in ON_PAIR},
    "report": "analyze pair.csv --report out.html",
    "windows": "windows pair.csv --window 100",
    "multiview": "multiview pair.csv",
    **ON_TABLE,
    **{name: f"{name} one.csv" for name in ON_ONE},
    "simulate": "simulate henon-0.3-0.3 --coupling 0.3 -n {n}",
    "sweep": "sweep henon-0.3-0.3 --couplings 0.1 0.3 -n {n}",
}
WITHOUT_SIZE = {
    "--help": "--help",
    "demo": "demo",
    "reproduce": "reproduce controls --quick --out {fresh}",
}
BY_SERIES = ON_TABLE | {name: f"{name} table.csv" for name in ("interactions", "multiview")}
SWEEPS = {
    "points": (WITHOUT_SIZE | BY_POINTS, PAIRS, (100, 1000, 10_000, 100_000, 1_000_000)),
    "series": (BY_SERIES, TABLES, (2, 20, 200, 2000)),
}
FIRST_RUN_POINTS = 1000


def write_files(axis: str, kind: str, folder: Path) -> None:
    """The input whose size is the folder's name. Replicates are parted by a gap."""
    import pandas as pd
    import xarray as xr

    make = SWEEPS[axis][1][kind]
    *series, settings = make(np.random.default_rng(0), int(folder.name))
    table = series[0] if len(series) == 1 else np.c_[*series, series[0][::-1], series[1][::-1]]
    if "groups" in settings:
        table = np.insert(table, np.flatnonzero(np.diff(settings["groups"])) + 1, np.nan, axis=0)
    frame = pd.DataFrame(table).add_prefix("s")
    folder.mkdir()
    for name, width in {"one": 1, "pair": 2, "table": None}.items():
        frame.iloc[:, :width].to_csv(
            folder / f"{name}.csv", index=False, float_format="%.6f", na_rep="NaN"
        )
    cells = xr.DataArray(table[:, 1:, None], dims=("time", "y", "x"), name="field")
    cells.to_netcdf(folder / "field.nc")


def cost(line: str, folder: Path, cache: str, limit: int) -> tuple[float, str]:
    """The seconds of a command that keeps its compiled code in `cache`, and a cell for them."""
    with tempfile.TemporaryFile("w+") as errors, tempfile.TemporaryDirectory() as fresh:
        words = line.format(n=folder.name, fresh=fresh).split()
        process = subprocess.Popen(
            [sys.executable, "-m", "whodrives", *words], cwd=folder,
            env=os.environ | {"NUMBA_CACHE_DIR": cache}, stdout=subprocess.DEVNULL, stderr=errors,
        )  # fmt: skip
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = used.ru_utime + used.ru_stime
        if process.returncode == -signal.SIGKILL:
            return np.inf, f"over {limit} s"
        if process.returncode == REFUSED:
            return seconds, f"refused in {seconds:.1f} s"
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{line} failed: {errors.read()}")
    return seconds, f"{seconds:.2g} s, {used.ru_maxrss / 1e3:.0f} MB"


def first_run(line: str, folder: Path) -> str:
    with tempfile.TemporaryDirectory() as empty:
        seconds, cell = cost(line, folder, empty, 6 * FIRST_RUN_TARGET)
    return cell + ", missed" * (seconds > FIRST_RUN_TARGET)


def row(line: str, folders: list[Path], cache: str, limit: int) -> list[str]:
    cells, seconds = [], 0.0
    for folder in folders:
        if seconds > limit / 3:  # The next size, ten times this, would pass the limit.
            break
        compiled = None
        while compiled != (compiled := set(Path(cache).rglob("*.nbc"))):  # A run may compile.
            seconds, cell = cost(line, folder, cache, limit)
        cells.append(cell)
    return cells + ["skipped"] * (len(folders) - len(cells))


def sweep(axis: str, words: list[str]) -> None:
    lines, inputs, sizes = SWEEPS[axis]
    sizes = [int(word) for word in words if word.isdigit()] or sizes
    limit = next((int(word[:-1]) for word in words if re.fullmatch(r"\d+s", word)), LIMIT)
    kind = next(word for word in [*words, *inputs] if word in inputs)
    first = axis == "points" and "warm" not in words
    head = ["First run, which compiles"] * first + [f"{n:,} {axis}" for n in sizes]
    print("\n| Command |", *(f"{name} |" for name in head))
    print("|---|" + "---|" * len(head))
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as cache:
        folders = {n: Path(root, str(n)) for n in [*sizes, *[FIRST_RUN_POINTS] * first]}
        # A command's peak memory starts from that of this process, which must stay small.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(partial(write_files, axis, kind), folders.values()))
        for name in [word for word in words if word in lines] or lines:
            cells = [first_run(lines[name], folders[FIRST_RUN_POINTS])] if first else []
            used = sizes[:1] if name in WITHOUT_SIZE else sizes
            cells += row(lines[name], [folders[n] for n in used], cache, limit)
            cells += [""] * (len(head) - len(cells))
            print(f"| `{name}` |", *(f"{cell} |" for cell in cells), flush=True)


def main(words: list[str]) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for axis in [word for word in words if word in SWEEPS] or SWEEPS:
        sweep(axis, words)


if __name__ == "__main__":
    main(sys.argv[1:])
