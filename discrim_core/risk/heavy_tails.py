"""Masses under a Student t, as a weighted sum of masses under Gaussians of many widths."""

import math

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.pausing import checkpoint
from discrim_core.model.student import scale_mixture
from discrim_core.risk.integrals import Integrator, Masses, Method

_LOOSEST = 0.01  # the tolerance of one Gaussian's masses


def gaussians_needed(df: float, dimensions: int, tolerance: float) -> int:
    """How many integrals `student_masses` takes. An infinite `df` takes one."""
    return 1 if math.isinf(df) else len(scale_mixture(df, dimensions, tolerance / 2).weights)


def student_masses(integrator: Integrator, quadrics: Floats, df: float, tolerance: float) -> Masses:
    """Each decision's mass, for scores (s, r + 1, r + 1) in a frame where the t has covariance I.

    Half of the tolerance goes to the sum, and half to its terms, of which the light ones can be rough.
    """
    dimensions = quadrics.shape[1] - 1
    deviations, weights = scale_mixture(df, dimensions, tolerance / 2)
    # An integral's time grows about as the cube root of its accuracy, which makes this split the quickest.
    allowed = np.minimum(tolerance / 2 * weights**-0.75 / (weights**0.25).sum(), _LOOSEST)
    scalings = np.ones((len(weights), dimensions + 1))
    scalings[:, :-1] = deviations[:, None]
    widened = quadrics * (scalings[:, None, :, None] * scalings[:, None, None])
    terms = []
    for scores, goal in zip(widened, allowed.tolist(), strict=True):
        checkpoint()
        terms.append(integrator.masses(scores, goal))
    total = weighted_sum(terms, weights)
    reached = total.tolerance + tolerance / 2
    return Masses(total.values, tolerance if math.isclose(reached, tolerance) else reached, Method.QUADRATURE)


def weighted_sum(terms: list[Masses], weights: Floats) -> Masses:
    """The masses under a mixture, from those under its parts. The `weights` sum to 1."""
    values, tolerances, methods = zip(*terms, strict=True)
    # Rounding in the sum mustn't take it past the worst term's.
    return Masses(weights @ values, min(float(weights @ tolerances), max(tolerances)), max(methods))
