import numpy as np
import pytest
from sklearn import metrics

import pages
from answers import assert_diagnoses
from nnchapter.course.exercises.classification import area, rankings


def test_softmax():
    assert_diagnoses(
        "classification",
        "ex-classification-softmax",
        other="def softmax(F): return [np.exp(f - np.logaddexp.reduce(f)) for f in F]",
        wrong={
            "overflows": (" - F.max(axis=1, keepdims=True)", ""),
            "largest logit of the whole": ("F.max(axis=1, keepdims=True)", "F.max()"),
            "too little": ("F.max(", "F.min("),
            "plain vectors": (", keepdims=True", ""),
            "columns add up": ("axis=1", "axis=0"),
            "whole table adds up": ("axis=1, keepdims=True", ""),
            "did not divide": (" / powers.sum(axis=1, keepdims=True)", ""),
        },
    )


def test_train():
    e = "1 / (1 + np.exp(-f)) - y"
    assert_diagnoses(
        "classification",
        "ex-classification-train",
        other="""
def train_classifier(x, y, w, b, v, b0, alpha, steps):
    def E(parameters):
        w, b, v = parameters[:-1].reshape(3, -1)
        f = np.tanh(np.outer(x, w) + b) @ v + parameters[-1]
        return np.sum(np.logaddexp(0, f) - y * f)
    at = np.r_[w, b, v, b0]
    for _ in range(steps):
        at = at - alpha * np.array([E(at + d) - E(at - d) for d in 1e-6 * np.eye(len(at))]) / 2e-6
    return *at[:-1].reshape(3, -1), at[-1]
""",
        wrong={
            "still the loop": (e, "f - y"),
            "sigmoid's slope": (e, "(sigmoid(f) - y) * sigmoid(f) * (1 - sigmoid(f))"),
            "falls where": ("exp(-f)", "exp(f)"),
            "predicted label": (e, "(f > 0) - y"),
        },
    )


def test_auc():
    assert_diagnoses(
        "classification",
        "ex-classification-auc",
        other="def auc(p, y): return (1 + np.sign(p[y > 0, None] - p[y < 1]).mean()) / 2",
        wrong={
            "as a loss": ("0.5 *", "0 *"),
            "as a win": ("0.5 *", "1 *"),
            "wrong order": ("one > p", "one < p"),
            "into labels": ("wins = []", "wins, p = [], p > 0.5"),
        },
    )


def test_the_pairs_give_the_area_under_the_curve(page):
    for case in rankings():
        assert area(**case) == pytest.approx(np.trapezoid(*page.roc(**case)[::-1]))


def test_the_checker_agrees_with_scikit_learn():
    for case in rankings():
        assert area(**case) == pytest.approx(metrics.roc_auc_score(case["y"], case["p"]))


def test_the_arithmetic_of_the_solutions():
    page, factor = pages.run("classification"), np.exp(0.62)
    page.says(
        f"$\\exp 0.62 = {factor:.2f}$",
        f"= {factor**3:.1f}$, so $p = 6.4/7.4 = {page.sigmoid(3 * 0.62):.2f}$",
        f"= {207 + np.log(99) / 0.62:.1f}$ mm",
        f"$-\\ln 0.6 = {-np.log(0.6):.2f}$ a row. B pays {-np.log(1e-6):.1f}",
        f"alone is {-0.05 * np.log(1e-6):.2f} a row",
    )
    assert page.curve.predict_proba(page.flipper)[:, 1].sum() == pytest.approx(123, abs=0.01)
