"""The one mechanism behind every rule: Gaussian scores in some coordinates, priors and a cost matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from discrim_core.base.arrays import (
    EPSILON,
    Floats,
    Integers,
    centred_columns,
    identity,
    read_only,
    row_blocks,
)
from discrim_core.base.cached import cached_property
from discrim_core.model.choice import Choice
from discrim_core.model.classifier import Classifier
from discrim_core.model.printing import Summary, rule_summary

_REMOTE = 300.0  # standard deviations from the centre, past which products of means cancel too many digits
_BAND = 16  # rows of a whitener
_FEW_SCORES = 8
_FEW_SCORES_WITH_COSTS = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rule(Classifier):
    """The Bayes rule of an assumed problem. `Problem.rule` makes one.

    It works in the d coordinates u = (x − centre) @ projection. There class i has mean `means[i]`,
    and `whiteners[i] @ (u − means[i])` is standard normal. Its other attributes are a `Classifier`'s.

    Attributes
    ----------
    means : ndarray of shape (g, d)
    whiteners : ndarray of shape (g, d, d), or None
        Triangular. A linear rule has none.
    rank : int or None
        The most discriminants asked for. The means may span fewer.
    covariances : ndarray of shape (g, q, q) or (1, q, q), or None
        As assumed, for the q columns in use. Fisher's rule has none.
    """

    means: Floats
    whiteners: Floats | None
    rank: int | None = None
    covariances: Floats | None = None

    def _summary(self) -> Summary:
        return rule_summary(self.name, self.rank, self.classes, self.variables, self.priors, self.costs)

    @property
    def learned(self) -> tuple[Any, ...]:
        return self.means, self.whiteners

    @property
    def has_flat_boundaries(self) -> bool:
        return self.whiteners is None and not self.choice.general

    @property
    def is_quick_to_trace(self) -> bool:
        return len(self.means) <= (_FEW_SCORES_WITH_COSTS if self.choice.general else _FEW_SCORES)

    @cached_property
    def choice(self) -> Choice:
        """The priors and costs in the form that the kernels take."""
        return Choice.of(self.priors, self.costs, self._twins(self.tilts)).tilted(self.tilts)

    def _twins(self, tilts: Floats | None) -> Integers | None:
        """For each class the first that the rule can't tell from it; None if it tells them all apart."""
        gaps = np.abs(self.means[:, None] - self.means).max(axis=2, initial=0)
        sizes = np.abs(self.means).max(axis=1, initial=1)
        alike = gaps <= 8 * EPSILON * sizes
        if np.count_nonzero(alike) == len(alike):
            return None
        if self.whiteners is not None:
            for i, j in np.argwhere(alike):
                alike[i, j] = np.array_equal(self.whiteners[i], self.whiteners[j])
        if tilts is not None:
            alike &= tilts[:, None] == tilts
        return alike.argmax(axis=1)

    @cached_property
    def _remote(self) -> bool:
        return self.whiteners is None and np.abs(self.means).max(initial=0) > _REMOTE

    def _linear_terms(self, nearest: Integers) -> tuple[Floats, Floats]:
        """Slopes (…, g, d) and constants (…, g) of the scores less class `nearest`'s, about its mean."""
        slopes = self.means - self.means[nearest][..., None, :]
        return slopes, -0.5 * (slopes**2).sum(axis=-1)

    @cached_property
    def log_scales(self) -> Floats:
        """−½ ln det of each assumed covariance, in the rule's coordinates."""
        if self.whiteners is None:
            return read_only(np.zeros(len(self.means)))
        return read_only(np.log(self.whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1))

    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        """`log_densities`, a cache-sized block of rows at a time."""
        if self.whiteners is None:
            return self._linear_blocks(points)
        return self._quadratic_blocks(points, self.whiteners)

    def _linear_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        weights = self.means @ self.projection.T
        shifts = 0.5 * (self.means**2).sum(axis=1)
        for block in row_blocks(len(points), max(weights.shape)):
            centred = centred_columns(points[block], self.centre)
            scores = weights @ centred
            scores -= shifts[:, None]
            if self._remote:
                scores = self._about_nearest(self.projection.T @ centred, scores.argmax(axis=0))
            yield block, scores

    def _quadratic_blocks(self, points: Floats, whiteners: Floats) -> Iterator[tuple[slice, Floats]]:
        count, dimensions = self.means.shape
        weights = whiteners @ self.projection.T
        shifts = whiteners @ self.means[:, :, None]
        # The whiteners are triangular, so a band of their rows needs only the earlier variables.
        bands = []
        for start in range(0, dimensions, _BAND):
            band = weights[:, start : start + _BAND].reshape(-1, weights.shape[2])
            needed = np.flatnonzero(band.any(axis=0))[-1] + 1
            bands.append((band[:, :needed], shifts[:, start : start + _BAND].reshape(-1, 1)))
        for block in row_blocks(len(points), max(count * min(dimensions, _BAND), weights.shape[2])):
            centred = centred_columns(points[block], self.centre)
            scores = reduce(iadd, (_exponents(band, shift, centred, count) for band, shift in bands))
            scores += self.log_scales[:, None]
            yield block, scores

    def _about_nearest(self, coordinates: Floats, nearest: Integers) -> Floats:
        """Linear scores (g, n) at `coordinates` (d, n), each worked out about its nearest mean."""
        scores = np.empty((len(self.means), len(nearest)))
        for index in np.unique(nearest):
            slopes, constants = self._linear_terms(index)
            near = nearest == index
            scores[:, near] = (
                slopes @ (coordinates[:, near] - self.means[index, :, None]) + constants[:, None]
            )
        return scores

    def frame(self, origin: Floats, axes: Floats) -> Floats:
        """The map from [z, 1] to the rule's coordinates, where x = origin + axes @ z: (…, d, r + 1)."""
        return self.projection.T @ np.concatenate([axes, (origin - self.centre)[..., None]], axis=-1)

    def quadrics(self, frame: Floats) -> Floats:
        """Each class's log density in a frame's coordinates, as (…, g, r + 1, r + 1) matrices."""
        size = frame.shape[-1]
        if self.whiteners is None:
            quadrics = np.zeros((*frame.shape[:-2], len(self.means), size, size))
            slopes = self.means
            constants = -0.5 * (self.means**2).sum(axis=1)
            if self._remote:
                nearest = ((frame[..., None, :, -1] - self.means) ** 2).sum(axis=-1).argmin(axis=-1)
                slopes, constants = self._linear_terms(nearest)
                frame = frame - self.means[nearest][..., None] * identity(size)[-1]
            quadrics[..., -1] = 0.5 * (slopes @ frame)
            quadrics = quadrics + quadrics.swapaxes(-1, -2)
            quadrics[..., -1, -1] += constants
            return quadrics
        whitened = self.whiteners @ (frame[..., None, :, :] - self.means[:, :, None] * identity(size)[-1])
        quadrics = -0.5 * whitened.swapaxes(-1, -2) @ whitened
        quadrics[..., -1, -1] += self.log_scales
        return quadrics

    def contenders(self, frame: Floats) -> Floats:
        """`quadrics` as the kernels take them: only the classes that matter, with their weights."""
        quadrics = self.quadrics(frame).take(self.choice.classes, axis=-3)
        quadrics[..., -1, -1] += self.choice.offsets
        return quadrics


def _exponents(weights: Floats, shifts: Floats, centred: Floats, classes: int) -> Floats:
    """−½ of each class's sum of squares (g, n) of `weights @ centred − shifts`, stacked class by class."""
    whitened = weights @ centred[: weights.shape[1]]
    whitened -= shifts
    np.square(whitened, out=whitened)
    return np.full(len(weights) // classes, -0.5) @ whitened.reshape(classes, -1, centred.shape[1])


def line_scores(quadrics: Floats) -> Floats:
    """From (…, 2, 2) matrices to the coefficients of t², t and 1."""
    return np.stack([quadrics[..., 0, 0], 2 * quadrics[..., 0, 1], quadrics[..., 1, 1]], axis=-1)
