"""The camera that a scene opens with."""

import hashlib
import threading

import numpy as np
from cachetools import LRUCache, cached

from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.plot.camera import USUAL_ELEVATION, Camera, box_sides, framed, screen_axes
from discrim_core.plot.spots import lattice

# Oblique views, from which three walls show. Earlier ones are preferred.
_AZIMUTHS = np.add.outer([0, 270, 90, 180], [30.0, 45, 60, 17, 73]).ravel()
_ELEVATIONS = (USUAL_ELEVATION, 40.0, 55.0)
_CANDIDATES = np.vstack([screen_axes(_AZIMUTHS, elevation) for elevation in _ELEVATIONS])
_LATTICE = 6  # points along each axis
_UNNOTICED = 0.1  # added to the muddled share of the box, so that a little more or less doesn't decide
_BLUR = 0.07  # of the box: classes that are nearer than this on screen look like one
_AS_GOOD = 1.15  # views that are this near the best count as equal to it


def _overlaps(problem: Problem, scale: Floats) -> Floats:
    """For each view, how much the classes hide each other."""
    onto_screen = _CANDIDATES[:, :2] * scale
    first, second = np.triu_indices(len(problem.means), 1)
    gaps = (problem.means[first] - problem.means[second]) @ onto_screen.swapaxes(1, 2)
    spreads = onto_screen[:, None] @ problem.covariances @ onto_screen.swapaxes(1, 2)[:, None]
    joint = spreads[:, first] + spreads[:, second] + _BLUR**2 * np.eye(2)
    separations = (gaps * np.linalg.solve(joint, gaps[..., None])[..., 0]).sum(axis=-1)
    return np.asarray((1 / (1 + separations)).mean(axis=1))


def _muddles(problem: Problem, window: Floats, scale: Floats) -> Floats:
    """For each view, the share of the box that is seen against the paint of another region.

    Priors, costs and the choice of rule play no part, so that changing them doesn't turn the scene.
    """
    try:
        rule = Problem(problem.means, problem.covariances).rule("qda")
    except InputError:
        return np.zeros(len(_CANDIDATES))
    points = lattice(window, _LATTICE)
    away = -_CANDIDATES[:, 2, None] / scale
    walls = np.where(away > 0, window[:, 1], window[:, 0])
    behind = points + ((walls - points) / away).min(axis=-1, keepdims=True) * away
    paint = rule.decide(behind.reshape(-1, 3)).reshape(len(_CANDIDATES), -1)
    return np.asarray((paint != rule.decide(points)).mean(axis=1))


def _digest(problem: Problem, window: Floats, equal: bool) -> tuple[bytes, bool]:
    """It keeps a visitor's numbers out of a cache that outlasts their visit."""
    numbers = b"".join(array.tobytes() for array in (problem.means, problem.covariances, window))
    return hashlib.sha256(numbers).digest(), equal


@cached(LRUCache(1000), key=_digest, lock=threading.Lock())
def best_camera(problem: Problem, window: Floats, equal: bool) -> Camera:
    """Of some oblique views, the one in which the classes, and their regions, hide each other least."""
    sides = box_sides(window, equal)
    scale = sides / np.ptp(window, axis=1)
    faults = _overlaps(problem, scale) * (_UNNOTICED + _muddles(problem, window, scale))
    level, turn = divmod(int(np.argmax(faults <= _AS_GOOD * faults.min())), len(_AZIMUTHS))
    return framed(float(_AZIMUTHS[turn]), _ELEVATIONS[level], sides)
