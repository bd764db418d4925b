"""Signs of life, on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from numba.core import event

from whodrives.runtime.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE = 0.7
"""Seconds for which a task runs before it gets a bar."""


class _CompilerNotice(event.Listener):
    """Numba signals a compilation only when its cache cannot help."""

    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print("Compiling for this machine. Later runs skip this step.", file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say once why a first run is slow."""
    with event.install_listener("numba:compile", _CompilerNotice()):
        yield


class _Bars:
    """A bar for each task that is taking a while. None stays once its task is done."""

    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._shown: dict[str, TaskID] = {}
        self._display: Progress | None = None

    def __call__(self, label: str, done: int, total: int) -> None:
        if done == total:
            self.remove(label)
        elif done == 0:
            self._began[label] = time.monotonic()
        elif time.monotonic() - self._began.get(label, 0) > _PATIENCE:
            display = self._display = self._display or _start_display()
            if label not in self._shown:
                self._shown[label] = display.add_task(label, total=total, completed=done)
            display.update(self._shown[label], total=total, completed=done)

    def remove(self, label: str) -> None:
        if self._display and label in self._shown:
            self._display.remove_task(self._shown.pop(label))
        if not self._shown:
            self.close()

    def close(self) -> None:
        if self._display:
            self._display.stop()
        self._display = None


def _start_display() -> Progress:
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    label = TextColumn("{task.description}", markup=False)
    columns = (label, *Progress.get_default_columns()[1:])
    console = Console(stderr=True)
    display = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    display.start()
    return display


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show bars if a person is watching."""
    bars = _Bars()
    try:
        with listening(bars if sys.stderr.isatty() else None):
            yield
    finally:
        bars.close()
