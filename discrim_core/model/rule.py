"""The one mechanism behind every rule: Gaussian scores in some coordinates, priors and a cost matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from discrim_core.model.printing import Printable, Summary, rule_summary
from discrim_core.model.variables import Variables

_REMOTE = 300.0  # standard deviations from the centre, past which products of means cancel too many digits
_BAND = 16  # rows of a whitener


class _CopiedList:
    """A required field that is read as a new list each time, so that changing the list changes nothing."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, items: Sequence[Any]) -> None:
        vars(instance)[self._name] = tuple(items)

    def __get__(self, instance: object, owner: type) -> list[Any]:
        if instance is None:
            raise AttributeError(self._name)  # which tells `dataclass` that there is no default
        return list(vars(instance)[self._name])


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Printable):
    """The Bayes rule of an assumed problem. `Problem.rule` makes one.

    It works in the d coordinates u = (x − centre) @ projection. There class i has mean `means[i]`,
    and `whiteners[i] @ (u − means[i])` is standard normal.

    Attributes
    ----------
    name : str
    variables : Variables
    centre : ndarray of shape (p,)
    projection : ndarray of shape (p, d)
    means : ndarray of shape (g, d)
    whiteners : ndarray of shape (g, d, d), or None
        Triangular. A linear rule has none.
    priors : ndarray of shape (g,)
    costs : ndarray of shape (g, m)
        The priors and costs that the rule was built for.
    classes : list of length g
        The labels, as a new list each time.
    rank : int or None
        The most discriminants asked for. The means may span fewer.
    covariances : ndarray of shape (g, q, q) or (1, q, q), or None
        As assumed, for the q columns in use. Fisher's rule has none.
    labelled : bool
        False if the classes were given no labels, and are only numbered.
    tilts : ndarray of shape (g,), optional
        Added to each class's log prior in deciding. See `Problem.reweighted`.
    options : tuple of (name, value)
        The options that it was built with.
    """

    name: str
    variables: Variables
    centre: Floats
    projection: Floats
    means: Floats
    whiteners: Floats | None
    priors: Floats
    costs: Floats
    classes: _CopiedList = _CopiedList()
    rank: int | None = None
    covariances: Floats | None = None
    labelled: bool = True
    tilts: Floats | None = None
    options: tuple[tuple[str, Any], ...] = ()

    def _summary(self) -> Summary:
        return rule_summary(self.name, self.rank, self.classes, self.variables, self.priors, self.costs)

    @cached_property
    def choice(self) -> Choice:
        """The priors and costs in the form that the kernels take."""
        return Choice.of(self.priors, self.costs, self._twins()).tilted(self.tilts)

    def _twins(self) -> Integers | None:
        """For each class the first that the rule can't tell from it; None if it tells them all apart."""
        gaps = np.abs(self.means[:, None] - self.means).max(axis=2, initial=0)
        sizes = np.abs(self.means).max(axis=1, initial=1)
        alike = gaps <= 8 * EPSILON * sizes
        if np.count_nonzero(alike) == len(alike):
            return None
        if self.whiteners is not None:
            for i, j in np.argwhere(alike):
                alike[i, j] = np.array_equal(self.whiteners[i], self.whiteners[j])
        if self.tilts is not None:
            alike &= self.tilts[:, None] == self.tilts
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

    def predict(self, X: Any) -> NDArray[Any]:
        """Classify rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n, p)
            A DataFrame is matched by column name if the rule was fitted to one.

        Returns
        -------
        ndarray of shape (n,)
            Labels, with None for "don't decide".
        """
        return self.label(self.decide(X))

    def label(self, decisions: Integers) -> NDArray[Any]:
        """The label of each of `decisions` (n,), with None for an extra decision."""
        labels = self.classes
        labels += [None] * (self.costs.shape[1] - len(labels))
        of_one_type = len({type(label) for label in labels}) == 1 and np.isscalar(labels[0])
        choices = np.array(labels) if of_one_type else np.fromiter(labels, object)
        return choices[decisions]

    def decide(self, X: Any) -> Integers:
        """As `predict`, but giving each row's column of the cost matrix, (n,)."""
        points = self.variables.matrix(X)
        decisions = np.empty(len(points), np.int8)
        for block, log_densities in self.score_blocks(points):
            decisions[block] = self.choice.decide(log_densities)
        return decisions

    def posterior(self, X: Any) -> Floats:
        """P(class | x) under the rule's assumptions and priors.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n, p)

        Returns
        -------
        ndarray of shape (n, g)
        """
        points = self.variables.matrix(X)
        posteriors = np.empty((len(self.means), len(points)))
        for block, log_densities in self.score_blocks(points):
            weigh(log_densities, self.priors, out=posteriors[:, block])
        return posteriors.T

    def log_densities(self, points: Floats) -> Floats:
        """Each class's assumed log density at (n, p) points, up to a shared term, as (g, n)."""
        log_densities = np.empty((len(self.means), len(points)))
        for block, scores in self.score_blocks(points):
            log_densities[:, block] = scores
        return log_densities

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
        for block in row_blocks(len(points), max(count * dimensions, weights.shape[2])):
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


def weigh(log_densities: Floats, priors: Floats, out: Floats | None = None) -> Floats:
    """Bayes' theorem on each column of `log_densities` (g, n), giving posteriors (g, n)."""
    with np.errstate(divide="ignore"):
        scores = log_densities + np.log(priors)[:, None]
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    return np.divide(scores, scores.sum(axis=0), out=out)


def line_scores(quadrics: Floats) -> Floats:
    """From (…, 2, 2) matrices to the coefficients of t², t and 1."""
    return np.stack([quadrics[..., 0, 0], 2 * quadrics[..., 0, 1], quadrics[..., 1, 1]], axis=-1)
