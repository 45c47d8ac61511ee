import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses
from nnchapter.course import check
from nnchapter.course.exercises import checkers
from pages import code_cells, run


class Mean:
    def fit(self, X, y):
        self.mean = y.mean()

    def predict(self, X):
        return np.full(len(X), self.mean)


def test_folds():
    deal = "rng.permutation(np.arange(N) % Q)"
    assert_diagnoses(
        "validation",
        "ex-validation-folds",
        other="""
def fold_numbers(N, Q, seed):
    fold = [None] * N
    for j, rows in enumerate(np.array_split(np.random.default_rng(seed).permutation(N), Q)):
        for n in rows:
            fold[n] = Q - 1 - j
    return fold
""",
        wrong={
            "consecutive blocks": (deal, "np.arange(N) * Q // N"),
            "in turn": (deal, "np.arange(N) % Q"),
            "independently": (deal, "rng.choice(Q, N)"),
            "into one fold": (deal, "rng.permutation(np.minimum(np.arange(N) // (N // Q), Q - 1))"),
            "extra folds": ("% Q", "// (N // Q)"),
            "drop the spare": ("np.arange(N) % Q", "np.repeat(np.arange(Q), N // Q)"),
            "from 1": ("% Q", "% Q + 1"),
            "with their neighbours": (deal, "np.roll(np.arange(N) * Q // N, seed + 1)"),
            "two different seeds gave the same": ("default_rng(seed)", "default_rng(0)"),
            "the same seed gave two": ("default_rng(seed)", "default_rng()"),
        },
    )


def test_any_fair_deal_is_accepted_and_row_numbers_are_not():
    def accepted(stream, fold_of):
        def deal(N, Q, seed):
            return fold_of(np.random.default_rng([seed, stream]).permutation(N), N, Q)

        return check("ex-validation-folds", deal)

    for stream in range(100):
        assert accepted(stream, lambda place, N, Q: place % Q)
        assert accepted(stream, lambda place, N, Q: place * Q // N)
    assert not accepted(0, lambda place, N, Q: place)


def test_train():
    assert_diagnoses(
        "validation",
        "ex-validation-train",
        other="""
def train_in_folds(x, y, M, alpha, steps, seed, fold):
    nets = {j: train(x[fold != j], y[fold != j], M, alpha, steps, seed) for j in set(fold)}
    f = [predict(nets[j], [point])[0] for j, point in zip(fold, x)]
    return f, sum((f - y) ** 2) / len(y)
""",
        wrong={
            "on all the rows": ("x[~held], y[~held]", "x, y"),
            "the very fold": ("~held", "held"),
            "skipped the last fold": (" + 1", ""),
            "fold by fold": ("return f,", "return np.hstack([f[fold == j] for j in set(fold)]),"),
            "mean of the folds' errors": (
                "np.mean((f - y) ** 2)",
                "np.mean([np.mean((f - y)[fold == j] ** 2) for j in set(fold)])",
            ),
            "the sum": ("np.mean", "np.sum"),
        },
    )


def test_the_exercise_supplies_the_primers_loop():
    (primer,) = (cell for cell in code_cells("networks") if cell.startswith("def train("))
    (cell,) = (cell for cell in code_cells("validation") if "ex-validation-train" in cell)
    assert cell.startswith(primer)


def test_scaled():
    held = "scaler.transform(X[held])"
    loop = """
def scaled_cv(X, y, fold, gamma):
    e = []
    for j in {}:
        train = {}
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0, ddof=1)
        e += list(nn.Ridge(gamma).fit(Z[train], y[train]).predict(Z[~train]) - y[~train])
    return np.mean(np.square(e))
"""
    assert_diagnoses(
        "validation",
        "ex-validation-scaled",
        other=loop.format("set(fold)", "fold != j"),
        wrong={
            "Your scaler saw the held-out rows": ("fit(X[train])", "fit(X)"),
            "mean of the folds' errors": (
                "squares.mean()",
                "np.mean([squares[fold == j].mean() for j in set(fold)])",
            ),
            "their own mean": (held, "nn.Standardizer().fit_transform(X[held])"),
            "raw ones": (held, "X[held]"),
            "did not standardise": ("scaler.transform", ""),
            "a training error": ("(X[train]), y[train]", "(X), y"),
            "ddof=1": ("fit(X[train])", "fit(X[train]); scaler.scale_ = X[train].std(axis=0)"),
            "skipped the last fold": loop.format("range(fold.max())", "fold != j"),
            "trained on one fold": loop.format("set(fold)", "fold == j"),
            "You summed": ("squares.mean()", "squares.sum()"),
        },
    )


def test_the_checkers_agree_with_the_package():
    scaled, shortcut = (checkers()[f"ex-validation-{name}"] for name in ("scaled", "shortcut"))
    for X, y, fold, gamma in (case.values() for case in scaled.cases()):
        splits = [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in set(fold)]
        found = nn.cross_validate(nn.Pipeline(nn.Standardizer(), nn.Ridge(gamma)), X, y, splits)
        assert scaled.right(X, y, fold, gamma) == pytest.approx(found.error)
    for X, y, gamma in (case.values() for case in shortcut.cases()):
        h, error = shortcut.right(X, y, gamma)
        assert h == pytest.approx(nn.Ridge(gamma).fit(X, y).leverages_)
        refits = run("validation").cross_validate(nn.Ridge(gamma), X, y, nn.leave_one_out(len(y)))
        assert error == pytest.approx(refits)


def test_shortcut():
    bare = """
def quick_loo(X, y, gamma):
    Z = {}
    h = np.diag(Z @ np.linalg.inv(Z.T @ Z + gamma * np.eye(Z.shape[1])) @ Z.T)
    return h, np.mean(((nn.Ridge(gamma).fit(X, y).predict(X) - y) / (1 - h)) ** 2)
"""
    assert_diagnoses(
        "validation",
        "ex-validation-shortcut",
        other="""
def quick_loo(X, y, gamma):
    A = np.column_stack([X, np.ones(len(y))])
    hat = A @ np.linalg.inv(A.T @ A + np.diag([gamma] * X.shape[1] + [0])) @ A.T
    return list(hat.diagonal()), np.mean(((hat @ y - y) / (1 - hat.diagonal())) ** 2)
""",
        wrong={
            "leave out the bias": (" + 1 / N", ""),
            "did not centre": (" - X.mean(axis=0)", ""),
            "with no bias": bare.format("X"),
            "penalised the bias": bare.format("np.c_[np.ones(len(y)), X]"),
            "least squares": (" + gamma * np.eye(d)", ""),
            "every entry": (" * np.eye(d)", ""),
            "the training error": ("e / (1 - h)", "e"),
            "divided the squared error": ("(e / (1 - h)) ** 2", "e**2 / (1 - h)"),
            "multiplied": ("e / (1 - h)", "e * (1 - h)"),
        },
    )


def test_two_folds_by_hand(page):
    splits = [([3, 4], [0, 1, 2]), ([0, 1, 2], [3, 4])]
    found = nn.cross_validate(Mean(), np.zeros((5, 1)), [1, 2, 3, 0, 8], splits)
    assert found.fold_errors == pytest.approx([14 / 3, 40 / 2])
    page.says(f"(14 + 40)/5 = {found.error:.1f}$", f"their mean is {found.fold_errors.mean():.1f}")


def test_the_twins(page):
    def estimates(seed):
        rows = np.repeat(np.arange(50), 2)
        x, y = np.random.default_rng(seed).normal(size=(2, 50))[:, rows]
        for splits in (
            nn.leave_one_out(100),
            nn.k_fold(100, 5, seed=seed),
            nn.k_fold(100, 5, seed=seed, groups=rows),
        ):
            distances = np.where(splits.fold == splits.fold[:, None], np.inf, abs(x - x[:, None]))
            yield np.mean((y[distances.argmin(axis=1)] - y) ** 2)

    found = np.mean([list(estimates(seed)) for seed in range(600)], axis=0)
    assert found == pytest.approx([0, 2 * 19 / 99, 2], rel=0.07)
    page.says(f"19/99 = {2 * 19 / 99:.2f}$", "reports exactly 0", "the estimate averages 2.")


def test_what_cross_validation_cannot_see(page):
    def estimate(y, Q):
        return nn.cross_validate(Mean(), np.zeros((10, 1)), y, nn.k_fold(10, Q)).error

    # Over noise of variance 1, a quadratic form averages the sum of its values on the unit vectors.
    truth = 1 + sum(unit.mean() ** 2 for unit in np.eye(10))
    two, ten = (sum(estimate(unit, Q) for unit in np.eye(10)) for Q in (2, 10))
    assert [truth, two, ten] == pytest.approx([1 + 1 / 10, 1 + 1 / 5, 1 + 1 / 9])
    page.says(
        rf"truth is ${truth:.1f}\,\sigma^2$",
        rf"give ${two:.1f}\,\sigma^2$, which is {two / truth - 1:.0%} too high",
        rf"1/9)\,\sigma^2$, which is {ten / truth - 1:.0%} too high",
    )
    y = np.random.default_rng(0).normal(size=10)
    assert estimate(y + 7, 5) == pytest.approx(estimate(y, 5))


def test_the_quiz(page):
    def rows(N, Q):
        return len(nn.k_fold(N, Q)[0][0])

    page.says(
        f"trained on {rows(100, 5)} rows",
        f"only {rows(30, 2)} rows to learn from",
        f"ten folds each has {rows(30, 10)}",
    )
    assert np.median(page.table["2 folds"]) > np.median(page.table["10 folds"])
    patient = np.repeat(np.arange(40), 5)
    for seed in range(20):
        met = [np.isin(patient[b], patient[a]) for a, b in nn.k_fold(200, 5, seed=seed)]
        assert np.mean(met) > 0.9
