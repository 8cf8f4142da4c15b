"""Choosing the words that a chart has room for."""

from discrim_core.plot.figure import Figure
from discrim_core.plot.lettering import LABEL_SIZE, width_of

_MARGINS = 50  # pixels at a scale of 1, that a title can't use


def fits(figure: Figure, words: str, beside: float = 0) -> bool:
    """Whether they fit along the x axis, `beside` something of so many pixels."""
    return width_of(words, LABEL_SIZE) <= figure.width / figure.look.scale - _MARGINS - beside


def fitting(figure: Figure, *wordings: str) -> str:
    """The first that fits along the x axis, or else the last."""
    return next((words for words in wordings if fits(figure, words)), wordings[-1])
