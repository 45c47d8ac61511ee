"""Reads the built site's pages, and makes their links and pictures work in a single document."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from . import PrintError
from .markup import page_of, parse, words

FOR_THE_SCREEN = [
    "headerlink",
    "needs-python",
    "picker",
    "sd-summary-state-marker",
    "toctree-wrapper",
    "verdict",
    "web-only",
]


@dataclass
class Chapter:
    name: str  # its anchor, and the prefix of every anchor inside it
    part: str
    number: str  # empty for the introduction and the reference pages
    title: str
    body: Any

    @property
    def mark(self) -> str:
        """What the numbers of its questions and stills start with."""
        return self.number or self.name[0].upper()

    @property
    def heading(self) -> str:
        return f"{self.number}. {self.title}" if self.number else self.title


@dataclass
class Book:
    title: str
    author: str
    copyright: str
    mathjax: str
    chapters: list[Chapter]


def read(site: Path) -> Book:
    """The pages that the site's sidebar lists, in its order."""
    if not (site / "index.html").exists():
        raise PrintError(f"There is no built site in {site}. Run `make site` first.")
    redirect = parse((site / "index.html").read_text(encoding="utf-8")).meta["content"]
    home = site.resolve() / redirect.partition("url=")[2]
    front = parse(home.read_text(encoding="utf-8"))
    chapters = [read_chapter(home, "")]
    for caption in front.select(".bd-docs-nav .caption"):
        for link in caption.find_next_sibling("ul").select(".toctree-l1 > a"):
            chapters.append(read_chapter(home.parent / link["href"], words(caption)))
    # A page without formulas may not load MathJax, so ask one that has some.
    pages = (home.with_stem(c.name) for c in chapters if c.body.select_one(".math"))
    script = parse(next(pages).read_text(encoding="utf-8")).select_one("script[src*=mathjax]")
    book = Book(
        title=chapters[0].title,
        author=words(front.select_one(".component-author")),
        copyright=words(front.select_one(".copyright")),
        mathjax=urljoin(home.as_uri(), script["src"]),
        chapters=chapters,
    )
    chapters[0].title = "Introduction"  # the title page has taken its heading
    chapters[0].body.h1.string = chapters[0].title
    join_links(chapters)
    return book


def read_chapter(file: Path, part: str) -> Chapter:
    body = parse(file.read_text(encoding="utf-8")).find("article", class_="bd-article")
    for extra in [*body.find_all(class_=FOR_THE_SCREEN), *body.find_all(["script", "button"])]:
        extra.extract()
    for fold in body.select(".code-fold"):
        fold.replace_with(fold.div)
    for output in body.select(".cell_output"):
        if not words(output) and not output.img:
            output.extract()
    for picture in body.select("img"):
        picture["src"] = urljoin(file.as_uri(), picture["src"])
        del picture["loading"]
    for element in body.find_all(id=True):
        element["id"] = f"{file.stem}--{element['id']}"
    number = body.h1.select_one(".section-number")
    digits = words(number.extract()).rstrip(".") if number else ""
    return Chapter(file.stem, part, digits, words(body.h1), body)


def join_links(chapters: list[Chapter]) -> None:
    anchors = {chapter.name for chapter in chapters}
    anchors |= {element["id"] for chapter in chapters for element in chapter.body.find_all(id=True)}
    for chapter in chapters:
        for link in chapter.body.select("a[href]"):
            address = urlsplit(link["href"])
            if address.scheme:
                continue
            name = Path(address.path).stem or chapter.name
            anchor = f"{name}--{unquote(address.fragment)}" if address.fragment else name
            if anchor not in anchors:  # a download, or something else that only the site has
                link.unwrap()
                continue
            link["href"] = f"#{anchor}"
            # On paper "Theorem 2.1" can be found, but "the previous chapter" needs its page.
            if link.select_one(".std-doc, .std-ref"):
                link.insert_after(parse(f'<span class="see">[p.\xa0{page_of(anchor)}]</span>'))
