"""An author's title and note: above every page, and in the Share dialog where they are typed."""

from discrim_core.app.state.teaching import MAX_NOTE, MAX_TITLE
from discrim_core.app.ui.actions import assign, download, edit, show
from discrim_core.app.ui.controls import button, field, writing
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.parts import note, warning

_REMOVE = assign("note", value=None)


def _is_outdated(frame: Frame) -> bool:
    scenario = frame.scenario
    return scenario.note is not None and scenario.note.written_for != scenario.fingerprint


def attribution(frame: Frame) -> str:
    """Whose the words are. A note may be a task, so it stays when the scenario changes, and says so."""
    if frame.whole.lesson:
        return "The words of this lesson's author, not Discrim's." if frame.whole.lesson.packed else ""
    if _is_outdated(frame):
        return "The author's words, from before the scenario was changed."
    return "The words of this link's author, not Discrim's." if frame.scenario.note else ""


def authors_note(frame: Frame) -> Child:
    words = frame.scenario.note
    if words is None or frame.whole.lesson:
        return None
    closing = not (frame.exporting or frame.scenario.view.presenter) and button("Remove", _REMOVE, "link")
    return h(
        "aside.authors-note",
        h("div.words", words.title and h("strong", words.title), h("p", words.text), tabindex=0),
        h("p.note", attribution(frame), " ", closing, data_outdated=_is_outdated(frame)),
        aria_label="The author's note",
        key="note",
    )


def _lesson_sharing(frame: Frame) -> Child:
    place = frame.whole.lesson
    assert place is not None
    if not place.packed:
        return None
    return (
        note(
            "The link holds the whole lesson, and none of your own work or answers. Anyone who has it can "
            "read its answers: it is for practice, and is not a secure exam. ",
            place.private and "It names the classes and columns of your table, and holds none of its rows.",
        ),
        h("div.actions", button("Lesson file", download("lesson")), note("The Lessons page opens it.")),
    )


def authors_part(frame: Frame) -> Child:
    """The Share dialog's part for the author's own words."""
    if frame.whole.lesson:
        return _lesson_sharing(frame)
    words = frame.scenario.note
    if words is None and not frame.ui.noting:
        return h("div.actions", button("Add a title and a note", show(noting=True), "link"), key="noting")
    title, text = (words.title, words.text) if words else ("", "")
    writing_title, writing_text = (
        edit("write_note", part=part) | show(noting=True) for part in ("title", "text")
    )
    still_true = button("They still hold", edit("write_note", part="title", value=title), "link")
    return field(
        "note",
        h("h3.note", "Shown above the picture, as your words"),
        writing("Title", title, writing_title, MAX_TITLE, hint="A title"),
        writing("Note", text, writing_text, MAX_NOTE, 3, "A note or a task"),
        _is_outdated(frame) and warning("The scenario has changed since these words. ", still_true),
    )
