"""A network with one layer of tanh neurons and a linear output."""

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import (
    Array,
    as_examples,
    check_count,
    check_flag,
    check_number,
    column_names,
    need_rows,
)
from ._engine.fitting import Regressor
from ._engine.training import Recipe, Task
from .network import Architecture, with_ones
from .normalization import mean_and_scale
from .splits import holdout
from .stopping import EarlyStopping, History

Examples = tuple[Array, Array]
starting_weights = lru_cache(16)(Architecture.starting_weights)  # folds all start alike


@dataclass(eq=False)
class MLP(Regressor):
    """f(x) = Σ v tanh(wᵀx + b) + b₀, trained to minimise ½ Σ (f - y)² + ½ γ Σ weights².

    Args:
        n_hidden: The number of hidden neurons.
        weight_decay: γ, like scikit-learn's alpha. Biases are not penalised. None
            gives a rule of thumb, 0.03 d² for d inputs and at most 3; `select` can do better.
        early_stopping: An `EarlyStopping`, or None to train to the end.
        standardize: Standardise the inputs and targets inside, so that units do not matter. γ and
            the weights then refer to the standardised values.
        max_steps: The most steps of training. Each is one pass over the training rows.
        learning_rate: None for L-BFGS, or the rate of plain gradient descent on the summed error.
        seed: Decides the starting weights, and the rows that early stopping holds out.
    """

    n_hidden: int
    _: KW_ONLY
    weight_decay: float | None = None
    early_stopping: EarlyStopping | None = None
    standardize: bool = True
    max_steps: int = 200
    learning_rate: float | None = None
    seed: int = 0

    def fit(
        self, X: ArrayLike, y: ArrayLike, *, validation: tuple[ArrayLike, ArrayLike] | None = None
    ) -> Self:
        """Train on X and y. A `validation` pair (X, y) is watched, and never trained on."""
        if validation is None:
            return self._fit(X, y)
        if not isinstance(validation, tuple | list) or len(validation) != 2:
            raise ValueError("validation must be a pair: (X_validation, y_validation).")
        names = column_names(X), column_names(validation[0])
        if all(names) and names[0] != names[1]:
            raise ValueError(f"The validation set has the columns {names[1]}, not {names[0]}.")
        return self._fit(
            X, y, validation=as_examples(validation[0], validation[1], "The validation ")
        )

    def predict(self, X: ArrayLike) -> Array:
        """The network's output for each row, in the units of the targets."""
        x = self._inputs(self._new_rows(X))
        _, f = self._task.recipe.architecture.forward(self._task.w[None], x[None])
        return (f[0].T * self._y_scale + self._y_mean).reshape(-1, *self._target_shape)

    @property
    def history_(self) -> History:
        """The training and validation errors at every step."""
        curves = self._trained.curves
        training, validation = (
            curves * self._y_scale**2 if len(self._y_scale) == 1 else curves.copy()
        )
        return History(training, validation if self._task.recipe.validates else None)

    @property
    def best_step_(self) -> int:
        """The step whose weights were kept. It is the last, unless training stopped early."""
        return self._trained.best_step

    @property
    def weight_decay_(self) -> float:
        """The γ that was used."""
        return self._trained.decay

    @property
    def weights_(self) -> tuple[Array, Array]:
        """The weights into the hidden neurons and into the outputs, with a row a neuron."""
        W, V = self._trained.recipe.architecture.unpack(self._task.w[None].copy())
        return W[0, :, :-1], V[0, :, :-1]

    @property
    def n_parameters_(self) -> int:
        """P, the number of weights and biases."""
        return len(self._trained.w)

    @property
    def effective_parameters_(self) -> float:
        """The count of parameters that the data decide under the decay; blind to early stopping."""
        return float(self.leverages_.sum())

    @property
    def leverages_(self) -> Array:
        """For each training row, roughly how much its own target moves its prediction."""
        task = self._trained
        leverages = task.recipe.architecture.leverages(task.w, task.training[0], task.decay)
        return leverages.reshape(-1, *self._target_shape)

    @property
    def _trained(self) -> Task:
        self._check_fitted()
        return self._task

    def _prepare(self, X: Array, y: Array, validation: Examples | None = None) -> list[Task]:
        self._check_settings()
        need_rows(X, 2, "A network")
        if validation is not None:
            shapes = [[part.shape[1:] for part in pair] for pair in ((X, y), validation)]
            if shapes[0] != shapes[1]:
                raise ValueError("The validation set must have the same columns as X and y.")
        elif self.early_stopping:
            (X, y), validation = self._hold_out(X, y, self.early_stopping.fraction)

        self._remember_columns(X, X)
        self._target_shape = y.shape[1:]
        d, (mean, scale) = X.shape[1], mean_and_scale(np.column_stack([X, y]))
        self._x_mean, self._x_scale = mean[:d], scale[:d]
        self._y_mean, self._y_scale = mean[d:], scale[d:]
        if not self.standardize:  # y stays centred, which only starts the output bias at its mean
            self._x_mean[:], self._x_scale[:], self._y_scale[:] = 0, 1, 1

        varies = (X[0] != X).any(axis=0)
        self._x_scale[~varies] = np.inf  # nothing was learned about such a column: ignore it

        net = Architecture(d, self.n_hidden, len(self._y_mean))
        # More inputs give more ways to fit noise; docs/performance.md measures this rule.
        rule_of_thumb = min(0.03 * np.count_nonzero(varies) ** 2, 3)
        gamma = rule_of_thumb if self.weight_decay is None else self.weight_decay
        rate = None if self.learning_rate is None else float(self.learning_rate)
        recipe = Recipe(net, self.max_steps, rate, self.early_stopping, bool(validation))
        self._task = Task(
            recipe,
            w=starting_weights(net, self.seed),
            decay=float(gamma),
            training=self._examples(X, y),
            validation=self._examples(*validation) if validation else None,
        )
        return [self._task]

    def _hold_out(self, X: Array, y: Array, fraction: float) -> tuple[Examples, Examples]:
        need_rows(X, 3, "Early stopping, which holds some rows out,")
        # Copies of a row, as in a bootstrap sample, must all land on the same side.
        first_copy: dict[bytes, int] = {}
        rows = np.column_stack([X, y])
        copy_of = [first_copy.setdefault(row.tobytes(), len(first_copy)) for row in rows]
        if len(first_copy) < max(3, 0.4 * len(X)):  # so many repeats that new rows will repeat too
            copy_of = list(range(len(X)))
        ((_, chosen),) = holdout(max(copy_of) + 1, fraction, seed=self.seed)
        held = np.isin(copy_of, chosen)
        return (X[~held], y[~held]), (X[held], y[held])

    def _inputs(self, X: Array) -> Array:
        return with_ones((X - self._x_mean) / self._x_scale)

    def _examples(self, X: Array, y: Array) -> Examples:
        return self._inputs(X), ((y.reshape(len(y), -1) - self._y_mean) / self._y_scale).T

    def _check_settings(self) -> None:
        check_count("n_hidden", self.n_hidden)
        check_count("max_steps", self.max_steps, 0, 1_000_000)
        check_count("seed", self.seed, 0)
        check_flag("standardize", self.standardize)
        if self.weight_decay is not None:
            check_number("weight_decay", self.weight_decay, 0)
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, 0, strict=True)
        if isinstance(self.early_stopping, EarlyStopping):
            self.early_stopping.check()
        elif self.early_stopping is not None:
            raise ValueError(
                f"early_stopping must be nn.EarlyStopping() or None, not {self.early_stopping!r}."
            )
