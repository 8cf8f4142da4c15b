"""What an author is told about a step. A task is possible if the student could make its solution."""

from collections.abc import Callable, Iterator

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.effort import Effort
from discrim_core.app.study.study import Study
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.views.lessons.facts import NEEDS_BOXES, Facts
from discrim_core.app.views.lessons.form import Figure, Lesson, Step
from discrim_core.app.views.lessons.marking import not_kept
from discrim_core.app.views.lessons.scenes import scenario_at
from discrim_core.app.views.lessons.words import faults, question_faults, quoted
from discrim_core.base.errors import InputError

_MOST_CHECKED = 40  # live numbers in a step

# The parts of a scenario that a solution may change, as the author is told of them.
_PARTS: dict[str, Callable[[Scenario], object]] = {
    "classes' shapes": lambda scenario: [(group.df, len(group.clusters)) for group in scenario.classes],
    "means": lambda scenario: scenario.problem.clusters.means.tolist(),
    "covariances": lambda scenario: scenario.problem.clusters.covariances.tolist(),
    "priors": lambda scenario: scenario.problem.priors.round(12).tolist(),
    "costs": lambda scenario: scenario.problem.costs.tolist(),
    "rule": lambda scenario: scenario.rule.model_dump(exclude={"k"}),
    "neighbours' k": lambda scenario: scenario.rule.k,
    "cut-off": lambda scenario: scenario.built_for,
    "sample": lambda scenario: (scenario.seed, scenario.sizes, scenario.from_sample),
    "moved points": lambda scenario: [group.moved for group in scenario.classes],
    "point": lambda scenario: scenario.view.probe,
    "angle": lambda scenario: scenario.classroom.angle,
}
# Which of them the student can change with each control, with a page's own controls, and by dragging.
_BY_CONTROL = {
    "priors": {"priors"},
    "costs": {"costs"},
    "classes": {"classes' shapes", "means", "covariances"},
    "sample": {"sample", "moved points"},
    "rule": {"rule", "neighbours' k", "cut-off"},
    "point": {"point"},
    "angle": {"angle"},
    "k": {"neighbours' k"},
}
_BY_PAGE = {
    "fisher": {"point"},
    "tradeoffs": {"priors", "costs", "rule", "neighbours' k"},
    "sampling": {"rule", "neighbours' k", "sample"},
}
_BY_DRAGGING: dict[Figure, set[str]] = {
    "regions": {"means", "covariances", "moved points", "point"},
    "means": {"means", "covariances"},
    "projection": {"means", "angle"},
    "fisher": {"means", "angle"},
    "score": {"means", "covariances", "cut-off"},
    "priors": {"means", "covariances"},
    "tradeoffs": {"means", "covariances", "cut-off"},
    "sampling": set(),
}


def _out_of_reach(step: Step, start: Scenario, solution: Scenario) -> list[str]:
    """What the solution changes, and the student can't."""
    by_control = _BY_CONTROL | {"page": _BY_PAGE.get(step.figure, set())}
    reach = _BY_DRAGGING[step.figure].union(*(by_control.get(name, ()) for name in step.controls))
    return [name for name, read in _PARTS.items() if name not in reach and read(start) != read(solution)]


def _live_number(scenario: Scenario, name: str) -> float | Missing:
    try:
        return Facts(Study(scenario)).number(name)
    except InputError as reason:
        return Missing(str(reason))


def _task_gaps(effort: Effort, lesson: Lesson, place: int) -> Iterator[str]:
    step = lesson.steps[place]
    start = scenario_at(lesson, place, revealed=False)
    at_first = effort.later(_live_number, start, step.about)
    if not isinstance(at_first, Absent) and step.is_met_by(at_first):
        yield "The picture meets the task's goal before the student has done anything."
    if not step.then:
        yield "The task has no solution to show. Choose “After it” above the picture, and solve it."
        return
    solution = scenario_at(lesson, place, revealed=True)
    if changed := not_kept(step, start, solution):
        yield f"The task's solution changes the {listed(changed)}, which the student must leave alone."
    elif changed := _out_of_reach(step, start, solution):
        yield f"The task's solution changes the {listed(changed)}, and the student has no control for that."
    at_last = effort.later(_live_number, solution, step.about)
    if isinstance(at_last, Missing):
        yield f"The task's solution can't be checked. {at_last.reason}"
    elif not isinstance(at_last, Absent) and not step.is_met_by(at_last):
        yield f"The task's solution reaches {number(at_last, 4)}, which doesn't meet the goal."


def gaps(effort: Effort, lesson: Lesson, place: int) -> list[str]:
    """Why a step's question can't be answered as it stands. What needs a number may wait for a later pass."""
    step = lesson.steps[place]
    if not step.asks or step.kind == "choice" or question_faults(step):
        return []
    try:
        if step.kind == "task":
            return list(_task_gaps(effort, lesson, place))
        answer = effort.later(_live_number, scenario_at(lesson, place, revealed=False), step.about)
    except InputError as reason:
        return [str(reason)]
    return [f"The answer can't be checked. {answer.reason}"] if isinstance(answer, Missing) else []


def _lacks(scenario: Scenario, names: tuple[str, ...], figure: Figure) -> dict[str, str]:
    """Why each of these live numbers is empty in a picture, for those that are."""
    facts = Facts(Study(scenario))
    has_boxes = figure == "sampling" and scenario.classroom.sampling_plot == "boxes"  # which start the run
    reasons = {name: facts.lack(name) for name in names}
    return {name: why for name, why in reasons.items() if why and not (has_boxes and why == NEEDS_BOXES)}


def _empty_numbers(effort: Effort, lesson: Lesson, place: int) -> list[str]:
    """The live numbers that a student would see as a dash, before the answer or after it."""
    step = lesson.steps[place]
    changes = step.asks and bool(step.then)
    found: dict[str, str] = {}
    for revealed in (False, True) if changes else (False,):
        if not (names := quoted(step, answered=revealed or not changes)[:_MOST_CHECKED]):
            continue
        try:
            lacks = effort.later(_lacks, scenario_at(lesson, place, revealed), names, step.figure)
        except InputError as reason:
            return [str(reason)]
        when = " after the answer" if revealed else ""
        for name, why in {} if isinstance(lacks, Absent) else lacks.items():
            found.setdefault(name, f"[[{name}]] is empty{when}. {why}")
    return list(found.values())


def to_mend(effort: Effort, lesson: Lesson, place: int) -> list[str]:
    """Wrong names come before empty numbers, since such a name is empty too."""
    in_the_words = faults(lesson.steps[place]) or _empty_numbers(effort, lesson, place)
    return list(dict.fromkeys(in_the_words + gaps(effort, lesson, place)))
