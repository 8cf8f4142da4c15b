"""Errors counted on rows, weighted by the priors so that they estimate what the integrals give."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.cached import cached_property
from discrim_core.model.classifier import Classifier
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.risk.outcome import Outcome
from discrim_core.samples.rows import Rows

_Z = 1.959963984540054  # the 97.5% point of the standard normal


@dataclass(frozen=True, eq=False)
class Tally:
    """How many rows of each class got each decision.

    Attributes
    ----------
    counts : ndarray of shape (g, m)
    priors : ndarray of shape (g,)
    costs : ndarray of shape (g, m)
    worth : ndarray of shape (g,), optional
        How many independent rows each class's rows are worth, if they come in groups.
    """

    counts: Integers
    priors: Floats
    costs: Floats
    worth: Floats | None = None

    @classmethod
    def of(
        cls,
        codes: Integers,
        decisions: Integers,
        priors: Floats,
        costs: Floats,
        groups: Integers | None = None,
    ) -> "Tally":
        """Count decisions.

        Parameters
        ----------
        codes : ndarray of shape (n,)
            Each row's true class, from 0.
        decisions : ndarray of shape (n,)
            Each row's column of `costs`, as from `Rule.decide`.
        priors : ndarray of shape (g,)
        costs : ndarray of shape (g, m)
        groups : ndarray of shape (n,), optional
            Each row's group, from 0. The intervals widen as far as a group's rows are wrong together.

        Returns
        -------
        Tally
        """
        counts = count_cells(codes.astype(np.int16) * costs.shape[1] + decisions, costs.size)
        worth = None if groups is None else _worth(codes, decisions != codes, groups, len(priors))
        return cls(counts.reshape(costs.shape), priors, costs, worth)

    @property
    def rows(self) -> int:
        """How many rows were counted."""
        return int(self.counts.sum())

    @property
    def missed(self) -> int:
        """How many rows were put in a wrong class."""
        return int(self._missed.sum())

    @cached_property
    def outcome(self) -> Outcome:
        """The counts as rates, with their `error` and `expected_cost` under the priors."""
        return Outcome(self.counts / self._sizes[:, None], self._weights, self.costs)

    @property
    def error_interval(self) -> tuple[float, float]:
        """A 95% interval: each class's Wilson interval, combined by recovering their variances (MOVER).

        References
        ----------
        Zou and Donner (2008), "Construction of confidence limits about effect measures: a general
        approach", *Statistics in Medicine* 27.
        """
        sizes = self._trials
        rates = self._missed / self._sizes
        middles = (rates + _Z**2 / (2 * sizes)) / (1 + _Z**2 / sizes)
        halves = _Z * np.sqrt(rates * (1 - rates) / sizes + _Z**2 / (4 * sizes**2)) / (1 + _Z**2 / sizes)
        highs = middles + halves
        lows = rates**2 / (1 + _Z**2 / sizes) / highs  # by the product of the two ends, so that 0 is exact
        low, high = self._combined(lows, rates, highs)
        return low, min(high, 1.0)

    @cached_property
    def cost_interval(self) -> tuple[float, float]:
        """A 95% interval for the expected cost: each class's score interval, combined as for the error.

        It allows for mistakes that no row has made. With every mistake costing 1 it is the error's.
        """
        rates = self.outcome.confusion
        lows = -_highest_means(rates, -self.costs, self._trials)
        highs = _highest_means(rates, self.costs, self._trials)
        return self._combined(lows, (rates * self.costs).sum(axis=1), highs)

    def _combined(self, lows: Floats, estimates: Floats, highs: Floats) -> tuple[float, float]:
        """The interval of the prior-weighted sum of the classes' estimates."""
        total = float(self._weights @ estimates)
        down = float(np.linalg.norm(self._weights * (estimates - lows)))
        up = float(np.linalg.norm(self._weights * (highs - estimates)))
        least = float(self._weights @ lows)  # which rounding could pass
        return max(total - down, least), total + up

    @property
    def _trials(self) -> Floats:
        return self._sizes.astype(float) if self.worth is None else self.worth

    @property
    def _missed(self) -> Integers:
        return self.counts[:, : len(self.counts)].sum(axis=1) - self.counts.diagonal()

    @property
    def _sizes(self) -> Integers:
        return np.maximum(self.counts.sum(axis=1), 1)

    @property
    def _weights(self) -> Floats:
        """The priors, among the classes that have rows."""
        weights = np.where(self.counts.any(axis=1), self.priors, 0.0)
        return weights / (weights.sum() or 1)


def count_cells(cells: Integers, size: int) -> Integers:
    """`np.bincount` of numbers below `size`, without its 64-bit copy of them all."""
    counts = np.zeros(size, np.int64)
    for block in row_blocks(len(cells), 1):
        counts += np.bincount(cells[block], minlength=size)
    return counts


def _highest_means(rates: Floats, costs: Floats, trials: Floats) -> Floats:
    """Each class's highest mean cost among the true rates that Pearson's χ² ≤ z² accepts.

    By the Cauchy–Schwarz inequality that is the least of ν − (Σ rate √(ν − cost))² / (1 + z²/n) over
    ν above every cost. The function is convex, so its slope is bisected.
    """
    slack = 1 + _Z**2 / trials
    highest = costs.max(axis=1)
    spans = np.ptp(costs, axis=1)
    gaps = (highest[:, None] - costs) / np.where(spans > 0, spans, 1)[:, None]
    exponents = np.full(len(rates), -40.0)  # of ν less the highest cost, in spans
    for step in 50 / 2 ** np.arange(30):
        roots = np.sqrt(gaps + np.exp(exponents)[:, None])
        falling = (rates * roots).sum(axis=1) * (rates / roots).sum(axis=1) > slack
        exponents += np.where(falling, step, -step)
    above = np.exp(exponents)
    found = highest + spans * (above - (rates * np.sqrt(gaps + above[:, None])).sum(axis=1) ** 2 / slack)
    return np.clip(found, (rates * costs).sum(axis=1), highest)


def _worth(codes: Integers, wrong: NDArray[np.bool_], groups: Integers, classes: int) -> Floats:
    """For each class, the number of independent rows whose error rate would vary as much as its groups'."""
    worth = np.ones(classes)
    for index in np.unique(codes).tolist():
        own = codes == index
        sizes = np.bincount(groups[own])
        rows = sizes.sum()
        count = np.count_nonzero(sizes)
        rate = wrong[own].mean()
        variance = ((np.bincount(groups[own], wrong[own]) - rate * sizes) ** 2).sum() / rows**2
        least = rows**2 / (sizes**2).sum()  # if the rows of a group always fare alike
        if count == 1 or rate in (0, 1):
            worth[index] = least
            continue
        # A variance from few groups is itself uncertain.
        variance *= count / (count - 1) * (stdtrit(count - 1, 0.975) / _Z) ** 2
        worth[index] = max(rate * (1 - rate) / max(variance, rate * (1 - rate) / rows), least)
    return worth


def tally_decisions(problem: Problem, rule: Classifier, codes: Integers, decisions: Integers) -> Tally:
    """`count_errors` for decisions (n,) that `rule` has already made."""
    columns = decision_columns(problem.population, rule)
    if columns != sorted(columns):
        decisions = np.array(columns)[decisions]
    costs = costs_of_decisions(problem.population, problem.costs, rule)
    return Tally.of(codes, decisions, problem.priors, costs)


def count_errors(problem: Problem, rule: Classifier, rows: Rows) -> Tally:
    """Classify rows whose classes are known, and count the results.

    Parameters
    ----------
    problem : Problem
        Its priors and costs weight the counts, whatever the rule was built for.
    rule : Classifier
    rows : Rows
        Their codes index `problem.classes`.

    Returns
    -------
    Tally
    """
    decisions = on_true_variables(problem.population, rule).decide(rows.points)
    return tally_decisions(problem, rule, rows.codes, decisions)
