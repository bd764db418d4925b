"""Figures from results, in one style. `result.plot()` calls `draw`."""

import importlib
import pkgutil

from whodrives.plot.canvas import draw, draws, render, save

# A module here registers its own drawings.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["draw", "draws", "render", "save"]
