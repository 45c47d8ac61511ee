"""Fills in missing values, from the training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, as_floats
from ._base.estimator import Transformer, labelled


@dataclass(eq=False)
class Imputer(Transformer):
    """Replaces each gap (NaN, None or pandas' NA) by its column's median.

    Attributes:
        median_: The median of each column's known training values, or 0 if it has none.
    """

    accepts_gaps = True

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn each column's median. `y` is ignored."""
        table = as_floats(X, gaps=True)
        known = (column[~np.isnan(column)] for column in table.T)
        self.median_ = np.array([np.median(values) if len(values) else 0.0 for values in known])
        self._remember_columns(X, table)
        return self

    @labelled  # so that `set_output` can ask for a data frame
    def transform(self, X: ArrayLike) -> Array:
        """The rows, with their gaps filled by the medians of the training rows."""
        rows = self._new_rows(X)
        return np.where(np.isnan(rows), self.median_, rows)
