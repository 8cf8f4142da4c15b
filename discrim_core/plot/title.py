"""The words above a figure that stands alone."""

import numpy as np

from discrim_core.base.digits import give_or_take, within
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.plot.figure import plain
from discrim_core.risk import Risk
from discrim_core.risk.integrals import Method


def headline(problem: Problem, rule: Classifier, risk: Risk) -> str:
    """The rule's name and its error, as Plotly's markup. `risk` is the rule's under `problem`."""
    error = _stated(risk.error, risk.error_tolerance, risk)
    title = kind_of(rule.name).title
    is_weighted = rule.name in (*RULES, *RIVALS, "bayes") and rule.name != "fisher"
    own = is_weighted and problem.classes == rule.classes
    if own and not (np.allclose(rule.priors, problem.priors) and np.array_equal(rule.costs, problem.costs)):
        title += ", built for other priors or costs"
    return plain(f"{title}: {_qualified('misclassification probability', problem)} {error}")


def cost_notes(problem: Problem, rule: Classifier, risk: Risk) -> list[str]:
    """A line on the expected cost, unless that is the same as the error."""
    if is_zero_one(risk.costs):
        return []
    cost = _stated(risk.expected_cost, risk.cost_tolerance, risk)
    note = f"{_qualified('expected cost', problem).capitalize()} {cost}"
    if rule.costs.shape[1] > len(rule.classes):
        note += f"; undecided {_stated(risk.undecided, risk.undecided_tolerance, risk)}"
    return [plain(note)]


def _qualified(measure: str, problem: Problem) -> str:
    """A number found by taking estimates for the truth tends to flatter the rule, so it is marked."""
    return measure if problem.sizes is None else f"plug-in {measure}"


def _stated(value: float, tolerance: float, risk: Risk) -> str:
    """The right digits of one of a risk's totals or, if it was sampled, one more and its ±."""
    return (give_or_take if risk.method is Method.SAMPLED else within)(value, tolerance)
