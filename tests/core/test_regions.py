"""Outlines in the plane."""

import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.kernels.landmarks import Search
from discrim_core.regions.outlines import outlines
from tests.core.helpers import (
    areas,
    blob,
    close,
    conditional_risks,
    labelled,
    random_problem,
    spheres,
    winding,
)
from tests.core.shapes import points_from, speck, thin_problem, window_around

SQUARE = np.array([[-5.0, 5]] * 2)


def length(drawn):
    return sum(np.linalg.norm(np.diff(curve, axis=0), axis=1).sum() for curve in drawn.boundaries)


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("general", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4, 7, 30])
def test_rings_tile_the_window_with_the_right_decisions(name, general, count):
    problem = random_problem(count, count, 2, general)
    drawn, points = outlines(problem.rule(name), SQUARE), np.random.RandomState(0).uniform(-5, 5, (500, 2))
    close(sum(areas(drawn).values()), 100, 1e-3)
    expected = conditional_risks(problem, name, points).argmin(axis=1)
    covered = np.array([winding(drawn.rings(k), points) for k in range(count)])
    assert (covered != np.eye(count)[:, expected]).any(axis=0).sum() <= 1
    assert (problem.rule(name).decide(points) == expected).all()
    least = np.sort(conditional_risks(problem, name, np.vstack(drawn.boundaries)), axis=1)
    close(least[:, 0], least[:, 1], 1e-6)


def test_three_rays_are_drawn_once():
    drawn = outlines(Problem.fit(*labelled(blob(0, 0), blob(4, 0), blob(0, 2))).rule("lda"), SQUARE)
    assert len(drawn.boundaries) == 3
    assert all(np.abs(curve - [2, 1]).sum(axis=1).min() < 1e-6 for curve in drawn.boundaries)
    close(length(drawn), 7 + 6 + np.sqrt(20), 1e-5)
    close(list(areas(drawn).values()), [42, 26, 32], 1e-5)


def test_eleven_strips():
    rule = Problem.fit(*labelled(*(blob(4 * i, 0) for i in range(11)))).rule("lda")
    drawn = outlines(rule, np.array([[-2.0, 42], [-1, 1]]))
    close(list(areas(drawn).values()), [8] * 11, 1e-5)
    assert len(drawn.boundaries) == 10


def test_crossing_boundaries():
    drawn = outlines(Problem(np.zeros((2, 2)), [np.diag([1, 4]), np.diag([4, 1])]).rule("qda"), SQUARE)
    close([*areas(drawn).values(), length(drawn)], [50, 50, 20 * np.sqrt(2)], 1e-3)


@pytest.mark.parametrize("variance", [0.1, 1e-4, 1e-8])
def test_an_island_is_found_however_small(variance):
    rule, centre, radius = speck(2, variance)
    drawn = outlines(rule, SQUARE)
    assert areas(drawn)[1] == pytest.approx(np.pi * radius**2, rel=0.05)
    close(np.linalg.norm(np.vstack(drawn.boundaries) - centre, axis=1) / radius, 1, 1e-4)
    assert len(drawn.rings(0)) == 2


@pytest.mark.parametrize("half", [1e-3, 1e-8])
def test_deep_zoom(half):
    rule, centre, radius = speck(2, 0.1)
    drawn = outlines(rule, (centre + radius * np.array([0.6, 0.8]))[:, None] + [-half, half])
    close(np.array(list(areas(drawn).values())) / half**2, [2, 2], 0.01)


@pytest.mark.parametrize("name", ["lda", "qda"])
def test_three_decisions_that_all_but_tie_leave_few_curves(name):
    """At a cost of ½, not deciding ties with two classes all along their boundary."""
    costs = np.column_stack([1 - np.eye(3), np.full(3, 0.5)])
    drawn = outlines(spheres([[-2, 0], [2, 1], [0, 4]], [0.3, 0.5, 0.4], costs=costs).rule(name), SQUARE)
    close(sum(areas(drawn).values()), 100, 1e-2)
    assert len(drawn.curves) < 150


def test_a_slice_can_miss_a_class():
    first = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    rows, labels = labelled(*(first + shift for shift in np.array([[0, 0, 0], [4, 0, 0], [2, 0, 10]])))
    rule = Problem.fit(rows, labels).rule("lda")
    assert outlines(rule, SQUARE, np.array([0, 0, 10 / 3]), np.eye(3, 2)).decisions == [0, 1]
    assert (rule.predict(rows) == labels).all()


def assert_true(problem, name, fine):
    """The rings agree with the rule, both among the classes and all over the window."""
    rule = problem.rule(name)
    window = window_around(problem)
    drawn = outlines(rule, window, fine=fine)
    options = problem.costs.shape[1]
    for points in (points_from(problem, window, 600), np.random.RandomState(0).uniform(*window.T, (300, 2))):
        covered = np.array([winding(drawn.rings(k), points) for k in range(options)])
        agreement = (covered == np.eye(options)[:, rule.decide(points)]).all(axis=0).mean()
        assert agreement >= (0.99 if fine else 0.95)


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("name", ["lda", "qda", "fisher"])
@pytest.mark.parametrize(
    ("count", "costs"),
    [(2, "plain"), (3, "reject"), (5, "general"), (12, "reject"), (12, "general"), (30, "plain")],
)
def test_thin_classes_lie_in_their_rings(count, costs, name, fine):
    assert_true(thin_problem(count, count, 2, 0.9999, costs, [1e-6, 1e5]), name, fine)


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_far_class_crowds_the_landmarks_and_none_is_lost(seed, fine):
    near = random_problem(seed, 12, 2, general=True)
    means = near.means + 700 * np.eye(12)[:, :1]
    assert_true(Problem(means, near.covariances, near.priors, near.costs), "qda", fine)


def test_a_full_list_of_landmarks_grows(monkeypatch):
    rule = random_problem(0, 7, 2, general=True).rule("qda")
    expected = areas(outlines(rule, SQUARE))
    allocate = Search.allocate
    monkeypatch.setattr(Search, "allocate", lambda landmarks=4: allocate(landmarks))
    assert areas(outlines(rule, SQUARE)) == expected
