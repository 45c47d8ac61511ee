"""Quizzes, progress and exercises, in the browser."""

import json
import re

from playwright.sync_api import expect

from pages import CHAPTERS
from reading import block_storage, cell, choose, code_in, exported, go, press, run, until

# Format 1, as readers have it. Every later edition must open this whole.
RELEASED = {
    "format": 1,
    "pages": {
        "art": {
            "edits": {"print(7 / 25 >= 0.28, 7 >= 0.28 * 25)": "print('привет')", "gone": "kept"},
            "exercises": {"ex-art-match": "checked", "ex-art-free": "ticked"},
            "quiz": {
                "quiz-art-reset": "first",
                "quiz-art-subset": "later",
                "quiz-art-winner": "missed",
            },
            "reading": {"chapter": "read"},
        }
    },
}


def first_row(tab):
    return tab.locator(".study-plan tbody tr").first


def test_a_quiz_explains_itself_and_the_plan_shows_what_is_done(visit):
    tab = visit("art")
    quiz = tab.locator("#quiz-art-reset")
    expect(tab.locator(".quiz .option p:visible, .solution p:visible")).to_have_count(0)
    quiz.get_by_text("It is wiped").press("Enter")
    expect(quiz.get_by_text("never discards a category")).to_be_visible()
    for right in tab.locator(".quiz .right summary").all():
        right.click()
    expect(tab.get_by_text("at the first try")).to_have_count(4)
    expect(quiz).to_contain_text("You found the answer")
    for tick in tab.locator(".exercise").get_by_role("checkbox").all()[1:]:
        tick.check()

    go(tab, "intro")
    expect(tab.locator(".study-plan tbody tr")).to_have_count(len(CHAPTERS) + 1)
    first_row(tab).get_by_role("checkbox").check()
    expect(first_row(tab)).to_contain_text("quiz 5/5, exercises 4/5")
    go(tab, "art")
    tab.locator(".exercise").get_by_role("checkbox").first.check()
    go(tab, "intro")
    expect(first_row(tab)).to_contain_text("done")
    expect(tab.locator(".study-plan")).to_contain_text("Next: 2.")


def test_an_exercise_is_diagnosed_and_then_recorded(visit, served):
    tab = visit("art", served)
    box, tick = tab.locator("#ex-art-match + .cell"), tab.locator("#ex-art-match input")
    press(box, "Write your answer")
    until(tab, "idle")
    expect(box.get_by_role("textbox")).to_be_focused()
    code = "def match(x, t):\n    return x @ t / {}.sum()\ncheck('ex-art-match', match)"
    expect(run(box, code.format("t"))).to_contain_text("divided the match by the template's size")
    expect(tick).not_to_be_checked()
    output = run(box, code.format("x") + "\nprint('after')")
    expect(output).to_have_text(re.compile(r"^Correct\..*after\s*$"))
    tab.reload()
    expect(tick).to_be_checked()
    expect(box.get_by_role("textbox")).to_contain_text("x @ t / x.sum()")
    expect(box.locator(".cell_output")).to_be_hidden()  # it says "Your turn"

    room = tab.locator("#ex-art-match + .cell + .scratch")
    press(room, "Try things out")
    expect(room.get_by_role("textbox")).to_be_focused()
    expect(run(room, "print(match(C, C))\nmatch = None")).to_have_text("1.0")
    later = tab.locator("#ex-art-search + .cell")
    for code in ("check('ex-art-match', match)", "v = check('ex-art-match', match);"):
        expect(run(later, code).locator(".verdict.right")).to_have_count(1)
    tab.reload()
    expect(room.get_by_role("textbox")).to_be_visible()
    assert code_in(room) == "print(match(C, C))\nmatch = None"
    assert tab.locator(".scratch").count() == tab.locator("div.exercise").count()


def test_work_moves_by_file_and_an_import_loses_nothing(visit):
    tab = visit("intro")
    choose(tab, "Import a file", "a.json", json.dumps(RELEASED).encode("utf-8-sig"))
    expect(first_row(tab)).to_contain_text("quiz 2/5, exercises 2/5")
    assert exported(tab) == RELEASED

    bad = [b"", b"\xff\x00", b"[]", b"null", b'{"format": 2, "pages": {}}', b" " * 5_000_001]
    pages = ['{"pca": {"reading": {"chapter": "read"}}, "art": 3}', '{"__proto__": {"edits": {}}}']
    bad += [f'{{"format": 1, "pages": {text}}}'.encode() for text in pages]
    for number, content in enumerate(bad):
        choose(tab, "Import a file", f"<b>{number}", content)
        expect(tab.locator(".study-plan")).to_contain_text(f"<b>{number} was not imported, because")
    assert exported(tab) == RELEASED

    (original, mine), _ = RELEASED["pages"]["art"]["edits"].items()
    art = {
        "edits": {original: "theirs"},
        "quiz": {"quiz-art-reset": "missed", "quiz-art-winner": "first"},
    }
    choose(
        tab, "Import a file", "b.json", json.dumps({"format": 1, "pages": {"art": art}}).encode()
    )
    expect(first_row(tab)).to_contain_text("quiz 3/5, exercises 2/5")
    go(tab, "art")
    expect(cell(tab, 9).get_by_role("textbox")).to_have_text("theirs")
    for text in (mine, "kept"):
        expect(tab.locator(".saved-edits")).to_contain_text(text)


def test_with_storage_blocked_quizzes_and_the_plan_still_work(visit):
    tab = visit("art", prepare=block_storage)
    tab.locator(".quiz .right summary").first.click()
    expect(tab.get_by_text("at the first try")).to_have_count(1)
    go(tab, "intro")
    first_row(tab).get_by_role("checkbox").check()
    expect(tab.locator(".study-plan")).to_contain_text("lasts only while this page is open")
    assert exported(tab)["pages"] == {"art": {"reading": {"chapter": "read"}}}
    visit.allow("blocked")  # the theme's own scripts do not expect it
    visit.allow("theme mode")
