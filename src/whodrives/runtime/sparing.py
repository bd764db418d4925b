"""Sparing a small job the compilation of kernels that only save time."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_sparing: ContextVar[bool] = ContextVar("sparing", default=False)


@contextmanager
def few_kernels() -> Iterator[None]:
    """For work of a small, fixed size, which a special kernel would shorten by milliseconds.

    Each such kernel takes about a second to compile. Inside the block, shifts, libraries and the
    choice of a dimension use the plain search and look-up, and give the same values.
    """
    token = _sparing.set(True)
    try:
        yield
    finally:
        _sparing.reset(token)


def sparing_kernels() -> bool:
    """Whether this thread is inside `few_kernels`."""
    return _sparing.get()
