"""The topic "Don't decide"."""

from discrim_core.app.study.absent import Missing, Pending
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import assign
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import cost_of, error_of, undecided_of
from discrim_core.app.ui.parts import note, section, text_of
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.class_key import class_key
from discrim_core.app.views.shared.key import key
from discrim_core.app.views.shared.panels.rule import rule_menu
from discrim_core.app.views.shared.panels.weights import priors_panel, reject_controls
from discrim_core.app.views.shared.picture import picture
from discrim_core.app.views.shared.rival_words import called
from discrim_core.app.views.shared.stages import board, empty_stage, stage, stats
from discrim_core.app.views.tradeoffs.charts import draw_rejection
from discrim_core.app.views.tradeoffs.controls import k_of_chosen
from discrim_core.app.views.tradeoffs.curves import rejection_curve, rivals_rejection_curve
from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Figure


def _always_deciding(problem: Problem) -> Problem:
    return problem.reweighted(costs=problem.costs[:, : len(problem.costs)])


def _words(frame: Frame, rule: Classifier) -> Child:
    scenario = frame.scenario
    title = called(rule.name)
    opening = called(rule.name, opening=True)
    if scenario.rule.ignores_weights(rule.name):
        remedy = button("Apply them", assign("rule", "weighted", value=True), "link")
        return "Fisher's regions ignore costs, so it always decides. ", remedy
    if scenario.reject_cost is None:
        return (
            f"{opening} always decides for now. The curve shows how its error would fall if it could decline."
        )
    risk = frame.study.risk(rule)
    if not isinstance(risk, Pending) and undecided_of(risk) == "0":
        return f"At this cost {title} always decides. Lower it, and {title} starts to decline."
    declining = f"{opening} declines to decide wherever that costs less than every decision's "
    return declining, term("conditional risk"), "."


def _curve(study: Study, name: str) -> Floats | Pending:
    truth = _always_deciding(study.truth)
    basis = _always_deciding(study.basis)
    if name in RIVALS:
        return study.effort.later(rivals_rejection_curve, truth, study.build(name, basis))
    return study.effort.later(rejection_curve, truth, basis, study.scenario.rule, name)


def _stage(frame: Frame, rule: Classifier) -> Node:
    study = frame.study
    risk = study.risk(rule)
    curve = _curve(study, rule.name)

    def draw(figure: Figure) -> None:
        if not isinstance(curve, Pending):
            draw_rejection(figure, curve, None if isinstance(risk, Pending) else (risk.undecided, risk.error))

    numbers = [
        ("Plug-in error" if frame.scenario.source else "Error", "reject-error", text_of(risk, error_of)),
        ("Not decided", "undecided", text_of(risk, undecided_of)),
    ]
    if frame.scenario.costs or frame.scenario.reject_cost is not None:
        numbers.append(("Expected cost", "reject-cost", text_of(risk, cost_of)))
    regions = picture(frame, study, alone=False)
    plots = board(frame, regions, frame.plot("rejection", "Error against rejection", draw))
    chosen = study.rule(study.rule_name)
    stand_in = isinstance(chosen, Missing) and h("span.remark", f"LDA is shown. {chosen.reason}")
    words = about(study, stand_in, _words(frame, rule))
    return stage(stats(frame, *numbers), plots, class_key(frame), key(frame), words)


def topic(frame: Frame) -> tuple[Node, Child]:
    """The stage and the controls."""
    rule = frame.study.shown
    explanation = note("It is no error, but it has a cost. The region also shows on the Explore page.")
    controls = (
        rule_menu(frame, "Rule"),
        section(term("don't decide", "Not deciding"), reject_controls(frame), explanation, key="reject"),
        k_of_chosen(frame),
        priors_panel(frame),
    )
    return empty_stage(frame, rule.reason) if isinstance(rule, Missing) else _stage(frame, rule), controls
