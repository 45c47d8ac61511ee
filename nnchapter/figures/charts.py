"""Charts that several chapters share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from .style import (
    BLUE,
    COLOURS,
    DASHES,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    Figure,
    legend_above,
    panels,
    plain_numbers,
    ticks,
)

PAPER = "#e6e6e6"
INKS = LinearSegmentedColormap.from_list("ink", [PAPER, INK])
SIGNS = LinearSegmentedColormap.from_list("signs", [ORANGE, PAPER, BLUE])


def draw_curves(axes: Axes, x: Any, lines: Mapping[str, Any], dots: bool = False) -> None:
    """Lines that differ in dash and marker as well as in colour."""
    for i, (label, y) in enumerate(lines.items()):
        marker = MARKERS[i] if dots else None
        axes.plot(x, y, label=label, color=COLOURS[i], linestyle=DASHES[i], marker=marker)


def curves(
    x: ArrayLike,
    lines: Mapping[str, ArrayLike],
    *,
    dots: bool = False,
    mark: Mapping[str, float] | None = None,
    level: Mapping[str, float] | None = None,
    **settings: Any,
) -> Figure:
    """Named curves over x. `mark` names vertical lines, `level` horizontal ones."""
    figure, axes = panels(height=3.2)
    draw_curves(axes, x, lines, dots)
    for label, value in (mark or {}).items():
        axes.axvline(value, color=INK, linewidth=1, linestyle="--", label=label)
    for label, value in (level or {}).items():
        axes.axhline(value, color=GREY, linewidth=1.5, linestyle=":", label=label)
    axes.set(**settings)
    plain_numbers(axes)
    if len(lines) > 1 or mark or level:
        legend_above(figure, 2 if len(axes.lines) == 4 else 3)
    return figure


def bars(
    names: Sequence[str], series: Mapping[str, ArrayLike], *, number: str = "{:.2f}", **limits: Any
) -> Figure:
    """A panel of horizontal bars for each series, whose name labels its axis."""
    height = 0.9 + 0.33 * len(names)
    figure, grid = panels(len(series), height=height, sharey=True, squeeze=False)
    for axes, colour, (label, values) in zip(grid[0], COLOURS, series.items(), strict=False):
        axes.set(xmargin=0.3, xlabel=label, **limits)
        axes.bar_label(axes.barh(range(len(names)), values, color=colour), fmt=number, padding=3)
        axes.locator_params(axis="x", nbins=4, prune="upper")
    ticks(grid[0, 0].yaxis, range(len(names)), names)
    grid[0, 0].invert_yaxis()
    return figure


def spreads(samples: Mapping[str, ArrayLike], xlabel: str, **settings: Any) -> Figure:
    """A band of points for each set of repeated results, with a bar at its median."""
    figure, axes = panels(height=0.8 + 0.42 * len(samples))
    for i, values in enumerate(map(np.asarray, samples.values())):
        jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(values))
        axes.plot(values, i + jitter, "o", color=BLUE, markersize=4, alpha=0.5, mew=0)
        axes.vlines(np.median(values), i - 0.38, i + 0.38, color=ORANGE, linewidth=3, zorder=3)
    axes.set_yticks(range(len(samples)), list(samples))
    axes.set(xlabel=xlabel, ylim=(len(samples) - 0.5, -0.5), **settings)
    plain_numbers(axes)
    return figure


def picture_board(height: float) -> tuple[Figure, Axes]:
    """A figure with one bare set of axes, y downwards, on which to place pictures and text."""
    figure, axes = panels(height=height)
    axes.set_axis_off()
    axes.set_aspect("equal")
    return figure, axes


def place(axes: Axes, image: Any, left: float, top: float, **colours: Any) -> None:
    """Draw an image on a picture board, one unit a pixel."""
    place_row(axes, [image], [left], top, **colours)


def place_row(axes: Axes, images: Any, lefts: Any, top: float, **colours: Any) -> None:
    """Images of one size as a single mesh, which draws far faster than each on its own."""
    if len(images):
        _, height, width = np.shape(images)
        gap = np.full((height, 1), np.nan)
        sheet = np.hstack([part for image in images for part in (gap, image)][1:])
        x, y = np.add.outer(lefts, np.arange(width + 1)).ravel(), top + np.arange(height + 1)
        axes.pcolormesh(x, y, sheet, **{"cmap": INKS, "vmin": 0, "vmax": 1, **colours})


def gallery(
    rows: Mapping[str, Any],
    shape: tuple[int, int] | None,
    titles: Sequence[object] = (),
    *,
    signed: bool = False,
) -> Figure:
    """Named rows of small pictures. Signed values are blue above zero and orange below."""
    assert shape is not None, "these data are not images"
    (h, w), count = shape, max(len(row) for row in rows.values())
    step_x, step_y = 1.2 * w, h + 0.2 * w
    label_inches = 0.1 * max(len(line) for label in rows for line in label.split("\n"))
    inches_a_pixel = min((5.6 - label_inches) / (count * step_x), 1.0 / h)
    title_lines = max((str(title).count("\n") + 1 for title in titles), default=0)
    figure, axes = picture_board(len(rows) * step_y * inches_a_pixel + 0.2 * title_lines + 0.15)

    largest = max(np.abs(row).max(initial=0) for row in rows.values()) or 1
    colours = {"cmap": SIGNS, "vmin": -largest} if signed else {}
    for i, (label, row) in enumerate(rows.items()):
        axes.text(-0.2 * w, i * step_y + h / 2, label, ha="right", va="center")
        images, lefts = [np.reshape(image, shape) for image in row], step_x * np.arange(len(row))
        place_row(axes, images, lefts, i * step_y, vmax=largest, **colours)
    for j, title in enumerate(titles):
        axes.text(j * step_x + w / 2, -0.1 * w, str(title), ha="center", va="bottom")
    left, top = -label_inches / inches_a_pixel - 0.2 * w, -0.2 * title_lines / inches_a_pixel
    axes.set(xlim=(left, count * step_x), ylim=(len(rows) * step_y - 0.2 * w, top - 0.1 * w))
    return figure
