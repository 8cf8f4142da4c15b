"""What is folded away: the threshold's equation, the areas under the ROC, and bounds on the error."""

import numpy as np

from discrim_core.app.study.risks import timely_risk
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import error_of, number, significant
from discrim_core.app.ui.parts import awaited, fold, note, readings, text_of
from discrim_core.app.views.shared.stages import concealable
from discrim_core.app.views.tradeoffs.curves import SampleRoc, written_area
from discrim_core.app.views.tradeoffs.results import value
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.model.kinds import RIVALS
from discrim_core.risk.tradeoffs import Bounds


def _equation(pair: Pair) -> Child:
    first, second = pair.study.truth.classes
    return h(
        "div.equation",
        h("p.formula", "Decide 1 where ln f₁ / f₂ ≥ ln k"),
        note(
            f"Class 1 is {first}, and class 2 is {second}. ",
            "With the true densities, the best k is q₂c(1|2) / q₁c(2|1). ",
            "Moving it changes the rule, and not the true priors.",
            pair.rule.name in RIVALS and " A rival's f₁ / f₂ is its posterior odds over those of the rows.",
        ),
    )


def _areas(pair: Pair) -> Child:
    def counted(sample: SampleRoc) -> Node:
        return value("sample-auc", written_area(sample.auc, 0, bool(pair.tolerance)))

    return readings(
        (term("area under the ROC", "Area under the model's ROC"), value("auc", pair.written_area)),
        ("Area under the sample's", awaited(pair.sample_roc, counted)),
    )


def _bounds(pair: Pair) -> Child:
    if pair.bayes_score is None:
        return None
    truth = pair.study.truth
    plain = truth.reweighted(costs=1 - np.eye(2))
    best = plain.rule("bayes")
    if not truth.gaussian:
        least = text_of(timely_risk(pair.study.effort, plain, best), error_of)
        return (
            readings((term("Bayes error"), least)),
            note(
                "The ", term("Chernoff bound", "Chernoff"), " and Bhattacharyya bounds need Gaussian classes."
            ),
        )
    bounds = Bounds.of(truth, truth.priors)
    chernoff = (term("Chernoff bound"), f", s = {bounds.exponent:.3f}")
    return readings(
        (term("Bayes error"), error_of(plain.risk(best), 8)),
        (chernoff, significant(bounds.chernoff, 5)),
        ("Bhattacharyya", significant(bounds.bhattacharyya, 5)),
        ("Bhattacharyya distance", number(bounds.distance, 8)),
    )


def equation_and_bounds(frame: Frame, pair: Pair) -> Child:
    return fold(
        "Equation, areas and bounds", _equation(pair), concealable(frame, _areas(pair), _bounds(pair))
    )
