import itertools
import re

import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses, solution, verdict
from nnchapter.stopping import History

COUNTING = """
def steps_left(validation, patience):
    lowest, left = float("inf"), patience
    for error in validation:
        if error < lowest:
            lowest, left = error, patience
        else:
            left -= 1
    return left
"""
LOOPING = """
def train_and_stop(X, y, X_val, y_val, alpha, patience, max_steps):
    path, errors = [np.zeros(len(X.T))], [sum(y_val**2)]
    while len(path) <= max_steps and steps_left(errors, patience) > 0:
        path.append(path[-1] + alpha * (y - X @ path[-1]) @ X)
        errors.append(sum((y_val - X_val @ path[-1]) ** 2))
    return list(path[np.argmin(errors)]), len(path) - 1
"""


def test_patience():
    assert_diagnoses(
        "early-stopping",
        "ex-early-stopping-patience",
        other=COUNTING,
        wrong={
            "too soon": ("len(validation) - 1", "len(validation)"),
            "too long": ("- now", "- now + 1"),
            "a tie": COUNTING.replace("<", "<="),
            "step 0. The": ("np.argmin(validation)", "1 + np.argmin(validation[1:])"),
            "the one before": COUNTING.replace("left -= 1", "lowest, left = error, left - 1"),
            "back to 0": COUNTING.replace("lowest, left = error, patience", "lowest = error"),
            "Subtract it": ("best + patience - now", "now - best"),
        },
    )


def test_pq():
    assert_diagnoses(
        "early-stopping",
        "ex-early-stopping-pq",
        other="""
def stop_by_pq(training, validation, k, threshold):
    GL = 100 * validation / np.minimum.accumulate(validation) - 100
    for t in range(1, len(GL)):
        strip = list(training[: t + 1])[-k:]
        if t % k == 0 and GL[t] > threshold * 1000 * (sum(strip) / (k * min(strip)) - 1):
            break
    return [t, min(range(t + 1), key=lambda step: validation[step])]
""",
        wrong={
            "at every step": ("len(validation), k)", "len(validation))"),
            "in the future": ("validation[: tau + 1]", "validation"),
            "k + 1 errors": ("tau - k + 1", "tau - k"),
            "one step early": ("tau - k + 1 : tau + 1", "tau - k : tau"),
            "on the validation errors": ("= training[", "= validation["),
            "ten times": ("1000", "100"),
            "only equals": ("> threshold", ">= threshold"),
            "kept the last": ("np.argmin(validation[: end + 1])", "end"),
            "can be the best": ("validation[: end + 1]", "validation[:end]"),
            "ended before it": ("validation[: end + 1]", "validation"),
        },
    )


def test_loop():
    book = solution("early-stopping", "ex-early-stopping-loop")
    assert_diagnoses(
        "early-stopping",
        "ex-early-stopping-loop",
        other=LOOPING,
        wrong={
            "watched the training error": ("X_val @ w - y_val", "X @ w - y"),
            "last weights in place of the best": ("return kept", "return w"),
            "without a copy": ("w.copy()", "w"),
            "the array itself": ("w.copy(), E_val", "w, E_val"),
            "need a copy too": ("w.copy(), np.mean", "w, np.mean"),
            "step limit": book.replace("return kept", "return w").replace(
                "break", "return kept, step"
            ),
            "left out step 0": ("np.mean((X_val @ w - y_val) ** 2), 0", "np.inf, 0"),
            "a tie": ("E_val < lowest", "E_val <= lowest"),
            "too long": (">= patience", "> patience"),
            "spent waiting": ("return kept, step", "return kept, best_step"),
            "averaged": ("alpha * X.T", "alpha / len(X) * X.T"),
        },
    )


def test_a_loop_that_makes_new_arrays_needs_no_copy_but_must_restart_its_count():
    label = "ex-early-stopping-loop"
    fresh = solution("early-stopping", label).replace("w -=", "w = w -").replace(".copy()", "")
    assert verdict("early-stopping", label, fresh)
    assert not verdict(
        "early-stopping", label, fresh.replace("E_val, step", "E_val, best_step + 1")
    )


def test_four_rules_by_hand(page):
    errors = np.array([90, 60, 50, 52, 54, 40, 45, 41, 46, 48, 47])
    page.says(f"| Error | {' | '.join(map(str, errors))} |")
    for name, rule in {
        "Patience 2": nn.EarlyStopping(2),
        "Patience 3": nn.EarlyStopping(3),
        "GL": nn.EarlyStopping(rule="GL", threshold=10, strip=2),
        "UP": nn.EarlyStopping(rule="UP", threshold=2, strip=2),
    }.items():
        end, kept = rule.replay(History(errors, errors))
        page.says(f"**{name}** ends at step {end} and keeps step {kept}.")
    for tau in (4, 6):
        now, best = errors[tau], errors[:tau].min()
        page.says(rf"$100\,({now}/{best} - 1) = {100 * (now / best - 1):g}$")
    page.says("the errors {}, {}, {}, {} and {}:".format(*errors[2::2]))


def test_network():
    book = solution("early-stopping", "ex-early-stopping-network")
    assert_diagnoses(
        "early-stopping",
        "ex-early-stopping-network",
        other="""
def train_with_stopping(x, y, M, alpha, steps, seed, x_val, y_val, patience):
    nets = [train(x, y, M, alpha, step, seed) for step in range(steps + 1)]
    return nets[stop([sum((predict(net, x_val) - y_val) ** 2) for net in nets], patience)[1]]
""",
        wrong={
            "You never stop": "train_with_stopping = lambda *given: train(*given[:6])",
            "and not the best": ("return kept", "return net"),
            "step limit ends": ("break\n    return kept", "return kept\n    return net"),
            "use -=": re.sub(r"(\w+) = \1 - ", r"\1 -= ", book),
            "last biases": ("return kept", "return kept[0], b, kept[2], b0"),
            "not the training error": ("x_val) - y_val", "x) - y"),
            "left out step 0": ("np.mean((predict(kept, x_val) - y_val) ** 2)", "np.inf"),
            "one step too long": (">= patience", "> patience"),
            "always run": ("break", "pass"),
            "failed to improve": ("E_val, 0", "E_val, waited - 1"),
        },
    )


def test_the_luck_of_the_lowest(page):
    reports = {
        m: np.mean([min(coins) for coins in itertools.product([0.015, 0.025], repeat=m)])
        for m in (1, 2, 10)
    }
    assert reports == pytest.approx({m: 0.015 + 0.01 * 2**-m for m in reports})
    page.says("{:.4g} for one step, {:.4g} for two, and {:.4g} for ten".format(*reports.values()))
    assert reports[10] / 0.02 == pytest.approx(0.75, abs=0.001)


@pytest.mark.parametrize("seed", range(5))
def test_starting_somewhere_else(seed):
    rng = np.random.default_rng(seed)
    X, (start, best) = rng.normal(size=(3, 4)), rng.normal(size=(2, 4))
    H, tau = X.T @ X, 7
    lam, U = np.linalg.eigh(H)  # with three rows, the first eigenvalue is 0
    alpha, w = 1 / lam[-1], start
    for _ in range(tau):
        w = w - alpha * H @ (w - best)
    journey, gamma = (best - start) @ U, 1 / (alpha * tau)
    assert (w - start) @ U == pytest.approx((1 - (1 - alpha * lam) ** tau) * journey)
    anchored, decayed = (
        np.linalg.solve(H + gamma * np.eye(4), H @ best + gamma * anchor) for anchor in (start, 0)
    )
    assert (anchored - start) @ U == pytest.approx(lam / (lam + gamma) * journey)
    assert [w @ U[:, 0], decayed @ U[:, 0]] == pytest.approx([start @ U[:, 0], 0])


def test_the_quiz(page):
    end, kept = page.stop(abs(np.arange(100) - 37), 10)
    page.says(f"ends a run at step {end}", f"Those of step {kept}, ten before :")

    same = []
    for seed in range(20):
        held_out = nn.datasets.noisy_sine(seed=100 + seed)
        run = page.network(200).fit(*nn.datasets.noisy_sine(seed=seed), validation=held_out)
        errors = run.history_.validation
        hasty, patient = (page.stop(errors, patience)[1] for patience in (10, 50))
        assert errors[patient] <= errors[hasty]
        same.append(hasty == patient)
    assert np.mean(same) >= 0.25

    full, half = (1 - (1 - alpha * 0.01) ** 100 for alpha in (0.01, 0.005))
    assert half / full == pytest.approx(0.5, abs=0.01)
