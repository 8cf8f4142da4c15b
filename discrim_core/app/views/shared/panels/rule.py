"""The chosen rule: its options, what it is built for, and its confusion matrices."""

from collections.abc import Callable

import numpy as np

from discrim_core.app.study.absent import Missing, Pending
from discrim_core.app.ui.actions import assign, assign_number, edit
from discrim_core.app.ui.controls import checkbox, field, select, slider, titled
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import cost_of, error_of, integrated
from discrim_core.app.ui.parts import awaited, fold, note, readings, section
from discrim_core.app.views.shared.matrices import (
    MOST_IN_FULL,
    counts_table,
    percentages_table,
    probabilities_table,
)
from discrim_core.app.views.shared.panels.equations import cuts, equations
from discrim_core.app.views.shared.panels.rivals import errors_against_k, k_slider, rival_boxes
from discrim_core.app.views.shared.panels.weights import costs_panel, priors_panel
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.registry import RULES
from discrim_core.model.rule import Rule
from discrim_core.plot.style import shorten
from discrim_core.risk import Risk


def rule_menu(frame: Frame, label: str) -> Node:
    titles = ((name, kind_of(name).title) for name in (*RULES, *RIVALS))
    return select(label, titles, frame.scenario.rule.name, edit("choose_rule"))


def blend_slider(frame: Frame) -> Node:
    action = assign_number("rule", "blend")
    return field("blend", slider("λ, pooling", "Pooling λ", frame.scenario.rule.blend, (0, 1), action))


def shrink_slider(frame: Frame) -> Node:
    action = assign_number("rule", "shrink")
    return field("shrink", slider("γ, diagonal", "Shrinkage γ", frame.scenario.rule.shrink, (0, 1), action))


def _rank(frame: Frame) -> Child:
    scenario = frame.scenario
    most = min(len(scenario.classes) - 1, scenario.dimensions)
    if most == 1:
        return None
    ranks = [(None, "All discriminants"), *((rank, f"The first {rank}") for rank in range(1, most))]
    rank = scenario.rule.rank
    return select("Discriminants used", ranks, rank if rank and rank < most else None, assign("rule", "rank"))


def _weighted(frame: Frame) -> Node:
    label = "Apply priors and costs (reduced-rank LDA)"
    return checkbox(label, frame.scenario.rule.weighted, assign("rule", "weighted"))


# A rule shows the control of each option that it takes.
_OPTIONS: dict[str, Callable[[Frame], Child]] = {
    "rank": _rank,
    "weighted": _weighted,
    "blend": blend_slider,
    "shrink": shrink_slider,
}


def _probabilities(frame: Frame, risk: Risk, label: str) -> Child:
    if frame.exporting:
        return probabilities_table(frame, risk, label)
    names = [*frame.scenario.names, "nothing"]
    words = "Point at a cell to see it in the picture."
    if frame.ui.lit and np.less(frame.ui.lit, risk.confusion.shape).all():
        truth, decision = frame.ui.lit
        share = integrated(float(risk.confusion[truth, decision]), risk)
        words = f"P(decide {shorten(names[decision], 14)} | {shorten(names[truth], 14)}) = {share}"
    if risk.confusion.shape[1] > MOST_IN_FULL:
        return percentages_table(frame, risk, label), h("p.note.pointed", "In %. ", words)
    return probabilities_table(frame, risk, label, beside_the_picture=True), h("p.note.pointed", words)


def _more_digits(frame: Frame, risk: Risk, kind: str) -> Node:
    costly = not is_zero_one(frame.study.truth.costs)
    pairs = [(f"{kind} error", error_of(risk, 10)), ("Expected cost", cost_of(risk, 10))]
    return readings(*pairs[: 1 + costly])


def _in_full(frame: Frame, risk: Risk, kind: str) -> Node:
    abridged = not frame.exporting and risk.confusion.shape[1] > MOST_IN_FULL
    return fold(
        "More digits",
        _more_digits(frame, risk, kind),
        abridged and probabilities_table(frame, risk, f"{kind} confusion matrix, in full"),
        opened=bool(frame.exporting),
    )


def rule_numbers(frame: Frame, rule: Classifier) -> Child:
    """The rule's confusion matrices and equations."""
    risk = frame.study.risk(rule)
    kind = "Plug-in" if frame.scenario.source else "True"
    counts = awaited(
        frame.study.apparent(rule),
        lambda tally: counts_table(frame, tally, "Apparent confusion matrix", beside_the_picture=True),
        "div",
    )
    title = (f"{kind} ", term("confusion matrix"), ", P(decide | true)")
    exact = "…" if isinstance(risk, Pending) else _probabilities(frame, risk, f"{kind} confusion matrix")
    folds = h(
        "div.folds",
        isinstance(rule, Rule)
        and not frame.study.is_preview(rule)
        and fold("The boundaries' equations", equations(frame, rule), opened=bool(frame.exporting)),
        not isinstance(risk, Pending) and _in_full(frame, risk, kind),
        key="folds",
    )
    return (
        section(title, exact, key="confusion"),
        section((term("apparent error", "Apparent"), " confusion matrix, in counts"), counts, key="counts"),
        folds,
    )


def floor_numbers(frame: Frame) -> Child:
    """The Bayes rule's confusion matrix and cut points, where it is none of the rules that can be chosen."""
    floor = frame.study.floor
    if floor is None or frame.scenario.view.concealed:
        return None

    def numbers(risk: Risk) -> Child:
        return section(
            ("True ", term("confusion matrix"), ", P(decide | true)"),
            probabilities_table(frame, risk, "The Bayes rule's confusion matrix"),
            _more_digits(frame, risk, "Bayes"),
            cuts(frame.scenario, floor),
        )

    risk = Pending() if frame.request.moving else frame.study.risk(floor)  # cut points may be slow to find
    content = h("div", awaited(risk, numbers, "div"), data_place="floor")
    return fold("The Bayes rule", content, opened=bool(frame.exporting))


def rule_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    name = scenario.rule.name
    rule = frame.study.rule(name)
    fixed = scenario.built_for is not None
    choosing = h(
        "section",
        rule_menu(frame, "Rule"),
        (_OPTIONS[option](frame) for option in kind_of(name).options if option in _OPTIONS),
        checkbox("Build the rules for other priors or costs", fixed, edit("build_for_others")),
        titled("Rivals, fitted to the rows", rival_boxes(frame)),
        "neighbours" in frame.study.rule_names
        and h("div", k_slider(frame), errors_against_k(frame), key="k"),
        key="choice",
    )
    if isinstance(rule, Missing):
        numbers: Child = note(rule.reason)
    else:
        numbers = note("The numbers are hidden.") if scenario.view.concealed else rule_numbers(frame, rule)
    weights = fixed and (priors_panel(frame, "rule"), costs_panel(frame, "rule"))
    return choosing, weights, numbers, floor_numbers(frame)
