"""Long and similar names stay whole, and all text lies inside its figure."""

import numpy as np
import pytest
import xarray as xr
from matplotlib.text import Text

import whodrives as wd
from whodrives import plot
from whodrives.report.contents import make_sections
from whodrives.wording import folded

NAMES = [
    "Chlorophyll_a_surface_concentration_ugL",
    "Chlorophyll_a_bottom_concentration_ugL",
    "long" * 30,
    "Dissolved inorganic nitrogen at the outlet of the lake (mg per litre)",
]
ON_A_PAIR = {
    "coupling": wd.coupling,
    "surrogates": lambda x, y: [
        wd.surrogate_test(*way, n_surrogates=19, rng=0) for way in ((x, y), (y, x))
    ],
    "response": wd.response,
    "spectrum": wd.spectral_influence,
    "direction": wd.direction,
    "convergence": lambda x, y: wd.convergence(x, y, n_samples=3, rng=0),
    "windows": lambda x, y: wd.analyze({x.name: x, y.name: y}, window=100).windows,
    "synchronization": wd.synchronization,
    "partial": lambda x, y: wd.partial_cross_map(x, y, {NAMES[3]: x.to_numpy()[::-1]}),
    "field": lambda x, y: wd.field(
        x, xr.DataArray(np.c_[y, y[::-1]], dims=("time", "lon"), name=y.name)
    ),
    "forecast": lambda x, y: wd.forecast(y),
}
ON_A_TABLE = {
    "matrix": wd.coupling_matrix,
    "network": wd.network,
    "robustness": lambda table: wd.robustness(wd.analyze(table)),
    "interactions": wd.interactions,
    "conditions": lambda table: wd.analyze(
        table.assign(state=np.repeat(NAMES[:2], 200)), by="state"
    ),
    "subjects": lambda table: wd.analyze(
        table.assign(subject=np.repeat(list("abcd"), 100)), group="subject"
    ),
}


@pytest.fixture(scope="module")
def table(chain):
    return chain.set_axis(NAMES, axis=1)


def check(subject, monkeypatch):
    """The text that is drawn, without its line breaks, once it is known to fit."""
    figure, drawn, draw = plot.draw(subject).figure, [], Text.draw
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, how: (drawn.append(text), draw(text, how)))
        figure.canvas.draw()
    drawn = [text for text in drawn if text.get_visible() and text.get_text()]
    frame = figure.bbox.padded(1)
    corners = {text.get_text(): text.get_window_extent().get_points() for text in drawn}
    assert [
        text for text, both in corners.items() if not all(map(frame.containsx, both[:, 0]))
    ] == []
    assert [
        text for text, both in corners.items() if not all(map(frame.containsy, both[:, 1]))
    ] == []
    assert all(min(ax.bbox.size) > 0.3 * figure.dpi for ax in figure.axes if ax.axison)
    text = "|".join(corners).replace("\n", "")
    assert "…" not in text
    return text


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("verb", ON_A_PAIR.values(), ids=ON_A_PAIR)
def test_a_pairs_figures(table, verb, first, monkeypatch):
    x, y = NAMES[first : first + 2]
    assert y in check(verb(table[x], table[y]), monkeypatch)


@pytest.mark.parametrize("verb", ON_A_TABLE.values(), ids=ON_A_TABLE)
def test_a_tables_figures(table, verb, monkeypatch):
    assert NAMES[1] in check(verb(table), monkeypatch)


@pytest.mark.parametrize("names", [NAMES[:2], NAMES[1:3], NAMES], ids=["twins", "long", "network"])
def test_the_reports_figures(table, names, monkeypatch):
    panels = [panel for one in make_sections(wd.analyze(table[names])) for panel in one.panels]
    texts = [check(panel.subject, monkeypatch) for panel in panels if panel.name != "weights"]
    assert all(any(name in text for name in names) for text in texts)


@pytest.mark.parametrize("name", [*NAMES, "雨量" * 20, "_a__b_", ""])
def test_a_name_is_folded_without_loss(name):
    lines = folded(name, 16)
    assert "".join(lines) == name
    assert max(map(len, lines)) <= 16
