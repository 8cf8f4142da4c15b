"""Whether an answer is right, and the record of how each question went."""

from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.teaching import Mark, Progress
from discrim_core.app.views.lessons.form import Kept, Step

SHOWN = -1  # the guess of someone who asked to see the answer


def parse_answer(value: Any) -> float:
    """A typed number, or a percentage, since that is how people say a probability."""
    text = str(value).strip()
    digits = text.removesuffix("%")
    return parse_number(digits) / 100 if digits and digits != text else parse_number(text)


Answer = Annotated[float, BeforeValidator(parse_answer)]


def marked(progress: Progress, asked: Step, mark: Mark) -> Progress:
    """The first try counts. A task can be tried until it is done, or its answer is shown."""
    marks = dict(progress.marks)
    earlier = marks.get(progress.step)
    if earlier is None or (asked.kind == "task" and earlier == "wrong"):
        marks[progress.step] = mark
    return progress.changed({"marks": sorted(marks.items())})


def is_close(asked: Step, given: float | None, found: float | None) -> bool:
    if given is None or found is None:
        return False
    return abs(given - found) <= asked.tolerance + 1e-9 * abs(found)  # an answer on the very edge is right


def _numbers(scenario: Scenario, part: Kept) -> list[np.ndarray]:
    problem = scenario.problem
    if part == "classes":
        clusters = problem.clusters
        return [clusters.owners, clusters.weights, clusters.means, clusters.covariances, clusters.df]
    return [problem.priors if part == "priors" else scenario.true_weights.cost_matrix]


def _is_kept(part: Kept, start: Scenario, now: Scenario) -> bool:
    pairs = zip(_numbers(start, part), _numbers(now, part), strict=True)
    return all(old.shape == new.shape and np.allclose(old, new, rtol=1e-9, atol=0) for old, new in pairs)


def not_kept(asked: Step, start: Scenario, now: Scenario) -> list[str]:
    """What a solution has changed, of all that the task holds fixed."""
    return [part for part in asked.keep if not _is_kept(part, start, now)]
