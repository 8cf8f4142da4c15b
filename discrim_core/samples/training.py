"""The rows that a rule may learn from, with moments that are downdated instead of added up again."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.cached import cached_property
from discrim_core.model.moments import Moments, Sums, class_sums, take_rows
from discrim_core.model.problem import Problem
from discrim_core.samples.folds import Folds, group_codes, make_folds
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import Stepwise, Thresholds, steps_from

INNER_FOLDS = 5
_LEAST_LEFT = 0.01  # the share of a sum of squares below which a downdate would blur the rank


@dataclass(frozen=True, eq=False)
class Training:
    """A table, or what is left of one when some rows are held out.

    Attributes
    ----------
    model : Problem
        It gives the classes, the variables, and the priors and costs that rules are built for.
    table : Rows
        All the rows, of which only `places` may be learned from.
    groups : ndarray of shape (n,), or None
        For all the rows.
    seed : int
    parent : Training, optional
    held : ndarray of int, optional
        The parent's rows that this lacks, as indices into `table`.
    """

    model: Problem
    table: Rows
    groups: Integers | None = None
    seed: int = 0
    parent: "Training | None" = None
    held: Integers | None = None
    # The rules that are validated on one fold share these.
    _selections: dict[Thresholds, Stepwise] = field(default_factory=dict, init=False, repr=False)
    _fits: dict[tuple[int, ...], Problem] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, model: Problem, table: Rows, labels: Any, seed: int) -> "Training":
        """A whole table, whose groups have any `labels` (n,), or None."""
        return cls(model, table, None if labels is None else group_codes(labels, len(table.codes)), seed)

    def without(self, held: Integers) -> "Training":
        """Less these rows of `table`."""
        return Training(self.model, self.table, self.groups, self.seed, self, held)

    @cached_property
    def places(self) -> Integers:
        """The training rows, as indices into `table`."""
        if self.parent is None:
            return np.arange(len(self.table.codes))
        kept = np.ones(len(self.table.codes), bool)
        kept[self.held] = False
        return self.parent.places[kept[self.parent.places]]

    def inner_folds(self) -> Folds:
        """Folds of `places`, for choosing a rule's options. Groups stay whole."""
        groups = None if self.groups is None else self.groups[self.places]
        return make_folds(self.table.codes[self.places], INNER_FOLDS, self.seed, groups)

    @cached_property
    def _sums(self) -> Sums:
        table = (self.table.points, self.table.codes, len(self.model.means))
        if self.parent is None:
            return class_sums(*table)
        whole = self.parent._sums
        rest = whole.less(class_sums(*table, self.held, whole.origins))
        scatters = _diagonals(rest.products) - rest.totals**2 / np.maximum(rest.sizes, 1)[:, None]
        if (scatters < _LEAST_LEFT * _diagonals(whole.products)).any():
            return class_sums(*table, self.places)
        return rest

    @cached_property
    def present(self) -> Integers:
        """The classes that have a training row."""
        return np.flatnonzero(self._sums.sizes)

    @cached_property
    def moments(self) -> Moments:
        """Of the classes that are present."""
        sizes, means, covariances = self._sums.moments()
        return Moments(sizes[self.present], means[self.present], covariances[self.present])

    @cached_property
    def decisions(self) -> Integers:
        """The model's decision for each of those of `fit`, in which an absent class is an extra decision."""
        others = np.ones(self.model.costs.shape[1], bool)
        others[self.present] = False
        return np.append(self.present, np.flatnonzero(others))

    def stepwise(self, thresholds: Thresholds) -> Stepwise:
        """The variables that these rows select."""
        if thresholds not in self._selections:
            self._selections[thresholds] = steps_from(self.moments, thresholds)
        return self._selections[thresholds]

    def coded(self, columns: tuple[int, ...]) -> tuple[Floats, Integers]:
        """The training rows on these columns, and each one's index into the classes of `fit`."""
        points = take_rows(self.table.points, self.places)[:, columns]
        return points, np.searchsorted(self.present, self.table.codes[self.places])

    def fit(self, columns: tuple[int, ...]) -> Problem:
        """The classes that are present, on these columns, with the model's priors and costs."""
        if columns not in self._fits:
            model = self.model
            sizes, means, covariances = self.moments.on_columns(list(columns))
            labels = model.classes
            fit = Problem(
                means,
                covariances,
                classes=[labels[index] for index in self.present],
                sizes=sizes,
                variables=model.population.variables.on_columns(columns),
            )
            self._fits[columns] = fit.reweighted(
                model.priors[self.present],
                model.costs[self.present][:, self.decisions],
                None if model.tilts is None else model.tilts[self.present],
            )
        return self._fits[columns]


def _diagonals(matrices: Floats) -> Floats:
    return matrices.diagonal(axis1=1, axis2=2)
