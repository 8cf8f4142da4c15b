"""Tuning and selecting variables, beside scikit-learn's searches. Each timing has a table of its own."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from benchmarks.common import HEAD, compared, random_rows
from benchmarks.core import totals
from discrim_core import DiscriminantClassifier, Problem
from discrim_core.model.fitting import fit_rows
from discrim_core.samples.folds import make_folds
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import select_stepwise
from discrim_core.samples.training import Training
from discrim_core.samples.tuning import tune

GRID = {"blend": np.linspace(0, 1, 10).tolist(), "shrink": np.linspace(0, 1, 10).tolist()}
FOLDS = 5


def tuning(random, rows, dimensions):
    """scikit-learn has no rule with both λ and γ, so its search refits ours, on the same folds."""

    def ours(X, y):
        problem, points, codes = fit_rows(X, y, np.ones(3))
        curve = tune(Training(problem, Rows(points, codes)), GRID, make_folds(codes, FOLDS))
        problem.rule("regularised", **curve.best)
        return curve.errors.ravel()

    def theirs(X, y):
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
        search = GridSearchCV(DiscriminantClassifier("regularised", np.ones(3)), GRID, cv=folds).fit(X, y)
        return 1 - search.cv_results_["mean_test_score"]

    tables = [random_rows(random, rows, 3, dimensions) for _ in range(4)]
    assert np.allclose(ours(*tables[0]), theirs(*tables[0]))
    work = f"Tuning λ and γ, 10 × 10 grid, {FOLDS} folds, {rows:,} × {dimensions}"
    return compared(work, "`GridSearchCV`", *totals(ours, theirs, tables), 20)


def stepwise(random, rows, dimensions):
    """The peer goes forward to as many variables, by cross-validated accuracy where ours goes by Wilks' Λ."""

    def ours(X, y, _count=None):
        return select_stepwise(Problem.fit(X, y)).columns

    def theirs(X, y, count):
        model = LinearDiscriminantAnalysis(solver="lsqr")
        SequentialFeatureSelector(model, n_features_to_select=count, cv=FOLDS).fit(X, y)

    cases = []
    while len(cases) < 4:
        X, y = random_rows(random, rows, 3, dimensions // 3)
        X = np.column_stack([X, random.normal(size=(rows, dimensions - X.shape[1]))])
        if 0 < (count := len(ours(X, y))) < dimensions:  # the peer can't select none, or all
            cases.append((X, y, count))
    work = f"Stepwise selection, {rows:,} × {dimensions}"
    return compared(work, "`SequentialFeatureSelector`", *totals(ours, theirs, cases), 20)


def run(random):
    sizes = [(150, 6), (3000, 30)]
    return [
        HEAD,
        *(tuning(random, *size) for size in [*sizes, (3000, 100)]),
        *(stepwise(random, *size) for size in sizes),
    ]
