"""Thin out labelled patches of triangles, by collapsing a vertex into a neighbour wherever that hardly shows.

No vertex moves, so all stay on the true boundary, and the error of a new edge follows from the true normals
at its ends. A vertex on the seam between patches collapses only along it, so they stay joined.

References
----------
Dey, Edelsbrunner, Guha and Nekhayev (1999), "Topology preserving edge contraction", for the link condition.
"""

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.kernels.compiler import inner, lean_kernel, merged_inner
from discrim_core.kernels.cut_tables import NONE
from discrim_core.kernels.field import WINDOW_SCALE, lead, metric, steepness
from discrim_core.kernels.patches import LABEL_BASE, SHEET
from discrim_core.kernels.vectors import (
    Record,
    Records,
    Vector,
    along,
    cross,
    dot,
    length,
    minus,
    move,
    place,
    scaled,
)

# `corners` heads a list. `cost` is roughly the least that its collapse can cost.
VERTEX = np.dtype(
    [(name, float) for name in ("x", "y", "z", "cost")] + [("corners", np.int64), ("seen", np.int64)]
)
# Three to a triangle. (x, y, z) is the unit normal, and a step of 1 along it measures `scale` in the metric.
CORNER = np.dtype(
    [(name, float) for name in ("x", "y", "z", "scale")]
    + [(name, np.int64) for name in ("vertex", "label", "next")]
)
_SHADING = 0.4 * WINDOW_SCALE  # the weight of a change of normal, which shows even where an edge is true
_UPRIGHT = 0.7  # the least cosine between a new triangle's normal and the true one
_MOST_NEIGHBOURS = 24  # a vertex with more is left until its neighbours have collapsed


@inner
def _after(corner: int) -> int:
    """The next corner of the same triangle."""
    return corner - 2 if corner % 3 == 2 else corner + 1


@lean_kernel
def prepare(field: Record, vertices: Records, corners: Records, sheet_normals: Records) -> None:
    """List each vertex's corners, and give them their normals. A flat sheet's are in `sheet_normals`."""
    for row in range(len(corners)):
        corner = corners[row]
        vertex = vertices[corner.vertex]
        twin = corner.next = vertex.corners
        vertex.corners = row
        while twin != NONE and corners[twin].label != corner.label:
            twin = corners[twin].next
        first = corner.label // LABEL_BASE
        second = corner.label % LABEL_BASE
        if twin != NONE:
            move(corner, place(corners[twin]))
            corner.scale = corners[twin].scale
        elif second >= SHEET:
            move(corner, place(sheet_normals[second - SHEET]))
            corner.scale = WINDOW_SCALE
        else:
            slope = lead(field, place(vertex), second, first)[1]
            move(corner, scaled(slope, 1 / (length(slope) + 1e-150)))
            corner.scale = length(slope) / steepness(metric(field, place(vertex)), slope)


@merged_inner
def _gather(vertex: Record, corners: Records, ring: Integers) -> int:
    """List a vertex's corners in `ring`, drop those of lost triangles, and return how many there are."""
    count = 0
    row = vertex.corners
    vertex.corners = NONE
    while row != NONE:
        following = corners[row].next
        if corners[row].label != NONE:
            ring[count] = row
            count += 1
            corners[row].next = vertex.corners
            vertex.corners = row
        row = following
    return count


@inner
def _edge_error(chord: Vector, one: Record, other: Record) -> float:
    """How far an edge between two corners of one patch strays, in place and in shade."""
    sag = (abs(dot(place(one), chord)) + abs(dot(place(other), chord))) * max(one.scale, other.scale)
    turn = minus(place(one), place(other))
    return (sag + _SHADING * np.sqrt(dot(turn, turn) * dot(chord, chord))) / 8


@merged_inner
def _uprightness(vertices: Records, a: Record, b: Record, c: Record) -> float:
    """The cosine between the normal of a triangle and the true one. It is near 0 for a mere line."""
    across = minus(place(vertices[b.vertex]), place(vertices[a.vertex]))
    up = minus(place(vertices[c.vertex]), place(vertices[a.vertex]))
    normal = cross(across, up)
    true = along(along(scaled(place(a), a.scale), place(b), b.scale), place(c), c.scale)
    return dot(normal, true) / (length(true) * (length(normal) + 1e-7 * dot(up, up)) + 1e-150)


@merged_inner
def _corner_at(corners: Records, ring: Integers, count: int, target: int, label: int) -> int:
    """The corner at `target` of a triangle of the ring that has this label, or NONE."""
    for k in range(count):
        if corners[ring[k]].label == label:
            row = _after(ring[k])
            if corners[row].vertex == target:
                return row
            if corners[_after(row)].vertex == target:
                return _after(row)
    return NONE


@merged_inner
def _collapse_cost(
    vertices: Records, corners: Records, ring: Integers, count: int, target: int, limit: float
) -> float:
    """The worst error among the edges that a collapse would make, or infinity if it would fold or tear."""
    to = place(vertices[target])
    cost = 0.0
    label = landing = NONE
    for k in range(2 * count):  # errors first, as they rule out most collapses
        own = ring[k if k < count else k - count]
        if corners[own].label != label:
            label = corners[own].label
            landing = _corner_at(corners, ring, count, target, label)
            if landing == NONE:
                return np.inf
        b = corners[_after(own)]
        c = corners[_after(_after(own))]
        if b.vertex == target or c.vertex == target:
            continue
        if k < count:
            cost = max(cost, _edge_error(minus(place(vertices[b.vertex]), to), corners[landing], b))
            if cost > limit:
                return cost
        else:
            upright = _uprightness(vertices, corners[landing], b, c)
            if upright < _UPRIGHT and upright < _uprightness(vertices, corners[own], b, c):
                return np.inf
    return cost


@merged_inner
def _seam(vertices: Records, corners: Records, ring: Integers, count: int) -> tuple[int, int, float]:
    """A vertex's two neighbours along a seam, and its distance from their join.

    Off a seam they are NONE, at distance 0. Where seams meet, the distance is infinite.
    """
    for k in range(count):  # a number for each spoke of each patch, after the ring itself
        patch = corners[ring[k]].label * len(vertices)
        ring[count + k] = patch + corners[_after(ring[k])].vertex
        ring[2 * count + k] = patch + corners[_after(_after(ring[k]))].vertex
    one = other = NONE
    for k in range(count):
        onward_matched = backward_matched = False
        for j in range(count):
            onward_matched |= ring[2 * count + j] == ring[count + k]
            backward_matched |= ring[count + j] == ring[2 * count + k]
        if onward_matched and backward_matched:
            continue
        onward = corners[_after(ring[k])].vertex
        backward = corners[_after(_after(ring[k]))].vertex
        for neighbour in (NONE if onward_matched else onward, NONE if backward_matched else backward):
            if neighbour != NONE and neighbour != one and neighbour != other:
                if other != NONE:
                    return one, other, np.inf
                other = one
                one = neighbour
    if other == NONE:
        return one, other, 0.0 if one == NONE else np.inf
    join = minus(place(vertices[one]), place(vertices[other]))
    offset = minus(place(vertices[corners[ring[0]].vertex]), place(vertices[other]))
    share = min(max(dot(offset, join) / (dot(join, join) + 1e-150), 0.0), 1.0)
    return one, other, length(along(offset, join, -share))


@merged_inner
def _pinches(vertices: Records, corners: Records, ring: Integers, count: int, target: int) -> bool:
    """Whether a vertex and `target` share a neighbour with which they make no triangle."""
    stamp = ring[0] * len(vertices) + target
    for k in range(count):
        vertices[corners[_after(ring[k])].vertex].seen = stamp
        vertices[corners[_after(_after(ring[k]))].vertex].seen = stamp
    kept = count
    for k in range(count):
        b = corners[_after(ring[k])].vertex
        c = corners[_after(_after(ring[k]))].vertex
        if b == target or c == target:
            vertices[b].seen = vertices[c].seen = NONE
            kept -= 1
    row = vertices[target].corners
    remaining = kept - (count - kept)
    while row != NONE:
        if corners[row].label != NONE:
            remaining += 1
            if vertices[corners[_after(row)].vertex].seen == stamp:
                return True
        row = corners[row].next
    return remaining < 3 and count - kept > 1  # a closed patch would go flat


@lean_kernel
def collapse(
    vertices: Records, corners: Records, ring: Integers, rows: Integers, limit: float, surplus: int
) -> int:
    """Collapse those vertices among `rows` that cost at most `limit`, until `surplus` triangles have gone.

    `ring` is scratch, as long as `corners`. Returns how many triangles went.
    """
    lost = 0
    for place_in_rows in range(len(rows)):
        vertex = vertices[rows[place_in_rows]]
        if vertex.cost > limit or lost >= surplus:
            continue
        count = _gather(vertex, corners, ring)
        vertex.cost = np.inf
        if not count or count > _MOST_NEIGHBOURS:
            continue
        one, other, detour = _seam(vertices, corners, ring, count)
        if WINDOW_SCALE * detour > limit:
            vertex.cost = WINDOW_SCALE * detour
            continue
        target = NONE
        least = limit
        for k in range(count if one == NONE else 2):
            neighbour = corners[_after(ring[k])].vertex if one == NONE else (one, other)[k]
            cost = _collapse_cost(vertices, corners, ring, count, neighbour, least)
            if cost <= least:
                if _pinches(vertices, corners, ring, count, neighbour):
                    continue
                least = cost
                target = neighbour
                if cost < limit / 3:
                    break
            vertex.cost = min(vertex.cost, cost)
        if target == NONE:
            continue
        for k in range(count):
            corner = corners[ring[k]]
            landing = corners[_corner_at(corners, ring, count, target, corner.label)]
            move(corner, place(landing))
            corner.scale = landing.scale
        for k in range(count):
            corner = corners[ring[k]]
            b = corners[_after(ring[k])]
            c = corners[_after(_after(ring[k]))]
            vertices[b.vertex].cost = min(vertices[b.vertex].cost, limit)
            if b.vertex == target or c.vertex == target:
                corner.label = b.label = c.label = NONE
                lost += 1
            else:
                corner.vertex = target
                corner.next = vertices[target].corners
                vertices[target].corners = ring[k]
        vertex.corners = NONE
        vertex.cost = np.inf
    return lost
