"""A committee: the average of several models."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, check_count, check_flag
from ._base.estimator import Estimator, fills_gaps
from ._base.progress import Progress
from ._engine.fitting import Regressor, fresh, predict, prepare
from ._engine.training import Task
from .pipeline import Pipeline


def reseeded(model: Any, seed: int) -> Any:
    """A fresh copy of a model, with a new seed wherever it has one."""
    model = fresh(model, ("fit",))
    if isinstance(model, Pipeline):
        model.steps = tuple(reseeded(step, seed) for step in model.steps)
    elif hasattr(model, "seed"):
        model.seed = seed
    elif hasattr(model, "get_params") and not isinstance(model, Estimator):  # from scikit-learn
        keys = [
            key for key in model.get_params() if "random_state" in key or key.endswith("__seed")
        ]
        model.set_params(**dict.fromkeys(keys, seed))
    return model


@dataclass(eq=False)
class Committee(Regressor):
    """Predicts the mean of its members' predictions.

    Args:
        model: Any object with `fit` and `predict`. Each member is a copy with a seed of its own.
        n_members: The number of members, L.
        bootstrap: Give each member N rows drawn with replacement, in place of the N rows.
        seed: Decides the members' seeds and rows. More members leave the earlier ones unchanged.

    Attributes:
        members_: The fitted members.
    """

    model: Any
    n_members: int
    _: KW_ONLY
    bootstrap: bool = True
    seed: int = 0

    def predict(self, X: ArrayLike) -> Array:
        """The committee's prediction for each row."""
        return self.predict_members(X).mean(axis=0)

    def predict_members(self, X: ArrayLike) -> Array:
        """Every member's predictions, shaped (members, rows) or (members, rows, outputs)."""
        rows = self._new_rows(X)
        return np.array([predict(member, rows, self._target_shape) for member in self.members_])

    @property
    def _fills_gaps(self) -> bool:
        return fills_gaps(self.model)

    def _prepare(self, X: Array, y: Array) -> list[Task]:
        check_count("n_members", self.n_members)
        check_flag("bootstrap", self.bootstrap)
        check_count("seed", self.seed, 0)
        self._remember_columns(X, X)
        self._target_shape = y.shape[1:]

        rng, N = np.random.default_rng([self.seed, 2]), len(X)
        self.members_, tasks = list[Any](), list[Task]()
        progress = Progress("Setting up the members")
        for i in range(self.n_members):
            member = reseeded(fresh(self.model), int(rng.integers(2**31 - 1)))
            rows = rng.integers(N, size=N) if self.bootstrap else np.arange(N)
            tasks += prepare(member, X[rows], y[rows])
            self.members_.append(member)
            progress.report(i / self.n_members)
        progress.finish()
        return tasks
