"""Other axes to look along, which spread out a cloud that is thin in its own variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.model.classifier import Classifier
from discrim_core.model.gaussian import standardise
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.model.variables import Variables

Axes = Literal["variables", "principal", "whitened"]

_Kind = TypeVar("_Kind", bound=Classifier)

_THIN = 0.01  # the least variance along a principal axis, of standardised variables


def _total_covariance(problem: Problem) -> Floats:
    population = problem.population
    offsets = population.centred_means
    return np.asarray(population.pooled + (population.weights * offsets.T) @ offsets)


def is_thin(problem: Problem) -> bool:
    """Whether the classes together lie so near a plane or a line that their own axes show little."""
    _, correlations = standardise(_total_covariance(problem))
    return not problem.left_out and bool(np.linalg.eigvalsh(correlations)[0] < _THIN)


@dataclass(frozen=True, eq=False)
class Sight:
    """A point x is shown at (x − origin) @ matrix. It changes no decision and no probability."""

    names: tuple[str, ...]
    origin: Floats | float = 0.0
    matrix: Floats | None = None  # None for the variables themselves

    @classmethod
    def of(cls, axes: Axes, problem: Problem, names: Sequence[str]) -> "Sight":
        """`names` are the variables' own. Classes that don't span them are always shown on them."""
        population = problem.population
        numbers = range(1, len(names) + 1)
        if axes == "variables" or len(names) == 1 or problem.left_out:
            return cls(tuple(names))
        total = _total_covariance(problem)
        if axes == "principal":
            scaling = np.diag(1 / np.sqrt(np.diag(total)))
            titles = tuple(f"Component {number}" for number in numbers)
        else:
            scaling = population.pooled_whitening
            titles = tuple(f"Whitened {number}" for number in numbers)
        directions = np.linalg.eigh(scaling.T @ total @ scaling)[1][:, ::-1]
        largest = directions[np.abs(directions).argmax(axis=0), np.arange(len(names))]
        return cls(titles, population.centre, scaling @ (directions * np.sign(largest)))

    @cached_property
    def _inverse(self) -> Floats:
        assert self.matrix is not None
        return np.asarray(np.linalg.inv(self.matrix), float)

    def points(self, points: Floats) -> Floats:
        return points if self.matrix is None else (points - self.origin) @ self.matrix

    def back(self, shown: Floats) -> Floats:
        """The points that are shown at these."""
        return shown if self.matrix is None else shown @ self._inverse + self.origin

    def covariances(self, covariances: Floats) -> Floats:
        return covariances if self.matrix is None else _symmetric(self.matrix.T @ covariances @ self.matrix)

    def covariance_back(self, shown: Floats) -> Floats:
        return shown if self.matrix is None else _symmetric(self._inverse.T @ shown @ self._inverse)

    def problem(self, problem: Problem) -> Problem:
        if self.matrix is None:
            return problem
        return Problem(
            self.points(problem.means),
            self.covariances(problem.covariances),
            problem.priors,
            problem.costs,
            classes=problem.classes,
            sizes=problem.sizes,
            clusters=None if problem.gaussian else problem.clusters.projected(self.matrix, self.origin),
        )

    def rule(self, rule: _Kind) -> _Kind:
        """The same rule, taking points as they are shown."""
        if self.matrix is None:
            return rule
        unassumed: dict[str, Any] = {"covariances": None} if isinstance(rule, Rule) else {}
        return replace(
            rule,
            variables=Variables(len(self.names)),
            centre=self.points(rule.centre),
            projection=self._inverse @ rule.projection,
            **unassumed,
        )


def _symmetric(matrices: Floats) -> Floats:
    return np.asarray((matrices + matrices.swapaxes(-1, -2)) / 2)
