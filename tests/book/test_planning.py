"""A result that is called current is what the page gives from the top, whatever came before."""

import builtins
import contextlib
import functools
import io
import math
import os
import random
import warnings

import matplotlib
import numpy as np
import pytest

import nnchapter as nn
from nnchapter.live.names import names_in
from nnchapter.live.planning import Cell
from nnchapter.live.session import Session
from pages import CHAPTERS, code_cells, run
from selection import slow_except


def execute(code, namespace):
    """Whether the code worked, and what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(code, namespace)
        except Exception as error:
            return False, f"{printed.getvalue()}{type(error).__name__}"
    return True, printed.getvalue()


class Reader:
    """Uses a session as the page does."""

    def __init__(self, book, scratch=()):
        self.book, self.codes, self.scratch = list(book), list(book), scratch
        self.asked = [0] * len(book)
        self.session = None
        self.reload()

    def reload(self):
        self.close()
        self.session, self.printed = (
            Session({}, {"__name__": "__main__", "__builtins__": vars(builtins)}),
            {},
        )

    def close(self):
        """A real page has a Python to itself. Here the next one must find it as it was."""
        if self.session:
            self.session.set_up({}, set(), set())

    def states(self, target=None):
        cells = [
            Cell(str(i), *texts, scratch=i in self.scratch)
            for i, texts in enumerate(zip(self.codes, self.book, self.asked, strict=True))
        ]
        return list(self.session.plan(cells, target).values())

    def run(self, target, code=None):
        """The cells that ran."""
        self.codes[target] = self.codes[target] if code is None else code
        self.asked[target] += 1
        steps = []
        while self.states(str(target)) and self.session.due:
            steps.append(int(self.session.due.cell.key))
            assert len(steps) < 3 * len(self.codes)
            self.session.begin()
            worked, self.printed[steps[-1]] = execute(self.codes[steps[-1]], self.session.namespace)
            self.session.end(worked)
        return steps

    def run_page(self):
        for i in range(len(self.codes)):
            self.run(i)
        return self

    def widget(self, cell, code):
        self.session.resume(str(cell))
        return execute(code, self.session.namespace)[1]


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.ExitStack() as stack:
        yield lambda *page, **options: stack.enter_context(
            contextlib.closing(Reader(page, **options))
        )


def test_only_what_is_needed_runs_and_only_once(reader):
    page = reader("import math", "a = 1", "b = 2", "for a in [3]: math.exp(a)", "c = math.e + b")
    assert [page.run(i) for i in (4, 4, 3)] == [[0, 2, 4], [4], [3]]
    page.codes[2] = "b = 3"
    assert page.states() == ["done", "due", "due", "due", "due"]
    assert page.run(4) == [2, 4]
    assert page.states() == ["done", "due", "done", "done", "done"]


def test_a_function_reads_its_globals_when_it_is_called(reader):
    assert reader("def f(): return k", "g = f", "k = 1", "k = 2", "g()").run(4) == [0, 1, 3, 4]


def test_an_error_blocks_only_what_needs_it_and_only_until_it_is_mended(reader):
    page = reader("import math\na = 1", "b = a", "c = b", "d = math.e").run_page()
    for broken in ("b = (", "b = 2\nimport math\n1 / 0", "oops("):
        page.run(1, broken)
        assert page.states() == ["done", "error", "blocked", "done"]
    page.run(1, "b = 5")
    assert page.states() == ["done", "done", "due", "done"]


def test_a_widget_has_its_own_cells_world_and_keeps_its_changes_to_itself(reader):
    page = reader("X = [1]\nclicks = 0", "X.append(2)\nX = 'mine'", "print(X, clicks)").run_page()
    click = "clicks += 1\nX.append(0)\nprint(X, clicks)"
    assert page.widget(0, click) == "[1, 0] 1\n"
    page.run(2)
    assert page.printed[2] == "mine 0\n"
    assert page.widget(0, click) == "[1, 0, 0] 2\n"


def test_a_scratch_cell_leaves_nothing(reader):
    page = reader("a = [1]", "", "print(a)", scratch=[1]).run_page()
    page.run(1, "a.clear()\na = 2\nprint(a)")
    assert page.states() == ["done"] * 3 and page.printed[1] == "2\n"
    assert page.run(2) == [2] and page.printed[2] == "[1]\n"


def test_a_draw_with_no_seed_differs_from_run_to_run(reader):
    page = reader("import numpy as np", "print(np.random.rand())")
    assert len({page.run(1) and page.printed[1] for _ in range(3)}) == 3


def test_a_file_that_is_written_again_outdates_its_readers(reader):
    page = reader("from pathlib import Path", "pass", "print(Path('a').read_text())")
    for text in "12":
        page.run(1, f"Path('a').write_text('{text}')")
        assert page.states()[2] == "due"
        assert page.run(2) and page.printed[2] == f"{text}\n"


@pytest.mark.parametrize(
    ("made", "use", "show", "expected"),
    [
        (
            "from nnchapter.figures import panels\nfig, ax = panels()",
            "ax.plot([1])",
            "len(fig.axes[0].lines)",
            "1",
        ),
        ("d = {}\nkeys = d.keys()", "d[1] = 2", "list(keys)", "[1]"),
        (
            "import pickle, numpy\nW = pickle.loads(pickle.dumps(numpy.ones(999)))",
            "W += 1",
            "W[0]",
            "2.0",
        ),
        (
            "import functools, json\n@functools.wraps(json.dumps)\ndef f(): f.n += 1\nf.n = 0",
            "f()",
            "f.n",
            "1",
        ),
        ("import random\nsource = random.SystemRandom()", "k = source.random() < 2", "k", "True"),
    ],
)
def test_a_change_through_one_object_shows_through_another_once(reader, made, use, show, expected):
    page = reader("", "", "")
    page.codes = [made, "", f"print({show})"]
    page.run_page()
    for _ in range(2):
        page.run(1, use)
        assert page.states()[2] == "due"
    page.run(2)
    assert page.printed[2] == f"{expected}\n"


def test_an_error_that_uses_something_up_is_not_run_again_and_again(reader):
    page = reader("", "", "")
    page.codes = ["it = iter('ab')", "next(it).nonsense", "print(next(it))"]
    assert page.run_page().states() == ["done", "error", "done"] and page.printed[2] == "a\n"


def test_everyday_definitions_are_not_made_again(reader):
    made = """
import abc, collections, dataclasses
from numpy.random import default_rng
Point = collections.namedtuple('Point', 'x')
@dataclasses.dataclass
class Bag(abc.ABC):
    items: list = dataclasses.field(default_factory=list)
"""
    page = reader(made, "Point(1), Bag(), default_rng(0)").run_page()
    assert page.run(1) == [1]


def test_a_stopped_edit_blocks_what_it_might_have_changed(reader):
    page = reader("w, k = [0], 1", "", "print(w)", "print(k)").run_page()
    cells = [Cell(str(i), code, code, 1) for i, code in enumerate(page.book)]
    cells[1] = Cell("1", "train(w, k)", "", 2, stopped=True)
    states = list(page.session.plan(cells, None).values())
    assert states == ["done", "error", "blocked", "done"]


START = """
import collections, functools, math, random, matplotlib, numpy as np, nnchapter as nn
np.random.seed(0); random.seed(0)
X = np.arange(6.0).reshape(2, 3)
E, k, items, rng, it = X[0], 1, [1], np.random.default_rng(0), iter(range(99))
count, model = collections.Counter('a'), nn.Ridge(1)
def f(x): return x * k
class Box:
    seen = []
    def get(self): return k
box = Box()
"""
SHOW = (
    "print(X / 7, E, k, items, count, f(2), box.get(), box.__dict__, Box.seen, math.pi,"
    " model.weight_decay, nn.Ridge.predict.__name__, matplotlib.rcParams['lines.linewidth'])"
)
# What the book's own cells do: they read, and bind names.
TAME = [SHOW, "k = k + 1", "print(f(3), E.sum())", "E = X[1] * k", "g = f", "print(X[0] / 3)"]
WILD = [
    *TAME,
    *("F = E\nF[-1] = 0", "F = E.copy()\nF[-1] = 0", "E += k", "X.T[0] = k", "X.resize(6, 1)"),
    *("if k > 1:\n    E = np.ones(3)", "if k > 9:\n    k = 0\nprint(k)", "for k in []: pass"),
    *("items.append(k)", "print(items.pop())", "other = items", "other += [2]", "del items[:]"),
    *("next(it)\n1 / 0", "it = map(abs, items * 99)", "it = iter(items)", "it2 = it"),
    "E = __import__('pickle').loads(__import__('pickle').dumps(np.ones(999)))",
    *("print(rng.integers(99))", "print(next(it))", "it = (i * k for i in range(99))"),
    *("print(np.random.randint(99), random.random())", "np.random.seed(k)", "count['a'] += 1"),
    *("box.v = k", "box.seen.append(1)", "Box.get = lambda self: -k", "model.weight_decay += 1"),
    "def f(x, log=[]):\n    log.append(x)\n    return len(log)",
    "def f(x):\n    global k\n    k += 1\n    return x",
    "def f(x):\n    E[0] += 1\n    return x",
    "def make():\n    n = 0\n    def f(x):\n        nonlocal n\n        n += 1\n        return n\n"
    "    return f\nf = make()",
    *("f = functools.partial(lambda a, x: a.append(x) or len(a), [])", "f = items.append"),
    *("items.append(lambda: k)\nitems = items[:-1]", "print(g(1))", "print(eval('k'))"),
    *("np.set_printoptions(precision=2)", "math.pi = 3", "nn.Ridge.predict = print"),
    *("matplotlib.rcParams['lines.linewidth'] = k", "globals()['k'] = 7", "from math import *"),
    *(
        "del k",
        "k = (",
        "k = 5\nitems.append(5)\n1 / 0",
        "E[0] = 9\n1 / 0",
        "[(k := 4) for _ in 'a']",
    ),
    "try:\n    k = 1 // (k - 1)\nexcept ZeroDivisionError:\n    pass\nprint(k)",
]
ACTIONS = ["type"] * 2 + ["edit"] * 6 + ["run"] * 4 + ["reset", "reset", "slide", "page", "reload"]


def plainly(codes):
    """What the last of the cells prints, when Python alone runs them."""
    namespace, patched = {"__name__": "__main__"}, (math.pi, nn.Ridge.predict)
    with np.printoptions(), matplotlib.rc_context(), warnings.catch_warnings():
        try:
            return [execute(code, namespace) for code in codes][-1]
        finally:
            math.pi, nn.Ridge.predict = patched


@pytest.mark.parametrize("seed", range(int(os.environ.get("NNCHAPTER_SESSIONS", 25))))
def test_any_edits_runs_resets_and_reloads_give_what_a_fresh_run_would(seed):
    chance, shown = random.Random(seed), []
    edits = chance.sample(WILD, 8)  # few, so that they meet one another
    with contextlib.closing(Reader([START, *chance.choices(TAME, k=5), SHOW])) as page:
        for action in chance.choices(ACTIONS, k=20):
            i = chance.randint(1, 5) if action in ("type", "edit") else chance.randint(0, 6)
            if action in ("type", "edit", "reset"):
                page.codes[i] = page.book[i] if action == "reset" else chance.choice(edits)
            if action in ("edit", "reset", "run"):
                page.run(i)
                assert page.states()[i] != "due"
            elif action == "slide":  # a callback that does again what its cell did
                if page.states()[i] == "done" and i:
                    page.widget(i, page.codes[i])
            elif action != "type":
                page.reload() if action == "reload" else page.run_page()
            shown.append((list(page.codes), page.states(), dict(page.printed)))

    @functools.cache
    def afresh(*codes):
        with contextlib.closing(Reader(page.book)) as fresh:
            fresh.codes = list(codes)
            return fresh.run_page().states()

    for codes, states, printed in shown:
        truth = afresh(*codes)
        for i, state in enumerate(states):
            assert state in ("due", truth[i])
            if state in ("done", "error"):
                working = [code for code, s in zip(codes[:i], truth, strict=False) if s == "done"]
                assert (state == "done", printed[i]) == plainly([*working, codes[i]])


@pytest.mark.parametrize("name", slow_except(["art", "pca", "your-data"], ["refresher", *CHAPTERS]))
def test_a_chapters_cells_change_only_their_names_and_run_in_any_order(reader, name):
    codes = code_cells(name)
    assert len(set(codes)) == len(codes), "an edit is filed under its cell's text"
    page, steps = reader(*codes), []
    for target in reversed(range(len(codes))):
        steps += [] if target in steps else page.run(target)
    assert len(steps) == len(codes) and set(page.states()) == {"done"}
    assert "".join(text for _, text in sorted(page.printed.items())) == run(name).printed
    for key, done in page.session.runs.items():
        bound = {name for name in done.changed if isinstance(name, str)}
        assert not done.meddled and bound <= names_in(codes[int(key)]).writes, codes[int(key)]
