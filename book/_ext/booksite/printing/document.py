"""Assembles the book as one HTML document: title page, contents, chapters and answers."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

import matplotlib

from . import answers, stills
from .markup import page_of, parse, words
from .site import Book, Chapter

HERE = Path(__file__).parent
# Matplotlib's own fonts cover Greek and Cyrillic, and make the pages alike on every computer.
FONTS = {
    "Text": ["STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "STIXGeneralBolIta"],
    "Sans": [f"DejaVuSans{face}" for face in ["", "-Bold", "-Oblique", "-BoldOblique"]],
    "Code": [f"DejaVuSansMono{face}" for face in ["", "-Bold", "-Oblique", "-BoldOblique"]],
}
FACES = [(400, "normal"), (700, "normal"), (400, "italic"), (700, "italic")]
# A short listing stays in one piece, and a brief one also stays with its result.
MOST_LINES = {"short": 12, "brief": 3}
BOX_AND_STOP = r'<span class="(?:math|see)\b[^>]*>(?:[^<]|</?a\b)*</span>[,.;:?)]+'
ABOUT = """This is the printed edition of an interactive book. On its website every cell of code can
be edited and run, and each box marked <b>Try it</b> has sliders, or a ring to drag on its picture.
Here such a box shows one setting, and no ring. What you should find by moving them, the answers to
the quizzes, and the hints and solutions are at the back, and each question gives the page."""
LICENCE = "The text and figures are under CC BY 4.0, and the code under the MIT License."


@dataclass
class Heading:
    anchor: str
    text: str


def sections(chapter: Chapter) -> list[Heading]:
    return [Heading(h.get("id") or h.parent["id"], words(h)) for h in chapter.body.select("h2")]


def html(title: str, body: str, head: str = "") -> str:
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    fonts = "".join(
        f'@font-face {{ font-family: "Book {family}"; font-weight: {weight}; font-style: {style}; '
        f'src: url("{(folder / f"{file}.ttf").as_uri()}"); }}'
        for family, files in FONTS.items()
        for file, (weight, style) in zip(files, FACES, strict=True)
    )
    style = (HERE / "print.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">'
        f"<title>{escape(title)}</title>{head}<style>{fonts}{style}</style><body>{body}"
    )


def typesetting(mathjax: str) -> str:
    script = (HERE / "typeset.js").read_text(encoding="utf-8")
    return f'<script>{script}</script><script defer src="{mathjax}"></script>'


def title_pages(book: Book) -> str:
    parts = dict.fromkeys(chapter.part for chapter in book.chapters if chapter.number)
    return (
        f'<div class="title-page"><h1>{escape(book.title)}</h1>'
        f'<p class="parts">{"<br>".join(map(escape, parts))}</p><p>{escape(book.author)}</p></div>'
        f'<div class="imprint"><p>{ABOUT}</p><p>{escape(book.copyright)} {LICENCE}</p></div>'
    )


def contents(chapters: list[Chapter]) -> str:
    def line(kind: str, anchor: str, text: str) -> str:
        return f'<p class="{kind}"><a href="#{anchor}">{escape(text)}</a>{page_of(anchor)}</p>'

    lines, part = [], ""
    for chapter in chapters:
        if chapter.part != part:
            part = chapter.part
            lines.append(f'<p class="to-part">{escape(part)}</p>')
        lines.append(line("to-chapter", chapter.name, chapter.heading))
        # An appendix's sections only repeat the chapters' titles. Their links are kept, hidden,
        # because Chromium reports the page of an anchor only if something links to it.
        kind = "unlisted" if chapter.part == answers.PART else "to-section"
        lines += [line(kind, h.anchor, h.text) for h in sections(chapter)]
    return f'<nav class="contents"><h1>Contents</h1>{"".join(lines)}</nav>'


def lay_out(chapter: Chapter) -> str:
    body = chapter.body
    body["id"] = chapter.name
    if chapter.number:
        above = f"<span>Chapter {chapter.number}</span><span>{escape(chapter.part)}</span>"
        body.h1.insert_before(parse(f'<p class="above-title">{above}</p>'))
    for listing in body.select("pre"):
        lines = len(listing.get_text().splitlines())
        listing["class"] = [kind for kind, most in MOST_LINES.items() if lines <= most]
    # Chromium would break a line between a formula, or a page reference, and the comma after it.
    return re.sub(BOX_AND_STOP, r'<span class="unbroken">\g<0></span>', str(body))


def assemble(book: Book, site: Path) -> str:
    """The whole document. This adds the appendices of answers to the book's chapters."""
    for chapter in book.chapters:
        stills.freeze(chapter)
    book.chapters += answers.move_to_the_back(book.chapters)
    colours = (site.resolve() / "_static" / "pygments.css").as_uri()
    head = f'<link rel="stylesheet" href="{colours}">{typesetting(book.mathjax)}'
    pages = [title_pages(book), contents(book.chapters), *map(lay_out, book.chapters)]
    return html(book.title, "".join(pages), head)
