"""A network with one layer of tanh neurons and a linear output."""

import warnings
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._base.checks import Array, check_count, check_flag, check_number, need_rows
from ._base.data import Data, by_first_appearance, with_validation
from ._base.estimator import NotLearned
from ._engine.fitting import Stacked, Tasks, stackable
from ._engine.training import Recipe, Task
from .network import Architecture, with_ones
from .normalization import mean_and_scale
from .splits import holdout
from .stopping import EarlyStopping, History

starting_weights = lru_cache(16)(Architecture.starting_weights)  # folds all start alike
QUICK = 3e8  # multiplications: `fit` finds the leverages if that takes no more


@dataclass(eq=False)
class MLP(Stacked):
    """f(x) = Σ v tanh(wᵀx + b) + b₀, trained to minimise ½ Σ (f - y)² + ½ γ Σ weights².

    Args:
        n_hidden: The number of hidden neurons.
        weight_decay: γ, like scikit-learn's alpha. Biases are not penalised. None
            gives a rule of thumb, 0.03 d² for d inputs and at most 3; `select` can do better.
        early_stopping: An `EarlyStopping`, or None to train to the end.
        standardize: Standardise the inputs and targets inside, so that units do not matter. γ and
            the weights then refer to the standardised values.
        max_steps: The most steps of training. Each is one pass over the training rows. None
            takes 200, and doubles that, up to 6,400, while the error still clearly falls.
        learning_rate: None for L-BFGS, or the rate of plain gradient descent on the summed error.
        seed: Decides the starting weights, and the rows that early stopping holds out.

    Attributes:
        best_step_: The step whose weights were kept. It is the last, unless training stopped early.
        weight_decay_: The γ that was used.
    """

    n_hidden: int
    _: KW_ONLY
    weight_decay: float | None = None
    early_stopping: EarlyStopping | None = None
    standardize: bool = True
    max_steps: int | None = None
    learning_rate: float | None = None
    seed: int = 0

    @stackable
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train on X and y. A `validation` pair (X, y) is watched, and never trained on.

        Without one, early stopping holds out some rows, and keeps each of the `groups` together.
        """
        return self._fit(X, with_validation(Data.checked(X, y, groups), X, validation))

    def tasks(self, data: Data, with_leverages: bool) -> Tasks:
        """What `fit` does. It sets out one task, which is the whole (1) of this model's work.

        The engine trains that task downhill on `Architecture.objective`, in a stack with any others
        of the same recipe, and then calls `_keep`.
        """
        self._check_settings()
        need_rows(data.X, 2, "A network")
        validation = data.validation
        if self.early_stopping and not validation:
            data, validation = self._hold_out(data, self.early_stopping.fraction)
        X, y, d = data.X, data.y, data.X.shape[1]
        self._remember_columns(X, X)
        self._target_shape, self._M, self._validated = y.shape[1:], self.n_hidden, bool(validation)

        mean, scale = mean_and_scale(np.column_stack([X, y]))
        self._x_mean, self._y_mean = mean[:d], mean[d:]
        self._x_scale, self._y_scale = scale[:d], scale[d:]
        if not self.standardize:  # y stays centred, which only starts the output bias at its mean
            self._x_mean[:], self._x_scale[:], self._y_scale[:] = 0, 1, 1
        varies = (X[0] != X).any(axis=0)
        self._x_scale[~varies] = np.inf  # nothing was learned about such a column: ignore it

        # More inputs give more ways to fit noise; docs/performance.md measures this rule.
        rule_of_thumb = min(0.03 * np.count_nonzero(varies) ** 2, 3)
        gamma = float(rule_of_thumb if self.weight_decay is None else self.weight_decay)
        self.weight_decay_, self._stopped = gamma, bool(self.early_stopping)

        net, training = self._architecture, self._standardised(data)
        rate = None if self.learning_rate is None else float(self.learning_rate)
        recipe = Recipe(net, self.max_steps, rate, self.early_stopping, self._validated)
        watched = self._standardised(validation) if validation else None
        keep = partial(self._keep, training[0], with_leverages)
        doubt = 2 if gamma < rule_of_thumb else 1  # with little decay, noise lowers the error too
        w = starting_weights(net, self.seed)
        yield 1, Task(recipe, w, gamma, training, watched, keep, doubt)

    def _keep(self, x: Array, with_leverages: bool, w: Array, curves: Array, step: int) -> None:
        """Take the results of training on the rows x, which are then forgotten."""
        self._w, self._curves, self.best_step_ = w, curves, step
        net, self._leverages = self._architecture, None
        if with_leverages and not self._objection() and x.shape[1] * net.c * net.P**2 <= QUICK:
            self._leverages = net.leverages(w, x, self.weight_decay_)
        by_rule = self.weight_decay is None and self.weight_decay_ > 0
        rms_error = np.sqrt(curves[0, step])
        flat = np.abs(self.weights_[1]).max() < 0.01 * rms_error  # no neuron reaches the output
        if by_rule and flat and step > 0 and rms_error > 0.03 and not self._stopped:
            warnings.warn(
                f"The default decay, γ = {self.weight_decay_:g}, flattened this network to a "
                "constant. Either the inputs say nothing about the target, or the pattern "
                "needs less decay, as parity does. Try a smaller weight_decay, by nn.select.",
                stacklevel=1,
            )

    def predict(self, X: ArrayLike) -> Array:
        """The network's output for each row, in the units of the targets."""
        x = self._inputs(self._new_rows(X))
        _, (f,) = self._architecture.forward(self._w[None], x[None])
        return (f.T * self._y_scale + self._y_mean).reshape(-1, *self._target_shape)

    @property
    def history_(self) -> History:
        """The training and validation errors at every step."""
        self._check_fitted()
        training, validation = self._curves * (self._y_scale**2 if len(self._y_scale) == 1 else 1)
        return History(training, validation if self._validated else None)

    @property
    def weights_(self) -> tuple[Array, Array]:
        """The weights into the hidden neurons and into the outputs, with a row a neuron."""
        W, V = self._architecture.unpack(self._w[None].copy())
        return W[0, :, :-1], V[0, :, :-1]

    @property
    def n_parameters_(self) -> int:
        """P, the number of weights and biases."""
        return self._architecture.P

    @property
    def effective_parameters_(self) -> float:
        """How many parameters the data decide under the decay. It is the sum of `leverages_`."""
        return float(self.leverages_.sum())

    @property
    def leverages_(self) -> Array:
        """For each training row, roughly how much its own target moves its prediction.

        It needs a decay, and no early stopping. A large network, or a committee's member, has not
        spent the time on it: call `leverages`.
        """
        self._check_fitted()
        if self._leverages is None:
            raise NotLearned(
                self._objection()
                or "To save time, fit did not find this network's leverages, and it keeps no rows. "
                "Call leverages(X) with the training rows. Their sum is the effective count."
            )
        return self._leverages.reshape(-1, *self._target_shape).copy()

    def leverages(self, X: ArrayLike) -> Array:
        """`leverages_`, worked out now from the rows that the network was trained on."""
        x = self._inputs(self._new_rows(X))
        if objection := self._objection():
            raise ValueError(objection)
        h = self._architecture.leverages(self._w, x, self.weight_decay_)
        return h.reshape(-1, *self._target_shape)

    def _objection(self) -> str:
        if self.weight_decay_ and not self._stopped:
            return ""
        cause = "was stopped early" if self._stopped else "has no decay"
        return (
            f"This network {cause}, so its freedom depends on how long it trained, which leverages "
            "and effective parameters do not see. Judge it by cross-validation."
        )

    def _hold_out(self, data: Data, fraction: float) -> tuple[Data, Data]:
        need_rows(data.X, 3, "Early stopping, which holds some rows out,")
        N, groups = len(data.y), data.groups
        if groups is None:  # copies of a row, as in a bootstrap sample, must land on one side
            groups = by_first_appearance(row.tobytes() for row in np.c_[data.X, data.y])
            # A bootstrap leaves 63% of the rows different. With far fewer, the inputs take so few
            # values that new rows will repeat too.
            if groups.max() + 1 < max(3, 0.4 * N):
                groups = None
        elif np.ptp(groups) == 0:
            raise ValueError("Early stopping holds out whole groups, but these rows have only one.")
        ((train, held_out),) = holdout(N, fraction, seed=self.seed, groups=groups)
        return data[train], data[held_out]

    @property
    def _architecture(self) -> Architecture:
        self._check_fitted()
        return Architecture(self.n_columns_, self._M, len(self._y_mean))

    def _inputs(self, X: Array) -> Array:
        return with_ones((X - self._x_mean) / self._x_scale)

    def _standardised(self, data: Data) -> tuple[Array, Array]:
        targets = data.y.reshape(len(data.y), -1)
        return self._inputs(data.X), ((targets - self._y_mean) / self._y_scale).T

    def _check_settings(self) -> None:
        check_count("n_hidden", self.n_hidden)
        if self.max_steps is not None:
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
