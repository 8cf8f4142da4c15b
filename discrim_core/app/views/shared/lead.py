"""The one sentence that says what the main picture shows, and how often its rule errs."""

import re
from decimal import Decimal

from discrim_core.app.study.absent import Missing
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.numbers import error_of
from discrim_core.app.ui.parts import text_of
from discrim_core.app.views.shared.rival_words import called
from discrim_core.app.views.shared.shape_words import kind_of_classes
from discrim_core.risk import Risk

_DEFINED_AS = {
    "lda": "linear discriminant analysis",
    "qda": "quadratic discriminant analysis",
    "fisher": "Fisher's discriminant",
    "logistic": "logistic regression",
    "neighbours": "nearest neighbours",
}


def _percentage(risk: Risk) -> str:
    """With no more digits than are right. A bound, or a power of ten, stays a probability."""
    text = error_of(risk, 3)
    if not re.fullmatch(r"[\d.]+( ± [\d.]+)?", text):
        return text
    return " ± ".join(f"{Decimal(part).scaleb(2):f}%" for part in text.split(" ± "))


def _sentence(frame: Frame) -> Child:
    study = frame.study
    scenario = frame.scenario
    classes = f"{len(scenario.classes)} {kind_of_classes(scenario)}"
    rule = study.shown
    if isinstance(rule, Missing):
        return f"No rule can be built for these {classes}."
    title = called(rule.name)
    error = "?" if scenario.view.concealed else text_of(study.risk(rule), _percentage)
    sampled = rule.name == "neighbours"  # its error has a ±
    return (
        "These are ",
        h("span.whose", term(_DEFINED_AS[rule.name], title) if rule.name in _DEFINED_AS else title, "'s"),
        " ",
        term("decision region", "regions"),
        f" for {classes}; its ",
        scenario.source and (term("plug-in error", "plug-in"), " "),
        term("misclassification probability"),
        " is ",
        h(
            "span.value.sampled" if sampled else "span.value",
            h("strong", error, data_testid="lead-error"),
            ".",
        ),
    )


def lead(frame: Frame) -> Child:
    """A talk has its speaker instead. The name shows only on a phone, where there is no logo."""
    return not frame.scenario.view.presenter and h(
        "p.lead", h("strong.brand", "Discrim · "), _sentence(frame), key="lead"
    )
