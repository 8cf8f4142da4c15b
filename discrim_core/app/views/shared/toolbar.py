"""The actions that every page has."""

from itertools import groupby

from discrim_core.app.state.examples import examples
from discrim_core.app.state.presets import opening, presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.keys import key_of
from discrim_core.app.ui.actions import Action, assign, edit, show
from discrim_core.app.ui.controls import button, checkbox, flag, segmented
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import section
from discrim_core.app.views import DOCUMENTS, PAGE_TITLES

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


def _while_presenting(frame: Frame) -> Child:
    """The other pages, and which controls stay on screen."""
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
    menu = h(
        "div.menu",
        section("Pages", h("div.actions", pages)),
        page == "explore" and section("Controls on screen", h("div.columns", kept)),
        id="presenting",
        popover="auto",
        key="menu",
    )
    return h("button", "Menu", type="button", popovertarget="presenting", key="opener"), menu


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


def _add_step(frame: Frame) -> Node:
    label = "Add this view as a step"
    words = ("+", h("span", " Step"))
    title = f"{label} of your own lesson"
    return button(words, adding_a_step(frame), "add-step", aria_label=label, title=title, key="step")


def _reset(frame: Frame) -> Child:
    """The opening example has nothing to reset. It is the leftmost button, so that no other moves for it."""
    resetting = edit("restart_step" if frame.whole.lesson else "reset") | show(zoom=None)
    return frame.whole != opening() and button("Reset", resetting, key="reset")


def toolbar(frame: Frame) -> Node:
    view = frame.scenario.view
    presentable = frame.request.page not in DOCUMENTS
    undo = button("Undo", {"command": "undo"}, data_keys="Control+z Meta+z", data_command="undo")
    conceal = button(
        "Reveal numbers" if view.concealed else "Hide numbers",
        assign("view", "concealed", value=not view.concealed),
        data_keys="b .",
        key="conceal",
    )
    if view.presenter and presentable:
        leave = edit("present", value=False)
        actions: Child = (
            undo,
            conceal,
            _while_presenting(frame),
            button("Exit", leave, data_keys="Escape", aria_label="Exit presenter mode", key="present"),
        )
    else:
        redo_keys = "Control+y Control+Shift+z Meta+Shift+z"
        editing = frame.whole.editing
        presenting = edit("preview_lesson", presenting=True) if editing else edit("present", value=True)
        actions = (
            not editing and (_reset(frame), _add_step(frame)),  # the editor has its own
            undo,
            button("Redo", {"command": "redo"}, data_keys=redo_keys, data_command="redo"),
            view.concealed and conceal,
            presentable and button("Present", presenting, key="present"),
        )
    share = button("Share", show(sharing=True), "primary", key="share")
    return h("div.toolbar", actions, share, role="group", aria_label="Actions", key="toolbar")
