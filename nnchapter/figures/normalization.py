"""Figures for the chapter on normalization."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .scatter import draw_cloud
from .style import BLUE, COLOURS, GREY, INK, ORANGE, Figure, legend_above, panels, ticks


def strips(columns: Any, names: Sequence[str], xlabel: str) -> Figure:
    """Each column of a table as a band of points on one shared axis."""
    figure, axes = panels(height=0.9 + 0.4 * len(names))
    jitter = np.random.default_rng(0).uniform(-0.28, 0.28, len(columns))
    for i, column in enumerate(np.transpose(columns)):
        axes.plot(column, i + jitter, "o", color=BLUE, markersize=2, alpha=0.35, mew=0)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=xlabel, ylim=(len(names) - 0.5, -0.5))
    return figure


def saturation(outputs: Mapping[str, Any]) -> Figure:
    """The tanh function and its slope, and under them a histogram of each set of outputs."""
    figure = Figure(4.4)
    grid = figure.subplot_mosaic([["tanh"] * len(outputs), list(outputs)])
    a = np.linspace(-6, 6, 200)
    grid["tanh"].plot(a, np.tanh(a), color=INK, label="output, tanh $a$")
    grid["tanh"].plot(a, 1 - np.tanh(a) ** 2, "--", color=ORANGE, label="slope")
    grid["tanh"].set_xlabel("summed input $a$")
    grid["tanh"].legend(loc="upper left")
    for title, values in outputs.items():
        shares = np.full(values.size, 100 / values.size)
        grid[title].hist(values.ravel(), 20, range=(-1, 1), weights=shares, color=BLUE)
        grid[title].set(title=title, xlabel="output", ylabel="share (%)", ylim=(0, 60))
    return figure


def draw_bowl(axes: Axes, H: Any, best: Any, radii: Any, colour: str = GREY) -> None:
    """The contours (w - best)ᵀ H (w - best) = radius² of a quadratic error."""
    eigenvalues, U = np.linalg.eigh(H)
    angle = np.linspace(0, 2 * np.pi, 200)
    ellipse = U @ (np.array([np.cos(angle), np.sin(angle)]) / np.sqrt(eigenvalues)[:, None])
    ellipse = np.vstack([ellipse.T, [np.nan, np.nan]])  # a gap, so that one line draws them all
    axes.plot(*np.vstack([best + r * ellipse for r in radii]).T, color=colour, linewidth=0.7)


def descents(runs: Mapping[str, tuple[Any, Any, Any]], names: Sequence[str]) -> Figure:
    """For each (H, best weights, path), the error's contours and the path of descent."""
    figure, grid = panels(len(runs), height=3.2)
    for axes, (title, (H, best, path)) in zip(grid, runs.items(), strict=True):
        draw_bowl(axes, H, best, np.sqrt(best @ H @ best) * np.array([0.1, 0.25, 0.5, 0.75, 1]))
        axes.plot(*path.T, "o-", color=BLUE, linewidth=1, markersize=3.5, label="descent")
        axes.plot(*best, "*", color=ORANGE, markersize=12, label="minimum", zorder=1.9)
        reach = 0.95 * np.linalg.norm(best)
        left, low = 0.8 * best - reach
        axes.set(title=title, aspect="equal", xlabel=names[0], ylabel=names[1])
        axes.set(xlim=(left, left + 2 * reach), ylim=(low, low + 2 * reach))
    legend_above(figure)
    return figure


def swing(X: Any, direction: Any, names: Sequence[str]) -> Figure:
    """A centred cloud on equal scales with its first component, and that component's entries."""
    figure, (left, right) = panels(2, height=3.0, width_ratios=[1.5, 1])
    centred = X - X.mean(axis=0)
    draw_cloud(left, centred)
    left.axline((0, 0), direction, color=BLUE)
    reach = 1.1 * np.abs(centred).max()
    left.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel=names[0], ylabel=names[1])
    left.set_aspect("equal")
    mark = float(f"{0.66 * reach:.1g}")
    for axis in (left.xaxis, left.yaxis):  # they change at every step, so keep them few
        ticks(axis, [-mark, 0, mark])
    figure.get_layout_engine().set(rect=(0.03, 0, 0.97, 1))  # room for the longest tick labels
    bars = right.bar([name.split()[0] for name in names], direction, color=COLOURS[:2])
    right.bar_label(bars, fmt="{:.2f}")
    right.set(ylim=(0, 1.12), ylabel="entry of $u_1$")
    return figure
