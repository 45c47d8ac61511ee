"""Classification."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..checking import Case, Checker, Slips, pick, with_slip


def logits() -> Iterator[Case]:
    yield {"F": np.log([[1.0, 3.0], [4.0, 1.0]])}
    yield {"F": np.random.default_rng(0).normal(size=(4, 4))}
    yield {"F": np.array([[1000.0, 1001, 999], [-1000, -1002, -1001]])}
    yield {"F": np.array([[1000.0, 999, -1000, -998], [0, 1, 2, 3]])}


def softmax(F: Any, slips: Slips = ()) -> Any:
    axis = pick(slips, {"columns": 0, "whole": None}, 1)
    along = {"axis": axis, "keepdims": "flat" not in slips}
    shifts = {"no shift": 0, "one shift": F.max(), "smallest": F.min(**along)}
    powers = np.exp(F - pick(slips, shifts, F.max(**along)))
    return powers if "no sum" in slips else powers / powers.sum(**along)


def trainings() -> Iterator[Case]:
    start = {"w": np.array([1.0]), "b": np.array([0.0]), "v": np.array([2.0]), "b0": 0.0}
    yield {"x": np.array([-1.0, 2]), "y": np.array([1, 0]), **start, "alpha": 0.1, "steps": 1}
    rng = np.random.default_rng(0)
    for N, M, steps in [(6, 2, 3), (9, 4, 20)]:
        data = {"x": rng.normal(size=N), "y": np.arange(N) % 2}
        start = {name: rng.normal(size=M) for name in "wbv"}
        yield {**data, **start, "b0": 0.3, "alpha": 0.05, "steps": steps}


def train(
    x: Any, y: Any, w: Any, b: Any, v: Any, b0: float, alpha: float, steps: int, slips: Slips = ()
) -> Any:
    for _ in range(steps):
        z = np.tanh(np.outer(x, w) + b)
        f = z @ v + b0
        p = 1 / (1 + np.exp(f if "sign" in slips else -f))
        errors = {"unchanged": f - y, "slope": (p - y) * p * (1 - p), "labels": (f > 0) - y}
        e = pick(slips, errors, p - y)
        delta = np.outer(e, v) * (1 - z**2)
        w, b = w - alpha * (x @ delta), b - alpha * delta.sum(axis=0)
        v, b0 = v - alpha * (e @ z), b0 - alpha * e.sum()
    return w, b, v, b0


def rankings() -> Iterator[Case]:
    yield {"p": np.array([0.1, 0.2, 0.3, 0.4, 0.9]), "y": np.array([0, 1, 0, 1, 1])}
    yield {"p": np.array([0.2, 0.2, 0.2, 0.7]), "y": np.array([0, 1, 0, 1])}
    rng = np.random.default_rng(0)
    yield {"p": rng.random(30).round(1), "y": rng.integers(2, size=30)}
    close = np.array([0.50003, 0.50002, 0.50001, 0.9, 0.8])  # and the area is below ½
    yield {"p": close, "y": np.array([1, 1, 0, 0, 0])}


def area(p: Any, y: Any, slips: Slips = ()) -> Any:
    p = (p > 0.5) * 1.0 if "labels" in slips else p
    lead = np.subtract.outer(p[y == 1], p[y == 0]) * (-1 if "reversed" in slips else 1)
    tie = pick(slips, {"ties lose": 0, "ties win": 1}, 0.5)
    return np.mean((lead > 0) + tie * (lead == 0))


CHECKERS = {
    "ex-classification-softmax": Checker(
        logits,
        softmax,
        {
            "exp overflows on a logit of 1000. Subtract each row's largest logit first, which "
            "leaves the probabilities as they are.": with_slip(softmax, "no shift"),
            "You subtracted the largest logit of the whole table, so a row of small logits became "
            "0/0. Subtract each row's own largest.": with_slip(softmax, "one shift"),
            "You subtracted too little, so exp overflows when a row's logits are far apart. "
            "Subtract the largest, which leaves no power above 1.": with_slip(softmax, "smallest"),
            "Your maxima and sums are plain vectors, which numpy lines up with the columns. Pass "
            "keepdims=True, so that each stays beside its own row.": with_slip(softmax, "flat"),
            "Your columns add up to 1. It is each row that should: use axis=1.": (
                with_slip(softmax, "columns")
            ),
            "Your whole table adds up to 1. Each row should, by itself: use axis=1.": (
                with_slip(softmax, "whole")
            ),
            "You did not divide by each row's sum, so these are not probabilities yet.": (
                with_slip(softmax, "no sum")
            ),
        },
        name="softmax",
        forbidden=("softmax", "log_softmax"),
    ),
    "ex-classification-train": Checker(
        trainings,
        train,
        {
            "This is still the loop for squared error. Turn the output into a probability before "
            "you subtract the target.": with_slip(train, "unchanged"),
            "You multiplied by the sigmoid's slope. With the cross-entropy it cancels, and leaves "
            "just p - y.": with_slip(train, "slope"),
            "Your sigmoid falls where it should rise. It has exp(-f), with a minus sign.": (
                with_slip(train, "sign")
            ),
            "You subtracted the target from the predicted label. Use the probability, which also "
            "says how sure the network was.": with_slip(train, "labels"),
        },
        name="train_classifier",
    ),
    "ex-classification-auc": Checker(
        rankings,
        area,
        {
            "You counted a tie as a loss. It is worth a half.": with_slip(area, "ties lose"),
            "You counted a tie as a win. It is worth a half.": with_slip(area, "ties win"),
            "You counted the pairs that are in the wrong order. The row of class 1 should have "
            "the higher p.": with_slip(area, "reversed"),
            "You turned the probabilities into labels first. The area covers every threshold, so "
            "compare the probabilities themselves.": with_slip(area, "labels"),
        },
        name="auc",
        forbidden=("roc_auc_score", "roc_curve"),
        printed=("roc",),
    ),
}
