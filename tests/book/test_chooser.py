"""The reader's own table, chosen in the page."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from reading import PATIENTLY, cell, choose, press, run_page, until
from selection import slow_in_the_browser
from workbooks import workbook

CODES = [
    "import nnchapter as nn\nfrom nnchapter.course import choose_table",
    'table = choose_table(nn.datasets.path("penguins"), "body_mass_g")',
    'print("Target:", table.target, len(table.X), table.names[:3], table.group_column)',
]
# The last chapter, cut down to these cells. The second keeps the chooser's place.
SHORTEN = f"""document.addEventListener("readystatechange", () => {{
  const codes = {json.dumps(CODES)};
  document.querySelector(".cell:has(.explorable)").remove();
  for (const [i, box] of document.querySelectorAll(".cell:has(.cell_input)").entries()) {{
    if (i >= codes.length) box.remove();
    else box.querySelector("pre").textContent = codes[i];
  }}
}}, {{ once: true }});"""
NAMES = ["$x^2$ and \\(y\\)", "<img src=x>", "Цена"]
WEIGHTS = [0 if i % 6 == 0 else 60 + 7 * i % 31 for i in range(60)]
ROWS = [[weight, 100 + i // 5, i * i % 47] for i, weight in enumerate(WEIGHTS)]
RUSSIAN = "\r\n".join(";".join(map(str, row)) for row in [NAMES, *ROWS]).encode("cp1251")
READ = f"Target: Цена 60 {NAMES[:1]} {NAMES[1]}"


@pytest.fixture
def chooser(visit):
    def start(server, script="", **options):
        tab = visit("your-data", server, lambda c: c.add_init_script(SHORTEN + script), **options)
        press(tab, "Start Python")
        until(tab, "idle")
        return tab

    return start


def says(tab, text):
    expect(tab.locator(".picker")).to_contain_text(text, **PATIENTLY)
    until(tab, "idle")


def menu(tab, name):
    return tab.get_by_role("combobox", name=name, exact=True)


def result(tab):
    run_page(tab)
    return cell(tab, 2).locator(".cell_output")


def stop(tab):
    """In the middle of a cell that does not heed an interrupt, so that Python is replaced."""
    box = cell(tab, 2).get_by_role("textbox")
    box.press("ControlOrMeta+End")
    box.press_sequentially("; import signal; signal.signal(2, signal.SIG_IGN); any(iter(int, 1))")
    box.press("Shift+Enter")
    expect(cell(tab, 2)).to_have_attribute("data-state", "running", **PATIENTLY)
    tab.wait_for_timeout(500)
    press(tab, "Stop")
    until(tab, "idle")


@slow_in_the_browser
def test_questions_are_answered_and_the_choice_outlasts_stop_and_a_reload(chooser, server):
    tab, sent = chooser(server), []
    tab.context.on("request", lambda request: sent.append(request))
    choose(tab, "Choose a file", "мой <b>.csv", RUSSIAN)
    says(tab, "cannot be read as utf-8")
    run_page(tab)
    expect(cell(tab, 1).locator(".traceback")).to_contain_text("Use the chooser above")
    tab.get_by_role("button", name="Цена").press("Enter")
    says(tab, "perhaps a gap")
    expect(tab.get_by_role("button", name="gaps")).to_be_focused()
    tab.keyboard.press("Enter")
    says(tab, "Choose the column to predict")
    expect(menu(tab, "Target")).to_be_focused()
    tab.keyboard.press("End")
    says(tab, "target='Цена'")
    menu(tab, NAMES[1]).select_option("group")
    says(tab, "kinds={'<img src=x>': 'group'}")
    expect(tab.locator(".picker .columns")).to_contain_text(NAMES[0])
    expect(tab.locator(".picker :is(img, mjx-container)")).to_have_count(0)
    expect(result(tab)).to_contain_text(READ)

    stop(tab)
    says(tab, "You chose мой <b>.csv")
    press(cell(tab, 2), "Reset cell")
    until(tab, "idle")
    expect(cell(tab, 2)).to_contain_text(READ)
    tab.reload()
    expect(tab.locator(".picker")).to_contain_text("You chose мой <b>.csv")
    expect(result(tab)).to_contain_text(READ)
    expect(menu(tab, NAMES[1])).to_have_value("group")
    assert "мой" not in tab.evaluate("JSON.stringify(localStorage)")
    sent = [request for request in sent if "/work" not in request.url]  # the record
    assert all(request.method == "GET" and "мой" not in request.url for request in sent)

    press(tab, "Forget my file")
    says(tab, "penguins.csv")
    expect(cell(tab, 2)).to_have_attribute("data-state", "stale")
    tab.reload()
    assert tab.evaluate("bookChoices.all()") == []


def test_a_wide_workbook_on_a_phone(chooser, served, tmp_path):
    names = [f"a long heading for column {j}" for j in range(120)]
    values = np.random.default_rng(0).normal(size=(15, 120)).round(2).tolist()
    book = workbook({"May": [["x", "y"], *np.eye(12, 2).tolist()], "June": [names, *values]})
    tab = chooser(served, viewport={"width": 375, "height": 700})
    choose(tab, "Choose a file", "months.xlsx", book)
    tab.get_by_role("button", name="June").click(**PATIENTLY)
    says(tab, "with 15 rows")
    menu(tab, "Target").select_option(index=1)
    menu(tab, "Columns").select_option(index=1)
    menu(tab, names[119]).select_option(index=5)
    says(tab, f"kinds={{'{names[119]}': 'ignore'}}")
    tab.get_by_role("textbox", name="Gap codes").press_sequentially(f"{values[0][0]}\n")
    says(tab, "with 14 rows")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.locator(".picker").evaluate("box => box.scrollWidth <= box.clientWidth")

    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(100_000_001)
    with tab.expect_file_chooser() as files:
        tab.get_by_role("button", name="Choose a file").click()
    said = []
    tab.once("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    files.value.set_files(tmp_path / "huge.csv")
    expect(result(tab)).to_contain_text(f"Target: {names[0]} 14")
    assert "over the limit of 100 MB" in said[0]

    tab.reload()
    press(tab, "Forget my file")  # with no Python
    expect(tab.locator(".kept-choice")).to_be_hidden()
    expect(result(tab)).to_contain_text("Target: body_mass_g")


def test_a_file_that_the_browser_cannot_store_is_asked_for_again(chooser, served):
    full = """{ const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...given) {
        if (this.name === "files") throw new DOMException("Full", "QuotaExceededError");
        return put.apply(this, given);
      }; }"""
    tab = chooser(served, full)
    choose(tab, "Choose a file", "mine.xlsx", workbook({"Data": [NAMES, *ROWS]}))
    says(tab, "could not store your choice")
    tab.reload()
    run_page(tab)
    expect(cell(tab, 1).locator(".traceback")).to_contain_text("could not keep mine.xlsx")
    expect(cell(tab, 2)).to_have_attribute("data-state", "blocked")


@pytest.mark.parametrize("name", ["your-data"])
def test_the_whole_chapter_runs_on_the_readers_file(visit, server, name):
    x = np.random.default_rng(0).uniform(-2, 2, 80).round(2)
    names, rows = ["cost in $ per $1k", "<b>цена</b>"], np.c_[x, (x**2).round(3)].tolist()
    tab = visit(name, server)
    press(tab, "Start Python")
    until(tab, "idle")
    choose(tab, "Choose a file", "mine.xlsx", workbook({"Data": [names, *rows]}))
    says(tab, "Choose the column to predict")
    menu(tab, "Target").select_option(names[1])
    run_page(tab)
    assert tab.locator(".traceback").all_inner_texts() == []
    expect(tab.locator("article")).to_contain_text(f"Target: {names[1]}")
