"""Leave-one-out, counted errors, the classical tables, simulation and selection."""

import numpy as np
import pytest
from scipy import stats

from discrim_core import InputError, Problem, leave_one_out
from discrim_core.model.fitting import fit_rows
from discrim_core.samples import experiment
from discrim_core.samples.canonical import Canonical
from discrim_core.samples.diagnostics import box_m, distance_quantiles
from discrim_core.samples.held_out import hold_out
from discrim_core.samples.pairs import rank_pairs, separation
from discrim_core.samples.rows import Rows
from discrim_core.samples.selection import draw_rows, share_out, split_rows
from discrim_core.samples.simulate import fit_simulated, simulate
from discrim_core.samples.tally import Tally, count_errors
from tests.core.helpers import BASE, blob, close, labelled, random_problem, random_rows, spheres

ORDINARY = random_rows(0, [8, 11, 9, 14], 3)
SAMPLES = {
    "ordinary": ORDINARY,
    "more variables": random_rows(1, [9, 12, 9, 8], 6),
    "barely enough": random_rows(2, [4, 5, 6, 7], 3),
    "one-row class": random_rows(3, [1, 5, 2, 7], 3),
    "equal covariances": labelled(blob(0, 0), blob(2, 0), blob(0, 3), blob(3, 4)),
    "a gross outlier": (ORDINARY[0] + 1e7 * np.eye(42, 3, 2), ORDINARY[1]),
    "a column with one 1": (np.column_stack([ORDINARY[0][:, :2], np.eye(42)[3]]), ORDINARY[1]),
    "means that differ by one row": labelled([-1, 1, 6], [-1, 0, 1], [-2, 0, 2], [-3, 1, 2]),
    "means in a row": labelled(blob(0, 0), blob(1.1, 0), blob(2.7, 0), blob(4, 0)),
}
RULES = [("lda", {}), ("qda", {}), ("fisher", {}), ("fisher", {"rank": 1, "weighted": True})]
RULES += [("fisher", {"rank": rank}) for rank in (1, 2, 3)]


@pytest.mark.parametrize(
    ("sample", "name", "options"),
    [
        (sample, name, options)
        for sample, (X, _) in SAMPLES.items()
        for name, options in RULES
        if options.get("rank", 0) <= X[0].size
        and not (name == "qda" and sample in ("one-row class", "a column with one 1"))
    ],
    ids=str,
)
def test_leave_one_out_equals_refitting(sample, name, options):
    X, y = SAMPLES[sample]
    weights = [0.1, 0.2, 0.3, 0.4], np.arange(1, 17).reshape(4, 4) ** 0.5 * (1 - np.eye(4))
    held, impossible = leave_one_out(X, y, name, *weights, **options), []
    for row in range(len(X)):
        try:
            rule = Problem.fit(np.delete(X, row, 0), np.delete(y, row), *weights).rule(name, **options)
        except InputError:
            impossible.append(row)
            assert held.predicted[row] is None
        else:
            close(held.posterior[row], rule.posterior(X[row])[0], 1e-8)
            assert held.predicted[row] == rule.predict(X[row])[0]
    assert held.impossible.tolist() == impossible
    assert held.confusion.sum() == len(X) - len(impossible)


def test_counted_errors_are_weighted_by_the_priors():
    costs = np.array([[0, 2, 0.5], [5, 0, 0.5]])
    decisions = np.repeat([0, 1, 2, 0, 1], [7, 2, 1, 10, 30])
    tally = Tally.of(np.repeat([0, 1], [10, 40]), decisions, np.array([0.6, 0.4]), costs)
    assert (tally.counts.tolist(), tally.rows, tally.missed) == ([[7, 2, 1], [10, 30, 0]], 50, 12)
    close([tally.outcome.error, tally.outcome.undecided, tally.outcome.expected_cost], [0.22, 0.06, 0.77])


@pytest.mark.parametrize("missed", [0, 3, 20])
def test_one_class_has_wilsons_interval(missed):
    tally = Tally(np.array([[20 - missed, missed], [0, 0]]), np.array([0.5, 0.5]), 1 - np.eye(2))
    close(tally.error_interval, stats.binomtest(missed, 20).proportion_ci(method="wilson"))


def test_iris_tables(iris):
    problem = Problem.fit(*iris)
    canonical = Canonical(problem)
    close([*canonical.correlations, *canonical.wilks], [0.984821, 0.471197, 0.023439, 0.777973], 1e-6)
    close(canonical.shares, [0.9912, 0.0088], 1e-4)
    close(canonical.centroids[:, 0], [7.6076, -1.8250, -5.7826], 1e-4)
    close(canonical.standardised[:, 0], [0.427, 0.521, -0.947, -0.575], 1e-3)
    close(canonical.structure[:, 0], [-0.223, 0.119, -0.706, -0.633], 1e-3)
    close([test.statistic for test in canonical.bartlett()], [546.115, 36.530], 1e-3)
    close(
        [[test.statistic, *test.freedom] for test in canonical.rao()],
        [[199.15, 8, 288], [13.79, 3, 145]],
        0.01,
    )
    statistic, test = box_m(problem)
    close([statistic, test.statistic, *test.freedom], [146.663, 140.943, 20], 1e-3)


def test_raos_test_of_one_variable_is_anova():
    X, y = random_rows(4, [5, 8, 6], 1)
    (test,) = Canonical(Problem.fit(X, y)).rao()
    close([test.statistic, test.p_value], stats.f_oneway(*(X[y == label, 0] for label in "ABC")))


def test_quantiles():
    problem, points, codes = fit_rows(*random_rows(5, [20, 30], 3))
    groups = [points[codes == i] - points[codes == i].mean(axis=0) for i in range(2)]
    distances = np.concatenate([(g @ np.linalg.inv(np.cov(g.T)) * g).sum(axis=1) for g in groups])
    quantiles = distance_quantiles(problem, points, codes)
    close(quantiles.observed, np.sort(distances))
    close(quantiles.expected, stats.chi2.ppf((np.arange(50) + 0.5) / 50, 3))
    close(distance_quantiles(*fit_rows(*BASE)).observed, 1.5)


def test_a_thin_class_has_no_box_test_and_pooled_quantiles():
    problem, points, codes = fit_rows(*SAMPLES["one-row class"])
    quantiles = distance_quantiles(problem, points, codes)
    assert box_m(problem) is None
    assert quantiles.pooled
    close(quantiles.observed.sum(), 3 * (15 - 4))


def test_the_simulated_stream_never_changes():
    """Links depend on it. The standard points are those of NumPy's frozen RandomState([7, class])."""
    standard = np.array(
        [[-0.10008410314, 0.25419963074], [-1.15525217219, -0.26454653165], [-0.63587146812, -1.23438657639]]
    )
    truth = Problem([[0, 0], [10, 20]], [np.eye(2), [[4, 2], [2, 10]]])
    points, codes = simulate(truth, [2, 1], 7)
    close(points, [*standard[:2], truth.means[1] + standard[2] @ [[2, 1], [0, 3]]])
    assert codes.tolist() == [0, 0, 1]
    close(simulate(truth, [3000, 5], 7)[0][[0, 1, 3000]], points)


@pytest.mark.parametrize("sizes", [[30, 2500, 7], [1, 2, 9]])
def test_the_quick_fit_is_the_fit_to_the_sample(sizes):
    truth = random_problem(1, 3, 3)
    (points, codes), quick = simulate(truth, sizes, 4), fit_simulated(truth, sizes, 4)
    for i, size in enumerate(sizes):
        close(quick.means[i], points[codes == i].mean(axis=0))
        close(quick.covariances[i], np.cov(points[codes == i].T) if size > 1 else 0)


def test_fitted_rules_approach_the_bayes_error():
    truth = spheres([[0, 0], [2, 0]])
    standard = experiment.draw(truth, 4000, 1, 0)
    results = experiment.estimates(truth, standard, truth)
    close(results, stats.norm.sf(1), 0.015)
    assert (results[:, 0] > stats.norm.sf(1)).all()
    close(experiment.regularised_costs(truth, standard, truth, 0)[[-1, 0]], results[:2, 0])
    close(experiment.draw(truth, 5, 1, 0), standard[:, :5])


def test_rules_that_cannot_be_fitted_are_nan():
    truth = random_problem(0, 3, 3)
    standard = experiment.draw(truth, 3, 0, 0)
    assert np.isnan(experiment.estimates(truth, standard, truth)).any(axis=1).tolist() == [False, True, False]
    assert np.isnan(experiment.regularised_costs(truth, standard, truth, 0)).tolist() == [True] + [False] * 5
    assert np.isnan(experiment.estimates(truth, standard[:, :1], truth)).all()


def test_subsamples_and_splits_keep_every_class():
    codes = np.repeat([0, 1, 2], [1000, 40, 1])
    counts = share_out(np.bincount(codes), 120)
    assert np.bincount(codes[draw_rows(codes, counts, 0)]).tolist() == [115, 10, 1]
    training, test = split_rows(codes, 0.7, 0)
    assert np.bincount(codes[training]).tolist() == [300, 12, 1]
    assert sorted([*training, *test]) == list(range(1041))


def test_the_pair_that_separates_ranks_first():
    codes, points = np.repeat([0, 1], 50), np.random.RandomState(0).normal(size=(100, 5))
    points[:, 3] = points[:, 1] + codes + points[:, 3] / 20
    points[:, 4] = 0.1
    assert rank_pairs(points, codes, np.array([0.5, 0.5]))[0] == (1, 3, 0)
    close(separation(points, codes), [*np.corrcoef(codes, points[:, :4].T)[0, 1:] ** 2, 0])


def test_the_split_never_changes():
    """Links depend on it."""
    training, test = split_rows(np.repeat([0, 1], 9), 0.3, 1)
    assert test.tolist() == [3, 6, 7, 9, 12, 14]
    assert training.tolist() == [0, 1, 2, 4, 5, 8, 10, 11, 13, 15, 16, 17]


def test_separation_over_many_blocks():
    codes = np.arange(60_000) % 2
    points = np.random.RandomState(0).normal(size=(60_000, 3)) + np.outer(codes, [0, 1, 2]) + 1e6
    close(separation(points, codes), np.corrcoef(codes, points.T)[0, 1:] ** 2)


OTHER_PRIORS = [0.7, 0.1, 0.1, 0.1]
OTHER_COSTS = np.column_stack([1 - np.eye(4), np.full(4, 0.3)])


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("sample", ["ordinary", "a gross outlier"])
def test_a_rule_decides_by_its_own_weights_and_is_judged_by_the_true_ones(sample, name):
    problem, points, codes = fit_rows(*SAMPLES[sample])
    rule = problem.rule(name, OTHER_PRIORS, OTHER_COSTS)
    held = hold_out(problem, rule, points, codes, posteriors=True)
    expected = leave_one_out(*SAMPLES[sample], name, OTHER_PRIORS, OTHER_COSTS)
    assert held.confusion.tolist() == expected.confusion.tolist()
    close(held.posterior, expected.posterior)
    assert held.confusion[:, 4].any()
    for tally in (held.tally, count_errors(problem, rule, Rows(points, codes))):
        close(tally.outcome.error, tally.missed / tally.rows)


def test_an_experiment_builds_for_other_priors_and_judges_by_the_true_ones():
    truth = spheres([[0, 0], [2, 0]])
    built_for = truth.reweighted([9, 1])
    standard = experiment.draw(truth, 4000, 1, 0)
    shift = np.log(9) / 2
    shifted = (stats.norm.sf(1 + shift) + stats.norm.sf(1 - shift)) / 2
    results = experiment.estimates(truth, standard, built_for)
    close(results, np.outer([shifted, shifted, stats.norm.sf(1)], np.ones(3)), 0.015)
    close(experiment.regularised_costs(truth, standard, built_for, 0)[[-1, 0]], results[:2, 0])
