"""A rule's boundaries, written out."""

from itertools import combinations

import numpy as np

from discrim_core.app.state.scenario import Scenario, plain_axis_names
from discrim_core.app.study.worked import Polynomials, cut_points
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import linear_form, number
from discrim_core.app.ui.parts import class_name, note
from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.rule import Rule

_ALL_PAIRS = 4  # with more classes than this, only the selected class's boundaries are written out


def symbols(scenario: Scenario) -> list[str]:
    return list(plain_axis_names(scenario.dimensions))


def legend(scenario: Scenario) -> Child:
    """What the symbols in an equation stand for."""
    if not scenario.variables:
        return None
    pairs = zip(symbols(scenario), scenario.variables, strict=True)
    return note(", ".join(f"{symbol} is {name}" for symbol, name in pairs), ".")


def _solved(polynomials: Polynomials, tie: Floats) -> Child:
    """x₂ as a function of x₁, where the boundary is one."""
    if len(tie) != 3 or tie[0, 1] or tie[1, 1] or not tie[1, 2]:
        return None
    coefficients = np.array([tie[2, 2], 2 * tie[0, 2], tie[0, 0]]) / (-2 * tie[1, 2])
    form = linear_form(coefficients.tolist(), ["", "x₁", "x₁²"], polynomials.digits + 1)
    return h("p.formula.also", f"x₂ = {form}")


def cuts(scenario: Scenario, rule: Classifier) -> Child:
    if scenario.dimensions > 1:
        return None
    edges = [number(edge, 8) for edge in cut_points(rule, *scenario.framing.window[0])]
    return h("p.formula", "Boundaries at x = ", ";  ".join(edges)) if edges else None


def equations(frame: Frame, rule: Rule) -> Child:
    scenario = frame.scenario
    polynomials = Polynomials(frame.study.basis, rule)
    terms = polynomials.terms(symbols(scenario))
    members = rule.choice.classes.tolist()
    names = [class_name(scenario.names[index], index, frame.look) for index in members]

    def written(quadric: Floats) -> str:
        return linear_form(polynomials.coefficients(quadric), terms, polynomials.digits)

    def boundary(first: int, second: int) -> Node:
        tie = polynomials.tie(first, second)
        shape = f" ({polynomials.shape(tie)})" if scenario.dimensions == 2 else ""
        return h(
            "div.equation",
            h("p", names[first], " beats ", names[second], f" where{shape}"),
            h("p.formula", f"{written(tie)} ≥ 0"),
            _solved(polynomials, tie),
        )

    if rule.choice.general:
        lead = note(
            "With these costs a boundary is where two conditional risks tie: "
            "Σᵢ c(k|i) exp δᵢ is the same for two decisions k."
        )
        scores = (
            h("div.equation", h("p", "Score of ", name), h("p.formula", f"δ = {written(score)}"))
            for name, score in zip(names, polynomials.scores, strict=True)
        )
        return cuts(scenario, rule), lead, scores, legend(scenario)
    boundaries = [
        boundary(first, second)
        for first, second in combinations(range(len(members)), 2)
        if len(members) <= _ALL_PAIRS or frame.ui.selected in (members[first], members[second])
    ]
    nothing = note("One decision holds everywhere, so there is no boundary.")
    return cuts(scenario, rule), boundaries or nothing, legend(scenario)
