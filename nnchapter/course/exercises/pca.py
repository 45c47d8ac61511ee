"""Principal component analysis."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...pca import PCA
from ..checking import Case, Checker

# The mean is (5, 10), the axes are (0.8, 0.6) and (-0.6, 0.8), and the eigenvalues are 200 and 50.
SMALL = np.array([[13.0, 16], [-3, 4], [2, 14], [8, 6]])
READY_MADE = ("PCA", "principal_axes", "IncrementalPCA", "TruncatedSVD")


def cloud(N: int, d: int) -> Any:
    """Correlated columns, away from the origin on both sides."""
    rng = np.random.default_rng([N, d])
    spread = rng.normal(size=(N, d)) @ rng.normal(size=(d, d))
    return (spread + rng.uniform(2, 9, d) * (-1) ** np.arange(d)).round(1)


def tables() -> Iterator[Case]:
    yield {"X": SMALL, "M": 1}
    for N, d, M in [(6, 3, 2), (12, 4, 4), (30, 5, 3)]:
        yield {"X": cloud(N, d), "M": M}


def leading_axes(
    X: Any, M: int, mean: str = "", scaled: bool = False, take: str = "", columns: bool = False
) -> Any:
    means = {"uncentred": 0, "one mean": X.mean(), "row means": X.mean(axis=1, keepdims=True)}
    A = X - means.get(mean, X.mean(axis=0))
    if scaled:
        A = A / A.std(axis=0)
    Ut = np.linalg.svd(A, full_matrices=False)[2]
    eigh_rows = np.linalg.eigh(A.T @ A)[1][::-1]
    U = {"smallest": Ut[::-1], "svd columns": Ut.T, "eigh rows": eigh_rows}.get(take, Ut)[:M]
    return U.T if columns else U


def without_signs(U: Any) -> Any:
    """The matrix u uᵀ of each row u, which is the same for -u."""
    return U[:, :, None] * U[:, None, :]


def arrivals() -> Iterator[Case]:
    yield {"X": SMALL, "new": np.array([[6.0, 17], [12, 9]]), "M": 1}
    for N, d, M in [(8, 3, 2), (12, 4, 1), (30, 5, 3)]:
        X = cloud(N + 5, d)
        yield {"X": X[:N], "new": X[N:], "M": M}


def stand_ins(
    X: Any, new: Any, M: int, centring: str = "", error: str = "", factor: float = 0.5
) -> tuple[Any, float]:
    pca = PCA(M).fit(X)
    mean = {"own mean": new.mean(axis=0), "no mean": 0}.get(centring, pca.mean_)
    scores = (new if centring == "uncentred" else new - mean) @ pca.components_.T
    rebuilt = scores @ pca.components_ + (0 if centring == "not put back" else mean)
    squares = (new - rebuilt) ** 2
    if error == "theorem":
        squares = (X - pca.inverse_transform(pca.transform(X))) ** 2
    errors = {"mean": squares.mean(), "distances": np.sqrt(squares.sum(axis=1)).sum()}
    return rebuilt, factor * errors.get(error, squares.sum())


def demands() -> Iterator[Case]:
    yield {"X": SMALL, "share": 0.75}
    yield {"X": SMALL, "share": 0.9}
    for N, d, share in [(12, 4, 0.9), (30, 6, 0.95), (40, 8, 0.6)]:
        yield {"X": cloud(N, d), "share": share}


def choose_M(
    X: Any,
    share: float,
    uncentred: bool = False,
    values: str = "",
    rising: bool = False,
    position: bool = False,
    kept: bool = False,
    factor: float = 0.5,
) -> tuple[int, float]:
    s = np.linalg.svd(X if uncentred else X - X.mean(axis=0), compute_uv=False)
    lam = {"unsquared": s, "variances": s**2 / (len(X) - 1)}.get(values, s**2)
    if rising:
        lam = lam[::-1]
    M = int(np.argmax(np.cumsum(lam) / lam.sum() >= share)) + (not position)
    return M, factor * (lam[:M] if kept else lam[M:]).sum()


CHECKERS = {
    "ex-pca-components": Checker(
        tables,
        lambda X, M: PCA(M).fit(X).components_,
        {
            "You did not centre, so your first axis is drawn towards the mean. Subtract each "
            "column's mean first.": partial(leading_axes, mean="uncentred"),
            "You subtracted one mean from the whole table. Each column has its own: use "
            "axis=0.": partial(leading_axes, mean="one mean"),
            "You subtracted the mean of each row. The mean point has an entry for each column: use "
            "axis=0.": partial(leading_axes, mean="row means"),
            "You also scaled the columns, which changes the components. Here we only centre "
            "them.": partial(leading_axes, scaled=True),
            "You kept the directions of least variance. eigh puts the smallest eigenvalue first, "
            "and svd the largest.": partial(leading_axes, take="smallest"),
            "You took rows of the matrix from eigh. Its eigenvectors are its columns, so transpose "
            "it first.": partial(leading_axes, take="eigh rows"),
            "You took columns of the third result of svd. It is already transposed, so the "
            "components are its rows.": partial(leading_axes, take="svd columns"),
            "You returned the components as your columns. Transpose the result, so that "
            "each is a row.": partial(leading_axes, columns=True),
        },
        canonical=without_signs,
        forbidden=READY_MADE,
        name="leading_axes",
    ),
    "ex-pca-rebuild": Checker(
        arrivals,
        stand_ins,
        {
            "You did not centre the new rows. A score is measured from the mean, so subtract it "
            "before you project.": partial(stand_ins, centring="uncentred"),
            "You did not put the mean back. The scores rebuild only a point's offset from the "
            "mean.": partial(stand_ins, centring="not put back"),
            "You did not centre, so your subspace passes through the origin. Subtract the mean of "
            "X, project, and add it back.": partial(stand_ins, centring="no mean"),
            "You centred the new rows on their own mean. The subspace passes through the mean of "
            "X: use that.": partial(stand_ins, centring="own mean"),
            "Your formula makes the error twice too large. It is half the sum of the "
            "squares.": partial(stand_ins, factor=1),
            "You averaged the squares. The reconstruction error adds them up.": partial(
                stand_ins, error="mean"
            ),
            "You added up the distances. Square each one first.": partial(
                stand_ins, error="distances"
            ),
            "You returned the error of X, which the eigenvalues give. "
            "Measure the error of the new rows.": partial(stand_ins, error="theorem"),
        },
        forbidden=READY_MADE,
        name="stand_ins",
    ),
    "ex-pca-choose": Checker(
        demands,
        choose_M,
        {
            "You did not centre, so the distance from the origin counts as variance. Subtract each "
            "column's mean first.": partial(choose_M, uncentred=True),
            "You used the singular values as they are. The eigenvalues are their squares.": partial(
                choose_M, values="unsquared"
            ),
            "You kept every component. Fewer may be enough: find the first M whose running total "
            "reaches the share.": lambda X, share: (X.shape[1], 0),
            "You started from the smallest eigenvalue. Reverse them, so that the largest are "
            "kept.": partial(choose_M, rising=True),
            "Your M is one too small. Position 0 of the running total stands for one component, so "
            "add 1.": partial(choose_M, position=True),
            "You used the variances, which are N - 1 times too small. The theorem needs the "
            "eigenvalues of K.": partial(choose_M, values="variances"),
            "Your formula makes the error twice too large. It is half the sum of the discarded "
            "eigenvalues.": partial(choose_M, factor=1),
            "You added up the eigenvalues that are kept. The error comes from the others.": partial(
                choose_M, kept=True
            ),
        },
        forbidden=READY_MADE,
        name="choose_M",
    ),
}
