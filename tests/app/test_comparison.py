"""Sampling's comparison of rules, and the presets that lead to it."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from discrim_core.app.state.presets import preset, presets
from discrim_core.app.study.study import Study
from discrim_core.app.views.sampling.run import Design, Repeat, Results, one_repeat
from discrim_core.app.views.sampling.verdicts import verdict
from discrim_core.samples import experiment
from discrim_core.samples.simulate import simulate
from tests.app.tab import Tab, as_number, stated
from tests.app.teacher import Undrawn
from tests.app.test_lesson_claims import points_of

BOXES = {"sampling_plot": "boxes", "repeats": 5}


@cache
def mean_errors(key):
    """On other samples than those that the preset opens with."""
    design = Design.of(Study(preset(key).changed({"seed": 101})))
    costs = np.mean([one_repeat(design, index).costs[0, :, 0] for index in range(40)], axis=0)
    return dict(zip(design.names, costs, strict=True))


# Each caption's claim, in how far the rules' errors are above the Bayes error and in the errors themselves.
CLAIMS = {
    "few": lambda over, _: over["qda"] > 1.15 * max(over["naive"], over["lda"]),
    "correlated": lambda _, error: error["naive"] > 2.2 * error["lda"],
    "opposite": lambda _, error: min(error["lda"], error["logistic"], error["naive"]) > 1.5 * error["qda"],
    "tails": lambda over, _: over["qda"] > 1.5 * max(over["lda"], over["logistic"]),
    "clusters": lambda _, error: min(error["lda"], error["qda"]) > 2 * error["neighbours"],
    "outlier": lambda over, _: over["lda"] > 2 * over["logistic"],
}


def holds(key, errors):
    truth = preset(key).problem
    least = truth.risk(truth.rule("bayes"), 1e-4).error
    return CLAIMS[key]({name: error - least for name, error in errors.items()}, errors)


def test_every_preset_about_fitted_rules_has_a_claim():
    assert set(CLAIMS) == {key for key in presets() if preset(key).from_sample}


@pytest.mark.parametrize("key", CLAIMS)
def test_a_caption_is_true_of_samples_in_general(key):
    assert holds(key, mean_errors(key))


@pytest.mark.parametrize("key", CLAIMS)
def test_a_preset_makes_its_point_at_first_sight_and_leads_to_the_boxes(key):
    tab = Undrawn().enter("Example", key)
    study = Study(tab.scenario)
    errors = {name: study.risk(study.rule(name)).error for name in mean_errors(key)}
    assert holds(key, errors)
    assert presets()[key].point in tab.text
    tab.refresh([{"op": "assign", "path": ["classroom", "repeats"], "value": 5}])
    size = tab.click("Compare over many samples").scenario.sizes[0]
    assert f"over 5 samples of {size} points a class" in tab.text


def test_logistic_regression_hardly_notices_the_outlier():
    with_it = Study(preset("outlier"))
    rows = with_it.sample.rows
    others = np.abs(rows.points).max(axis=1) < 8
    without = LogisticRegression(C=np.inf).fit(rows.points[others], rows.codes[others])
    assert others.sum() == len(others) - 1
    assert np.array_equal(with_it.rule("logistic").decide(rows.points), without.predict(rows.points))


@pytest.mark.parametrize(
    ("key", "path", "value", "stays"),
    [
        ("tails", ["seed"], 7, True),
        ("tails", ["classes", 0, "df"], 30, False),
        ("few", ["classes", 0, "size"], 500, False),
        ("few", ["from_sample"], False, False),
        ("clusters", ["rule", "k"], 100, False),
        ("outlier", ["classes", 1, "moved"], [], False),
        ("own", ["classes", 0, "df"], 3, False),
        ("own", ["classes", 0, "size"], 500, True),
    ],
)
def test_a_caption_goes_when_it_may_be_false(key, path, value, stays):
    tab = Undrawn(preset(key)).refresh([{"op": "assign", "path": path, "value": value}])
    assert (presets()[key].point in tab.text) == stays


@pytest.mark.parametrize("key", ["tails", "clusters"])
def test_the_rivals_errors_are_those_of_scikit_learns_on_fresh_points(key):
    truth = preset(key).problem
    standard = experiment.draw(truth, 30, 3, 0)
    rivals = [experiment.Entrant("logistic"), experiment.Entrant("neighbours", (("k", 7),))]
    rows = experiment.Trial(truth, standard, truth).rows
    test = simulate(truth, [30_000] * 2, 0)
    models = [LogisticRegression(C=np.inf), KNeighborsClassifier(7)]
    for model, (true, apparent, _) in zip(
        models, experiment.estimates(truth, standard, truth, rivals), strict=True
    ):
        fitted = make_pipeline(StandardScaler(), model).fit(rows.points, rows.codes)
        assert true == approx(1 - fitted.score(*test), abs=0.007)
        assert apparent == approx(1 - fitted.score(rows.points, rows.codes))


def test_the_floor_under_heavy_tails_is_the_closed_form():
    scenario = stated([[0, 0], [2, 0]], [np.eye(2)] * 2, classroom=BOXES)
    heavy = scenario.changed({"classes": [group.model_dump() | {"df": 5} for group in scenario.classes]})
    assert as_number(Undrawn(heavy, "sampling").read("floor")) == approx(
        stats.t.sf((5 / 3) ** 0.5, 5), abs=5e-4
    )


def test_the_boxes_are_the_quartiles_of_the_samples_errors_and_lie_above_the_floor():
    scenario = preset("clusters").changed({"classroom": {"repeats": 9, "fan_size": 20}})
    tab = Tab(scenario, "sampling")
    design = Design.of(Study(scenario))
    costs = np.array([one_repeat(design, index).costs[0, :, 0] for index in range(9)])
    assert costs.min() > as_number(tab.read("floor"))
    for name, own, box in zip(design.names, costs.T, tab.shapes("learning", "box"), strict=True):
        across = points_of(box)[:, 0]
        assert [across.min(), across.max()] == approx(np.percentile(own, [25, 75]), abs=1e-3)
        assert as_number(tab.read(f"mean-{name}")) == approx(own.mean(), abs=5e-4)


@pytest.mark.parametrize(("dimensions", "plot"), [(1, "leave-one-out"), (3, "boxes")])
def test_the_rivals_are_drawn_and_downloaded_in_any_dimensions(dimensions, plot):
    tab = Undrawn(preset("clusters")).click(f"{dimensions}-D")
    changes = {"classroom": {"repeats": 5, "sampling_plot": plot}, "rule": {"rivals": ["logistic"]}}
    tab = Tab(tab.scenario.changed(changes), "sampling")
    assert "Neighbours (k = 5)" in tab.text and "Logistic" in tab.text
    assert "Neighbours (k = 5)" in str(tab.download("svg", "learning"))


def test_rules_join_and_leave_and_the_fan_keeps_one():
    tab = Undrawn(preset("own").changed({"classroom": BOXES}), "sampling")
    tab.enter("Logistic", True).enter("QDA", False).enter("Fisher", False)
    assert Design.of(Study(tab.scenario)).names == ["lda", "logistic"]
    assert (tab.scenario.rule.name, tab.scenario.rule.rivals) == ("lda", ("logistic",))
    assert tab.enter("LDA", False).read("crossover") == "There is only one rule to compare."
    assert "at least one rule" in tab.refusal("Logistic", False)


def test_a_rule_with_too_few_points_has_no_box():
    scenario = preset("clusters").changed({"classroom": {"repeats": 5, "fan_size": 2}})
    tab = Tab(scenario, "sampling")
    assert [tab.read(f"mean-{name}") for name in ("qda", "neighbours")] == ["–", "–"]
    assert len(tab.shapes("learning", "box")) == 1
    assert tab.read("crossover") == "With 2 points a class, only one rule can be fitted."


def verdict_on(means, repeats, sizes=(10,), seed=0, spread=0.01):
    """`means` has each rule's mean error at each size. The samples' luck is mostly shared."""
    random = np.random.default_rng(seed)
    rules = tuple(map(experiment.Entrant, means))
    design = Design(preset("own").problem, preset("own").problem, 0, (), rules, sizes)
    table = np.reshape(list(means.values()), (len(means), -1)).T[..., None]
    costs = (table + random.normal(0, 0.03) + random.normal(0, spread, table.shape) for _ in range(repeats))
    return verdict(Results(design, [Repeat(each, np.empty(0)) for each in costs]))


def test_a_verdict_is_firm_only_on_enough_evidence():
    clear = {"lda": 0.2, "qda": 0.3, "logistic": 0.25}
    assert verdict_on(clear, 30) == ("With 10 points a class, LDA does best. QDA does worst.", True)
    assert not verdict_on(clear, 10).is_firm
    assert verdict_on(clear, 4).words == "Too few samples to say yet."
    assert sum(verdict_on({"lda": 0.2, "qda": 0.2}, 25, seed=seed).is_firm for seed in range(100)) <= 4
    twins = verdict_on({"lda": 0.2, "fisher": 0.2, "qda": 0.3}, 30, spread=0)
    assert twins.words.startswith("With 10 points a class, LDA and Fisher do best.")


@pytest.mark.parametrize(
    ("other", "errors", "words"),
    [
        ("qda", [0.4, 0.2, 0.1], "QDA beats LDA from about 20 points a class."),
        ("qda", [0.2, 0.2, 0.1], "QDA beats LDA at every sample size tried."),
        ("qda", [0.4, 0.35, 0.3], "At 80 points a class, QDA and LDA are too close to call."),
        ("naive", [0.4, 0.35, 0.1], "Naive Bayes does best from about 80 points a class. With 5, LDA does."),
    ],
)
def test_the_curves_verdict_says_where_the_lead_changes(other, errors, words):
    assert verdict_on({"lda": [0.3] * 3, other: errors}, 30, (5, 20, 80)).words == words
