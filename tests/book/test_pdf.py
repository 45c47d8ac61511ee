"""The printed book, read back with PDFium and compared with the site that it came from.

The book is printed inside one test, because separate tests would each print it on their own worker.
"""

import json
import os
import re
import subprocess
import sys
import unicodedata

import pypdfium2
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pypdf import PdfReader

import pages
from booksite.printing import PrintError
from booksite.printing.document import html, typesetting
from booksite.printing.press import load, print_book
from booksite.vendor import MATHJAX

MM = 72 / 25.4
LEFT, RIGHT, BOTTOM, TOP = 25 * MM, 185 * MM, 25 * MM, 269 * MM


def letters(text):
    """Text without what typesetting changes: spaces, ligatures and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def phrase(element):
    """An element's longest stretch of words that no formula or markup breaks."""
    texts = (text for text in element.strings if not text.find_parent(class_="math"))
    return max(map(letters, texts), key=len, default="")


class Printed:
    """The PDF and the site. Pages count from 1."""

    def __init__(self, file, site):
        self.pdf, self.reader = pypdfium2.PdfDocument(file), PdfReader(file)
        self.sheets = dict(enumerate(self.pdf, start=1))
        self.layers = {n: sheet.get_textpage() for n, sheet in self.sheets.items()}
        self.text = {n: self.between(n, BOTTOM - 2, TOP + 2) for n in self.sheets}
        self.letters = {n: letters(text) for n, text in self.text.items()}
        image = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
        self.pictures = {n: list(sheet.get_objects(image)) for n, sheet in self.sheets.items()}
        self.folder = site / "book"
        self.site = {
            name: BeautifulSoup((self.folder / f"{name}.html").read_bytes(), "html.parser").article
            for name in pages.PAGES
        }
        self.openings = {
            mark.title: self.reader.get_destination_page_number(mark) + 1
            for mark in self.reader.outline
            if not isinstance(mark, list)
        }

    def between(self, page, bottom, top):
        return self.layers[page].get_text_bounded(bottom=bottom, top=top)

    def links(self, page):
        """Each link's annotation, and the text under it."""
        for annotation in self.reader.pages[page - 1].get("/Annots", []):
            link = annotation.get_object()
            left, bottom, right, top = map(float, link["/Rect"])
            yield link, self.layers[page].get_text_bounded(left, bottom + 3, right, top - 3).strip()

    def select(self, selector):
        return [element for page in self.site.values() for element in page.select(selector)]

    def holding(self, wanted):
        return [n for n, text in self.letters.items() if wanted in text]

    def appendix(self, title):
        start = self.openings[title]
        later = [page for page in self.openings.values() if page > start]
        return range(start, min(later, default=len(self.text) + 1))


def check_contents(book):
    entries = []
    for page in range(3, book.openings["Introduction"]):
        texts = [text for _, text in book.links(page) if text]
        titles = [text for text in texts if not text.isdigit()]
        entries += zip(titles, filter(str.isdigit, texts), strict=True)
    assert len(entries) == len(book.select("h1, h2")) + 4
    for title, page in entries:
        assert letters(title) in map(letters, lines(book, int(page))), (title, page)
    for title, page in book.openings.items():
        number, _, name = title.rpartition(". ")
        start = f"CHAPTER{number}" if number else letters(name)
        assert book.letters[page].startswith(start), f"{title} does not start a page"


def lines(book, page):
    """A page's lines, and for a chapter's first page its title as the contents give it."""
    titles = [title for title, start in book.openings.items() if start == page]
    found = [t for t in titles if letters(t.rpartition(". ")[2]) in book.letters[page]]
    return [*book.text[page].splitlines(), *found]


def check_running_heads(book):
    chapter, starts = "Contents", {page: title for title, page in book.openings.items()}
    for page in range(4, len(book.text) + 1):
        head, foot = book.between(page, TOP + 2, 900), book.between(page, 0, BOTTOM - 2)
        chapter = starts.get(page, chapter)
        if page in starts:
            assert (head, foot) == ("", str(page))
        elif page % 2:
            assert head.endswith(str(page))
        else:
            assert letters(head) == letters(f"{page} {chapter}")


def check_answers_are_at_the_back(book):
    findings = [box for box in book.select(".cell + .sd-dropdown") if follows_an_explorable(box)]
    hidden = {
        "Solutions": book.select("details.solution"),
        "Hints": book.select("details.exercise-hint"),
        "Answers to the quizzes": book.select(".quiz .option"),
        findings[0].summary.get_text().strip(): findings,
    }
    texts = (text for page in book.site.values() for text in page.strings)
    visible = letters(
        "".join(t for t in texts if t.find_parent("summary") or not t.find_parent("details"))
    )
    for title, boxes in hidden.items():
        appendix = book.appendix(title)
        printed = "".join(book.letters[n] for n in appendix)
        assert boxes
        for box in boxes:
            wanted = max(map(phrase, box.select("p")), key=len)
            assert wanted in printed, f"missing from {title}: {wanted}"
            # An answer may repeat a phrase of its chapter, but printing must add no copy.
            front = [n for n in book.holding(wanted) if n < min(map(book.openings.get, hidden))]
            assert len(front) <= visible.count(wanted), f"{title} leaks on {front}: {wanted}"


def follows_an_explorable(box):
    return box.find_previous_sibling().select_one(".explorable")


def check_quizzes(book):
    key = "".join(book.text[n] for n in book.appendix("Answers to the quizzes"))
    for number, name in enumerate(pages.CHAPTERS, start=1):
        for count, quiz in enumerate(book.site[name].select(".quiz"), start=1):
            label = f"Question {number}.{count}"
            page = next(text for text in book.text.values() if f"{label}." in text)
            question = page.partition(f"{label}.")[2].partition("Answer: page")[0]
            for letter, option in zip("abcdef", quiz.select(".option"), strict=False):
                assert f"({letter})" in question
                assert (f"{label}: ({letter})" in key) == ("right" in option["class"])


def check_page_references(book):
    """Each question names the page of its answer, which names the question's page in turn."""
    kinds = {"Exercise": ["Hint", "Solution"], "Question": ["Answer"], "Try it": ["find"]}
    kinds["Problem"] = ["Solution"]  # of the final exam
    count = 0
    for page in range(1, book.openings["Notation and glossary"]):
        for kind, words in kinds.items():
            for word in words:
                label = rf"^({kind} (?:\d+|[A-Z])(?:\.\d+)?)(?:\.| \()"
                pattern = rf"{label}(?:(?!{label}).)*?{word}: page (\d+)"
                for name, _, there in re.findall(pattern, book.text[page], re.DOTALL | re.M):
                    assert re.search(rf"{name}\b.*from page {page}\b", book.text[int(there)]), name
                    count += 1
    asked = book.select(".exercise-hint, details.solution, .quiz, .explorable")
    assert count == len(asked) - 1  # the first page's demonstration answers itself


def check_links(book):
    places, followed = book.reader.named_destinations, 0
    for number in book.text:
        for link, text in book.links(number):
            if "/Dest" not in link:
                assert link["/A"]["/URI"].startswith("http")
                continue
            there = book.reader.get_destination_page_number(places[link["/Dest"]]) + 1
            if named := re.search(r"(Theorem|Proposition|Fig\.) \d+\.\d+|\(\d+\.\d+\)", text):
                assert named[0] in book.text[there], (number, text)
                followed += 1
    assert followed > 100


def check_terms_are_on_the_pages_given(book):
    places = book.reader.named_destinations
    for name, page in book.site.items():
        for term in page.select("strong[id]"):
            if place := places.get(f"/{name}--{term['id']}"):
                number = book.reader.get_destination_page_number(place) + 1
                assert phrase(term) in book.letters[number], (term["id"], number)
    assert "/art--vigilance-defined-1" in places


def check_nothing_of_the_screen(book):
    placeholders = [phrase(element) for element in book.select(".verdict, .needs-python")]
    for wanted in set(placeholders):
        assert not book.holding(wanted)
    for page, text in book.text.items():
        reprs = r"<Explorable|<Figure|[HV]Box\(|interactive\(|object at 0x|\\\(|\\\[|page 000"
        assert not re.search(reprs, text), page


def check_margins(book):
    for page, layer in book.layers.items():
        # Letters only: a formula's stretched brace is far wider than the part of it that shows.
        assert not letters(layer.get_text_bounded(right=LEFT - 2)), page
        assert not letters(layer.get_text_bounded(left=RIGHT + 2)), page
        for left, bottom, right, top in (picture.get_bounds() for picture in book.pictures[page]):
            assert left > LEFT - 1 and right < RIGHT + 1 and bottom > BOTTOM - 1 and top < TOP + 1
    # Chromium shrinks every page if anything on one of them is too wide.
    widths = [p.get_bounds()[2] - p.get_bounds()[0] for n in book.text for p in book.pictures[n]]
    assert max(widths) == pytest.approx(120 * MM, abs=1)


def check_stills(book):
    whole = "".join(book.text.values())
    assert whole.count("Shown with") == len(book.select(".explorable"))
    for explorable in book.select(".explorable"):
        goal = letters(explorable.select_one(".goal b").next_sibling)
        (page,) = [n for n, t in book.letters.items() if re.search(rf"Tryit[A-Z]?\d+{goal}", t)]
        with Image.open(book.folder / explorable.img["src"]) as frame:
            wanted = frame.convert("RGB").tobytes()
        drawn = [p.get_bitmap().to_pil().convert("RGB").tobytes() for p in book.pictures[page]]
        assert drawn.count(wanted) == 1, goal
        settings = "".join(name + at for name, at in json.loads(explorable["data-start"]))
        assert f"Shownwith{letters(settings)}" in book.letters[page]


def check_page_breaks(book):
    headings = {letters(h.get_text()) for h in book.select("h2, h3, .admonition-title")}
    for page, text in book.text.items():
        assert letters(text.splitlines()[-1]) not in headings - {""}, page
        captions = re.findall(r"^Fig\. [\d.]+ [A-Z]|^Shown with", text, re.MULTILINE)
        captions += re.findall("Two models were trained", text)  # the exam's curves
        assert len(captions) == len(book.pictures[page]), page
    assert sum(len(book.pictures[page]) for page in book.text) == len(book.select("img"))


def check_glossary(book):
    whole = "".join(book.letters[n] for n in book.appendix("Notation and glossary"))
    russian = re.findall("[А-Яа-яё]+", book.site["notation"].get_text())
    assert russian
    assert all(word in whole for word in russian)


@pytest.fixture
def vendored(site, unavailable):
    """The built site, if it has its own copy of MathJax."""
    if not (site / "html/_static" / MATHJAX).exists():
        unavailable("npm is missing, so the site was built to load MathJax from a CDN.")
    return site / "html"


@pytest.mark.slow
def test_the_printed_book(vendored, browser, tmp_path):
    before, requests = set(vendored.rglob("*")), []
    with browser.new_context(offline=True) as context:
        context.on("request", lambda request: requests.append(request.url))
        print_book(context, vendored, tmp_path / "book.pdf")
    assert requests
    assert all(address.startswith("file:") for address in requests)
    assert set(vendored.rglob("*")) == before
    assert [file.name for file in tmp_path.iterdir()] == ["book.pdf"]

    book = Printed(tmp_path / "book.pdf", vendored)
    for check in CHECKS:
        check(book)


CHECKS = [function for name, function in globals().items() if name.startswith("check_")]


def test_a_fault_stops_the_printing_and_is_named(vendored, browser, tmp_path):
    mathjax = (vendored / "_static" / MATHJAX / "es5/tex-chtml.js").as_uri()

    def open_with(content):
        body = f'<article id="pca"><section id="pca--here">{content}</section></article>'
        document = html("A book", body, typesetting(mathjax))
        return load(context, document, tmp_path / "book.html")

    def formula(terms):
        return rf'<div class="math">\[{"x + " * terms} x\]</div>'

    faults = {
        '<img src="gone.png">': r"Could not load .*gone\.png",
        r'<div class="math">\[x^1^2\]</div>': "formula has an error.* in pca.html#here",
        formula(60): "too wide.* in pca.html#here",
        f"<p>{'m' * 100}</p>": "runs off the page, in pca.html#here",
    }
    with browser.new_context(offline=True) as context:
        for content, message in faults.items():
            with pytest.raises(PrintError, match=message):
                open_with(content)
        # One that is only a little too wide is shrunk to fit.
        width = open_with(formula(25)).locator("mjx-math").bounding_box()["width"]
        assert 150 < width * 25.4 / 96 <= 160


def test_with_no_browser_it_says_what_to_install(tmp_path):
    bare = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "booksite.printing", tmp_path, tmp_path / "book.pdf"],
        cwd=pages.ROOT / "book" / "_ext",
        env=os.environ | bare,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "playwright install chromium" in done.stderr
    assert "Traceback" not in done.stderr
