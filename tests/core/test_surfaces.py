"""Regions in space: true at any correlation, closed, and light enough for a browser."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.datasets import load_iris

from discrim_core import Problem
from discrim_core.regions import cutting, grid
from discrim_core.regions.meshes import Mesh
from discrim_core.regions.outlines import outlines
from discrim_core.regions.surfaces import Space
from tests.core.helpers import areas, close, conditional_risks, mesh_area, random_problem, spheres
from tests.core.shapes import agreement_in_space, points_from, speck, thin_problem, window_around

CUBE = np.array([[-5.0, 5]] * 3)
UNITS = [1e-6, 1, 1e5]


def volume(meshes):
    return sum(np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6 for mesh in meshes)


def assert_true(problem, name, fine, points=None):
    rule = problem.rule(name)
    window = window_around(problem)
    points = points_from(problem, window, 1000) if points is None else points
    assert agreement_in_space(Space(rule, window, fine), rule, points) >= (0.99 if fine else 0.95)


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("costs", ["plain", "reject", "general"])
@pytest.mark.parametrize(("count", "correlation"), [(2, 0.9999), (3, 0.99), (3, 0.9999), (5, 0.999)])
def test_thin_classes_lie_in_their_solids(count, correlation, costs, fine):
    assert_true(thin_problem(count, count, 3, correlation, costs, UNITS), "qda", fine)


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("costs", ["plain", "general"])
@pytest.mark.parametrize("name", ["lda", "fisher"])
def test_linear_rules_are_true_when_every_class_is_thin(name, costs, fine):
    model = thin_problem(0, 4, 3, 0.9999, costs, UNITS)
    means = model.means[0] + np.random.RandomState(0).normal(size=(4, 3)) @ model.population.factors[0].T
    assert_true(Problem(means, model.covariances[[0] * 4], model.priors, model.costs), name, fine)


@pytest.mark.slow
@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize(
    ("count", "correlation", "costs"),
    [
        (12, 0, "general"),
        (12, 0, "reject"),
        (12, 0.99, "reject"),
        (12, 0.9999, "plain"),
        (12, 0.9999, "general"),
        (30, 0, "plain"),
        (30, 0, "general"),
    ],
)
def test_many_classes_lie_in_their_solids(count, correlation, costs, fine):
    assert_true(thin_problem(3, count, 3, correlation, costs), "qda", fine)


@pytest.mark.slow
@pytest.mark.parametrize("costs", ["reject", "general"])
@pytest.mark.parametrize(("seed", "count", "correlation"), [(0, 8, 0.9999), (8, 12, 0.9), (9, 12, 0.9999)])
def test_thin_classes_that_cross_are_true_in_a_drag(seed, count, correlation, costs):
    assert_true(thin_problem(seed, count, 3, correlation, costs, UNITS), "qda", fine=False)


@pytest.mark.slow
@pytest.mark.parametrize(("count", "correlation", "costs"), [(8, 0.9999, "reject"), (12, 0.9, "general")])
def test_thin_classes_that_cross_are_true_at_rest(count, correlation, costs):
    assert_true(thin_problem(8, count, 3, correlation, costs, UNITS), "qda", fine=True)


def test_each_point_lies_in_its_home_tetrahedron():
    points = np.random.RandomState(0).uniform(-1, 1, (500, 3))
    nodes, tetrahedra = grid.tetrahedra()
    corners = nodes[tetrahedra[grid.homes(points)]]
    edges = (corners[:, 1:] - corners[:, :1]).swapaxes(1, 2)
    shares = np.linalg.solve(edges, (points - corners[:, 0])[:, :, None])
    assert shares.min() >= 0
    assert shares.sum(axis=1).max() <= 1


@pytest.mark.parametrize("fine", [False, True])
def test_iris_rows_lie_in_their_solids(fine):
    rows, labels = load_iris(return_X_y=True)
    assert_true(Problem.fit(rows[:, :3], labels), "qda", fine, rows[:, :3] + 1e-6)


@pytest.mark.parametrize("fine", [False, True])
def test_seed_rows_lie_in_their_solids(fine, real_files):
    table = np.loadtxt(real_files / "seeds_dataset.txt")
    assert_true(Problem.fit(table[:, :3], table[:, 7]), "qda", fine, table[:, :3])


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize(("count", "correlation", "costs"), [(3, 0.9999, "reject"), (6, 0.9, "general")])
def test_solids_are_closed_and_fill_the_window(count, correlation, costs, fine):
    problem = thin_problem(1, count, 3, correlation, costs)
    space = Space(problem.rule("qda"), 100 + CUBE, fine)
    solids = [space.solid(decision) for decision in range(problem.costs.shape[1])]
    close(sum(map(volume, solids)), 1000, 1e-5)
    for solid in map(Mesh.joined, solids):
        edges = solid.vertices[solid.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)]
        assert Counter(map(bytes, edges)) == Counter(edge[::-1].tobytes() for edge in edges)


@pytest.mark.parametrize(("count", "fine", "most"), [(3, False, 1500), (3, True, 6000), (12, False, 8000)])
def test_triangles_are_few(count, fine, most):
    space = Space(random_problem(1, count, 3, True).rule("qda"), CUBE, fine)
    assert sum(len(mesh.triangles) for mesh in space.surfaces.values()) <= most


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
    assert np.quantile(excesses, 0.95) < 1e-4


def test_planes_are_flat_and_end_where_three_regions_meet():
    space = Space(spheres([[0, 0, 0], [4, 0, 0], [0, 2, 0]]).rule("lda"), CUBE)
    close([mesh_area(mesh) for mesh in space.surfaces.values()], [60, 70, 10 * np.sqrt(20)], 1e-4)
    close(space.surfaces[0, 1].vertices[:, 0], 2, 1e-5)
    close(sum(map(mesh_area, space.solid(0))), 2 * (42 + 60 + 70), 1e-3)
    close([mesh_area(mesh) for mesh in space.wall(2, 0).values()], [42, 26, 32], 1e-4)


def test_eight_regions_meet_at_one_point():
    space = Space(spheres(2 * np.array(list(np.ndindex(2, 2, 2))) - 1).rule("lda"), CUBE)
    close([volume(space.solid(k)) for k in range(8)], 125, 0.01)


def test_crossing_boundaries():
    space = Space(Problem(np.zeros((2, 3)), [np.diag([1, 4, 1]), np.diag([4, 1, 1])]).rule("qda"), CUBE)
    close([volume(space.solid(k)) for k in range(2)], 500, 1)


@pytest.mark.parametrize("variance", [0.3, 1e-3, 1e-6])
def test_a_ball_is_found_however_small(variance):
    rule, centre, radius = speck(3, variance)
    (ball,) = Space(rule, CUBE).solid(1)
    close(np.linalg.norm(ball.vertices - centre, axis=1) / radius, 1, 1e-4)
    assert volume([Mesh(ball.vertices - centre, ball.triangles)]) == pytest.approx(
        4.189 * radius**3, rel=0.05
    )
    assert not len(ball.rim())


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("general", [False, True])
def test_a_painted_slice_matches_its_outlines(name, general):
    rule = random_problem(2, 4, 3, general).rule(name)
    axes = np.eye(3)
    parts = Space(rule, CUBE).painted(np.array([-9, -9, 0.5]), 18 * axes[0], 18 * axes[1])
    expected = areas(outlines(rule, CUBE[:2], 0.5 * axes[2], axes[:, :2]))
    close([mesh_area(parts[k]) if k in parts else 0 for k in expected], list(expected.values()), 0.1)


def test_a_slice_outside_the_window_is_empty():
    space = Space(random_problem(2, 4, 3).rule("qda"), CUBE)
    assert not space.painted(np.array([0, 0, 6.0]), *np.eye(3)[:2])


def test_the_parts_of_a_mesh_cover_it_with_the_right_decisions():
    rule = thin_problem(0, 3, 3, 0.999, "general").rule("qda")
    directions = np.random.RandomState(0).normal(size=(300, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    ball = Mesh(100 + 3 * directions, ConvexHull(directions).simplices)
    parts = Space(rule, 100 + CUBE).parts(ball)
    assert sum(map(mesh_area, parts.values())) == pytest.approx(mesh_area(ball), rel=1e-3)
    for decision, part in parts.items():
        right = rule.decide(part.vertices[part.triangles].mean(axis=1)) == decision
        assert mesh_area(Mesh(part.vertices, part.triangles[right])) > 0.9 * mesh_area(part)


@pytest.mark.parametrize("thinness", [1, 0.01])
def test_a_plane_is_trimmed_to_the_ellipse_within_reach(thinness):
    problem = Problem([[-1, 0.3, 0.2], [1, 0.3, 0.2]], [np.diag([1, 1, thinness**2])] * 2)
    (disc,) = Space(problem.rule("lda"), CUBE).near(problem, 3).values()
    assert mesh_area(disc) == pytest.approx(8 * np.pi * thinness, rel=0.06)
    assert len(disc.rim()) == 1


@pytest.mark.parametrize("name", ["lda", "qda"])
def test_one_region_has_no_surface_and_fills_the_window(name):
    problem = random_problem(0, 2, 3).reweighted([0, 1])
    space = Space(problem.rule(name), CUBE)
    assert not space.surfaces
    assert not space.near(problem, 3)
    assert not space.solid(0)
    close(sum(map(mesh_area, space.solid(1))), 600, 1e-4)


@pytest.mark.parametrize("costs", [None, [[0, 1, 1], [1, 0, 0], [1, 0, 0]]])
def test_a_duplicate_class_adds_no_surface(costs):
    surfaces = Space(spheres([[0, 0, 0], [2, 1, 0], [2, 1, 0]], costs=costs).rule("lda"), CUBE).surfaces
    assert list(surfaces) == [(0, 1)]


def test_tables_that_start_small_grow(monkeypatch):
    rule = random_problem(0, 8, 3, True).rule("qda")
    expected = Space(rule, CUBE, fine=False).surfaces
    monkeypatch.setattr(cutting, "_ROWS_A_SIMPLEX", {})
    for pair, mesh in Space(rule, CUBE, fine=False).surfaces.items():
        close(mesh.vertices, expected[pair].vertices)
