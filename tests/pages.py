"""The pages of the book, read from _toc.yml, and a way to run one inside the test process."""

import ast
import contextlib
import functools
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import yaml

ROOT = Path(__file__).parents[1]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [
    Path(file).name
    for file in [TOC["root"], *(c["file"] for part in TOC["parts"] for c in part["chapters"])]
]


def source(name):
    return (ROOT / "book" / f"{name}.md").read_text(encoding="utf-8")


def named_by(test_file):
    return test_file.stem.removeprefix("test_").replace("_", "-")


def code_cells(name):
    return [c.source for c in jupytext.reads(source(name), "myst").cells if c.cell_type == "code"]


NOTEBOOKS = [name for name in PAGES if "{code-cell}" in source(name)]
CHAPTERS = [
    Path(c["file"]).name for part in TOC["parts"] if part.get("numbered") for c in part["chapters"]
]


def build(folder, **environment):
    """Run `jupyter-book build .` in a folder, as the README says."""
    program = shutil.which("jupyter-book", path=Path(sys.executable).parent) or "jupyter-book"
    return subprocess.run(
        [program, "build", "."],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


class Page:
    """A page after its cells have run. The cells' variables are its attributes."""

    def __init__(self, name):
        self.text = " ".join(source(name).split())
        self.variables, self.shown = {}, []
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            for code in code_cells(name):
                self.shown.append(self._run(code, name))
        self.printed = printed.getvalue()

    def _run(self, code, name):
        tree = ast.parse(code)
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, name, "exec"), self.variables)
        return last and eval(compile(ast.Expression(last.value), name, "eval"), self.variables)

    def __getattr__(self, name):
        try:
            return self.variables[name]
        except KeyError:
            raise AttributeError(name) from None

    def says(self, *sentences):
        """Fail unless the page has these words. Tests build them from computed numbers."""
        for sentence in sentences:
            if sentence not in self.text:
                raise AssertionError(f"The page should say: {sentence}")

    def prints(self, *lines):
        for line in lines:
            assert line in self.printed, f"The page should print: {line}\n{self.printed}"


run = functools.cache(Page)
