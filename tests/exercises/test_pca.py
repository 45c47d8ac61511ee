import numpy as np
import pytest

import nnchapter as nn
from answers import assert_diagnoses, solution, verdict
from nnchapter.course import check

POINTS = np.array([[5.0, 6], [1, 2], [4, 3], [2, 5]])


def scatter(X):
    return np.cov(X.T) * (len(X) - 1)


def error(X, M):
    pca = nn.PCA(M).fit(X)
    return ((X - pca.inverse_transform(pca.transform(X))) ** 2).sum() / 2


def test_components():
    assert_diagnoses(
        "pca",
        "ex-pca-components",
        other="""
def leading_axes(X, M):
    lam, U = np.linalg.eig(np.cov(X.T))
    return [list(U[:, i].round(8)) for i in np.argsort(-lam)[:M]]
""",
        wrong={
            "You did not centre": (" - X.mean(axis=0)", ""),
            "whole table": ("axis=0", ""),
            "each row": ("axis=0", "axis=1, keepdims=True"),
            "also scaled": ("svd(A,", "svd(A / A.std(axis=0, ddof=1),"),
            "least variance": "def leading_axes(X, M): return np.linalg.eigh(np.cov(X.T))[1].T[:M]",
            "rows of the matrix": """
def leading_axes(X, M):
    lam, U = np.linalg.eigh(np.cov(X.T))
    return U[np.argsort(-lam)[:M]]
""",
            "third result": ("Ut[:M]", "Ut[:, :M].T"),
            "your columns": ("Ut[:M]", "Ut[:M].T"),
        },
    )


@pytest.mark.parametrize("signs", [(1, 1, 1, 1), (-1, -1, -1, -1), (1, -1, 1, -1), (-1, 1, 1, 1)])
def test_each_component_may_have_either_sign(signs):
    def answer(X, M):
        return np.linalg.svd(X - X.mean(axis=0))[2][:M] * np.array(signs)[:M, None]

    assert check("ex-pca-components", answer)
    assert not check("ex-pca-components", lambda X, M: abs(answer(X, M)))
    assert not check("ex-pca-components", lambda X, M: answer(X, M)[::-1])


def test_rebuild():
    squares = "((new - rebuilt) ** 2).sum()"
    assert_diagnoses(
        "pca",
        "ex-pca-rebuild",
        other="""
def stand_ins(X, new, M):
    lost = np.linalg.eigh(np.cov(X.T))[1][:, :-M]
    miss = (new - X.mean(0)) @ lost @ lost.T
    return [(new - miss).tolist(), np.linalg.norm(miss) ** 2 / 2]
""",
        wrong={
            "did not centre the new": ("(new - mean)", "new"),
            "put the mean back": ("mean + scores", "scores"),
            "through the origin": ("X.mean(axis=0)", "0"),
            "their own mean": ("X.mean", "new.mean"),
            "twice too large": ("0.5 * ", ""),
            "averaged": (".sum()", ".mean()"),
            "the distances": (squares, "np.linalg.norm(new - rebuilt, axis=1).sum()"),
            "error of X": (squares, "(np.linalg.svd(X - mean)[1][M:] ** 2).sum()"),
        },
    )


def test_choose():
    assert_diagnoses(
        "pca",
        "ex-pca-choose",
        other="""
def choose_M(X, share):
    left = sorted(np.linalg.eigvalsh(np.cov(X.T)))
    allowed = (1 - share) * sum(left)
    while sum(left) > allowed:
        left.pop()
    return X.shape[1] - len(left), sum(left) * (len(X) - 1) / 2
""",
        wrong={
            "You did not centre": (" - X.mean(axis=0)", ""),
            "singular values": (" ** 2", ""),
            "from the smallest": (" ** 2", "[::-1] ** 2"),
            "one too small": (" + 1", ""),
            "N - 1 times": (" ** 2", " ** 2 / (len(X) - 1)"),
            "twice too large": ("0.5 * ", ""),
            "that are kept": ("[M:]", "[:M]"),
            "every component": "def choose_M(X, share): return X.shape[1], 0",
        },
    )


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("ex-pca-components", "def leading_axes(X, M): return nn.PCA(M).fit(X).components_"),
        ("ex-pca-rebuild", "def stand_ins(X, new, M): return nn.PCA(M).fit(X).transform(new), 0"),
        ("ex-pca-choose", "def choose_M(X, share): return nn.PCA(share).fit(X).n_components_, 0"),
    ],
)
def test_the_package_may_not_do_the_work(label, code):
    assert "ready-made PCA." in verdict("pca", label, code).message


def test_right_stand_ins_are_not_blamed_for_empty_axes():
    code = "def leading_axes(X, M): ...\n" + solution("pca", "ex-pca-rebuild")
    assert "calls leading_axes" in verdict("pca", "ex-pca-rebuild", code).message


def test_two_mistakes_at_once():
    code = solution("pca", "ex-pca-rebuild").replace("0.5 * ", "").replace(".sum()", ".mean()")
    message = verdict("pca", "ex-pca-rebuild", code).message
    assert "twice too large" in message and "averaged" in message


def test_the_four_points(page):
    pca = nn.PCA(1).fit(POINTS)
    np.testing.assert_allclose(scatter(POINTS), [[10, 6], [6, 10]])
    np.testing.assert_allclose(pca.transform(POINTS)[:, 0] / 2**0.5, [2, -2, 0, 0], atol=1e-12)
    rebuilt = [f"$({x:.0f}, {y:.0f})$" for x, y in pca.inverse_transform(pca.transform(POINTS))]
    page.says(
        "The eigenvalues are {1:.0f} and {0:.0f}".format(*np.linalg.eigvalsh(scatter(POINTS))),
        "the stand-ins are {}, {}, {} and {}".format(*rebuilt),
        f"(2 + 2) = {error(POINTS, 1):.0f}$",
    )


def test_moving_and_stretching(page):
    def facts(X):
        pca = nn.PCA(1).fit(X)
        angle = np.degrees(np.arctan2(*pca.components_[0, ::-1]))
        return angle, error(X, 1), pca.explained_variance_ratio_[0]

    assert facts(POINTS) == pytest.approx((45, 2, 0.8))
    assert facts(POINTS + np.array([100, 0])) == pytest.approx((45, 2, 0.8))
    assert facts(POINTS * 10) == pytest.approx((45, 200, 0.8))
    stretched = POINTS * [10, 1]
    np.testing.assert_allclose(scatter(stretched), [[1000, 60], [60, 10]])
    (angle, E, share), (low, high) = facts(stretched), np.linalg.eigvalsh(scatter(stretched))
    page.says(
        f"swings to {angle:.1f}°",
        f"are {high:.1f} and {low:.1f}, so $E_1$ is {E:.1f} and the share is {share:.1%}",
    )


def test_the_digits(page):
    counts = [nn.PCA(share).fit(page.digits.X).n_components_ for share in (0.9, 0.95, 0.99)]
    page.says("0.9 takes {} components, 0.95 takes {}, and 0.99 takes {}".format(*counts))


def test_the_axis_lies_between_the_regression_lines(page):
    def slopes(X):
        u = nn.PCA(1).fit(X).components_[0]
        return np.polyfit(*X.T, 1)[0], u[1] / u[0], 1 / np.polyfit(*X.T[::-1], 1)[0]

    for X in np.random.default_rng(0).normal(size=(100, 5, 2)) * [1, 3]:
        X[:, 1] *= np.sign(scatter(X)[0, 1])
        K, (low, m, high) = scatter(X), slopes(X)
        least = np.linalg.eigvalsh(K)[0]
        assert (low, high) == pytest.approx((K[0, 1] / K[0, 0], K[1, 1] / K[0, 1]))
        assert [(K[1, 1] - least) / K[0, 1], K[0, 1] / (K[0, 0] - least)] == pytest.approx([m, m])
        assert low < m < high
    assert slopes(np.outer([1, 2, 4], [1, 3])) == pytest.approx((3, 3, 3))
    page.says("the three slopes are {:.1f}, {:.0f} and {:.2f}".format(*slopes(POINTS)))


def test_the_quiz(page):
    X = np.random.default_rng(0).normal(size=(101, 3))
    X = nn.PCA(whiten=True).fit_transform(X) * np.sqrt([5, 3, 2])
    assert nn.PCA().fit(X).explained_variance_ == pytest.approx([5, 3, 2])
    page.says(
        f"$E_2$? {error(X, 2):.0f} :",
        f"{(X**2).sum() / 2 - error(X, 2):.0f} : That is half the scatter",
    )
    mean = page.body.mean(axis=0)
    assert abs(page.uncentred @ mean) / np.linalg.norm(mean) > 0.999
