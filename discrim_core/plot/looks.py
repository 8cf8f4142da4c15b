"""Three ways of showing regions in space. Each draws them, and says where their names could go."""

from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.bayes import BayesRule
from discrim_core.model.classifier import Classifier
from discrim_core.plot.area import widened
from discrim_core.plot.decisions import Decision
from discrim_core.plot.emitters import Spec
from discrim_core.plot.picture import Picture
from discrim_core.plot.plane import ELLIPSE_RADIUS
from discrim_core.plot.scene import Scene
from discrim_core.plot.spots import (
    apart_from_the_best,
    lattice,
    outermost_first,
    places_on_solids,
    places_on_walls,
)
from discrim_core.plot.style import TOLD_APART_BY_COLOUR, blend
from discrim_core.plot.tags import Wish
from discrim_core.regions.meshes import Mesh
from discrim_core.regions.surfaces import Space

FLAT_LIGHT: Spec = {"ambient": 1, "diffuse": 0, "specular": 0, "fresnel": 0}
_GLASS_LIGHT: Spec = {"ambient": 0.8, "diffuse": 0.3, "specular": 0.2, "roughness": 0.6, "fresnel": 0.1}
_SOLID_LIGHT: Spec = {"ambient": 0.72, "diffuse": 0.36, "specular": 0.04, "roughness": 0.8, "fresnel": 0.05}
LINE = 1.8  # lines of one width share a trace
_INSET = 2e-3  # Plotly clips at the walls, and draws its grid on them
_WALL_SHADES = (0.27, 0.2, 0.34)  # each wall has its own, so that the corners show
_DATA_RADIUS = 3.0  # Mahalanobis distance, within which a boundary is where the data are
_SHELLS = (0.7, 1.4, 2.1, 2.8)  # Mahalanobis distances
_BESIDE = 2.9  # Mahalanobis distance, at which an ellipsoid is named
_SCANT_PAINT = 0.45  # a region's share of the far walls, over its share of the box
_PULL = 0.5  # of the window: the farthest that a solid goes along any axis
_FEW = 4  # decisions; with more the glass is clearer, since the eye looks through more of it


def _sphere(rings: int) -> Mesh:
    """The unit sphere, wound outwards."""
    around = 2 * rings
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, rings + 1)[1:-1, None]
    longitudes = np.linspace(0, 2 * np.pi, around, endpoint=False)
    level = np.cos(latitudes)
    parts = np.broadcast_arrays(level * np.cos(longitudes), level * np.sin(longitudes), np.sin(latitudes))
    vertices = np.vstack([np.stack(parts, axis=-1).reshape(-1, 3), [0, 0, -1], [0, 0, 1]])
    inner = np.arange(len(vertices) - 2).reshape(-1, around)
    here = np.vstack([np.full(around, len(vertices) - 2), inner, np.full(around, len(vertices) - 1)])
    beside = np.roll(here, -1, axis=1)
    lower = np.stack([here[1:-1], beside[1:-1], beside[2:]], axis=-1)
    upper = np.stack([here[:-2], beside[1:-1], here[1:-1]], axis=-1)
    return Mesh(vertices, np.vstack([lower.reshape(-1, 3), upper.reshape(-1, 3)]))


_SPHERES = {"fine": _sphere(17), "coarse": _sphere(8)}


@dataclass(frozen=True, eq=False)
class Regions:
    """A picture's rule, with its shapes."""

    picture: Picture
    rule: Classifier
    space: Space
    decisions: list[Decision]

    @property
    def means(self) -> Floats:
        """(c, 3), the clusters' centres."""
        return self.picture.problem.clusters.means

    @property
    def tightness(self) -> Floats:
        """For each decision, how tight the rule takes its class to be. An extra one is the least tight."""
        rule = self.rule
        of_classes = (
            rule.clusters.shares @ rule.clusters.log_scales
            if isinstance(rule, BayesRule)
            else rule.log_scales
        )
        return np.append(of_classes, np.full(len(self.decisions) - len(of_classes), -np.inf))

    def inset(self, mesh: Mesh) -> Mesh:
        low, high = widened(self.picture.window, -_INSET).T
        return Mesh(mesh.vertices.clip(low, high), mesh.triangles)

    @property
    def present(self) -> list[int]:
        """The decisions that have a region in the window."""
        if found := {decision for pair in self.space.surfaces for decision in pair}:
            return sorted(found)
        return self.rule.decide(self.picture.window.mean(axis=1)[None]).tolist()

    def among_the_classes(self, decision: int) -> Floats:
        """Places in a region, nearest first to its class's mean but beside it."""
        clusters = self.picture.problem.clusters
        if self.decisions[decision].is_class:
            main = clusters.heaviest[decision]
            shell = _SPHERES["coarse"].vertices[::-1] @ clusters.factors[main].T
            around = [clusters.means[main] + radius * shell for radius in (1.4, 2.0, 0.8, 3.0)]
        else:
            around = []
        window = self.picture.window
        places = np.vstack([*around, self.means, lattice(window)])
        inside = ((places > window[:, 0]) & (places < window[:, 1])).all(axis=1)
        return places[inside & (self.rule.decide(places) == decision)]


def _glass(scene: Scene, regions: Regions, surfaces: dict[tuple[int, int], Mesh], tinted: set[int]) -> None:
    """The boundaries. One that wraps a `tinted` region has its colour; of two, the inner one's."""
    decisions = regions.decisions
    look = scene.look
    tightness = regions.tightness.tolist()

    def colour_of(pair: tuple[int, int]) -> str:
        wrapped = max(tinted.intersection(pair), key=tightness.__getitem__, default=None)
        return blend(look.muted, look.paper, 0.2) if wrapped is None else decisions[wrapped].colour

    opacity = (0.22 if tinted else 0.13) * min(1, _FEW / len(decisions)) ** 1.5
    style: Spec = {"opacity": opacity, "light": _GLASS_LIGHT, "meta": "boundary"}
    if scene.figure.standalone:  # a trace for each surface, so that hover can tell them apart
        for (first, second), mesh in surfaces.items():
            name = f"surface {first} {second}"
            group = "boundary" if decisions[first].is_class and decisions[second].is_class else "undecided"
            scene.mesh(mesh, colour_of((first, second)), name=name, group=group, **style)
    else:
        scene.meshes([(mesh, colour_of(pair)) for pair, mesh in surfaces.items()], name="surfaces", **style)
    rims = [rim for mesh in surfaces.values() for rim in regions.inset(mesh).rim()]
    if len(decisions) > TOLD_APART_BY_COLOUR:
        scene.lines(rims, blend(look.muted, look.paper, 0.45), 1, "boundary")
    else:
        scene.lines(rims, blend(look.muted, look.ink, 0.3), LINE, "boundary")


def draw_walls(scene: Scene, regions: Regions) -> list[Wish]:
    """The regions painted on the far walls, with glass between them."""
    decisions = regions.decisions
    paint: dict[int, list[tuple[Mesh, str]]] = {}
    for axis, side in scene.lens.far_walls:
        for decision, mesh in regions.space.wall(axis, side).items():
            colour = blend(scene.look.paper, decisions[decision].colour, _WALL_SHADES[axis])
            paint.setdefault(decision, []).append((regions.inset(mesh), colour))
    if scene.figure.standalone:
        # Nothing repaints the walls when the reader turns it, so they mustn't hide what is behind them.
        for decision, patches in paint.items():
            wall = Mesh.joined([mesh for mesh, _ in patches])
            colour = decisions[decision].colour
            scene.mesh(
                wall, colour, 0.25, FLAT_LIGHT, name=f"wall {decision}", group=decisions[decision].group
            )
    else:
        scene.meshes([patch for patches in paint.values() for patch in patches], 1, FLAT_LIGHT, name="walls")
    on_walls = places_on_walls(
        scene.lens, regions.rule, widened(regions.picture.window, -_INSET), regions.means
    )
    # A region that the walls say too little about is named where it is, and wrapped in its colour.
    volumes = np.bincount(regions.rule.decide(lattice(regions.picture.window)), minlength=len(decisions))
    painted = np.array([len(on_walls.get(decision, ())) for decision in range(len(decisions))])
    scant = painted / painted.sum() <= _SCANT_PAINT * volumes / volumes.sum()
    tinted = {decision for decision in regions.present if scant[decision]}
    _glass(scene, regions, regions.space.surfaces, tinted)
    places = on_walls | {decision: regions.among_the_classes(decision) for decision in tinted}
    wishes = [Wish(decisions[decision], choice) for decision, choice in places.items()]
    if len(decisions) <= _FEW:
        for decision in on_walls.keys() - tinted:
            wishes.append(
                Wish(decisions[decision], apart_from_the_best(regions.rule, on_walls[decision]), spare=True)
            )
    return wishes


def draw_one_solid(scene: Scene, regions: Regions, decision: int) -> list[Wish]:
    """One region, clear enough to show the points within."""
    faces = [regions.inset(face) for face in regions.space.solid(decision)]
    colour = regions.decisions[decision].colour
    scene.mesh(Mesh.joined(faces), colour, 0.5, _SOLID_LIGHT, name=f"solid {decision}")
    surfaces = [mesh for pair, mesh in regions.space.surfaces.items() if decision in pair]
    scene.lines([rim for mesh in surfaces for rim in regions.inset(mesh).rim()], scene.look.muted, LINE)
    return [Wish(regions.decisions[decision], regions.among_the_classes(decision))]


def solid_shifts(picture: Picture, decisions: int) -> Floats:
    """(decisions, 3): how far each solid is pulled from the others.

    That goes by the classes alone, so that the solids hold still while a prior or a cost changes.
    """
    spans = np.ptp(picture.window, axis=1)
    shares = picture.problem.means / spans
    offsets = np.zeros((decisions, 3))
    offsets[: len(shares)] = shares - shares.mean(axis=0)
    lengths = np.linalg.norm(offsets, axis=1)
    # Classes that share a mean, or nearly, are stacked with the tightest on top.
    sizes = np.linalg.slogdet(picture.problem.covariances)[1]
    central = [index for index in np.argsort(-sizes) if lengths[index] < 0.06]
    if len(central) > 1 and np.ptp(sizes[central]) > 1e-6:
        offsets[central] = np.outer(np.linspace(-1, 1, len(central)), [0, 0, max(lengths.max(), 0.06)])
    offsets /= np.abs(offsets).max() or 1
    return np.asarray(_PULL * picture.gap * offsets * spans)


def pulled_window(picture: Picture) -> Floats:
    """With room for every solid, whichever way it goes."""
    return widened(picture.window, _PULL * picture.gap + _INSET)


def draw_solids(scene: Scene, regions: Regions) -> list[Wish]:
    """The regions as solids, pulled apart. One that would hide another within it is clear."""
    space = regions.space
    shifts = solid_shifts(regions.picture, len(regions.decisions))
    on_walls = {decision for axis in range(3) for side in (0, 1) for decision in space.wall(axis, side)}
    islands = set(regions.present) - on_walls
    tightness = regions.tightness
    enclosing = {
        min(pair, key=lambda decision: (decision in islands, tightness[decision]))
        for pair in space.surfaces
        if islands.intersection(pair)
    }
    opaque: list[tuple[Mesh, str]] = []
    clear: list[tuple[Mesh, str]] = []
    in_sight = places_on_solids(
        scene.lens, regions.rule, regions.picture.window, shifts, see_through=enclosing
    )
    wishes = []
    for decision in regions.present:
        faces = [Mesh(face.vertices + shifts[decision], face.triangles) for face in space.solid(decision)]
        if not faces:
            continue
        colour = blend(regions.decisions[decision].colour, "#ffffff", 0 if scene.look.dark else 0.3)
        solid = Mesh.joined(faces)
        (clear if decision in enclosing else opaque).append((solid, colour))
        if decision in in_sight:
            wishes.append(Wish(regions.decisions[decision], in_sight[decision]))
        elif decision in islands:  # it may be too small for the lattice
            wishes.append(Wish(regions.decisions[decision], solid.vertices[:: 1 + len(solid.vertices) // 50]))
    scene.meshes(opaque, 1, _SOLID_LIGHT, name="solids")
    scene.meshes(clear, 0.3, _SOLID_LIGHT, name="clear solids")
    return wishes


def draw_lit_mass(scene: Scene, regions: Regions, truth: int, decision: int) -> None:
    """The part of a class that lies in one region, as shells that thicken towards each cluster's centre."""
    clusters = regions.picture.problem.clusters
    sphere = _SPHERES["fine"]
    shells = (
        Mesh(clusters.place(index, radius * sphere.vertices), sphere.triangles)
        for index in clusters.members[truth]
        for radius in _SHELLS
    )
    parts = (regions.space.parts(shell).get(decision) for shell in shells)
    mass = Mesh.joined([part for part in parts if part is not None])
    scene.mesh(mass, regions.decisions[truth].colour, 0.45, FLAT_LIGHT, name="mass")


def draw_ellipsoids(scene: Scene, regions: Regions) -> list[Wish]:
    """The clusters as ellipsoids with their misclassified parts marked, and the boundaries near them."""
    problem = regions.picture.problem
    count = len(problem.classes)
    clusters = problem.clusters
    sphere = _SPHERES["coarse" if len(clusters.owners) > TOLD_APART_BY_COLOUR else "fine"]
    right = []
    wrong = []
    wishes = []
    for index, mean, factor in zip(clusters.owners.tolist(), clusters.means, clusters.factors, strict=True):
        ellipsoid = Mesh(mean + ELLIPSE_RADIUS * sphere.vertices @ factor.T, sphere.triangles)
        for decision, part in regions.space.parts(ellipsoid).items():
            if decision == index or decision >= count:
                right.append((part, blend(regions.decisions[decision].colour, scene.look.paper, 0.2)))
            else:
                wrong.append((part, scene.look.alarm))
        # A class can be lost at its heart and nowhere on its outside, as a wide one around a tight one is.
        heart = Mesh(mean + ELLIPSE_RADIUS / 2 * sphere.vertices @ factor.T, sphere.triangles)
        parts = regions.space.parts(heart).items()
        wrong += [
            (part, scene.look.alarm) for decision, part in parts if decision != index and decision < count
        ]
    for index, main in enumerate(clusters.heaviest):
        beside = clusters.means[main] + _BESIDE * _SPHERES["coarse"].vertices @ clusters.factors[main].T
        wishes.append(
            Wish(regions.decisions[index], outermost_first(scene.lens, beside, regions.picture.window))
        )
    scene.meshes(wrong, 0.85, FLAT_LIGHT, name="misclassified")
    scene.meshes(right, 0.24, _SOLID_LIGHT, name="ellipsoids")
    _glass(scene, regions, regions.space.near(problem, _DATA_RADIUS), tinted=set())
    return wishes
