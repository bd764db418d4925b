"""Whole commands, from start to exit: python -m benchmarks.commands"""

import os
import subprocess
import sys
import tempfile
import time

import whodrives as wd


def seconds(line: str, folder: str, repeats: int = 3) -> float:
    """The least wall time of a command that keeps its compiled code in `folder`."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": folder}
    command, times = [sys.executable, "-m", "whodrives", *line.split()], []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        pair = wd.systems.get("henon-0.3-0.3").simulate(0.3, n=1000, noise=0.05, rng=0)
        pair.to_frame()[["driver", "response"]].to_csv(f"{folder}/pair.csv", index=False)
        rows = [("--help", seconds("--help", folder), 0.3)]
        rows.append(
            ("analyze, 1,000 points, first run", seconds("analyze pair.csv", folder, 1), 20)
        )
        alone = seconds("analyze pair.csv", folder)
        rows.append(("analyze, 1,000 points", alone, 2))
        report = "analyze pair.csv --report out.html"
        rows.append(("--report adds, first run", seconds(report, folder, 1) - alone, None))
        rows.append(("--report adds", seconds(report, folder) - alone, 3))
    print("| Command | Seconds | Target |\n|---|---|---|")
    for name, taken, target in rows:
        print(f"| {name} | {taken:.2f} | {target or '-'} |")


if __name__ == "__main__":
    main()
