"""Moving a point of the simulated sample: its handle, its boxes, and what it does to the rules."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from discrim_core.app.state.edits import points  # noqa: F401 (it registers the edits named here)
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import Action, edit
from discrim_core.app.ui.controls import button, entry, field
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import error_of
from discrim_core.app.ui.parts import class_name, dash_sample, note, section, text_of
from discrim_core.app.views.shared.handles import Surface, handle_at
from discrim_core.app.views.shared.rival_words import fit_to_the_sample, is_unequal
from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import kind_of
from discrim_core.plot.figure import Panel
from discrim_core.plot.line import cut_lines
from discrim_core.plot.plane import trace_outlines
from discrim_core.plot.style import fade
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


def moved_rows(scenario: Scenario) -> Rows | None:
    """The same points for a picture to mark, if it shows the sample."""
    moved = moved_points(scenario) if "points" in scenario.view.layers else []
    if not moved:
        return None
    return Rows(np.array([point.position for point in moved]), np.array([point.code for point in moved]))


def _moving(surface: Surface, position: Floats, **which: int) -> Action:
    drag = {"op": "move_point", "per_pixel": surface.per_pixel(position).tolist(), **which}
    return {"drag": drag, "from_start": True}


def drag_of_dots(frame: Frame, surface: Surface) -> Action | None:
    """The drag of any dot, to which the browser adds the row. A drag in a scene turns it instead."""
    scenario = frame.scenario
    if not surface.flat or sum(scenario.sizes) > _MOST_GRABBED:
        return None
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


def _how_to_move(frame: Frame) -> str:
    if frame.request.touch:
        return "Tap a dot and drag it, or take one from a class:"
    if frame.scenario.dimensions == 3:
        return "Click a dot and drag it, or take one from a class:"
    if sum(frame.scenario.sizes) > _MOST_GRABBED:
        return "Take one from a class, and drag its handle:"
    return "Drag a dot in the picture, or take one from a class:"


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
    return section(
        "Move a point",
        note(_how_to_move(frame)),
        h("div.chips", chips),
        (_boxes(frame, point) for point in moved),
        bool(moved) and note("A moved point stays where it is when the seed, a size or its class changes."),
        key="moved",
    )


def _unmoved(study: Study) -> Study:
    scenario = study.scenario
    classes = tuple(group.model_copy(update={"moved": ()}) for group in scenario.classes)
    return Study(scenario.changed({"classes": classes}), study.files, study.effort)


def _moving_otherwise(frame: Frame) -> bool:
    """Whether a gesture is changing the sample itself, when a comparison would double its cost."""
    request = frame.request
    return request.moving and any(change.get("op") != "move_point" for change in request.edits)


def _has_earlier_boundary(scenario: Scenario) -> bool:
    return bool(scenario.moved_count and scenario.from_sample and scenario.dimensions < 3)


def _earlier_colour(frame: Frame) -> str:
    return fade(frame.look.muted, 0.4)


def draw_earlier_boundary(frame: Frame, panel: Panel, rule: Classifier | None) -> None:
    """Where a rule's boundary would be if no point were moved."""
    if not _has_earlier_boundary(frame.scenario) or _moving_otherwise(frame):
        return
    if rule is None or rule is frame.study.floor:
        return
    earlier = _unmoved(frame.study).rule(rule.name)
    if isinstance(earlier, Missing):
        return
    if frame.scenario.dimensions == 1:
        pieces = cut_lines(panel, earlier)
    else:
        pieces = list(trace_outlines(panel, earlier).boundaries)
    panel.lines(pieces, _earlier_colour(frame), 4, name="before the move")


def moved_key(frame: Frame) -> Child:
    """It waits for the end of a gesture, since a longer key could resize the plot."""
    scenario = frame.steady
    moved = moved_rows(scenario)
    point = None
    if moved is not None and not scenario.framing.pulled_apart:
        sign = h("span.sign.moved", style=f"--track:{frame.look.colour(moved.codes[0])}")
        point = h("span", sign, "a moved point")
    if not _has_earlier_boundary(scenario):
        return point
    return point, h("span", dash_sample("qda", _earlier_colour(frame)), "before the move")


def _changes(study: Study) -> str:
    """Each rule's true error before the move and after it."""
    before = _unmoved(study)
    changes = []
    for name in study.compared:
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
    subject, them = ("the moved point", "it") if count == 1 else (f"the {count} moved points", "them")
    in_a_step = frame.whole.lesson is not None and not frame.whole.editing  # which has its own way back
    way_back = not in_a_step and button(f"Put {them} back", edit("put_back"), "link")
    words: Child = f"The rules are built from the sample, with {subject}. "
    if is_unequal(frame.study):  # the remark on fairness says why, and has the remedy
        words = f"Only the rivals follow {subject}. "
    elif not scenario.from_sample:
        remedy = fit_to_the_sample(), way_back and " · "
        words = (f"Rules from the true parameters ignore {subject}. ", remedy)
    elif not (_moving_otherwise(frame) or scenario.view.concealed) and (changes := _changes(frame.study)):
        words = f"True error of the fitted rules, before and after the move: {changes}. "
    return h("span.moved-effect", words, way_back, data_testid="moved", key="moved")
