"""Pictures of classes with heavy tails or several clusters."""

import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.plot import line
from discrim_core.plot.contours import density_contours
from discrim_core.plot.picture import default_window
from discrim_core.samples.simulate import simulate
from tests.plot.helpers import pieces_of_trace, points_of, windings


def with_outliers(dimensions, df=None):
    unit = np.eye(dimensions)
    far = np.full(dimensions, 20.0)
    classes = {"A": [(0.9, 0 * far, unit), (0.1, far, 0.2 * unit + 0.15)], "B": [(1, unit[0] * 2, 2 * unit)]}
    return Problem.mixture(classes, df=df)


@pytest.mark.parametrize("df", [None, 3])
def test_contours_enclose_the_probabilities_of_a_gaussians(df):
    problem = with_outliers(2, df)
    points, codes = simulate(problem, [3000, 3000], 0)
    expected = 1 - np.exp(-0.5 * (np.arange(1, 7) / 2) ** 2)
    for index, curves in enumerate(density_contours(problem.clusters, np.zeros(2), np.eye(2))):
        depths = np.abs(windings(curves, points[codes == index]))
        np.testing.assert_allclose([(depths > 5 - k).mean() for k in range(6)], expected, atol=0.03)


def test_the_window_takes_in_a_far_cluster():
    window = default_window(with_outliers(2))
    assert (window[:, 1] > 21).all()
    assert (window[:, 0] > -6).all()


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("df", [None, {"A": 4}])
def test_each_cluster_is_marked_under_the_bayes_rule(df, dimensions):
    problem = with_outliers(dimensions, df)
    figure = problem.plot("bayes")
    marks = np.vstack(
        [points_of(trace) for trace in figure.data if trace.name in ("A", "B") and trace.showlegend]
    )
    np.testing.assert_allclose(marks[:, :dimensions], problem.clusters.means, atol=1e-3)
    assert "Bayes" in figure.layout.title.text


@pytest.mark.parametrize("df", [None, {"A": 4}])
def test_the_drawn_bayes_boundary_is_where_the_posteriors_tie(df):
    problem = with_outliers(2, df)
    (trace,) = problem.plot("bayes").select_traces({"name": "Boundary"})
    points = np.vstack(pieces_of_trace(trace))
    near = points[np.abs(points).max(axis=1) < 8]
    np.testing.assert_allclose(problem.rule("bayes").posterior(near), 0.5, atol=0.03)


def test_marks_on_a_line_sit_on_the_true_density():
    problem = Problem([[0], [3]], [[[1]], [[4]]], df=[3, None])
    expected = [0.5 * 2 / np.pi, 0.5 / np.sqrt(8 * np.pi)]
    np.testing.assert_allclose(line.tops(problem), expected)
    np.testing.assert_allclose(line.peaks(problem), expected)
