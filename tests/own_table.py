"""The last chapter, run on a table of the test's own."""

import csv
from unittest.mock import Mock

import numpy as np

import nnchapter as nn
from nnchapter.course.study import Rows
from nnchapter.figures.style import Figure
from pages import Page

CHOICE = 'table = choose_table(nn.datasets.path("penguins"), "body_mass_g")'
OFFER = "logarithm = study.offer_logarithm(rows[train])"


class PageOn(Page):
    """The page, with only the reader's choices changed.

    Its figures take longer than its models, so most tables go without them.
    """

    def __init__(self, path, target, figures=False, logarithm=False, **settings):
        self.chosen = nn.read_table(path, target=target, **settings)
        self.stand_ins = {"check": Mock()} | ({} if figures else {"draw": Mock()})
        self.cells = {CHOICE: "pass"} | ({OFFER: "logarithm = True"} if logarithm else {})
        super().__init__("your-data")
        assert self.table is self.chosen
        assert not {"nan", "inf", "-inf"} & set(self.printed.replace(".", " ").split())
        for figure in (shown for shown in self.shown if isinstance(shown, Figure)):
            figure.draw_without_rendering()
            drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
            assert max(-drawn.x0, -drawn.y0, drawn.x1 - width, drawn.y1 - height) < 0.02

    def _run(self, code, name):
        if "\nexplore(" in code:  # none of those reads the table
            return None
        self.variables |= self.stand_ins | {"table": self.chosen}
        return super()._run(self.cells.get(code, code), name)

    def prints(self, *sentences):
        """Wherever their lines break."""
        printed = " ".join(self.printed.split())
        for sentence in sentences:
            assert sentence in printed, f"The page should print: {sentence}\n{self.printed}"

    def error(self, name=None):
        return self.testing.error(self.losses[name or self.kept].mean())

    def download(self, name):
        return next(shown.content for shown in self.shown if getattr(shown, "name", "") == name)


def write(folder, columns, name="table.csv"):
    with (folder / name).open("w", newline="", encoding="utf-8") as file:
        cells = (np.asarray(column).tolist() for column in columns.values())
        csv.writer(file).writerows([list(columns), *zip(*cells, strict=True)])
    return folder / name


def run_on(folder, columns, **options):
    """The last of {name: cells} is the target."""
    return PageOn(write(folder, columns), list(columns)[-1], **options)


def rows_of(folder, columns, logarithm=False, **settings):
    table = nn.read_table(write(folder, columns), target=list(columns)[-1], **settings)
    return Rows(table, logarithm=logarithm)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).round(4)


def inputs(X):
    return {f"x{i}": column for i, column in enumerate(X.T)}


def days(count):
    return (np.datetime64("2020-01-01") + np.arange(count)).astype(str)
