"""Risks and regions from decisions alone, checked on rules whose exact ones are known."""

import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.regions.meshes import Mesh
from discrim_core.regions.outlines import intervals, outlines
from discrim_core.regions.traced import ProbedSpace, space_of
from discrim_core.risk.sampled import ROUGH, sampled_risk
from discrim_core.risk.sampled_score import SampledScore
from discrim_core.risk.tradeoffs import Score
from discrim_core.rivals.fitting import fit_rival
from discrim_core.rivals.foreign import as_classifier
from discrim_core.samples.simulate import simulate
from tests.core.helpers import areas, close, mesh_area, random_problem, spheres, winding


class Opaque:
    def __init__(self, rule):
        self.predict = rule.predict


def both(seed, count, dimensions):
    """QDA with a reject option, and the same known only by its predictions."""
    problem = random_problem(seed, count, dimensions)
    problem = problem.reweighted(costs=np.column_stack([problem.costs, np.full(count, 0.3)]))
    rule = problem.rule("qda")
    return problem, rule, as_classifier(Opaque(rule), problem)


def box(dimensions):
    return np.array([[-4.0, 5], [-3, 3.5], [-5, 4]])[:dimensions]


def volume(faces):
    return sum(np.linalg.det(face.vertices[face.triangles]).sum() for face in faces) / 6


@pytest.mark.parametrize("points", [ROUGH, 2**16])
@pytest.mark.parametrize("seed", range(9))
def test_sampled_tolerances_hold(seed, points):
    problem, rule, opaque = both(seed, 2 + seed // 3, 1 + seed % 3)
    exact = problem.risk(rule)
    sampled = sampled_risk(problem, opaque, points=points)
    close(sampled.confusion, exact.confusion, sampled.tolerance)
    assert abs(sampled.error - exact.error) < sampled.error_tolerance < 250 / points
    assert abs(sampled.expected_cost - exact.expected_cost) < sampled.cost_tolerance
    assert abs(sampled.undecided - exact.undecided) < sampled.undecided_tolerance


def test_a_mixtures_row_is_the_weighted_sum_of_its_clusters():
    truth = Problem.mixture({"A": [(0.9, [0], [[1]]), (0.1, [40], [[1]])], "B": [(1, [2], [[1]])]})
    risk = sampled_risk(truth, spheres([[0], [2]]).rule("lda"))
    close(risk.confusion[:, 1], [0.9 * 0.158655 + 0.1, 0.841345], risk.tolerance)


def test_an_error_too_rare_to_be_met_is_within_the_tolerance():
    problem = spheres([[0, 0], [9, 0]])
    risk = sampled_risk(problem, problem.rule("lda"), points=ROUGH)
    assert risk.error == 0 and risk.error_tolerance > problem.risk(problem.rule("lda")).error


def test_a_tolerance_that_is_asked_for_is_met():
    problem, _, opaque = both(0, 2, 1)
    assert problem.risk(opaque, 1e-4).tolerance <= 1e-4


def test_a_sampled_score_is_near_the_exact_one():
    problem = random_problem(1, 2, 2)
    rule = problem.rule("qda")
    exact = Score.of(problem, rule)
    sampled = SampledScore.of(problem, rule)
    thresholds = np.linspace(-3, 3, 9)
    close(sampled.errors(thresholds), exact.errors(thresholds), 0.003)
    close(sampled.auc, exact.auc, 0.001)
    close(-np.trapezoid(*sampled.roc.T[::-1]), exact.auc, 0.001)
    close(*exact.errors(np.array([sampled.minimax(problem.costs)]))[0], 0.005)
    for held in (0, 1):
        close(exact.errors(np.array([sampled.neyman_pearson(0.1, held)]))[0, held], 0.1, 0.003)


def test_the_steps_of_a_neighbours_roc_are_its_decisions():
    problem = spheres([[0, 0], [1, 1]])
    rival = fit_rival("neighbours", problem, *simulate(problem, [40, 40], 0), k=4)
    score = SampledScore.of(problem, rival, ROUGH)
    assert len(score.roc) == 4 + 2
    close(score.confusion(0), sampled_risk(problem, rival, points=ROUGH).confusion)
    assert score.confusion(score.neyman_pearson(0.2, 0))[0, 1] <= 0.2


def test_intervals():
    _, rule, opaque = both(2, 3, 1)
    edges, decisions = intervals(opaque, -5, 5)
    close(edges, intervals(rule, -5, 5)[0], 1e-5)
    assert decisions.tolist() == intervals(rule, -5, 5)[1].tolist()


@pytest.mark.parametrize(("fine", "within"), [(False, 0.05), (True, 0.02)])
@pytest.mark.parametrize("seed", range(3))
def test_outlines_in_a_slanted_plane(seed, fine, within):
    _, rule, opaque = both(seed, 4, 3)
    plane = box(2), np.array([0.1, 0.2, 0.3]), np.array([[1, 0], [0.5, 1], [0, -0.5]])
    assert areas(outlines(opaque, *plane, fine=fine)) == pytest.approx(
        areas(outlines(rule, *plane)), abs=within
    )


def test_every_row_is_in_its_own_region_when_k_is_1():
    problem = spheres([[0, 0], [2, 0], [1, 2]])
    X, y = simulate(problem, [60] * 3, 0)
    drawn = outlines(fit_rival("neighbours", problem, X, y, k=1), np.array([[-5.0, 7], [-5, 7]]))
    turns = np.array([winding(drawn.rings(decision), X) for decision in range(3)]).round()
    assert (np.eye(3)[y] == turns.T).all()
    close(sum(areas(drawn).values()), 144)


def test_a_sliver_that_holds_a_row_is_drawn_however_thin():
    problem = spheres([[0, 0, 0], [1, 0, 0]])
    row = np.array([0.31, 0.12, -0.23])
    X = row + np.vstack([np.zeros(3), 0.05 * np.eye(3), -0.05 * np.eye(3)])
    rival = fit_rival("neighbours", problem, X, np.array([1] + [0] * 6), k=1)
    (sliver,) = space_of(rival, box(3)).solid(1)
    assert (sliver.vertices.min(axis=0) < row).all() and (row < sliver.vertices.max(axis=0)).all()
    assert 0 < volume([Mesh(sliver.vertices - row, sliver.triangles)]) < 0.05**3
    section = outlines(rival, box(2), row * [0, 0, 1], np.eye(3)[:, :2])
    close(winding(section.rings(1), row[None, :2]), 1)


def test_probed_boundaries_are_trimmed_to_the_clusters():
    unit = np.eye(3) / 9
    truth = Problem.mixture({0: [(1, [0, 0, -3], unit), (1, [0, 0, 3], unit)], 1: [(1, [3, 0, 0], unit)]})
    rule = spheres([[-1, 0, 0], [1, 0, 0]]).rule("lda")
    (discs,) = space_of(as_classifier(Opaque(rule), truth), box(3)).near(truth, 2).values()
    assert mesh_area(discs) == pytest.approx(2 * np.pi * (2 / 3) ** 2, rel=0.05)


def test_a_window_with_one_region():
    _, _, opaque = both(0, 2, 2)
    drawn = outlines(opaque, np.array([[50, 51.0], [50, 52]]))
    assert not drawn.boundaries and list(areas(drawn).values()) == pytest.approx([2])


def test_solids_walls_and_sheets_match_the_exact_ones():
    problem = random_problem(3, 4, 3)
    rule = problem.rule("qda")
    opaque = as_classifier(Opaque(rule), problem)
    probed = space_of(opaque, box(3))
    exact = space_of(rule, box(3))
    assert isinstance(probed, ProbedSpace) and not isinstance(exact, ProbedSpace)
    for decision in range(4):
        close(
            volume(probed.solid(decision)),
            volume(exact.solid(decision)),
            0.01 * np.ptp(box(3), axis=1).prod(),
        )
    slant = np.array([-9.0, -9, -2]), np.array([18.0, 0, 3]), np.array([0, 18.0, 1])
    sheet = Mesh.polygon(np.array([[-3.0, -3, 0], [3, -3, 0], [3, 3, 0], [-3, 3, 0]]))

    def sizes(meshes):
        return {key: mesh_area(mesh) for key, mesh in meshes.items() if mesh_area(mesh) > 2}

    assert sizes(probed.wall(1, 0)) == pytest.approx(sizes(exact.wall(1, 0)), abs=0.8)
    assert sizes(probed.painted(*slant)) == pytest.approx(sizes(exact.painted(*slant)), abs=0.3)
    assert sizes(probed.near(problem, 2)) == pytest.approx(sizes(exact.near(problem, 2)), rel=0.15)
    close(sum(map(mesh_area, probed.parts(sheet).values())), 36)
