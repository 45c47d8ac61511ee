"""Classifiers against scikit-learn and finite differences, and inside everything else."""

import warnings
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import base, datasets, linear_model, metrics, model_selection, neural_network
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import nnchapter as nn
from nnchapter._engine.optimizers import LBFGS
from nnchapter.classifiers import cross_entropy
from nnchapter.logistic import NoHiddenLayer
from nnchapter.network import Architecture, with_ones

X, y = nn.datasets.penguins().X[::3, :2], nn.datasets.penguins().y[::3]
STOPPED = nn.MLPClassifier(4, early_stopping=nn.EarlyStopping())
MODELS = [
    nn.Logistic(),
    nn.MLPClassifier(4),
    STOPPED,
    nn.Committee(STOPPED, 3),
    nn.Pipeline(nn.Imputer(), nn.PCA(), nn.Committee(nn.Logistic(), 2)),
    nn.Committee(nn.Pipeline(nn.Standardizer(), linear_model.LogisticRegression()), 2),
]


@pytest.fixture(params=MODELS, ids=lambda model: repr(model)[:30])
def model(request):
    return base.clone(request.param)


@pytest.mark.parametrize(("K", "c"), [(2, 1), (3, 3)])
@pytest.mark.parametrize("kind", [Architecture, NoHiddenLayer])
def test_the_gradient_by_finite_differences(kind, K, c):
    net, rng = (
        kind(2, c if kind is NoHiddenLayer else 4, c, cross_entropy),
        np.random.default_rng(0),
    )
    x, targets = with_ones(rng.normal(size=(9, 2))), np.eye(K)[rng.integers(K, size=9)].T
    data, gamma = (x[None], targets[None], rng.integers(3, size=(1, 1, 9))), 0.7 * net.penalised()
    w = rng.normal(size=(1, len(gamma)))
    up, down = (
        np.array([net.objective(w + step, gamma, *data)[0] for step in size * np.eye(w.size)])
        for size in (1e-6, -1e-6)
    )
    assert_allclose(net.objective(w, gamma, *data)[1], (up - down).T / 2e-6, atol=1e-7)


@pytest.mark.parametrize("gamma", [0.1, 1, 100])
@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine])
def test_logistic_is_scikit_learns_on_raw_columns(load, gamma):
    X, y = load(return_X_y=True)
    ours = nn.Logistic(gamma).fit(X, y)
    theirs = linear_model.LogisticRegression(C=1 / gamma, solver="newton-cholesky", tol=1e-10)
    assert_allclose(ours.predict_proba(X), theirs.fit(X, y).predict_proba(X), atol=1e-3)
    assert_allclose(ours.coef_, theirs.coef_, atol=3e-3 * abs(theirs.coef_).max())


def test_logistic_with_no_decay_ignores_units_offsets_and_copied_columns():
    odd = np.c_[X[:, 0] * 1e-9, X[:, 0] + 1e6, np.ones(len(X))]
    plain = nn.Logistic(0).fit(X[:, :1], y).predict_proba(X[:, :1])
    assert_allclose(nn.Logistic(0).fit(odd, y).predict_proba(odd), plain, atol=1e-3)


def test_with_no_inputs_or_enormous_decay_logistic_gives_the_shares():
    shares = np.unique(y, return_counts=True)[1] / len(y)
    for gamma, rows in [(1e12, X), (1, 0 * X), (0, 0 * X)]:
        assert_allclose(nn.Logistic(gamma).fit(rows, y).predict_proba(X)[0], shares, atol=1e-3)


@pytest.mark.parametrize("labels", [y, y == "Adelie"])
def test_the_network_reaches_scikit_learns_minimum(labels):
    Z = scale(X)
    ours = nn.MLPClassifier(2, weight_decay=3, standardize=False).fit(Z, labels)
    theirs = neural_network.MLPClassifier(
        (2,), activation="tanh", solver="lbfgs", alpha=3, tol=1e-9, max_iter=5000, random_state=0
    ).fit(Z, labels)
    assert_allclose(ours.predict_proba(Z), theirs.predict_proba(Z), atol=5e-3)
    assert ours.n_parameters_ == sum(part.size for part in theirs.coefs_ + theirs.intercepts_)


def test_the_history_is_the_mean_cross_entropy():
    net = base.clone(STOPPED).fit(X[::2], y[::2], validation=(X[1::2], y[1::2]))
    for curve, rows in [(net.history_.training, 0), (net.history_.validation, 1)]:
        found = metrics.log_loss(y[rows::2], net.predict_proba(X[rows::2]))
        assert curve[net.best_step_] == pytest.approx(found, rel=1e-3)
    with pytest.raises(ValueError, match="'Emperor' is none of the classes"):
        net.fit(X, y, validation=(X[:1], ["Emperor"]))


@pytest.mark.parametrize(
    "convert",
    [list, pd.Series, pd.Categorical, pd.DataFrame, lambda y: pd.array(y, "string"), np.asarray],
)
def test_labels_may_be_text_in_any_container(model, convert):
    p = model.fit(X, convert(y)).predict_proba(X)
    assert model.classes_.tolist() == ["Adelie", "Chinstrap", "Gentoo"]
    assert_allclose(p.sum(axis=1), 1)
    assert np.array_equal(model.predict(X), model.classes_[p.argmax(axis=1)])
    assert model.score(X, convert(y)) == np.mean(model.predict(X) == y) > 0.9


@pytest.mark.parametrize("names", [[False, True], [-1, 7], [0.0, 1.0], ["10", "9"]])
def test_labels_come_back_as_they_were_given(model, names):
    labels = np.array(names)[(y == "Gentoo") * 1]
    found = model.fit(X, list(labels)).predict(X)
    assert found.dtype == labels.dtype and np.mean(found == labels) > 0.95


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a"] * len(y), "only one class, 'a'"),
        *[([*y[:-1], gap], "missing label at position 113") for gap in (None, np.nan, pd.NA, " ")],
        (np.r_[np.nan, np.arange(113) % 2], "missing label at position 0"),
        (np.ma.masked_equal(np.arange(114) % 3, 2), "missing label at position 2"),
        (X[:, 0], r"continuous: 39.1 is no label.*nn\.MLP"),
        (nn.datasets.penguins().X[::3, 3], "looks continuous"),
        ([*y[:-1], 3], "all text, or all whole numbers"),
        (y[1:], "a label for each of 114 rows"),
        (np.eye(3)[np.arange(114) % 3], "a label for each of 114 rows"),
    ],
)
def test_bad_labels_are_named_and_lose_nothing(model, labels, message):
    before = model.fit(X, y).predict_proba(X)
    with pytest.raises(ValueError, match=message):
        model.fit(X, labels)
    with pytest.raises(ValueError, match=message):
        nn.cross_validate(model, X, labels, nn.k_fold(len(X), 2))
    assert np.array_equal(model.predict_proba(X), before)


@pytest.mark.parametrize("regressor", [nn.MLP(2), nn.Ridge(), nn.Pipeline(SVC())])
def test_a_regressor_given_text_points_to_the_classifiers(regressor):
    with pytest.raises(ValueError, match=r"'Adelie'.*nn\.MLPClassifier"):
        regressor.fit(X, y)
    assert not hasattr(regressor, "predict_proba")
    with pytest.raises(ValueError, match="cannot be compared"):
        nn.select({1: regressor, 2: nn.Logistic()}, X, y == "Adelie", nn.k_fold(len(y), 2))


def test_huge_logits_and_separable_classes_stay_finite():
    line = np.linspace(-1, 1, 20)[:, None]
    for model in (nn.Logistic(0), nn.MLPClassifier(3, weight_decay=0)):
        p = model.fit(line, line[:, 0] > 0).predict_proba(1e6 * line[[0, -1]])
        assert_allclose(p, np.eye(2), atol=1e-3)
    E, e = cross_entropy(np.array([[[1000.0, -1000]]]), np.array([[[1.0, 1], [0, 0]]]), 1)
    assert E == 1000 and e.tolist() == [[[1, 0]]]


def test_cross_validation_is_scikit_learns_log_loss_and_accuracy(model):
    folds = nn.k_fold(len(y), 3, stratify=y)
    p = model_selection.cross_val_predict(model, X, y, cv=list(folds), method="predict_proba")
    for found in (
        nn.cross_validate(model, X, y, folds),
        nn.select({0: model}, X, y, folds).results[0],
        nn.cross_validate_many([(model, X, y, folds)])[0],
    ):
        assert found.error == pytest.approx(metrics.log_loss(y, p), rel=0.02)
        assert found.accuracy == np.mean(np.unique(y)[p.argmax(axis=1)] == y)
    assert nn.cross_validate(nn.Ridge(), X, X[:, 0], folds).accuracy is None


def test_scikit_learns_tools_take_it_for_a_classifier(model):
    assert base.is_classifier(model) and not base.is_regressor(model)
    assert model_selection.cross_val_score(model, X, y == "Adelie", scoring="roc_auc").min() > 0.9
    for outer in (CalibratedClassifierCV(model, cv=2), make_pipeline(nn.Standardizer(), model)):
        assert outer.fit(X, y).score(X, y) > 0.85
    assert VotingClassifier([("ours", model)], voting="soft").fit(X, y).score(X, y) > 0.85


@pytest.mark.parametrize("member", [nn.Logistic(), nn.MLPClassifier(2, weight_decay=1), STOPPED])
def test_a_class_may_be_missing_from_a_bootstrap_sample_or_a_fold(member):
    for labels in (np.array(["a"] + ["b"] * 19), np.array(["a"] + ["b"] * 9 + ["c"] * 10)):
        committee = nn.Committee(member, 12).fit(X[:20], labels)
        lacks = np.array(["a" not in each.classes_ for each in committee.members_])
        p = committee.predict_members(X)
        assert 0 < lacks.sum() < 12 and not p[lacks, :, 0].any()
        assert_allclose(committee.predict_proba(X), p.mean(axis=0))
        assert_allclose(p.sum(axis=2), 1)
        result = nn.cross_validate(member, X[:20], labels, nn.leave_one_out(20))
        assert result.fold_errors[0] == pytest.approx(-np.log(1e-15))


def test_a_students_classifier_is_judged_unless_it_has_a_head_start():
    class Hoarder:
        X, y = np.empty((0, 2)), np.empty(0, str)

        def fit(self, X, y):
            self.X, self.y = np.r_[self.X, X], np.r_[self.y, y]
            self.classes_ = np.unique(self.y)
            return self

        def predict(self, X):
            return self.y[[abs(self.X - x).sum(axis=1).argmin() for x in X]]

        def predict_proba(self, X):
            return self.predict(X)[:, None] == self.classes_

    folds = nn.k_fold(len(y), 3)
    assert 0.85 < nn.cross_validate(Hoarder(), X, y, folds).accuracy < 1
    with pytest.raises(ValueError, match="fitted already"):
        nn.cross_validate(Hoarder().fit(X, y), X, y, folds)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("wild", [999, 99_999, -999_999])
def test_one_wild_cell_does_not_stall_logistic(wild, seed):
    rows = np.random.default_rng(seed).normal(size=(60, 3))
    labels = np.digitize(rows[:, 0] + seed % 2 * rows[::-1, 1], [-0.5, 0.5])
    rows[0, 0] = wild
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12, max_iter=500)
    with warnings.catch_warnings(action="ignore"):
        expected = theirs.fit(rows, labels).predict_proba(rows)
    assert_allclose(nn.Logistic().fit(rows, labels).predict_proba(rows), expected, atol=1e-3)
    rows[0, 0] = 999_999_999
    with pytest.raises(ValueError, match=r"Column 0 .* such as 1e\+09"):
        nn.Logistic().fit(rows, labels)


def test_class_numbers_are_never_treated_as_quantities():
    numbers = np.unique(y, return_inverse=True)[1]
    for use in (
        lambda: nn.Committee(SVC(), 2).fit(X, numbers).predict(X),
        lambda: nn.Pipeline(SVC()).fit(X, numbers).score(X, numbers),
        lambda: nn.cross_validate(SVC(), X, numbers, nn.k_fold(len(y), 2)),
    ):
        with pytest.raises(ValueError, match="predicts classes, but has no predict_proba"):
            use()


@pytest.mark.parametrize("seed", range(6))
def test_early_stopping_never_holds_out_a_whole_class(seed):
    net = nn.MLPClassifier(2, max_steps=3, early_stopping=nn.EarlyStopping(fraction=0.6), seed=seed)
    for groups in (None, np.arange(len(y)) // 6):
        assert len(net.fit(X, ["rare", *y[1:]], groups=groups).classes_) == 4
    with pytest.raises(ValueError, match="losing a whole class"):
        net.fit(X, y, groups=y)


def test_logistic_stops_once_rounding_hides_every_move(monkeypatch):
    step = Mock(wraps=LBFGS.step)
    monkeypatch.setattr(LBFGS, "step", lambda optimizer: step(optimizer))
    penguins = nn.datasets.penguins()
    X, y = penguins.X[::12, [2, 1]], penguins.y[::12] == "Gentoo"
    for place in np.linspace(X[0], (228, 14), 200):  # as when a reader drags one bird
        step.reset_mock()
        nn.Logistic(0.1).fit(np.vstack([place, X[1:]]), y)
        assert 0 < step.call_count < 500
