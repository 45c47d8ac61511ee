"""Figures of the chapter on classification."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from .charts import draw_curves
from .scatter import draw_cloud
from .style import BLUE, COLOURS, FAINT, GREY, INK, ORANGE, Figure, legend_above, panels, ticks


def zeros_and_ones(x: Any, y: Any, grid: Any, lines: Mapping[str, Any]) -> Figure:
    """The penguins at 0 and 1, and curves through them."""
    figure, axes = panels(height=3.0)
    axes.axhspan(0, 1, color="#f3f3f3")
    jitter = np.random.default_rng(0).uniform(-0.03, 0.03, len(y))
    axes.plot(x, y + jitter, "o", color=GREY, markersize=3.5, alpha=0.6, mew=0)
    draw_curves(axes, grid, lines)
    axes.set(xlabel="flipper length (mm)", ylabel="Gentoo?", ylim=(-0.55, 1.35))
    ticks(axes.yaxis, [0, 0.5, 1])
    if len(lines) > 1:
        legend_above(figure)
    return figure


def _mesh(limits: Any, side: int = 80) -> tuple[Any, Any, Any]:
    across, up = (np.linspace(low, high, side) for low, high in limits)
    return across, up, np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


def _shade(axes: Axes, probabilities: Callable[[Any], Any], limits: Any) -> None:
    """A tint of each class's colour, fading where the model is unsure; and the boundaries."""
    across, up, points = _mesh(limits)
    p = probabilities(points).reshape(len(up), len(across), -1)
    K, likeliest = p.shape[2], p.argmax(axis=2)
    sureness = (p.max(axis=2, keepdims=True) - 1 / K) / (1 - 1 / K)
    tints = 1 - 0.3 * sureness * (1 - np.array([to_rgb(c) for c in COLOURS])[likeliest])
    axes.imshow(tints, origin="lower", extent=tuple(np.ravel(limits)), aspect="auto")
    for k in range(1, K):
        lead = p[..., k] - np.delete(p, k, axis=2).max(axis=2)
        if lead.min() < 0 < lead.max():
            axes.contour(across, up, lead, [0], colors=INK, linewidths=1.3)


def species(model: Any, X: Any, y: Any, names: Sequence[str]) -> Figure:
    """A classifier's regions over two inputs, with the rows that it was trained on."""
    figure, axes = panels(height=3.8)
    room = 0.05 * np.ptp(X, axis=0)
    _shade(axes, model.predict_proba, np.c_[X.min(axis=0) - room, X.max(axis=0) + room])
    draw_cloud(axes, X, y)
    axes.set(xlabel=names[0], ylabel=names[1])
    legend_above(figure)
    return figure


def border(model: Any, X: Any, y: Any, names: Sequence[str], limits: Any) -> Figure:
    """Two classes and the line between them, with lines for the probabilities 0.1 and 0.9."""
    figure, axes = panels(height=3.6)
    across, up, points = _mesh(limits, 40)
    p = model.predict_proba(points)[:, 1].reshape(len(up), len(across))
    look: dict[str, Any] = {"colors": INK, "linewidths": 1.3, "linestyles": [":", "-", ":"]}
    axes.contour(across, up, p, [0.1, 0.5, 0.9], **look)
    draw_cloud(axes, X, y)
    axes.set(xlabel=names[0], ylabel=names[1], xlim=limits[0], ylim=limits[1])
    keys = {"even odds": "-", "90% sure": ":"}
    lines = [Line2D([], [], color=INK, lw=1.3, ls=dash, label=name) for name, dash in keys.items()]
    legend_above(figure, 4, lines)
    return figure


def boundaries(models: Mapping[str, Any], X: Any, y: Any, edge: Callable[[Any], Any]) -> Figure:
    """A titled panel for each of one, two or four models, and the true boundary `edge(x₁)`."""
    rows, columns = (len(models) + 1) // 2, min(len(models), 2)
    height = {1: 3.9, 2: 3.3, 4: 5.6}[len(models)]
    figure, grid = panels(
        columns, rows=rows, height=height, sharex=True, sharey=True, squeeze=False
    )
    x = np.linspace(-1, 1, 60)
    for axes, (title, model) in zip(grid.flat, models.items(), strict=True):
        _shade(axes, model.predict_proba, [(-1, 1), (-1, 1)])
        draw_cloud(axes, X, np.array(["class 0", "class 1"])[y])
        axes.plot(x, edge(x), color=INK, linestyle=":", linewidth=1.3, label="truth")
        axes.set(title=title, xlabel="$x_1$", ylabel="$x_2$", xlim=(-1, 1), ylim=(-1, 1))
        for axis in (axes.xaxis, axes.yaxis):
            ticks(axis, [-1, 0, 1])
        axes.label_outer()
    legend_above(figure, 4, [Line2D([], [], color=INK, linewidth=1.3, label="fit")])
    return figure


def two_scores(steps: Any, entropies: Any, error_rates: Any) -> Figure:
    """The same run of training, as two measures see it."""
    figure, pair = panels(2, height=2.7, sharex=True)
    scores = {"test cross-entropy": entropies, "test error rate": error_rates}
    for axes, colour, (label, values) in zip(pair, COLOURS, scores.items(), strict=False):
        axes.plot(steps, values, "o-", color=colour)
        axes.set(xscale="log", xlabel="steps", title=label, ylim=(0, None))
        ticks(axes.xaxis, [1, 10, 100])
        axes.minorticks_off()
    return figure


def threshold(p: Any, y: Any, t: float, counts: Any) -> Figure:
    """How each class's probabilities are spread, the threshold, and the confusion matrix."""
    figure, (left, right) = panels(2, height=2.9, width_ratios=[3, 2])
    edges = np.linspace(0, 0.4, 21)
    for k, (name, colour, dash) in enumerate([("normal", BLUE, "-"), ("high", ORANGE, "--")]):
        share = np.histogram(np.minimum(p[y == k], 0.399), edges)[0] / np.sum(y == k)
        left.step([0, *edges], [0, *share, 0], where="post", color=colour, ls=dash, label=name)
    left.axvspan(t, 0.55, color=FAINT, alpha=0.6, zorder=0, label="called in")
    left.set(xlabel="probability p", ylabel="share of the class", xlim=(0, 0.55), ylim=(0, None))

    for (true, said), count in np.ndenumerate(counts):
        box = {"fc": FAINT if true == said else "#f6dccb", "ec": "none"}
        right.text(
            said, true, f"{count:5d} ", ha="center", va="center", family="monospace", bbox=box
        )
    right.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="we said", ylabel="truth")
    ticks(right.xaxis, [0, 1], ["normal", "high"])
    ticks(right.yaxis, [0, 1], ["normal", "high"])
    legend_above(figure)
    return figure


def against_the_diagonal(
    lines: Mapping[str, tuple[Any, Any]], diagonal: str, *, dots: bool = False, **settings: Any
) -> Figure:
    """Named curves, each given as (x, y), and the line y = x."""
    figure, axes = panels(height=3.6)
    for i, (label, (x, y)) in enumerate(lines.items()):
        look = ["o-", "s--"][i] if dots else ["-", "--"][i]
        axes.plot(x, y, look, color=COLOURS[i], label=label)
    axes.axline((0, 0), slope=1, color=GREY, linestyle=":", linewidth=1.5, label=diagonal)
    axes.set(aspect="equal", **settings)
    legend_above(figure)
    return figure
