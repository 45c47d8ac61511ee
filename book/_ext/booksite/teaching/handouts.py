"""A page as a notebook for students, with no answers, or for instructors, with all of them."""

import ast
import re
from string import ascii_lowercase
from typing import Any

import nbformat
from bs4 import BeautifulSoup

from ..notebooks import as_notebook

ROOM = "\ue001"  # stands for a cell that the student writes in; no text contains it
CHECK = re.compile(r'^check\("(.+)", (\w+)\)', re.M)


def parse(markup: str) -> Any:
    return BeautifulSoup(markup, "html.parser")


def letter_the_quizzes(page: Any, explained: bool) -> None:
    """In the order of the site, with the letters of the PDF, so that a class can name them."""
    for number, quiz in enumerate(page.select(".quiz"), start=1):
        quiz.p.insert(0, parse(f"<strong>Question {number}.</strong> "))
        for letter, option in zip(ascii_lowercase, quiz.select(".option"), strict=False):
            choice = f"<p>({letter}) {option.summary.extract().decode_contents()}</p>"
            reason = f"<blockquote>{option.decode_contents()}</blockquote>" if explained else ""
            option.replace_with(parse(choice + reason))


def for_students(body: str, executed: Any, notebooks: set[str]) -> Any:
    page = parse(body)
    letter_the_quizzes(page, explained=False)
    for finding in page.select(".finding"):
        finding.extract()
    for solution in page.select(".solution"):
        solution.replace_with(parse(f"<p>{ROOM}</p>"))
    for last in page.select(".quiz:not(:has(+ .quiz))"):
        last.insert_after(parse(f"<p>{ROOM}</p>"))

    notebook, cells = as_notebook(str(page), executed, notebooks), []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
            continue
        for number, piece in enumerate(re.split(f"({ROOM})", cell.source)):
            text = "*Your answer, or your notes:*" if piece == ROOM else piece.strip()
            if text:
                cells.append(nbformat.v4.new_markdown_cell(text, id=f"{cell.id}-{number}"))
    notebook.cells = cells
    return notebook


def solved(code: str, page: Any) -> str:
    """A checked exercise's cell, with the printed solution in place of its empty function."""
    if not (check := CHECK.search(code)):
        return code
    label, function = check.groups()
    listings = page.find(id=label).find_next(class_="solution").select("pre")
    answers = [pre.get_text() for pre in listings if f"def {function}(" in pre.get_text()]
    if not answers:
        raise ValueError(f"The solution of {label} does not define {function}.")
    stub = next(part for part in ast.parse(code).body if getattr(part, "name", "") == function)
    lines = code.split("\n")
    lines[stub.lineno - 1 : stub.end_lineno] = [answers[0].strip()]
    return "\n".join(lines)


def for_instructors(body: str, executed: Any, notebooks: set[str]) -> Any:
    page = parse(body)
    letter_the_quizzes(page, explained=True)
    for fold in page.select(".finding, .solution"):  # each becomes an open box
        title = fold.summary
        fold.name, fold["class"] = "div", [*fold["class"], "admonition"]
        title.name, title["class"] = "p", ["admonition-title"]

    notebook = as_notebook(str(page), executed, notebooks)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = solved(cell.source, page)
    return notebook
