"""Which plane cuts a 3-D scene, and the controls that choose it."""

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import field, segmented, select, slider
from discrim_core.app.ui.nodes import Node
from discrim_core.plot.slices import Slice

_USUAL_AXIS = 2
_LONGEST_ON_A_BUTTON = 5  # letters


def can_be_sliced(scenario: Scenario) -> bool:
    """Scenes that are side by side leave no room for a slice."""
    return scenario.dimensions == 3 and scenario.view.compare != "side"


def is_sliced(scenario: Scenario) -> bool:
    """Whether a picture that has the stage to itself shows a slice."""
    return can_be_sliced(scenario) and "slice" in scenario.view.layers


def _fishers(study: Study) -> Slice | None:
    return Slice.fishers(study.scenario.framing.sight.problem(study.truth))


def _axis(study: Study) -> int:
    axis = study.scenario.view.slice_axis
    return _USUAL_AXIS if axis == "fisher" else axis


def _level(study: Study) -> float:
    scenario = study.scenario
    level = scenario.view.slice_at
    return float(f"{scenario.framing.sight_window[_axis(study)].mean():.12g}") if level is None else level


def slice_of(study: Study) -> Slice:
    """On the picture's axes. Where Fisher has no plane, the usual one stands in."""
    scenario = study.scenario
    if scenario.view.slice_axis == "fisher" and (fishers := _fishers(study)):
        return fishers
    return Slice.across(
        _axis(study), _level(study), scenario.framing.sight_window, scenario.framing.sight.names
    )


def slice_controls(study: Study, cut: Slice) -> Node:
    scenario = study.scenario
    names = scenario.framing.sight.names
    options: list[tuple[int | str, str]] = list(enumerate(names))
    if _fishers(study):
        options.append(("fisher", "Fisher's plane"))
    chosen = _axis(study) if cut.free else "fisher"
    if max(map(len, names)) > _LONGEST_ON_A_BUTTON:
        across = select("Slice across", options, chosen, edit("slice_across"))
    else:
        buttons = ((text, edit("slice_across", value=value), value == chosen) for value, text in options)
        across = segmented("Slice across", buttons)
    if not cut.free:
        return field("slice", across)
    ends = scenario.framing.sight_window[_axis(study)].tolist()
    action = assign_number("view", "slice_at")
    return field("slice", across, slider("Slice at", "Slice position", _level(study), ends, action))
