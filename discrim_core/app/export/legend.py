"""What a figure's legend lists: the classes, rules and series that are drawn in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from discrim_core.app.export.colours import colours_in, rgb_of
from discrim_core.app.export.page import Page
from discrim_core.app.export.tree import classes_of, elements, of_class, of_tag, words_of
from discrim_core.app.ui.nodes import Node
from discrim_core.model.kinds import RIVALS
from discrim_core.model.registry import RULES
from discrim_core.plot.style import fade


@dataclass(frozen=True)
class Entry:
    text: str
    colour: str
    dashes: tuple[float, ...] | None = ()  # in pixels, for a line two pixels wide; None for no line
    symbol: str = ""  # Plotly's name for a marker
    size: float = 9  # of the marker


# How each kind of `span.sign` in a key is drawn: its marker, its size and its opacity.
_SIGNS = {
    "dot": ("circle", 4, 1),
    "overall": ("cross", 11, 1),
    "moved": ("diamond-open", 12, 1),
    "ring": ("circle-open", 10, 1),
    "ellipse": ("circle-open", 13, 1),
    "region": ("square", 13, 0.2),
    "area": ("square", 13, 0.55),
    "mass": ("square", 13, 0.5),
}
_MAIN_PICTURE = ("regions", "scene", "slice")  # the plots that those signs are about


def class_entries(page: Page, plot: str) -> list[Entry]:
    """The classes whose colours are drawn, unless the plot's key gives a colour another meaning."""
    look = page.look
    figure = page.frame.figures[plot]
    meant = colours_in(figure) - {rgb_of(entry.colour) for entry in _series_entries(page, plot)}
    marked = figure["data"] or {"mean", "points"} & {
        shape.get("name") for shape in figure["layout"]["shapes"]
    }
    entries = (
        Entry(name, look.colour(index), symbol=look.marker(index) if marked else "")
        for index, name in enumerate(page.frame.scenario.names)
    )
    return [entry for entry in entries if rgb_of(entry.colour) in meant]


def _rule_entries(page: Page, plot: str) -> list[Entry]:
    layout = page.frame.figures[plot]["layout"]
    if plot == "regions" and "xaxis2" in layout:  # side by side, where a heading names each rule
        return []
    shapes = layout["shapes"]
    drawn = {shape.get("name"): shape for shape in shapes if shape.get("visible")}
    # On a page without the rules' tiles, a boundary may be one that the user has moved.
    named = bool(of_class(page.body, "tile"))
    return [
        Entry(
            f"{kind.title} boundary" if named else "Boundary",
            drawn[f"boundary {name}"]["line"]["color"],
            tuple(2 * length for length in kind.dashes),
        )
        for name, kind in (RULES | RIVALS).items()
        if f"boundary {name}" in drawn
    ]


def _series(item: Node, ink: str) -> Iterator[Entry]:
    for dash in of_class(item, "dash"):
        line = of_tag(dash, "path")[0].attributes
        dashes = tuple(map(float, str(line.get("stroke-dasharray", "")).split()))
        yield Entry(words_of(item), str(line["stroke"]).replace("currentColor", ink), dashes)


def _signs(item: Node, ink: str) -> Iterator[Entry]:
    for sign in of_class(item, "sign"):
        for kind in classes_of(sign) & _SIGNS.keys():
            symbol, size, opacity = _SIGNS[kind]
            colour = ink if kind == "ring" else str(sign.attributes["style"]).removeprefix("--track:")
            yield Entry(words_of(item), fade(colour, opacity), None, symbol, size)


def _key_items(page: Page, plot: str) -> list[Node]:
    """A key on the page is for the plot that its `data-plot` names, or else for any that has its colours."""
    keys = [key for key in of_class(page.body, "key") if key.attributes.get("data-plot", plot) == plot]
    return [item for key in keys for item in elements(key)]


def _series_entries(page: Page, plot: str) -> list[Entry]:
    drawn = colours_in(page.frame.figures[plot])
    lines = (entry for item in _key_items(page, plot) for entry in _series(item, page.look.ink))
    return [entry for entry in lines if rgb_of(entry.colour) in drawn]


def _sign_entries(page: Page, plot: str) -> list[Entry]:
    """A scene and its slice share a key, and only one of them may shade the misclassified mass."""
    if plot not in _MAIN_PICTURE:
        return []
    absent = {rgb_of(page.look.alarm)} - colours_in(page.frame.figures[plot])
    signs = (entry for item in _key_items(page, plot) for entry in _signs(item, page.look.ink))
    return [entry for entry in signs if rgb_of(entry.colour) not in absent]


def entries_of(page: Page, plot: str) -> list[Entry]:
    # Where the page's own key has lines, it has the better words for a boundary.
    lines = _series_entries(page, plot)
    if not lines or of_class(page.body, "tile"):
        lines = _rule_entries(page, plot) + lines
    return class_entries(page, plot) + lines + _sign_entries(page, plot)
