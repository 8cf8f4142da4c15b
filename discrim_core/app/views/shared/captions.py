"""The plain words under the main plot: its point, and anything surprising in it."""

from collections.abc import Iterator

import numpy as np

from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing, Pending
from discrim_core.app.study.full import full_study
from discrim_core.app.study.risks import settled_risk
from discrim_core.app.study.sample import Sample
from discrim_core.app.study.study import Study
from discrim_core.app.ui.actions import assign
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.numbers import error_of, listed, significant
from discrim_core.app.ui.parts import awaited
from discrim_core.app.views.shared.about import hint
from discrim_core.app.views.shared.moved import effect_of_moving
from discrim_core.app.views.shared.preset_point import preset_point
from discrim_core.app.views.shared.rival_words import called, rival_remarks
from discrim_core.app.views.shared.slicing import is_sliced, slice_of
from discrim_core.app.views.shared.welcome import first_lesson, is_first_visit
from discrim_core.base.errors import InputError
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.plot.slices import Slice
from discrim_core.rivals.fitting import fit_rival
from discrim_core.samples.tally import count_errors

_HINTS = {
    1: "Drag a peak or its side, or click to classify a point.",
    2: "Drag a mean or an ellipse, or click to classify a point.",
    3: "Drag a class, or drag elsewhere to turn the scene.",
}


def _errors_in_full(sample: Sample, truth: Problem, basis: Problem, choice: RuleChoice) -> str:
    lead = ""
    rows = sample.rows
    rule: Classifier
    try:
        if choice.name in RIVALS:
            options = choice.options(choice.name, basis)
            rule = fit_rival(choice.name, basis, rows.points, rows.codes, **options)
        else:
            rule = choice.build(choice.name, basis)
    except InputError:
        rule = basis.rule("lda")
        lead = f"{called(choice.name)} can't be fitted and "
    apparent = count_errors(truth, rule, rows).outcome.error
    return (
        f"On all {truth.means.shape[1]}, {lead}{called(rule.name)}'s plug-in error is "
        f"{error_of(settled_risk(truth, rule))} (apparent {significant(apparent)})."
    )


def _full_model(study: Study) -> Child:
    """The errors of the model on all chosen variables, where the picture has fewer."""
    scenario = study.scenario
    if scenario.source is None or len(scenario.source.variables) <= scenario.dimensions:
        return None
    full = full_study(study)
    if isinstance(full, Missing) or isinstance(full.sample, Missing) or scenario.view.concealed:
        return None
    if full.truth.population.singular:
        count = len(scenario.source.variables)
        if scenario.rule.name in RIVALS:
            return f"For the errors on all {count}, see the Report."
        return f"On all {count}, only the regularised rule can be fitted: see the Report."
    errors = study.effort.later(_errors_in_full, full.sample, full.truth, full.basis, scenario.rule)
    return h("span", awaited(errors, str), data_testid="full-model", key="full-model")


def _remarks(study: Study, rule: Classifier) -> Iterator[Child]:
    scenario = study.scenario
    truth = study.truth
    if rule.name != scenario.rule.name:
        yield f"{called(scenario.rule.name, opening=True)} can't be built, so LDA is drawn."
    yield from rival_remarks(study)
    even = is_zero_one(truth.costs) and np.ptp(truth.priors) < 1e-12
    if scenario.rule.ignores_weights(rule.name) and not even:
        yield (
            "Fisher's regions ignore priors and costs; only its error follows them. ",
            button("Apply them", assign("rule", "weighted", value=True), "link"),
        )
    if empty := _without_region(study, rule):
        yield f"{listed(empty)} {'gets' if len(empty) == 1 else 'get'} no region near the classes."
    if truth.left_out:
        idle = [scenario.axis_names[column] for column in truth.left_out]
        yield f"Left out, as it adds nothing: {listed(idle)}."
    if is_sliced(scenario) and study.can_trace(rule):
        missed = study.effort.now(Slice.absent, slice_of(study), scenario.framing.sight.rule(rule))
        if absent := [name for name in missed if name not in empty]:
            yield f"{listed(absent)} {'has' if len(absent) == 1 else 'have'} no region in this slice."


def _about_the_scene(scenario: Scenario) -> Iterator[str]:
    view = scenario.view
    if scenario.framing.sight.matrix is not None:
        kind = "the principal components of" if view.axes == "principal" else "whitened combinations of"
        yield f"The axes are {kind} those variables, which changes no number. "
    if scenario.dimensions < 3:
        return
    if not scenario.gaussian and view.compare != "side" and not is_sliced(scenario):
        yield "The Bayes boundary shows on the slice, or side by side. "
    if is_sliced(scenario):
        yield "Points and ellipsoids are projected onto the slice. "
        if {"points", "mistakes"} <= set(view.layers):
            yield "Its rings are the 3-D rule's mistakes. "


def about_rows(study: Study) -> str:
    if isinstance(study.sample, Missing):
        return study.sample.reason
    drawn = len(study.sample.drawn.codes)
    total = sum(study.scenario.sizes)
    return f"A random subsample of {drawn:,} is drawn; all {total:,} points count." if drawn < total else ""


def _without_region(study: Study, rule: Classifier) -> list[str]:
    risk = study.risk(rule)
    if isinstance(risk, Pending):
        return []
    reaches = risk.confusion.max(axis=0)
    return [name for name, reach in zip(study.truth.classes, reaches, strict=False) if reach < 1e-12]


def caption(frame: Frame) -> Child:
    study = frame.study
    scenario = frame.scenario
    rule = study.shown
    remarks = (
        [] if isinstance(rule, Missing) else [h("span.remark", words) for words in _remarks(study, rule)]
    )
    advice = "Drag to turn the scene." if scenario.framing.pulled_apart else _HINTS[scenario.dimensions]
    if "ellipses" not in scenario.view.layers:
        advice = advice.replace(" or an ellipse", "")
    return (
        preset_point(frame),
        effect_of_moving(frame),
        _full_model(study),
        h("span", about_rows(study)),
        remarks,
        h("span", _about_the_scene(scenario)),
        first_lesson()
        if is_first_visit(frame)
        else not (remarks or scenario.moved_count) and hint(frame, advice),
    )
