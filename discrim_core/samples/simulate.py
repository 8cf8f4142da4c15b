"""Seeded samples. Links depend on these streams, so they must never change."""

from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, real_array, row_blocks
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.clusters import Clusters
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


def _among_clusters(clusters: Clusters, owner: int, standard: Floats) -> Floats:
    """Points of class `owner`. Each keeps its cluster, and its place in it, as the clusters move."""
    own = clusters.members[owner]
    # A normal number's later digits are uniform and tell nothing of its size, so no second stream is needed.
    lots = standard[:, 0] * 2**24 % 1
    chosen = own.start + np.searchsorted(np.cumsum(clusters.weights[own])[:-1], lots, "right")
    points = np.empty(standard.shape)
    for index in own:
        points[chosen == index] = clusters.place(index, standard[chosen == index])
    return points


def place(truth: Problem, standard: Sequence[Floats]) -> tuple[Floats, Integers]:
    """Turn standard normal points, one (nᵢ, p) array a class, into a sample: points (n, p) and codes (n,)."""
    sizes = [len(part) for part in standard]
    points = np.empty((sum(sizes), truth.means.shape[1]))
    start = 0
    for index, part in enumerate(standard):
        checkpoint()
        own = points[start : start + len(part)]
        if truth.gaussian:
            own[:] = truth.means[index] + part @ truth.population.factors[index].T
        else:
            for block in row_blocks(*part.shape):
                own[block] = _among_clusters(truth.clusters, index, part[block])
        start += len(part)
    return points, np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)


def _checked_sizes(given: Any, truth: Problem) -> list[int]:
    count = len(truth.priors)
    sizes = real_array(in_class_order(given, truth.classes, "sizes"), "The sizes")
    if sizes.shape not in ((), (count,)) or not all(size >= 0 and size.is_integer() for size in sizes.flat):
        raise InputError(f"Give the sizes as one whole number, or as one for each of the {count} classes.")
    return [int(size) for size in np.broadcast_to(sizes, count)]


def check_seed(seed: Any) -> None:
    """Refuse what NumPy's `RandomState` can't take."""
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed}.")


def simulate(truth: Problem, sizes: Any, seed: int) -> tuple[Floats, Integers]:
    """Draw a sample. A smaller one is the start of a larger one, class by class.

    Parameters
    ----------
    truth : Problem
    sizes : int, sequence of g ints, dict or Series
        The rows to draw from each class.
    seed : int
        It gives the same sample in every release.

    Returns
    -------
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
        Each row's index into `truth.classes`.
    """
    sizes = _checked_sizes(sizes, truth)
    check_seed(seed)
    dimensions = truth.population.variables.count
    return place(truth, [_standard_points(seed, index, size, dimensions) for index, size in enumerate(sizes)])


def _gaussian_moments(truth: Problem, sizes: Sequence[int], seed: int) -> tuple[Floats, Floats]:
    """A sample's means and covariances, from the cached ones of its standard points."""
    factors = truth.population.factors
    dimensions = truth.population.variables.count
    moments = [_standard_moments(seed, index, size, dimensions) for index, size in enumerate(sizes)]
    shifts = np.array([mean for mean, _ in moments])
    shapes = np.array([shape for _, shape in moments])
    covariances = factors @ shapes @ factors.swapaxes(1, 2)
    means = truth.means + (factors @ shifts[:, :, None])[:, :, 0]
    return means, (covariances + covariances.swapaxes(1, 2)) / 2


def fit_simulated(truth: Problem, sizes: Any, seed: int) -> Problem:
    """The fit to the sample that `simulate` draws with the same arguments.

    Returns
    -------
    Problem
        With the truth's labels, priors and costs.
    """
    population = truth.population
    sizes = _checked_sizes(sizes, truth)
    check_seed(seed)
    if truth.gaussian:
        means, covariances = _gaussian_moments(truth, sizes, seed)
    else:
        _, means, covariances = class_moments(*simulate(truth, sizes, seed), len(sizes))
    fit = Problem(
        means,
        covariances,
        truth.priors,
        truth.costs,
        classes=population.class_names,
        sizes=sizes,
        variables=population.variables,
    )
    fit.population.require_regular()
    return fit
