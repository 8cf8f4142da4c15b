"""Rules that are built for other priors or costs than the true ones."""

import numpy as np
import pytest
from scipy.stats import norm

from discrim_core.app.state.presets import opening, preset
from discrim_core.app.study.study import Study
from discrim_core.app.views import PAGE_TITLES
from discrim_core.app.views.sampling.run import Design, one_repeat
from tests.app.monkey import visit
from tests.app.tab import Tab, as_number, stated

APART = stated([[0], [2]], [[[1]], [[1]]], [0.8, 0.2], rule={"name": "lda"})


def error_at(threshold):
    return 0.8 * norm.cdf(threshold / 2 - 1) + 0.2 * norm.sf(threshold / 2 + 1)


@pytest.mark.parametrize("page", PAGE_TITLES)
def test_every_page_says_so_shows_the_price_and_offers_the_way_back(page):
    tab = visit(Tab(APART, "tradeoffs").click("ln k").enter("Threshold", "1"), page)
    words = tab.read("built-for")
    assert "built for other priors (0.269, 0.731)" in words
    if page != "report":  # which is about the fit to the sample
        assert f"LDA's error from {error_at(np.log(0.25)):#.4g} to {error_at(1):#.4g}" in words
    assert "built for other" not in tab.click("Use the true ones").text
    assert tab.scenario.classes == APART.classes


@pytest.mark.parametrize("apart", [40, 300])
@pytest.mark.parametrize(("held", "cell"), [("A", (0, 1)), ("B", (1, 0))])
def test_an_error_is_held_however_far_apart_the_classes_are(apart, held, cell):
    tab = Tab(stated([[0], [apart]], [[[1]], [[1]]]), "tradeoffs").click(f"Hold {held}'s error at α")
    assert tab.read("first-error" if held == "A" else "second-error") == "0.05000"
    tab = tab.reloaded().go("explore").click("Rule")
    assert tab.numbers("True confusion matrix")[cell] == 0.05


def test_a_fixed_rule_stays_put_when_the_truth_changes_and_posteriors_follow_the_truth():
    tab = Tab(APART, "tradeoffs").click("Hold A's error at α").go("explore").click("Rule")
    before = tab.cells("True confusion matrix")
    assert before[0][1] == "0.05000"
    tab.click("Priors, costs").enter("Prior of A, typed", "0.5").enter(
        "Cost of deciding A when the truth is B", "9"
    )
    assert tab.click("Rule").cells("True confusion matrix") == before
    assert "priors (" in tab.read("built-for")
    assert "and costs" in tab.read("built-for")
    assert (
        tab.click("Point").enter("Point's x", "1").cells("Posteriors and risks at the point")[0][0]
        == "0.5000"
    )


def test_the_rules_own_priors_and_costs_can_be_typed_and_follow_their_classes():
    tab = Tab().click("Rule").enter("Build the rules for other", True)
    tab.enter("The rules' prior of A, typed", "0.2").enter(
        "The rules' cost of deciding A when the truth is C", "7"
    )
    truth = opening().problem
    rule = truth.rule("qda", priors=[0.2, 0.48, 0.32], costs=[[0, 1, 1], [1, 0, 1], [7, 1, 0]])
    assert as_number(tab.read("error-qda")) == pytest.approx(truth.risk(rule).error, rel=6e-4)
    tab.click("Classes").click("+ Add class").act({"ui": {"selected": 1}}).click("Remove class B")
    assert tab.scenario.built_for.costs == ((0, 1, 1), (7, 0, 1), (1, 1, 0))
    assert tab.scenario.built_for.priors == pytest.approx([0.6, 0.96, 1])
    assert tab.scenario.costs is None


def test_sampling_fits_the_fixed_rule():
    scenario = preset("shared").changed({"built_for": {"priors": [0.95, 0.05]}})
    truth = scenario.problem
    limit = truth.risk(truth.rule("lda", priors=[0.95, 0.05])).error
    largest = [one_repeat(Design.of(Study(scenario)), index).costs[-1, 0, 0] for index in range(5)]
    assert np.mean(largest) == pytest.approx(limit, abs=0.02)


def test_a_cut_off_on_the_default_data_leaves_the_prevalence_alone(real_files):
    tab = Tab.of_table((real_files / "Default.csv").read_bytes(), "default", ["student", "balance"])
    # Yes wherever its posterior passes 0.2.
    threshold = np.log(333 / 9667) + np.log(0.8 / 0.2)
    tab.click("LDA").go("tradeoffs").click("ln k").enter("Threshold", str(threshold)).go("explore")
    assert tab.read("apparent-lda") == "0.03730 (373/10,000)"
    assert tab.scenario.problem.priors == pytest.approx([0.9667, 0.0333])
    assert tab.go("report").numbers("LDA, apparent").tolist() == [[9432, 235], [138, 195]]


@pytest.mark.parametrize("page", PAGE_TITLES)
def test_every_page_says_what_its_numbers_are_about(page):
    words = visit(Tab().enter("Example", "wine"), page).read("about")
    assert words.startswith("Classes fitted to wine, 178 rows: ")
    assert ("the full model" if page == "report" else "refit on Alcohol and Flavanoids, out of 13") in words
