"""One network, and networks in a stack."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.neural_network import MLPRegressor

import nnchapter as nn
from nnchapter._base import progress
from nnchapter._engine import training
from nnchapter._engine.optimizers import LBFGS, Descent
from nnchapter.network import Architecture, with_ones

X, y = nn.datasets.noisy_sine(60)
GRID = np.linspace(0, 1, 100)[:, None]


def excess(model):
    return np.mean((model.predict(GRID) - nn.datasets.sine(GRID)) ** 2)


def by_differences(function, w):
    steps = 1e-6 * np.eye(len(w))
    return np.array([(function(w + step) - function(w - step)) / 2e-6 for step in steps])


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 4, 1), (2, 3, 2)])
def test_objective_gradient_and_jacobian_against_their_definitions(shape, monkeypatch):
    monkeypatch.setattr(training, "FLOAT", np.float64)
    net, rng = Architecture(*shape), np.random.default_rng(0)
    recipe = training.Recipe(net, 1, None, None, False)
    tables = [(with_ones(rng.normal(size=(N, net.d))), rng.normal(size=(net.c, N))) for N in (9, 5)]
    w = rng.normal(size=(2, net.P))
    tasks = [training.Task(recipe, w[0], 0.7, table, None, print) for table in tables]
    run = training.Run(tasks, [(*table, 1) for table in tables])
    values, gradients = run.objective(w)

    for i, (x, targets) in enumerate(tables):  # the second is padded

        def outputs(w, x=x):
            (W,), (V,) = net.unpack(w[None])
            return V[:, :-1] @ np.tanh(W[:, :-1] @ x[:-1] + W[:, -1:]) + V[:, -1:]

        def objective(w, targets=targets):
            penalty = sum((layer[0, :, :-1] ** 2).sum() for layer in net.unpack(w[None]))
            return 0.5 * ((outputs(w) - targets) ** 2).sum() + 0.35 * penalty

        assert values[i] == pytest.approx(objective(w[i]))
        assert_allclose(gradients[i], by_differences(objective, w[i]), atol=1e-6)
        assert_allclose(net.jacobian(w[i], x), by_differences(outputs, w[i]), atol=1e-6)


def test_the_direction_equals_the_bfgs_updates_of_the_last_moves():
    rng, P = np.random.default_rng(0), 9
    optimizer = LBFGS(lambda w: (np.ones(1), w), rng.normal(size=(1, P)))
    moves = [(s, s * rng.uniform(1, 9, P)) for s in rng.normal(size=(LBFGS.MEMORY + 3, P))]
    for s, g in moves:
        optimizer.remember(s[None], g[None], np.array([True]))
    B = np.eye(P) * (s @ g) / (g @ g)
    for s, g in moves[3:]:
        left = np.eye(P) - np.outer(s, g) / (s @ g)
        B = left @ B @ left.T + np.outer(s, s) / (s @ g)
    assert_allclose(optimizer.direction()[0], B @ optimizer.gradient[0])


def bowl(w, floor=0):
    return floor + 0.5 * np.vecdot(w, w), w.copy()


def test_descent_moves_by_the_rate_times_the_gradient():
    optimizer = Descent(bowl, np.array([[4.0, -8.0]]), rate=0.25)
    optimizer.step()
    assert optimizer.w.tolist() == [[3, -6]]


def test_a_move_with_downward_curvature_is_forgotten():
    optimizer = LBFGS(bowl, np.array([[4.0, -8.0]]))
    before = optimizer.direction()
    optimizer.remember(np.ones((1, 2)), -np.ones((1, 2)), np.array([True]))
    assert np.array_equal(optimizer.direction(), before)


def test_moves_shorten_after_a_rise_and_then_recover():
    optimizer, lengths = LBFGS(bowl, np.array([[4.0, -8.0]])), []
    optimizer.scale[:] = 6  # overshoots, until it is quartered
    for _ in range(2):
        optimizer.step()
        lengths.append(optimizer.length[0])
    assert lengths == [0.25, 1]


def test_a_fall_hidden_by_rounding_is_still_followed():
    optimizer = LBFGS(lambda w: bowl(w, floor=1e20), np.array([[4.0, -8.0]]))
    optimizer.step()
    optimizer.step()
    assert_allclose(optimizer.w, 0, atol=1e-9)


def test_training_ends_once_it_has_converged():
    assert nn.MLP(3, weight_decay=1, max_steps=2000).fit(X, y).best_step_ < 2000


def test_leverages_are_those_of_a_ridge_fit_on_the_jacobian():
    net, rng = Architecture(2, 3, 2), np.random.default_rng(0)
    w, x = rng.normal(size=net.P), with_ones(rng.normal(size=(20, 2)))
    J = net.jacobian(w, x).reshape(net.P, 40).T
    free = (np.round(J) == J).all(axis=0)  # the output biases, whose derivatives are 0 or 1
    hat = J @ np.linalg.solve(J.T @ J + 0.7 * np.diag(~free), J.T)
    assert_allclose(net.leverages(w, x, 0.7), np.diag(hat).reshape(2, 20).T)


def test_the_weights_shown_are_those_that_decay_acts_on():
    net, (W, V) = Architecture(1, 4, 1), nn.MLP(4, max_steps=0).fit(X, y).weights_
    assert (W.shape, V.shape) == ((4, 1), (1, 4))
    assert_allclose(np.append(W, V), net.starting_weights(0)[net.penalised()], rtol=1e-6)


@pytest.mark.parametrize(("d", "gamma"), [(1, 0.03), (4, 0.48), (11, 3)])
def test_the_default_decay_follows_its_rule(d, gamma):
    model = nn.MLP(1, max_steps=0).fit(np.tile(X, d), y)
    assert model.weight_decay_ == pytest.approx(gamma)


def test_weight_decay_is_scikit_learns_alpha():
    Z = nn.Standardizer().fit_transform(X)
    ours = nn.MLP(3, weight_decay=0.5, standardize=False, max_steps=1000).fit(Z, y)
    options = {"activation": "tanh", "solver": "lbfgs", "tol": 1e-9, "max_iter": 5000}
    theirs = MLPRegressor(hidden_layer_sizes=(3,), alpha=0.5, random_state=0, **options).fit(Z, y)
    assert_allclose(ours.predict(Z), theirs.predict(Z), atol=3e-3)


@pytest.mark.parametrize(
    ("x_unit", "y_unit", "shift"), [(1e6, 1e-6, 0), (1e-9, 1e9, 0), (1, 1, 100)]
)
def test_the_default_fits_well_in_any_units(x_unit, y_unit, shift):
    plain = nn.MLP(10).fit(X, y)
    other = nn.MLP(10).fit(X * x_unit + shift, y * y_unit + shift)
    assert excess(plain) < 0.003
    back = (other.predict(GRID * x_unit + shift) - shift) / y_unit
    assert_allclose(back, plain.predict(GRID), atol=1e-9)
    assert_allclose(other.history_.training, plain.history_.training * y_unit**2)


@pytest.mark.parametrize("model", [nn.Ridge(5), nn.MLP(5, weight_decay=5, standardize=False)])
def test_adding_100_to_the_targets_adds_100_to_the_predictions(model):
    assert_allclose(model.fit(X, y).predict(GRID) + 100, model.fit(X, y + 100).predict(GRID))


def test_the_default_does_well_on_real_data():
    cars = nn.datasets.cars()
    for (inputs, targets), ratio in [
        ((cars.X, cars.y), 0.7),
        (load_diabetes(return_X_y=True), 1.2),
    ]:
        models = {"network": nn.MLP(10), "linear": nn.Ridge()}
        errors = nn.select(models, inputs, targets, nn.k_fold(len(targets), 10)).errors
        assert errors["network"] < ratio * errors["linear"]


def test_the_seed_decides_the_result():
    a, b, c = (nn.MLP(5, seed=seed).fit(X, y).predict(GRID) for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_several_outputs_each_in_its_own_unit():
    Y = np.column_stack([y, 1e6 * X[:, 0] ** 2])
    model = nn.MLP(10).fit(X, Y)
    assert (((model.predict(X) - Y) ** 2).mean(axis=0) / Y.var(axis=0) < [0.2, 0.01]).all()
    assert nn.MLP(2).fit(X, y[:, None]).predict(GRID).shape == (100, 1)
    assert model.leverages_.shape == Y.shape and 2 < model.effective_parameters_ < 42


def test_constant_targets_and_columns():
    model = nn.MLP(3).fit(np.column_stack([X, np.full(60, 0.1)]), np.full(60, 7.0))
    assert_allclose(model.predict([[0.5, 0.1]]), 7, atol=1e-3)


def test_the_history_is_the_error_of_the_weights():
    model = nn.MLP(5, weight_decay=1, max_steps=9).fit(X[:40], y[:40], validation=(X[40:], y[40:]))
    squares = (model.predict(X) - y) ** 2
    assert len(model.history_.training) == 10 and model.best_step_ == 9
    assert model.history_.training[-1] == pytest.approx(squares[:40].mean(), rel=1e-4)
    assert model.history_.validation[-1] == pytest.approx(squares[40:].mean(), rel=1e-4)


def test_the_history_of_several_outputs_is_their_mean_standardised_error():
    Y = np.column_stack([y, 1e3 * X[:, 0]])
    model = nn.MLP(5, max_steps=9).fit(X[:40], Y[:40], validation=(X[40:], Y[40:]))
    squares = (model.predict(X) - Y) ** 2 / Y[:40].var(axis=0, ddof=1)
    assert model.history_.training[-1] == pytest.approx(squares[:40].mean(), rel=1e-4)
    assert model.history_.validation[-1] == pytest.approx(squares[40:].mean(), rel=1e-4)


def test_effective_parameters_fall_from_the_rank_to_one():
    counts = [nn.MLP(3, weight_decay=g).fit(X, y).effective_parameters_ for g in (1e-6, 0.1, 1e4)]
    assert 10 + 1e-9 >= counts[0] > counts[1] > counts[2] == pytest.approx(1)


@pytest.mark.parametrize(
    "options", [{}, {"learning_rate": 0.003}, {"early_stopping": nn.EarlyStopping(3)}]
)
def test_a_network_in_a_stack_trains_as_it_would_alone(options):
    def both(steps):
        jobs = [
            (nn.MLP(6, weight_decay=0.03 * s, seed=s, max_steps=steps, **options), X[s:], y[s:])
            for s in range(1, 13)
        ]
        return nn.fit_many(jobs), [model.fit(*data) for model, *data in jobs]

    for stacked, alone in zip(*both(8), strict=True):
        assert_allclose(stacked.predict(GRID), alone.predict(GRID), atol=1e-4)
        assert stacked.best_step_ == alone.best_step_
        assert_allclose(stacked.history_.training, alone.history_.training, rtol=1e-3)
    stacked, alone = (np.mean([excess(model) for model in models]) for models in both(300))
    assert stacked == pytest.approx(alone, rel=0.05)


def test_the_best_weights_are_restored_when_training_ends_at_its_limit():
    model = nn.MLP(5, learning_rate=0.001, max_steps=37)
    at_37 = model.fit(X, y).predict(GRID)  # as validation targets, these make step 37 the best
    stopped = replace(model, max_steps=40, early_stopping=nn.EarlyStopping(patience=5))
    stopped.fit(X, y, validation=(GRID, at_37))
    assert (stopped.best_step_, len(stopped.history_.validation)) == (37, 41)
    assert np.array_equal(stopped.predict(GRID), at_37)


def test_an_error_that_only_ties_with_the_best_is_no_new_best():
    far = GRID, np.full(100, 1e12)  # so far off that no step changes its error in single precision
    model = nn.MLP(5, early_stopping=nn.EarlyStopping(4)).fit(X, y, validation=far)
    assert (model.best_step_, len(model.history_.training)) == (0, 5)
    assert np.array_equal(model.predict(GRID), nn.MLP(5, max_steps=0).fit(X, y).predict(GRID))


def test_step_zero_counts():
    untrained = nn.MLP(5, max_steps=0).fit(X, y).predict(GRID)
    model = nn.MLP(5, early_stopping=nn.EarlyStopping(4)).fit(X, y, validation=(GRID, untrained))
    assert (model.best_step_, len(model.history_.training)) == (0, 5)
    assert np.array_equal(model.predict(GRID), untrained)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (nn.EarlyStopping(2), (4, 2)),
        (nn.EarlyStopping(3), (8, 5)),
        (nn.EarlyStopping(99), (10, 5)),
        (nn.EarlyStopping(rule="GL", threshold=5, strip=2), (4, 2)),
        (nn.EarlyStopping(rule="GL", threshold=30, strip=2), (8, 5)),
        (nn.EarlyStopping(rule="UP", threshold=1, strip=2), (4, 2)),
        (nn.EarlyStopping(rule="UP", threshold=2, strip=2), (10, 5)),
        (nn.EarlyStopping(rule="PQ", threshold=1, strip=2), (8, 5)),  # once progress stalls
    ],
)
def test_each_rule_on_a_curve_worked_by_hand(rule, expected):
    history = nn.stopping.History(
        training=np.array([64, 32, 16, 8, 4, 2, 1, 1, 1, 1, 1.0]),
        validation=np.array([20, 15, 10, 10.5, 11, 8, 9, 10, 11, 12, 13]),
    )
    assert rule.replay(history) == expected


@pytest.mark.parametrize(
    ("rule", "threshold", "last", "fires"),
    [
        ("GL", 50, 6, False),  # the loss is exactly 50%
        ("GL", 49, 6, True),
        ("PQ", 0.101, 6, False),  # the progress over the errors 2 and 1 is 500, and 50 / 500 = 0.1
        ("PQ", 0.099, 6, True),
        ("UP", 1, 4, False),  # level is not a rise
        ("UP", 1, 4.1, True),
    ],
)
def test_each_rule_on_either_side_of_its_threshold(rule, threshold, last, fires):
    stopping = nn.EarlyStopping(rule=rule, threshold=threshold, strip=2)
    assert stopping.fires(np.c_[[9.0, 2, 1]], np.c_[[4.0, 5, last]]).tolist() == [fires]


@pytest.mark.parametrize("name", ["GL", "PQ", "UP"])
def test_training_stops_where_the_rule_says(name):
    rule, held = nn.EarlyStopping(rule=name, threshold=2), (X[15:], y[15:])
    free = nn.MLP(10, weight_decay=0).fit(X[:15], y[:15], validation=held)
    stopped = replace(free, early_stopping=rule).fit(X[:15], y[:15], validation=held)
    assert rule.replay(free.history_) == (len(stopped.history_.training) - 1, stopped.best_step_)
    assert len(stopped.history_.training) < 200


@pytest.mark.parametrize("copies", [1, 2])
def test_the_fraction_and_the_seed_decide_the_rows_held_out(copies):
    model = nn.MLP(3, max_steps=5, early_stopping=nn.EarlyStopping(fraction=0.4), seed=7)
    rows = np.tile(np.arange(60), copies)
    held = np.isin(rows, nn.holdout(60, 0.4, seed=7)[0][1])
    train, test = rows[~held], rows[held]
    expected = model.fit(X[train], y[train], validation=(X[test], y[test])).history_.validation
    assert np.array_equal(model.fit(X[rows], y[rows]).history_.validation, expected)


def test_copies_of_a_row_are_held_out_together():
    noise = np.tile(np.random.default_rng(0).normal(size=(60, 9)), (2, 1))
    model = nn.MLP(20, weight_decay=0, early_stopping=nn.EarlyStopping())
    history = model.fit(noise[:, 1:], noise[:, 0]).history_
    assert history.training[-1] < 0.01 and history.validation.min() > 0.1


def test_early_stopping_learns_from_discrete_inputs():
    bits = np.random.default_rng(0).integers(2, size=(400, 2))
    model = nn.MLP(10, early_stopping=nn.EarlyStopping()).fit(bits, bits[:, 0] ^ bits[:, 1])
    assert_allclose(model.predict([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0], atol=0.05)


def test_a_column_that_was_constant_changes_neither_decay_nor_predictions():
    model = nn.MLP(5).fit(np.column_stack([X, np.zeros(60)]), y)
    assert model.weight_decay_ == nn.MLP(5).fit(X, y).weight_decay_
    assert np.ptp(model.predict([[0.5, 0], [0.5, 1e6]])) == 0


def test_learned_values_before_fit_say_so():
    with pytest.raises(ValueError, match="Call fit first"):
        _ = nn.MLP(2).history_


def test_a_fit_that_diverges_is_refused_and_loses_nothing():
    model = nn.MLP(5).fit(X, y)
    before = model.predict(GRID)
    for rate, steps in [(10, 200), (0.1, 3)]:  # overflowing, and merely growing
        model.learning_rate, model.max_steps = rate, steps
        with pytest.raises(ValueError, match="diverged"):
            model.fit(X, y + 1)
    assert np.array_equal(model.predict(GRID), before)
    with pytest.raises(ValueError, match="overflowed"):
        nn.MLP(5, standardize=False).fit(X, y * 1e30)


def test_too_few_rows_to_hold_out():
    with pytest.raises(ValueError, match="at least 3 rows"):
        nn.MLP(2, early_stopping=nn.EarlyStopping()).fit(X[:2], y[:2])


@pytest.mark.parametrize(
    "work",
    [
        lambda: nn.MLP(2).fit(X, y),
        lambda: nn.Committee(nn.Ridge(), 3).fit(X, y),
        lambda: nn.cross_validate(nn.Ridge(), X, y, nn.k_fold(60, 3)),
    ],
)
def test_only_long_runs_show_progress(work, monkeypatch, capsys):
    monkeypatch.delenv(progress.SWITCH)
    monkeypatch.setattr(progress, "DELAY", 1e9)
    work()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "DELAY", 0)
    work()
    shown = capsys.readouterr().err
    assert shown.count("%") >= 2 and shown.endswith("100%\n")
