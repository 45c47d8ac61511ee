"""Standardising, the speed of descent, and whitening."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...normalization import Standardizer
from ...pca import PCA
from ..checking import Case, Checker
from .pca import READY_MADE as READY_MADE_PCA
from .pca import cloud

READY_MADE = ("Standardizer", "StandardScaler", "mean_and_scale", *READY_MADE_PCA)


def splits() -> Iterator[Case]:
    for N, d in [(6, 2), (12, 3), (30, 4)]:
        X = cloud(N + 6, d) * np.arange(1, d + 1)
        yield {"train": X[:N], "test": X[N:]}


def patients() -> Iterator[Case]:
    train = np.array([[30.0, 7], [40, 3], [50, 5]])
    yield {"train": train, "test": np.array([[80.0, 4], [60, 9]])}
    yield from splits()
    yield {"train": train, "test": np.array([[20.0, 8]])}


def standardise(train: Any, test: Any) -> tuple[Any, Any]:
    scaler = Standardizer().fit(train)
    return scaler.transform(train), scaler.transform(test)


def misscale(
    train: Any,
    test: Any,
    source: str = "",
    axis: int | None = 0,
    uncentred: bool = False,
    ddof: int = 1,
    power: int = 1,
) -> tuple[Any, Any]:
    def scaled(rows: Any) -> Any:
        seen = {"leak": np.vstack([train, test]), "own": rows}.get(source, train)
        mean = 0 if uncentred else seen.mean(axis=axis)
        return (rows - mean) / seen.std(axis=axis, ddof=ddof) ** power

    return scaled(train), test if source == "overwritten" else scaled(test)


def valleys() -> Iterator[Case]:
    yield {"X": np.array([[2.0, 1], [1, 2], [0, 0]]), "epsilon": 0.01}  # the eigenvalues: 9 and 1
    for N, d, epsilon in [(6, 2, 0.1), (12, 3, 0.001), (30, 2, 0.5)]:
        yield {"X": cloud(N, d), "epsilon": epsilon}
    yield {"X": np.random.default_rng(0).normal(size=(8, 4)), "epsilon": 0.05}  # mixed signs


def steps_needed(
    X: Any,
    epsilon: float,
    centred: bool = False,
    values: str = "",
    inverted: bool = False,
    bound: str = "",
    rounding: str = "",
) -> tuple[float, float]:
    A = X - X.mean(axis=0) if centred else X
    lam = np.linalg.eigvalsh(A.T @ A)
    lam = {"diagonal": np.diag(A.T @ A), "singular": np.sqrt(lam)}.get(values, lam)
    kappa = lam.min() / lam.max() if inverted else lam.max() / lam.min()
    tau = kappa * (np.log10 if bound == "log10" else np.log)(1 / epsilon)
    if bound == "sharp":
        tau = np.log(epsilon) / np.log(1 - 1 / kappa)
    return kappa, {"floor": np.floor(tau), "unrounded": tau}.get(rounding, np.ceil(tau))


def tilted() -> Iterator[Case]:
    # The mean is (5, 6), the axes are the diagonals, and the scores have σ = 2 and σ = 1.
    train = np.array([[7.0, 8], [3, 4], [5, 6], [6, 5], [4, 7]])
    yield {"train": train, "test": np.array([[9.0, 8], [7, 5], [4, 9]])}
    yield from splits()


def whiten(train: Any, test: Any, source: str = "", centring: str = "", divisor: str = "") -> Any:
    seen = {"leak": np.vstack([train, test]), "own": test}.get(source, train)
    pca, N = PCA().fit(seen), len(seen)
    mean = {"uncentred": 0, "own mean": test.mean(axis=0)}.get(centring, pca.mean_)
    scores = (test - mean) @ pca.components_.T
    sigma = np.sqrt(pca.explained_variance_)
    divisors = {
        "scores": 1,
        "variance": sigma**2,
        "scatter": sigma * np.sqrt(N - 1),
        "N": sigma * np.sqrt((N - 1) / N),
    }
    return scores / divisors.get(divisor, sigma)


CHECKERS = {
    "ex-normalization-standardise": Checker(
        patients,
        standardise,
        {
            "Your scaler saw the held-out rows, so they are no longer an independent test. Learn "
            "the mean and σ from train alone.": partial(misscale, source="leak"),
            "You gave the test rows their own statistics, which hides how they differ from the "
            "training rows. Reuse those of train.": partial(misscale, source="own"),
            "Your variance divides by N, as numpy does unless told otherwise. The book "
            "divides by N - 1: pass ddof=1.": partial(misscale, ddof=0),
            "You divided by the variance. Divide by its square root, which has the unit of the "
            "column.": partial(misscale, power=2),
            "You did not centre. Subtract each column's training mean before you divide.": partial(
                misscale, uncentred=True
            ),
            "The test rows came back unchanged. If you overwrote train first, its mean was by then "
            "0 and its σ was 1: save both beforehand.": partial(misscale, source="overwritten"),
            "You used one mean and one σ for the whole table. Each column needs its own: use "
            "axis=0.": partial(misscale, axis=None),
        },
        forbidden=READY_MADE,
        name="standardise",
    ),
    "ex-normalization-steps": Checker(
        valleys,
        steps_needed,
        {
            "You centred the table, or used its covariance. Descent sees X as it is, so use the "
            "eigenvalues of XᵀX.": partial(steps_needed, centred=True),
            "You took the ratio of the singular values of X. The eigenvalues of H are their "
            "squares.": partial(steps_needed, values="singular"),
            "You compared the diagonal entries of H. They are its eigenvalues only if all its "
            "other entries are zero.": partial(steps_needed, values="diagonal"),
            "Your κ is upside down. It is the largest eigenvalue over the smallest, and eigvalsh "
            "puts the smallest first.": partial(steps_needed, inverted=True),
            "You used the logarithm to base 10. The natural logarithm is np.log.": partial(
                steps_needed, bound="log10"
            ),
            "You rounded the steps down, which falls short of the guarantee. Use np.ceil.": partial(
                steps_needed, rounding="floor"
            ),
            "You used a sharper bound, from the proof. The exercise asks for the simpler "
            "bound that the proposition states, κ ln(1/ε).": partial(steps_needed, bound="sharp"),
            "Steps come in whole numbers. Round up, with np.ceil.": partial(
                steps_needed, rounding="unrounded"
            ),
        },
        name="steps_needed",
    ),
    "ex-normalization-whiten": Checker(
        tilted,
        lambda train, test: PCA(whiten=True).fit(train).transform(test),
        {
            "Your scaler saw the held-out rows. Learn the mean, the axes and the eigenvalues from "
            "train alone.": partial(whiten, source="leak"),
            "You centred the test rows on their own mean. The mean is learned too: use that of "
            "train.": partial(whiten, centring="own mean"),
            "You whitened the test rows with their own statistics. Learn the map from train, and "
            "only apply it to test.": partial(whiten, source="own"),
            "You did not centre the test rows. Subtract the training mean before you take the "
            "scores.": partial(whiten, centring="uncentred"),
            "You only standardised, which leaves the columns correlated. Turn to the principal "
            "axes before you divide.": lambda train, test: standardise(train, test)[1],
            "You returned the plain scores. They are uncorrelated, but each must still be "
            "divided by its standard deviation.": partial(whiten, divisor="scores"),
            "You divided each score by its variance. Divide by the square root of that.": partial(
                whiten, divisor="variance"
            ),
            "You divided by √λ, which makes the scatter 1. To make the variance 1, divide λ by "
            "N - 1 first.": partial(whiten, divisor="scatter"),
            "Your variances divide by N, and the book's divide by N - 1, where N counts "
            "the training rows.": partial(whiten, divisor="N"),
        },
        # Two whitenings differ by a rotation or reflection, which keeps the rows' dot products.
        canonical=lambda Z: Z @ Z.T,
        forbidden=READY_MADE,
        name="whiten",
    ),
}
