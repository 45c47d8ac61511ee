"""Ways to divide rows between training and validation. n and k are the book's N and Q."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Indices, check_count, check_number
from ._base.data import as_groups


@dataclass(frozen=True, eq=False)
class Splits:
    """A sequence of (training rows, validation rows), each pair made only when it is asked for.

    Attributes:
        fold: For each row, the number of the split that validates it, or -1 for none.
        groups: Each row's group as a number, if groups were given. Early stopping keeps them too.
    """

    fold: Indices
    groups: Indices | None = None

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    def __getitem__(self, j: int) -> tuple[Indices, Indices]:
        return self._split(range(len(self))[operator.index(j)])

    def __iter__(self) -> Iterator[tuple[Indices, Indices]]:
        return map(self._split, range(len(self)))

    def _split(self, j: int) -> tuple[Indices, Indices]:
        held_out = self.fold == j
        return (~held_out).nonzero()[0], held_out.nonzero()[0]


def shuffled(n: int, seed: int) -> Indices:
    check_count("The number of rows n", n, 2)
    check_count("seed", seed, 0)
    # A stream of its own, so that the same seed elsewhere draws unrelated numbers.
    return np.random.default_rng([seed, 1]).permutation(n)


def holdout(
    n: int, fraction: float = 0.2, *, seed: int = 0, groups: ArrayLike | None = None
) -> Splits:
    """One split of n rows, validating on a random `fraction` of them, rounded up.

    With `groups`, it validates on that fraction of the groups, each with all its rows.
    """
    if groups is not None:
        check_count("The number of rows n", n, 2)
        group = as_groups(groups, n)
        check_count("The number of groups", int(group.max()) + 1, 2)
        of_groups = holdout(int(group.max()) + 1, fraction, seed=seed)
        return Splits(of_groups.fold[group], group)
    place = shuffled(n, seed)
    check_number("fraction", fraction, 0, 1, strict=True)
    size = max(1, math.ceil(round(fraction * n, 9)))  # 0.28 * 25 is 7, not 7.000000000000001
    if size == n:
        raise ValueError(f"Holding out {fraction} of {n} rows leaves none to train on. Lower it.")
    return Splits(np.where(place < size, 0, -1))


def k_fold(n: int, k: int, *, seed: int = 0, groups: ArrayLike | None = None) -> Splits:
    """k shuffled folds that validate each row once. Rows with equal `groups` share a fold."""
    place = shuffled(n, seed)
    check_count("The number of folds k", k, 2)
    if groups is None:
        if k > n:
            raise ValueError(f"Cannot make {k} folds from {n} rows. Use at most {n} folds.")
        return Splits(place % k)  # deal the shuffled rows out like cards

    group = as_groups(groups, n)
    sizes = np.bincount(group)
    if k > len(sizes):
        raise ValueError(f"Cannot make {k} folds from {len(sizes)} groups. Use fewer folds.")
    fold, filled = np.empty(len(sizes), np.intp), np.zeros(k)
    for g in np.lexsort((shuffled(len(sizes), seed), -sizes)):  # largest first, to the emptiest
        fold[g] = filled.argmin()
        filled[fold[g]] += sizes[g]
    return Splits(fold[group], group)


def leave_one_out(n: int) -> Splits:
    """n splits, each validating on one row."""
    check_count("The number of rows n", n, 2)
    return Splits(np.arange(n))
