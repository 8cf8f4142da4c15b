"""The risk of a Bayes rule that has no Gaussian scores, from lattice points drawn from every class.

A point counts for every class, in proportion to its density there. The rule's expected cost is then the
average of a continuous function, and converges far faster than a count of mistakes would.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from discrim_core.base.arrays import Floats, Integers, read_only, row_blocks
from discrim_core.model.bayes import BayesRule
from discrim_core.model.clusters import Clusters
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.population import Population
from discrim_core.risk.integrals import Method
from discrim_core.risk.lattice import GENERATOR
from discrim_core.risk.many_dimensions import normal_points
from discrim_core.risk.outcome import Limits, Risk, totals_of
from discrim_core.risk.replicates import REPLICATES, UNSEEN, confidence_limit

_QUICK_POINTS = (32, 1024)  # the fewest and most, of one cluster in one replicate
_QUICK_WORK = 10_000  # points times clusters squared; some 3 ms
# In one replicate: points times variables, and that times the clusters on both sides.
_MOST_POOLED_NUMBERS = 2**19
_MOST_POOLED_WORK = 4e6
_SHIFTS = np.random.RandomState(7).random_sample((REPLICATES, 1, 3))
_UNSEEN_MISTAKES = 4.0  # fewer than `UNSEEN`, as every class's points can meet a mistake


def pooled_risk(truth: Population, priors: Floats, costs: Floats, rule: BayesRule, points: int) -> Risk:
    """`assess` for a Bayes rule without Gaussian scores, from a `Pool` with so many `points`."""
    costs = costs_of_decisions(truth, costs, rule)
    columns = decision_columns(truth, rule)
    rule = on_true_variables(truth, rule)
    pool = Pool(truth.clusters.projected(rule.projection, rule.centre), rule, points)
    confusion = np.zeros(costs.shape)
    confusion[:, columns] = pool.masses.mean(axis=1)
    return Risk(
        confusion=read_only(confusion),
        priors=priors,
        costs=read_only(costs),
        tolerance=pool.tolerance,
        method=Method.LATTICE if truth.variables.count <= 3 else Method.SAMPLED,
        class_names=truth.class_names,
        limits=Limits(
            *(pool.tolerance_of(priors[:, None] * total[:, columns]) for total in totals_of(costs))
        ),
    )


def pooled_until(
    truth: Population, priors: Floats, costs: Floats, rule: BayesRule, enough: Callable[[Risk], bool]
) -> Risk:
    """`pooled_risk` with ever more points, until that is `enough` or no more can be afforded."""
    count, dimensions = truth.clusters.means.shape
    most = min(_MOST_POOLED_WORK / (count * len(rule.clusters.means)), _MOST_POOLED_NUMBERS) / dimensions
    points = quick_points(truth.clusters)
    while not enough(risk := pooled_risk(truth, priors, costs, rule, points)) and 4 * points <= most:
        points *= 4
    return risk


def quick_points(clusters: Clusters) -> int:
    """A `Pool`'s count that is quick enough for a drag."""
    return int(np.clip(2 ** np.floor(np.log2(_QUICK_WORK / len(clusters.owners) ** 2)), *_QUICK_POINTS))


class Pool:
    """Each true class's mass of each decision, in each replicate: `masses` is (g, replicates, m).

    Parameters
    ----------
    clusters : Clusters
        The truth, in the rule's coordinates. Unless it is the rule's own, a point counts for its class alone.
    rule : BayesRule
    count : int
        Points of each cluster in each replicate, a power of two.
    """

    def __init__(self, clusters: Clusters, rule: BayesRule, count: int) -> None:
        self._shared = clusters.equals(rule.clusters)
        self._rule = rule
        totals = np.zeros((len(clusters.firsts), REPLICATES * rule.costs.shape[1]))
        for replicates, standard in _blocks(count, clusters.means.shape[1], rule.clusters.means.size):
            for index, (owner, weight) in enumerate(zip(clusters.owners, clusters.weights, strict=True)):
                self._add(totals, owner, weight, replicates, clusters.place(index, standard))
        totals = totals.reshape(len(totals), REPLICATES, -1)
        self.masses = totals / totals.sum(axis=2, keepdims=True)
        self._one_point = np.linalg.norm(clusters.shares, axis=1) / (REPLICATES * count)

    @property
    def tolerance(self) -> float:
        """How far any mass may be from the truth."""
        deviations = self.masses.std(axis=1, ddof=1).max(axis=1)
        return float(confidence_limit(deviations, UNSEEN * self._one_point).max())

    def tolerance_of(self, weights: Floats) -> float:
        """How far the sum of the masses times `weights` (g, m) may be from the truth."""
        totals = np.einsum("grm,gm->r", self.masses, weights)
        points = _UNSEEN_MISTAKES if self._shared else UNSEEN
        unseen = points * float(np.linalg.norm(np.ptp(weights, axis=1) * self._one_point))
        return float(confidence_limit(totals.std(ddof=1), unseen))

    def _add(self, totals: Floats, owner: int, weight: float, replicates: Integers, points: Floats) -> None:
        """Add `points` (n, p) of one cluster to `totals` (g, replicates × m)."""
        rule = self._rule
        scores = rule.clusters.log_densities(points.T)
        cells = replicates * rule.costs.shape[1] + rule.class_choice.decide(scores)
        if not self._shared:
            totals[owner] += weight * np.bincount(cells, minlength=totals.shape[1])
            return
        densities = np.exp(scores - scores.max(axis=0))
        densities *= weight / densities.sum(axis=0)
        for total, shares in zip(totals, densities, strict=True):
            total += np.bincount(cells, shares, len(total))


def _blocks(count: int, dimensions: int, width: int) -> Iterator[tuple[Integers, Floats]]:
    """Standard normal points (n, p) in `row_blocks` of this `width`, with each one's replicate (n,)."""
    points = (_kept_points if count <= max(_QUICK_POINTS) else _points)(count, dimensions)
    for block in row_blocks(len(points), width):
        yield np.arange(*block.indices(len(points))) // count, points[block].astype(float)


def _points(count: int, dimensions: int) -> Floats:
    """(replicates × count, p), laid out column by column."""
    if dimensions > 3:
        return normal_points(count, dimensions).reshape(-1, dimensions)
    points = np.empty((dimensions, REPLICATES, count)).transpose(1, 2, 0)
    for replicate, shift in zip(points, _SHIFTS, strict=True):
        replicate[:] = _shifted_lattice(count, shift[:, :dimensions])
    return points.reshape(-1, dimensions)


@lru_cache(maxsize=4)
def even_points(count: int, dimensions: int) -> Floats:
    """Evenly spread standard normal points (count, p), for a power of two and up to three dimensions."""
    return read_only(_shifted_lattice(count, _SHIFTS[0, :, :dimensions]))


def _shifted_lattice(count: int, shift: Floats) -> Floats:
    """Standard normal points (count, p). A lattice needs a periodic map, so it is folded, or else polar."""
    uniform = (np.outer(np.arange(count), GENERATOR[: shift.shape[1]]) / count + shift) % 1
    folded = np.abs(2 * uniform - 1)
    points = ndtri(folded)
    if uniform.shape[1] > 1:
        radii = np.sqrt(-2 * np.log(folded[:, 0]))
        angles = 2 * np.pi * uniform[:, 1]
        points[:, 0] = radii * np.cos(angles)
        points[:, 1] = radii * np.sin(angles)
    return np.asarray(points)


_kept_points = lru_cache(maxsize=3)(_points)
