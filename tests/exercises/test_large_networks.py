import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses, solution, verdict
from nnchapter.course.exercises.large_networks import (
    adamw,
    descents,
    dropout_weights,
    dropouts,
    end_of_descent,
    size,
)


def test_count():
    assert_diagnoses(
        "large-networks",
        "ex-large-networks-count",
        other="""
def deep_size(sizes):
    M = np.array(sizes)
    return M[1:] @ M[:-1] + 3 * M[1:-1].sum() + M[-1]
""",
        wrong={
            "left out the normalisation": (" + 2 * sum(sizes[1:-1])", ""),
            "one number": ("2 * sum", "sum"),
            "four numbers": ("2 * sum", "4 * sum"),
            "left out the biases": (" + 1)", ")"),
            "outputs as well": ("[1:-1]", "[1:]"),
        },
    )


def test_end():
    assert_diagnoses(
        "large-networks",
        "ex-large-networks-end",
        other="""
def end_of_descent(Z, y, start):
    inverse = np.linalg.pinv(Z)
    return inverse @ y + (np.eye(len(start)) - inverse @ Z) @ start
""",
        wrong={
            "if it starts at zero": ("start + change", "np.linalg.lstsq(Z, y)[0]"),
            "whole of the start": ("y - Z @ start", "y"),
            "Add the start": ("start + change", "change"),
            "wrong way": ("y - Z @ start", "Z @ start - y"),
        },
    )


def test_adamw():
    stored = """
def adamw(w, G, alpha, decay):
    m = s = 0
    for tau, g in enumerate(G, 1):
        m = (0.9 * m + 0.1 * g) / (1 - 0.9**tau)
        s = (0.999 * s + 0.001 * g**2) / (1 - 0.999**tau)
        w = (1 - alpha * decay) * w - alpha * m / (np.sqrt(s) + 1e-8)
    return w
"""
    shrunk = "        w = (1 - alpha * decay) * w - alpha * m_hat / (np.sqrt(s_hat) + 1e-8)"
    book = solution("large-networks", "ex-large-networks-adamw")
    assert_diagnoses(
        "large-networks",
        "ex-large-networks-adamw",
        other="""
def adamw(w, G, alpha, decay):
    for steps in range(1, len(G) + 1):
        age = np.arange(steps)[::-1]
        m = np.average(G[:steps], axis=0, weights=0.9**age)
        s = np.average(G[:steps] ** 2, axis=0, weights=0.999**age)
        w = w - alpha * (decay * w + m / (1e-8 + s**0.5))
    return w
""",
        wrong={
            "did not correct": ("m / (1 - 0.9**tau), s / (1 - 0.999**tau)", "m, s"),
            "first step every time": ("**tau", ""),
            "pile up": stored,
            "start again": ("0.9 * m + 0.1 * g\n        s = 0.999 * s +", "0.1 * g\n        s ="),
            "square root": ("np.sqrt(s_hat)", "s_hat"),
            "with a penalty": book.replace("(1 - alpha * decay) * ", "").replace(
                "        m = ", "        g = g + decay * w\n        m = "
            ),
            "left out the 1e-8": (" + 1e-8", ""),
            "under the square root": ("s_hat) + 1e-8", "s_hat + 1e-8)"),
            "do not decay": ("(1 - alpha * decay) * ", ""),
            "not multiplied by the rate": ("alpha * decay", "decay"),
            "after the move": (shrunk, shrunk.replace("* w -", "* (w -") + ")"),
        },
    )


def test_dropout():
    assert_diagnoses(
        "large-networks",
        "ex-large-networks-dropout",
        other="""
def dropout_weights(Z, y, p):
    extra_rows = np.diag(np.linalg.norm(Z, axis=0)) * np.sqrt(p / (1 - p))
    return np.linalg.lstsq(np.vstack([Z, extra_rows]), np.append(y, np.zeros(Z.shape[1])))[0]
""",
        wrong={
            "no penalty": (
                "np.linalg.solve(H + p / (1 - p) * D, Z.T @ y)",
                "np.linalg.pinv(Z) @ y",
            ),
            "proportional to p": ("p / (1 - p)", "p"),
            "chance of keeping": ("p / (1 - p)", "(1 - p) / p"),
            "every weight alike": ("np.diag(np.diag(H))", "np.eye(len(H))"),
            "standardised columns": ("np.diag(np.diag(H))", "(len(Z) - 1) * np.eye(len(H))"),
            "every row of H": ("np.diag(np.diag(H))", "np.diag(H)"),
        },
    )


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("count", "def deep_size(sizes): return sizes[1] * (sizes[0] + 4) + 1"),
        ("end", "def end_of_descent(Z, y, start): return start"),
        ("end", "def end_of_descent(Z, y, start): return np.linalg.solve(Z.T @ Z, Z.T @ y)"),
        (
            "end",
            "def end_of_descent(Z, y, v): return v + Z.T @ np.linalg.solve(Z @ Z.T, y - Z @ v)",
        ),
        ("adamw", "def adamw(w, G, alpha, decay): return w"),
        ("adamw", "def adamw(w, G, a, decay): return (1 - a * decay) * w - a * np.sign(G).sum(0)"),
        ("dropout", "def dropout_weights(Z, y, p): return (1 - p) * np.linalg.pinv(Z) @ y"),
        ("dropout", "def dropout_weights(Z, y, p): return nn.Ridge(p / (1 - p)).fit(Z, y).coef_"),
    ],
)
def test_lazy_answers_are_refused(label, code):
    assert verdict("large-networks", f"ex-large-networks-{label}", code).state == "wrong"


def test_one_row(page):
    for start, end in [((0, 0), (6, 8)), ((4, -3), (10, 5))]:
        path = page.descend(np.array([[3.0, 4]]), 50, np.array(start), 0.02, 100)
        assert path[-1] == pytest.approx(end)
        page.says(f"{end}")


def test_the_sizes_in_the_solution(page):
    sizes = [6, 32, 32, 1]
    page.says(f"from {size(sizes, each=0):,} parameters to {size(sizes):,}")
    assert 3.3 < size([6, 64, 64, 1]) / size(sizes) < 4


def test_descent_really_ends_there(page):
    *reachable, _ = descents()  # the last is made too slow for descent
    for case in reachable:
        Z, y, start = case.values()
        path = page.descend(Z, y, start, 1 / np.linalg.norm(Z, 2) ** 2, 5000)
        assert path[-1] == pytest.approx(end_of_descent(Z, y, start))


def test_the_first_step_of_adam():
    first = np.zeros(2), np.array([[0.1, -50]]), 0.3, 0
    assert adamw(*first) == pytest.approx([-0.3, 0.3])
    assert (abs(adamw(*first, slips=("uncorrected",))) > 3 * 0.3).all()


def test_dropout_does_not_depend_on_the_units():
    for case in dropouts():
        Z, y, p = case.values()
        rescaled = np.column_stack([1000 * Z[:, 0], Z[:, 1:]])
        assert rescaled @ dropout_weights(rescaled, y, p) == pytest.approx(
            Z @ dropout_weights(Z, y, p), rel=1e-4
        )


def test_more_data_can_hurt(page):
    def error(N, gamma, seed):
        train, test = nn.holdout(392, (392 - N) / 392, seed=seed)[0]
        X, y = nn.Standardizer().fit(page.cars.X[train]).transform(page.cars.X), page.cars.y
        Z, Z_test = page.hidden_outputs(X[train], X[test], 79, seed)
        f = y[train].mean() + Z_test @ page.weights_out(Z, y[train], gamma)
        return np.mean((f - y[test]) ** 2)

    free, decayed = (
        {N: np.median([error(N, gamma, seed) for seed in range(40)]) for N in (40, 80, 200)}
        for gamma in (0, 0.1)
    )
    assert free[80] > 10 * free[40] and free[200] < free[40] and decayed[80] < decayed[40]


def test_leave_one_out_past_the_threshold():
    rng = np.random.default_rng(0)
    Z, y = rng.normal(size=(8, 20)), rng.normal(size=8)
    inverse = np.linalg.inv(Z @ Z.T)
    assert Z.T @ inverse @ y == pytest.approx(np.linalg.lstsq(Z, y)[0])
    refitted = [Z[n] @ np.linalg.lstsq(np.delete(Z, n, 0), np.delete(y, n))[0] for n in range(8)]
    assert refitted - y == pytest.approx(-inverse @ y / np.diag(inverse))
