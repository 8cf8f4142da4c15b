"""The Fisher, Trade-offs and Sampling pages, against closed forms."""

import numpy as np
import pytest
from scipy.stats import norm

from discrim_core.app.state.presets import preset
from discrim_core.app.study.study import Study
from discrim_core.app.views.sampling.run import Design, Results, one_repeat
from discrim_core.app.views.sampling.verdicts import verdict
from tests.app.tab import Tab, as_number

SHARED = np.array([[1.5, 1], [1, 1.2]])
GAP = np.array([-2.2, 0])
DELTA = np.sqrt(GAP @ np.linalg.solve(SHARED, GAP))


def read(tab, *labels):
    return pytest.approx([as_number(tab.read(label)) for label in labels], rel=6e-4)


@pytest.mark.parametrize("angle", [0, 35, 120])
def test_the_ratio_and_error_at_an_angle(angle):
    tab = Tab(preset("shared"), "fisher").enter("Angle", str(angle))
    unit = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    ratio = (unit @ GAP) ** 2 / (unit @ SHARED @ unit)
    assert read(tab, "ratio", "projected-error") == [ratio, norm.cdf(-np.sqrt(ratio) / 2)]


@pytest.mark.parametrize("start", ["shared", "space", "penguins"])
def test_fishers_direction_attains_the_maximum_and_the_others_lose(start):
    tab = Tab().enter("Example", start).go("fisher")
    assert tab.click("Fisher").read("ratio") == tab.read("best-ratio")
    for other in ("Mean difference", "First component"):
        assert as_number(tab.click(other).read("ratio")) < as_number(tab.read("best-ratio"))


def test_the_threshold_sets_both_errors_and_only_the_rule():
    tab = Tab(preset("shared"), "tradeoffs").click("ln k").enter("Threshold", "1.5")
    errors = [norm.cdf(1.5 / DELTA - DELTA / 2), norm.sf(1.5 / DELTA + DELTA / 2)]
    assert read(tab, "first-error", "second-error", "auc") == [*errors, norm.cdf(DELTA / np.sqrt(2))]
    assert tab.scenario.classes == preset("shared").classes
    first, second = tab.scenario.built_for.priors
    assert np.log(second / first) == pytest.approx(1.5)


def test_minimax_and_neyman_pearson_for_a_chosen_pair():
    tab = Tab(page="tradeoffs").enter("Second class", 2).enter("Cost of deciding A when the truth is C", "3")
    tab.click("Minimax")
    assert read(tab, "first-error") == [3 * as_number(tab.read("second-error"))]
    assert tab.scenario.problem.priors == pytest.approx([0.5, 0.3, 0.2])
    assert tab.scenario.built_for.priors[1] == pytest.approx(0.3)
    assert tab.enter("Error level α", "0.01").click("Hold C's error at α").read("second-error") == "0.01000"


def test_a_fixed_rule_costs_more_than_bayes_except_at_its_own_prior():
    tab = Tab(preset("own"), "tradeoffs").click("No priors")
    assert tab.read("fixed-cost") == tab.read("bayes-cost")
    tab.enter("True prior of the first class", "0.9")
    assert as_number(tab.read("fixed-cost")) > as_number(tab.read("bayes-cost"))


def test_not_deciding_follows_chows_rule_here_and_in_explore():
    tab = Tab(preset("shared"), "tradeoffs").click("Don't decide").enter("Allow", True)
    cut = np.log(4) / DELTA  # the posterior 0.8 that a cost of 0.2 asks for
    error = norm.sf(cut + DELTA / 2)
    assert read(tab, "reject-error", "undecided") == [error, norm.cdf(cut - DELTA / 2) - error]
    assert tab.go("explore").shapes("regions", "region 2")[0]["path"]


def results_of(key, repeats):
    design = Design.of(Study(preset(key)))
    done = [one_repeat(design, index) for index in range(repeats)]
    return Results(design, done), done


def test_the_experiment_is_seeded_and_shows_the_known_biases():
    results, repeats = results_of("own", 30)
    np.testing.assert_array_equal(one_repeat(Design.of(Study(preset("own"))), 17).costs, repeats[17].costs)
    truth = preset("own").problem
    bayes = truth.risk(truth.rule("qda")).error
    true, apparent, left_out = results.costs[0, :, 1].T
    assert np.nanmin([repeat.costs[..., 0] for repeat in repeats]) > bayes - 1e-4
    assert apparent[0] < bayes < true[0]
    assert [true[-1], apparent[-1], left_out[-1]] == pytest.approx([bayes] * 3, abs=0.008)


def test_the_points_slider_doesnt_restart_the_curves_and_pooling_joins_qda_to_lda():
    def design(**classroom):
        return Design.of(Study(preset("own").changed({"classroom": classroom})))

    assert design(fan_size=10).name == design(fan_size=30).name
    pooling, boxes = (one_repeat(design(sampling_plot=plot), 0) for plot in ("pooling", "boxes"))
    assert pooling.regularised[[-1, 0]] == pytest.approx(boxes.costs[0, :2, 0])


@pytest.mark.parametrize(("key", "size", "words"), [("own", 200, "λ = 0 does best"), ("shared", 2, "lead")])
def test_pooling_has_a_verdict_of_its_own(key, size, words):
    classroom = {"sampling_plot": "pooling", "fan_size": size, "repeats": 20}
    assert words in Tab(preset(key).changed({"classroom": classroom}), "sampling").read("crossover")


def test_lda_stays_ahead_where_its_assumption_holds():
    assert verdict(results_of("shared", 30)[0]).words.startswith("LDA is still ahead")


def test_a_stopped_experiment_does_no_more_work_and_another_starts_afresh():
    tab = Tab(preset("own").changed({"classroom": {"repeats": 5}}), "sampling")
    tab.reply = tab.ask(edits=[{"op": "assign", "path": ["classroom", "repeats"], "value": 1000}])
    tab.state = tab.reply["state"]
    assert tab.click("Stop").read("sampling-progress") == "5 of 1000 samples"
    assert tab.ask(edits=[{"op": "assign", "path": ["seed"], "value": 2}])["unfinished"]


def test_sampling_says_that_it_is_about_a_refit():
    tab = Tab(preset("own").changed({"classroom": {"repeats": 5}})).enter("Example", "wine")
    tab.refresh([{"op": "assign", "path": ["classroom", "repeats"], "value": 5}]).go("sampling")
    assert tab.read("crossover").startswith("On Alcohol and Flavanoids alone, ")


@pytest.mark.parametrize("key", ["shared", "own", "hidden"])
def test_fisher_heeds_building_the_rule_from_the_sample(key):
    tab = Tab(preset(key).changed({"from_sample": True}))
    error = tab.read("error-fisher")
    assert error != Tab(preset(key)).read("error-fisher")
    assert tab.go("fisher").click("Fisher").read("projected-error") == error
    assert tab.click("All discriminants").cells("Errors at each rank")[-1][0] == error
