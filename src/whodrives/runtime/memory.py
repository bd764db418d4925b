"""Refusing work that cannot fit."""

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
