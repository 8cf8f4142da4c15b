"""Variables' tests and stepwise selection, against determinants and the textbook."""

import numpy as np
import pytest
from scipy import stats

from discrim_core import InputError, Problem
from discrim_core.samples.stepwise import Thresholds, narrowed, select_stepwise, variable_table
from tests.core.helpers import close, random_rows


def residuals(X, y):
    return X - np.array([X[y == label].mean(axis=0) for label in y])


def wilks(X, y, columns):
    within, total = residuals(X, y)[:, columns], (X - X.mean(axis=0))[:, columns]
    return np.linalg.det(within.T @ within) / np.linalg.det(total.T @ total)


def partial_f(X, y, column, others):
    classes = len(set(y))
    ratio = wilks(X, y, others) / wilks(X, y, [*others, column])
    return (ratio - 1) * (len(y) - classes - len(others)) / (classes - 1)


@pytest.mark.parametrize("units", [1, [1e-9, 1, 1e12, -3]])
def test_iris_enters_as_in_the_textbook(iris, units):
    steps = select_stepwise(Problem.fit(iris[0] * units, iris[1])).steps
    assert [(step.column, step.entered) for step in steps] == [(2, True), (1, True), (3, True), (0, True)]
    close([step.wilks for step in steps], [0.058628, 0.036884, 0.024976, 0.023439], 1e-6)
    close([step.f for step in steps], [1180.161, 43.035, 34.569, 4.721], 1e-3)


def test_a_variable_leaves_once_others_make_it_needless():
    random = np.random.RandomState(0)
    y = np.arange(200) % 2
    parts = random.normal(size=(200, 2)) + y[:, None]
    X = np.column_stack([parts.sum(axis=1) + 0.7 * random.normal(size=200), parts])
    found = select_stepwise(Problem.fit(X, y))
    assert found.columns == (1, 2)
    assert [step.entered for step in found.steps if step.column == 0] == [True, False]
    chosen = set()
    for step in found.steps:
        close(step.f, partial_f(X, y, step.column, sorted(chosen - {step.column})))
        chosen ^= {step.column}
        close(step.wilks, wilks(X, y, sorted(chosen)))


def test_copies_and_constants_never_enter():
    X, y = random_rows(0, [20, 20], 2)
    X = np.column_stack([X, X.sum(axis=1), np.ones(40)])
    assert len(select_stepwise(Problem.fit(X, y), Thresholds(0, 0)).columns) == 2


def test_selection_stops_while_the_rows_still_support_a_fit():
    problem = Problem.fit(*random_rows(1, [5, 5], 40))
    columns = select_stepwise(problem, Thresholds(0, 0)).columns
    assert 0 < len(columns) <= 8
    assert not narrowed(problem, columns).population.singular
    assert np.isnan(variable_table(problem).f_to_remove).all()


def test_each_variables_tests():
    X, y = random_rows(2, [9, 14, 11], 4)
    table = variable_table(Problem.fit(np.column_stack([X, np.full(len(y), 7)]), y))
    anova = stats.f_oneway(*(X[y == label] for label in "ABC"))
    close([table.f[:4], table.p_value[:4]], anova)
    close(table.tolerance[:4], 1 / np.linalg.inv(np.corrcoef(residuals(X, y).T)).diagonal())
    to_remove = [partial_f(X, y, j, [k for k in range(4) if k != j]) for j in range(4)]
    close([table.f_to_remove[:4], table.p_to_remove[:4]], [to_remove, stats.f.sf(to_remove, 2, 28)])
    assert np.isnan([table.f[4], table.tolerance[4], table.f_to_remove[4]]).all()


def test_thresholds_that_would_cycle_are_refused():
    with pytest.raises(InputError, match="F to remove"):
        Thresholds(2, 3)
