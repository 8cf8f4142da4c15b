"""The Fisher page's plots."""

from typing import NamedTuple

import numpy as np

from discrim_core.app.views.fisher.projection import Projection
from discrim_core.app.views.fisher.ranks import AtRank
from discrim_core.base.arrays import Floats
from discrim_core.model import student
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Figure, Panel, packed, under
from discrim_core.plot.line import draw_densities, heights, tops
from discrim_core.plot.plane import (
    draw_boundaries,
    draw_centres,
    draw_ellipses,
    draw_means,
    draw_points,
    draw_regions,
    trace_outlines,
)
from discrim_core.plot.style import Look, fade
from discrim_core.samples.rows import Rows

SNAPS = {"fisher": "Fisher", "means": "Mean difference", "component": "First component"}
# The rule whose dashes each of those directions borrows, on the chart of the ratio.
SNAP_DASHES = {"fisher": "fisher", "means": "qda", "component": "lda"}
_BINS = 36


def window_around(problem: Problem) -> Floats:
    clusters = problem.clusters
    variances = np.diagonal(clusters.covariances, axis1=1, axis2=2)
    reach = 3 * np.sqrt(variances + 0.05 * np.diag(problem.population.pooled))
    return np.column_stack([(clusters.means - reach).min(axis=0), (clusters.means + reach).max(axis=0)])


def draw_direction(panel: Panel, projection: Projection) -> None:
    flat = projection.flat
    study = projection.study
    rule = projection.plane_rule
    look = panel.look
    shapes = trace_outlines(panel, rule, margin=0)
    draw_regions(panel, rule, shapes, study.colours)
    if "points" in study.scenario.view.layers and (rows := study.drawn):
        draw_points(panel, rows.points @ projection.to_plane, rows.codes, study.colours)
    draw_ellipses(panel, flat, study.colours)
    draw_boundaries(panel, rule, shapes)
    reach = 2 * np.ptp(panel.area.window) * projection.direction
    panel.lines([[projection.middle - reach, projection.middle + reach]], look.accent, 3)
    feet = projection.middle + projection.line.means * projection.direction
    for mean, foot, colour in zip(flat.means, feet, study.colours, strict=True):
        panel.lines([[mean, foot]], look.colour(colour), 1.2)
        panel.dots(foot, look.colour(colour))
    draw_centres(panel, flat, flat.clusters.means, study.colours)


def draw_projected(figure: Figure, projection: Projection) -> None:
    """The axes are the same at every angle, so that what changes is the classes."""
    flat = projection.flat
    study = projection.study
    clusters = flat.clusters
    narrowest = 0.01 * np.linalg.eigvalsh(flat.population.pooled)[0]
    extremes = np.sqrt(np.maximum(np.linalg.eigvalsh(clusters.covariances), narrowest))
    reach = np.linalg.norm(clusters.means - projection.middle, axis=1).max() + 2.6 * extremes.max()
    standard_peaks = np.exp([student.log_density(np.zeros(1), df, 1)[0] for df in clusters.df.tolist()])
    top = 1.1 * (flat.priors * (clusters.shares @ (standard_peaks / extremes[:, 0]))).max()
    window = [(-reach, reach), (0, top)]
    panel = Panel(figure, window, ("y − m", ""), heading="The classes along the direction")
    panel.y_axis |= {"showticklabels": False, "showgrid": False}
    if projection.direction[0] < 0:  # keep left and right as they are in the plane
        panel.x_axis["range"] = (reach, -reach)
    if rows := study.drawn:
        scores = (rows.points @ projection.to_plane - projection.middle) @ projection.direction
        for index, colour in enumerate(study.colours):
            own = scores[rows.codes == index]
            counts, edges = np.histogram(own, _BINS, (-reach, reach))
            bars = flat.priors[index] * counts / max(len(own), 1) / (edges[1] - edges[0])
            steps = under(np.repeat(edges, 2)[1:-1], np.repeat(bars, 2))
            panel.lines([steps], fade(panel.look.colour(colour), 0.6), 1)
    draw_densities(panel, projection.line, projection.line_rule, study.colours)


def snap_colour(look: Look, name: str) -> str:
    return look.ink if name == "fisher" else look.muted


def draw_ratio(figure: Figure, projection: Projection) -> Panel:
    """The three directions often lie close together, so a key names them."""
    look = figure.look
    marks = np.array(list(projection.angles.values()))
    angles = np.union1d(np.linspace(0, 180, 181), marks)
    ratios = projection.ratios(angles)
    window = [(0, 180), (0, 1.12 * ratios.max() or 1)]
    panel = Panel(figure, window, ("Angle in degrees", "Ratio"), heading="Fisher's ratio against the angle")
    panel.x_axis["dtick"] = 45
    panel.y_axis["nticks"] = 5
    for name, angle, ratio in zip(projection.angles, marks, projection.ratios(marks), strict=True):
        colour = snap_colour(look, name)
        panel.lines([[(angle, 0), (angle, ratio)]], colour, 1.8, SNAP_DASHES[name], name=name)
        panel.dots([(angle, ratio)], colour, 8)
    panel.lines([np.column_stack([angles, ratios])], look.accent, 2.4)
    yours = (projection.angle, projection.ratio)
    panel.lines([[(projection.angle, 0), yours]], fade(look.accent, 0.5), 1)
    panel.dots([yours], look.accent, 12)
    return panel


def draw_coordinates(figure: Figure, scores: Problem, weighted: bool, rows: Rows | None) -> Panel:
    """`scores` and `rows` are in the first one or two discriminants."""
    colours = range(len(scores.classes))
    rule = scores.rule("fisher", weighted=weighted)
    if scores.means.shape[1] == 1:
        window = [window_around(scores)[0], (0, heights(scores)[1])]
        panel = Panel(figure, window, ("Discriminant 1", "Prior × density"))
        draw_densities(panel, scores, rule, colours)
        draw_centres(panel, scores, np.column_stack([scores.clusters.means, tops(scores)]), colours)
        return panel
    panel = Panel(figure, window_around(scores), ("Discriminant 1", "Discriminant 2"), equal=True)
    shapes = trace_outlines(panel, rule, margin=0)
    draw_regions(panel, rule, shapes, colours)
    if rows:
        draw_points(panel, rows.points, rows.codes, colours)
    draw_boundaries(panel, rule, shapes)
    draw_means(panel, scores.means, scores.classes, colours)
    return panel


def _by_rank(figure: Figure, ranks: int, top: float, titles: tuple[str, str], heading: str) -> Panel:
    panel = Panel(figure, [(0.4, ranks + 0.6), (0, top)], titles, heading=heading)
    panel.x_axis |= {"dtick": 1 + ranks // 16, "showgrid": False}
    panel.y_axis["nticks"] = 6
    return panel


def draw_shares(figure: Figure, shares: Floats) -> None:
    panel = _by_rank(figure, len(shares), 1, ("Discriminant", "Share"), "Share of the separation")
    marker = {"color": figure.look.accent}
    panel.add({"type": "bar", "x0": 1, "dx": 1, "y": packed(shares), "width": 0.6, "marker": marker})


class Curve(NamedTuple):
    name: str
    errors: list[float]  # at each rank
    colour: str
    dashes: str  # the rule whose dashes it borrows, so that it is told apart without colour


def error_curves(found: list[AtRank], integrated: str, look: Look) -> list[Curve]:
    curves = [
        Curve(integrated, [at.risk.error for at in found], look.accent, "qda"),
        Curve("Apparent", [at.apparent.outcome.error for at in found], look.muted, "fisher"),
    ]
    if tested := [at.test.outcome.error for at in found if at.test]:
        curves.append(Curve("Test", tested, look.rule_colour("qda"), "lda"))
    return curves


def draw_errors_by_rank(figure: Figure, curves: list[Curve]) -> None:
    top = 1.15 * max(max(curve.errors) for curve in curves) or 1
    ranks = len(curves[0].errors)
    panel = _by_rank(figure, ranks, top, ("Discriminants used", "Error"), "Error against rank")
    for curve in curves:
        points = np.column_stack([np.arange(1, len(curve.errors) + 1), curve.errors])
        panel.lines([points], curve.colour, 2, curve.dashes)
        panel.dots(points, curve.colour, 8)
