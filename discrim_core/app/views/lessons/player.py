"""A lesson's step beside its plot."""

import math
from contextlib import suppress
from dataclasses import replace

from discrim_core.app.state.scenario import LessonPlace
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import Action, show
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note, warning
from discrim_core.app.views.lessons import figures
from discrim_core.app.views.lessons.course import lessons
from discrim_core.app.views.lessons.facts import Facts
from discrim_core.app.views.lessons.form import Lesson, Step
from discrim_core.app.views.lessons.formulas import Lookup, formula
from discrim_core.app.views.lessons.questions import has_answered, moving, question, summary
from discrim_core.app.views.lessons.words import faults, prose
from discrim_core.app.views.shared.authors_note import attribution
from discrim_core.app.views.shared.matrices import parameters
from discrim_core.base.errors import InputError

LEAVE = moving("leave_lesson")

# How the names of the live numbers that are true errors or costs begin.
_TRUE_ERRORS = (
    "error",
    "cost",
    "confusion",
    "bayes_error",
    "projected_error",
    "class_risk",
    "worst",
    "mean_",
)


def beside(frame: Frame, title: str, side: Child, stage: Node, words: Child = None) -> Layout:
    screen = h("div.workspace.lesson", h("div.side", side, key="side"), stage, key="lessons")
    return Layout(screen, title, (words, stage), lambda: parameters(frame))


def _onward(place: LessonPlace, lesson: Lesson) -> tuple[str, Action] | None:
    """Nothing follows a lesson from a link, so that one press too many doesn't close it."""
    if place.step < len(lesson.steps):
        if lesson.steps[place.step].asks and place.guess is None:
            label = "Show me" if lesson.steps[place.step].has_answer_to_show else "Skip"
            return label, moving("show_answer", step=place.step)
        return "Next", moving("go_to_step", step=place.step + 1)
    if place.packed:
        return None
    keys = [key for key, other in lessons().items() if isinstance(other, Lesson)]
    later = keys[keys.index(place.key) + 1 :]
    return ("Next lesson", moving("open_step", key=later[0], step=0)) if later else ("Finish", LEAVE)


def _steps(place: LessonPlace, lesson: Lesson) -> Node:
    """A clicker sends Page Down and Page Up, or the arrow keys. Back stops at the start."""
    count = len(lesson.steps)
    earlier = place.step if place.guess is not None else place.step - 1
    back = moving("go_to_step", step=max(earlier, 0))
    where = f"step {place.step + 1} of {count}" if place.step < count else "summary"
    out = button(f"All lessons · {where}", LEAVE, "link")
    if place.mode == "previewing":
        out = button(f"Back to the editor · {where}", moving("edit_lesson", step=place.step), "link")
    onward = _onward(place, lesson)
    is_asking = place.step < count and lesson.steps[place.step].asks and place.guess is None
    return h(
        "div.row.steps.asking" if is_asking else "div.row.steps",
        button("Back", back, data_keys="PageUp ArrowLeft", disabled=earlier < 0),
        out,
        button(*onward, "" if is_asking else "primary", data_keys="PageDown ArrowRight")
        if onward
        else button("Start again", moving("restart_lesson"), key="again"),
        key="steps",
    )


def _copying(frame: Frame, place: LessonPlace) -> Action:
    draft = frame.request.kept.draft
    if not draft:
        return moving("copy_lesson")
    return moving("edit_lesson") if draft == place.packed else show(copying=True)


def _add_or_replace() -> Node:
    choices = (
        button("Add to mine", moving("copy_lesson"), data_once=True),
        button("Replace mine", moving("copy_lesson", replacing=True), data_once=True),
        button("Cancel", show(copying=False), "link"),
    )
    words = h("p", "You already have a lesson in this browser. Add these steps to its end, or replace it?")
    return h("div.copying.warning", words, h("div.actions", choices), role="status", key="copying")


def _header(frame: Frame, place: LessonPlace, lesson: Lesson, title: str) -> Node:
    can_copy = place.mode == "playing" and not frame.scenario.view.presenter
    copying = can_copy and button("Edit a copy", _copying(frame, place), "link", data_once=True)
    return h(
        "header",
        h("div.row", note(lesson.heading), copying),
        can_copy and frame.ui.copying and _add_or_replace(),
        place.step == 0 and bool(place.packed and lesson.summary) and note(lesson.summary),
        h("h1", title),
        bool(place.packed) and h("p.note.attribution", attribution(frame)),
    )


def _concealing(frame: Frame) -> Frame:
    """The same picture, with a question mark for each of its numbers."""
    study = frame.study
    concealed = frame.scenario.changed({"view": {"concealed": True}})
    return replace(frame, study=Study(concealed, study.files, study.effort))


def _lookup(frame: Frame, secret: str | None, hiding: bool) -> Lookup:
    """With `hiding`, the words don't give away the errors and costs that the picture hides."""
    facts = Facts(frame.study)

    def text(name: str) -> str:
        is_hidden = name == secret or (hiding and name.startswith(_TRUE_ERRORS))
        return "?" if is_hidden or frame.scenario.view.concealed else facts.text(name)

    return text


def _has_moved(frame: Frame, place: LessonPlace, step: Step) -> bool:
    if place.found is None or place.guess is None:
        return False
    with suppress(InputError):
        return not math.isclose(Facts(frame.study).number(step.about), place.found, rel_tol=1e-3)
    return place.opened_as != frame.scenario.fingerprint


def _flaws(place: LessonPlace, step: Step) -> Child:
    """A student is told in one line, and can open it for the reasons."""
    found = [warning(fault) for fault in faults(step)]
    if not found or place.mode == "previewing":
        return found
    return h("details.flaws", h("summary", "Part of this step can't be shown"), found, key="flaws")


def _changed(frame: Frame, place: LessonPlace, step: Step) -> Child:
    """Live numbers follow the student, but an author's sentences can't."""
    is_a_task = step.asks and step.kind == "task" and place.guess is None
    if is_a_task or place.opened_as in (None, frame.scenario.fingerprint):
        return None
    return h(
        "p.note.changed",
        "You have changed the picture. The numbers follow it, and the words are as they were written. ",
        button("Put it back", moving("restart_step"), "link"),
        key="changed",
    )


def _summary(frame: Frame, place: LessonPlace, lesson: Lesson) -> Layout:
    words = summary(place, lesson)
    title = "How you did" if has_answered(place) else "Summary"
    body = h("div.body", _header(frame, place, lesson, title), words, key="summary")
    stage = figures.shown(frame, lesson.steps[-1].figure).stage
    return beside(frame, title, (body, _steps(place, lesson)), stage, words)


def player(frame: Frame, place: LessonPlace, lesson: Lesson) -> Layout:
    if place.step == len(lesson.steps):
        return _summary(frame, place, lesson)
    step = lesson.steps[place.step]
    is_untried = step.asks and place.guess is None
    is_secret = is_untried and step.kind == "number"
    hiding = is_secret or (is_untried and step.hide)
    lookup = _lookup(frame, step.about if is_secret else None, hiding)
    pictured = _concealing(frame) if hiding else frame
    figure = figures.shown(pictured, step.figure)
    title = lesson.heading_of(place.step)
    words = (h("p.prose", prose(step.text, lookup)), formula(step.formula, lookup))
    body = h(
        "div.body",
        _header(frame, place, lesson, title),
        words,
        question(place, step, lookup, _has_moved(frame, place, step)),
        _flaws(place, step),
        figures.controls(pictured, step, figure),
        _changed(frame, place, step),
        key=f"{place.key} {place.step}",
    )
    return beside(pictured, title, (body, _steps(place, lesson)), figure.stage, words)
