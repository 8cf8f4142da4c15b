"""Finding a column, such as a subject's ID, whose rows are too alike to be left out one at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import fdtrc

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.model.problem import Problem
from discrim_core.samples.rows import Rows

_FEWEST_GROUPS = 4
_FEWEST_ACROSS_CLASSES = 6  # fewer values that each span the classes are a factor, such as a season
_LEAST_LIKENESS = 0.3
_LEVEL = 0.001
_MOST_CELLS = 400_000  # of the rows that are examined
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Grouping:
    """A column that names `count` groups, which hold the share `likeness` of the variance within classes."""

    name: Any
    count: int
    likeness: float


def likely_groups(others: Any, problem: Problem, rows: Rows) -> list[Grouping]:
    """The columns that seem to name subjects or batches, likeliest first.

    Such a column holds text, dates or whole numbers, and repeats its values, of which it has four or
    more. Rows that share a value and a class resemble each other: their intraclass correlation,
    over the standardised variables, is at least 0.3 and is significant.

    Parameters
    ----------
    others : DataFrame of n rows
        Columns of the table that are not among the variables of `rows`.
    problem : Problem
        The fit to `rows`.
    rows : Rows

    Returns
    -------
    list of Grouping
    """
    import pandas as pd

    most_rows = min(_MOST_ROWS, _MOST_CELLS // rows.points.shape[1])
    found = []
    for name, column in others.items():
        checkpoint()
        is_number = column.dtype.kind in "iuf"
        if is_number and not (column.dropna() % 1 == 0).all():
            continue
        groups, labels = pd.factorize(column)
        known = np.count_nonzero(groups >= 0)
        if not _FEWEST_GROUPS <= len(labels) <= 0.9 * known or known < len(groups) / 2:
            continue
        places = _some_groups(groups, most_rows)
        cells, distinct = pd.factorize(groups[places] * len(problem.means) + rows.codes[places])
        if len(labels) < min(_FEWEST_ACROSS_CLASSES, len(distinct)):
            continue
        trend = np.asarray(labels, float)[groups[places]] if is_number else None
        likeness, p_value = _likeness(problem, rows.take(places), cells, trend)
        if likeness >= _LEAST_LIKENESS and p_value < _LEVEL:
            found.append(Grouping(name, len(labels), likeness))
    return sorted(found, key=lambda grouping: -grouping.likeness)


def is_laid_out_as_groups(column: Any, codes: Integers) -> bool:
    """Whether each value of a Series (n,) keeps to one class, or its rows of each class are adjacent.

    A subject's number does one or the other, and a measurement seldom does.
    """
    groups, labels = column.factorize()
    cells = groups * (int(codes.max()) + 1) + codes
    count = len(np.unique(cells))
    return bool(count in (len(labels), 1 + np.count_nonzero(np.diff(cells))))


def _some_groups(groups: Integers, most: int) -> Integers:
    """About `most` rows at most: those of random groups, thinned if even a few groups have more."""
    sizes = np.bincount(groups[groups >= 0])
    random = np.random.RandomState(0)
    order = random.permutation(len(sizes))
    count = max(int(np.searchsorted(sizes[order].cumsum(), most, "right")), 100)
    places = np.flatnonzero(np.isin(groups, order[:count]))
    return places if len(places) <= most else random.choice(places, most, replace=False)


def _likeness(problem: Problem, rows: Rows, cells: Integers, trend: Floats | None) -> tuple[float, float]:
    """The intraclass correlation of `cells` (n,), each one group's rows of one class, and its p-value."""
    used = problem.population.used
    deviations = np.sqrt(problem.population.pooled.diagonal()[used])
    values = (rows.points - problem.means[rows.codes])[:, used] / deviations
    known = np.eye(len(problem.means))[rows.codes]
    if trend is not None:
        # A measurement in whole numbers also sorts like rows together, but smoothly.
        centred = (trend - trend.mean()) / (trend.std() or 1)
        known = np.column_stack([known, known * centred[:, None]])
    slopes, _, rank, _ = np.linalg.lstsq(known, values, rcond=1e-8)
    residuals = values - known @ slopes
    scatter = residuals.T @ residuals
    total = np.trace(scatter)
    sizes = np.bincount(cells)
    means = np.column_stack([np.bincount(cells, column) / sizes for column in values.T])
    within = ((values - means[cells]) ** 2).sum()
    freedom = len(cells) - len(sizes)
    between_freedom = len(sizes) - rank
    if freedom < 1 or between_freedom < 1 or not total > within:
        return 0.0, 1.0
    likeness = float(1 - within / freedom / (total / (len(cells) - rank)))
    ratio = (total - within) / between_freedom / (within / freedom) if within else np.inf
    effective = total**2 / (scatter**2).sum()  # correlated variables count as fewer
    return likeness, float(fdtrc(effective * between_freedom, effective * freedom, ratio))
