"""The topic "No priors", and the stages of two classes that lessons borrow."""

import numpy as np

from discrim_core.app.ui.actions import assign_number
from discrim_core.app.ui.controls import field, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import dash_sample
from discrim_core.app.views.shared.handles import area_of, knob
from discrim_core.app.views.shared.key import key
from discrim_core.app.views.shared.picture import picture
from discrim_core.app.views.shared.rival_words import called
from discrim_core.app.views.shared.stages import board, stage, stats
from discrim_core.app.views.tradeoffs import charts, controls
from discrim_core.app.views.tradeoffs.bounds import equation_and_bounds
from discrim_core.app.views.tradeoffs.results import pair_caption
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.plot.figure import Figure


def _about(frame: Frame, pair: Pair, invitation: str) -> Node:
    return pair_caption(frame, pair, f"Classified by {called(pair.rule.name)}'s score. ", invitation)


def _scores(pair: Pair, figure: Figure) -> Node:
    panel = charts.draw_scores(figure, pair)
    place = (float(np.clip(pair.threshold, -1e6, 1e6)), 0.92 * panel.area.y[1])
    return knob(panel, place, "Threshold ln k", {"op": "drag_threshold", "area": area_of(panel)})


def threshold_stage(frame: Frame, pair: Pair) -> Node:
    """The score's two distributions, as a lesson shows them."""
    truth = pair.study.truth
    first, second = truth.classes
    numbers = stats(
        frame,
        (f"P(decide {second} | {first})", "first-error", pair.written(pair.errors[0])),
        (f"P(decide {first} | {second})", "second-error", pair.written(pair.errors[1])),
        ("Expected cost", "pair-cost", pair.written_cost(pair.cost_under(truth.priors[0]))),
        ("Area under ROC", "auc", pair.written_area),
    )
    plots = board(
        frame,
        picture(frame, pair.study, alone=False),
        frame.plot("scores", "The score's distribution in each class", lambda figure: _scores(pair, figure)),
    )
    return stage(
        numbers,
        plots,
        key(frame),
        _about(frame, pair, "Drag the threshold. The shaded tails are the two errors."),
    )


def _costs(pair: Pair, supposed: float, figure: Figure) -> Node:
    panel = charts.draw_costs(figure, pair, supposed)
    drag = {"op": "slide", "setting": "true_prior", "area": area_of(panel)}
    return knob(panel, (supposed, pair.cost_under(supposed)), "True prior", drag)


def _costs_key(frame: Frame, pair: Pair) -> Node:
    look = frame.look
    # On screen the slider has the number, and here it could change the key's height in mid-drag.
    value = f": {number(frame.scenario.classroom.true_prior, 3)}" if frame.exporting else ""
    return h(
        "p.key.small",
        h("span", dash_sample("lda"), "The fixed rule"),
        h("span", dash_sample("fisher", look.muted), f"Supposed prior{value}"),
        pair.bayes_score is not None
        and h("span", dash_sample("qda", look.accent), "Bayes rule for each prior"),
        data_plot="costs",
    )


def priors_stage(frame: Frame, pair: Pair) -> Node:
    supposed = frame.scenario.classroom.true_prior
    numbers = stats(
        frame,
        ("The fixed rule's cost", "fixed-cost", pair.written_cost(pair.cost_under(supposed))),
        ("The Bayes rule's cost", "bayes-cost", pair.written_bayes_cost(supposed)),
        ("The fixed rule at worst", "worst-cost", pair.written_cost(pair.class_risks.max())),
    )
    plots = board(
        frame,
        picture(frame, pair.study, alone=False),
        frame.plot("costs", "Expected cost against the prior", lambda figure: _costs(pair, supposed, figure)),
        _costs_key(frame, pair),
    )
    explanation = "A fixed rule's cost is a straight line in the true prior."
    if pair.rule.name != "neighbours":  # whose few scores seldom allow that
        explanation += " The minimax rule's is level."
    return stage(numbers, plots, key(frame), _about(frame, pair, explanation))


def topic(frame: Frame, pair: Pair) -> tuple[Node, Child]:
    """The stage and the controls. Without priors there is no posterior, so the cut-off is ln k."""
    supposing = slider(
        f"Prior of {pair.study.truth.classes[0]}",
        "True prior of the first class",
        frame.scenario.classroom.true_prior,
        (0, 1),
        assign_number("classroom", "true_prior"),
    )
    return priors_stage(frame, pair), (
        controls.stand_in(pair),
        field("true prior", supposing),
        h("div.field", controls.threshold_slider(pair), controls.pair_note(frame)),
        controls.cost_controls(frame),
        controls.criteria(frame, pair, opened=True),
        equation_and_bounds(frame, pair),
    )
