"""A committee: the average of several models."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, Indices, check_count, check_flag
from ._base.data import Data
from ._base.models import accepts_gaps, predictions, reseeded
from ._engine.fitting import Stacked, Tasks, tasks_of


@dataclass(eq=False)
class Committee(Stacked):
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

    def _recruit(self, N: int) -> Iterator[tuple[Any, Indices]]:
        """Each member, and the rows that it is to learn from."""
        rng = np.random.default_rng([self.seed, 2])  # 2: a stream that no split uses
        for _ in range(self.n_members):
            member = reseeded(self.model, int(rng.integers(2**31 - 1)))
            yield member, rng.integers(N, size=N) if self.bootstrap else np.arange(N)

    def predict(self, X: ArrayLike) -> Array:
        """The committee's prediction for each row."""
        rows, L = self._new_rows(X), len(self.members_)
        f = (predictions(member, rows, self._target_shape) for member in self.members_)
        return reduce(np.add, f) / L

    def predict_members(self, X: ArrayLike) -> Array:
        """Every member's predictions, shaped (members, rows) or (members, rows, outputs)."""
        rows = self._new_rows(X)
        return np.array([predictions(each, rows, self._target_shape) for each in self.members_])

    def tasks(self, data: Data, with_leverages: bool) -> Tasks:
        """What `fit` does: it fits each member, but leaves networks for the engine to train."""
        check_count("n_members", self.n_members)
        check_flag("bootstrap", self.bootstrap)
        check_count("seed", self.seed, 0)
        self._remember_columns(data.X, data.X)
        self._target_shape, self.members_ = data.y.shape[1:], list[Any]()
        for member, rows in self._recruit(len(data.y)):
            self.members_.append(member)
            for share, task in tasks_of(member, data[rows], with_leverages=False):
                yield share / self.n_members, task  # the share is for the progress report

    @property
    def accepts_gaps(self) -> bool:  # type: ignore[override]
        return accepts_gaps(self.model)
