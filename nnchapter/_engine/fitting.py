"""Fits many models at once, so that all the networks inside them can share stacks.

A model of this package fits in two stages. `_prepare` does everything except train networks, and
returns those as tasks. The tasks of many models are then trained together.
"""

import copy
import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._base.checks import Array, as_examples, column_names, need_rows
from .._base.estimator import Estimator, fills_gaps
from .._base.progress import Progress
from ..normalization import Standardizer
from ..pca import PCA
from .training import CELLS, Task, train


class Regressor(Estimator):
    """A model that predicts targets."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn to predict y, which is a vector or has a column for each output."""
        return self._fit(X, y)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² = 1 - Σ (f - y)² / Σ (y - mean)², averaged over the outputs. Higher is better."""
        inputs, targets = as_examples(X, y, gaps=fills_gaps(self))
        self._check_columns(X, inputs)
        need_rows(inputs, 2, "R²")
        errors = ((predict(self, inputs, targets.shape[1:]) - targets) ** 2).sum(axis=0)
        spreads = len(targets) * (targets - targets[0]).var(axis=0)  # exactly 0 for a constant
        with np.errstate(all="ignore"):  # a constant output scores 1 if it is met, and else 0
            return float(np.where(spreads > 0, 1 - errors / spreads, errors == 0).mean())

    def _fit(self, X: ArrayLike, y: ArrayLike, **options: Any) -> Self:
        trial, progress = copy.copy(self), Progress("Training")  # a failed fit must lose nothing
        train(trial._prepare(*as_examples(X, y, gaps=fills_gaps(self)), **options), progress.report)
        progress.finish()
        vars(self).update(vars(trial), column_names_=column_names(X))
        return self

    def _prepare(self, X: Array, y: Array) -> list[Task]:
        raise NotImplementedError


def fresh(model: Any, methods: tuple[str, ...] = ("fit", "predict")) -> Any:
    """A copy that can be fitted without touching the original."""
    if isinstance(model, type) or not all(hasattr(model, method) for method in methods):
        wanted = " and ".join(methods)
        raise ValueError(f"Expected an object with the methods {wanted}, but got {model!r}.")
    if is_ours(model) or type(model) in (PCA, Standardizer):
        return copy.copy(model)  # fitting replaces what was learned, and alters nothing in place
    if hasattr(model, "__sklearn_clone__") and not isinstance(model, Estimator):
        return model.__sklearn_clone__()  # a deep copy would keep a warm start
    return copy.deepcopy(model)


def is_ours(model: Any) -> bool:
    """False for a subclass too, since it may have a `fit` of its own."""
    return "_prepare" in vars(type(model))


def prepare(model: Any, X: Array, y: Array) -> list[Task]:
    """Start to fit any model. One from elsewhere is simply fitted, and leaves no tasks."""
    if is_ours(model):
        return model._prepare(X, y)
    model.fit(X.copy(), y.copy())
    return []


def predict(model: Any, X: Array, target_shape: tuple[int, ...]) -> Array:
    """Any model's predictions, finite and shaped like the targets, so that none can broadcast."""
    values, name = np.asarray(model.predict(X), float), type(model).__name__
    shape = (len(X), *target_shape)
    if values.shape[:1] != shape[:1] or values.size != math.prod(shape):
        raise ValueError(f"{name}.predict returned the shape {values.shape}, not {shape}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{name}.predict returned NaN or infinity. Check that model's fit.")
    return values.reshape(shape)


def fit_lazily(jobs: Iterable[tuple[Any, Array, Array]], count: int) -> Iterator[Any]:
    """Yield a fitted copy for each of `count` jobs, holding only a few stacks in memory."""
    progress = Progress(f"Fitting {count:,} model{'s' * (count > 1)}")
    waiting, tasks, cells = list[Any](), list[Task](), 0

    def report(done: int, share: float) -> None:
        progress.report((done - len(waiting) * (1 - share)) / count)

    for done, (model, X, y) in enumerate(jobs, start=1):
        waiting.append(fresh(model))
        new = prepare(waiting[-1], X, y)
        tasks += new
        cells += sum(task.cells for task in new)
        if not tasks or cells > 4 * CELLS or done == count:
            train(tasks, partial(report, done))
            report(done, 1)
            if done == count:
                progress.finish()
            yield from waiting
            waiting, tasks, cells = [], [], 0


def fit_many(jobs: Iterable[tuple[Any, ArrayLike, ArrayLike]]) -> list[Any]:
    """A fitted copy of the model of each (model, X, y). Networks train together, as stacks."""
    jobs = list(jobs)
    checked = ((model, *as_examples(X, y, gaps=fills_gaps(model))) for model, X, y in jobs)
    models = list(fit_lazily(checked, len(jobs)))
    for model, (_, X, _) in zip(models, jobs, strict=True):
        if is_ours(model):
            model.column_names_ = column_names(X)
    return models
