"""From class scores to a decision: the cost matrix, reduced to the simplest form that decides the same."""

from dataclasses import dataclass

import numpy as np

from discrim_core.arrays import Floats, Integers
from discrim_core.kernels.contest import decide

LARGEST_WINS = np.zeros((0, 0))


@dataclass(frozen=True, eq=False)
class Choice:
    """The kernels see the scores of `classes` plus `offsets`; their answer k is decision `decisions[k]`."""

    classes: Integers
    offsets: Floats
    costs: Floats
    decisions: Integers

    @classmethod
    def of(cls, priors: Floats, costs: Floats) -> "Choice":
        count, options = costs.shape
        if count == options:
            regrets = (costs - np.diag(costs)[:, None])[~np.eye(count, dtype=bool)].reshape(count, -1)
            weights = priors * regrets[:, 0]
            if (regrets == regrets[:, :1]).all() and weights.min() >= 0 and weights.any():
                classes = np.flatnonzero(weights)
                return cls(classes, np.log(weights[classes]), LARGEST_WINS, classes)
        classes = np.flatnonzero(priors * np.ptp(costs, axis=1))
        if not len(classes):  # every decision costs the same
            first = np.zeros(1, np.int64)
            return cls(first, np.zeros(1), LARGEST_WINS, first)
        return cls(classes, np.log(priors[classes]), costs[classes], np.arange(options))

    @property
    def general(self) -> bool:
        """Whether boundaries are zeros of sums of Gaussians rather than ties between two scores."""
        return bool(self.costs.size)

    def decide(self, log_densities: Floats) -> Integers:
        """The decision for each column of (g, n)."""
        scores = log_densities[self.classes] + self.offsets[:, None]
        return self.decisions[decide(np.ascontiguousarray(scores), self.costs)]
