"""Newton's method in double precision, for a logistic regression that L-BFGS cannot finish.

One wild value sets its column's scale. Once that row is safely classified, the error is nearly flat
at that scale, and only the Hessian shows how far there is still to go.
"""

from typing import Any

import numpy as np

from .._base.checks import Array
from .columns import centre, lengths


def check_for_wild_values(X: Array) -> bool:
    """Whether some column's σ is over 20 times the usual distance between its values.

    Raises ValueError if it is over a million times that.
    """
    sigmas, sample = lengths(centre(X)[1]) / np.sqrt(len(X)), X[:: 1 + len(X) // 1000]
    gaps = np.abs(sample - np.median(sample, axis=0))
    gaps[gaps <= 1e-13 * np.abs(sample)] = 0  # only rounding
    usual = [np.median(gap[gap > 0]) if gap.any() else np.inf for gap in gaps.T]
    if (beyond := sigmas / 1e6 > usual).any():  # even double precision would lose the rest
        i = int(beyond.argmax())
        raise ValueError(
            f"Column {i} of X has values over a million times its usual spread, such as "
            f"{X[np.abs(X[:, i] - np.median(sample[:, i])).argmax(), i]:g}. If that stands for a "
            "missing value, fill it in. If it is real, take the column's logarithm."
        )
    return bool((sigmas / 20 > usual).any())


def newton(net: Any, w: Array, gamma: Array, x: Array, y: Array) -> Array:
    """w ← w - H⁻¹∇E, with each step halved until it lowers E, and until none does."""

    def objective(w: Array) -> tuple[float, Array]:
        (value,), (gradient,) = net.objective(w[None], gamma, x[None], y[None], 1)
        return value, gradient

    value, gradient = objective(w)
    for _ in range(100):
        H = net.hessian(w, x, len(y)) + np.diag(gamma)
        scale = 1 / np.sqrt(H.diagonal() + 1e-300)
        step = scale * np.linalg.lstsq(H * scale * scale[:, None], scale * gradient, 1e-15)[0]
        for length in 0.5 ** np.arange(40):
            trial = objective(w - length * step)
            if trial[0] < value * (1 - 1e-14):
                w, (value, gradient) = w - length * step, trial
                break
        else:
            break
    return w
