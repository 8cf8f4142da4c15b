"""Standardising rows, so that a rival doesn't depend on their units or origin."""

import numpy as np

from discrim_core.base.arrays import EPSILON, Floats, identity, read_only
from discrim_core.base.errors import InputError


def standardising(points: Floats) -> tuple[Floats, Floats]:
    """A centre (p,) and a scaling (p, q) that give mean 0 and variance 1 to the q columns that vary."""
    centre = points.mean(axis=0)
    centred = points - centre
    ranges = np.ptp(points, axis=0)
    varying = np.flatnonzero(ranges > 4 * EPSILON * np.abs(centre))
    if not varying.size:
        raise InputError("Every variable is constant. Choose variables whose values differ.")
    ranges = ranges[varying]
    deviations = ranges * (centred[:, varying] / ranges).std(axis=0, ddof=1)  # tiny squares would underflow
    return read_only(centre), read_only(identity(len(centre))[:, varying] / deviations)
