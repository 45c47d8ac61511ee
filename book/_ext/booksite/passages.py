"""Cuts each page into the passages that the search finds, and labels them in the page."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import Comment, NavigableString
from sphinx.application import Sphinx

from . import tex, vendor

INDEX = "passages.json"
HEADINGS = ["h1", "h2", "h3", "h4"]
BLOCKS = [*HEADINGS, "p", "tr", "dt", "pre"]
# A quiz's options are mostly false, and a result must not quote them as the book's word.
SKIPPED = {"option", "output", "toctree-wrapper", "study-plan", "headerlink", "grade", "label"}
SKIPPED |= {"recap", "mixed-practice"}  # copies of the chapters' own passages
SKIPPED |= {"defined-in"}  # or every entry of the glossary would match "section"
# The kind of a passage, by the class of what holds it. search/finder.js weighs each kind.
KINDS = {
    "solution": "Solution",
    "exercise-hint": "Hint",
    "finding": "Answer",
    "exercise": "Exercise",
    "quiz": "Quiz",
    "citation": "Reference",
    "glossary": "Glossary",
    "py": "Package",
}


def classes(element: Any) -> list[str]:
    return list(element.get("class", []))


def words(element: Any) -> str:
    """What a reader sees there, on one line."""

    def pieces(node: Any) -> Iterator[str]:
        if isinstance(node, NavigableString):
            yield "" if isinstance(node, Comment) else node
        elif node.has_attr("data-text"):
            yield node["data-text"]
        elif SKIPPED.isdisjoint(classes(node)):
            for child in node.children:
                yield from pieces(child)
            yield " · " if node.name == "td" and node.get_text().strip() else ""

    return re.sub(r"[ \n]+", " ", "".join(pieces(element))).strip(" ·")


def spell_out_formulas(page: BeautifulSoup) -> None:
    for formula in page.find_all(class_="math"):
        source = "".join(formula.find_all(string=True, recursive=False)).strip()[2:-2]
        number = "".join(f" {words(own)}" for own in formula.find_all(class_="eqno"))
        formula["data-text"] = tex.as_text(source) + number


def blocks(element: Any) -> Iterator[Any]:
    for child in element.find_all(recursive=False):
        names = classes(child)
        if child.name in BLOCKS or {"math", "cell_input", "goal"} & {*names}:
            yield child
        elif "output" in names:
            yield from child.find_all(class_="goal")
        elif child.name != "thead" and SKIPPED.isdisjoint(names):
            yield from blocks(child)


def kind_of(block: Any) -> str:
    around = [name for holder in [block, *block.parents] for name in classes(holder)]
    if named := [kind for name, kind in KINDS.items() if name in around]:
        return named[0]
    if block.name == "tr" and words(block.find_parent("table").tr.find()) == "Symbol":
        return "Symbol"
    if block.name in HEADINGS:
        return "Chapter" if block.name == "h1" else "Section"
    return "Code" if block.name == "pre" or "cell_input" in around else ""


def name_of(block: Any, kind: str) -> str:
    """What the passage introduces or defines, which counts for more than a mention."""
    if kind == "Symbol":
        return re.sub(r" \(\w+\)", "", words(block.td))  # without the names of Greek letters
    if block.name == "dt":
        return words(block.find(class_="sig-name") or block)
    if block.name in HEADINGS or "admonition-title" in classes(block):
        return re.sub(r"^[\d.]+ ", "", words(block))
    return " ".join(words(term) for term in block.find_all("strong"))


def section_of(block: Any) -> str:
    """The nearest heading, or in the package's reference the class or function."""
    if entries := block.find_parents("dl", class_="py"):
        return words(entries[-1].find(class_="sig-name"))
    headings = (holder.find(HEADINGS, recursive=False) for holder in block.find_parents("section"))
    return words(next(filter(None, headings)))


def passages(page: BeautifulSoup) -> Iterator[dict[str, str]]:
    """Each is labelled after its text, so that a link to it outlasts changes elsewhere."""
    labels = set()
    for block in blocks(page):
        kind, text = kind_of(block), words(block.find("pre") or block)
        if kind == "Glossary":
            if block.name != "dt":
                continue
            text = f"{text}. {words(block.find_next_sibling('dd'))}"
        if not text:
            continue
        label = hashlib.sha256(text.encode()).hexdigest()[:6]
        while label in labels:
            label += "0"
        labels.add(label)
        block["data-passage"] = label
        section, name = section_of(block), name_of(block, kind)
        yield {"label": label, "section": section, "kind": kind, "name": name, "text": text}


def kept(app: Sphinx, name: str) -> Path:
    """A build writes only the pages that have changed, so each one's passages are kept."""
    return Path(app.doctreedir) / f"{name}.passages.json"


def replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]


def label(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    static = f"{context['pathto']('_static', 1)}/"
    context["search_library"] = vendor.address(app, vendor.SEARCH, "dist/es/index.js", static)
    context["search_index"] = context["pathto"](INDEX, 1)
    if tree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    spell_out_formulas(page)
    address = app.builder.get_target_uri(name)
    found = {"address": address, "title": words(page.h1), "passages": [*passages(page)]}
    kept(app, name).write_text(json.dumps(found, ensure_ascii=False), encoding="utf-8")
    context["body"], context["parsed_body"] = str(page), page


def publish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        pages = [kept(app, name).read_text("utf-8") for name in app.env.collect_relations()]
        (Path(app.outdir) / INDEX).write_text(f"[{','.join(pages)}]", encoding="utf-8")
