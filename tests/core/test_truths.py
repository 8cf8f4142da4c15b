"""Classes with heavy tails or several clusters: their moments, risks, Bayes rules and samples."""

import itertools
import pickle

import numpy as np
import pytest
from scipy import stats
from scipy.integrate import quad_vec

from discrim_core import InputError, Problem, Rule
from discrim_core.app.study.keys import key_of
from discrim_core.model.bayes import BayesRule
from discrim_core.plot.sight import Sight
from discrim_core.risk.assessment import Counting
from discrim_core.risk.pooled import pooled_risk
from discrim_core.risk.rough import rough_risk
from discrim_core.risk.tradeoffs import Bounds, Score
from discrim_core.samples.simulate import fit_simulated, simulate
from tests.core.helpers import close, random_problem

I2 = np.eye(2)
REJECTING = [[0, 1, 3, 0.3], [2, 0, 1, 0.3], [1, 1, 0, 0.3]]


def heavy(seed, count, dimensions, df, costs=None):
    gaussian = random_problem(seed, count, dimensions)
    return Problem(gaussian.means, gaussian.covariances, gaussian.priors, costs, df)


def clustered(seed, count, dimensions, df=None, costs=None):
    parts = random_problem(seed, 2 * count, dimensions)
    triples = list(zip(parts.priors, parts.means, parts.covariances, strict=True))
    classes = {"ABC"[index]: triples[index::count] for index in range(count)}
    return Problem.mixture(classes, np.arange(2, 2 + count), costs, df)


def distributions(problem):
    """For each cluster its class, its weight and SciPy's distribution."""
    clusters = problem.clusters
    for index, df in enumerate(clusters.df):
        mean, covariance = clusters.means[index], clusters.covariances[index]
        if df < np.inf:
            law = stats.multivariate_t(mean, covariance * (df - 2) / df, df)
        else:
            law = stats.multivariate_normal(mean, covariance)
        yield clusters.owners[index], clusters.weights[index], law


def true_posterior(problem, points):
    joint = np.zeros((len(points), len(problem.priors)))
    for owner, weight, law in distributions(problem):
        joint[:, owner] += problem.priors[owner] * weight * law.pdf(points)
    return joint / joint.sum(axis=1, keepdims=True)


def counted(problem, rule, rows=40_000):
    """Monte Carlo: five standard errors are 2.5 / √rows at most."""
    confusion = np.zeros(problem.costs.shape)
    for owner, weight, law in distributions(problem):
        decisions = rule.decide(law.rvs(rows, random_state=0).reshape(rows, -1))
        confusion[owner] += weight * np.bincount(decisions, minlength=confusion.shape[1]) / rows
    return confusion


def qda_row_by_lines(problem, index):
    """In 2-D. Given x, the position along a line is a t with ν + 1 degrees of freedom."""
    df = problem.df[index]
    factor = np.linalg.cholesky(problem.covariances[index] * (df - 2) / df)
    precisions = np.linalg.inv(problem.covariances)
    constants = 2 * np.log(problem.priors) + np.linalg.slogdet(precisions)[1]
    up = factor[:, 1]

    def on_line(share):
        x = stats.t._ppf(share, df)
        offsets = problem.means[index] + x * factor[:, 0] - problem.means
        pulls = np.einsum("iab,ib->ia", precisions, offsets)
        scores = -np.column_stack(
            [precisions @ up @ up, 2 * pulls @ up, (pulls * offsets).sum(1) - constants]
        )
        roots = np.concatenate([np.roots(a - b) for a, b in itertools.combinations(scores, 2)])
        edges = np.r_[-1e12, np.sort(roots[np.isreal(roots)].real), 1e12]
        winners = (np.vander((edges[1:] + edges[:-1]) / 2, 3) @ scores.T).argmax(axis=1)
        below = stats.t._cdf(edges * np.sqrt((df + 1) / (df + x * x)), df + 1)
        return np.bincount(winners, np.diff(below), len(scores))

    return quad_vec(on_line, 0, 1, epsabs=1e-7, points=np.linspace(0.05, 0.95, 10))[0]


@pytest.mark.parametrize("dimensions", [1, 2, 3, 6])
@pytest.mark.parametrize("df", [2 + 1e-9, 2.01, 3, 5, 40, 1e7, 1e14])
def test_lda_under_a_shared_t_has_its_closed_form(df, dimensions):
    problem = Problem(np.outer([0, 2], np.eye(dimensions)[0]), [np.eye(dimensions)] * 2, df=df)
    for name in ("lda", "bayes"):
        risk = problem.risk(problem.rule(name))
        assert risk.tolerance <= 1e-9
        close(risk.error, stats.t.cdf(-np.sqrt(df / (df - 2)), df), risk.tolerance)


@pytest.mark.parametrize(("dimensions", "promised"), [(1, 1e-9), (2, 1e-7), (3, 1e-5), (5, 3e-3)])
@pytest.mark.parametrize("df", [2.05, 7])
def test_qda_on_concentric_classes_gives_shells_of_an_f_distribution(df, dimensions, promised):
    variances = np.array([0.3, 1, 5])
    problem = Problem(np.ones((3, dimensions)), variances[:, None, None] * np.eye(dimensions), df=df)
    squares = dimensions * np.diff(np.log(variances)) / -np.diff(1 / variances)
    scaled = np.r_[0, squares, np.inf] / variances[:, None] * df / (df - 2) / dimensions
    risk = problem.risk(problem.rule("qda"))
    assert risk.tolerance <= promised
    close(risk.confusion, np.diff(stats.f.cdf(scaled, dimensions, df)), risk.tolerance)


@pytest.mark.parametrize(("seed", "df"), [(0, 2.02), (1, 4), (2, 60)])
def test_qda_in_a_plane_agrees_with_an_integral_of_lines(seed, df):
    problem = heavy(seed, 3, 2, df)
    close(problem.risk(problem.rule("qda")).confusion[seed], qda_row_by_lines(problem, seed), 5e-7)


def test_a_mixtures_row_is_the_weighted_sum_of_its_clusters():
    problem = clustered(0, 3, 2, costs=REJECTING)
    rule = problem.rule("qda")
    clusters = problem.clusters
    expected = 0
    for part in (slice(0, None, 2), slice(1, None, 2)):
        alone = Problem(clusters.means[part], clusters.covariances[part])
        expected += clusters.weights[part, None] * alone.risk(rule).confusion
    close(problem.risk(rule).confusion, expected, 2e-6)


SHAPED = {
    "one ν": lambda dimensions: heavy(3, 3, dimensions, 3),
    "one ν, any costs": lambda dimensions: heavy(3, 3, dimensions, 3, REJECTING),
    "several ν": lambda dimensions: heavy(4, 3, dimensions, [2.5, None, 9]),
    "clusters": lambda dimensions: clustered(5, 3, dimensions, costs=REJECTING),
    "both": lambda dimensions: clustered(6, 2, dimensions, {"B": 4}),
}


@pytest.mark.parametrize("dimensions", [1, 2, 3, 4])
@pytest.mark.parametrize("shape", SHAPED)
def test_the_bayes_rule_uses_the_true_densities_and_is_the_floor(shape, dimensions):
    problem = SHAPED[shape](dimensions)
    bayes = problem.rule("bayes")
    points = 4 * np.random.RandomState(0).normal(size=(300, dimensions))
    posterior = true_posterior(problem, points)
    close(bayes.posterior(points), posterior, 1e-9)
    assert np.array_equal(bayes.decide(points), (posterior @ problem.costs).argmin(axis=1))

    floor, risk = (problem.risk(rule, 3e-3) for rule in (bayes, problem.rule("qda")))
    close(floor.confusion, counted(problem, bayes), 0.012)
    close(risk.confusion, counted(problem, problem.rule("qda")), 0.012)
    assert floor.expected_cost < risk.expected_cost + floor.cost_tolerance + risk.cost_tolerance


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("shape", ["one ν", "clusters"])
def test_quick_methods_are_within_their_tolerances(shape, dimensions):
    problem = SHAPED[shape](dimensions)
    weights = (problem.population, problem.priors, problem.costs)
    bayes = problem.rule("bayes")
    exact = problem.risk(bayes, 3e-4 if dimensions == 3 else None)
    quick = [rough_risk(problem, bayes), pooled_risk(*weights, bayes, 1024)]
    if dimensions > 1:
        quick.append(Counting(*weights, bayes, 4).risk())
    for risk in quick:
        close(risk.confusion, exact.confusion, risk.tolerance + exact.tolerance)
        close(risk.error, exact.error, risk.error_tolerance + exact.error_tolerance)
        assert risk.error_tolerance < 5e-3


def test_the_floor_of_classes_with_different_tails_agrees_with_a_sum_on_a_grid():
    problem = SHAPED["several ν"](1)
    steps, step = np.linspace(-12, 12, 400_001, retstep=True)
    joint = [problem.priors[owner] * law.pdf(np.sinh(steps)) for owner, _, law in distributions(problem)]
    risk = problem.risk(problem.rule("bayes"))
    assert risk.error_tolerance < 2e-5
    close(risk.error, 1 - np.max(joint, axis=0) @ np.cosh(steps) * step, risk.error_tolerance)


def test_a_bayes_rule_can_be_judged_under_another_truth():
    bayes = SHAPED["several ν"](2).rule("bayes")
    truth = clustered(1, 3, 2)
    close(truth.risk(bayes, 2e-3).confusion, counted(truth, bayes), 0.012)


@pytest.mark.parametrize("priors", [[1, 1, 1], [0, 1, 2], [1e-200, 1, 2], [0, 0, 1]])
@pytest.mark.parametrize("df", [2.001, 5, 1e12])
def test_the_quadrics_of_one_df_decide_as_the_densities_do(df, priors):
    bayes = heavy(7, 3, 2, df).rule("bayes", priors, [[0, 2, 2], [1, 0, 1], [5, 5, 0]])
    points = np.c_[3 * np.random.RandomState(0).standard_cauchy((500, 2)), np.ones(500)]
    scores = np.einsum("na,iab,nb->ni", points, bayes.contenders(bayes.frame(np.zeros(2), I2)), points)
    assert np.array_equal(bayes.choice.decisions[scores.argmax(axis=1)], bayes.decide(points[:, :2]))


@pytest.mark.parametrize("df", [None, 4])
def test_of_identical_classes_the_first_takes_the_region(df):
    alike = [(1, [0, 0], I2), (2, [3, 0], I2)] if df is None else [(1, [0, 0], I2)]
    problem = Problem.mixture({"A": alike, "B": alike}, df=df)
    for name in ("lda", "qda", "bayes"):
        close(problem.risk(problem.rule(name)).confusion, [[1, 0], [1, 0]])


def test_gaussian_shapes_make_an_ordinary_problem_whose_bayes_rule_is_qda():
    plain = random_problem(0, 2, 2)
    triples = zip(plain.means, plain.covariances, strict=True)
    classes = {k: [(3, *moments), (0, [9, 9], I2)] for k, moments in enumerate(triples)}
    for problem in (Problem.mixture(classes, plain.priors), heavy(0, 2, 2, [None, np.inf])):
        assert problem.gaussian
        assert np.array_equal(problem.covariances, plain.covariances)
        assert key_of(problem.rule("bayes")) == key_of(problem.rule("qda"))


def test_a_mixtures_moments_are_its_overall_ones():
    problem = Problem.mixture({"A": [(1, [0, 0], I2), (3, [4, 8], 2 * I2)], "B": [(1, [1, 1], I2)]})
    close(problem.means, [[3, 6], [1, 1]])
    close(problem.covariances[0], [[4.75, 6], [6, 13.75]])


@pytest.mark.parametrize("shape", ["one ν", "clusters", "both"])
def test_shapes_survive_pickling_reweighting_and_other_axes(shape):
    problem = SHAPED[shape](2)
    sight = Sight.of("whitened", problem, "xy")
    for name in ("qda", "bayes"):
        rule = problem.rule(name)
        expected = problem.risk(rule, 1e-3).confusion
        copied, copied_rule = pickle.loads(pickle.dumps((problem, rule)))
        assert key_of((copied, copied_rule)) == key_of((problem, rule))
        close(copied.reweighted(problem.priors[::-1]).risk(copied_rule, 1e-3).confusion, expected)
        close(sight.problem(problem).risk(sight.rule(rule), 1e-3).confusion, expected, 2e-3)
    gaussian = Problem(
        problem.means, problem.covariances, problem.priors, problem.costs, classes=problem.classes
    )
    assert key_of(gaussian) != key_of(problem)


def test_units_and_the_order_of_the_classes_change_nothing():
    problem = clustered(2, 3, 2, [3, None, 6])
    order = [2, 0, 1]
    clusters = problem.clusters.of_classes(order).projected(np.array([[1e6, 2e-7], [0, 1e-7]]), 5.0)
    other = Problem(*clusters.moments(), problem.priors[order], clusters=clusters)
    for name, tolerance in (("qda", 1e-7), ("bayes", 1e-3)):
        first, second = (each.risk(each.rule(name), tolerance).confusion for each in (problem, other))
        close(first[np.ix_(order, order)], second, 2 * tolerance)


def test_other_costs_keep_a_bayes_rule_true():
    problem = heavy(3, 3, 2, 3)
    bayes = problem.rule("bayes")
    doubting = bayes.with_costs(np.array(REJECTING))
    assert isinstance(bayes, Rule)
    assert type(doubting) is BayesRule
    assert key_of(doubting) == key_of(problem.rule("bayes", costs=REJECTING))


def test_printing_shows_the_shapes():
    text = repr(Problem.mixture({"A": [(1, [0], [[1]]), (3, [4], [[2]])], "B": [(1, 1, 1)]}, df={"B": 5}))
    assert text.splitlines()[-5:] == [
        "Clusters:",
        "     weight  x1",
        "  A    0.25   0",
        "  A    0.75   4",
        "  B       1   1",
    ]
    assert "Student t: B (df 5)" in text


ONE = [(1, [0, 0], I2)]


@pytest.mark.parametrize(
    ("classes", "df", "cause"),
    [
        ({"A": ONE, "B": ONE}, 2, "class “A” must be above 2"),
        ({"A": ONE, "B": ONE}, [3, np.nan], "class “B” must be above 2"),
        ({"A": ONE, "B": ONE}, [3, 4, 5], "one for each of the 2 classes"),
        ({"A": ONE, "B": ONE}, "many", "real numbers"),
        ({"A": ONE, "B": ONE}, {"C": 3}, "“C”, which is not one of the classes"),
        ({"A": ONE}, None, "only one class"),
        ([ONE, ONE], None, "as a dict"),
        ({"A": ONE, "B": []}, None, "class “B” as a list"),
        ({"A": ONE, "B": ONE[0]}, None, "class “B” as a list"),
        ({"A": ONE, "B": [*ONE, (-1, [0, 0], I2)]}, None, "weights of the clusters of class “B”"),
        ({"A": ONE, "B": [(0, [0, 0], I2)]}, None, "not all 0"),
        ({"A": ONE, "B": [(np.nan, [0, 0], I2)]}, None, "finite numbers"),
        ({"A": ONE, "B": [*ONE, (1, [0], [[1]])]}, None, "cluster 2 of class “B” have shapes"),
        ({"A": ONE, "B": [*ONE, (1, [0, np.inf], I2)]}, None, "mean of cluster 2 of class “B”"),
        (
            {"A": ONE, "B": [*ONE, (1, [0, 0], np.ones((2, 2)))]},
            None,
            "cluster 2 of class “B” is not positive",
        ),
        ({"A": ONE * 16, "B": ONE * 15}, None, "31 clusters in all, and the limit is 30"),
    ],
)
def test_bad_shapes_are_refused(classes, df, cause):
    with pytest.raises(InputError, match=cause):
        Problem.mixture(classes, df=df)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 20])
def test_a_t_sample_has_the_right_distances_and_moves_smoothly(dimensions):
    def sample(df):
        problem = Problem(np.zeros((2, dimensions)), [np.eye(dimensions)] * 2, df=df)
        return simulate(problem, [5000, 10], 3)[0]

    scaled = (sample(3) ** 2).sum(axis=1) * 3 / dimensions
    assert stats.kstest(scaled, stats.f(dimensions, 3).cdf).pvalue > 0.001
    np.testing.assert_allclose(sample(3.001), sample(3), rtol=0.01)
    np.testing.assert_allclose(sample(1e9), sample(None), rtol=1e-5)
    assert np.array_equal(sample([3, None])[5000:], sample(None)[5000:])


def test_a_mixtures_sample_follows_its_clusters():
    def sample(far, size):
        problem = Problem.mixture({"A": [(4, [0, 0], I2), (1, [far, 0], I2)], "B": ONE})
        return simulate(problem, [size, 5], 1)[0][:size], problem

    points, problem = sample(50, 20_000)
    outlying = points[:, 0] > 25
    close(outlying.mean(), 0.2, 0.012)
    assert stats.kstest(points[outlying, 0] - 50, "norm").pvalue > 0.001
    close(sample(51, 20_000)[0] - points, np.outer(outlying, [1, 0]))
    close(sample(50, 100)[0], points[:100])
    close(fit_simulated(problem, [20_000, 5], 1).covariances[0], np.cov(points.T))


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("df", [None, [3, 6]])
def test_two_class_curves_hold(name, df):
    problem = clustered(8, 2, 2, df)
    score = Score.of(problem, problem.rule(name))

    def confusion_at(threshold):
        return problem.risk(problem.rule(name, [1, np.exp(threshold)])).confusion

    close(score.confusion(0.4), confusion_at(0.4), 2e-7)
    close(np.diff(confusion_at(score.minimax(problem.costs)).diagonal()), 0, 4e-7)
    close(confusion_at(score.neyman_pearson(0.05, 0))[0, 1], 0.05, 2e-7)
    points, _ = simulate(problem, [20_000] * 2, 0)
    first, second = np.subtract(*problem.rule(name).log_densities(points)).reshape(2, -1)
    close(score.auc, (first > second).mean(), 0.015)


def test_what_needs_gaussian_classes_says_so():
    problem = clustered(8, 2, 2)
    with pytest.raises(InputError, match="needs Gaussian classes, and class “A” has several clusters"):
        Bounds.of(problem, problem.priors)
    with pytest.raises(InputError, match="class “1” has heavy tails"):
        Bounds.of(heavy(0, 2, 2, [None, 4]), problem.priors)
    with pytest.raises(InputError, match="only for Gaussian classes"):
        Score.of(problem, problem.rule("bayes"))
