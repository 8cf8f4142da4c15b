"""The editor's edits. The lesson being written is packed into the place, so Undo follows it."""

from typing import Any, Literal

from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.view import Window
from discrim_core.app.study.study import Study
from discrim_core.app.ui.request import Page
from discrim_core.app.views import DOCUMENTS, PAGE_TITLES
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lesson_of
from discrim_core.app.views.lessons.edits import arrive, carrying, packed_as, progress_of
from discrim_core.app.views.lessons.facts import Facts
from discrim_core.app.views.lessons.figures import BORROWED
from discrim_core.app.views.lessons.form import Lesson, Step
from discrim_core.app.views.lessons.marking import SHOWN, parse_answer
from discrim_core.app.views.lessons.scenes import as_set, as_then, every_scenario, scenario_at, without_rows
from discrim_core.base.errors import InputError

BLANK = Lesson(steps=(Step(),))  # stands for no draft at all

_FIRST_TITLE = "My lesson"
_USUAL_TOLERANCE = 0.02  # of the value
_FROM_AN_UPLOAD = (
    " The step holds your table's fitted classes and the names of its classes and columns. "
    "It holds none of the rows, so no points are drawn."
)

Words = Literal["title", "text", "formula", "question", "because"]


def written(code: str) -> Lesson | None:
    return saving.unpack(code) if code else None


def _open(draft: Draft, lesson: Lesson, step: int, after: bool = False) -> None:
    step = min(step, len(lesson.steps) - 1)
    arrive(draft, carrying(lesson, "editing"), step, SHOWN if after and lesson.steps[step].asks else None)


def _in_the_editor(draft: Draft, step: int = 0) -> Lesson:
    progress = progress_of(draft)
    lesson = lesson_of(progress)
    if progress.mode != "editing" or not 0 <= step < len(lesson.steps):
        raise StaleControl
    return lesson


def _keep(draft: Draft, lesson: Lesson) -> None:
    """The picture on screen stays as it is."""
    draft.place = progress_of(draft).changed(packed_as(lesson)).model_dump()


def with_steps(lesson: Lesson, start: int, stop: int, *steps: Step) -> Lesson:
    """With `steps` in place of those from `start` up to `stop`."""
    return lesson.model_copy(update={"steps": (*lesson.steps[:start], *steps, *lesson.steps[stop:])})


def _change_step(draft: Draft, step: int, **changes: Any) -> None:
    lesson = _in_the_editor(draft, step)
    changed = lesson.steps[step].changed(changes)
    lesson = with_steps(lesson, step, step + 1, changed)
    if progress_of(draft).guess is not None and not changed.asks:  # there is no answer to be after
        _open(draft, lesson, step)
    else:
        _keep(draft, lesson)


def _extended(draft: Draft, steps: list[Step], title: str, summary: str = "") -> None:
    """Add to the user's lesson, or start one."""
    editing = draft.place is not None and draft.place["mode"] == "editing"
    lesson = _in_the_editor(draft) if editing else written(draft.written)
    if lesson is None or (lesson == BLANK and not editing):
        _open(draft, Lesson(title=title, summary=summary, steps=tuple(steps)), 0)
        return
    at = progress_of(draft).step + 1 if editing else len(lesson.steps)
    _open(draft, with_steps(lesson, at, at, *steps), at)


@edit
def add_step(draft: Draft, page: Page, window: Window | None = None) -> None:
    """The view of `page` becomes a step. From the editor or a lesson, that is the step on screen."""
    step = Step()
    scenario = draft.own.changed({"lesson": None})
    if page != "lessons" and draft.place:  # the Lessons page has reopened what it last had
        draft.place = None
    elif draft.place:
        scenario = draft.before
        progress = progress_of(draft)
        steps = lesson_of(progress).steps
        step = Step(**steps[min(progress.step, len(steps) - 1)].model_dump(include={"figure", "controls"}))
    if page in BORROWED:
        step = Step.parse({"figure": page, "controls": ["page"]})
    if window:
        scenario = scenario.changed({"view": {"window": window}})
    _extended(draft, [step.changed({"set": as_set(without_rows(scenario))})], _FIRST_TITLE)
    if page in DOCUMENTS:
        draft.notice = (
            f"A step shows a picture, so this has the regions in place of the {PAGE_TITLES[page]} page."
        )
    if scenario.source and scenario.source.digest:
        draft.notice += _FROM_AN_UPLOAD


@edit
def copy_lesson(draft: Draft, replacing: bool = False) -> None:
    """The open lesson's steps join or replace the user's own, each made to stand alone."""
    progress = progress_of(draft)
    lesson = lesson_of(progress)
    steps = []
    for step, (before, after) in zip(lesson.steps, every_scenario(lesson, not progress.packed), strict=True):
        then = as_then(before, after) if step.asks and step.then else {}
        steps.append(step.model_copy(update={"set": as_set(before), "then": then}))
    if replacing:
        _open(draft, lesson.model_copy(update={"steps": tuple(steps)}), 0)
        draft.notice = (
            "The copy has replaced your lesson. Undo brings yours back, until you leave the editor."
        )
        return
    _extended(draft, steps, lesson.title, lesson.summary)
    if draft.written:
        draft.notice = "Its steps have been added to the end of your lesson. Undo takes them out."


@edit
def edit_lesson(draft: Draft, step: int = 0, after: bool = False) -> None:
    """Open the editor at a step, before or `after` its question is answered."""
    own = draft.place is not None and draft.place["mode"] != "playing"
    _open(
        draft, lesson_of(progress_of(draft)) if own else written(draft.written) or BLANK, max(step, 0), after
    )


def adopt(draft: Draft) -> None:
    """Show the draft that another tab has written."""
    progress = progress_of(draft)
    _open(draft, written(draft.written) or BLANK, progress.step, progress.guess is not None)


@edit
def preview_lesson(draft: Draft, presenting: bool = False) -> None:
    arrive(draft, carrying(_in_the_editor(draft), "previewing"), progress_of(draft).step)
    draft.data["view"]["presenter"] = presenting


@edit
def delete_lesson(draft: Draft) -> None:
    _in_the_editor(draft)
    _open(draft, BLANK, 0)
    draft.notice = "The lesson has been deleted. Undo brings it back, until you leave the editor."


@edit
def move_step(draft: Draft, step: int, to: int) -> None:
    lesson = _in_the_editor(draft, step)
    if not 0 <= to < len(lesson.steps):
        raise StaleControl
    _open(draft, with_steps(with_steps(lesson, step, step + 1), to, to, lesson.steps[step]), to)


@edit
def remove_step(draft: Draft, step: int) -> None:
    lesson = _in_the_editor(draft, step)
    if len(lesson.steps) == 1:
        raise StaleControl
    _open(draft, with_steps(lesson, step, step + 1), step)
    draft.notice = f"“{lesson.heading_of(step)}” has been removed. Undo brings it back."


@edit
def write_lesson(draft: Draft, part: Literal["title", "summary"], value: str) -> None:
    _keep(draft, _in_the_editor(draft).changed({part: value}))


@edit
def write_step(draft: Draft, step: int, part: Words, value: str) -> None:
    """Any words are taken, so that none is lost. The editor points out what is wrong with them."""
    _change_step(draft, step, **{part: value})


@edit
def set_step(draft: Draft, step: int, part: Literal["figure", "answer", "hide"], value: Any) -> None:
    _change_step(draft, step, **{part: value})


@edit
def include_in_step(
    draft: Draft, step: int, part: Literal["controls", "keep"], item: str, value: bool
) -> None:
    others = [other for other in getattr(_in_the_editor(draft, step).steps[step], part) if other != item]
    _change_step(draft, step, **{part: [*others, item] if value else others})


@edit
def set_bound(draft: Draft, step: int, part: Literal["tolerance", "under", "over"], value: str) -> None:
    """A task may leave either of its bounds empty."""
    is_open = part != "tolerance" and not value.strip()
    _change_step(draft, step, **{part: None if is_open else parse_answer(value)})


def _usual_tolerance(scenario: Scenario, draft: Draft, name: str) -> dict[str, float]:
    try:
        value = Facts(Study(scenario, draft.files)).number(name)
    except InputError:
        return {}
    return {"tolerance": float(f"{abs(value) * _USUAL_TOLERANCE:.1g}")} if abs(value) > 1e-9 else {}


@edit
def ask_as(draft: Draft, step: int, kind: str, value: str | None = None) -> None:
    """Choose the kind of question or, with a `value`, the live number that it is about."""
    lesson = _in_the_editor(draft, step)
    asked = lesson.steps[step]
    about = value or asked.about
    changes: dict[str, Any] = {"kind": kind, "about": about}
    if kind != asked.kind:
        changes["hide"] = False  # only a choice has a box for it
    if kind == "task" and asked.kind != "task" and not asked.controls:
        changes["controls"] = ["priors"]
    if kind == "number" and (about != asked.about or asked.tolerance == Step().tolerance):
        changes |= _usual_tolerance(scenario_at(lesson, step, False), draft, about)
    _change_step(draft, step, **changes)


@edit
def write_choice(draft: Draft, step: int, place: int, value: str) -> None:
    """The editor always offers an empty box after the last choice."""
    choices = list(_in_the_editor(draft, step).steps[step].choices)
    if not 0 <= place <= len(choices) + 1:
        raise StaleControl
    choices += [""] * (place + 1 - len(choices))
    choices[place] = value
    while choices and not choices[-1]:
        choices.pop()
    _change_step(draft, step, choices=choices)


@edit
def forget_answers_picture(draft: Draft, step: int) -> None:
    lesson = _in_the_editor(draft, step)
    _open(draft, with_steps(lesson, step, step + 1, lesson.steps[step].model_copy(update={"then": {}})), step)
