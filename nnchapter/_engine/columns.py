"""Means and lengths of columns that stay right far from zero, and at any size."""

import numpy as np

from .._base.checks import Array

EPSILON = np.finfo(float).eps  # the relative gap between neighbouring floats, about 2e-16


def centre(X: Array) -> tuple[Array, Array]:
    """The mean of each column, and the table with that mean subtracted."""
    share = np.full(len(X), 1 / len(X))
    mean = share @ X
    # numpy is slow along short rows, so a narrow table is stored by columns.
    A = np.subtract(X, mean, order="F" if len(mean) < 16 else "K")
    # What is left of the mean is its rounding error. Removing that too keeps
    # data far from zero accurate, and makes the mean of a constant exact.
    rest = share @ A
    if (np.abs(rest) > 1e-12 * np.abs(A[:8]).max(axis=0)).any():
        A -= rest
    return mean + rest, A


@np.errstate(all="ignore")
def lengths(A: Array) -> Array:
    """√Σ a² for each column, even where the squares overflow or vanish."""
    length = np.sqrt(np.einsum("ni,ni->i", A, A))
    extreme = ~((length > 1e-140) & (length < np.inf))
    if extreme.any():
        length[extreme] = np.hypot.reduce(A[:, extreme], axis=0, initial=0)
    return length
