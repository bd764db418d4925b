"""Draw the training worlds, fit the model that orients links, and write it into the package."""

import argparse
import pickle
from collections import Counter
from pathlib import Path

from training.examples import NEAR_SYNCHRONY, collect
from training.fit import fit, write
from whodrives.causal.orient import MODEL_FILE


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--worlds", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="a file for the examples, to refit without redrawing"
    )
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        examples = pickle.loads(options.keep.read_bytes())
    else:
        examples = collect(options.seed, options.worlds)
    if options.keep:
        options.keep.write_bytes(pickle.dumps(examples))
    about = (
        f"Fitted by `make model` to {len(examples):,} linked pairs from "
        f"{round(options.worlds * (1 + NEAR_SYNCHRONY)):,} simulated worlds, seed {options.seed}."
    )
    write(fit(examples), MODEL_FILE, about)
    print(about, dict(Counter(example.truth for example in examples)))


if __name__ == "__main__":
    main()
