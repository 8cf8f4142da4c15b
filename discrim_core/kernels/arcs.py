"""The arcs on a face, which stand for the boundaries between its crossings.

Neighbouring crossings are joined by an arc or meet at a junction, truest first, until none is left.
"""

import math

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.kernels.compiler import inner, merged_inner
from discrim_core.kernels.cut_tables import ARCS, NONE, Tables, add_point
from discrim_core.kernels.field import (
    TIED,
    WINDOW_SCALE,
    bend,
    gradient,
    lead,
    likeliest,
    metric,
    steepness,
    winner,
)
from discrim_core.kernels.vectors import (
    Matrix,
    Record,
    Records,
    Vector,
    along,
    blend,
    cross,
    dot,
    halfway,
    length,
    minus,
    move,
    place,
    scaled,
    shares_in,
    solve,
    times,
)

_ACROSS = 0.15  # the error of an arc per unit of its length, past which it isn't following its boundary
_CONVINCING = 0.06  # a plan with less doubt is taken without trying the others
_MAKESHIFT = 0.2  # added to the doubt of a junction at which the three decisions don't tie
_UNTRIED = -1.0

# A crossing on the way round a face, and the plan for it and the next: their junction, and its arcs' errors.
STEP = np.dtype(
    [(name, float) for name in ("x", "y", "z", "first_error", "second_error", "doubt")]
    + [(name, np.int64) for name in ("point", "before", "after")]
)


@inner
def arc_error(
    field: Record, start: Vector, end: Vector, first: int, second: int, normal: Vector
) -> tuple[float, float]:
    """How far the middle of an arc is from the boundary that it stands for, and its length, in the metric.

    `normal` is that of the face, and as long as the face is wide.
    """
    middle = halfway(start, end)
    measure = metric(field, middle)
    stretched = times(measure, minus(end, start))
    span = math.sqrt(dot(minus(end, start), stretched)) + 1e-9
    ahead, slope = lead(field, middle, first, second)
    error = abs(ahead) / steepness(measure, slope)
    if error > _ACROSS * span:  # it cuts across a thin region, whose tip may be far off
        aside = cross(stretched, normal)
        error = abs(ahead / dot(slope, aside)) * math.sqrt(dot(aside, times(measure, aside)))
    best = winner(field, middle)
    if best != first and best != second:
        ahead, slope = lead(field, middle, best, first if ahead > 0 else second)
        if ahead > TIED:
            error = max(error, ahead / steepness(measure, slope))
    most = (WINDOW_SCALE * length(normal) + span) / 4
    return (error if error < most else most), span


@inner
def _next_meeting(field: Record, point: Vector, normal: Vector, left: int, right: int) -> Vector:
    """Follow the tangent to a boundary on a face until another score catches up with the two that tie."""
    direction = cross(lead(field, point, left, right)[1], normal)
    direction = scaled(direction, 1 / length(direction))
    values = field.values
    top = likeliest(field, point)
    second = 0 if top else 1
    for i in range(field.count):
        if i != top and values[i] > values[second]:
            second = i
    # The flatter score changes less as the tangent leaves the boundary.
    flatter = top if length(gradient(field, top, point)) < length(gradient(field, second, point)) else second
    flatter_bend = dot(bend(field, flatter, direction), direction)
    flatter_slope = dot(gradient(field, flatter, point), direction)
    nearest = 4.0
    for i in range(field.count):
        deficit = values[flatter] - values[i]
        if i != top and i != second and deficit > field.margin / 2:
            curvature = dot(bend(field, i, direction), direction) - flatter_bend
            slope = dot(gradient(field, i, point), direction) - flatter_slope
            root = 2 * deficit / (slope + math.sqrt(slope * slope + 4 * curvature * deficit))
            if 0 < root < nearest:
                nearest = root
    return along(point, direction, nearest)


@inner
def _junction(
    field: Record,
    triangle: Matrix,
    normal: Vector,
    ends: tuple[Vector, Vector],
    decisions: tuple[int, int, int],
) -> tuple[Vector, bool]:
    """Where the boundaries from two crossings meet on a face, by Newton's method, and whether that was found.

    If not, it is the nearest miss.
    """
    first, second, third = decisions
    nearest = halfway(ends[0], ends[1])
    least = np.inf
    for attempt in range(3):
        point = halfway(ends[0], ends[1])
        if attempt != 1:
            side = attempt // 2
            point = _next_meeting(field, ends[side], normal, decisions[side], decisions[side + 1])
        strays = 0
        miss = np.inf
        for iteration in range(10):
            a, b, c = shares_in(triangle, point)
            if not min(a, b, c) >= 0:
                strays += 1
                if strays > 2 or not min(a, b, c) > (-100 if iteration else -0.3):
                    break
                miss = np.inf
            inside = (max(a, 0.0), max(b, 0.0), max(c, 0.0))
            point = blend(triangle, scaled(inside, 1 / (inside[0] + inside[1] + inside[2])))
            if miss < 3e-3:
                return point, True
            one, one_slope = lead(field, point, first, second)
            other, other_slope = lead(field, point, second, third)
            miss = abs(one) + abs(other)
            if miss < least:
                nearest = point
                least = miss
            point = minus(point, solve((one_slope, other_slope, normal), (one, other, 0.0)))
    return nearest, False


@inner
def _plan(
    field: Record, points: Records, triangle: Matrix, normal: Vector, step: Record, onward: Record
) -> None:
    """Work out how a crossing would join the next, and the error of that."""
    start = place(points[step.point])
    end = place(points[onward.point])
    closes = step.before == onward.after
    meeting, is_true = (
        (end, True)
        if closes
        else _junction(field, triangle, normal, (start, end), (step.before, step.after, onward.after))
    )
    move(step, meeting)
    step.first_error, span = arc_error(field, start, meeting, step.before, step.after, normal)
    step.second_error, further = (
        (0.0, 0.0) if closes else arc_error(field, meeting, end, step.after, onward.after, normal)
    )
    # Per unit of length, or a short cut across a thin band would seem truer than a long arc beside it.
    step.doubt = (step.first_error + step.second_error) / (span + further) + (0.0 if is_true else _MAKESHIFT)


@inner
def _add_arc(arcs: Records, used: Integers, ends: tuple[int, int, int, int], error: float) -> None:
    arc = arcs[used[ARCS]]
    arc.start, arc.end, arc.left, arc.right = ends
    arc.error = error
    used[ARCS] += 1


@inner
def _go_round(points: Records, edges: Records, face: Record, steps: Records) -> int:
    """List the crossings round a face, and return how many there are."""
    count = 0
    face.among = 0
    for side in range(3):
        edge = edges[face.edges[side]]
        face.among |= edge.among
        backwards = side == 2
        for k in range(edge.count):
            step = steps[count]
            step.point = edge.first + (edge.count - 1 - k if backwards else k)
            point = points[step.point]
            step.before = point.after if backwards else point.before
            step.after = point.before if backwards else point.after
            step.doubt = _UNTRIED
            count += 1
    return count


@merged_inner
def join_crossings(
    field: Record, tables: Tables, face: Record, triangle: Matrix, normal: Vector, steps: Records
) -> None:
    """Add the arcs and junctions of a face. `normal` is as for `arc_error`."""
    points, edges, _, arcs, _, used = tables
    count = _go_round(points, edges, face, steps)
    while count:
        chosen = NONE
        # Plain arcs are tried before junctions, which cost more to find.
        for attempt in range(2 * count if count > 2 else 1):
            k = attempt % count
            onward = steps[(k + 1) % count]
            if (steps[k].before == onward.after) != (attempt < count):
                continue
            if steps[k].doubt == _UNTRIED:
                _plan(field, points, triangle, normal, steps[k], onward)
            if chosen == NONE or steps[k].doubt < steps[chosen].doubt:
                chosen = k
            if steps[chosen].doubt < _CONVINCING:
                break
        step = steps[chosen]
        following = (chosen + 1) % count
        onward = steps[following]
        closes = step.before == onward.after
        meeting = onward.point
        if not closes:
            meeting = add_point(points, used, place(step), step.before, onward.after)
            points[meeting].among = 1 << step.before | 1 << step.after | 1 << onward.after
            rises = (step.before < step.after) + (step.after < onward.after) + (onward.after < step.before)
            points[meeting].turn = rises % 2
        _add_arc(arcs, used, (meeting, step.point, step.after, step.before), step.first_error)
        if not closes:
            _add_arc(arcs, used, (onward.point, meeting, step.after, onward.after), step.second_error)
        step.point = meeting
        step.after = onward.after
        step.doubt = steps[(chosen + count - 1) % count].doubt = _UNTRIED
        kept = 0
        for k in range(count):
            if k != following and not (closes and k == chosen):
                steps[kept] = steps[k]
                kept += 1
        count = kept
