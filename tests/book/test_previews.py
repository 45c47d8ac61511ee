"""The card that shows an equation, a theorem or a term beside a reference to it."""

import re

import pytest
from playwright.sync_api import expect

from pages import CHAPTERS, ROOT, source

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
THEOREM = "networks.html#thm-bias-variance"
IDS = "[...document.querySelectorAll('[id]')].map(({ id }) => id)"
PAUSE = 700  # milliseconds, well over the card's delay


def reference(tab, ending):
    link = tab.locator(f"article a.reference[href$='{ending}']:visible").first
    link.evaluate("link => link.scrollIntoView({ block: 'center', behavior: 'instant' })")
    return link


def arrive(tab, page):
    tab.wait_for_url(re.compile(page))
    tab.evaluate("MathJax.startup.promise")


def assert_beside(tab, card, link):
    box, word, window = card.bounding_box(), link.bounding_box(), tab.viewport_size
    gap = max(box["y"] - word["y"] - word["height"], word["y"] - box["y"] - box["height"])
    assert 0 <= gap < 12
    assert 0 <= box["x"] <= window["width"] - box["width"]
    assert 0 <= box["y"] <= window["height"] - box["height"]


def test_every_statement_and_figure_has_a_label_that_gets_a_card():
    script = (ROOT / "book/_static/previews.js").read_text("utf-8")
    kinds = re.findall(r"\w+", re.search(r"KINDS = \[(.*?)\]", script)[1])
    text = "".join(map(source, CHAPTERS))
    assert {*re.findall(r"\{(?:prf:ref|numref)\}`([a-z]+)", text)} < {*kinds}


def test_by_mouse_and_by_keyboard(visit):
    asked = []
    tab = visit("weight-decay", prepare=lambda c: c.on("request", lambda r: asked.append(r.url)))
    card, link = tab.locator(".preview"), reference(tab, THEOREM)
    assert len([address for address in asked if address.endswith(".html")]) == 1
    tab.evaluate("document.fonts.ready")
    ids, place = tab.evaluate(IDS), link.bounding_box()

    link.hover()
    expect(card).to_contain_text("Theorem 5.1")
    expect(card.locator("div.math mjx-container")).to_be_visible()
    assert_beside(tab, card, link)
    assert (tab.evaluate(IDS), link.bounding_box()) == (ids, place)
    card.hover()
    tab.wait_for_timeout(PAUSE)
    expect(card).to_be_visible()
    tab.mouse.move(2, 2)
    expect(card).to_have_count(0)

    link = reference(tab, "#term-Bias")
    link.focus()
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Tab")
    expect(card).to_contain_text("Смещение")
    tab.mouse.move(300, 2)
    tab.wait_for_timeout(PAUSE)
    tab.keyboard.press("Tab")
    expect(card.get_by_role("link").first).to_be_focused()
    tab.keyboard.press("Escape")
    tab.wait_for_timeout(PAUSE)
    expect(card).to_have_count(0)
    expect(link).to_be_focused()

    # A reference that a script adds later, in a fold, with the host out of reach.
    tab.context.set_offline(True)
    tab.locator("article h1").evaluate("""title => title.insertAdjacentHTML("afterend", `<details
        open><summary>Later</summary><a class="reference" href="#equation-eq-decay">here</a>
        <a class="reference" href="pca.html#equation-eq-svd">away</a></details>`)""")
    reference(tab, "#equation-eq-decay").hover()
    expect(card.locator(".eqno")).to_have_text("(6.2)")
    reference(tab, "#equation-eq-svd").hover()
    expect(card).to_contain_text("The preview did not load.")
    visit.allow("ERR_INTERNET_DISCONNECTED")
    tab.context.set_offline(False)
    reference(tab, "#equation-eq-svd").click()
    tab.wait_for_url(re.compile("pca.html#equation-eq-svd"), wait_until="commit")


@pytest.mark.slow
def test_by_touch_on_a_phone(visit):
    tab = visit("weight-decay", color_scheme="dark", **PHONE)
    card, address = tab.locator(".preview"), tab.url
    for ending in (THEOREM, "#prop-slope", "#term-Bias"):
        link = reference(tab, ending)
        link.tap()
        expect(card.locator(".preview-content")).to_be_visible()
        assert_beside(tab, card, link)
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
        clear_of_the_card = 500 if card.bounding_box()["y"] < link.bounding_box()["y"] else 100
        tab.touchscreen.tap(2, clear_of_the_card)
        expect(card).to_have_count(0)
    assert tab.url == address

    link.tap()
    card.get_by_role("link", name="Go to the glossary").tap()
    arrive(tab, "notation.html")
    expect(tab.locator("#term-Bias")).to_be_in_viewport()
    tab.locator("#term-Bias + dd a").last.tap()
    arrive(tab, "networks.html")
    expect(tab.locator("strong:target")).to_have_text("Bias")
    expect(tab.locator("strong:target")).to_be_in_viewport()
