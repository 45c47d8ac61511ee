"""Two ways downhill. Each `step` moves every network of a stack, with one call of the objective."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Stack = NDArray[np.floating[Any]]  # its first axis counts networks
Objective = Callable[[Stack], tuple[Stack, Stack]]  # weights -> values, gradients
Mask = NDArray[np.bool_]


class Descent:
    """w ← w - α ∇E, at a fixed rate α."""

    def __init__(self, objective: Objective, w: Stack, rate: float) -> None:
        self.objective, self.w, self.rate = objective, w, rate
        self.value, self.gradient = objective(w)

    def step(self) -> Mask:
        """Take one step, and say which networks have converged: here, none ever has."""
        self.w = self.w - self.rate * self.gradient
        self.value, self.gradient = self.objective(self.w)
        return np.zeros(len(self.w), bool)

    def keep(self, networks: Mask) -> None:
        self.w, self.value = self.w[networks], self.value[networks]
        self.gradient = self.gradient[networks]


class LBFGS(Descent):
    """Corrects the gradient for the curvature that the last few steps have revealed.

    A move s that changed the gradient by g improves an estimate B of H⁻¹ to
    (I - a gᵀ) B (I - g aᵀ) + (sᵀg) a aᵀ, where a = s / sᵀg. Several such updates of B = scale · I
    multiply out to (I - AᵀG) scale (I - GᵀA) + AᵀCA. A and G have a row for each move, and the
    diagonal matrix C holds the curvatures sᵀg.
    """

    MEMORY = 6

    def __init__(self, objective: Objective, w: Stack) -> None:
        super().__init__(objective, w, rate=1.0)
        self.A, self.G = np.zeros((2, len(w), self.MEMORY, w.shape[1]), w.dtype)
        self.C = np.zeros((len(w), self.MEMORY, 1), w.dtype)
        self.oldest = 0
        self.scale = 0.25 / (1 + np.linalg.norm(self.gradient, axis=1))
        self.length = np.ones_like(self.scale)

    def direction(self) -> Stack:
        """B ∇E, multiplied from the right so that B is never formed."""
        q = self.gradient[:, :, None]
        shares = self.A @ q
        r = self.scale[:, None, None] * (q - self.G.mT @ shares)
        r += self.A.mT @ (self.C * shares - self.G @ r)
        return r[:, :, 0]

    def remember(self, s: Stack, g: Stack, fell: Mask) -> None:
        """Put a move in the place of the oldest. One that shows no upward curvature counts as 0."""
        curvature, size = np.vecdot(s, g), np.vecdot(g, g)
        useful = fell & (curvature > 1e-10 * size) & (size > 1e-30)
        np.divide(curvature, size, out=self.scale, where=useful)
        a = s / curvature[:, None]
        (useless,) = (~useful).nonzero()
        if len(useless):
            a[useless] = g[useless] = curvature[useless] = 0
        self.A -= (self.A @ g[:, :, None]) * a[:, None]  # A ← A (I - g aᵀ)
        j = self.oldest
        self.A[:, j], self.G[:, j], self.C[:, j, 0] = a, g, curvature
        self.oldest = (j + 1) % self.MEMORY

    def step(self) -> Mask:
        s = -self.length[:, None] * self.direction()
        w = self.w + s
        value, gradient = self.objective(w)

        # A network whose error did not fall stays put, and tries a shorter move next time.
        # A fall too small to show through rounding still shows in the slopes at the two ends.
        change = value - self.value
        too_close = np.abs(change) <= 1e-6 * self.value
        fell = np.where(too_close, np.vecdot(s, gradient + self.gradient), change) < 0
        fell &= (w != self.w).any(axis=1)  # a move that rounding swallows would "fall" for ever
        self.length = np.where(fell, np.minimum(4 * self.length, 1), self.length / 4)
        self.remember(s, gradient - self.gradient, fell)

        (stay,) = (~fell).nonzero()
        if len(stay):
            w[stay], gradient[stay] = self.w.take(stay, axis=0), self.gradient.take(stay, axis=0)
            value[stay] = self.value[stay]
        self.w, self.value, self.gradient = w, value, gradient
        flat = np.vecdot(gradient, gradient) < (1e-4 * value) ** 2
        return flat | (self.length < 1e-7)  # or no move, however short, helps

    def keep(self, networks: Mask) -> None:
        super().keep(networks)
        self.scale, self.length = self.scale[networks], self.length[networks]
        self.A, self.G, self.C = self.A[networks], self.G[networks], self.C[networks]
