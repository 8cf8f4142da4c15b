"""The actions that every page has."""

from itertools import groupby

from discrim_core.app.state.examples import examples
from discrim_core.app.state.presets import opening, presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.keys import key_of
from discrim_core.app.ui.actions import Action, assign, edit, show
from discrim_core.app.ui.controls import button, checkbox, field, flag, segmented
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import section
from discrim_core.app.views import DOCUMENTS, PAGE_TITLES
from discrim_core.app.views.shared.panels.layers import comparison

CONTROLS = {
    "priors": "Priors",
    "costs": "Costs",
    "classes": "Classes",
    "sample": "Sample",
    "rule": "Rule",
    "point": "Point",
}


def _example_on_show(scenario: Scenario) -> str:
    """A preset's title tells of its classes or their boundary, so it holds only until those are changed."""
    if scenario.source:
        return scenario.source.name
    preset = presets().get(scenario.preset or "")
    if preset is None or preset.scenario.problem.means.shape != scenario.problem.means.shape:
        return "Your own classes"
    if key_of(scenario.problem) != key_of(preset.scenario.problem):
        return f"Changed: {preset.title}"
    return scenario.preset or ""


def examples_menu(frame: Frame) -> Node:
    source = frame.scenario.source
    entries = [(preset.group, key, preset.title) for key, preset in presets().items()]
    entries += [("Real data", key, example.title) for key, example in examples().items()]
    current = _example_on_show(frame.scenario)
    uploaded = source is not None and source.digest is not None
    listed = not uploaded and any(key == current for _, key, _ in entries)
    groups = (
        h("optgroup", (h("option", title, value=key) for _, key, title in members), label=group, key=group)
        for group, members in groupby(entries, lambda entry: entry[0])
    )
    return h(
        "select.examples",
        not listed and h("option", current, value="", disabled=True),
        groups,
        aria_label="Example",
        value=current if listed else "",
        on=edit("load") | show(zoom=None),
    )


def dimensions_switch(frame: Frame) -> Node:
    now = frame.scenario.dimensions
    return segmented(
        "Dimensions", ((f"{count}-D", edit("dimensions", value=count), count == now) for count in (1, 2, 3))
    )


def _menu(name: str, label: str, *content: Child) -> Child:
    return (
        h(f"button.{name}", label, type="button", popovertarget=name, key=f"{name} opener"),
        h(f"div.menu.{name}", content, id=name, popover="auto", key=name),
    )


def _while_presenting(frame: Frame) -> Child:
    """The other pages, what is shown, and which controls stay on screen."""
    page = frame.request.page
    pages = (
        button(title, {"page": name}, popovertarget="presenting", aria_pressed=flag(name == page))
        for name, title in PAGE_TITLES.items()
        if name not in DOCUMENTS
    )
    kept = (
        checkbox(
            text, control in frame.scenario.view.controls, edit("include", field="controls", item=control)
        )
        for control, text in CONTROLS.items()
    )
    exploring = page == "explore"
    example = h("div.row.top", examples_menu(frame), exploring and dimensions_switch(frame))
    return _menu(
        "presenting",
        "Menu",
        section("Pages", h("div.actions", pages)),
        page != "lessons" and section("Example", field("example", example)),
        exploring and (comparison(frame), section("Controls on screen", h("div.columns", kept))),
    )


def zoomed_window(frame: Frame) -> list[tuple[float, float]] | None:
    """The part of a flat picture that the tab has zoomed to, which the scenario doesn't know."""
    scenario = frame.scenario
    zoom = frame.ui.zoom
    if zoom is None or zoom.picture != scenario.framing.picture_name:
        return None
    if scenario.dimensions == 3 or scenario.framing.sight.matrix is not None:
        return None
    return [zoom.x, zoom.y][: scenario.dimensions]


def adding_a_step(frame: Frame) -> Action:
    """Opens the lesson editor, at a new step that shows what this page shows."""
    adding = edit("add_step", page=frame.request.page, window=zoomed_window(frame))
    tidying = show(zoom=None, writing="text")
    if frame.request.page == "lessons":
        return adding | tidying
    return {"page": "lessons", "on_arrival": adding["edit"]} | tidying


def _conceal(frame: Frame, kind: str = "") -> Node:
    concealed = frame.scenario.view.concealed
    return button(
        "Reveal numbers" if concealed else "Hide numbers",
        assign("view", "concealed", value=not concealed),
        kind,
        data_keys="b .",
        key="conceal",
    )


def _undo() -> Node:
    return button("Undo", {"command": "undo"}, data_keys="Control+z Meta+z", data_command="undo")


def _presenting_actions(frame: Frame) -> Child:
    leave = edit("present", value=False)
    return (
        _undo(),
        _conceal(frame),
        _while_presenting(frame),
        button("Exit", leave, data_keys="Escape", aria_label="Exit presenter mode", key="present"),
    )


def _usual_actions(frame: Frame) -> Child:
    """A phone's bar has room only for Undo, Redo and Share, so there the others are under More."""
    editing = frame.whole.editing  # the editor has its own Reset and its own way to add a step
    resettable = not editing and frame.whole != opening()
    resetting = edit("restart_step" if frame.whole.lesson else "reset") | show(zoom=None)
    presenting = edit("preview_lesson", presenting=True) if editing else edit("present", value=True)
    presentable = frame.request.page not in DOCUMENTS
    concealed = frame.scenario.view.concealed
    adding = "Add this view as a step"
    in_full = f"{adding} of your own lesson"
    redo_keys = "Control+y Control+Shift+z Meta+Shift+z"

    def entry(label: str, action: Action) -> Node:
        return button(label, action, popovertarget="more", key=label)

    return (
        resettable and button("Reset", resetting, "spare", key="reset"),  # leftmost, so no other moves for it
        not editing
        and button("+ Step", adding_a_step(frame), "spare", aria_label=adding, title=in_full, key="step"),
        _undo(),
        button("Redo", {"command": "redo"}, data_keys=redo_keys, data_command="redo"),
        concealed and _conceal(frame, "spare"),
        presentable and button("Present", presenting, "spare", key="present"),
        _menu(
            "more",
            "More",
            resettable and entry("Reset", resetting),
            concealed and entry("Reveal numbers", assign("view", "concealed", value=False)),
            presentable and entry("Present", presenting),
            not editing and entry(in_full, adding_a_step(frame)),
        ),
    )


def toolbar(frame: Frame) -> Node:
    presenting = frame.scenario.view.presenter and frame.request.page not in DOCUMENTS
    actions = _presenting_actions(frame) if presenting else _usual_actions(frame)
    share = button("Share", show(sharing=True), "primary", key="share")
    return h("div.toolbar", actions, share, role="group", aria_label="Actions", key="toolbar")
