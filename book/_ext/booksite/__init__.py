"""The book's own Sphinx extension."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import (
    edition,
    execution,
    explorables,
    folds,
    fonts,
    images,
    notebooks,
    notices,
    package,
    passages,
    practice,
    review,
    runtime,
    sharing,
    study_plan,
    teaching,
    theme,
    vendor,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    # Warnings fail the build even without -W, and all of them are reported first.
    app.keep_going = True
    app.connect("config-inited", execution.configure)
    app.connect("config-inited", explorables.configure)
    app.connect("config-inited", vendor.configure)
    app.connect("config-inited", theme.configure)
    app.connect("config-inited", sharing.configure)
    app.connect("builder-inited", passages.replace_sphinx_search)
    # The study plan depends on every chapter. And with no page to write, Sphinx would not copy a
    # changed script or style.
    app.connect("env-updated", lambda app, env: [app.config.root_doc])
    app.connect("doctree-resolved", images.describe)
    app.add_directive("quiz", practice.Quiz)
    app.add_directive("study-plan", study_plan.StudyPlan)
    app.add_directive("recap", review.Recap)
    app.add_directive("mixed-practice", review.MixedPractice)
    app.add_post_transform(review.CopyFromChapters)
    app.connect("env-updated", review.pages_to_renew)
    app.connect("html-page-context", review.add_script)
    app.connect("doctree-read", execution.join_printed_text)
    app.connect("doctree-read", folds.fold_code)
    app.connect("doctree-read", practice.mark_findings)
    app.connect("doctree-read", study_plan.take_stock)
    app.connect("doctree-resolved", practice.fold)
    app.connect("doctree-resolved", study_plan.fill_in)
    app.connect("build-finished", execution.publish_frames)
    app.connect("build-finished", theme.drop_icon_script)
    app.connect("build-finished", passages.publish)
    app.connect("build-finished", sharing.write_front_door, priority=550)  # over the plain redirect
    app.connect("build-finished", runtime.publish)
    app.connect("build-finished", package.publish)
    teaching.connect(app)
    app.connect("build-finished", notices.publish, priority=600)  # after the wheels
    app.connect("build-finished", edition.publish, priority=999)  # after all that writes a file
    app.connect("html-page-context", fonts.declare)
    app.connect("html-page-context", passages.label)
    app.connect("html-page-context", sharing.describe)  # reads the page that `label` has parsed
    app.connect("html-page-context", notices.link)
    app.connect("html-page-context", runtime.add_button)
    app.connect("html-page-context", notebooks.offer, priority=600)  # after the theme's buttons
    return {"parallel_read_safe": True}
