"""The final exam, sat in Chromium as a reader would sit it."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from sphinx.errors import ExtensionError

from booksite.exam import links_to

START = "2027-01-02T10:00:00.000Z"


@pytest.fixture(scope="module")
def problems(site):
    (file,) = (site / "html/_exam").glob("*.json")
    return json.loads(file.read_text(encoding="utf-8"))["problems"]


def record(tab):
    return tab.evaluate("JSON.parse(localStorage.nnchapter).pages.review")


def paper_on(tab, problems):
    expect(tab.locator(".exam-problem")).to_have_count(len(problems))
    _, ids = max(record(tab)["exam-papers"].items())
    return [next(v for v in variants if v["id"] in ids.split()) for variants in problems]


def button(tab, name):
    return tab.locator(".exam").get_by_role("button", name=name)


def type_answers(tab, replies):
    """From the focus onwards, with Tab. A reply is a text, an option's index, or None to skip."""
    for reply in replies:
        tab.keyboard.press("Tab")
        while not tab.evaluate("document.activeElement.matches('input')"):
            tab.keyboard.press("Tab")
        if isinstance(reply, str):
            tab.keyboard.type(reply)
            tab.keyboard.press("Enter")
        elif reply is not None:
            for key in ["Space", *["ArrowDown"] * reply]:
                tab.keyboard.press(key)


def reply(part, value):
    return int(value) if "options" in part else f"{float(f'{value:.3g}'):g}"


def test_the_exam_is_sat_by_keyboard_across_a_reload_and_then_retaken(visit, problems):
    requests = []
    tab = visit(
        "review",
        prepare=lambda context: context.on("request", lambda request: requests.append(request.url)),
        viewport={"width": 320, "height": 640},
        reduced_motion="reduce",
    )
    assert not [address for address in requests if "/_exam/" in address]
    button(tab, "Start").press("Enter")
    paper = paper_on(tab, problems)
    replies = [[reply(part, part["answer"]) for part in variant["parts"]] for variant in paper]
    value, message = paper[8]["parts"][0]["mistakes"][0]
    replies[8][0], replies[7][0] = reply(paper[8]["parts"][0], value), None
    replies = [each for problem in replies for each in problem]

    type_answers(tab, replies[:8])
    tab.reload()
    assert paper_on(tab, problems) == paper
    tab.locator(".exam-number > input").nth(5).focus()  # the eighth part
    type_answers(tab, replies[8:])
    expect(tab.locator(".exam .verdict, .exam .solution")).to_have_count(0)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    for key in ["Tab", "Enter"]:
        tab.keyboard.press(key)
    expect(tab.locator(":focus")).to_contain_text("You have left a blank in problem 8.")
    assert "exam" not in record(tab)
    for key in ["Tab", "Tab", "Enter"]:
        tab.keyboard.press(key)

    expect(tab.locator(":focus")).to_have_text("Your score: 13 of 15")
    assert list(record(tab)["exam"].values()) == ["13/15"]
    expect(tab.locator(".exam .verdict.wrong").nth(1)).to_contain_text(message)
    expect(tab.locator(".exam .solution[open]")).to_have_count(2)
    expect(tab.locator(".exam .solution[open] mjx-container").first).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    first = tab.locator(".exam-reread > li").first
    expect(first).to_have_text(re.compile(r"10\.\d\.1\sAIC and its relatives \(problems\s8,\s9\)"))

    tab.reload()  # the marked paper stays
    button(tab, "Try again, with new numbers").press("Enter")
    expect(button(tab, "Hand in")).to_be_visible()
    for old, new in zip(paper, paper_on(tab, problems), strict=True):
        assert all(
            a["answer"] != b["answer"] for a, b in zip(old["parts"], new["parts"], strict=True)
        )
    expect(tab.locator(".exam input:checked")).to_have_count(0)


NUMBERS = {
    "number": {
        **dict.fromkeys(["0.25", "0,25", ".25", "1/4", " 1 / 4 ", "¼", "2.5E-1", "0,250"], 0.25),
        **dict.fromkeys(["−3", "- 3", "–3", "-3.", "－３", "6/-2"], -3),
        **dict.fromkeys(["1 234,5", "1,234.5", "1.234,5", "1\u202f234.5"], 1234.5),
        **{"1e-3": 0.001, "1.000": 1, "1,000,000": 1e6, "+7": 7, " ": None},
        **dict.fromkeys(
            ["1 1/2", "1½", "1/0", "1/2/3", "two", ".", "1..2", "0x10", "2²"], "be read"
        ),
        **{"1,250": "1250 or 1.250", "-1,292": "-1292 or -1.292", "25%": "without %"},
    },
    "share": {"25%": 0.25, "25 %": 0.25, "1": 1, "25": "add %"},
    "whole": {"12": 12, "12.0": 12, "12.5": "whole number"},
}


def test_numbers_are_read_as_people_type_them(browser, site):
    tab = browser.new_page()
    tab.add_script_tag(path=site / "html/_static/exam-numbers.js")
    for kind, cases in NUMBERS.items():
        readings = tab.evaluate("([k, all]) => all.map((t) => readNumber(t, k))", [kind, [*cases]])
        for (typed, expected), reading in zip(cases.items(), readings, strict=True):
            if isinstance(expected, str):
                assert expected in reading.get("problem", ""), typed
            else:
                assert reading == ({} if expected is None else {"value": expected}), typed
    tab.close()


def stored(**kinds):
    kinds = {name.replace("_", "-"): kind for name, kind in kinds.items()}
    text = json.dumps(json.dumps({"format": 1, "pages": {"review": kinds}}))
    return lambda context: context.add_init_script(
        f"if (location.host) localStorage.nnchapter ??= {text}"
    )


@pytest.mark.slow
def test_a_new_edition_keeps_scores_and_marks_no_old_answer_against_new_numbers(visit, problems):
    old, ids = "2026-05-01T10:00:00.000Z", [variants[0]["id"] for variants in problems]
    ids[1] = "withdrawn"
    tab = visit(
        "review",
        prepare=stored(
            exam={old: "9/15"},
            exam_answers={old: "1,2"},
            exam_papers=dict.fromkeys([old, START], " ".join(ids)),
            exam_drafts={f"{START} {ids[0]} 1": "<b>7", f"{START} withdrawn 0": "8"},
        ),
    )
    fields = tab.locator(".exam-number > input")
    expect(tab.locator(".exam > .exam-status")).to_contain_text("other answers are kept: 2.")
    expect(fields.nth(0)).to_have_value("<b>7")
    expect(fields.nth(1)).to_have_value("")

    button(tab, "Hand in").click()
    expect(tab.locator(":focus")).to_contain_text("cannot be read in problem 1")
    button(tab, "Go to problem 1").click()
    expect(tab.locator(":focus")).to_have_attribute("aria-invalid", "true")
    tab.keyboard.press("Control+a")
    tab.keyboard.type(str(problems[0][0]["parts"][1]["answer"]))

    other = tab.context.new_page()
    other.goto(tab.url)
    other.locator(".exam fieldset input").nth(int(problems[0][0]["parts"][0]["answer"])).check()
    button(other, "Hand in").click()
    button(other, "Hand in anyway").click()
    expect(tab.get_by_role("heading", name="Your score: 1 of 15")).to_be_visible()
    assert record(tab)["exam"] == {old: "9/15", START: "1/15"}
    assert record(tab)["exam-drafts"] == {}
    button(tab, "Show the attempt of 1 May 2026").click()
    expect(tab.locator(".exam")).to_contain_text("only its score can be shown")
    expect(tab.locator(".exam-problem")).to_have_count(0)


def test_the_page_holds_one_paper_that_no_attempt_gets_and_the_search_does_not_find(site, problems):
    page = (site / "html/book/review.html").read_text(encoding="utf-8")
    assert page.count('<details class="solution">') == len(problems) == 15
    assert all(len(variants) == 12 for variants in problems)
    assert "A hospital wants to predict" in page
    assert "A hospital wants" not in (site / "html/passages.json").read_text(encoding="utf-8")
    for address, anchor in set(re.findall(r'<a href="([\w-]+\.html)#([\w-]+)">\d', page)):
        assert f'id="{anchor}"' in (site / "html/book" / address).read_text(encoding="utf-8")


def test_a_section_that_does_not_exist_fails_the_build():
    app = SimpleNamespace(env=SimpleNamespace(collect_relations=dict))
    with pytest.raises(ExtensionError, match="pca#gone"):
        links_to({"pca#gone"}, app, "book/review")
