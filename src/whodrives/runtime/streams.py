"""Random streams that do not depend on how work is shared out."""

import numpy as np

from whodrives.arrays import Seed
from whodrives.errors import InputError


def generator(rng: Seed) -> np.random.Generator:
    """NumPy's `default_rng`, with a helpful error."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        remedy = "Give a whole number of at least 0, or a NumPy Generator."
        raise InputError(f"{rng!r} is not a seed. {remedy}") from error


def spawn(rng: Seed, count: int) -> list[np.random.Generator]:
    """One independent stream for each surrogate or sample."""
    return np.random.default_rng(generator(rng).integers(2**63)).spawn(count)
