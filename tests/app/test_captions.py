"""The sentences above and below Explore's picture."""

import re

import pytest

from discrim_core.app.state.presets import preset, presets
from tests.app.tab import Tab


def test_the_lead_gives_a_sampled_error_as_a_percentage():
    tab = Tab(preset("clusters"))
    value, margin = re.fullmatch(r"([\d.]+)% ± ([\d.]+)%", tab.read("lead-error")).groups()
    in_the_tile = [float(part) for part in tab.read("error-neighbours").split("±")]
    assert [float(value) / 100, float(margin) / 100] == pytest.approx(in_the_tile, abs=1e-3)


@pytest.mark.parametrize("rivals", [[], ["logistic"]])
def test_one_link_fits_the_rules_to_a_sample_with_a_moved_point(rivals):
    tab = Tab(preset("outlier").changed({"from_sample": False, "rule": {"rivals": rivals}}))
    assert tab.text.count("Fit them all to the sample") == 1
    assert "→" in tab.click("Fit them all to the sample").read("moved")


def test_separation_of_one_class_is_not_claimed_for_all():
    scenario = preset("three").changed({"rule": {"name": "logistic"}})
    tab = Tab(scenario).refresh([{"op": "assign", "path": ["classes", 0, "mean"], "value": [40, 0]}])
    assert "Some classes' rows" in tab.text


@pytest.mark.parametrize(
    ("key", "rule", "stays"),
    [
        ("space", "lda", False),
        ("space", "neighbours", False),
        ("parabola", "fisher", False),
        ("line", "lda", False),
        ("middle", "fisher", False),
        ("shared", "naive", False),
        ("shared", "qda", True),
        ("spherical", "fisher", True),
        ("three", "lda", True),
        ("clusters", "qda", True),
    ],
)
def test_an_examples_point_stays_only_under_a_rule_that_it_is_true_of(key, rule, stays):
    point = presets()[key].point
    tab = Tab(preset(key)).refresh([{"op": "choose_rule", "value": rule}])
    assert (point in tab.text) == stays
    assert point in tab.undo().text


def test_a_point_about_the_true_boundary_goes_when_the_rules_are_fitted():
    assert presets()["crossing"].point not in Tab(preset("crossing").changed({"from_sample": True})).text
