"""One colour and one marker a class, and the other colours of a light or dark page."""

from dataclasses import dataclass

# The first eight are Okabe and Ito's colour-blind-safe set, deepened for a light page and lifted for a dark
# one. The glasbey package chose the rest, each far from those before it (Glasbey and others, 2007).
_LIGHT = (
    "#0072b2", "#e08a00", "#009468", "#c4589b", "#c43a1c", "#3fa7dc", "#9c9000", "#6b6f7b",
    "#ad52ef", "#845a21", "#4ad652", "#ff9494", "#007373", "#7b84ff", "#427300", "#ff8cde",
    "#00c5ce", "#b5736b", "#a508ad", "#b5c500", "#845273", "#f76b3a", "#94c5b5", "#cea5ff",
    "#c5b584", "#ad8cad", "#00a521", "#a5b5d6", "#7b8c63", "#6b9494",
)  # fmt: skip
_DARK = (
    "#4db2f5", "#f5ad33", "#2ecc9a", "#e58fc2", "#ff6b6b", "#a5dcff", "#e6d84a", "#a9aebb",
    "#de73ff", "#ce947b", "#84ff6b", "#ffc5b5", "#00bdbd", "#bdc5ff", "#73bd19", "#ff63de",
    "#00fff7", "#f7de9c", "#f7adff", "#b5ad21", "#bd9cce", "#ff7b21", "#c5efc5", "#efd6ff",
    "#a5ad7b", "#9ccec5", "#10de6b", "#00d6ff", "#a5d67b", "#3affb5",
)  # fmt: skip
# On a light page and a dark one. They differ in lightness from the first classes, whose points they cross.
_RULE_COLOURS = {
    "lda": ("#16307a", "#d3e0ff"),
    "qda": ("#c92a5a", "#ff7a9c"),
    "naive": ("#3b8a1a", "#8fdc5e"),
    "spherical": ("#8a7300", "#e0d060"),
    "regularised": ("#9c36b5", "#e599f7"),
    "logistic": ("#00806e", "#3dd6bd"),
    "neighbours": ("#74452a", "#dcc3a5"),
}
_MARKERS = ("circle", "square", "diamond", "cross", "x", "square-open", "diamond-open")
_GLYPHS = "●■◆✚✖□◇"

FONT = '"Source Sans", "Source Sans 3", system-ui, sans-serif'
TOLD_APART_BY_COLOUR = 8  # classes; with more, regions are named as well


def fade(colour: str, opacity: float) -> str:
    """A "#rrggbb" colour, made translucent."""
    red, green, blue = _channels(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def blend(first: str, second: str, share: float) -> str:
    """`first`, with this share of `second` mixed in."""
    pairs = zip(_channels(first), _channels(second), strict=True)
    return "#" + bytes(round(one + share * (other - one)) for one, other in pairs).hex()


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def shorten(name: str, most: int = 24) -> str:
    """A name cut to `most` characters. It keeps its end, which is often all that tells two apart."""
    end = most // 4
    return name if len(name) <= most else f"{name[: most - 1 - end]}…{name[len(name) - end :]}"


@dataclass(frozen=True)
class Look:
    """A theme. Its colours are "#rrggbb"."""

    dark: bool = False
    scale: float = 1.0  # of type, lines and markers
    palette: tuple[int, ...] = ()  # each class's place in the palette; by default, its index
    picked: int | None = None  # a class that stands out, while the others fade
    rules_in_colour: bool = False  # for more boundaries than their dashes can tell apart

    @property
    def ink(self) -> str:
        return "#e8eaf0" if self.dark else "#1d2433"

    @property
    def muted(self) -> str:
        return "#9aa3b5" if self.dark else "#5b6475"

    @property
    def paper(self) -> str:
        return "#10141c" if self.dark else "#ffffff"

    @property
    def card(self) -> str:
        return "#1a202c" if self.dark else "#f5f6fa"

    @property
    def accent(self) -> str:
        return "#a99bff" if self.dark else "#5b46d6"

    @property
    def alarm(self) -> str:
        """For what is misclassified."""
        return "#ff2d55" if self.dark else "#ff1744"

    def _place(self, index: int) -> int:
        return self.palette[index] if index < len(self.palette) else index

    def colour(self, index: int) -> str:
        """That of the class at `index`."""
        colours = _DARK if self.dark else _LIGHT
        colour = colours[self._place(index) % len(colours)]
        if self.picked in (None, index):
            return colour
        return blend(blend(colour, self.muted, 0.7), self.paper, 0.62)

    def marker(self, index: int) -> str:
        """Plotly's symbol for the class at `index`."""
        return _MARKERS[self._place(index) % len(_MARKERS)]

    def marker_in_space(self, index: int) -> str:
        """A scene draws its markers as letters, and few fonts have Plotly's "x"."""
        return self.marker(index).replace("x", "cross")

    def glyph(self, index: int) -> str:
        """`marker` as a character."""
        return _GLYPHS[self._place(index) % len(_GLYPHS)] + "\ufe0e"  # so that phones draw no emoji

    def rule_colour(self, name: str) -> str:
        """For rules shown against each other."""
        if name == "bayes":
            return self.accent
        on_light, on_dark = _RULE_COLOURS.get(name, (self.muted, self.muted))
        return on_dark if self.dark else on_light
