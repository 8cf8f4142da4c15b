"""A confusion matrix, and what priors and costs make of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.printing import Printable, Summary, risk_summary
from discrim_core.model.weights import zero_one_costs
from discrim_core.risk.integrals import CLOSED_FORM_TOLERANCE, Method


@dataclass(frozen=True, eq=False)
class Outcome:
    """How often each class gets each decision, whether integrated or counted.

    Attributes
    ----------
    confusion : ndarray of shape (g, m)
        P(decide k | class i).
    priors : ndarray of shape (g,)
    costs : ndarray of shape (g, m)
    """

    confusion: Floats
    priors: Floats
    costs: Floats

    @property
    def error(self) -> float:
        """The probability of deciding on a wrong class."""
        count = len(self.priors)
        # Summing the mistakes keeps the digits of a tiny error, which 1 − P(right) would lose.
        mistakes = self.confusion[:, :count] * zero_one_costs(count)
        return float(self.priors @ mistakes.sum(axis=1))

    @property
    def expected_cost(self) -> float:
        """The mean cost of a decision."""
        return float(self.priors @ (self.confusion * self.costs).sum(axis=1))

    @property
    def undecided(self) -> float:
        """The probability of the extra decisions, which are not errors."""
        return float(self.priors @ self.confusion[:, len(self.priors) :].sum(axis=1))


class Limits(NamedTuple):
    """How far each total of a `Risk` may be from the truth."""

    error: float
    expected_cost: float
    undecided: float


def totals_of(costs: Floats) -> tuple[Floats, Floats, Floats]:
    """The costs (g, m) whose expectations are the error, the expected cost and the undecided share."""
    count = len(costs)
    mistakes = np.zeros(costs.shape)
    mistakes[:, :count] = zero_one_costs(count)
    extras = np.zeros(costs.shape)
    extras[:, count:] = 1
    return mistakes, costs, extras


@dataclass(frozen=True, eq=False, repr=False)
class Risk(Printable, Outcome):
    """How a rule fares under the true classes, priors and costs. `Problem.risk` makes one.

    Attributes
    ----------
    confusion : ndarray of shape (g, m)
        P(decide k | class i), in the order of the true classes.
    error, expected_cost, undecided : float
    tolerance : float
        How far any entry of `confusion` may be from the truth.
    error_tolerance, cost_tolerance, undecided_tolerance : float
        The same for the totals, which may be known much better than the worst entry.
    method : Method
        The least exact method that any class needed.
    class_names : tuple, optional
        The true classes' labels, if they were given any.
    limits : Limits, optional
        The totals' own tolerances, where the method measures them.
    """

    tolerance: float
    method: Method
    class_names: tuple[Any, ...] | None = None
    limits: Limits | None = None

    @property
    def error_tolerance(self) -> float:
        if self.limits:
            return self.limits.error
        # The error is one less the diagonal and the extra decisions.
        count, decisions = self.confusion.shape
        return self.tolerance * min(count - 1, decisions - count + 1)

    @property
    def cost_tolerance(self) -> float:
        if self.limits:
            return self.limits.expected_cost
        # A row's errors sum to zero, so its median cost contributes none.
        medians = np.sort(self.costs, axis=1)[:, self.costs.shape[1] // 2, None]
        return self.tolerance * float(self.priors @ np.abs(self.costs - medians).sum(axis=1))

    @property
    def undecided_tolerance(self) -> float:
        if self.limits:
            return self.limits.undecided
        count, decisions = self.confusion.shape
        return self.tolerance * (decisions - count)

    def _summary(self) -> Summary:
        return risk_summary(
            list(self.class_names or range(len(self.priors))),
            self.confusion,
            self.costs,
            self.tolerance,
            error=(self.error, self.error_tolerance),
            expected_cost=(self.expected_cost, self.cost_tolerance),
            undecided=(self.undecided, self.undecided_tolerance),
            relative=self.method is Method.CLOSED_FORM and self.tolerance <= CLOSED_FORM_TOLERANCE,
        )
