"""The bands of words and legend that go around a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discrim_core.app.export.legend import Entry
from discrim_core.app.export.results import Result
from discrim_core.base.arrays import Floats
from discrim_core.plot.area import Area
from discrim_core.plot.emitters import Marker, ShapeEmitter, Spec
from discrim_core.plot.figure import plain
from discrim_core.plot.lettering import width_of, wrapped
from discrim_core.plot.style import Look

_FONT = "Arial, Helvetica, sans-serif"  # a picture can't use the page's web font

# In pixels, at a scale of 1.
_EDGE = 14
_GAP = 4
_SWATCH = 36
_BETWEEN = 18
_LEADING = 1.25  # times the size of the type
_MANY_ENTRIES = 12  # a legend of more has smaller type


@dataclass(frozen=True)
class _Text:
    x: float
    y: float  # of its middle
    words: str
    font: Spec


class Band:
    """It grows downwards as things are added. Places are pixels from its top left corner."""

    def __init__(self, width: int, look: Look) -> None:
        self.width = width
        self.look = look
        self.height = _GAP * look.scale
        self.texts: list[_Text] = []
        self.swatches: list[tuple[float, float, Entry]] = []
        self._left = _EDGE * look.scale
        self._room = width - 2 * self._left

    def paragraph(self, words: str, size: float, strong: bool = False) -> None:
        if words:
            bottom = self._write(words, size, strong, (self._left, self.height), self._room)
            self.height = bottom + _GAP * self.look.scale

    def columns(self, results: Sequence[Result]) -> None:
        """Side by side, in as few rows as leave each some room."""
        most = max(int(self._room / (170 * self.look.scale)), 1)
        rows = -(-len(results) // most)
        for row in range(rows):
            across = -(-len(results) // rows)
            self._row(results[row * across : (row + 1) * across], self._room / across)

    def _row(self, results: Sequence[Result], step: float) -> None:
        room = step - _BETWEEN * self.look.scale
        bottoms = []
        for place, result in enumerate(results):
            x = self._left + place * step
            y = self._write(result.name, 12, False, (x, self.height), room)
            # A number and its unit take two lines at most. Anything longer says why there is none.
            is_number = len(wrapped(result.value, 15 * self.look.scale, room, True)) <= 2
            y = self._write(result.value, 15 if is_number else 11, True, (x, y), room)
            bottoms.append(self._write(result.details, 11, False, (x, y), room))
        self.height = max(bottoms) + _GAP * self.look.scale

    def legend(self, entries: Sequence[Entry], stacked: bool = False) -> None:
        """In lines of as many entries as fit or, if `stacked`, of one each."""
        scale = self.look.scale
        font = {"size": _legend_type(entries, self.look), "color": self.look.ink}
        line = 1.45 * _legend_type(entries, self.look)
        used = self._room  # so that the first entry begins a line
        for entry, width in zip(entries, _widths(entries, self.look), strict=True):
            if stacked or used + width > self._room:
                used = 0
                self.height += line
            x = self._left + used
            y = self.height - line / 2
            self.swatches.append((x, y, entry))
            self.texts.append(_Text(x + (_SWATCH + _GAP) * scale, y, entry.text, font))
            used += width + _BETWEEN * scale
        self.height += _GAP * scale

    def _write(self, words: str, size: float, strong: bool, at: tuple[float, float], room: float) -> float:
        """Returns the height at which the text ends."""
        x, y = at
        size *= self.look.scale
        colour = self.look.ink if strong else self.look.muted
        font = {"size": size, "color": colour, "weight": 600 if strong else 400}
        for line in wrapped(words, size, room, strong):
            self.texts.append(_Text(x, y + _LEADING * size / 2, line, font))
            y += _LEADING * size
        return y


def _legend_type(entries: Sequence[Entry], look: Look) -> float:
    return (12 if len(entries) <= _MANY_ENTRIES else 10) * look.scale


def _widths(entries: Sequence[Entry], look: Look) -> list[float]:
    size = _legend_type(entries, look)
    return [(_SWATCH + _GAP) * look.scale + width_of(entry.text, size) for entry in entries]


def upright_legend(entries: Sequence[Entry], look: Look) -> Band:
    """A band just wide enough for the longest entry."""
    band = Band(round(max(_widths(entries, look), default=0) + 2 * _EDGE * look.scale), look)
    band.legend(entries, stacked=True)
    return band


@dataclass(frozen=True)
class Margins:
    above: Band
    below: Band
    beside: Band | None = None
    left: int = 0  # empty

    @property
    def sizes(self) -> dict[str, int]:
        """As Plotly names them."""
        right = self.beside.width if self.beside else 0
        return {"t": round(self.above.height), "b": round(self.below.height), "l": self.left, "r": right}


class _Sheet:
    """Draws in pixels from the top of the whole picture. Plotly counts in shares of the plot within it."""

    def __init__(self, width: float, height: float, margins: Margins) -> None:
        """`width` and `height` are those of the whole picture."""
        sizes = margins.sizes
        self._size = (width - sizes["l"] - sizes["r"], height - sizes["t"] - sizes["b"])
        self._left = sizes["l"]
        self._above = sizes["t"]
        self.shapes: list[Spec] = []
        self.annotations: list[Spec] = []
        left, top = self._shares(0, 0).tolist()
        right, bottom = self._shares(width, height).tolist()
        area = Area(0, 0, width, height, x=(left, right), y=(bottom, top))
        self._emitter = ShapeEmitter(self.shapes, [], ("paper", "paper"), area)

    def _shares(self, x: float, y: float) -> Floats:
        return np.array([(x - self._left) / self._size[0], 1 - (y - self._above) / self._size[1]])

    def draw(self, band: Band, left: float, top: float) -> None:
        anchors = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "middle"}
        for text in band.texts:
            x, y = self._shares(left + text.x, top + text.y).tolist()
            style = {"font": text.font, "showarrow": False, "borderpad": 0}
            self.annotations.append({"text": plain(text.words), "x": x, "y": y, **anchors, **style})
        for x, y, entry in band.swatches:
            self._swatch(entry, left + x, top + y, band.look)

    def _swatch(self, entry: Entry, x: float, y: float, look: Look) -> None:
        length = _SWATCH * look.scale
        if entry.dashes is not None:
            ends = np.array([self._shares(x, y), self._shares(x + length, y)])
            dash = ",".join(f"{part * look.scale:g}px" for part in entry.dashes) or "solid"
            line = {"color": entry.colour, "width": 2 * look.scale, "dash": dash}
            self._emitter.lines([ends], line, "legend", None)
        if entry.symbol:
            fill = look.paper if entry.symbol.endswith("-open") else entry.colour
            edge = {"color": entry.colour, "width": 1.2}
            marker = Marker(entry.symbol.removesuffix("-open"), entry.size * look.scale, fill, edge)
            # On a line it is at one end, so that the dashes can be read.
            along = 0.5 if entry.dashes is None else 0.05
            self._emitter.marks([self._shares(x + along * length, y)], marker, "legend", None)


def framed(figure: Spec, margins: Margins, width: float, height: float) -> Spec:
    """The figure within its margins. `width` and `height` are those of the whole."""
    layout = figure["layout"]
    sizes = margins.sizes
    sheet = _Sheet(width, height, margins)
    sheet.draw(margins.above, 0, 0)
    sheet.draw(margins.below, 0, height - sizes["b"])
    if margins.beside:
        sheet.draw(margins.beside, width - sizes["r"], sizes["t"])
    changes = {
        "width": width,
        "height": height,
        "margin": layout["margin"] | sizes,
        "font": layout["font"] | {"family": _FONT},
        "paper_bgcolor": margins.above.look.paper,
        "shapes": layout["shapes"] + sheet.shapes,
        "annotations": layout.get("annotations", []) + sheet.annotations,
    }
    return {"data": figure["data"], "layout": layout | changes}
