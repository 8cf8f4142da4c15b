"""The sentences above and below Explore's picture."""

import re

import pytest

from discrim_core.app.state.presets import preset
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
