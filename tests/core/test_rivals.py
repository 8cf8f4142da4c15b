"""Logistic regression and nearest neighbours."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from discrim_core import InputError, Problem, cross_validate
from discrim_core.app.study.keys import key_of
from discrim_core.risk.sampled import ROUGH, sampled_risk
from discrim_core.rivals.by_k import errors_by_k, leave_one_out_by_k
from discrim_core.rivals.fitting import built_for, fit_rival
from discrim_core.rivals.held_out import can_hold_out, held_out_by_k, held_out_decisions
from discrim_core.samples.folds import make_folds
from discrim_core.samples.simulate import simulate
from tests.core.helpers import cancelled_at, close, random_problem, spheres

pytestmark = pytest.mark.filterwarnings("error")
RIVALS = ["logistic", "neighbours"]


def overlapping(seed, sizes, dimensions):
    means = 0.7 * np.random.RandomState(seed).normal(size=(len(sizes), dimensions))
    truth = spheres(means, priors=sizes)
    return truth, *simulate(truth, sizes, seed)


def fit(name, X, y, priors=None, costs=None, **options):
    sizes = np.bincount(y)
    names = spheres(
        np.zeros((len(sizes), X.shape[1])), priors=sizes if priors is None else priors, costs=costs
    )
    return fit_rival(name, names, X, y, **options)


def unpenalised():
    penalty = {"alpha": 1e-12} if "alpha" in LogisticRegression().get_params() else {"C": 1e12}  # from 1.10
    return LogisticRegression(**penalty, solver="newton-cg", tol=1e-11)


def standardised_neighbours(k):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k))


def is_separable(X, y):
    """By linear programming: some direction raises a row's own score, and lowers none."""
    count = y.max() + 1
    design = np.column_stack([X, np.ones(len(X))])
    leads = [
        np.kron(np.eye(count)[i] - np.eye(count)[k], x)
        for x, i in zip(design, y, strict=True)
        for k in range(count)
    ]
    return (
        -linprog(-np.sum(leads, axis=0), np.negative(leads), np.zeros(len(leads)), bounds=(-1, 1)).fun > 1e-6
    )


@pytest.mark.parametrize(
    ("sizes", "dimensions"), [([40, 70], 1), ([50, 30, 80], 1), ([60] * 5, 2), ([90, 60, 70], 6)]
)
def test_logistic_posteriors_are_scikit_learns(sizes, dimensions):
    _, X, y = overlapping(1, sizes, dimensions)
    rule = fit("logistic", X, y)
    assert not rule.separated
    close(rule.posterior(3 * X), unpenalised().fit(X, y).predict_proba(3 * X), 1e-7)


def test_logistic_error_is_the_normal_tail_of_its_line():
    truth, X, y = overlapping(2, [60, 90], 3)
    model = unpenalised().fit(X, y)
    scores = (truth.means @ model.coef_[0] + model.intercept_) / np.linalg.norm(model.coef_)
    close(truth.risk(fit("logistic", X, y)).error, truth.priors @ norm.cdf(scores * [1, -1]), 1e-8)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_logistic_risk_heeds_intercepts_that_no_means_could_give(dimensions):
    truth, X, y = overlapping(3, [30, 90, 50, 70, 40], dimensions)
    truth = truth.reweighted(costs=random_problem(0, 5, 1, general=True).costs)
    rule = fit_rival("logistic", truth, X, y)
    counted = sampled_risk(truth, rule)
    close(truth.risk(rule).confusion, counted.confusion, counted.tolerance)


def test_separation_is_flagged_just_where_a_linear_program_finds_it():
    flags = []
    for seed in range(40):
        count = 2 + seed % 3
        X, y = simulate(random_problem(seed, count, 1 + seed % 2), [7] * count, seed)
        flags.append(fit("logistic", X, y).separated)
        assert flags[-1] == is_separable(X, y), seed
    assert 8 < sum(flags) < 32


def test_a_separated_boundary_runs_along_the_widest_gap():
    X, y = simulate(spheres([[0, 0], [6, 3]]), [30, 50], 0)
    rule = fit("logistic", X, y)
    widest = make_pipeline(StandardScaler(), SVC(kernel="linear", C=1e9)).fit(X, y)
    between = np.random.RandomState(0).normal([3, 1.5], 1, (2000, 2))
    assert rule.separated and (rule.decide(X) == y).all()
    assert (rule.decide(between) == widest.predict(between)).mean() > 0.95


def test_one_separated_class_leaves_the_others_unpenalised():
    X, y = simulate(spheres([[0, 0], [1, 1], [12, 0]]), [50] * 3, 0)
    rule = fit("logistic", X, y)
    assert rule.separated and (rule.decide(X[100:]) == 2).all()
    close(rule.posterior(X[:100])[:, :2], unpenalised().fit(X[:100], y[:100]).predict_proba(X[:100]), 1e-4)


def test_a_wild_outlier_is_no_separation():
    _, X, y = overlapping(4, [50, 50], 2)
    X[0] = 3e3 * (X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))
    rule = fit("logistic", X, y)
    assert not rule.separated
    close(rule.posterior(X[1:]), unpenalised().fit(X[1:], y[1:]).predict_proba(X[1:]), 1e-6)


@pytest.mark.parametrize(("k", "dimensions"), [(1, 2), (4, 2), (5, 1), (30, 3), (3, 15)])
def test_neighbours_are_scikit_learns(k, dimensions):
    _, X, y = overlapping(5, [70, 130, 110], dimensions)
    new = np.random.RandomState(0).normal(size=(600, dimensions))
    model = standardised_neighbours(k).fit(X, y)
    rival = fit("neighbours", X, y, k=k)
    assert (rival.decide(new) == model.predict(new)).all()
    np.testing.assert_allclose(rival.posterior(new), model.predict_proba(new))  # so no vote is exactly 0


@pytest.mark.parametrize("k", [1, 2, 5, 40])
def test_rows_tied_with_the_kth_share_its_vote(k):
    random = np.random.RandomState(0)
    X = random.randint(0, 9, (400, 2)) / 10
    y = random.randint(0, 3, 400)
    new = random.randint(0, 18, (60, 2)) / 20
    expected = []
    for distances in np.linalg.norm((new[:, None] - X) / X.std(axis=0), axis=2).round(9):
        kth = np.sort(distances)[k - 1]
        shares = (distances < kth) + (distances == kth) * (k - sum(distances < kth)) / sum(distances == kth)
        expected.append(np.bincount(y, shares) / k)
    close(fit("neighbours", X, y, k=k).posterior(new), expected)


@pytest.mark.parametrize("name", RIVALS)
def test_priors_costs_reject_and_tilts_act_on_the_posteriors(name):
    truth, X, y = overlapping(6, [40, 90, 60], 2)
    costs = np.array([[0, 2.1, 1.3, 0.61], [1.7, 0, 3.1, 0.61], [1.1, 1.9, 0, 0.61]])
    other = truth.reweighted([0.5, 0.2, 0.3], costs, tilts=[0, 0.4, -0.2])
    plain = fit_rival(name, truth, X, y)
    weights = plain.posterior(X) * other.priors / truth.priors
    for rival in (fit_rival(name, other, X, y), built_for(plain, other)):
        close(rival.posterior(X), weights / weights.sum(axis=1, keepdims=True))
        assert (rival.decide(X) == (weights * np.exp(other.tilts) @ costs).argmin(axis=1)).all()
        assert None in rival.predict(X)


@pytest.mark.parametrize("name", RIVALS)
def test_a_class_that_cannot_occur_is_never_decided(name):
    X, y = simulate(spheres([[0], [5], [10]]), [20] * 3, 0)
    rival = fit(name, X, y, priors=[0, 1, 1])
    assert rival.decide(X).min() == 1
    close(rival.posterior(X).sum(axis=1), 1)


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize("spread", [1, 10])
def test_units_origin_row_order_and_constants_do_not_matter(name, spread):
    X, y = simulate(spheres(spread * np.array([[0, 0], [1, 1], [2, 0]])), [40, 60, 50], 0)
    X = X.round(1)

    def changed(points):
        return np.column_stack([points * [1e-40, -3e20] + [7e-38, 0], np.full(len(points), 0.1)])

    other = fit(name, changed(X)[::-1], y[::-1])
    close(other.posterior(changed(X + 0.1)), fit(name, X, y).posterior(X + 0.1), 1e-6)


def test_a_collinear_column_does_not_change_logistic_regression():
    _, X, y = overlapping(7, [40, 40, 40], 2)
    wider = np.column_stack([X, X @ [2, -1]])
    rule = fit("logistic", wider, y)
    assert not rule.separated
    close(rule.posterior(wider), fit("logistic", X, y).posterior(X))


@pytest.mark.parametrize(("sizes", "dimensions"), [([1, 1], 1), ([1, 1, 1], 2), ([3, 2], 20)])
def test_a_handful_of_rows_is_enough(sizes, dimensions):
    truth, X, y = overlapping(8, sizes, dimensions)
    rule = fit("logistic", X, y)
    assert rule.separated and (rule.decide(X) == y).all() and 0 < truth.risk(rule).error < 1
    everyone = fit("neighbours", X, y, k=50)
    assert everyone.k == len(y)
    close(everyone.posterior(X), np.tile(truth.priors, (len(y), 1)))


def test_classes_with_the_same_rows_go_to_the_earlier():
    X = np.tile([[0.0], [1], [3]], (2, 1))
    y = np.repeat([0, 1], 3)
    assert not fit("neighbours", X, y, k=1).decide(X).any()
    close(fit("logistic", X, y).posterior(X), 0.5)


@pytest.mark.parametrize(
    ("name", "shape", "options", "message"),
    [
        ("neighbours", (9, 2), {"k": 0}, "whole number"),
        ("neighbours", (9, 2), {"k": 2.5}, "whole number"),
        ("logistic", (9, 2), {"k": 3}, "no option “k”"),
        ("logistic", (9, 2), {}, "Every variable is constant"),
        ("neighbours", (20_001, 6), {}, "at most 20,000 rows"),
        ("logistic", (40_000, 200), {}, "takes at most"),
    ],
)
def test_refusals(name, shape, options, message):
    with pytest.raises(InputError, match=message):
        fit(name, np.zeros(shape), np.arange(shape[0]) % 3, **options)


@pytest.mark.parametrize("name", RIVALS)
def test_long_fits_and_searches_can_be_cancelled(name):
    _, X, y = overlapping(9, [3000] * 3, 20)
    with cancelled_at(3):
        fit(name, X, y).decide(X)


def test_cache_keys_tell_fits_apart():
    truth, X, y = overlapping(10, [30, 30], 2)
    neighbours = fit("neighbours", X, y)
    fits = [neighbours, neighbours.with_k(3), fit("neighbours", X, y[::-1]), fit("logistic", X, y)]
    fits += [built_for(rival, truth.reweighted([1, 2])) for rival in fits]
    assert len({key_of(rival) for rival in fits}) == len(fits)
    assert key_of(neighbours) == key_of(fit("neighbours", X.copy(), y))


def test_errors_against_k_are_those_of_each_fit():
    truth, X, y = overlapping(11, [20, 30, 25], 2)
    rival = fit_rival("neighbours", truth, X, y)
    curves = errors_by_k(truth, rival, points=ROUGH)
    assert curves.ks.tolist() == list(range(1, 76))
    for k in (1, 2, 9, 75):
        model = standardised_neighbours(k).fit(X, y)
        close(curves.training[k - 1].error, 1 - model.score(X, y))
        close(curves.true[k - 1].confusion, sampled_risk(truth, rival.with_k(k), points=ROUGH).confusion)


def test_leave_one_out_against_k_is_scikit_learns_and_wins_no_tied_votes():
    truth, X, y = overlapping(11, [15, 15, 15], 2)
    curve = leave_one_out_by_k(truth, fit_rival("neighbours", truth, X, y))
    for k in (1, 2, 10, 44):
        expected = cross_val_predict(standardised_neighbours(k), X, y, cv=PredefinedSplit(np.arange(45)))
        close(curve[k - 1].error, np.mean(expected != y))


@pytest.mark.parametrize("size", [100, 3000])
@pytest.mark.parametrize("digits", [1, 9])
def test_a_held_out_row_has_no_vote_even_among_its_copies(size, digits):
    truth, X, y = overlapping(3, [size, size], 1)
    X = X.round(digits)
    ks = np.array([1, 4, 90])
    held = np.arange(0, len(y), size // 10)
    found = held_out_by_k(fit_rival("neighbours", truth, X, y), held, ks)
    for row, decisions in zip(held, found.T, strict=True):
        rest = fit("neighbours", np.delete(X, row, axis=0), np.delete(y, row))
        assert decisions.tolist() == [rest.with_k(k).decide(X[[row]])[0] for k in ks]


@pytest.mark.parametrize("name", RIVALS)
def test_validation_standardises_inside_each_fold(name):
    _, X, y = overlapping(12, [40, 40, 40], 3)
    X[0, 0] = 40
    model = unpenalised() if name == "logistic" else standardised_neighbours(5)
    expected = cross_val_predict(model, X, y, cv=PredefinedSplit(make_folds(y, 5).of_row))
    assert (cross_validate(X, y, name, folds=5).decisions == expected).all()


def test_k_is_tuned_inside_each_fold():
    random = np.random.RandomState(0)
    X = random.uniform(0, 5, (400, 2))
    chequered = cross_validate(X, X.astype(int).sum(axis=1) % 2, "neighbours", folds=4, tuned=True)
    smooth = cross_validate(X, X[:, 0] + 2 * random.normal(size=400) > 2.5, "neighbours", folds=4, tuned=True)
    small, large = ([options["k"] for _, options in found.choices] for found in (chequered, smooth))
    assert len(small) == 4 and max(small) < min(large)


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize(
    ("seed", "count", "dimensions"), [(1, 3, 2), (2, 4, 3), (5, 2, 1), (6, 2, 3), (7, 2, 20)]
)
def test_leaving_one_out_is_refitting(seed, count, dimensions, name):
    truth = random_problem(seed, count, dimensions, general=seed % 2)
    X, y = simulate(truth, [8] * count, seed)
    X = np.column_stack([X.round(1)[:, 1:], X[:, 0] if dimensions < 3 else np.arange(len(y)) == 0])
    expected = []
    for row, code in enumerate(y):
        # A vote is worth prior / size, which the held row mustn't change.
        shrunk = np.where(np.arange(count) == code, 7 / 8, 1) if name == "neighbours" else 1
        weights = truth.reweighted(truth.priors * shrunk)
        expected.append(fit_rival(name, weights, np.delete(X, row, 0), np.delete(y, row)).decide(X[row])[0])
    assert held_out_decisions(fit_rival(name, truth, X, y), X, y).tolist() == expected


def test_tied_votes_dont_flatter_neighbours_on_noise():
    X = np.random.default_rng(3).normal(size=(400, 2))
    y = np.arange(400) % 2
    rival = fit_rival("neighbours", Problem.fit(X, y), X, y, k=2)
    assert np.mean(held_out_decisions(rival, X, y) != y) == pytest.approx(0.5, abs=0.08)


def test_a_rival_leaves_out_single_rows_only_where_that_is_quick():
    _, X, y = overlapping(13, [500, 500], 100)
    assert cross_validate(X, y, "logistic").folds == 10
    assert cross_validate(X[:, :20], y, "logistic").folds == cross_validate(X, y, "neighbours").folds == 1000
    assert can_hold_out("logistic", rows=30 * 200, variables=3, classes=30)  # Sampling's largest


@pytest.mark.parametrize("name", RIVALS)
def test_a_class_of_one_row_is_reported_and_the_rest_are_validated(name):
    _, X, y = overlapping(14, [15, 1, 15], 2)
    for choosing in (False, True):
        found = cross_validate(X, y, name, stepwise=choosing, tuned=choosing)
        assert found.impossible.tolist() == [15] and found.tally.rows == 30 and "class “1”" in found.reason


def test_the_sampled_error_of_heavy_tails_is_the_closed_form():
    truth = Problem([[0, 0], [2, 0]], [np.eye(2)] * 2, df=5)
    risk = sampled_risk(truth, truth.rule("lda"))
    assert abs(risk.error - 0.126585) < risk.error_tolerance < 1e-3
