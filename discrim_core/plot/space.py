"""The whole picture of three variables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.plot import looks
from discrim_core.plot.camera import Lens
from discrim_core.plot.decisions import decisions_of
from discrim_core.plot.figure import Box, Figure
from discrim_core.plot.picture import UNLABELLED, Picture
from discrim_core.plot.plane import ELLIPSE_RADIUS
from discrim_core.plot.scene import Scene
from discrim_core.plot.slices import Slice
from discrim_core.plot.style import TOLD_APART_BY_COLOUR, blend
from discrim_core.plot.tags import place_tags
from discrim_core.plot.viewpoint import best_camera
from discrim_core.regions.surfaces import Space
from discrim_core.regions.traced import space_of
from discrim_core.samples.rows import Rows

_LOOKS = {"walls": looks.draw_walls, "ellipsoids": looks.draw_ellipsoids}
_DOT = 2.1  # a row's size, in Plotly's units
_TURN = np.linspace(0, 2 * np.pi, 37)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class Drawn:
    """What is needed to lay handles over a scene."""

    lens: Lens
    pulled_apart: bool


def build_space(rule: Classifier, window: Floats, fine: bool) -> Space:
    """The rule's regions in a (3, 2) window, with their surfaces computed.

    That is the slow part of a picture, and worth remembering. Unless `fine`, it is coarse enough for a drag.
    """
    space = space_of(rule, window, fine)
    space.surfaces  # noqa: B018 (computed on first use)
    return space


def semi_axes(covariance: Floats, scale: Floats) -> Floats:
    """The drawn ellipsoid's three, as rows, longest first, in a box with these lengths for a unit."""
    variances, directions = np.linalg.eigh(covariance * np.outer(scale, scale))
    return np.asarray((ELLIPSE_RADIUS * directions * np.sqrt(np.maximum(variances, 0))).T[::-1] / scale)


def draw_space(
    figure: Figure,
    picture: Picture,
    space: Space | None,
    cut: Slice | None = None,
    box: Box | None = None,
    heading: str = "",
) -> Drawn:
    """Draw a picture of three variables in a new scene.

    `space` is `build_space` of the picture's rule and window; without it no regions are drawn. `cut` is a
    plane to paint them on. The scene fills `box`, by default the whole figure, under `heading`.
    """
    regions = None
    if picture.rule is not None and space is not None:
        decisions = decisions_of(picture.rule, picture.colours, figure.look)
        regions = looks.Regions(picture, picture.rule, space, decisions)
    # Solids leave their places, so numbers on the axes, and points, would mislead.
    apart = regions is not None and picture.solid is None and picture.style == "solids"
    window = looks.pulled_window(picture) if apart else picture.window
    camera = picture.camera or best_camera(picture.problem, picture.window, picture.equal_scales)
    scene = Scene(figure, window, picture.axis_names, camera, box, picture.equal_scales, heading, not apart)
    if regions and apart:
        _draw_apart(scene, regions)
    else:
        if regions:
            _draw_regions(scene, regions, cut)
        _draw_classes(scene, picture)
    scene.finish()
    return Drawn(scene.lens, apart)


def _draw_apart(scene: Scene, regions: looks.Regions) -> None:
    place_tags(scene, looks.draw_solids(scene, regions), np.empty((0, 3)))
    probe = regions.picture.probe
    if probe is not None:
        shifts = looks.solid_shifts(regions.picture, len(regions.decisions))
        _draw_probe(scene, probe + shifts[regions.rule.decide(probe[None])[0]])


def _draw_regions(scene: Scene, regions: looks.Regions, cut: Slice | None) -> None:
    picture = regions.picture
    if picture.solid is None:
        place_tags(scene, _LOOKS[picture.style](scene, regions), regions.means)
    else:
        place_tags(scene, looks.draw_one_solid(scene, regions, picture.solid), regions.means)
    if picture.lit:
        looks.draw_lit_mass(scene, regions, *picture.lit)
    if cut is not None:
        _paint_slice(scene, regions, cut)


def _draw_classes(scene: Scene, picture: Picture) -> None:
    if "ellipses" in picture.layers and picture.style != "ellipsoids":
        _draw_outlines(scene, picture)
    if "axes" in picture.layers:
        _draw_discriminants(scene, picture)
    _draw_rows(scene, picture)
    if picture.moved is not None:
        _draw_moved(scene, picture.moved, picture.colours)
    _draw_means(scene, picture)
    if picture.probe is not None:
        _draw_probe(scene, picture.probe)


def _draw_probe(scene: Scene, point: Floats) -> None:
    look = scene.look
    scene.marks(point, look.accent, 7, "diamond", "probe")
    scene.tag(point, "x₀", look.accent, (26, -26))


def _paint_slice(scene: Scene, regions: looks.Regions, cut: Slice) -> None:
    reach = cut.window
    if cut.free is None:  # Fisher's plane lies aslant, and must be larger to reach the walls
        reach = 3 * np.abs(cut.window).max() * np.array([[-1.0, 1], [-1, 1]])
    corner = cut.plane.origin + cut.plane.axes @ reach[:, 0]
    across, up = (cut.plane.axes * np.ptp(reach, axis=1)).T
    parts = regions.space.painted(corner, across, up)
    coloured = [(mesh, regions.decisions[decision].colour) for decision, mesh in parts.items()]
    scene.meshes(coloured, 0.4, looks.FLAT_LIGHT, name="slice")


def _draw_outlines(scene: Scene, picture: Picture) -> None:
    """Each cluster's ellipsoid, as the three ellipses through its axes."""
    clusters = picture.problem.clusters
    if len(picture.colours) > TOLD_APART_BY_COLOUR:  # they would be a tangle
        return
    for mean, covariance, owner in zip(clusters.means, clusters.covariances, clusters.owners, strict=True):
        index = picture.colours[owner]
        axes = semi_axes(covariance, scene.lens.scale)
        curves = [mean + _CIRCLE @ axes[[first, second]] for first, second in ((0, 1), (1, 2), (2, 0))]
        scene.lines(curves, blend(scene.look.colour(index), scene.look.paper, 0.25), looks.LINE, index)


def _draw_discriminants(scene: Scene, picture: Picture) -> None:
    """Fisher's directions, through the centre and nearly to the walls."""
    population = picture.problem.population
    segments = []
    for direction in population.discriminants.directions.T:
        with np.errstate(divide="ignore", invalid="ignore"):
            to_walls = np.sort((picture.window - population.centre[:, None]) / direction[:, None], axis=1)
        steps = np.array([np.nanmax(to_walls[:, 0]), np.nanmin(to_walls[:, 1])])
        segments.append(population.centre + np.outer(0.9 * steps, direction))
    scene.lines(segments, scene.look.accent, 5)
    names = ["l₁", "l₂", "l₃"][: len(segments)]
    scene.labels([tip for _, tip in segments], names, scene.look.accent)


def _draw_rows(scene: Scene, picture: Picture) -> None:
    rows = picture.shown_rows
    if rows is None:
        return
    look = scene.look
    for code, index in enumerate(picture.colours):
        own = rows.points[rows.codes == code]
        scene.marks(own, look.colour(index), _DOT, look.marker_in_space(index), "points", index)
    unlabelled = rows.codes == UNLABELLED
    if unlabelled.any():
        scene.marks(rows.points[unlabelled], look.muted, _DOT, "circle", "points", "rows")
    mistakes = picture.mistakes()
    if mistakes is not None:
        scene.marks(rows.points[mistakes], look.ink, 2.2 * _DOT, "circle-open", "mistakes", "mistakes")


def _draw_moved(scene: Scene, moved: Rows, colours: Sequence[int]) -> None:
    for code in np.unique(moved.codes):
        index = colours[code]
        own = moved.points[moved.codes == code]
        scene.marks(own, scene.look.colour(index), 3.6 * _DOT, "diamond-open", "moved", index)


def _draw_means(scene: Scene, picture: Picture) -> None:
    look = scene.look
    clusters = picture.problem.clusters
    for index, own, mean in zip(picture.colours, clusters.members, picture.problem.means, strict=True):
        if picture.overall_means and len(own) > 1:
            scene.marks(mean, look.colour(index), 3.6 * _DOT, "cross", "overall mean", index)
        scene.marks(
            clusters.means[own], look.colour(index), 2.6 * _DOT, look.marker_in_space(index), "mean", index
        )
