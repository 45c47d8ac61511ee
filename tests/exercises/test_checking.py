"""What every checker does, and what every chapter's practice must have."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import nnchapter as nn
from answers import stubs
from booksite.practice import MINUTES
from nnchapter.course import check
from nnchapter.course.checking import Checker, Verdict, pick, with_slip
from nnchapter.course.exercises import checkers
from pages import CHAPTERS, ROOT, run, source

TABLES = [{"X": np.array([[1.0, 2], [3, 6], [8, 7]]) * k} for k in (1, -2)]
CENTRE = Checker(lambda: TABLES, lambda X: (X - X.mean(axis=0), X.mean(axis=0)), {})


def in_place(X):
    mean = X.mean(axis=0)
    X -= mean
    return X, mean


def half_done(X):
    mean = ...
    return X - mean, mean


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda X: [(X - X.mean(0)).tolist(), X.mean(0, keepdims=True)], "right result on all 2"),
        (lambda X: None, "in place of the three dots"),
        (half_done, "still three dots"),
        (lambda X: print(X), "returns nothing"),
        (3.0, "the function itself"),
        (lambda X, y: X, "these arguments, in order: X"),
        (lambda X: X[9], "X[9]"),
        (lambda X: X[9], "IndexError: index 9"),
        (in_place, "changes the caller's X"),
        (lambda X: (X.mean(0), X - X.mean(0)), "not in the order"),
        (lambda X: "<b>", "should return 2 results"),
        (lambda X: (X - X.mean(0), X.mean(1)), "Result 2 of the 2 has the shape (3,), not (2,)"),
        (lambda X: (X / 0, X.mean(0)), "NaN or infinity"),
        (lambda X: (3 * (X - X.mean(0)), X.mean(0)), "exactly 3 times"),
        (lambda X: (X - X.mean(0), abs(X.mean(0))), "right on 1 of the 2 inputs"),
    ],
)
def test_any_answer_gets_a_useful_message(answer, words):
    verdict = Verdict("centre", *CENTRE.judge(answer))
    assert words in verdict.message
    assert bool(verdict) == words.startswith("right result")
    assert verdict._repr_html_().count("<b>") == 1


def line(X, slope=2, height=1):
    return slope * X + height


SLIPS = {
    "Steep.": partial(line, slope=3),
    "Flat.": partial(line, slope=0),
    "High.": partial(line, height=5),
}
LINE = Checker(lambda: TABLES, line, SLIPS)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda X: 3 * X + 1, "Steep."),
        (lambda X: 3 * X + 5, "There are two mistakes. (1) Steep. (2) High."),
        (lambda X: 0 * X + 5, "There are two mistakes. (1) Flat. (2) High."),
    ],
)
def test_independent_mistakes_are_named_together(answer, message):
    assert LINE.judge(answer)[:2] == ("wrong", message)


def bent(X, slips=()):
    X = X * pick(slips, {"double": 2, "sign": -1}, 1) * pick(slips, {"minus": -1}, 1)
    return X + pick(slips, {"up": 1, "down": -1}, 0)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda X: 2 * X - 1, "There are two mistakes. (1) double (2) down"),
        (lambda X: 1 - X, "There is more than one mistake. Start with this. up"),
    ],
)
def test_of_two_slips_only_the_certain_are_named(answer, message):
    slips = {slip: with_slip(bent, slip) for slip in ("double", "sign", "minus", "up", "down")}
    assert Checker(lambda: TABLES, bent, slips).judge(answer)[:2] == ("wrong", message)


def test_an_exception_alone_names_no_mistake():
    checker = replace(LINE, mistakes={"Too far.": lambda X: X[9]})
    assert "stopped" in checker.judge(lambda X: [][0])[1]


def test_a_forbidden_class_is_found_under_any_name():
    tool = nn.PCA

    def answer(X):
        mean = tool().fit(X).mean_
        return X - mean, mean

    assert CENTRE.judge(answer)[0] == "right"
    state, message = replace(CENTRE, forbidden=("PCA",)).judge(answer)
    assert state == "wrong" and "ready-made PCA." in message


@pytest.mark.parametrize(
    ("earlier", "body", "words"),
    [
        ("...", "centre(X)[0] * 2 + centre(X)[1] * 2 + 1", "calls centre"),
        ("return X, X.mean(0)", "centre(X)[0] * 2 + centre(X)[1] * 2 + 1", "calls centre"),
        ("return X - X.mean(0), X.mean(0)", "centre(X)[0] * 3 + centre(X)[1] * 3 + 1", "Steep."),
        ("X -= X.mean(0); return X, 0", "[2 * X + 1, centre(X)][0]", "Your function calls centre"),
        ("return X", "centre(X) * 1 + 2 * X + 1", "Steep. Your function also calls centre"),
        ("...", "3 * X + 1", "Steep."),
        ("...", "2 * X + 1", "right result"),
    ],
)
def test_an_earlier_answer_is_blamed_only_if_it_is_used_and_wrong(earlier, body, words):
    variables = {}
    exec(f"def centre(X): {earlier}\ndef answer(X): return {body}", variables)
    before = dict(variables)
    assert words in replace(LINE, builds_on={"centre": CENTRE}).judge(variables["answer"])[1]
    assert variables == before


@pytest.mark.parametrize("label", checkers())
def test_no_checker_is_fooled_or_breaks(label):
    checker = checkers()[label]
    cases = list(checker.cases())
    assert len(cases) >= 3 and len(checker.mistakes) >= 2
    first = checker.right(*cases[0].values())
    for result in (
        first,
        0,
        np.nan,
        [],
        "text",
        {},
        {1},
        (1, 2),
        [[1], [2, 3]],
        np.eye(3),
        1j,
        ...,
    ):
        assert check(label, lambda *_, result=result: result).state == "wrong"
    assert "ZeroDivisionError" in check(label, lambda *_: 1 // 0).message


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match="no exercise 'nothing'"):
        check("nothing", print)


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_chapter_has_graded_exercises_with_hints_and_solutions(name):
    text = source(name)
    labels, grades = zip(
        *re.findall(r"\{exercise\}.*\n:label: (.*)\n:class: (.*)", text), strict=True
    )
    assert len(labels) == text.count("{exercise}") >= 5
    assert list(grades) == sorted(grades, key=MINUTES.get) and set(grades) == set(MINUTES)
    parts = re.findall(r"\{(exercise|hint|solution)\}", text)
    assert parts == ["exercise", "hint", "solution"] * len(labels)
    assert tuple(re.findall(r"\{solution\} (.*)", text)) == labels

    assert 3 <= len(stubs(name)) < len(labels) and set(stubs(name)) <= set(labels)
    assert stubs(name) == {label: checkers()[label].name for label in stubs(name)}
    for k, label in enumerate(stubs(name)):
        assert list(checkers()[label].builds_on) == list(stubs(name).values())[:k]
    verdicts = [shown for shown in run(name).shown if isinstance(shown, Verdict)]
    assert [verdict.state for verdict in verdicts] == ["untried"] * len(stubs(name))
    tests = (ROOT / f"tests/exercises/test_{name.replace('-', '_')}.py").read_text("utf-8")
    assert set(re.findall(r'assert_diagnoses\(\s*"\S+",\s*"(\S+)"', tests)) == set(stubs(name))
