import numpy as np
import pytest

from answers import assert_diagnoses


def test_confusion():
    loop = "    for n in range(len(true)):\n        counts[true[n], predicted[n]] += 1"
    assert_diagnoses(
        "your-data",
        "ex-your-data-confusion",
        other="""
def confusion(true, predicted, K):
    return np.bincount(K * true + predicted, minlength=K * K).reshape(K, K).tolist()
""",
        wrong={
            "rows are the predicted": ("true[n], predicted[n]", "predicted[n], true[n]"),
            "only once": (loop, "    counts[true, predicted] += 1"),
            "shares": ("return counts", "return counts / counts.sum()"),
            "that occur": ("    counts = ", "    K = len(set(true))\n    counts = "),
        },
    )


def test_gain():
    error = "differences.std(ddof=1) / np.sqrt(V)"
    assert_diagnoses(
        "your-data",
        "ex-your-data-gain",
        other="""
def gain(simple, other, subject):
    totals, sizes = np.bincount(subject, simple - other), np.bincount(subject)
    return list(study.ranges.mean_and_standard_error(totals, sizes))
""",
        wrong={
            "every row as independent": (error, "np.std(simple - other, ddof=1) / len(other)**0.5"),
            "wrong sign": ("simple - other", "other - simple"),
            "ddof=1": ("ddof=1", ""),
            "own spreads": """
def gain(simple, other, subject):
    a, b = ([x[subject == j].mean() for j in set(subject)] for x in (simple, other))
    return np.mean(simple - other), np.sqrt((np.var(a, ddof=1) + np.var(b, ddof=1)) / len(a))
""",
            "number of subjects": ("np.sqrt(V)", "np.sqrt(len(subject))"),
            "is a standard deviation": (" / np.sqrt(V)", ""),
        },
    )


def test_shuffle():
    assert_diagnoses(
        "your-data",
        "ex-your-data-shuffle",
        other="""
def rise(w, X, y, columns, order):
    e = X @ w - y
    return np.mean((e + (X[order] - X)[:, columns] @ w[columns]) ** 2 - e**2)
""",
        wrong={
            "Subtract the error before": ("after - before", "after"),
            "always zero": ("X.copy()", "X"),
            "wrong sign": ("after - before", "before - after"),
            "only the first": ("in columns", "in columns[:1]"),
            "whole rows": ("shuffled[:, i] = X[order, i]", "shuffled = X[order]"),
            "other way round": ("[:, i] = X[order, i]", "[order, i] = X[:, i]"),
            "to zero": ("X[order, i]", "0"),
        },
    )


def test_the_frauds(page):
    fraud, flagged = np.arange(1000) < 20, (np.arange(1000) >= 10) & (np.arange(1000) < 25)
    page.says(
        f"| Honest | {np.sum(~fraud & ~flagged)} | {np.sum(~fraud & flagged)} |",
        f"| Fraud | {np.sum(fraud & ~flagged)} | {np.sum(fraud & flagged)} |",
        f"or {np.mean(fraud == flagged):.1%}",
        f"or {np.mean(~fraud):.0%}",
    )


def test_the_logarithm_predicts_the_median(page):
    prices = np.exp(0.5 * np.random.default_rng(0).normal(size=400_000))
    assert np.median(prices) == pytest.approx(1, abs=0.005)
    page.says(f"= {1 / prices.mean():.2f}$ of the true", f"{1 - 1 / prices.mean():.0%} too low")
