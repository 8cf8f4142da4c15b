"""Outlines in the plane and surfaces in space."""

import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.regions.outlines import outlines
from discrim_core.regions.surfaces import Space
from tests.core.helpers import (
    areas,
    blob,
    close,
    conditional_risks,
    labelled,
    mesh_area,
    random_problem,
    spheres,
    winding,
)

SQUARE, CUBE = np.array([[-5.0, 5]] * 2), np.array([[-5.0, 5]] * 3)


def length(drawn):
    return sum(np.linalg.norm(np.diff(curve, axis=0), axis=1).sum() for curve in drawn.boundaries)


def speck(dimensions, variance):
    """A narrow class inside a wide one, with the centre and radius of the ball in which it wins."""
    centre = np.array([0.37, -1.21, 0.6])[:dimensions]
    radius = np.sqrt(dimensions * np.log(1 / variance) / (1 / variance - 1))
    return spheres([centre, centre], [1, variance]).rule("qda"), centre, radius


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


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize(("count", "general"), [(2, False), (3, False), (3, True), (6, False), (6, True)])
def test_surfaces_lie_where_two_decisions_are_best(name, count, general):
    problem = random_problem(count, count, 3, general)
    surfaces = Space(problem.rule(name), CUBE).surfaces
    assert len(surfaces) >= count - 2 + (count == 2)
    excesses = []
    for pair, mesh in surfaces.items():
        risks = conditional_risks(problem, name, mesh.vertices)
        excesses.extend(risks[:, pair].max(axis=1) / risks.min(axis=1) - 1)
    assert np.quantile(excesses, 0.9) < (1e-4 if name == "lda" and not general else 0.05)


def test_planes_are_flat_and_end_where_three_regions_meet():
    space = Space(spheres([[0, 0, 0], [4, 0, 0], [0, 2, 0]]).rule("lda"), CUBE)
    close([mesh_area(mesh) for mesh in space.surfaces.values()], [60, 70, 10 * np.sqrt(20)], 1e-4)
    close(space.surfaces[0, 1].vertices[:, 0], 2, 1e-5)
    close(sum(map(mesh_area, space.solid(0))), 2 * (42 + 60 + 70), 1e-3)


@pytest.mark.parametrize("variance", [0.3, 1e-3, 1e-6])
def test_a_ball_is_found_however_small(variance):
    rule, centre, radius = speck(3, variance)
    (ball,) = Space(rule, CUBE).solid(1)
    close(np.linalg.norm(ball.vertices - centre, axis=1) / radius, 1, 0.02)
    assert mesh_area(ball) == pytest.approx(4 * np.pi * radius**2, rel=0.05)
    assert not len(ball.rim())


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("general", [False, True])
def test_a_painted_slice_matches_its_outlines(name, general):
    rule, axes = random_problem(2, 4, 3, general).rule(name), np.eye(3)
    parts = Space(rule, CUBE).painted(np.array([-9, -9, 0.5]), 18 * axes[0], 18 * axes[1])
    expected = areas(outlines(rule, SQUARE, 0.5 * axes[2], axes[:, :2]))
    close([mesh_area(parts[k]) if k in parts else 0 for k in expected], list(expected.values()), 0.7)


@pytest.mark.parametrize("name", ["lda", "qda"])
def test_one_region_has_no_surface_and_fills_the_window(name):
    space = Space(random_problem(0, 2, 3).reweighted([0, 1]).rule(name), CUBE)
    assert not space.surfaces
    assert not space.solid(0)
    close(sum(map(mesh_area, space.solid(1))), 600, 1e-4)


@pytest.mark.parametrize("costs", [None, [[0, 1, 1], [1, 0, 0], [1, 0, 0]]])
def test_a_duplicate_class_adds_no_surface(costs):
    surfaces = Space(spheres([[0, 0, 0], [2, 1, 0], [2, 1, 0]], costs=costs).rule("lda"), CUBE).surfaces
    assert list(surfaces) == [(0, 1)]
