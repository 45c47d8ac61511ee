"""The page's type and weight, its folded code, phones, paper, and shared links."""

import base64
import gzip
import io
import json
import re
from types import SimpleNamespace
from urllib.parse import urlsplit

import nbformat
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from PIL import Image
from playwright.sync_api import expect

from booksite import fonts, sharing
from booksite.printing.site import read_chapter
from layout import PHONE, cut_off_formulas, scrolling, settle, unfold
from nnchapter.figures import style
from pages import CHAPTERS
from reading import code_in, press, run, run_page, until, write
from selection import slow_except


def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@pytest.mark.parametrize("name", slow_except(["art"], ["intro", *CHAPTERS]))
def test_a_first_load_is_under_a_megabyte_with_its_fonts(visit, site, name):
    asked = set()
    tab = visit(name, prepare=lambda context: context.on("request", lambda r: asked.add(r.url)))
    tab.wait_for_load_state("networkidle")
    files = [site / urlsplit(url).path[1:] for url in asked if url.startswith("http")]
    weight = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
    print(f"{name}: {weight / 1e6:.2f} MB")
    assert weight < 1e6
    loaded = "[...document.fonts].filter(font => font.status == 'loaded').map(font => font.family)"
    assert {"Book Serif", "Book Sans"} <= {*tab.evaluate(loaded)}


def test_the_icon_font_has_every_icon_that_a_page_shows(site):
    pages = "".join(file.read_text("utf-8") for file in (site / "html/book").glob("*.html"))
    assert {*re.findall(r"\bfa-([a-z-]+)", pages)} - {"solid", "lg"} == fonts.ICONS
    assert len(TTFont(io.BytesIO(base64.b64decode(fonts.icons()))).getGlyphOrder()) > len(
        fonts.ICONS
    )


def test_the_text_has_margins_a_short_line_and_the_figures_colours(visit):
    tab = visit("art-stability", viewport={"width": 1280, "height": 720})
    settle(tab)
    left, right = (tab.locator(f"#pst-{side}-sidebar") for side in ["primary", "secondary"])
    paragraphs = tab.locator("article section > section > p:visible")
    text, sidebar = paragraphs.first.bounding_box(), left.bounding_box()
    assert text["x"] - sidebar["x"] - sidebar["width"] >= 48
    assert right.bounding_box()["x"] - text["x"] - text["width"] >= 48
    plain = paragraphs.filter(has_not=tab.locator(".math")).all()
    lines = sum(p.bounding_box()["height"] for p in plain) / (18 * 1.6)
    assert 55 < sum(len(p.inner_text()) for p in plain) / lines < 80

    colour = "name => getComputedStyle(document.body).getPropertyValue(`--pst-color-${name}`)"
    page = [tab.evaluate(colour, name) for name in ["primary", "text-base", "text-muted"]]
    assert page == [style.BLUE, style.INK, style.MUTED]


def test_on_a_phone_the_drawer_closes_and_long_formulas_break(visit):
    tab = visit("art-stability", **PHONE)
    tab.locator(".secondary-toggle").tap()
    tab.get_by_role("dialog").get_by_role("link", name="The theorem").first.tap()
    expect(tab.get_by_role("dialog")).to_have_count(0)
    expect(tab.get_by_role("heading", name="2.3. The theorem")).to_be_in_viewport()

    tab.add_style_tag(content=".bd-article { font-size: 19px }")  # a reader's larger text
    unfold(tab)
    assert cut_off_formulas(tab) == []
    tab.add_style_tag(content="mjx-mo::after { content: none !important }")
    assert cut_off_formulas(tab)  # as they would be, if they could not break

    tab = visit("weight-decay", **PHONE)
    expect(tab.locator("[data-breaks]:not(.more)").first).to_be_visible()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["networks", "early-stopping"])
def test_a_formula_that_cannot_break_and_a_table_of_many_columns_fit_a_phone(visit, name):
    tab = visit(name, **PHONE)
    unfold(tab)
    assert scrolling(tab.locator("div.math > mjx-container, .pst-scrollable-table-container")) == []


@pytest.mark.slow
def test_a_drawing_is_printed_with_its_ink(visit):
    tab = visit("art")
    tab.locator(".pixels").evaluate(
        "grid => document.querySelector('article').replaceChildren(grid.closest('.explorable'))"
    )
    tab.add_style_tag(content=".explorable > :not(.drawing) { display: none !important }")
    paper = pypdfium2.PdfDocument(tab.pdf())[0].render(scale=96 / 72).to_pil().convert("L")
    squares = sum(paper.histogram()[:64]) / 30**2
    assert squares == pytest.approx(tab.locator(".ink").count(), rel=0.2)


def test_folded_code_can_be_edited_run_and_reset_and_hides_no_news(visit, served):
    tab = visit("art", served)
    cells = tab.locator(".cell:has(.code-fold)")
    box = cells.nth(cells.evaluate_all("all => all.findIndex(c => c.querySelector('.explorable'))"))
    label, editor = box.locator(".code-fold > summary"), box.get_by_role("textbox")
    expect(box.locator(".cell_input pre")).to_be_hidden()
    label.press("Enter")
    expect(box.locator(".cell_input pre")).to_contain_text("explore(")
    label.press("Enter")
    run_page(tab)
    expect(editor).to_be_hidden()

    expect(run(box, "1 / 0")).to_contain_text("ZeroDivisionError")
    label.click()
    expect(label).to_have_text("Code: it has an error")
    expect(box.locator(".traceback")).to_be_visible()
    press(tab, "Show me")
    expect(editor).to_be_focused()

    write(box, "6 * 7")
    tab.reload()
    expect(editor).to_be_visible()
    expect(label).to_have_text("Code: your version")
    expect(run(box)).to_have_text("42")
    press(box, "Reset cell")
    until(tab, "idle")
    expect(label).to_have_text("Code")
    assert "explore(" in code_in(box)
    expect(box.locator(".explorable").first).to_be_visible()


@pytest.mark.parametrize("name", ["art", "weight-decay"])
def test_folded_code_is_whole_in_the_notebook_and_the_printed_book(site, name):
    file = site / f"html/book/{name}.html"
    folded = [pre.text.strip() for pre in parsed(file).select(".code-fold pre")]
    notebook = nbformat.read(site / f"html/downloads/{name}.ipynb", 4)
    assert folded and {*folded} <= {cell.source.strip() for cell in notebook.cells}
    assert "<summary>Code" not in json.dumps(notebook)
    printed = read_chapter(file, "").body
    assert {*folded} <= {
        p.text.strip() for p in printed.select("pre") if not p.find_parent("details")
    }


def letters(text):
    return re.sub(r"[^a-zA-Z0-9]", "", text)


@pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_browser_prints_folds_whole_lines_and_every_figure(visit, request, live):
    server = request.getfixturevalue("served") if live else None
    tab = visit("weight-decay", server, color_scheme="dark")
    lines = "\n".join(tab.locator("article pre:not(.output *)").all_text_contents()).splitlines()
    hints = tab.locator(":is(.exercise-hint, .solution, .finding) p").evaluate_all(
        "all => all.map(p => p.firstChild.data?.slice(0, 25) ?? '')"
    )
    pictures = tab.locator("article figure img").count()
    if live:
        run_page(tab)
    pdf = pypdfium2.PdfDocument(tab.pdf(format="A5"))  # narrow, so that lines must wrap
    text = letters("".join(page.get_textpage().get_text_bounded() for page in pdf))
    assert hints and [line for line in lines + hints if letters(line) not in text] == []
    images = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    assert sum(len([*page.get_objects(images)]) for page in pdf) >= pictures
    expect(tab.locator("article details[open]")).to_have_count(0)
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")


def shared(markup):
    return {tag["property"]: tag["content"] for tag in markup.select("meta[property]")}


def test_a_shared_link_has_a_description_and_a_picture(site):
    files = [site / "html/index.html", *(site / f"html/book/{name}.html" for name in CHAPTERS)]
    tags = [
        shared(BeautifulSoup(f.read_text("utf-8").split("<body")[0], "html.parser")) for f in files
    ]
    assert len({found["og:description"] for found in tags}) == len(files)
    for file, found in zip(files, tags, strict=True):
        assert 50 < len(found["og:description"]) < 400 and "\\" not in found["og:description"]
        assert "://" in found["og:image"] or (file.parent / found["og:image"]).exists()
    with Image.open(site / "html" / sharing.PICTURE) as picture:
        assert picture.size == (*sharing.SIZE.values(),)


def test_with_the_sites_address_the_picture_has_a_full_one(monkeypatch):
    monkeypatch.setenv(sharing.ADDRESS_VARIABLE, "https://example.org/course")
    config = SimpleNamespace(html_baseurl="", html_title="Book")
    sharing.configure(None, config)
    markup = sharing.tags(config, 'A "title"', "1 < 2", "../", "book/pca.html")
    found = shared(BeautifulSoup(markup, "html.parser"))
    assert found["og:image"] == "https://example.org/course/_static/preview.png"
    assert found["og:url"] == "https://example.org/course/book/pca.html"
    assert (found["og:title"], found["og:description"]) == ('A "title"', "1 < 2")
