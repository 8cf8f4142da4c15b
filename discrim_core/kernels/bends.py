"""Bend the arcs that stray far, at points of the true boundary.

Where thin regions cross or end, a boundary turns sharply, and a straight arc cuts off the whole corner.
A bend mends that for far less work than splitting the simplices round it.
"""

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.kernels.arcs import arc_error
from discrim_core.kernels.compiler import inner, merged_inner
from discrim_core.kernels.crossings import find_stops
from discrim_core.kernels.cut_tables import ARCS, MAX_BENDS, Tables, add_point
from discrim_core.kernels.field import lead, tie_along
from discrim_core.kernels.vectors import (
    Matrix,
    Record,
    Vector,
    along,
    cross,
    dot,
    halfway,
    length,
    minus,
    place,
    scaled,
    shares_in,
)

_UNMENDED = 0.3  # of an arc's error, which stays in the tetrahedra beside it however true the bent arc is


@inner
def _reach(triangle: Matrix, start: Vector, direction: Vector) -> float:
    """How far a ray with a unit `direction` runs before it leaves a triangle in the cube ±1."""
    shares = shares_in(triangle, start)
    rates = minus(shares_in(triangle, along(start, direction, 1.0)), shares)
    reach = 4.0
    for corner in range(3):
        if rates[corner] < -1e-9:
            reach = min(reach, max(shares[corner], 0.0) / -rates[corner])
    return reach


@inner
def _apex(
    field: Record, triangle: Matrix, normal: Vector, start: Vector, end: Vector, arc: Record, stops: Floats
) -> tuple[Vector, bool]:
    """The point of a boundary that is farthest from its arc, and whether that was found on the face.

    It is sought from the middle of the arc towards where the tangents at its ends meet, as for a conic.
    """
    here, there = arc.left, arc.right
    chord = minus(end, start)
    one = lead(field, start, here, there)[1]
    other = lead(field, end, here, there)[1]
    direction = cross(along(scaled(one, abs(dot(other, chord))), other, -abs(dot(one, chord))), normal)
    if dot(direction, cross(chord, normal)) < 0:  # it must point to the right of the arc
        direction = scaled(direction, -1.0)
    middle = halfway(start, end)
    if lead(field, middle, here, there)[0] < 0:
        here, there = there, here
        direction = scaled(direction, -1.0)
    direction = scaled(direction, 1 / length(direction))
    direction = scaled(direction, _reach(triangle, middle, direction))
    if not length(direction) > 0:
        return middle, False
    high = np.inf
    for k in range(find_stops(field, middle, along(middle, direction, 1.0), stops)):
        if stops[k] < high and lead(field, along(middle, direction, stops[k]), here, there)[0] < 0:
            high = stops[k]
    if high > 1:
        return middle, False
    return along(middle, direction, tie_along(field, middle, direction, 0.0, high, here, there)), True


@merged_inner
def bend_arcs(
    field: Record, tables: Tables, face: Record, triangle: Matrix, normal: Vector, limit: float, stops: Floats
) -> None:
    """Put one bend in each arc of the newest face whose error exceeds `limit`."""
    points, _, _, arcs, _, used = tables
    straight = used[ARCS]
    for row in range(face.first_arc, straight):
        arc = arcs[row]
        if arc.error <= limit or used[ARCS] == straight + MAX_BENDS:
            continue
        start = place(points[arc.start])
        end = place(points[arc.end])
        apex, found = _apex(field, triangle, normal, start, end, arc, stops)
        if not found:
            continue
        least = _UNMENDED * arc.error
        arcs[used[ARCS]] = arc
        rest = arcs[used[ARCS]]
        used[ARCS] += 1
        arc.end = rest.start = add_point(points, used, apex, arc.left, arc.right)
        arc.error = max(arc_error(field, start, apex, arc.left, arc.right, normal)[0], least)
        rest.error = max(arc_error(field, apex, end, arc.left, arc.right, normal)[0], least)
