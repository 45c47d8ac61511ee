"""Logistic regression: a classifier with no hidden layer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._base.checks import Array, check_number
from ._base.data import Data
from ._base.labels import one_hot
from ._engine.fitting import Tasks
from ._engine.newton import check_for_wild_values, newton
from ._engine.optimizers import Stack
from ._engine.svd import level_directions
from ._engine.training import Recipe, Task
from .classifiers import Classifier, cross_entropy, log_softmax, n_logits
from .network import Architecture, with_ones


class NoHiddenLayer(Architecture):
    """f = W x: the M sums of the first layer are themselves the c outputs."""

    def penalised(self) -> NDArray[np.bool_]:
        return np.array(([True] * self.d + [False]) * self.c)  # all but each output's bias

    def backpropagate(self, w: Stack, x: Stack, y: Stack, counts: Stack) -> tuple[Stack, Stack]:
        f = w.reshape(len(w), self.c, -1) @ x
        E, e = self.loss(f, y, counts)
        return E, (e @ x.mT).reshape(w.shape)  # ∂E/∂w = Σ_n e x

    def hessian(self, w: Array, x: Array, K: int) -> Array:
        """Block (k, l) is Σ_n (∂p_k/∂f_l) x xᵀ: that is p_k (1 - p_k) if k = l, else -p_k p_l."""
        p = np.exp(log_softmax(w.reshape(self.c, -1) @ x, K))[-self.c :]
        outputs = range(self.c)
        return np.block([[p[k] * ((k == l) - p[l]) * x @ x.T for l in outputs] for k in outputs])


@dataclass(eq=False)
class Logistic(Classifier):
    """Logits f = Wx + b, minimising -Σ ln p(own class) + ½ γ Σ w².

    Args:
        weight_decay: γ, which is scikit-learn's 1 / C. The inputs are not standardised. If γ is 0
            and a plane separates the classes, no weights are best: they grow until training ends.

    Attributes:
        classes_: The different labels, sorted.
        coef_: The weights, with a row for each class; for two classes, only the second's.
        intercept_: The bias of each of those rows, which is not penalised.
    """

    weight_decay: float = 1.0

    def tasks(self, data: Data, with_leverages: bool) -> Tasks:
        """What `fit` does: the chapter's descent, but by L-BFGS, and on whitened inputs."""
        check_number("weight_decay", self.weight_decay, 0)
        self._remember_columns(data.X, data.X)
        self.classes_ = np.unique(data.y)
        # Z = (X - mean) Uᵀ, much as PCA whitens. `decays` is γ in the units of Z's columns.
        mean, Z, U, decays = level_directions(data.X, self.weight_decay)
        x, y = with_ones(Z), one_hot(data.y, self.classes_).T.astype(float)

        c = n_logits(self.classes_)
        net = NoHiddenLayer(d=len(U), M=c, c=c, loss=cross_entropy)
        gamma = np.tile(np.append(decays, 0), c)  # for each output's weights, and 0 for its bias
        is_hard = check_for_wild_values(data.X)

        def keep(w: Array, *history: Any) -> None:
            """Turn the weights of Z's columns back into weights of the inputs."""
            if is_hard:
                w = newton(net, w, gamma, x, y)
            W = w.reshape(c, -1)
            self.coef_: Array = W[:, :-1] @ U
            self.intercept_: Array = W[:, -1] - self.coef_ @ mean

        recipe, start = Recipe(net, max_steps=2000), np.zeros(len(gamma))
        yield 1, Task(recipe, start, gamma, training=(x, y), validation=None, finish=keep)

    def _outputs(self, X: ArrayLike) -> Array:
        return (self._new_rows(X) @ self.coef_.T + self.intercept_).T
