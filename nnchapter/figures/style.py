"""One look for every figure."""

import pickle
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import FixedFormatter, FixedLocator, LogLocator, NullLocator
from PIL import Image

# Okabe and Ito's colours, which stay distinct with colour blindness.
BLUE, ORANGE, GREEN, PURPLE, SKY = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9"
INK, GREY, FAINT = "#222222", "#808080", "#e6e6e6"
MUTED = "#555b61"  # the site's book.css gives its text, links and captions these same colours
COLOURS = [BLUE, ORANGE, GREEN, PURPLE, SKY, GREY]
DASHES: list[Any] = ["-", "--", "-.", (0, (1, 1)), (0, (5, 1, 1, 1, 1, 1)), "-"]
MARKERS = ["o", "s", "^", "D", "v", "P"]
WIDTH = 5.8  # inches; narrow, so that the text is still legible on a phone

matplotlib.rcParams.update(
    {
        "font.size": 10.5,
        "axes.titlesize": 10.5,
        "axes.titley": 1.0,  # or each title is placed by measuring every tick
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "text.color": INK,
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": MUTED,
        "ytick.labelcolor": MUTED,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "legend.columnspacing": 1.2,
        "lines.linewidth": 2,
        "lines.markersize": 5,
        "image.interpolation": "nearest",
    }
)


class Figure(matplotlib.figure.Figure):
    """A figure that shows itself as a cell's last line, and that pyplot does not keep alive."""

    def __init__(self, height: float) -> None:
        super().__init__(figsize=(WIDTH, height), dpi=190, layout="constrained")

    def png(self) -> bytes:
        return whole_png(self)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": 640}


def whole_png(figure: matplotlib.figure.Figure) -> bytes:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return as_png(canvas.get_renderer())


def as_png(renderer: Any) -> bytes:
    """The picture, in 256 colours: a third of the size, and quicker to encode."""
    pixels = np.asarray(renderer.buffer_rgba())
    # A figure is mostly long runs of one colour, so choose the palette from one pixel of each run.
    flat = pixels.view(np.uint32).ravel()
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    colours, lengths = flat[starts], np.diff(starts, append=len(flat))
    sample = Image.fromarray(as_rgb(colours)[None]).quantize(224, Image.Quantize.FASTOCTREE)

    # Those entries are averages, which would tint a flat area. The largest areas get their own.
    long = lengths >= min(8, lengths.max())
    kinds, kind = np.unique(colours[long], return_inverse=True)
    exact = np.sort(kinds[np.bincount(kind, lengths[long]).argsort()[-32:]])
    place = np.searchsorted(exact[:-1], colours)
    entries = np.where(exact[place] == colours, place, len(exact) + np.asarray(sample)[0])

    picture = Image.fromarray(entries.astype(np.uint8).repeat(lengths).reshape(pixels.shape[:2]))
    picture.putpalette([*as_rgb(exact).tobytes(), *(sample.getpalette() or [])[: 3 * 224]])
    file = BytesIO()
    picture.save(file, "png", compress_level=3)
    return file.getvalue()


def as_rgb(colours: Any) -> Any:
    return colours.view(np.uint8).reshape(-1, 4)[:, :3]


def panels(columns: int = 1, *, rows: int = 1, height: float = 3.0, **options: Any) -> Any:
    """A new figure and its axes, as from `plt.subplots`."""
    return blank("subplots", height, nrows=rows, ncols=columns, **options)


def blank(method: str, height: float, **options: Any) -> Any:
    """A new figure, and the axes that one of its methods adds.

    Copying empty axes takes a third of the time of building them, and a slider asks at each step.
    """
    # The style is part of the order, so that a change of style is never answered from the cache.
    style = [value for key, value in dict.items(matplotlib.rcParams) if key != "backend"]
    order = pickle.dumps((method, height, options, style))
    spare = _spares.get(order)
    _spares.clear()
    _spares[order] = None
    return spare or pickle.loads(_pickled_blank(order))


_spares: dict[bytes, Any] = {}  # the last order, and another copy of it once that has been made


def prepare_the_next_blank() -> None:
    """A slider's next figure starts as its last did. This copies it while nobody is waiting."""
    _spares.update({order: pickle.loads(_pickled_blank(order)) for order in _spares})


@lru_cache(32)
def _pickled_blank(order: bytes) -> bytes:
    method, height, options, _ = pickle.loads(order)
    figure = Figure(height)
    return pickle.dumps((figure, getattr(figure, method)(**options)))


def ticks(axis: Axis, values: Any, labels: Any = None) -> None:
    """Like `set_ticks`, but makes no tick until it is drawn, which an animation seldom does."""
    axis.set_major_locator(FixedLocator(values))
    axis.set_major_formatter("{x:g}" if labels is None else FixedFormatter(labels))


def plain_numbers(axes: Axes) -> None:
    """Label logarithmic axes 0.01, 0.1, 1: easier to read than powers, and quicker to draw."""
    for axis, limits in [(axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())]:
        if axis.get_scale() == "log":
            if limits[1] < 100 * limits[0]:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            elif axis is axes.xaxis and axes.get_position().width < 0.5:
                axis.set_major_locator(LogLocator(numticks=4))  # a narrow panel
            axis.set_major_formatter("{x:g}")
            axis.set_minor_locator(NullLocator())


ABOVE = "above the panels"  # marks a legend that an animation need not draw again


def legend_above(figure: Figure, columns: int = 3, keys: Sequence[Any] = ()) -> None:
    """One legend for all panels, placed where it can cover no data."""
    entries = {key.get_label(): key for key in keys}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    legend = figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)
    legend.set_gid(ABOVE)
