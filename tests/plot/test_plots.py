import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import whodrives as wd
from whodrives import plot
from whodrives.plot import canvas, style, text
from whodrives.results import Result

VERBS = {
    "coupling": wd.coupling,
    "convergence": lambda x, y: wd.convergence(x, y, n_samples=5, rng=0),
    "lags": wd.lag_scan,
    "surrogates": lambda x, y: wd.surrogate_test(x, y, n_surrogates=19, rng=0),
    "continuity": wd.continuity_curve,
    "windows": lambda x, y: wd.sliding_coupling(x, y, window=200),
}


@pytest.fixture
def named(one_way):
    return pd.Series(one_way.driver, name="rain"), pd.Series(one_way.response, name="flow")


def colors(ax):
    lines, labels = ax.get_legend_handles_labels()
    return {
        label.split(",")[0]: line.get_color() for line, label in zip(lines, labels, strict=True)
    }


def svg_texts(subject):
    file = io.BytesIO()
    plot.render(subject, file, "svg")
    return "|".join(ElementTree.fromstring(file.getvalue()).itertext())


def subclasses(kind):
    return {kind}.union(*map(subclasses, kind.__subclasses__()))


def test_every_result_has_a_plot():
    for name in wd.__all__:
        getattr(wd, name)
    ours = (kind for kind in subclasses(Result) if kind.__module__.startswith("whodrives"))
    bare = {kind.__name__ for kind in ours if not canvas._drawings.keys() & set(kind.__mro__)}
    assert bare == {"Result", "PairResult"}


@pytest.mark.parametrize("verb", VERBS.values(), ids=VERBS)
def test_a_direction_keeps_its_color_whichever_comes_first(verb, named):
    forward, backward = verb(*named), verb(*named[::-1])
    expected = {"flow → rain": style.FORWARD, "rain → flow": style.BACKWARD}
    assert colors(backward.plot(forward.plot())) == expected
    assert colors(forward.plot(backward.plot())) == expected


def test_unnamed_directions_get_different_colors(one_way):
    ax = wd.lag_scan(one_way.driver, one_way.response).plot()
    wd.lag_scan(one_way.response, one_way.driver).plot(ax)
    assert len({line.get_color() for line in ax.get_legend_handles_labels()[0]}) == 2


def test_the_curve_is_the_result(named):
    scan = wd.lag_scan(*named, lags=[2, -3, 0])
    drawn = scan.plot().lines[0].get_xydata()
    np.testing.assert_array_equal(drawn, np.c_[scan.lags, scan.values][[1, 2, 0]])


def test_a_matrix_has_drivers_as_rows(named):
    matrix = wd.coupling_matrix(pd.concat(named, axis=1))
    ax = matrix.plot()
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("driver", "response")
    assert ax.images[0].get_array()[0, 1] == pytest.approx(wd.coupling(*named).value, abs=1e-5)


def test_the_users_settings_and_figure_are_left_alone(named):
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(9, 4))
    before = dict(matplotlib.rcParams)
    assert wd.choose_embedding(named[0]).plot(left) is left
    assert dict(matplotlib.rcParams) == before
    assert tuple(figure.get_size_inches()) == (9, 4)
    assert len(figure.axes) == 3
    assert not right.has_data()


def test_names_stay_text(named):
    x, y = named[0].rename(r"_$\oops$"), named[1].rename("<b>雨</b>")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        for result in [wd.lag_scan(x, y), wd.coupling_matrix(pd.concat([x, y], axis=1))]:
            shown = svg_texts(result)
            assert r"_$\oops$" in shown
            assert "<b>雨</b>" in shown


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_no_script_is_drawn_as_boxes(named, kind):
    with warnings.catch_warnings(action="error", category=UserWarning):
        plot.render(wd.lag_scan(named[0].rename("雨量"), named[1]), io.BytesIO(), kind)


def test_a_script_without_a_font_is_spelled_in_latin_letters(monkeypatch):
    monkeypatch.setattr(text, "_font_with", lambda letter: "Any" * letter.isascii())
    assert text.literal("雨量 mm") == "YuLiang mm"


def test_threads_leave_the_users_settings_alone():
    before = dict(matplotlib.rcParams)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda _: plot.render(lambda ax: ax.plot([1]), io.BytesIO(), "svg"), range(8))
        )
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_the_same_figure_is_the_same_file(named, tmp_path, kind):
    paths = [tmp_path / f"{name}.{kind}" for name in "ab"]
    for path in paths:
        plot.save(wd.lag_scan(*named), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_an_arrow_within_the_step_is_labelled_with_the_test_that_found_it():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    found = wd.direction(x, x + noise, inputs="x")
    assert found.forward.pvalue > found.alpha
    assert any(text.get_text().endswith("under 1 step, p < 0.0001") for text in found.plot().texts)
