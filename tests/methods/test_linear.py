"""Ridge, Polynomial and the criteria."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.tools.eval_measures import aicc

import nnchapter as nn

CARS = nn.datasets.cars()


@pytest.mark.parametrize("gamma", [1e-3, 1, 1e4])
@pytest.mark.parametrize("shape", [(50, 4), (6, 20)])
@pytest.mark.parametrize("outputs", [(), (2,)])
def test_ridge_equals_scikit_learn(gamma, shape, outputs):
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, 2, size=shape), rng.normal(5, size=(shape[0], *outputs))
    ours, theirs = nn.Ridge(gamma).fit(X, y), linear_model.Ridge(gamma).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-9)
    assert_allclose(ours.intercept_, theirs.intercept_)
    assert_allclose(ours.predict(X + 1), theirs.predict(X + 1))
    hat = linear_model.Ridge(gamma).fit(X, np.eye(len(X))).predict(X)
    assert_allclose(ours.leverages_.T, np.broadcast_to(np.diag(hat), y.T.shape))
    assert ours.effective_parameters_ == pytest.approx(ours.leverages_.sum())


def test_least_squares_ignores_units_offsets_and_redundant_columns():
    plain = nn.Ridge().fit(CARS.X, CARS.y)
    awkward = np.column_stack([CARS.X * [1e-12, 1, 1e12, 1, 1, 1], CARS.X[:, 1] / 3, [0.1] * 392])
    awkward[:, 5] += 1e9
    model = nn.Ridge().fit(awkward, CARS.y)
    assert_allclose(model.predict(awkward), plain.predict(CARS.X), atol=1e-5)
    assert model.effective_parameters_ == plain.effective_parameters_ == 7


@pytest.mark.parametrize("unit", [1e18, 1e160])
def test_one_huge_column_does_not_drown_the_others(unit):
    huge = nn.Ridge(1e-6).fit(CARS.X * [1, 1, 1, 1, 1, unit], CARS.y)
    assert_allclose(huge.coef_[:5], nn.Ridge().fit(CARS.X, CARS.y).coef_[:5], rtol=1e-5)


def test_least_squares_refuses_more_parameters_than_rows():
    X, y = CARS.X[::56], CARS.y[::56]
    assert_allclose(nn.Ridge().fit(X, y).predict(X), y)  # as many rows as parameters
    with pytest.raises(ValueError, match="P = 7 parameters from N = 6 rows"):
        nn.Ridge().fit(X[:6], y[:6])


def test_a_tiny_decay_on_nearly_parallel_columns_stays_accurate():
    a, b = np.random.default_rng(0).normal(size=(2, 200))
    X = np.column_stack([a, a + 1e-6 * b])
    theirs = linear_model.Ridge(1e-12, solver="svd").fit(X, b)
    assert_allclose(nn.Ridge(1e-12).fit(X, b).coef_, theirs.coef_, rtol=1e-8)


@pytest.mark.parametrize("model", [nn.Ridge(1), nn.Pipeline(nn.Polynomial(1), nn.Ridge(1))])
def test_a_column_of_zeros_changes_nothing(model):
    X = np.column_stack([CARS.X, np.zeros(392)])
    assert_allclose(model.fit(X, CARS.y).predict(X), model.fit(CARS.X, CARS.y).predict(CARS.X))


def test_published_leave_one_out_errors():
    models = {k: nn.Pipeline(nn.Polynomial(k), nn.Ridge()) for k in range(1, 6)}
    errors = nn.select(models, CARS.X[:, [2]], CARS.y, nn.leave_one_out(392)).errors
    expected = [24.231514, 19.248213, 19.334984, 19.424430, 19.033214]
    assert list(errors.values()) == pytest.approx(expected, abs=1e-6)


def test_polynomial_spans_what_raw_powers_span():
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60.0)
    powers = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    ours = nn.Pipeline(nn.Polynomial(3), nn.Ridge()).fit(X[10:], y[10:])
    theirs = linear_model.LinearRegression().fit(powers[10:], y[10:])
    assert_allclose(ours.predict(X), theirs.predict(powers), atol=1e-8)


def test_polynomial_is_well_conditioned_and_has_a_limit():
    assert np.linalg.cond(nn.Polynomial(20).fit_transform(np.arange(1900, 2100)[:, None])) < 10
    with pytest.raises(ValueError, match="10,000 columns"):
        nn.Polynomial(50).fit(CARS.X)


def test_criteria_against_r_and_statsmodels():
    length, width = load_iris().data[:, :2].T
    fit = sm.OLS(length, sm.add_constant(width)).fit()
    size = fit.ssr / 150, 2, 150
    assert (nn.aic(*size), nn.bic(*size)) == pytest.approx((371.992, 381.024), abs=5e-4)
    assert nn.aic(*size) == pytest.approx(fit.aic + 2)
    assert nn.bic(*size) == pytest.approx(fit.bic + np.log(150))
    assert nn.aicc(*size) == pytest.approx(aicc(fit.llf, 150, 3))
    assert nn.noise_variance(*size) == pytest.approx(fit.scale)


def test_likelihood_forms_refuse_where_they_are_infinite():
    with pytest.raises(ValueError, match="AICc needs"):
        nn.aicc(1, 7, 9)
    with pytest.raises(ValueError, match="mse must be a number above 0"):
        nn.aic(0, 2, 9)


def test_additive_forms_worked_by_hand():
    assert nn.additive_aic(1, 5, 20, 2) == 2
    assert nn.additive_bic(1, 5, 20, 2) == pytest.approx(1 + np.log(20) / 2)
    assert (nn.fpe(3, 5, 20), nn.gcv(9, 5, 20)) == pytest.approx((5, 16))


@pytest.mark.parametrize(
    "criterion",
    [
        *(nn.aic, nn.bic, nn.aicc, nn.fpe, nn.gcv, nn.noise_variance),
        lambda *size: nn.additive_aic(*size, 1),
        lambda *size: nn.additive_bic(*size, 1),
    ],
)
@pytest.mark.parametrize(
    ("size", "message"),
    [((1, 9, 9), "P = 9"), ((np.nan, 1, 9), "mse"), ((-1, 1, 9), "mse"), ((1, -1, 9), "p must")],
)
def test_criteria_refuse_what_has_no_answer(criterion, size, message):
    with pytest.raises(ValueError, match=message):
        criterion(*size)


@pytest.mark.parametrize("largest", [1, 1e4, 1e9, 1e16, 1e100])
@pytest.mark.parametrize("sizes", ["one large", "all different"])
@pytest.mark.parametrize(("N", "d"), [(200, 5), (400, 40), (45, 40), (40, 100)])
def test_ridge_is_right_beside_a_column_as_large_as_a_time_stamp(N, d, sizes, largest):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, d))
    X[:, :4] = np.eye(4)[rng.integers(4, size=N)]  # indicators add up to 1: a null direction
    y = X.sum(axis=1) + rng.normal(size=N)
    units = np.ones(d)
    units[-1] = largest
    if sizes == "all different":
        units[4:30] = largest ** rng.random(len(units[4:30]))
    # The same problem in equal units, as least squares with a row for each penalty.
    Q = np.linalg.qr(np.vstack([X - X.mean(axis=0), np.diag(1 / units)]))[0][:N]
    fitted, h = y.mean() + Q @ (Q.T @ y), 1 / N + np.sum(Q**2, axis=1)
    ridge = nn.Ridge(1).fit(X * units, y)
    assert_allclose(ridge.leverages_, h, rtol=1e-10)
    assert_allclose(ridge.predict(X * units), fitted, atol=1e-9)
    found = nn.cross_validate(nn.Ridge(1), X * units, y, nn.leave_one_out(N))
    assert found.error == pytest.approx(np.mean(((fitted - y) / (1 - h)) ** 2), rel=1e-8)


@pytest.mark.parametrize("others", [0, 1])
def test_a_time_stamp_given_twice_counts_once_whatever_else_is_compared(others):
    rng = np.random.default_rng(0)
    stamp, x = 2.0**30 * rng.integers(1.6e9, 1.7e9, size=(30, 1)), rng.normal(size=(30, others))
    y, splits = x.sum(axis=1) + 0.1 * rng.normal(size=30), nn.leave_one_out(30)
    once, twice = np.hstack([stamp / 1e9, x]), np.hstack([stamp, stamp + 2.0**42, x])
    found = nn.select({gamma: nn.Ridge(gamma) for gamma in (1, 1e10)}, twice, y, splits)
    assert found.errors[1] == pytest.approx(nn.cross_validate(nn.Ridge(1), once, y, splits).error)
    fits = (nn.Ridge(1).fit(X, y).predict(X) for X in (once, twice))
    assert_allclose(*fits, atol=1e-6)
