"""Cut the faces of a mesh's simplices along a rule's boundaries, and say how far each cut strays."""

import math

import numpy as np

from discrim_core.kernels.arcs import STEP, join_crossings
from discrim_core.kernels.bends import bend_arcs
from discrim_core.kernels.compiler import inner, lean_kernel, merged_inner
from discrim_core.kernels.crossings import cut_edge
from discrim_core.kernels.cut_tables import (
    ARCS,
    CROSS_ARC,
    EDGES,
    FACES,
    HALVE,
    MAX_CROSSINGS,
    MAX_STOPS,
    NONE,
    POINTS,
    REACH_POINT,
    ROOM,
    SIDES,
    SIMPLICES,
    Tables,
    find_edge,
)
from discrim_core.kernels.field import TIED, bend, gradient, lead, likeliest, metric, steepness, value, winner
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
)

_SIMPLICES_A_TURN = 1000  # at most some 20 ms of work
SCRATCH = np.dtype([("stops", float, MAX_STOPS), ("round", STEP, 3 * MAX_CROSSINGS)])


@inner
def _note_worst_arc(points: Records, arcs: Records, face: Record) -> None:
    face.error = 0.0
    face.remedy = CROSS_ARC
    for row in range(face.first_arc, face.first_arc + face.arcs):
        arc = arcs[row]
        if arc.error > face.error:
            face.error = arc.error
            move(face, halfway(place(points[arc.start]), place(points[arc.end])))


@inner
def _shown_at(points: Records, arcs: Records, face: Record, triangle: Matrix, spot: Vector) -> int:
    """The decision drawn at a spot on a face, from the first arc on the way to its oldest corner."""
    normal = cross(minus(triangle[1], triangle[0]), minus(triangle[2], triangle[0]))
    way = minus(triangle[2], spot)
    sideways = cross(normal, way)
    shown = points[face.oldest].after
    nearest = dot(way, way)
    for row in range(face.first_arc, face.first_arc + face.arcs):
        arc = arcs[row]
        start = minus(place(points[arc.start]), spot)
        end = minus(place(points[arc.end]), spot)
        before = dot(start, sideways)
        after = dot(end, sideways)
        if (before < 0) != (after < 0):
            distance = dot(along(start, minus(end, start), before / (before - after)), way)
            if 0 <= distance < nearest:
                nearest = distance
                shown = arc.left if before < 0 else arc.right
    return shown


@inner
def _seek_hidden(
    field: Record, points: Records, arcs: Records, face: Record, triangle: Matrix, size: float
) -> None:
    """Look for a region that the arcs of a face miss, wherever a score peaks on it."""
    across = minus(triangle[1], triangle[0])
    up = minus(triangle[2], triangle[0])
    centre = blend(triangle, (1 / 3, 1 / 3, 1 / 3))
    leader = likeliest(field, centre)
    leader_across = bend(field, leader, across)
    leader_up = bend(field, leader, up)
    leader_slope = gradient(field, leader, triangle[0])
    for i in range(field.count):
        peak = centre  # with general costs, even the leading score can have an island
        if i != leader or not field.decisions:
            bent_across = minus(bend(field, i, across), leader_across)
            aa = dot(bent_across, across)
            if aa >= 0:
                continue
            au = dot(bent_across, up)
            uu = dot(minus(bend(field, i, up), leader_up), up)
            slope = minus(gradient(field, i, triangle[0]), leader_slope)
            determinant = 2 * (aa * uu - au * au)
            second = au * dot(slope, up) - uu * dot(slope, across)
            third = au * dot(slope, across) - aa * dot(slope, up)
            if not (second > 0 and third > 0 and second + third < determinant):
                continue
            peak = blend(triangle, (0.0, second / determinant, third / determinant))
            if value(field, i, peak) + field.margin < value(field, leader, peak):
                continue
        best = winner(field, peak)
        shown = _shown_at(points, arcs, face, triangle, peak)
        if best == shown:
            continue
        ahead, slope = lead(field, peak, best, shown)
        measure = metric(field, peak)
        error = size * math.sqrt(measure[0][0] + measure[1][1] + measure[2][2]) / 8
        error = min(error, ahead / steepness(measure, slope))
        if ahead > TIED and error > face.error:
            face.error = error
            face.remedy = REACH_POINT
            move(face, peak)


@merged_inner
def _face_between(
    field: Record, tables: Tables, a: int, b: int, c: int, limit: float, scratch: Record
) -> int:
    """The row of the face with these corners, newest first.

    If it is new it is cut, and its arcs are bent where their errors exceed `limit`.
    """
    points, edges, faces, arcs, _, used = tables
    row = find_edge(points, edges, a, b)
    row = NONE if row == NONE else edges[row].faces
    while row != NONE:
        if faces[row].oldest == c:
            return row
        row = faces[row].next
    row = used[FACES]
    used[FACES] += 1
    face = faces[row]
    for side in range(3):
        newer = b if side == 1 else a
        older = b if side == 0 else c
        face.edges[side] = find_edge(points, edges, newer, older)
        if face.edges[side] == NONE:
            edge = edges[used[EDGES]]
            edge.newer = newer
            edge.older = older
            edge.faces = edge.middle = NONE
            edge.next = points[newer].edges
            face.edges[side] = points[newer].edges = used[EDGES]
            used[EDGES] += 1
            cut_edge(field, points, used, edge, scratch.stops)
    face.oldest = c
    face.next = edges[face.edges[0]].faces
    edges[face.edges[0]].faces = row
    face.first_arc = used[ARCS]
    face.first_junction = used[POINTS]
    triangle = (place(points[a]), place(points[b]), place(points[c]))
    size = max(length(minus(triangle[0], triangle[1])), length(minus(triangle[0], triangle[2])))
    normal = cross(minus(triangle[1], triangle[0]), minus(triangle[2], triangle[0]))
    normal = scaled(normal, size / length(normal))
    join_crossings(field, tables, face, triangle, normal, scratch.round)
    face.junctions = used[POINTS] - face.first_junction
    bend_arcs(field, tables, face, triangle, normal, limit, scratch.stops)
    face.arcs = used[ARCS] - face.first_arc
    _note_worst_arc(points, arcs, face)
    _seek_hidden(field, points, arcs, face, triangle, size)
    return row


@inner
def _hear_witnesses(field: Record, simplex: Record, among: int, witnesses: Records) -> None:
    """Count a tetrahedron's witnesses, and those in an island, which its faces can't show.

    If the islands matter more than the error on its faces, its next split is aimed at one.
    """
    simplex.held = simplex.missed = 0
    row = simplex.witnesses
    while row != NONE:
        witness = witnesses[row]
        if witness.decision == NONE:
            witness.decision = winner(field, place(witness))
        simplex.held += 1
        if not among >> witness.decision & 1:
            simplex.missed += 1
            if simplex.missed > simplex.error * simplex.held:
                simplex.remedy = REACH_POINT
                move(simplex, place(witness))
        row = witness.next


@lean_kernel
def examine(
    field: Record, tables: Tables, size: int, witnesses: Records, straightest: float, scratch: Record
) -> bool:
    """Cut the faces of some of the new simplices, and set their errors. Returns whether none is left.

    Parameters
    ----------
    field : FIELD
    tables : Tables
    size : int
        The corners of a simplex: 3 or 4.
    witnesses : ndarray of WITNESS
    straightest : float
        Beside a witness, an arc with a larger error is bent.
    scratch : SCRATCH
    """
    points, edges, faces, arcs, simplices, used = tables
    examined = 0
    for row in range(used[SIMPLICES]):
        simplex = simplices[row]
        if simplex.error >= 0:
            continue
        examined += 1
        if examined > _SIMPLICES_A_TURN or used[POINTS] + ROOM > len(points) or used[ARCS] + ROOM > len(arcs):
            return False
        if used[EDGES] + 6 > len(edges) or used[FACES] + 4 > len(faces):
            return False
        for corner in range(size):
            node = points[simplex.corners[corner]]
            if node.after == NONE:
                node.after = winner(field, place(node))
        simplex.error = 0.0
        simplex.remedy = HALVE
        among = 0
        limit = straightest if simplex.witnesses != NONE else np.inf
        for side in range(4 if size == 4 else 1):
            corners = SIDES[side] if size == 4 else (0, 1, 2)
            a = simplex.corners[corners[0]]
            b = simplex.corners[corners[1]]
            c = simplex.corners[corners[2]]
            newest = max(a, b, c)
            oldest = min(a, b, c)
            found = _face_between(field, tables, newest, a + b + c - newest - oldest, oldest, limit, scratch)
            simplex.faces[side] = 2 * found + ((a < b) + (b < c) + (c < a) == 2)
            face = faces[found]
            among |= face.among
            if face.error > simplex.error:
                simplex.error = face.error
                simplex.remedy = face.remedy
                move(simplex, place(face))
        _hear_witnesses(field, simplex, among, witnesses)
    return True
