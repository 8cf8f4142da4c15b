"""From cut faces to triangles: the boundaries inside each tetrahedron, and the regions on a face.

Both are first listed as *strokes*: rows (start, end, label, group), which within a group form closed loops
round the patches of each label.

References
----------
Eberly, "Triangulation by ear clipping".
"""

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.kernels.compiler import inner, lean_kernel
from discrim_core.kernels.cut_tables import NONE, POINTS, ROOM, SIMPLICES, ZERO, Tables
from discrim_core.kernels.field import lead
from discrim_core.kernels.seams import MAX_HUBS, lowest, trace_seams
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
)

MAX_ENDS = 2 * (ROOM + 4 * MAX_HUBS)  # in one tetrahedron, as each may get a partner of its own
ROOM_FOR_STROKES = ROOM + 2 * MAX_ENDS
# A label is first × LABEL_BASE + second. The second is a decision, or from SHEET on, a face of the mesh.
SHEET = 64
LABEL_BASE = 2**32
_START, _END, _LABEL, _GROUP = range(4)
# A corner of a loop that is being filled, with the gradient of the lead there. On a flat sheet that is 0.
LOOP = np.dtype(
    [*[(name, float) for name in ("x", "y", "z", "slope_x", "slope_y", "slope_z")], ("point", np.int64)]
)
_UNSOUND = 1e3  # added to the cost of an ear that is reflex, or covers another corner


@inner
def _stroke(strokes: Integers, row: int, ends: tuple[int, int], flip: int, label: int, group: int) -> int:
    strokes[row, _START] = ends[flip]
    strokes[row, _END] = ends[1 - flip]
    strokes[row, _LABEL] = label
    strokes[row, _GROUP] = group
    return row + 1


@lean_kernel
def outline_boundaries(
    field: Record, tables: Tables, first: int, ends: Records, strokes: Integers
) -> tuple[int, int]:
    """List the `strokes` (n, 4) round the boundaries in the tetrahedra from `first` on.

    It stops early when short of ROOM_FOR_STROKES, or of points for hubs. `ends` is scratch.

    Returns
    -------
    reached : int
        The first tetrahedron that is not done.
    count : int
        The number of strokes.
    """
    points, _, faces, arcs, simplices, used = tables
    count = ZERO
    last = used[SIMPLICES]
    for group in range(first, last):
        if count + ROOM_FOR_STROKES > len(strokes) or used[POINTS] + MAX_HUBS >= len(points):
            return group, count
        simplex = simplices[group]
        for side in range(4):
            face = faces[simplex.faces[side] // 2]
            for row in range(face.first_arc, face.first_arc + face.arcs):
                arc = arcs[row]
                label = min(arc.left, arc.right) * LABEL_BASE + max(arc.left, arc.right)
                flip = (simplex.faces[side] + (arc.left < arc.right)) % 2
                count = _stroke(strokes, count, (arc.start, arc.end), flip, label, group)
        for k in range(trace_seams(field, tables, simplex, ends)):
            end = ends[k]
            if end.turn:
                seam = (end.point, ends[end.partner].point)
                a, others = lowest(end.among)
                b, others = lowest(others)
                c, others = lowest(others)
                for low, high, flip in ((a, b, 0), (b, c, 0), (a, c, 1)):
                    count = _stroke(strokes, count, seam, flip, low * LABEL_BASE + high, group)
    return last, count


@lean_kernel
def outline_regions(tables: Tables, shown: Integers, sheets: Integers, strokes: Integers) -> int:
    """List the strokes round the regions on the faces `shown` (n,), and return how many.

    Face k is labelled as part of `sheets[k]`. `strokes` (m, 4) needs three rows a face, and four an arc.
    """
    points, edges, faces, arcs, _, _ = tables
    count = ZERO
    for group in range(len(shown)):
        face = faces[shown[group] // 2]
        flip = shown[group] % 2
        sheet = SHEET + sheets[group]
        for side in range(3):
            edge = edges[face.edges[side]]
            start = edge.newer
            for k in range(edge.count + 1):
                end = edge.first + k if k < edge.count else edge.older
                label = points[start].after * LABEL_BASE + sheet
                count = _stroke(strokes, count, (start, end), (flip + (side == 2)) % 2, label, group)
                start = end
        for row in range(face.first_arc, face.first_arc + face.arcs):
            arc = arcs[row]
            count = _stroke(strokes, count, (arc.start, arc.end), flip, arc.left * LABEL_BASE + sheet, group)
            count = _stroke(strokes, count, (arc.end, arc.start), flip, arc.right * LABEL_BASE + sheet, group)
    return count


@inner
def _slope(corner: Record) -> Vector:
    return corner.slope_x, corner.slope_y, corner.slope_z


@inner
def _best_ear(loop: Records, size: int) -> int:
    """The corner of a polygon to cut off: a convex one that covers no other, with the truest, shortest cut.

    The shortest alone would zip the two sides of a thin region together, and leave a hole in it.
    """
    origin = place(loop[0])
    normal = (0.0, 0.0, 0.0)
    for k in range(2, size):
        normal = along(normal, cross(minus(place(loop[k - 1]), origin), minus(place(loop[k]), origin)), 1.0)
    best = 0
    least = np.inf
    for k in range(size):
        before = loop[k - 1 if k else size - 1]
        after = loop[k + 1 if k + 1 < size else 0]
        a = place(before)
        b = place(loop[k])
        c = place(after)
        chord = minus(a, c)
        cost = length(chord) + abs(dot(_slope(before), chord)) + abs(dot(_slope(after), chord))
        if cost >= least:
            continue
        facing = _slope(loop[k]) if length(_slope(loop[k])) > 0 else normal
        slack = 1e-9 * dot(chord, chord) * length(facing)
        sound = dot(cross(minus(b, a), minus(c, b)), facing) > slack
        for j in range(k + 2, k + size - 1):
            corner = loop[j - size if j >= size else j]
            other = place(corner)
            is_on_this_side = dot(_slope(corner), facing) >= 0
            if sound and is_on_this_side and dot(cross(chord, minus(other, c)), facing) > -slack:
                past_first = dot(cross(minus(b, a), minus(other, a)), facing) < 0
                sound = past_first or dot(cross(minus(c, b), minus(other, b)), facing) < 0
        penalty = cost if sound else cost + _UNSOUND
        if penalty < least:
            least = penalty
            best = k
    return best


@lean_kernel
def fill_loops(field: Record, points: Records, strokes: Integers, loop: Records, triangles: Integers) -> int:
    """Fill every loop of `strokes` (n, 4) by clipping ears, and return the number of triangles.

    The strokes are used up. `loop` (n,) of LOOP is scratch.
    A row of `triangles` (n, 4) is three points and a label.
    """
    count = 0
    for first in range(len(strokes)):
        label = strokes[first, _LABEL]
        if label == NONE:
            continue
        start = loop[0].point = strokes[first, _START]
        size = ZERO + 1
        reached = strokes[first, _END]
        row = first + 1
        while reached != start and row < len(strokes) and strokes[row, _GROUP] == strokes[first, _GROUP]:
            if strokes[row, _LABEL] == label and strokes[row, _START] == reached:
                strokes[row, _LABEL] = NONE
                loop[size].point = reached
                size += 1
                reached = strokes[row, _END]
                row = first
            row += 1
        for k in range(size):
            corner = loop[k]
            move(corner, place(points[corner.point]))
            slope = (0.0, 0.0, 0.0)
            if size > 3 and label % LABEL_BASE < SHEET:
                slope = lead(field, place(corner), label % LABEL_BASE, label // LABEL_BASE)[1]
            corner.slope_x, corner.slope_y, corner.slope_z = slope
        while size >= 3:
            ear = _best_ear(loop, size) if size > 3 else 1
            triangles[count, 0] = loop[ear - 1 if ear else size - 1].point
            triangles[count, 1] = loop[ear].point
            triangles[count, 2] = loop[ear + 1 if ear + 1 < size else 0].point
            triangles[count, 3] = label
            count += 1
            size -= 1
            for k in range(ear, size):
                loop[k] = loop[k + 1]
    return count
