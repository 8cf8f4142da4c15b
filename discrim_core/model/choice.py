"""From class scores to a decision: the cost matrix, reduced to the simplest form that decides the same."""

from dataclasses import dataclass, replace

import numpy as np

from discrim_core.base.arrays import EPSILON, Floats, Integers, identity
from discrim_core.kernels.contest import decide

_LARGEST_WINS = np.zeros((0, 0))
_NEAR_TIE = 1e-12  # of the largest cost, which is more than rounding can make of a sum over the classes


def is_zero_one(costs: Floats) -> bool:
    """Whether every mistake costs 1 and nothing else costs anything, so that expected cost is error."""
    return bool(np.array_equal(costs, 1 - identity(len(costs))))


def _merged(priors: Floats, costs: Floats, twins: Integers) -> tuple[Floats, Floats]:
    """Each set of twins as its first member, with their total prior and average costs."""
    totals = np.bincount(twins, priors, len(priors)).astype(float)
    merged = np.zeros(costs.shape)
    shares = priors / np.where(totals > 0, totals, 1)[twins]
    np.add.at(merged, twins, costs * shares[:, None])
    # Averages that differ only by rounding are a tie.
    alike = np.abs(merged[:, :, None] - merged[:, None]) <= 8 * EPSILON * np.abs(merged[:, None])
    return totals, np.take_along_axis(merged, alike.argmax(axis=2), axis=1)


def _undominated(costs: Floats) -> Integers:
    """The decisions that no other matches or beats for every class; of equal ones, the first."""
    no_worse = (costs[:, :, None] - costs[:, None]).max(axis=0) <= 0
    is_earlier = np.tri(costs.shape[1]) == 0
    beats = no_worse & (~no_worse.T | is_earlier)
    return np.flatnonzero(~beats.any(axis=0))


@dataclass(frozen=True, eq=False)
class Choice:
    """Priors and costs as the kernels take them, less the classes and decisions that can't matter.

    Attributes
    ----------
    classes : ndarray of shape (s,)
        The classes whose scores the kernels see.
    offsets : ndarray of shape (s,)
        The log weight to add to each score.
    costs : ndarray of shape (s, k), or empty
        Empty if the largest score wins.
    decisions : ndarray of shape (k,)
        The column of the full cost matrix that each of the kernels' answers stands for.
    """

    classes: Integers
    offsets: Floats
    costs: Floats
    decisions: Integers

    @classmethod
    def of(cls, priors: Floats, costs: Floats, twins: Integers | None = None) -> "Choice":
        """Reduce priors (g,) and costs (g, m). `twins[i]` is the first class with class i's score.

        Decisions that tie everywhere are settled here, since in the kernels rounding would settle them.
        """
        count, options = costs.shape
        if count == options:
            mistakes = identity(count) == 0
            regrets = (costs - costs.diagonal()[:, None])[mistakes].reshape(count, -1)
            weights = priors * regrets[:, 0]
            if (regrets == regrets[:, :1]).all() and weights.min() >= 0 and weights.any():
                classes = np.flatnonzero(weights)
                if twins is not None:
                    heaviest = np.argsort(-weights, kind="stable")[: len(classes)]
                    _, first_of_each_set = np.unique(twins[heaviest], return_index=True)
                    classes = np.sort(heaviest[first_of_each_set])
                return cls(classes, np.log(weights[classes]), _LARGEST_WINS, classes)
        if twins is not None:
            priors, costs = _merged(priors, costs, twins)
        decisions = _undominated(costs[priors > 0])
        if len(decisions) == 1:
            return cls(np.zeros(1, np.int64), np.zeros(1), _LARGEST_WINS, decisions)
        costs = costs.take(decisions, axis=1)
        classes = np.flatnonzero(priors * np.ptp(costs, axis=1))
        return cls(classes, np.log(priors[classes]), costs[classes], decisions)

    def tilted(self, tilts: Floats | None) -> "Choice":
        """With `tilts` (g,) added to the classes' log weights."""
        return self if tilts is None else replace(self, offsets=self.offsets + tilts[self.classes])

    @property
    def general(self) -> bool:
        """Whether boundaries are zeros of sums of Gaussians rather than ties between two scores."""
        return bool(self.costs.size)

    def decide(self, log_densities: Floats) -> Integers:
        """The decision (n,) for each column of `log_densities` (g, n)."""
        mattering = log_densities if len(self.classes) == len(log_densities) else log_densities[self.classes]
        scores = np.add(mattering, self.offsets[:, None], order="C")
        winners = _least_risky(scores, self.costs) if self.general else decide(scores, self.costs)
        return self.decisions[winners]


def _least_risky(scores: Floats, costs: Floats) -> Integers:
    """The kernel's decisions. One matrix product settles most, and leaves only near-ties to its care."""
    with np.errstate(invalid="ignore"):
        weights = scores - scores.max(axis=0)
    savings = -costs.T @ np.exp(weights, out=weights)
    winners = decide(savings, _LARGEST_WINS)
    is_near_best = savings >= savings.max(axis=0) - _NEAR_TIE * np.abs(costs).max()
    doubtful = np.flatnonzero(is_near_best.sum(axis=0, dtype=np.int8) != 1)
    winners[doubtful] = decide(scores.take(doubtful, axis=1), costs)
    return winners
