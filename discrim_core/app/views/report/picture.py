"""The picture beside the verdict: the regions of the rule that it is about, in one or two dimensions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.sample import Sample
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note
from discrim_core.app.views.report.reported import fit_of, handed_over
from discrim_core.app.views.report.verdict import is_overfitted
from discrim_core.app.views.report.wording import Report, rule_in_words
from discrim_core.app.views.shared.dots import drawn_numbers, row_dots
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem, weighted_like
from discrim_core.model.variables import Variables
from discrim_core.plot.area import widened
from discrim_core.plot.figure import Figure
from discrim_core.plot.flat import draw_flat
from discrim_core.plot.line import rug
from discrim_core.plot.picture import Picture, default_window
from discrim_core.rivals.fitting import fit_rival
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import variable_table

_NAMED_IN_THE_PLOT = 3  # classes; more may have no room for their names there
_AROUND_ROWS = 0.03  # of their extent


@dataclass(frozen=True, eq=False)
class Sketch:
    """The axes, which are `columns` or else Fisher's first discriminants, and the rule refitted on them."""

    columns: tuple[int, ...]
    matrix: Floats
    offset: Floats
    problem: Problem
    rule: Classifier | None
    options: dict[str, Any]


def _axes(report: Report) -> tuple[int, ...]:
    """The other pages' axes as far as the rule uses them, and then the strongest. None for discriminants."""
    used = report.columns
    source = report.scenario.source
    if len(used) <= 2:
        return used
    if source and source.projected and len(used) == len(report.variables):
        return ()
    shown = [
        column for name in report.scenario.axis_names for column in used if report.variables[column] == name
    ]
    if len(shown) < 2:
        strength = np.nan_to_num(variable_table(report.study.truth).f)
        shown += sorted(set(used) - set(shown), key=lambda column: -strength[column])
    return tuple(shown[:2])


def _refitted(
    name: str, k: int | None, basis: Problem, sample: Sample, matrix: Floats, offset: Floats
) -> Classifier:
    return fit_rival(name, basis, sample.rows.points @ matrix + offset, sample.rows.codes, k=k)


def sketch_of(report: Report) -> Sketch:
    study = report.study
    truth = study.truth
    columns = _axes(report)
    if columns:
        matrix = np.eye(len(report.variables))[:, columns]
        offset = np.zeros(len(columns))
        names = tuple(report.variables[column] for column in columns)
    else:
        matrix = truth.population.discriminants.directions[:, :2]
        offset = -truth.population.centre @ matrix
        names = ("Discriminant 1", "Discriminant 2")[: matrix.shape[1]]
    covariances = matrix.T @ truth.covariances @ matrix
    classes = Problem(
        truth.means @ matrix + offset,
        (covariances + covariances.swapaxes(1, 2)) / 2,
        classes=truth.classes,
        sizes=truth.sizes,
        variables=Variables(len(names), names),
    )
    rule: Classifier | None = None
    subject = handed_over(study, report.summary)
    options: dict[str, Any] = {}
    if subject and (fit := fit_of(study, report.summary, subject)).columns:
        options = dict(fit.options)
        if "rank" in options:
            options["rank"] = min(options["rank"], len(names))
        basis = weighted_like(classes, study.basis)
        if subject in RIVALS and not isinstance(study.sample, Missing):
            rule = study.effort.now(_refitted, subject, options.get("k"), basis, study.sample, matrix, offset)
        else:
            rule = basis.rule(subject, **options)
    return Sketch(columns, matrix, offset, weighted_like(classes, truth), rule, options)


def _draw(frame: Frame, report: Report, sketch: Sketch, figure: Figure) -> Child:
    sample = report.study.sample
    window = default_window(sketch.problem)
    rows = None
    if not isinstance(sample, Missing):
        rows = Rows(sample.drawn.points @ sketch.matrix + sketch.offset, sample.drawn.codes)
        extent = widened(np.column_stack([rows.points.min(axis=0), rows.points.max(axis=0)]), _AROUND_ROWS)
        window = np.column_stack([np.minimum(window, extent)[:, 0], np.maximum(window, extent)[:, 1]])
    names = sketch.problem.population.variables.names or ()
    colours = report.study.colours
    layers = ("points",) if rows else ("ellipses",)
    picture = Picture(
        sketch.problem, sketch.rule, window, names, colours, layers, rows, margin=0, equal_scales=False
    )
    panel = draw_flat(figure, picture)
    if rows is None or isinstance(sample, Missing):
        return None
    places = rug(panel, rows, len(colours)) if len(names) == 1 else rows.points
    return row_dots(frame, "reported", panel.area.to_pixels(places), drawn_numbers(sample))


def _caption(report: Report, sketch: Sketch) -> Child:
    if sketch.rule is None:
        return "The classes, with no rule."
    rule = rule_in_words(sketch.rule.name)
    used = len(report.columns)
    if len(sketch.columns) == used:
        return f"The regions of {rule}."
    if sketch.columns:
        return (
            "A ",
            term("refit"),
            f" of {rule} on two of its {used} variables. The verdict is on all {used}.",
        )
    return "A ", term("projection"), f" onto Fisher's discriminants, with {rule} refitted there."


def regions(frame: Frame, report: Report) -> Node:
    try:
        sketch = sketch_of(report)
    except InputError as reason:
        return h("div.regions", note(f"There is no picture. {reason}"))
    title = f"{kind_of(sketch.rule.name).title} decision regions" if sketch.rule else "The classes"
    label = f"{title} over {', '.join(sketch.problem.population.variables.names or ())}"
    plot = frame.plot("reported", label, lambda figure: _draw(frame, report, sketch, figure))
    # An export adds a legend of its own.
    key = (
        not frame.exporting
        and len(report.scenario.classes) > _NAMED_IN_THE_PLOT
        and h("p.key", class_names(frame))
    )
    flatters = report.findings is not None and is_overfitted(report)  # a saved model shows no rows
    caution = flatters and " It is fitted to the rows that it shows, so it flatters the rule."
    return h("div.regions", plot, key, h("p.note.caption", _caption(report, sketch), caution))
