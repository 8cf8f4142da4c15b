"""Where a plane meets the contours of each class's true density.

Whatever a class's shape, its contours enclose the same probabilities as a Gaussian's do at `_RADII`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
from contourpy import LineType, contour_generator
from scipy.special import chdtrc

from discrim_core.base.arrays import Floats
from discrim_core.model.clusters import Clusters
from discrim_core.model.gaussian import regular_factors
from discrim_core.model.problem import Problem
from discrim_core.model.student import stretches
from discrim_core.plot.figure import Panel
from discrim_core.plot.plane import FLAT, Plane, ellipse
from discrim_core.risk.pooled import even_points

_RADII = np.array([0.5, 1, 1.5, 2, 2.5, 3])
_LEVEL_POINTS = 512  # of each cluster, to find the levels of a mixture
_GRID_LINES = 72  # in each direction, shared among a class's clusters
_FEWEST_GRID_LINES = 12  # for one cluster
_GRID_REACH = 6.0  # standard deviations


class _Section(NamedTuple):
    """A cluster in a plane: at `centre` + `shape` @ v, its squared distance is |v|² + `off_the_plane`."""

    centre: Floats
    shape: Floats
    off_the_plane: float

    @classmethod
    def of(cls, mean: Floats, factor: Floats, origin: Floats, axes: Floats) -> "_Section":
        offset = np.linalg.solve(factor, mean - origin)
        basis, triangle = np.linalg.qr(np.linalg.solve(factor, axes))
        shape = np.asarray(np.linalg.inv(triangle), float)
        along = basis.T @ offset
        return cls(shape @ along, shape, float(offset @ offset - along @ along))


def draw_density_contours(
    panel: Panel, problem: Problem, colours: Sequence[int], plane: Plane = FLAT
) -> None:
    """Each class's, in its colour."""
    contours = density_contours(problem.clusters, plane.origin, plane.axes)
    for curves, index in zip(contours, colours, strict=True):
        panel.lines(curves, panel.look.colour(index), 0.6, group=index)


def density_contours(clusters: Clusters, origin: Floats, axes: Floats) -> Iterator[list[Floats]]:
    """For each class its curves (n, 2), in the plane x = origin + axes @ u. A singular class has none."""
    for owner, (first, *others) in enumerate(clusters.members):
        if others:
            yield _of_a_mixture(clusters.of_classes([owner]), origin, axes)
        elif (factor := regular_factors(clusters.covariances[first])) is None:
            yield []
        else:
            centre, shape, off_the_plane = _Section.of(clusters.means[first], factor, origin, axes)
            squares = _radii(float(clusters.df[first]), len(origin)) ** 2 - off_the_plane
            yield [ellipse(centre, shape, radius) for radius in np.sqrt(squares[squares > 0])]


def _radii(df: float, dimensions: int) -> Floats:
    return _RADII * stretches(_RADII**2, df, dimensions) if df < np.inf else _RADII


def _of_a_mixture(clusters: Clusters, origin: Floats, axes: Floats) -> list[Floats]:
    """The contours of one class, from a grid that is finest at each cluster and lies along the thinnest."""
    moments = zip(clusters.means, clusters.factors, strict=True)
    sections = [_Section.of(mean, factor, origin, axes) for mean, factor in moments]
    shapes = np.array([section.shape for section in sections])
    turns, lengths, _ = np.linalg.svd(shapes)
    turn = turns[(lengths[:, 0] / lengths[:, 1]).argmax()]
    centres = np.array([section.centre for section in sections]) @ turn
    deviations = np.linalg.norm(turn.T @ shapes, axis=2)
    steps = _grid_steps(max(_GRID_LINES // len(sections), _FEWEST_GRID_LINES), float(clusters.df[0]))
    xs, ys = (np.unique(centres[:, k, None] + deviations[:, k, None] * steps) for k in range(2))
    towards = axes @ turn
    columns = origin[:, None, None] + towards[:, :1, None] * xs + towards[:, 1:, None] * ys[:, None]
    heights = clusters.log_densities(columns.reshape(len(origin), -1)).reshape(len(ys), len(xs))
    generator = contour_generator(xs, ys, heights, line_type=LineType.Separate)
    levels = _levels(clusters).tolist()
    return [curve @ turn.T for level in levels for curve in cast(list[Floats], generator.lines(level))]


@lru_cache(maxsize=16)
def _grid_steps(count: int, df: float) -> Floats:
    """In standard deviations from a cluster's centre."""
    steps = np.sinh(np.linspace(-1, 1, count) * np.arcsinh(_GRID_REACH))
    return steps * stretches(steps**2, df, 2) if df < np.inf else steps


def _levels(clusters: Clusters) -> Floats:
    """The log densities of one class that have the wanted probabilities below them."""
    count, dimensions = clusters.means.shape
    standard = even_points(_LEVEL_POINTS, dimensions)
    columns = np.hstack([clusters.place(index, standard).T for index in range(count)])
    (heights,) = clusters.log_densities(columns)
    order = np.argsort(heights)
    masses = np.repeat(clusters.weights / _LEVEL_POINTS, _LEVEL_POINTS)[order]
    return np.interp(chdtrc(dimensions, _RADII**2), np.cumsum(masses) - masses / 2, heights[order])
