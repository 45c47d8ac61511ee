"""Figures for the chapter on ART-1."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle, FancyBboxPatch, Rectangle

from ..art import Step
from .charts import PAPER, picture_board, place, place_row
from .style import BLUE, FAINT, GREY, INK, ORANGE, SKY, Figure, panels

SHAPE = (7, 5)
LOST = ListedColormap([PAPER, INK, ORANGE])


def network() -> Figure:
    """The two layers, the weights between them, and the vigilance test."""
    figure, axes = picture_board(3.3)

    def arrow(start: Any, end: Any, colour: str = INK, style: str = "-") -> None:
        look = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8, "linestyle": style}
        axes.annotate("", end, start, arrowprops=look)

    def box(x: float, y: float, width: float, height: float) -> None:
        axes.add_patch(FancyBboxPatch((x, y), width, height, "round,pad=0.1", fc="w", ec=GREY))

    layers = [
        (5.0, "F2: one neuron per category", ["0", "1", "2", "free"], [0, 1, 0, 0], 1.4, 0.42),
        (1.7, "F1: one neuron per pixel", list("1011001"), [1, 0, 1, 1, 0, 0, 1], 0.75, 0.3),
    ]
    for y, title, labels, active, gap, radius in layers:
        box(0.1, y - 0.5, 5.6, 1.4)
        axes.text(2.9, y + 0.68, title, ha="center", va="center")
        for i, (label, on) in enumerate(zip(labels, active, strict=True)):
            x = 2.9 + gap * (i - (len(labels) - 1) / 2)
            axes.add_patch(Circle((x, y - 0.05), radius, fc=SKY if on else "w", ec=INK))
            axes.text(x, y - 0.07, label, ha="center", va="center")
    arrow((2.5, 2.75), (2.5, 4.35), BLUE)
    axes.text(2.35, 3.55, "bottom-up\nweights $b$\nchoose", ha="right", va="center", color=BLUE)
    arrow((3.3, 4.35), (3.3, 2.75), ORANGE)
    axes.text(3.45, 3.55, "top-down\ntemplate $t$\nchecks", va="center", color=ORANGE)
    arrow((2.9, 0.4), (2.9, 1.1))
    axes.text(2.9, 0.15, "input $x$", ha="center", va="center")
    box(7.0, 1.2, 2.4, 1.4)
    axes.text(8.2, 1.9, "vigilance test\n$\\eta \\geq \\rho$ ?", ha="center", va="center")
    arrow((5.8, 1.9), (6.9, 1.9))
    axes.text(6.35, 2.05, r"$|x \wedge t|$", ha="center", fontsize=9.5)
    axes.plot([3.7, 8.2], [0.15, 0.15], color=INK, linewidth=1.8)
    arrow((8.2, 0.1), (8.2, 1.1))
    axes.text(8.35, 0.5, "$|x|$")
    axes.plot([8.2, 8.2], [2.72, 5.2], color=INK, linewidth=1.8, linestyle="--")
    arrow((8.25, 5.2), (5.8, 5.2), style="--")
    axes.text(8.05, 4.0, "no: reset\nthe winner", ha="right", va="center")
    axes.set(xlim=(-0.1, 9.6), ylim=(-0.15, 6.1))
    return figure


def _outline(axes: Axes, left: float, top: float, colour: str) -> None:
    axes.add_patch(Rectangle((left - 0.4, top - 0.4), 5.8, 7.8, fill=False, ec=colour, lw=2))


def memory(steps: Sequence[Step]) -> Figure:
    """A row for each step: the input, then every template after learning."""
    figure, axes = picture_board(0.85 * len(steps) + 0.3)
    count = max(step.category for step in steps) + 1
    for i, step in enumerate(steps):
        top = 8.6 * i
        axes.text(-1, top + 3.5, f"step {i + 1}", ha="right", va="center")
        place(axes, step.pattern.reshape(SHAPE), 0, top)
        templates = list(step.templates) + [step.pattern] * step.is_new
        for j, template in enumerate(templates):
            lost = template & (1 - step.pattern) * (j == step.category)
            place(axes, (template + lost).reshape(SHAPE), 10 + 7 * j, top, cmap=LOST, vmax=2)
        _outline(axes, 10 + 7 * step.category, top, BLUE)
        axes.text(10 + 7 * count, top + 3.5, "new" if step.is_new else "resonates", va="center")
    axes.text(2.5, -1.2, "input", ha="center")
    for j in range(count):
        axes.text(12.5 + 7 * j, -1.2, f"$t_{j}$", ha="center")
    axes.set(xlim=(-7, 19 + 7 * count), ylim=(8.6 * len(steps) - 0.8, -3))
    return figure


def search(step: Step, candidate: int, rho: float) -> tuple[Figure, str]:
    """One round of a search, in which `candidate` is being tested, and its description."""
    figure, axes = picture_board(2.1)
    tried = [*step.resets, step.category]
    rejected = tried[: tried.index(candidate)]
    axes.text(2.5, -1.1, "input", ha="center")
    axes.text(5.2, 9.3, "score $T$", ha="right")
    axes.text(5.2, 11.5, r"match $\eta$", ha="right")

    templates = [*step.templates, np.ones_like(step.pattern)]
    scores, matches = [*step.scores, step.free_score], [*step.matches, 1.0]
    rows = {1.0: {0.0: step.pattern.reshape(SHAPE)}, 0.25: {}}  # by opacity, and then by place
    for j, template in enumerate(templates):
        left, free = 7.5 + 7 * j, j == len(step.templates)
        alpha = 0.25 if j in rejected or (free and j != candidate) else 1
        rows[alpha][left] = template.reshape(SHAPE)
        axes.text(left + 2.5, -1.1, "free" if free else f"$t_{j}$", ha="center")
        axes.text(left + 2.5, 9.3, f"{scores[j]:.2f}", ha="center")
        if j == candidate or j in rejected:
            colour, verdict = (BLUE, "resonates") if j == step.category else (ORANGE, "reset")
            axes.text(left + 2.5, 11.5, f"{matches[j]:.2f}", ha="center")
            axes.text(left + 2.5, 13.7, verdict, ha="center", color=colour, weight="bold")
            if j == candidate:
                _outline(axes, left, 0, colour)
    for alpha, row in rows.items():
        place_row(axes, [*row.values()], [*row], 0, alpha=alpha)
    axes.set(xlim=(-2, 48.5), ylim=(14.5, -3))

    if step.is_new and candidate == step.category:
        return figure, f"The free neuron wins, and becomes category {candidate}."
    verdict = (
        f"reaches {rho}: resonance" if candidate == step.category else f"is below {rho}: reset"
    )
    return figure, f"Neuron {candidate} wins. Its match, {matches[candidate]:.2f}, {verdict}."


def groupings(intervals: Mapping[tuple[int, ...], Sequence[Any]], names: Sequence[str]) -> Figure:
    """The category of each letter over each interval (low, high] of vigilance."""
    figure, axes = panels(height=2.7)
    shades = [FAINT, SKY, "#f0c987", "#8fd5bd", "#e3b5cf"]
    for labels, (low, high) in intervals.items():
        for row, label in enumerate(labels):
            axes.barh(row, float(high - low), 0.9, float(low), color=shades[label], edgecolor="w")
            if high - low > 0.025:
                axes.text(float(low + high) / 2, row, str(label), ha="center", va="center")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5), xlabel=r"vigilance $\rho$")
    return figure


def category(template: Any, members: Any, shape: Any) -> Figure:
    """A template, and up to 24 of the patterns that it holds."""
    figure, axes = picture_board(1.7)
    place(axes, template.reshape(shape), 0, 0)
    axes.text(0, -1.5, "template")
    axes.text(20, -1.5, "members" if len(members) <= 24 else "the first 24 members")
    for i, member in enumerate(members[:24]):
        place(axes, member.reshape(shape), 20 + 9 * (i % 12), 14 * (i // 12))
    axes.set(xlim=(-1, 128), ylim=(28, -6))
    return figure


def arrival(step: Step, templates: Any) -> Figure:
    """The picture that has just arrived, and the memories after it, with its own outlined."""
    figure, axes = picture_board(1.5)
    place(axes, step.pattern.reshape(SHAPE), 0, 0)
    axes.text(2.5, -1.1, "arrives", ha="center")
    axes.text(10, -1.1, "the network's memories")
    lefts = 10 + 7 * np.arange(len(templates))
    place_row(axes, np.reshape(templates, (-1, *SHAPE)), lefts, 0)
    _outline(axes, lefts[step.category], 0, BLUE)
    axes.set(xlim=(-1.5, 44.5), ylim=(8, -3))
    return figure
