"""Where a scene is seen from, and the pixels that its points then fall on.

Plotly draws the window as a box about the origin, through a lens whose vertical field is 45°.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.plot.figure import Box

_HALF_FIELD = np.tan(np.pi / 8)
USUAL_ELEVATION = 26.0
_STEEPEST = 89.0  # straight down, "up" on the screen has no meaning
_ALL_ROUND = np.add.outer([0, 90, 180, 270], [18.0, 30, 45, 60, 72]).ravel()  # azimuths
_CORNERS = np.array(np.meshgrid(*[[-0.5, 0.5]] * 3)).reshape(3, -1).T


@dataclass(frozen=True)
class Camera:
    """It means the same for a scene of any size: at a `zoom` of 1 the box just fits."""

    azimuth: float  # degrees, from the first axis towards the second
    elevation: float = USUAL_ELEVATION
    zoom: float = 1.0
    centre: tuple[float, float, float] = (0.0, 0.0, 0.0)  # what it looks at; the box's longest side is 1

    def __post_init__(self) -> None:
        if not (abs(self.elevation) <= 90 and 0.01 <= self.zoom <= 100 and max(map(abs, self.centre)) <= 100):
            raise InputError("The camera can't go there.")

    @classmethod
    def of_plotly(cls, eye: ArrayLike, centre: ArrayLike, fitting_distance: float) -> "Camera":
        """Rounded, to keep a link short."""
        x, y, z = np.subtract(eye, centre).tolist()
        first, second, third = (round(float(value), 3) + 0.0 for value in np.clip(centre, -100, 100))
        return cls(
            azimuth=round(float(np.degrees(np.arctan2(y, x))), 1),
            elevation=round(float(np.degrees(np.arctan2(z, np.hypot(x, y)))), 1),
            zoom=round(float(np.clip(fitting_distance / (np.linalg.norm([x, y, z]) or 1), 0.01, 100)), 3),
            centre=(first, second, third),
        )

    @property
    def axes(self) -> Floats:
        """Rows of unit vectors: to the right of the screen, up it, and out of it."""
        return screen_axes(np.array(self.azimuth), float(np.clip(self.elevation, -_STEEPEST, _STEEPEST)))


def screen_axes(azimuths: Floats, elevation: float) -> Floats:
    """`Camera.axes` for each of (…) azimuths: (…, 3, 3)."""
    cos = np.cos(np.radians(azimuths))
    sin = np.sin(np.radians(azimuths))
    level = np.full_like(cos, np.cos(np.radians(elevation)))
    rise = np.full_like(cos, np.sin(np.radians(elevation)))
    right = np.stack([-sin, cos, np.zeros_like(cos)], axis=-1)
    up = np.stack([-rise * cos, -rise * sin, level], axis=-1)
    out = np.stack([level * cos, level * sin, rise], axis=-1)
    return np.stack([right, up, out], axis=-2)


def _lift(sides: Floats, elevation: float) -> float:
    """Seen from above, the nearest corner hangs lowest, so the box is raised to halve the difference."""
    return 0.2 * float(sides[:2].mean() * np.sin(np.radians(2 * elevation)))


def _distance_to_fit(
    sides: Floats, elevation: float, room: ArrayLike, azimuths: Floats = _ALL_ROUND
) -> float:
    """`room` is the width and height that the box may take, as shares of the scene's height."""
    corners = (_CORNERS * sides + [0, 0, _lift(sides, elevation)]) @ screen_axes(
        azimuths, elevation
    ).swapaxes(1, 2)
    return float((corners[..., 2] + (np.abs(corners[..., :2]) / room).max(axis=-1) / _HALF_FIELD).max())


def framed(azimuth: float, elevation: float, sides: Floats) -> Camera:
    """The camera at these angles for which a box with these sides is whole and centred."""
    if elevation == USUAL_ELEVATION:
        return Camera(azimuth)
    room = np.array([1.2, 1])
    zoom = _distance_to_fit(sides, USUAL_ELEVATION, room) / _distance_to_fit(
        sides, elevation, 0.93 * room, np.array([azimuth])
    )
    height = _lift(sides, USUAL_ELEVATION) - _lift(sides, elevation)
    return Camera(azimuth, elevation, round(min(zoom, 1.0), 3), (0.0, 0.0, round(height, 3)))


def box_sides(window: Floats, equal: bool) -> Floats:
    """With `equal` the axes have the same scale; otherwise the window is a cube."""
    spans = np.ptp(window, axis=1)
    return np.asarray(spans / spans.max()) if equal else np.ones(3)


@dataclass(frozen=True, eq=False)
class Lens:
    """A (3, 2) `window` as a box with these `sides`, seen by `camera` in a `box` of pixels."""

    window: Floats
    sides: Floats
    camera: Camera
    box: Box
    border: float  # pixels, left around the box for the axes' numbers and titles

    @cached_property
    def fitting_distance(self) -> float:
        """From here the box fits at any azimuth, so that it keeps its size as it turns."""
        _, _, width, height = self.box
        room = np.maximum([width - 3.5 * self.border, height - 1.6 * self.border], 20) / height
        return _distance_to_fit(self.sides, USUAL_ELEVATION, room)

    @cached_property
    def target(self) -> Floats:
        return np.add(self.camera.centre, self.rest)

    @property
    def rest(self) -> Floats:
        """What a camera that hasn't been panned looks at."""
        return np.array([0, 0, -_lift(self.sides, USUAL_ELEVATION)])

    @cached_property
    def eye(self) -> Floats:
        return np.asarray(self.target + self._axes[2] * self.fitting_distance / self.camera.zoom)

    @cached_property
    def _axes(self) -> Floats:
        return self.camera.axes

    @cached_property
    def scale(self) -> Floats:
        """Lengths in the box for a unit of each variable."""
        return np.asarray(self.sides / np.ptp(self.window, axis=1))

    @property
    def far_walls(self) -> list[tuple[int, int]]:
        """The axis and side, 0 for low and 1 for high, of each wall that is seen from within."""
        beyond = np.outer(self.eye, [-1, 1]) > self.sides[:, None] / 2
        return [(axis, side) for axis, side in np.argwhere(~beyond).tolist()]

    def _seen(self, points: ArrayLike) -> Floats:
        """Right of the eye, above it and in front of it."""
        in_box = np.subtract(points, self.window.mean(axis=1)) * self.scale
        seen = (in_box - self.eye) @ self._axes.T * [1, 1, -1]
        seen[..., 2] = np.maximum(seen[..., 2], 1e-3)
        return np.asarray(seen)

    @property
    def _focal_length(self) -> float:
        return float(self.box[3] / 2 / _HALF_FIELD)

    def to_pixels(self, points: ArrayLike) -> Floats:
        """From (…, 3) to (…, 2)."""
        left, top, width, height = self.box
        seen = self._seen(points)
        offsets = seen[..., :2] / seen[..., 2:] * [self._focal_length, -self._focal_length]
        return np.asarray(offsets + np.array([left + width / 2, top + height / 2]))

    def depths(self, points: Floats) -> Floats:
        return self._seen(points)[..., 2]

    def towards_eye(self, points: Floats) -> Floats:
        """For each point, a step along its line of sight that is as long as the box."""
        sight = self.eye - (points - self.window.mean(axis=1)) * self.scale
        return np.asarray(sight / np.linalg.norm(sight, axis=-1, keepdims=True) / self.scale)

    def per_pixel(self, point: Floats) -> Floats:
        """(2, 3): the steps, square to the line of sight, that move a point a pixel right and down."""
        length = self._seen(point)[2] / self._focal_length
        return np.asarray(self._axes[:2] * [[length], [-length]] / self.scale)
