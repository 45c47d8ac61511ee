"""What the teachers' page is made from: its plan, and the archives that it offers."""

from sphinx.application import Sphinx

from . import archives, plan


def connect(app: Sphinx) -> None:
    app.connect("env-updated", plan.always_rewrite)
    app.connect("doctree-resolved", plan.fill_in)
    app.connect("html-page-context", archives.collect)
    app.connect("build-finished", archives.publish)
