"""How exact a rule's integrals usually are, and how long they are likely to take."""

import numpy as np

from discrim_core.model.population import Population
from discrim_core.model.rule import Rule
from discrim_core.risk.heavy_tails import gaussians_needed
from discrim_core.risk.integrals import TOLERANCES

_CROWD = 12  # scores; with more, the usual tolerance can take a minute
_CROWDED_TOLERANCES = {2: 1e-4, 3: 5e-4}  # by dimensions
_NEEDLE = 20.0  # how many times narrower than a pooled deviation a class must be to count as one
# By (dimensions, general costs): a quadratic rule's time by quadrature, over a power of its scores.
_MILLISECONDS = {(2, False): 0.05, (2, True): 0.08, (3, False): 0.25, (3, True): 2.4}
_HEAVY_TOLERANCES = {1: 1e-9, 2: 1e-7}  # by dimensions: a t's usual one is no finer, as each digit adds terms
_TO_START_AN_INTEGRAL = 0.03  # milliseconds


def dimensions_integrated(rule: Rule) -> int:
    """The dimensions over which the rule's regions are integrated. Two scores need only their log odds."""
    dimensions = rule.means.shape[1]
    return int(dimensions if len(rule.choice.classes) > 2 else min(dimensions, 1))


def milliseconds(rule: Rule, tolerance: float | None = None, truth: Population | None = None) -> float:
    """Roughly how long one core takes over the rule's risk by quadrature."""
    time = _gaussian_milliseconds(rule, tolerance)
    if truth is None or truth.gaussian:
        return time
    goal = tolerance or heavy_tolerance(rule)
    integrals = sum(gaussians_needed(df, rule.means.shape[1], goal) for df in truth.clusters.df.tolist())
    return integrals * (time / len(rule.means) + _TO_START_AN_INTEGRAL)


def _gaussian_milliseconds(rule: Rule, tolerance: float | None) -> float:
    """For as many true Gaussians as the rule has means."""
    dimensions = min(dimensions_integrated(rule), 3)
    if dimensions < 2:
        return 0.0
    scores = len(rule.choice.classes)
    general = rule.choice.general
    time = _MILLISECONDS[dimensions, general] * scores ** (3 if general or dimensions == 3 else 2)
    if rule.whiteners is None:
        time /= 3
    if general and _has_needles(rule):
        time *= 5
    if tolerance is not None:
        time *= (TOLERANCES[dimensions, general] / tolerance) ** (0.25 if dimensions == 3 else 0.1)
    return time


def _has_needles(rule: Rule) -> bool:
    return rule.whiteners is not None and bool(np.abs(rule.whiteners).max() > _NEEDLE)


def usual_tolerance(rule: Rule) -> float:
    """For a rule whose `dimensions_integrated` are 2 or 3, if no other is asked for."""
    dimensions = rule.means.shape[1]
    crowded = len(rule.choice.classes) > _CROWD
    if crowded and dimensions == 3:
        return _CROWDED_TOLERANCES[3]
    if crowded and rule.choice.general and _has_needles(rule):
        return _CROWDED_TOLERANCES[2]
    return TOLERANCES[dimensions, rule.choice.general]


def heavy_tolerance(rule: Rule) -> float:
    """The usual tolerance under a class with heavy tails."""
    dimensions = min(dimensions_integrated(rule), 3)
    if dimensions < 2:
        return _HEAVY_TOLERANCES[1]
    return max(TOLERANCES[dimensions, rule.choice.general], _HEAVY_TOLERANCES[2])
