"""The Trade-offs page as a diagnostic test, against closed forms and scikit-learn."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix, precision_score, recall_score, roc_auc_score

from discrim_core.app.state.presets import opening, preset
from discrim_core.app.study.cache import Cache
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.app.study.study import Study
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.threshold import Pair
from tests.app.tab import Tab, as_number, stated

RATES = ("sensitivity", "specificity", "positive-predictive-value", "negative-predictive-value")
COUNTED = [f"counted-{name}" for name in RATES]
APART = stated([[0], [2]], [[[1]], [[1]]], [0.8, 0.2], rule={"name": "lda"})


def read(tab, *labels):
    return pytest.approx([as_number(tab.read(label)) for label in labels], rel=6e-4)


def typed(tab, label):
    return tab.find(f"{label}, typed")[1]["value"]


def positive(tab):
    menu = tab.find("Positive class")[1]
    return tab.scenario.names[menu["on"]["values"][int(menu["value"])]]


def labels(tab, figure):
    shapes = tab.reply["figures"][figure]["layout"]["shapes"]
    return [shape["label"]["text"] for shape in shapes if "label" in shape]


def curve(tab, figure, name):
    (shape,) = tab.shapes(figure, name)
    return np.array([point.split(",") for point in shape["path"][1:].split("L")], dtype=float)


def named(*names, priors=(1, 1)):
    groups = zip(APART.classes, names, priors, strict=True)
    classes = [group.model_dump() | {"name": name, "prior": prior} for group, name, prior in groups]
    return APART.changed({"classes": classes})


def patients(seed=0, labels=("No", "Yes")):
    random = np.random.default_rng(seed)
    ill = np.arange(400) >= 320
    points = random.normal(size=(400, 2)) + np.outer(ill, [1.5, 0.5])
    table = pd.DataFrame({"u": points[:, 0], "v": points[:, 1], "ill": np.where(ill, labels[1], labels[0])})
    return table.round(4).to_csv(index=False)


@pytest.mark.parametrize("cutoff", [0.05, 0.2, 0.9])
@pytest.mark.parametrize("index", [0, 1])
def test_the_four_rates_at_a_posterior_cut_off(index, cutoff):
    tab = (
        Tab(APART, "tradeoffs").enter("Positive class", index).enter("Posterior cut-off, typed", str(cutoff))
    )
    prevalence = (0.8, 0.2)[index]
    # How far the boundary lies from the negative mean, towards the positive one.
    boundary = 1 + np.log(cutoff / (1 - cutoff) * (1 - prevalence) / prevalence) / 2
    sensitivity = norm.sf(boundary - 2)
    specificity = norm.cdf(boundary)
    found = prevalence * sensitivity
    cleared = (1 - prevalence) * specificity
    false_alarms = 1 - prevalence - cleared
    missed = prevalence - found
    predictive = [found / (found + false_alarms), cleared / (cleared + missed)]
    assert read(tab, *RATES) == [sensitivity, specificity, *predictive]
    assert read(tab, "pair-error", "prevalence") == [false_alarms + missed, prevalence]
    assert typed(tab, "Posterior cut-off") == str(cutoff)
    assert tab.scenario.classes == APART.classes
    assert Tab.following(tab.link()).text == tab.text


def test_the_cut_off_starts_where_the_costs_put_it():
    tab = Tab(preset("disease"), "tradeoffs")
    assert as_number(typed(tab, "Posterior cut-off")) == pytest.approx(1 / 51, rel=6e-4)
    assert "LDA decides Ill where its posterior passes 0.01961." in tab.text
    assert "P(decide Ill | Healthy)" in tab.text


def test_another_scale_or_positive_class_leaves_the_rule_alone():
    tab = Tab(APART, "tradeoffs").enter("Posterior cut-off, typed", "0.3")
    rule = tab.scenario.built_for
    rates = [tab.read(name) for name in RATES]
    assert typed(tab.enter("Positive class", 0), "Posterior cut-off") == "0.7"
    assert [tab.read(RATES[place]) for place in (1, 0, 3, 2)] == rates
    threshold = as_number(typed(tab.click("ln k"), "Threshold"))
    assert threshold == pytest.approx(np.log(0.2 / 0.8 * 0.7 / 0.3), rel=6e-4)
    assert tab.scenario.built_for == rule
    assert positive(tab.undo().undo()) == "B"


@pytest.mark.parametrize("text", ["0", "1", "20", "-0.1"])
def test_a_cut_off_that_is_no_probability_is_refused(text):
    assert "above 0 and below 1" in Tab(APART, "tradeoffs").refusal("Posterior cut-off, typed", text)


@pytest.mark.parametrize(("pixels", "end"), [(-5000, "0.001"), (5000, "0.999")])
def test_a_drag_stops_short_of_certainty(pixels, end):
    assert typed(Tab(APART, "tradeoffs").drag("Cut-off on the chart", pixels, 0), "Posterior cut-off") == end


def test_a_cut_off_that_rounds_to_certainty_is_put_as_ln_k():
    tab = Tab(APART.changed({"costs": [[0, 1e7], [1, 0]]}), "tradeoffs")
    assert f"LDA decides B where ln f₁ / f₂ < −{np.log(4e7):.4g}." in tab.text


def test_a_class_that_never_occurs_has_no_posterior_to_cut():
    tab = Tab(named("A", "B", priors=(1, 0)), "tradeoffs")
    assert tab.read("positive-predictive-value") == "–"
    assert read(tab.enter("Threshold", "0"), "sensitivity") == [norm.cdf(1)]


@pytest.mark.parametrize(
    ("names", "priors", "guess"),
    [
        (("No", "Yes"), (1, 9), "Yes"),
        (("Ill", "Healthy"), (9, 1), "Ill"),
        (("0", "1"), (1, 1), "1"),
        (("FALSE", "TRUE"), (1, 1), "TRUE"),
        (("Not obese", "Obese"), (1, 9), "Obese"),
        (("Cats", "Dogs"), (9, 1), "Dogs"),
        (("Cats", "Dogs"), (1, 9), "Cats"),
    ],
)
def test_the_positive_class_is_guessed(names, priors, guess):
    assert positive(Tab(named(*names, priors=priors), "tradeoffs")) == guess


def test_the_positive_class_lasts_while_it_is_in_the_pair():
    tab = Tab(page="tradeoffs").enter("Positive class", 0)
    assert positive(tab.enter("Second class", 2)) == "A"
    assert positive(tab.enter("First class", 2)) == "A"  # the two change places
    assert positive(tab.enter("Second class", 1)) == "C"  # the rarer


def test_another_table_has_its_own_positive_class():
    tab = Tab.of_table(patients(), "ill", ["u", "v"], "tradeoffs").enter("Positive class", 0)
    assert positive(tab.reloaded()) == "No"
    tab.go("data").upload(patients(1, ("Healthy", "Ill")), "other.csv").go("tradeoffs")
    assert positive(tab) == "Ill"


def test_a_tables_counts_and_rates_are_scikit_learns():
    table = pd.read_csv(io.StringIO(patients()))
    points = table[["u", "v"]]
    ill = table["ill"] == "Yes"
    # Its covariance divides by N, where the unbiased one divides by N − 2.
    fit = LinearDiscriminantAnalysis().fit(points, ill)
    prior_odds = np.log(80 / 320)
    log_odds = (fit.decision_function(points) - prior_odds) * 398 / 400 + prior_odds
    decided = log_odds > np.log(0.3 / 0.7)
    tab = (
        Tab.of_table(patients(), "ill", ["u", "v"], "tradeoffs")
        .click("LDA")
        .enter("Posterior cut-off, typed", "0.3")
    )
    assert tab.numbers("Counts at the cut-off").tolist() == confusion_matrix(ill, decided).tolist()
    recalls = [recall_score(ill, decided), recall_score(~ill, ~decided)]
    assert read(tab, *COUNTED) == [*recalls, precision_score(ill, decided), precision_score(~ill, ~decided)]
    assert read(tab, "sample-auc") == [roc_auc_score(ill, log_odds)]
    assert "Counts at the cut-off" in tab.download("html")


def test_counted_predictive_values_follow_the_true_priors_and_say_so():
    tab = Tab.of_table(patients(), "ill", ["u", "v"]).enter("Prior of No, typed", "0.99").go("tradeoffs")
    (cleared, false_alarms), (missed, found) = tab.enter("Posterior cut-off, typed", "0.02").numbers(
        "Counts at the cut-off"
    )
    hits = 0.01 * found / (found + missed)
    alarms = 0.99 * false_alarms / (cleared + false_alarms)
    assert read(tab, "counted-positive-predictive-value") == [hits / (hits + alarms)]
    assert "Weighted by the priors" in tab.read("counted-error")


def test_the_default_data_at_a_cut_off_of_a_fifth(real_files):
    tab = Tab.of_table(
        (real_files / "Default.csv").read_bytes(), "default", ["balance", "student"], "tradeoffs"
    )
    assert positive(tab) == "Yes"
    tab.click("LDA").enter("Posterior cut-off, typed", "0.2")
    assert tab.numbers("Counts at the cut-off").tolist() == [[9432, 235], [138, 195]]
    assert tab.read("counted-error") == "373 of 10,000 misclassified: 3.73%."
    assert tab.read("prevalence") == "0.0333"
    assert read(tab, *COUNTED) == [195 / 333, 9432 / 9667, 195 / 430, 9432 / 9570]


def test_many_rows_are_counted_in_mid_drag():
    scenario = APART.changed({"classes": [group.model_dump() | {"size": 5000} for group in APART.classes]})
    moved = scenario.changed({"built_for": {"priors": [0.3, 0.7]}})
    cache = Cache(64)

    def counts(scenario, effort):
        return Diagnostic(Pair(Study(scenario, effort=effort))).tally.counts.tolist()

    before = counts(scenario, Effort(cache))
    assert before != counts(moved, Effort(cache, Pace.MOVING)) == counts(moved, Effort())


@pytest.mark.parametrize("index", [0, 1])
def test_both_errors_are_drawn_against_the_cut_off(index):
    tab = Tab(APART, "tradeoffs").enter("Positive class", index)
    odds = (0.2 / 0.8, 0.8 / 0.2)[index]
    for name, error in (("False negative", lambda x: norm.cdf(x - 2)), ("False positive", norm.sf)):
        cutoffs, drawn = curve(tab, "errors", name)[8:-8].T
        assert drawn == pytest.approx(error(1 + np.log(odds * cutoffs / (1 - cutoffs)) / 2), abs=0.004)
        assert f"{name} rate" in labels(tab, "errors")


@pytest.mark.parametrize("index", [0, 1])
def test_one_roc_has_every_rule_and_passes_through_the_cut_off(index):
    tab = Tab(preset("own"), "tradeoffs").enter("Positive class", index)
    x, y = curve(tab, "roc", "ROC of QDA").T
    false_alarms = 1 - as_number(tab.read("specificity"))
    sensitivity = np.interp(false_alarms, np.sort(x), np.sort(y))
    assert sensitivity == pytest.approx(as_number(tab.read("sensitivity")), abs=0.004)
    key = labels(tab, "roc")
    assert f"QDA: area {tab.read('auc')}" in key
    assert f"LDA, Fisher: area {tab.click('LDA').read('auc')}" in key


def test_areas_beside_a_sampled_one_have_its_number_of_places():
    tab = Tab(preset("clusters"), "tradeoffs")
    areas = [text.partition("area ")[2] for text in labels(tab, "roc") if "area" in text]
    assert len(areas) == 4 and tab.read("auc") in areas and "±" in tab.read("auc")
    assert {len(area.split()[0]) for area in [*areas, tab.read("sample-auc")]} == {len("0.967")}


def test_hidden_numbers_stay_hidden():
    tab = Tab(preset("disease"), "tradeoffs")
    numbers = [tab.read(name) for name in (*RATES, "auc", "first-error", "pair-error", "counted-error")]
    tab = Tab(preset("disease").changed({"view": {"concealed": True}}), "tradeoffs")
    assert not [text for text in numbers if text in tab.text + "".join(labels(tab, "roc"))]


def test_a_rule_that_cant_be_built_says_what_stands_in():
    thin = "x,y,g\n0,0,A\n1,1,A\n2,2,A\n5,0,B\n3,0,B\n4,1,B\n4,-1,B\n"
    tab = Tab.of_table(thin, "g", ["x", "y"], "tradeoffs").click("QDA")
    assert "LDA is shown. QDA can't be built" in tab.text


@pytest.mark.parametrize("topic", ["Cut-off", "No priors"])
def test_a_cost_of_nothing_leaves_its_box(topic):
    label = "Cost of deciding B when the truth is A, typed"
    tab = Tab(APART, "tradeoffs").click(topic).enter(label, "0")
    assert "Raise those costs" in tab.text
    assert not tab.reply["figures"]
    assert "Raise those costs" not in tab.enter(label, "2").text


def test_not_deciding_says_that_a_rule_declines_only_while_it_does():
    tab = Tab(opening(), "tradeoffs").click("Don't decide")
    assert "declines" not in tab.text
    assert "QDA declines" in tab.enter("Allow", True).text
    assert "At this cost QDA always decides" in tab.enter("Cost of “Don't decide”, typed", "0.9").text


def test_a_cut_off_says_that_it_always_decides():
    assert "“Don't decide” is set aside" in Tab(APART.changed({"reject_cost": 0.2}), "tradeoffs").text


@pytest.mark.parametrize(("removed", "left"), [("A", "B"), ("B", None), ("C", "B")])
def test_the_positive_class_follows_its_class_when_one_is_removed(removed, left):
    tab = Tab(page="tradeoffs").enter("Positive class", 1).go("explore").click("Classes")
    scenario = tab.act({"ui": {"selected": "ABC".index(removed)}}).click(f"Remove class {removed}").scenario
    index = scenario.classroom.positive
    assert (None if index is None else scenario.names[index]) == left


def test_not_deciding_starts_at_a_cost_although_a_mistake_is_free():
    free = opening().changed({"costs": [[0, 0, 1], [1, 0, 1], [1, 1, 0]]})
    tab = Tab(free, "tradeoffs").click("Don't decide").enter("Allow", True)
    assert tab.scenario.reject_cost == 0.2
    assert as_number(tab.read("undecided")) < 0.5


def test_the_page_says_why_another_pair_has_another_cut_off():
    tab = Tab(opening(), "tradeoffs").enter("Posterior cut-off, typed", "0.2")
    assert typed(tab.enter("Second class", 2), "Posterior cut-off") != "0.2"
    assert "Each pair has its own cut-off" in tab.text
    assert "Each pair" not in Tab(APART, "tradeoffs").text


def test_the_cost_chart_takes_in_the_whole_of_a_lopsided_rules_line():
    tab = Tab(page="tradeoffs").click("No priors").enter("Threshold, typed", "3")
    top = tab.reply["figures"]["costs"]["layout"]["yaxis"]["range"][1]
    assert top > as_number(tab.read("worst-cost"))
    tab.enter("True prior of the first class", 1)
    assert tab.reply["figures"]["costs"]["layout"]["yaxis"]["range"][1] == top
