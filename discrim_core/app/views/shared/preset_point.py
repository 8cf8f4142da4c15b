"""The sentence that says what a preset shows."""

from collections.abc import Hashable

from discrim_core.app.state.presets import Preset, presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.keys import decide_alike, key_of
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import Action, assign
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.model.kinds import RIVALS


def _truth(scenario: Scenario) -> Hashable:
    problem = scenario.problem
    return key_of((problem.clusters, problem.priors, problem.costs, scenario.built_for))


def _fitting(scenario: Scenario) -> Hashable:
    """All but the seed, since a sentence about fitted rules is about samples in general."""
    if not scenario.from_sample:
        return None
    moved = tuple(group.moved for group in scenario.classes)
    return scenario.sizes, moved, scenario.rule.k


def _draws_its_rule(study: Study, then: Scenario) -> bool:
    """Or another that comes to the same, as QDA does to LDA under one covariance."""
    name = then.rule.name
    if study.scenario.rule.options(name, study.truth) != then.rule.options(name, study.truth):
        return False
    if study.rule_name == name:
        return True
    chosen = study.rule(study.rule_name)
    return name not in RIVALS and not isinstance(chosen, Missing) and decide_alike(chosen, study.rule(name))


def _holds(study: Study, preset: Preset) -> bool:
    """It goes away with any change that could make it false."""
    now = study.scenario
    then = preset.scenario
    is_same = _truth(now) == _truth(then) and _fitting(now) == _fitting(then)
    return is_same and (preset.any_rule or _draws_its_rule(study, then))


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
        _holds(frame.study, preset) and preset.point,
        leads_on and (" ", button("Compare over many samples →", _to_the_boxes(), "link")),
    )
