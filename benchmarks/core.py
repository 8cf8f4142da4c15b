"""The Python interface. Each timing builds its problem afresh from inputs that it hasn't seen."""

import warnings
from functools import partial

import gx2
import matplotlib
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

from benchmarks.common import (
    HEAD,
    compared,
    duration,
    random_classes,
    random_costs,
    random_rows,
    seconds,
    verdict,
)
from discrim_core import Problem, leave_one_out
from discrim_core.app.state.presets import opening
from discrim_core.app.study.study import Study
from discrim_core.app.views.sampling.run import Design, Results, one_repeat
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.plane import draw_boundaries, draw_regions, trace_outlines
from discrim_core.plot.style import Look
from discrim_core.samples.simulate import simulate

matplotlib.use("agg")
_PIXELS = 700


def totals(ours, theirs, cases):
    """The mean times, turn and turn about. The first case only warms both up."""
    times = [(seconds(ours, *case), seconds(theirs, *case)) for case in cases]
    return np.mean(times[1:], axis=0)


def confusion(means, covariances, priors, costs=None, tolerance=None):
    problem = Problem(means, covariances, priors, costs)
    risk = problem.risk(problem.rule("qda"), tolerance)
    assert tolerance is None or risk.tolerance <= tolerance
    return risk.confusion


def by_gx2(means, covariances, priors):
    with warnings.catch_warnings(action="ignore"):
        classes = (means[0], covariances[0], means[1], covariances[1])
        weights = {"p0": priors[0], "p1": priors[1]}
        return gx2.norm_err(*classes, gx2.norm_class_opt_bd(*classes, **weights), **weights)


def fitted_to_the_truth(means, covariances, priors):
    """scikit-learn's QDA, from a few points whose moments are the classes' own."""
    p = means.shape[1]
    star = np.sqrt(p) * np.vstack([np.eye(p), -np.eye(p)])
    X = np.vstack([mean + star @ np.linalg.cholesky(c).T for mean, c in zip(means, covariances, strict=True)])
    return QuadraticDiscriminantAnalysis(priors=priors).fit(X, np.repeat(np.arange(len(means)), 2 * p))


def by_simulation(random, means, covariances, priors, costs=None):
    model = fitted_to_the_truth(means, covariances, priors)
    rows = []
    for mean, covariance in zip(means, covariances, strict=True):
        X = random.multivariate_normal(mean, covariance, 1_000_000 // len(means), method="cholesky")
        decided = model.predict(X) if costs is None else (model.predict_proba(X) @ costs).argmin(axis=1)
        rows.append(np.bincount(decided, minlength=len(means)) / len(X))
    return np.array(rows)


def risks(random):
    pairs = [random_classes(random, 2, 2 + n % 2) for n in range(61)]
    yield compared("Two-class error, 2-D and 3-D", "`gx2.norm_err`", *totals(confusion, by_gx2, pairs), 10)
    for dimensions, general, target in [(2, False, 50), (2, True, 10), (3, False, 16), (3, True, 2)]:
        cases = [
            (*random_classes(random, 3, dimensions), random_costs(random, 3) if general else None)
            for _ in range(31)
        ]
        assert np.abs(confusion(*cases[0]) - by_simulation(random, *cases[0])).max() < 0.006
        work = f"Three-class confusion matrix, {dimensions}-D"
        if general:
            work += ", general costs"
        times = totals(confusion, partial(by_simulation, random), cases)
        yield compared(work, "1,000,000 points through scikit-learn", *times, target)


def crowded_risks(random):
    for count, tolerance, most in [(12, 1e-3, 1), (12, 1e-4, 5), (30, 2e-3, 2)]:
        cases = [(*random_classes(random, count, 3), random_costs(random, count)) for _ in range(5)]
        ours, theirs = totals(partial(confusion, tolerance=tolerance), partial(by_simulation, random), cases)
        work = f"{count}-class confusion matrix, 3-D, general costs, to {tolerance:.0e}".replace("e-0", "e-")
        ratio = [f"{ours / theirs:.2f}× the time", verdict(f"at most {most}×", ours <= most * theirs)]
        yield [work, "1,000,000 points through scikit-learn", duration(ours), duration(theirs), *ratio]


def fits(random):
    solvers = {
        "lda": [LinearDiscriminantAnalysis(solver=solver) for solver in ("svd", "lsqr", "eigen")],
        "qda": [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")],
    }

    def ours(name, X, y):
        return Problem.fit(X, y).rule(name).posterior(X)

    def theirs(model, X, y):
        return model.fit(X, y).predict_proba(X)

    def typical(work, tables):
        return np.median([seconds(work, *table) for table in tables])

    for rows, dimensions, target in [(1_000_000, 3, 6), (100_000, 40, 2)]:
        tables = [random_rows(random, rows, 3, dimensions) for _ in range(7)]
        for name, models in solvers.items():
            fitting = typical(partial(ours, name), tables)
            size = f"{name.upper()}, {rows:,} × {dimensions}"
            fastest = min(typical(partial(theirs, model), tables) for model in models)
            yield compared(
                f"Fit and posteriors, {size}", "scikit-learn's fastest solver", fitting, fastest, target
            )
            held = typical(partial(leave_one_out, rule=name), tables)
            ratio = [f"{held / fitting:.1f}× the time", verdict("at most 4×", held <= 4 * fitting)]
            yield [
                f"Leave-one-out, {size}",
                "our fit and posteriors",
                duration(held),
                duration(fitting),
                *ratio,
            ]


def regions(random):
    from matplotlib import pyplot

    def ours(means, covariances, priors):
        panel = Panel(Figure(_PIXELS, _PIXELS, Look()), [(-6, 6), (-6, 6)], ("x", "y"))
        rule = Problem(means, covariances, priors).rule("qda")
        shapes = trace_outlines(panel, rule)
        draw_regions(panel, rule, shapes, [0, 1, 2])
        draw_boundaries(panel, rule, shapes)

    def theirs(*classes):
        corners = np.array([(-5, -5), (5, 5)])
        model = fitted_to_the_truth(*classes)
        DecisionBoundaryDisplay.from_estimator(
            model, corners, grid_resolution=_PIXELS, response_method="predict", ax=axes
        )

    _, axes = pyplot.subplots()
    times = totals(ours, theirs, [random_classes(random, 3, 2) for _ in range(11)])
    yield compared("Regions for one picture", "`DecisionBoundaryDisplay`, a point a pixel", *times, 10)


def sampling(random):
    def ours(scenario):
        design = Design.of(Study(scenario))
        repeats = [one_repeat(design, index) for index in range(scenario.classroom.repeats)]
        return Results(design, repeats).costs

    def theirs(scenario):
        truth = scenario.problem
        sizes = Design.of(Study(scenario)).sizes
        equal = np.full(3, 1 / 3)
        test = simulate(truth, np.round(100_000 * truth.priors).astype(int).tolist(), 0)
        for repeat in range(scenario.classroom.repeats):
            for size in sizes:
                X, y = simulate(truth, [size] * 3, repeat)
                models = [LinearDiscriminantAnalysis(priors=priors) for priors in (truth.priors, equal)]
                for model in [*models, QuadraticDiscriminantAnalysis(priors=truth.priors)]:
                    model.fit(X, y).score(*test)

    scenario = opening().changed({"seed": int(random.integers(10**6))})
    times = seconds(ours, scenario), seconds(theirs, scenario)
    yield compared("The Sampling page's default run", "scikit-learn, 100,000 test points a fit", *times, 5)


def run(random):
    return [HEAD, *risks(random), *crowded_risks(random), *fits(random), *regions(random), *sampling(random)]
