import itertools
import re

import numpy as np
import pytest

from nnchapter.course import Explorable
from pages import source

SECTIONS = re.findall(r"^\((refresher-\w+)\)=$", source("refresher"), re.M)
QUIZZES = dict(re.findall(r"\{quiz\} quiz-refresher-(\w+)\n(.*?)\n:::", source("refresher"), re.S))


def options(label):
    """A question's options, the right one first."""
    return re.findall(r"^(.+)\n: ", QUIZZES[label], re.M)


def vectors(label):
    return np.array([re.findall(r"-?[\d.]+", option) for option in options(label)], float)


def reaching_the_goal(page, number):
    """The values of an explorable's one slider at which some part of its goal is met."""
    box = [shown for shown in page.shown if isinstance(shown, Explorable)][number]
    (slider,) = box.controls.values()
    goals = [box.picture([position], True)[1]["goals"] for position in slider.stock]
    return [value for value, met in zip(slider.values, goals, strict=True) if any(met.values())]


def test_each_section_has_two_questions_whose_wrong_options_all_lead_to_it(page):
    named = []
    for label, text in QUIZZES.items():
        links = re.findall(r"\{ref\}`(.*?)`", text)
        assert links == links[:1] * (len(options(label)) - 1), label
        named.append(links[0])
    assert named == np.repeat(SECTIONS, 2).tolist() and len(named) == 12
    page.says("There are twelve questions")


def test_the_answers_on_vectors_and_matrices(page):
    u, x = np.array([0.6, 0.8]), np.array([5, 0])
    nearest, as_long, entrywise, above = vectors("nearest")
    assert nearest == pytest.approx(u * np.linalg.lstsq(u[:, None], x)[0])
    assert as_long == pytest.approx(5 * u) and entrywise == pytest.approx(u * x)
    assert above == pytest.approx(u * 5 / 0.6, abs=0.05)

    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 2))).Q
    assert options("length")[0] == f"Exactly {np.linalg.norm(axes @ [4, -3]):g}"

    for i, vector in enumerate(vectors("eigenvector")):
        image = np.array([[3, 2], [2, 0]]) @ vector
        assert (np.linalg.matrix_rank([vector, image]) == 1) == (i == 0)
        page.says(f"turns it into $({image[0]:g}, {image[1]:g})$")

    circle = page.unit(np.arange(360))
    scatter = [2, 5] @ circle**2
    assert options("range")[0] == f"All from {scatter.min():g} to {scatter.max():g}"

    slopes = vectors("downhill") @ [3, -4]
    assert np.linalg.norm(vectors("downhill"), axis=1) == pytest.approx(5)
    assert slopes[0] == -25 and slopes[1] == 25 and slopes[2] == 0 and -25 < slopes[3] < 0


def test_the_answers_on_chance(page):
    means = np.random.default_rng(0).normal(0, 8, (20_000, 16)).mean(axis=1)
    assert float(options("average")[0]) == pytest.approx(means.std(), rel=0.03)
    faulty, sound = 1000 * 0.01 * 0.9, 1000 * 0.99 * 0.1
    assert options("alarm")[0] == f"About {faulty / (faulty + sound):.0%}"
    page.says(f"only {faulty:g} times in {faulty + sound:g}, or about 8%", f"{sound:g} of the 990")


def test_the_answers_on_numpy():
    X = np.random.default_rng(0).normal(size=(30, 4))
    right, refused, *others = (option.strip("`") for option in options("axis"))
    assert np.allclose(eval(right, {"X": X}).mean(axis=0), 0)
    assert not any(np.allclose(eval(other, {"X": X}).mean(axis=0), 0) for other in others)
    with pytest.raises(ValueError, match="broadcast"):
        eval(refused, {"X": X})
    assert options("column")[0] == f"A table of {(X[:, :1] - X[:, 0]).size} differences"


def test_the_shadow_is_the_nearest_point(page):
    z = page.u @ page.x
    assert reaching_the_goal(page, 0) == pytest.approx([z])
    assert min(np.arange(0, 6, 0.01), key=lambda z: np.linalg.norm(page.gap(z))) == pytest.approx(z)
    gap = page.gap(z)
    page.says(f"shortest at $z = {z:g}$", f"${z**2:g} + {gap @ gap:g} = {page.x @ page.x}$")


def test_least_squares_is_the_sum_of_the_shadows_on_axes_made_in_turn():
    rng = np.random.default_rng(0)
    X, y, axes = rng.normal(size=(8, 3)), rng.normal(size=8), []
    for column in X.T:
        left = column - sum((u @ column) * u for u in axes)
        axes.append(left / np.linalg.norm(left))
    assert sum((u @ y) * u for u in axes) == pytest.approx(X @ np.linalg.lstsq(X, y)[0])


def test_the_directions_that_are_only_stretched(page):
    first, second = reaching_the_goal(page, 1)
    small, large = page.eigenvalues
    assert page.H @ page.unit(first) == pytest.approx(large * page.unit(first))
    assert page.H @ page.unit(second) == pytest.approx(small * page.unit(second))
    page.says(f"At {first}° the vector is stretched by {large:g}, and at {second}° by {small:g}")
    page.prints("the last column by 3: True")


def test_the_gradient_gives_every_slope(page):
    e = page.X @ page.w - page.y
    gradient = page.X.T @ e
    page.says(f"$e = {tuple(e.tolist())}$", f"here ${tuple(gradient.tolist())}$")
    for angle in page.bearings:
        assert page.slope(page.unit(angle)) == pytest.approx(gradient @ page.unit(angle), abs=1e-4)
    level, down, level_too = reaching_the_goal(page, 2)
    assert down - level == level_too - down == 90
    page.says(f"at {down}°, with the slope ${page.slope(page.unit(down)):.1f}$")
    page.says(f"{level}° and {level_too}°")
    to_the_star = page.best - page.w
    assert page.unit(down) @ to_the_star < 0.9 * np.linalg.norm(to_the_star)

    for move in np.random.default_rng(0).normal(size=(5, 2)):
        change = page.E(page.w + move) - page.E(page.w)
        assert change == pytest.approx(gradient @ move + 0.5 * move @ page.H @ move)


def test_four_times_the_throws_halve_the_doubt(page):
    die = np.arange(1, 7)
    page.says(f"the expectation {die.mean()} and the standard deviation {die.std():.2f}")
    half, quarter = reaching_the_goal(page, 3)
    page.says(f"It takes {half} throws to halve it, and {quarter} to halve it again")
    for N, seed in itertools.product(page.counts, range(1, 6)):
        assert page.means_of_dice(N, seed).std() == pytest.approx(die.std() / N**0.5, rel=0.02)


def test_the_gaussians_areas_and_moments(page):
    def mean(power, reach):
        a = np.linspace(-reach, reach, 2001)
        return np.trapezoid(a**power * page.gaussian(a, 0, 2), a)

    page.says(f"holds {mean(0, 2):.0%} of the area, and all three hold {mean(0, 4):.0%}")
    assert [mean(power, 20) for power in (0, 2, 4)] == pytest.approx([1, 2**2, 3 * 2**4])
    e = np.array([0.3, -1, 2.5])
    surprise = -np.log(page.gaussian(e, 0, 2).prod())
    assert surprise == pytest.approx(3 / 2 * np.log(2 * np.pi * 4) + e @ e / (2 * 4))


def test_the_posterior_shrinks_the_reading(page):
    (halfway,) = reaching_the_goal(page, 4)
    page.says(f"At $\\sigma = {halfway}$, when")
    for sigma in (0.3, 0.7, 1, 3):
        assert page.peak(sigma)[0] == pytest.approx(2 / (1 + sigma**2), abs=0.005)


def test_perfect_predictions_seem_wrong_until_the_shapes_agree(page):
    predictions, targets = page.predictions, page.targets
    assert (predictions - targets).size == 9 and (predictions - targets).any()
    assert not (predictions[:, 0] - targets).any() and not (predictions - targets[:, None]).any()


def test_every_shape_in_the_table():
    names = {"np": np, "N": 5, "d": 3, "k": 2, "n": 0, "i": 0, "H": np.eye(3)}
    names |= {"X": np.ones((5, 3)), "w": np.ones(3), "e": np.array([1, -1, 2, 0, -3])}
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)` \|", source("refresher"), re.M)
    assert len(rows) == 12
    for code, shape in rows:
        assert eval(code, names).shape == eval(shape, names), code
