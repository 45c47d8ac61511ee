"""Inputs that a reader brings, on which the default settings must be right."""

import copy
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn import base, impute, linear_model, pipeline, preprocessing
from sklearn.utils import get_tags

import nnchapter as nn

CARS = nn.datasets.cars()
STOPPED = nn.MLP(20, weight_decay=0, early_stopping=nn.EarlyStopping())


def after_pca(whiten=False):
    return nn.Pipeline(nn.Imputer(), nn.Standardizer(), nn.PCA(whiten=whiten), nn.Ridge())


@pytest.mark.parametrize("whiten", [False, True])
def test_a_new_row_may_stray_into_a_direction_with_no_variance(whiten):
    table = nn.read_table(nn.datasets.path("penguins"), target="body_mass_g")
    model = after_pca(whiten).fit(table.X, table.y)
    row = table.X[:1].copy()
    row[0, ["species" in name for name in table.names]] = np.nan
    assert 3000 < model.predict(row)[0] < 5000


@pytest.mark.parametrize("offset", [0, 1e2, 1e4, 1e6])
@pytest.mark.parametrize("scaler", [nn.Standardizer(), preprocessing.StandardScaler()])
def test_standardising_does_not_turn_rounding_into_a_direction(scaler, offset):
    for seed in range(5):
        a, b = np.random.default_rng(seed).normal(offset, 1, size=(2, 200)).round(1)
        X, new = np.column_stack([a, b, a + b]), [[offset + 1, offset, 2 * offset]]
        for steps in ([nn.PCA()], []):
            model = nn.Pipeline(scaler, *steps, nn.Ridge()).fit(X, a - offset)
            assert 0 < model.predict(new)[0] < 1


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_table_scores_exactly_zero_beyond_its_rank(seed):
    X = np.random.default_rng(seed).normal(size=(70, 200))
    scores = nn.PCA().fit(X[:60]).transform(X[60:])
    assert scores[:, :59].all() and not scores[:, 59].any()
    model = nn.Pipeline(nn.Standardizer(), nn.PCA(), nn.Standardizer(), nn.Ridge(1))
    assert nn.cross_validate(model, X[:60], X[:60, 0], nn.k_fold(60, 5)).error < 3


def subjects(seed):
    """Each is measured 8 times, and the inputs say nothing about a new one."""
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(40), 8)
    X = rng.normal(size=(40, 6))[who] + 0.01 * rng.normal(size=(320, 6))
    return X, rng.normal(size=40)[who], who


@pytest.mark.parametrize("seed", range(3))
def test_early_stopping_holds_out_whole_groups(seed):
    X, y, who = subjects(seed)
    assert copy.copy(STOPPED).fit(X, y).history_.validation.min() < 0.05  # fooled
    named = [f"subject {i}" for i in who]
    assert copy.copy(STOPPED).fit(X, y, groups=named).history_.validation.min() > 0.15


@pytest.mark.parametrize(
    "split", [lambda who: nn.k_fold(320, 2, groups=who), lambda who: nn.holdout(320, groups=who)]
)
def test_the_groups_of_the_splits_reach_every_network_inside(split):
    lowest = []

    class Watched(nn.MLP):
        def predict(self, X):
            lowest.append(self.history_.validation.min())
            return super().predict(X)

    class Student(Watched):
        def fit(self, X, y, groups=None):
            return super().fit(X, y, groups=groups)

    X, y, who = subjects(0)
    net, own = (kind(**STOPPED.get_params(deep=False)) for kind in (Watched, Student))
    models = [net, own, nn.Committee(nn.Pipeline(nn.Standardizer(), net), 2)]
    nn.select(dict(enumerate(models)), X, y, split(who))
    assert len(lowest) == 4 * len(split(who)) and min(lowest) > 0.1


def test_one_group_cannot_be_split():
    with pytest.raises(ValueError, match="only one"):
        copy.copy(STOPPED).fit(CARS.X, CARS.y, groups=np.zeros(392))


def test_training_goes_on_while_it_clearly_improves():
    samples = np.random.default_rng(0).uniform(-3, 3, size=(5, 300, 1))
    jobs = [(nn.MLP(30, seed=s), X, np.sin(10 * X[:, 0])) for s, X in enumerate(samples)]
    scores = [net.score(*job[1:]) for net, job in zip(nn.fit_many(jobs), jobs, strict=True)]
    assert np.median(scores) > 0.95 and min(scores) > 0.7
    assert nn.MLP(30, max_steps=200).fit(*jobs[0][1:]).best_step_ == 200
    assert nn.MLP(10, weight_decay=0).fit(*nn.datasets.noisy_sine()).best_step_ == 200


@pytest.mark.parametrize("seed", range(5))
def test_a_network_that_the_default_decay_flattened_says_so(seed):
    bits = (np.arange(64)[:, None] >> np.arange(6)) & 1
    parity = bits.sum(axis=1) % 2
    with pytest.warns(UserWarning, match="default decay, γ = 1.08, flattened"):
        nn.MLP(12, seed=seed).fit(bits, parity)
    assert nn.MLP(12, weight_decay=0.01, seed=seed).fit(bits, parity).score(bits, parity) > 0.9


@pytest.mark.filterwarnings("error")
def test_other_networks_do_not():
    for y in (CARS.y, np.ones(392)):
        nn.MLP(3).fit(CARS.X, y)
    assert nn.MLP(3, weight_decay=1e6).fit(CARS.X, CARS.y).predict(CARS.X).std() < 0.01


class GoesOn:
    """Its weights are made once, so each `fit` carries on from the last."""

    def __init__(self, d, afresh=False):
        self.w, self.afresh = np.zeros(d), afresh

    def fit(self, X, y):
        self.w *= not self.afresh
        self.w += np.linalg.lstsq(X, y - X @ self.w)[0]
        return self

    def predict(self, X):
        return X @ self.w


@pytest.mark.parametrize(
    "wrap", [lambda m: m, lambda m: nn.Pipeline(nn.Imputer(), m), lambda m: nn.Committee(m, 2)]
)
def test_a_students_fitted_model_cannot_leak(wrap):
    noise = np.random.default_rng(0).normal(size=(30, 61))
    X, y, folds = noise[:, 1:], noise[:, 0], nn.k_fold(30, 3)
    honest = nn.cross_validate(wrap(GoesOn(60)), X, y, folds).error
    assert honest > 0.5
    with pytest.raises(ValueError, match="GoesOn has been fitted already"):
        nn.cross_validate(wrap(GoesOn(60).fit(X, y)), X, y, folds)
    assert nn.cross_validate(wrap(GoesOn(60, True).fit(X, y)), X, y, folds).error == honest


def test_a_committees_memory_does_not_grow_with_its_members():
    X = np.random.default_rng(0).normal(size=(50_000, 40))
    tracemalloc.start()
    nn.Committee(nn.MLP(2, max_steps=1), 15).fit(X, X[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.nbytes


def test_repeated_rows_of_a_long_table_count_as_often_as_they_occur(monkeypatch):
    rows = np.random.default_rng(0).integers(392, size=1500)
    model = nn.MLP(4, max_steps=8)
    merged = copy.copy(model).fit(CARS.X[rows], CARS.y[rows])
    monkeypatch.setattr("nnchapter._engine.training.without_repeats", lambda x, y: (x, y, 1))
    model.fit(CARS.X[rows], CARS.y[rows])
    assert_allclose(merged.predict(CARS.X), model.predict(CARS.X), rtol=1e-3)
    assert_allclose(merged.history_.training, model.history_.training, rtol=1e-3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"weight_decay": 0}, "no decay"), ({"early_stopping": nn.EarlyStopping()}, "stopped early")],
)
def test_effective_parameters_are_refused_where_they_mean_nothing(settings, cause):
    model = nn.MLP(3, **settings).fit(CARS.X, CARS.y)
    for ask in (lambda: model.effective_parameters_, lambda: model.leverages(CARS.X)):
        with pytest.raises(ValueError, match=cause):
            ask()


def test_a_large_network_finds_its_leverages_when_asked(monkeypatch):
    expected = nn.MLP(3).fit(CARS.X, CARS.y).leverages_
    monkeypatch.setattr(nn.mlp, "QUICK", 0)
    model = nn.MLP(3).fit(CARS.X, CARS.y)
    with pytest.raises(ValueError, match=r"leverages\(X\)"):
        _ = model.effective_parameters_
    assert_allclose(model.leverages(CARS.X), expected)


@pytest.mark.parametrize(("N", "M"), [(3000, 20), (40, 3), (9, 20)])
def test_leverages_in_blocks_are_those_of_the_whole_jacobian(N, M):
    net, rng = nn.network.Architecture(5, M, 3), np.random.default_rng(0)
    w, x = rng.normal(size=net.P), nn.network.with_ones(rng.normal(size=(N, 5)))
    J = net.jacobian(w, x)
    J = (J - J.mean(axis=2, keepdims=True)).reshape(net.P, -1)
    h = 1 / N + np.sum(J * np.linalg.solve(J @ J.T + 0.5 * np.eye(net.P), J), axis=0)
    assert_allclose(net.leverages(w, x, 0.5), h.reshape(3, N).T, rtol=1e-8)


def test_leave_one_out_refits_only_the_row_of_a_lone_category(monkeypatch):
    X, splits = np.column_stack([CARS.X, np.arange(392) == 7]), nn.k_fold(392, 392)
    slow = nn.cross_validate(nn.Ridge(), X, CARS.y, list(splits))
    fits, fit = [], nn.Ridge.fit
    monkeypatch.setattr(nn.Ridge, "fit", lambda *given: fits.append(1) or fit(*given))
    assert_allclose(
        nn.cross_validate(nn.Ridge(), X, CARS.y, splits).fold_errors, slow.fold_errors, 1e-6
    )
    assert len(fits) == 1


@pytest.mark.parametrize("offset", [0, 3, 1e3, 1e9])
@pytest.mark.parametrize("indicators", [0, 4])
def test_large_tables_give_what_the_svd_gives(offset, indicators):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 40)) * np.geomspace(1, 30, 40) + offset
    X[:, :indicators] = np.eye(4)[rng.integers(4, size=len(X)), :indicators]
    A = X - X[0] - (X - X[0]).mean(axis=0)
    y = A[:, 3:5] + rng.normal(size=(len(X), 2))
    W, s, U = np.linalg.svd(A, full_matrices=False)
    variances = nn.PCA().fit(X).explained_variance_
    assert_allclose(variances * (len(X) - 1), np.where(s > 1e-6, s**2, 0), rtol=1e-10)
    ridge = nn.Ridge(50).fit(X, y)
    assert_allclose(ridge.coef_, (y.T @ W * s / (s**2 + 50)) @ U, atol=1e-10)
    assert_allclose(ridge.leverages_[:, 0], 1 / len(X) + W**2 @ (s**2 / (s**2 + 50)), rtol=1e-9)


@pytest.mark.parametrize("gap", [None, pd.NA])
def test_none_and_na_are_gaps(gap):
    rows = [[1, 2.0], [gap, 4.0], [3, gap]]
    for X in (rows, pd.DataFrame(rows), pd.DataFrame(rows).convert_dtypes()):
        assert nn.Imputer().fit_transform(X).tolist() == [[1, 2], [2, 4], [3, 3]]
    assert rows[1][0] is gap


def test_a_model_from_elsewhere_may_fill_the_gaps():
    X = np.where(np.random.default_rng(0).random(CARS.X.shape) < 0.1, np.nan, CARS.X)
    filler, folds = impute.SimpleImputer(strategy="median"), nn.k_fold(392, 3)
    theirs = pipeline.make_pipeline(filler, linear_model.Ridge(1))
    scaled_first = nn.Pipeline(preprocessing.StandardScaler(with_std=False), filler, nn.Ridge(1))
    models = [nn.Pipeline(nn.Imputer(), nn.Ridge(1)), theirs, scaled_first]
    errors = nn.select(dict(enumerate(models)), X, CARS.y, folds).errors
    assert list(errors.values()) == pytest.approx([errors[0]] * 3)
    assert np.isfinite(nn.Committee(theirs, 2).fit(X, CARS.y).predict(X)).all()
    with pytest.raises(ValueError, match="NaN"):
        nn.cross_validate(linear_model.Ridge(), X, CARS.y, folds)


@pytest.mark.parametrize(
    ("step", "names"),
    [
        (nn.Standardizer(), ["a", "b"]),
        (nn.Imputer(), ["a", "b"]),
        (nn.PCA(1), ["pca0"]),
        (nn.Polynomial(2), ["T1(a)", "T1(b)", "T2(a)", "T1(a) T1(b)", "T2(b)"]),
    ],
)
def test_scikit_learns_names_and_data_frames(step, names):
    frame = pd.DataFrame(CARS.X[:, :2], columns=["a", "b"], index=range(100, 492))
    assert not hasattr(step, "n_features_in_")
    steps = base.clone(pipeline.make_pipeline(step).set_output(transform="pandas"))
    found, plain = steps.fit_transform(frame), step.set_output(transform="default").fit(frame)
    assert list(found.columns) == names == list(steps.get_feature_names_out())
    assert found.index.equals(frame.index) and np.array_equal(found, plain.transform(frame))
    assert steps.n_features_in_ == 2 and list(plain.feature_names_in_) == ["a", "b"]
    with pytest.raises(ValueError, match="fit saw"):
        plain.get_feature_names_out(["b", "a"])


def test_scikit_learns_other_habits():
    glyphs = nn.datasets.glyphs().X
    assert np.array_equal(nn.ART1(0.8).fit_predict(glyphs), nn.ART1(0.8).fit(glyphs).labels_)
    models = nn.Imputer(), after_pca(), nn.Committee(after_pca(), 2), nn.PCA(), nn.MLP(2)
    assert [get_tags(m).input_tags.allow_nan for m in models] == [True] * 3 + [False] * 2
    with sklearn.config_context(transform_output="pandas"):
        assert list(nn.Imputer().fit_transform(CARS.X[:, :1]).columns) == ["x0"]
        assert after_pca().fit(CARS.X, CARS.y).score(CARS.X, CARS.y) > 0.8
