"""What the sampling methods share: independent replicates, whose spread gives the error."""

import math

import numpy as np
from scipy.special import ndtri

from discrim_core.base.arrays import Floats
from discrim_core.base.pausing import checkpoint

REPLICATES = 16
_STANDARD_ERRORS = 6.0  # Student's t with 15 degrees of freedom passes this once in 40,000
UNSEEN = 10.0  # a region that holds this many points on average is missed once in 22,000


def sampling_limit(deviation: Floats | float) -> Floats | float:
    """How far the mean of the replicates may be from the truth, given their standard deviation."""
    return _STANDARD_ERRORS * deviation / math.sqrt(REPLICATES)


def confidence_limit(deviation: Floats | float, unseen: Floats | float, bias: float = 0.0) -> Floats:
    """`sampling_limit`, widened for the mass that no point may have met, and for any `bias`."""
    return np.asarray(np.hypot(sampling_limit(deviation), unseen) + bias)


def sobol_normals(count: int, dimensions: int, replicate: int = 0, start: int = 0) -> Floats:
    """Standard normal points (count, dimensions), from place `start` of a scrambled Sobol sequence."""
    from scipy.stats import qmc

    checkpoint()
    sequence = qmc.Sobol(dimensions, rng=replicate)
    if start:
        sequence.fast_forward(start)
    return np.asarray(ndtri(sequence.random(count) + 2.0**-31))  # half a step, so that none is 0
