"""Some rows of the reader's table, whether its target is a number or a class."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.checks import Array, Indices
from ..._base.labels import one_hot
from ..._base.models import checked_for, probabilities
from ..._engine.fitting import fit_each
from ...imputation import Imputer
from ...splits import Splits, k_fold
from ...tables.table import Table
from ...validation import cross_entropies

FEWEST_TIMES = 5  # to leave folds after the test has had its share
STRETCHES = 6  # of a history: long enough to be nearly independent, and enough to show a spread
WIDE = 40  # inputs; a wider table gets fewer rows for the same time


def runs_forwards(table: Table) -> bool:
    """Whether it is a history, with enough early rows for the first of two forward folds."""
    if table.times is None:
        return False
    sizes = np.unique(table.times, return_counts=True)[1]
    earliest = sizes[: math.ceil(len(sizes) * 4 // 5 / 3)]
    return bool(len(sizes) >= FEWEST_TIMES and earliest.sum() >= 3)


def keeps_subjects_together(table: Table) -> bool:
    return table.group_column is not None and not runs_forwards(table)


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """All the rows of a table. `rows[numbers]` has some of them.

    `groups`, `times` and `labels` are what a split must respect. Each is None if it does not apply.

    Args:
        logarithm: Whether `y` is the logarithm of the target.
    """

    table: Table
    _: KW_ONLY
    logarithm: bool = False
    chosen: Indices | None = None

    @property
    def numbers(self) -> Indices:
        """Their places in the table."""
        return np.arange(len(self.table.X)) if self.chosen is None else self.chosen

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Any) -> "Rows":
        return replace(self, chosen=self.numbers[rows])

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of {self.table!r}>"

    @property
    def X(self) -> Array:
        return self.table.X[self.numbers]

    @property
    def y(self) -> NDArray[Any]:
        y = np.asarray(self.table.y)[self.numbers]
        return np.log(y) if self.logarithm else y

    @property
    def target(self) -> str:
        return f"ln({self.table.target})" if self.logarithm else str(self.table.target)

    @property
    def classifies(self) -> bool:
        return self.table.classes is not None

    @property
    def target_columns(self) -> Array:
        """The target as a table: one column of numbers, or a column of 0 and 1 for each class."""
        y = self.y
        return one_hot(y, np.unique(y)).astype(float) if self.classifies else y[:, None]

    @property
    def times(self) -> Array | None:
        return np.asarray(self.table.times)[self.numbers] if runs_forwards(self.table) else None

    @property
    def groups(self) -> Indices | None:
        groups = self.table.groups
        alone = groups.max() + 1 == len(groups)
        return None if alone or runs_forwards(self.table) else groups[self.numbers]

    @property
    def labels(self) -> NDArray[Any] | None:
        return self.y if self.classifies and not runs_forwards(self.table) else None

    @property
    def units(self) -> Indices:
        """A number for each row, shared by rows whose errors may go together."""
        if (times := self.times) is not None:
            moment = np.unique(times, return_inverse=True)[1]
            return moment * STRETCHES // (moment.max() + 1)
        return np.arange(len(self)) if (groups := self.groups) is None else groups

    @property
    def n_folds(self) -> int:
        """Five, unless there are too few groups or times for that."""
        if (times := self.times) is None:
            return min(5, len(np.unique(self.units)))
        for k in range(min(5, len(np.unique(times)) - 1), 2, -1):
            if len(k_fold(len(self), k, times=times)[0][0]) >= 4:
                return k
        return 2

    def folds(self) -> Splits:
        return k_fold(
            len(self), self.n_folds, groups=self.groups, times=self.times, stratify=self.labels
        )

    def vary_in(self, folds: Splits) -> bool:
        """Whether every fold trains on inputs that are not all the same, as PCA needs."""
        X = self.X
        return all(np.ptp(Imputer().fit_transform(X[train]), axis=0).any() for train, _ in folds)

    def at_most(self, count: int, purpose: str = "") -> "Rows":
        """A random sample, if there are more rows than `count`; of a wide table, a smaller one."""
        count = max(200, min(count, count * WIDE // len(self.table.names)))
        if len(self) <= count:
            return self
        if purpose:
            print(f"To save time, {purpose} uses a random {count:,} of {len(self):,} rows.")
        order = np.random.default_rng(0).permutation(len(self))
        if self.classifies:  # a few rows of each class go first, so that no rare one is lost
            y = self.y[order]
            first = np.concatenate([np.flatnonzero(y == label)[:10] for label in np.unique(y)])
            order = np.concatenate([order[first], np.delete(order, first)])
        return self[np.sort(order[:count])]

    def distinct(self) -> "Rows":
        """Without the copies of any row."""
        return self[np.sort(np.unique(self.table.copies[self.numbers], return_index=True)[1])]

    def fit(self, model: Any) -> Any:
        """A copy of the model, trained on these rows."""
        (fitted,) = self.fit_parts(model, [np.arange(len(self))])
        return fitted

    def fit_parts(self, model: Any, parts: Iterable[Indices]) -> Iterator[Any]:
        """For each part of these rows, a copy of the model that was trained on it."""
        data, parts = checked_for(model, self.X, self.y, self.groups), list(parts)
        return fit_each(((model, data[part]) for part in parts), len(parts))

    def losses(self, model: Any, X: Array | None = None) -> Array:
        """Each row's squared error, or its cross-entropy. `X` stands in for the rows' inputs."""
        X, y = self.X if X is None else X, self.y
        if not self.classifies:
            return (model.predict(X) - y) ** 2
        classes = np.unique(np.asarray(self.table.classes))
        return cross_entropies(probabilities(model, X, classes), one_hot(y, classes))

    @property
    def measure(self) -> str:
        """What `error` gives."""
        if self.classifies:
            return "cross-entropy"
        return "RMS error of the logarithm" if self.logarithm else "RMS error"

    def error(self, mean_loss: float) -> float:
        """A mean loss as it is reported: a squared error by its root."""
        return float(max(mean_loss, 0) ** (1 if self.classifies else 0.5))
