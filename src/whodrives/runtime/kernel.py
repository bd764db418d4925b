"""The one decorator for compiled code."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.types.misc import unliteral
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use, without the GIL, and keep the machine code on disk."""
    dispatcher = _compiled(function)
    # Numba raises this when no folder is writable; each run then compiles for itself.
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return dispatcher


def helper(function: F) -> F:
    """Compile a small function into the kernels that call it. It must not allocate arrays."""
    return _compiled(function, forceinline=True, no_cpython_wrapper=True, _nrt=False)


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    # Numba would compile it again for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(unliteral, args)), kws)
    return dispatcher


class _Cache(FunctionCache):
    """Numba's cache, which watches only a kernel's own file, made to watch its callees too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        files = {Path(__file__), Path(__file__).with_name("simd.py")}
        files |= _source_files(function.__module__)
        self._cache_file._source_stamp = [_digest(path) for path in sorted(files)]


def _source_files(module: str) -> set[Path]:
    """The module's file, and those of all compiled functions that it imports, however deep."""
    namespace = vars(sys.modules[module])
    callees = {value.__module__ for value in namespace.values() if is_jitted(value)} - {module}
    return {Path(namespace["__file__"])}.union(*map(_source_files, callees))


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
