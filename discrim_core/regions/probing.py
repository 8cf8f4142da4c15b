"""The regions of a classifier that can only be asked for decisions, in a cube of one to three dimensions.

A coarse grid is halved again and again, and only the nodes near a change of decision are asked about. Each
edge whose ends differ is then bisected. A cell with such edges gets one vertex, at the mean of their
crossings, and each such edge gets a facet that joins the vertices of the cells around it. Since the cube is
wrapped in a layer of OUTSIDE, every region's facets close up.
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


class Facets(NamedTuple):
    """The points, segments or quadrilaterals between regions, in the cube ±1."""

    vertices: Floats  # (v, r)
    corners: Integers  # (f, 2^(r − 1)), indices into the vertices
    axes: Integers  # (f,), along which the facet is crossed
    before: Integers  # (f,), the decision on the low side, or OUTSIDE
    after: Integers  # (f,)


def facets(classifier: Classifier, middle: Floats, axes: Floats, fineness: Fineness) -> Facets:
    """The facets in the cube of points x = middle + axes @ z, for `middle` (p,) and `axes` (p, r)."""

    def decide(places: Floats) -> Integers:
        return classifier.decide(middle + places @ axes.T)

    offsets = classifier.landmarks - classifier.coordinates(middle)
    seeds = offsets @ np.linalg.pinv(axes.T @ classifier.projection)
    labels = _labels(decide, seeds[np.abs(seeds).max(axis=1) < 1], fineness)
    return _dual(decide, labels, fineness.bisections)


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


def _dual(decide: Decide, labels: Integers, bisections: int) -> Facets:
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
    crossings = bisected(decide, ticks[starts[inner]], ticks[ends[inner]], before[inner], bisections)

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
