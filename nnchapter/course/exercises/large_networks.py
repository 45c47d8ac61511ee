"""Large networks."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ..checking import Case, Checker, Slips, pick, with_slip


def architectures() -> Iterator[Case]:
    for sizes in ([2, 3, 1], [6, 32, 32, 1], [64, 20, 7, 5, 10], [4, 3]):
        yield {"sizes": sizes}


def size(sizes: list[int], biases: int = 1, each: int = 2, normalised: slice = slice(1, -1)) -> int:
    in_layers = sum(neurons * (inputs + biases) for inputs, neurons in pairwise(sizes))
    return in_layers + each * sum(sizes[normalised])


def descents() -> Iterator[Case]:
    """Wide tables, a tall one, and one that gives a repeated row two different targets."""
    yield {"Z": np.array([[1.0, 2]]), "y": np.array([5.0]), "start": np.array([3.0, -1])}
    rng = np.random.default_rng(0)
    wide, tall = rng.normal(1, size=(4, 9)), rng.normal(1, size=(7, 3))
    for Z in (wide, tall, wide[[0, 1, 2, 0]]):
        yield {"Z": Z, "y": rng.normal(1, 2, size=len(Z)), "start": rng.normal(size=Z.shape[1])}
    slow = np.array([[1, 0, 1], [0, 0.001, 0]])  # descent itself would need millions of steps
    yield {"Z": slow, "y": np.array([2, 0.005]), "start": np.array([1.0, 1, -1])}


def least_norm(Z: Any, y: Any) -> Any:
    return np.linalg.lstsq(Z, y)[0]


def end_of_descent(Z: Any, y: Any, start: Any) -> Any:
    return start + least_norm(Z, y - Z @ start)


def runs() -> Iterator[Case]:
    """Gradients that change in size and sign, so that both running means matter."""
    G = np.array([[4.0, -0.5], [2, 1]])
    yield {"w": np.array([1.0, 2]), "G": G, "alpha": 0.1, "decay": 0.5}
    rng = np.random.default_rng(0)
    for steps, alpha, decay in [(1, 0.3, 1.0), (6, 0.05, 0.0), (40, 0.02, 2.0)]:
        G = rng.normal(0.5, size=(steps, 3)) * [0.1, 1, 30]
        yield {"w": rng.normal(size=3), "G": G, "alpha": alpha, "decay": decay}
    yield {
        "w": np.ones(3),
        "G": np.array([[0, 1e-5, 1], [0, 2e-5, -3]]),
        "alpha": 0.1,
        "decay": 0.2,
    }


def adamw(w: Any, G: Any, alpha: float, decay: float, slips: Slips = ()) -> Any:
    keep = 1 - pick(slips, {"no rate": decay, "none": 0, "penalty": 0}, alpha * decay)
    m = s = 0.0
    for tau, gradient in enumerate(G, 1):
        g = gradient + decay * w if "penalty" in slips else gradient
        if "forgets" in slips:
            m = s = 0.0
        m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
        power = pick(slips, {"uncorrected": np.inf, "first step": 1}, tau)
        m_hat, s_hat = m / (1 - 0.9**power), s / (1 - 0.999**power)
        if "stored" in slips:
            m, s = m_hat, s_hat
        inside, outside = pick(slips, {"no guard": (0, 0), "guard inside": (1e-8, 0)}, (0, 1e-8))
        move = alpha * m_hat / ((s_hat + inside) ** (1 if "no root" in slips else 0.5) + outside)
        w = keep * (w - move) if "shrinks last" in slips else keep * w - move
    return w


def dropouts() -> Iterator[Case]:
    yield {"Z": np.array([[1.0, 0], [1, 2], [2, 4]]), "y": np.array([1.0, 3, 4]), "p": 0.2}
    rng = np.random.default_rng(0)
    for N, M, p in [(8, 3, 0.5), (5, 6, 0.1), (12, 4, 0.75)]:
        Z = rng.normal(1, size=(N, M)) * rng.uniform(0.3, 5, size=M)
        yield {"Z": Z, "y": rng.normal(1, 2, size=N), "p": p}


def dropout_weights(Z: Any, y: Any, p: float, slips: Slips = ()) -> Any:
    H = Z.T @ Z
    odds = pick(slips, {"rate": p, "kept": (1 - p) / p, "none": 0}, p / (1 - p))
    charges = {
        "identity": np.eye(len(H)),
        "standardised": (len(Z) - 1) * np.eye(len(H)),
        "vector": np.diag(H),
    }
    D = pick(slips, charges, np.diag(np.diag(H)))
    return least_norm(H + odds * D, Z.T @ y)


CHECKERS = {
    "ex-large-networks-count": Checker(
        architectures,
        size,
        {
            "You left out the normalisation. Each hidden neuron also learns a scale and "
            "a shift.": partial(size, each=0),
            "You added one number for each hidden neuron. It learns two: a scale and a "
            "shift.": partial(size, each=1),
            "You added four numbers for each hidden neuron. The means and variances are computed "
            "from the row, and are not parameters.": partial(size, each=4),
            "You left out the biases. Every neuron has one, in the output layer too.": (
                partial(size, biases=0)
            ),
            "You normalised the outputs as well. Only the hidden layers have scales and "
            "shifts.": partial(size, normalised=slice(1, None)),
        },
        name="deep_size",
    ),
    "ex-large-networks-end": Checker(
        descents,
        end_of_descent,
        {
            "That is the least-norm fit, where descent ends if it starts at zero. The unseen part "
            "of the start is never trained away.": lambda Z, y, start: least_norm(Z, y),
            "You kept the whole of the start. Only its unseen part survives: the start already "
            "predicts something, so fit what it leaves of y.": (
                lambda Z, y, start: start + least_norm(Z, y)
            ),
            "That is the change in the weights. Add the start to it.": (
                lambda Z, y, start: end_of_descent(Z, y, start) - start
            ),
            "Your change points the wrong way. It must supply the targets minus what the start "
            "predicts.": lambda Z, y, start: 2 * start - end_of_descent(Z, y, start),
        },
        name="end_of_descent",
        printed=("descend",),
    ),
    "ex-large-networks-adamw": Checker(
        runs,
        adamw,
        {
            "You did not correct the running means. They start at 0, so divide each by 1 - β to "
            "the power τ.": with_slip(adamw, "uncorrected"),
            "Your correction is that of the first step every time. Raise each β to the power τ, "
            "the number of the step.": with_slip(adamw, "first step"),
            "You stored the corrected means, so the corrections pile up. Keep m and s as they "
            "are, and correct copies.": with_slip(adamw, "stored"),
            "Your running means start again from 0 at every step. Set them to 0 once, before the "
            "loop.": with_slip(adamw, "forgets"),
            "You divided by the mean square itself. Take its square root, so that the size of the "
            "gradient cancels.": with_slip(adamw, "no root"),
            "You left out the 1e-8, so a weight whose gradients are all 0 gets 0/0. Add it to the "
            "square root.": with_slip(adamw, "no guard"),
            "You added the 1e-8 under the square root, where it acts as 1e-4 and slows a weight "
            "with small gradients. Add it after the root.": with_slip(adamw, "guard inside"),
            "You added the decay to the gradient, which is Adam with a penalty. AdamW keeps it "
            "out of both running means.": with_slip(adamw, "penalty"),
            "Your weights do not decay. Multiply the old weights by 1 - alpha * decay at each "
            "step.": with_slip(adamw, "none"),
            "Your decay is not multiplied by the rate. The weights shrink by the factor "
            "1 - alpha * decay.": with_slip(adamw, "no rate"),
            "You shrank the weights after the move, which shrinks the move too. Shrink the old "
            "weights first.": with_slip(adamw, "shrinks last"),
        },
        name="adamw",
        forbidden=("Adam",),
        printed=("adam_step",),
    ),
    "ex-large-networks-dropout": Checker(
        dropouts,
        dropout_weights,
        {
            "That is least squares, with no penalty. Dropout keeps each input's mean, but its "
            "variance has a price.": with_slip(dropout_weights, "none"),
            "Your penalty is proportional to p. The survivors are scaled up too, which makes the "
            "variance p / (1 - p).": with_slip(dropout_weights, "rate"),
            "You took p for the chance of keeping an input. It is the chance of dropping "
            "one.": with_slip(dropout_weights, "kept"),
            "You charged every weight alike. Each is charged in proportion to the summed squares "
            "of its column.": with_slip(dropout_weights, "identity"),
            "That decay holds for standardised columns, and these are not. Use each column's own "
            "summed squares in place of N - 1.": with_slip(dropout_weights, "standardised"),
            "You added the diagonal to every row of H. np.diag(H) is a vector: apply np.diag "
            "again to make it a matrix.": with_slip(dropout_weights, "vector"),
        },
        name="dropout_weights",
    ),
}
