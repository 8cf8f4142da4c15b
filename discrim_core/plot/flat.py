"""The whole picture of one or two variables."""

import numpy as np

from discrim_core.plot import line, plane
from discrim_core.plot.contours import draw_density_contours
from discrim_core.plot.figure import Box, Cell, Figure, Panel
from discrim_core.plot.mass import draw_misclassified_mass
from discrim_core.plot.picture import Picture
from discrim_core.plot.style import TOLD_APART_BY_COLOUR


def draw_flat(
    figure: Figure,
    picture: Picture,
    box: Box | Cell | None = None,
    heading: str = "",
    heights: tuple[float, float] | None = None,
) -> Panel:
    """Draw a picture of one or two variables on a new panel, and return that.

    The panel fills `box`, by default the whole figure, under `heading`. With one variable `heights` is
    the vertical range, which otherwise fits the densities.
    """
    if len(picture.axis_names) == 1:
        window = [picture.window[0], line.heights(picture.problem) if heights is None else heights]
        panel = Panel(
            figure, np.array(window), (picture.axis_names[0], "Prior × density"), box, heading=heading
        )
        _draw_on_line(panel, picture)
    else:
        panel = Panel(figure, picture.window, picture.axis_names, box, picture.equal_scales, heading)
        draw_on_plane(panel, picture, plane.FLAT, picture.margin)
    return panel


def _draw_on_line(panel: Panel, picture: Picture) -> None:
    problem = picture.problem
    colours = picture.colours
    panel.y_axis |= {"fixedrange": True, "showticklabels": False, "showgrid": False}
    line.draw_densities(panel, problem, picture.rule, colours, picture.margin, picture.lit)
    for other in picture.overlaid:
        line.draw_overlaid(panel, other, colours)
    if picture.beliefs is not None and "posterior" in picture.layers:
        line.draw_posteriors(panel, picture.beliefs, colours)
    if (rows := picture.shown_rows) is not None:
        places = line.rug(panel, rows, len(colours))
        plane.draw_points(panel, places, rows.codes, colours, size=5)
        plane.draw_mistakes(panel, places, picture)
    if picture.moved is not None:
        plane.draw_moved(panel, line.rug(panel, picture.moved, len(colours)), picture.moved.codes, colours)
    if picture.overall_means:
        heights = [line.weighted_density(problem, owner, mean) for owner, mean in enumerate(problem.means)]
        plane.draw_overall_means(panel, problem, np.column_stack([problem.means, heights]), colours)
    plane.draw_centres(panel, problem, np.column_stack([problem.clusters.means, line.tops(problem)]), colours)
    if picture.probe is not None:
        panel.upright(picture.probe[0], panel.look.accent, 1)
        plane.draw_probe(panel, np.array([picture.probe[0], 0]))


def draw_on_plane(panel: Panel, picture: Picture, sheet: plane.Plane, margin: float) -> None:
    """Regions, contours and shading are those in the sheet. Points and ellipses are projected onto it."""
    problem = picture.problem
    rule = picture.rule
    colours = picture.colours
    if rule is not None:
        shapes = plane.trace_outlines(panel, rule, sheet, margin)
        if len(colours) > TOLD_APART_BY_COLOUR:  # the regions are named
            panel.room.keep_clear(panel.area.to_pixels(sheet.project(problem.clusters.means)))
        plane.draw_regions(panel, rule, shapes, colours, sheet)
        if picture.lit or "shading" in picture.layers:
            draw_misclassified_mass(panel, picture, rule, sheet)
    if picture.beliefs is not None and "posterior" in picture.layers:
        plane.draw_posterior_contours(panel, picture.beliefs, sheet)
    if "density" in picture.layers:
        draw_density_contours(panel, problem, colours, sheet)
    if (rows := picture.shown_rows) is not None:
        places = sheet.project(rows.points)
        plane.draw_points(panel, places, rows.codes, colours)
        plane.draw_mistakes(panel, places, picture)
    if "ellipses" in picture.layers:
        plane.draw_ellipses(panel, problem, colours, plane=sheet)
    for other in picture.overlaid:
        plane.draw_boundaries(
            panel, other, plane.trace_outlines(panel, other, sheet, margin=0), leading=False
        )
    if rule is not None:
        plane.draw_boundaries(panel, rule, shapes)
    if picture.moved is not None:
        plane.draw_moved(panel, sheet.project(picture.moved.points), picture.moved.codes, colours)
    if picture.overall_means:
        plane.draw_overall_means(panel, problem, sheet.project(problem.means), colours)
    plane.draw_centres(panel, problem, sheet.project(problem.clusters.means), colours)
    if picture.probe is not None:
        plane.draw_probe(panel, sheet.project(picture.probe))
