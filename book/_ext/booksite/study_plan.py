"""The table of chapters and times, which book/_static/study-plan.js fills with progress."""

import json
import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from .practice import MINUTES, grade, having, html

QUIZ_MINUTES = 2


class StudyPlan(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.container(classes=["study-plan"])]


def take_stock(app: Sphinx, doctree: nodes.document) -> None:
    """Note what a chapter holds, from its objectives, exercises and quizzes."""
    objectives = " ".join(node.astext() for node in having(doctree, "objectives"))
    if time := re.search(r"Time:\s+about\s+(\d+)", objectives):
        exercises, quizzes = having(doctree, "exercise"), having(doctree, "quiz")
        practice = sum(MINUTES[grade(exercise) or "core"] for exercise in exercises)
        app.env.metadata[app.env.docname]["stock"] = {
            "minutes": (int(time[1]), practice + QUIZ_MINUTES * len(quizzes)),
            "exercises": [exercise["label"] for exercise in exercises],
            "optional": [e["label"] for e in exercises if grade(e) == "challenge"],
            "quiz": [quiz["ids"][0] for quiz in quizzes],
        }


def chapters(env: BuildEnvironment) -> list[str]:
    """In the order of the book."""
    return [page for page in env.collect_relations() if "stock" in env.metadata[page]]


def short_title(env: BuildEnvironment, page: str) -> str:
    return f"{chapters(env).index(page) + 1}. {env.titles[page].astext().partition(':')[0]}"


def quarter_hours(minutes: int) -> int:
    return round(minutes / 15)


def hours(minutes: int) -> str:
    quarters = quarter_hours(minutes)
    return f"{quarters // 4 or ''}{['', '¼', '½', '¾'][quarters % 4]}\xa0h" if quarters else "–"


def row(*cells: str | nodes.Node) -> nodes.row:
    contents = (nodes.Text(cell) if isinstance(cell, str) else cell for cell in cells)
    return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", part)) for part in contents))


def fill_in(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for place in having(doctree, "study-plan"):
        stock = {page: app.env.metadata[page]["stock"] for page in chapters(app.env)}
        body = nodes.tbody()
        for page, held in stock.items():
            title = nodes.Text(short_title(app.env, page))
            body += row(
                make_refnode(app.builder, docname, page, "", title), *map(hours, held["minutes"])
            )
        columns_of_times = zip(*(held["minutes"] for held in stock.values()), strict=True)
        totals = (15 * sum(map(quarter_hours, times)) for times in columns_of_times)  # as shown
        body += row("The whole course", *map(hours, totals))
        columns = (nodes.colspec(colwidth=width) for width in (4, 1, 1))
        head = nodes.thead("", row("Chapter", "Reading", "Practice"))
        place += nodes.table(
            "", nodes.tgroup("", *columns, head, body, cols=3), classes=["colwidths-auto"]
        )
        data = json.dumps({page.rpartition("/")[2]: held for page, held in stock.items()})
        place += html(f'<script type="application/json">{data}</script>')
