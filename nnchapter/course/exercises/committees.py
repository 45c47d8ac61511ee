"""Committees."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...linear import Ridge
from ..checking import Case, Checker, Slips, pick, with_slip
from .networks import descend, predict, start
from .networks import samples as training_rows

READY_MADE = ("Committee", "Bagging", "BaseBagging")


def predictions() -> Iterator[Case]:
    yield {"f": np.array([[2.0, 2, 4], [3, 3, 2]]), "y": np.array([1.0, 2, 3])}
    rng = np.random.default_rng(0)
    for L, N in [(3, 8), (5, 20), (4, 12)]:
        y, shared = rng.normal(size=(2, N))
        sizes = np.arange(1, L + 1)[:, None]  # a larger copy of a mistake earns a negative weight
        yield {"f": y + sizes * (1 + shared) + rng.normal(size=(L, N)), "y": y}
    yield {"f": y + np.outer([1, -2], shared) + rng.normal(size=(2, N)) / 2, "y": y}  # r < 0


def disagree(f: Any, f_com: Any, slips: Slips) -> Any:
    squares = (f - f_com) ** 2
    spread = squares.mean(axis=int("axis" in slips))
    if "L - 1" in slips:
        spread = spread * len(f) / (len(f) - 1)
    if "root" in slips:
        spread = np.sqrt(spread)
    return spread.mean() if "one number" in slips else spread


def measure(f: Any, y: Any, slips: Slips = ()) -> tuple[float, Any, float]:
    e = f - y
    E_com = np.mean((e if "E_av" in slips else e.mean(axis=0)) ** 2)
    disagreement = disagree(f, f.mean(axis=0), slips)
    C = pick(slips, {"cov": np.cov(e), "corrcoef": np.corrcoef(e)}, e @ e.T / len(y))
    off = C if "diagonal" in slips else C[~np.eye(len(f), dtype=bool)]
    return E_com, disagreement, off.mean() / C.diagonal().mean()


def committees() -> Iterator[Case]:
    members = [1, 2], [7, 3, 5], [4, 9, 0, 6, 8]
    for k, (case, seeds) in enumerate(zip(training_rows(), members, strict=True)):
        run = {"y": case["y"] - k, "alpha": 0.02 + 0.01 * k, "steps": 10 - 2 * k}
        yield case | run | {"seeds": seeds, "x_new": np.linspace(-2, 2, 4 + k)}


def ask_committee(
    x: Any, y: Any, M: int, alpha: float, steps: int, seeds: Any, x_new: Any, slips: Slips = ()
) -> tuple[Any, Any]:
    L = len(seeds)
    seeds = pick(slips, {"first": seeds[:1], "last": seeds[-1:], "counted": range(L)}, seeds)
    nets = [descend(start(M, seed), x, y, alpha, steps) for seed in seeds]
    f = np.array([predict(net, x if "old inputs" in slips else x_new) for net in nets])
    w, b, v, b0 = (np.mean(part, axis=0) for part in zip(*nets, strict=True))
    answers = {"parameters": predict((w, b, v, b0), x_new), "sum": f.sum(axis=0)}
    f_com = pick(slips, answers, f.mean(axis=0))
    return f_com, disagree(f, f_com, slips)


def bootstraps() -> Iterator[Case]:
    yield {
        "X": np.array([[0.0], [1], [2]]),
        "y": np.array([0.0, 2, 1]),
        "samples": np.array([[0, 1, 1], [2, 0, 2]]),
        "X_new": np.array([[1.0], [2], [4]]),
        "gamma": 0.0,
    }
    rng = np.random.default_rng(1)
    for L, N, gamma in [(3, 8, 1.0), (5, 12, 0.3)]:
        yield {
            "X": rng.normal(size=(N, 2)),
            "y": rng.normal(size=N),
            "samples": rng.integers(N, size=(L, N)),
            "X_new": rng.normal(size=(4, 2)),
            "gamma": gamma,
        }


def bag(X: Any, y: Any, samples: Any, X_new: Any, gamma: float, slips: Slips = ()) -> Any:
    drawn = {
        "no repeats": map(np.unique, samples),
        "all rows": [np.arange(len(y))],
        "last": samples[-1:],
        "pooled": [samples.ravel()],
    }
    samples = pick(slips, drawn, samples)
    model = Ridge(0 if "no decay" in slips else gamma)
    f = [
        model.fit(X[rows], y if "targets" in slips else y[rows]).predict(X_new) for rows in samples
    ]
    return np.sum(f, axis=0) if "sum" in slips else np.mean(f, axis=int("axis" in slips))


def best_weights(f: Any, y: Any, slips: Slips = ()) -> Any:
    e = f if "predictions" in slips else f - y
    C = np.cov(e) if "cov" in slips else e @ e.T / len(y)
    shares = {
        "diagonal": 1 / C.diagonal(),
        "no inverse": C.sum(axis=1),
        "entrywise": (1 / C).sum(axis=1),
    }
    a = pick(slips, shares, np.linalg.solve(C, np.ones(len(f))))
    if "clipped" in slips:
        a = a.clip(min=0)
    return a if "unscaled" in slips else a / a.sum()


CHECKERS = {
    "ex-committees-measure": Checker(
        predictions,
        measure,
        {
            "Your first result is the average member's error. For the committee's, average the "
            "predictions first, and square afterwards.": with_slip(measure, "E_av"),
            "You divided the disagreement by L - 1. It is a plain mean over the members, so divide "
            "by L.": with_slip(measure, "L - 1"),
            "Your disagreement is a standard deviation. It should be a mean square, like the "
            "errors: take no root.": with_slip(measure, "root"),
            "You averaged the disagreement over the inputs as well. Keep one value for each "
            "input.": with_slip(measure, "one number"),
            "Your disagreement has a value for each member. Average over the members, axis 0, to "
            "get one for each input.": with_slip(measure, "axis"),
            "Your C is a covariance, which subtracts each member's mean error and so hides an "
            "offset that they share. Average the products of the errors as they stand.": (
                with_slip(measure, "cov")
            ),
            "Your r averages ordinary correlations, as from np.corrcoef, which centre and rescale "
            "each member's errors. Build C from the errors as they stand, and divide its mean "
            "entry off the diagonal by its mean entry on it.": with_slip(measure, "corrcoef"),
            "Your r averages all of C. Leave the diagonal out of the numerator: it compares each "
            "member with itself.": with_slip(measure, "diagonal"),
        },
        name="measure",
    ),
    "ex-committees-train": Checker(
        committees,
        ask_committee,
        {
            "Only your first seed counts. Train a member from each seed, and return after the "
            "loop has ended.": with_slip(ask_committee, "first"),
            "Only your last member counts. Make the list before the loop, and append every "
            "member's predictions to it.": with_slip(ask_committee, "last"),
            "Your members have the seeds 0, 1, 2 and so on. Use the seeds that you were given.": (
                with_slip(ask_committee, "counted")
            ),
            "You averaged the members' parameters, which mixes neurons that have nothing to do "
            "with each other. Average their predictions.": (with_slip(ask_committee, "parameters")),
            "You added the members' predictions. Divide by the number of members.": (
                with_slip(ask_committee, "sum")
            ),
            "You asked the members about the training inputs. Ask them about x_new.": (
                with_slip(ask_committee, "old inputs")
            ),
            "You divided the disagreement by L - 1. It is a plain mean over the members.": (
                with_slip(ask_committee, "L - 1")
            ),
            "Your disagreement is a standard deviation. Take no root.": (
                with_slip(ask_committee, "root")
            ),
            "You averaged the disagreement over the inputs as well. Average only over the "
            "members, axis 0.": with_slip(ask_committee, "one number"),
        },
        name="ask_committee",
        forbidden=READY_MADE,
    ),
    "ex-committees-bag": Checker(
        bootstraps,
        bag,
        {
            "You dropped the repeated rows. A row that was drawn twice must count twice, so index "
            "with the row numbers as they are.": with_slip(bag, "no repeats"),
            "Every member was fitted to the original rows, so they are all the same. Give each the "
            "rows of its own sample.": with_slip(bag, "all rows"),
            "Only your last member counts. Fitting a model again replaces its earlier fit: make a "
            "new one for each sample, and keep every member's predictions.": (
                with_slip(bag, "last")
            ),
            "You fitted one model to all the samples together. Fit one to each, and average their "
            "predictions.": with_slip(bag, "pooled"),
            "You resampled the inputs but not the targets, so they no longer belong together. "
            "Index y with the same row numbers as X.": with_slip(bag, "targets"),
            "Your members have no decay. Pass gamma to nn.Ridge.": with_slip(bag, "no decay"),
            "You added the members' predictions. Divide by the number of members.": (
                with_slip(bag, "sum")
            ),
            "You averaged over the new rows, which leaves a number for each member. Average over "
            "the members instead.": with_slip(bag, "axis"),
        },
        name="bag",
        forbidden=READY_MADE,
    ),
    "ex-committees-weights": Checker(
        predictions,
        best_weights,
        {
            "Your C is a covariance, which subtracts each member's mean error. An offset is an "
            "error too: average the products as they stand.": with_slip(best_weights, "cov"),
            "You built C from the predictions. It holds the mean products of the errors, so "
            "subtract the targets first.": with_slip(best_weights, "predictions"),
            "You weighted each member by one over its own error. That is best only for unrelated "
            "errors: use the whole of C.": with_slip(best_weights, "diagonal"),
            "You multiplied by C, which favours the members with large errors. The formula has its "
            "inverse.": with_slip(best_weights, "no inverse"),
            "You inverted C entry by entry, as 1 / C and C ** -1 do. For the inverse of a matrix, "
            "use np.linalg.solve or np.linalg.inv.": with_slip(best_weights, "entrywise"),
            "You set the negative weights to zero. They are allowed: the only condition is that "
            "the weights add up to 1.": with_slip(best_weights, "clipped"),
            "Your weights do not add up to 1. As the last step, divide them by their "
            "sum.": with_slip(best_weights, "unscaled"),
        },
        name="best_weights",
    ),
}
