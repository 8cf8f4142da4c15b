"""Edits made on the main plot. A drag gives the plot's area, and the pixels where it began and is now."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.edits.rounding import to_digits
from discrim_core.app.state.edits.typed import Number
from discrim_core.base.arrays import Floats
from discrim_core.model.gaussian import standardise
from discrim_core.plot.area import Area, Pixel
from discrim_core.plot.sight import Axes

_SHORTEST_GRIP = 4.0  # pixels; it keeps an ellipse from collapsing

Vector = tuple[float, float, float]


def _carried(area: Area, point: Floats, start: Pixel, end: Pixel) -> list[float]:
    """A point moved by the drag. A coordinate that the drag leaves alone keeps all its digits."""
    moved = area.tidy(area.to_point(area.to_pixels(point) + np.subtract(end, start)))
    return [
        new if begin != finish else old
        for new, old, begin, finish in zip(moved, point.tolist(), start, end, strict=True)
    ]


def _in_plane(values: list[float]) -> Floats:
    return np.array([*values, 0.0][:2])


def shown_mean(draft: Draft, index: int, cluster: int | None) -> Floats:
    """A cluster's or, with None, the whole class's."""
    if cluster is None and len(draft.clusters(index)) > 1:
        return np.array(draft.before.problem.means[index])
    return draft.before.framing.sight.points(np.array(draft.cluster(index, cluster or 0)["mean"]))


def set_shown_mean(draft: Draft, index: int, cluster: int | None, shown: Floats) -> None:
    """A whole class takes all its clusters along."""
    mean = draft.before.framing.sight.back(shown).tolist()
    if cluster is None and len(draft.clusters(index)) > 1:
        shift = mean - shown_mean(draft, index, None)
        for place, one in enumerate(draft.clusters(index)):
            draft.set_mean(index, [to_digits(value, 14) for value in one["mean"] + shift], place)
    else:
        draft.set_mean(index, mean, cluster or 0)
    # A narrower screen must show it too. Growing both ways leaves this screen's axes as they are.
    for ends, value in zip(draft.data["view"]["window"], mean, strict=True):
        beyond = max(ends[0] - value, value - ends[1], 0)
        ends[0] -= beyond
        ends[1] += beyond


def change_shape(draft: Draft, index: int, cluster: int, change: Floats) -> None:
    """Apply a linear map, given on the picture's axes, to a class's or cluster's ellipse."""
    sight = draft.before.framing.sight
    shown = sight.covariances(draft.covariance(index, cluster))
    covariance = sight.covariance_back(change @ shown @ change.T)
    # Six digits keep a link short. A thin class needs more, or rounding would change its thickness.
    thinness = np.linalg.eigvalsh(standardise(covariance)[1])[0]
    digits = 6 + int(np.clip(-np.log10(max(thinness, 1e-12)) - 1, 0, 11))
    doubled = [[to_digits(value, digits) for value in row] for row in covariance + covariance.T]
    draft.set_covariance(index, np.array(doubled) / 2, cluster)


@edit
def move(
    draft: Draft,
    index: int,
    area: Area,
    start: Pixel,
    end: Pixel,
    axes: list[int],
    cluster: int | None = None,
) -> None:
    """`axes` are those of the picture that the plot shows."""
    draft.check_axes(*axes)
    mean = shown_mean(draft, index, cluster)
    moved = _carried(area, _in_plane(mean[axes].tolist()), start, end)
    for axis, value in zip(axes, moved, strict=False):
        mean[axis] = value
    set_shown_mean(draft, index, cluster, mean)


@edit
def stretch(draft: Draft, index: int, area: Area, start: Pixel, end: Pixel, cluster: int = 0) -> None:
    """Turn and stretch a class so that the point gripped follows the pointer."""
    mean = shown_mean(draft, index, cluster).tolist()
    centre = area.to_pixels(_in_plane(mean))
    old, new = (((pixel - centre) * (1, -1))[: len(mean)] for pixel in (start, end))
    old_length, new_length = (max(float(np.linalg.norm(grip)), _SHORTEST_GRIP) for grip in (old, new))
    ratio = new_length / old_length
    if len(mean) != 2 or draft.data["tie"] == "spherical":
        change_shape(draft, index, cluster, ratio * np.eye(len(mean)))
        return
    turn = np.arctan2(new[1], new[0]) - np.arctan2(old[1], old[0])
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    on_screen = rotation @ (np.eye(2) + (ratio - 1) * np.outer(old, old) / old_length**2)
    change_shape(draft, index, cluster, area.scale[:, None] * on_screen / area.scale)


@edit
def probe(
    draft: Draft,
    areas: Annotated[list[Area], Field(min_length=1)],
    end: Pixel,
    plane: tuple[Vector, Vector, Vector] | None = None,
) -> None:
    """Put the probe under a pixel. On a slice, `plane` is its two axes and its origin."""
    area = next((area for area in areas if area.holds(end)), areas[0])
    point = np.array(area.tidy(area.to_point(end)))
    if plane:
        point = np.append(point, 1) @ plane
    draft.check_axes(len(point) - 1 if plane else 0)
    draft.data["view"]["probe"] = draft.before.framing.sight.back(point[: draft.before.dimensions]).tolist()


@edit
def type_probe(draft: Draft, axis: int, value: Number) -> None:
    draft.check_axes(axis)
    centre = [to_digits(middle, 3) for middle in draft.before.problem.population.centre]
    point = draft.data["view"]["probe"] or centre
    point[axis] = value
    draft.data["view"]["probe"] = point


@edit
def slide(draft: Draft, setting: Literal["angle", "true_prior"], area: Area, end: Pixel) -> None:
    """Set whatever a chart has along its x axis."""
    draft.data["classroom"][setting] = area.tidy(area.to_point(end))[0]


@edit
def slice_across(draft: Draft, value: Literal[0, 1, 2, "fisher"]) -> None:
    draft.data["view"] |= {"slice_axis": value, "slice_at": None}


@edit
def look_along(draft: Draft, value: Axes) -> None:
    draft.data["view"] |= {"axes": value, "slice_at": None, "camera": None}
