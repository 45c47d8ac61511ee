"""The contract that every method keeps.

Constructors only store settings. `fit` starts afresh and returns the object. Learned values end in
an underscore. `predict` and `transform` never learn, and nothing modifies its input.
"""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from .checks import Array, as_floats, column_names
from .interop import Interoperable


class NotFitted(ValueError, AttributeError):
    """Also an AttributeError, so that `hasattr` can ask whether something has been learned."""


def fills_gaps(model: object) -> bool:
    """Whether the model's inputs may have missing values."""
    return getattr(model, "_fills_gaps", False) is True


class Estimator(Interoperable):
    """Remembers the columns that `fit` saw, and refuses later input that has other columns."""

    n_columns_: int
    column_names_: list[str] | None

    def _remember_columns(self, X: ArrayLike, table: NDArray[Any]) -> None:
        self.n_columns_, self.column_names_ = table.shape[1], column_names(X)

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_columns_"):
            raise NotFitted(f"This {type(self).__name__} has learned nothing yet. Call fit first.")

    def _check_columns(self, X: ArrayLike, table: NDArray[Any]) -> None:
        self._check_fitted()
        if table.shape[1] != self.n_columns_:
            raise ValueError(
                f"The input has {table.shape[1]} columns, but this {type(self).__name__} learned "
                f"from {self.n_columns_}. Pass the same columns, in the same order."
            )
        names = column_names(X)
        if names and self.column_names_ and names != self.column_names_:
            raise ValueError(
                f"The input has the columns {names}, but fit saw {self.column_names_}. "
                "Pass the same columns, in the same order."
            )

    def _new_rows(self, X: ArrayLike) -> Array:
        table = as_floats(X, gaps=fills_gaps(self))
        self._check_columns(X, table)
        return table


class Transformer(Estimator):
    """A step that prepares the inputs of a model."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Array:
        raise NotImplementedError

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Fit to X, then transform it."""
        return self.fit(X).transform(X)
