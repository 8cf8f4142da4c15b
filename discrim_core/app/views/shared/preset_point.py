"""The sentence that says what a preset shows."""

from collections.abc import Hashable

from discrim_core.app.state.presets import presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.keys import key_of
from discrim_core.app.ui.actions import Action, assign
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h


def _truth(scenario: Scenario) -> Hashable:
    problem = scenario.problem
    return key_of((problem.clusters, problem.priors, problem.costs, scenario.built_for))


def _fitting(scenario: Scenario) -> Hashable:
    """All but the seed, since a sentence about fitted rules is about samples in general."""
    moved = tuple(group.moved for group in scenario.classes)
    return scenario.from_sample, scenario.sizes, moved, scenario.rule.k


def _holds(now: Scenario, then: Scenario) -> bool:
    """It goes away with any change that could make it false."""
    return _truth(now) == _truth(then) and (not then.from_sample or _fitting(now) == _fitting(then))


def _to_the_boxes() -> Action:
    showing = assign("classroom", "sampling_plot", value="boxes")
    return {"page": "sampling", "on_arrival": showing["edit"]}


def preset_point(frame: Frame) -> Child:
    """A preset about fitted rules leads on to their comparison, since one sample proves nothing."""
    scenario = frame.scenario
    preset = presets().get(scenario.preset or "")
    if preset is None or frame.whole.lesson:
        return h("span")
    leads_on = preset.scenario.classroom.sampling_plot == "boxes" and not frame.exporting
    return h(
        "span",
        _holds(scenario, preset.scenario) and preset.point,
        leads_on and (" ", button("Compare over many samples →", _to_the_boxes(), "link")),
    )
