"""Draws a series of similar figures quickly.

Ticks, their labels and the legend take most of the time of a small figure, and seldom change from
one frame to the next. So their picture is kept, and each frame is drawn on top of it.
"""

from typing import Any

from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .style import ABOVE, as_png, whole_png

KEY_LOOKS = {
    Line2D: "color marker markersize markerfacecolor markeredgecolor markeredgewidth fillstyle",
    Patch: "facecolor edgecolor hatch",
}


class Animation:
    def __init__(self) -> None:
        self.size: Any = None
        self.previous: list[object] = []  # how each axis and legend looked in the last frame
        self.layers: dict[str, tuple[object, Any]] = {}  # each one's look, and the picture up to it

    def png(self, figure: Figure) -> bytes:
        """The same picture as `whole_png(figure)`."""
        if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
            return whole_png(figure)
        size = (*figure.canvas.get_width_height(), figure.dpi)
        if size != self.size:  # a renderer remembers the text that it has measured
            self.size, self.renderer, self.layers = size, RendererAgg(*size), {}

        looks = scales(figure) | legends(figure) | {figure.patch: figure.get_facecolor()}
        still = [part for part in looks if looks[part] in self.previous or not self.previous]
        self.previous = list(looks.values())
        # Legends come last and apart, so that a change of one does not cost all the axes.
        axes = [figure.patch, *(part for part in still if isinstance(part, Axis))]
        keys = [part for part in still if part in figure.legends]
        self.renderer.clear()
        self.lay("axes", axes, [looks[part] for part in axes])
        self.lay("legends", keys, [looks[part] for part in axes + keys])
        for part in axes + keys:
            part.set_visible(False)
        figure.draw(self.renderer)
        for part in axes + keys:
            part.set_visible(True)
        return as_png(self.renderer)

    def lay(self, name: str, parts: list[Any], look: object) -> None:
        """Add these parts to the picture: from memory, if it looked the same last time."""
        if name in self.layers and self.layers[name][0] == look:
            self.renderer.restore_region(self.layers[name][1])
        else:
            for part in parts:
                part.draw(self.renderer)
            self.layers[name] = look, self.renderer.copy_from_bbox(self.renderer.bbox)


def scales(figure: Figure) -> dict[Any, object]:
    """Each axis that nothing drawn after it would cover, with what decides its look."""
    looks: dict[Any, object] = {}
    for axes in figure.axes:
        if axes.axison and axes.get_visible():
            axes.apply_aspect()
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_visible() and lies_outside(axis):
                    looks[axis] = axis_look(axis)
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
        [text_look(text) for text in (axis.label, *(tick.label1 for tick in axis.majorTicks))],
    )


def text_look(text: Any) -> object:
    return text.get_text(), str(text.get_color()), text.get_fontproperties(), text.get_rotation()


def legends(figure: Figure) -> dict[Any, object]:
    """Each legend above the panels whose keys are plain lines and patches, with its look."""
    looks: dict[Any, object] = {}
    for legend in figure.legends:
        keys = [key_look(key) for key in legend.legend_handles]
        if legend.get_gid() == ABOVE and legend.get_visible() and all(keys):
            texts = [text_look(text) for text in (legend.get_title(), *legend.get_texts())]
            looks[legend] = keys, texts, legend.get_frame_on(), getattr(legend, "_ncols", None)
    return looks


def key_look(key: Any) -> list[str]:
    """Empty for a kind of key that is not known here."""
    for kind, names in KEY_LOOKS.items():
        if isinstance(key, kind):
            every = [*names.split(), "linestyle", "linewidth", "alpha"]
            return [str(getattr(key, f"get_{name}")()) for name in every]
    return []
