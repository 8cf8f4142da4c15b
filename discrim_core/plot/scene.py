"""Three axes on a figure, and the traces drawn in them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.base.arrays import Floats
from discrim_core.plot.area import widened
from discrim_core.plot.camera import Camera, Lens, box_sides
from discrim_core.plot.emitters import Group, Spec, with_gaps
from discrim_core.plot.figure import Box, Figure, plain
from discrim_core.plot.style import blend, shorten
from discrim_core.regions.meshes import Mesh

# Plotly's default drops the normals of small triangles, which leaves blotches.
_TRUE_NORMALS = {"vertexnormalsepsilon": 0, "facenormalsepsilon": 0}
_LIGHT = {"x": -40_000, "y": 90_000, "z": -60_000}  # above the viewer's left shoulder
_BORDER = 30  # pixels
_ROOMY = 450  # pixels; a smaller scene has smaller markers


class _Part(NamedTuple):
    """What has one style in a trace that has several."""

    points: Floats  # (n, 3)
    colour: str
    size: float = 0
    symbol: str = ""


def _points(parts: Sequence[_Part]) -> Floats:
    return np.vstack([part.points for part in parts])


class Scene:
    """What a `Panel` is to two dimensions. Drawing on it ends with `finish`.

    `window` is (3, 2), one (low, high) row an axis. `titles` names the axes; `measured` numbers them.
    The scene fills `box`, by default the whole figure. With `equal` the axes have the same scale; otherwise
    the window is a cube.
    """

    def __init__(
        self,
        figure: Figure,
        window: Floats,
        titles: Sequence[str],
        camera: Camera,
        box: Box | None = None,
        equal: bool = False,
        heading: str = "",
        measured: bool = True,
    ) -> None:
        self.figure = figure
        self.look = figure.look
        earlier = sum(key.startswith("scene") for key in figure.layout)
        self._name = f"scene{earlier + 1}" if earlier else "scene"

        box = _squarish(box or figure.box) if heading else box or figure.box
        self._lines: dict[float, list[_Part]] = {}  # by width
        self._marks: list[_Part] = []
        self._marker_scale = self.look.scale * float(np.clip(min(box[2:]) / _ROOMY, 0.65, 1))
        border = _BORDER if measured else 0.0
        if figure.standalone:
            border *= 2  # its container may have another shape
        self.lens = lens = Lens(window, box_sides(window, equal), camera, box, border)
        self._layout: Spec = {
            "domain": figure.domain(box),
            "aspectmode": "manual",
            "aspectratio": _by_axis(lens.sides.tolist()),
            "camera": {
                "eye": _by_axis(lens.eye.tolist()),
                "center": _by_axis(lens.target.tolist()),
                "up": _by_axis([0, 0, 1]),
            },
            "dragmode": "turntable",
            "hovermode": "closest" if figure.standalone else False,
        }
        for place, (axis, ends) in enumerate(zip("xyz", window.tolist(), strict=True)):
            self._layout[f"{axis}axis"] = self._axis(titles[place], measured) | {"range": ends}
        figure.layout[self._name] = self._layout
        if heading:
            left, top, _, _ = box
            figure.heading(
                heading, (left + 12) / figure.width, 1 - (top + 24 * self.look.scale) / figure.height
            )

    def _axis(self, title: str, measured: bool) -> Spec:
        return {
            "title": {"text": _plain_title(shorten(title))},
            "nticks": 5,
            "showticklabels": measured,
            "showgrid": measured,
            "showline": not measured,
            "linecolor": blend(self.look.paper, self.look.muted, 0.5),
            "tickfont": {"size": 12 * self.look.scale},
            "gridcolor": blend(self.look.paper, self.look.muted, 0.22),
            "showbackground": False,
            "zeroline": False,
            "showspikes": False,
        }

    def _surface(self, mesh: Mesh, opacity: float, light: Spec, **style: Any) -> None:
        dtype = "u2" if len(mesh.vertices) < 2**16 else "u4"
        i, j, k = (self.figure.array(corners, dtype) for corners in mesh.triangles.T)
        paint: Spec = {"opacity": opacity, "lighting": light | _TRUE_NORMALS, "lightposition": _LIGHT}
        self._add("mesh3d", mesh.vertices, i=i, j=j, k=k, **paint | style)

    def mesh(self, mesh: Mesh, colour: str, opacity: float, light: Spec, **style: Any) -> None:
        """A surface. `light` is Plotly's `lighting`."""
        if self.figure.standalone:
            self._surface(mesh, opacity, light, color=colour, **style)
        else:  # a redrawn surface keeps any colour scale that it had, so it must always be given one
            self.meshes([(mesh, colour)], opacity, light, **style)

    def meshes(self, coloured: Sequence[tuple[Mesh, str]], opacity: float, light: Spec, **style: Any) -> None:
        """Surfaces of several colours as one trace, since Plotly pays by the trace."""
        whole = Mesh.joined([mesh for mesh, _ in coloured])
        if not len(whole.triangles):
            return
        palette = list(dict.fromkeys(colour for _, colour in coloured))
        shades = [np.full(len(mesh.vertices), palette.index(colour)) for mesh, colour in coloured]
        style |= {"intensity": self.figure.array(np.concatenate(shades), "u1"), "showscale": False}
        self._surface(whole, opacity, light, **style | _stepped(palette))

    def lines(self, pieces: Iterable[Floats], colour: str, width: float, group: Group = None) -> None:
        """Polylines, each (n, 3)."""
        points = with_gaps(pieces, 3)
        width *= self.look.scale
        if self.figure.standalone:
            self._add("scatter3d", points, group, mode="lines", line={"color": colour, "width": width})
        else:
            self._lines.setdefault(width, []).append(_Part(points, colour))

    def marks(
        self, points: ArrayLike, colour: str, size: float, symbol: str, name: str, group: Group = None
    ) -> None:
        """Plotly's `symbol` at each of (n, 3) points."""
        size *= self._marker_scale
        if self.figure.standalone:
            marker = {"color": colour, "size": size, "symbol": symbol}
            self._add("scatter3d", points, group, mode="markers", marker=marker, name=name)
        else:
            self._marks.append(_Part(np.reshape(points, (-1, 3)), colour, size, symbol))

    def finish(self) -> None:
        """Adds the lines and marks that no legend needs apart, in as few traces as can be."""
        for width, parts in self._lines.items():
            self._add("scatter3d", _points(parts), mode="lines", line={"width": width, **self._shades(parts)})
        if self._marks:
            # Plotly scales a scene by its traces' extent, and compiles its axes anew when that changes.
            # Two marks that are far out of sight hold it still during a drag.
            corners = _Part(widened(self.lens.window, 1).T, self.look.paper, 0, "circle")
            parts = [*self._marks, corners]
            counts = [len(part.points) for part in parts]
            sizes = np.repeat([2 * part.size for part in parts], counts)  # Plotly halves those in an array
            marker = {
                "size": self.figure.array(sizes, "f4"),
                "symbol": np.repeat([part.symbol for part in parts], counts).tolist(),
                "opacity": 1,
                "line": {"width": 0},
            }
            self._add("scatter3d", _points(parts), mode="markers", marker=marker | self._shades(parts))

    def _shades(self, parts: Sequence[_Part]) -> Spec:
        shades = np.repeat(np.arange(len(parts)), [len(part.points) for part in parts])
        return {"color": self.figure.array(shades, "u1"), **_stepped([part.colour for part in parts])}

    def labels(self, points: ArrayLike, texts: Sequence[str], colour: str, **style: Any) -> None:
        """A text above each of (n, 3) points."""
        words: Spec = {
            "mode": "text",
            "text": [plain(text) for text in texts],
            "textposition": "top center",
            "textfont": {"size": 16 * self.look.scale, "color": colour},
        }
        self._add("scatter3d", points, **words | style)

    def tag(self, point: Floats, text: str, colour: str, offset: Sequence[float] = (0, 0)) -> None:
        """A text in a frame of `colour`, in front of the scene. One `offset` by some pixels has a line."""
        font = {"size": 13 * self.look.scale, "color": self.look.ink, "weight": 600}
        frame = {"bgcolor": self.look.paper, "bordercolor": colour, "borderwidth": 2, "borderpad": 2}
        line = {
            "showarrow": any(offset),
            "ax": offset[0],
            "ay": offset[1],
            "arrowcolor": colour,
            "arrowwidth": 2,
        }
        self._layout.setdefault("annotations", []).append(
            {**_by_axis(point.tolist()), "text": plain(text), "font": font, **frame, **line}
        )

    def _add(self, kind: str, points: ArrayLike, group: Group = None, **style: Any) -> None:
        columns = np.asarray(points, dtype=float).reshape(-1, 3).T
        coordinates = _by_axis(map(self.figure.array, columns))
        trace = {"type": kind, "scene": self._name, "hoverinfo": "skip", **coordinates, **style}
        if self.figure.standalone:
            trace["legendgroup"] = group
        self.figure.traces.append(trace)


def _squarish(box: Box) -> Box:
    """The middle of a tall box, so that a heading stays near its scene."""
    left, top, width, height = box
    spare = max(height - 1.2 * width, 0)
    return (left, top + spare / 2, width, height - spare)


def _stepped(palette: list[str]) -> Spec:
    """A colour scale on which the number k has colour k."""
    count = len(palette)
    stops = [[(place + end) / count, colour] for place, colour in enumerate(palette) for end in (0, 0.999)]
    stops[-1][0] = 1
    return {"colorscale": stops, "cmin": -0.5, "cmax": count - 0.5}


def _plain_title(text: str) -> str:
    """A scene's axis titles heed tags and fields but not entities, so a zero-width space breaks those up."""
    return text.replace("<", "<\u200b").replace("%{", "%\u200b{")


def _by_axis(values: Iterable[Any]) -> Spec:
    return dict(zip("xyz", values, strict=True))
