"""Offers each page as a notebook in plain Markdown, which any Jupyter can show.

The prose is converted from the page's HTML, where Sphinx has already numbered the theorems,
resolved the references and included the listings.
"""

import hashlib
import re
import textwrap
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from markdownify import MarkdownConverter
from sphinx.application import Sphinx

from nnchapter._app.course_folder import NOTEBOOKS

from . import package

BREAK = "\ue000"  # stands for a code cell in the prose; no text contains it


class Prose(MarkdownConverter):
    def __init__(self, notebooks: set[str]) -> None:
        super().__init__(heading_style="ATX", code_language="python", bullets="-")
        self.notebooks = notebooks

    def convert_span(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"${formula(el)}$" if "math" in el.get("class", []) else text

    def convert_div(self, el: Any, text: str, parent_tags: Any) -> str:
        classes = el.get("class", [])
        if "cell" in classes:
            caption = el.find("figcaption")
            return f"\n\n{BREAK}{self.convert_soup(caption) if caption else ''}\n\n"
        if "math" in classes:
            number = el.find(class_="eqno")
            tag = f" \\tag{{{number.extract().get_text().strip('()')}}}" if number else ""
            return f"\n\n$${formula(el)}{tag}$$\n\n"
        if "admonition" in classes or "proof" in classes:
            return "\n\n" + textwrap.indent(text.strip(), "> ", lambda line: True) + "\n\n"
        return f"\n\n{text.strip()}\n\n"

    def convert_p(self, el: Any, text: str, parent_tags: Any) -> str:
        if "admonition-title" in el.get("class", []):
            text = f"**{text.strip()}**"
        # Jupyter would show the source's line breaks.
        return f"\n\n{' '.join(text.split())}\n\n"

    def convert_details(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"\n\n<details>\n{text.strip()}\n\n</details>\n\n"

    def convert_summary(self, el: Any, text: str, parent_tags: Any) -> str:
        # Markdown is not read inside a summary, though formulas are.
        text = re.sub("`(.*?)`", lambda code: f"<code>{escape(code[1])}</code>", text)
        return f"<summary>{' '.join(text.split())}</summary>\n\n"

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        page = el.get("href", "").partition(".html")[0]
        return f"[{text}]({page}.ipynb)" if page in self.notebooks else text


def formula(el: Any) -> str:
    """The TeX of a formula, on one line and without Sphinx's delimiters."""
    return " ".join(el.get_text().strip()[2:-2].split())


def as_notebook(body: str, executed: Any, notebooks: set[str]) -> Any:
    page = BeautifulSoup(body, "html.parser")
    for extra in page.select(
        ".headerlink, .toctree-wrapper, .cell_input, .explorable, .output, .web-only"
    ):
        extra.extract()
    first, *others = Prose(notebooks).convert_soup(page).split(BREAK)
    codes = [cell.source for cell in executed.cells if cell.cell_type == "code"]

    cells = [nbformat.v4.new_markdown_cell(first.strip())]
    for code, prose in zip(codes, others, strict=True):
        cells.append(nbformat.v4.new_code_cell(code))
        if prose.strip():
            cells.append(nbformat.v4.new_markdown_cell(prose.strip()))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # the default is random, and would make every build differ
    edition = hashlib.sha256("".join(cell.source for cell in cells).encode()).hexdigest()[:8]
    metadata = {"kernelspec": executed.metadata.kernelspec, "edition": edition}
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def notebook_pages(app: Sphinx) -> set[str]:
    return {doc for doc, metadata in app.env.metadata.items() if "kernelspec" in metadata}


def executed_page(app: Sphinx, name: str) -> Any:
    return nbformat.read(Path(app.outdir).parent / "jupyter_execute" / f"{name}.ipynb", 4)


def offer(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Write the page's notebook, and add it to the page's download menu."""
    pages = notebook_pages(app)
    if name not in pages:
        return
    executed = executed_page(app, name)
    notebook = as_notebook(context["body"], executed, {Path(page).name for page in pages})
    site, file = Path(app.outdir), f"{Path(name).name}.ipynb"
    for folder in (NOTEBOOKS, package.FOLDER):
        (site / folder).mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, site / NOTEBOOKS / file)  # for `nnchapter lab`, which has the package
    notebook.cells[:0] = package.installing_cells()
    nbformat.write(notebook, site / package.FOLDER / file)

    menu = next(item for item in context["header_buttons"] if item["label"] == "download-buttons")
    menu["buttons"][:0] = [
        {
            "type": "link",
            "url": context["pathto"](f"{package.FOLDER}/{target}", 1),
            "text": Path(target).suffix,
            "icon": f"fas fa-{icon}",
            "label": f"download-{label}",
            "tooltip": tooltip,
        }
        for target, icon, label, tooltip in [
            (file, "code", "notebook", "Download as a notebook"),
            (package.WHEEL, "box", "package", "Download the package that the notebook imports"),
        ]
    ]
