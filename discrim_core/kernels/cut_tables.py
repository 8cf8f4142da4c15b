"""The tables in which a mesh of triangles or tetrahedra is cut along a rule's boundaries.

An edge or a face is cut once, whichever simplex asks, so the pieces always fit. Each is listed under its
newest node or edge, which keeps the lists short.
"""

from typing import NamedTuple, cast

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.kernels.compiler import inner
from discrim_core.kernels.field import MAX_SCORES
from discrim_core.kernels.vectors import Record, Records, Vector, minus, move, place, solve

# Not plain constants, for each of which Numba would compile a function afresh.
NONE = cast(int, np.int64(-1))
ZERO = cast(int, np.int64(0))
MAX_STOPS = 2 * MAX_SCORES + 2  # the places on one edge at which the decision is asked for
MAX_DETOURS = 60  # the bands sought between them. One more shows as an error in a face, which is then split.
MAX_CROSSINGS = MAX_STOPS + MAX_DETOURS  # on one edge: each ends at a stop or a detour
MAX_BENDS = 64  # on one face
ROOM = 24 * MAX_CROSSINGS + 4 * MAX_BENDS  # the most rows of any table that one simplex can fill
POINTS, EDGES, FACES, ARCS, SIMPLICES = range(5)  # the order of the tables, and of their counts
SIDES = ((1, 2, 3), (0, 3, 2), (0, 1, 3), (0, 2, 1))  # a tetrahedron's faces, anticlockwise from outside


def _record(floats: str, integers: str) -> list[tuple[str, type]]:
    return [(name, float) for name in floats.split()] + [(name, np.int64) for name in integers.split()]


# A node has the decision `after` and a list of `edges`, on one of which `before` is the newest middle node.
# A crossing or a bend lies between the decisions `before` and `after`.
# A junction lies `among` a set of three decisions, which go round it by `turn`.
POINT = np.dtype(_record("x y z", "before after edges among turn"))
# From the newer node to the `older`. Its crossings are the `count` points from `first` on, and it passes
# `among` a set of decisions. Once it is to be split, it has a `middle` node.
EDGE = np.dtype(_record("", "newer older next first count among faces middle"))
# Its corners run from newest to oldest. `error` is that of its worst arc or of a region hidden inside it,
# as `remedy` says, and lies at (x, y, z).
FACE = np.dtype(
    [
        *_record("error x y z", "oldest next first_arc arcs first_junction junctions among remedy"),
        ("edges", np.int64, 3),
    ]
)
# A straight piece of boundary on a face.
ARC = np.dtype(_record("error", "start end left right"))
# A triangle or tetrahedron, cut from number `source` of the first ones. A face is twice its row, plus one if
# it is seen from behind. `error` is negative until it is examined, and is mended as `remedy` says.
# It heads a list of `witnesses`: so many are `held`, and its faces have `missed` the decisions of so many.
SIMPLEX = np.dtype(
    [
        *_record("error x y z", "source remedy witnesses held missed"),
        ("corners", np.int64, 4),
        ("faces", np.int64, 4),
    ]
)
HALVE, CROSS_ARC, REACH_POINT = range(3)  # the remedies; the arc's middle, or the point, is (x, y, z)
# A place at which the drawing should be right. Its `decision` is NONE until it is asked for.
WITNESS = np.dtype(_record("x y z", "decision next"))


class Tables(NamedTuple):
    """Working memory. A kernel that runs short of rows returns, and is called again with more."""

    points: Records
    edges: Records
    faces: Records
    arcs: Records
    simplices: Records
    used: Integers  # how many rows of each


@inner
def add_point(points: Records, used: Integers, where: Vector, before: int, after: int) -> int:
    row = used[POINTS]
    used[POINTS] += 1
    point = points[row]
    move(point, where)
    point.before = before
    point.after = after
    point.edges = NONE
    point.among = 0
    return row


@inner
def find_edge(points: Records, edges: Records, one: int, other: int) -> int:
    """The row of the edge between two nodes, or NONE if it hasn't been cut."""
    row = points[max(one, other)].edges
    while row != NONE and edges[row].older != min(one, other):
        row = edges[row].next
    return row


@inner
def count_members(decisions: int) -> int:
    count = 0
    while decisions:
        decisions &= decisions - 1
        count += 1
    return count


@inner
def shares_in_tetrahedron(
    points: Records, simplex: Record, point: Vector
) -> tuple[float, float, float, float]:
    """The barycentric coordinates of a point. It is far outside a tetrahedron that has no volume."""
    origin = place(points[simplex.corners[0]])
    a = minus(place(points[simplex.corners[1]]), origin)
    b = minus(place(points[simplex.corners[2]]), origin)
    c = minus(place(points[simplex.corners[3]]), origin)
    shares = solve(((a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2])), minus(point, origin))
    first = 1 - shares[0] - shares[1] - shares[2]
    return first if abs(first) < np.inf else -np.inf, shares[0], shares[1], shares[2]
