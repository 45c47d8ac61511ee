"""A small site whose editions can be told apart."""

import shutil

from booksite import edition
from hosting import Link


class Book:
    """A site of a few pages, with no Python, whose every edition marks a page and a file."""

    def __init__(self, built, folder):
        self.folder, self.link = folder, Link(gzip=True, max_age=600)
        heavy = ["_python", "_frames", "_sources", "_images", "notebooks", "downloads", "*@*"]
        shutil.copytree(built, folder, ignore=shutil.ignore_patterns(*heavy))
        self.page = (built / "book/references.html").read_text("utf-8")
        (folder / "ask.js").write_text("fetch('mark.txt').then((r) => r.text()).then(postMessage)")
        self.publish("first")

    def publish(self, mark):
        page = self.page.replace("</h1>", f"</h1><p id='mark'>{mark}</p>", 1)
        (self.folder / "book/references.html").write_text(page, "utf-8")
        (self.folder / "mark.txt").write_text(mark)
        edition.write(self.folder, set())

    def open(self, context):
        tab = context.new_page()
        tab.goto(f"{self.address}book/references.html")
        return tab
