"""Score the verdict and the methods in use on every set, and time it against the prototype."""

from __future__ import annotations

import argparse
import importlib.util
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

import whodrives as wd
from benchmarks.verdict import battery, further_chaos, further_noise, harsh, held_out, nine, real
from benchmarks.verdict.baselines import BASELINES
from benchmarks.verdict.battery import Array, Case
from whodrives.runtime.threads import one_blas_thread

PROTOTYPE = real.DATA.parent / "verdict" / "prototype.py"
FURTHER = further_chaos.FAMILIES | further_noise.FAMILIES
ALPHAS = (0.01, 0.05, 0.1)

SETS: dict[str, Callable[[int], Iterator[tuple[str, Case]]]] = {
    "battery": lambda seed: battery.cases(30, seed),
    "harsh": lambda seed: battery.cases(20, seed, harsh.FAMILIES),
    "further": lambda seed: battery.cases(10, seed, FURTHER),
    "held-out": lambda seed: battery.cases(20, seed, held_out.FAMILIES),
    "real-links": lambda _: real.known_links(),
    "real-nulls": lambda seed: real.unrelated_pairs(300, seed),
    "nine": lambda _: nine.cases(),
}


def main() -> None:
    methods = ["whodrives", *BASELINES]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verdict", description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--sets", nargs="*", choices=list(SETS), default=list(SETS))
    parser.add_argument("--methods", nargs="*", choices=methods, default=methods)
    options = parser.parse_args()
    null_pvalues: list[float] = []
    with one_blas_thread():
        print("Set         Cases  Method       Accuracy  False link Wrong arrow Right arrow")
        for name in options.sets:
            if name.startswith("real") and not real.DATA.is_dir():
                print(f"{name:11} skipped: {real.DATA} is absent")
                continue
            cases = list(SETS[name](options.seed))
            for method in options.methods:
                # The baselines hold a distance matrix, or search for minutes, at the nine's length.
                if name != "nine" or method == "whodrives":
                    report(name, method, cases, null_pvalues)
        if null_pvalues:
            rates = (f"{np.mean(np.array(null_pvalues) <= a):.1%} at {a}" for a in ALPHAS)
            print(f"False links on all {len(null_pvalues)} unrelated pairs:", ", ".join(rates))
        if "whodrives" in options.methods:
            compare_time(options.seed)


def report(name: str, method: str, cases: list[tuple[str, Case]], nulls: list[float]) -> None:
    """Print one row of scores and, for the verdict, the families that it misses most."""
    families = defaultdict(list)
    for family, case in cases:
        if method in BASELINES:
            verdict = BASELINES[method](filled(case.x), filled(case.y))
        else:
            result = wd.direction(case.x, case.y, workers=1)
            verdict = result.verdict
            nulls.extend([result.pvalue] * (case.truth == "none"))
        families[family].append((case.truth, verdict))
    score = battery.score(pair for pairs in families.values() for pair in pairs)
    cells = "".join(f"{rate:12.1%}".replace("nan%", "   -") for rate in score.values())
    print(f"{name:11}{len(cases):6}  {method:9}{cells}", flush=True)
    for family, pairs in families.items():
        wrong = sorted(verdict for truth, verdict in pairs if verdict != truth)
        if method not in BASELINES and len(wrong) > 0.1 * len(pairs):
            counts = ", ".join(
                f"{wrong.count(verdict)} {verdict}" for verdict in dict.fromkeys(wrong)
            )
            print(f"{'':21}{family}: of {len(pairs)}, {counts}", flush=True)


def filled(values: Array) -> Array:
    """The baselines cannot take gaps, so they get straight lines across them."""
    times, present = np.arange(len(values)), ~np.isnan(values)
    return np.interp(times, times[present], values[present])


def compare_time(seed: int) -> None:
    """Processor time for one pair on one thread, the two methods taking turns."""
    methods = {"whodrives": lambda x, y: wd.direction(x, y, workers=1)}
    if PROTOTYPE.is_file():
        spec = importlib.util.spec_from_file_location("prototype", PROTOTYPE)
        sys.modules["prototype"] = prototype = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(prototype)
        methods["prototype"] = prototype.verdict
    cases, seconds = [case for _, case in battery.cases(2, seed)], defaultdict(list)
    for case in [cases[-1], *cases]:
        for name, method in methods.items():
            start = time.process_time()
            method(case.x, case.y)
            seconds[name].append(time.process_time() - start)
    # The first call compiles and imports.
    means = ", ".join(f"{name} {np.mean(times[1:]):.3f} s" for name, times in seconds.items())
    print(f"Time for one pair of {np.mean([len(case.x) for case in cases]):.0f} points: {means}")


if __name__ == "__main__":
    main()
