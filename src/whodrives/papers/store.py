"""Finished pieces of work, kept on disk so that an interrupted run can continue."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from whodrives import __version__
from whodrives.errors import InputError
from whodrives.papers.experiment import Experiment
from whodrives.runtime.output import replacing

FORMAT = 1


class Store:
    """A JSON file for each task, beside the settings that it was made with."""

    def __init__(self, out: Path, experiments: list[Experiment], *, quick: bool) -> None:
        """Claim the folder `out`, unless it holds other files or work with other settings."""
        self._out, self._root = out, out / "store"
        common = {"format": FORMAT, "version": __version__, "quick": quick}
        expected: dict[Path, dict[str, Any]] = {self._root: common}
        expected |= {self._root / each.name: dict(each.settings) for each in experiments}
        try:
            if out.exists() and not self._root.is_dir() and any(out.iterdir()):
                raise InputError(f"{out} already holds other files. Choose a new or empty folder.")
            for folder, settings in expected.items():
                self._check(folder / "settings.json", settings)
            for folder, settings in expected.items():
                folder.mkdir(parents=True, exist_ok=True)
                _write(folder / "settings.json", settings)
        except OSError as error:
            raise InputError(f"Cannot write to {out}: {error.strerror}. Choose another.") from error

    def has(self, experiment: Experiment, task: str) -> bool:
        """Whether the task is done."""
        return self._path(experiment, task).exists()

    def fill(self, experiment: Experiment, task: str) -> None:
        """Run the task and keep its value."""
        _write(self._path(experiment, task), experiment.tasks[task]())

    def values(self, experiment: Experiment) -> dict[str, Any]:
        """The value of each of the experiment's tasks."""
        return {task: _read(self._path(experiment, task)) for task in experiment.tasks}

    def _path(self, experiment: Experiment, task: str) -> Path:
        return self._root / experiment.name / f"{task}.json"

    def _check(self, path: Path, settings: dict[str, Any]) -> None:
        if not path.exists():
            return
        stored, wanted = _read(path), json.loads(json.dumps(settings))
        if changed := [key for key in stored | wanted if stored.get(key) != wanted.get(key)]:
            raise InputError(
                f"{self._out} holds work made with other settings ({', '.join(changed)}). "
                f"Choose another folder, or delete {path.parent}."
            )


def _write(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value), encoding="utf-8")


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged. Delete it and run again.") from error
