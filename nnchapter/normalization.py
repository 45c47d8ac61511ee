"""Standardisation: every column gets mean 0 and variance 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, as_floats, need_rows
from ._base.estimator import Transformer, labelled
from ._engine.columns import EPSILON, centre, lengths


def mean_and_scale(X: Array) -> tuple[Array, Array]:
    """The mean and σ of each column. A constant column gets the scale 1."""
    mean, A = centre(X)  # A = X - mean
    length = lengths(A)  # √Σ (x - mean)², for each column
    sigma = length / np.sqrt(max(len(X) - 1, 1))

    # Constant means "varies by no more than the rounding of its own values".
    rounding = 2 * EPSILON * np.abs(mean)
    constant = np.abs(A[0]) <= rounding  # the first row rules out most columns at once
    for i in np.flatnonzero(constant):
        constant[i] = (np.abs(A[:, i]) <= rounding[i]).all()
    return mean, np.where(constant, 1.0, sigma)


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

    @labelled
    def transform(self, X: ArrayLike) -> Array:
        """Standardise rows with the statistics of the training rows."""
        return (self._new_rows(X) - self.mean_) / self.scale_

    def inverse_transform(self, Z: ArrayLike) -> Array:
        """Return standardised rows to their original units."""
        return self._new_rows(as_floats(Z, "Z")) * self.scale_ + self.mean_
