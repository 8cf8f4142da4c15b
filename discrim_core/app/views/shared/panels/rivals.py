"""The rivals' controls: which are on show, and k with its chart of errors."""

from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.analysis import MOST_NEIGHBOURS
from discrim_core.app.study.absent import Pending
from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import checkbox, field, ladder
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import dash_sample, note
from discrim_core.base.arrays import Floats
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Figure, Panel
from discrim_core.risk import Risk
from discrim_core.rivals.by_k import MOST_K, errors_by_k, leave_one_out_by_k, training_by_k
from discrim_core.rivals.neighbours import Neighbours

_NAMES = {"logistic": "Logistic regression", "neighbours": "Nearest neighbours"}
_TICKS = (1, 2, 5, 10, 20, 50, 100, 200)
# About evenly spaced on the chart's logarithmic axis, and mostly odd, so that two classes' votes can't tie.
_RUNGS = (1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 33, 43, 57, 75, 101, 141)
_TALLEST = 4  # times the least error
_LOWEST_TOP = 0.01  # for rows that are never misclassified


def rival_boxes(frame: Frame) -> Node:
    shown = frame.scenario.rule.rivals_shown
    boxes = (checkbox(text, name in shown, edit("show_rival", name=name)) for name, text in _NAMES.items())
    return h("div.row.rivals", boxes, role="group", aria_label="Rivals")


def _most_k(frame: Frame) -> int:
    """A larger k can be typed. The range then holds still until the slider is let go."""
    most = MOST_K if frame.steady.rule.k <= MOST_K else MOST_NEIGHBOURS
    return min(most, sum(frame.scenario.sizes))


def k_slider(frame: Frame) -> Node:
    title = term("nearest neighbours", "Neighbours k")
    most = _most_k(frame)
    rungs = [*(k for k in _RUNGS if k < most), most]
    return field("k", ladder(title, "Neighbours k", frame.scenario.rule.k, rungs, assign_number("rule", "k")))


@dataclass(frozen=True, eq=False)
class _Curves:
    """Errors for k = 1, 2, …"""

    training: Floats
    unseen: Floats  # on points that the rule wasn't fitted to
    margins: Floats


def _true_curves(truth: Problem, neighbours: Neighbours, most: int) -> _Curves:
    found = errors_by_k(truth, neighbours, most)
    return _Curves(
        np.array([outcome.error for outcome in found.training]),
        np.array([risk.error for risk in found.true]),
        np.array([risk.error_tolerance for risk in found.true]),
    )


def _held_out_curves(truth: Problem, neighbours: Neighbours, most: int) -> _Curves:
    """For a table. The plug-in error would choose the k that suits the fitted Gaussians, not the rows."""
    training = np.array([outcome.error for outcome in training_by_k(truth, neighbours, most)])
    held_out = np.array([outcome.error for outcome in leave_one_out_by_k(truth, neighbours, most)])
    return _Curves(training, held_out, np.zeros_like(held_out))


def _draw(figure: Figure, curves: _Curves, measure: str, k: int, bayes: float | None) -> None:
    look = figure.look
    colour = look.rule_colour("neighbours")
    x = np.log10(np.arange(1, len(curves.unseen) + 1))
    low = curves.unseen - curves.margins
    high = curves.unseen + curves.margins
    now = min(k, len(x)) - 1
    heights = np.maximum(high, curves.training)
    # Once k passes a class's size its error soars, which mustn't flatten the rest.
    top = 1.12 * max(min(heights.max(), _TALLEST * heights.min()), heights[0], heights[now], _LOWEST_TOP)
    panel = Panel(figure, [(-0.04, x[-1] + 0.08), (-0.04 * top, top)], ("k", "Error"))
    panel.x_axis |= {"tickvals": np.log10(_TICKS).tolist(), "ticktext": list(map(str, _TICKS))}
    panel.upright(x[now], look.muted, 1)
    if bayes is not None:
        panel.lines(
            [[(0, bayes), (x[-1], bayes)]], look.rule_colour("bayes"), 1.6, "bayes", name="Bayes error"
        )
    panel.fill([np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])], colour, 0.2)
    panel.lines([np.column_stack([x, curves.training])], look.ink, 1.6, "lda", name="training error")
    panel.lines([np.column_stack([x, curves.unseen])], colour, 2.4, name=f"{measure} error")
    panel.dots([(x[now], curves.training[now])], look.ink, 8)
    panel.dots([(x[now], curves.unseen[now])], colour, 10)


def errors_against_k(frame: Frame) -> Child:
    """The curves have no part for k, so they last while it slides."""
    study = frame.study
    rule = study.rule("neighbours")
    if not isinstance(rule, Neighbours) or frame.scenario.view.concealed:
        return None
    stated = frame.scenario.source is None
    best = study.bayes if stated else None
    measure, curves_of = ("true", _true_curves) if stated else ("leave-one-out", _held_out_curves)

    def draw(figure: Figure) -> None:
        curves = study.effort.later(curves_of, study.truth, rule.with_k(1), _most_k(frame))
        if not isinstance(curves, Pending):
            least = best and study.risk(best)
            _draw(figure, curves, measure, rule.k, least.error if isinstance(least, Risk) else None)

    look = frame.look
    key = h(
        "p.key.small",
        h("span", dash_sample("qda", look.rule_colour("neighbours")), measure.capitalize()),
        h("span", dash_sample("lda"), "Training"),
        best is not None and h("span", dash_sample("bayes", look.rule_colour("bayes")), "Bayes"),
        data_plot="by-k",
    )
    clipped = rule.k < frame.scenario.rule.k and note(f"There are only {rule.k} rows, so they all vote.")
    return frame.plot("by-k", f"Training and {measure} error against k", draw, "by-k"), key, clipped
