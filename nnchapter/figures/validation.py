"""Figures for the chapter on validation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from .running_example import draw_fit
from .style import BLUE, GREY, INK, ORANGE, Figure, legend_above, panels, plain_numbers, ticks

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


def folds(splits: Any) -> Figure:
    """A row for each split and a column for each row of data."""
    figure, axes = panels(height=3.2)
    held_out = splits.fold == np.arange(len(splits))[:, None]
    colours = ListedColormap([PALE, ORANGE])
    edges = (np.arange(size + 1) + 0.5 for size in held_out.shape[::-1])
    axes.pcolormesh(*edges, held_out, cmap=colours, edgecolor="w", linewidth=0.4)
    axes.set(xlabel="row of the data", ylabel="network", ylim=(len(splits) + 0.5, 0.5))
    first = "\N{FIGURE SPACE}1"  # leaves room for two digits in later frames
    ticks(axes.yaxis, [1, len(splits)], [first, str(len(splits))])
    keys = [Patch(color=PALE, label="trains on"), Patch(color=ORANGE, label="is validated on")]
    legend_above(figure, 2, keys)
    return figure


def agreement(pairs: Mapping[str, tuple[Any, Any]], xlabel: str, ylabel: str) -> Figure:
    """Titled panels of positive (x, y) values on logarithmic axes, with the line y = x."""
    figure, row = panels(len(pairs), height=3.1)
    for axes, (title, (x, y)) in zip(row, pairs.items(), strict=True):
        limits = min(*x, *y) / 1.5, max(*x, *y) * 1.5
        axes.plot(limits, limits, color=GREY, linewidth=1)
        axes.plot(x, y, "o", color=BLUE, markersize=4, alpha=0.7)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel, xscale="log", yscale="log")
        axes.set(xlim=limits, ylim=limits)
        plain_numbers(axes)
    return figure
