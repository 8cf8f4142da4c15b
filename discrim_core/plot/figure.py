"""A figure of known size in pixels, and the panels drawn on it."""

import base64
import html
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import kind_of
from discrim_core.plot.area import Area
from discrim_core.plot.emitters import NO_LINE, Group, Lettering, Marker, ShapeEmitter, Spec, TraceEmitter
from discrim_core.plot.room import Room
from discrim_core.plot.style import FONT, Look, fade
from discrim_core.regions.outlines import Outlines, outlines

Box = tuple[float, float, float, float]  # left, top, width and height in pixels

Tracer = Callable[[Classifier, Floats, Floats, Floats, float], Outlines]

_LEAST_SIDE = 20  # pixels
MOST_IN_A_ROW = 4


class Cell(NamedTuple):
    """A panel's place among others. An axis that isn't labelled leaves that to a neighbour."""

    box: Box
    x_labelled: bool = True
    y_labelled: bool = True
    shrink: float = 1.0  # of the lines, marks and names within it


class Gutters(NamedTuple):
    """The pixels around a panel that its ticks, titles and heading take."""

    before: float
    after: float
    above: float
    below: float

    @classmethod
    def of(
        cls,
        look: Look,
        has_heading: bool,
        has_y_title: bool = True,
        x_labelled: bool = True,
        y_labelled: bool = True,
    ) -> "Gutters":
        before = (56 if has_y_title else 34) if y_labelled else 0
        above = 26 if has_heading else 8
        below = 46 if x_labelled else 0
        return cls(before * look.scale, 10, above * look.scale, below * look.scale)

    def inside(self, box: Box) -> Box:
        left, top, width, height = box
        width = max(width - self.before - self.after, _LEAST_SIDE)
        height = max(height - self.above - self.below, _LEAST_SIDE)
        return (left + self.before, top + self.above, width, height)


def plain(text: str) -> str:
    """Users' text, safe from Plotly's tags, its %{fields} and MathJax."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def packed(values: ArrayLike, dtype: str | None = None) -> dict[str, str]:
    """Plotly's binary array. `dtype` is a code such as "u1"; the default is the shortest float that does."""
    array = np.asarray(values)
    dtype = dtype or _float_type(array)
    spec = {"dtype": dtype, "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()}
    if array.ndim > 1:
        spec["shape"] = ",".join(map(str, array.shape))
    return spec


def _float_type(array: NDArray[Any]) -> str:
    """Single precision, unless the values are extreme or lie far from the origin for their spread."""
    if not array.size:
        return "f8"
    low = np.fmin.reduce(array, axis=None)
    high = np.fmax.reduce(array, axis=None)
    return "f4" if 1e-30 < max(-low, high) < min(300 * (high - low), 1e30) else "f8"


def under(x: Floats, y: Floats) -> Floats:
    """The (n + 2, 2) ring around the area between a curve of n points and zero."""
    return np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, y, 0]])


class Figure:
    """Plotly's traces and layout, as plain dictionaries: validating them would slow a drag.

    `width` and `height` are pixels. A `standalone` figure is drawn with traces of ordinary arrays, and
    fits whatever holds it, so that its size only guides the placing of labels. Any other has exactly
    that size, is drawn with shapes and packed arrays, and leaves the pointer to the page around it.
    `tracer` stands in for `outlines`, for a caller that remembers or postpones them.
    """

    def __init__(
        self, width: float, height: float, look: Look, standalone: bool = False, tracer: Tracer = outlines
    ) -> None:
        self.tracer = tracer
        self.width = width
        self.height = height
        self.look = look
        self.standalone = standalone
        self.traces: list[Spec] = []
        self.panels: list[Panel] = []
        self.on_top: list[Spec] = []  # the panels' labels, which nothing may cover
        self.layout: Spec = {"font": {"family": FONT, "size": 13 * look.scale, "color": look.muted}}
        if not standalone:
            self.layout |= {
                "width": width,
                "height": height,
                "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
                "paper_bgcolor": "rgba(0,0,0,0)",
                "plot_bgcolor": "rgba(0,0,0,0)",
                "showlegend": False,
                "hovermode": False,
                "dragmode": False,
                "shapes": [],
            }

    @property
    def box(self) -> Box:
        return (0, 0, self.width, self.height)

    def boxes(self, count: int) -> list[Box]:
        """Equal parts, side by side or, on a narrow screen, one above another. Many form a grid."""

        def shorter_side(columns: int) -> float:
            return min(self.width / columns, self.height / math.ceil(count / columns))

        columns = count if self.width >= self.height else 1
        if count > MOST_IN_A_ROW:
            columns = max(range(1, MOST_IN_A_ROW + 1), key=shorter_side)
        width = self.width / columns
        height = self.height / math.ceil(count / columns)
        return [(i % columns * width, i // columns * height, width, height) for i in range(count)]

    def domain(self, box: Box) -> dict[str, list[float]]:
        """A box as Plotly wants it: shares of the width under "x", and of the height under "y"."""
        left, top, width, height = box
        return {
            "x": [left / self.width, min((left + width) / self.width, 1)],
            "y": [max(1 - (top + height) / self.height, 0), 1 - top / self.height],
        }

    def heading(self, text: str, x: float, y: float) -> None:
        """A title whose lower left corner is at these shares of the width and height."""
        place = {"xref": "paper", "yref": "paper", "x": x, "y": y, "xanchor": "left", "yanchor": "bottom"}
        font = {"size": 14 * self.look.scale, "color": self.look.ink, "weight": 600}
        self.layout.setdefault("annotations", []).append(
            {"text": plain(text), "showarrow": False, "font": font, **place}
        )

    def array(self, values: ArrayLike, dtype: str | None = None) -> Any:
        """Values for one of this figure's traces. `dtype` is as for `packed`."""
        return np.asarray(values, dtype) if self.standalone else packed(values, dtype)

    def spec(self) -> Spec:
        """The figure's "data" and "layout"."""
        if self.standalone:
            return {"data": self.traces + self.on_top, "layout": self.layout}
        return {"data": self.traces, "layout": self.layout | {"shapes": self.layout["shapes"] + self.on_top}}


class Panel:
    """One pair of axes on a figure.

    `window` is (2, 2), one (low, high) row an axis, and `titles` names the two axes. The panel fills `box`,
    by default the whole figure. With `equal`, the window grows so that both axes have the same scale.

    The drawing methods take points in the axes' units, and widths and sizes in pixels. `name` says what
    a thing is, such as "mean", and `group` which entry of a legend it belongs to.
    """

    def __init__(
        self,
        figure: Figure,
        window: ArrayLike,
        titles: Sequence[str],
        box: Box | Cell | None = None,
        equal: bool = False,
        heading: str = "",
    ) -> None:
        self.figure = figure
        cell = box if isinstance(box, Cell) else Cell(box or figure.box)
        self.look = replace(figure.look, scale=figure.look.scale * cell.shrink)
        self.alone = cell.box == figure.box
        gutters = Gutters.of(figure.look, bool(heading), bool(titles[1]), cell.x_labelled, cell.y_labelled)
        inner = gutters.inside(cell.box)
        self.area = _area(inner, window, equal)
        self.room = Room((self.area.left, self.area.top, self.area.width, self.area.height), self.look.scale)

        figure.panels.append(self)
        number = str(len(figure.panels)) if len(figure.panels) > 1 else ""
        self._axes = (f"x{number}", f"y{number}")
        self.x_axis = self._axis(titles[0], self.area.x, anchor=f"y{number}")
        self.y_axis = self._axis(titles[1], self.area.y, anchor=f"x{number}")
        for axis, is_labelled in ((self.x_axis, cell.x_labelled), (self.y_axis, cell.y_labelled)):
            if not is_labelled:
                axis |= {"title": {"text": ""}, "showticklabels": False}
        figure.layout[f"xaxis{number}"] = self.x_axis
        figure.layout[f"yaxis{number}"] = self.y_axis

        domain = figure.domain(inner)
        if heading:
            figure.heading(heading, domain["x"][0], domain["y"][1])
        self._emitter: ShapeEmitter | TraceEmitter
        if figure.standalone:
            self._emitter = TraceEmitter(figure.traces, figure.on_top, self._axes)
            if equal:
                self.y_axis["scaleanchor"] = f"x{number}"
        else:
            self._emitter = ShapeEmitter(figure.layout["shapes"], figure.on_top, self._axes, self.area)
            self.x_axis["domain"] = domain["x"]
            self.y_axis["domain"] = domain["y"]

    def _axis(self, title: str, ends: Sequence[float], anchor: str) -> Spec:
        return {
            "type": "linear",
            "range": ends,
            "anchor": anchor,
            "title": {"text": plain(title), "standoff": 4, "font": {"size": 14 * self.figure.look.scale}},
            "gridcolor": fade(self.look.muted, 0.13),
            "zeroline": False,
            "ticks": "",
            "ticklabelstandoff": 2,
            "nticks": 8,
            "exponentformat": "e",
            "minexponent": 5,
        }

    def add(self, trace: Spec) -> None:
        """Any Plotly trace, on these axes."""
        self.figure.traces.append(trace | {"xaxis": self._axes[0], "yaxis": self._axes[1]})

    def lines(
        self,
        pieces: Iterable[ArrayLike],
        colour: str,
        width: float = 2,
        rule: str = "qda",
        *,
        name: str = "",
        group: Group = None,
    ) -> None:
        """Polylines, each (n, 2). `rule` names the dash pattern; QDA's is solid."""
        width *= self.look.scale
        dash = ",".join(f"{length * width:g}px" for length in kind_of(rule).dashes) or "solid"
        self._emitter.lines(pieces, {"color": colour, "width": width, "dash": dash}, name, group)

    def upright(self, x: float, colour: str, width: float = 2, rule: str = "qda") -> None:
        """A line from the bottom to the top."""
        self.lines([[(x, self.area.y[0]), (x, self.area.y[1])]], colour, width, rule)

    def fill(
        self, rings: Iterable[Floats], colour: str, opacity: float, *, name: str = "", group: Group = None
    ) -> None:
        """The area within (n, 2) rings. A hole turns the other way from the ring around it."""
        self._emitter.fill(rings, fade(colour, opacity), name, group)

    def marks(
        self,
        points: ArrayLike,
        colour: str,
        size: float,
        symbol: str = "circle",
        *,
        name: str = "",
        group: Group = None,
    ) -> None:
        """A marker at each of (n, 2) points. `symbol` is Plotly's name for it."""
        self._emitter.marks(points, self._marker(symbol, size, colour, backed=False), name, group)

    def dots(
        self,
        points: ArrayLike,
        colour: str,
        size: float = 9,
        symbol: str = "circle",
        *,
        name: str = "",
        group: Group = None,
    ) -> None:
        """`marks` that stand out from what is under them."""
        self._emitter.marks(points, self._marker(symbol, size, colour, backed=True), name, group)

    def _marker(self, symbol: str, size: float, colour: str, backed: bool) -> Marker:
        """A `backed` marker has the paper's colour around it or, if it is hollow, within it."""
        size *= self.look.scale
        if symbol.endswith("-open"):
            fill = self.look.paper if backed else None
            return Marker(symbol.removesuffix("-open"), size, fill, {"color": colour, "width": 1.2})
        edge: Spec = {"color": self.look.paper, "width": 1.5} if backed else NO_LINE
        return Marker(symbol, size, colour, edge)

    def cloud(self, points: Floats, index: int, size: float = 5) -> None:
        """The (n, 2) sample points of the class at `index`."""
        colour = fade(self.look.colour(index), 0.72)
        self.marks(points, colour, size, self.look.marker(index), name="points", group=index)

    def rings(self, points: Floats) -> None:
        """Around the (n, 2) misclassified points."""
        self.marks(points, self.look.ink, 11, "circle-open", name="mistakes", group="mistakes")

    def labels(
        self,
        points: ArrayLike,
        texts: Sequence[str],
        position: str = "middle center",
        colour: str = "",
        *,
        lift: float = 0,
        group: Group = None,
    ) -> None:
        """A text for each of (n, 2) points.

        `position` is where it lies from its point, such as "middle left". One at "top center" can be
        raised by a further `lift` pixels.
        """
        halo = ", ".join([f"0 0 3px {self.look.paper}"] * 3)
        font = {"size": 14 * self.look.scale, "color": colour or self.look.ink, "weight": 600, "shadow": halo}
        safe = [plain(text) for text in texts]
        self._emitter.labels(np.reshape(points, (-1, 2)), safe, Lettering(font, position, lift), group)


def _area(box: Box, window: ArrayLike, equal: bool) -> Area:
    ends = np.array(window, dtype=float)
    for row in ends:
        if row[0] == row[1]:  # a chart with nothing in it still needs axes
            row[1] += max(1, 1e-9 * abs(row[1]))
    if equal:
        pixels = np.array(box[2:])
        half = (np.ptp(ends, axis=1) / pixels).max() * pixels / 2
        ends = ends.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])
    x, y = ends.tolist()
    return Area(*box, x=tuple(x), y=tuple(y))
