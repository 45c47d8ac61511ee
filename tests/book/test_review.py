"""The review page: summaries from the chapters, mixed practice over days, and mastery."""

import io
import json
import re
from datetime import datetime, timedelta

from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from pages import CHAPTERS
from reading import exported, go

START = datetime(2027, 1, 30, 12)


def built(site, name):
    return BeautifulSoup((site / f"html/book/{name}.html").read_text("utf-8"), "html.parser")


def tex(formula):
    """Without spaces or punctuation."""
    return re.sub(r"[\s,.]", "", "".join(formula.find_all(string=True, recursive=False)))


def with_record(**pages):
    def prepare(context):
        text = json.dumps({"format": 1, "pages": pages})
        context.add_init_script(f"if (location.host) localStorage.nnchapter ??= {json.dumps(text)}")
        context.clock.set_fixed_time(START)

    return prepare


def days_later(tab, days):
    tab.context.clock.set_fixed_time(START + timedelta(days))
    tab.reload()


def status(tab):
    return tab.locator(".mixed-practice [role=status]")


def sit_a_round(tab, missing=()):
    """By keyboard. Returns the questions' labels, each with its options in the order shown."""
    asked, place = {}, tab.locator(".mixed-practice")
    place.get_by_role("button").press("Enter")
    while place.locator(".quiz").count():
        expect(status(tab)).to_be_focused()
        label = place.locator(".quiz").get_attribute("id")
        asked[label] = place.locator(".option > summary").all_inner_texts()
        if label in missing:
            place.locator(".wrong summary").first.press("Enter")
            expect(place.get_by_role("button")).to_be_hidden()
        place.locator(".right summary").press("Enter")
        place.get_by_role("button").press("Enter")
    return asked


def test_the_summaries_formulas_and_questions_are_the_chapters_own(site):
    review = built(site, "review")
    recaps, banks = review.select(".recap"), review.select(".mixed-practice template")
    for name, recap, bank in zip(CHAPTERS, recaps, banks, strict=True):
        chapter = built(site, name)
        assert recap.h3.a["href"] == f"{name}.html"
        points = [point.get_text() for point in chapter.select("#summary li")]
        assert points and [point.get_text() for point in recap.select("li")] == points
        assert recap.select(".key-formula")
        for key in recap.select(".key-formula"):
            page, _, anchor = key.a["href"].partition("#")
            original = chapter.find(id=anchor)
            assert page == f"{name}.html" and key.a.get_text() in original.get_text()
            assert tex(original) == tex(key.select_one("div.math"))
        labels = [[quiz["id"] for quiz in holder.select(".quiz")] for holder in (bank, chapter)]
        assert labels[0] == labels[1]
    # A copy's references must lead back to its chapter.
    for link in review.select(".recap a, template a"):
        page, _, anchor = link["href"].partition(".html#")
        assert not link["href"].startswith("#") and (
            not anchor or built(site, page).find(id=anchor)
        )


def test_missed_questions_come_first_and_known_ones_rest_longer(visit):
    tab = visit("review", prepare=with_record(art={"reading": {"chapter": "read"}}))
    expect(status(tab)).to_have_text("Waiting for you: 5 new.")
    first = sit_a_round(tab, missing=["quiz-art-reset"])
    expect(status(tab)).to_contain_text("4 of 5 right at the first try. Look again at 1. ART-1.")
    assert [*sit_a_round(tab)] == ["quiz-art-reset"]
    expect(status(tab)).to_contain_text("Nothing is due until 31 January.")

    days_later(tab, 3)
    expect(status(tab)).to_have_text("Waiting for you: 1 missed, 4 due again.")
    second = sit_a_round(tab)
    assert next(iter(second)) == "quiz-art-reset"
    assert second != first  # five questions keep their options' order once in a million times
    days_later(tab, 6)
    expect(status(tab)).to_have_text("Waiting for you: 1 due again.")
    days_later(tab, 10)
    expect(status(tab)).to_have_text("Waiting for you: 5 due again.")

    tab.get_by_label("Questions from").select_option("the whole book")
    mixed = [*sit_a_round(tab)]
    assert [label in first for label in mixed] == [True] * 5 + [False] * 5


def test_clicking_every_option_is_not_mastery_and_a_retake_on_another_day_is(visit):
    tab = visit("art", prepare=with_record())
    for quiz in tab.locator(".quiz").all():
        for option in [*quiz.locator(".wrong summary").all(), quiz.locator(".right summary")]:
            option.click()
    for tick in tab.locator(".exercise:not(.challenge)").get_by_role("checkbox").all():
        tick.check()
    tab.get_by_role("link", name="Retake this quiz").click()
    assert len(sit_a_round(tab)) == 5  # all right, but the answers were seen today

    go(tab, "intro")
    plan = tab.locator(".study-plan")
    expect(plan.locator("tbody tr").first).to_contain_text("✓ done0/5 at first try.")
    expect(plan).to_contain_text("1 done, 0 mastered")
    days_later(tab, 1)
    expect(plan).to_contain_text("Questions due for practice: 5.")
    plan.get_by_role("link", name="Retake").click()
    sit_a_round(tab)

    days_later(tab, 2)
    go(tab, "art")
    tab.locator(".quiz .wrong summary").first.click()  # only to read it
    go(tab, "intro")
    expect(plan.locator("tbody tr").first).to_contain_text("★ mastered")
    expect(plan).to_contain_text("1 done, 1 mastered")
    tries = exported(tab)["pages"]["art"]["tries"]
    assert {day: result for day, result in tries.items() if "art-reset" in day} == {
        "quiz-art-reset 2027-01-30": "later",
        "quiz-art-reset 2027-01-31": "first",
    }


def test_answers_from_before_tries_had_dates_are_practised(visit):
    quiz = {"quiz-art-reset": "first", "quiz-art-subset": "later", "quiz-art-winner": "missed"}
    tab = visit("review", prepare=with_record(art={"quiz": quiz}))
    expect(status(tab)).to_have_text("Waiting for you: 2 missed, 1 due again, 2 new.")
    assert {*list(sit_a_round(tab))[:2]} == {"quiz-art-subset", "quiz-art-winner"}


def test_the_summaries_print_alone_on_a_few_pages(visit):
    tab = visit("review")
    tab.evaluate("void (window.print = () => {})")  # no dialogue
    tab.get_by_role("button", name="Print the summaries").click()
    sheets = PdfReader(io.BytesIO(tab.pdf(format="A4"))).pages
    text = " ".join(" ".join(sheet.extract_text().split()) for sheet in sheets)
    assert len(sheets) <= 7
    assert "1. ART-1" in text and "13. From a table" in text
    assert "Mixed practice" not in text and "Final exam" not in text
