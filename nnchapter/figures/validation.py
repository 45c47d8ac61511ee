"""Figures for the chapter on validation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from ..datasets import grid
from .running_example import draw_fit
from .style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    ORANGE,
    Figure,
    legend_above,
    panels,
    plain_numbers,
    ticks,
)

PALE = "#bcdcf0"


def holdout(X: Any, y: Any, rows: Any, prediction: Any, estimates: Any, true: float) -> Figure:
    """A fit with its held-out rows ringed, and the estimates of the shuffles so far."""
    figure, (left, right) = panels(2, height=3.1, width_ratios=[1.3, 1])
    draw_fit(left, X, y, prediction)
    left.plot(X[rows], y[rows], "o", ms=9, mfc="none", mec=ORANGE, mew=1.8, label="held out")
    left.set_ylabel("$y$")
    right.plot(range(1, len(estimates)), estimates[:-1], "o", color=GREY)
    right.plot(len(estimates), estimates[-1], "o", color=ORANGE, markersize=8)
    right.axhline(true, color=INK, linestyle=":", linewidth=1.5, label="true error")
    right.set(xlabel="shuffle", ylabel="estimate", xlim=(0, 21), ylim=(0, 0.04))
    legend_above(figure, 3)
    return figure


def folds(splits: Any, xlabel: str = "row of the data") -> Figure:
    """A row for each split and a column for each row of data."""
    figure, axes = panels(height=3.2)
    roles = np.zeros((len(splits), len(splits.fold)))
    for role, (train, held_out) in zip(roles, splits, strict=True):
        role[train], role[held_out] = 1, 2
    colours = ListedColormap([FAINT, PALE, ORANGE])
    edges = (np.arange(size + 1) + 0.5 for size in roles.shape[::-1])
    outline = 0.4 if len(splits.fold) <= 60 else 0  # narrower cells would be all outline
    axes.pcolormesh(*edges, roles, cmap=colours, vmin=0, vmax=2, edgecolor="w", linewidth=outline)
    if not outline:
        axes.hlines(np.arange(1, len(splits)) + 0.5, *axes.get_xlim(), color="w", linewidth=4)
    axes.set(xlabel=xlabel, ylabel="network", ylim=(len(splits) + 0.5, 0.5))
    first = "\N{FIGURE SPACE}1"  # leaves room for two digits in later frames
    ticks(axes.yaxis, [1, len(splits)], [first, str(len(splits))])
    keys = [Patch(color=PALE, label="trains on"), Patch(color=ORANGE, label="is validated on")]
    if not roles.all():
        keys.append(Patch(color=FAINT, label="never sees"))
    legend_above(figure, len(keys), keys)
    return figure


def leverage(X: Any, y: Any, n: int, with_row: Any, without_row: Any, leverages: Any) -> Figure:
    """The fits with and without row n, and beneath them the leverage of every row."""
    figure, (above, below) = panels(rows=2, height=4.2, sharex=True, height_ratios=[2, 1])
    x = X[:, 0]
    above.plot(x, y, "o", color=INK, markersize=3, zorder=3)
    above.plot(grid(), with_row, color=BLUE, linewidth=1.6, label="fit to all rows")
    above.plot(grid(), without_row, "--", color=ORANGE, linewidth=1.6, label="without this row")
    above.plot(x[n], y[n], "o", ms=9, mfc="none", mec=ORANGE, mew=1.8)
    above.set(ylabel="$y$", ylim=(-0.1, 1.2))
    below.vlines(x, 0, leverages, color=GREY, linewidth=1.5)
    below.plot([x[n], x[n]], [0, leverages[n]], color=ORANGE, linewidth=3, solid_capstyle="butt")
    below.set(xlabel="$x$", ylabel="leverage", xlim=(-0.02, 1.02), ylim=(0, 1))
    legend_above(figure, 2)
    return figure


def agreement(pairs: Mapping[str, tuple[Any, Any]], xlabel: str, ylabel: str) -> Figure:
    """Titled panels of positive (x, y) values on logarithmic axes, with the line y = x."""
    figure, row = panels(len(pairs), height=3.1)
    values = np.concatenate([np.ravel(pair) for pair in pairs.values()])
    limits = values.min() / 1.5, values.max() * 1.5
    for axes, (title, (x, y)) in zip(row, pairs.items(), strict=True):
        axes.plot(limits, limits, color=GREY, linewidth=1)
        axes.plot(x, y, "o", color=BLUE, markersize=4, alpha=0.7)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel, xscale="log", yscale="log")
        axes.set(xlim=limits, ylim=limits)
        plain_numbers(axes)
    return figure
