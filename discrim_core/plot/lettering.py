"""How much room text takes in a picture, where no browser has measured it."""

import unicodedata

LABEL_SIZE = 14  # pixels at a scale of 1, of the titles and names in a plot

_NARROW = frozenset(" !'(),-./:;I[]fijlrt|·")
_WIDE = frozenset("%@MWmw…")


def _ems(letter: str) -> float:
    if letter in _NARROW:
        return 0.33
    if letter in _WIDE or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() else 0.58


def width_of(text: str, size: float, bold: bool = False) -> float:
    """In pixels. It errs on the wide side, as a machine without Arial may use a wider font."""
    return size * sum(map(_ems, text)) * (1.18 if bold else 1.04)


def wrapped(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    """Lines of at most `room` pixels. Only a word that is longer than a line is broken."""
    lines = []
    line = ""
    for letter in text:
        line += letter
        if len(line) > 1 and width_of(line, size, bold) > room:
            head, space, tail = line.rpartition(" ")
            lines.append(head if space else line[:-1])
            line = tail if space else letter
    return [*lines, line] if line else lines
