"""The Lessons page's hooks: where a request finds the lesson, what a link holds, and what the tab keeps."""

from contextlib import suppress
from typing import Any

from discrim_core.app.state import links
from discrim_core.app.state.edits.draft import Draft, Edited, apply_edits
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.effort import Effort
from discrim_core.app.ui.hooks import Hooks
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.parts import warning
from discrim_core.app.ui.request import Request
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lesson_of
from discrim_core.app.views.lessons.edits import arrive, packed_as, progress_of
from discrim_core.app.views.lessons.form import Lesson
from discrim_core.app.views.lessons.mending import to_mend
from discrim_core.app.views.lessons.scenes import as_set, as_then, check_cost, scenario_at
from discrim_core.app.views.lessons.writing import BLANK, adopt, with_steps
from discrim_core.base.errors import InputError

_NO_DRAFT = saving.pack(BLANK)
_MOST_CAUTIONS = 3


def _followed(linked: Scenario, replaced: str) -> Scenario:
    """A link's lesson sets the tab's own work aside. It is only ever played, so it can't replace a draft."""
    place = linked.lesson
    assert place is not None
    if place.packed:
        check_cost(place.scenario)
    own = links.decode(replaced).scenario.on_page("lessons") if replaced else linked
    return own.changed({"lesson": place.changed({"mode": "playing", "marks": ()})})


def _with_latest_marks(whole: Scenario, left: str) -> Scenario:
    """Undo takes back an answer, but not the record of having tried it."""
    place = whole.lesson
    with suppress(InputError):
        latest = links.decode(left).scenario.lesson
        if (
            place
            and latest
            and latest.marks
            and (latest.key, latest.packed, latest.mode) == (place.key, place.packed, place.mode)
        ):
            return whole.changed({"lesson": {"marks": sorted(dict(place.marks + latest.marks).items())}})
    return whole


def _with_view(lesson: Lesson, place: int, shown: Scenario, after: bool) -> tuple[Lesson, str]:
    step = lesson.steps[place]
    changes = {"then": as_then(scenario_at(lesson, place, False), shown)} if after else {"set": as_set(shown)}
    step = step.model_copy(update=changes)
    changed = with_steps(lesson, place, place + 1, step)
    if after or not step.then:
        return changed, ""
    try:
        scenario_at(changed, place, True)
    except InputError:
        notice = "The picture after the answer no longer fits this one, so it has gone. Undo brings it back."
        return with_steps(lesson, place, place + 1, step.model_copy(update={"then": {}})), notice
    return changed, ""


def _with_view_kept(before: Scenario, edited: Edited) -> Edited:
    """In the editor, any edit of the picture is an edit of its step."""
    old = before.lesson
    new = edited.scenario.lesson
    assert new is not None
    where = ("packed", "mode", "step", "guess")
    if old is None or any(getattr(old, part) != getattr(new, part) for part in where):
        return edited  # it was an edit of the lesson itself
    if old.scenario == new.scenario:
        return edited
    lesson, notice = _with_view(lesson_of(new), new.step, new.scenario, after=new.guess is not None)
    return Edited(edited.scenario.changed({"lesson": packed_as(lesson)}), f"{edited.notice} {notice}")


def _holds_the_draft(whole: Scenario) -> bool:
    return whole.lesson is not None and whole.lesson.mode != "playing"


def _former_draft(sent: Scenario, written: str, step: int) -> str | None:
    """The code of the editor at `step`, with the draft as it was `written` before an edit."""
    with suppress(InputError):  # a draft that can't be opened has nothing to go back to
        reopening = {"op": "edit_lesson", "step": step}
        return links.encode(apply_edits(sent, [reopening], Files(), written).scenario)
    return None


class LessonHooks(Hooks):
    def on_arrival(self, sent: Scenario, request: Request) -> Scenario:
        kept = request.kept
        whole = sent
        if request.followed:
            return _followed(whole, request.replaces) if whole.lesson else whole
        if kept.resuming and whole.lesson is None:
            with suppress(InputError):  # the list of lessons will do
                whole = apply_edits(whole, [{"op": "resume_lesson", "code": kept.left}], Files()).scenario
        if kept.newer and _holds_the_draft(whole):
            draft = Draft(whole, Files(), kept.draft)
            adopt(draft)
            return draft.finish()
        if whole.lesson and kept.left and kept.left != request.state:
            return _with_latest_marks(whole, kept.left)
        return whole

    def edited(self, before: Scenario, request: Request, files: Files) -> Edited:
        edited = apply_edits(before, request.edits, files, request.kept.draft)
        return _with_view_kept(before, edited) if edited.scenario.editing else edited

    def for_others(self, whole: Scenario) -> Scenario:
        """Without its sender's marks. From the editor or the summary, a link starts at the beginning."""
        place = whole.lesson
        if place is None:
            return whole
        with suppress(InputError):  # a lesson that this server lacks is passed on as it came
            if place.mode != "playing" or place.step == len(lesson_of(place).steps):
                draft = Draft(whole, Files())
                arrive(draft, progress_of(draft).changed({"mode": "playing", "marks": ()}), 0)
                return draft.finish()
        return whole.changed({"lesson": {"marks": ()}}) if place.marks else whole

    def cautions(self, whole: Scenario, effort: Effort) -> Child:
        """What an author should know before sending their lesson."""
        if whole.lesson is None or whole.lesson.mode == "playing":
            return None
        lesson = lesson_of(whole.lesson)
        places = range(len(lesson.steps))
        found = [f"Step {place + 1}: {fault}" for place in places for fault in to_mend(effort, lesson, place)]
        if len(found) > _MOST_CAUTIONS:
            found[_MOST_CAUTIONS:] = ["There is more. The list of steps marks each with “!”."]
        return [warning(fault) for fault in found]

    def for_the_address_bar(self, whole: Scenario) -> Scenario | None:
        return None if _holds_the_draft(whole) else super().for_the_address_bar(whole)

    def news(self, sent: Scenario, whole: Scenario, request: Request) -> dict[str, Any]:
        """What kept.js and store.js need to know."""
        place = whole.lesson
        if place is None or not whole.editing:
            return {"inLesson": place is not None}
        written = request.kept.draft
        draft = "" if place.packed == _NO_DRAFT else place.packed
        # Undo would lead straight out of the editor and leave the change, so it gets a stop on the way.
        needs_a_stop = draft != written and not _holds_the_draft(sent) and bool(request.edits)
        return {
            "inLesson": True,
            "draft": draft,
            "rewritten": draft != written,
            "formerDraft": _former_draft(sent, written, place.step - 1) if needs_a_stop else None,
            "afterUndo": [],  # here the camera is part of the step
        }
