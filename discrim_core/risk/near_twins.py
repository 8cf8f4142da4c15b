"""Classes so alike that their scores nearly cancel, and rounding limits any method's accuracy."""

import numpy as np

from discrim_core.base.arrays import EPSILON
from discrim_core.base.pausing import checkpoint
from discrim_core.model.choice import Choice
from discrim_core.model.rule import Rule

_NEGLIGIBLE = 1e-10  # below any usual tolerance


def rounding_error(rule: Rule) -> float:
    """The most that this can move one of the rule's masses."""
    shapes = rule.means if rule.whiteners is None else np.hstack([rule.means, *rule.whiteners.swapaxes(0, 1)])
    if shapes.size > 1000:
        shapes = np.hstack([rule.means, rule.log_scales[:, None]])
    shapes = shapes[rule.choice.classes]
    sizes = np.abs(shapes).sum(axis=1) + 1
    gaps = np.abs(shapes[:, None] - shapes).sum(axis=2) / sizes
    rounding = 4 * EPSILON / gaps[gaps > 0].min(initial=1)
    if rounding > _NEGLIGIBLE:
        for i, j in np.argwhere(np.triu(gaps > 0) & (gaps < 4 * EPSILON / _NEGLIGIBLE)):
            checkpoint()
            gaps[i, j] = gaps[j, i] = max(gaps[i, j], _imbalance(rule.choice, i, j))
        rounding = 4 * EPSILON / gaps[gaps > 0].min(initial=1)
    return float(rounding)


def _imbalance(choice: Choice, i: int, j: int) -> float:
    """How far apart the weights and costs of two alike scores keep every pair of decisions, from 0 to 1."""
    offsets = choice.offsets[[i, j]]
    weights = np.exp(offsets - offsets.max())
    if not choice.general:
        return float(np.ptp(weights))
    costs = weights[:, None] * choice.costs[[i, j]]
    first, second = costs[:, :, None] - costs[:, None]
    opposed = first * second < 0
    return float((np.abs(first + second)[opposed] / np.abs(first - second)[opposed]).min(initial=1))
