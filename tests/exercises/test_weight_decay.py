import itertools

import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses, solution
from nnchapter.course.exercises.networks import predict
from nnchapter.course.exercises.weight_decay import regressions, ridge, step


def test_step():
    assert_diagnoses(
        "weight-decay",
        "ex-weight-decay-step",
        other="""
def decay_step(w, b, X, y, alpha, gamma):
    A, p = np.column_stack([X, np.ones(len(X))]), np.append(w, b)
    p = p - alpha * (A.T @ (A @ p - y) + gamma * np.append(w, 0))
    return list(p[:-1]), p[-1]
""",
        wrong={
            "You penalised the bias": ("= b -", "= (1 - alpha * gamma) * b -"),
            "not multiplied by the rate": ("alpha * gamma", "gamma"),
            "twice too strong": ("alpha * gamma", "2 * alpha * gamma"),
            "grow": ("1 - alpha", "1 + alpha"),
            "no decay": ("(1 - alpha * gamma) * ", ""),
            "averaged": ("X @ w + b - y", "(X @ w + b - y) / len(y)"),
            "after the step": ("w - alpha * (X.T @ e)", "(w - alpha * (X.T @ e))"),
            "after shrinking": ("X @ w + b", "X @ w * (1 - alpha * gamma) + b"),
            "climbs": ("X @ w + b - y", "y - X @ w - b"),
            "using the new weights": ("e.sum()", "(X @ new_w + b - y).sum()"),
        },
    )


def test_ridge():
    with_ones = """
def ridge(X, y, gamma):
    A, penalty = np.column_stack([np.ones(len(X)), X]), gamma * np.eye(X.shape[1] + 1)
    penalty[0, 0] = 0
    b, *w = np.linalg.inv(A.T @ A + penalty) @ A.T @ y
    return w, b
"""
    assert_diagnoses(
        "weight-decay",
        "ex-weight-decay-ridge",
        other=with_ones,
        wrong={
            "You penalised the bias": with_ones.replace("penalty[0, 0] = 0", ""),
            "did not centre": ("X - x_mean, y - y_mean", "X, y"),
            "but not the inputs": ("X - x_mean", "X"),
            "already centred": ("X.mean(axis=0)", "np.zeros(X.shape[1])"),
            "bias is the mean target": (" - x_mean @ w", ""),
            "every entry": (" * np.eye(X.shape[1])", ""),
            "mean error": ("Xc.T @", "Xc.T / len(X) @"),
            "half as strong": ("gamma *", "0.5 * gamma *"),
        },
    )


def test_effective():
    trace = """
def effective(X, gamma):
    A, penalty = np.column_stack([np.ones(len(X)), X]), gamma * np.eye(X.shape[1] + 1)
    penalty[0, 0] = 0
    return np.trace(A @ np.linalg.solve(A.T @ A + penalty, A.T))
"""
    assert_diagnoses(
        "weight-decay",
        "ex-weight-decay-effective",
        other=trace,
        wrong={
            "did not count the bias": ("1 + ", ""),
            "You penalised the bias": trace.replace("penalty[0, 0] = 0", ""),
            "did not centre": (" - X.mean(axis=0)", ""),
            "covariance": ("Xc.T @ Xc", "np.cov(X.T)"),
            "by the number of rows": ("Xc.T @ Xc", "Xc.T @ Xc / len(X)"),
            "singular values": ("eigvalsh(Xc.T @ Xc)", "svd(Xc)[1]"),
            "diagonal": ("np.linalg.eigvalsh", "np.diag"),
            "decay removes": ("lam / ", "gamma / "),
        },
    )


def test_the_step_rests_at_the_ridge_solution():
    for X, y, gamma in map(dict.values, regressions()):
        w, b = ridge(X, y, gamma)
        assert np.append(*step(w, b, X, y, 0.1, gamma)) == pytest.approx(np.append(w, b))
        assert X.mean(axis=0) @ w + b == pytest.approx(y.mean())


def test_train():
    last = "b0 = b0 - alpha * e.sum()"
    assert_diagnoses(
        "weight-decay",
        "ex-weight-decay-train",
        other="""
def train_with_decay(x, y, M, alpha, steps, seed, gamma):
    w, b, v, b0 = train(x, y, M, alpha, 0, seed)
    for _ in range(steps):
        z = np.tanh(x[:, None] * w + b)
        move = alpha * (y - z @ v - b0)
        back = move[:, None] * v * (1 - z * z)
        w *= 1 - alpha * gamma
        v *= 1 - alpha * gamma
        w, b, v, b0 = w + x @ back, b + sum(back), v + move @ z, b0 + sum(move)
    return [w, b, v, b0]
""",
        wrong={
            "with no decay": "train_with_decay = lambda *given: train(*given[:-1])",
            "only the weights in": (" + gamma * v", ""),
            "only the weights out": (" + gamma * w", ""),
            "all four": (
                "b - alpha * delta.sum(axis=0)",
                "b - alpha * (delta.sum(axis=0) + gamma * b); b0 *= 1 - alpha * gamma",
            ),
            "hidden biases": ("delta.sum(axis=0)", "(delta.sum(axis=0) + gamma * b)"),
            "not multiplied by the rate": ("gamma *", "gamma / alpha *"),
            "twice too strong": ("gamma *", "2 * gamma *"),
            "grow": ("+ gamma", "- gamma"),
            "after the step": solution("weight-decay", "ex-weight-decay-train")
            .replace("+ gamma", "+ 0")
            .replace(last, f"{last}; w *= 1 - alpha * gamma; v *= 1 - alpha * gamma"),
        },
    )


def test_the_readers_loop_finds_the_packages_curve(page):
    own, X, y = {"np": np}, page.X, page.y
    exec(solution("weight-decay", "ex-weight-decay-train"), own)
    x, x_grid = ((rows[:, 0] - X.mean()) / X.std() for rows in (X, page.grid))
    ours = page.network(0.03).fit(X, y).predict(page.grid)
    for seed in range(4):
        net = own["train_with_decay"](x, (y - y.mean()) / y.std(), 10, 0.005, 10_000, seed, 0.03)
        assert y.mean() + y.std() * predict(net, x_grid) == pytest.approx(ours, abs=0.04)
    page.says(r"$\gamma = 0.03$, 10,000 steps at the rate 0.005")


def test_every_row_twice(page):
    X = np.array([[2, 1], [2, -1], [-2, 1], [-2, -1]]) / 2
    assert (np.diag([4, 1]) == X.T @ X).all()
    once, twice = (nn.Ridge(2).fit(A, A @ [3, 6]) for A in (X, np.vstack([X, X])))
    page.says(
        "the weights are $({:g}, {:g})$".format(*once.coef_),
        f"1 + 2/3 + 1/3 = {once.effective_parameters_:g}$",
        "The weights grow to $({:g}, {:g})$".format(*twice.coef_),
        rf"$P_\text{{eff}} = {twice.effective_parameters_:g}$",
    )
    assert twice.coef_ == pytest.approx(nn.Ridge(1).fit(X, X @ [3, 6]).coef_)


def test_twin_columns_halve_the_decay():
    for X, y, gamma in map(dict.values, regressions()):
        x = X[:, :1] - X[:, 0].mean()
        lam, (best,) = np.sum(x**2), ridge(x, y, 0)[0]
        s = lam / (lam + gamma / 2) * best
        assert ridge(np.hstack([x, x]), y, gamma)[0] == pytest.approx([s / 2, s / 2])


def test_noise_on_the_inputs_is_decay_and_on_the_targets_is_not():
    """Every pattern of ±s, taken once, has exactly the mean and covariance of the noise."""
    s = 0.7
    for X, y, _ in map(dict.values, regressions()):
        noise = np.array(list(itertools.product([-s, s], repeat=X.shape[1])))
        noisy = ridge(np.vstack(X + noise[:, None]), np.tile(y, len(noise)), 0)
        assert np.append(*noisy) == pytest.approx(np.append(*ridge(X, y, len(X) * s**2)))
        noisy = ridge(np.vstack([X, X]), np.append(y - s, y + s), 0)
        assert np.append(*noisy) == pytest.approx(np.append(*ridge(X, y, 0)))


def test_the_quiz(page):
    Z, mpg = page.Z, page.mpg
    errors = [np.mean((Z @ w + mpg.mean() - mpg) ** 2) for w in page.coefficients]
    assert (np.diff(errors) > 0).all() and page.coefficients.all()
    assert (np.diff(abs(page.coefficients), axis=0) > 0).any()

    rise = np.mean(page.all_penalised(mpg + 100) - page.all_penalised(mpg))
    page.says(f"raised the predictions by only about {rise:.0f}.")

    tonnes = page.cars.X[page.rows][:, [3]] * 0.000454
    kept = [nn.Ridge(10).fit(x, mpg).effective_parameters_ - 1 for x in (tonnes, 1e6 * tonnes)]
    assert kept[0] < 0.7 and kept[1] > 0.999

    for P in (31, 91):
        count = page.counts[f"P = {P}"][page.some.index(0.03)]
        page.says(f"Both networks use about {count:.0f} parameters")
    samples = [nn.datasets.noisy_sine(seed=s) for s in range(20)]
    small, large = (
        np.array([net.predict(page.grid) for net in nn.fit_many((model, *s) for s in samples)])
        for model in (page.network(0.03, 10), page.network(0.03, 30))
    )
    assert np.mean((small - large) ** 2) < 0.1 * np.mean((small - page.truth) ** 2)
