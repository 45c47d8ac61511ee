"""Dragging, drawing and playing, by mouse, finger and keyboard, with and without Python."""

import json
import re
import time

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from pages import CHAPTERS, NOTEBOOKS
from reading import centre, drag, press, until
from selection import slow_in_the_browser

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


def box_with(tab, words):
    box = tab.locator(".explorable", has_text=words)
    box.locator(".stage").evaluate(
        "stage => stage.scrollIntoView({block: 'center', behavior: 'instant'})"
    )
    return box


def swipe(tab, start, across, down, rest=0):
    """A real finger, which the browser may take for a scroll."""
    line = tab.context.new_cdp_session(tab)

    def touch(kind, share):
        point = {"x": start[0] + share * across, "y": start[1] + share * down}
        points = [] if kind == "touchEnd" else [point]
        line.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    tab.wait_for_timeout(rest)
    for step in range(1, 9):
        touch("touchMove", step / 8)
    tab.wait_for_timeout(150)  # or the page would fly on
    touch("touchEnd", 1)


def scrolls(tab, start):
    before = tab.evaluate("visualViewport.pageTop")
    swipe(tab, start, 4, -100)
    return tab.evaluate("visualViewport.pageTop") > before + 30


def built(site, name):
    page = BeautifulSoup((site / f"html/book/{name}.html").read_text("utf-8"), "html.parser")
    return [
        (json.loads(box["data-about"]), json.loads(box["data-frames"]), box.img["src"])
        for box in page.select(".explorable")
    ]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_box_works_without_python_and_its_goal_can_be_reached(site, name):
    boxes = built(site, name)
    controls = boxes[0][0]["controls"]
    assert any(c["kind"] == "points" or c.get("play") or c.get("handle") for c in controls)
    for about, frames, first in boxes:
        assert len({frame["src"] for frame in frames.values()}) > 4, about["goal"]
        start = next(frame for frame in frames.values() if frame["src"] == first)
        assert not any(start["goals"].values()), about["goal"]
        for part in start["goals"]:
            assert any(frame["goals"].get(part) for frame in frames.values()), (about["goal"], part)


def test_the_first_screen_answers_a_pull(visit):
    tab = visit("intro")
    box, knob = tab.locator(".explorable"), tab.locator(".knob")
    expect(knob).to_be_in_viewport(ratio=1)
    expect(box.locator(".reached")).to_have_text("")
    x, y = centre(knob)
    drag(tab, (x, y), (x + 30, y - 130))
    expect(box).to_contain_text("of your stray point")
    expect(box).to_contain_text("Goal reached.")
    assert centre(knob) == pytest.approx((x, y - 130), abs=9)  # it keeps to its track
    high = centre(knob)[1]
    tab.keyboard.press("ArrowDown")
    assert centre(knob)[1] > high + 5
    assert tab.locator("body").get_attribute("data-kernel") is None

    links = tab.locator(".course-map a").evaluate_all("all => all.map(a => a.pathname)")
    assert [link.split("/")[-1] for link in links] == [f"{n}.html" for n in CHAPTERS]


def test_a_handle_turns_the_line_and_each_part_of_the_goal_is_acknowledged(visit):
    tab = visit("pca")
    box = box_with(tab, "Turn the line")
    x, y = centre(box.locator(".knob"))
    drag(tab, (x, y), (x + 200, y + 300))
    expect(box).to_contain_text("At 0°")
    for _ in range(3):
        tab.keyboard.press("ArrowRight")
    expect(box.locator(".reached")).to_have_text("✓ 1 of 2: the least error.")
    box.get_by_role("slider").click()  # half way along
    expect(box).to_contain_text(re.compile("At (85|90)°"))
    box.get_by_role("slider").fill("21")
    expect(box.locator(".reached")).to_contain_text("Goal reached")


def test_a_finger_scrolls_past_sliders_and_pictures_and_drags_handles(visit):
    tab = visit("pca", **PHONE)
    for part in ("input", "img"):
        box = box_with(tab, "Turn the line")
        place = box.locator(part).bounding_box()
        assert scrolls(tab, (place["x"] + 0.9 * place["width"], place["y"] + place["height"] / 2))
        expect(box.get_by_role("slider")).to_have_attribute("aria-valuetext", "50")
        expect(box.get_by_role("slider")).to_have_value("10")
    box = box_with(tab, "Turn the line")
    top = tab.evaluate("visualViewport.pageTop")
    swipe(tab, centre(box.locator(".knob")), 40, 150)
    expect(box).to_contain_text("At 0°")
    swipe(tab, centre(box.get_by_role("slider")), 150, 5)
    expect(box).to_contain_text("At 175°")
    assert tab.evaluate("visualViewport.pageTop") == top


@pytest.mark.slow
def test_a_finger_that_stops_a_flying_page_does_not_move_the_slider_under_it(visit):
    tab = visit("pca", **PHONE)
    slider, line = tab.get_by_role("slider").first, tab.context.new_cdp_session(tab)
    slider.evaluate("input => input.style = 'position: fixed; top: 100px; left: 0; z-index: 9'")
    slider.evaluate("input => input.addEventListener('click', () => (window.tapped = true))")

    def touch(kind, y, timestamp):
        points = [] if kind == "End" else [{"x": 300, "y": y}]
        event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": timestamp}
        line.send("Input.dispatchTouchEvent", event)

    for _ in range(5):  # on a busy machine the page may have come to rest
        tab.evaluate("window.tapped = false")
        slider.fill("10")
        start = time.time()
        for step, kind in enumerate(["Start", *["Move"] * 6, "End"]):
            touch(kind, 600 - 60 * step, start + step / 100)
        tab.wait_for_timeout(80)
        for kind in ("Start", "End"):
            touch(kind, 115, time.time())
        tab.wait_for_timeout(500)
        if not tab.evaluate("tapped"):
            break
    expect(slider).to_have_value("10")
    tab.touchscreen.tap(300, 115)
    expect(slider).not_to_have_value("10")


def test_play_runs_to_the_end_or_steps_for_a_reader_who_wants_less_motion(visit):
    tab = visit("art")
    box = box_with(tab, "Play the five")
    slider = box.get_by_role("slider", name="picture")
    press(box, "Play")
    press(box, "Pause")
    paused = slider.input_value()
    tab.wait_for_timeout(1000)
    expect(slider).to_have_value(paused)
    press(box, "Play")
    expect(box).to_contain_text("The distorted E starts")
    expect(box.get_by_role("button", name="Play")).to_be_visible()

    tab.emulate_media(reduced_motion="reduce")
    press(box, "Step")
    tab.wait_for_timeout(1000)
    expect(slider).to_have_value("0")


def test_the_numbers_wait_for_their_picture_and_a_failure_shows_neither(visit):
    held = []
    tab = visit("pca")
    box = tab.locator(".explorable").first
    frames = json.loads(box.get_attribute("data-frames"))
    late = re.compile(frames["35"]["src"].rpartition("/")[2])
    down = False
    tab.route(late, lambda route: route.abort() if down else held.append(route))
    box.get_by_role("slider").press("End")
    expect(box.locator("img")).to_have_css("opacity", "0.25")
    expect(box.locator(".reading")).to_contain_text("At 50°")
    expect(box.locator("img")).to_have_attribute("src", frames["10"]["src"])

    down = True
    for route in held[:]:
        route.abort()
    expect(box.locator(".reading")).to_contain_text("did not load")
    expect(box.locator("img")).to_be_hidden()
    tab.unroute(late)
    press(box, "Try again")
    expect(box.locator(".reading")).to_contain_text("At 175°")
    expect(box.locator("img")).to_be_visible()
    visit.allow("ERR_FAILED")


def test_a_letter_is_drawn_by_dragging_and_answered_once_python_starts(visit, served):
    tab = visit("art", served)
    box = box_with(tab, "Draw something")
    press(box, "narrow E")
    expect(box).to_contain_text("The free neuron wins")
    press(box, "Clear")
    expect(box).to_contain_text("A blank pattern")
    squares = box.locator(".pixels button")
    squares.first.hover()
    drag(tab, centre(squares.nth(0)), centre(squares.nth(30)), steps=2)
    expect(box.locator(".ink")).to_have_count(7)
    for key in ("ArrowRight", "Space"):
        tab.keyboard.press(key)
    expect(squares.nth(1)).to_have_accessible_name("Row 1, column 2: ink")
    expect(box.locator("img")).to_be_hidden()
    press(box, "Start Python")
    until(tab, "idle")
    expect(box).to_contain_text("Its match, 1.00")
    expect(box.locator(".ink")).to_have_count(8)


def start_points(tab):
    box = box_with(tab, "Move one penguin")
    box.locator(".knob").press("ArrowUp")
    moved = box.locator(".knob").get_attribute("aria-label")
    press(box, "Start Python")
    until(tab, "idle")
    expect(box.locator(".rings > *")).to_have_count(10)
    expect(box.locator(".knob")).to_have_attribute("aria-label", moved)
    return box_with(tab, "Move one penguin")


@slow_in_the_browser
def test_with_python_points_are_dragged_added_and_removed(visit, server):
    tab = visit("pca", server)
    box = start_points(tab)
    rings, knob, reading = (box.locator(part) for part in (".rings > *", ".knob", ".reading"))
    stage = box.locator(".stage").bounding_box()
    top = stage["x"] + stage["width"] / 2, stage["y"] + 0.15 * stage["height"]

    # However fast the hand, Python is asked for one picture at a time.
    box.evaluate("""({ view }) => {
      const { draw } = view.source;
      window.drawn = window.asked = 0;
      const count = (frame) => ((drawn += Boolean(frame)), frame);
      view.source.draw = (...given) => (asked++, draw(...given).then(count));
    }""")
    drag(tab, centre(rings.nth(1)), top, steps=5)
    assert centre(knob) == pytest.approx(top, abs=2)
    expect(box).to_contain_text("Goal reached")
    tab.evaluate("asked = drawn = 0")
    knob.evaluate("""knob => {
      const key = "ArrowLeft";
      for (let i = 0; i < 10; i++) knob.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }""")
    expect(box).to_have_attribute("data-picture", "ready")
    assert tab.evaluate("[asked, drawn]") == [10, 2]

    steep = reading.inner_text()
    tab.keyboard.press("Delete")
    expect(rings).to_have_count(9)
    expect(reading).not_to_have_text(steep)
    flat = reading.inner_text()
    tab.mouse.click(*top)
    expect(rings).to_have_count(10)
    expect(reading).not_to_have_text(flat)
    press(box, "Remove")
    expect(reading).to_have_text(flat)
    tab.mouse.dblclick(*centre(rings.nth(0)))
    expect(rings).to_have_count(8)
    for _ in range(7):
        knob.press("Delete")
    expect(rings).to_have_count(3)
    press(box, "Start again")
    expect(rings).to_have_count(10)


@pytest.mark.slow
def test_a_finger_scrolls_over_points_unless_it_rests_on_one(visit, served):
    tab = visit("pca", served, **PHONE)
    box = start_points(tab)
    before = box.locator(".knob").get_attribute("aria-label")
    far = min(box.locator(".rings > *").all(), key=lambda ring: centre(ring)[0])
    assert scrolls(tab, centre(far))
    expect(box.locator(".knob")).to_have_attribute("aria-label", before)
    expect(box.locator(".rings > *")).to_have_count(10)
    x, y = centre(far)
    swipe(tab, (x, y), 0, -60, rest=400)
    assert centre(box.locator(".knob")) == pytest.approx((x, y - 60), abs=3)


@pytest.mark.slow
def test_where_there_are_too_many_settings_one_slider_moves_at_a_time(visit):
    box = box_with(visit("committees"), "Try each cure alone")
    before = box.locator(".reading").inner_text()
    box.get_by_role("slider", name="decay").press("End")
    expect(box.locator(".reading")).not_to_have_text(before)
    box.get_by_role("slider", name="members").press("End")
    expect(box.get_by_role("slider", name="decay")).to_have_value("0")
    expect(box).to_have_attribute("data-picture", "ready")
