"""The editor: the list of steps, the open step's boxes, and its picture."""

from dataclasses import replace

from discrim_core.app.state.scenario import LessonPlace
from discrim_core.app.ui.actions import Action, assign, download, edit, show
from discrim_core.app.ui.controls import button, flag, segmented, titled, writing
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note
from discrim_core.app.views.lessons import figures
from discrim_core.app.views.lessons.form import LONGEST, Lesson
from discrim_core.app.views.lessons.mending import to_mend
from discrim_core.app.views.lessons.player import LEAVE, player
from discrim_core.app.views.lessons.questions import moving
from discrim_core.app.views.lessons.step_boxes import StepBoxes
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.toolbar import adding_a_step, zoomed_window

_TABS = {"text": "Text", "question": "Question", "picture": "Picture and controls"}


def _listed_step(frame: Frame, lesson: Lesson, index: int, is_open: bool) -> Node:
    step = lesson.steps[index]
    is_faulty = bool(to_mend(frame.study.effort, lesson, index))
    label = (
        h("span.note", str(index + 1)),
        h("span.name", step.title.strip() or "Untitled"),
        step.asks and h("span.note", "?", title="It has a question"),
        is_faulty and h("span.faulty", "!", title="Something needs mending"),
    )
    opener = button(label, moving("edit_lesson", step=index), "step", aria_current=is_open and "step")
    if not is_open:
        return h("li", opener, key=str(index))

    def tool(sign: str, name: str, action: Action, disabled: bool) -> Node:
        return button(sign, action, aria_label=name, title=name, disabled=disabled, data_once=True)

    last = len(lesson.steps) - 1
    tools = (
        tool("↑", "Move this step up", moving("move_step", step=index, to=index - 1), index == 0),
        tool("↓", "Move this step down", moving("move_step", step=index, to=index + 1), index == last),
        tool("Remove", "Remove this step", moving("remove_step", step=index), last == 0),
    )
    return h("li.open", opener, h("div.actions", tools), key="open")


def _deleting(frame: Frame) -> Node:
    if not frame.ui.deleting:
        return button("Delete…", show(deleting=True), "link", aria_label="Delete the lesson…")
    return h(
        "div.actions.warning",
        h("span", "Delete the whole lesson?"),
        button("Keep it", show(deleting=False)),
        button("Delete", edit("delete_lesson") | show(deleting=False, zoom=None)),
    )


def _outline(frame: Frame, place: LessonPlace, lesson: Lesson) -> Node:
    if frame.request.moving:
        return h("div.side.outline", stale=True, key="outline")
    title = writing("Lesson title", lesson.title, edit("write_lesson", part="title"), LONGEST["title"])
    summing_up = edit("write_lesson", part="summary")
    summary = writing("Summary", lesson.summary, summing_up, LONGEST["summary"], 2, "What it is about")
    steps = (_listed_step(frame, lesson, index, index == place.step) for index in range(len(lesson.steps)))
    body = h(
        "div.body",
        button("‹ All lessons", LEAVE, "link", aria_label="All lessons"),
        h("h1", "Your lesson"),
        titled("Title", title),
        summary,
        h("ol", steps, aria_label="Steps"),
        button("+ Add a step", adding_a_step(frame), data_once=True),
        note("Or set up a view on any page, and press ", h("strong", "+\u00a0Step"), " at the top."),
    )
    foot = h(
        "div.foot",
        h(
            "div.row",
            button("Preview", moving("preview_lesson")),
            button("Get the link", show(sharing=True), "primary"),
        ),
        h("div.actions", button("Save as a file", download("lesson"), "link"), _deleting(frame)),
        note("Kept in this browser as you type."),
    )
    return h("div.side.outline", body, foot, key="outline")


def _step_side(frame: Frame, place: LessonPlace, lesson: Lesson, figure: PageParts) -> Node:
    tab = frame.ui.writing
    if frame.request.moving and tab != "picture":
        return h("div.side", stale=True, key="side")
    boxes = StepBoxes(frame, place, lesson)
    tabs = (button(text, show(writing=name), aria_pressed=flag(name == tab)) for name, text in _TABS.items())
    body = boxes.picture(figure) if tab == "picture" else boxes.text() if tab == "text" else boxes.question()
    return h(
        "div.side",
        h("div.tabs", tabs, role="group", aria_label="Parts of the step"),
        h("div.body", body, key=f"{place.step} {tab}"),
        key="side",
    )


def _above_the_picture(frame: Frame, place: LessonPlace, lesson: Lesson) -> Node:
    after = place.guess is not None
    moments = (
        (text, moving("edit_lesson", step=place.step, after=moment), moment == after)
        for moment, text in ((False, "Before the answer"), (True, "After it"))
    )
    words = (
        "Change the picture to what the answer shows." if after else "The step keeps what you change here."
    )
    window = zoomed_window(frame)
    zooming = assign("view", "window", value=window) | show(zoom=None)
    return h(
        "div.moment",
        lesson.steps[place.step].asks and segmented("Which picture", moments),
        button("Keep this zoom", zooming, "link") if window else note(words),
        key="moment",
    )


def _as_played(frame: Frame, place: LessonPlace, lesson: Lesson) -> Layout:
    """A download is of the step, and not of the boxes that it is written in."""
    playing = place.changed({"mode": "playing"})
    return player(replace(frame, whole=frame.whole.changed({"lesson": playing})), playing, lesson)


def editor(frame: Frame, place: LessonPlace, lesson: Lesson) -> Layout:
    if frame.exporting:
        return _as_played(frame, place, lesson)
    figure = figures.shown(frame, lesson.steps[place.step].figure)
    parts: Child = (
        _outline(frame, place, lesson),
        _step_side(frame, place, lesson, figure),
        h("div.pictured", _above_the_picture(frame, place, lesson), figure.stage, key="pictured"),
    )
    screen = h("div.workspace.editor", parts, key="editor")
    return Layout(screen, lesson.heading_of(place.step), figure.stage)
