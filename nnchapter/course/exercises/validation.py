"""Validation estimates."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...linear import Ridge
from ...splits import k_fold
from ..checking import Case, Checker, Slips, outcome, pick, with_slip
from .networks import descend, predict, samples, start

READY_MADE = ("cross_val", "Pipeline")


def deals() -> Iterator[Case]:
    for seed, (N, Q) in enumerate([(14, 5), (36, 6), (39, 4), (103, 10)]):
        yield {"N": N, "Q": Q, "seed": seed}


def fold_numbers(N: int, Q: int, seed: int, slips: Slips = ()) -> Any:
    rng, fold = np.random.default_rng(seed), k_fold(N, Q, seed=seed).fold
    blocks = rng.permutation(N) // (N // Q)
    unfair = {
        "sorted": np.sort(fold),
        "in turn": np.arange(N) % Q,
        "independent": np.random.default_rng(seed).integers(Q, size=N),
        "last fold": blocks.clip(max=Q - 1),
        "extra fold": blocks,
        "dropped": blocks[blocks < Q],
        "from 1": fold + 1,
    }
    return pick(slips, unfair, fold)


def kind_of_deal(fold: Any) -> Any:
    """What all the fair deals of N rows into Q folds have in common, and unfair ones lack."""
    labels, sizes = np.unique(fold, return_counts=True)
    if np.ptp(sizes) > 1:
        return np.array([len(fold)])
    Q = len(labels)
    in_blocks, in_turn = np.count_nonzero(np.diff(fold)) < Q, (fold[Q:] == fold[:-Q]).all()
    return np.array([len(fold), in_blocks, in_turn, *labels])


class DealChecker(Checker):
    """One deal cannot show where its randomness came from, so this compares several."""

    def judge(self, answer: Any) -> tuple[str, ...]:
        verdict = super().judge(answer)
        if verdict[0] != "right":
            return verdict
        first, again, other = (outcome(answer, {"N": 103, "Q": 10, "seed": s}) for s in (3, 3, 4))
        if not np.array_equal(first, again):
            return "wrong", (
                "Your deals are fair, but the same seed gave two different ones. Make the "
                "generator inside your function, with np.random.default_rng(seed)."
            )
        if np.array_equal(first, other):
            return "wrong", (
                "Your deals are fair, but two different seeds gave the same one. Pass the argument "
                "seed to np.random.default_rng."
            )
        if np.count_nonzero(np.diff(np.ravel(first))) < len(np.ravel(first)) / 2:
            return "wrong", (
                "Your folds have the right sizes, but most rows share a fold with their "
                "neighbours. Shuffle all the rows, with the generator's permutation."
            )
        return verdict


def folded_samples() -> Iterator[Case]:
    for case, Q in zip(samples(), (2, 4, 3), strict=True):  # no Q divides its N
        fold = k_fold(len(case["y"]), Q).fold
        yield case | {"alpha": 0.01 * Q, "steps": 14 - 2 * Q, "seed": Q + 3, "fold": fold}


def train_in_folds(
    x: Any, y: Any, M: int, alpha: float, steps: int, seed: int, fold: Any, slips: Slips = ()
) -> tuple[Any, float]:
    f, Q = np.zeros(len(y)), fold.max() + 1
    for j in range(Q - ("one short" in slips)):
        held = fold == j
        rows = pick(slips, {"all rows": slice(None), "own fold": held}, ~held)
        net = descend(start(M, seed), x[rows], y[rows], alpha, steps)
        f[held] = predict(net, x[held])
    if "fold order" in slips:
        order = fold.argsort(kind="stable")
        f, y, fold = f[order], y[order], fold[order]
    squares = (f - y) ** 2
    errors = {
        "fold means": np.mean([squares[fold == j].mean() for j in range(Q)]),
        "sum": squares.sum(),
    }
    error = pick(slips, errors, squares.mean())
    return f, error


def tables() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for N, d in [(11, 2), (14, 3)]:
        X = rng.normal(1, 1, size=(N, d))
        yield {"X": X * 3.0 ** np.arange(d), "y": X.sum(axis=1) + rng.normal(size=N)}


def folded_tables() -> Iterator[Case]:
    yield {
        "X": np.array([[0.0], [2], [1], [3], [5]]),
        "y": np.array([1.0, 3, 0, 4, 5]),
        "fold": np.array([0, 0, 1, 1, 1]),
        "gamma": 1.0,
    }
    for table, Q, gamma in zip(tables(), (3, 4), (2.0, 5.0), strict=True):
        yield table | {"fold": k_fold(len(table["y"]), Q).fold, "gamma": gamma}


def scaled_cv(X: Any, y: Any, fold: Any, gamma: float, slips: Slips = ()) -> float:
    def scaled(like: Any) -> Any:
        return (X - like.mean(axis=0)) / like.std(axis=0, ddof=int("N" not in slips))

    squares = []
    for j in range(fold.max() + ("one short" not in slips)):
        train, held = (fold == j, fold != j) if "swapped" in slips else (fold != j, fold == j)
        Z = pick(slips, {"leak": scaled(X), "unscaled": X}, scaled(X[train]))
        Z_held = pick(slips, {"own scaler": scaled(X[held]), "raw": X}, Z)[held]
        rows = slice(None) if "all rows" in slips else train
        squares.append((Ridge(gamma).fit(Z[rows], y[rows]).predict(Z_held) - y[held]) ** 2)
    if "fold means" in slips:
        return float(np.mean([part.mean() for part in squares]))
    pooled = np.concatenate(squares)
    return pooled.sum() if "sum" in slips else pooled.mean()


def ridges() -> Iterator[Case]:
    yield {"X": np.array([[0.0], [1], [2]]), "y": np.array([0.0, 3, 0]), "gamma": 2.0}
    for table, gamma in zip(tables(), (5.0, 0.0), strict=True):
        yield table | {"gamma": gamma}


def quick_loo(X: Any, y: Any, gamma: float, slips: Slips = ()) -> tuple[Any, float]:
    N, ridge = len(y), Ridge(gamma).fit(X, y)
    tables = {"uncentred": X, "neither": X, "penalised bias": np.column_stack([X, np.ones(N)])}
    Z = pick(slips, tables, X - X.mean(axis=0))
    penalty = pick(slips, {"no decay": 0, "no identity": gamma}, gamma * np.eye(Z.shape[1]))
    bias = pick(slips, {"no bias": 0, "neither": 0, "penalised bias": 0}, 1 / N)
    h = np.diag(Z @ np.linalg.solve(Z.T @ Z + penalty, Z.T)) + bias
    divisor = pick(slips, {"training": 1, "unsquared": 1 - h, "times": (1 - h) ** -2}, (1 - h) ** 2)
    return h, np.mean((ridge.predict(X) - y) ** 2 / divisor)


CHECKERS = {
    "ex-validation-folds": DealChecker(
        deals,
        fold_numbers,
        {
            "Your folds are consecutive blocks. If the file is sorted, each is then unlike its "
            "training rows. Shuffle them.": with_slip(fold_numbers, "sorted"),
            "You dealt the rows in turn, in their own order, so any rhythm in the file ends up in "
            "the folds. Shuffle them: permutation returns a new vector, which you must keep.": (
                with_slip(fold_numbers, "in turn")
            ),
            "Your folds differ in size by more than one, as when each row draws its fold "
            "independently. Fix the sizes first, and then shuffle.": (
                with_slip(fold_numbers, "independent")
            ),
            "When Q does not divide N, you put all the spare rows into one fold. Give them to "
            "different folds, one each.": with_slip(fold_numbers, "last fold"),
            "When Q does not divide N, your spare rows make extra folds. Share them among the Q "
            "folds, one each.": with_slip(fold_numbers, "extra fold"),
            "When Q does not divide N, you drop the spare rows. Every row needs a fold, so some "
            "folds get one row more.": with_slip(fold_numbers, "dropped"),
            "You numbered the folds from 1. Number them from 0 to Q - 1.": (
                with_slip(fold_numbers, "from 1")
            ),
        },
        canonical=kind_of_deal,
        name="fold_numbers",
        forbidden=("k_fold", "KFold", "StratifiedKFold", "_BaseKFold"),
    ),
    "ex-validation-train": Checker(
        folded_samples,
        train_in_folds,
        {
            "Your networks were trained on all the rows, so this is a training error. Leave out "
            "the fold that each is to predict.": with_slip(train_in_folds, "all rows"),
            "You trained each network on the very fold that it predicts. Train it on all the "
            "other folds.": with_slip(train_in_folds, "own fold"),
            "You skipped the last fold. The folds are numbered from 0, so there are "
            "fold.max() + 1 of them.": with_slip(train_in_folds, "one short"),
            "Your predictions are listed fold by fold. Put each in its own row's place, with "
            "f[fold == j] = ...": with_slip(train_in_folds, "fold order"),
            "For the second result you took the mean of the folds' errors, which gives "
            "a row in a small fold more weight. Average over all the rows at once.": (
                with_slip(train_in_folds, "fold means")
            ),
            "The second result is the sum of the squared errors. "
            "Divide it by the number of rows.": with_slip(train_in_folds, "sum"),
        },
        name="train_in_folds",
        forbidden=READY_MADE,
        printed=("cross_validate",),
    ),
    "ex-validation-scaled": Checker(
        folded_tables,
        scaled_cv,
        {
            "Your scaler saw the held-out rows. Fit it inside the loop, to the training rows "
            "alone.": with_slip(scaled_cv, "leak"),
            "You took the mean of the folds' errors, which gives a row in a small fold more "
            "weight. Pool the squared errors of all the rows, and divide by N.": (
                with_slip(scaled_cv, "fold means")
            ),
            "You scaled the held-out rows by their own mean and standard deviation. The weights "
            "refer to the training rows' units, so use the same scaler for both.": (
                with_slip(scaled_cv, "own scaler")
            ),
            "You trained on standardised inputs, but predicted from raw ones. Pass the held-out "
            "rows through the scaler too.": with_slip(scaled_cv, "raw"),
            "You did not standardise the inputs. With decay, their scale changes the fit.": (
                with_slip(scaled_cv, "unscaled")
            ),
            "Your ridge model was fitted to the held-out rows as well, so this is a training "
            "error. Fit it to the other folds only.": with_slip(scaled_cv, "all rows"),
            "Your variance divides by the number of rows, as np.std does by default. Pass ddof=1 "
            "to divide by one less.": with_slip(scaled_cv, "N"),
            "You skipped the last fold. The folds are numbered from 0, so there are "
            "fold.max() + 1 of them.": with_slip(scaled_cv, "one short"),
            "You trained on one fold, and tested on the others. Train on all the others, and test "
            "on that one.": with_slip(scaled_cv, "swapped"),
            "You summed the squared errors. Divide the sum by the number of rows.": (
                with_slip(scaled_cv, "sum")
            ),
        },
        name="scaled_cv",
        forbidden=READY_MADE,
        printed=("cross_validate",),
    ),
    "ex-validation-shortcut": Checker(
        ridges,
        quick_loo,
        {
            "Your leverages leave out the bias. Each target also pulls its prediction through the "
            "mean of y, so add 1 / N.": with_slip(quick_loo, "no bias"),
            "You did not centre the inputs. Subtract each column's mean before you build the "
            "matrix.": with_slip(quick_loo, "uncentred"),
            "Your leverages are those of a model with no bias. Centre the columns of X, and add "
            "1 / N to the diagonal.": with_slip(quick_loo, "neither"),
            "You penalised the bias, by giving the column of ones a γ like the others. Leave its γ "
            "out, or centre the inputs and add 1 / N.": with_slip(quick_loo, "penalised bias"),
            "Your leverages are those of least squares. Decay lowers them: add γ to the diagonal "
            "before you invert.": with_slip(quick_loo, "no decay"),
            "You added γ to every entry of the matrix. It belongs on the diagonal alone: add "
            "gamma * np.eye(d).": with_slip(quick_loo, "no identity"),
            "Your second result is the training error. Divide each "
            "error by 1 - h first.": with_slip(quick_loo, "training"),
            "You divided the squared error by 1 - h. Divide the error itself, and square "
            "afterwards.": with_slip(quick_loo, "unsquared"),
            "You multiplied by 1 - h, which shrinks the errors. Leaving a row out makes its error "
            "larger, so divide.": with_slip(quick_loo, "times"),
        },
        name="quick_loo",
        forbidden=(*READY_MADE, "leverages_", "leave_one_out_squares"),
        once=("Ridge.fit",),
    ),
}
