"""Edits made in a 3-D scene. A drag moves a point square to the line of sight."""

from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.edits.gestures import Vector, change_shape, set_shown_mean, shown_mean
from discrim_core.app.state.edits.rounding import to_steps
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.arrays import Floats
from discrim_core.plot.area import Pixel
from discrim_core.plot.camera import Camera
from discrim_core.plot.picture import Style

_SHORTEST_ARM = 0.004  # of the box; it keeps an ellipsoid from collapsing

Positive = Annotated[float, Field(gt=0)]
PerPixel = tuple[Vector, Vector]  # see `Lens.per_pixel`


def _dragged(per_pixel: PerPixel, start: Pixel, end: Pixel) -> Floats:
    return np.asarray(np.subtract(end, start) @ np.array(per_pixel))


@edit
def move_in_space(
    draft: Draft, index: int, per_pixel: PerPixel, start: Pixel, end: Pixel, cluster: int | None = None
) -> None:
    """The mean stays in the box, since nothing outside it is drawn."""
    draft.check_axes(2)
    window = draft.before.framing.sight_window
    mean = shown_mean(draft, index, cluster)
    low = np.minimum(window[:, 0], mean)
    high = np.maximum(window[:, 1], mean)
    moved = np.clip(mean + _dragged(per_pixel, start, end), low, high)
    tidy = to_steps(moved, np.ptp(window, axis=1) / 1000)
    set_shown_mean(draft, index, cluster, np.array(tidy))


def _rotation(old: Floats, new: Floats) -> Floats:
    """The least turn that takes one unit vector to another, as two reflections."""
    halfway = old + new
    if halfway @ halfway < 1e-12:  # an ellipsoid is the same when turned end over end
        return np.eye(3)
    return np.asarray(
        (np.eye(3) - 2 * np.outer(new, new))
        @ (np.eye(3) - 2 * np.outer(halfway, halfway) / (halfway @ halfway))
    )


@edit
def stretch_in_space(
    draft: Draft,
    index: int,
    arm: Vector,
    scale: tuple[Positive, Positive, Positive],
    per_pixel: PerPixel,
    start: Pixel,
    end: Pixel,
    cluster: int = 0,
) -> None:
    """Turn and stretch a class so that the end of `arm` follows the pointer. `scale` is `Lens.scale`."""
    draft.check_axes(2)
    old = np.multiply(arm, scale)
    new = old + _dragged(per_pixel, start, end) * scale
    old_length, new_length = (float(np.linalg.norm(vector)) for vector in (old, new))
    if not (old_length and new_length):
        return
    ratio = max(new_length, min(old_length, _SHORTEST_ARM)) / old_length
    if draft.data["tie"] == "spherical":
        change_shape(draft, index, cluster, ratio * np.eye(3))
        return
    along = old / old_length
    in_the_box = _rotation(along, new / new_length) @ (np.eye(3) + (ratio - 1) * np.outer(along, along))
    change_shape(draft, index, cluster, in_the_box * np.array(scale) / np.array(scale)[:, None])


@edit
def turn_camera(
    draft: Draft, picture: str, eye: Vector, center: Vector, rest: Vector, distance: Positive
) -> None:
    """`eye` and `center` are Plotly's. `rest` and `distance` are the lens's, which tie them to its box."""
    camera = Camera.of_plotly(np.subtract(eye, rest), np.subtract(center, rest), distance)
    keep_camera(draft, picture, camera)


@edit
def keep_camera(draft: Draft, picture: str, camera: Camera | None) -> None:
    """Unless the scene that it was for has been replaced meanwhile."""
    if draft.before.framing.picture_name == picture:
        draft.data["view"]["camera"] = camera and asdict(camera)


def keeping_camera(scenario: Scenario) -> list[dict[str, Any]]:
    """The edits that follow Undo or Redo, so that neither moves the camera."""
    if scenario.dimensions < 3:
        return []
    camera = scenario.view.camera
    return [
        {"op": "keep_camera", "picture": scenario.framing.picture_name, "camera": camera and asdict(camera)}
    ]


@edit
def show_as(draft: Draft, value: Style) -> None:
    draft.data["view"] |= {"style": value, "solid": None}
