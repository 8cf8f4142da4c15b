"""Lines, areas and markers as the path strings of Plotly's shapes."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import orjson
from numpy.typing import ArrayLike

from discrim_core.base.arrays import Floats
from discrim_core.plot.area import Area


def _polygon(corners: int, radii: ArrayLike = 1.0, turn: float = 0.0) -> Floats:
    angles = turn + 2 * np.pi * np.arange(corners) / corners
    return np.resize(radii, (corners, 1)) * np.column_stack([np.sin(angles), np.cos(angles)])


@cache
def _outline(symbol: str, size: int) -> Floats:
    """A marker of radius about 1, by Plotly's names. A circle has about one corner for each pixel across."""
    arm = np.array([(-0.4, 1.2), (0.4, 1.2), (0.4, 0.4)])
    cross = np.vstack([arm, arm[:, ::-1] * (1, -1), -arm, arm[:, ::-1] * (-1, 1)])
    return {
        "circle": _polygon(size + 2, 1.05),
        "square": _polygon(4, 1.3, np.pi / 4),
        "diamond": _polygon(4, 1.3),
        "cross": cross,
        "x": cross @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2),
        "star": _polygon(10, [1.4, 0.6]),
    }[symbol]


class Pen:
    """Writes paths with the digits that place a point within a tenth of a pixel of one area."""

    def __init__(self, area: Area) -> None:
        self._scale = area.scale
        self._steps = 10.0 ** np.ceil(0.8 - np.log10(self._scale))

    def path(self, pieces: Iterable[ArrayLike], closed: bool = False) -> str:
        """Polylines, each (n, 2)."""
        end = "Z" if closed else ""
        return _write([self._rounded(piece).reshape(-1, 2) for piece in pieces if np.size(piece)], end)

    def markers(self, points: ArrayLike, symbol: str, size: float) -> str:
        """A marker, `size` pixels across, at each of (n, 2) points."""
        outline = _outline(symbol, round(size)) * (size / 2 * self._scale)
        corners = np.reshape(points, (-1, 1, 2)) + outline
        return _write(self._rounded(corners), "Z")

    def _rounded(self, points: ArrayLike) -> Floats:
        return np.asarray(np.rint(np.multiply(points, self._steps, order="C")) / self._steps)


def _write(polylines: Floats | list[Floats], end: str) -> str:
    """Polylines of (corners, 2) as JSON are a path but for the brackets, and are far quicker to write."""
    if not len(polylines):
        return ""
    text = orjson.dumps(polylines, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    steps = text[3:-3].replace("]],[[", f"{end}M").replace("],[", "L")
    return f"M{steps}{end}"
