"""The review page's summaries, formulas and questions, which are copied from the chapters."""

import posixpath
from collections.abc import Iterator
from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from .practice import having, html
from .study_plan import chapters, short_title

logger = logging.getLogger(__name__)


class Recap(SphinxDirective):
    """A chapter's summary, then a definition list of its equations' labels and what each says."""

    required_arguments, has_content = 1, True

    def run(self) -> list[nodes.Node]:
        recap = nodes.container(classes=["recap"])
        recap["chapter"] = posixpath.join(posixpath.dirname(self.env.docname), self.arguments[0])
        self.state.nested_parse(self.content, self.content_offset, recap)
        self.env.metadata[self.env.docname]["copies"] = True
        return [recap]


class MixedPractice(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["copies"] = True
        return [nodes.container(classes=["mixed-practice", "web-only"])]


def pages_to_renew(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A change to any chapter may change them."""
    return [page for page, about in env.metadata.items() if "copies" in about]


class CopyFromChapters(SphinxPostTransform):
    default_priority = 5  # before references are resolved, so that the copies' lead from here

    def run(self, **options: Any) -> None:
        for recap in having(self.document, "recap"):
            recap[:] = list(self.recap(recap["chapter"], recap.findall(nodes.definition_list_item)))
        for place in having(self.document, "mixed-practice"):
            for page in chapters(self.env):
                name, title = posixpath.basename(page), escape(short_title(self.env, page))
                place += html(f'<template data-page="{name}" data-title="{title}">')
                place += [self.copy(quiz) for quiz in having(self.env.get_doctree(page), "quiz")]
                place += html("</template>")

    def recap(self, page: str, entries: Any) -> Iterator[nodes.Node]:
        chapter = self.env.get_doctree(page)
        title = nodes.Text(short_title(self.env, page))
        link = make_refnode(self.app.builder, self.env.docname, page, "", title)
        yield nodes.rubric("", "", link, level=3)

        summary = next(part for part in chapter.findall(nodes.section) if "summary" in part["ids"])
        # Its paragraphs only lead on to the next chapter.
        yield from (self.copy(p) for p in summary if isinstance(p, nodes.bullet_list | nodes.table))

        equations = {block.get("label"): block for block in chapter.findall(nodes.math_block)}
        for label, meaning in ((entry[0].astext(), entry[1][0]) for entry in entries):
            if label not in equations:
                logger.warning(f"{page} has no equation {label}.", location=meaning)
                continue
            number = addnodes.pending_xref("", nodes.literal(text=label), refwarn=True)
            number.attributes |= {"refdomain": "math", "reftype": "eq", "reftarget": label}
            meaning[:0] = [number, nodes.Text(" ")]
            tex = equations[label].astext().rstrip(" \n,.")  # it has left its sentence
            formula = nodes.math_block(tex, tex, number=None, label=None, nowrap=False)
            yield nodes.container("", meaning, formula, classes=["key-formula"])

    def copy(self, node: Any) -> Any:
        twin = node.deepcopy()
        for reference in twin.findall(addnodes.pending_xref):
            reference["refdoc"] = self.env.docname
        return twin


def add_script(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if tree and having(tree, "mixed-practice"):
        app.add_js_file("review.js", priority=900, loading_method="defer")
        app.add_css_file("review.css", priority=900)
