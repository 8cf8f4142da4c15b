"""Moving through a lesson. It works on a scenario of its own, and the user's is set aside meanwhile."""

from typing import Any

from discrim_core.app.state import links
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.presets import keeping_presentation
from discrim_core.app.state.sources import TableFile
from discrim_core.app.state.teaching import Mark, Progress
from discrim_core.app.study.study import Study
from discrim_core.app.ui.numbers import listed
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lesson_of, lessons
from discrim_core.app.views.lessons.facts import Facts
from discrim_core.app.views.lessons.form import Lesson, Step
from discrim_core.app.views.lessons.marking import SHOWN, Answer, is_close, marked, not_kept
from discrim_core.app.views.lessons.scenes import check_cost, names_an_upload, scenario_at
from discrim_core.base.errors import InputError


def progress_of(draft: Draft) -> Progress:
    if draft.place is None:
        raise StaleControl
    return Progress.parse(draft.place)


def packed_as(lesson: Lesson) -> dict[str, Any]:
    """The fields of a place that hold this lesson."""
    return {"packed": saving.pack(lesson), "key": lesson.heading, "private": names_an_upload(lesson)}


def carrying(lesson: Lesson, mode: str = "playing") -> Progress:
    """The start of a lesson that no server has, and that so travels with the place in it."""
    return Progress.parse(packed_as(lesson) | {"mode": mode})


def arrive(draft: Draft, progress: Progress, step: int, guess: int | None = None, **tried: Any) -> None:
    """Show a step as its lesson has it. With a `guess` at its question, it shows what happens."""
    course = lesson_of(progress)
    if not 0 <= step <= len(course.steps):
        raise StaleControl
    shown = min(step, len(course.steps) - 1)  # the summary keeps the last picture
    scenario = scenario_at(course, shown, guess is not None or shown < step, trusted=not progress.packed)
    fresh = {"step": step, "guess": guess, "given": None, "found": None, "opened_as": scenario.fingerprint}
    draft.place = progress.changed(fresh | tried).model_dump()
    if progress.mode == "editing":
        draft.restart(scenario)
    else:
        draft.restart(keeping_presentation(scenario, draft.before))


def _asked(draft: Draft, step: int, kind: str = "") -> tuple[Progress, Step]:
    """The question on screen, which the control was drawn for."""
    progress = progress_of(draft)
    steps = lesson_of(progress).steps
    if not (step == progress.step < len(steps) and steps[step].asks and kind in ("", steps[step].kind)):
        raise StaleControl
    return progress, steps[step]


@edit
def open_step(draft: Draft, key: str, step: int, guess: int | None = None) -> None:
    """Start one of the server's lessons."""
    arrive(draft, Progress.parse({"key": key}), step, guess)


@edit
def open_first_lesson(draft: Draft) -> None:
    open_step(draft, next(iter(lessons()), ""), 0)


@edit
def open_lesson_file(draft: Draft, name: str, digest: str, known: bool = False) -> None:
    data = draft.files.contents(TableFile.parse({"name": "the lesson", "digest": digest}))
    arrive(draft, carrying(saving.from_file(name, data)), 0)


@edit
def resume_lesson(draft: Draft, code: str) -> None:
    """Go back to where `code` was in a lesson, with what had been answered and moved."""
    place = links.decode(code).scenario.lesson
    if place is None:
        raise StaleControl
    draft.place = place.model_dump(exclude={"scenario"})
    draft.restart(keeping_presentation(place.scenario, draft.before))


@edit
def go_to_step(draft: Draft, step: int, guess: int | None = None) -> None:
    arrive(draft, progress_of(draft), step, guess)


@edit
def restart_step(draft: Draft) -> None:
    progress = progress_of(draft)
    tried = {} if progress.guess is None else {"given": progress.given, "found": progress.found}
    arrive(draft, progress, progress.step, progress.guess, **tried)


@edit
def restart_lesson(draft: Draft) -> None:
    arrive(draft, progress_of(draft).changed({"marks": ()}), 0)


@edit
def leave_lesson(draft: Draft) -> None:
    draft.place = None
    draft.restart(draft.own.changed({"lesson": None}))


@edit
def choose_answer(draft: Draft, step: int, choice: int) -> None:
    progress, asked = _asked(draft, step, "choice")
    arrive(draft, marked(progress, asked, "right" if choice == asked.answer - 1 else "wrong"), step, choice)


@edit
def show_answer(draft: Draft, step: int) -> None:
    progress, asked = _asked(draft, step)
    progress = marked(progress, asked, "shown")
    if asked.kind == "number":
        _reveal(draft, progress, asked, guess=SHOWN, found=_live_value(draft, asked, needed=False))
    else:
        arrive(draft, progress, step, SHOWN)


def _live_value(draft: Draft, asked: Step, needed: bool = True) -> float | None:
    try:
        check_cost(draft.before)
        return Facts(Study(draft.before, draft.files)).number(asked.about)
    except InputError as reason:
        if needed:
            raise InputError(
                f"That can't be checked. {reason} Reset brings back the step's picture."
            ) from None
    return None


def _reveal(draft: Draft, progress: Progress, asked: Step, guess: int, **tried: Any) -> None:
    """The student's own picture stays, unless the answer changes it."""
    if asked.then and asked.kind == "number":
        arrive(draft, progress, progress.step, guess, **tried)
    else:
        now = {"guess": guess, "opened_as": draft.before.fingerprint}
        draft.place = progress.changed(now | tried).model_dump()


@edit
def answer_number(draft: Draft, step: int, value: Answer) -> None:
    progress, asked = _asked(draft, step, "number")
    found = _live_value(draft, asked)
    mark: Mark = "right" if is_close(asked, value, found) else "wrong"
    _reveal(draft, marked(progress, asked, mark), asked, guess=0, given=value, found=found)


@edit
def check_task(draft: Draft, step: int) -> None:
    progress, asked = _asked(draft, step, "task")
    start = scenario_at(lesson_of(progress), step, revealed=False, trusted=not progress.packed)
    if changed := not_kept(asked, start, draft.before):
        raise InputError(
            f"The task is to do it without changing the {listed(changed)}. Reset puts them back."
        )
    found = _live_value(draft, asked)
    if found is not None and asked.is_met_by(found):
        _reveal(draft, marked(progress, asked, "right"), asked, guess=0, found=found)
    else:
        draft.place = marked(progress, asked, "wrong").changed({"found": found}).model_dump()
