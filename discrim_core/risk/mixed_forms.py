"""The distribution of a quadratic score in a class that has several clusters, or heavy tails."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.pausing import checkpoint
from discrim_core.model.clusters import Clusters
from discrim_core.model.student import scale_mixture
from discrim_core.risk.integrals import QuadraticForm, masses_between

_TOLERANCE = 1e-7  # of a probability under a t

Terms = list[tuple[float, QuadraticForm]]  # each with its weight


@dataclass(frozen=True, eq=False)
class MixedForm:
    """As a `QuadraticForm`, for a class whose clusters would have these `forms` if they were Gaussian."""

    forms: tuple[QuadraticForm, ...]
    weights: Floats
    df: float

    @classmethod
    def of_classes(cls, forms: list[QuadraticForm], clusters: Clusters) -> list["MixedForm"]:
        """One for each class, from a form for each cluster."""
        return [
            cls(tuple(forms[index] for index in own), clusters.weights[own], float(clusters.df[own[0]]))
            for own in clusters.members
        ]

    @cached_property
    def terms(self) -> Terms:
        """Forms of Gaussians, whose mixture this is."""
        own = list(zip(self.weights.tolist(), self.forms, strict=True))
        if math.isinf(self.df):
            return own
        deviations, shares = scale_mixture(self.df, len(self.forms[0].squares), _TOLERANCE)
        return [
            (weight * share, _widened(form, deviation))
            for weight, form in own
            for deviation, share in zip(deviations.tolist(), shares.tolist(), strict=True)
        ]

    @cached_property
    def _typical(self) -> list[QuadraticForm]:
        return [_widened(form, math.sqrt(1 - 2 / self.df)) for form in self.forms]

    @property
    def mean(self) -> float:
        """Where the scores lie. It leaves heavy tails out, as does `deviation`, which they make infinite."""
        return float(self.weights @ [form.mean for form in self._typical])

    @property
    def deviation(self) -> float:
        mean = self.mean
        return math.sqrt(
            self.weights @ [form.deviation**2 + (form.mean - mean) ** 2 for form in self._typical]
        )

    def tails(self, thresholds: Floats) -> Floats:
        """P(below) and P(at or above) each of `thresholds` (n,), as (n, 2)."""
        total = np.zeros((len(thresholds), 2))
        if self.df < math.inf and all(form.slopes.any() and not form.squares.any() for form in self.forms):
            for weight, form in zip(self.weights, self._typical, strict=True):  # a linear score is a t
                standard = (thresholds - form.mean) / form.deviation
                total += weight * stdtr(self.df, np.outer(standard, [1, -1]))
            return total
        for weight, form in self.terms:
            checkpoint()
            total += weight * form.tails(thresholds)
        return total

    def between(self, thresholds: Floats) -> Floats:
        """The n + 1 probabilities that n increasing thresholds separate."""
        return masses_between(self.tails(thresholds))


def gaussian_terms(form: QuadraticForm | MixedForm) -> Terms:
    """Either kind of form, as a mixture."""
    return form.terms if isinstance(form, MixedForm) else [(1.0, form)]


def _widened(form: QuadraticForm, deviation: float) -> QuadraticForm:
    return QuadraticForm(form.squares * deviation**2, form.slopes * deviation, form.constant)
