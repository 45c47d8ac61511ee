"""ART-1."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...datasets import glyphs
from ..checking import Case, Checker


def bits(*words: str) -> Any:
    return np.array([[int(bit) for bit in word] for word in words])


def pairs() -> Iterator[Case]:
    for x, t in [
        bits("111100", "011010"),
        bits("0110", "1111"),
        *zip(glyphs().X, glyphs().X[1:], strict=False),
    ]:
        yield {"x": x, "t": t}


def match(x: Any, t: Any, top: str = "", bottom: str = "") -> float:
    shared = np.sum(x == t) if top == "agreeing" else x @ t
    return shared / {"template": t.sum(), "pixels": len(x), "nothing": 1}.get(bottom, x.sum())


def searches() -> Iterator[Case]:
    yield {"x": bits("111100")[0], "templates": bits("110000", "111011", "000011"), "rho": 0.75}
    yield {"x": bits("111100")[0], "templates": bits("111111", "111000"), "rho": 0.7}
    yield {"x": bits("1100")[0], "templates": bits("0011", "1000", "0100"), "rho": 0.4}  # a tie
    yield {"x": bits("111100")[0], "templates": bits("100000", "111000"), "rho": 0.2}
    yield {"x": bits("11111110")[0], "templates": bits("10000001"), "rho": 0.1}  # the free one wins
    yield {"x": bits("1111000")[0], "templates": bits("1000110"), "rho": 0.2}  # the free one ties
    yield {"x": bits("111000")[0], "templates": bits("100111"), "rho": 0.3}  # it only just wins
    yield {"x": bits("110")[0], "templates": np.zeros((0, 3), int), "rho": 0.5}
    yield {"x": np.ones(25, int), "templates": bits("1" * 7 + "0" * 18), "rho": 0.28}  # exactly ρ
    for x in glyphs().X[3:]:
        yield {"x": x, "templates": glyphs().X[:3], "rho": 0.8}


def search(
    x: Any,
    templates: Any,
    rho: float,
    score: str = "",
    divisor: str = "",
    test: str = "",
    order: str = "",
    free_last: bool = False,
) -> int:
    overlaps, sizes, free = templates @ x, templates.sum(axis=1), len(templates)
    T = {"overlap": overlaps, "L = 1": overlaps / sizes}.get(score, 2 * overlaps / (1 + sizes))
    T = np.append(T, 0 if free_last else x.sum() / (1 + len(x)))
    size = sizes if divisor == "template" else x.sum()
    tests = {"strict": overlaps / size > rho, "product": overlaps >= rho * size}
    passes = np.append(tests.get(test, overlaps / size >= rho), True)
    if order == "no second try":
        return int(T.argmax()) if passes[T.argmax()] else free
    if order == "first":
        return int(passes.argmax())
    best = np.flatnonzero(passes & (T[passes].max() == T))
    return int(best[-1] if order == "last tie" else best[0])


def streams() -> Iterator[Case]:
    yield {"X": bits("1100", "0001", "1000", "0011"), "rho": 0.7}
    yield {"X": bits("1110", "0111", "0011"), "rho": 0.6}
    yield {"X": bits("11110", "11101", "00011", "10111", "00010"), "rho": 0.45}  # both shrink
    for rho in (0.6, 0.8):
        yield {"X": glyphs().X, "rho": rho}


def one_pass(X: Any, rho: float, rule: str = "", all_ones: bool = False) -> Any:
    templates = X[:0]
    for x in X:
        J = search(x, templates, rho)
        if len(templates) == J:
            templates = np.vstack([templates, x | all_ones])
        else:
            t = templates[J]
            templates[J] = {"or": x | t, "copy": x, "keep": t}.get(rule, x & t)
    return templates


CHECKERS = {
    "ex-art-match": Checker(
        pairs,
        match,
        {
            "You divided the match by the template's size. It is the share of the input's ink that "
            "survives, so divide by the size of x.": partial(match, bottom="template"),
            "You divided by the number of pixels. The size of x counts only its ones.": (
                partial(match, bottom="pixels")
            ),
            "You counted the pixels that agree. Shared paper does not count, only shared ink.": (
                partial(match, top="agreeing")
            ),
            "You returned a count of pixels. The match is a share, so one division is missing.": (
                partial(match, bottom="nothing")
            ),
            "That is the choice score, which decides who is tried first. The match asks how much "
            "of the input was expected.": lambda x, t: 2 * (x @ t) / (1 + t.sum()),
        },
        name="match",
    ),
    "ex-art-search": Checker(
        searches,
        search,
        {
            "You ranked the categories by their overlap, or their match. A large template must pay "
            "for its size: use the score.": partial(search, score="overlap"),
            "Your score divides by the template's size alone, which is the case L = 1. Then all "
            "templates inside the input tie.": partial(search, score="L = 1"),
            "You divided the match by the template's size. Divide by the size of the input.": (
                partial(search, divisor="template")
            ),
            "You rejected a match that equals the vigilance. The test is η ≥ ρ.": (
                partial(search, test="strict")
            ),
            "You multiplied by ρ, and rounding rejected a match that equals it. Divide the overlap "
            "by |x|, and compare that with ρ.": partial(search, test="product"),
            "After a reset you went straight to the free neuron. The other categories get their "
            "turn first.": partial(search, order="no second try"),
            "You took the first category that passes the test. They are tried in order of score, "
            "not of index.": partial(search, order="first"),
            "On a tie you took the highest index. Reversing a sort reverses its ties too: sort the "
            "negated scores instead.": partial(search, order="last tie"),
            "You kept the free neuron as a last resort. It competes with the score |x| / (1 + d), "
            "and can beat a template that would pass.": partial(search, free_last=True),
        },
        forbidden=("ART1",),
        name="search",
    ),
    "ex-art-learn": Checker(
        streams,
        one_pass,
        {
            "Your templates never change once they are made. The one that resonates must learn, "
            "and the result must go back into the list.": partial(one_pass, rule="keep"),
            "Your template gains the input's ink. It should keep only the ink that the two share: "
            "& rather than |.": partial(one_pass, rule="or"),
            "You replaced the template by the input, so it forgets its earlier members. Keep the "
            "overlap of the two.": partial(one_pass, rule="copy"),
            "Your new categories stay all ones. The free neuron learns too, and so becomes a copy "
            "of the input.": partial(one_pass, all_ones=True),
        },
        forbidden=("ART1",),
        name="one_pass",
    ),
}
