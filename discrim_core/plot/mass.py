"""Shading where a rule's mistakes fall.

The shades are layers of filled contours, since a heat map would double the time that Plotly takes to redraw.
"""

from itertools import pairwise
from typing import TYPE_CHECKING, cast

import numpy as np
from contourpy import FillType, contour_generator

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.classifier import Classifier
from discrim_core.model.gaussian import log_densities, regular_factors
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Panel
from discrim_core.plot.picture import Picture
from discrim_core.plot.plane import FLAT, Plane, grid_across

if TYPE_CHECKING:
    from contourpy._contourpy import FillReturn_ChunkCombinedOffset

LEVELS = (0.06, 0.17, 0.33, 0.53, 0.77)  # of the greatest density, each under a further layer
_CELL = 9  # pixels
_MOVING_CELL = 13
_LIT_CELL = 3  # a lit cell's mass ends sharply, and is never dragged
_MOST_CELLS = 240  # along each side


def _with_a_density(covariances: Floats) -> Integers:
    if regular_factors(covariances) is not None:
        return np.arange(len(covariances))
    return np.flatnonzero([regular_factors(matrix) is not None for matrix in covariances])


def _true_densities(problem: Problem, classes: Integers, points: Floats) -> Floats:
    if not problem.gaussian:
        return np.exp(problem.clusters.log_densities(points.T)[classes])
    factors = np.asarray(np.linalg.cholesky(problem.covariances[classes]), float)
    return np.exp(log_densities(points, problem.means[classes], factors))


def _density(picture: Picture, rule: Classifier, points: Floats, picked: int | None) -> Floats:
    problem = picture.problem
    regular = _with_a_density(problem.covariances)
    if picked is not None and not picture.lit:
        regular = regular[regular == picked]
    if not regular.size:
        return np.zeros(len(points))
    densities = _true_densities(problem, regular, points)
    densities *= picture.counts(regular[:, None], rule.decide(points))
    return np.asarray(problem.priors[regular] @ densities)


def draw_misclassified_mass(panel: Panel, picture: Picture, rule: Classifier, plane: Plane = FLAT) -> None:
    """Shade Σ qᵢfᵢ over the classes that the rule gets wrong at each point. Its volume is the error.

    With a lit cell it is that cell's part alone, in its true class's colour. With a picked class
    it is that class's.
    """
    cell = _MOVING_CELL if picture.moving else _CELL
    if picture.lit:
        cell = _LIT_CELL
    columns, rows = (2 + int(min(side / cell, _MOST_CELLS)) for side in (panel.area.width, panel.area.height))
    grid = grid_across(panel, columns, rows)
    density = _density(picture, rule, plane.origin + grid.reshape(-1, 2) @ plane.axes.T, panel.look.picked)
    heights = (density / (density.max() or 1)).reshape(rows, columns)
    contours = contour_generator(grid[..., 0], grid[..., 1], heights, fill_type=FillType.ChunkCombinedOffset)

    look = panel.look
    colour, opacity = (
        (look.colour(picture.colours[picture.lit[0]]), 0.3) if picture.lit else (look.alarm, 0.095)
    )
    for level in LEVELS:
        (points,), (starts,) = cast("FillReturn_ChunkCombinedOffset", contours.filled(level, 2))
        rings = (
            []
            if points is None or starts is None
            else [points[start:end] for start, end in pairwise(starts.tolist())]
        )
        panel.fill(rings, colour, opacity, name="mass")
