"""Refine a mesh of triangles or tetrahedra by splitting edges, each in every simplex that has it.

Among broad classes the longest edge is halved, which keeps the simplices well shaped. Near a thin class the
split is aimed at the error instead, so that the mesh takes the class's own shape.

References
----------
Rivara (1984), "Mesh refinement processes based on the generalized bisection of simplices", *SIAM Journal on
Numerical Analysis* 21.
"""

import math

from discrim_core.base.arrays import Integers
from discrim_core.kernels.compiler import inner, lean_kernel
from discrim_core.kernels.cut_tables import (
    CROSS_ARC,
    HALVE,
    NONE,
    SIMPLICES,
    Tables,
    add_point,
    find_edge,
    shares_in_tetrahedron,
)
from discrim_core.kernels.field import metric
from discrim_core.kernels.vectors import (
    Matrix,
    Record,
    Records,
    along,
    cross,
    dot,
    length,
    minus,
    place,
    scaled,
    shares_in,
    times,
)

Split = tuple[int, int, float]  # two nodes, and the share of the way from the first to the second
Shares = tuple[float, float, float, float]  # barycentric coordinates
_CENTRE = (1.0, 1.0, 1.0, 1.0)
_EUCLIDEAN = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_EDGES = ((0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3))  # a triangle has the first three
_THIN = 8.0  # a simplex that spans more standard deviations of a class nearby is split to suit that class
_NEAREST_END = 1e-5  # as a share of an edge


@inner
def _through(points: Records, simplex: Record, size: int, shares: Shares, measure: Matrix) -> Split:
    """The split of an edge, long by `measure`, whose new face holds the point with these `shares`."""
    best = (simplex.corners[0], simplex.corners[1], 0.5)
    most = 0.0
    for k in range(3 * size - 6):
        i, j = _EDGES[k]
        one = simplex.corners[i]
        other = simplex.corners[j]
        edge = minus(place(points[one]), place(points[other]))
        merit = math.sqrt(dot(edge, times(measure, edge))) * min(shares[i], shares[j])
        share = shares[j] / (shares[i] + shares[j])
        if merit > most and _NEAREST_END < share < 1 - _NEAREST_END:
            most = merit
            best = (one, other, share)
    return best


@inner
def _best_split(field: Record, points: Records, simplex: Record, size: int) -> Split:
    """The split that a simplex's `remedy` calls for."""
    corners = simplex.corners
    halving = _through(points, simplex, size, _CENTRE, _EUCLIDEAN)
    if simplex.remedy == HALVE:
        return halving
    measure = metric(field, place(simplex))
    longest = length(minus(place(points[halving[0]]), place(points[halving[1]])))
    deviations = longest * math.sqrt(measure[0][0] + measure[1][1] + measure[2][2])
    if simplex.remedy == CROSS_ARC and deviations < _THIN:
        return halving
    if size == 4:
        shares = shares_in_tetrahedron(points, simplex, place(simplex))
    else:
        triangle = (place(points[corners[0]]), place(points[corners[1]]), place(points[corners[2]]))
        a, b, c = shares_in(triangle, place(simplex))
        shares = (a, b, c, 0.0)
    return _through(points, simplex, size, shares, measure)


@lean_kernel
def mark(field: Record, tables: Tables, size: int, chosen: Integers) -> None:
    """Put a middle node on one edge of each `chosen` simplex. The tables must have room for them."""
    points, edges, _, _, simplices, used = tables
    for k in range(len(chosen)):
        one, other, share = _best_split(field, points, simplices[chosen[k]], size)
        edge = edges[find_edge(points, edges, one, other)]
        if edge.middle == NONE:
            start = place(points[one])
            middle = along(start, minus(place(points[other]), start), share)
            edge.middle = add_point(points, used, middle, NONE, NONE)
            points[one].before = points[other].before = edge.middle


@inner
def _share_witnesses(points: Records, witnesses: Records, one: Record, other: Record, edge: int) -> None:
    """Deal the witnesses of a tetrahedron to its halves. `one` kept the first corner of the split `edge`."""
    middle = place(points[one.corners[_EDGES[edge][1]]])
    a, b = _EDGES[5 - edge]  # the opposite edge
    normal = cross(minus(place(points[one.corners[a]]), middle), minus(place(points[one.corners[b]]), middle))
    normal = scaled(normal, dot(normal, minus(place(points[one.corners[_EDGES[edge][0]]]), middle)))
    row = one.witnesses
    one.witnesses = other.witnesses = NONE
    while row != NONE:
        witness = witnesses[row]
        half = one if dot(normal, minus(place(witness), middle)) > 0 else other
        row, witness.next, half.witnesses = witness.next, half.witnesses, row


@lean_kernel
def split(tables: Tables, size: int, witnesses: Records, first: int) -> bool:
    """Split the simplices at every marked edge. Returns False if that needs more rows.

    All take their longest edge first, so two that share a face split it alike. `first` is the row of the
    first middle node that is new.
    """
    points, edges, _, _, simplices, used = tables
    row = 0
    while row < used[SIMPLICES]:
        simplex = simplices[row]
        longest = (0.0, NONE)
        chosen = 0
        for k in range(3 * size - 6):
            one = simplex.corners[_EDGES[k][0]]
            other = simplex.corners[_EDGES[k][1]]
            if min(points[one].before, points[other].before) < first:
                continue
            found = find_edge(points, edges, one, other)
            if found != NONE and edges[found].middle != NONE:
                rank = (length(minus(place(points[one]), place(points[other]))), edges[found].middle)
                if rank > longest:
                    longest = rank
                    chosen = k
        if longest[1] == NONE:
            row += 1
            continue
        if used[SIMPLICES] == len(simplices):
            return False
        simplex.error = -1.0
        simplices[used[SIMPLICES]] = simplex
        half = simplices[used[SIMPLICES]]
        half.corners[_EDGES[chosen][0]] = simplex.corners[_EDGES[chosen][1]] = longest[1]
        if simplex.witnesses != NONE:
            _share_witnesses(points, witnesses, simplex, half, chosen)
        used[SIMPLICES] += 1
    return True
