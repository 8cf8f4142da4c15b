"""The main picture, with a tab of controls beside it."""

from discrim_core.app.study.absent import Missing
from discrim_core.app.ui.actions import show
from discrim_core.app.ui.controls import button, flag
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.views.shared.axes import axes_picker
from discrim_core.app.views.shared.matrices import parameters
from discrim_core.app.views.shared.panels import PANELS
from discrim_core.app.views.shared.panels.rule import floor_numbers, rule_numbers
from discrim_core.app.views.shared.stages import concealable, regions_stage
from discrim_core.app.views.shared.toolbar import dimensions_switch, examples_menu
from discrim_core.model.kinds import kind_of

_TABS = {
    "priors": "Priors, costs",
    "classes": "Classes",
    "rule": "Rule",
    "sample": "Sample",
    "point": "Point",
    "view": "View",
}
_DRAGS = ("move", "stretch", "move_in_space", "stretch_in_space")
_UNMOVED_BY_DRAGS = ("priors", "sample", "view")


def _side(frame: Frame) -> Child:
    view = frame.scenario.view
    request = frame.request
    tab = frame.ui.tab
    if view.presenter:
        chosen = [panel(frame) for name, panel in PANELS.items() if name in view.controls]
        return h("div.side", h("div.body", chosen), key="side") if chosen else None
    dragging = request.moving and all(change.get("op") in _DRAGS for change in request.edits)
    if dragging and tab in _UNMOVED_BY_DRAGS:
        return h("div.side", stale=True, key="side")
    tabs = (button(text, show(tab=name), aria_pressed=flag(name == tab)) for name, text in _TABS.items())
    return h(
        "div.side",
        h("div.row.top", examples_menu(frame), dimensions_switch(frame)),
        axes_picker(frame),
        h("div.tabs", tabs, role="group", aria_label="Controls"),
        h("div.body", PANELS[tab](frame), tab == "priors" and PANELS["costs"](frame), key=tab),
        key="side",
    )


def view(frame: Frame) -> Layout:
    stage = regions_stage(frame, introduced=True)
    screen = h("div.workspace", stage, _side(frame), key="explore")
    rule = frame.study.shown
    if isinstance(rule, Missing):
        return Layout(screen, "Decision regions", stage, lambda: parameters(frame))
    title = f"{kind_of(rule.name).title} decision regions"
    return Layout(
        screen,
        title,
        stage,
        lambda: (
            parameters(frame),
            concealable(frame, h("div.cards", rule_numbers(frame, rule), floor_numbers(frame))),
        ),
    )
