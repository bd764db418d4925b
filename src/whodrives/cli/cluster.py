"""The Dask cluster that --scheduler names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from whodrives.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

_TIMEOUT = 10

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the pairs out on this Dask cluster."
)


@contextmanager
def executor_at(address: str | None) -> Iterator[Executor | None]:
    """The cluster's executor, or None for this machine."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Run: pip install distributed") from None
    try:
        client = Client(address, timeout=_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
