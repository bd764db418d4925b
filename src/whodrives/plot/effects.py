"""How a link acts: by lag, level, frequency and time."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from whodrives.arrays import Floats
from whodrives.causal.answers.response import ResponseCurve, Shape
from whodrives.causal.answers.spectrum import SpectralInfluence
from whodrives.causal.answers.windows import SlidingEffect
from whodrives.plot import style
from whodrives.plot.canvas import PAGE_WIDTH, draws, resize, split
from whodrives.plot.style import INK, color_of, direction_style, legend, reference
from whodrives.plot.text import literal


@draws(ResponseCurve)
def response(result: ResponseCurve, ax: Axes) -> None:
    """The response at each lag, its running sum, and its shape."""
    by_lag, summed, by_level = split(ax, columns=3)
    resize(ax, PAGE_WIDTH, 2.4)
    lags, color = result.step.size * result.lags, color_of(result.driver, result.response)
    marker = style.dots(len(lags))
    band(by_lag, lags, result.estimate, result.low, result.high, color=color, marker=marker, ms=2)
    band(
        summed, lags, result.cumulative, result.cumulative_low, result.cumulative_high, color=color
    )
    for panel, title in (by_lag, f"After a {result.kind}"), (summed, "Running sum"):
        panel.set_title(title)
        style.time_label(panel, "lag", result.step)
    by_lag.set_ylabel(f"{literal(result.response, 24)}\nper unit of {literal(result.driver, 20)}")
    shape(result.shape, by_level)


@draws(Shape)
def shape(result: Shape, ax: Axes) -> None:
    """The effect at each level over all lags, and at the one lag where it is largest."""
    color = color_of(result.driver, result.response)
    lag = np.abs(result.by_lag).sum(axis=0).argmax()
    band(ax, result.levels, result.estimate, result.low, result.high, color=color, label="all lags")
    ax.plot(result.levels, result.by_lag[:, lag], "--", color=INK, lw=1, label=f"lag {lag} alone")
    reference(ax, x=result.reference)
    ax.set(xlabel=literal(result.driver), ylabel=f"change in {literal(result.response, 24)}")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=2, borderpad=0)


@draws(SpectralInfluence)
def spectrum(result: SpectralInfluence, ax: Axes) -> None:
    """Both ways, with their bands."""
    for way in filter(None, (result, result.reverse)):
        look = direction_style(ax, way.driver, way.response)
        band(ax, way.frequencies, way.values, way.low, way.high, **look)
    ax.set(xlabel=f"frequency ({result.unit})", ylabel="influence (Geweke)")
    ax.margins(x=0)
    legend(ax)


@draws(SlidingEffect)
def windows(
    result: SlidingEffect, ax: Axes, times: NDArray[Any] | None = None, label: str = "sample"
) -> None:
    """The effect at each window's middle, with a triangle that points the way of its sign."""
    middles = result.starts + result.window // 2
    x = middles if times is None else times[middles]
    look = direction_style(ax, result.driver, result.response)
    band(ax, x, result.values, result.low, result.high, linewidth=1, **look)
    for sign in 1, -1:
        at = result.signs == sign
        size = 22 if len(x) < 80 else 7
        ax.scatter(
            x[at], result.values[at], size, look["color"], marker=style.SIGN_MARKERS[sign], lw=0
        )
    ax.set_xlabel(f"{label} (middle of a window of {result.window:,}); ▲ raises, ▼ lowers")
    ax.set_ylabel("forecast error removed")
    style.percent_ticks(ax.yaxis)
    resize(ax, PAGE_WIDTH, 2.3)
    legend(ax)


def band(ax: Axes, x: NDArray[Any], values: Floats, low: Floats, high: Floats, **look: Any) -> None:
    """A curve in its interval, above a line at zero."""
    ax.fill_between(x, low, high, color=look["color"], alpha=0.18, linewidth=0)
    ax.plot(x, values, **look)
    reference(ax, y=0)
