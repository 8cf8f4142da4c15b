"""A finished figure without colour, in which the classes can still be told apart."""

from discrim_core.app.export.colours import Rgb, colours_in, recoloured, rgb_of
from discrim_core.plot.emitters import Spec
from discrim_core.plot.style import Look

# Many palettes have colours of one lightness, so a class gets a grey and dashes of its own.
# Three greys against five patterns, so that no two of 15 classes share both. Their markers differ too.
_GREYS = (20, 140, 85)
_FADED = 190  # of every class but one that is picked out
_DASHES = ((), (5, 2), (1, 1.5), (5, 1.5, 1, 1.5), (2.5, 2.5))  # in widths of the line
_LUMA = (0.299, 0.587, 0.114)


def in_greyscale(figure: Spec, look: Look, classes: int) -> Spec:
    """Only the classes that are drawn share out the greys, so that any two alone are far apart."""
    drawn = colours_in(figure)
    shown = [colour for index in range(classes) if (colour := rgb_of(look.colour(index))) in drawn]
    places = {colour: place for place, colour in enumerate(shown)}
    picked = None if look.picked is None else places.get(rgb_of(look.colour(look.picked)))

    def grey(colour: Rgb) -> Rgb:
        if colour in places:
            return (_grey_of(places[colour], picked),) * 3
        return (round(sum(share * channel for share, channel in zip(_LUMA, colour, strict=True))),) * 3

    shapes = [_dashed(shape, places) for shape in figure["layout"]["shapes"]]
    return recoloured(figure | {"layout": figure["layout"] | {"shapes": shapes}}, grey)


def _grey_of(place: int, picked: int | None) -> int:
    if picked is None:
        return _GREYS[place % len(_GREYS)]
    return _GREYS[0] if place == picked else _FADED


def _dashed(shape: Spec, places: dict[Rgb, int]) -> Spec:
    """A marker's edge has no dash at all, and a rule's line keeps the one that it has."""
    line = shape.get("line", {})
    place = places.get(rgb_of(line.get("color", "")))
    if place is None or line.get("dash") != "solid":
        return shape
    lengths = (length * max(line["width"], 2) for length in _DASHES[place % len(_DASHES)])
    return shape | {"line": line | {"dash": ",".join(f"{length:g}px" for length in lengths) or "solid"}}
