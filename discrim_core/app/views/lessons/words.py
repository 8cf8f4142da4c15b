"""A step's words with their live numbers, and what is wrong with them."""

from collections.abc import Iterator

from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.views.lessons.facts import FACTS, parts_of
from discrim_core.app.views.lessons.form import Step
from discrim_core.app.views.lessons.formulas import PLACEHOLDER, Lookup, formula_faults
from discrim_core.base.errors import InputError

_MOST_TOLD = 4


def prose(text: str, lookup: Lookup) -> Child:
    parts = PLACEHOLDER.split(text.strip())
    return tuple(
        h("strong", lookup(part), data_fact=part) if place % 2 else part for place, part in enumerate(parts)
    )


def quoted(step: Step) -> list[str]:
    """The live numbers that a step names."""
    texts = [step.text, step.formula]
    if step.asks:
        texts += [step.question, *step.choices, step.because]
    return list(dict.fromkeys(name for text in texts for name in PLACEHOLDER.findall(text)))


def _question_faults(step: Step) -> Iterator[str]:
    if step.kind == "choice":
        is_there = 1 <= step.answer <= len(step.choices) and step.choices[step.answer - 1].strip()
        if step.choices and not is_there:
            yield "The question's right answer isn't one of its choices."
    elif FACTS[parts_of(step.about)[0]].is_word:
        yield f"The question is about [[{step.about}]], which isn't a number."
    elif step.kind == "task" and step.under is None and step.over is None:
        yield "The task has no goal. It needs a number to get under or over."
    elif step.under is not None and step.over is not None and step.kind == "task" and step.under <= step.over:
        yield "No number is both under and over the task's two bounds."


def faults(step: Step) -> list[str]:
    """What is wrong with a step whatever the picture. It still plays, and says so beside its words."""
    found = formula_faults(step.formula)
    for name in quoted(step):
        if len(found) >= _MOST_TOLD:
            break
        try:
            parts_of(name)
        except InputError as reason:
            found.append(str(reason))
    try:
        found += _question_faults(step) if step.asks else ()
    except InputError as reason:
        found.append(str(reason))
    return found[:_MOST_TOLD]


def task_gaps(step: Step) -> list[str]:
    """What a task lacks, which only its author can supply."""
    if not (step.asks and step.kind == "task"):
        return []
    found = []
    can_drag = "classes" not in step.keep or step.figure not in ("regions", "means")
    if not can_drag and set(step.controls) <= set(step.keep):
        found.append("The task leaves the student nothing to change. Give them a control that they may use.")
    if not step.then:
        found.append("The task has no solution to show. Choose “After it” above the picture, and solve it.")
    return found


def to_mend(step: Step) -> list[str]:
    """All that an author is told about a step."""
    return faults(step) + task_gaps(step)
