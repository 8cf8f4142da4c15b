"""Seeded samples. Links depend on these streams, so they must never change."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.model.labels import in_class_order
from discrim_core.model.moments import class_moments
from discrim_core.model.problem import Problem

_LARGEST_CACHED = 2000  # rows; with the cache's length this bounds its memory


def _draw(seed: int, index: int, size: int, dimensions: int) -> Floats:
    # RandomState, unlike Generator, promises the same stream in every version of NumPy.
    # One stream a class keeps a class's points when another's size changes.
    stream = np.random.RandomState([seed, index])
    points = np.empty((size, dimensions))
    for block in row_blocks(size, dimensions):
        points[block] = stream.standard_normal(points[block].shape)
    return points


_cached_draw = lru_cache(maxsize=256)(_draw)


def _standard_points(seed: int, index: int, size: int, dimensions: int) -> Floats:
    draw = _cached_draw if size <= _LARGEST_CACHED else _draw
    return draw(seed, index, size, dimensions)


@lru_cache(maxsize=1024)
def _standard_moments(seed: int, index: int, size: int, dimensions: int) -> tuple[Floats, Floats]:
    points = _standard_points(seed, index, size, dimensions)
    _, (mean,), (covariance,) = class_moments(points, np.zeros(size, np.int8), 1)
    return mean, covariance


def place(truth: Problem, standard: Sequence[Floats]) -> tuple[Floats, Integers]:
    """Turn standard normal points, one (nᵢ, p) array a class, into a sample: points (n, p) and codes (n,)."""
    sizes = [len(part) for part in standard]
    points = np.empty((sum(sizes), truth.means.shape[1]))
    start = 0
    for part, mean, factor in zip(standard, truth.means, truth.population.factors, strict=True):
        checkpoint()
        points[start : start + len(part)] = mean + part @ factor.T
        start += len(part)
    return points, np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)


def simulate(truth: Problem, sizes: Any, seed: int) -> tuple[Floats, Integers]:
    """Draw a sample. A smaller one is the start of a larger one, class by class.

    Parameters
    ----------
    truth : Problem
    sizes : sequence of g ints, dict or Series
        The rows to draw from each class.
    seed : int
        It gives the same sample in every release.

    Returns
    -------
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
        Each row's index into `truth.classes`.
    """
    sizes = in_class_order(sizes, truth.classes, "sizes")
    dimensions = truth.population.variables.count
    return place(truth, [_standard_points(seed, index, size, dimensions) for index, size in enumerate(sizes)])


def fit_simulated(truth: Problem, sizes: Any, seed: int) -> Problem:
    """The fit to the sample that `simulate` draws with the same arguments, from cached moments.

    Returns
    -------
    Problem
        With the truth's labels, priors and costs.
    """
    population = truth.population
    factors = population.factors
    sizes = in_class_order(sizes, truth.classes, "sizes")
    dimensions = population.variables.count
    moments = [_standard_moments(seed, index, size, dimensions) for index, size in enumerate(sizes)]
    shifts = np.array([mean for mean, _ in moments])
    shapes = np.array([shape for _, shape in moments])
    covariances = factors @ shapes @ factors.swapaxes(1, 2)
    fit = Problem(
        truth.means + (factors @ shifts[:, :, None])[:, :, 0],
        (covariances + covariances.swapaxes(1, 2)) / 2,
        truth.priors,
        truth.costs,
        classes=population.class_names,
        sizes=sizes,
        variables=population.variables,
    )
    fit.population.require_regular()
    return fit
