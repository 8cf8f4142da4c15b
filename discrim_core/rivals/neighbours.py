"""The k nearest neighbours, by Euclidean distance between standardised rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, read_only, row_blocks
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NEIGHBOUR_ROWS, MAX_NEIGHBOUR_ROWS_IF_FEW
from discrim_core.model.classifier import Classifier
from discrim_core.rivals.scaling import standardising
from discrim_core.rivals.search import FEW_VARIABLES, Search

DEFAULT_K = 5
_NO_VOTE = 1e-100  # keeps logarithms finite, and lets the priors decide if only an impossible class has votes
_LEAST_LOG_WEIGHT = -400.0  # which, times no vote, is still a float
_TIE = 1 + 1e-9
_MOST_LANDMARKS = 2000
_VOTES_A_SECOND = 2**23  # from a tree, in few dimensions
_DISTANCES_A_SECOND = 2**27  # row by row, in more


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Neighbours(Classifier):
    """Class i's density is taken to be its votes over its rows, so each vote counts qᵢN/nᵢ times.

    Attributes
    ----------
    search : Search
        The rows.
    k : int
        At most the number of rows.
    """

    search: Search
    k: int

    def with_k(self, k: int) -> "Neighbours":
        """The same rows with another k, without a refit."""
        k = checked_k(k, len(self.search.codes))
        return replace(self, k=k, options=(("k", k),))

    @property
    def learned(self) -> tuple[Any, ...]:
        return self.search.digest, self.k

    @property
    def landmarks(self) -> Floats:
        return self.search.points[:: 1 + len(self.search.points) // _MOST_LANDMARKS]

    @property
    def rows_a_second(self) -> float:
        if self.variables.count > 3:
            return _DISTANCES_A_SECOND / len(self.search.codes)
        return _VOTES_A_SECOND / self.k

    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        for block in row_blocks(len(points), len(self.priors)):
            votes = self.search.votes(self.coordinates(points[block]), np.array([self.k]))[:, 0]
            yield block, np.log(np.maximum(votes, _NO_VOTE) / self.search.sizes[:, None])

    def posterior(self, X: Any) -> Floats:
        posteriors = super().posterior(X)
        return np.where(posteriors > _NO_VOTE**0.5, posteriors, 0)

    def decide(self, X: Any) -> Integers:
        places = self.coordinates(self.variables.matrix(X))
        return self.decisions_by_k(places, np.array([self.k]))[0]

    def decisions_by_k(self, places: Floats, ks: Integers) -> Integers:
        """The decisions (len(ks), n) at `places` (n, d) in its own coordinates, from one search."""
        ks = np.minimum(ks, len(self.search.codes))
        decisions = np.empty((len(ks), len(places)), np.int8)
        for block in row_blocks(len(places), len(ks) * self.costs.shape[1]):
            decisions[:, block] = self.decided_by(self.search.votes(places[block], ks))
        return decisions

    def decided_by(self, votes: Floats) -> Integers:
        """The decisions (…) for each class's `votes` (g, …)."""
        regrets = np.tensordot(self._regret_a_vote, np.maximum(votes, _NO_VOTE), (0, 0))
        # Votes do tie, and rounding mustn't take that from the earlier decision.
        return np.asarray((regrets <= _TIE * regrets.min(axis=0)).argmax(axis=0))

    @cached_property
    def _regret_a_vote(self) -> Floats:
        """(g, m): what a vote for each class adds to each decision's conditional risk, up to a factor."""
        possible = self.priors > 0
        logs = np.log(np.where(possible, self.priors, 1) / self.search.sizes)
        if self.tilts is not None:
            logs += self.tilts
        weights = possible * np.exp(np.clip(logs - logs[possible].max(), _LEAST_LOG_WEIGHT, 0))
        regrets = self.costs - self.costs.min(axis=1, keepdims=True)
        return np.asarray(weights[:, None] * (regrets / (regrets.max() or 1)))


def checked_k(k: Any, rows: int) -> int:
    """A number of neighbours that so many rows allow."""
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise InputError(f"The number of neighbours k must be a whole number, 1 or more, not {k}.")
    return min(int(k), rows)


def fit_neighbours(
    points: Floats, codes: Integers, sizes: Integers, k: int = DEFAULT_K, **fields: Any
) -> Neighbours:
    """Keep rows (n, p) whose classes `codes` (n,) have the `sizes` (g,). `fields` are a `Classifier`'s."""
    rows, variables = points.shape
    if rows > (MAX_NEIGHBOUR_ROWS_IF_FEW if variables <= FEW_VARIABLES else MAX_NEIGHBOUR_ROWS):
        raise InputError(
            f"Nearest neighbours take at most {MAX_NEIGHBOUR_ROWS:,} rows, or {MAX_NEIGHBOUR_ROWS_IF_FEW:,} "
            f"with up to {FEW_VARIABLES} variables, and there are {rows:,}. Use fewer rows."
        )
    k = checked_k(k, rows)
    centre, scaling = standardising(points)
    search = Search(read_only((points - centre) @ scaling), codes.copy(), sizes)
    return Neighbours(centre=centre, projection=scaling, search=search, k=k, options=(("k", k),), **fields)
