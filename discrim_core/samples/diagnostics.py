"""Checks of the assumptions: equal covariances, and normal classes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from discrim_core.base.arrays import Floats, Integers, centred_columns, row_blocks
from discrim_core.model.gaussian import regular_factors
from discrim_core.model.moments import take_rows
from discrim_core.model.problem import Problem
from discrim_core.samples.canonical import Significance, chi_square

_PLOTTED = 300


def box_m(problem: Problem) -> tuple[float, Significance] | None:
    """Box's M and its χ² test, or None where a class's covariance is singular.

    References
    ----------
    Box (1949), "A general distribution theory for a class of likelihood criteria", *Biometrika* 36.
    """
    assert problem.sizes is not None
    covariances = problem.population.restrict(problem.covariances)
    if problem.population.singular or regular_factors(covariances) is None:
        return None
    freedoms = problem.sizes - 1
    count = len(problem.classes)
    p = len(problem.population.used)
    _, pooled_log_det = np.linalg.slogdet(problem.population.restrict(problem.population.pooled))
    _, log_dets = np.linalg.slogdet(covariances)
    statistic = float(freedoms @ (pooled_log_det - log_dets))
    reciprocals = (1 / freedoms).sum() - 1 / freedoms.sum()
    correction = reciprocals * (2 * p * p + 3 * p - 1) / (6 * (p + 1) * (count - 1))
    return statistic, chi_square(statistic * (1 - correction), p * (p + 1) * (count - 1) / 2)


@dataclass(frozen=True, eq=False)
class Quantiles:
    """Ordered squared distances from each row to its class mean, against χ² quantiles."""

    expected: Floats
    observed: Floats
    places: Integers  # the row behind each plotted point, from 0
    pooled: bool  # whether a thin class made the pooled covariance stand in for the classes' own


def own_distances(problem: Problem, points: Floats, codes: Integers) -> tuple[Floats, bool]:
    """Each row's squared distance (n,) to its class mean, and whether the pooled covariance had to serve."""
    population = problem.population
    population.require_regular()
    covariances = population.restrict(problem.covariances)
    pooled = regular_factors(covariances) is None
    distances = np.empty(len(points))
    for index, mean in enumerate(problem.means):
        whitening = population.pooled_whitening if pooled else population.whitening(covariances[index])
        members = np.flatnonzero(codes == index)
        for block in row_blocks(len(members), len(mean)):
            whitened = whitening.T @ centred_columns(take_rows(points, members[block]), mean)
            distances[members[block]] = np.einsum("dn,dn->n", whitened, whitened)
    return distances, pooled


def distance_quantiles(problem: Problem, points: Floats, codes: Integers) -> Quantiles:
    """A χ² quantile plot of points (n, p) with class codes (n,), to which `problem` was fitted."""
    distances, pooled = own_distances(problem, points, codes)
    rows = len(distances)
    p = len(problem.population.used)
    # Evenly spaced ranks, and all of the largest, where outliers show.
    ranks = np.union1d(np.linspace(0, rows - 1, _PLOTTED).astype(int), np.arange(max(rows - 30, 0), rows))
    expected = chdtri(p, 1 - (ranks + 0.5) / rows)
    places = np.argsort(distances)[ranks]
    observed = distances[places]
    return Quantiles(expected, observed, places, pooled)
