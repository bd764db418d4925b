"""Control of the false discovery rate."""

import numpy as np

from whodrives.arrays import Floats


def q_values(pvalues: Floats, tests: int) -> Floats:
    """The q-values of Benjamini and Hochberg (1995), when only some of the `tests` were made.

    The others count as p = 1. That can only raise each q, however the few were picked, so
    screening does not loosen the control.
    """
    order = np.argsort(pvalues)
    scaled = pvalues[order] * tests / np.arange(1, len(order) + 1)
    qvalues = np.empty(len(order))
    qvalues[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return np.minimum(qvalues, 1)
