"""Every figure, and every explorable at every extreme of its controls."""

import io
import itertools
import json

import ipywidgets
import matplotlib
import numpy as np
import pytest
from PIL import Image

from booksite.printing.markup import parse
from nnchapter.course import Explorable, Pixels, Points, Slider, explore
from nnchapter.course.canvas import InThePage
from nnchapter.course.frames import as_html
from nnchapter.course.widgets import as_widget
from nnchapter.figures import curves, panels
from nnchapter.figures.style import Figure, legend_above
from pages import CHAPTERS, NOTEBOOKS, run


def results(name, kind):
    return [result for result in run(name).shown if isinstance(result, kind)]


def faults(figure):
    figure.draw_without_rendering()
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    if max(-drawn.x0, -drawn.y0, drawn.x1 - width, drawn.y1 - height) > 0.02:
        yield f"runs off the picture: {drawn.extents.round(2)} of {width} by {height:.2f}"
    if not any(axes.get_xlabel() or not axes.axison for axes in figure.axes):
        yield "has no label on its x axis"


@pytest.mark.parametrize("name", ["refresher", *CHAPTERS])
def test_figures_are_whole_and_labelled(name):
    figures = results(name, Figure)
    assert figures
    assert not [(i, fault) for i, figure in enumerate(figures) for fault in faults(figure)]


def alike(*pngs):
    """To within the palette, and the order in which a tick and its spine are drawn."""
    a, b = (np.array(Image.open(io.BytesIO(png)).convert("L"), int) for png in pngs)
    return a.shape == b.shape and np.count_nonzero(abs(a - b) > 60) < 40


def ends(control):
    if not isinstance(control, Pixels):
        return control.stock[0], control.stock[-1]
    return [(ink,) * len(control.start) for ink in (False, True)]


def corners(explorable):
    """All of them, or for many controls enough to put any two at each pair of their ends."""
    extremes = [ends(control) for control in explorable.controls.values()]
    if len(extremes) <= 3:
        return itertools.product(*extremes)
    assert len(extremes) <= 7
    return [
        [pair[(row & i).bit_count() % 2] for i, pair in enumerate(extremes, 1)] for row in range(8)
    ]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_explorables_draw_at_every_extreme(name):
    explorables = results(name, Explorable)
    assert len(explorables) >= (1 if name == "intro" else 2)
    for explorable in explorables:
        for corner in corners(explorable):
            figure, reading = explorable.frame(corner)
            assert not list(faults(figure)), (explorable, corner)
            assert alike(explorable.picture(corner)[0], figure.png()), (explorable, corner)
            assert reading and not {"nan", "inf"} & set(reading.rstrip(".").split())


def line(slope):
    return curves([0, 1], {"line": [0, 1 / slope]}, ylim=(0, 1)), f"<b>{slope}</b>"


def test_with_a_kernel_the_slider_redraws_and_reports_errors():
    box = as_widget(explore(line, goal="", slope=Slider("slope", [1, 2, 0])))
    _, slider, picture, reading = box.children
    assert isinstance(slider, ipywidgets.SelectionSlider)
    before = bytes(picture.value)
    slider.value = 1
    assert bytes(picture.value) != before and reading.value == "&lt;b&gt;2&lt;/b&gt;"
    with pytest.raises(ZeroDivisionError):
        slider.value = 2
    assert "ZeroDivisionError" in reading.value


@pytest.mark.parametrize(
    "change",
    [
        lambda axes: axes.set_xlim(0, 1.02),
        lambda axes: axes.set_ylabel("another"),
        lambda axes: axes.set_xticks([0, 1], ["no", "yes"]),
        lambda axes: axes.tick_params(labelsize=6),
        lambda axes: axes.figure.legends[0].get_texts()[0].set_text("another name"),
        lambda axes: axes.figure.legends[0].legend_handles[0].set_color("yellow"),
        lambda axes: axes.grid(color="k"),
        lambda axes: axes.spines["left"].set_position("center"),
        lambda axes: axes.figure.set_figheight(2),
        lambda axes: axes.get_xticklabels()[1].set_color("yellow"),
    ],
)
def test_axes_are_drawn_again_when_a_slider_changes_them(change):
    def draw(changed):
        figure, reading = line(1)
        figure.axes[0].set_ylabel("a label")
        legend_above(figure)
        if changed:
            change(figure.axes[0])
        return figure, reading

    explorable = explore(draw, goal="", changed=Slider("changed", [0, 1]))
    afresh = [explorable.frame([i])[0].png() for i in (0, 1)]
    assert not alike(*afresh)
    for i in (0, 1, 1, 0):
        assert alike(explorable.picture([i])[0], afresh[i])


def test_an_inset_keeps_its_ticks():
    def draw(_):
        figure, reading = line(1)
        figure.add_axes((0.3, 0.6, 0.2, 0.2)).plot([0, 1])
        return figure, reading

    explorable = explore(draw, goal="", _=Slider("any", [0, 1]))
    assert alike(explorable.picture([0])[0], explorable.frame([0])[0].png())


def test_new_panels_share_nothing_and_follow_the_style():
    panels()[1].set_title("first")
    with matplotlib.rc_context({"axes.facecolor": "red"}):
        assert panels()[1].get_facecolor() == (1, 0, 0, 1)
    _, axes = panels()
    assert not axes.get_title() and axes.get_facecolor() == (1, 1, 1, 1)


@pytest.mark.parametrize("shade", [0, 242, 250])
def test_flat_areas_keep_their_exact_colours(shade):
    figure, axes = panels()
    axes.set_facecolor(str(shade / 255))
    axes.fill_between([0, 1], 1, color="#bcdcf0")
    axes.plot(np.random.default_rng(0).random((200, 2)).T, linewidth=0.1)
    picture = Image.open(io.BytesIO(figure.png())).convert("RGB")
    assert picture.getpixel((0, 0)) == (255, 255, 255)
    assert {(0xBC, 0xDC, 0xF0), (shade,) * 3} <= {colour for _, colour in picture.getcolors()}


def test_each_click_on_the_pixels_draws_once():
    seen = []

    def draw(x):
        seen.append(x.tolist())
        return line(1)

    _, pixels, _, _ = as_widget(explore(draw, goal="", x=Pixels("x", [[1, 0, 1]]))).children
    _, board, clear, _ = pixels.children
    board.children[1].click()
    assert board.children[1].tooltip == "Row 1, column 2: ink"
    clear.click()
    assert seen[-3:] == [[1, 0, 1], [1, 1, 1], [0, 0, 0]]


def test_with_too_many_settings_each_slider_moves_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("nnchapter.course.frames.MOST_FRAMES", 5)
    sliders = {"a": Slider("a", [1, 2, 3], 2), "b": Slider("b", range(1, 300), 7)}
    box = parse(as_html(explore(lambda a, b: line(a * b), goal="", **sliders), tmp_path)).div
    assert sorted(json.loads(box["data-frames"])) == ["0,6", "1,5", "1,6", "1,7", "2,6"]
    assert "One slider moves at a time" in box.get_text()
    assert json.loads(box["data-start"]) == [["a", "2"], ["b", "7"]]


def dot(x):
    figure, axes = panels()
    axes.plot(x, 3, "o", color="red")
    axes.set(xscale="log", xlim=(1, 1000), ylim=(10, 0))
    return figure, "", {"far": x == 100}


@pytest.mark.parametrize("draft", [False, True])
def test_a_handle_lies_where_matplotlib_draws_its_place(draft):
    explorable = explore(dot, goal="", x=Slider("x", [2, 100], handle=lambda x: (x, 3)))
    for position in (0, 1):
        png, facts = explorable.picture([position], draft)
        pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
        red = np.argwhere((pixels == (255, 0, 0)).all(axis=2)).mean(axis=0) / pixels.shape[:2]
        assert facts["marks"][0][position] == pytest.approx(red[::-1], abs=0.004)
        assert facts["goals"] == {"far": position == 1}


def test_the_widget_answers_every_request_even_one_that_fails():
    widget = InThePage(explore(line, goal="", slope=Slider("slope", [1, 2, 0])))
    with pytest.raises(ZeroDivisionError):
        widget.answer({"positions": [2], "draft": True, "id": "a"})
    assert widget.frame["id"] == "a" and "ZeroDivisionError" in widget.frame["failure"]
    widget.answer({"positions": [1], "draft": True, "id": "b"})
    assert widget.frame["reading"] == "<b>2</b>" and "failure" not in widget.frame


TRIANGLE = [[1, 1], [2, 3], [3, 2]]


def test_without_anywidget_a_slider_pulls_the_point_and_the_goal_is_acknowledged():
    def draw(points):
        return line(1)[0], str(points[0]), points[0, 1] == 3

    _, slider, _, reading = as_widget(explore(draw, goal="", points=Points("p", TRIANGLE))).children
    assert reading.value == "[1. 1.]"
    slider.value = 20
    assert reading.value == "[1. 3.] <b>✓ Goal reached.</b>"


@pytest.mark.parametrize(
    ("words", "control"),
    [
        ("2 or 3 columns", lambda: Points("p", np.zeros((5, 4)))),
        ("no row 3", lambda: Points("p", TRIANGLE, pull=3)),
        ("two ends", lambda: Points("p", TRIANGLE, between=[[0, 1]])),
        ("linear axes", lambda: Points("p", TRIANGLE)),
        ("no panel 1", lambda: Slider("x", [1, 2], handle=lambda x: (x, 0), panel=1)),
        ("an argument called x", lambda: Slider("x", [1, 2], handle=lambda y: (y, 0))),
        ("as large as", lambda: Pixels("x", [[1, 0]], {"long": [1, 1, 1]})),
    ],
)
def test_controls_that_cannot_work_are_refused(words, control):
    with pytest.raises((ValueError, TypeError), match=words):
        explore(lambda x: dot(2), goal="", x=control())


def test_frames_keep_text_as_text(tmp_path):
    markup = as_html(explore(line, goal="<i>", slope=Slider("<u>", [1, 2, 3])), tmp_path)
    assert len(list(tmp_path.glob("*.png"))) == 3
    assert not any(tag in markup for tag in ("<i>", "<u>", "<b>1"))


def test_sliders_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="two values"):
        Slider("a", [1])
    with pytest.raises(ValueError, match="cannot start at 3"):
        Slider("a", [1, 2], start=3)
