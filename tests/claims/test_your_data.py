import csv
from collections import Counter
from unittest.mock import Mock

import jupytext
import numpy as np
import pytest

import nnchapter as nn
from nnchapter.figures.style import Figure
from nnchapter.live.names import names_in
from pages import Page, source

CHOICE = 'path, target = pick_table(nn.datasets.path("penguins"), "body_mass_g")'


class PageOn(Page):
    """The page, with only the cell that names the file changed.

    Its figures take longer than its models, so further tables of one kind can go without them.
    """

    def __init__(self, path, target, figures=True):
        self.stand_ins = {} if figures else {"draw": Mock()}
        self.first_cell = f"path, target = {str(path)!r}, {target!r}"
        super().__init__("your-data")
        assert self.path == str(path)

    def _run(self, code, name):
        self.variables |= self.stand_ins
        return super()._run(self.first_cell if code == CHOICE else code, name)


def rms(error):
    return f"{round(np.sqrt(error), -1):.0f}"


def test_the_table(page):
    assert len(page.table.y) + 2 == 344
    page.prints("Dropped 2 rows", "'island' has 3 categories", "'sex' is missing")
    page.says("of 344 penguins", f"leads, with $r = {page.r.max():.2f}$")
    assert [page.table.names[i] for i in page.strongest[:2]] == [
        "flipper_length_mm",
        "species = Gentoo",
    ]
    flipper = page.X[:, page.strongest[0]]
    assert page.r.max() == pytest.approx(np.corrcoef(flipper, page.y)[0, 1])


def test_the_components(page):
    M = nn.PCA(0.95).fit(page.Z).n_components_
    page.says(f"{M} components of the {page.d} keep 95%", f"95 per cent at {M} components")
    assert np.count_nonzero(page.shares < 1e-12) == 2


def test_the_baselines(page):
    mean, ridge = map(rms, page.baseline_scores.errors.values())
    page.says(f"wrong by about {mean} g", f"cuts that to about {ridge} g")


def test_the_search(page):
    page.says(f"that is {len(page.networks) * len(page.folds)} networks")
    loose, firm = (np.sqrt([page.search.errors[M, g] for M in page.sizes]) for g in (0.01, 10))
    assert loose[2] > loose[1] > loose[0] and loose[2] > 1.1 * loose[0]
    assert firm == pytest.approx(np.sqrt(page.baseline_scores.errors["ridge"]), rel=0.03)
    assert page.by_aic <= page.by_bic


def test_the_verdict(page):
    page.prints(
        "beats the mean.",
        "does not beat ridge: the difference could be luck",
        "keep ridge",
        "by ridge",
    )
    page.says(f"typical error of about {rms(page.squares['ridge'].mean())} g")


def test_with_no_copies_the_margin_is_two_standard_errors(page):
    differences = page.squares["ridge"] - page.squares["the network"]
    expected = differences.mean(), 2 * differences.std(ddof=1) / np.sqrt(len(differences))
    assert page.mean_and_margin(differences) == pytest.approx(expected)


def test_the_cars_end_differently():
    cars = PageOn(nn.datasets.path("cars"), "mpg", figures=False)
    cars.prints("Left out 'name'", "beats the mean.", "beats ridge.", "keep the network")
    assert "overruled" not in cars.printed and "under 1%" not in cars.printed
    assert cars.table.names[cars.strongest[0]] == "weight"
    assert min(cars.search.errors.values()) < 0.7 * cars.baseline_scores.errors["ridge"]


def test_no_cell_rebinds_a_name_or_is_too_wide():
    cells = jupytext.reads(source("your-data"), "myst").cells
    codes = [cell.source for cell in cells if cell.cell_type == "code"]
    assert codes[1:3] == [CHOICE, "table = nn.read_table(path, target=target)"]
    assert max(len(line) for code in codes for line in code.splitlines()) <= 100
    bound = Counter(name for code in codes for name in names_in(code).writes)
    assert [name for name, count in bound.items() if count > 1] == []


def run_on(folder, X, y, names=None, figures=True):
    names = names or [*(f"x{j}" for j in range(X.shape[1])), "y"]
    with (folder / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *np.column_stack([X, y]).tolist()])
    page = PageOn(folder / "table.csv", names[-1], figures)
    assert not {"nan", "inf"} & set(page.printed.replace(".", " ").split())
    assert np.isfinite(page.predict(page.table.example)).all()
    for figure in (shown for shown in page.shown if isinstance(shown, Figure)):
        figure.draw_without_rendering()
        drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
        assert max(-drawn.x0, -drawn.y0, drawn.x1 - width, drawn.y1 - height) < 0.02
    return page


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def test_noise_is_not_mistaken_for_a_pattern(tmp_path):
    pages = [
        run_on(tmp_path, normal(200, 4), normal(200, seed=seed), figures=seed == 1)
        for seed in range(1, 6)
    ]
    assert sum("does not beat the mean" in page.printed for page in pages) >= 4
    assert sum(page.kept == "the mean" for page in pages) >= 3
    assert all(page.kept != "the network" for page in pages)


def test_the_range_covers_less_on_a_small_test_set(page, monkeypatch):
    rng = np.random.default_rng(0)
    for rows, coverage in [(300, 0.95), (20, 0.89)]:
        monkeypatch.setitem(page.variables, "test_group", np.arange(rows))
        monkeypatch.setitem(page.variables, "V", rows)
        mean, margin = np.array(
            [page.mean_and_margin(e**2) for e in rng.normal(size=(3000, rows))]
        ).T
        assert np.mean(abs(mean - 1) <= margin) == pytest.approx(coverage, abs=0.025)
    assert np.sum(mean + margin < 1) > 5 * np.sum(mean - margin > 1)
    page.says("With twenty rows it is nearer 9 times in 10")


def test_luck_clears_the_margin_about_once_in_forty(page):
    results = np.array([page.mean_and_margin(row) for row in normal(4000, len(page.test))])
    assert np.mean(results[:, 0] > results[:, 1]) == pytest.approx(1 / 40, abs=0.007)
    page.says("about one large test in forty", "about 19 times in 20")


def test_a_linear_target_needs_no_network(tmp_path):
    X = normal(200, 3)
    page = run_on(tmp_path, X, X @ [1, 2, 3] + 0.3 * normal(200, seed=1))
    page.prints("beats the mean.", "does not beat ridge", "keep ridge")
    assert page.predict({"x0": 1, "x1": 1, "x2": -1}) == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("N", [10, 20])
def test_a_few_rows_of_one_input_with_no_noise(tmp_path, N):
    page = run_on(tmp_path, np.arange(N)[:, None], 2 * np.arange(N), figures=N == 10)
    page.prints("too few to tell", "almost the target itself", "keep ridge")


def test_more_inputs_than_rows(tmp_path):
    X = normal(30, 100)
    assert run_on(tmp_path, X, X[:, 0]).d == 100


@pytest.mark.parametrize("row", [0, 1, 2, 3])
def test_an_input_that_varies_in_one_row_only(tmp_path, row):
    page = run_on(tmp_path, np.eye(12)[:, [row]], normal(12), figures=row == 0)
    assert "PCA, then decay" not in page.recipes


def test_copies_never_straddle_a_split_nor_narrow_the_margin(tmp_path):
    X, y = normal(60, 3), normal(60, seed=1)
    X[normal(60, 3, seed=2) > 1] = np.nan
    page = run_on(tmp_path, np.tile(X, (3, 1)), np.tile(y, 3))
    assert not set(page.table.y[page.train]) & set(page.table.y[page.test])
    assert not any(set(page.y[train]) & set(page.y[held]) for train, held in page.folds)
    once = page.squares["ridge"][:12]
    assert page.mean_and_margin(page.squares["ridge"])[1] == pytest.approx(
        2 * once.std(ddof=1) / np.sqrt(12)
    )


def test_the_test_rows_change_no_choice(tmp_path):
    X, y = normal(60, 2), normal(60, seed=1)
    before = run_on(tmp_path, X, y, figures=False)
    y[before.test] += 50
    after = run_on(tmp_path, X, y, figures=False)
    assert before.search.errors == after.search.errors and before.choice == after.choice
    assert np.array_equal(before.predicted["the network"], after.predicted["the network"])


def test_a_clear_win_on_the_test_rows_overrules_the_folds_and_says_so(tmp_path):
    # Only the test rows and two folds show the interaction. Two gains in five are never clear.
    train, test = nn.holdout(200, 0.2, groups=np.arange(200))[0]
    folds = nn.k_fold(160, 5, groups=train)
    X = normal(200, 3) * [1, 0, 0]
    for rows in (test, train[folds[0][1]], train[folds[1][1]]):
        X[rows, 1:] = np.resize([[1, 1], [1, -1], [-1, 1], [-1, -1]], (len(rows), 2))
    y = X[:, 0] + 2 * X[:, 1] * X[:, 2] + 0.1 * normal(200, seed=1)
    page = run_on(tmp_path, X, y, figures=False)
    assert (page.choice, page.kept) == ("ridge", "the network")
    page.prints(
        "overruled our choice of ridge",
        "Predicted y, by the network",
        f"test rows was {np.sqrt(page.squares['the network'].mean()):.4g}.",
    )
    assert page.predict({"x0": 0, "x1": 1, "x2": -1}) == pytest.approx(-2, abs=0.3)


def test_a_clear_but_tiny_gain_is_called_tiny(page, monkeypatch):
    monkeypatch.setitem(page.squares, "the network", page.squares["ridge"] - 1)
    assert page.beats("ridge") and "under 1%" in page.verdict("ridge")


@pytest.mark.filterwarnings("error")
def test_names_stay_text(tmp_path):
    names = ["<b> $\\oops$ 体重", "Очень длинное название столбца " * 5 + "!", "cost in $ per $1k"]
    page = run_on(tmp_path, normal(40, 2), normal(40, seed=1), names)
    page.prints(*names)
    label = next(shown for shown in page.shown if isinstance(shown, Figure)).axes[0].yaxis.label
    assert label.get_text() == names[-1] and not label.get_parse_math()


def test_a_large_table_is_sampled_and_says_so(tmp_path):
    X = normal(20_000, 2).round(4)
    page = run_on(tmp_path, X, (X[:, 0] * X[:, 1] + normal(20_000, seed=1)).round(4))
    page.prints("a random sample of 5,000 of 16,000 rows", "beats ridge.", "keep the network")
