"""Two classes projected onto a direction that the user turns."""

from dataclasses import dataclass, replace

import numpy as np

from discrim_core.app.study.pair import PairStudy
from discrim_core.app.study.study import Study, unweighted
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.plot.sight import Sight
from discrim_core.risk import Risk


@dataclass(frozen=True, eq=False)
class FishersFunction:
    """For two classes: decide the first where l′x is at least m."""

    coefficients: Floats  # l = Σ⁻¹(μ₁ − μ₂)
    midpoint: float  # m
    separation: float  # Δ²

    @classmethod
    def of(cls, problem: Problem) -> "FishersFunction":
        gap = problem.means[0] - problem.means[1]
        whitening = problem.population.pooled_whitening
        coefficients = whitening @ (gap @ whitening)
        return cls(coefficients, float(coefficients @ problem.means.mean(axis=0)), float(coefficients @ gap))


def seen_through(problem: Problem, matrix: Floats, origin: Floats) -> Problem:
    """The classes of (x − origin) @ matrix."""
    return Sight(names=(), origin=origin, matrix=matrix).problem(problem)


def _angle_of(vector: Floats) -> float:
    return float(np.degrees(np.arctan2(vector[1], vector[0])) % 180)


def _units(angles: Floats) -> Floats:
    return np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])


class Projection:
    """The direction turns in a plane, u = x @ `to_plane`.

    Data are standardised first, so that an angle means something. With three variables the plane is
    that of the mean difference and Fisher's direction, so the best direction is in it.
    The ratio and the cut come from the classes as the rule knows them, and the error from the true ones.
    """

    def __init__(self, whole: Study) -> None:
        self.study = study = PairStudy(whole, "fisher")
        scenario = study.scenario
        estimate = study.estimate
        if len(estimate.population.used) < 2:
            raise InputError("A direction can be turned only where there are two variables or more.")
        scales = np.ones(scenario.dimensions)
        self.titles = list(scenario.axis_names)
        if scenario.source:
            spreads = np.sqrt(np.diag(estimate.population.pooled))
            scales = np.where(spreads > 0, spreads, 1)
            self.titles = [f"{name} ÷ SD" for name in scenario.axis_names]
        self.to_plane = np.diag(1 / scales)
        if scenario.dimensions == 3:
            gap = estimate.means[1] - estimate.means[0]
            spanning = [gap / scales, FishersFunction.of(estimate).coefficients * scales]
            self.to_plane = self.to_plane @ np.linalg.qr(np.column_stack(spanning))[0]
            self.titles = ["Along the mean difference", "Across it, towards Fisher's direction"]
        origin = np.zeros(scenario.dimensions)
        self.flat = seen_through(study.truth, self.to_plane, origin)
        self.known = self.flat if estimate is study.truth else seen_through(estimate, self.to_plane, origin)
        self.middle = self.known.means.mean(axis=0)
        self.angle = scenario.classroom.angle
        self._gap = self.known.means[0] - self.known.means[1]

    @cached_property
    def direction(self) -> Floats:
        """A unit vector in the plane, pointing so that the first class scores higher."""
        unit = _units(np.array([self.angle]))[0]
        unit[np.abs(unit) <= 1e-15] = 0
        return unit if unit @ self._gap >= 0 else -unit

    def ratios(self, angles: Floats) -> Floats:
        """Fisher's ratio, (l′(μ₁ − μ₂))² / l′Σl."""
        units = _units(angles)
        variances = ((units @ self.known.population.pooled) * units).sum(axis=1)
        return (units @ self._gap) ** 2 / variances

    @property
    def ratio(self) -> float:
        return float(self.ratios(np.array([self.angle]))[0])

    @cached_property
    def angles(self) -> dict[str, float]:
        """Of Fisher's direction, the mean difference and the first principal component."""
        population = self.known.population
        total = population.pooled + population.weights.prod() * np.outer(self._gap, self._gap)
        return {
            "fisher": _angle_of(FishersFunction.of(self.known).coefficients),
            "means": _angle_of(self._gap),
            "component": _angle_of(np.linalg.eigh(total)[1][:, -1]),
        }

    def _along(self, problem: Problem) -> Problem:
        return seen_through(problem, self.direction[:, None], self.middle)

    @cached_property
    def line(self) -> Problem:
        """The true classes of y − m."""
        return self._along(self.flat)

    @cached_property
    def line_rule(self) -> Rule:
        """The nearer projected mean."""
        known = self.line if self.known is self.flat else self._along(self.known)
        return replace(unweighted(known).rule("lda"), name="fisher")

    @property
    def plane_rule(self) -> Rule:
        rule = self.line_rule
        return replace(
            rule,
            variables=self.flat.population.variables,
            centre=self.middle + rule.centre * self.direction,
            projection=self.direction[:, None] @ rule.projection,
        )

    @cached_property
    def risk(self) -> Risk:
        return self.line.risk(self.line_rule)
