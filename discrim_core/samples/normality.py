"""Whether the classes could be normal, judged so that normal ones pass 95% of the time at any size."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import betainc, betaincc

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.model.problem import Problem
from discrim_core.samples.diagnostics import own_distances
from discrim_core.samples.rows import Rows

_LEVEL = 0.05
_MOST_TESTED = 1000  # rows of a class; with more, a test would find departures too slight to matter

Cause = Literal["", "binary", "variable", "outlier", "distances", "untestable"]


@dataclass(frozen=True)
class Normality:
    """The verdict on normality.

    Attributes
    ----------
    cause : str
        Empty if the classes pass. Otherwise "binary" for variables with two values, "variable" for the
        shape of one within a class, "outlier" for a row that is too far from its class, "distances" for
        the spread of all the rows' distances, or "untestable" where the classes are too small.
    p_value : float
        Adjusted for the number of tests. NaN if there were none.
    columns : tuple of int
        The variables at fault, for "binary" and "variable".
    class_index : int or None
        The class at fault, for "variable" and "outlier".
    """

    cause: Cause
    p_value: float
    columns: tuple[int, ...] = ()
    class_index: int | None = None

    @property
    def passes(self) -> bool:
        return not self.cause


def check_normality(problem: Problem, rows: Rows) -> Normality:
    """Test the rows to which `problem` was fitted.

    There are three tests, which share the 5% level by Bonferroni's rule: Shapiro and Wilk's of each
    variable in each class; one of the largest Mahalanobis distance; and Cramér and von Mises' of all the
    distances. Those are referred to their exact beta distribution, since χ² holds only in large samples.
    """
    used = problem.population.used
    if binary := _binary_columns(rows.points, used):
        return Normality("binary", 0.0, binary)
    tested = _tested_rows(rows)
    tests = [*_shapes(rows, tested, used), *_distances(problem, rows, tested)]
    if not tests:
        return Normality("untestable", np.nan)
    p_value = min(1.0, float(len(tests) * min(test.p_value for test in tests)))
    # The first to fail is named, since a variable's shape is what can be mended, and often causes the rest.
    failures = (test for test in tests if len(tests) * test.p_value < _LEVEL)
    return replace(next(failures, Normality("", p_value)), p_value=p_value)


def _binary_columns(points: Floats, columns: list[int]) -> tuple[int, ...]:
    suspects = np.array([column for column in columns if len(np.unique(points[:50, column])) <= 2], int)
    lows = np.full(len(suspects), np.inf)
    highs = -lows
    for block in row_blocks(len(points), len(suspects)):
        lows = np.minimum(lows, points[block, suspects].min(axis=0))
        highs = np.maximum(highs, points[block, suspects].max(axis=0))
    binary = np.ones(len(suspects), bool)
    for block in row_blocks(len(points), len(suspects)):
        values = points[block, suspects]
        binary &= ((values == lows) | (values == highs)).all(axis=0)
    return tuple(suspects[binary].tolist())


def _tested_rows(rows: Rows) -> dict[int, Integers]:
    """For each class, some of its rows."""
    random = np.random.RandomState(0)
    members = {index: np.flatnonzero(rows.codes == index) for index in range(rows.codes.max() + 1)}
    return {index: random.permutation(places)[:_MOST_TESTED] for index, places in members.items()}


def _shapes(rows: Rows, tested: dict[int, Integers], columns: list[int]) -> list[Normality]:
    """The worst variable in any class, if any class has three rows."""
    from scipy.stats import shapiro

    results = []
    for index, places in tested.items():
        if len(places) < 3:
            continue
        for column, values in zip(columns, rows.points[places].T[columns], strict=True):
            checkpoint()
            spread = np.ptp(values)
            if spread:
                results.append((float(shapiro((values - values[0]) / spread).pvalue), column, index))
            elif len(places) >= 10:  # fewer could be equal by rounding
                results.append((0.0, column, index))
    if not results:
        return []
    p_value, column, index = min(results)
    return [Normality("variable", len(results) * p_value, (column,), index)]


def _distances(problem: Problem, rows: Rows, tested: dict[int, Integers]) -> list[Normality]:
    """The tests of the largest distance and of them all, if there are rows enough for them to vary."""
    from scipy.stats import cramervonmises

    assert problem.sizes is not None
    if problem.population.singular:
        return []
    distances, pooled = own_distances(problem, rows.points, rows.codes)
    dimensions = len(problem.population.used)
    sizes = problem.sizes
    freedoms = np.full(len(sizes), (sizes - 1).sum()) if pooled else sizes - 1
    largest = np.zeros(len(sizes))
    np.maximum.at(largest, rows.codes, distances)
    farthest = []
    chances = []
    for index, places in tested.items():
        if sizes[index] < 3 or freedoms[index] < dimensions + 2:
            continue
        shape = dimensions / 2, (freedoms[index] - dimensions) / 2
        scale = sizes[index] / ((sizes[index] - 1) * freedoms[index])
        farthest.append((float(betaincc(*shape, min(scale * largest[index], 1))), index))
        chances.append(betainc(*shape, np.clip(scale * distances[places], 0, 1)))
    if not farthest:
        return []
    chance, index = min(farthest)
    return [
        Normality("outlier", chance * sum(sizes[other] for _, other in farthest), class_index=index),
        Normality("distances", float(cramervonmises(np.concatenate(chances), "uniform").pvalue)),
    ]
