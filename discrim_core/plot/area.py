"""A rectangle of pixels that shows a window of the plane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError

Pixel = tuple[float, float]


@dataclass(frozen=True)
class Area:
    """`left`, `top`, `width` and `height` are pixels, counted from the figure's top left corner.

    `x` holds the values at the left and right edges, and `y` those at the bottom and top.
    """

    left: float
    top: float
    width: float
    height: float
    x: tuple[float, float]
    y: tuple[float, float]

    def __post_init__(self) -> None:
        if not (self.width > 0 and self.height > 0):
            raise InputError(f"A plot's width and height must be above 0, not {self.width} by {self.height}.")
        if self.x[0] == self.x[1] or self.y[0] == self.y[1]:
            raise InputError("The two ends of a plot's axis must differ.")

    @property
    def window(self) -> Floats:
        """(2, 2), one (low, high) row an axis."""
        return np.array([self.x, self.y])

    @cached_property
    def scale(self) -> Floats:
        """Units to a pixel, along x and y."""
        return np.array([(self.x[1] - self.x[0]) / self.width, (self.y[1] - self.y[0]) / self.height])

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Where (…, 2) points are drawn."""
        return np.subtract(points, self._corner) / self._step + (self.left, self.top)

    def to_point(self, pixel: ArrayLike) -> Floats:
        """The point under a pixel, or the nearest one inside the area."""
        inside = np.clip(np.subtract(pixel, (self.left, self.top)), 0, (self.width, self.height))
        return inside * self._step + self._corner

    def holds(self, pixel: ArrayLike) -> bool:
        """Whether a pixel is in the area, or touches it."""
        x, y = np.asarray(pixel).tolist()
        return bool(-1 <= x - self.left <= self.width + 1 and -1 <= y - self.top <= self.height + 1)

    def tidy(self, point: Floats) -> list[float]:
        """The shortest numbers within a pixel of a point, which keeps fields and links short."""
        places = np.ceil(-np.log10(self.scale)).astype(int).tolist()
        rounded = [round(value, digits) for value, digits in zip(point.tolist(), places, strict=False)]
        return [value + 0.0 for value in rounded]  # turns −0.0 into 0.0

    @property
    def _corner(self) -> tuple[float, float]:
        """The point at the top left."""
        return self.x[0], self.y[1]

    @cached_property
    def _step(self) -> Floats:
        """What one pixel to the right, and one down, add to a point."""
        return self.scale * (1, -1)


def widened(window: Floats, margin: float) -> Floats:
    """A (…, 2) window of (low, high) rows, with `margin` times its size added on each side."""
    return window + margin * (window - window[..., ::-1])
