import re
import time
from collections import Counter

import numpy as np
import pytest

import nnchapter as nn
from nnchapter.course import study
from nnchapter.figures.style import Figure
from nnchapter.live.names import names_in
from own_table import CHOICE, OFFER, PageOn, days, inputs, normal, run_on, write
from pages import code_cells

CARS, PENGUINS = nn.datasets.path("cars"), nn.datasets.path("penguins")


def rms(error):
    return f"{round(np.sqrt(error), -1):.0f}"


def test_the_rows_matter_more_than_the_model(page):
    page.says("moves the error several times as far")
    for errors in [page.rivals, *(page.twelve_tests(seed) for seed in range(12, 120, 12))]:
        line, network = errors.values()
        assert (line < network).any() and (network < line).any()
        assert line.std() > 3 * np.abs(line - network).mean()
        assert np.corrcoef(line, network)[0, 1] > 0.9
    assert 9 < np.min([*page.rivals.values()]) < np.max([*page.rivals.values()]) < 17  # the axis


def test_the_table(page):
    assert len(page.table.y) + 2 == 344
    page.prints("Dropped 2 rows", "'island' has 3 categories", "'sex' is missing", "no long tail")
    page.says("of 344 penguins", f"leads, with $r = {page.r.max():.2f}$")
    leaders = [page.table.names[i] for i in page.strongest[:2]]
    assert leaders == ["flipper_length_mm", "species = Gentoo"]
    assert page.r.max() == pytest.approx(np.corrcoef(page.X[:, page.strongest[0]], page.y)[0, 1])


def test_the_components(page):
    M = nn.PCA(0.95).fit(page.Z).n_components_
    page.says(f"{M} components of the {page.Z.shape[1]} keep 95%", f"per cent at {M} components")
    assert np.count_nonzero(page.shares < 1e-12) == 3


def test_the_baselines(page):
    mean, ridge = map(rms, page.baseline_scores.errors.values())
    page.says(f"wrong by about {mean} g", f"cuts that to about {ridge} g")
    assert page.models["the mean"].predict(page.testing.X) == pytest.approx(page.y.mean())


def test_the_search(page):
    page.says(f"that is {len(page.networks) * len(page.folds)} networks")
    loose, firm = (np.sqrt([page.search.errors[M, g] for M in page.sizes]) for g in (0.01, 10))
    assert loose[2] > loose[1] > loose[0] and loose[2] > 1.1 * loose[0]
    assert firm == pytest.approx(np.sqrt(page.baseline_scores.errors["ridge"]), rel=0.03)
    by_aic, by_bic = picks(page)
    assert by_aic <= by_bic


def picks(page):
    found = re.search(r"AIC picks γ = (\S+), and BIC picks (\S+)\. AICc", page.printed)
    return float(found[1]), float(found[2])


def test_the_penguins_are_sorted_by_species(page):
    (warning,) = page.other_questions
    assert "a whole stretch of the file" in warning
    assert np.count_nonzero(np.diff(page.table.values("species"))) == 2


def test_the_verdict(page):
    page.prints("network beats the mean.", "does not beat ridge: the difference could be luck")
    page.prints("We keep ridge.")
    page.says(f"typical error of about {rms(page.losses['ridge'].mean())} g")


def test_the_importances(page):
    errors = {name: found[0] for name, found in page.importances.shuffled.items()}
    assert max(errors, key=errors.get) == "species"
    assert errors["island"] < 1.05 * page.importances.intact


def test_a_twin_shares_the_credit_and_either_can_go(page):
    def rises(correlation):
        panels = page.twins(correlation)[0].axes
        return np.array([[bar.get_width() for bar in axes.patches] for axes in panels])

    (apart, lost), (alike, spared) = rises(0), rises(1)
    assert apart[0] > 1.5 and abs(apart[1]) < 0.05 and lost[0] > 0.8
    assert alike[1] == pytest.approx(alike[0], rel=0.2) and alike[1] > 0.3
    assert abs(spared).max() < 0.02


def grouped_losses(rng):
    return (0.9**0.5 * rng.normal(size=10).repeat(20) + 0.1**0.5 * rng.normal(size=200)) ** 2


def ordered_losses(rng):
    e = rng.normal(size=200)
    for n in range(1, 200):
        e[n] = 0.9 * e[n - 1] + 0.19**0.5 * e[n]
    return e**2


def test_the_ranges_hold_the_truth_as_often_as_the_table_says(page):
    stretches = np.arange(200) * study.rows.STRETCHES // 200
    cases = {
        "Gaussian | 70": (lambda rng: page.losses_with(0, 70, rng), None),
        "Tail of 0.5 | 70": (lambda rng: page.losses_with(0.5, 70, rng), None),
        "Tail of 1 | 70": (lambda rng: page.losses_with(1, 70, rng), None),
        "Tail of 1 | 300": (lambda rng: page.losses_with(1, 300, rng), None),
        "within a group | 10 groups of 20": (grouped_losses, np.arange(200) // 20),
        "correlated 0.9 with the last | 200": (ordered_losses, stretches),
    }
    rng, too_low, too_high = np.random.default_rng(1), 0, 0
    for row, (draw, units) in cases.items():
        tests = np.array([draw(rng) for _ in range(800)])
        margins = 2 * tests.std(axis=1, ddof=1) / np.sqrt(tests.shape[1])
        found = [study.estimate(test, units, draws=400) for test in tests]
        low, high = np.array([(each.low, each.high) for each in found]).T
        rates = np.mean(abs(tests.mean(axis=1) - 1) <= margins), np.mean((low <= 1) & (high >= 1))
        stated = re.search(re.escape(row) + r" \| (\d+)% \| (\d+)%", page.text).groups()
        assert 100 * np.array(rates) == pytest.approx(np.array(stated, float), abs=5), row
        too_low, too_high = too_low + np.sum(high < 1), too_high + np.sum(low > 1)
    assert too_low > 3 * too_high


@pytest.mark.parametrize(
    ("tail", "V", "rate"), [(0, 300, 1 / 40), (0, 20, 1 / 20), (1, 70, 1 / 20)]
)
def test_how_often_luck_wins(page, tail, V, rate):
    rng, wins = np.random.default_rng(2), []
    for _ in range(1200):
        shared, *own = np.exp(tail * rng.normal(size=V)) * rng.normal(size=(3, V))
        gains = (shared + own[0] / 2) ** 2 - (shared + own[1] / 2) ** 2
        wins.append(study.estimate(gains, draws=300).low > 0)
    assert np.mean(wins) == pytest.approx(rate, rel=0.5)
    page.says("about one large test in forty, and nearer one in twenty")


def test_the_cars_end_differently():
    cars = PageOn(CARS, "mpg")
    cars.prints("network beats the mean.", "network beats ridge.", "We keep the network.")
    assert cars.table.names[cars.strongest[0]] == "weight" and len(cars.conclusion) == 1
    assert min(cars.search.errors.values()) < 0.7 * cars.baseline_scores.errors["ridge"]
    assert PageOn(CARS, "mpg", kinds={"year": "time"}).error() > 1.5 * cars.error()


def test_a_penguins_sex_is_a_class():
    page = PageOn(PENGUINS, "sex", figures=True)
    page.prints("Logistic regression beats the majority", "does not beat logistic regression")
    right = [np.mean(m.predict(page.testing.X) == page.testing.y) for m in page.models.values()]
    assert right[:2] == pytest.approx([0.5, 0.9], abs=0.05)
    shares = page.models["the majority"].predict_proba(page.X[:1])[0]
    assert shares == pytest.approx(page.sample.target_columns.mean(axis=0), abs=1e-3)
    matrix = [shown for shown in page.shown if isinstance(shown, Figure)][-2].axes[0]
    true, said = page.testing.y, page.models[page.kept].predict(page.testing.X)
    counts = [np.sum((true == a) & (said == b)) for a in np.unique(true) for b in np.unique(true)]
    assert [int(text.get_text()) for text in matrix.texts] == counts


def test_no_cell_rebinds_a_result_or_is_too_wide():
    codes = code_cells("your-data")
    assert CHOICE in codes and OFFER in codes
    assert max(len(line) for code in codes for line in code.splitlines()) <= 100
    bound = Counter(name for code in codes for name in names_in(code).writes)
    assert [name for name, count in bound.items() if count > 1] == []


def patients(seed=0):
    """The inputs tell who a patient is, and nothing of their score."""
    who = np.arange(30).repeat(6)
    X = normal(30, 3, seed=seed)[who] + 0.05 * normal(180, 3, seed=seed + 1)
    y = 50 + 9 * normal(30, seed=seed + 2)[who] + normal(180, seed=seed + 3)
    return {"Patient No": who + 1, **inputs(X.round(4)), "score": y.round(2)}


def test_whole_patients_are_held_out(tmp_path):
    page = run_on(tmp_path, patients())
    who = page.table.values("Patient No")
    assert not set(who[page.train]) & set(who[page.test])
    assert not any(set(who[page.train][a]) & set(who[page.train][b]) for a, b in page.folds)
    assert page.error() > 5 and "network beats" not in page.printed
    page.prints("for a new 'Patient No'", "only 6 different", "AIC and BIC assume independent rows")


@pytest.mark.parametrize("kind", ["number", "category"])
def test_patients_that_nobody_mentioned_get_both_figures(tmp_path, kind):
    columns, shuffled = patients(), np.random.default_rng(0).permutation(180)
    columns = {{"Patient No": "q"}.get(name, name): c[shuffled] for name, c in columns.items()}
    page = run_on(tmp_path, columns, kinds={"q": kind})
    (warning,) = page.other_questions
    known, new = map(float, re.findall(r" is (\d+\.?\d*)", warning))
    assert "For a value of 'q' that it has never met" in warning and known < 4 and new > 7
    page.prints("answer only the first")
    assert b"that it has never met" in page.download("report.html")


def sales():
    return (50 + np.cumsum(normal(200)) + 0.15 * np.arange(200) + normal(200, seed=1)).round(2)


def test_a_history_is_tested_on_its_latest_rows(tmp_path):
    shuffled = np.random.default_rng(0).permutation(200)
    columns = {"day": days(200), "promo": normal(200, seed=1), "sales": sales()}
    page = run_on(tmp_path, {name: cells[shuffled] for name, cells in columns.items()})
    assert sorted(shuffled[page.test]) == list(range(160, 200))
    when = shuffled[page.train]
    assert all(when[train].max() < when[held_out].min() for train, held_out in page.folds)
    page.prints("the latest by 'day'", "A history can drift further")


def test_a_history_that_nobody_mentioned_gets_both_figures(tmp_path):
    page = run_on(tmp_path, {"t": np.arange(200) ** 1.01, "sales": sales()})
    page.prints("drawn at random", "If the rows are a history, the second is your question")


def test_a_history_of_known_shops_says_what_a_new_shop_would_get(tmp_path):
    shop = np.tile(np.arange(10), 30)
    y = 10 * normal(10)[shop] + normal(300, seed=1)
    columns = {"day": days(30).repeat(10), "shop": np.array(list("abcdefghij"))[shop], "y": y}
    run_on(tmp_path, columns).prints(
        "the latest by 'day'", "For a value of 'shop' that it has never met"
    )


def test_parts_that_add_up_to_the_target_are_named(tmp_path):
    adults, children = np.random.default_rng(0).integers(20, 500, (2, 80))
    columns = {"wind": normal(80), "adults": adults, "children": children, "all": adults + children}
    page = run_on(tmp_path, columns)
    page.prints("'adults' and 'children' together give the target away", "almost perfect")
    assert b"give the target away" in page.download("report.html")


def test_a_code_for_a_gap_is_not_data(tmp_path):
    X = np.random.default_rng(0).uniform(1, 9, (150, 2)).round(3)
    y = (0.3 * X.sum(axis=1) + 0.1 * normal(150)).round(3)
    X[::12, 0], y[5::9] = -200, -200
    page = run_on(tmp_path, inputs(X) | {"level": y})
    whole = ~np.isnan(page.testing.X).any(axis=1)
    assert np.sqrt(page.losses[page.kept][whole].mean()) == pytest.approx(0.1, abs=0.05)
    assert page.error() < 0.4


def test_no_garage_is_a_kind_of_garage(tmp_path):
    kind, area = np.arange(120) % 3, (100 + 20 * normal(120)).round(1)
    price = (area + np.array([60, 50, 0])[kind] + 3 * normal(120, seed=1)).round(1)
    garage = np.array(["Brick", "Carport", "NA"])[kind]
    assert run_on(tmp_path, {"garage": garage, "area": area, "price": price}).error() < 4.5


def test_copies_straddle_no_split_narrow_no_range_and_sway_no_criterion(tmp_path):
    X = normal(80, 4)
    columns = inputs(X) | {"y": (X[:, 0] + normal(80, seed=1)).round(3)}
    once = run_on(tmp_path, columns)
    page = run_on(tmp_path, {name: np.tile(cells, 4) for name, cells in columns.items()})
    assert not set(page.training.y) & set(page.testing.y)
    assert not any(set(page.y[train]) & set(page.y[held]) for train, held in page.folds)
    assert page.test_errors.rows[0] == once.test_errors.rows[0]
    assert picks(page) == picks(once)
    page.prints("leave out 192 copies, and N is 64")


@pytest.mark.slow
def test_noise_is_not_mistaken_for_a_pattern(tmp_path):
    X = inputs(normal(200, 4))
    pages = [run_on(tmp_path, X | {"y": normal(200, seed=s)}, figures=s == 1) for s in range(1, 5)]
    assert sum("network does not beat the mean" in page.printed for page in pages) >= 3
    assert sum("will be the same" in page.conclusion[-1] for page in pages) >= 3
    assert not any(page.giveaways or page.other_questions for page in pages)


def test_a_linear_target_needs_no_network(tmp_path):
    X = normal(200, 3)
    page = run_on(tmp_path, inputs(X) | {"y": X @ [1, 2, 3] + 0.3 * normal(200, seed=1)})
    page.prints("Ridge beats the mean.", "does not beat ridge", "keep ridge")
    new = {"x0": 1, "x1": 1, "x2": -1}
    for rows in (new, [new, new], write(tmp_path, {k: [v] for k, v in new.items()}, "new.csv")):
        grid = study.predictions(page.everything, page.final, page.table.encode(rows), 0.09)
        assert float(grid.rows[-1][1]) == pytest.approx(0, abs=0.15)


def test_the_logarithm_goes_all_the_way_to_the_saved_model(tmp_path):
    X = normal(200, 2)
    price = np.exp(12 + X[:, 0] + 0.2 * normal(200, seed=1)).round()
    page = run_on(tmp_path, inputs(X) | {"price": price}, logarithm=True, figures=True)
    assert page.error() == pytest.approx(0.2, abs=0.05)
    page.prints("RMS error of the logarithm", "out by a factor of 1.2")
    assert not re.search(r"\de[-+]\d", page.printed)
    (tmp_path / "model.npz").write_bytes(page.download("model.npz"))
    (predicted,) = nn.load(tmp_path / "model.npz").predict(page.table.example)
    assert predicted == pytest.approx(np.exp(12 + X[0, 0]), rel=0.1)
    page.prints(f"{predicted:,.0f}")


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("classes", [False, True])
def test_ten_rows(tmp_path, history, classes):
    y = np.array(["no", "yes"])[np.arange(10) // 3 % 2] if classes else 2 * np.arange(10)
    x = {"day": days(10)} if history else {"x": np.arange(10) ** 1.01}
    run_on(tmp_path, x | {"y": y}, figures=history == classes).prints("too few to tell", "no range")


def test_a_history_with_almost_no_early_rows_says_that_it_is_not_tested_as_one(tmp_path):
    columns = {"t": np.r_[0:4, np.arange(56) % 3 + 4], "x": normal(60), "y": normal(60, seed=1)}
    run_on(tmp_path, columns, kinds={"t": "time"}).prints("drawn at random", "'t' has too few")


def test_more_inputs_than_rows(tmp_path):
    X = normal(30, 100)
    run_on(tmp_path, inputs(X) | {"y": X[:, 0]}).prints("Inputs: 100", "'x0' gives the target away")


@pytest.mark.parametrize("row", [0, 1, 2])
def test_an_input_that_varies_in_one_row_only(tmp_path, row):
    page = run_on(tmp_path, {"x": np.eye(12)[row], "y": normal(12)}, figures=row == 0)
    assert "PCA, then decay" not in page.recipes


def test_a_class_that_a_fold_has_never_seen(tmp_path):
    X = normal(150, 2)
    y = np.where(X[:, 0] + 0.5 * normal(150, seed=1) > 0, "high", "low")
    y[7] = "odd"
    page = run_on(tmp_path, inputs(X) | {"y": y})
    page.prints("no row of 'odd' to learn from", "under 5 rows of 'odd'")
    assert page.kept != "the majority"


def test_a_class_that_appears_only_in_the_latest_rows(tmp_path):
    y = np.array(["a"] * 30 + ["a", "b"] * 30 + ["new"] * 10)
    page = run_on(tmp_path, {"day": days(100), "x": normal(100), "y": y})
    page.prints("No training row was 'new'")


def test_a_test_with_hardly_any_of_the_rare_class_settles_nothing(tmp_path):
    X = normal(200, 2)
    page = run_on(tmp_path, inputs(X) | {"y": 1 * (X[:, 0] + 0.3 * normal(200, seed=1) > 1.7)})
    page.prints("outside its commonest class, too few to tell")
    assert " beats " not in page.printed


def test_the_test_rows_change_no_choice(tmp_path):
    X, y = inputs(normal(60, 2)), normal(60, seed=1)
    before = run_on(tmp_path, X | {"y": y})
    y[before.test] += 50
    after = run_on(tmp_path, X | {"y": y})
    assert before.search.errors == after.search.errors and before.kept == after.kept
    networks = [page.models["the network"].predict(page.X) for page in (before, after)]
    assert np.array_equal(*networks)


def test_the_test_does_not_overrule_folds_that_saw_every_row(tmp_path):
    # Only the test rows and one fold show the interaction. One gain in five is never clear.
    train, test = nn.holdout(200, 0.2)[0]
    folds = nn.k_fold(160, 5)
    X = normal(200, 3) * [1, 0, 0]
    for rows in (test, train[folds[0][1]]):
        X[rows, 1:] = np.resize([[1, 1], [1, -1], [-1, 1], [-1, -1]], (len(rows), 2))
    y = X[:, 0] + 2 * X[:, 1] * X[:, 2] + 0.1 * normal(200, seed=1)
    page = run_on(tmp_path, inputs(X) | {"y": y})
    assert page.kept == page.choice == "ridge"
    page.prints(
        "The network beats ridge", "The test favours the network, but the folds chose ridge"
    )


def test_the_test_may_overrule_folds_that_saw_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(study.rows, "WIDE", 1)  # so that a table this small is sampled
    X = normal(1500, 25)
    y = X.sum(axis=1) / 2 + 0.5 * X[:, 1] * X[:, 2] + 0.3 * normal(1500, seed=1)
    page = run_on(tmp_path, inputs(X) | {"y": y})
    assert (page.choice, page.kept) == ("ridge", "the network")
    page.prints("uses a random 200 of 1,200 rows", "The test has helped to choose")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("classes", [False, True])
def test_names_stay_text(tmp_path, classes):
    names = ["<script> $\\oops$ 体重", "Очень длинное название столбца " * 5 + "!", "$ per $1k <b>"]
    y = np.array([f"<b>$\\no{k}$ " + "é" * 30 for k in np.arange(60) % 12])
    cells = [*normal(2, 60), y if classes else normal(60, seed=1)]
    page = run_on(tmp_path, dict(zip(names, cells, strict=True)), figures=True)
    page.prints(*names)
    label = next(shown for shown in page.shown if isinstance(shown, Figure)).axes[0].yaxis.label
    assert label.get_text() == names[-1] and not label.get_parse_math()
    report = page.download("report.html").decode()
    assert "&lt;script&gt; $\\oops$ 体重" in report and not re.search("<script|<b>", report)


@pytest.mark.slow
def test_a_large_table_is_sampled_and_quick(tmp_path):
    X = normal(100_000, 80)
    y = X[:, 0] * X[:, 1] + X[:, 2] + 0.3 * normal(100_000, seed=1)
    path = write(tmp_path, inputs(X) | {"y": y.round(4)})
    start = time.process_time()
    page = PageOn(path, "y", figures=True)
    assert time.process_time() - start < 30
    page.prints("a random 2,500 of 80,000 rows", "network beats ridge.", "We keep the network")
    assert set(list(page.importances.shuffled)[:3]) == {"x0", "x1", "x2"}


def test_ranges_that_miss_lie_below_the_truth(page):
    def misses(tail, V):
        rng = np.random.default_rng(5)
        losses = np.array([page.losses_with(tail, V, rng) for _ in range(2000)])
        t = (losses.mean(axis=1) - 1) / losses.std(axis=1, ddof=1) * np.sqrt(V)
        return np.mean(t < -2), np.mean(t > 2)

    below, above = np.transpose([misses(tail, 70) for tail in (0, 0.5, 1)])
    assert (above < below / 5).all() and (np.diff(below) > 0).all()
    assert misses(1, 150)[0] > 0.7 * below[-1]
