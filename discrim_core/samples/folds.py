"""Dividing rows into folds, each of which is left out in turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.samples.simulate import check_seed


@dataclass(frozen=True, eq=False)
class Folds:
    """Which rows are left out together.

    Attributes
    ----------
    of_row : ndarray of shape (n,)
        Each row's fold, from 0 to `count` − 1.
    count : int
    groups : ndarray of shape (n,), or None
        Each row's group, from 0. No group is divided, here or in the folds within a fold.
    seed : int
        It also seeds the folds within a fold.
    """

    of_row: Integers
    count: int
    groups: Integers | None = None
    seed: int = 0

    @property
    def one_row_each(self) -> bool:
        """Whether this is leave-one-out."""
        return self.count == len(self.of_row)

    @cached_property
    def order(self) -> Integers:
        """The rows in order of their folds."""
        return np.argsort(self.of_row, kind="stable")

    @cached_property
    def _starts(self) -> Integers:
        return np.append(0, np.bincount(self.of_row).cumsum())

    def held(self, fold: int) -> Integers:
        """The rows of one fold, in table order."""
        return self.order[self._starts[fold] : self._starts[fold + 1]]

    def __iter__(self) -> Iterator[Integers]:
        return map(self.held, range(self.count))


def make_folds(codes: Integers, count: int | None = None, seed: int = 0, groups: Any = None) -> Folds:
    """Divide rows into folds that have about the same share of every class.

    Parameters
    ----------
    codes : ndarray of shape (n,)
        Each row's class, from 0.
    count : int, optional
        By default, and at most, one fold for each row or group.
    seed : int
    groups : array-like of shape (n,), optional
        Rows with the same label stay together. A row without one is a group of its own.

    Returns
    -------
    Folds
    """
    if count is not None and not (isinstance(count, Integral) and count >= 2):
        raise InputError(f"The number of folds must be a whole number, 2 or more, not {count}.")
    check_seed(seed)
    if groups is not None:
        groups = group_codes(groups, len(codes))
    units = np.arange(len(codes)) if groups is None else groups
    unit_count = int(units.max()) + 1
    if unit_count < 2:
        raise InputError("Every row is in the same group, so none can be left out. Choose other groups.")
    if count is None or count >= unit_count:
        return Folds(units, unit_count, groups, seed)
    strata = codes if groups is None else _commonest_classes(codes, groups)
    return Folds(_stratified(strata, count, seed)[units], count, groups, seed)


def group_codes(labels: Any, rows: int) -> Integers:
    """Number one label a row from 0, in order of appearance. Each missing label gets a number to itself.

    Numbering the result again changes nothing, so labels and their numbers give the same folds.
    """
    import pandas as pd

    if np.shape(labels) != (rows,):
        raise InputError(f"Give one group for each of the {rows} rows, not shape {np.shape(labels)}.")
    codes, found = pd.factorize(pd.Series(labels))
    missing = codes < 0
    if not missing.any():
        return codes
    codes[missing] = len(found) + np.arange(np.count_nonzero(missing))
    return pd.factorize(codes)[0]


def joined(first: Any, second: Any) -> Integers:
    """The smallest groups (n,) that divide no group of either labelling."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = len(first)
    ends = group_codes(first, rows), rows + group_codes(second, rows)
    _, components = connected_components(coo_array((np.ones(rows), ends), (2 * rows, 2 * rows)), False)
    return group_codes(components[ends[0]], rows)


def _commonest_classes(codes: Integers, groups: Integers) -> Integers:
    commonest = np.zeros(groups.max() + 1, int)
    most = np.zeros(len(commonest), int)
    for index in range(int(codes.max()) + 1):
        rows = np.bincount(groups[codes == index], minlength=len(most))
        commonest[rows > most] = index
        most = np.maximum(most, rows)
    return commonest


def _stratified(strata: Integers, count: int, seed: int) -> Integers:
    """The fold of each of the units whose classes are `strata`."""
    folds = np.empty(len(strata), np.min_scalar_type(count))
    sizes = np.bincount(strata)
    if sizes[sizes > 0].min() < count:
        # scikit-learn objects to a class that can't reach every fold, so these are dealt out like cards.
        shuffled = np.random.RandomState(seed).permutation(len(strata))
        folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % count
        return folds
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    for fold, (_, held) in enumerate(splitter.split(strata, strata)):
        checkpoint()
        folds[held] = fold
    return folds
