"""Two classes without fixed priors."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import f, mannwhitneyu, norm

from discrim_core import InputError, Problem
from discrim_core.risk.tradeoffs import Bounds, Score, empirical_roc, log_threshold, priors_at
from tests.core.helpers import blob, close, labelled, random_problem, spheres


def score_of(problem, name="qda"):
    return Score.of(problem, problem.rule(name))


@pytest.mark.parametrize("distance", [0.01, 2, 30])
def test_a_linear_score_is_normal(distance):
    score = score_of(spheres([[0, 0], [0, distance]]), "lda")
    cuts = np.array([-1.0, 0, 2])
    close(score.errors(cuts * distance).T, [norm.cdf(cuts - distance / 2), norm.sf(cuts + distance / 2)])
    close(score.auc, norm.cdf(distance / np.sqrt(2)))
    close(score.minimax(1 - np.eye(2)), 0, 1e-8)
    close(score.neyman_pearson(0.05, 0), distance**2 / 2 + distance * norm.ppf(0.05), 1e-8)
    close(score.neyman_pearson(1e-9, 1), -(distance**2) / 2 + distance * norm.isf(1e-9), 1e-8)


def test_minimax_of_classes_whose_errors_underflow():
    close(score_of(spheres([[0], [200]])).minimax(1 - np.eye(2)), 0, 1e-6)


def test_concentric_classes_have_an_f_distributed_auc():
    close(score_of(spheres(np.zeros((2, 3)), [1, 4])).auc, f.cdf(4, 3, 3))


def test_minimax_has_the_least_favourable_prior():
    problem = random_problem(2, 2, 3).reweighted(costs=[[0.2, 1], [4, -0.1]])
    threshold = score_of(problem).minimax(problem.costs)
    worst = problem.reweighted(priors_at(threshold, problem.costs))
    close(log_threshold(worst.priors, worst.costs), threshold)
    first, second = (worst.risk(worst.rule("qda")).confusion * worst.costs).sum(axis=1)
    close(first, second)


def test_empirical_auc_counts_ties_half():
    first, second = np.random.RandomState(0).poisson([[4], [3]], (2, 60)).astype(float)
    curve, auc = empirical_roc(first, second)
    close([auc, -np.trapezoid(curve[:, 1], curve[:, 0])], mannwhitneyu(first, second).statistic / 3600)


def test_bounds_against_numerical_integration():
    problem = spheres([[0], [2]], [1, 6], [0.6, 0.4])

    def bound(s):
        return quad(lambda x: (0.6 * norm.pdf(x)) ** s * (0.4 * norm.pdf(x, 2, 6**0.5)) ** (1 - s), -30, 30)[
            0
        ]

    bounds = Bounds.of(problem, problem.priors)
    close([bounds.bhattacharyya, bounds.chernoff], [bound(0.5), bound(bounds.exponent)], 1e-8)
    assert bounds.chernoff < min(bound(bounds.exponent - 0.01), bound(bounds.exponent + 0.01))
    assert problem.risk(problem.rule("qda")).error < bounds.chernoff


@pytest.mark.parametrize("order", [1, -1])
def test_bounds_name_a_thin_class(order):
    problem = Problem.fit(*labelled(*[[[0, 0], [1, 1], [2, 2]], blob(4, 0)][::order]))
    with pytest.raises(InputError, match=r"“[AB]” is too thin"):
        Bounds.of(problem, problem.priors)


def test_refusals():
    three = random_problem(0, 3, 2)
    with pytest.raises(InputError, match="two classes"):
        score_of(three)
    with pytest.raises(InputError, match="two classes"):
        Bounds.of(three, three.priors)
    with pytest.raises(InputError, match="same score"):
        score_of(spheres([[0], [0]], [1, 2]), "lda")
    with pytest.raises(InputError, match="between 0 and 1"):
        score_of(spheres([[0], [1]])).neyman_pearson(0, 0)
    with pytest.raises(InputError, match="cost more"):
        log_threshold(np.array([0.5, 0.5]), np.eye(2))
