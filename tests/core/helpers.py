"""Small inputs, and slow, plain versions of the mathematics to compare with."""

import itertools
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from discrim_core import Problem, read_table
from discrim_core.base.pausing import checkpoints
from discrim_core.model.fitting import fit_rows
from discrim_core.samples.rows import Rows


def close(actual, expected, within=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within)


def blob(a, b):
    return np.array([[a - 1, b], [a + 1, b], [a, b - 1], [a, b + 1]], float)


def labelled(*groups):
    """X and y for classes named A, B, C…"""
    return np.concatenate(groups), np.repeat(list("ABCDEFGHIJK"[: len(groups)]), [len(g) for g in groups])


BASE = labelled(blob(0, 0), blob(4, 0))


def spheres(means, variances=1.0, priors=None, costs=None):
    count, dimensions = np.shape(means)
    covariances = np.broadcast_to(variances, count)[:, None, None] * np.eye(dimensions)
    return Problem(means, covariances, priors, costs)


def random_problem(seed, count, dimensions, general=False):
    random = np.random.RandomState(seed)
    roots = random.normal(size=(count, dimensions, dimensions))
    return Problem(
        random.normal(size=(count, dimensions)) * 1.5,
        roots @ roots.swapaxes(1, 2) / dimensions + 0.3 * np.eye(dimensions),
        random.dirichlet(np.full(count, 4)),
        random.uniform(0.5, 6, (count, count)) * (1 - np.eye(count)) if general else None,
    )


def random_rows(seed, sizes, dimensions):
    random = np.random.RandomState(seed)
    return labelled(
        *(
            random.normal(size=(size, dimensions)) * random.uniform(0.5, 2, dimensions)
            + random.normal(size=dimensions)
            for size in sizes
        )
    )


def fitted(X, y, priors=None, costs=None):
    problem, points, codes = fit_rows(X, y, priors, costs)
    return problem, Rows(points, codes)


def small_table(name):
    return read_table(Path(__file__).parent / "inputs" / f"{name}.csv")


def conditional_risks(problem, name, points):
    """R(k|x) for "lda" or "qda", straight from the definition: (n, m)."""
    covariances = problem.covariances if name == "qda" else [problem.covariances.mean(0)] * len(problem.means)
    logs = np.column_stack(
        [multivariate_normal(m, c).logpdf(points) for m, c in zip(problem.means, covariances, strict=True)]
    )
    weights = problem.priors * np.exp(logs - logs.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True) @ problem.costs


def counted_confusion(problem, decide, rows=40_000):
    """Monte Carlo: five standard errors are 2.5 / √rows at most."""
    random = np.random.RandomState(0)
    decisions = [
        decide(random.multivariate_normal(mean, covariance, rows))
        for mean, covariance in zip(problem.means, problem.covariances, strict=True)
    ]
    return np.array([np.bincount(made, minlength=problem.costs.shape[1]) for made in decisions]) / rows


def signed_area(ring):
    x, y = (ring - ring[0]).T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def areas(drawn):
    return {k: sum(map(signed_area, drawn.rings(k))) for k in drawn.decisions}


def winding(rings, points):
    """How often the rings go anticlockwise around each point."""
    turns = np.zeros(len(points))
    for ring in rings:
        rays = (ring @ [1, 1j])[:, None] - points @ [1, 1j]
        turns += np.angle(np.roll(rays, -1, axis=0) / rays).sum(axis=0)
    return np.round(turns / (2 * np.pi)).astype(int)


def mesh_area(mesh):
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


class Cancelled(BaseException):
    pass


@contextmanager
def cancelled_at(count):
    """Expect the block to reach its `count`-th checkpoint, and to end when that one alone raises."""
    calls = itertools.count(1)

    def hook():
        if next(calls) == count:
            raise Cancelled

    threads = threading.active_count()
    with checkpoints(hook), pytest.raises(Cancelled):
        yield
    assert threading.active_count() <= threads
