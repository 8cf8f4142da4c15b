"""The report's checks of the assumptions: equal covariances, and normal classes."""

from dataclasses import dataclass

import numpy as np

from discrim_core.app.study.absent import Pending
from discrim_core.app.study.sample import Simulated, Tabled
from discrim_core.app.study.study import unweighted
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number, p_value
from discrim_core.app.ui.parts import note, readings, section
from discrim_core.app.views.report.reported import on_columns
from discrim_core.app.views.report.wording import Report, p_equals
from discrim_core.app.views.shared.dots import row_dots
from discrim_core.base.arrays import Integers
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Figure, Panel
from discrim_core.samples.diagnostics import Quantiles, box_m, distance_quantiles
from discrim_core.samples.normality import Normality, check_normality
from discrim_core.samples.rows import Rows

_BOX_LEVEL = 0.001  # the customary level, since the test is so easily set off


@dataclass(frozen=True, eq=False)
class _Shapes:
    normality: Normality
    quantiles: Quantiles | None
    numbers: Integers  # the row behind each plotted point


def _shapes(problem: Problem, sample: Simulated | Tabled, columns: tuple[int, ...]) -> _Shapes:
    rows = sample.rows
    if len(columns) < rows.points.shape[1]:
        rows = Rows(rows.points[:, columns], rows.codes)
    normality = check_normality(problem, rows)
    if problem.population.singular:
        return _Shapes(normality, None, np.zeros(0, int))
    quantiles = distance_quantiles(problem, rows.points, rows.codes)
    return _Shapes(normality, quantiles, sample.numbers[quantiles.places])


def _covariances(report: Report, problem: Problem) -> Node:
    found = report.study.effort.now(box_m, problem)
    if found is None:
        reason = "Box's M can't be computed, because a class's covariance matrix is singular."
        return section("Equal covariances", h("p", reason))
    statistic, test = found
    evidence = f"Box's M, {p_equals(test.p_value)}"
    reading = f"There is no evidence that the covariances differ ({evidence}), which suits LDA."
    if test.p_value < _BOX_LEVEL:
        reading = f"The classes' covariances differ ({evidence}), so QDA has something to work with."
    elif test.p_value < 0.05:
        reading = (
            f"The covariances may differ ({evidence}): that passes 5%, "
            f"but not the {_BOX_LEVEL:.1%} level customary for this test."
        )
    numbers = readings(
        (term("Box's M"), number(statistic, 7)),
        (f"χ², {number(test.freedom[0])} degrees of freedom", number(test.statistic, 7)),
        ("p", p_value(test.p_value)),
    )
    caution = note("The test is also set off by classes that aren't normal, and by large samples.")
    return section("Equal covariances", h("p", reading), numbers, caution)


def _reading(problem: Problem, normality: Normality) -> str:
    if normality.cause == "untestable":
        return "The classes have too few rows to judge whether they are normal."
    evidence = f"adjusted {p_equals(normality.p_value)}"
    if normality.passes:
        return f"There is no evidence that the classes aren't normal ({evidence})."
    names = problem.population.variables.names or ()
    quoted = [f"“{names[column]}”" for column in normality.columns]
    variables = listed(quoted) if quoted else ""
    where = "" if normality.class_index is None else f"“{problem.classes[normality.class_index]}”"
    causes = {
        "binary": f"{variables} {'has' if len(normality.columns) == 1 else 'have'} only two values",
        "variable": f"within {where}, {variables} has another shape ({evidence})",
        "outlier": f"a row lies too far from the rest of {where} ({evidence})",
        "distances": f"the rows' distances from their means are spread otherwise ({evidence})",
    }
    return (
        f"The classes aren't quite normal: {causes[normality.cause]}. The counted errors don't assume that "
        "they are, but the plug-in error and the posteriors do."
    )


def _draw(frame: Frame, figure: Figure, quantiles: Quantiles, numbers: Integers) -> Child:
    right = 1.05 * quantiles.expected.max()
    top = max(1.05 * quantiles.observed.max(), right)
    panel = Panel(figure, [(0, right), (0, top)], ("χ² quantile", "Squared distance to the class mean"))
    points = np.column_stack([quantiles.expected, quantiles.observed])
    panel.lines([[(0, 0), (right, right)]], figure.look.muted, 1.5, "lda")
    panel.marks(points, figure.look.accent, 5)
    return row_dots(frame, "quantiles", panel.area.to_pixels(points), numbers)


def _normality(frame: Frame, report: Report, problem: Problem) -> Child:
    sample = report.study.sample
    if not isinstance(sample, Simulated | Tabled):
        return None
    found = report.study.effort.later(_shapes, problem, sample, report.columns)
    if isinstance(found, Pending):
        return h("section", note("Checking…"), stale=True, key="normality")
    plot: Child = None
    if quantiles := found.quantiles:
        label = "Chi-square Q–Q plot of the squared distances"
        metric = "the pooled covariance" if quantiles.pooled else "each class's own covariance"
        plot = (
            frame.plot("quantiles", label, lambda figure: _draw(frame, figure, quantiles, found.numbers)),
            note(f"Distances use {metric}. Normal classes lie near the line."),
        )
    reading = h("p", _reading(problem, found.normality), data_testid="normality")
    return section("Normal classes", reading, plot, key="normality")


def checks(frame: Frame, report: Report) -> Node:
    problem = unweighted(on_columns(report.study.truth, report.columns))
    return h("div.cards", _covariances(report, problem), _normality(frame, report, problem))
