"""The list of lessons, and the way to the player and the editor."""

from contextlib import suppress

from discrim_core.app.state import links
from discrim_core.app.state.scenario import LessonPlace
from discrim_core.app.ui.actions import edit, show
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note, warning
from discrim_core.app.views.lessons.course import lesson_of, lessons
from discrim_core.app.views.lessons.editor import editor
from discrim_core.app.views.lessons.form import Lesson
from discrim_core.app.views.lessons.places import LessonHooks
from discrim_core.app.views.lessons.player import LEAVE, beside, player
from discrim_core.app.views.lessons.questions import moving
from discrim_core.app.views.lessons.writing import written
from discrim_core.app.views.shared.stages import regions_stage
from discrim_core.app.views.shared.toolbar import adding_a_step
from discrim_core.base.errors import InputError
from discrim_core.base.wording import counted

hooks = LessonHooks()


def _card(title: str, words: str) -> Child:
    return h("strong", title), h("span.note", words)


def _own(frame: Frame) -> tuple[Node, Node]:
    """The way into the editor, and the way in for a lesson's file."""
    if lesson := written(frame.request.kept.draft):
        steps = counted(len(lesson.steps), "step")
        card = _card(f"Edit your lesson: {lesson.heading}", f"{steps}, kept in this browser.")
        writing = button(card, moving("edit_lesson") | show(zoom=None, deleting=False), "own")
    else:
        card = _card("Write your own lesson", "It travels in a link. Or open one below, and edit a copy.")
        writing = button(card, adding_a_step(frame), "own", data_once=True)
    label = "Open a lesson file"
    chooser = h("input", type="file", aria_label=label, on={"upload": edit("open_lesson_file")["edit"]})
    return h("div.contents", writing), h("div.opening", h("span", label, aria_hidden="true"), chooser)


def _unfinished(frame: Frame) -> Child:
    """The lesson that was last left, which may have come in a link that is no longer to hand."""
    left = frame.request.kept.left
    with suppress(InputError):
        place = links.decode(left).scenario.lesson
        if place and place.mode == "playing":
            lesson = lesson_of(place)
            if place.packed or 0 < place.step < len(lesson.steps):
                where = f"At step {place.step + 1}." if place.step < len(lesson.steps) else "At the summary."
                card = _card(f"Go on with {lesson.heading}", where)
                return h("div.contents", button(card, moving("resume_lesson", code=left)))
    return None


def _contents(frame: Frame, unknown: LessonPlace | None) -> Node:
    if frame.request.moving:
        return h("div.body", stale=True, key="contents")

    def item(place: int, key: str, lesson: Lesson | InputError) -> Node:
        if isinstance(lesson, InputError):
            return h("li", note(str(lesson)))
        card = _card(f"{place}. {lesson.heading}", lesson.summary)
        opening = moving("open_step", key=key, step=0)
        return h("li", button(card, opening, data_keys="PageDown" if place == 1 else None))

    writing, opening = (None, None) if frame.scenario.view.presenter else _own(frame)
    lacking = unknown and warning(
        f"This server lacks that step of the lesson “{unknown.key}”. ", button("Leave it", LEAVE, "link")
    )
    return h(
        "div.body",
        h("div.row", h("h1", "Lessons"), opening),
        lacking,
        _unfinished(frame),
        writing,
        note("Each works on classes of its own. Yours come back when you leave it."),
        h("ol.contents", (item(place, *entry) for place, entry in enumerate(lessons().items(), 1))),
        key="contents",
    )


def view(frame: Frame) -> Layout:
    place = frame.whole.lesson
    if place and (place.packed or isinstance(lessons().get(place.key), Lesson)):
        lesson = lesson_of(place)
        if place.mode == "editing" and place.step < len(lesson.steps):
            return editor(frame, place, lesson)
        if place.step <= len(lesson.steps):
            return player(frame, place, lesson)
    return beside(frame, "Decision regions", _contents(frame, place), regions_stage(frame))
