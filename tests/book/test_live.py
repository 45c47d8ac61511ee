"""Running and editing cells in the page, with both kinds of Python."""

import contextlib
import json
import re
import string
import time

import pytest
from playwright.sync_api import Error, expect

from answers import solution, stubs
from booksite.printing.press import on_path
from booksite.runtime import PYODIDE_ONLY, TAG
from booksite.vendor import PYODIDE
from pages import CHAPTERS, code_cells
from reading import PATIENTLY, cell, code_in, press, run, run_page, until, write
from selection import slow_except, slow_in_the_browser


def printed(tab):
    streams = ".cell:has(> .cell_input) .stream.stdout pre, .cell .stream .highlight pre"
    return [text.strip() for text in tab.locator(streams).all_text_contents()]


@pytest.mark.parametrize("name", slow_except(["pca"], ["refresher", *CHAPTERS]))
def test_every_chapter_runs_to_its_end_in_the_browser(browsers_python, visit, name):
    tab = visit(name)
    before, figures = printed(tab), tab.locator("figure figcaption").all_inner_texts()
    explorables = tab.locator(".explorable").count()
    run_page(tab)
    assert tab.locator(".traceback").all_inner_texts() == []
    expect(tab.locator(".cell:has(> .cell_input):not([data-state=done])")).to_have_count(0)
    assert not [t for t in tab.locator(".stderr").all_inner_texts() if not t.strip().endswith("%")]
    expect(tab.locator(".explorable.jupyter-widgets")).to_have_count(explorables)
    expect(tab.locator("figure img[src^='data:']")).to_have_count(len(figures))
    assert tab.locator("figure figcaption").all_inner_texts() == figures
    if name in ("art", "art-stability", "pca"):  # long training amplifies rounding; these have none
        assert printed(tab) == before
    assert len(printed(tab)) == len(before)

    for label in stubs(name):  # the checkers work there too, with their 32-bit integers
        box = tab.locator(f"#{label} + .cell")
        function = stubs(name)[label]
        supplied = next(c for c in code_cells(name) if label in c).partition(f"def {function}(")[0]
        code = f"{supplied}{solution(name, label)}\ncheck({label!r}, {function})"
        expect(run(box, code)).to_contain_text("Correct.")
        assert code_in(box) == code


def test_every_printable_key_reaches_the_editor(visit, served):
    tab = visit("art", served)
    press(tab, "Start Python")
    line = string.printable.strip()  # digits, letters and punctuation
    write(cell(tab, 1), f"{line} {line}")
    assert code_in(cell(tab, 1)) == f"{line} {line}"
    tab.keyboard.press("NumpadDivide")
    assert code_in(cell(tab, 1)).endswith("~/")
    expect(run(cell(tab, 1), "print(1/2)")).to_have_text("0.5")


@slow_in_the_browser
def test_widgets_redraw_one_figure_and_outlive_their_kernel(visit, server):
    tab = visit("art", server)
    box = tab.locator(".explorable", has_text="Find a vigilance and a round")
    box.get_by_role("slider").last.fill("0")
    press(tab, "Start Python")  # runs the drawing board, and the one cell that it needs
    until(tab, "idle")
    expect(tab.locator(".cell[data-state=done]")).to_have_count(2)
    board = tab.locator(".explorable:has(.pixels)")
    press(board, "Clear")
    expect(board).to_contain_text("A blank pattern has no match")
    press(board, "Row 4, column 3: paper")
    expect(board).to_contain_text("Its match, 1.00")

    run(tab.locator(".cell", has=box))
    expect(box).to_contain_text("The input is C.")  # the slider is where the reader left it
    pictures = tab.locator("article img").count()
    box.locator("img").evaluate(
        "image => new MutationObserver(all => image.draws = (image.draws ?? 0) + all.length)"
        ".observe(image, {attributeFilter: ['src']})"
    )
    box.get_by_role("slider", name="round").press("ArrowRight")
    expect(box).to_contain_text("The input is B.")
    until(tab, "idle")
    assert box.locator("img").evaluate("image => image.draws") == 1
    assert tab.locator("article img").count() == pictures

    for _ in range(13):  # faster than Python draws; only the last setting matters
        box.get_by_role("slider", name="round").press("ArrowRight")
    expect(box.get_by_role("slider", name="round")).to_have_attribute("aria-valuetext", "15")
    until(tab, "idle")

    output = run(cell(tab, 1), "import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    expect(output.locator("img[src^='data:']")).to_have_count(1)

    # The slider and the drawing stay as they are, through a run and through a new Python.
    drawn = board.get_by_role("button", name=re.compile(": ink"))
    for restart in (False, True):
        if restart:
            tab.once("dialog", lambda dialog: dialog.accept())
            press(tab, "Reset page")
            expect(box.get_by_role("slider").last).to_have_value("14")
        run_page(tab)
        expect(box.get_by_role("slider", name="round")).to_have_attribute("aria-valuetext", "15")
        expect(drawn).to_have_attribute("aria-label", "Row 4, column 3: ink")
        expect(board).to_contain_text("Its match, 1.00")

    press(tab, "Reset page")
    box.get_by_role("slider").last.fill("1")
    expect(box.and_(tab.locator("[data-frames]"))).to_contain_text("The input is B.")


def test_editing_errors_and_stopping(small_page, server):
    tab = small_page(server)
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert not re.findall("live/|pyodide|_python|codemirror|widgets", " ".join(loaded))
    assert tab.locator("body").get_attribute("data-kernel") is None
    run_page(tab)
    expect(tab.locator(".live-status")).to_contain_text("this computer" if server else "browser")
    first, second, other, last = (cell(tab, i) for i in range(4))
    expect(last.locator(".cell_output")).to_have_text("30")

    # The last cell needs the two first. An error in the third does not stop it.
    write(first, "import numpy as np\nx = 4")
    write(other, "1 / 0")
    expect(run(last)).to_have_text("50")
    expect(run(other, "print('<b>a</b>', '1\\r2', sep='\\n'); '<i>'")).to_have_text(
        "<b>a</b> 2 '<i>'"
    )

    output = run(second, "import nnchapter as nn\ny = nn.ART1(5).fit([[x > 0]])")
    expect(output).to_have_text(
        "Line 2 of the cell: y = nn.ART1(5).fit([[x > 0]]) Then inside nnchapter.art "
        "ValueError: vigilance must be a number above 0 and at most 1, not 5."
    )
    run(last)
    expect(last).to_contain_text("a cell that it needs has an error")
    expect(run(second, "y = (")).to_contain_text("SyntaxError")
    press(second, "Reset cell")
    until(tab, "idle")

    code = "import ipywidgets\nipywidgets.interact(lambda n: print(n * x), n=(0, 10));"
    output = run(other, code)
    expect(output.locator(".widget-output")).to_have_text("20")
    output.get_by_role("slider").press("ArrowRight")
    expect(output.locator(".widget-output")).to_have_text("24")

    stubborn = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    for loop in ["while True: print(x, flush=True)", f"print(x)\n{stubborn}"][: 2 if server else 1]:
        expect(run(other, loop, "busy")).to_contain_text("4", **PATIENTLY)
        tab.wait_for_timeout(500)
        press(tab, "Stop")
        until(tab, "idle")
        assert len(other.inner_text()) < 25_000
        expect(other.get_by_role("textbox")).to_contain_text("while True")
        expect(run(last, f"print(y, {len(loop)})")).to_have_text(f"5 {len(loop)}")


def test_stop_keeps_the_next_request(visit, served):
    tab = visit("pca", served)
    run_page(tab)
    box = cell(tab, 1)
    slow = "import time\ntry: print('on'); time.sleep(99)\nfinally: time.sleep(1)"
    expect(run(box, slow, "busy")).to_contain_text("on")
    write(cell(tab, 0), "6 * 7")
    press(tab, "Stop")
    expect(run(cell(tab, 0))).to_have_text("42")
    expect(box).to_have_attribute("data-state", "stopped")


def test_a_widget_that_keeps_python_busy_can_be_stopped(small_page, served):
    tab = small_page(served)
    run_page(tab)
    code = "import ipywidgets, time\nipywidgets.interact(lambda n=0: time.sleep(99 * n));"
    run(cell(tab, 2), code).get_by_role("slider").press("ArrowRight")
    until(tab, "busy")
    press(tab, "Stop")
    until(tab, "idle")
    expect(tab.get_by_role("button", name="Stop", exact=True)).to_be_disabled()


@pytest.mark.parametrize(
    ("file", "answer"),
    [
        ("libraries.pack", {"body": "not the pack"}),
        ("pyodide.asm.wasm", {"status": 404}),
        ("lezer/lr", {"status": 404}),
    ],
)
def test_if_python_cannot_start_the_page_says_why_and_still_works(
    browsers_python, visit, file, answer
):
    def routes(context):
        context.route(re.compile(file), lambda route: route.fulfill(**answer))

    tab = visit("pca", prepare=routes)
    pictures = tab.locator("article img").count()
    run_page(tab, "failed")
    status = tab.locator(".live-status")
    expect(status).to_contain_text(re.compile("could not start.*Check your connection"))
    expect(status).to_contain_text("editors" if "lezer" in file else file)
    assert tab.locator("article img").count() == pictures
    box = tab.locator(".explorable").first
    box.get_by_role("slider").press("ArrowRight")
    expect(box).to_contain_text("At 55°")
    for noise in ("404", "integrity", "Fetch API cannot load"):
        visit.allow(noise)


def test_a_kernel_that_dies_or_refuses_is_reported(small_page, served, visit):
    tab = small_page(served)
    run_page(tab)
    run(cell(tab, 2), "import os; os._exit(1)", "failed")
    expect(tab.locator(".live-status")).to_contain_text("Python has stopped")
    expect(run(cell(tab, 3), "print(y)")).to_have_text("3")

    tab = small_page(served + "0")
    run_page(tab, "failed")
    expect(tab.locator(".live-status")).to_contain_text("Open the address that `make serve` prints")
    visit.allow("403")


@pytest.mark.slow
def test_back_does_not_say_that_the_server_has_stopped(browser, served):
    cached = {"ignore_default_args": ["--disable-back-forward-cache"]}  # as readers have it
    with browser.browser_type.launch(executable_path=on_path(), **cached) as real:
        tab = real.new_page()
        tab.goto(served.replace("/?", "/book/art.html?"))
        press(tab, "Start Python")
        until(tab, "idle")
        tab.locator("a.right-next").click()
        tab.wait_for_url("**/art-stability.html")
        # Playwright's own calls lose track of a page that returns from that cache.
        said = []
        line = tab.context.new_cdp_session(tab)
        line.send("Runtime.evaluate", {"expression": "history.back()"})
        status = {"expression": "document.querySelector('.live-status')?.textContent"}
        for _ in range(50):
            time.sleep(0.1)
            with contextlib.suppress(Error):  # between the two pages
                said.append(line.send("Runtime.evaluate", status)["result"].get("value"))
        assert said[-1].startswith("Python was closed when you left")
        assert not [words for words in said if "stopped" in (words or "")]


def test_the_official_wheels_are_pinned_to_pyodides_own_hashes(site, visit):
    lock = json.loads((site / ".vendor" / PYODIDE / "pyodide-lock.json").read_text())
    published = {entry["file_name"]: entry["sha256"] for entry in lock["packages"].values()}
    assert {name: published[f"{name}-{TAG}"] for name in PYODIDE_ONLY} == PYODIDE_ONLY
