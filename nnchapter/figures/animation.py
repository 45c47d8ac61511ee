"""Draws a series of similar figures quickly.

Ticks, their labels and the legend take more than half the time of a small figure, and seldom change
from one frame to the next. So their picture is kept, and each frame is drawn on top of it.
"""

from typing import Any

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine

from .style import ABOVE, Figure, as_png

LEGEND_TRAITS = (
    *("text", "fontproperties", "visible", "alpha", "color", "facecolor", "edgecolor", "hatch"),
    *("linestyle", "linewidth", "marker", "markersize", "markerfacecolor", "markeredgecolor"),
)


class Animation:
    def __init__(self) -> None:
        self.size: Any = None
        self.previous: list[object] = []  # how each part looked in the last frame
        self.look: Any = None
        self.backdrop: Any = None

    def png(self, figure: Figure) -> bytes:
        """The same picture as `figure.png()`."""
        if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
            return figure.png()
        size = (*figure.canvas.get_width_height(), figure.dpi)
        if size != self.size:  # a renderer remembers the text that it has measured
            self.size, self.renderer, self.look = size, RendererAgg(*size), None

        looks = margins(figure)
        still = [part for part in looks if looks[part] in self.previous or not self.previous]
        self.previous = list(looks.values())
        look = figure.get_facecolor(), [looks[part] for part in still]
        backdrop = [figure.patch, *still]
        if look == self.look:
            self.renderer.restore_region(self.backdrop)
        else:
            self.renderer.clear()
            for part in backdrop:
                part.draw(self.renderer)
            self.look, self.backdrop = look, self.renderer.copy_from_bbox(figure.bbox)
        for part in backdrop:
            part.set_visible(False)
        figure.draw(self.renderer)
        for part in backdrop:
            part.set_visible(True)
        return as_png(self.renderer)


def margins(figure: Figure) -> dict[Any, object]:
    """The parts that nothing drawn after them would cover, each with all that decides its look."""
    looks: dict[Any, object] = {}
    for axes in figure.axes:
        if axes.axison and axes.get_visible():
            axes.apply_aspect()
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_visible() and lies_outside(axis):
                    looks[axis] = axis_look(axis)
    for legend in figure.legends:
        if legend.get_gid() == ABOVE and legend.get_visible():
            looks[legend] = legend_look(legend)
    return looks


def lies_outside(axis: Any) -> bool:
    axes, settings = axis.axes, [axis.get_tick_params(which) for which in ("major", "minor")]
    inward = any(tick.get("gridOn") or tick.get("direction", "out") != "out" for tick in settings)
    inset = axes.get_axes_locator() or not axes.get_subplotspec()
    if inward or inset or axes.name != "rectilinear":
        return False
    return all(spine.get_position() == ("outward", 0) for spine in axes.spines.values())


def axis_look(axis: Any) -> object:
    major, minor = axis.get_majorticklocs(), axis.get_minorticklocs()
    return (
        (axis.axis_name, axis.axes.bbox.bounds),
        (*axis.get_view_interval(), axis.get_scale()),
        (*major, *axis.get_major_formatter().format_ticks(major)),
        (*minor, *axis.get_minor_formatter().format_ticks(minor)),
        axis.get_tick_params(),
        (axis.label.get_text(), str(axis.label.get_color()), axis.label.get_fontproperties()),
    )


def legend_look(legend: Any) -> object:
    getters = [f"get_{trait}" for trait in LEGEND_TRAITS]
    return [
        [str(getattr(part, name)()) for name in getters if hasattr(part, name)]
        for part in legend.findobj()
    ]
