import re

import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses, solution
from nnchapter.course.exercises.networks import backpropagate, decompose, forward, networks
from pages import code_cells, source


def test_forward():
    assert_diagnoses(
        "networks",
        "ex-networks-forward",
        other="""
def forward(X, W, b, v, b0):
    return [b0 + sum(v[j] * np.tanh(W[j] @ x + b[j]) for j in range(len(v))) for x in X]
""",
        wrong={
            "left out the tanh": ("np.tanh", ""),
            "after the tanh": ("W.T + b)", "W.T) + b"),
            "left out the hidden biases": (" + b)", ")"),
            "to the output too": ("z @ v + b0", "np.tanh(z @ v + b0)"),
            "left out the output bias": (" + b0", ""),
            "once for each neuron": ("z @ v + b0", "(z * v + b0).sum(axis=1)"),
            "wrong way round": ("W.T", "W"),
        },
    )


def test_gradient():
    assert_diagnoses(
        "networks",
        "ex-networks-gradient",
        other="""
def backpropagate(X, y, *parameters):
    def measured(k):  # by nudging, which needs no calculus
        p, slopes = np.array(parameters[k]), []
        for nudge in 1e-6 * np.eye(p.size).reshape(-1, *p.shape):
            up, down = (
                forward(X, *parameters[:k], q, *parameters[k + 1 :]) - y
                for q in (p + nudge, p - nudge)
            )
            slopes.append((up @ up - down @ down) / 4e-6)
        return np.reshape(slopes, p.shape)
    return [measured(k) for k in range(4)]
""",
        wrong={
            "reversed every sign": ("z @ v + b0 - y", "y - z @ v - b0"),
            "averaged": ("z @ v + b0 - y", "(z @ v + b0 - y) / len(X)"),
            "doubled": ("z @ v + b0 - y", "2 * (z @ v + b0 - y)"),
            "left out the slope": (" * (1 - z**2)", ""),
            "tanh twice": ("z**2", "np.tanh(z)**2"),
            "logistic": ("(1 - z**2)", "z * (1 - z)"),
            "lacks the factor v": ("np.outer(e, v)", "e[:, None]"),
            "transposed": ("delta.T @ X", "X.T @ delta"),
        },
    )


def test_train():
    assert_diagnoses(
        "networks",
        "ex-networks-train",
        other="""
def train_on_table(X, y, W, b, v, b0, alpha, steps):
    net = [W, b, v, b0]
    for _ in range(steps):
        net = [p - alpha * slope for p, slope in zip(net, backpropagate(X, y, *net))]
    return net
""",
        wrong={
            "returned the start": ("range(steps)", "range(0)"),
            "only one step": ("    return", "        return"),
            "one step too few": ("range(steps)", "range(1, steps)"),
            "the first gradient": """
def train_on_table(X, y, W, b, v, b0, alpha, steps):
    slopes = backpropagate(X, y, W, b, v, b0)
    return [p - steps * alpha * slope for p, slope in zip([W, b, v, b0], slopes)]
""",
            "before finding δ": ("outer(e, v)", "outer(e, v - alpha * (e @ z))"),
            "biases never move": ("b0 = b0 - alpha * e.sum()", "b = b + alpha * delta.sum(axis=0)"),
            "climb": ("- alpha", "+ alpha"),
            "averaged": ("alpha *", "alpha / len(y) *"),
            "lacks the slope": (" * (1 - z**2)", ""),
        },
    )


def test_the_readers_network_beats_the_linear_model_on_the_cars(page):
    (code,) = re.findall(r"```python\n(rows, test = .*?)```", source("networks"), re.S)
    wins = []
    for seed in range(20):
        own = dict(page.variables)
        exec(solution("networks", "ex-networks-train"), own)
        exec(code.replace("0.75)", f"0.75, seed={seed})").replace("rng(0)", f"rng({seed})"), own)
        network, linear = (
            np.mean((own[f] - page.cars.y[own["test"]]) ** 2) for f in ("f", "linear")
        )
        wins.append(network < 0.9 * linear)
    assert wins[0] and np.mean(wins) >= 0.9  # the first is the one that the solution prints

    exec(code.replace("f = mean", "early = mean"), own)
    exec(code.replace("0.002, 500", "0.002, 20_000"), own)
    early, late = (np.mean((own[f] - page.cars.y[own["test"]]) ** 2) for f in ("early", "f"))
    assert late > 1.3 * early  # given time, descent learns the noise too


@pytest.mark.parametrize("name", ["weight-decay", "early-stopping", "committees"])
def test_later_exercises_supply_the_primers_loop(name):
    (primer,) = (cell for cell in code_cells("networks") if cell.startswith("def train("))
    loop, prediction = primer.split("\n\n")
    (cell,) = (cell for cell in code_cells(name) if cell.startswith(loop + "\n\n"))
    assert "check(" in cell and (prediction in cell or "predict" not in cell)


def test_decompose():
    assert_diagnoses(
        "networks",
        "ex-networks-decompose",
        other="""
def decompose(F, h, sigma):
    total = ((F - h) ** 2).mean(0)
    return np.array([total - F.var(0), F.var(0), total + sigma * sigma])
""",
        wrong={
            "did not square": ("(average - h) ** 2", "average - h"),
            "whole excess error": ("(average - h) ** 2", "((F - h) ** 2).mean(0)"),
            "one less": ("np.mean((F - average) ** 2, axis=0)", "F.var(0, ddof=1)"),
            "deviation of the fits": ("np.mean((F - average) ** 2, axis=0)", "F.std(0)"),
            "around the truth": ("F - average", "F - h"),
            "leaves out the noise": (" + sigma**2", ""),
            "You added sigma": ("sigma**2", "sigma"),
            "over the inputs": """
def decompose(F, h, sigma):
    bias2, spread = np.mean((F.mean(0) - h) ** 2), F.var(0).mean()
    return bias2, spread, bias2 + spread + sigma**2
""",
        },
    )


def test_without_tanh_the_network_is_linear(page):
    for X, W, b, v, b0 in map(dict.values, networks()):
        assert forward(X, W, b, v, b0, "linear") == pytest.approx(X @ (v @ W) + (v @ b + b0))
    P = nn.MLP(10, max_steps=0).fit(page.cars.X, page.cars.y).n_parameters_
    page.says(rf"$10 \cdot 8 + 1 = {P}$", f"and {page.cars.X.shape[1] + 1} numbers describe it")


@pytest.mark.parametrize("start", [0.0, 0.5])
def test_equal_neurons_stay_equal(page, start):
    parameters = [np.full(shape, start) for shape in [(10, 1), 10, 10, ()]]
    for _ in range(500):
        slopes = backpropagate(page.X, page.y, *parameters)
        parameters = [p - 0.002 * slope for p, slope in zip(parameters, slopes, strict=True)]
    assert max(np.ptp(p) for p in parameters) < 1e-12
    f = forward(page.grid, *parameters)
    assert np.allclose(f, page.y.mean()) if start == 0 else (np.diff(f) < 0).all()


def test_one_neuron_is_most_biased_at_the_ends(page):
    others = np.array([net.predict(page.grid) for net in page.on_many_samples(1, range(100, 220))])
    for F in [page.bundles["M = 1"], *np.split(others, 3)]:
        bias = decompose(F, page.truth, 0.1)[0]
        assert bias[[0, -1]].min() > 2 * bias[10:-10].max() and bias[95:105].max() < 0.003
        assert F[:, 0].mean() > 0.7 and F[:, -1].mean() < 0.3


@pytest.mark.parametrize("M", [1, 2, 5, 30, 200])
def test_the_staircase(M):
    x = np.linspace(0, 1, 2001)
    for h, s in [(lambda x: np.sin(7 * x), 7), (lambda x: abs(x - 0.3), 1), (lambda x: 2 * x, 2)]:
        ends, middles, w = h(np.arange(M + 1) / M), (np.arange(M) + 0.5) / M, M * np.log(M)
        v, b0 = np.diff(ends) / 2, (ends[0] + ends[-1]) / 2
        f = forward(x[:, None], np.full((M, 1), w), -w * middles, v, b0)
        assert abs(f - h(x)).max() <= 2 * s / M
    assert ((1 - np.tanh(5 * x)) / 2 <= np.exp(-10 * x)).all()


def test_the_quiz(page):
    samples = [nn.datasets.noisy_sine(seed=s) for s in range(200)]
    errors = [np.mean((nn.datasets.sine(X) - y) ** 2) for X, y in samples]
    page.says(f"The true curve itself would score about {np.mean(errors):.2f}")
    assert min(errors) > 0.002

    jobs = ((nn.MLP(1, weight_decay=0), *nn.datasets.noisy_sine(1000, seed=s)) for s in range(20))
    many = np.array([net.predict(page.grid) for net in nn.fit_many(jobs)])
    before, after = (np.mean(decompose(F, page.truth, 0), 1) for F in (page.bundles["M = 1"], many))
    assert 0.8 < after[0] / before[0] < 1.2 and after[1] < 0.1 * before[1]
