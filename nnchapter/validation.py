"""Estimates of a model's error on new data, from rows that it was not fitted to."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, Indices, as_examples, check_number
from ._base.estimator import fills_gaps
from ._engine.fitting import fit_lazily, is_ours, predict
from .linear import Ridge, leave_one_out_errors
from .splits import Splits

Pairs = Iterable[tuple[ArrayLike, ArrayLike]]


@dataclass(frozen=True, eq=False)
class Validation:
    """The result of `cross_validate`.

    Attributes:
        error: The mean squared error, pooled over all validated rows.
        fold_errors: The mean squared error of each split.
        standard_error: The standard deviation of the fold errors over the root of their number.
            With one split, the same for its rows; infinite if it has only one.
    """

    error: float
    fold_errors: Array
    standard_error: float


@dataclass(frozen=True, eq=False)
class Selection:
    """The result of `select`.

    Attributes:
        best: The label with the lowest error; the first, if several tie.
        errors: The error of each label.
        results: The whole `Validation` of each label.
    """

    best: Any
    errors: dict[Any, float]
    results: dict[Any, Validation]


def cross_validate(model: Any, X: ArrayLike, y: ArrayLike, splits: Pairs) -> Validation:
    """Fit a fresh copy of any model to each split's training rows, and score it on the others."""
    return cross_validate_many([(model, X, y, splits)])[0]


def cross_validate_many(
    jobs: Iterable[tuple[Any, ArrayLike, ArrayLike, Pairs]],
) -> list[Validation]:
    """`cross_validate` for each (model, X, y, splits). Networks train together, as stacks."""
    return carry_out([Comparison([model], X, y, splits) for model, X, y, splits in jobs])


def select(candidates: Mapping[Any, Any], X: ArrayLike, y: ArrayLike, splits: Pairs) -> Selection:
    """Cross-validate each of {label: model} on the same splits. The models stay as they were."""
    if not isinstance(candidates, Mapping) or not candidates:
        raise ValueError("candidates must be a dictionary {label: model} with at least one entry.")
    found = carry_out([Comparison(list(candidates.values()), X, y, splits)])
    results = dict(zip(candidates, found, strict=True))
    errors = {label: result.error for label, result in results.items()}
    return Selection(min(errors, key=errors.__getitem__), errors, results)


class Comparison:
    """Models to validate on the same splits. It asks for fits, and then scores them."""

    def __init__(self, models: list[Any], X: ArrayLike, y: ArrayLike, splits: Pairs) -> None:
        inputs, self.y = as_examples(X, y, gaps=all(map(fills_gaps, models)))
        self.models, self.splits = models, checked(splits, len(inputs))
        # A model from elsewhere may want a data frame's column names.
        self.tables: list[Any] = [
            inputs if is_ours(m) else getattr(X, "iloc", inputs) for m in models
        ]
        self.sizes = fold_sizes(self.splits)
        self.squares = np.full((len(models), self.sizes.sum()), np.nan)  # a row for each model
        take_short_cuts(models, inputs, self.y, self.splits, self.squares)
        self.to_fit = np.isnan(self.squares.sum(axis=1)).nonzero()[0].tolist()

    def jobs(self) -> Iterator[tuple[Any, Array, Array]]:
        """A fold's model is handed its training rows and nothing else."""
        for i in self.to_fit:
            for train, _ in self.splits:
                yield self.models[i], self.tables[i][train], self.y[train]

    def score(self, fitted: Iterator[Any]) -> list[Validation]:
        """Test each fitted model, in the order of `jobs`, on the rows that it missed."""
        for i in self.to_fit:
            e = [
                predict(next(fitted), self.tables[i][held_out], self.y.shape[1:]) - self.y[held_out]
                for _, held_out in self.splits
            ]
            self.squares[i] = squared(np.concatenate(e).reshape(self.squares.shape[1], -1))
        return summarise(self.squares, self.sizes)


def carry_out(comparisons: list[Comparison]) -> list[Validation]:
    """The result of every model of every comparison, from one queue of fits."""
    jobs = (job for comparison in comparisons for job in comparison.jobs())
    fitted = fit_lazily(jobs, sum(len(c.to_fit) * len(c.sizes) for c in comparisons))
    return [result for comparison in comparisons for result in comparison.score(fitted)]


@np.errstate(over="ignore")  # `summarise` reports it
def squared(e: Array) -> Array:
    """The squared error of each row, as a mean over the outputs on the last axis."""
    return e[..., 0] ** 2 if e.shape[-1] == 1 else np.mean(e**2, axis=-1)


def take_short_cuts(models: list[Any], X: Array, y: Array, splits: object, squares: Array) -> None:
    """Fill in the squared errors of the ridge models, if the splits leave out one row at a time."""
    N, d = X.shape
    ridges = [i for i, model in enumerate(models) if type(model) is Ridge]
    if ridges and isinstance(splits, Splits) and d + 1 < len(splits) == N:
        for i in ridges:
            check_number("weight_decay", models[i].weight_decay, 0)
        gammas = np.array([models[i].weight_decay for i in ridges], float)
        rows = splits.fold.argsort(kind="stable")  # in the order of the folds
        squares[ridges] = squared(leave_one_out_errors(X.take(rows, axis=0), y[rows], gammas))


def fold_sizes(splits: Splits | list[tuple[Indices, Indices]]) -> Indices:
    if isinstance(splits, Splits):
        return np.bincount(splits.fold + 1)[1:]
    return np.array([len(held_out) for _, held_out in splits])


def summarise(squares: Array, sizes: Indices) -> list[Validation]:
    """From a row of squared errors for each model, which runs through the folds in turn."""
    fold_errors = squares
    if len(sizes) < squares.shape[1]:
        fold_errors = np.add.reduceat(squares, sizes.cumsum() - sizes, axis=1) / sizes
    errors = squares.sum(axis=1) / squares.shape[1]
    if not all(map(math.isfinite, errors.tolist())):
        raise ValueError("The squared errors overflowed. Express y in a larger unit.")
    parts = fold_errors if len(sizes) > 1 else squares
    n = parts.shape[1]
    spreads = np.full(len(parts), np.inf)
    if n > 1:
        gaps = parts - (errors if parts is squares else parts.mean(axis=1))[:, None]
        spreads = np.sqrt(np.vecdot(gaps, gaps) / (n * (n - 1)))
    return list(map(Validation, errors.tolist(), fold_errors, spreads.tolist()))


def checked(splits: Pairs, n: int) -> Splits | list[tuple[Indices, Indices]]:
    """The splits as something that can be read twice, once they are known to suit n rows."""
    if isinstance(splits, Splits):
        if len(splits.fold) != n:
            raise ValueError(f"The splits are for {len(splits.fold)} rows, but X has {n}.")
        return splits
    advice = "splits must hold pairs of (training, validation) row numbers, as from nn.k_fold."
    try:
        pairs = [(np.asarray(train), np.asarray(validate)) for train, validate in splits]
    except (TypeError, ValueError) as error:
        raise ValueError(advice) from error
    if not pairs:
        raise ValueError(f"There are no splits. {advice}")
    for j, pair in enumerate(pairs):
        for rows in pair:
            if rows.ndim != 1 or not rows.size or rows.dtype.kind not in "iu":
                raise ValueError(f"A side of split {j} is empty, or not whole numbers. {advice}")
            if rows.min() < 0 or rows.max() >= n:
                raise ValueError(f"Split {j} names a row outside 0 to {n - 1}.")
        if (shared := np.intersect1d(*pair)).size:
            raise ValueError(f"Split {j} both trains and validates on row {shared[0]}.")
    return pairs
