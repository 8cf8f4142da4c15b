"""How well a new case fits any class at all, which its posteriors don't say."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, fdtrc

from discrim_core.base.arrays import Floats, row_blocks
from discrim_core.model.gaussian import regular_factors, standardise
from discrim_core.model.population import Population
from discrim_core.model.problem import Problem

UNLIKE_LEVEL = 0.001
_LEAST_FREEDOM = 5  # with less, an F distribution's tail is so long that nothing is far


def typicality(problem: Problem, points: Floats) -> Floats:
    """The chance that a new member of a class lies as far out as each case, for the class that suits it best.

    For fitted classes this is Hotelling's prediction region, which widens for a small sample. A class
    too small for its own covariance uses the pooled one, and failing that the pooled variances.

    Parameters
    ----------
    problem : Problem
    points : ndarray of shape (n, p)

    Returns
    -------
    ndarray of shape (n,)
    """
    population = problem.population
    best = np.zeros(len(points))
    for index, mean in enumerate(population.means):
        whitening, dimensions, freedom = _yardstick(population, index)
        for block in row_blocks(*points.shape):
            with np.errstate(over="ignore"):
                distances = (((points[block] - mean) @ whitening) ** 2).sum(axis=1)
            if population.sizes is None:
                chances = chdtrc(dimensions, distances)
            else:
                chances = fdtrc(dimensions, freedom, distances / (1 + 1 / population.sizes[index]))
            best[block] = np.maximum(best[block], chances)
    return best


def unlike_every_class(problem: Problem, points: Floats) -> NDArray[np.bool_]:
    """Whether each of the points (n, p) lies outside every class's 99.9% region."""
    return typicality(problem, points) < UNLIKE_LEVEL


def _yardstick(population: Population, index: int) -> tuple[Floats, float, float]:
    """A (p, d) map under which a class's squared distances are F, and that F's degrees of freedom."""
    dimensions = len(population.used)
    own = population.restrict(population.covariances[index])
    if population.sizes is None:
        return population.whitening(own), dimensions, np.inf
    pooled = population.restrict(population.pooled)
    pooled_freedom = (population.sizes - 1).sum()
    for covariance, freedom in [(own, population.sizes[index] - 1), (pooled, pooled_freedom)]:
        left = freedom - dimensions + 1
        if left >= _LEAST_FREEDOM and regular_factors(covariance) is not None:
            return population.whitening(covariance) * np.sqrt(left / (freedom * dimensions)), dimensions, left
    # The mean of the squared t statistics, which count as fewer the more they are correlated.
    _, correlations = standardise(pooled)
    effective = dimensions**2 / (correlations**2).sum()
    return population.whitening(np.diag(pooled.diagonal() * dimensions)), effective, pooled_freedom
