"""Weight decay."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...linear import Ridge
from ..checking import Case, Checker, Slips, pick, with_slip
from .networks import Net, descend, samples, start

READY_MADE = ("Ridge", "ridge_regression")


def regressions() -> Iterator[Case]:
    """Correlated inputs of unequal scales. Neither they nor the targets are centred."""
    yield {"X": np.array([[1.0], [2], [3]]), "y": np.array([2.0, 3, 7]), "gamma": 3.0}
    rng = np.random.default_rng(0)
    for N, d, gamma in [(6, 2, 0.5), (10, 3, 4.0), (20, 5, 30.0)]:
        X = rng.normal(size=(N, d)) @ rng.normal(size=(d, d))
        X += rng.uniform(1, 3, size=d) * (-1) ** np.arange(d)
        yield {"X": X, "y": X @ rng.normal(size=d) + 10 - N + rng.normal(size=N), "gamma": gamma}


def steps() -> Iterator[Case]:
    for k, case in enumerate(regressions()):
        X, y, gamma = case.values()
        w = np.linspace(2, -1, X.shape[1])
        yield {"w": w, "b": 1 - 0.7 * k, "X": X, "y": y, "alpha": 0.1 / (k + 1), "gamma": gamma}


def share_lost(alpha: float, gamma: float, slips: Slips) -> float:
    factors = {"no rate": 1 / alpha, "double": 2, "growth": -1, "none": 0}
    return alpha * gamma * math.prod(factors.get(slip, 1) for slip in slips)


def step(w: Any, b: float, X: Any, y: Any, alpha: float, gamma: float, slips: Slips = ()) -> Any:
    keep = 1 - share_lost(alpha, gamma, slips)
    scale = pick(slips, {"mean": 1 / len(y)}, 1) * pick(slips, {"sign": -1}, 1)
    e = scale * (X @ w * (keep if "shrinks first" in slips else 1) + b - y)
    new_w = keep * w - alpha * X.T @ e * (keep if "shrinks last" in slips else 1)
    if "in turn" in slips:
        e = scale * (X @ new_w + b - y)
    return new_w, (keep if "bias" in slips else 1) * b - alpha * e.sum()


def trainings() -> Iterator[Case]:
    for seed, (case, count) in enumerate(zip(samples(), (3, 10, 30), strict=True)):
        alpha, gamma = 0.05 - 0.01 * seed, 2.0 - 0.7 * seed
        yield case | {"alpha": alpha, "steps": count, "seed": seed, "gamma": gamma}


def train_with_decay(
    x: Any, y: Any, M: int, alpha: float, steps: int, seed: int, gamma: float, slips: Slips = ()
) -> Net:
    lost = share_lost(alpha, gamma, slips)
    decayed = {"only w": [0], "only v": [2], "biases": range(4), "hidden biases": range(3)}
    shares = [lost * (i in pick(slips, decayed, [0, 2])) for i in range(4)]
    net = start(M, seed)
    for _ in range(steps):
        moved = descend(net, x, y, alpha)
        shrunk = moved if "shrinks last" in slips else net
        w, b, v, b0 = (new - s * old for new, s, old in zip(moved, shares, shrunk, strict=True))
        net = w, b, v, b0
    return net


def ridge(X: Any, y: Any, gamma: float) -> Any:
    model = Ridge(gamma).fit(X, y)
    return model.coef_, model.intercept_


def with_ones(X: Any) -> Any:
    return np.column_stack([X, np.ones(len(X))])


def wrong_ridge(X: Any, y: Any, gamma: float, slips: Slips) -> Any:
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    tables = {
        "bias": (with_ones(X), y),
        "uncentred": (X, y),
        "only y": (X, yc),
        "as if centred": (X, yc),
    }
    A, targets = pick(slips, tables, (Xc, yc))
    gamma *= pick(slips, {"mean": len(X)}, 1) * pick(slips, {"half": 0.5}, 1)
    penalty = gamma if "every entry" in slips else gamma * np.eye(A.shape[1])
    w = np.linalg.solve(A.T @ A + penalty, A.T @ targets)
    if "bias" in slips:
        return w[:-1], w[-1]
    return w, y.mean() - pick(slips, {"mean as bias": 0, "as if centred": 0}, X.mean(axis=0) @ w)


def tables() -> Iterator[Case]:
    yield {"X": np.array([[0.0, 1], [4, 1], [2, 0], [2, 2]]), "gamma": 2.0}
    for case in list(regressions())[1:]:  # one column has no correlations to get wrong
        yield {"X": case["X"], "gamma": case["gamma"]}


def effective(X: Any, gamma: float) -> float:
    return Ridge(gamma).fit(X, np.zeros(len(X))).effective_parameters_


def wrong_effective(X: Any, gamma: float, slips: Slips) -> float:
    Xc = X - X.mean(axis=0)
    s = np.linalg.svd(pick(slips, {"uncentred": X, "bias": with_ones(X)}, Xc), compute_uv=False)
    lam = pick(slips, {"singular": s, "diagonal": np.sum(Xc**2, axis=0)}, s**2)
    lam = lam / pick(slips, {"covariance": len(X) - 1, "mean": len(X)}, 1)
    bias = pick(slips, {"bias": 0, "uncounted": 0}, 1)
    return bias + np.sum((gamma if "removed" in slips else lam) / (lam + gamma))


CHECKERS = {
    "ex-weight-decay-step": Checker(
        steps,
        step,
        {
            "You penalised the bias. Only the weights shrink; b takes a plain step down the "
            "error.": with_slip(step, "bias"),
            "Your decay is not multiplied by the rate. γw is part of the gradient, so the weights "
            "shrink by the factor 1 - αγ.": with_slip(step, "no rate"),
            "Your decay is twice too strong. Ω has a ½ in front, so the derivative of the penalty "
            "is γw.": with_slip(step, "double"),
            "Your penalty makes the weights grow. Add γw to the gradient, and subtract the whole "
            "of that, times the rate.": with_slip(step, "growth"),
            "Your step has no decay. The penalty adds γw to the gradient of the "
            "weights.": with_slip(step, "none"),
            "You averaged the gradient over the rows. E is a sum; with a mean, the same γ would "
            "act N times as strongly.": with_slip(step, "mean"),
            "You shrank the weights after the step, which shrinks the step too. Only the old "
            "weights are multiplied by 1 - αγ.": with_slip(step, "shrinks last"),
            "You found the errors after shrinking the weights. The gradient belongs to the old "
            "weights, so find the errors first.": with_slip(step, "shrinks first"),
            "Your step climbs the error. The error of a row is the output minus the target, and "
            "the gradient is subtracted.": with_slip(step, "sign"),
            "You moved the bias using the new weights. Find both derivatives at the old "
            "parameters, before either moves.": with_slip(step, "in turn"),
        },
        name="decay_step",
    ),
    "ex-weight-decay-train": Checker(
        trainings,
        train_with_decay,
        {
            "That is the primer's loop, with no decay. The penalty adds γ times each weight to "
            "that weight's derivative.": with_slip(train_with_decay, "none"),
            "You decayed only the weights in. The weights out, v, are in Ω too: they set the "
            "height of each wiggle.": with_slip(train_with_decay, "only w"),
            "You decayed only the weights out. The weights in, w, are in Ω too: they set the "
            "steepness of each wiggle.": with_slip(train_with_decay, "only v"),
            "You decayed all four parameters. b and b0 are biases, and take plain steps.": (
                with_slip(train_with_decay, "biases")
            ),
            "You decayed the hidden biases. Like b0, they are not in Ω.": (
                with_slip(train_with_decay, "hidden biases")
            ),
            "Your decay is not multiplied by the rate. γw is part of the derivative, so it goes "
            "inside the bracket that alpha multiplies.": with_slip(train_with_decay, "no rate"),
            "Your decay is twice too strong. The ½ in Ω cancels the 2 from the square.": (
                with_slip(train_with_decay, "double")
            ),
            "Your penalty makes the weights grow. Add γw to the derivative, and subtract the "
            "whole of that, times the rate.": with_slip(train_with_decay, "growth"),
            "You shrank the weights after the step, which shrinks the step too. The penalty's "
            "derivative uses the old weights.": with_slip(train_with_decay, "shrinks last"),
        },
        name="train_with_decay",
    ),
    "ex-weight-decay-ridge": Checker(
        regressions,
        ridge,
        {
            "You penalised the bias, along with the weights. Put a 0 at its place on the diagonal, "
            "or centre the data and find it afterwards.": with_slip(wrong_ridge, "bias"),
            "You did not centre. The formula for w holds once the means have been subtracted from "
            "the inputs and the targets.": with_slip(wrong_ridge, "uncentred"),
            "You centred the targets, but not the inputs. Subtract each column's mean from X "
            "too.": with_slip(wrong_ridge, "only y"),
            "That works for inputs that are already centred, as the chapter's were. Centre X "
            "yourself, and allow for its means in b.": with_slip(wrong_ridge, "as if centred"),
            "Your bias is the mean target, which holds only for centred inputs. "
            "Subtract what w gives at the mean input.": with_slip(wrong_ridge, "mean as bias"),
            "You added γ to every entry of the matrix. It belongs only on the diagonal: multiply "
            "it by np.eye.": with_slip(wrong_ridge, "every entry"),
            "You added the penalty to the mean error, so your γ acts like our Nγ. Do not divide "
            "by the number of rows.": with_slip(wrong_ridge, "mean"),
            "Your penalty is half as strong as it should be. E and Ω each have a ½, and "
            "differentiating removes both.": with_slip(wrong_ridge, "half"),
        },
        name="ridge",
        forbidden=READY_MADE,
    ),
    "ex-weight-decay-effective": Checker(
        tables,
        effective,
        {
            "You did not count the bias. It is never shrunk, so it adds exactly 1.": (
                with_slip(wrong_effective, "uncounted")
            ),
            "You penalised the bias, by treating it as one more column. Centre X instead, and "
            "count the bias as exactly 1.": with_slip(wrong_effective, "bias"),
            "You did not centre. The bias takes care of the columns' means, so subtract them "
            "before you form H.": with_slip(wrong_effective, "uncentred"),
            "You took the eigenvalues of the covariance matrix, which divides by N - 1. H is a "
            "plain sum over the rows.": with_slip(wrong_effective, "covariance"),
            "You divided H by the number of rows. Our error is a sum, so H is a sum too.": (
                with_slip(wrong_effective, "mean")
            ),
            "You used the singular values of the centred table. The eigenvalues of H are their "
            "squares.": with_slip(wrong_effective, "singular"),
            "You used the diagonal of H. Those are its eigenvalues only when the inputs are "
            "uncorrelated.": with_slip(wrong_effective, "diagonal"),
            "You added up the shares that decay removes. The share that it keeps is "
            "λ / (λ + γ).": with_slip(wrong_effective, "removed"),
        },
        name="effective",
        forbidden=READY_MADE,
    ),
}
