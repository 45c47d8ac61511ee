"""Answers that skip part of the work, make two mistakes, or rest on an unfinished exercise."""

import copy

import pytest

from answers import solution, stubs, verdict
from nnchapter.course import check
from nnchapter.course.exercises import checkers
from pages import CHAPTERS, run

PAGE = {label: name for name in CHAPTERS for label in stubs(name)}


def edited(label, *edits):
    code = solution(PAGE[label], label)
    for old, new in edits:
        assert old in code, old
        code = code.replace(old, new)
    return verdict(PAGE[label], label, code)


def with_body(label, body):
    """The exercise's function, with these statements."""
    return solution(PAGE[label], label).partition("\n")[0] + "\n    " + body.replace("; ", "\n    ")


@pytest.mark.parametrize("label", checkers())
def test_no_argument_can_be_ignored(label):
    checker, variables = checkers()[label], dict(run(PAGE[label]).variables)
    for earlier in stubs(PAGE[label]):
        exec(solution(PAGE[label], earlier), variables)
    answer, first = variables[checker.name], next(iter(checker.cases()))
    for k, (argument, value) in enumerate(first.items()):

        def frozen(*given, k=k, value=value):
            return answer(*given[:k], copy.deepcopy(value), *given[k + 1 :])

        assert not check(label, frozen), f"every input has the same {argument}, in effect"


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("ex-art-search", "(1 + len(x))", "(2 + len(x))"),
        ("ex-art-learn", "x & templates[J]", "x & X[J]"),
        ("ex-normalization-standardise", "(test - mean)", "(abs(test) - mean)"),
        ("ex-normalization-steps", "X.T @ X", "abs(X.T) @ abs(X)"),
        ("ex-weight-decay-step", "b - y", "b - abs(y)"),
        ("ex-weight-decay-ridge", "x_mean @ w", "abs(x_mean) @ w"),
        ("ex-early-stopping-pq", "100 * (", "99 * ("),
        ("ex-early-stopping-pq", "100 * (", "101 * ("),
        ("ex-early-stopping-loop", "w.copy(), np.mean", "w.copy(), np.sum"),
        ("ex-early-stopping-loop", "(X_val @ w - y_val) ** 2", "abs(X_val @ w - y_val)"),
        ("ex-early-stopping-network", "net, E_val, 0", "net, E_val, -1"),
        ("ex-early-stopping-network", "predict(net, x_val)", "predict(net, y_val)"),
        ("ex-early-stopping-network", "- y_val) ** 2)", "- y_val).__abs__())"),
        ("ex-committees-measure", "off / on", "abs(off) / on"),
        ("ex-committees-train", "np.array(f)", "np.abs(f)"),
        ("ex-criteria-choose", "N / 2", "N // 2"),
        ("ex-classification-softmax", "F.max(", "F.mean("),
        ("ex-classification-auc", "wins = []", "wins, p = [], p.round(3)"),
        ("ex-classification-auc", "np.mean(wins)", "max(np.mean(wins), 1 - np.mean(wins))"),
        ("ex-large-networks-end", "y - Z", "abs(y) - Z"),
        ("ex-large-networks-dropout", "Z.T @ y", "Z.T @ abs(y)"),
        ("ex-your-data-gain", "differences.mean()", "abs(differences.mean())"),
        ("ex-your-data-shuffle", "after - before", "abs(after - before)"),
    ],
)
def test_an_answer_for_a_special_case_is_refused(label, old, new):
    result = edited(label, (old, new))
    assert result.state == "wrong" and "Error" not in result.message


@pytest.mark.parametrize(
    ("label", "tool", "body"),
    [
        (
            "ex-pca-components",
            "TruncatedSVD",
            "from sklearn.decomposition import TruncatedSVD as T; "
            "return T(M).fit(X - X.mean(0)).components_",
        ),
        (
            "ex-weight-decay-ridge",
            "Ridge",
            "from nnchapter import Ridge as R; m = R(gamma).fit(X, y); "
            "return m.coef_, m.intercept_",
        ),
        (
            "ex-weight-decay-ridge",
            "Ridge",
            "from sklearn.linear_model import Ridge; m = Ridge(gamma).fit(X, y); "
            "return m.coef_, m.intercept_",
        ),
        (
            "ex-weight-decay-effective",
            "Ridge",
            "return nn.Ridge(gamma).fit(X, X[:, 0]).effective_parameters_",
        ),
        (
            "ex-early-stopping-pq",
            "EarlyStopping",
            "from nnchapter.stopping import History; "
            "rule = nn.EarlyStopping(rule='PQ', threshold=threshold, strip=k); "
            "return rule.replay(History(training, validation))",
        ),
        (
            "ex-committees-bag",
            "Committee",
            "return nn.Committee(nn.Ridge(gamma), 2).fit(X, y).predict(X_new)",
        ),
        ("ex-validation-folds", "k_fold", "return nn.k_fold(N, Q, seed=seed).fold"),
        (
            "ex-validation-folds",
            "KFold",
            "from sklearn.model_selection import KFold; fold = np.zeros(N); "
            "deal = KFold(Q, shuffle=True, random_state=seed).split(fold); "
            "for j, (_, rows) in enumerate(deal): fold[rows] = j; return fold",
        ),
        (
            "ex-validation-scaled",
            "Pipeline",
            "splits = [(np.where(fold != j)[0], np.where(fold == j)[0]) for j in set(fold)]; "
            "return cross_validate(nn.Pipeline(nn.Standardizer(), nn.Ridge(gamma)), X, y, splits)",
        ),
        (
            "ex-validation-shortcut",
            "leverages_",
            "m = nn.Ridge(gamma).fit(X, y); return m.leverages_, short_cut(m, X, y)",
        ),
        (
            "ex-criteria-count",
            "MLP",
            "X, y = np.split(np.eye(3, d + outputs), [d], axis=1); "
            "return nn.MLP(M, max_steps=1).fit(X, y).n_parameters_",
        ),
        (
            "ex-criteria-forms",
            "additive_aic",
            "fit = np.mean(e**2), P, len(e); "
            "a, b = nn.additive_aic(*fit, variance), nn.additive_bic(*fit, variance); "
            "return a, b, nn.aic(*fit), nn.bic(*fit)",
        ),
        (
            "ex-classification-softmax",
            "softmax",
            "from scipy.special import softmax as s; return s(F, axis=1)",
        ),
        (
            "ex-classification-auc",
            "roc_auc_score",
            "from sklearn import metrics; return metrics.roc_auc_score(y, p)",
        ),
        ("ex-classification-auc", "roc", "return np.trapezoid(*roc(p, y)[::-1])"),
        ("ex-large-networks-end", "descend", "return descend(Z, y, start, 0.01, 9)[-1]"),
        (
            "ex-large-networks-adamw",
            "adam_step",
            "m = s = 0; "
            "for tau, g in enumerate(G, 1): w, m, s = adam_step(w, g, m, s, tau, alpha, decay); "
            "return w",
        ),
        (
            "ex-your-data-confusion",
            "confusion_matrix",
            "from sklearn import metrics; "
            "return metrics.confusion_matrix(true, predicted, labels=range(K))",
        ),
    ],
)
def test_a_ready_made_method_is_refused(label, tool, body):
    assert f"ready-made {tool}." in verdict(PAGE[label], label, with_body(label, body)).message


@pytest.mark.parametrize("label", ["ex-validation-shortcut"])
def test_the_short_cut_may_not_refit(label):
    refits = "[nn.Ridge(gamma).fit(X, y) for n in range(N)][0]"
    assert "only one fit" in edited(label, ("nn.Ridge(gamma).fit(X, y)", refits)).message


@pytest.mark.parametrize("label", ["ex-large-networks-end"])
def test_the_end_of_descent_cannot_be_walked_to(label):
    walk = (
        "for _ in range(3000): start = start - Z.T @ (Z @ start - y) / (Z**2).sum(); return start"
    )
    assert "right on 4 of the 5" in verdict(PAGE[label], label, with_body(label, walk)).message


@pytest.mark.parametrize("label", ["ex-criteria-forms"])
def test_a_readers_own_helper_may_have_a_ready_made_name(label):
    assert edited(
        label,
        ("def four", "def aic(misfit, P): return misfit + 2 * (P + 1)\ndef four"),
        ("unit, misfit + 2 * (P + 1)", "unit, aic(misfit, P)"),
    )


@pytest.mark.parametrize(
    ("label", "first", "second"),
    [
        ("ex-networks-forward", ("np.tanh", "", "the tanh"), (" + b0", "", "output bias")),
        (
            "ex-weight-decay-step",
            ("alpha * gamma", "gamma", "by the rate"),
            ("new_b = b", "new_b = (1 - gamma) * b", "penalised the bias"),
        ),
        ("ex-early-stopping-pq", ("1000", "100", "ten times"), ("- k + 1", "- k", "k + 1 errors")),
        (
            "ex-validation-scaled",
            ("fit(X[train])", "fit(X)", "scaler saw"),
            ("squares.mean", "squares.sum", "summed"),
        ),
        ("ex-your-data-gain", ("ddof=1", "", "ddof"), ("simple - other", "other - simple", "sign")),
    ],
)
def test_two_mistakes_are_both_named(label, first, second):
    message = edited(label, first[:2], second[:2]).message
    assert message.startswith("There are two") and first[2] in message and second[2] in message


@pytest.mark.parametrize(
    ("label", "earlier", "old", "new"),
    [
        ("ex-art-search", "match", "overlaps / x.sum()", "[match(x, t) for t in templates]"),
        ("ex-art-learn", "search", "", ""),
        ("ex-pca-rebuild", "leading_axes", "", ""),
        ("ex-networks-gradient", "forward", "z @ v + b0", "forward(X, W, b, v, b0)"),
        ("ex-networks-train", "forward", "z @ v + b0", "forward(X, W, b, v, b0)"),
        (
            "ex-committees-train",
            "measure",
            "np.mean((f - f_com) ** 2, axis=0)",
            "measure(f, f[0])[1]",
        ),
    ],
)
def test_a_right_answer_is_not_blamed_for_an_empty_one(label, earlier, old, new):
    code = solution(PAGE[label], label).replace(old, new)
    assert verdict(PAGE[label], label, code)
    message = verdict(PAGE[label], label, f"def {earlier}(*_): ...\n{code}").message
    assert message.startswith(f"Your function calls {earlier}, which does not pass")
