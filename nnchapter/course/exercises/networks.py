"""A primer on networks and overfitting."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..checking import Case, Checker, Slips, pick, with_slip

Net = tuple[Any, Any, Any, Any]  # the weights in, their biases, the weights out, the output bias
READY_MADE = ("MLP", "Architecture", "backward")  # the last is PyTorch's


def networks() -> Iterator[Case]:
    yield {
        "X": np.array([[1.0, 0], [0, 1], [1, 1]]),
        "W": np.array([[1.0, 2], [0, -1]]),
        "b": np.array([-1.0, 1]),
        "v": np.array([2.0, 3]),
        "b0": 0.5,
    }
    rng = np.random.default_rng(0)
    for N, d, M in [(5, 2, 3), (6, 4, 2), (7, 3, 5)]:
        shapes = {"X": (N, d), "W": (M, d), "b": (M,), "v": (M,)}
        yield {name: rng.normal(size=shape) for name, shape in shapes.items()} | {"b0": -0.7}


def forward(X: Any, W: Any, b: Any, v: Any, b0: float, slips: Slips = ()) -> Any:
    a = X @ (W if "transposed" in slips else W.T)
    inside, outside = pick(slips, {"b outside": (0, b), "no b": (0, 0)}, (b, 0))
    z = (a + inside if "linear" in slips else np.tanh(a + inside)) + outside
    f = z @ v + b0 * pick(slips, {"no b0": 0, "many b0": len(v)}, 1)
    return np.tanh(f) if "squashed" in slips else f


def networks_with_targets() -> Iterator[Case]:
    for case in networks():
        yield {"X": case["X"], "y": np.arange(len(case["X"])) - 1.0} | case


def scale_of_errors(slips: Slips, N: int) -> float:
    factors = {"sign": -1, "mean": 1 / N, "double": 2}
    return math.prod(factors.get(slip, 1) for slip in slips)


def backpropagate(X: Any, y: Any, W: Any, b: Any, v: Any, b0: float, slips: Slips = ()) -> Any:
    z = np.tanh(X @ W.T + b)
    e = (z @ v + b0 - y) * scale_of_errors(slips, len(y))
    slopes = {"no slope": np.ones_like(z), "twice": 1 - np.tanh(z) ** 2, "logistic": z * (1 - z)}
    delta = np.outer(e, 1 if "no v" in slips else v) * pick(slips, slopes, 1 - z**2)
    dW = delta.T @ X
    return dW.T if "transposed" in slips else dW, delta.sum(axis=0), e @ z, e.sum()


def starts() -> Iterator[Case]:
    runs = (0.01, 2), (0.03, 1), (0.02, 5), (0.005, 20)
    for case, (alpha, steps) in zip(networks_with_targets(), runs, strict=True):
        yield case | {"alpha": alpha, "steps": steps}


def train_on_table(
    X: Any, y: Any, W: Any, b: Any, v: Any, b0: float, alpha: float, steps: int, slips: Slips = ()
) -> Net:
    first = backpropagate(X, y, W, b, v, b0, slips)
    for _ in range(pick(slips, {"one step": 1, "one short": steps - 1}, steps)):
        dW, db, dv, db0 = first if "stale" in slips else backpropagate(X, y, W, b, v, b0, slips)
        if "new v" in slips:  # δ is proportional to v
            change = 1 - alpha * dv / v
            dW, db = dW * change[:, None], db * change
        W, v = W - alpha * dW, v - alpha * dv
        if "no biases" not in slips:
            b, b0 = b - alpha * db, b0 - alpha * db0
    return W, b, v, b0


# The primer's loop for one input, in parts. The exercises of later chapters extend it.


def start(M: int, seed: int) -> Net:
    rng = np.random.default_rng(seed)
    return rng.normal(size=M), rng.normal(size=M), np.zeros(M), 0.0


def descend(net: Net, x: Any, y: Any, alpha: float, steps: int = 1) -> Net:
    w, b, v, b0 = net
    W, b, v, b0 = train_on_table(x[:, None], y, w[:, None], b, v, b0, alpha, steps)
    return W[:, 0], b, v, b0


def predict(net: Net, x: Any) -> Any:
    w, b, v, b0 = net
    return forward(x[:, None], w[:, None], b, v, b0)


def samples() -> Iterator[Case]:
    """Rows for that loop, and a number of neurons."""
    yield {"x": np.array([-1.0, 0, 1]), "y": np.array([1.0, 3, 2]), "M": 2}
    rng = np.random.default_rng(0)
    for N, M in [(6, 3), (10, 5)]:
        x = rng.normal(size=N)
        yield {"x": x, "y": 1 + np.sin(2 * x) + 0.3 * rng.normal(size=N), "M": M}


def bundles() -> Iterator[Case]:
    yield {"F": np.array([[1.0, 0], [2, 0], [6, 3]]), "h": np.array([1.0, 4]), "sigma": 0.5}
    rng = np.random.default_rng(0)
    for fits, inputs in [(4, 4), (10, 3), (5, 8)]:
        yield {"F": rng.normal(size=(fits, inputs)), "h": rng.normal(size=inputs), "sigma": 0.3}


def decompose(F: Any, h: Any, sigma: float, slips: Slips = ()) -> Any:
    bias, excess = F.mean(axis=0) - h, np.mean((F - h) ** 2, axis=0)
    squared_bias = pick(slips, {"unsquared": bias, "squared first": excess}, bias**2)
    variances = {"one less": F.var(axis=0, ddof=1), "root": F.std(axis=0), "from truth": excess}
    variance = pick(slips, variances, F.var(axis=0))
    noise = pick(slips, {"no noise": 0, "sigma": sigma}, sigma**2)
    parts = squared_bias, variance, squared_bias + variance + noise
    return tuple(part.mean() for part in parts) if "averaged" in slips else parts


CHECKERS = {
    "ex-networks-forward": Checker(
        networks,
        forward,
        {
            "You left out the tanh, so your network is a linear model. Apply it to each hidden "
            "neuron's sum.": with_slip(forward, "linear"),
            "You added the hidden biases after the tanh. They belong inside it, where they move "
            "each step sideways.": with_slip(forward, "b outside"),
            "You left out the hidden biases. Add b to the sums, before the tanh.": (
                with_slip(forward, "no b")
            ),
            "You applied tanh to the output too, which traps it between -1 and 1. Only the hidden "
            "neurons have one.": with_slip(forward, "squashed"),
            "You left out the output bias. Add b0 at the end.": with_slip(forward, "no b0"),
            "You added b0 once for each neuron. Add it once, after the sum over the neurons.": (
                with_slip(forward, "many b0")
            ),
            "You read W the wrong way round. It has a row for each neuron and a column for each "
            "input, so X must be multiplied by its transpose.": with_slip(forward, "transposed"),
        },
        name="forward",
        forbidden=READY_MADE,
    ),
    "ex-networks-gradient": Checker(
        networks_with_targets,
        backpropagate,
        {
            "You reversed every sign, so descent would climb. The error of a row is the output "
            "minus the target.": with_slip(backpropagate, "sign"),
            "You averaged over the rows. E is a sum, so its derivatives are sums too.": (
                with_slip(backpropagate, "mean")
            ),
            "You doubled the derivatives. The ½ in E cancels the 2 from the square.": (
                with_slip(backpropagate, "double")
            ),
            "You left out the slope of tanh. On its way back through a neuron, the error is "
            "multiplied by 1 - z².": with_slip(backpropagate, "no slope"),
            "You applied tanh twice. z is already the tanh of the sum, so the slope is just "
            "1 - z².": with_slip(backpropagate, "twice"),
            "You used z(1 - z), which is the slope of a different curve, the logistic. The slope "
            "of tanh is 1 - z².": with_slip(backpropagate, "logistic"),
            "Your δ lacks the factor v. A neuron is to blame only as far as it moves "
            "the output, so multiply by its v.": with_slip(backpropagate, "no v"),
            "Your derivative for W is transposed. Like W, it needs a row for each neuron and a "
            "column for each input.": with_slip(backpropagate, "transposed"),
        },
        name="backpropagate",
        forbidden=READY_MADE,
    ),
    "ex-networks-train": Checker(
        starts,
        train_on_table,
        {
            "You returned the start. Each step must replace the four parameters by their new "
            "values.": lambda X, y, W, b, v, b0, alpha, steps: (W, b, v, b0),
            "You took only one step. Repeat it in a loop, and return after the loop has ended.": (
                with_slip(train_on_table, "one step")
            ),
            "You took one step too few. range(steps) has exactly that many entries.": (
                with_slip(train_on_table, "one short")
            ),
            "You used the first gradient for every step. It changes as the parameters move, so the "
            "forward and backward passes go inside the loop.": (with_slip(train_on_table, "stale")),
            "You moved v before finding δ. All four derivatives belong to the old parameters, so "
            "go backward first, and step afterwards.": with_slip(train_on_table, "new v"),
            "Your biases never move. b and b0 are trained just as the weights are.": (
                with_slip(train_on_table, "no biases")
            ),
            "Your steps climb the error. The error of a row is the output minus the target, and "
            "the gradient is subtracted.": with_slip(train_on_table, "sign"),
            "You averaged the gradient over the rows. E is a sum, so do not divide by N.": (
                with_slip(train_on_table, "mean")
            ),
            "Your δ lacks the slope of tanh. Multiply it by 1 - z².": (
                with_slip(train_on_table, "no slope")
            ),
        },
        name="train_on_table",
        forbidden=READY_MADE,
    ),
    "ex-networks-decompose": Checker(
        bundles,
        decompose,
        {
            "You did not square the bias. It is its square that adds to the error.": (
                with_slip(decompose, "unsquared")
            ),
            "Your squared bias is the whole excess error. Average the fits first, and only then "
            "subtract the truth and square.": with_slip(decompose, "squared first"),
            "Your variance divides by one less than the number of fits. Here it is a plain mean, "
            "so that the parts add up exactly.": with_slip(decompose, "one less"),
            "You gave the standard deviation of the fits. The variance is its square.": (
                with_slip(decompose, "root")
            ),
            "You measured the variance around the truth, which counts the bias again. Measure it "
            "around the average fit.": with_slip(decompose, "from truth"),
            "Your third result leaves out the noise. A new target brings its own, so add the "
            "variance of that.": with_slip(decompose, "no noise"),
            "You added sigma, which is a standard deviation. The noise adds its variance, σ².": (
                with_slip(decompose, "sigma")
            ),
            "You averaged over the inputs as well. Average only over the fits, so that each "
            "result has an entry for each input.": with_slip(decompose, "averaged"),
        },
        name="decompose",
    ),
}
