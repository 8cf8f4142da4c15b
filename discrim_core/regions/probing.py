"""The regions of a classifier that can only be asked for decisions, in a cube of one to three dimensions.

A coarse grid is halved again and again, and only the nodes near a change of decision are asked about. Each
edge whose ends differ is then bisected. A cell with such edges gets one vertex, at the mean of their
crossings, and each such edge gets a facet that joins the vertices of the cells around it. Since the cube is
wrapped in a layer of OUTSIDE, every region's facets close up.

A region can slip between the nodes. If it holds one of the classifier's landmarks, a node is moved there.
"""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.sweep import OUTSIDE
from discrim_core.model.classifier import Classifier

Decide = Callable[[Floats], Integers]

_MOST_ROUNDS = 6  # of following a boundary into cells that were taken for plain
# By dimensions: the cells around an edge, as steps back along the other axes, anticlockwise about the edge.
_AROUND = {1: [()], 2: [(1,), (0,)], 3: [(1, 1), (0, 1), (0, 0), (1, 0)]}


class Fineness(NamedTuple):
    cells: int  # along each side, at first
    halvings: int
    bisections: int
    moves_nodes: bool = True  # which takes a decision at every landmark


class Facets(NamedTuple):
    """The points, segments or quadrilaterals between regions, in the cube ±1."""

    vertices: Floats  # (v, r)
    corners: Integers  # (f, 2^(r − 1)), indices into the vertices
    axes: Integers  # (f,), along which the facet is crossed
    before: Integers  # (f,), the decision on the low side, or OUTSIDE
    after: Integers  # (f,)


class _Moves(NamedTuple):
    """The nodes that have left their places on the grid."""

    nodes: Integers  # (n,), as rising indices into the flattened grid
    places: Floats  # (n, r)


_NO_MOVES = _Moves(np.zeros(0, int), np.zeros(0))


def facets(classifier: Classifier, middle: Floats, axes: Floats, fineness: Fineness) -> Facets:
    """The facets in the cube of points x = middle + axes @ z, for `middle` (p,) and `axes` (p, r)."""

    def decide(places: Floats) -> Integers:
        return classifier.decide(middle + places @ axes.T)

    offsets = classifier.landmarks - classifier.coordinates(middle)
    seeds = offsets @ np.linalg.pinv(axes.T @ classifier.projection)
    seeds = seeds[np.abs(seeds).max(axis=1) < 1]
    labels = _labels(decide, seeds, fineness)
    moves = _move_to_missed(decide, labels, seeds) if fineness.moves_nodes else _NO_MOVES
    return _dual(decide, labels, moves, fineness.bisections)


def bisected(decide: Decide, starts: Floats, ends: Floats, decisions: Integers, steps: int) -> Floats:
    """A place (n, r) between each start and end at which the start's own decision (n,) gives way."""
    places = (starts + ends) / 2
    stride = (ends - starts) / 2
    for _ in range(steps if len(places) else 0):
        stride = stride / 2
        places = places + np.where((decide(places) == decisions)[:, None], stride, -stride)
    return places


def _labels(decide: Decide, seeds: Floats, fineness: Fineness) -> Integers:
    """The decision at each node of the finest grid. Regions around the `seeds` (n, r) are sought too."""
    dimensions = seeds.shape[1]
    labels = np.zeros((fineness.cells + 1,) * dimensions, np.int8)
    known = np.zeros(labels.shape, bool)
    _ask(decide, labels, known, ~known)
    for halvings_left in reversed(range(fineness.halvings)):
        size = 2 * len(labels) - 1
        for axis in range(dimensions):
            labels = labels.take(np.arange(size) // 2, axis)
        coarser = known
        known = np.zeros(labels.shape, bool)
        known[(slice(None, None, 2),) * dimensions] = coarser
        wanted = _near_a_change(labels)
        wanted[tuple(np.rint((seeds.T + 1) / 2 * (size - 1)).astype(int))] = True
        for _ in range(2 if halvings_left else _MOST_ROUNDS):
            if not _ask(decide, labels, known, wanted):
                break
            wanted = _near_a_change(labels)
    return labels


def _ask(decide: Decide, labels: Integers, known: Any, wanted: Any) -> bool:
    """Fill in the nodes that are wanted and not known. Says whether any was other than had been assumed."""
    checkpoint()
    nodes = np.unravel_index(np.flatnonzero(wanted & ~known), labels.shape)
    if not nodes[0].size:
        return False
    assumed = labels[nodes]
    labels[nodes] = decide(np.column_stack(nodes) * (2 / (len(labels) - 1)) - 1)
    known[nodes] = True
    return bool((labels[nodes] != assumed).any())


def _near_a_change(labels: Integers) -> Any:
    """Which nodes are corners of a cell whose corners differ."""
    corners = list(product([slice(None, -1), slice(1, None)], repeat=labels.ndim))
    mixed = np.zeros(labels[corners[0]].shape, bool)
    for corner in corners[1:]:
        mixed |= labels[corner] != labels[corners[0]]
    near = np.zeros(labels.shape, bool)
    for corner in corners:
        near[corner] |= mixed
    return near


def _move_to_missed(decide: Decide, labels: Integers, seeds: Floats) -> _Moves:
    """Give each seed a corner of its cell that has its decision, by moving one onto it if need be.

    Nearer corners are tried first. One that already serves another seed stays.
    """
    decisions = decide(seeds)
    serving = np.zeros(labels.size, bool)
    moved: dict[int, Floats] = {}
    waiting = np.arange(len(seeds))
    for corners in _corners_by_distance(seeds, len(labels)):
        agrees = labels.flat[corners[waiting]] == decisions[waiting]
        serving[corners[waiting[agrees]]] = True
        unserved = []
        for seed in waiting[~agrees].tolist():
            node = int(corners[seed])
            if not serving[node]:
                serving[node] = True
                labels.flat[node] = decisions[seed]
                moved[node] = seeds[seed]
            elif labels.flat[node] != decisions[seed]:
                unserved.append(seed)
        waiting = np.array(unserved, int)
    nodes = sorted(moved)
    return _Moves(np.array(nodes, int), np.array([moved[node] for node in nodes]))


def _corners_by_distance(seeds: Floats, size: int) -> Integers:
    """The corners of each seed's cell, nearest first, as flat indices (2^r, n). None is on a wall."""
    dimensions = seeds.shape[1]
    steps = (seeds + 1) / 2 * (size - 1)
    around = np.array(list(product([0, 1], repeat=dimensions)))
    corners = np.clip(steps.astype(int) + around[:, None], 1, size - 2)
    order = ((corners - steps) ** 2).sum(axis=2).argsort(axis=0)
    return np.take_along_axis(corners @ size ** np.arange(dimensions)[::-1], order, axis=0)


def _shifts(moves: _Moves, starts: Integers, ends: Integers, size: int) -> Floats:
    """How far each edge (n, r) has moved: whole, with one of its nodes, so that it stays along its axis."""
    shifts = np.zeros(starts.shape)
    for nodes in (ends, starts) if len(moves.nodes) else ():
        indices = np.ravel_multi_index(tuple(nodes.T), (size,) * nodes.shape[1])
        is_moved = np.isin(indices, moves.nodes)
        places = moves.places[moves.nodes.searchsorted(indices[is_moved])]
        shifts[is_moved] = places - np.linspace(-1, 1, size)[nodes[is_moved]]
    return shifts


def _dual(decide: Decide, labels: Integers, moves: _Moves, bisections: int) -> Facets:
    dimensions = labels.ndim
    wrapped = np.pad(labels, 1, constant_values=OUTSIDE)
    ticks = np.pad(np.linspace(-1, 1, len(labels)), 1, "edge")  # the wrapping has no thickness
    changes = [np.diff(wrapped, axis=axis) != 0 for axis in range(dimensions)]
    found = [np.column_stack(np.unravel_index(np.flatnonzero(change), change.shape)) for change in changes]
    axes = np.repeat(np.arange(dimensions), [len(nodes) for nodes in found])
    starts = np.vstack(found)
    ends = starts + np.eye(dimensions, dtype=int)[axes]
    before = wrapped[tuple(starts.T)].astype(int)
    after = wrapped[tuple(ends.T)].astype(int)
    inner = (before != OUTSIDE) & (after != OUTSIDE)
    shifts = _shifts(moves, starts[inner] - 1, ends[inner] - 1, len(labels))
    lows, highs = (np.clip(ticks[nodes[inner]] + shifts, -1, 1) for nodes in (starts, ends))
    crossings = bisected(decide, lows, highs, before[inner], bisections)

    strides = len(wrapped) ** np.arange(dimensions)[::-1]
    across = strides[(np.arange(dimensions)[:, None] + np.arange(1, dimensions)) % dimensions]
    around = (starts @ strides)[:, None] - (across @ np.array(_AROUND[dimensions], int).T)[axes]
    cells, corners = np.unique(around.ravel(), return_inverse=True)
    corners = corners.reshape(around.shape)
    lowest = np.column_stack(np.unravel_index(cells, wrapped.shape))
    vertices = (ticks[lowest] + ticks[lowest + 1]) / 2  # where only the wrapping crosses a cell
    uses = np.bincount(corners[inner].ravel(), minlength=len(cells))
    for axis in range(dimensions):
        totals = np.bincount(corners[inner].ravel(), crossings[:, axis].repeat(around.shape[1]), len(cells))
        np.divide(totals, uses, out=vertices[:, axis], where=uses > 0)
    return Facets(vertices, corners, axes, before, after)
