"""What a request does to the place in a lesson, apart from its edits."""

from contextlib import suppress

from discrim_core.app.state import links
from discrim_core.app.state.edits.draft import Draft, Edited, apply_edits
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.parts import warning
from discrim_core.app.ui.request import Request
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lesson_of
from discrim_core.app.views.lessons.edits import arrive, packed_as, progress_of
from discrim_core.app.views.lessons.form import Lesson
from discrim_core.app.views.lessons.scenes import as_set, as_then, check_cost, scenario_at
from discrim_core.app.views.lessons.words import to_mend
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


def on_arrival(whole: Scenario, request: Request) -> Scenario:
    """The scenario that the Lessons page starts from."""
    kept = request.kept
    if request.followed:
        return _followed(whole, request.replaces) if whole.lesson else whole
    if kept.resuming and whole.lesson is None:
        with suppress(InputError):  # the list of lessons will do
            whole = apply_edits(whole, [{"op": "resume_lesson", "code": kept.left}], Files()).scenario
    if kept.newer and whole.lesson and whole.lesson.mode != "playing":
        draft = Draft(whole, Files(), kept.draft)
        adopt(draft)
        return draft.finish()
    if whole.lesson and kept.left and kept.left != request.state:
        return _with_latest_marks(whole, kept.left)
    return whole


def former_draft(before: Scenario, now: Scenario, written: str) -> str | None:
    """Where Undo leads when a lesson in play has changed the draft: the editor, with the draft as it was."""
    was_playing = before.lesson is not None and before.lesson.mode == "playing"
    if not (was_playing and written) or draft_in(now) == written:
        return None
    with suppress(InputError):  # a draft that can't be opened has nothing to go back to
        return links.encode(apply_edits(before, [{"op": "edit_lesson"}], Files(), written).scenario)
    return None


def cautions(whole: Scenario) -> Child:
    """What an author should know before sending their lesson."""
    if whole.lesson is None or whole.lesson.mode == "playing":
        return None
    steps = enumerate(lesson_of(whole.lesson).steps, 1)
    found = [f"Step {number}: {fault}" for number, step in steps for fault in to_mend(step)]
    more = len(found) > _MOST_CAUTIONS and warning("There is more. The list of steps marks each with “!”.")
    return [warning(fault) for fault in found[:_MOST_CAUTIONS]], more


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


def with_view_kept(before: Scenario, edited: Edited) -> Edited:
    """In the editor, any edit of the picture is an edit of its step."""
    old, new = before.lesson, edited.scenario.lesson
    assert new is not None
    where = ("packed", "mode", "step", "guess")
    if old is None or any(getattr(old, part) != getattr(new, part) for part in where):
        return edited  # it was an edit of the lesson itself
    if old.scenario == new.scenario:
        return edited
    lesson, notice = _with_view(lesson_of(new), new.step, new.scenario, after=new.guess is not None)
    return Edited(edited.scenario.changed({"lesson": packed_as(lesson)}), f"{edited.notice} {notice}")


def for_others(whole: Scenario) -> Scenario:
    """A link has none of its sender's marks. From the editor or the summary, it starts at the beginning."""
    place = whole.lesson
    assert place is not None
    with suppress(InputError):  # a lesson that this server lacks is passed on as it came
        if place.mode != "playing" or place.step == len(lesson_of(place).steps):
            draft = Draft(whole, Files())
            arrive(draft, progress_of(draft).changed({"mode": "playing", "marks": ()}), 0)
            return draft.finish()
    return whole.changed({"lesson": {"marks": ()}}) if place.marks else whole


def draft_in(whole: Scenario) -> str | None:
    """What the browser is to keep: None outside the editor, and nothing for a blank lesson."""
    if whole.lesson is None or not whole.editing:
        return None
    return "" if whole.lesson.packed == _NO_DRAFT else whole.lesson.packed
