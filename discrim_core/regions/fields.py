"""Rules and classes as the kernels for space take them, in coordinates that run from −1 to 1 in a window."""

from functools import lru_cache

import numpy as np

from discrim_core.base.arrays import Floats, identity
from discrim_core.kernels.field import FIELD, LANES
from discrim_core.kernels.vectors import Records
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule

NEAR = 0  # the decision of a `nearness_field` within its radius
_COEFFICIENTS = ([0, 0, 0, 1, 1, 2, 0, 1, 2, 3], [0, 1, 2, 1, 2, 2, 3, 3, 3, 3])  # in a FIELD's order
_WIDENING = 1.25  # as boundaries lie mostly in the tails
_LEAST_VARIANCE = 1e-10  # so that a singular class has a Mahalanobis distance
_ROUNDING = 0.5  # in squared distance, the width over which the reaches of two classes blend


def rule_field(rule: Rule, frame: Floats) -> Records:
    """A rule as one FIELD, of shape (1,). `frame` (d, 4) is from `rule.frame`."""
    offsets = frame - rule.means[:, :, None] * identity(4)[-1]
    whitened = offsets if rule.whiteners is None else rule.whiteners @ offsets
    distances = (whitened.swapaxes(1, 2) @ whitened)[rule.choice.classes]
    return _field(rule.contenders(frame), distances, rule.choice.costs)


def cluster_distances(problem: Problem, middle: Floats, half: Floats) -> Floats:
    """The squared Mahalanobis distance from each cluster, as (c, 4, 4). The window is `middle` ± `half`."""
    covariances = problem.clusters.covariances / np.outer(half, half) + _LEAST_VARIANCE * identity(3)
    means = (problem.clusters.means - middle) / half
    offsets = identity(4)[:3] - means[:, :, None] * identity(4)[-1]
    return np.asarray(offsets.swapaxes(1, 2) @ np.linalg.solve(covariances, offsets))


def nearness_field(problem: Problem, middle: Floats, half: Floats, radius: float) -> Records:
    """A FIELD that says NEAR within `radius` of a cluster. The rest is as for `cluster_distances`."""
    count = len(problem.clusters.means)
    distances = np.zeros((count + 1, 4, 4))
    distances[:count] = cluster_distances(problem, middle, half)
    distances[count, 3, 3] = radius**2
    costs = np.array([[0.0, 1.0]] * count + [[1.0, 0.0]])
    return _field(-distances / _ROUNDING, distances, costs)


def witnesses(rule: Rule, frame: Floats, count: int) -> Floats:
    """Places (n, 3) in the window at which the drawing should be right. `frame` (d, 4) is from `rule.frame`.

    About `count` are drawn from the classes. The others are where an island may hide: at the class means,
    and at the peaks of one score against another.
    """
    classes, dimensions = rule.means.shape
    offsets = _offsets(count // classes, dimensions)
    if rule.whiteners is not None:
        offsets = offsets @ np.linalg.inv(rule.whiteners).swapaxes(1, 2)
    draws = (rule.means[:, None] + offsets - frame[:, 3]) @ np.linalg.pinv(frame[:, :3]).T
    spots = draws.reshape(-1, 3)
    if rule.whiteners is not None:
        scores = rule.contenders(frame)
        ties = (scores[:, None] - scores).reshape(-1, 4, 4)
        closed = ties[np.linalg.eigvalsh(ties[:, :3, :3])[:, -1] < -1e-9]
        spots = np.vstack([spots, np.linalg.solve(-closed[:, :3, :3], closed[:, :3, 3:])[:, :, 0]])
    return spots[(np.abs(spots) < 1).all(axis=1)]


@lru_cache(maxsize=16)
def _offsets(count: int, dimensions: int) -> Floats:
    """The origin and `count` draws from a normal that is a little wider than standard."""
    draws = _WIDENING * np.random.RandomState(0).normal(size=(count, dimensions))
    return np.vstack([np.zeros(dimensions), draws])


def _field(scores: Floats, distances: Floats, costs: Floats) -> Records:
    """From (s, 4, 4) `scores` and `distances`, and (s, k) or empty `costs`."""
    field = np.zeros(1, FIELD)
    count = len(scores)
    field["count"] = count
    field["padded"] = -(-count // LANES) * LANES
    field["x"] = np.nan
    field["scores"][0, -1] = -1e300  # the padding weighs nothing
    field["scores"][0, :, :count] = scores[:, *_COEFFICIENTS].T
    field["distances"][0, :, :count] = distances[:, *_COEFFICIENTS].T
    if costs.size:
        regrets = costs - costs.min(axis=1, keepdims=True)
        field["decisions"] = costs.shape[1]
        field["costs"][0, : costs.shape[1], :count] = regrets.T / regrets.max()
        field["margin"] = np.log(2 * regrets.max() / regrets[regrets > 0].min())
    return field
