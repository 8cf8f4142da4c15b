"""A figure of known size in pixels, and the panels drawn on it."""

import base64
import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.arrays import Floats
from discrim_core.figures.style import DASHES, FONT, Look, fade, marker
from discrim_core.scenario.area import Area

Trace = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, width and height in pixels

FROM_ROWS = "rows"  # the `meta` of traces that the browser holds on to while the rows are out of reach


def plain(text: str) -> str:
    """Users' text, safe from Plotly's markup."""
    return html.escape(text, quote=False)


def packed(values: ArrayLike, dtype: str | None = None) -> dict[str, str]:
    """Plotly's binary array. Single precision is used unless the values lie far from the origin."""
    array = np.asarray(values)
    if dtype is None:
        low, high = (
            (np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)) if array.size else (0, 0)
        )
        dtype = "f4" if 1e-30 < max(-low, high) < min(300 * (high - low), 1e30) else "f8"
    spec = {"dtype": dtype, "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()}
    return spec | {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else spec


def with_gaps(pieces: Iterable[Floats], width: int = 2) -> Floats:
    """Several polylines as one, broken by NaN."""
    gap = np.full((1, width), np.nan)
    return np.concatenate([part for piece in pieces for part in (piece, gap)] or [gap])[:-1]


class Figure:
    def __init__(self, width: float, height: float, look: Look) -> None:
        self.width, self.height, self.look = width, height, look
        self.traces: list[Trace] = []
        self.panels: list[Panel] = []
        self.lacks_rows = False
        self.layout: dict[str, Any] = {
            "width": width,
            "height": height,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
            "font": {"family": FONT, "size": 13 * look.scale, "color": look.muted},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "showlegend": False,
            "hovermode": False,
            "dragmode": False,
        }

    @property
    def box(self) -> Box:
        return (0, 0, self.width, self.height)

    def boxes(self, count: int) -> list[Box]:
        """Equal parts, side by side or, on a narrow screen, one above another."""
        if self.width >= self.height:
            return [(i * self.width / count, 0, self.width / count, self.height) for i in range(count)]
        return [(0, i * self.height / count, self.width, self.height / count) for i in range(count)]

    def heading(self, text: str, x: float, y: float) -> None:
        """A title whose lower left corner is at these shares of the width and height."""
        place = {"xref": "paper", "yref": "paper", "x": x, "y": y, "xanchor": "left", "yanchor": "bottom"}
        font = {"size": 14 * self.look.scale, "color": self.look.ink, "weight": 600}
        self.layout.setdefault("annotations", []).append(
            {"text": plain(text), "showarrow": False, "font": font, **place}
        )

    def spec(self) -> dict[str, Any]:
        return {"data": self.traces, "layout": self.layout, "lacksRows": self.lacks_rows}


class Panel:
    """One pair of axes. With `equal`, the window grows so that both have the same scale."""

    def __init__(
        self,
        figure: Figure,
        window: ArrayLike,
        titles: Sequence[str],
        box: Box | None = None,
        equal: bool = False,
        heading: str = "",
    ) -> None:
        self.figure, self.look = figure, figure.look
        left, top, width, height = box or figure.box
        scale = self.look.scale
        before, above = (56 if titles[1] else 34) * scale, (26 if heading else 8) * scale
        width, height = max(width - before - 10, 20), max(height - above - 42 * scale, 20)
        ends = np.array(window, dtype=float)
        ends[ends[:, 0] == ends[:, 1], 1] += 1  # a chart with nothing in it still needs axes
        if equal:
            half = (np.ptp(ends, axis=1) / (width, height)).max() * np.array([[width], [height]]) / 2
            ends = ends.mean(axis=1, keepdims=True) + half * [-1, 1]
        (x0, x1), (y0, y1) = ends.tolist()
        self.area = area = Area.model_construct(
            left=left + before, top=top + above, width=width, height=height, x=(x0, x1), y=(y0, y1)
        )
        figure.panels.append(self)
        number = str(len(figure.panels)) if len(figure.panels) > 1 else ""
        self._axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        across = [area.left / figure.width, min((area.left + width) / figure.width, 1)]
        up = [max(1 - (area.top + height) / figure.height, 0), 1 - area.top / figure.height]
        self.x_axis = figure.layout[f"xaxis{number}"] = self._axis(titles[0], area.x, across, f"y{number}")
        self.y_axis = figure.layout[f"yaxis{number}"] = self._axis(titles[1], area.y, up, f"x{number}")
        if heading:
            figure.heading(heading, across[0], up[1])

    def _axis(self, title: str, ends: Sequence[float], domain: list[float], anchor: str) -> dict[str, Any]:
        return {
            "type": "linear",
            "range": ends,
            "domain": domain,
            "anchor": anchor,
            "title": {"text": plain(title), "standoff": 4, "font": {"size": 14 * self.look.scale}},
            "gridcolor": fade(self.look.muted, 0.13),
            "zeroline": False,
            "nticks": 8,
            "exponentformat": "e",
            "minexponent": 5,
        }

    def add(self, trace: Trace) -> None:
        self.figure.traces.append(trace | self._axes)

    def scatter(self, points: ArrayLike, **style: Any) -> None:
        array = np.asarray(points, dtype=float).reshape(-1, 2)
        self.add({"type": "scatter", "x": packed(array[:, 0]), "y": packed(array[:, 1]), **style})

    def lines(
        self, pieces: Iterable[ArrayLike], colour: str, width: float = 2, rule: str = "qda", **style: Any
    ) -> None:
        """`rule` names the dash pattern; QDA's is solid."""
        width *= self.look.scale
        dash = ",".join(f"{length * width:g}px" for length in DASHES[rule]) or "solid"
        line = {"color": colour, "width": width, "dash": dash, "simplify": False}
        self.scatter(
            with_gaps(np.asarray(piece, dtype=float) for piece in pieces), mode="lines", line=line, **style
        )

    def fill(self, rings: Iterable[Floats], colour: str, opacity: float, **style: Any) -> None:
        line = {"width": 0, "simplify": False}
        self.scatter(
            with_gaps(rings), mode="lines", line=line, fill="toself", fillcolor=fade(colour, opacity), **style
        )

    def dots(
        self, points: ArrayLike, colour: str, size: float = 9, symbol: str = "circle", **style: Any
    ) -> None:
        """Markers that stand out from what is under them."""
        edge = {"color": self.look.paper, "width": 1.5}
        spot = {"color": colour, "size": size * self.look.scale, "symbol": symbol, "line": edge}
        self.scatter(points, mode="markers", marker=spot, **style)

    def cloud(self, points: Floats, index: int, size: float = 5, **style: Any) -> None:
        """One class's sample points."""
        spot = {
            "color": fade(self.look.colour(index), 0.72),
            "size": size * self.look.scale,
            "symbol": marker(index),
        }
        self.scatter(points, mode="markers", marker=spot, meta=FROM_ROWS, **style)

    def labels(
        self, points: ArrayLike, texts: Sequence[str], position: str = "middle center", colour: str = ""
    ) -> None:
        font = {"size": 14 * self.look.scale, "color": colour or self.look.ink, "weight": 600}
        font["shadow"] = ", ".join([f"0 0 3px {self.look.paper}"] * 4)
        self.scatter(
            points, mode="text", text=[plain(text) for text in texts], textposition=position, textfont=font
        )

    def upright(self, x: float, colour: str, width: float = 2, rule: str = "qda") -> None:
        self.lines([[(x, self.area.y[0]), (x, self.area.y[1])]], colour, width, rule)


def under(x: Floats, y: Floats) -> Floats:
    """The ring around the area between a curve and zero."""
    return np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, y, 0]])
