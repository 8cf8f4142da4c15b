"""The Student t distribution with ν > 2 degrees of freedom, scaled so that its covariance is I.

It is z √((ν − 2)/W), for a standard normal z and an independent χ² variable W with ν degrees of freedom.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import betainccinv, betaincinv, chdtrc, chdtri, poch

from discrim_core.base.arrays import Floats, read_only

_RADII = 1024  # in a table of stretches
_FREQUENCIES = np.geomspace(1, 40, 400)


def log_density(squares: Floats, df: float, dimensions: int) -> Floats:
    """ln f at squared distances `squares` from the centre. An infinite `df` gives the normal."""
    if math.isinf(df):
        return -0.5 * (squares + dimensions * math.log(2 * math.pi))
    return _log_peak(df, dimensions) - 0.5 * (df + dimensions) * np.log1p(squares / (df - 2))


@lru_cache(maxsize=256)
def _log_peak(df: float, dimensions: int) -> float:
    # Γ's ratio is taken half a step at a time, since a difference of ln Γ cancels when ν is large.
    halves = poch((df + np.arange(dimensions)) / 2, 0.5)
    return float(np.log(halves / math.sqrt(math.pi * (df - 2))).sum())


def stretches(squares: Floats, df: float, dimensions: int) -> Floats:
    """What to multiply standard normal points by, given their squared lengths, to make them t.

    Each point keeps its direction and the quantile of its length, so it moves smoothly with `df`.
    """
    if dimensions == 2:
        squares = np.maximum(squares, 1e-100)
        return np.sqrt((df - 2) * np.expm1(squares / df) / squares)
    start, step, table = _log_stretches(df, dimensions)
    places = np.clip((np.sqrt(squares) - start) / step, 0, _RADII - 1)
    below = np.minimum(places.astype(np.intp), _RADII - 2)
    return np.asarray(np.exp(table[below] + (places - below) * np.diff(table)[below]))


@lru_cache(maxsize=64)
def _log_stretches(df: float, dimensions: int) -> tuple[float, float, Floats]:
    """The first of some evenly spaced lengths, their step, and ln `stretches` at each."""
    start, end = np.sqrt(chdtri(dimensions, [1 - 1e-6, 1e-13]))
    lengths, step = np.linspace(start, end, _RADII, retstep=True)
    beyond = chdtrc(dimensions, lengths**2)
    # With d² the t's squared length, d²/(ν − 2 + d²) has a beta distribution.
    share = betainccinv(dimensions / 2, df / 2, beyond)
    rest = 1 - share
    cancelled = rest < 1e-6
    rest[cancelled] = betaincinv(df / 2, dimensions / 2, beyond[cancelled])
    return float(start), float(step), 0.5 * np.log((df - 2) * share / rest) - np.log(lengths)


class Scales(NamedTuple):
    """Centred spherical Gaussians whose weighted sum is close to a t."""

    deviations: Floats  # (k,), from the widest
    weights: Floats  # (k,)


@lru_cache(maxsize=256)
def scale_mixture(df: float, dimensions: int, tolerance: float) -> Scales:
    """Gaussians that together give every set in space the t's probability, to within `tolerance`."""
    logs, weights = _trapezoids(df, dimensions, tolerance)
    # Each end's weight is given to the last Gaussian that is kept there.
    first = int(np.searchsorted(np.cumsum(weights), tolerance / 4))
    last = len(weights) - 1 - int(np.searchsorted(np.cumsum(weights[::-1]), tolerance / 4))
    kept = np.bincount(np.clip(np.arange(len(weights)), first, last) - first, weights).astype(float)
    deviations = math.sqrt(1 - 2 / df) * np.exp(-logs[first : last + 1] / 2)
    return Scales(read_only(deviations), read_only(kept))


def _trapezoids(df: float, dimensions: int, error: float) -> tuple[Floats, Floats]:
    """Evenly spaced values of ln(W/ν) and their weights, which give the density to a share `error`.

    By Poisson's summation formula a step of 2π/ω errs by a share 2|Γ(a + iω)|/Γ(a) at every point, where
    a = (ν + p)/2. The ratio is the product of (1 + ω²/(a + n)²)^−½ over n, which an integral bounds.
    """
    a = (df + dimensions) / 2
    frequencies = _FREQUENCIES * math.sqrt(a)
    ratios = frequencies / a
    decays = frequencies * np.arctan(ratios) - (a / 2 - 0.25) * np.log1p(ratios**2)
    step = 2 * math.pi / frequencies[np.searchsorted(decays, math.log(2 / error))]
    logs = step * np.arange(-200, 60)
    weights = np.exp(df / 2 * (logs - np.expm1(logs)))
    return logs, weights / weights.sum()
