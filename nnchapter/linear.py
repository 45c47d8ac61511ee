"""Models that are linear in their weights, for which the book's formulas are exact."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, as_floats, check_count, check_number
from ._base.estimator import Transformer
from ._engine.fitting import Regressor
from ._engine.svd import above_rounding, careful_svd, ridge_svd
from ._engine.training import Task
from .normalization import centre, mean_and_scale

MAX_COLUMNS = 10_000


class Spectrum:
    """The SVD of the centred inputs, W diag(s) U, for γ = 0, or for all decays of γ or more."""

    def __init__(self, X: Array, gamma: float) -> None:
        self.mean, A = centre(X)
        if gamma:
            self.W, self.s, self.U = ridge_svd(A, gamma)
        else:  # with no penalty, the columns' units cannot matter, and equal scales round least
            scale = mean_and_scale(X)[1]
            W, s, U = careful_svd(A / scale)
            real = above_rounding(s, U, self.mean / scale, len(X))
            self.W, self.s, self.U = W[:, real], s[real], U[real] / scale

    def shrinkage(self, gamma: float | Array) -> Array:
        """λ / (λ + γ) for each direction, where λ = s². A column of γ gives a row for each."""
        return (self.s / np.hypot(self.s, np.sqrt(gamma))) ** 2

    def leverages(self, shrink: Array) -> Array:
        return 1 / len(self.W) + shrink @ self.W.T**2


@dataclass(eq=False)
class Ridge(Regressor):
    """f(x) = wᵀx + b, minimising ½ Σ (f - y)² + ½ γ Σ w². With γ = 0 it is least squares.

    Args:
        weight_decay: γ, which equals scikit-learn's alpha. The inputs are not standardised.

    Attributes:
        coef_: The weights w; with several outputs, a row for each.
        intercept_: The bias b, which is not penalised.
        effective_parameters_: 1 + Σ λ / (λ + γ) for each output. The 1 counts the bias.
        leverages_: For each training row, how much its own target moves its prediction.
    """

    weight_decay: float = 0.0

    def predict(self, X: ArrayLike) -> Array:
        """The prediction for each row."""
        return (self._new_rows(X) - self._x_mean) @ self.coef_.T + self._y_mean

    def _prepare(self, X: Array, y: Array) -> list[Task]:
        check_number("weight_decay", self.weight_decay, 0)
        (N, d), gamma = X.shape, self.weight_decay
        if gamma == 0 and d + 1 > N:
            raise ValueError(
                f"Least squares cannot decide P = {d + 1} parameters from N = {N} rows. "
                "Use fewer columns, more rows, or a weight_decay above 0."
            )
        svd = Spectrum(X, gamma)
        shrink = svd.shrinkage(gamma)
        self._x_mean, self._y_mean = svd.mean, y.mean(axis=0)
        self.coef_: Array = ((y - self._y_mean).T @ svd.W * shrink / svd.s) @ svd.U
        self.intercept_ = self._y_mean - self.coef_ @ self._x_mean
        self.leverages_: Array = np.multiply.outer(svd.leverages(shrink), np.ones(y.shape[1:]))
        self.effective_parameters_ = float((1 + shrink.sum()) * y[0].size)
        self._remember_columns(X, X)
        return []


def leave_one_out_errors(X: Array, y: Array, gammas: Array) -> Array:
    """Ridge's e / (1 - h), shaped (γ, rows, outputs). It is NaN where h is too near 1 to trust."""
    decayed = gammas > 0
    if 0 < np.count_nonzero(decayed) < len(gammas):  # γ = 0 needs a spectrum of its own
        errors = np.empty((len(gammas), len(y), y[0].size))
        for alike in (decayed, ~decayed):
            errors[alike] = leave_one_out_errors(X, y, gammas[alike])
        return errors
    svd = Spectrum(X, min(gammas.tolist()))
    shrink = svd.shrinkage(gammas[:, None])
    b = (y - y.sum(axis=0) / len(y)).reshape(len(y), -1).T[:, None]  # centred, a row an output
    errors, rest = b @ svd.W * shrink @ svd.W.T, 1 - svd.leverages(shrink)
    rest[rest < 1e-6] = np.nan  # dividing would magnify rounding errors
    errors -= b
    errors /= rest
    return errors.transpose(1, 2, 0)


@dataclass(eq=False)
class Polynomial(Transformer):
    """Columns that span all polynomials of the inputs up to a degree, without the constant.

    Raw powers are nearly parallel, and least squares on them loses digits silently. So each input
    is mapped to [-1, 1], and its k-th power is replaced by the Chebyshev polynomial of degree k.
    Several inputs also give their products. At most 10,000 columns are made.
    """

    degree: int

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the range of each column. `y` is ignored."""
        table = as_floats(X)
        check_count("degree", self.degree)
        d = table.shape[1]
        if math.comb(d + self.degree, d) - 1 > MAX_COLUMNS:
            raise ValueError(
                f"degree {self.degree} in {d} inputs makes more than {MAX_COLUMNS:,} columns. "
                "Lower the degree, or use fewer inputs."
            )
        self._powers = np.array(
            [
                np.bincount(factors, minlength=d)
                for total in range(1, self.degree + 1)
                for factors in combinations_with_replacement(range(d), total)
            ]
        )
        low, high = table.min(axis=0), table.max(axis=0)
        self._middle, self._reach = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)
        self._remember_columns(X, table)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The polynomial columns of each row, lowest degree first."""
        unit = (self._new_rows(X) - self._middle) / self._reach
        terms = np.polynomial.chebyshev.chebvander(unit, self._powers.max())
        columns = np.ones((len(unit), len(self._powers)))
        for i, powers in enumerate(self._powers.T):
            columns *= terms[:, i, powers]
        return columns
