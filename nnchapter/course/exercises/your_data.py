"""From a table to a model."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..checking import Case, Checker, Slips, pick, with_slip


def answers() -> Iterator[Case]:
    yield {"true": np.array([0, 0, 0, 1, 1]), "predicted": np.array([0, 1, 1, 1, 1]), "K": 2}
    rng = np.random.default_rng(0)
    for N, present, K in [(20, 3, 3), (30, 3, 4)]:
        true, predicted = rng.integers(present, size=(2, N))
        yield {"true": true, "predicted": predicted, "K": K}


def confusion(true: Any, predicted: Any, K: int, slips: Slips = ()) -> Any:
    if "seen" in slips:
        K = max(true.max(), predicted.max()) + 1
    counts = np.zeros((K, K))
    np.add.at(counts, (true, predicted), 1)
    if "once" in slips:
        counts = counts.clip(max=1)
    if "shares" in slips:
        counts = counts / counts.sum()
    return counts.T if "transposed" in slips else counts


def paired_losses() -> Iterator[Case]:
    yield {
        "simple": np.array([4.0, 6, 1, 3, 9, 7]),
        "other": np.array([1.0, 5, 2, 2, 4, 4]),
        "subject": np.array([0, 0, 1, 1, 2, 2]),
    }
    rng = np.random.default_rng(0)
    for V, each, lead in [(4, 3, 1), (7, 5, -0.5)]:  # the other model may be the worse
        subject = rng.permutation(np.arange(V * each) % V)
        simple, other = rng.exponential(size=(2, V * each))
        yield {"simple": simple + 3 + lead * subject, "other": other + 3, "subject": subject}


def gain(simple: Any, other: Any, subject: Any, slips: Slips = ()) -> tuple[float, float]:
    def means(values: Any) -> Any:
        return values if "rows" in slips else np.bincount(subject, values) / np.bincount(subject)

    differences = means(other - simple if "reversed" in slips else simple - other)
    spread = differences.std(ddof=int("V" not in slips))
    if "unpaired" in slips:
        spread = np.hypot(means(simple).std(ddof=1), means(other).std(ddof=1))
    count = pick(slips, {"root of rows": len(simple), "no root": 1}, len(differences))
    return differences.mean(), spread / np.sqrt(count)


def shuffles() -> Iterator[Case]:
    yield {
        "w": np.array([2.0, 1]),
        "X": np.array([[0.0, 1], [1, 0], [2, 2]]),
        "y": np.array([1.0, 3, 5]),
        "columns": [0],
        "order": np.array([2, 0, 1]),
    }
    rng = np.random.default_rng(0)
    for N, d, columns in [(8, 3, [1]), (12, 5, [1, 2, 4])]:
        w, X = rng.normal(size=d), rng.normal(1, 1, size=(N, d))
        y = X @ w + rng.normal(size=N)
        yield {"w": w, "X": X, "y": y, "columns": columns, "order": rng.permutation(N)}
    order = np.roll(np.arange(N), 1)  # by luck, a shuffle can lower the error
    yield {"w": w, "X": X, "y": X[order] @ w, "columns": [3, 0], "order": order}


def rise(w: Any, X: Any, y: Any, columns: Any, order: Any, slips: Slips = ()) -> float:
    moved = pick(slips, {"first": columns[:1], "all": slice(None)}, columns)
    order = np.argsort(order) if "inverse" in slips else order
    shuffled = X.copy()
    shuffled[:, moved] = 0 if "zero" in slips else X[order][:, moved]
    before, after = (np.mean((rows @ w - y) ** 2) for rows in (X, shuffled))
    return pick(slips, {"after": after, "no copy": 0.0, "reversed": before - after}, after - before)


CHECKERS = {
    "ex-your-data-confusion": Checker(
        answers,
        confusion,
        {
            "Your rows are the predicted classes. Give each true class a row, and each predicted "
            "class a column.": with_slip(confusion, "transposed"),
            "You count each pair only once. With vectors as indices, += adds 1 to an entry however "
            "often it is named. Use a loop over the rows.": with_slip(confusion, "once"),
            "You gave shares of all the rows. Return the counts.": (with_slip(confusion, "shares")),
            "Your matrix has only the classes that occur. A rare class may be missing from the "
            "test rows, so take the size from K.": with_slip(confusion, "seen"),
        },
        name="confusion",
        forbidden=("confusion_matrix", "crosstab"),
    ),
    "ex-your-data-gain": Checker(
        paired_losses,
        gain,
        {
            "You treated every row as independent. Average the differences within each subject "
            "first, and use those averages.": with_slip(gain, "rows"),
            "Your gain has the wrong sign. It is the simple model's loss minus the other's.": (
                with_slip(gain, "reversed")
            ),
            "Your variance divides by V, as np.std does by default. Pass ddof=1.": (
                with_slip(gain, "V")
            ),
            "You combined the two models' own spreads, which keeps the luck that they share. "
            "Subtract first, and take the spread of the differences.": (
                with_slip(gain, "unpaired")
            ),
            "You divided by the root of the number of rows. V is the number of subjects.": (
                with_slip(gain, "root of rows")
            ),
            "Your second result is a standard deviation. Divide it by the root of V.": (
                with_slip(gain, "no root")
            ),
        },
        name="gain",
    ),
    "ex-your-data-shuffle": Checker(
        shuffles,
        rise,
        {
            "You returned the error after the shuffle. Subtract the error before it.": (
                with_slip(rise, "after")
            ),
            "Your rise is always zero. Either you shuffled X itself before measuring the intact "
            "error, or the shuffle never reached your copy.": with_slip(rise, "no copy"),
            "Your rise has the wrong sign. It is the shuffled error minus the intact one.": (
                with_slip(rise, "reversed")
            ),
            "You moved only the first of the columns. A category's columns must move together.": (
                with_slip(rise, "first")
            ),
            "You moved whole rows, which shuffles every input. Move only the given columns.": (
                with_slip(rise, "all")
            ),
            "You sent the values of row n to row order[n]. It is the other way round: row n gets "
            "those of row order[n].": with_slip(rise, "inverse"),
            "You set the columns to zero, which may be a value that no real row has. Give each row "
            "the values of another row.": with_slip(rise, "zero"),
        },
        name="rise",
    ),
}
