"""The final exam. The build draws every variant, and book/_static/exam.js sets and marks them."""

import hashlib
import json
import shutil
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from ..practice import html
from .paper import PROBLEMS, as_data, printed
from .problem import TOLERANCE, Problem, variants

FOLDER, PLACE = "_exam", "<!-- the exam -->"
INSTRUCTIONS = rf"""
There are {len(PROBLEMS)} problems, and each needs more than one chapter. Allow about 90 minutes.
Use pencil and paper, a calculator that has $\ln$ and $\tanh$, and the summaries and formulas
above, but not the chapters.

A problem earns its mark if all its parts are right. A count must be exact. Any other number is
right if it is within {TOLERANCE:.0%} of the answer, so keep four significant digits on the way, and
give three.
"""


class Exam(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["exam"] = True
        return [*self.parse_text_to_nodes(INSTRUCTIONS), html(PLACE)]


def pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """They are written in every build, since they depend on the problems and on every chapter."""
    return [name for name, facts in env.metadata.items() if "exam" in facts]


def links_to(names: set[str], app: Sphinx, origin: str) -> dict[str, str]:
    """A link for each "page#anchor", with its number and title, in the order of the book."""
    links = {}
    for page in app.env.collect_relations():
        for entry in app.env.tocs[page].findall(nodes.reference):
            anchor = entry["anchorname"]
            if (name := page.rpartition("/")[2] + anchor) in names:
                number = ".".join(map(str, app.env.toc_secnumbers[page][anchor]))
                address = app.builder.get_relative_uri(origin, page) + anchor
                links[name] = f'<a href="{address}">{number}\xa0{escape(entry.astext())}</a>'
    if missing := names - links.keys():
        raise ExtensionError(f"The exam names sections that do not exist: {sorted(missing)}")
    return links


def publish(app: Sphinx, origin: str, content: bytes, suffix: str) -> str:
    """Write a file that is named after its content, so that no cache can serve an old one."""
    name = f"{FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
    (Path(app.outdir) / name).write_bytes(content)
    return relative_uri(app.builder.get_target_uri(origin), name)


def illustrated(problem: Problem, app: Sphinx, origin: str) -> dict[str, Any]:
    variant = as_data(problem)
    if problem.picture:
        png = problem.picture().png()
        width, height = Image.open(BytesIO(png)).size
        variant["statement"] += (
            f'<figure><img class="plot" loading="lazy" src="{publish(app, origin, png, ".png")}" '
            f'width="{width}" height="{height}" alt="{escape(problem.alt)}"></figure>'
        )
    return variant


def set_paper(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """This must follow the search's reading of the page, which is to find none of the problems."""
    if name not in pages(app, app.env):
        return
    shutil.rmtree(Path(app.outdir) / FOLDER, ignore_errors=True)
    (Path(app.outdir) / FOLDER).mkdir()
    drawn = [variants(pose) for pose in PROBLEMS]
    named = {s for each in drawn for problem in each for part in problem.parts for s in part.reread}
    links = links_to(named, app, name)
    problems = [[illustrated(problem, app, name) for problem in each] for each in drawn]

    # The printed variant's solution is there for all to read, so no attempt gets it.
    paper = "".join(printed(n, each.pop(), links) for n, each in enumerate(problems, start=1))
    data = json.dumps({"sections": links, "problems": problems}, ensure_ascii=False)
    address = publish(app, name, data.encode(), ".json")
    exam = f'<div class="exam" data-variants="{address}">{paper}</div>'
    context["body"] = context["body"].replace(PLACE, exam)
    app.add_css_file("exam.css", priority=900)
    for script in ("exam-numbers.js", "exam.js"):
        app.add_js_file(script, priority=900, loading_method="defer")
