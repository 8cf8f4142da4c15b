"""The true shapes of classes. Each is a weighted sum of clusters, which are Gaussian or Student t."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from discrim_core.base.arrays import LARGEST, Floats, Integers, as_floats, read_only
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.frames import is_default_index, is_pandas
from discrim_core.base.limits import MAX_CLUSTERS
from discrim_core.model import student
from discrim_core.model.gaussian import check_covariance, regular_factors, support_factors
from discrim_core.model.labels import in_class_order

_AS_GOOD_AS_GAUSSIAN = 1e15  # degrees of freedom


@dataclass(frozen=True, eq=False)
class Clusters:
    """c clusters in p variables, class by class. A Gaussian class is one cluster with an infinite ν.

    Attributes
    ----------
    owners : ndarray of shape (c,)
        Each cluster's class, in increasing order.
    weights : ndarray of shape (c,)
        Each cluster's share of its class.
    means : ndarray of shape (c, p)
    covariances : ndarray of shape (c, p, p)
    df : ndarray of shape (c,)
        Degrees of freedom ν, which the clusters of a class share.
    """

    owners: Integers
    weights: Floats
    means: Floats
    covariances: Floats
    df: Floats

    def __post_init__(self) -> None:
        for array in (self.owners, self.weights, self.means, self.covariances, self.df):
            array.setflags(write=False)

    @classmethod
    def one_each(cls, means: Floats, covariances: Floats, factors: Floats) -> "Clusters":
        """Gaussian classes, whose `factors` are known already."""
        count = len(means)
        clusters = cls(np.arange(count), np.ones(count), means, covariances, np.full(count, np.inf))
        vars(clusters)["factors"] = factors
        return clusters

    @property
    def split(self) -> bool:
        """Whether any class has several clusters."""
        return bool(len(self.owners) > self.owners[-1] + 1)

    @property
    def heavy(self) -> bool:
        """Whether any class has heavy tails."""
        return bool(self.df.min() < np.inf)

    @cached_property
    def factors(self) -> Floats:
        """For each cluster an A with AA′ = Σ, as (c, p, p)."""
        return read_only(support_factors(self.covariances))

    @cached_property
    def shares(self) -> Floats:
        """(g, c): times a value for each cluster, it gives each class's average."""
        return read_only((np.arange(self.owners[-1] + 1)[:, None] == self.owners) * self.weights)

    @cached_property
    def firsts(self) -> Integers:
        """(g,), where each class's clusters start."""
        return self.owners.searchsorted(np.arange(self.owners[-1] + 1))

    @cached_property
    def members(self) -> list[range]:
        """Each class's clusters."""
        return list(starmap(range, pairwise([*self.firsts.tolist(), len(self.owners)])))

    @property
    def heaviest(self) -> Integers:
        """(g,), each class's cluster of most weight."""
        return np.asarray(self.shares.argmax(axis=1))

    def equals(self, other: "Clusters") -> bool:
        return all(
            np.array_equal(getattr(self, part.name), getattr(other, part.name)) for part in fields(self)
        )

    def moments(self) -> tuple[Floats, Floats]:
        """Each class's overall mean (g, p) and covariance (g, p, p)."""
        anchors = self.means[self.firsts]
        from_anchors = self.means - anchors[self.owners]
        shifts = self.shares @ from_anchors
        offsets = from_anchors - shifts[self.owners]
        about_class = self.covariances + offsets[:, :, None] * offsets[:, None]
        return anchors + shifts, np.add.reduceat(self.weights[:, None, None] * about_class, self.firsts)

    def of_classes(self, indices: Sequence[int]) -> "Clusters":
        """Only these classes, in this order."""
        owners, kept = np.nonzero(np.array(indices)[:, None] == self.owners)
        return Clusters(owners, self.weights[kept], self.means[kept], self.covariances[kept], self.df[kept])

    def projected(self, axes: Floats, origin: Floats | float = 0.0) -> "Clusters":
        """The clusters of (x − origin) @ axes, for `axes` (p, d). A t's projection is a t with the same ν."""
        covariances = axes.T @ self.covariances @ axes
        symmetric = (covariances + covariances.swapaxes(1, 2)) / 2
        return replace(self, means=(self.means - origin) @ axes, covariances=symmetric)

    def place(self, index: int, standard: Floats) -> Floats:
        """Turn standard normal points (n, p) into points of cluster `index`."""
        df = float(self.df[index])
        columns = self.factors[index] @ standard.T
        if df < np.inf:
            columns *= student.stretches(np.einsum("np,np->n", standard, standard), df, len(columns))
        return np.asarray(columns + self.means[index, :, None]).T

    @cached_property
    def whiteners(self) -> Floats:
        """The inverses (c, p, p) of the Cholesky factors. No covariance may be singular."""
        deviations = np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))
        inverses = np.tril(np.linalg.inv(self.factors / deviations[:, :, None]))
        return read_only(inverses / deviations[:, None])

    @cached_property
    def log_scales(self) -> Floats:
        """(c,), −½ ln det of each covariance."""
        return read_only(np.log(self.whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1))

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        """The `whiteners` one above another (c·p, p), and what they make of their means (c·p, 1)."""
        stacked = self.whiteners.reshape(-1, self.means.shape[1])
        return stacked, (self.whiteners @ self.means[:, :, None]).reshape(-1, 1)

    def log_densities(self, columns: Floats) -> Floats:
        """Each class's log density at the points `columns` (p, n), as (g, n)."""
        count, dimensions = self.means.shape
        stacked, shifts = self._whitening
        whitened = stacked @ columns
        whitened -= shifts
        by_cluster = whitened.reshape(count, dimensions, -1)
        squares = np.einsum("cpn,cpn->cn", by_cluster, by_cluster)
        constants = (self.log_scales + np.log(self.weights))[:, None]
        scores = np.empty((len(self.members), columns.shape[1]))
        for owner, members in enumerate(self.members):
            own = slice(members.start, members.stop)
            terms = student.log_density(squares[own], float(self.df[own.start]), dimensions)
            terms += constants[own]
            scores[owner] = _log_of_sum(terms)
        return scores


def _log_of_sum(logs: Floats) -> Floats:
    """ln Σ exp down each column of (k, n). NumPy's `logaddexp` and SciPy's `logsumexp` are far slower."""
    if len(logs) == 1:
        return np.asarray(logs[0])
    largest = logs.max(axis=0)
    return np.asarray(largest + np.log(np.exp(logs - largest).sum(axis=0)))


def checked_df(given: Any, classes: Sequence[Any]) -> Floats:
    """Each class's ν (g,), from one value for all or one for each. None or infinity means Gaussian."""
    if is_pandas(given, "Series"):  # which turns None into NaN
        given = given.fillna(np.inf) if is_default_index(given.index) else given.dropna().to_dict()
    if isinstance(given, Mapping):
        given = dict.fromkeys(classes) | dict(given)
    values = np.array(in_class_order(given, classes, "degrees of freedom"), object)
    if values.shape not in ((), (len(classes),)):
        raise InputError(f"Give df as one number, or as one for each of the {len(classes)} classes.")
    each = np.broadcast_to(values, len(classes))
    df = as_floats([np.inf if value is None else value for value in each], "degrees of freedom")
    for label, value in zip(classes, df.tolist(), strict=True):
        if not isinstance(value, float) or not value > 2:
            raise InputError(
                f"The degrees of freedom of class “{label}” must be above 2, not {value}. "
                "With fewer, a t class has no covariance."
            )
    return np.where(df < _AS_GOOD_AS_GAUSSIAN, df, np.inf)


def checked_clusters(classes: Any) -> Clusters:
    """Gaussian clusters from {label: [(weight, mean, covariance), …]}. Those of weight 0 are left out."""
    if not isinstance(classes, Mapping) or not classes:
        raise InputError('Give the classes as a dict, such as {"A": [(weight, mean, covariance), ...], ...}.')
    listed = [_triples(label, given) for label, given in classes.items()]
    if (count := sum(map(len, listed))) > MAX_CLUSTERS:
        raise InputError(f"There are {count:,} clusters in all, and the limit is {MAX_CLUSTERS}. Drop some.")
    rows = []
    dimensions = as_floats(listed[0][0][1], "means").size
    for owner, (label, triples) in enumerate(zip(classes, listed, strict=True)):
        weights = _checked_weights(label, [weight for weight, _, _ in triples])
        for place, (_, mean, covariance) in enumerate(triples):
            name = f"cluster {place + 1} of class “{label}”" if len(triples) > 1 else f"class “{label}”"
            moments = _checked_moments(name, mean, covariance, dimensions)
            if weights[place]:
                rows.append((owner, weights[place], *moments, np.inf))
    return Clusters(*map(np.array, zip(*rows, strict=True)))


def _triples(label: Any, given: Any) -> list[tuple[Any, Any, Any]]:
    advice = f"Give class “{label}” as a list of one or more clusters, each (weight, mean, covariance)."
    try:
        triples = [(weight, mean, covariance) for weight, mean, covariance in given]
    except (TypeError, ValueError) as error:
        raise InputError(advice) from error
    if not triples:
        raise InputError(advice)
    return triples


def _checked_weights(label: Any, given: list[Any]) -> Floats:
    weights = as_floats(given, f"weights of class “{label}”")
    if weights.ndim != 1 or not (weights.min() >= 0 and 0 < weights.max() < LARGEST):
        raise InputError(
            f"The weights of the clusters of class “{label}” must be finite numbers, none negative and "
            "not all 0."
        )
    return np.asarray(weights / weights.sum())


def _checked_moments(name: str, mean: Any, covariance: Any, dimensions: int) -> tuple[Floats, Floats]:
    mean = np.atleast_1d(as_floats(mean, f"mean of {name}"))
    covariance = np.atleast_2d(as_floats(covariance, f"covariance of {name}"))
    if not dimensions or mean.shape != (dimensions,) or covariance.shape != (dimensions, dimensions):
        raise InputError(
            f"The mean and covariance of {name} have shapes {mean.shape} and {covariance.shape}. "
            "Every cluster needs (p,) and (p, p), for the same number p of variables."
        )
    if not np.abs(mean).max() < LARGEST:
        raise InputError(f"The mean of {name} is too large, or is not a finite number.")
    sound = np.isfinite(covariance).all() and (covariance == covariance.T).all()
    if not sound or regular_factors(covariance) is None:
        check_covariance(covariance, name)
    return mean, (covariance + covariance.T) / 2
