"""Standardisation: every column gets mean 0 and variance 1."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, as_floats, need_rows
from ._base.estimator import Transformer

EPSILON = np.finfo(float).eps  # the relative gap between neighbouring floats, about 2e-16
BLOCK = 80_000  # numbers centred at a time: few enough to stay in the processor's cache


def minus(X: Array, row: Array) -> Array:
    """X - row. numpy is slow along short rows, so a narrow table is done by columns."""
    return np.subtract(X, row, order="F" if len(row) < 16 else "K")


def centre(X: Array) -> tuple[Array, Array]:
    """The mean of each column, and the table with that mean subtracted."""
    share = np.full(len(X), 1 / len(X))
    mean = share.dot(X)
    centred = minus(X, mean)
    # What is left of the mean is its rounding error. Removing that too keeps
    # data far from zero accurate, and makes the mean of a constant exact.
    rest = share.dot(centred)
    centred -= rest
    return mean + rest, centred


@np.errstate(all="ignore")
def centred_sum(X: Array, product: Callable[[Array], Array]) -> tuple[Array, Array]:
    """The mean, and Σ of a product of the centred rows with themselves.

    A large X is not copied. Its rows are centred on a rough mean, a block at a time, and the sum is
    corrected for the rest. That is safe because the rest is small beside the spread. A square may
    overflow or vanish: the caller must check.
    """
    N, d = X.shape
    rows = max(BLOCK // d, 16)
    if rows >= N:
        mean, A = centre(X)
        return mean, product(A)

    share, sample = np.full(rows, 1 / N), X[:: min(1 + N // rows, 16)]
    rough = np.full(len(sample), 1 / len(sample)) @ sample
    rough = np.where(np.abs(X[0] / rough - 1) < 1e-10, X[0], rough)  # a constant must centre to 0
    rest: Any = 0
    total: Any = 0
    for start in range(0, N, rows):
        A = minus(X[start : start + rows], rough)
        rest += share[: len(A)] @ A
        total += product(A)
    return rough + rest, total - N * product(rest[None])


def mean_and_scale(X: Array) -> tuple[Array, Array]:
    """The mean and σ of each column. A constant column gets the scale 1."""
    mean, squares = centred_sum(X, lambda A: np.einsum("ni,ni->i", A, A))
    sigma = np.sqrt(np.abs(squares) / max(len(X) - 1, 1))
    plain = (sigma > 1e-10 * np.abs(mean) + 1e-140) & (sigma < np.inf)
    if not plain.all():  # nearly constant, or of an extreme size
        sigma[~plain] = careful_scale(X[:, ~plain])
    return mean, sigma


def careful_scale(X: Array) -> Array:
    """The σ of columns of any size, or 1 for those that are constant."""
    mean, centred = centre(X)

    # Constant means "varies by no more than the rounding of its own values".
    reach = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    varies = reach > 2 * EPSILON * np.abs(mean)

    centred /= np.where(varies, reach, 1.0)  # so that no square overflows or vanishes
    sigma = reach * np.sqrt(np.einsum("ni,ni->i", centred, centred) / max(len(X) - 1, 1))
    return np.where(varies, sigma, 1.0)


@dataclass(eq=False)
class Standardizer(Transformer):
    """Maps each column to (x - mean) / σ, where σ² = Σ (x - mean)² / (N - 1).

    Attributes:
        mean_: The mean of each column of the training rows.
        scale_: The σ of each column, or 1 where the column is constant.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn each column's mean and σ from at least two rows. `y` is ignored."""
        table = as_floats(X)
        need_rows(table, 2, "A variance")
        self.mean_, self.scale_ = mean_and_scale(table)
        self._remember_columns(X, table)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Standardise rows with the statistics of the training rows."""
        return (self._new_rows(X) - self.mean_) / self.scale_

    def inverse_transform(self, Z: ArrayLike) -> Array:
        """Return standardised rows to their original units."""
        return self._new_rows(as_floats(Z, "Z")) * self.scale_ + self.mean_
