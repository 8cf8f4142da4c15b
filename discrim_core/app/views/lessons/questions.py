"""A step's question as the student sees it, and the summary of them all."""

from discrim_core.app.state.teaching import Progress
from discrim_core.app.ui.actions import Action, edit, show
from discrim_core.app.ui.controls import button, entry, field
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.ui.parts import note
from discrim_core.app.views.lessons.form import Lesson, Step
from discrim_core.app.views.lessons.formulas import PLACEHOLDER, Lookup
from discrim_core.app.views.lessons.marking import SHOWN, is_close
from discrim_core.app.views.lessons.words import prose
from discrim_core.base.wording import counted

PRACTICE = (
    "This is practice, not a secure exam: the answers are in the lesson, and no result is sent anywhere."
)

_OPENINGS = {"choice": "Question: ", "number": "Work it out: ", "task": "Try it: "}
_OUTCOMES = {
    "right": ("✓", "Right"),
    "wrong": ("✗", "Not right"),
    "shown": ("–", "Answer shown"),
    "skipped": ("–", "Skipped"),
    None: ("–", "Not tried"),
}


def moving(op: str, **arguments: object) -> Action:
    """An edit that brings another picture, which starts unzoomed."""
    return edit(op, **arguments) | show(zoom=None, copying=False)


def _choices(place: Progress, step: Step, lookup: Lookup) -> tuple[Child, str]:
    right = step.answer - 1
    guess = place.guess

    def option(index: int, text: str) -> Node:
        action = moving("choose_answer", step=place.step, choice=index)
        if guess is None:
            return button(prose(text, lookup), action)
        sign = "✓ " if index == right else index == guess and "✗ "
        return button((sign, prose(text, lookup)), action, "right" if index == right else "", disabled=True)

    options = [option(index, text) for index, text in enumerate(step.choices) if text.strip()]
    return options, "" if guess in (None, SHOWN) else "Yes. " if guess == right else "Not quite. "


def _number(place: Progress, step: Step) -> tuple[Child, str]:
    if place.guess is None:
        answering = edit("answer_number", step=place.step)
        box = entry("Your answer", "", answering, data_deliberate=True)
        check = h("button.primary", "Check", type="button", data_submits=True)
        margin = note(f"Right to within {number(step.tolerance, 4)}.")
        return field("answer", h("div.row", box, check), margin), ""
    if place.found is None:
        return None, ""
    value = f"{number(place.found, 4)}. "
    if place.given is None:
        return None, f"It came to {value}"
    verdict = "Yes." if is_close(step, place.given, place.found) else "Not quite."
    return None, f"{verdict} You said {number(place.given)}, and it came to {value}"


def goal_of(step: Step) -> str:
    bounds = (("over", step.over), ("under", step.under))
    return " and ".join(f"{word} {number(bound)}" for word, bound in bounds if bound is not None)


def _task(place: Progress, step: Step, lookup: Lookup) -> tuple[Child, str]:
    now = h("span", "Now ", prose(f"[[{step.about}]]", lookup), f". The goal is {goal_of(step)}.")
    if place.guess == SHOWN:
        return h("p", now), "This is one way. " if step.then else ""
    if place.guess is not None:
        return None, "Done. " if place.found is None else f"Done: you reached {number(place.found, 4)}. "
    check = button("Check", edit("check_task", step=place.step), "primary")
    kept = bool(step.keep) and note(f"Leave the {listed(list(step.keep))} as they are.")
    not_yet = place.found is not None and h(
        "p", f"Not yet: it was {number(place.found, 4)} when you checked.", role="status"
    )
    return field("answer", h("div.row", now, check), kept, not_yet), ""


def question(place: Progress, step: Step, lookup: Lookup, has_moved: bool) -> Child:
    """With `has_moved`, the number asked about is no longer what the answer was checked against."""
    if not step.asks:
        return None
    if step.kind == "choice":
        answering, verdict = _choices(place, step, lookup)
    else:
        answering, verdict = _number(place, step) if step.kind == "number" else _task(place, step, lookup)
    if has_moved and verdict:
        verdict += "The picture has changed since. "
        verdict += "As it is now: " if PLACEHOLDER.search(step.because) else ""
    opening = "Predict: " if step.kind == "choice" and step.then else _OPENINGS[step.kind]
    return h(
        "div.question",
        h("p", h("strong", opening), prose(step.question, lookup)),
        answering,
        h(
            "p",
            place.guess is not None and (verdict, prose(step.because, lookup)),
            role="status",
            key="outcome",
        ),
        key="question",
    )


def has_answered(place: Progress) -> bool:
    """Someone who only pages through, as in a talk, has no score."""
    return any(mark != "shown" for _, mark in place.marks)


def summary(place: Progress, lesson: Lesson) -> Child:
    marks = dict(place.marks)
    asked = [index for index, step in enumerate(lesson.steps) if step.asks]
    if not asked:
        return h("p.prose", "That is the end of the lesson.")

    def line(index: int) -> Node:
        mark = marks.get(index)
        is_skipped = mark == "shown" and not lesson.steps[index].has_answer_to_show
        sign, outcome = _OUTCOMES["skipped" if is_skipped else mark]
        words = (
            h("span", sign, aria_hidden="true"),
            h("span", lesson.heading_of(index)),
            h("span.note", outcome),
        )
        return h("li", button(words, moving("go_to_step", step=index), marks.get(index, "")))

    right = sum(marks.get(index) == "right" for index in asked)
    score = ("You got ", h("strong", f"{right} of {counted(len(asked), 'question')}"), " right.")
    return (
        h(
            "p.prose",
            score if has_answered(place) else "That is the end of the lesson. These were its questions.",
        ),
        h("ol.outcomes", map(line, asked)),
        note("A question counts at its first try, and a task once it is done. ", PRACTICE),
    )
