"""`Problem.plot`: the app's picture as an ordinary Plotly figure."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.matching import decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables, encode_labels
from discrim_core.plot.area import widened
from discrim_core.plot.emitters import Spec
from discrim_core.plot.figure import Figure
from discrim_core.plot.flat import draw_flat
from discrim_core.plot.hover import Hover
from discrim_core.plot.legend import with_legend
from discrim_core.plot.picture import UNLABELLED, Picture, default_window
from discrim_core.plot.space import build_space, draw_space
from discrim_core.plot.style import Look, fade
from discrim_core.plot.title import cost_notes, headline
from discrim_core.rivals.foreign import as_classifier
from discrim_core.samples.rows import Rows
from discrim_core.samples.selection import draw_rows, share_out

MOST_DRAWN = 2000  # rows; more would hide the regions, and slow the browser
_USUAL_SIZE = (640, 440)  # pixels, of what a notebook leaves for the axes
_MARGIN = 2.0  # of the window, drawn beyond each side for wide containers and for zooming out
_AROUND_ROWS = 0.03  # of their extent, so that no marker is cut by an axis


def figure_of(problem: Problem, rule: Any = "qda", X: Any = None, y: Any = None) -> go.Figure:
    """Draw a rule's regions over the classes of a problem with one, two or three variables.

    Parameters
    ----------
    problem : Problem
        The true classes, under which the title's misclassification probability is found.
    rule : str, Rule or any fitted object with `predict`
        Its classes and variables are matched as in `Problem.risk`.
    X : array-like or DataFrame of shape (n, p), optional
        Rows to draw. A DataFrame is matched by column name where the variables have names.
    y : array-like of shape (n,), optional
        Their labels, each one of `problem.classes`. Without them the rows are grey.

    Raises
    ------
    InputError
        If there are too many variables, or the rule, X or y doesn't fit the problem.
    """
    dimensions = problem.means.shape[1]
    if dimensions > 3:
        raise InputError(
            f"A plot shows one, two or three variables, and this problem has {dimensions}. Choose up to "
            "three, make a problem of those, as with Problem.fit(X[columns], y), and plot that."
        )
    rule = problem.rule(rule) if isinstance(rule, str) else as_classifier(rule, problem)
    risk = problem.risk(rule)
    picture = _picture(problem, rule)

    notes = cost_notes(problem, rule, risk)
    row_names: list[str] = []
    if (rows := _read_rows(picture.problem, X, y)) is not None:
        chosen = _subsample(rows.codes)
        picture = replace(picture, rows=rows.take(chosen), window=_taking_in(picture.window, rows.points))
        row_names = _row_names(X, chosen)
        if len(chosen) < len(rows.codes):
            notes.append(f"A random subsample is drawn: {len(chosen):,} of {len(rows.codes):,} rows")

    figure = _draw(picture)
    hover = Hover(picture, row_names, figure.look)
    traces = [trace | hover.of(trace) for trace in figure.spec()["data"] if np.isfinite(trace["x"]).any()]
    layout = _layout(figure, headline(problem, rule, risk), notes)
    return go.Figure(with_legend(traces, picture, figure.look), layout)


def _picture(problem: Problem, rule: Classifier) -> Picture:
    """With the classes in the rule's order, which settles its ties, and the variables in the problem's."""
    variables = problem.population.variables
    order = decision_columns(problem.population, rule)[: len(problem.classes)]
    classes = [problem.classes[index] for index in order]
    truth = Problem(
        problem.means[order],
        problem.covariances[order],
        problem.priors[order],
        classes=classes,
        sizes=None if problem.sizes is None else problem.sizes[order],
        variables=variables,
        clusters=problem.clusters.of_classes(order),
    )
    return Picture(
        truth,
        replace(on_true_variables(problem.population, rule), classes=classes),
        default_window(problem),
        _axis_names(variables),
        colours=order,
        layers=("points", "ellipses", "mistakes"),
        margin=_MARGIN,
        equal_scales=problem.sizes is None,
    )


def _axis_names(variables: Variables) -> tuple[str, ...]:
    if variables.names is not None:
        return tuple(map(str, variables.names))
    return ("x",) if variables.count == 1 else ("x₁", "x₂", "x₃")[: variables.count]


def _read_rows(problem: Problem, X: Any, y: Any) -> Rows | None:
    if X is None:
        if y is not None:
            raise InputError("y was given without X. Give the rows that it labels as X, or leave y out.")
        return None
    points = problem.population.variables.matrix(X)
    if y is None:
        return Rows(points, np.full(len(points), UNLABELLED))
    codes, labels = encode_labels(y, len(points))
    places = {label: index for index, label in enumerate(problem.classes)}
    for code, label in enumerate(labels):
        if label not in places:
            raise InputError(
                f"Row {np.argmax(codes == code) + 1} of y has the label {label!r}, which is not a class of "
                f"this problem. Its classes are {', '.join(map(repr, problem.classes))}."
            )
    return Rows(points, np.array([places[label] for label in labels], dtype=int)[codes])


def _subsample(codes: Integers) -> Integers:
    """Which rows to draw: the same ones every time, with enough of a rare class to see it."""
    if len(codes) <= MOST_DRAWN:
        return np.arange(len(codes))
    _, groups, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    return draw_rows(groups, share_out(sizes, MOST_DRAWN), seed=0)


def _row_names(X: Any, chosen: Integers) -> list[str]:
    """Rows count from 1, as in refusals. A table's own index is what finds a row again, so it is added."""
    names = [f"Row {row + 1}" for row in chosen.tolist()]
    if not hasattr(X, "columns") or not hasattr(X, "index"):
        return names
    return [f"{name} (index {label})" for name, label in zip(names, X.index[chosen], strict=True)]


def _taking_in(window: Floats, points: Floats) -> Floats:
    if not len(points):
        return window
    extent = np.column_stack([points.min(axis=0), points.max(axis=0)])
    ends = np.hstack([window, widened(extent, _AROUND_ROWS)])
    return np.column_stack([ends.min(axis=1), ends.max(axis=1)])


def _draw(picture: Picture) -> Figure:
    figure = Figure(*_USUAL_SIZE, Look(), standalone=True)
    if len(picture.axis_names) < 3:
        panel = draw_flat(figure, picture)
        for axis in (panel.x_axis, panel.y_axis):
            low, high = axis["range"]
            axis["automargin"] = True
            # Otherwise Autoscale would take in the whole margin.
            axis["autorangeoptions"] = {"minallowed": low, "maxallowed": high}
    else:
        assert picture.rule is not None
        draw_space(figure, picture, build_space(picture.rule, picture.window, fine=True))
    return figure


def _layout(figure: Figure, title: str, notes: list[str]) -> Spec:
    look = figure.look
    small = [f'<span style="font-size:13px;color:{look.muted}">{note}</span>' for note in notes]
    # The title starts under the toolbar. Plotly hangs one line by its top, but several by the first baseline.
    above_title = 39 if notes else 28
    around = {"l": 56, "r": 16, "b": 52} if figure.panels else {"l": 8, "r": 8, "b": 8}
    return figure.layout | {
        "template": "none",
        "paper_bgcolor": look.paper,
        "plot_bgcolor": look.paper,
        "margin": {"t": 54 + 20 * len(notes), **around},
        "title": {
            "text": "<br>".join([title, *small]),
            "font": {"size": 15, "color": look.ink},
            "x": 0,
            "xanchor": "left",
            "y": 1,
            "yanchor": "top",
            "pad": {"l": 12, "t": above_title},
        },
        "showlegend": True,
        "legend": {"font": {"color": look.ink}, "tracegroupgap": 0},
        "modebar": {"remove": ["sendChartToCloud"]},  # one click would upload the user's rows
        "hovermode": "closest",
        "hoverdistance": 8,
        "hoverlabel": {
            "bgcolor": look.paper,
            "bordercolor": fade(look.muted, 0.6),
            "font": {"color": look.ink},
        },
    }
