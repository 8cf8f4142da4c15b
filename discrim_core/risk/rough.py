"""A risk for a fixed, small amount of work, for pictures that follow a drag and curves of many risks."""

import math

from discrim_core.model.bayes import BayesRule
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk.assessment import Counting
from discrim_core.risk.lattice import QUICK_BATCHES, batch_milliseconds
from discrim_core.risk.outcome import Risk
from discrim_core.risk.planning import dimensions_integrated, milliseconds
from discrim_core.risk.pooled import pooled_risk, quick_points
from discrim_core.risk.sampled import ROUGH, sampled_risk

_TOLERANCE = 4.9e-4  # three places, where quadrature fits the budget
_BUDGET = 4.5  # milliseconds
_SHAPED_BUDGET = 3.0  # for classes that aren't Gaussian, whose drags have the Bayes rule's risk to find too
_TO_STRETCH_A_BATCH = 0.2  # for one ν


def rough_risk(truth: Problem, rule: Classifier) -> Risk:
    """`truth.risk(rule)` in a few milliseconds, or some twenty for 30 classes with general costs.

    Its error is good to about 1e-3, and its tolerances say how good. A rule in more than three
    dimensions takes longer.
    """
    population = truth.population
    if not isinstance(rule, Rule):
        if isinstance(rule, BayesRule):
            return pooled_risk(population, truth.priors, truth.costs, rule, quick_points(truth.clusters))
        return sampled_risk(truth, rule, points=ROUGH)
    budget = _BUDGET if truth.gaussian else _SHAPED_BUDGET
    if dimensions_integrated(rule) not in (2, 3) or milliseconds(rule, _TOLERANCE, population) <= budget:
        return truth.risk(rule, _TOLERANCE)
    df = truth.clusters.df.tolist()
    stretching = len(set(df) - {math.inf}) * _TO_STRETCH_A_BATCH
    affordable = budget / (len(df) * batch_milliseconds(rule.choice) + stretching)
    batches = 2 ** int(math.log2(min(max(affordable, 1), QUICK_BATCHES)))
    return Counting(population, truth.priors, truth.costs, rule, batches).risk()
