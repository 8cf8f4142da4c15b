"""A probed classifier's regions on a line and in a plane."""

from collections.abc import Iterator

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.kernels.sweep import OUTSIDE
from discrim_core.model.classifier import Classifier
from discrim_core.regions.probing import Fineness, facets

_ON_A_LINE = Fineness(cells=1024, halvings=2, bisections=8)
_IN_A_DRAG = Fineness(cells=36, halvings=2, bisections=3, moves_nodes=False)
_AT_REST = Fineness(cells=128, halvings=2, bisections=4)
_FOR_ZOOMING = Fineness(cells=512, halvings=2, bisections=4)
_STRAIGHT = 0.06  # of a cell
_THINNINGS = 6
_NOWHERE = -1

# Points (n, 2), the decisions on the right and left, and the numbers of the first and last vertex.
Stretch = tuple[Floats, int, int, tuple[int, int]]


def probed_intervals(classifier: Classifier, low: float, high: float) -> tuple[Floats, Integers]:
    """As `intervals`. A region narrower than a thousandth of the range may be missed."""
    middle = (low + high) / 2
    half = (high - low) / 2
    found = facets(classifier, np.array([middle]), np.array([[half]]), _ON_A_LINE)
    edges = np.sort(found.vertices[found.corners[:, 0], 0])  # two moved nodes may have passed each other
    return middle + half * edges, found.after[:-1]


def probed_stretches(
    classifier: Classifier, window: Floats, origin: Floats, axes: Floats, flatness: float, fine: bool
) -> Iterator[Stretch]:
    """The fields of each `Curve` of `outlines`, whose parameters these are."""
    fineness = _IN_A_DRAG if not fine or flatness > 1e-2 else _AT_REST if flatness > 1e-4 else _FOR_ZOOMING
    middle = window.mean(axis=1)
    half = np.ptp(window, axis=1) / 2
    found = facets(classifier, origin + axes @ middle, axes * half, fineness)
    # Each segment is turned so that the lower of its decisions is on its right.
    is_turned = (found.before < found.after) == (found.axes == 0)
    segments = np.where(is_turned[:, None], found.corners[:, ::-1], found.corners)
    for first, chain in _chains(segments):
        right, left = sorted((int(found.before[first]), int(found.after[first])))
        places = found.vertices[chain]
        if right == OUTSIDE:  # the window's sides need only their ends
            is_kept = np.abs(places).min(axis=1) == 1
            is_kept[[0, -1]] = True
            places = places[is_kept]
        elif fineness is not _IN_A_DRAG:
            places = _thinned(places, _STRAIGHT * 2 / (fineness.cells << fineness.halvings))
        yield middle + half * places, right, left, (chain[0], chain[-1])


def _thinned(places: Floats, slack: float) -> Floats:
    """A path (n, 2) without the points that lie within `slack` of the line between their neighbours."""
    for turn in range(_THINNINGS if len(places) > 8 else 0):
        middles = np.arange(1 + turn % 2, len(places) - 1, 2)
        chords = places[middles + 1] - places[middles - 1]
        reaches = places[middles] - places[middles - 1]
        areas = np.abs(chords[:, 0] * reaches[:, 1] - chords[:, 1] * reaches[:, 0])
        places = np.delete(places, middles[areas < slack * np.hypot(*chords.T)], axis=0)
    return places


def _chains(segments: Integers) -> Iterator[tuple[int, list[int]]]:
    """The first segment and the vertices of each path from junction to junction, and then of each loop."""
    starts, ends = segments.T
    is_junction = np.bincount(segments.ravel()) > 2
    following = np.full(len(is_junction), _NOWHERE)
    following[starts] = ends
    following[is_junction] = _NOWHERE
    onward = following.tolist()  # and _NOWHERE once a vertex has been passed

    def followed(chain: list[int]) -> list[int]:
        vertex = chain[-1]
        while (after := onward[vertex]) != _NOWHERE:
            onward[vertex] = _NOWHERE
            chain.append(vertex := after)
        return chain

    for first in np.flatnonzero(is_junction[starts]).tolist():
        yield first, followed(segments[first].tolist())
    for first, start in enumerate(starts.tolist()):
        if onward[start] != _NOWHERE:
            yield first, followed([start])
