"""Counting the classes of the rows nearest to some places.

Rows as far away as the k-th share what is left of the k votes. So neither the order of the rows nor the
rounding of their units settles a tie.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity, row_blocks
from discrim_core.base.cached import cached_property
from discrim_core.base.pausing import checkpoint

FEW_VARIABLES = 5  # with more, a tree is slower than trying every row
_ROWS_A_NEIGHBOUR = 50  # with fewer, measuring the distance to every row is quicker than a search
_NUMBERS_A_TURN = 2**15  # which stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Search:
    """Standardised rows `points` (n, d), whose classes `codes` (n,) have the `sizes` (g,)."""

    points: Floats
    codes: Integers
    sizes: Integers

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal rows."""
        return hashlib.sha256(self.points.tobytes() + self.codes.astype(np.int8).tobytes()).digest()

    def votes(self, places: Floats, ks: Integers) -> Floats:
        """Each class's votes (g, len(ks), n) at `places` (n, d), for each of `ks`, none above the rows."""
        if len(ks) == 1 and len(self.points) <= _ROWS_A_NEIGHBOUR * ks[0]:
            return self._among_all(places, int(ks[0]))[:, None]
        return self._among_nearest(places, ks, int(ks.max()) + 1)

    @cached_property
    def ballots(self) -> Any:
        """(n, g): 1 for each row's class."""
        return identity(len(self.sizes))[self.codes].astype(np.float32)

    def _among_all(self, places: Floats, k: int) -> Floats:
        terms = np.vstack([-2 * self.points.T, (self.points**2).sum(axis=1)])
        padded = np.column_stack([places, np.ones(len(places))])
        norms = (places**2).sum(axis=1, keepdims=True)
        votes = np.empty((len(places), len(self.sizes)))
        for block in turns(len(places), len(self.points)):
            votes[block] = votes_of_nearest(padded[block] @ terms, norms[block], self.ballots, k)
        return votes.T

    @cached_property
    def _distinct(self) -> tuple[Any, Floats]:
        """scikit-learn's search among the u distinct rows, and how many of each class lie on each, (g, u)."""
        from sklearn.neighbors import KDTree, NearestNeighbors

        order = np.lexsort(self.points.T)
        points = self.points[order]
        is_new = np.append(True, (points[1:] != points[:-1]).any(axis=1))
        counts = np.zeros((len(self.sizes), np.count_nonzero(is_new)))
        np.add.at(counts, (self.codes[order], is_new.cumsum() - 1), 1)
        checkpoint()
        if points.shape[1] <= FEW_VARIABLES:  # the estimator's own checks take longer than a small search
            return KDTree(points[is_new], leaf_size=15).query, counts
        return NearestNeighbors(algorithm="brute").fit(points[is_new]).kneighbors, counts

    def _among_nearest(self, places: Floats, ks: Integers, reach: int) -> Floats:
        """From the `reach` nearest distinct rows, or from more where a tie runs past those."""
        search, counts = self._distinct
        classes, distinct = counts.shape
        reach = min(reach, distinct)
        votes = np.empty((classes, len(ks), len(places)))
        visited = distinct if places.shape[1] > FEW_VARIABLES else 0
        for block in row_blocks(len(places), max(classes * max(reach, len(ks)), visited // 16)):
            own = places[block]
            distances, nearest = search(own, reach)
            squares = distances**2
            is_step = np.diff(squares) > _slack(squares[:, 1:], (own**2).sum(axis=1, keepdims=True))
            votes[:, :, block], is_open = _counted(counts[:, nearest], is_step, ks)
            if reach < distinct and is_open.any():
                unsettled = block.start + np.flatnonzero(is_open)
                votes[:, :, unsettled] = self._among_nearest(places[unsettled], ks, 2 * reach)
        return votes


def turns(count: int, width: int) -> Iterator[slice]:
    """As `row_blocks`, for rows so wide that only a few fit in the cache."""
    step = max(8, _NUMBERS_A_TURN // width)
    for start in range(0, count, step):
        checkpoint()
        yield slice(start, start + step)


def votes_of_nearest(squares: Floats, norms: Floats, ballots: Any, k: int) -> Floats:
    """Votes (m, g) at m places, whose squared distances to the rows are `squares` (m, n) + `norms` (m, 1)."""
    kth = np.partition(squares, k - 1, axis=1)[:, k - 1 : k]
    slack = _slack(kth + norms, norms)
    votes: Floats = ((squares <= kth + slack).astype(np.float32) @ ballots).astype(float)
    tied = np.flatnonzero(votes.sum(axis=1) > k)
    if tied.size:
        nearer = (squares[tied] < (kth - slack)[tied]).astype(np.float32) @ ballots
        votes[tied] = _shared_out(nearer.T.astype(float), votes[tied].T, k).T
    return votes


def votes_for_each_k(squares: Floats, norms: Floats, ballots: Any, ks: Integers) -> Floats:
    """As `votes_of_nearest`, for each of `ks`: (g, len(ks), m)."""
    last = np.partition(squares, ks.max() - 1, axis=1)[:, ks.max() - 1, None]
    reach = (squares <= last + _slack(last + norms, norms)).sum(axis=1).max()
    nearest = np.argpartition(squares, reach - 1, axis=1)[:, :reach]
    nearest = np.take_along_axis(nearest, np.take_along_axis(squares, nearest, 1).argsort(axis=1), 1)
    ordered = np.take_along_axis(squares, nearest, 1) + norms
    is_step = np.diff(ordered) > _slack(ordered[:, 1:], norms)
    return _counted(ballots.T[:, nearest], is_step, ks)[0]


def _slack(squares: Floats, norms: Floats) -> Floats:
    """How much squared distances may differ by rounding alone, from places with these squared norms."""
    return 1e-9 * np.abs(squares) + 1e-14 * (1 + norms)


def _shared_out(nearer: Floats, within: Floats, k: Any) -> Floats:
    """Votes (g, …) that sum to k, from the counts `nearer` than the k-th row and `within` its ring."""
    ring = within - nearer
    return np.asarray(nearer + ring * ((k - nearer.sum(axis=0)) / ring.sum(axis=0)))


def _counted(counts: Floats, is_step: Any, ks: Integers) -> tuple[Floats, Any]:
    """Votes (g, len(ks), n), and which of the n places may have a tie beyond their r nearest.

    `counts` (g, n, r) is in order of distance, and `is_step` (n, r − 1) says where that grows.
    """
    classes, places, reach = counts.shape
    totals = np.zeros((classes, places, reach + 1))
    np.cumsum(counts, axis=2, out=totals[:, :, 1:])
    sizes = totals.sum(axis=0)
    if is_step.all() and (sizes[:, -1] == reach).all():  # as with any continuous variable
        return totals[:, :, ks].swapaxes(1, 2), np.zeros(places, bool)
    is_edge = np.ones((places, reach + 1), bool)
    is_edge[:, 1:-1] = is_step
    edges = np.flatnonzero(is_edge)
    # Lifting each place's sizes above those of the last lets one search serve them all.
    lifts = (sizes.max() + 1) * np.arange(places)
    rings = np.searchsorted((sizes + lifts[:, None]).ravel()[edges], ks[:, None] + lifts)
    totals = totals.reshape(classes, -1)
    votes = _shared_out(totals[:, edges[rings - 1]], totals[:, edges[rings]], ks[:, None])
    return votes, (edges[rings] % (reach + 1) == reach).any(axis=0)
