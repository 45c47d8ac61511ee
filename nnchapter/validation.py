"""Estimates of a model's error on new data, from rows that it was not fitted to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, check_number
from ._base.data import Data, Pairs, as_pairs
from ._base.labels import one_hot
from ._base.models import data_for, data_for_each, predictions, probabilities
from ._engine.fitting import fit_each
from .linear import Ridge, leave_one_out_squares
from .splits import Splits

UNLIKELIEST = 1e-15  # so that a class which a fold never saw costs 35, and not infinity


@dataclass(frozen=True, eq=False)
class Validation:
    """The result of `cross_validate`.

    Attributes:
        error: The mean over all validated rows of the squared error, or for a classifier of the
            cross-entropy.
        fold_errors: That mean for each split.
        standard_error: The standard deviation of the fold errors over the root of their number.
            With one split, the same for its rows; infinite if it has only one.
        accuracy: For a classifier, the share of the rows whose likeliest class is their own.
    """

    error: float
    fold_errors: Array
    standard_error: float
    accuracy: float | None = None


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
    data = data_for(model, X, y, splits)  # X and y, checked
    splits = reusable(splits, X)
    if has_short_cut(model, data, splits):
        return by_short_cut([model], data, splits)[0]
    fitted = fit_each(((model, data[train]) for train, _ in splits), len(splits))
    return judged(fitted, data, splits)


def judged(fitted: Iterator[Any], data: Data, splits: Any) -> Validation:
    """Score the next fitted model on the rows that each split holds out."""
    if data.classes is None:
        return summary([squares(next(fitted), data[held_out]) for _, held_out in splits])
    errors, right = [], []
    for _, held_out in splits:
        rows = data[held_out]
        p = probabilities(next(fitted), rows.X, data.classes)
        errors.append(cross_entropies(p, one_hot(rows.y, data.classes)))
        right.append(data.classes[p.argmax(axis=1)] == rows.y)
    return replace(summary(errors), accuracy=float(np.concatenate(right).mean()))


def cross_entropies(p: Array, is_own_class: Any) -> Array:
    """-ln of each row's probability for its own class."""
    return -np.log(np.maximum(p[is_own_class], UNLIKELIEST))


def squares(fitted: Any, data: Data) -> Array:
    """(f - y)² for each row; with several outputs, their mean."""
    e = predictions(fitted, data.X, data.y.shape[1:]) - data.y
    with np.errstate(over="ignore"):  # `summary` reports it
        return e**2 if e.ndim == 1 else np.mean(e**2, axis=1)


def summary(folds: list[Array] | Array) -> Validation:
    """From the rows' errors in each split. Splits of one row each may come as a column."""
    rows = folds.ravel() if isinstance(folds, np.ndarray) else np.concatenate(folds)
    if not np.isfinite(rows.mean()):
        raise ValueError("The squared errors overflowed. Express y in a larger unit.")
    one_row_each = len(rows) == len(folds)
    fold_errors = rows if one_row_each else np.array([fold.mean() for fold in folds])
    parts = fold_errors if len(folds) > 1 else rows
    standard_error = parts.std(ddof=1) / np.sqrt(len(parts)) if len(parts) > 1 else np.inf
    return Validation(float(rows.mean()), fold_errors, float(standard_error))


def cross_validate_many(
    jobs: Iterable[tuple[Any, ArrayLike, ArrayLike, Pairs]],
) -> list[Validation]:
    """`cross_validate` for each (model, X, y, splits). Networks train together, as stacks."""
    return together([(m, data_for(m, X, y, s), reusable(s, X)) for m, X, y, s in jobs])


def together(cases: list[tuple[Any, Data, Any]]) -> list[Validation]:
    """For each checked (model, data, splits), from one queue of fits."""
    slow = [case for case in cases if not has_short_cut(*case)]
    fits = ((model, data[train]) for model, data, splits in slow for train, _ in splits)
    fitted = fit_each(fits, sum(len(splits) for _, _, splits in slow))
    return [
        by_short_cut([model], data, splits)[0]
        if has_short_cut(model, data, splits)
        else judged(fitted, data, splits)
        for model, data, splits in cases
    ]


def select(candidates: Mapping[Any, Any], X: ArrayLike, y: ArrayLike, splits: Pairs) -> Selection:
    """Cross-validate each of {label: model} on the same splits. The models stay as they were."""
    if not isinstance(candidates, Mapping) or not candidates:
        raise ValueError("candidates must be a dictionary {label: model} with at least one entry.")
    models = list(candidates.values())
    data, splits = data_for_each(models, X, y, splits), reusable(splits, X)
    cases = [(model, own, splits) for model, own in zip(models, data, strict=True)]
    if all(has_short_cut(*case) for case in cases):
        found = by_short_cut(models, data[0], splits)
    else:
        found = together(cases)
    results = dict(zip(candidates, found, strict=True))
    errors = {label: result.error for label, result in results.items()}
    return Selection(min(errors, key=errors.__getitem__), errors, results)


def has_short_cut(model: Any, data: Data, splits: Any) -> bool:
    """Ridge's leave-one-out errors follow from one fit, given more rows than parameters."""
    N, d = data.X.shape
    return type(model) is Ridge and isinstance(splits, Splits) and len(splits) == N and d + 1 < N


def by_short_cut(ridges: list[Ridge], data: Data, splits: Any) -> list[Validation]:
    for ridge in ridges:
        check_number("weight_decay", ridge.weight_decay, 0)
    gammas = np.array([ridge.weight_decay for ridge in ridges], float)
    found = np.empty((len(ridges), len(data.y)))
    for alike in (gammas == 0, gammas > 0):  # the SVD rescales the columns only with no decay
        if alike.any():
            found[alike] = leave_one_out_squares(data.X, data.y, gammas[alike])
    # The formula is 0/0 for a row like no other, such as the only one of its category.
    for i, n in np.argwhere(np.isnan(found)):
        train, held_out = splits[splits.fold[n]]
        refitted = Ridge(gammas[i]).fit(data.X[train], data.y[train])
        found[i, n] = squares(refitted, data[held_out])[0]
    in_order_of_splits = found[:, splits.fold.argsort()]
    return [summary(row[:, None]) for row in in_order_of_splits]


def reusable(splits: Pairs, X: Any) -> Any:
    """The splits as something that can be read twice, once they are known to suit X."""
    if not isinstance(splits, Splits):
        return as_pairs(splits, len(X))
    if len(splits.fold) != len(X):
        raise ValueError(f"The splits are for {len(splits.fold)} rows, but X has {len(X)}.")
    return splits
