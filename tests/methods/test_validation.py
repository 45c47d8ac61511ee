"""Splits, cross-validation, pipelines and committees."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model, model_selection
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.kernel_approximation import RBFSampler
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeRegressor

import nnchapter as nn
from nnchapter import validation
from nnchapter._base.models import predictions
from nnchapter._engine import fitting, training

X, y = nn.datasets.cars().X[::9], nn.datasets.cars().y[::9]
N = len(y)
STOPPED = nn.MLP(4, early_stopping=nn.EarlyStopping(10))


class Mean:
    """A model from elsewhere: its fit returns nothing, and it predicts a column."""

    def fit(self, X, y):
        self.mean = y.mean()
        X[:], y[:] = 0, 0

    def predict(self, X):
        return np.full((len(X), 1), self.mean)


@given(st.integers(2, 60), st.integers(2, 60), st.integers(0, 99))
def test_k_fold_validates_each_row_once(n, k, seed):
    splits = nn.k_fold(n, min(k, n), seed=seed)
    assert sorted(np.concatenate([rows for _, rows in splits])) == list(range(n))
    assert all(sorted([*train, *rows]) == list(range(n)) for train, rows in splits)
    assert len(splits) == min(k, n) and np.ptp([len(rows) for _, rows in splits]) <= 1


@given(st.lists(st.sampled_from("abcdefg"), max_size=40), st.integers(0, 99))
def test_groups_stay_together(labels, seed):
    groups = np.array([*labels, "x", "y", "z"])
    splits = nn.k_fold(len(groups), 3, seed=seed, groups=groups)
    assert len(splits) == 3
    assert all(len(rows) and not set(groups[train]) & set(groups[rows]) for train, rows in splits)


def test_groups_fill_the_folds_evenly_and_are_held_out_whole():
    groups = np.repeat(np.arange(7), [6, 1, 1, 1, 1, 1, 1])
    assert np.bincount(nn.k_fold(12, 2, groups=groups).fold).tolist() == [6, 6]
    ((train, test),) = nn.holdout(100, 0.2, groups=np.arange(100) // 10)
    assert len(test) == 20 and not set(train // 10) & set(test // 10)


def test_splits_are_shuffled_by_the_seed():
    for make in (lambda s: nn.k_fold(25, 3, seed=s), lambda s: nn.holdout(25, 0.28, seed=s)):
        a, b, c = (make(seed)[0][1].tolist() for seed in (0, 0, 1))
        assert a == b != c and np.ptp(a) > len(a)
    assert [len(part) for part in nn.holdout(25, 0.28)[0]] == [18, 7]


def test_cross_validation_equals_scikit_learn_and_pools_rows():
    splits = nn.k_fold(N, 5)
    result = nn.cross_validate(nn.Ridge(3), X, y, splits)
    guesses = model_selection.cross_val_predict(linear_model.Ridge(3), X, y, cv=list(splits))
    squares = (guesses - y) ** 2
    folds = [squares[rows].mean() for _, rows in splits]
    assert result.error == pytest.approx(squares.mean()) != np.mean(folds)
    assert_allclose(result.fold_errors, folds)
    assert result.standard_error == pytest.approx(np.std(folds, ddof=1) / np.sqrt(5))


def test_one_split_averages_the_outputs_and_takes_its_standard_error_from_the_rows():
    Y, splits = np.column_stack([y, y**2]), nn.holdout(N)
    ((train, test),) = splits
    e = nn.Ridge(3).fit(X[train], Y[train]).predict(X[test]) - Y[test]
    squares, result = (e**2).mean(axis=1), nn.cross_validate(nn.Ridge(3), X, Y, splits)
    assert result.error == pytest.approx(squares.mean())
    assert result.standard_error == pytest.approx(squares.std(ddof=1) / np.sqrt(len(test)))


def test_the_first_of_equal_candidates_is_best():
    assert nn.select({label: Mean() for label in "bac"}, X, y, nn.k_fold(N, 3)).best == "b"


def test_a_warm_start_does_not_carry_held_out_rows_into_a_fold():
    forest = RandomForestRegressor(3, warm_start=True, random_state=0)
    cold = nn.cross_validate(forest, X, y, nn.k_fold(N, 3)).error
    assert nn.cross_validate(forest.fit(X, y), X, y, nn.k_fold(N, 3)).error == cold


def test_parts_from_elsewhere_that_work_in_place_spoil_no_input():
    rows, targets = X.copy(), y.copy()
    nn.fit_many([(Mean(), rows, targets)])
    nn.Pipeline(StandardScaler(copy=False), Mean()).fit(rows, targets).predict(rows)
    assert np.array_equal(rows, X) and np.array_equal(targets, y)


def test_fit_many_remembers_column_names():
    (model,) = nn.fit_many([(nn.Ridge(1), pd.DataFrame(X, columns=list("abcdef")), y)])
    assert model.column_names_ == list("abcdef")


def test_select_takes_any_model_and_any_splits_and_changes_neither():
    models = {"mean": Mean(), "ours": nn.Ridge(3), "theirs": linear_model.Ridge(3)}
    chosen = nn.select(models, X, y, model_selection.LeaveOneOut().split(X))
    assert chosen.errors["mean"] == pytest.approx(y.var() * (N / (N - 1)) ** 2)
    assert chosen.errors["ours"] == pytest.approx(chosen.errors["theirs"])
    assert chosen.best != "mean" and not hasattr(models["ours"], "coef_") and y.all()


@pytest.mark.parametrize("wild", [1, 1e9])
@pytest.mark.parametrize("splits", [nn.leave_one_out(N), nn.k_fold(N, N)])
def test_the_ridge_short_cut_equals_refitting(splits, wild):
    inputs, Y = X.copy(), np.column_stack([y, y**2])
    inputs[0, 2] *= wild
    quick, slow = (nn.cross_validate(nn.Ridge(2), inputs, Y, s) for s in (splits, list(splits)))
    assert_allclose(quick.fold_errors, slow.fold_errors, rtol=1e-8)


def test_ridge_models_that_share_a_short_cut_keep_their_own_errors():
    models = {0: nn.Ridge(), 1: nn.Ridge(1), "mean": Mean(), 2: nn.Ridge(1e4)}
    splits = nn.k_fold(N, N)
    quick, slow = (nn.select(models, X, y, s).results for s in (splits, list(splits)))
    for label in models:
        assert_allclose(quick[label].fold_errors, slow[label].fold_errors, rtol=1e-8)
    with pytest.raises(ValueError, match="weight_decay"):
        nn.cross_validate(nn.Ridge(-1), X, y, splits)


def test_many_cross_validations_equal_each_alone():
    jobs = [
        (nn.MLP(3), X, y, nn.k_fold(N, 3)),
        (nn.Ridge(1), X, y, nn.leave_one_out(N)),
        (Mean(), X[:9], y[:9], nn.holdout(9)),
        (nn.MLP(3), X[4:], y[4:], nn.k_fold(N - 4, 5)),
    ]
    for job, found in zip(jobs, validation.cross_validate_many(iter(jobs)), strict=True):
        assert_allclose(found.fold_errors, nn.cross_validate(*job).fold_errors, rtol=1e-3)
    assert validation.cross_validate_many([]) == []


def test_a_subclass_keeps_its_own_fit():
    class Doubling(nn.Ridge):
        def fit(self, X, y):
            return super().fit(X, 2 * y)

    (model,) = nn.fit_many([(Doubling(), X, y)])
    assert_allclose(model.predict(X), 2 * nn.Ridge().fit(X, y).predict(X))


@pytest.mark.parametrize(
    "model",
    [
        nn.MLP(4),
        STOPPED,
        nn.Pipeline(nn.Standardizer(), nn.PCA(0.9), STOPPED),
        nn.Pipeline(nn.Polynomial(2), nn.Ridge(1)),
        nn.Committee(nn.Pipeline(nn.PCA(3), nn.MLP(3)), 3),
    ],
    ids=["network", "stopped", "pipeline", "polynomial", "committee"],
)
def test_nothing_about_a_held_out_row_reaches_its_model(model, monkeypatch):
    splits, seen = nn.k_fold(N, 4), []

    def spy(fitted, rows, shape):
        seen.append(fitted.predict(X))
        return predictions(fitted, rows, shape)

    monkeypatch.setattr(validation, "predictions", spy)
    wild_X, wild_y, row = X.copy(), y.copy(), splits[0][1]
    wild_X[row], wild_y[row] = -1e6, 1e9
    nn.cross_validate(model, X, y, splits)
    nn.cross_validate(model, wild_X, wild_y, splits)
    assert np.array_equal(seen[0], seen[4])
    assert not np.array_equal(seen[1:4], seen[5:])  # the other folds do train on it


def test_networks_share_one_stack_without_being_asked(monkeypatch):
    sizes, run = [], training.Run
    monkeypatch.setattr(training, "Run", lambda *both: sizes.append(len(both[0])) or run(*both))
    pipeline = nn.Pipeline(nn.Standardizer(), nn.PCA(2), STOPPED)
    nn.Committee(pipeline, 7, bootstrap=False).fit(X, y)
    nn.cross_validate(nn.Committee(pipeline, 2, bootstrap=False), X, y, nn.k_fold(N, 5))
    nn.select({g: nn.MLP(3, weight_decay=g) for g in (0, 1, 2)}, X, y, nn.k_fold(N, 4))
    assert sizes == [7, 10, 12]


def test_small_stacks_and_mixed_candidates_give_the_same_errors(monkeypatch):
    models = {1: nn.MLP(3, max_steps=8), 2: nn.Ridge(), 3: nn.MLP(5, max_steps=8)}
    expected = {k: nn.cross_validate(m, X, y, nn.k_fold(N, 7)).error for k, m in models.items()}
    monkeypatch.setattr(training, "CELLS", 1000)
    monkeypatch.setattr(fitting, "CELLS", 200)
    assert nn.select(models, X, y, nn.k_fold(N, 7)).errors == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("bootstrap", [True, False])
@pytest.mark.parametrize(
    "member", [nn.MLP(3), STOPPED, nn.Pipeline(nn.PCA(), ExtraTreeRegressor())]
)
def test_members_differ_and_the_committee_identity_holds(member, bootstrap):
    committee = nn.Committee(member, 5, bootstrap=bootstrap).fit(X[10:], y[10:])
    f, f_com = committee.predict_members(X), committee.predict(X)
    assert f.shape == (5, N) and len(np.unique(f, axis=0)) == 5
    gain = np.mean((f - y) ** 2) - np.mean((f_com - y) ** 2)
    assert gain == pytest.approx(np.mean((f - f_com) ** 2), rel=1e-10)


def test_only_the_bootstrap_changes_the_rows():
    def spread(bootstrap):
        return nn.Committee(Mean(), 400, bootstrap=bootstrap).fit(X, y).predict_members(X).std()

    assert spread(False) < 1e-12
    assert spread(True) == pytest.approx(y.std() / np.sqrt(N), rel=0.15)


def test_the_bootstrap_can_draw_every_row():
    members = nn.Committee(Mean(), 100).fit(X[:2], [0, 1]).members_
    assert {member.mean for member in members} == {0, 0.5, 1}


def test_a_committees_seed_decides_its_members_and_more_leave_the_earlier_unchanged():
    few, more, other = (
        nn.Committee(nn.Ridge(1), L, seed=seed).fit(X, y).predict_members(X)
        for L, seed in [(2, 1), (3, 1), (2, 2)]
    )
    assert np.array_equal(few, more[:2]) and not np.array_equal(few, other)


def test_a_committee_reseeds_every_step_of_a_pipeline():
    member = nn.Pipeline(nn.Standardizer(), RBFSampler(n_components=5), nn.Ridge(1))
    a, b = (nn.Committee(member, 3, bootstrap=False).fit(X, y).predict_members(X) for _ in "ab")
    assert np.array_equal(a, b) and len(np.unique(a, axis=0)) == 3


def test_a_pipeline_prefers_fit_transform():
    class Step(nn.Standardizer):
        def fit_transform(self, X, y):
            return 0 * super().fit_transform(X)

    assert not nn.Pipeline(Step(), nn.Ridge(1)).fit(X, y).steps_[1].coef_.any()


def test_models_from_elsewhere_get_the_data_frame():
    model = make_pipeline(make_column_transformer(("passthrough", ["d"])), linear_model.Ridge(1))
    error = nn.cross_validate(model, pd.DataFrame(X, columns=list("abcdef")), y, nn.k_fold(N, 3))
    expected = nn.cross_validate(nn.Ridge(1), X[:, [3]], y, nn.k_fold(N, 3))
    assert error.error == pytest.approx(expected.error)


def test_equal_labels_are_one_group():
    assert len(set(nn.k_fold(3, 2, groups=[0.0, -0.0, 1]).fold[:2])) == 1


class Broken(Mean):
    def predict(self, X):
        return np.full(len(X), np.nan)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.k_fold(3, 4), "4 folds from 3 rows"),
        (lambda: nn.k_fold(9, 1), "folds"),
        (lambda: nn.k_fold(4, 3, groups=[1, 1, 2, 2]), "2 groups"),
        (lambda: nn.k_fold(4, 2, groups=[1, 2]), "each of 4 rows"),
        (lambda: nn.k_fold(3, 2, groups=[1, 2, np.nan]), "missing"),
        (lambda: nn.holdout(1), "rows"),
        (lambda: nn.holdout(3, 0.9), "none to train on"),
        (lambda: nn.leave_one_out(1), "rows"),
        (lambda: nn.cross_validate(Mean(), X, y[1:], nn.k_fold(N, 2)), f"y has {N - 1}"),
        (lambda: nn.cross_validate(Mean(), X, y, nn.k_fold(9, 2)), "for 9 rows"),
        (lambda: nn.cross_validate(Mean(), X, y, 5), "pairs"),
        (lambda: nn.cross_validate(Mean(), X, y, []), "no splits"),
        (lambda: nn.cross_validate(Mean(), X, y, [([0, 1], [1])]), "both trains and validates"),
        (lambda: nn.cross_validate(Mean(), X, y, [([0, 1], [-1])]), "outside"),
        (lambda: nn.cross_validate(Broken(), X, y, nn.k_fold(N, 2)), "NaN"),
        (lambda: nn.cross_validate(nn.Ridge, X, y, nn.k_fold(N, 2)), "fit and predict"),
        (lambda: nn.select({}, X, y, nn.k_fold(N, 2)), "at least one"),
        (lambda: nn.MLP(2).fit(X, y, validation=(X[:, 1:], y)), "same columns"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
