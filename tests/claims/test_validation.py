import numpy as np
import pytest

import nnchapter as nn


def test_the_gap_is_widest_for_a_flexible_model_with_few_rows(page):
    gap = {
        (M, N): np.diff(page.both_errors(M, N, range(100, 140)))[0]
        for M in (1, 10)
        for N in (15, 500)
    }
    assert max(gap, key=gap.get) == (10, 15) and gap[10, 500] < 0.001


def test_the_noise_of_a_hold_out(page):
    estimates = np.mean(np.random.default_rng(0).normal(size=(100_000, 6)) ** 2, axis=1)
    page.says(f"With 6 rows that is {estimates.std():.0%}")
    page.says(f"Try shuffles {np.argmin(page.estimates) + 1} and {np.argmax(page.estimates) + 1}.")
    assert max(page.estimates) > 5 * min(page.estimates) and min(page.estimates) < 0.01
    assert np.ptp([page.E_gen(net) for net in page.nets]) < np.ptp(page.estimates) / 4
    assert max(page.estimates) < 0.04  # the top of the picture


def test_the_cars_need_more_rows_than_gaussian_errors_would(page):
    shown, other = (page.rows_for_ten_percent(seeds) for seeds in (range(20), range(20, 100)))
    page.says(f"The cars need about {round(shown, -2):.0f} held-out rows")
    assert round(other, -2) == round(shown, -2) > len(page.mpg)
    gaussian = np.random.default_rng(0).normal(size=(5000, 200)) ** 2
    assert gaussian.mean(axis=1).std() == pytest.approx(0.1, rel=0.05)
    page.says("it takes 200 rows to bring the 58% down to 10%")


def test_the_loop_by_hand_equals_the_package(page):
    data = page.X, page.y, page.five
    expected = nn.cross_validate(page.network(0.03), *data).error
    assert page.cross_validate(page.network(0.03), *data) == pytest.approx(expected, rel=0.01)


def test_cross_validation_estimates_the_method_on_fewer_rows(page):
    model, sample = nn.Pipeline(nn.Polynomial(3), nn.Ridge(0.1)), nn.datasets.noisy_sine
    found = [nn.cross_validate(model, *sample(60, seed=s), nn.k_fold(60, 2)) for s in range(1500)]
    on_half = [page.E_gen(model.fit(*sample(30, seed=s))) for s in range(1500, 3000)]
    assert np.mean([f.error for f in found]) == pytest.approx(np.mean(on_half), rel=0.06)


def test_the_four_schemes_over_forty_samples(page):
    holdout, two, ten, loo, true = page.table.values()
    spread = [np.subtract(*np.percentile(row, [75, 25])) for row in (holdout, loo, true)]
    assert spread[0] > spread[1] > 1.5 * spread[2]
    assert np.mean(two) > 1.2 * np.mean(true) and np.mean(ten) == pytest.approx(np.mean(loo), 0.1)


@pytest.mark.parametrize("Q", [5, 10])
def test_two_standard_errors_cover_about_four_samples_in_five(page, Q):
    samples = [nn.datasets.noisy_sine(seed=seed) for seed in range(100, 400)]
    results = page.validate_on(samples, page.model, nn.k_fold(30, Q))
    above, below = page.misses(results, page.true_errors(samples, page.model))
    page.says(f"the truth about {round(1 - (above + below) / len(samples), 1):.0%} of the time")
    assert above > 1.5 * below and page.above > page.below
    errors, reported = page.errors_of(results), [result.standard_error for result in results]
    assert np.mean(np.square(reported)) < errors.var()
    assert np.corrcoef(errors, reported)[0, 1] > 0.5  # a low estimate comes with a narrow range


def test_the_judges_on_the_running_example(page):
    true = dict(zip(page.gammas, page.lines["true error"], strict=True))
    holdout, *folds = (
        true[page.gammas[np.argmin(page.lines[name])]] / min(true.values()) for name in page.judges
    )
    assert max(folds) < 1.1 and holdout > 2


def test_leverage_is_highest_at_the_ends_and_gives_the_ratio(page):
    h = page.full.leverages_[page.X[:, 0].argsort()]
    assert min(h[0], h[-1]) > 3 * h[1:-1].max()
    for place in range(1, 31):
        assert page.leave_out(place)[1].endswith(f"a ratio of {1 - h[place - 1]:.2f}.")
    raised = nn.Ridge().fit(page.columns, page.y[:, None] + np.eye(30)).predict(page.columns)
    assert np.diag(raised) - page.full.predict(page.columns) == pytest.approx(page.full.leverages_)


def test_the_short_cut(page):
    for degree, error in enumerate([24.231514, 19.248213, 19.334984, 19.424430, 19.033214], 1):
        page.prints(f"{degree} {error:10.6f} {error:10.6f}")
    page.prints("raw powers: 18.87, where the right value is 19.03")
    others = [page.honest_and_quick(gamma, page.samples[10:]) for gamma in (0.1, 0.0001)]
    for pairs in (page.pairs.values(), others):
        firm, slight = (abs(np.log2(quick / honest)) for honest, quick in pairs)
        assert np.median(firm) < 0.15 and np.mean(slight > np.log2(10)) > 0.3


def test_nesting_removes_the_winners_optimism(page):
    others = page.three_estimates(range(15, 75))
    for hands in (page.hands, others):
        winner, nested, actual = hands.mean(axis=0)
        assert 0.05 < 1 - winner / actual < 0.15 and abs(nested - actual) < actual - winner
        assert np.mean(abs(hands[:, :2] / hands[:, 2:] - 1) > 1 / 3, axis=0).min() > 0.25
    _, nested, actual = others.mean(axis=0)
    assert 1 < nested / actual < 1.1
    page.says(f"learn from {len(nn.k_fold(49, 7)[0][0])} cars instead of 49")


def test_leaks(page):
    assert np.median(page.leaky) < 0.5 and np.median(page.honest) > 1
    for seed in range(8):
        split, together = page.with_copies(seed)
        assert split[0] < split[3] and together[0] > 1.2 * together[3]


def test_blocks_of_a_sorted_file_give_a_higher_error(page):
    ratios = [1 / np.divide(*page.shuffled_and_sorted(seed)) for seed in range(20)]
    assert ratios[0] > 1 and np.median(ratios) > 1.5


def test_the_visits_of_a_patient_must_stay_together(page):
    def outcomes(splits):
        found = [page.choose_decay(*page.clinic(seed), splits) for seed in range(16)]
        return np.transpose([(net.weight_decay, estimate, true) for net, estimate, true in found])

    (little, promised, got), (more, estimate, true) = map(outcomes, page.ways.values())
    better = (little < more) & (true < got)
    assert (little <= more).all() and better.mean() > 2 / 3 and better[0]
    assert np.median(got / promised) > 4 and got[0] > 4 * promised[0]
    assert 2 / 3 < np.median(estimate / true) < 3 / 2 and 2 / 3 < estimate[0] / true[0] < 3 / 2


def test_shuffled_folds_estimate_the_error_on_known_patients(page):
    splits, ratios = page.ways["shuffled rows"], []
    visits = np.arange(90) % 6  # the last visit of each patient is the one more
    for seed in range(16):
        X, y = page.clinic(seed)
        next_visit = [(np.flatnonzero(visits < 5), np.flatnonzero(visits == 5))]
        found = nn.cross_validate_many((page.network(0.01), X, y, s) for s in (splits, next_visit))
        ratios.append(found[0].error / found[1].error)
    assert 2 / 3 < np.median(ratios) < 3 / 2


def test_a_history_needs_folds_that_run_forwards(page):
    for lakes in (page.on_lakes, page.judge_lakes(range(100, 190))):
        shuffled, forward, real = lakes.values()
        assert np.median(real / shuffled) > 3
        assert 2 / 3 < forward.mean() / real.mean() < 3 / 2


def test_the_forward_folds_are_as_drawn(page):
    for j, (train, held_out) in enumerate(page.forwards, start=1):
        assert [*train, *held_out] == list(range(20 * j + 20)) and len(held_out) == 20
    ((_, latest),) = nn.holdout(120, 1 / 6, times=page.day)
    assert list(latest) == list(page.forwards[4][1])


def test_a_forecast_gets_worse_with_its_reach(page):
    lakes = [page.lake(seed) for seed in range(40)]
    nets = nn.fit_many((nn.MLP(10), page.past, level[:120]) for level in lakes)
    errors = np.array([net.predict(page.future) for net in nets]) - np.array(lakes)[:, 120:]
    assert np.mean(errors[:, -5:] ** 2) > 2 * np.mean(errors[:, :5] ** 2)


def test_the_rows_that_close_the_gap(page):
    page.says(f"It takes {min(N for N in (15, 30, 60, 120, 250) if page.more_rows(N)[2])} rows.")
