"""The built site in a real browser, with no kernel."""

import functools
import inspect
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import nnchapter as nn
from layout import PHONE, cut_off_formulas, scrolling, unfold
from pages import CHAPTERS, PAGES


@functools.cache
def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_formulas_render_and_the_page_fits_a_phone(visit, name):
    tab = visit(name, color_scheme="dark", **PHONE)
    unfold(tab)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert cut_off_formulas(tab) == []
    assert scrolling(tab.locator("div.math > mjx-container:not(.more)")) == []
    expect(tab.locator("article .math:not(:has(mjx-container))")).to_have_count(0)
    expect(tab.locator("mjx-merror, mjx-mtext[style*='red']")).to_have_count(0)
    tab.locator("article code").evaluate_all("all => all.forEach(code => code.remove())")
    prose = tab.locator("article p").all_text_contents()
    assert prose and not [text for text in prose if "$" in text or "`" in text or ":::" in text]


def check_nothing_is_cut_off(tab):
    unfold(tab)
    blocks = tab.locator("article pre, article div.math mjx-container")
    assert blocks.count() and scrolling(blocks) == []


def check_every_slider_changes_its_picture_by_keyboard(tab):
    boxes = tab.locator(".explorable[data-frames]").all()
    assert len(boxes) >= 2
    for box in boxes:
        picture = box.locator("img")
        expect(box.locator(".goal")).to_contain_text("Try it.")
        for slider in box.get_by_role("slider").all():
            start, seen = slider.input_value(), []
            for key in ("Home", "End"):
                slider.press(key)
                picture.scroll_into_view_if_needed()
                expect(box).not_to_have_attribute("data-picture", "waiting")
                picture.evaluate("image => image.decode()")
                seen.append((picture.screenshot(), slider.get_attribute("aria-valuetext")))
            assert seen[0][0] != seen[1][0] and seen[0][1] != seen[1][1]
            slider.fill(start)


@pytest.mark.parametrize("name", ["refresher", *CHAPTERS])
def test_on_a_laptop_the_sliders_work_and_nothing_is_cut_off(visit, name):
    tab = visit(name)  # once, since typesetting takes longer than the checks
    check_every_slider_changes_its_picture_by_keyboard(tab)
    check_nothing_is_cut_off(tab)


def test_frames_load_only_when_near_and_sliders_answer_to_touch(visit):
    tab = visit("art", **PHONE)
    loaded = (
        "performance.getEntriesByType('resource').filter(e => e.name.includes('_frames')).length"
    )
    assert tab.evaluate(loaded) <= 3  # the first box's picture and its neighbours, at most
    box = tab.locator(".explorable").nth(1)
    before = box.locator("img").get_attribute("src")
    box.get_by_role("slider").last.tap(position={"x": 3, "y": 20})
    expect(box.locator("img")).not_to_have_attribute("src", before)
    tab.wait_for_function(f"{loaded} >= 15")


@pytest.mark.parametrize("name", PAGES)
def test_no_link_is_broken(site, name):
    file = site / "html" / "book" / f"{name}.html"
    links = [tag.get("href") or tag["src"] for tag in parsed(file).select("[href], [src]")]
    assert links
    for link in links:
        if "://" not in link and not link.startswith("data:"):
            path, anchor = urldefrag(unquote(link))
            target = (file.parent / path.split("?")[0]).resolve() if path else file
            assert target.is_file(), link
            assert not anchor or parsed(target).find(id=anchor), link


@pytest.mark.parametrize("name", CHAPTERS)
def test_figures_have_captions(site, name):
    pictures = parsed(site / "html" / "book" / f"{name}.html").select("article img")
    assert pictures
    for picture in pictures:
        assert picture.find_parent(class_="explorable") or picture.find_parent("figure").figcaption


def test_the_book_shows_the_real_source(site):
    shown = parsed(site / "html/book/pca.html").get_text()
    assert inspect.getsource(nn.pca.principal_axes).strip() in shown
