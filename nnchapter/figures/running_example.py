"""Pictures of fits to the noisy sine. Predictions are given on `datasets.grid()`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..datasets import grid, sine
from .style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Figure,
    blank,
    legend_above,
    panels,
    plain_numbers,
    ticks,
)


def draw_fit(axes: Axes, X: Any, y: Any, prediction: Any) -> None:
    """The truth, the data if any, and one fit or, given several rows, each and their mean."""
    axes.plot(grid(), sine(grid()), "--", color=GREY, linewidth=1.5, label="truth")
    if X is not None:
        colour, layer = (INK, 3) if len(y) <= 100 else ("#bbbbbb", 1)  # a crowd would hide the fit
        axes.plot(X, y, "o", color=colour, markersize=2.5, label="data", zorder=layer)
    if np.ndim(prediction) == 2:
        lines = axes.plot(grid(), np.transpose(prediction), color=ORANGE, lw=0.7, alpha=0.5)
        lines[0].set_label("each fit")
        axes.plot(grid(), np.mean(prediction, axis=0), color=BLUE, label="their mean")
    elif prediction is not None:
        axes.plot(grid(), prediction, color=BLUE, linewidth=1.6, label="fit")
    axes.set(xlabel="$x$", xlim=(0, 1), ylim=(-0.25, 1.3))
    ticks(axes.xaxis, [0, 0.5, 1])
    ticks(axes.yaxis, [0, 0.5, 1], ["0.0", "0.5", "1.0"])


def fits(predictions: Mapping[str, Any], X: Any = None, y: Any = None) -> Figure:
    """A titled panel for each prediction."""
    height = 3.2 if len(predictions) == 1 else 2.8
    figure, (row,) = panels(len(predictions), height=height, sharey=True, squeeze=False)
    for axes, (title, prediction) in zip(row, predictions.items(), strict=True):
        draw_fit(axes, X, y, prediction)
        axes.set_title(title)
    row[0].set_ylabel("$y$")
    legend_above(figure, 4)
    return figure


def fit_and_curves(
    X: Any,
    y: Any,
    prediction: Any,
    x: Any,
    lines: Mapping[str, Any],
    *,
    at: float,
    weights: Any = None,
    **settings: Any,
) -> Figure:
    """A fit, and beside it two error curves with a marker `at` its setting; below, its weights."""
    if weights is None:
        figure, (left, right) = panels(2, height=3.1)
    else:
        figure, mosaic = blank("subplot_mosaic", 4.3, mosaic="AB;CC", height_ratios=[2.4, 1])
        left, right, below = mosaic.values()
        # One outline draws far faster than a rectangle for each bar.
        edges = np.add.outer(np.arange(len(weights)), [-0.4, 0.4]).ravel()
        heights = np.outer(np.sort(np.abs(weights))[::-1], [1, 0]).ravel()
        below.fill_between(edges, heights, step="post", color=BLUE, linewidth=0)
        below.set(xlabel="weights, largest first", ylabel="size", ylim=(0, 15), xticks=[])
    draw_fit(left, X, y, prediction)
    left.set_ylabel("$y$")
    for (label, values), colour, dash in zip(lines.items(), (GREEN, ORANGE), ":-", strict=True):
        right.plot(x, values, color=colour, linestyle=dash, label=label)
    right.axvline(at, color=INK, linewidth=1)
    right.set(**settings)
    plain_numbers(right)
    legend_above(figure, 3)
    return figure
