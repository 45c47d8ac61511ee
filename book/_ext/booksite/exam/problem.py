"""What a problem is made of, and how its variants are drawn."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from nnchapter.figures.style import Figure

VARIANTS = 13  # one to print, and twelve to sit
TOLERANCE = 0.02
MOST_DRAWS = 20_000
T = TypeVar("T")


class Unfit(Exception):
    """These numbers would make a poor problem, so others are drawn."""


def require(condition: Any) -> None:
    if not condition:
        raise Unfit


@dataclass
class Number:
    question: str
    answer: float
    reread: list[str]  # each is "page#anchor-of-a-heading"
    mistakes: dict[str, float]  # what to say, and the answer that calls for it
    kind: str = "number"  # or "share", which may be given in per cent, or "whole", which is exact

    def __post_init__(self) -> None:
        # No reply may be near two of these values at once.
        for a, b in combinations([self.answer, *self.mistakes.values()], 2):
            require(abs(a - b) > 1.25 * self.tolerance * (abs(a) + abs(b)))

    @property
    def tolerance(self) -> float:
        return 0 if self.kind == "whole" else TOLERANCE


@dataclass
class Choice:
    """Every variant offers the same options, and each of them is right in its turn."""

    question: str
    options: list[str]
    answer: int
    reread: list[str]
    mistakes: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.mistakes = {say: i for say, i in self.mistakes.items() if i != self.answer}


@dataclass
class Problem:
    """Its texts are Markdown with tables and $formulas$. Indentation is ignored."""

    title: str
    statement: str
    parts: list[Number | Choice]
    solution: str
    picture: partial[Figure] | None = None
    alt: str = ""

    def asked(self) -> list[str]:
        return " ".join([self.statement, self.alt, *(p.question for p in self.parts)]).split()


def is_fresh(problem: Problem, earlier: list[Problem]) -> bool:
    """Whether it has new numbers, and right options that are not ahead of their turn."""
    for i, part in enumerate(problem.parts):
        before = [other.parts[i].answer for other in earlier]
        if isinstance(part, Choice):
            if Counter(before)[part.answer] > len(earlier) // len(part.options):
                return False
        elif part.tolerance and np.isclose(before, part.answer, rtol=part.tolerance).any():
            return False
    return problem.asked() not in map(Problem.asked, earlier)


def variants(pose: Callable[[Generator], Problem]) -> list[Problem]:
    """Seeded by the function's name, so that editing one problem leaves the others as they are."""
    rng = np.random.default_rng(zlib.crc32(pose.__name__.encode()))
    found: list[Problem] = []
    for _ in range(MOST_DRAWS):
        try:
            problem = pose(rng)
        except Unfit:
            continue
        if is_fresh(problem, found):
            found.append(problem)
        if len(found) == VARIANTS:
            return found
    raise ValueError(f"The problem {pose.__name__} has only {len(found)} fit variants.")


def pick(rng: Generator, among: Sequence[T]) -> T:
    return among[int(rng.integers(len(among)))]


def g(number: float) -> str:
    """Four significant digits, with no exponent."""
    return np.format_float_positional(float(number), 4, fractional=False, trim="-")


def factor(number: float) -> str:
    """As `g`, but in brackets if it is negative."""
    return f"({g(number)})" if number < 0 else g(number)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
