"""Prints the document in Chromium, again until its page numbers are right, and binds the PDF."""

import contextlib
import io
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, Page, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from . import PrintError
from .document import assemble, sections
from .heads import running_heads
from .site import Book, read

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome"]
MOST_PASSES = 5
READY = "document.fonts.ready.then(() => window.typeset?.() ?? [])"

# Copying Chromium's file adds a few objects, which pypdf takes for damage and warns of.
logging.getLogger("pypdf._writer").addFilter(lambda record: "trailer size" not in record.msg)


def on_path() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=on_path())
        except Error as error:
            raise PrintError(
                "Chromium could not be started. Install it (on Debian, `apt install chromium`), "
                f"or run `.venv/bin/playwright install chromium`.\n{error.message.splitlines()[0]}"
            ) from None
        with browser:
            yield browser


def load(context: BrowserContext, document: str, file: Path) -> Page:
    file.write_text(document, encoding="utf-8")
    tab, missing = context.new_page(), []
    tab.on("requestfailed", lambda request: missing.append(request.url))
    tab.emulate_media(media="print")
    tab.goto(file.resolve().as_uri(), timeout=300_000)
    problems = [] if missing else tab.evaluate(READY)
    if problems := [f"Could not load {address}" for address in missing] + problems:
        raise PrintError("\n".join(["The book was not printed.", *problems]))
    return tab


def as_pdf(tab: Page) -> PdfReader:
    return PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True, print_background=True)))


def anchor_pages(pdf: PdfReader) -> dict[str, int]:
    """Chromium records where the target of each link fell."""
    return {
        name.removeprefix("/"): (pdf.get_destination_page_number(place) or 0) + 1
        for name, place in pdf.named_destinations.items()
    }


def paginate(tab: Page) -> tuple[PdfReader, dict[str, int]]:
    """Writing in the page numbers can move a line, so print until they stay the same."""
    written: dict[str, int] = {}
    for _ in range(MOST_PASSES):
        pdf = as_pdf(tab)
        pages = anchor_pages(pdf)
        if pages == written:
            return pdf, pages
        tab.evaluate("pages => writePageNumbers(pages)", written := pages)
    raise PrintError(f"The page numbers were still changing after {MOST_PASSES} passes.")


def rename_fonts(pdf: PdfReader) -> None:
    """Chromium tags each file's font subsets alike, and a printer may take one for another."""
    resources: list[Any] = [page["/Resources"] for page in pdf.pages]
    for font in (f.get_object() for used in resources for f in used.get("/Font", {}).values()):
        inner = font["/DescendantFonts"][0].get_object()
        name = NameObject(f"/HEAD{font['/BaseFont'][5:]}")
        font[NameObject("/BaseFont")] = inner[NameObject("/BaseFont")] = name
        inner["/FontDescriptor"][NameObject("/FontName")] = name


def bind(book: Book, text: PdfReader, heads: PdfReader, pages: dict[str, int]) -> PdfWriter:
    rename_fonts(heads)
    pdf = PdfWriter(clone_from=text)
    for page, head in zip(pdf.pages, heads.pages, strict=True):
        page.merge_page(head)
        page.compress_content_streams()
    for chapter in book.chapters:
        start = pages[chapter.name] - 1
        mark = pdf.add_outline_item(title=chapter.heading, page_number=start, is_open=False)
        for section in sections(chapter):
            start = pages[section.anchor] - 1
            pdf.add_outline_item(title=section.text, page_number=start, parent=mark)
    pdf.add_metadata({"/Title": book.title, "/Author": book.author.removeprefix("By ")})
    pdf.compress_identical_objects()  # also drops the pages' uncompressed drafts
    return pdf


def print_book(context: BrowserContext, site: Path, target: Path) -> int:
    """Write the PDF, and return its number of pages. The site is only read."""
    book = read(site)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Beside the target, because a Chromium installed as a snap cannot read /tmp.
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        scratch = Path(folder)
        text, pages = paginate(load(context, assemble(book, site), scratch / "book.html"))
        heads = running_heads(book, pages, len(text.pages))
        pdf = bind(book, text, as_pdf(load(context, heads, scratch / "heads.html")), pages)
        pdf.write(scratch / "book.pdf")
        (scratch / "book.pdf").replace(target)
    return len(pdf.pages)
