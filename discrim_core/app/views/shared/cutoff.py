"""Where two classes part, as ln k and in words."""

import numpy as np

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.ui.numbers import number
from discrim_core.app.views.shared.positive import positive_place
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.risk.tradeoffs import cutoff_at, log_threshold


def threshold_of(pair: Problem) -> float:
    """The ln k of a rule that is built for these two classes' priors and costs."""
    tilt = 0.0 if pair.tilts is None else float(np.diff(pair.tilts)[0])
    return log_threshold(pair.priors, pair.costs) + tilt


def moved_cutoff(scenario: Scenario) -> str:
    """As Trade-offs gives it. Empty unless there are two classes, and one posterior says it."""
    truth = scenario.problem
    if truth.costs.shape != (2, 2) or not truth.priors.all():
        return ""
    positive = scenario.classroom.pair[positive_place(scenario)]
    try:
        thresholds = [threshold_of(problem) for problem in (scenario.for_the_rules(truth), truth)]
    except InputError:  # a mistake costs no more than the right decision
        return ""
    chosen, usual = (number(cutoff_at(threshold, truth.priors, positive), 4) for threshold in thresholds)
    if chosen in ("0", "1", usual):
        return ""
    return (
        f"The cut-off is a posterior of {chosen} for {scenario.names[positive]}, where the costs give {usual}"
    )
