"""Cross-validation against plain refits."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold

from discrim_core import InputError, Problem, cross_validate, leave_one_out
from discrim_core.model.registry import RULES, default_shrink
from discrim_core.samples.folds import joined, make_folds
from discrim_core.samples.recipes import BASELINE, Recipe, learn
from discrim_core.samples.stepwise import Thresholds, select_stepwise
from discrim_core.samples.tally import Tally
from discrim_core.samples.validation import validate
from discrim_core.samples.workload import affordable
from tests.core.helpers import cancelled_at, close, fitted, random_rows, small_table

PRIORS = [0.2, 0.5, 0.3]
COSTS = [[0, 1, 4, 0.6], [2, 0, 1, 0.6], [1, 3, 0, 0.6]]
SETTINGS = [
    *((name, {}) for name in RULES),
    ("fisher", {"rank": 1, "weighted": True}),
    ("regularised", {"blend": 0.0}),
    ("regularised", {"blend": 1.0}),
    ("regularised", {"blend": 0.2, "shrink": 0.4}),
]


def by_refits(X, y, folds, name, options, priors=PRIORS, costs=COSTS):
    decisions = np.full(len(y), -1)
    for held in folds:
        try:
            fit = Problem.fit(np.delete(X, held, 0), np.delete(y, held), priors, costs)
            decisions[held] = fit.rule(name, **options).decide(X[held])
        except InputError:
            continue
    return decisions


@pytest.mark.parametrize(("name", "options"), SETTINGS)
@pytest.mark.parametrize(("count", "grouped"), [(None, False), (4, False), (None, True), (3, True)])
def test_every_rule_decides_as_a_refit_does(name, options, count, grouped):
    X, y = random_rows(1, [14, 9, 12], 3)
    X[:, 1] = X[:, 1] * 1e-6 + 5
    X[3, 0] = 1e9
    X = np.column_stack([X, X[:, 2] * 2, np.full(len(X), 7)])
    problem, rows = fitted(X, y, PRIORS, COSTS)
    folds = make_folds(rows.codes, count, 3, np.arange(len(y)) % 9 if grouped else None)
    found = validate(problem, rows, {name: Recipe.of(name, **options)}, folds)[name]
    assert found.decisions.tolist() == by_refits(X, y, folds, name, options).tolist()
    assert found.tally.rows == len(y)


@pytest.mark.parametrize(("name", "options"), SETTINGS[3:])
@pytest.mark.parametrize("sizes", [[9, 7, 8], [9, 2, 3]])
def test_left_out_posteriors_are_those_of_refits(name, options, sizes):
    X, y = random_rows(2, sizes, 2)
    if options == {"blend": 0.0} and 2 in sizes:
        X = X[:, :1]
    held = leave_one_out(X, y, name, PRIORS, **options)
    for row in range(len(y)):
        try:
            rule = Problem.fit(np.delete(X, row, 0), np.delete(y, row), PRIORS).rule(name, **options)
        except InputError:
            assert row in held.impossible
        else:
            close(held.posterior[row], rule.posterior(X[row : row + 1])[0])


@pytest.mark.parametrize(("classes", "dimensions", "rank"), [(6, 3, 2), (4, 4, 1), (4, 9, 2)])
def test_reduced_rank_posteriors_are_those_of_refits(classes, dimensions, rank):
    X, y = random_rows(7, range(3, 3 + classes), dimensions)
    priors = np.arange(1, classes + 1)
    options = {"rank": rank, "weighted": True}
    held = leave_one_out(X, y, "fisher", priors, **options)
    for row in range(len(y)):
        rule = Problem.fit(np.delete(X, row, 0), np.delete(y, row), priors).rule("fisher", **options)
        close(held.posterior[row], rule.posterior(X[row : row + 1])[0])


def test_folds_are_scikit_learns_and_keep_groups_whole():
    codes = np.repeat([0, 1, 2], [30, 12, 8])
    theirs = StratifiedKFold(5, shuffle=True, random_state=7).split(codes, codes)
    assert [held.tolist() for held in make_folds(codes, 5, 7)] == [held.tolist() for _, held in theirs]
    assert np.bincount(make_folds(codes, 10).of_row).tolist() == [5] * 10
    groups = np.arange(50) // 2
    folds = make_folds(codes, 4, 1, groups)
    assert (folds.of_row[::2] == folds.of_row[1::2]).all()
    assert make_folds(codes[:4], groups=["a", None, "a", None]).of_row.tolist() == [0, 1, 0, 2]
    labels = [None, *"aabb", None, *"ccdd", None, "e"]
    again = make_folds(codes[:12], 3, groups=make_folds(codes[:12], groups=labels).groups)
    assert again.of_row.tolist() == make_folds(codes[:12], 3, groups=labels).of_row.tolist()
    assert joined(list("aabbc"), [1, 2, 2, 3, 4]).tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"folds": 1}, "2 or more"),
        ({"seed": -1}, "seed"),
        ({"groups": [1, 2]}, "one group for each"),
        ({"groups": [1] * 12}, "same group"),
        ({"groups": [1] * 6 + [2] * 6}, "All of class “A” is in one fold"),
        ({"rule": "fisher", "rank": 5, "folds": 3}, "rank"),
        ({"blend": 0.5}, "no option"),
    ],
)
def test_bad_requests_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        cross_validate(*random_rows(0, [6, 6], 2), **given)


def test_a_class_that_lies_in_one_fold_is_reported_and_the_rest_are_decided():
    X, y = random_rows(3, [4, 12, 12], 2)
    groups = np.r_[[0] * 4, np.arange(24) % 4]
    found = cross_validate(X, y, groups=groups)
    assert (found.impossible.tolist(), found.untested, found.failed_folds) == ([0, 1, 2, 3], [0], 1)
    assert "class “A”" in found.reason
    others = Problem.fit(X[groups > 0], y[groups > 0]).rule("lda")
    assert found.predicted[groups == 0].tolist() == [None] * 4 + others.predict(X[4::4]).tolist()


def test_a_rule_that_fails_in_some_folds_says_why():
    found = cross_validate(*random_rows(3, [3, 12], 2), "qda")
    assert found.impossible.tolist() == [0, 1, 2]
    assert "too thin" in found.reason


def test_the_baseline_heeds_priors_and_costs():
    X, y = random_rows(0, [30, 10], 1)
    assert cross_validate(X, y, "baseline").error == 0.25
    costly = cross_validate(X, y, "baseline", costs=[[0, 1], [4, 0]], folds=5)
    assert (set(costly.predicted), costly.expected_cost) == ({"B"}, 0.75)


def test_rules_are_built_for_one_set_of_priors_and_judged_by_another():
    X, y = random_rows(4, [20, 20, 20], 2)
    problem, rows = fitted(X, y)
    for count in (None, 5):
        folds = make_folds(rows.codes, count)
        found = validate(problem, rows, {"": Recipe.of("lda")}, folds, problem.reweighted(PRIORS))[""]
        assert found.decisions.tolist() == by_refits(X, y, folds, "lda", {}, costs=None).tolist()
        close(found.error, np.mean(found.decisions != rows.codes))


@pytest.mark.parametrize(("name", "dimensions"), [("regularised", 3), ("regularised", 25), ("fisher", 3)])
def test_a_curve_is_the_cross_validation_of_each_of_its_points(name, dimensions):
    X, y = random_rows(5, [10, 8, 9], dimensions)
    problem, rows = fitted(X, y, PRIORS, COSTS)
    groups = np.arange(len(y)) % 10
    curve = learn(Recipe.of(name, tuned=True), problem, rows, groups, seed=2).curve
    folds = make_folds(rows.codes, 5, 2, groups)
    for place in list(np.ndindex(curve.costs.shape))[:: 1 if name == "fisher" else 10]:
        options = {option: values[i] for (option, values), i in zip(curve.axes.items(), place, strict=True)}
        decisions = by_refits(X, y, folds, name, options)
        if decisions.min() < 0:
            assert np.isnan(curve.costs[place])
            continue
        outcome = Tally.of(rows.codes, decisions, problem.priors, problem.costs).outcome
        close([curve.costs[place], curve.errors[place]], [outcome.expected_cost, outcome.error])
    best = tuple(values.index(curve.best[option]) for option, values in curve.axes.items())
    close(curve.costs[best], np.nanmin(curve.costs))


@pytest.mark.parametrize("name", ["regularised", "fisher"])
def test_each_fold_selects_and_tunes_as_if_it_were_the_whole_table(name):
    X, y = random_rows(6, [20, 16, 18], 6)
    groups = np.arange(len(y)) // 2
    problem, rows = fitted(X, y, PRIORS)
    recipe = Recipe.of(name, tuned=True, stepwise=Thresholds())
    folds = make_folds(rows.codes, 4, 1, groups)
    found = validate(problem, rows, {name: recipe}, folds)[name]
    for held, chosen in zip(folds, found.choices, strict=True):
        part = fitted(np.delete(X, held, 0), np.delete(y, held), PRIORS)
        alone = learn(recipe, *part, np.delete(groups, held), seed=1)
        assert chosen == (alone.columns, alone.options)
        assert found.decisions[held].tolist() == alone.decide(X[held]).tolist()


def test_selecting_from_noise_stays_at_chance():
    errors = []
    for seed in range(3):
        X = np.random.RandomState(seed).normal(size=(80, 200))
        y = np.arange(80) % 2
        chosen = list(select_stepwise(Problem.fit(X, y)).columns)
        assert cross_validate(X[:, chosen], y).error < 0.15
        errors.append(cross_validate(X, y, folds=10, stepwise=True).error)
    assert 0.4 < np.mean(errors) < 0.6


def test_with_no_variable_selected_the_priors_decide():
    X, y = random_rows(0, [10, 14], 2)
    assert set(cross_validate(X, y, stepwise=Thresholds(1e9, 1)).predicted) == {"B"}


def test_any_learner_can_be_validated():
    class Nearest:
        chooses = False

        def learn(self, training):
            self.rows = training.table.take(training.places)
            return self

        def decide(self, points):
            return self.rows.codes[np.abs(points - self.rows.points.T).argmin(axis=1)]

    problem, rows = fitted([[0], [1], [3], [4], [9], [8.5]], list("AAABBB"))
    shares = []
    found = validate(problem, rows, {"": Nearest()}, make_folds(rows.codes), progress=shares.append)[""]
    assert found.decisions.tolist() == [0, 0, 1, 0, 1, 1]
    assert shares == sorted(shares) and len(shares) == 6 and shares[-1] == 1


def test_only_work_that_is_too_long_gets_fewer_folds():
    problem, rows = fitted(*random_rows(0, [5000, 5000], 2))
    plain = [BASELINE, *map(Recipe.of, RULES)]
    each_row = make_folds(rows.codes)
    assert affordable(problem, rows, plain, each_row) is each_row
    pairs = make_folds(rows.codes, groups=np.arange(10_000) // 2)
    fewer = affordable(problem, rows, plain, pairs)
    assert fewer.count == 10
    assert (fewer.of_row[::2] == fewer.of_row[1::2]).all()


def test_nested_validation_can_be_stopped():
    with cancelled_at(200):
        cross_validate(*random_rows(0, [50, 50], 3), "regularised", tuned=True)


def test_leaving_out_whole_birds_shows_what_single_rows_hide():
    table = small_table("repeated-measures")
    X, y = table.filter(like="f"), table["class"]
    assert cross_validate(X, y).tally.missed == 1
    by_bird = cross_validate(X, y, groups=table["bird"]).tally
    assert (by_bird.missed, by_bird.rows) == (16, 24)
    assert np.ptp(by_bird.error_interval) > 1.3 * np.ptp(replace(by_bird, worth=None).error_interval)


@pytest.mark.parametrize(
    ("name", "label", "reason"),
    [("wide", "tree", "too few rows"), ("smooth-spectra", "g", "nearly collinear")],
)
def test_a_singular_table_needs_regularisation(name, label, reason):
    table = small_table(name)
    X, y = table.drop(columns=label).to_numpy(), table[label].to_numpy()
    problem = Problem.fit(X, y)
    for rule, options in [("lda", {}), ("qda", {}), ("fisher", {}), ("regularised", {"shrink": 0})]:
        with pytest.raises(InputError, match=f"{reason}.*regularised"):
            problem.rule(rule, **options)
    shrink = default_shrink(problem.population)
    assert 0 < shrink <= 1
    blended = (problem.covariances + problem.population.pooled) / 2
    stated = Problem(problem.means, blended * (1 - shrink + shrink * np.eye(X.shape[1])), problem.priors)
    close(problem.rule("regularised").posterior(X), stated.rule("qda").posterior(X))
    refits = by_refits(X, y, np.arange(len(y))[:, None], "regularised", {}, problem.priors, None)
    assert cross_validate(X, y, "regularised").decisions.tolist() == refits.tolist()
    assert learn(Recipe.of("regularised", tuned=True), *fitted(X, y)).options["shrink"] > 0
