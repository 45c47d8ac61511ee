"""Figures for the reader's own table, whose names and sizes can be anything."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import FontProperties, findfont, get_font

from .charts import draw_curves
from .style import BLUE, GREY, INK, ORANGE, SKY, Figure, legend_above, panels, plain_numbers

MAX_POINTS, MAX_CLASSES = 2000, 10
SHADES = LinearSegmentedColormap.from_list("shades", ["#f4f4f4", SKY])


def fitted(name: str, width: int, most_lines: int = 2) -> str:
    """A name from the table, cut to size, with a box for each letter that the font lacks."""
    drawable = get_font(findfont(FontProperties())).get_charmap()
    lines = textwrap.wrap("".join(c if ord(c) in drawable else "□" for c in name), width)
    return "\n".join(lines[:most_lines]) + "…" * (len(lines) > most_lines)


def label(axes: Axes, width: int, **names: str) -> None:
    """Label axes with a column's name, as plain text."""
    for axis, name in names.items():
        getattr(axes, f"set_{axis}label")(fitted(name, width), parse_math=False)


def name_ticks(axis: Axis, names: Sequence[str], width: int, **style: Any) -> None:
    labels = [name if len(name) <= width else f"{name[: width - 1]}…" for name in names]
    axis.set_ticks(range(len(names)), [fitted(n, width) for n in labels], parse_math=False, **style)


def in_full(*both: Axis) -> None:
    """Ticks such as 250,000, and no power of ten in a corner, unless they would be too long."""
    for axis in both:
        low, high = axis.get_view_interval()
        if max(abs(low), abs(high)) < 1e8 and abs(high - low) > 1e-3:
            axis.set_major_formatter(lambda x, _: f"{round(x, 9):z,.10g}".replace("-", "−"))
            if axis is axis.axes.xaxis and max(abs(low), abs(high)) >= 1e5:
                axis.get_major_locator().set_params(nbins=2)  # type: ignore[call-arg]


def scatter(axes: Axes, x: Any, y: Any) -> None:
    some = np.random.default_rng(0).permutation(len(x))[:MAX_POINTS]
    alpha = 0.55 if len(some) < 500 else 0.25
    axes.plot(x[some], y[some], "o", color=BLUE, markersize=3.5, alpha=alpha, mew=0)


def coded(*labels: Any) -> tuple[list[str], list[Any]]:
    """The classes, and each vector of labels as their numbers. The rarest of many become one."""
    classes, sizes = np.unique(np.concatenate(labels), return_counts=True)
    if len(classes) > MAX_CLASSES:
        classes = np.sort(classes[np.argsort(-sizes, kind="stable")[: MAX_CLASSES - 1]])
    codes = [np.where(np.isin(y, classes), classes.searchsorted(y), len(classes)) for y in labels]
    return classes.tolist() + ["(others)"] * (len(classes) < len(sizes)), codes


def first_look(X: Any, y: Any, places: Sequence[int], names: Sequence[str], target: str) -> Figure:
    """The target's histogram, on its side, and the target against each of these inputs."""
    ratios = [0.6] + [1] * len(places)
    figure, row = panels(1 + len(places), height=3.0, sharey=True, width_ratios=ratios)
    if y.dtype.kind == "U":
        classes, (codes,) = coded(y)
        row[0].barh(range(len(classes)), np.bincount(codes), color=GREY)
        name_ticks(row[0].yaxis, classes, 12)
        y = codes + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))
    else:
        edges = np.unique(np.linspace(y.min(), y.max(), int(np.clip(np.sqrt(len(y)), 5, 40)) + 1))
        row[0].hist(y, edges if len(edges) > 1 else 1, orientation="horizontal", color=GREY)
        row[0].locator_params(axis="y", nbins=4)
        in_full(row[0].yaxis)
    row[0].locator_params(axis="x", nbins=2, integer=True)
    label(row[0], 22, x="rows", y=target)
    for axes, i in zip(row[1:], places, strict=True):
        scatter(axes, X[:, i], y)
        axes.locator_params(axis="x", nbins=3)
        in_full(axes.xaxis)
        label(axes, 17, x=names[i])
    return figure


def variance_kept(shares: Any) -> Figure:
    figure, axes = panels(height=2.7)
    kept = 100 * np.cumsum([0, *shares])
    axes.plot(kept, marker="o" if len(kept) < 40 else None)
    axes.axhline(95, color=GREY, linewidth=1.5, linestyle=":")
    axes.set(xlabel="principal components", ylabel="variance kept (%)", ylim=(0, 104))
    axes.locator_params(axis="x", integer=True)
    return figure


def search(networks: Any, linear: Any) -> Figure:
    """The errors of a selection among {(M, γ): network}, beside the best of the linear models."""
    figure, axes = panels(height=3.3)
    squared = linear.results[linear.best].accuracy is None
    power, name, measure = (
        (0.5, "ridge", "RMS error") if squared else (1, "logistic", "cross-entropy")
    )
    errors = {pair: error**power for pair, error in networks.errors.items()}
    sizes, gammas = (sorted(set(values)) for values in zip(*errors, strict=True))
    draw_curves(axes, gammas, {f"M = {M}": [errors[M, g] for g in gammas] for M in sizes}, True)
    level = linear.errors[linear.best] ** power
    axes.axhline(level, color=GREY, linewidth=1.5, linestyle=":", label=name)
    axes.plot(networks.best[1], errors[networks.best], "o", markersize=13, mfc="none", mec=INK)
    axes.set(xlabel="γ", ylabel=f"cross-validated {measure}", xscale="log")
    plain_numbers(axes)
    in_full(axes.yaxis)
    legend_above(figure, 4)
    return figure


def predictions(model: Any, X: Any, y: Any, target: str) -> Figure:
    """The true targets against the predictions. For classes that is a confusion matrix."""
    if y.dtype.kind == "U":
        return confusion(model.predict(X), model.predict_proba(X).max(axis=1), y, target)
    figure, axes = panels(height=3.3)
    axes.plot(*[[y.min(), y.max()]] * 2, color=ORANGE, linewidth=1)
    scatter(axes, model.predict(X), y)
    axes.locator_params(nbins=5)
    in_full(axes.xaxis, axes.yaxis)
    label(axes, 24, x="predicted", y=f"true {target}")
    return figure


def confusion(predicted: Any, confidence: Any, y: Any, target: str) -> Figure:
    """The count of each pair of classes, and how sure the right and the wrong answers were."""
    classes, (true, said) = coded(y, predicted)
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (true, said), 1)
    figure, (matrix, sureness) = panels(2, height=3.6, width_ratios=[1.7, 1])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    matrix.imshow(shares, cmap=SHADES, vmin=0, vmax=1, aspect="auto")
    size = min(10.5, 200 / len(classes) / max(2, len(f"{counts.max():,}")))
    for (i, j), count in np.ndenumerate(counts):
        matrix.text(j, i, f"{count:,}", ha="center", va="center", color=INK, fontsize=size)
    crowded = len(classes) * min(10, max(map(len, classes))) > 30
    name_ticks(matrix.xaxis, classes, 10, rotation=90 * crowded)
    name_ticks(matrix.yaxis, classes, 10)
    label(matrix, 24, x="predicted", y=f"true {target}")
    right, bins = predicted == y, np.linspace(0, 1, 11)
    parts = [confidence[~right].clip(0, 1), confidence[right].clip(0, 1)]
    sureness.hist(parts, bins, stacked=True, color=[ORANGE, BLUE], label=["wrong", "right"])
    sureness.set(xlabel="probability of\nthe predicted class", ylabel="rows", xlim=(0, 1))
    sureness.locator_params(axis="y", integer=True, nbins=4)
    legend_above(figure, 2)
    return figure


def importances(found: Any) -> Figure:
    """A bar from the intact error to the error with each column shuffled, and its range."""
    error, low, high = np.array(list(found.shuffled.values())).T
    figure, axes = panels(height=1.0 + 0.3 * len(error))
    axes.barh(range(len(error)), error - found.intact, left=found.intact, color=SKY)
    axes.use_sticky_edges = False
    if np.isfinite(high).all():
        axes.hlines(range(len(error)), low, high, color=INK, linewidth=1.2)
    axes.axvline(found.intact, color=GREY, linewidth=1.5, linestyle=":")
    name_ticks(axes.yaxis, list(found.shuffled), 20)
    axes.set(xlabel=f"{found.measure} when shuffled", ylim=(len(error) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    in_full(axes.xaxis)
    return figure


def ranges(tests: Mapping[str, Any]) -> tuple[Figure, str]:
    """For each method, the (low, high) of many tests whose truth is 1, and a count of hits."""
    hits = []
    figure, row = panels(len(tests), height=3.2, sharey=True)
    for axes, (name, ends) in zip(row, tests.items(), strict=True):
        low, high = np.asarray(ends).T
        missed, test = (low > 1) | (high < 1), np.arange(1, len(low) + 1)
        for some, colour, width in [(~missed, SKY, 1), (missed, ORANGE, 1.8)]:
            x = np.column_stack([low, high, low * np.nan])[some]  # gaps let one line draw them all
            axes.plot(x.ravel(), test[some].repeat(3), color=colour, lw=width)
        hits.append(f"{name}, {np.sum(~missed)} of {len(low)}")
        axes.axvline(1, color=INK, linewidth=1, linestyle="--")
        axes.set(title=name, xlabel="mean squared error", xlim=(0, 3), ylim=(0, len(low) + 1))
    row[0].set_ylabel("test")
    return figure, f"Ranges that hold the truth: {'; '.join(hits)}."
