import math

import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses
from nnchapter.course.exercises import checkers


def test_count(page):
    assert_diagnoses(
        "criteria",
        "ex-criteria-count",
        other="""
def network_size(d, M, outputs):
    return np.ones((M, d + 1)).size + np.ones((outputs, M + 1)).size
""",
        wrong={
            "only the weights": (" + 1", ""),
            "outputs' biases": ("(M + 1)", "M"),
            "hidden neurons' biases": ("(d + 1)", "d"),
            "share one bias": ("(M + 1)", "M + 1"),
            "single output": ("outputs * ", ""),
            "whole network for each": ("M * (d + 1)", "outputs * M * (d + 1)"),
            "one too many": ("(M + 1)", "(M + 1) + 1"),
        },
    )
    network = nn.MLP(10, max_steps=1).fit(page.cars.X, page.cars.y)
    assert page.cars.X.shape[1] == 6
    assert network.n_parameters_ == checkers()["ex-criteria-count"].right(6, 10, 1)
    page.says(f"already make {network.n_parameters_} parameters")


def test_forms():
    assert_diagnoses(
        "criteria",
        "ex-criteria-forms",
        other="""
def four_criteria(e, P, variance):
    N, E = len(e), e @ e / len(e)
    densities = np.exp(-e**2 / (2 * E)) / np.sqrt(2 * np.pi * E)
    charges = np.array([2, np.log(N)])
    return np.r_[E + charges * variance * P / N, charges * (P + 1) - 2 * np.log(densities).sum()]
""",
        wrong={
            "the sum": ("np.mean", "np.sum"),
            "squared the variance": ("variance * P", "variance**2 * P"),
            "N times too large": ("P / N", "P"),
            "FPE": ("variance * P", "E * N / (N - P) * P"),
            "base 10": ("np.log", "np.log10"),
            "statsmodels": ("(P + 1)", "P"),
            "do not fit it": ("variance * P", "variance * (P + 1)"),
            "drop the constants": ("np.log(2 * np.pi * E) + N", "np.log(E)"),
            "lack the term N": ("E) + N", "E)"),
        },
    )


def test_the_four_forms_are_the_packages():
    checker = checkers()["ex-criteria-forms"]
    for e, P, variance in (case.values() for case in checker.cases()):
        fit = np.mean(e**2), P, len(e)
        additive = [form(*fit, variance) for form in (nn.additive_aic, nn.additive_bic)]
        assert checker.right(e, P, variance) == pytest.approx(
            [*additive, nn.aic(*fit), nn.bic(*fit)]
        )


def test_choose():
    largest = "np.argmax(np.where(P <= N / 2, P, -1))"
    assert_diagnoses(
        "criteria",
        "ex-criteria-choose",
        other="""
def choose_model(E, P, N, charge):
    p, e = max((p, e) for p, e in zip(P, E) if 2 * p <= N)
    form = nn.additive_aic if charge == 2 else nn.additive_bic
    marks = [form(*fit, N, nn.noise_variance(e, p, N)) for fit in zip(E, P)]
    return [marks.index(min(marks)), min(marks)]
""",
        wrong={
            "its own noise estimate": ("[k]", ""),
            "a training error as the noise": (" * N / (N - P[k])", ""),
            "largest candidate of all": (largest, "P.argmax()"),
            "not sorted": (largest, "np.where(P <= N / 2)[0][-1]"),
            "filtered copy": (largest, "np.argmax(P[P <= N / 2])"),
            "exactly N/2": ("<=", "<"),
            "charged 2": ("charge *", "2 *"),
            "only the candidates": ("argmin(marks)", "argmin(marks + 1e9 * (P > N / 2))"),
            "number of parameters": ("return best", "return P[best]"),
        },
    )


def test_the_useless_columns(page):
    rng = np.random.default_rng(0)
    X, (old, new) = rng.normal(size=(50, 24)), rng.normal(size=(2, 50, 5000))
    h = X[:, :9].sum(axis=1, keepdims=True)
    fits = [nn.Ridge().fit(Z, h + old).predict(Z) - h for Z in (X[:, :9], X)]
    small, large = ([np.mean((g - noise) ** 2) for noise in (old, new)] for g in fits)
    page.says(
        f"train}} = {small[0]:.1f}$. Estimate",
        f"50/40 = {nn.noise_variance(0.8, 10, 50):g}$",
        f"we expect $E_\\text{{in}} = {small[1]:.1f}$",
        f"1 - 25/50 = {large[0]:.1f}$",
        f"1 + 25/50 = {large[1]:.1f}$",
        f"falls by {small[0] - large[0]:.1f}",
    )


@pytest.mark.parametrize("k", [1, 3, 12])
def test_the_optimism_of_neighbours(k):
    rng = np.random.default_rng(0)
    x = rng.random(12)
    old, new = np.sin(6 * x)[:, None] + rng.normal(size=(2, 12, 40_000))
    f = old[np.argsort(abs(x - x[:, None]))[:, :k]].mean(axis=1)
    assert np.mean((f - new) ** 2 - (f - old) ** 2) == pytest.approx(2 / k, abs=0.02)


def test_how_often_aic_is_fooled(page):
    def chance(c):
        return math.erfc(math.sqrt(c / 2))

    page.says(*(f"| {N:,} | {chance(2):.1%} | {chance(math.log(N)):.1%} |" for N in (100, 10_000)))
    rng, N = np.random.default_rng(0), 100
    X = rng.normal(size=(N, 3))
    h = X[:, :1] - X[:, 1:2]
    y = h + rng.normal(size=(N, 20_000))
    small, large = (nn.Ridge().fit(Z, y).predict(Z) for Z in (X[:, :2], X))
    fall = np.mean((small - y) ** 2 - (large - y) ** 2, axis=0)
    for charge in (2, math.log(N)):
        assert np.mean(fall > charge / N) == pytest.approx(chance(charge), abs=0.008)
    assert np.allclose(np.mean((large - h) ** 2 - (small - h) ** 2, axis=0), fall)


def test_the_quiz(page):
    rng = np.random.default_rng(0)  # a stiff model, skewed noise and few rows
    old, new = nn.datasets.sine(page.X[:5])[:, None] + rng.exponential(size=(2, 5, 200_000)) - 1
    f = page.polynomial(2).fit(page.X[:5], old).predict(page.X[:5])
    assert np.mean((f - new) ** 2 - (f - old) ** 2) == pytest.approx(2 * 2 / 5, rel=0.03)
    assert page.optimism(6) > 3 * page.optimism(1)
    shifts = [nn.aic(100 * E, P, 50) - nn.aic(E, P, 50) for E, P in [(1, 3), (0.7, 8)]]
    assert shifts[0] == pytest.approx(shifts[1])
    page.says(f"About {(4.2 + 4.7) / 2:.2f}, since")
