"""The three archives for teachers: two sets of notebooks, and the figures.

Sphinx writes only the pages that have changed. So each page's share is kept beside the site when
it is written, and the archives are packed from those shares.
"""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from nnchapter._app.course_folder import PACKAGE

from .. import package
from ..notebooks import Prose, executed_page, notebook_pages
from . import handouts

FOLDER = f"{package.FOLDER}/teaching"
FIGURES = "figures"
SETS = {
    "student-notebooks": handouts.for_students,
    "instructor-notebooks": handouts.for_instructors,
}
OPENINGS = {
    "student-notebooks": "**Student notebook.** It has hints and checkers, but not the solutions "
    "or the answers to the quiz that the book's website has.",
    "instructor-notebooks": "**Instructor notebook.** It shows every answer, and each checked "
    "exercise's cell holds its solution.",
}
ADVICE = f"""\
**Run the next cell first.** It installs the book's package, `nnchapter`, from the file \
`{package.WHEEL}`, so keep that file beside this notebook. You need not edit the cell. Do not \
install the package by its name alone: that may be a stranger's.

In Colab, put that file in the Files pane first. There the cells run on Google's computers, and \
any file that you choose is sent to them."""
CREDIT = """\
The figures of "{title}", by {author}.

You may copy, change and publish them, in slides, notes or anything else, under
CC BY 4.0 (see LICENSE.txt). Give this credit, and say if you changed a figure:

    Figure from "{title}", (c) {year} {author},
    CC BY 4.0, https://creativecommons.org/licenses/by/4.0/

captions.md has each figure's caption, and a description for those who cannot
see it. SOURCES.md credits the data that the figures show.
"""


def share_of(app: Sphinx, name: str) -> Path:
    return Path(app.outdir).parent / ".teaching" / f"{name}.json"


def figures_in(body: str) -> list[dict[str, str]]:
    figures = []
    for figure in handouts.parse(body).select("figure:has(img):has(.caption-number)"):
        number = figure.select_one(".caption-number").get_text().split()[-1]
        picture = Path(figure.img["src"])
        caption = Prose(set()).convert_soup(figure.select_one(".caption-text"))
        figures.append(
            {
                "number": number,
                "file": f"fig-{number}-{figure['id'].removeprefix('fig-')}{picture.suffix}",
                "picture": picture.name,
                "caption": " ".join(caption.split()),
                "description": " ".join(figure.img["alt"].split()),
            }
        )
    return figures


def collect(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if name not in app.env.found_docs:
        return
    share: dict[str, Any] = {FIGURES: figures_in(context["body"])}
    if name in (pages := notebook_pages(app)):
        executed, names = executed_page(app, name), {Path(page).name for page in pages}
        share |= {kind: make(context["body"], executed, names) for kind, make in SETS.items()}
    share_of(app, name).parent.mkdir(parents=True, exist_ok=True)
    share_of(app, name).write_text(json.dumps(share), "utf-8")


def file_name(app: Sphinx, page: str) -> str:
    """A chapter's starts with its number, so that a folder lists the chapters in order."""
    number = app.env.toc_secnumbers.get(page, {}).get("")
    return f"{number[0]:02}-{Path(page).name}.ipynb" if number else f"{Path(page).name}.ipynb"


def notebook_set(app: Sphinx, shares: dict[str, Any], kind: str) -> dict[str, bytes]:
    pages = [page for page, share in shares.items() if kind in share]
    renamed = {f"{Path(page).name}.ipynb": file_name(app, page) for page in pages}
    files = {}
    for page in pages:
        notebook = nbformat.from_dict(shares[page][kind])
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                link = r"(?<=\]\()[\w-]+\.ipynb(?=\))"
                cell.source = re.sub(link, lambda old: renamed[old[0]], cell.source)
        advice, install = package.installing_cells()
        advice.source = f"{OPENINGS[kind]}\n\n{ADVICE}"
        if app.config.html_baseurl:  # then Colab can do without the file
            install.source = install.source.replace(package.UNKNOWN, app.config.html_baseurl)
        notebook.cells[:0] = [advice, install]
        files[file_name(app, page)] = nbformat.v4.writes(notebook).encode()
    return files


def figure_set(app: Sphinx, shares: dict[str, Any]) -> dict[str, bytes]:
    files, captions = {}, ["# Captions"]
    for page, share in shares.items():
        if share[FIGURES]:
            captions.append(f"## {app.env.titles[page].astext()}")
        for figure in share[FIGURES]:
            files[figure["file"]] = (Path(app.outdir) / "_images" / figure["picture"]).read_bytes()
            captions.append(
                "**Fig. {number}** ([{file}]({file})). {caption}\n\n"
                "*Description:* {description}".format_map(figure)
            )
    config = app.config
    credit = CREDIT.format(title=config.html_title, author=config.author, year=config.copyright)
    return files | {
        "captions.md": "\n\n".join(captions).encode() + b"\n",
        "README.txt": credit.encode(),
        "SOURCES.md": (PACKAGE / "datasets" / "SOURCES.md").read_bytes(),
    }


def publish(app: Sphinx, error: Exception | None) -> None:
    if error is not None or app.builder.format != "html":
        return
    pages = app.env.collect_relations()  # in the order of the book
    shares = {page: json.loads(share_of(app, page).read_bytes()) for page in pages}
    wheel = {package.WHEEL: package.wheel()}
    archives = {kind: notebook_set(app, shares, kind) | wheel for kind in SETS}
    archives[FIGURES] = figure_set(app, shares)
    folder = Path(app.outdir) / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    for name, files in archives.items():
        files["LICENSE.txt"] = package.LICENCE.read_bytes()
        inside = {f"{name}/{file}": content for file, content in files.items()}
        (folder / f"{name}.zip").write_bytes(package.zipped(inside, mode=0o644))
