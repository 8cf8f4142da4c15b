"""Classes without priors or costs, and what the linear rules derive from them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.base.arrays import EPSILON, LARGEST, Floats, as_floats, read_only
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES
from discrim_core.model.clusters import Clusters, checked_df
from discrim_core.model.gaussian import (
    check_covariance,
    independent_columns,
    regular_factors,
    standardise,
    support_factors,
)
from discrim_core.model.labels import in_class_order
from discrim_core.model.variables import Variables

_WIDEST_RATIO = 1e70  # of lengths along one variable; the integrals take its fourth power
_NEARLY_SINGULAR = 1e-6  # the least eigenvalue of a correlation matrix
_OR_REGULARISE = "or use the regularised rule with γ above 0."


@dataclass(frozen=True, eq=False)
class Discriminants:
    """Fisher's directions, best first."""

    directions: Floats  # (p, r), each scaled to l′Σl = 1
    eigenvalues: Floats  # (r,)


def check_size(classes: int, variables: int) -> None:
    """Refuse counts of classes and variables that are outside the limits."""
    if classes < 2:
        raise InputError(
            "There is only one class or none. Add a second class, so there is something to decide."
        )
    if classes > MAX_CLASSES:
        raise InputError(
            f"There are {classes:,} classes, and the limit is {MAX_CLASSES}. Merge or drop some."
        )
    if not 0 < variables <= MAX_VARIABLES:
        raise InputError(f"There are {variables:,} variables. Choose between 1 and {MAX_VARIABLES}.")


def _distinct_names(given: Any, count: int, what: str) -> tuple[Any, ...]:
    """So many different labels, as plain Python values."""
    with suppress(TypeError):
        names = tuple(given.tolist() if isinstance(given, np.ndarray) else given)
        if len(names) == len(set(names)) == count:
            return names
    raise InputError(f"Give each of the {count} {what} a different label.")


class Population:
    """The true classes. The parameters are those of `Problem`, and every array is read-only.

    Attributes
    ----------
    means : ndarray of shape (g, p)
    covariances : ndarray of shape (g, p, p)
        Each class's overall moments, whatever its shape.
    gaussian : bool
        Whether every class is one Gaussian.
    class_names : tuple of length g, or None
        The labels, if any were given.
    sizes : ndarray of shape (g,), or None
        With sizes the classes are estimates, and their covariances may be singular.
    variables : Variables
    weights : ndarray of shape (g,)
        Each class's share of the rows, or 1/g for stated classes. Priors never enter.
    centre : ndarray of shape (p,)
        The mean of the means under `weights`.
    centred_means : ndarray of shape (g, p)
    pooled : ndarray of shape (p, p)
        The pooled covariance, which weighs the classes by nᵢ − 1, or equally.
    used : list of int
        The columns that add something to the earlier ones.
    singular : str
        Why the pooled covariance of those columns has no inverse, as with more variables than rows.
        Empty if it has one.
    """

    def __init__(
        self,
        means: ArrayLike,
        covariances: ArrayLike,
        classes: Sequence[Any] | None = None,
        sizes: Any = None,
        variables: Variables | Sequence[Any] | None = None,
        df: Any = None,
        clusters: Clusters | None = None,
    ) -> None:
        self.means = as_floats(means, "means")
        self.covariances = as_floats(covariances, "covariances")
        if self.means.ndim != 2:
            raise InputError(f"The means must have one row a class, shape (g, p), not {self.means.shape}.")
        count, dimensions = self.means.shape
        check_size(count, dimensions)
        if self.covariances.shape != (count, dimensions, dimensions):
            raise InputError(
                f"The covariances must be one {dimensions}×{dimensions} matrix for each of the {count} "
                f"classes, not shape {self.covariances.shape}."
            )
        self.class_names = None if classes is None else _distinct_names(classes, count, "classes")
        self.sizes = None if sizes is None else self._checked_sizes(sizes)
        if not isinstance(variables, Variables):
            names = None if variables is None else _distinct_names(variables, dimensions, "variables")
            variables = Variables(dimensions, names)
        self.variables = variables
        self._check_values()
        from_first = self.means - self.means[0]
        self._check_spreads(from_first, self.covariances, range(count))
        if self.sizes is None:
            self.weights = read_only(np.full(count, 1 / count))
            pooling = self.weights
        else:
            self.weights = read_only(self.sizes / self.sizes.sum())
            pooling = self.sizes - 1
        self.centre = read_only(self.means[0] + self.weights @ from_first)
        self.centred_means = read_only(self.means - self.centre)
        self.pooled = read_only(np.einsum("i,ijk->jk", pooling / (pooling.sum() or 1), self.covariances))
        self.used, self.singular = self._informative_columns()
        self.gaussian = True
        if df is not None or clusters is not None:
            self._take_shapes(df, clusters or self.clusters)

    @property
    def classes(self) -> list[Any]:
        """The labels, by default 0 to g − 1, as a new list."""
        return list(self.class_names or range(len(self.means)))

    def describe(self, index: int) -> str:
        """How a message refers to a class."""
        return f"class “{self.classes[index]}”"

    @property
    def left_out(self) -> list[int]:
        """The columns that add nothing: constants, and combinations of earlier ones."""
        return [column for column in range(self.variables.count) if column not in self.used]

    @cached_property
    def factors(self) -> Floats:
        """For each class an A with AA′ = Σ, as (g, p, p)."""
        return read_only(support_factors(self.covariances))

    @cached_property
    def clusters(self) -> Clusters:
        """The classes' true shapes."""
        return Clusters.one_each(self.means, self.covariances, self.factors)

    def require_gaussian(self, subject: str) -> None:
        """Refuse to go on unless every class is Gaussian. `subject` completes "… needs Gaussian classes"."""
        if self.gaussian:
            return
        clusters = self.clusters
        index = int(np.argmax((clusters.df < np.inf) | (np.bincount(clusters.owners) > 1)[clusters.owners]))
        shape = "heavy tails" if clusters.df[index] < np.inf else "several clusters"
        raise InputError(
            f"{subject} needs Gaussian classes, and {self.describe(clusters.owners[index])} has {shape}."
        )

    def require_regular(self) -> None:
        """Refuse to go on if the pooled covariance is singular."""
        if self.singular:
            raise InputError(self.singular)

    def restrict(self, covariances: Floats) -> Floats:
        """(…, p, p) cut down to the columns in use."""
        if len(self.used) == self.variables.count:
            return covariances
        return covariances[..., self.used, :][..., self.used]

    def whitening(self, covariance: Floats) -> Floats:
        """A (p, d) projection under which this covariance of the columns in use becomes I."""
        projection = np.zeros((self.variables.count, len(self.used)))
        deviations = np.sqrt(covariance.diagonal())
        factor = np.linalg.cholesky(covariance) / deviations[:, None]
        projection[self.used] = np.linalg.inv(factor).T / deviations[:, None]
        return projection

    @cached_property
    def pooled_whitening(self) -> Floats:
        """The `whitening` of the pooled covariance."""
        self.require_regular()
        return read_only(self.whitening(self.restrict(self.pooled)))

    @cached_property
    def discriminants(self) -> Discriminants:
        """Fisher's directions under the pooled covariance."""
        return self.discriminants_under(self.pooled_whitening)

    def discriminants_under(self, whitening: Floats) -> Discriminants:
        """Fisher's directions. The first class that is off centre on a direction gets a positive score.

        `whitening` (p, d) says which covariance they are measured against.

        References
        ----------
        Fisher (1936), "The use of multiple measurements in taxonomic problems", *Annals of Eugenics* 7.
        """
        centroids = self.centred_means @ whitening
        _, spreads, axes = np.linalg.svd(np.sqrt(self.weights)[:, None] * centroids, full_matrices=False)
        rounding = 4 * EPSILON * (np.abs(self.means).max(axis=0) @ np.abs(whitening)).max()
        negligible = 1e-14 * max(spreads[0], 1) + rounding
        rank = min(int(np.count_nonzero(spreads > negligible)), len(centroids) - 1)
        scores = centroids @ axes[:rank].T
        off_centre = (np.abs(scores) > 1e-6 * spreads[:rank]).argmax(axis=0)
        signs = np.sign(scores[off_centre, np.arange(rank)])
        scale = 1 if self.sizes is None else self.sizes.sum() / (self.sizes.sum() - len(self.sizes))
        return Discriminants(
            directions=read_only(whitening @ axes[:rank].T * signs),
            eigenvalues=read_only(scale * spreads[:rank] ** 2),
        )

    def _take_shapes(self, df: Any, clusters: Clusters) -> None:
        if (len(clusters.firsts), clusters.means.shape[1]) != self.means.shape:
            raise InputError("The clusters must be those of the same classes and variables as the means.")
        if df is not None:
            clusters = replace(clusters, df=checked_df(df, self.classes)[clusters.owners])
        if not (clusters.split or clusters.heavy):
            return
        if self.sizes is not None:
            raise InputError("Classes with sizes are Gaussian estimates. Leave out either sizes or df.")
        self._check_spreads(clusters.means - self.means[0], clusters.covariances, clusters.owners.tolist())
        self.clusters = clusters
        self.gaussian = False

    def _checked_sizes(self, given: Any) -> Floats:
        count = len(self.means)
        sizes = as_floats(in_class_order(given, self.classes, "class sizes"), "class sizes")
        if sizes.shape != (count,) or not 1 <= sizes.min() <= sizes.max() < np.inf:
            raise InputError(f"Give each of the {count} classes a size of at least 1.")
        return sizes

    def _check_spreads(self, from_first: Floats, covariances: Floats, owners: Sequence[int]) -> None:
        deviations = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
        extents = (deviations + np.abs(from_first)).max(axis=0)
        lost = (deviations > 0) & (deviations < np.maximum(extents / _WIDEST_RATIO, 1e-140))
        if lost.any():
            row, column = np.argwhere(lost)[0]
            index = owners[row]
            raise InputError(
                f"The spread of {self.describe(index)} in {self.variables.describe(column)} is too small to "
                "compute with, or the classes are too far apart. Widen it, or transform that variable."
            )

    def _check_values(self) -> None:
        sound = np.abs(self.means).max() < LARGEST and np.abs(self.covariances).max() < LARGEST**2
        symmetric = sound and (self.covariances == self.covariances.swapaxes(1, 2)).all()
        if symmetric and (factors := regular_factors(self.covariances)) is not None:
            self.factors = read_only(factors)
            return
        for index, (mean, covariance) in enumerate(zip(self.means, self.covariances, strict=True)):
            if not np.isfinite(mean).all():
                raise InputError(f"The mean of {self.describe(index)} is not a finite number.")
            if np.abs(mean).max() >= LARGEST or LARGEST**2 <= np.abs(covariance).max() < np.inf:
                raise InputError(f"The values of {self.describe(index)} are too large. Use larger units.")
            check_covariance(covariance, self.describe(index), singular_allowed=self.sizes is not None)

    def _informative_columns(self) -> tuple[list[int], str]:
        """`used` and `singular`."""
        within = independent_columns(self.pooled)
        if len(within) == self.variables.count or self.sizes is None:
            return within, ""
        beyond_rounding = np.abs(self.centred_means) > 4 * EPSILON * np.abs(self.means)
        offsets = np.where(beyond_rounding, self.centred_means, 0.0)
        total = self.pooled + (self.weights * offsets.T) @ offsets
        telling = [column for column in independent_columns(total) if column not in within]
        # Classes that are very far apart can hide a column in the total, never the other way round.
        if not telling and within:
            return within, ""
        if not telling:
            raise InputError("Every variable is constant. Choose variables whose values differ.")
        varying = np.flatnonzero(total.diagonal()).tolist()
        flat = [column for column in varying if not self.pooled[column, column]]
        rows = int(self.sizes.sum())
        count = len(self.sizes)
        too_few = (
            f"There are too few rows for that many variables: {len(varying)} variables and {count} classes "
            f"need at least {len(varying) + count} rows, and there are {rows}. Choose fewer variables"
        )
        if rows == count:
            raise InputError(f"{too_few}.")
        if flat:
            raise InputError(self._separates(flat[0], "alone"))
        if len(varying) > rows - count:
            return varying, f"{too_few}, {_OR_REGULARISE}"
        _, correlations = standardise(self.pooled[np.ix_(within, within)])
        if np.linalg.eigvalsh(correlations)[0] > _NEARLY_SINGULAR:
            raise InputError(self._separates(telling[0], "with the columns before it"))
        return varying, (
            f"The variables are nearly collinear: within the classes, {self.variables.describe(telling[0])} "
            f"follows from those before it, up to rounding. Choose fewer variables, {_OR_REGULARISE}"
        )

    def _separates(self, column: int, how: str) -> str:
        culprit = self.variables.describe(column)
        return (
            f"{culprit[0].upper()}{culprit[1:]} {how} separates the classes: it has no spread within any "
            "class, so no Gaussian fits. Classify by it directly, or leave it out."
        )
