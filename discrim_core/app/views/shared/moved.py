"""Moving a point of the simulated sample: its handle, its boxes, and what it does to the rules."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from discrim_core.app.state.edits import points  # noqa: F401 (it registers the edits named here)
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import Action, assign, edit
from discrim_core.app.ui.controls import button, entry, field
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import error_of
from discrim_core.app.ui.parts import class_name, note, section, text_of
from discrim_core.app.views.shared.handles import Surface, handle_at
from discrim_core.base.arrays import Floats
from discrim_core.model.kinds import kind_of
from discrim_core.samples.rows import Rows

_MOST_GRABBED = 1000  # with more points than this, a press that is meant to pan would land on one


class SamplePoint(NamedTuple):
    row: int  # in the whole sample, from 0
    code: int
    position: Floats

    @property
    def name(self) -> str:
        return f"Row {self.row + 1:,}"


def moved_points(scenario: Scenario) -> list[SamplePoint]:
    return [
        SamplePoint(sum(scenario.sizes[:code]) + place, code, np.array(point.to))
        for code, group in enumerate(scenario.classes)
        for place, point in sorted(group.moved_in_sample.items())
    ]


def _moving(surface: Surface, position: Floats, **which: int) -> Action:
    drag = {"op": "move_point", "per_pixel": surface.per_pixel(position).tolist(), **which}
    return {"drag": drag, "from_start": True}


def moving_dots(frame: Frame, surface: Surface) -> Action:
    """The drag of any dot, to which the browser adds the row. Empty where a dot must be picked first."""
    scenario = frame.scenario
    if not surface.flat or sum(scenario.sizes) > _MOST_GRABBED:
        return {}
    return _moving(surface, np.zeros(scenario.dimensions))


def point_handles(
    frame: Frame, to_pixels: Callable[[Rows], Floats], surface: Surface, offered: SamplePoint | None = None
) -> list[Node]:
    """One for each moved point, and one for a point that is `offered` for moving."""
    kinds = [(point, "moved") for point in moved_points(frame.scenario)]
    if offered and all(point.row != offered.row for point, _ in kinds):
        kinds.append((offered, "offered"))
    handles = []
    for point, kind in kinds:
        pixel = to_pixels(Rows(point.position[None], np.array([point.code])))[0]
        action = _moving(surface, point.position, row=point.row)
        label = f"{point.name} of the sample"
        handles.append(handle_at(surface.area, pixel, label, action, kind, frame.look.colour(point.code)))
    return handles


def _boxes(frame: Frame, point: SamplePoint) -> Node:
    boxes = (
        entry(f"{point.name}'s {name}", value, edit("type_point", row=point.row, axis=axis))
        for axis, (name, value) in enumerate(zip(frame.scenario.axis_names, point.position, strict=True))
    )
    back = edit("put_back", row=point.row)
    return field(
        f"moved {point.row}",
        h(
            "div.row.moved",
            class_name(point.name, point.code, frame.look),
            boxes,
            button("Put back", back, "link", aria_label=f"Put {point.name.lower()} back", data_once=True),
        ),
    )


def moved_section(frame: Frame) -> Node:
    """For the Sample tab."""
    scenario = frame.scenario
    moved = moved_points(scenario)
    chips = (
        button(
            class_name(name, index, frame.look),
            edit("hold_point", index=index),
            "chip",
            aria_label=f"Move a point of {name}",
            data_once=True,
        )
        for index, name in enumerate(scenario.names)
    )
    how = "Tap a dot and drag it" if frame.request.touch else "Drag a dot in the picture"
    return section(
        "Move a point",
        note(f"{how}, or take one from a class:"),
        h("div.chips", chips),
        (_boxes(frame, point) for point in moved),
        bool(moved) and note("A moved point stays where it is when the seed, a size or its class changes."),
        key="moved",
    )


def _unmoved(study: Study) -> Study:
    scenario = study.scenario
    classes = tuple(group.model_copy(update={"moved": ()}) for group in scenario.classes)
    parts = {name: getattr(scenario, name) for name in Scenario.model_fields} | {"classes": classes}
    return Study(Scenario.model_construct(**parts), study.files, study.effort)


def _changes(study: Study) -> str:
    """Each rule's true error before the move and after it."""
    before = _unmoved(study)
    changes = []
    for name in study.rule_names:
        then, now = before.rule(name), study.rule(name)
        if not (isinstance(then, Missing) or isinstance(now, Missing)):
            errors = (text_of(study.risk(rule), lambda risk: error_of(risk, 3)) for rule in (then, now))
            changes.append(f"{kind_of(name).title} {' → '.join(errors)}")
    return ", ".join(changes)


def effect_of_moving(frame: Frame) -> Child:
    """A line for the main picture's caption."""
    scenario = frame.scenario
    count = scenario.moved_count
    if not count:
        return None
    subject, them = ("The moved point", "it") if count == 1 else (f"The {count} moved points", "them")
    request = frame.request
    busy = request.moving and any(change.get("op") != "move_point" for change in request.edits)
    words: Child = f"{subject} {'is' if count == 1 else 'are'} in the sample. "
    if not scenario.from_sample:
        words = (
            f"{subject} can't affect rules that are built from the true parameters. ",
            button("Build them from the sample", assign("from_sample", value=True), "link"),
            " ",
        )
    elif not (busy or scenario.view.concealed) and (changes := _changes(frame.study)):
        words = f"{subject} {'takes' if count == 1 else 'take'} the true errors: {changes}. "
    way_back = button(f"Put {them} back", edit("put_back"), "link")
    return h("span.moved-effect", words, way_back, data_testid="moved", key="moved")
