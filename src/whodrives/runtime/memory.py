"""Memory: refusing work that cannot fit, and laying out what kernels read."""

import math

import numpy as np

from whodrives.arrays import Floats
from whodrives.errors import InputError

_ALWAYS_FITS = 2**26


def check_memory(size: float, what: str, remedy: str = "Use a part of the data.") -> None:
    """Refuse at once if `what` needs more bytes than are free."""
    if size <= _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if size > free:
        raise InputError(
            f"{what} needs {size / 1e9:,.1f} GB of memory; {free / 1e9:.1f} GB is free. {remedy}"
        )


def aligned_empty(*shape: int) -> Floats:
    """An array that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(math.prod(shape) + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + math.prod(shape)].reshape(shape)
