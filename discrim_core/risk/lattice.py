"""Masses in two or three dimensions, by counting decisions at the points of a randomly shifted lattice.

A count is unbiased however thin a region is, and independent shifts give its error. That error falls as
the number of points to the power −2/3 in space, so this suits many classes at a modest accuracy.

References
----------
Cranley and Patterson (1976), "Randomization of number theoretic methods for multiple integration",
*SIAM Journal on Numerical Analysis* 13, for the shifts. Hickernell, Hong, L'Ecuyer and Lemieux,
"Extensible lattice sequences for quasi-Monte Carlo quadrature", *SIAM Journal on Scientific Computing* 22,
for a lattice that keeps its points when it is doubled.
"""

import math
from functools import cache, lru_cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.votes import BLOCK, Ballot, aligned, count_votes
from discrim_core.model.choice import Choice
from discrim_core.model.student import stretches
from discrim_core.risk.replicates import REPLICATES, UNSEEN, confidence_limit
from discrim_core.risk.sharing import shared_if_long

_FINEST_TOLERANCE = 3e-5

# Points come in batches. The first 2ᵏ batches, for any k, make a whole lattice in each replicate.
_BATCH_BITS = 10
_LATTICE_BITS = 22
_BATCH = 2**_BATCH_BITS  # points in one replicate
QUICK_BATCHES = 8  # the most that a drag has time for
_MOST_BATCHES = 2 ** (_LATTICE_BITS - _BATCH_BITS)
# From a search over all sizes at once, for points far apart and a small P₂, the usual figure of merit.
GENERATOR = np.array([1, 178709, 914045])
_INVERSES = np.array([pow(int(step), -1, _BATCH) for step in GENERATOR])  # modulo a batch
_SHIFTS = np.random.RandomState(5).randint(2**_LATTICE_BITS, size=(REPLICATES, 1, 3))
_QUANTILE_BITS = 18
_QUANTILE_BIAS = 2.0**-_QUANTILE_BITS  # what a table of quantiles can do to a mass

# By dimensions: the usual tolerance after one batch, and the power of the batches by which it falls.
_FIRST_TOLERANCE = {2: 5e-3, 3: 8e-3}
_RATE = {2: 3 / 4, 3: 2 / 3}
_TO_SET_UP = 0.5  # milliseconds
_TO_PLACE_A_BATCH = 0.05


def batch_milliseconds(choice: Choice) -> float:
    """Roughly how long one core takes to count one batch for one true class."""
    scores = len(choice.classes)
    nanoseconds = 1 + 0.16 * scores
    if choice.general:
        nanoseconds += scores * (0.3 + 0.018 * len(choice.decisions))
    return nanoseconds * REPLICATES * _BATCH / 1e6


def census_milliseconds(choice: Choice, classes: int, dimensions: int, tolerance: float) -> float:
    """Roughly how long one core takes to count so many true classes to this tolerance."""
    if tolerance < _FINEST_TOLERANCE:
        return math.inf
    batches = max(_FIRST_TOLERANCE[dimensions] / tolerance, 1) ** (1 / _RATE[dimensions])
    return float(_TO_SET_UP + batches * (_TO_PLACE_A_BATCH + classes * batch_milliseconds(choice)))


def _quantiles() -> Floats:
    """The standard normal's quantile at the middle of each of many equal steps of probability."""
    positions = np.linspace(-5, 5, 2**14)
    below = [0.5 * math.erfc(-position / math.sqrt(2)) for position in positions.tolist()]
    steps = 2**_QUANTILE_BITS
    return np.interp((np.arange(steps) + 0.5) / steps, below, positions)


@cache
def _blocks() -> Floats:
    """Every run of coordinates that a block of points can have, as a view (3, fine, start, BLOCK).

    Along an axis, the points of a batch differ only in the top bits of their places, which step by the
    generator. So a block is a run of the quantiles with one set of `fine` bits, taken in that order.
    """
    by_fine_bits = _quantiles().reshape(_BATCH, -1).T
    steps = np.arange(_BATCH + BLOCK - 1)
    table = np.array([by_fine_bits.take(steps * step % _BATCH, axis=1) for step in GENERATOR])
    return sliding_window_view(table, BLOCK, axis=2)


def _batch_points(batch: int) -> Floats:
    """Standard normal points, as (replicates, blocks, 3, BLOCK)."""
    # With its bits reversed, a batch's number puts it midway between earlier ones.
    index = int(f"{batch:0{_LATTICE_BITS - _BATCH_BITS}b}"[::-1], 2)
    places = (index * GENERATOR + _SHIFTS) >> (_LATTICE_BITS - _QUANTILE_BITS)
    top, fine = np.divmod(places, 2 ** (_QUANTILE_BITS - _BATCH_BITS))
    starts = (top * _INVERSES + np.arange(0, _BATCH, BLOCK)[:, None]) % _BATCH
    points = aligned((*starts.shape, BLOCK), np.float64)
    points[:] = _blocks()[np.arange(3), fine, starts]
    return points


def _points_of(batch: int, df: float, dimensions: int) -> Floats:
    """`_batch_points`, as points of a t on their first axes. An infinite `df` leaves them normal."""
    points = _batch_points(batch)
    if math.isfinite(df):
        seen = points[:, :, :dimensions]
        squares = np.einsum("rbdn,rbdn->rbn", seen, seen)
        points *= stretches(squares, df, dimensions)[:, :, None]
    return points


# Every frame of a drag counts the first batches, which take longer to place than to count. Each is 0.4 MB.
_kept_points = lru_cache(maxsize=3 * QUICK_BATCHES)(_points_of)


class Census:
    """Each true class's count of each decision, which grows until it is as exact as is wanted.

    Parameters
    ----------
    quadrics : ndarray of shape (g, s, 4, 4)
        The scores in each true class's standard frame.
    choice : Choice
    batches : int
        How many to start with, a power of two.
    df : ndarray of shape (g,)
        Each class's degrees of freedom. A class of several clusters is counted as several classes.
    dimensions : int
        How many of the frames' three axes matter.
    """

    def __init__(self, quadrics: Floats, choice: Choice, batches: int, df: Floats, dimensions: int) -> None:
        self._df = df
        self._dimensions = dimensions
        self._quadrics = quadrics
        self._choice = choice
        self._counts = np.zeros((len(quadrics), REPLICATES, len(choice.decisions)), np.int64)
        self._batches = np.zeros(len(quadrics), np.int64)
        self._extend(np.arange(len(quadrics)), range(batches))

    @property
    def masses(self) -> Floats:
        """Each decision's mass in each class: (g, k)."""
        return np.asarray(self._replicates.mean(axis=1))

    @property
    def tolerances(self) -> Floats:
        """How far any of a class's masses may be from the truth: (g,)."""
        return confidence_limit(
            self._replicates.std(axis=1, ddof=1).max(axis=1), self._unseen, _QUANTILE_BIAS
        )

    def tolerance_of(self, weights: Floats) -> float:
        """How far the sum of the masses times `weights` (g, k) may be from the truth."""
        totals = self._weighted(weights).sum(axis=0)
        ranges = np.ptp(weights, axis=1)
        # Regions go unseen independently in each class.
        unseen = np.linalg.norm(ranges * self._unseen)
        return float(confidence_limit(totals.std(ddof=1), float(unseen), ranges.sum() * _QUANTILE_BIAS))

    def refine_entries(self, tolerance: float) -> None:
        """Count on until every mass is within `tolerance`, or the lattice has no more points."""
        while self._double(self.tolerances > tolerance):
            pass

    def refine_sum(self, weights: Floats, tolerance: float) -> None:
        """Count on until `tolerance_of(weights)` is within `tolerance`, where a batch does most good."""
        while self.tolerance_of(weights) > tolerance:
            unseen = np.ptp(weights, axis=1) * self._unseen
            doubts = confidence_limit(self._weighted(weights).std(axis=1, ddof=1), unseen)
            gains = doubts**2 / self._batches
            if not self._double(gains >= gains.max() / 4):
                return

    @property
    def _replicates(self) -> Floats:
        return self._counts / (_BATCH * self._batches[:, None, None])

    @property
    def _unseen(self) -> Floats:
        return UNSEEN / (REPLICATES * _BATCH * self._batches)

    def _weighted(self, weights: Floats) -> Floats:
        """Each class's part of a weighted sum, in each replicate: (g, replicates)."""
        return np.asarray((self._replicates * weights[:, None]).sum(axis=2))

    def _double(self, wanted: np.ndarray) -> bool:
        """Double the points of the `wanted` (g,) classes that have fewest. Returns whether any had room."""
        done = int(self._batches[wanted].min(initial=_MOST_BATCHES))
        if done == _MOST_BATCHES:
            return False
        self._extend(np.flatnonzero(wanted & (self._batches == done)), range(done, 2 * done))
        return True

    def _extend(self, classes: Integers, batches: range) -> None:
        time = len(classes) * len(batches) * batch_milliseconds(self._choice)
        shares = [batches[start : start + 4] for start in range(0, len(batches), 4)]
        for counts in shared_if_long(partial(self._count, classes), shares, time):
            self._counts[classes] += counts
        self._batches[classes] = batches.stop

    def _count(self, classes: Integers, batches: range) -> Integers:
        counts = np.zeros((len(classes), *self._counts.shape[1:]), np.int64)
        for df in set(self._df[classes].tolist()):
            alike = self._df[classes] == df
            counts[alike] = self._count_alike(self._quadrics[classes[alike]], df, batches)
        return counts

    def _count_alike(self, quadrics: Floats, df: float, batches: range) -> Integers:
        ballot = Ballot.allocate(quadrics.shape[1], self._choice.costs)
        counts = np.zeros((len(quadrics), *self._counts.shape[1:]), np.int64)
        for batch in batches:
            points = (_kept_points if batch < QUICK_BATCHES else _points_of)(batch, df, self._dimensions)
            counted = 0
            while counted < len(quadrics):
                checkpoint()
                counted = count_votes(quadrics, points, ballot, counts, counted)
        return counts
