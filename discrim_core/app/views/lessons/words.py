"""A step's words with their live numbers, and what is wrong with them."""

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


def quoted(step: Step, answered: bool = True) -> tuple[str, ...]:
    """The live numbers that a step names, before its answer or after it."""
    texts = [step.text, step.formula]
    if step.asks:
        texts += [step.question, *step.choices, step.because if answered else ""]
    return tuple(dict.fromkeys(name for text in texts for name in PLACEHOLDER.findall(text)))


def question_faults(step: Step) -> list[str]:
    if step.kind == "choice":
        is_there = 1 <= step.answer <= len(step.choices) and step.choices[step.answer - 1].strip()
        return (
            [] if is_there or not step.choices else ["The question's right answer isn't one of its choices."]
        )
    try:
        key, _ = parts_of(step.about)
    except InputError as reason:
        return [str(reason)]
    if FACTS[key].is_word:
        return [f"The question is about [[{step.about}]], which isn't a number."]
    if step.kind == "task" and step.under is None and step.over is None:
        return ["The task has no goal. It needs a number to get under or over."]
    if step.kind == "task" and step.under is not None and step.over is not None and step.under <= step.over:
        return ["No number is both under and over the task's two bounds."]
    return []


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
    if step.asks:
        found += question_faults(step)
    return found[:_MOST_TOLD]
