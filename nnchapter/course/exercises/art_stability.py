"""The stability of ART-1."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...art import ART1
from ...datasets import glyphs
from ..checking import Case, Checker
from .art import bits


def memories() -> Iterator[Case]:
    yield {"templates": bits("1100", "0001"), "C_max": 3}
    yield {"templates": bits("111", "010"), "C_max": 2}
    yield {"templates": np.zeros((0, 5), int), "C_max": 31}
    yield {"templates": glyphs().X[:3], "C_max": 10}


def potential(
    templates: Any,
    C_max: int,
    swapped: bool = False,
    every_pixel: bool = False,
    future: str = "",
    extra: int = 1,
    changes: str = "",
) -> tuple[int, int]:
    C, d = templates.shape[::-1] if swapped else templates.shape
    ones = templates.size if every_pixel else templates.sum()
    to_come = {"no future": 0, "all to come": C_max}.get(future, C_max - C)
    Phi = ones + to_come * (d + extra)
    return Phi, {"to zero": Phi, "from the start": d * C_max}.get(changes, Phi - C_max)


def lists() -> Iterator[Case]:
    yield {"X": bits("1100", "0001", "1000", "0011"), "rho": 0.7}
    yield {"X": bits("11100", "11110", "11111", "10000"), "rho": 0.25}  # late passes only shrink
    yield {"X": bits("1101001", "0001011", "0001111"), "rho": 0.6}
    yield {"X": bits("111", "110", "100"), "rho": 1.0}
    yield {"X": bits("111", "100", "110"), "rho": 0.6}  # a pattern moves in the quiet pass
    yield {"X": glyphs().X, "rho": 0.8}


def fit(X: Any, rho: float) -> tuple[int, Any]:
    network = ART1(rho).fit(X)
    return network.n_passes_, network.labels_


def settle(
    X: Any, rho: float, stop: str = "", uncounted: bool = False, first_answers: bool = False
) -> tuple[int, list[int]]:
    network, busy = ART1(rho), True
    answers: list[list[int]] = []
    while busy:
        steps = []
        for x in X:
            steps.append(network.present(x))
            if stop == "cut short" and steps[-1].changed:
                break
        answers.append([step.category for step in steps])
        busy = {
            "no new category": any(step.is_new for step in steps),
            "last row": steps[-1].changed,
            "same answers": answers[-1] not in answers[-2:-1],
        }.get(stop, any(step.changed for step in steps))
    return len(answers) - uncounted, answers[0 if first_answers else -1]


def noises() -> Iterator[Case]:
    yield {"x": bits("11100")[0], "p": 0.1, "n": 2}
    yield {"x": bits("1000")[0], "p": 0.25, "n": 1}
    yield {"x": bits("0110")[0], "p": 0.0, "n": 7}
    yield {"x": glyphs().X[2], "p": 0.05, "n": 20}


def mean_size(
    x: Any, p: float, n: int, rule: str = "", no_paper: bool = False, one_more: bool = False
) -> float:
    n += one_more
    kept = {"added": 1 - n * p, "any copy": 1 - p**n}.get(rule, (1 - p) ** n)
    stray = 1 - (1 - p) ** n if rule == "any copy" else p**n
    return x.sum() * kept + (0 if no_paper else (len(x) - x.sum()) * stray)


CHECKERS = {
    "ex-art-stability-potential": Checker(
        memories,
        potential,
        {
            "You counted d for each category still to come. Count d + 1, or Φ would not fall when "
            "a pattern of all ones is stored.": partial(potential, extra=0),
            "You counted only the ones in the templates, and that sum rises with each new "
            "category. Add d + 1 for each one still to come.": partial(
                potential, future="no future"
            ),
            "You charged d + 1 for all C_max categories. Those that exist already count only "
            "their ones.": partial(potential, future="all to come"),
            "You counted every pixel of the templates. The size of a template counts only its "
            "ones: sum, not size.": partial(potential, every_pixel=True),
            "You swapped C and d. The table has a row for each category, and a column for each "
            "pixel.": partial(potential, swapped=True),
            "You let Φ fall to zero. No template is ever blank, so each of the "
            "C_max categories always counts at least 1.": partial(potential, changes="to zero"),
            "You gave d C_max, the bound for an empty network. Ask how far Φ can still "
            "fall from its present value.": partial(potential, changes="from the start"),
        },
        name="potential",
    ),
    "ex-art-stability-settle": Checker(
        lists,
        fit,
        {
            "Your count is one short. The quiet pass counts too, for it is how we know that "
            "learning is over.": partial(settle, uncounted=True),
            "You stopped at the first pass that added no category. A template that shrinks is a "
            "change too.": partial(settle, stop="no new category"),
            "Only the last row decides whether you go on. A change by any row of the pass calls "
            "for another pass.": partial(settle, stop="last row"),
            "You waited for two passes with the same answers, which can take one pass too many. "
            "Stop as soon as a pass changes no weight.": partial(settle, stop="same answers"),
            "You returned the categories of the first pass. Patterns can move later: return those "
            "of the quiet pass.": partial(settle, first_answers=True),
            "Your pass ends at its first change. Both break and any(...) over a generator stop "
            "early: present every row, and then decide.": partial(settle, stop="cut short"),
        },
        forbidden=("ART1.fit",),
        name="settle",
    ),
    "ex-art-stability-erosion": Checker(
        noises,
        mean_size,
        {
            "You counted only the true ink. A paper pixel is in the template too, if it was "
            "flipped in every copy.": partial(mean_size, no_paper=True),
            "That is the chance that one ink pixel survives. Add up the chances of all the pixels, "
            "ink and paper.": lambda x, p, n: (1 - p) ** n,
            "You treated every pixel as ink. Only the ones of x survive by escaping the flips; the "
            "others need a flip in every copy.": lambda x, p, n: len(x) * (1 - p) ** n,
            "You took away p for each copy, but a pixel can be lost only once. Multiply the "
            "chances of surviving each copy.": partial(mean_size, rule="added"),
            "You kept a pixel if any copy has it. The overlap keeps it only if every copy "
            "does.": partial(mean_size, rule="any copy"),
            "You used one copy too many. The first of the n copies founds the category, and "
            "there are n - 1 after it.": partial(mean_size, one_more=True),
        },
        name="mean_size",
    ),
}
