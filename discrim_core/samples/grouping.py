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

    Such a column holds text, dates or whole numbers, has more values than there are classes, and repeats
    them. Rows that share a value resemble each other beyond sharing a class: their intraclass correlation,
    over the standardised variables, is at least 0.3 and is significant.

    Parameters
    ----------
    others : DataFrame of n rows
        The table's columns that are neither variables nor the class.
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
        if is_number and (column.head(_MOST_ROWS).dropna() % 1 != 0).any():
            continue
        groups, labels = pd.factorize(column)
        known = np.count_nonzero(groups >= 0)
        enough = max(_FEWEST_GROUPS, min(len(problem.means), _FEWEST_GROUPS) + 1)
        if not enough <= len(labels) <= 0.9 * known or known < len(groups) / 2:
            continue
        places = _some_groups(groups, most_rows)
        trend = np.asarray(labels, float)[groups[places]] if is_number else None
        likeness, p_value = _likeness(problem, rows.take(places), pd.factorize(groups[places])[0], trend)
        if likeness >= _LEAST_LIKENESS and p_value < _LEVEL:
            found.append(Grouping(name, len(labels), likeness))
    return sorted(found, key=lambda grouping: -grouping.likeness)


def _some_groups(groups: Integers, most: int) -> Integers:
    """About `most` rows at most: those of random groups, thinned if even a few groups have more."""
    sizes = np.bincount(groups[groups >= 0])
    random = np.random.RandomState(0)
    order = random.permutation(len(sizes))
    count = max(int(np.searchsorted(sizes[order].cumsum(), most, "right")), 100)
    places = np.flatnonzero(np.isin(groups, order[:count]))
    return places if len(places) <= most else random.choice(places, most, replace=False)


def _likeness(problem: Problem, rows: Rows, groups: Integers, trend: Floats | None) -> tuple[float, float]:
    """The intraclass correlation and its p-value, from an analysis of variance with the classes in it."""
    used = problem.population.used
    values = (rows.points - problem.means[rows.codes])[:, used] / np.sqrt(
        problem.population.pooled.diagonal()[used]
    )
    classes = np.eye(len(problem.means))[rows.codes]
    known = classes
    if trend is not None:
        # A measurement in whole numbers also sorts like rows together, but smoothly.
        centred = (trend - trend.mean()) / (trend.std() or 1)
        known = np.column_stack([classes, classes * centred[:, None]])
    sizes = np.bincount(groups)
    overall, known_rank = _residuals(values, known)
    within, rank = _residuals(_less_group_means(values, groups), _less_group_means(known, groups))
    freedom = len(groups) - len(sizes) - rank
    between_freedom = len(sizes) + rank - known_rank
    if freedom < 1 or between_freedom < 1 or not overall.any():
        return 0.0, 1.0
    noise = (within**2).sum() / freedom
    likeness = float(1 - noise / ((overall**2).sum() / (len(groups) - known_rank)))
    between = ((overall**2).sum() - (within**2).sum()) / between_freedom
    # Correlated variables count as fewer.
    scatter = overall.T @ overall
    effective = np.trace(scatter) ** 2 / (scatter**2).sum()
    ratio = max(between, 0) / noise if noise else np.inf
    return likeness, float(fdtrc(effective * between_freedom, effective * freedom, ratio))


def _less_group_means(values: Floats, groups: Integers) -> Floats:
    means = np.array([np.bincount(groups, column) for column in values.T]) / np.bincount(groups)
    return values - means.T[groups]


def _residuals(values: Floats, predictors: Floats) -> tuple[Floats, int]:
    """What least squares leaves of `values`, and the rank of `predictors`, which are of the order of 1."""
    axes, spreads, _ = np.linalg.svd(predictors, full_matrices=False)
    axes = axes[:, spreads > 1e-8]
    return values - axes @ (axes.T @ values), axes.shape[1]
