"""One point's classification, worked out."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.worked import Worked, work_out
from discrim_core.app.ui.actions import assign, edit, show
from discrim_core.app.ui.controls import button, entry, field
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number, significant
from discrim_core.app.ui.parts import fold, note, section, table
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.app.views.shared.panels.rival_point import rival_working
from discrim_core.app.views.shared.rival_words import called
from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import weigh
from discrim_core.model.kinds import RIVALS
from discrim_core.model.registry import RULES, UNDECIDED
from discrim_core.model.rule import Rule

_DIGITS = 4
_MORE_DIGITS = 7


def probe_fields(frame: Frame) -> Node:
    probe = frame.scenario.view.probe
    boxes = (
        h(
            "label.pair",
            h("span.title", name),
            entry(f"Point's {name}", probe[axis] if probe else "", edit("type_probe", axis=axis), 9),
        )
        for axis, name in enumerate(frame.scenario.axis_names)
    )
    return field("probe", h("div.row", boxes, data_place="point"))


def _overruled(frame: Frame, worked: Worked) -> Child:
    """Says so where the costs lead to another decision than the scores."""
    best = int(worked.scores.argmax())
    if worked.decision < len(worked.scores) and np.isclose(
        worked.scores[worked.decision], worked.scores[best]
    ):
        return None
    return h("p", class_names(frame)[best], " has the highest score, but scores leave out the costs.")


def _explanation(frame: Frame, rule: Rule, worked: Worked) -> Node:
    scenario = frame.scenario
    fisher = rule.name == "fisher"
    coordinates = ", ".join(number(value, _DIGITS) for value in worked.coordinates)
    if fisher and not scenario.rule.weighted:
        ending = ", and the least one wins. Fisher's rule takes priors and costs as equal."
    elif scenario.built_for:
        ending = ". These use the true priors and costs, so a rule built for others may not take the least."
    else:
        ending = ", and the least one wins."
    return note(
        fisher and f"Distances are measured between discriminant scores; this point's are ({coordinates}). ",
        "The posterior is proportional to prior × density. "
        "A decision's conditional risk is its cost, averaged over the posteriors",
        ending,
    )


def _tables(frame: Frame, worked: Worked, digits: int, suffix: str = "") -> Child:
    def rows(names: list[Child], *columns: Floats) -> Iterator[tuple[Child, list[str]]]:
        for name, values in zip(names, zip_longest(*columns, fillvalue=np.nan), strict=False):
            yield name, [significant(value, digits) for value in values]

    names = class_names(frame)
    return (
        table(
            ["", term("Mahalanobis distance", "Distance²"), "Density f", term("score", "Score")],
            rows(names, worked.distances, worked.densities, worked.scores),
            f"Densities at the point{suffix}",
        ),
        table(
            ["", term("posterior", "Posterior"), term("conditional risk", "Conditional risk")],
            rows([*names, UNDECIDED], worked.posterior, worked.risks),
            f"Posteriors and risks at the point{suffix}",
        ),
    )


def _truth(frame: Frame, point: tuple[float, ...]) -> Child:
    """Where the classes aren't Gaussian, no rule's own densities are the true ones."""
    truth = frame.study.truth
    if truth.gaussian:
        return None
    log_densities = truth.clusters.log_densities(np.array(point)[:, None])
    posteriors = weigh(log_densities, truth.priors)
    names = class_names(frame)
    decision = int(truth.rule("bayes").decide([point])[0])
    rows = (
        (name, [significant(value, _DIGITS) for value in values])
        for name, values in zip(names, np.hstack([np.exp(log_densities), posteriors]), strict=True)
    )
    return section(
        "Under the true classes",
        note("The numbers above are what the rule believes, and these classes aren't Gaussian."),
        table(["", "True density", "True posterior"], rows, "True densities and posteriors at the point"),
        h("p", "The Bayes rule decides: ", h("strong", [*names, UNDECIDED][decision])),
        key="true point",
    )


def _working(frame: Frame, point: tuple[float, ...]) -> Child:
    study = frame.study
    rule = study.shown
    if isinstance(rule, Missing):
        return None
    if rule.name in RIVALS or not isinstance(rule, Rule):
        return rival_working(frame, rule, point)
    worked = work_out(study.basis, rule, study.for_the_truth(rule), np.array(point))
    decided = h("strong", [*class_names(frame), UNDECIDED][worked.decision])
    coordinates = ", ".join(number(value, _MORE_DIGITS) for value in worked.coordinates)
    more = fold(
        "More digits",
        _tables(frame, worked, _MORE_DIGITS, ", in full"),
        rule.name == "fisher" and note(f"Discriminant scores: ({coordinates})."),
    )
    return (
        h("p.verdict", f"{RULES[rule.name].title} decides: ", decided, data_testid="decision"),
        _overruled(frame, worked),
        not frame.exporting and _tables(frame, worked, _DIGITS),  # an export opens the fold
        _explanation(frame, rule, worked),
        more,
    )


def brief_answer(frame: Frame) -> Child:
    """For a narrow screen, where the working is far below the plot that was tapped."""
    probe = frame.scenario.view.probe
    if probe is None or frame.exporting or frame.request.page not in ("explore", "lessons"):
        return None
    study = frame.study
    rule = study.shown
    if isinstance(rule, Missing) or study.is_preview(rule):
        return None
    point = np.array([probe])
    decided = [*class_names(frame), UNDECIDED][int(rule.decide(point)[0])]
    place = ", ".join(number(value, 3) for value in probe)
    words = h("span", f"At ({place}), {called(rule.name)} decides: ", h("strong", decided))
    has_tabs = frame.request.page == "explore" and not frame.scenario.view.presenter
    why = has_tabs and button("Why?", show(tab="point") | {"seek": "point"}, "link")
    return h("p.tapped", words, why, data_testid="answer", key="answer")


def point_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    probe = scenario.view.probe
    clicking = "Click the plot" if scenario.dimensions < 3 else "Click the scene's slice"
    body: Child = h("p.note.invitation", f"{clicking} or type a point to see how it is classified.")
    clear = None
    if probe:
        body = _working(frame, probe)
        clear = button("Clear", assign("view", "probe", value=None), "link")
    title = ("The point ", h("i", "x"), "₀")
    working = section(title, probe_fields(frame), body, aside=clear, key="point")
    return working, _truth(frame, probe) if probe else None
