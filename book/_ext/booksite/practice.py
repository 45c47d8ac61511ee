"""Quizzes, and exercises with their grades and folded solutions. None of them needs a script."""

import random
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

MINUTES = {"warm-up": 5, "core": 15, "challenge": 30}  # an exercise's grade is its class
FINDING = "What you should find"  # a dropdown with this title is an answer, and not more detail


def having(doctree: nodes.Node, name: str) -> list[Any]:
    return [node for node in doctree.findall(nodes.Element) if name in node["classes"]]


def grade(exercise: nodes.Element) -> str | None:
    return next((name for name in MINUTES if name in exercise["classes"]), None)


class Quiz(SphinxDirective):
    """A question, then a definition list of options and their explanations, the right one first."""

    required_arguments, has_content = 1, True

    def run(self) -> list[nodes.Node]:
        (label,) = self.arguments
        quiz = nodes.container(classes=["quiz"], ids=[label])
        self.state.nested_parse(self.content, self.content_offset, quiz)
        options: Any = quiz.pop() if len(quiz) > 1 else nodes.Element()
        if options.tagname != "definition_list" or len(options) < 3:
            raise self.error("A quiz is a question, and a definition list of at least 3 options.")
        order = list(range(len(options)))
        random.Random(label).shuffle(order)
        for i in order:
            term, explanation = options[i].children
            explanation[0].insert(0, [nodes.strong(text="No." if i else "Yes."), nodes.Text(" ")])
            classes = ["option", "wrong" if i else "right"]
            choice = nodes.paragraph("", "", *term.children)
            quiz += nodes.container("", choice, *explanation.children, classes=classes)
        return [quiz]


def mark_findings(app: Sphinx, doctree: nodes.document) -> None:
    for node in doctree.findall(nodes.container):
        if node.get("design_component") == "dropdown" and node[0].astext() == FINDING:
            node["container_classes"] = [*node["container_classes"], "finding"]


def html(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def as_details(node: nodes.Element, classes: str, summary: list[Any], body: list[Any]) -> None:
    anchor = f' id="{node["ids"][0]}"' if node["ids"] else ""
    start = html(f'<details class="{classes}"{anchor}><summary>')
    node.parent.replace(node, [start, *summary, html("</summary>"), *body, html("</details>")])


def fold(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for exercise in having(doctree, "exercise"):
        if name := grade(exercise):
            exercise[0] += [nodes.Text(" "), nodes.inline(text=name, classes=["grade"])]
    if app.builder.format != "html":
        return
    for node in [*having(doctree, "exercise"), *having(doctree, "solution")]:
        # sphinx-exercise gives every body the same id, and a section with no heading.
        node[1:] = node[1].children
    for solution in having(doctree, "solution"):
        as_details(solution, "solution", [nodes.Text("Solution")], solution.children[1:])
    for hint in list(doctree.findall(nodes.hint)):
        as_details(hint, "exercise-hint", [nodes.Text("Hint")], hint.children)
    for option in having(doctree, "option"):
        as_details(option, " ".join(option["classes"]), option[0].children, option.children[1:])
