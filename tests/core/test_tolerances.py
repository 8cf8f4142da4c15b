"""Tolerances cover the real error, and keep the promise of the README."""

import numba
import numpy as np
import pytest
from scipy.stats import chi2, norm, ortho_group

from discrim_core import Problem
from discrim_core.kernels.lines import MAX_SEGMENTS, Line, _switch
from discrim_core.risk.assessment import Counting, standard_frames
from discrim_core.risk.integrals import Integrator, Method
from discrim_core.risk.rough import rough_risk
from tests.core.helpers import close, conditional_risks, counted_confusion, random_problem, spheres

PROMISED = {(2, False): 1e-9, (2, True): 1e-6, (3, False): 1e-5, (3, True): 1e-4}


def thin_problem(seed, count, dimensions, general):
    """About half of the classes are needles or pancakes, with correlations from 0.99 to 0.9999."""
    problem = random_problem(seed, count, dimensions, general)
    random = np.random.RandomState(seed)
    covariances = problem.covariances.copy()
    for i in range(0, count, 2):
        variances = random.uniform(1, 3, dimensions)
        variances[: random.randint(1, dimensions)] *= 0.5 * 10.0 ** -random.randint(2, 5)
        axes = ortho_group.rvs(dimensions, random_state=random)
        covariances[i] = axes * variances @ axes.T
    return Problem(problem.means, covariances, problem.priors, problem.costs)


def from_another_angle(problem, name, tolerance):
    """The risk with no node or lattice point in common, since every class is whitened differently."""
    dimensions = problem.means.shape[1]
    change = np.random.RandomState(1).normal(size=(dimensions, dimensions)) + 2 * np.eye(dimensions)
    covariances = change @ problem.covariances @ change.T
    other = Problem(problem.means @ change.T, covariances, problem.priors, problem.costs)
    return other.risk(other.rule(name), tolerance)


def agree(risk, reference):
    close(risk.confusion, reference.confusion, risk.tolerance + reference.tolerance)
    close(risk.error, reference.error, risk.error_tolerance + reference.error_tolerance)
    close(risk.expected_cost, reference.expected_cost, risk.cost_tolerance + reference.cost_tolerance)


@pytest.mark.parametrize("make", [random_problem, thin_problem])
@pytest.mark.parametrize(
    ("count", "dimensions", "general", "name"),
    [
        (12, 2, False, "qda"),
        (30, 2, False, "lda"),
        (6, 2, True, "qda"),
        (3, 3, False, "qda"),
        (6, 3, False, "lda"),
        (5, 3, False, "qda"),
        (3, 3, True, "qda"),
    ],
)
def test_the_promise_is_kept(make, count, dimensions, general, name):
    problem = make(count, count, dimensions, general)
    risk = problem.risk(problem.rule(name))
    assert risk.tolerance <= PROMISED[dimensions, general]
    agree(risk, from_another_angle(problem, name, risk.tolerance / 10))


def test_a_dent_that_a_needle_makes_in_a_boundary_is_seen():
    problem = thin_problem(102, 12, 2, general=True)
    rule = problem.rule("qda")
    quadrics = rule.contenders(standard_frames(problem.population, rule)[0])
    usual, finer = (Integrator(rule.choice, tolerance).masses(quadrics) for tolerance in (1e-6, 1e-8))
    close(usual.values, finer.values, 1e-7)


@pytest.mark.parametrize("make", [random_problem, thin_problem])
@pytest.mark.parametrize("seed", range(5))
def test_landmarks_by_algebra_and_by_quadtree_agree(make, seed):
    """A decision that is never worth its cost changes no region, but takes the path of general costs."""
    problem = make(seed, 5, 2, general=False)
    risk = problem.risk(problem.rule("qda"))
    dear = problem.reweighted(costs=np.column_stack([problem.costs, np.full(5, 2)]))
    assert dear.rule("qda").choice.general
    reference = dear.risk(dear.rule("qda"), 1e-9)
    close(risk.confusion, reference.confusion[:, :5], risk.tolerance + reference.tolerance)


@pytest.mark.parametrize("make", [random_problem, thin_problem])
@pytest.mark.parametrize(("count", "dimensions", "general"), [(8, 2, True), (30, 2, False), (8, 3, False)])
def test_counts_agree_with_quadrature(make, count, dimensions, general):
    problem = make(1, count, dimensions, general)
    rule = problem.rule("qda")
    reference = problem.risk(rule, 1e-5)
    assert reference.method is Method.QUADRATURE
    counting = Counting(problem.population, problem.priors, problem.costs, rule)
    agree(counting.risk(), reference)
    counting.refine_entries(5e-4)
    counting.refine_error(1e-4)
    risk = counting.risk()
    agree(risk, reference)
    assert risk.tolerance <= 5e-4
    assert risk.error_tolerance <= 1e-4


@pytest.mark.parametrize(("count", "tolerance"), [(12, 1e-3), (30, 2e-3)])
def test_many_classes_with_general_costs_in_space(count, tolerance):
    problem = thin_problem(2, count, 3, general=True)
    risk = problem.risk(problem.rule("qda"), tolerance)
    assert risk.tolerance <= tolerance
    agree(risk, from_another_angle(problem, "qda", tolerance))
    simulated = counted_confusion(
        problem, lambda x: conditional_risks(problem, "qda", x).argmin(axis=1), 4000
    )
    close(risk.confusion, simulated, 0.04)


def test_a_count_is_the_same_on_any_number_of_cores(monkeypatch):
    problem = random_problem(0, 12, 3, general=True)
    shared = problem.risk(problem.rule("qda"), 1e-3)
    monkeypatch.setattr("discrim_core.risk.sharing.cores", lambda: 1)
    assert problem.risk(problem.rule("qda"), 1e-3).confusion.tolist() == shared.confusion.tolist()


def test_a_count_sees_weights_too_small_for_single_precision():
    """Class 0 is indifferent between decisions 1 and 2, so two classes e⁻⁴⁵⁰ as likely choose."""
    costs = [[1, 0, 0], [1, 0, 1], [1, 2, 0]]
    problem = spheres([[0, 0], [30, 0], [0, 30]], costs=np.column_stack([costs, [0, 5, 5]]))
    rule = problem.rule("lda")
    counted = Counting(problem.population, problem.priors, problem.costs, rule).risk()
    agree(counted, problem.risk(rule))
    assert counted.confusion[0, 1:3].min() > 0.4


def test_a_rough_risk_takes_singular_truths_and_extra_decisions():
    built = random_problem(4, 6, 3, general=True)
    rule = built.reweighted(costs=np.column_stack([built.costs, np.ones(6)])).rule("qda")
    sizes = [1, 2, 3, 9, 9, 9]
    rows = np.random.RandomState(0).normal(size=(sum(sizes), 3))
    truth = Problem.fit(rows, np.repeat(np.arange(6), sizes))
    rough = rough_risk(truth, rule)
    reference = truth.risk(rule, 5e-4)
    agree(rough, reference)
    close(rough.undecided, reference.undecided, rough.undecided_tolerance + reference.undecided_tolerance)


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("gap", [1e-15, 1e-14, 1e-12, 1e-9])
@pytest.mark.parametrize("costs", [None, [[0, 1, 2], [2, 0, 1], [1, 3, 0]]])
def test_near_twins_with_different_priors_are_no_harder_than_twins(name, gap, costs):
    def risk_with(gap):
        problem = spheres([[0, 0], [gap, 0], [2, 1]], [1, 1, 2], [0.6, 0.2, 0.2], costs)
        return problem.risk(problem.rule(name))

    risk = risk_with(gap)
    assert risk.tolerance <= PROMISED[2, costs is not None]
    close(risk.confusion, risk_with(0).confusion, 2 * risk.tolerance + gap)


@pytest.mark.parametrize("gap", [1e-13, 1e-10, 1e-6])
def test_the_tolerance_covers_near_twins_with_equal_priors(gap):
    problem = spheres([[0, 0], [gap, 0], [0, 50]], [1, 1, 2])
    risk = problem.risk(problem.rule("qda"))
    close(risk.confusion[0, 0], norm.cdf(gap / 2), risk.tolerance)


@pytest.mark.parametrize("by_costs", [False, True])
@pytest.mark.parametrize(("count", "dimensions"), [(2, 1), (3, 1), (2, 2), (3, 2), (2, 5)])
@pytest.mark.parametrize(("ratio", "excess"), [(1.5, 0), (3, 0), (7, 1e-14), (10, 1e-10)])
def test_the_tolerance_covers_scores_that_touch(by_costs, count, dimensions, ratio, excess):
    """The second class wins where (1 − 1/ratio²) x² / 2 < excess."""
    means = np.zeros((count, dimensions))
    means[2:, -1] = 90
    covariances = np.tile(np.eye(dimensions), (count, 1, 1))
    covariances[0, 0, 0] = ratio**2
    weights = np.array([ratio, 1 + excess, 1][:count])
    if by_costs:
        mistakes = weights[:, None] * (1 - np.eye(count))
        problem = Problem(means, covariances, costs=np.column_stack([mistakes, np.full(count, 0.9 * ratio)]))
    else:
        problem = Problem(means, covariances, weights)
    risk = problem.risk(problem.rule("qda"))
    close(risk.confusion[1, 1], chi2.cdf(2 * (weights[1] - 1) / (1 - ratio**-2), 1), risk.tolerance)
    assert risk.tolerance <= (2e-4 if by_costs and risk.method is Method.QUADRATURE else 2e-7)


def test_a_full_line_gives_up_its_narrowest_segment_and_says_so():
    line = Line.allocate(1)
    line.edges[:] = np.arange(MAX_SEGMENTS + 1)
    line.edges[8] = 7.25
    line.decisions[:] = np.arange(MAX_SEGMENTS)
    assert numba.njit(lambda line: _switch(line, MAX_SEGMENTS, 999.0, 0))(line) == MAX_SEGMENTS
    assert line.edges[MAX_SEGMENTS - 1] == 999
    assert 7 not in line.decisions
    assert line.lost.tolist() == [0.25, 0.25]
