"""The training, true and leave-one-out errors of nearest neighbours against k, from one search for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.risk.outcome import Outcome, Risk
from discrim_core.risk.sampled import sampled_risks
from discrim_core.rivals.held_out import held_out_by_k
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
    ks = _every_k(neighbours, most)
    aligned = on_true_variables(truth.population, neighbours)

    def decide(rows: Floats) -> Integers:
        return aligned.decisions_by_k(aligned.coordinates(rows), ks)

    true = sampled_risks(truth, neighbours, decide, None, points)
    return ByK(ks, training_by_k(truth, neighbours, most), true)


def training_by_k(truth: Problem, neighbours: Neighbours, most: int = MOST_K) -> list[Outcome]:
    """The outcomes for k = 1, 2, … on the fitted rows, at most 5,000 of a class."""
    ks = _every_k(neighbours, most)
    points = neighbours.search.points
    return _on_the_rows(truth, neighbours, ks, lambda rows: neighbours.decisions_by_k(points[rows], ks))


def leave_one_out_by_k(truth: Problem, neighbours: Neighbours, most: int = MOST_K) -> list[Outcome]:
    """As `training_by_k`, but each row is decided by the others. Only the truth's priors and costs matter."""
    ks = _every_k(neighbours, most)
    return _on_the_rows(truth, neighbours, ks, lambda rows: held_out_by_k(neighbours, rows, ks))


def _every_k(neighbours: Neighbours, most: int) -> Integers:
    return np.arange(1, min(most, len(neighbours.search.codes)) + 1)


def _on_the_rows(
    truth: Problem, neighbours: Neighbours, ks: Integers, decide: Callable[[Integers], Integers]
) -> list[Outcome]:
    """`decide` takes the indices of m fitted rows, and gives decisions (len(ks), m)."""
    columns = decision_columns(truth.population, neighbours)
    costs = costs_of_decisions(truth.population, truth.costs, neighbours)
    confusions = np.zeros((len(ks), *costs.shape))
    for code, row in enumerate(columns[: len(costs)]):
        own = np.flatnonzero(neighbours.search.codes == code)
        decisions = decide(own[:: 1 + (len(own) - 1) // _MOST_SCORED])
        for decision, column in enumerate(columns):
            confusions[:, row, column] = (decisions == decision).mean(axis=1)
    return [Outcome(confusion, truth.priors, costs) for confusion in confusions]
