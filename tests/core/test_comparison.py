"""Paired tests and intervals: their values, and how often they mislead."""

import numpy as np
import pytest
from scipy import stats

from discrim_core.samples.comparison import compare, compare_with_baseline
from discrim_core.samples.folds import make_folds
from discrim_core.samples.recipes import Recipe
from discrim_core.samples.tally import Tally
from discrim_core.samples.validation import validate
from tests.core.helpers import close, fitted, spheres

PLAIN = spheres([[0], [1]])


def wrong_on(codes, rows):
    decisions = codes.copy()
    decisions[rows] = 1 - codes[rows]
    return decisions


@pytest.mark.parametrize(("first", "second"), [(2, 10), (5, 5), (0, 1), (7, 0)])
def test_mcnemar_is_the_exact_binomial_test(first, second):
    codes = np.arange(40) % 2
    decisions = wrong_on(codes, slice(0, first + 3)), wrong_on(codes, slice(first, first + 3 + second))
    found = compare(PLAIN, codes, *decisions)
    assert (found.method, found.first_better, found.second_better) == ("mcnemar", second, first)
    close(found.p_value, stats.binomtest(first, first + second).pvalue)
    close(found.difference, (first - second) / 40)


def test_rules_that_agree_or_share_no_rows_do_not_differ():
    codes = np.arange(10) % 2
    for groups in (None, np.arange(10) // 2):
        assert compare(PLAIN, codes, codes, codes, groups).p_value == 1
        assert compare(PLAIN, codes, codes, np.full(10, -1), groups).p_value == 1


def test_costs_call_for_a_bootstrap_which_agrees_with_the_normal_approximation():
    codes = np.arange(2000) % 2
    truth = PLAIN.reweighted(costs=[[0, 1], [3, 0]])
    first, second = wrong_on(codes, slice(0, 100)), wrong_on(codes, slice(100, 236))
    found = compare(truth, codes, first, second)
    gaps = truth.costs[codes, first] - truth.costs[codes, second]
    error = np.sqrt(sum(gaps[codes == index].var() / 4000 for index in (0, 1)))
    assert found.method == "rows"
    assert found == compare(truth, codes, first, second)
    close(stats.norm.isf(found.p_value / 2), abs(gaps.mean()) / error, 0.1)


def test_a_few_groups_prove_nothing_however_many_rows_they_have():
    groups = np.repeat(np.arange(4), 50)
    codes = groups % 2
    assert compare(PLAIN, codes, codes, 1 - codes).p_value < 1e-9
    found = compare(PLAIN, codes, codes, 1 - codes, groups)
    assert (found.method, found.p_value) == ("groups", 1 / 8)


def test_a_group_whose_gains_and_losses_cancel_is_no_evidence():
    truth = spheres([[0], [1]]).reweighted([0.3, 0.1 + 0.2])
    groups = np.arange(40) // 2
    codes = np.arange(40) % 2
    first = wrong_on(codes, [0, 1, 2, 3, *range(4, 40, 2)])
    second = wrong_on(codes, slice(5, 40, 2))
    assert compare(truth, codes, first, second, groups).p_value == 0.5  # as only two groups differ


def test_grouped_rows_keep_the_level_of_the_test_and_the_interval():
    random = np.random.RandomState(0)
    groups = np.repeat(np.arange(20), 10)
    codes = groups % 2
    results = []
    for _ in range(200):
        pair = [wrong_on(codes, random.rand(200) < random.beta(0.6, 1.4, 20)[groups]) for _ in range(2)]
        low, high = Tally.of(codes, pair[0], PLAIN.priors, PLAIN.costs, groups).error_interval
        tests = [compare(PLAIN, codes, *pair, unit).p_value < 0.05 for unit in (groups, None)]
        results.append([*tests, not low <= 0.3 <= high])
    by_groups, by_rows, uncovered = np.mean(results, axis=0)
    assert max(by_groups, uncovered) < 0.08
    assert by_rows > 0.2


def test_cross_validated_noise_keeps_the_level_of_the_test():
    random = np.random.RandomState(1)
    recipes = {name: Recipe.of(name) for name in ("lda", "spherical")}
    alarms = []
    for _ in range(300):
        truth, rows = fitted(random.normal(size=(90, 20)), np.arange(90) // 60, [0.5, 0.5])
        found = validate(truth, rows, recipes, make_folds(rows.codes))
        lda, spherical = (each.decisions for each in found.values())
        tests = [
            (
                compare_with_baseline(truth, rows.codes, lda, cross_validated=allowing),
                compare(truth, rows.codes, lda, spherical, cross_validated=allowing),
            )
            for allowing in (True, False)
        ]
        alarms.append([[test.p_value < 0.05 for test in pair] for pair in tests])
    allowed_for, ignored = np.mean(alarms, axis=0)
    assert allowed_for.max() <= 0.05 < 0.08 < ignored.max()


@pytest.mark.parametrize("grouped", [False, True])
def test_of_tied_baselines_the_hardest_to_beat_is_met(grouped):
    random = np.random.RandomState(2)
    truth = spheres([[0], [1], [2]])
    codes = np.repeat([0, 1, 2], [12, 30, 18])
    decisions = np.where(random.rand(60) < 0.3, codes, random.randint(-1, 3, 60))
    groups = np.arange(60) // 4 if grouped else None
    each = [compare(truth, codes, decisions, np.full(60, always), groups) for always in range(3)]
    close(compare_with_baseline(truth, codes, decisions, groups).p_value, max(one.p_value for one in each))


def test_no_mistakes_leave_room_for_some():
    tally = Tally(np.array([[30, 0], [0, 10]]), np.array([0.75, 0.25]), np.array([[0, 1], [8, 0]]))
    wilson = [stats.binomtest(0, rows).proportion_ci(method="wilson").high for rows in (30, 10)]
    close(tally.cost_interval, [0, np.hypot(0.75 * wilson[0], 0.25 * 8 * wilson[1])])


def test_with_no_mistakes_an_interval_starts_at_exactly_zero():
    for rows in range(1, 30):
        tally = Tally(np.diag([rows, 6]), PLAIN.priors, PLAIN.costs)
        assert tally.error_interval[0] == tally.cost_interval[0] == 0


@pytest.mark.parametrize(
    "counts", [[[9, 0, 0], [1, 7, 2], [0, 5, 0]], 10**5 * (1 + 9 * np.eye(3, dtype=int))]
)
def test_with_plain_costs_the_two_intervals_agree(counts):
    tally = Tally(np.array(counts), np.array([0.2, 0.3, 0.5]), 1 - np.eye(3))
    close(tally.cost_interval, tally.error_interval)


@pytest.mark.parametrize("counts", [[12, 5, 3], [15, 5, 0]])
def test_a_costs_interval_holds_the_rates_that_pearsons_test_accepts(counts):
    costs = np.array([[0, 1, 6], [1, 0, 1]])
    tally = Tally(np.array([counts, [0, 0, 0]]), PLAIN.priors, costs)
    steps = np.geomspace(1e-6, 1, 300), np.linspace(0.001, 1, 600)
    second, third = np.meshgrid(steps[1], np.union1d(*steps))
    rates = np.stack([1 - second - third, second, third], axis=-1)[second + third < 0.999]
    accepted = ((counts - 20 * rates) ** 2 / (20 * rates)).sum(axis=1) <= stats.chi2.ppf(0.95, 1)
    means = rates[accepted] @ costs[0]
    close(tally.cost_interval, [means.min(), means.max()], 0.003)
