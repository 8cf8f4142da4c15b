"""The parts of a picture in two dimensions: regions, boundaries, classes and points.

Throughout, `colours` is each class's index to the `Look`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.plot.area import widened
from discrim_core.plot.decisions import Decision, decisions_of
from discrim_core.plot.figure import Panel
from discrim_core.plot.picture import MARGIN, UNLABELLED, Picture
from discrim_core.plot.style import TOLD_APART_BY_COLOUR, fade, shorten
from discrim_core.regions.outlines import FLATNESS, Outlines

ELLIPSE_RADIUS = 2.0  # in Mahalanobis distance
_POSTERIOR_LEVELS = (0.6, 0.9, 0.99)
ALWAYS_NAMED = 4  # classes
_MOST_CONTOUR_LABELS = 4  # for each level
_STANDALONE_FLATNESS = FLATNESS / 30  # it is traced once, and has to bear a wide margin and a zoom
_TURN = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_CROSS = np.array([[(-7, 0), (7, 0)], [(0, -7), (0, 7)]])  # pixels
_DIAMOND = np.array([(9, 0), (0, 9), (-9, 0), (0, -9), (9, 0)])  # pixels


@dataclass(frozen=True, eq=False)
class Plane:
    """The points x = origin + axes @ u. A point x is drawn at u = (x − origin) @ dual."""

    origin: Floats  # (p,)
    axes: Floats  # (p, 2)
    dual: Floats  # (p, 2)

    def project(self, points: Floats) -> Floats:
        """From (…, p) points to (…, 2) places."""
        return (points - self.origin) @ self.dual


FLAT = Plane(np.zeros(2), np.eye(2), np.eye(2))


def ellipse(mean: Floats, factor: Floats, radius: float = ELLIPSE_RADIUS) -> Floats:
    """The closed (n, 2) curve at Mahalanobis distance `radius`, where Σ = factor @ factor.T."""
    return mean + radius * _CIRCLE @ factor.T


def trace_outlines(panel: Panel, rule: Classifier, plane: Plane = FLAT, margin: float = MARGIN) -> Outlines:
    """The rule's regions in `plane`, over the panel and `margin` times its size beyond each side."""
    flatness = _STANDALONE_FLATNESS if panel.figure.standalone else FLATNESS
    return panel.figure.tracer(rule, widened(panel.area.window, margin), plane.origin, plane.axes, flatness)


def draw_regions(
    panel: Panel, rule: Classifier, shapes: Outlines, colours: Sequence[int], plane: Plane = FLAT
) -> None:
    """Fill the `shapes` that were traced in `plane`, and name those that their colour doesn't."""
    decisions = decisions_of(rule, colours, panel.look)
    class_opacity = 0.2 if panel.look.dark else 0.15
    for index, decision in enumerate(decisions):
        opacity = class_opacity if decision.is_class else 0.3
        panel.fill(
            shapes.rings(index), decision.colour, opacity, name=f"region {index}", group=decision.group
        )
    crowded = len(colours) > TOLD_APART_BY_COLOUR
    unclear = {k: decisions[k] for k in shapes.decisions if crowded or not decisions[k].is_class}
    if unclear:
        _label_regions(panel, rule, unclear, plane)


def _label_regions(panel: Panel, rule: Classifier, decisions: dict[int, Decision], plane: Plane) -> None:
    """Name each region as near to its centroid as there is room. The smallest choose first."""
    grid = grid_across(panel, columns=48, rows=32, inset=0.04).reshape(-1, 2)
    decided = rule.decide(plane.origin + grid @ plane.axes.T)
    for index in sorted(decisions, key=lambda index: np.count_nonzero(decided == index)):
        inside = grid[decided == index]
        if not len(inside):
            continue
        distances = np.linalg.norm((inside - inside.mean(axis=0)) / panel.area.scale, axis=1)
        places = inside[np.argsort(distances)]
        title = shorten(decisions[index].title)
        if decisions[index].is_class:  # which a key can name, if its region has no room
            reach = panel.room.half_size(title) * panel.area.scale
            for corner in product((-1, 0, 1), (-1, 1)):
                ends = plane.origin + (places + reach * corner) @ plane.axes.T
                places = places[rule.decide(ends) == index]
        best = panel.room.claim(title, panel.area.to_pixels(places))
        if best is not None:
            panel.labels(places[best], [title], colour=panel.look.muted, group=decisions[index].group)


def grid_across(panel: Panel, columns: int, rows: int, inset: float = 0) -> Floats:
    """(rows, columns, 2) points across the panel, which keep a share `inset` of it from each edge."""
    left, right = panel.area.x
    bottom, top = panel.area.y
    xs = left + (right - left) * np.linspace(inset, 1 - inset, columns)
    ys = bottom + (top - bottom) * np.linspace(inset, 1 - inset, rows)
    grid = np.empty((rows, columns, 2))
    grid[..., 0] = xs
    grid[..., 1] = ys[:, None]
    return grid


def boundary_pen(panel: Panel, rule: Classifier, leading: bool) -> tuple[str, float]:
    """A colour and a width. The `leading` rule is bolder than those overlaid on it."""
    look = panel.look
    if look.rules_in_colour:
        return look.rule_colour(rule.name), 2.8 if leading else 2
    if rule.name == "bayes":
        return look.rule_colour("bayes"), 2.2
    return (look.ink, 2) if leading else (fade(look.ink, 0.7), 1.6)


def draw_boundaries(panel: Panel, rule: Classifier, shapes: Outlines, leading: bool = True) -> None:
    """The lines between `shapes`, in the rule's dashes."""
    colour, width = boundary_pen(panel, rule, leading)
    panel.lines(shapes.boundaries, colour, width, rule.name, name=f"boundary {rule.name}", group="boundary")


def draw_posterior_contours(panel: Panel, rule: Classifier, plane: Plane = FLAT) -> None:
    """A contour of the largest posterior is the boundary of Chow's rule, at the matching cost."""
    count = len(rule.classes)
    for level in _POSTERIOR_LEVELS:
        costs = np.column_stack([1 - np.eye(count), np.full(count, 1 - level)])
        curves = trace_outlines(panel, rule.with_costs(costs), plane, margin=0).boundaries
        panel.lines(curves, fade(panel.look.ink, 0.38), 1)
        # Each level is labelled at its own height, since the contours run close together.
        height = panel.area.y[0] + (level - 0.15) * (panel.area.y[1] - panel.area.y[0])
        labelled = [curve for curve in curves if len(curve) > 2][:_MOST_CONTOUR_LABELS]
        places = [curve[np.abs(curve[:, 1] - height).argmin()] for curve in labelled]
        panel.labels(places, [f"{level:g}"] * len(places), colour=panel.look.muted)


def draw_points(
    panel: Panel, places: Floats, codes: Integers, colours: Sequence[int], size: float | None = None
) -> None:
    """Rows at (n, 2) `places`, whose (n,) `codes` index the classes. `size` defaults to suit the panel."""
    size = size or (5 if panel.area.width > 420 else 4)
    for index, colour in enumerate(colours):
        panel.cloud(places[codes == index], colour, size)
    unlabelled = codes == UNLABELLED
    if unlabelled.any():
        panel.marks(places[unlabelled], fade(panel.look.muted, 0.5), size, name="points", group="rows")


def draw_mistakes(panel: Panel, places: Floats, picture: Picture) -> None:
    """Ring the picture's misclassified rows, if it asks for that. All its rows are at (n, 2) `places`."""
    mistakes = picture.mistakes()
    if mistakes is not None:
        panel.rings(places[mistakes])


def draw_ellipses(
    panel: Panel, problem: Problem, colours: Sequence[int], width: float = 1.8, plane: Plane = FLAT
) -> None:
    """The outline of each cluster's ellipse, or of its ellipsoid's shadow on a plane."""
    clusters = problem.clusters
    shadows = plane.dual.T @ clusters.factors
    if plane is not FLAT:
        turns, lengths, _ = np.linalg.svd(shadows, full_matrices=False)
        shadows = turns * lengths[:, None]
    centres = plane.project(clusters.means)
    for index, own in zip(colours, clusters.members, strict=True):
        curves = [ellipse(centres[k], shadows[k]) for k in own]
        panel.lines(curves, panel.look.colour(index), width, group=index)


def draw_centres(panel: Panel, problem: Problem, places: Floats, colours: Sequence[int]) -> None:
    """Mark each cluster, at (c, 2) `places`, and name each class at its heaviest."""
    clusters = problem.clusters
    for index, own in zip(colours, clusters.members, strict=True):
        _mark(panel, places[own], index)
    _name(panel, places[clusters.heaviest], problem.classes, colours, places)


def draw_overall_means(panel: Panel, problem: Problem, places: Floats, colours: Sequence[int]) -> None:
    """A cross for each class of several clusters. All the classes' means are at (g, 2) `places`."""
    arms = _CROSS * panel.look.scale * panel.area.scale
    for place, index, own in zip(places, colours, problem.clusters.members, strict=True):
        if len(own) > 1:
            panel.lines(place + arms, panel.look.colour(index), 2.6, name="overall mean", group=index)


def draw_moved(panel: Panel, places: Floats, codes: Integers, colours: Sequence[int]) -> None:
    """A diamond around each of (n, 2) `places`, whose (n,) `codes` index the classes."""
    diamond = _DIAMOND * panel.look.scale * panel.area.scale
    for code in np.unique(codes):
        outlines = places[codes == code, None] + diamond
        panel.lines(outlines, panel.look.colour(colours[code]), 1.8, name="moved", group=colours[code])


def draw_means(panel: Panel, means: Floats, names: Sequence[Any], colours: Sequence[int]) -> None:
    """Mark (g, 2) places, and name them unless there are too many."""
    for mean, index in zip(means, colours, strict=True):
        _mark(panel, mean, index)
    _name(panel, means, names, colours, means)


def _mark(panel: Panel, places: Floats, index: int) -> None:
    panel.dots(places, panel.look.colour(index), 12, panel.look.marker(index), name="mean", group=index)


def _name(panel: Panel, means: Floats, names: Sequence[Any], colours: Sequence[int], marks: Floats) -> None:
    """Name (g, 2) places, keeping clear of all the `marks` (n, 2)."""
    if len(names) > TOLD_APART_BY_COLOUR:
        return
    pixels = panel.area.to_pixels(means)
    panel.room.keep_clear(panel.area.to_pixels(marks))
    for mean, pixel, name, index in zip(means, pixels, names, colours, strict=True):
        text = shorten(str(name))
        places = panel.room.around(text, pixel)
        if panel.figure.standalone:  # only a lift stays the same at any zoom
            places = places[(places[:, 0] == pixel[0]) & (places[:, 1] < pixel[1])]
        best = panel.room.claim(text, places)
        # A name that fits nowhere is still given, unless a key can be expected to list it.
        if best is None and (len(names) > ALWAYS_NAMED or not panel.alone):
            continue
        across, down = places[best or 0] - pixel
        if panel.figure.standalone:
            panel.labels(mean, [text], "top center", lift=-down, group=index)
        else:
            panel.labels(mean + panel.area.scale * [across, -down], [text], group=index)


def draw_probe(panel: Panel, point: Floats) -> None:
    """Single out a (2,) place."""
    panel.dots(point, panel.look.accent, 15, "star", name="probe")
