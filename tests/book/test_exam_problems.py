"""Each problem is solved again by another route, from the numbers that the reader is shown."""

import functools
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

import nnchapter as nn
import pages
from booksite.exam import curves, honesty, judging, patterns, training
from booksite.exam.paper import PROBLEMS, as_data
from booksite.exam.problem import Choice, Number, Unfit, variants
from nnchapter.course.study.ranges import mean_and_standard_error

drawn = functools.cache(variants)
every_problem = pytest.mark.parametrize("pose", PROBLEMS, ids=lambda pose: pose.__name__)
NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"


def text(problem):
    return " ".join(problem.asked())


def after(problem, phrase, count=1):
    """The first number, or numbers, that the reader sees after a phrase."""
    found = [float(n) for n in re.findall(NUMBER, text(problem).split(phrase, 1)[1])[:count]]
    return found[0] if count == 1 else np.array(found)


def cells(problem):
    rows = [line for line in problem.statement.splitlines() if "|" in line][2:]
    return np.array([re.findall(NUMBER, row) for row in rows], float)


def answers(problem):
    return [part.answer for part in problem.parts]


def chosen(part):
    return part.options[part.answer]


def columns(N, covariance):
    """Centred rows whose sample covariance is exactly this."""
    noise = np.random.default_rng(0).normal(size=(int(N), len(covariance)))
    return PCA(whiten=True).fit_transform(noise) @ np.linalg.cholesky(covariance).T


def descend(X, y, w, alpha, steps, gamma=0):
    for _ in range(int(steps)):
        w = w - alpha * (X.T @ (X @ w - y) + gamma * w)
    return w


def test_one_presentation():
    for problem in drawn(patterns.one_presentation):
        *t, x = (np.array([*bits], int) for bits in re.findall(r"`(\d+)`", problem.statement))
        network = nn.ART1(1)
        for template in sorted(t, key=sum):  # small first, so that none wears another down
            network.present(template)
        assert len(network.templates_) == 3
        step = network.set_params(vigilance=after(problem, r"\rho =")).present(x)
        winner = [*map(tuple, step.templates), None][step.category]
        assert problem.parts[0].answer == [*map(tuple, t), None].index(winner)
        # The longest life: a category is born full, and loses one pixel at a time.
        to_come = after(problem, "max} =") - len(network.templates_)
        assert problem.parts[1].answer == sum(network.templates_.sum(axis=1) - 1) + 8 * to_come


def test_overlap_or_mean():
    rng = np.random.default_rng(0)
    for problem in drawn(patterns.overlap_or_mean):
        p, n = after(problem, "$p ="), int(after(problem, "$n ="))
        left = 1 - np.bincount(rng.geometric(p, 1_000_000)).cumsum()[1:] / 1_000_000  # first flips
        assert problem.parts[0].answer == np.sum(left >= after(problem, "at least"))
        means = rng.binomial(n, 1 - p, 400_000) / n
        assert problem.parts[1].answer == pytest.approx(np.mean((means - 1) ** 2), rel=0.015)


def test_two_columns():
    def results(X, standardise):
        X = nn.Standardizer().fit_transform(X) if standardise else X
        pca = PCA(1).fit(X)
        error = 0.5 * np.sum((X - pca.inverse_transform(pca.transform(X))) ** 2)
        return np.array([error, *pca.explained_variance_ratio_])

    for problem in drawn(patterns.two_columns):
        r, scales = after(problem, "$r ="), after(problem, "deviations of", 2)
        X = columns(after(problem, "$N ="), [[1, r], [r, 1]]) * scales
        assert problem.parts[0].answer == pytest.approx(results(X, True)[0])
        edits = {"too short": np.add(X, [5, 0]), "both columns to": X * 10, "alone": X * [10, 1]}
        (edited,) = (table for words, table in edits.items() if words in text(problem))
        always = "always standardises" in text(problem)
        changed = tuple(~np.isclose(results(X, always), results(edited, always)))
        said = {(0, 0): "Neither changes", (1, 0): "Only the error changes", (1, 1): "Both change"}
        assert chosen(problem.parts[1]) == said[changed]


def test_slow_weight():
    for problem in drawn(training.slow_weight):
        X = columns(after(problem, "$N ="), np.diag(after(problem, "deviations are", 2) ** 2))
        y, limit = X.sum(axis=1), 2 / np.linalg.eigvalsh(X.T @ X).max()
        reached = descend(X, y, np.zeros(2), limit / 2, after(problem, r"\tau ="))[1]
        assert problem.parts[0].answer == pytest.approx(reached)
        # Least squares on all four thinned tables, each weighted by its probability.
        p, masks = after(problem, "$p ="), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
        chances = np.where(masks, 1 - p, p).prod(axis=1).repeat(len(y))
        thinned = np.vstack([X * mask / (1 - p) for mask in masks])
        dropout = Ridge(0, fit_intercept=False).fit(thinned, np.tile(y, 4), chances).coef_[1]
        assert Ridge(problem.parts[1].answer).fit(X, y).coef_[1] == pytest.approx(dropout)


def test_one_gradient():
    for problem in drawn(training.one_gradient):
        names = ["$w =", "$b =", "$v =", "$b_0 =", "$x =", "$y =", r"\gamma ="]
        w, b, v, b0, x, y, gamma = (after(problem, name) for name in names)
        # A complex step gives a derivative with no subtraction.
        w, b = w + np.array([0, 1e-9j]), b + np.array([1e-9j, 0])
        p = 1 / (1 + np.exp(-v * np.tanh(w * x + b) - b0))
        error = -np.log(p if y else 1 - p) + gamma / 2 * (w**2 + v**2)
        assert answers(problem) == pytest.approx(error.imag / 1e-9)


def test_more_members():
    rng = np.random.default_rng(0)
    noise, shared, *private = rng.normal(size=(7, 300_000))
    for problem in drawn(training.more_members):
        L, sigma = int(after(problem, "$L =")), after(problem, r"\sigma =")
        own = np.array(private[:L])
        own *= np.sqrt(after(problem, "inputs is") / own.var(axis=0).mean())
        common = shared * np.sqrt(after(problem, "error of") - sigma**2 - np.mean(own**2))
        excess = np.mean((common + own.mean(axis=0)) ** 2)
        limit = np.mean((common - sigma * noise) ** 2)
        assert answers(problem) == pytest.approx([excess, limit], rel=0.015)


def test_stopped_classifiers():
    for problem in drawn(training.stopped_classifiers):
        entropy, patience = cells(problem)[:, 1], int(after(problem, "patience of"))
        kept = next(i for i in range(10) if entropy[: i + patience + 1].argmin() == i)
        p = after(problem, "the probabilities", 3).mean()
        loss = log_loss([after(problem, "$y =")], [p], labels=[0, 1])
        assert answers(problem) == pytest.approx([kept, loss])


def test_more_weights_than_rows():
    for problem in drawn(training.more_weights_than_rows):
        Z, y = after(problem, "$z =", 2)[None], after(problem, "$y =")
        start, new = after(problem, "$v =", 2), after(problem, "new row", 2)
        ends = [descend(Z, y, start, 0.02, 1000, gamma) for gamma in (0, after(problem, "gamma ="))]
        assert answers(problem) == pytest.approx(np.array(ends) @ new)


def test_without_refitting():
    for problem in drawn(judging.without_refitting):
        N, gamma = int(after(problem, "$N =")), after(problem, r"\gamma =")
        X = columns(N, np.diag(after(problem, "the variances", 3)))
        leverages = np.diag(Ridge(gamma).fit(X, np.eye(N)).predict(X))
        optimism = 2 * after(problem, r"\sigma^2 =") * leverages.mean()
        assert problem.parts[0].answer == pytest.approx(after(problem, "train} =") + optimism)

        # Any linear fit with this leverage and this error will do. Here the other rows say `rest`.
        (y, f), (pull, rise) = after(problem, "the target", 2), after(problem, "raised by", 2)
        rest = y + problem.parts[1].answer
        weights = [rise, pull - rise]
        assert np.average([y, rest], weights=weights) == pytest.approx(f)
        assert np.average([y + pull, rest], weights=weights) == pytest.approx(f + rise)


def test_two_sizes():
    for problem in drawn(judging.two_sizes):
        d, N = int(after(problem, "$d =")), int(after(problem, "$N ="))
        sizes, errors = after(problem, "The one with", 4).reshape(2, 2).T
        X = np.random.default_rng(0).normal(size=(9, d))
        P = [nn.MLP(int(M), max_steps=1).fit(X, X[:, 0]).n_parameters_ for M in sizes]
        variance = problem.parts[0].answer
        assert variance * (1 - P[1] / N) == pytest.approx(errors[1])
        larger = tuple(
            score(errors[1], P[1], N, variance) < score(errors[0], P[0], N, variance)
            for score in (nn.additive_aic, nn.additive_bic)
        )
        said = {
            (0, 0): "Both choose the sm",
            (1, 0): "AIC chooses the la",
            (1, 1): "Both choose the la",
        }
        assert chosen(problem.parts[1]).startswith(said[larger])


def test_costly_mistakes():
    for problem in drawn(judging.costly_mistakes):
        (p, counts), (alarm, miss) = cells(problem).T, after(problem, "good part costs", 2)
        faulty, good = counts * p, counts * (1 - p)
        cheapest = np.minimum(good * alarm, faulty * miss).sum()
        y = np.repeat([1, 0], np.round([faulty.sum(), good.sum()]).astype(int))
        baseline = log_loss(y, np.full(len(y), y.mean()))
        assert answers(problem) == pytest.approx([cheapest, baseline], rel=0.01)


def test_is_it_better():
    for problem in drawn(judging.is_it_better):
        _, ridge, network = cells(problem).T
        visits = np.full(5, after(problem, "has met, with"))
        gain, error = mean_and_standard_error((ridge - network) * visits, visits)
        assert problem.parts[0].answer == pytest.approx(error)
        said = "The network" if gain > 2 * error else "Ridge" if gain < -2 * error else "The gap"
        assert chosen(problem.parts[1]).startswith(said)


def test_the_curves_are_those_of_descent_and_the_named_cure_works():
    for problem in drawn(curves.two_runs):
        for run, part in zip(problem.picture.args[0], problem.parts, strict=True):
            Z, y = run.data()
            Z_train, y_train = Z[: run.rows], y[: run.rows]
            alpha = run.speed / np.linalg.eigvalsh(Z_train.T @ Z_train).max()
            squares = (Z @ descend(Z_train, y_train, np.zeros(run.waves), alpha, 100) - y) ** 2
            by_steps = [squares[: run.rows].mean(), squares[run.rows :].mean()]
            assert np.ravel(run.errors(np.array([100]))) == pytest.approx(by_steps)

            old, new = run.errors()
            cures = {
                "stop earlier": new.min(),
                "more flexible": replace(run, waves=run.waves + 5).errors()[1][-1],
                "lower the": replace(run, speed=run.speed / 2).errors(2 * curves.STEPS)[1][-1],
                "more steps": run.errors(np.array([100_000]))[1][0],
            }
            working = [name for name, error in cures.items() if error < 0.7 * new[-1]]
            if old[-1] > old[0]:  # stopping hides a divergence, but does not cure it
                working.remove("stop earlier")
            assert len(working) == ("healthy" not in chosen(part))
            assert all(name in chosen(part) for name in working)


def run_script(lines, table):
    """What is known after each line: the training rows as they then are, and the weights."""
    names, states = {"np": np, "nn": nn, "print": lambda error: None, **table}, []
    for line in lines:
        exec(line.replace("MLP(10,", "MLP(10, max_steps=30,"), names)
        fitted = names["net"].history_.validation if "validation=" in line else []
        states.append(np.append(names["X"][names.get("train", [])], fitted))
    return names, states


def test_the_scripts_run_and_leak_where_they_are_said_to():
    rng = np.random.default_rng(0)
    for problem in drawn(honesty.find_the_leak):
        lines = [line.strip() for line in problem.statement.split("```")[1].splitlines()[1:-1]]
        late, early = ["meals", "bill"], ["age", "weight", "pulse", "fever", "deposit"]
        table = {name: rng.uniform(1, 9, 200) for name in [*early, *late, "y"]}
        table["patient"] = np.arange(200) // (4 if "four stays" in problem.statement else 1)
        names, states = run_script(lines, table)
        train, test = names["train"], names["test"]

        leaks = [1] if any(name in lines[0] for name in late) else []
        leaks += [2] if np.intersect1d(table["patient"][train], table["patient"][test]).size else []
        other = {name: column.copy() for name, column in table.items()}
        for name in [*early, *late, "y"]:
            other[name][test] = rng.uniform(1, 9, len(test)) ** 3
        other_names, other_states = run_script(lines, other)
        pairs = enumerate(zip(states, other_states, strict=True), start=1)
        leaks += [n for n, (a, b) in pairs if a.shape != b.shape or not np.allclose(a, b)][:1]
        assert ([f"Line {n}" for n in leaks] or ["None"]) == [chosen(problem.parts[0])]
        if not leaks:  # nor may a reader find one from the rows that choose the step
            for name in early:
                other[name][names["watch"]] **= 3
            learned = [each["X"][names["learn"]] for each in (names, run_script(lines, other)[0])]
            assert np.allclose(*learned)
        # No later line undoes the leak: it reaches the training itself.
        first_steps = [each["net"].history_.validation[:4] for each in (names, other_names)]
        assert np.allclose(*first_steps) == (max(leaks, default=0) <= 2)


def test_the_folds_to_trust_are_nearest_to_the_error_in_use():
    """Simulated shops, each with a level of its own, in a market that drifts."""
    rng = np.random.default_rng(0)
    shop, day = (a.ravel() for a in np.mgrid[:40, :70])
    known = np.flatnonzero((shop < 20) & (day < 60) & (rng.random(len(day)) < 0.9))
    others = np.setdiff1d(np.arange(len(day)), known)
    uses = {
        r"days of those two years": others[(shop[others] < 20) & (day[others] < 60)],
        r"other shops|ten more": np.flatnonzero((shop >= 20) & (day < 60)),
        r"next month": np.flatnonzero((shop < 20) & (day >= 60)),
    }
    y = 8 * np.sin(shop) + 0.3 * day + rng.normal(0, 0.5, len(day))

    def error(train, test):
        """Recall the level of the nearest known day, and the shop's own offset if it is known."""
        of_day = np.bincount(day[train], y[train], 70) / np.bincount(day[train], None, 70).clip(1)
        seen = np.unique(day[train])
        level = np.interp(day, seen, of_day[seen])
        offset = np.bincount(shop[train], (y - level)[train], 40)
        offset /= np.bincount(shop[train], None, 40).clip(1)
        return np.mean((level + offset[shop] - y)[test] ** 2)

    ways = {"Shuffled": {}, "Whole": {"groups": shop[known]}, "Folds": {"times": day[known]}}
    estimates = {
        name: np.mean([error(known[a], known[b]) for a, b in nn.k_fold(len(known), 5, **way)])
        for name, way in ways.items()
    }
    for problem in drawn(honesty.which_estimate):
        folds, sets = problem.parts
        (rows,) = (rows for words, rows in uses.items() if re.search(words, folds.question))
        nearest = min(estimates, key=lambda name: abs(np.log(estimates[name] / error(known, rows))))
        assert chosen(folds).startswith(nearest)
        choosing = "watched|best was kept|pick|dropped|redesign"
        histories = re.findall(r"Set (\d): (.*)", problem.statement)
        clean = [f"On set {n}" for n, history in histories if not re.search(choosing, history)]
        assert (clean or ["On none"]) == [chosen(sets)]


@every_problem
def test_no_reply_fits_both_the_answer_and_a_mistake_or_two_mistakes(pose):
    for part in (part for problem in drawn(pose) for part in as_data(problem)["parts"]):
        values = [part["answer"], *(value for value, _ in part["mistakes"])]
        for a, b in combinations(values, 2):
            assert abs(a - b) > part["tolerance"] * (abs(a) + abs(b))


def test_numbers_that_would_hide_a_mistake_are_refused():
    with pytest.raises(Unfit):
        Number("How much?", 1, [], {"Nearly.": 1.03})


@every_problem
def test_the_answers_vary_and_every_option_is_right_as_often_as_another(pose):
    sat = drawn(pose)[:-1]
    assert len({as_data(problem)["id"] for problem in drawn(pose)}) == 13
    for parts in zip(*(problem.parts for problem in sat), strict=True):
        counts = Counter(part.answer for part in parts)
        if isinstance(parts[0], Choice):
            assert all(part.options == parts[0].options for part in parts)
            assert len(counts) == len(parts[0].options)
            assert max(counts.values()) - min(counts.values()) <= 1
        else:
            assert len(counts) >= (4 if parts[0].kind == "whole" else 12)


def test_each_problem_needs_two_chapters_and_every_paper_needs_them_all():
    always = set()
    for pose in PROBLEMS:
        needs = [
            {name.partition("#")[0] for part in problem.parts for name in part.reread}
            for problem in drawn(pose)
        ]
        assert min(map(len, needs)) >= 2, pose.__name__
        always |= set.intersection(*needs)
    assert always == set(pages.CHAPTERS)


@every_problem
def test_a_solution_reaches_its_answers_and_no_markup_is_left(pose):
    for variant in map(as_data, drawn(pose)):
        assert not re.search(r"\$|\*\*\(|\| ---|np\.(float|int)", str(variant))
        for part in variant["parts"]:
            assert "options" in part or part["shown"].replace("−", "-") in variant["solution"]
