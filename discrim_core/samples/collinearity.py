"""Variables that others nearly determine, which makes coefficients huge and unstable."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from discrim_core.base.arrays import Floats
from discrim_core.base.pausing import checkpoint
from discrim_core.model.gaussian import standardise
from discrim_core.model.problem import Problem
from discrim_core.samples.stepwise import LEAST_TOLERANCE

_BY_CHANCE = 0.001
_MOST_PARTNERS = 12


@dataclass(frozen=True)
class Collinear:
    """Within the classes, `column` follows from `partners`, but for the share `tolerance` of its variance.

    Of a great many partners, only the weightiest are named.
    """

    column: int
    partners: tuple[int, ...]
    tolerance: float


def near_collinear(problem: Problem) -> list[Collinear]:
    """The variables in use, from the left, of which the earlier ones leave less than 0.001 unexplained.

    With few rows any variable is well explained by enough others, so what chance would give isn't listed.
    """
    population = problem.population
    _, correlations = standardise(population.pooled)
    freedom = np.inf if population.sizes is None else (population.sizes - 1).sum()
    residuals = correlations.copy()
    kept: list[int] = []
    found = []
    for column in population.used:
        checkpoint()
        if len(kept) >= freedom:
            break
        tolerance = float(np.clip(residuals[column, column], 0, 1))
        if tolerance >= LEAST_TOLERANCE:
            residuals -= np.outer(residuals[column], residuals[column]) / tolerance
            kept.append(column)
            continue
        chance = betainc((freedom - len(kept)) / 2, len(kept) / 2, tolerance) if freedom < np.inf else 0
        if chance * len(population.used) < _BY_CHANCE:
            found.append(Collinear(column, _partners(correlations, kept, column, tolerance), tolerance))
    return found


def _partners(correlations: Floats, kept: list[int], column: int, tolerance: float) -> tuple[int, ...]:
    """Those of `kept` that explain the column, after dropping the least needed while the rest nearly do."""
    inverse = np.linalg.inv(correlations[np.ix_(kept, kept)])
    slopes = inverse @ correlations[kept, column]
    partners = np.array(kept)
    allowed = min(10 * max(tolerance, 1e-12), LEAST_TOLERANCE)
    while len(partners) > 1:
        losses = slopes**2 / inverse.diagonal()
        if len(partners) > 2 * _MOST_PARTNERS:
            weightiest = np.sort(partners[np.argsort(-losses)[: 2 * _MOST_PARTNERS]])
            return _partners(correlations, weightiest.tolist(), column, tolerance)
        least = int(losses.argmin())
        tolerance += losses[least]
        if tolerance > allowed and len(partners) <= _MOST_PARTNERS:
            break
        others = np.arange(len(partners)) != least
        pulls = inverse[others, least] / inverse[least, least]
        slopes = slopes[others] - pulls * slopes[least]
        inverse = inverse[others][:, others] - np.outer(pulls, inverse[least, others])
        partners = partners[others]
    return tuple(partners.tolist())
