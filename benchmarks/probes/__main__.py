"""Find a probe for each change of each threshold, and write them with their results to the file
that the tests hold the engine to.

Run it after a deliberate change to the engine: python -m benchmarks.probes
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache

from benchmarks.probes import (
    ACCOUNTS_PROBE,
    EFFECTS,
    FACTORS,
    FILE,
    THRESHOLDS,
    TOLERANCE,
    agree,
    changed,
    summary,
)
from benchmarks.probes.inputs import OTHERS, PAIRS, WIDTHS


def candidates(threshold: str, known: list[str]) -> Iterator[str]:
    of_effects = threshold.startswith("effects.")
    yield from (probe for probe in known if probe.startswith(EFFECTS) == of_effects)
    if of_effects:
        for seed in range(30):
            yield from (f"{EFFECTS}{name} {seed}" for name in ("long_effect", "weak_links", "runs"))
        return
    yield ACCOUNTS_PROBE
    for seed in range(30):
        yield from (f"{name} {seed}" for name in OTHERS)
        if seed == 8:
            yield from (f"{name} 3" for name in ("linear", "henon", "lorenz96", *WIDTHS, *PAIRS))


def main() -> None:
    stored = json.loads(FILE.read_text()) if FILE.exists() else {"noticed by": {}}
    usual, noticed = cache(summary), {}
    for name in THRESHOLDS:
        for factor in FACTORS:
            change = f"{name} x {factor}"
            known = [stored["noticed by"].get(change), *dict.fromkeys(noticed.values())]
            for probe in candidates(name, list(filter(None, known))):
                if not agree(usual(probe), changed(probe, name, factor), 4 * TOLERANCE):
                    noticed[change] = probe
                    break
            print(change, "is noticed by", noticed.get(change, "NOTHING"), flush=True)
    lines = ",\n".join(
        f"  {json.dumps(probe)}: {usual(probe)}" for probe in sorted(set(noticed.values()))
    )
    FILE.write_text(
        f'{{"noticed by": {json.dumps(noticed, indent=2)},\n"summaries": {{\n{lines}\n}}}}\n'
    )


if __name__ == "__main__":
    main()
