"""ART-1 with fast learning: clusters binary patterns one at a time, and settles."""

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, Indices, as_pattern, as_patterns, check_count, check_number
from ._base.estimator import Estimator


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

    def _search(self, x: Array, p: int, q: int) -> tuple[int, Array, Array]:
        """The category J where the search ends, or -1; and all the scores T and matches η."""
        overlaps, ones = (self._t @ x).astype(float), np.count_nonzero(x)  # |x ∧ t_j| and |x|
        T = p * overlaps / (p - q + q * self._sizes)  # L = p/q, so that ties on paper are exact
        eta = overlaps / ones
        if self.max_categories is None or len(T) < self.max_categories:
            # A free neuron competes too, and always matches.
            T, eta = np.append(T, ones / (1 + len(x))), np.append(eta, 1)
        J = int(np.where(eta >= self.vigilance, T, -1).argmax())  # the best of those that pass
        return (J if eta[J] >= self.vigilance else -1), T, eta

    def _learn(self, x: Array, J: int) -> None:
        """t_J ← x ∧ t_J. A free neuron's template is all ones, so it becomes x."""
        if len(self._t) == J:
            self._t: Array = np.vstack([self._t, x])
            self._sizes: Array = np.append(self._sizes, 0)
        self._t[J] *= x
        self._sizes[J] = np.count_nonzero(self._t[J])

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Forget everything, then pass over the rows until nothing changes. `y` is ignored."""
        (p, q), patterns = self._checked_L(), as_patterns(X)
        self._forget(X, patterns)
        self.labels_: Indices = np.empty(len(patterns), np.intp)
        self.n_passes_, before = 0, None
        # Templates only shrink or are added, and the stability theorem says that this must end.
        while not np.array_equal(before, self._sizes):  # type: ignore[arg-type]
            self.n_passes_, before = self.n_passes_ + 1, self._sizes.copy()
            for n, x in enumerate(patterns):
                self.labels_[n] = J = self._search(x, p, q)[0]
                if J >= 0:
                    self._learn(x, J)
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The category where each row's search ends, or -1 if none resonates. Learns nothing."""
        (p, q), patterns = self._checked_L(), as_patterns(X)
        self._check_columns(X, patterns)
        labels = np.array([self._search(x, p, q)[0] for x in patterns])
        return np.where(labels < len(self._t), labels, -1)

    def fit_predict(self, X: ArrayLike, y: object = None) -> Indices:
        """Fit, and return `labels_`."""
        return self.fit(X).labels_

    def present(self, x: ArrayLike) -> Step:
        """Learn one pattern, on top of what is already known, and report the search."""
        (p, q), pattern = self._checked_L(), as_pattern(x)
        if not hasattr(self, "_t"):
            self._forget(x, pattern[None])
        self._check_columns(x, pattern[None])
        templates, C = self.templates_, len(self._t)
        J, T, eta = self._search(pattern, p, q)

        # Every neuron that outranks the winner was tried first, and reset.
        ranking = np.argsort(-T, kind="stable").tolist()
        resets = ranking[: ranking.index(J)] if J >= 0 else ranking

        before = after = None
        if J >= 0:
            before = templates[J] if J < C else np.ones(len(pattern), np.intp)
            self._learn(pattern, J)
            after = self._t[J].astype(np.intp)
        free_score = float(T[C]) if len(T) > C else None
        return Step(
            pattern.astype(np.intp), templates, T[:C], eta[:C], free_score, resets, J, before, after
        )

    @property
    def templates_(self) -> Indices:
        """The template of each category as 0s and 1s, one a row."""
        self._check_fitted()
        return self._t.astype(np.intp)

    def _forget(self, X: ArrayLike, patterns: Array) -> None:
        self._t, self._sizes = patterns[:0].astype(np.float32), np.zeros(0)  # no t_j, and no |t_j|
        self._remember_columns(X, patterns)

    def _checked_L(self) -> tuple[int, int]:
        """Check the settings, and return L as a fraction."""
        check_number("vigilance", self.vigilance, 0, 1, strict=True)
        check_number("L", self.L, 1.000001, 1e6)
        if self.max_categories is not None:
            check_count("max_categories", self.max_categories)
        return Fraction(float(self.L)).limit_denominator(10**6).as_integer_ratio()
