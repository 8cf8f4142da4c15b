"""Edits that move a point of the simulated sample. A `row` counts through the whole sample, from 0."""

import numpy as np

from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.rounding import to_steps
from discrim_core.app.state.edits.typed import Number
from discrim_core.app.state.groups import MAX_MOVED, Point
from discrim_core.base.arrays import LARGEST, Floats
from discrim_core.base.errors import InputError
from discrim_core.plot.area import Pixel
from discrim_core.samples.simulate import simulate


def _locate(draft: Draft, row: int) -> tuple[int, int]:
    """Its class, and its place among that class's points."""
    sizes = draft.before.sizes
    if draft.before.source or not 0 <= row < sum(sizes):
        raise StaleControl
    index = int(np.searchsorted(np.cumsum(sizes), row, "right"))
    draft.check_classes(index)
    return index, row - sum(sizes[:index])


def _position(draft: Draft, index: int, place: int) -> Floats:
    scenario = draft.before
    if point := scenario.classes[index].moved_in_sample.get(place):
        return np.array(point.to)
    sizes = [place + 1 if other == index else 0 for other in range(len(scenario.classes))]
    return np.array(simulate(scenario.problem, sizes, scenario.seed)[0][-1])


def _others(draft: Draft, index: int, place: int) -> list[dict[str, object]]:
    """The class's other moved points, each under the place that it now has."""
    moved = draft.before.classes[index].moved_in_sample
    return [{"index": other, "to": point.to} for other, point in moved.items() if other != place]


def _put(draft: Draft, index: int, place: int, to: list[float]) -> None:
    others = _others(draft, index, place)
    if len(others) >= MAX_MOVED:
        raise InputError(f"Up to {MAX_MOVED} points of a class can be moved. Put one back first.")
    if not np.abs(to).max() < LARGEST:
        raise InputError("That is too far out to compute with. Put the point nearer to the classes.")
    draft.alter_classes()
    draft.group(index)["moved"] = [*others, {"index": place, "to": to}]
    draft.data["from_sample"] = True  # or no rule would follow


def _finest(draft: Draft) -> Floats:
    return np.asarray(np.ptp(draft.before.framing.window, axis=1) / 1000)


@edit
def move_point(draft: Draft, row: int, per_pixel: tuple[Point, Point], start: Pixel, end: Pixel) -> None:
    """`per_pixel` is how far a pixel across, and one down, take the point."""
    index, place = _locate(draft, row)
    if any(len(step) != draft.before.dimensions for step in per_pixel):
        raise StaleControl
    point = _position(draft, index, place) + np.subtract(end, start) @ np.array(per_pixel)
    pixel = np.abs(per_pixel).max() or np.inf
    _put(draft, index, place, to_steps(point, np.minimum(_finest(draft), pixel)))


@edit
def hold_point(draft: Draft, index: int) -> None:
    """Give a handle and boxes to the first point of a class that has none, for those with no pointer."""
    draft.check_stated()
    if not 0 <= index < len(draft.before.classes):
        raise StaleControl
    group = draft.before.classes[index]
    moved = group.moved_in_sample
    place = next((place for place in range(group.size) if place not in moved), None)
    if place is None:
        raise InputError(f"Every point of class “{group.name}” is moved already.")
    _put(draft, index, place, to_steps(_position(draft, index, place), _finest(draft)))


@edit
def type_point(draft: Draft, row: int, axis: int, value: Number) -> None:
    index, place = _locate(draft, row)
    draft.check_axes(axis)
    point = _position(draft, index, place).tolist()
    point[axis] = value
    _put(draft, index, place, point)
    low, high = draft.before.framing.window[axis]
    if not low <= value <= high:
        draft.data["view"]["window"] = None


@edit
def put_back(draft: Draft, row: int | None = None) -> None:
    """One point or, with None, all."""
    if row is None:
        for group in draft.groups:
            group["moved"] = []
        return
    index, place = _locate(draft, row)
    draft.group(index)["moved"] = _others(draft, index, place)
