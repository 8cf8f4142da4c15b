"""The topic "Cut-off", which reads a pair's rule as a diagnostic test."""

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import dash_sample
from discrim_core.app.views.shared.handles import area_of, knob
from discrim_core.app.views.shared.key import key
from discrim_core.app.views.shared.picture import picture
from discrim_core.app.views.shared.rival_words import called
from discrim_core.app.views.shared.stages import board, stage
from discrim_core.app.views.tradeoffs import controls
from discrim_core.app.views.tradeoffs.bounds import equation_and_bounds
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.diagnostic_charts import draw_errors, draw_roc, error_names
from discrim_core.app.views.tradeoffs.full_model import full_model
from discrim_core.app.views.tradeoffs.results import counts, pair_caption, rates
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.plot.figure import Figure

_KNOB_HEIGHT = 0.85


def _errors(test: Diagnostic, figure: Figure) -> Node:
    panel, now = draw_errors(figure, test)
    label, op = (
        ("Cut-off on the chart", "drag_cutoff") if test.by_posterior else ("Threshold ln k", "drag_threshold")
    )
    return knob(panel, (now, _KNOB_HEIGHT), label, {"op": op, "area": area_of(panel)})


def _errors_key(frame: Frame, test: Diagnostic) -> Node:
    """For a download, which has no counts beside the chart to say whose error each is."""
    classes = test.study.truth.classes
    curves = zip(error_names(test), test.study.colours, classes, classes[::-1], strict=True)
    entries = (
        h("span", dash_sample("qda", frame.look.colour(index)), f"{name}: P(decide {other} | {truth})")
        for name, index, truth, other in curves
    )
    return h("p.key", entries, data_plot="errors")


def _decision(test: Diagnostic) -> str:
    """The rule in one sentence. A posterior that rounds to 0 or 1 would describe another rule."""
    pair = test.pair
    if test.by_posterior and number(test.cutoff, 4) not in ("0", "1"):
        condition = f"its posterior passes {number(test.cutoff, 4)}"
    else:
        condition = f"ln f₁ / f₂ {'<' if test.positive else '≥'} {number(pair.threshold, 4)}"
    return f"{called(pair.rule.name, opening=True)} decides {test.positive_name} where {condition}. "


def topic(frame: Frame, pair: Pair) -> tuple[Node, Child]:
    """The stage and the controls."""
    test = Diagnostic(pair)
    plots = board(
        frame,
        picture(frame, pair.study, alone=False),
        frame.plot("errors", "Both errors against the cut-off", lambda figure: _errors(test, figure)),
        frame.exporting and _errors_key(frame, test),
        frame.plot("roc", "ROC curves of the rules", lambda figure: draw_roc(figure, test)),
    )
    words = pair_caption(frame, pair, _decision(test), "Drag the cut-off.")
    shown = stage(rates(frame, test), plots, key(frame), words)
    return shown, (
        controls.stand_in(pair),
        controls.positive_picker(frame),
        controls.cutoff_controls(frame, test),
        full_model(frame, test),
        counts(frame, test),
        not frame.exporting and controls.cost_controls(frame),  # an export lists all the costs
        controls.criteria(frame, pair),
        equation_and_bounds(frame, pair),
    )
