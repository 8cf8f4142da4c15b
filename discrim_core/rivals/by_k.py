"""The training and true errors of nearest neighbours against k, from one search for each."""

from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.risk.outcome import Outcome, Risk
from discrim_core.risk.sampled import sampled_risks
from discrim_core.rivals.neighbours import Neighbours

MOST_K = 100
_POINTS = 2**15
_MOST_SCORED = 5000  # rows of one class


@dataclass(frozen=True, eq=False)
class ByK:
    """Outcomes under the truth's priors and costs, one for each k.

    Attributes
    ----------
    ks : ndarray of shape (s,)
    training : list of Outcome
        On the fitted rows, each of which is its own nearest neighbour; at most 5,000 of a class.
    true : list of Risk
    """

    ks: Integers
    training: list[Outcome]
    true: list[Risk]


def errors_by_k(truth: Problem, neighbours: Neighbours, most: int = MOST_K, points: int = _POINTS) -> ByK:
    """Judge every k from 1 to `most`, or to the number of rows. `points` is as for `sampled_risk`."""
    ks = np.arange(1, min(most, len(neighbours.search.codes)) + 1)
    aligned = on_true_variables(truth.population, neighbours)

    def decide(rows: Floats) -> Integers:
        return aligned.decisions_by_k(aligned.coordinates(rows), ks)

    true = sampled_risks(truth, neighbours, decide, None, points)
    return ByK(ks, _on_the_rows(truth, neighbours, ks), true)


def _on_the_rows(truth: Problem, neighbours: Neighbours, ks: Integers) -> list[Outcome]:
    columns = decision_columns(truth.population, neighbours)
    costs = costs_of_decisions(truth.population, truth.costs, neighbours)
    search = neighbours.search
    confusions = np.zeros((len(ks), *costs.shape))
    for code, row in enumerate(columns[: len(costs)]):
        own = search.points[search.codes == code]
        decisions = neighbours.decisions_by_k(own[:: 1 + (len(own) - 1) // _MOST_SCORED], ks)
        for decision, column in enumerate(columns):
            confusions[:, row, column] = (decisions == decision).mean(axis=1)
    return [Outcome(confusion, truth.priors, costs) for confusion in confusions]
