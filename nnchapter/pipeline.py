"""Preprocessing and a model, fitted as one."""

from typing import Any, Self

from numpy.typing import ArrayLike

from ._base.checks import Array, as_floats
from ._base.estimator import fills_gaps
from ._engine.fitting import Regressor, fresh, predict, prepare
from ._engine.training import Task


class Pipeline(Regressor):
    """Passes the rows through each step's `transform`, and into the last step's `predict`.

    Every step is fitted inside `fit`, so under cross-validation none sees a held-out row.

    Attributes:
        steps_: The fitted copies of the steps. The originals stay as they were.
    """

    def __init__(self, *steps: Any) -> None:
        self.steps = steps

    def predict(self, X: ArrayLike) -> Array:
        """Transform the rows as the training rows were transformed, and predict."""
        rows = self._new_rows(X)
        for step in self.steps_[:-1]:
            rows = step.transform(rows.copy())  # a step from elsewhere may work in place
        return predict(self.steps_[-1], rows, self._target_shape)

    @property
    def _fills_gaps(self) -> bool:
        return any(map(fills_gaps, self.steps[:1]))

    def _prepare(self, X: Array, y: Array) -> list[Task]:
        if not self.steps:
            raise ValueError("A Pipeline needs at least one step: the model.")
        *transformers, model = self.steps
        self.steps_ = [*(fresh(step, ("fit", "transform")) for step in transformers), fresh(model)]
        self._remember_columns(X, X)
        self._target_shape = y.shape[1:]
        for step in self.steps_[:-1]:
            if hasattr(step, "fit_transform"):  # may differ from the two calls, to avoid a leak
                output = step.fit_transform(X.copy(), y.copy())
            else:
                step.fit(X.copy(), y.copy())
                output = step.transform(X.copy())
            X = as_floats(output, f"The output of {type(step).__name__}")
        return prepare(self.steps_[-1], X, y)

    def _settings(self) -> dict[str, Any]:
        """The steps, named as by scikit-learn's make_pipeline: pca, or pca-1 and pca-2."""
        names = [type(step).__name__.lower() for step in self.steps]
        return {
            name if names.count(name) == 1 else f"{name}-{names[: i + 1].count(name)}": step
            for i, (name, step) in enumerate(zip(names, self.steps, strict=True))
        }

    def _rebuilt(self, settings: dict[str, Any]) -> Self:
        return type(self)(*settings.values())

    def __repr__(self) -> str:
        return f"Pipeline({', '.join(map(repr, self.steps))})"
