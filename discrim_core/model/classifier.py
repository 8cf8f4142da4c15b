"""What every way of deciding shares: a score for each class, then priors and a cost matrix."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Floats, Integers, read_only
from discrim_core.base.cached import cached_property
from discrim_core.model.choice import Choice
from discrim_core.model.printing import Printable, Summary, rule_summary
from discrim_core.model.variables import Variables


class _CopiedList:
    """A required field that is read as a new list each time, so that changing the list changes nothing."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, items: list[Any]) -> None:
        vars(instance)[self._name] = tuple(items)

    def __get__(self, instance: object, owner: type) -> list[Any]:
        if instance is None:
            raise AttributeError(self._name)  # which tells `dataclass` that there is no default
        return list(vars(instance)[self._name])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classifier(Printable, ABC):
    """Decides by least expected cost. A subclass supplies `score_blocks`.

    It works in the d coordinates u = (x − centre) @ projection. So `dataclasses.replace` can put it on other
    axes without a refit.

    Attributes
    ----------
    name : str
    variables : Variables
    centre : ndarray of shape (p,)
    projection : ndarray of shape (p, d)
    priors : ndarray of shape (g,)
    costs : ndarray of shape (g, m)
        The priors and costs that it was built for.
    classes : list of length g
        The labels, as a new list each time.
    labelled : bool
        False if the classes were given no labels, and are only numbered.
    tilts : ndarray of shape (g,), optional
        Added to each class's log prior in deciding. See `Problem.reweighted`.
    options : tuple of (name, value)
        The options that it was built with.
    """

    name: str
    variables: Variables
    centre: Floats
    projection: Floats
    priors: Floats
    costs: Floats
    classes: _CopiedList = _CopiedList()
    labelled: bool = True
    tilts: Floats | None = None
    options: tuple[tuple[str, Any], ...] = ()

    @abstractmethod
    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        """`log_densities`, a cache-sized block of rows at a time."""

    def _summary(self) -> Summary:
        return rule_summary(self.name, None, self.classes, self.variables, self.priors, self.costs)

    @cached_property
    def choice(self) -> Choice:
        """The priors and costs in the form that the kernels take."""
        return Choice.of(self.priors, self.costs).tilted(self.tilts)

    @cached_property
    def class_choice(self) -> Choice:
        """What decides from `log_densities`. It is `choice`, unless the kernels are given other scores."""
        return self.choice

    def with_costs(self, costs: Floats) -> "Classifier":
        """The same beliefs, deciding for other `costs` (g, m)."""
        return replace(self, costs=costs)

    @cached_property
    def log_scales(self) -> Floats:
        """(g,), greater for a class that is taken to be tighter. Pictures tell an inner region by it."""
        return read_only(np.zeros(len(self.priors)))

    @property
    def learned(self) -> tuple[Any, ...]:
        """Arrays and plain values that, with the attributes above, settle its every decision."""
        raise TypeError(f"A {type(self).__name__} can't be part of a cache key.")

    @property
    def landmarks(self) -> Floats:
        """(n, d) places in its own coordinates, around which a small region may lie."""
        return read_only(np.zeros((0, self.projection.shape[1])))

    @property
    def has_flat_boundaries(self) -> bool:
        """Whether its boundaries are known to be lines or planes, which are quick to cut out in space."""
        return False

    @property
    def is_quick_to_trace(self) -> bool:
        """Whether its exact outlines in a plane take only a millisecond or so."""
        return False

    @property
    def rows_a_second(self) -> float:
        """Roughly how many rows it can classify in a second, if that is few enough to matter."""
        return math.inf

    def coordinates(self, points: Floats) -> Floats:
        """From (n, p) points to the (n, d) coordinates that it works in."""
        return (points - self.centre) @ self.projection

    def predict(self, X: Any) -> NDArray[Any]:
        """Classify rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n, p)
            A DataFrame is matched by column name if the rule was fitted to one.

        Returns
        -------
        ndarray of shape (n,)
            Labels, with None for "don't decide".
        """
        return self.label(self.decide(X))

    def label(self, decisions: Integers) -> NDArray[Any]:
        """The label of each of `decisions` (n,), with None for an extra decision."""
        labels = self.classes
        labels += [None] * (self.costs.shape[1] - len(labels))
        of_one_type = len({type(label) for label in labels}) == 1 and np.isscalar(labels[0])
        choices = np.array(labels) if of_one_type else np.fromiter(labels, object)
        return choices[decisions]

    def decide(self, X: Any) -> Integers:
        """As `predict`, but giving each row's column of the cost matrix, (n,)."""
        points = self.variables.matrix(X)
        decisions = np.empty(len(points), np.int8)
        for block, log_densities in self.score_blocks(points):
            decisions[block] = self.class_choice.decide(log_densities)
        return decisions

    def posterior(self, X: Any) -> Floats:
        """P(class | x) under the rule's assumptions and priors.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n, p)

        Returns
        -------
        ndarray of shape (n, g)
        """
        points = self.variables.matrix(X)
        posteriors = np.empty((len(self.priors), len(points)))
        for block, log_densities in self.score_blocks(points):
            weigh(log_densities, self.priors, out=posteriors[:, block])
        return posteriors.T

    def log_densities(self, points: Floats) -> Floats:
        """Each class's assumed log density at (n, p) points, up to a shared term, as (g, n)."""
        log_densities = np.empty((len(self.priors), len(points)))
        for block, scores in self.score_blocks(points):
            log_densities[:, block] = scores
        return log_densities


def weigh(log_densities: Floats, priors: Floats, out: Floats | None = None) -> Floats:
    """Bayes' theorem on each column of `log_densities` (g, n), giving posteriors (g, n)."""
    with np.errstate(divide="ignore"):
        scores = log_densities + np.log(priors)[:, None]
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    return np.divide(scores, scores.sum(axis=0), out=out)
