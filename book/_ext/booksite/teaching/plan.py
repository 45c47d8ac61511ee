"""Turns a list of things to show in class, one for each chapter, into the table of weeks."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from ..practice import having
from ..study_plan import chapters, hours, row

logger = logging.getLogger(__name__)
PAGE = "book/teaching"


def always_rewrite(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The page depends on every chapter's exercises and headings."""
    return [PAGE] if PAGE in env.found_docs else []


def fill_in(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for place in having(doctree, "weekly-plan"):
        pages, shows = chapters(app.env), list(place.findall(nodes.paragraph))
        if len(shows) != len(pages):
            logger.warning("The plan needs one line for each chapter.", location=docname)
            continue
        body = nodes.tbody()
        for week, (page, show) in enumerate(zip(pages, shows, strict=True), start=1):
            stock = app.env.metadata[page]["stock"]
            reading, practice = map(hours, stock["minutes"])
            title = nodes.Text(app.env.titles[page].astext().partition(":")[0])
            link = make_refnode(app.builder, docname, page, "", title)
            body += row(
                str(week),
                nodes.inline("", "", link, nodes.Text(f", {reading}")),
                nodes.inline("", "", *show.children),
                f"{len(stock['quiz'])}\xa0questions, {len(stock['exercises'])}\xa0exercises, "
                + practice,
            )
        columns = (nodes.colspec(colwidth=1) for _ in range(4))
        head = nodes.thead("", row("Week", "Read", "Show in class", "Homework"))
        group = nodes.tgroup("", *columns, head, body, cols=4)
        place[:] = [nodes.table("", group, classes=["colwidths-auto"])]
