"""Figures for the refresher."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from .normalization import draw_bowl
from .style import BLUE, GREEN, GREY, INK, MUTED, ORANGE, Figure, legend_above, panels, ticks

PALE, PALER = "#8fc3e6", "#dcedf8"
BAR = 0.2  # the height at which `chances` marks the standard deviation


def arrow(axes: Axes, start: Any, end: Any, colour: str, width: float = 2) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=look | {"mutation_scale": 14})


def name(axes: Axes, place: Any, text: str, colour: str = INK) -> None:
    axes.text(place[0], place[1], text, color=colour, fontsize=12, ha="center", va="center")


def point_and_line(x: Any, u: Any, z: float) -> Figure:
    """A point, the line along a unit vector, and the gap from the point to z u."""
    figure, axes = panels(height=3.4)
    below = np.array([u[1], -u[0]])
    axes.plot(*np.outer([-2, 9], u).T, color=GREY, linewidth=1)
    axes.plot(*np.transpose([x, z * u]), "--", color=ORANGE, label="the gap $x - zu$")
    arrow(axes, (0, 0), u, INK)
    axes.plot(*x, "o", color=INK, markersize=7)
    axes.plot(*z * u, "o", color=BLUE, markersize=7, label="the point $zu$")
    name(axes, x + np.array([-0.3, 0.2]), "$x$")
    name(axes, u / 2 + 0.35 * below, "$u$")
    axes.set(xlim=(-1, 6), ylim=(-0.6, 4.6), aspect="equal")
    axes.set(xlabel="first entry", ylabel="second entry")
    legend_above(figure)
    return figure


def stretching(H: Any, u: Any) -> Figure:
    """A unit vector on its circle, and its product with H on the ellipse that this becomes."""
    figure, axes = panels(height=3.8)
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.array([np.cos(angles), np.sin(angles)])
    axes.plot(*circle, color=BLUE, linewidth=0.8, label="every unit vector $u$")
    axes.plot(*H @ circle, "--", color=ORANGE, linewidth=0.8, label="every $Hu$")
    arrow(axes, (0, 0), H @ u, ORANGE, 3.5)
    arrow(axes, (0, 0), u, BLUE)
    name(axes, H @ u * (1 + 0.45 / np.linalg.norm(H @ u)), "$Hu$", ORANGE)
    axes.set(xlim=(-2.6, 3), ylim=(-1.2, 2.8), aspect="equal")
    axes.set(xlabel="first entry", ylabel="second entry")
    legend_above(figure)
    return figure


def hillside(H: Any, best: Any, w: Any, direction: Any) -> Figure:
    """A quadratic error's contours, one of them through w, and an arrow that sets off from w."""
    figure, axes = panels(height=3.6)
    draw_bowl(axes, H, best, np.sqrt((w - best) @ H @ (w - best)) * np.arange(1, 7) / 4)
    axes.plot(*best, "*", color=INK, markersize=11, label="least error")
    axes.plot(*w, "o", color=BLUE, markersize=7, label="we are here")
    arrow(axes, w, w + direction, BLUE)
    axes.set(xlim=(-0.5, 4.5), ylim=(-0.6, 2.6), aspect="equal", xlabel="$w_1$", ylabel="$w_2$")
    legend_above(figure)
    return figure


def chances(means: Any) -> Figure:
    """How often each mean of some dice came up, under a bar of one standard deviation each way."""
    figure, axes = panels(height=2.8)
    values, counts = np.unique(means, return_counts=True)
    axes.vlines(values, 0, counts / len(means), color=BLUE, linewidth=1.8)
    ends = means.mean() + means.std() * np.array([-1, 1])
    axes.plot(ends, [BAR, BAR], "|-", color=ORANGE, markersize=9, label="± one standard deviation")
    axes.set(xlim=(0.7, 6.3), ylim=(0, 1.12 * BAR))
    axes.set(xlabel="mean of the throws", ylabel="probability")
    legend_above(figure)
    return figure


def bell(values: Any, density: Any) -> Figure:
    """The Gaussian of mean 0 and variance 1, labelled so that it stands for any other."""
    figure, axes = panels(height=2.2)
    for width, colour in [(2, PALER), (1, PALE)]:
        axes.fill_between(values, density, where=abs(values) <= width, color=colour, linewidth=0)
    axes.plot(values, density, color=BLUE)
    ticks(axes.xaxis, range(-2, 3), ["μ − 2σ", "μ − σ", "μ", "μ + σ", "μ + 2σ"])
    axes.set(xlim=(-3.5, 3.5), ylim=(0, None), yticks=[], xlabel="$a$", ylabel="density $p(a)$")
    return figure


def beliefs(values: Any, curves: Mapping[str, Any]) -> Figure:
    """A prior, a likelihood and their posterior."""
    figure, axes = panels(height=2.9)
    looks = [(GREEN, "--"), (ORANGE, "-."), (BLUE, "-")]
    for (label, curve), (colour, dashes) in zip(curves.items(), looks, strict=True):
        axes.plot(values, curve, color=colour, linestyle=dashes, label=label)
    axes.set(xlim=(-2, 3.5), ylim=(0, 1.5), xlabel="$w$", ylabel="density")
    legend_above(figure)
    return figure


def draw_array(axes: Axes, array: Any, shape: tuple[int, ...], middle: float, top: float) -> None:
    """An array as a grid under its own shape. The cells that broadcasting adds are faint."""
    rows, columns = np.atleast_2d(array).shape
    for (row, column), value in np.ndenumerate(np.broadcast_to(array, shape)):
        own = row < rows and column < columns
        left, bottom = middle - shape[1] / 2 + column, top - row - 1
        axes.add_patch(Rectangle((left, bottom), 1, 1, fc=PALE if own else PALER, ec="white", lw=2))
        text = f"{value:g}".replace("-", "−")
        name(axes, (left + 0.5, bottom + 0.47), text, INK if own else MUTED)
    name(axes, (middle, top + 0.4), f"shape {array.shape}")


def subtractions(pairs: Sequence[tuple[Any, Any]]) -> Figure:
    """A line for each pair of arrays, of at most 3 by 3: one minus the other, and the result."""
    figure, axes = panels(height=2.0 * len(pairs))
    for line, (first, second) in enumerate(pairs):
        top, result = -4.3 * line, first - second
        for place, array in enumerate([first, second, result]):
            draw_array(axes, array, result.shape, 4.2 * place, top)
        name(axes, (2.1, top - 1.5), "−")
        name(axes, (6.3, top - 1.5), "=")
    axes.set(xlim=(-1.7, 10.1), ylim=(1.1 - 4.3 * len(pairs), 0.9), aspect="equal")
    axes.set_axis_off()
    return figure
