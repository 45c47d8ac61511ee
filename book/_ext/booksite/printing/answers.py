"""Moves whatever the site folds away to the back of the book, with page references both ways."""

from collections.abc import Iterator
from html import escape
from string import ascii_lowercase
from typing import Any

from ..practice import FINDING
from .markup import page_of, parse, words
from .site import Chapter

PART = "Answers"


def entry(label: str, anchor: str, question: str, content: str) -> str:
    return (
        f'<div class="answer" id="{anchor}"><p class="answer-title"><b>{label}</b>'
        f'<span class="origin">from page {page_of(question)}</span></p>{content}</div>'
    )


def pointer(text: str) -> Any:
    return parse(f'<p class="pointer">{text}</p>')


def lettered(letter: str, content: str) -> str:
    return f'<div class="lettered"><div>({letter})</div><div>{content}</div></div>'


def take(details: Any) -> str:
    """Remove a folded box from its chapter, and return what it hid."""
    details.extract().summary.extract()
    return details.decode_contents()


def explorable_before(dropdown: Any) -> Any:
    previous = dropdown.find_previous_sibling()
    return previous and previous.select_one(".explorable")


def findings(chapter: Chapter) -> Iterator[str]:
    for count, dropdown in enumerate(chapter.body.select(".finding")):
        anchor = f"{chapter.name}--finding-{count}"
        note = pointer(f"{FINDING}: page {page_of(anchor)}.")
        if still := explorable_before(dropdown):
            label, question = still["data-label"], still["id"]
            still.append(note)
        else:
            heading = dropdown.find_previous(["h1", "h2", "h3"])
            label, question = escape(words(heading)), f"{anchor}-question"
            note.p["id"] = question
            dropdown.insert_before(note)
        yield entry(label, anchor, question, take(dropdown))


def quiz_answers(chapter: Chapter) -> Iterator[str]:
    for count, quiz in enumerate(chapter.body.select(".quiz"), start=1):
        label, anchor = f"Question {chapter.mark}.{count}", f"{quiz['id']}-answer"
        options, reasons, right = "", "", ""
        for letter, option in zip(ascii_lowercase, quiz.select(".option"), strict=False):
            if "right" in option["class"]:
                right = letter
            options += lettered(letter, option.summary.decode_contents())
            reasons += lettered(letter, take(option))
        quiz.p.insert(0, parse(f"<b>{label}.</b> "))
        quiz.append(parse(options))
        quiz.append(pointer(f"Answer: page {page_of(anchor)}."))
        yield entry(f"{label}: ({right})", anchor, quiz["id"], reasons)


def exercise_parts(chapter: Chapter, kind: str, selector: str) -> Iterator[str]:
    """A chapter's hints or its solutions."""
    for count, details in enumerate(chapter.body.select(selector)):
        exercise = details.find_previous(class_="exercise")
        # The starting code, and the pointer to the hint, belong inside the exercise's box.
        while (between := exercise.next_sibling) is not details:
            exercise.append(between)
        anchor = f"{chapter.name}--{kind.lower()}-{count}"
        if not exercise.select_one(".pointer"):
            exercise.append(pointer(""))
        exercise.select_one(".pointer").append(parse(f" {kind}: page {page_of(anchor)}."))
        title = parse(str(exercise.select_one(".admonition-title"))).p
        for grade in title.select(".grade"):
            grade.extract()
        yield entry(title.decode_contents(), anchor, exercise["id"], take(details))


def unfold(chapter: Chapter) -> None:
    """What is still folded is optional reading, and is printed where it stands."""
    for details in chapter.body.select("details"):
        summary = details.summary
        summary.name, summary["class"] = "p", "admonition-title"
        details.name, details["class"] = "div", "admonition optional"


def move_to_the_back(chapters: list[Chapter]) -> list[Chapter]:
    """Take the answers out of the chapters, and return the appendices that hold them."""
    # Hints come before solutions, and apart, so that reading one does not show the other.
    kinds = {
        "findings": (FINDING, [findings(c) for c in chapters]),
        "quiz-answers": ("Answers to the quizzes", [quiz_answers(c) for c in chapters]),
        "hints": ("Hints", [exercise_parts(c, "Hint", ".exercise-hint") for c in chapters]),
        "solutions": ("Solutions", [exercise_parts(c, "Solution", ".solution") for c in chapters]),
    }
    appendices = []
    for name, (title, entries) in kinds.items():
        sections = "".join(
            f'<h2 id="{name}--{chapter.name}">{escape(chapter.heading)}</h2>{content}'
            for chapter, content in zip(chapters, map("".join, entries), strict=True)
            if content
        )
        if sections:
            body = parse(f'<article class="answers"><h1>{escape(title)}</h1>{sections}</article>')
            appendices.append(Chapter(name, PART, "", title, body.article))
    for chapter in chapters:
        unfold(chapter)
    return appendices
