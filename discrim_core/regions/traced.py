"""The regions in space of any classifier."""

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.cached import cached_property
from discrim_core.kernels.sweep import OUTSIDE
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.regions.fields import cluster_distances
from discrim_core.regions.meshes import Mesh
from discrim_core.regions.probing import Decide, Facets, Fineness, bisected, facets
from discrim_core.regions.surfaces import Space, within_window

# By whether the meshes are to be fine.
_FINENESS = {
    False: Fineness(cells=9, halvings=1, bisections=3, moves_nodes=False),
    True: Fineness(cells=22, halvings=1, bisections=5),
}
_QUARTERINGS = {False: 2, True: 4}  # of the triangles of a painted sheet


def space_of(classifier: Classifier, window: Floats, fine: bool = True) -> Space:
    """The regions in a (3, 2) window: cut from a rule's equations, or else probed. See `Space`."""
    if isinstance(classifier, Rule):
        return Space(classifier, window, fine)
    return ProbedSpace(classifier, window, fine)


class ProbedSpace(Space):
    """A `Space` that needs only decisions. It resolves about 1/44 of the window, or 1/18 unless `fine`."""

    def __init__(self, classifier: Classifier, window: Floats, fine: bool = True) -> None:
        self._middle = window.mean(axis=1)
        self._half = np.ptp(window, axis=1) / 2
        self._classifier = classifier
        self._fine = fine

    @cached_property
    def _facets(self) -> Facets:
        found = facets(self._classifier, self._middle, np.diag(self._half), _FINENESS[self._fine])
        return found._replace(vertices=self._middle + self._half * found.vertices)

    @cached_property
    def surfaces(self) -> dict[tuple[int, int], Mesh]:
        vertices, corners, _, before, after = self._facets
        wound = np.where((before < after)[:, None], corners, corners[:, ::-1])
        first = np.minimum(before, after)
        second = np.maximum(before, after)
        pairs = {pair for pair in zip(first.tolist(), second.tolist(), strict=True) if pair[0] != OUTSIDE}
        return {(a, b): _of_quads(vertices, wound[(first == a) & (second == b)]) for a, b in sorted(pairs)}

    def wall(self, axis: int, side: int) -> dict[int, Mesh]:
        vertices, corners, axes, before, after = self._facets
        inside, outside, wound = (before, after, corners) if side else (after, before, corners[:, ::-1])
        on_it = (axes == axis) & (outside == OUTSIDE)
        return {
            k: _of_quads(vertices, wound[on_it & (inside == k)]) for k in np.unique(inside[on_it]).tolist()
        }

    def painted(self, corner: Floats, across: Floats, up: Floats) -> dict[int, Mesh]:
        outline = corner - self._middle + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ [across, up]
        sheet = Mesh.polygon(self._middle + self._half * within_window(outline / self._half))
        for _ in range(_QUARTERINGS[self._fine]):
            sheet = _quartered(sheet)
        return self.parts(sheet)

    def parts(self, mesh: Mesh) -> dict[int, Mesh]:
        return _divided(mesh, self._classifier.decide, _FINENESS[self._fine].bisections)

    def near(self, problem: Problem, radius: float) -> dict[tuple[int, int], Mesh]:
        distances = cluster_distances(problem, self._middle, self._half)

        def is_near(points: Floats) -> Integers:
            places = np.column_stack([(points - self._middle) / self._half, np.ones(len(points))])
            return np.asarray(((places @ distances) * places).sum(axis=2).min(axis=0) < radius**2, int)

        trimmed = {pair: _divided(mesh, is_near, 6) for pair, mesh in self.surfaces.items()}
        return {pair: parts[True] for pair, parts in trimmed.items() if True in parts}


def _compact(vertices: Floats, triangles: Integers) -> Mesh:
    used, corners = np.unique(triangles.ravel(), return_inverse=True)
    return Mesh(vertices[used], corners.reshape(-1, 3))


def _of_quads(vertices: Floats, quads: Integers) -> Mesh:
    return _compact(vertices, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def _edges(mesh: Mesh) -> tuple[Integers, Integers, Integers]:
    """The two ends (e,) of each edge, and the edge (t, 3) that leaves each corner of each triangle."""
    count = max(len(mesh.vertices), 1)
    starts = mesh.triangles.astype(np.int64)
    ends = np.roll(starts, -1, axis=1)
    keys, leaving = np.unique(
        np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True
    )
    return keys // count, keys % count, leaving.reshape(-1, 3)


def _quartered(mesh: Mesh) -> Mesh:
    starts, ends, leaving = _edges(mesh)
    six = np.hstack([mesh.triangles, len(mesh.vertices) + leaving])
    vertices = np.vstack([mesh.vertices, (mesh.vertices[starts] + mesh.vertices[ends]) / 2])
    return Mesh(vertices, six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3))


def _divided(mesh: Mesh, decide: Decide, bisections: int) -> dict[int, Mesh]:
    """Each decision's part of a mesh. A mixed triangle becomes a fan about the mean of its crossings."""
    if not len(mesh.triangles):
        return {}
    labels = decide(mesh.vertices)
    is_mixed = np.ptp(labels[mesh.triangles], axis=1) > 0
    mixed = mesh.triangles[is_mixed]
    starts, ends, leaving = _edges(Mesh(mesh.vertices, mixed))
    crossings = bisected(decide, mesh.vertices[starts], mesh.vertices[ends], labels[starts], bisections)
    is_crossed = (labels[starts] != labels[ends])[leaving]
    hubs = (crossings[leaving] * is_crossed[:, :, None]).sum(axis=1) / is_crossed.sum(axis=1, keepdims=True)
    hub = np.broadcast_to(len(mesh.vertices) + len(crossings) + np.arange(len(mixed))[:, None], mixed.shape)
    onward = np.roll(mixed, -1, axis=1)
    stop = np.where(is_crossed, len(mesh.vertices) + leaving, onward)
    up_to_a_crossing = np.stack([mixed, stop, hub], axis=2).reshape(-1, 3)
    past_a_crossing = np.stack([onward, hub, stop], axis=2)[is_crossed]
    triangles = np.vstack([mesh.triangles[~is_mixed], up_to_a_crossing, past_a_crossing])
    owners = labels[triangles[:, 0]]
    vertices = np.vstack([mesh.vertices, crossings, hubs])
    return {k: _compact(vertices, triangles[owners == k]) for k in np.unique(owners).tolist()}
