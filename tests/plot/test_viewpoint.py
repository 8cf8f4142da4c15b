import numpy as np
import pytest

from discrim_core import Problem
from discrim_core.plot.picture import default_window
from discrim_core.plot.viewpoint import best_camera


@pytest.mark.parametrize("seed", range(8))
def test_a_flat_boundary_is_seen_nearly_edge_on(seed):
    normal = np.random.default_rng(seed).normal(size=3)
    normal /= np.linalg.norm(normal)
    problem = Problem([-normal, normal], [np.eye(3)] * 2)
    camera = best_camera(problem, default_window(problem), True)
    assert abs(camera.axes[2] @ normal) < 0.35


def test_priors_and_singular_classes_do_not_upset_the_camera():
    means = [[0, 0, 0], [2, 1, 0], [0, 2, 1]]
    problem = Problem(means, [np.eye(3)] * 3)
    window = default_window(problem)
    uneven = Problem(means, [np.eye(3)] * 3, priors=[0.9, 0.05, 0.05])
    assert best_camera.__wrapped__(uneven, window, True) == best_camera(problem, window, True)
    flat = Problem.fit([[0, 0, 0], [1, 0, 0], [3, 3, 0], [3, 4, 1], [4, 3, 2], [5, 5, 1]], list("aabbbb"))
    assert 0 < best_camera(flat, default_window(flat), False).elevation < 90
