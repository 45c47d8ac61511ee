"""ART-1 with fast learning: clusters binary patterns one at a time, and settles."""

import math
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._base.checks import Array, Indices, as_numbers, as_table, check_count, check_number
from ._base.estimator import Estimator

Bits = NDArray[np.bool_]
Words = NDArray[np.uint64]  # bits packed 64 to a number, so that one & handles 64 pixels
BLOCK = 256  # patterns whose overlaps are counted at once


def as_patterns(X: ArrayLike) -> Bits:
    """A table of binary patterns, one a row, none of them blank. It may share memory with X."""
    table = as_table(X)
    patterns = table if table.dtype == bool else table == 1
    if patterns is not table and not np.array_equal(patterns, table):
        row, column = np.argwhere(patterns != table)[0]
        raise ValueError(
            f"ART1 needs patterns of 0s and 1s, but row {row}, column {column} is "
            f"{table[row, column]}. Apply a threshold first, such as X > 0.5."
        )
    blank = ~patterns.any(axis=1)
    if blank.any():
        raise ValueError(
            f"The pattern in row {blank.argmax()} is all zeros, and the match divides by the "
            "number of ones. Leave it out, or append the complement: np.hstack([X, 1 - X])."
        )
    return patterns


def pack(patterns: Bits) -> Words:
    N, d = patterns.shape
    packed = np.zeros((N, 8 * math.ceil(d / 64)), np.uint8)
    packed[:, : math.ceil(d / 8)] = np.packbits(patterns, axis=1)
    return packed.view(np.uint64)


def unpack(words: Words, d: int) -> Indices:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=d).astype(np.intp)


def count_ones(words: Words) -> Array:
    """|x| for one pattern, or for each of a table."""
    return np.einsum("...i->...", np.bitwise_count(words), dtype=float)


def count_overlaps(X: Words, templates: Words) -> Array:
    """|x ∧ t| for each pattern (rows) and each template (columns)."""
    overlaps = np.zeros((len(templates), len(X)), np.min_scalar_type(64 * X.shape[1]))
    for x, t in zip(X.T.copy(), templates.T, strict=True):  # 64 pixels at a time
        overlaps += np.bitwise_count(t[:, None] & x)
    return overlaps.T.astype(float, order="C")


@lru_cache
def as_fraction(L: float) -> tuple[int, int]:
    return Fraction(L).limit_denominator(10**6).as_integer_ratio()


@dataclass(frozen=True, eq=False)
class Step:
    """What happened when one pattern was presented.

    Attributes:
        pattern: The input x.
        templates: The templates of all categories before the step, one a row.
        scores: The choice score T_j of each of those categories.
        matches: The match η_j of each of them.
        free_score: The score of the free neuron, or None if the memory is full.
        resets: The categories that won and were then rejected, in order.
        category: The category that took the pattern, or -1 if none could.
        before: Its template before learning (all ones if it was free), or None for -1.
        after: Its template after learning, or None for -1.
    """

    pattern: Indices
    templates: Indices
    scores: Array
    matches: Array
    free_score: float | None
    resets: list[int]
    category: int
    before: Indices | None
    after: Indices | None

    @property
    def is_new(self) -> bool:
        """Whether the pattern took the free neuron."""
        return self.category == len(self.templates)

    @property
    def changed(self) -> bool:
        """Whether the network learned anything."""
        return self.is_new or not np.array_equal(self.before, self.after)  # type: ignore[arg-type]


@dataclass(eq=False)
class ART1(Estimator):
    """Choose by ``L|x∧t| / (L - 1 + |t|)``, accept if ``|x∧t| / |x| ≥ ρ``, learn ``t ← x∧t``.

    Args:
        vigilance: ρ, above 0 and at most 1. Higher values demand a closer match.
        L: The choice parameter, from 1.000001 to 1,000,000. Higher values favour large templates.
        max_categories: The number of neurons in F2, or None for no limit.

    Attributes:
        labels_: After `fit`, the category of each row, or -1 if the memory had no room for it.
        n_passes_: The passes that `fit` made, including the last, which changed nothing.
    """

    vigilance: float
    _: KW_ONLY
    L: float = 2.0
    max_categories: int | None = None

    @property
    def templates_(self) -> Indices:
        """The template of each category as 0s and 1s, one a row."""
        self._check_fitted()
        return unpack(self._templates, self.n_columns_)

    def present(self, x: ArrayLike) -> Step:
        """Learn one pattern, on top of what is already known, and report the search."""
        pattern = self._one_pattern(x)
        templates, words = self.templates_, pack(pattern[None])
        overlaps = count_ones(words & self._templates)[None]
        T, eta = (row[0] for row in self._compete(overlaps, count_ones(words)))
        J = int(self._winners(T, eta))

        # Every neuron that outranks the winner was tried first, and reset.
        ranking = np.argsort(-T, kind="stable").tolist()
        resets = ranking[: ranking.index(J)] if J >= 0 else ranking

        before = after = None
        if J >= 0:
            before = templates[J] if len(templates) > J else np.ones(len(pattern), np.intp)
            self._learn(words[0], J)
            after = unpack(self._templates[J], len(pattern))
        C = len(templates)
        free_score = float(T[C]) if len(T) > C else None
        return Step(
            pattern.astype(np.intp), templates, T[:C], eta[:C], free_score, resets, J, before, after
        )

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Forget everything, then pass over the rows until nothing changes. `y` is ignored."""
        self._check_settings()
        patterns = as_patterns(X)
        self._start(X, patterns)
        self.labels_: Indices = np.empty(len(patterns), np.intp)
        self.n_passes_, changed, words = 0, True, pack(patterns)
        while changed:  # the stability theorem says that this loop ends
            changed = False
            for start in range(0, len(patterns), BLOCK):
                rows = slice(start, start + BLOCK)
                changed |= self._learn_block(words[rows], self.labels_[rows])
            self.n_passes_ += 1
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The category where each row's search ends, or -1 if none resonates. Learns nothing."""
        self._check_settings()
        patterns = as_patterns(X)
        self._check_columns(X, patterns)
        labels = np.empty(len(patterns), np.intp)
        for start in range(0, len(patterns), BLOCK):
            block = pack(patterns[start : start + BLOCK])
            T, eta = self._compete(count_overlaps(block, self._templates), count_ones(block))
            labels[start : start + BLOCK] = self._winners(T, eta)
        return np.where(labels < len(self._templates), labels, -1)

    def _compete(self, overlaps: Array, ones: NDArray[Any]) -> tuple[Array, Array]:
        """The scores T and matches η of patterns that have |x| = ones."""
        # With L = p/q, each score is one division of whole numbers,
        # so scores that tie on paper tie exactly here.
        p, q = as_fraction(float(self.L))
        T = p * overlaps / (p - q + q * self._sizes)
        eta = overlaps / ones[:, None]
        if len(self._templates) < (self.max_categories or np.inf):  # one is free
            T = np.concatenate([T, ones[:, None] / (1 + self.n_columns_)], axis=1)
            eta = np.concatenate([eta, np.ones((len(ones), 1))], axis=1)
        return T, eta

    def _winners(self, T: Array, eta: Array) -> Indices:
        """The search ends at the best-scoring neuron that passes the test."""
        passes = eta >= self.vigilance
        best = np.where(passes, T, -1.0).argmax(axis=-1)  # ties: lowest index
        return np.where(passes.any(axis=-1), best, -1)

    def _learn(self, x: Words, J: int) -> None:
        """t_J ← x ∧ t_J. A free neuron's template is all ones, so it becomes x."""
        if len(self._templates) == J:
            self._templates: Words = np.vstack([self._templates, x])
            self._sizes: Array = np.append(self._sizes, 0.0)
        self._templates[J] &= x
        self._sizes[J] = count_ones(self._templates[J])

    def _learn_block(self, X: Words, labels: Indices) -> bool:
        """As `present` on each row in turn, but jumps over the rows that change nothing."""
        overlaps, ones = count_overlaps(X, self._templates), count_ones(X)
        n, changed = 0, False
        while n < len(X):
            # Learning spoils some later scores, so once it has begun, look only a little ahead.
            first, rows = n, slice(n, n + 40 if changed else len(X))
            T, eta = self._compete(overlaps[rows], ones[rows])
            labels[rows] = self._winners(T, eta)
            stale = np.zeros(len(T), bool)
            for J in labels[rows].tolist():
                if stale[n - first]:
                    break
                is_new = len(self._templates) == J
                if is_new or (J >= 0 and overlaps[n, J] < self._sizes[J]):
                    self._learn(X[n], J)
                    if is_new:
                        overlaps = np.column_stack([overlaps, np.zeros(len(X))])
                    overlaps[n:, J] = count_ones(X[n:] & self._templates[J])  # only t_J changed
                    # Matches only fall, so a row that J would have rejected keeps its winner.
                    stale |= eta[:, J] >= self.vigilance
                    changed = True
                n += 1
        return changed

    def _one_pattern(self, x: ArrayLike) -> Bits:
        self._check_settings()
        values = as_numbers(x, "x")
        if values.ndim != 1:
            raise ValueError(
                f"present takes one pattern as a flat row, but x has shape {values.shape}. "
                "Flatten an image with np.ravel(x), or pass several patterns to fit."
            )
        patterns = as_patterns(values[None])
        if not hasattr(self, "_templates"):
            self._start(x, patterns)
        self._check_columns(x, patterns)
        return patterns[0]

    def _start(self, X: ArrayLike, patterns: Bits) -> None:
        self._templates, self._sizes = pack(patterns[:0]), np.zeros(0)
        self._remember_columns(X, patterns)

    def _check_settings(self) -> None:
        check_number("vigilance", self.vigilance, 0, 1, strict=True)
        check_number("L", self.L, 1.000001, 1e6)
        if self.max_categories is not None:
            check_count("max_categories", self.max_categories)
