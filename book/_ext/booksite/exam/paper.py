"""The problems in their order, as HTML: data for exam.js, and one paper to print."""

import hashlib
import json
import re
from html import escape
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from . import curves, honesty, judging, patterns, training
from .problem import Choice, Number, Problem, g

PROBLEMS = [
    patterns.one_presentation,
    patterns.overlap_or_mean,
    patterns.two_columns,
    training.slow_weight,
    curves.two_runs,
    training.more_members,
    honesty.find_the_leak,
    judging.without_refitting,
    judging.two_sizes,
    training.one_gradient,
    training.stopped_classifiers,
    judging.costly_mistakes,
    training.more_weights_than_rows,
    honesty.which_estimate,
    judging.is_it_better,
]


def listing(code: str) -> str:
    lines = enumerate(escape(code).splitlines(), start=1)
    numbered = "\n".join(f'<span class="linenos">{n} </span>{line}' for n, line in lines)
    block = f'<div class="highlight"><pre tabindex="0">{numbered}</pre></div>'
    return f'<div class="highlight-python">{block}</div>'


def formula(tex: str) -> str:
    return rf'<span class="math notranslate nohighlight">\({escape(tex)}\)</span>'


MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin)
MARKDOWN.add_render_rule("math_inline", lambda _, tokens, i, *rest: formula(tokens[i].content))
MARKDOWN.add_render_rule("fence", lambda _, tokens, i, *rest: listing(tokens[i].content))
MARKDOWN.add_render_rule("table_open", lambda *_: '<table class="table">')


def blocks(text: str) -> str:
    return MARKDOWN.render(re.sub(r"(?m)^ +", "", text))


def inline(text: str) -> str:
    return MARKDOWN.renderInline(" ".join(text.split()))


def part_as_data(part: Number | Choice, label: str) -> dict[str, Any]:
    data = {
        "question": label + inline(part.question),
        # Last digits differ between processors, and must not make a new edition of a variant.
        "answer": float(f"{part.answer:.6g}"),
        "mistakes": [[float(f"{value:.6g}"), inline(say)] for say, value in part.mistakes.items()],
        "reread": part.reread,
    }
    if isinstance(part, Choice):
        options = [inline(option) for option in part.options]
        return data | {"options": options, "tolerance": 0, "shown": options[part.answer]}
    shown = g(part.answer).replace("-", "−")
    return data | {"kind": part.kind, "tolerance": part.tolerance, "shown": shown}


def as_data(problem: Problem) -> dict[str, Any]:
    """Its `id` changes with whatever is asked or right, and readers' answers are filed under it."""
    labels = [f"<b>({letter})</b> " for letter in "ab"] if len(problem.parts) > 1 else [""]
    parts = [part_as_data(*pair) for pair in zip(problem.parts, labels, strict=True)]
    asked = [problem.asked(), *([part.get("options"), part["answer"]] for part in parts)]
    return {
        "id": hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:8],
        "title": problem.title,
        "statement": blocks(problem.statement),
        "parts": parts,
        "solution": blocks(problem.solution),
    }


def printed(number: int, variant: dict[str, Any], links: dict[str, str]) -> str:
    """In the shape of an exercise, so that printing/ takes its solution to the back of the book."""
    questions, answers = "", []
    for letter, part in zip(ascii_lowercase, variant["parts"], strict=False):
        questions += f"<p>{part['question']}</p>"
        answer = part["shown"]
        if "options" in part:
            items = "".join(f"<li>{option}</li>" for option in part["options"])
            questions += f'<ol type="A">{items}</ol>'
            answer = f"{ascii_uppercase[int(part['answer'])]}: {answer}"
        answers.append(f"({letter})\xa0{answer}." if len(variant["parts"]) > 1 else f"{answer}.")
    sections = dict.fromkeys(name for part in variant["parts"] for name in part["reread"])
    return (
        f'<div class="exercise admonition" id="exam-problem-{number}">'
        f'<p class="admonition-title">Problem {number} ({variant["title"]})</p>'
        f"{variant['statement']}{questions}</div>"
        '<details class="solution"><summary>Solution</summary>'
        f"<p><b>Answer.</b> {' '.join(answers)}</p>{variant['solution']}"
        f"<p><b>To reread:</b> {' · '.join(links[name] for name in sections)}</p></details>"
    )
