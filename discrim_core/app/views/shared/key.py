"""What the marks in the main picture mean."""

from collections.abc import Iterator

from discrim_core.app.ui.actions import assign
from discrim_core.app.ui.controls import button, flag
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.app.views.shared.moved import moved_key
from discrim_core.app.views.shared.panels.point import brief_answer
from discrim_core.app.views.shared.rival_words import floor_key
from discrim_core.plot.plane import ALWAYS_NAMED


def _entries(frame: Frame) -> Iterator[tuple[str, Child]]:
    """The sign and the words for each thing that is drawn."""
    scenario = frame.scenario
    view = scenario.view
    dimensions = scenario.dimensions
    look = view.style if dimensions == 3 and view.solid is None else None
    split = scenario.cluster_count > len(scenario.classes)
    if look != "solids":
        if "points" in view.layers and frame.study.drawn is not None:
            yield "dot", "a row" if scenario.source else "a sample point"
            if "mistakes" in view.layers:
                yield "ring", "misclassified"
        if dimensions == 1:
            yield "ellipse.bell", "a class's prior × density"
        elif "ellipses" in view.layers or look == "ellipsoids":
            yield "ellipse", term("ellipse", "a cluster's spread" if split else "a class's spread")
        if split:
            yield "overall", "a class's mean"
    if look != "ellipsoids":
        yield "region", term("decision region", "where that class is decided")
    has_a_plane = dimensions == 2 or "slice" in frame.plots
    if dimensions == 1:
        yield "area", term("misclassified mass")
    elif look == "ellipsoids" or (has_a_plane and "shading" in view.layers):
        yield "mass", term("misclassified mass")


def _classes(frame: Frame) -> Node:
    scenario = frame.scenario
    chips = (
        button(
            title,
            assign("view", "picked", value=None if index == scenario.picked else name),
            "chip",
            aria_pressed=flag(index == scenario.picked),
            aria_label=f"Pick out {name}",
        )
        for index, (title, name) in enumerate(zip(class_names(frame), scenario.names, strict=True))
    )
    return h("div.chips", chips, role="group", aria_label="Pick out a class")


def key(frame: Frame, picking: bool = False) -> Child:
    """It follows the picture, and explains what that drew.

    With `picking`, many classes are listed, and a click picks one out.
    """
    look = frame.look
    picked = frame.scenario.picked
    own = look.colour((picked or 0) if picking else frame.scenario.classroom.pair[0])
    entries = (
        h("span", h(f"span.sign.{sign}", style=f"--track:{look.alarm if sign == 'mass' else own}"), words)
        for sign, words in _entries(frame)
    )
    crowded = len(frame.scenario.classes) > ALWAYS_NAMED or frame.scenario.view.compare == "side"
    listed = picking and (crowded or picked is not None)
    signs = h(
        "div.key.small",
        listed and _classes(frame),
        entries,
        floor_key(frame),
        moved_key(frame),
        role="group",
        aria_label="Key",
        key="key",
    )
    return brief_answer(frame), signs
