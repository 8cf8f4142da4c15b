"""Finding room for words on a picture, so that none covers another."""

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.plot.lettering import LABEL_SIZE, width_of

_LINE = 17.0  # pixels
_MARK = 11.0  # from the middle of a mark to the words beside it
# Above, below, right and left of a mark, and then a line or two farther off.
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_LINES_OFF = np.array([(0, -1), (0, 1), (0, -2), (0, 2)])


class Room:
    """A box of pixels, as left, top, width and height, and the words that it holds so far.

    `scale` is that of the type, and `frame` the width and height that a border adds to each text.
    """

    def __init__(
        self, box: tuple[float, float, float, float], scale: float, frame: tuple[float, float] = (2, 0)
    ) -> None:
        left, top, width, height = box
        self._middle = np.array([left + width / 2, top + height / 2])
        self._half = np.array([width, height]) / 2
        self._scale = scale
        self._frame = frame
        self._centres = np.empty((0, 2))
        self._halves = np.empty((0, 2))

    def half_size(self, text: str) -> Floats:
        """(2,), half the pixels that a text takes across and down."""
        return np.asarray(
            self._scale * np.add([width_of(text, LABEL_SIZE, bold=True), _LINE], self._frame) / 2
        )

    def around(self, text: str, pixel: Floats) -> Floats:
        """(n, 2) centres for a text beside a mark, best first."""
        half = self.half_size(text)
        beside = _SIDES * (half + self._scale * (_MARK + 2))
        farther = beside[[0, 1, 0, 1]] + _LINES_OFF * self._scale * _LINE
        # Near a side of the box, a text above or below its mark slides inwards, as long as it stays over it.
        offset = pixel[0] - self._middle[0]
        reach = max(self._half[0] - half[0] - 1, 0)
        slide = np.clip(np.clip(offset, -reach, reach) - offset, -half[0], half[0])
        slid = np.add(np.vstack([beside[:2], farther]), (slide, 0))
        return np.asarray(pixel + np.vstack([slid[:2], beside, slid[2:], farther]))

    def _take(self, centres: Floats, half: Floats | float) -> None:
        self._centres = np.concatenate([self._centres, centres])
        self._halves = np.concatenate([self._halves, np.full_like(centres, half)])

    def keep_clear(self, marks: Floats) -> None:
        """No text will cover the marks at these (n, 2) pixels."""
        self._take(marks, self._scale * _MARK)

    def width_of(self, text: str) -> float:
        return 2 * float(self.half_size(text)[0])

    def claim(self, text: str, centres: Floats) -> int | None:
        """Which of (n, 2) centres is the first with room for the text."""
        half = self.half_size(text)
        free = (np.abs(centres - self._middle) + half <= self._half).all(axis=1)
        apart = np.abs(centres[:, None] - self._centres) >= self._halves + half
        free &= np.all(apart[..., 0] | apart[..., 1], axis=1)
        if not free.any():
            return None
        best = int(free.argmax())
        self._take(centres[best : best + 1], half)
        return best
