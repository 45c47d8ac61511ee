import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.datasets import load_iris

import nnchapter as nn


def correlated(N, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(N, d)) @ rng.normal(size=(d, d)) + rng.normal(size=d)


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("shape", [(500, 6), (30, 8), (8, 200)])
def test_equals_scikit_learn(shape, whiten):
    X = correlated(*shape)
    ours = nn.PCA(5, whiten=whiten).fit(X[2:])
    theirs = decomposition.PCA(5, whiten=whiten, svd_solver="full").fit(X[2:])
    for name in ["mean_", "components_", "explained_variance_", "explained_variance_ratio_"]:
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
    Z = theirs.transform(X)
    assert_allclose(ours.transform(X), Z, atol=1e-9)
    assert_allclose(ours.inverse_transform(Z), theirs.inverse_transform(Z), atol=1e-9)


def test_published_values():
    iris = nn.PCA().fit(nn.Standardizer().fit_transform(load_iris().data)).explained_variance_
    assert iris.sum() == pytest.approx(4) and iris[0] == pytest.approx(2.91850, abs=5e-6)
    assert nn.PCA(0.9).fit(nn.datasets.digits().X).n_components_ == 21


@given(st.integers(2, 70), st.integers(1, 7), st.integers(1, 7), st.integers(0, 999))
def test_error_is_half_the_discarded_eigenvalues_and_no_axes_do_better(N, d, M, seed):
    X, M = correlated(N, d, seed), min(M, N, d)
    A, pca = X - X.mean(axis=0), nn.PCA(M).fit(X)
    error = 0.5 * ((X - pca.inverse_transform(pca.transform(X))) ** 2).sum()
    assert error == pytest.approx(0.5 * np.linalg.eigvalsh(A.T @ A)[: d - M].sum(), abs=1e-8)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(M), atol=1e-12)
    other = np.linalg.qr(np.random.default_rng(seed).normal(size=(d, M)))[0]
    assert error <= 0.5 * ((A - A @ other @ other.T) ** 2).sum() + 1e-8


def test_an_offset_of_1e9_changes_nothing():
    X = correlated(5000, 4)
    near, far = nn.PCA().fit(X), nn.PCA().fit(X + 1e9)
    assert_allclose(far.explained_variance_, near.explained_variance_, rtol=1e-6)
    assert_allclose(far.components_, near.components_, atol=1e-6)


@pytest.mark.parametrize("scales", [[1e10, 1, 1], [1, 1, 1e10], [1e-5, 1e5, 1]])
def test_columns_1e10_apart_keep_their_small_components(scales):
    X = correlated(2000, 3)
    pca = nn.PCA(whiten=True).fit(X * scales)
    determinant = np.linalg.det(np.cov(X.T)) * np.prod(scales) ** 2
    assert np.prod(pca.explained_variance_) == pytest.approx(determinant, rel=1e-8)
    assert_allclose(np.cov(pca.transform(X * scales).T), np.eye(3), atol=1e-6)


@pytest.mark.parametrize("unit", [1e-200, 1e-160, 1e150])
def test_a_common_unit_changes_nothing(unit):
    X = correlated(100, 3)
    whitened = nn.PCA(whiten=True).fit_transform(X)
    assert_allclose(nn.PCA(whiten=True).fit_transform(X * unit), whitened, atol=1e-9)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("N", [10, 100_000])
def test_whitening_gives_null_directions_the_score_zero(N, offset):
    a, b = correlated(N, 2).T
    X = np.column_stack([a, b, a + b, np.full(N, 0.1)]) + offset
    pca = nn.PCA(whiten=True).fit(X)
    assert_allclose(pca.transform(X).var(axis=0, ddof=1), [1, 1, 0, 0], rtol=1e-5)
    assert_allclose(pca.inverse_transform(pca.transform(X)), X, atol=1e-5, rtol=0)


def test_nearly_parallel_columns_keep_their_small_component():
    a, b = np.random.default_rng(0).normal(size=(2, 200))
    X = np.column_stack([a, a + 3e-6 * b])
    s = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    assert_allclose(nn.PCA().fit(X).explained_variance_, s**2 / 199, rtol=1e-8)


@pytest.mark.parametrize("N", [8, 300])
@pytest.mark.parametrize("seed", range(10))
def test_spreads_over_twelve_orders_of_size_are_all_found(seed, N):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(N, 6))
    scores, U = np.linalg.qr(A - A.mean(axis=0))[0], np.linalg.qr(rng.normal(size=(6, 6)))[0]
    s = np.array([1, 0.1, 1e-4, 1e-5, 1e-8, 1e-12])
    pca = nn.PCA(6).fit(scores * s @ U)
    assert_allclose(np.sqrt(pca.explained_variance_ * (N - 1)), s, rtol=1e-10, atol=1e-15)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(6), atol=1e-14)


@pytest.mark.parametrize("N", [7, 9, 30, 200, 30_000])
@pytest.mark.parametrize("constant", [0.1, 3.3e16, 1.7e18])
def test_a_constant_column_changes_no_other_component(constant, N):
    X = correlated(N, 4) * [1e-8, 1e-9, 1e-10, 1e-11]
    found = nn.PCA().fit(np.insert(X, 2, constant, axis=1)).explained_variance_
    assert_allclose(found, [*nn.PCA().fit(X).explained_variance_, 0], rtol=1e-8)


@pytest.mark.parametrize("wrong", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("shape", [(2, 1), (50, 3), (3, 50), (40_000, 5)])
def test_a_value_that_is_not_finite_is_refused_at_any_shape(shape, wrong):
    X = np.random.default_rng(0).normal(size=shape)
    X[1, 0] = wrong
    with pytest.raises(ValueError, match="row 1, column 0"):
        nn.PCA().fit(X)
    with pytest.raises(ValueError, match="row 1, column 'x0'"):
        nn.PCA().fit(pd.DataFrame(X).add_prefix("x"))


def test_a_spread_that_is_only_rounding_comes_after_a_smaller_real_one():
    X = [[1e15, 0], [1e15 + 0.125, 0], [1e15, 1e-3], [1e15 + 0.125, 1e-3]]
    assert_allclose(nn.PCA(1).fit(X).components_, [[0, 1]], atol=1e-12)


def test_more_columns_than_rows_leave_N_minus_1_directions():
    assert np.count_nonzero(nn.PCA().fit(correlated(6, 300)).explained_variance_) == 5


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("first_column", [1, 1e8])
@pytest.mark.parametrize("shape", [(2, 20), (12, 400), (30_000, 9)])
def test_wide_and_tall_tables_equal_the_svd(shape, first_column, offset):
    X = np.random.default_rng(0).normal(size=shape) + offset
    X[:, 0] *= first_column
    X[0] += 30  # an outlier, which pulls a mean taken from few rows
    A = X - X[1] - (X - X[1]).mean(axis=0)
    pca, rank = nn.PCA().fit(X), min(shape[0] - 1, shape[1])
    s = np.linalg.svd(A, compute_uv=False)[:rank]
    assert_allclose(pca.explained_variance_[:rank] * (len(X) - 1), s**2, rtol=1e-7)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(min(shape)), atol=1e-11)
    assert_allclose(np.linalg.norm(A @ pca.components_[:rank].T, axis=0), s, rtol=1e-6)


def test_a_wide_table_with_repeated_rows_has_fewer_directions():
    X = np.tile(correlated(3, 100), (2, 1))
    assert np.count_nonzero(nn.PCA().fit(X).explained_variance_) == 2


@pytest.mark.parametrize("seed", range(10))
def test_tied_entries_make_the_first_positive(seed):
    pca = nn.PCA().fit(nn.Standardizer().fit_transform(correlated(50, 2, seed)))
    assert (pca.components_[:, 0] > 0).all()


@pytest.mark.parametrize(("wanted", "M"), [(0.5, 1), (0.8, 1), (0.81, 2), (1.0, 2), (1, 1)])
def test_a_share_keeps_the_fewest_components_that_hold_it(wanted, M):
    X = [[2, 0, 7], [-2, 0, 7], [0, 1, 7], [0, -1, 7]]  # shares 0.8, 0.2 and 0
    assert nn.PCA(wanted).fit(X).n_components_ == M


def test_what_cannot_be_done_is_refused():
    with pytest.raises(ValueError, match="rows that differ"):
        nn.PCA().fit([[0.1, 5]] * 3)
    with pytest.raises(ValueError, match="at least 2 rows"):
        nn.PCA().fit([[1, 2]])
    with pytest.raises(ValueError, match="keeps 1"):
        nn.PCA(1).fit(correlated(5, 2)).inverse_transform([[1, 2]])
