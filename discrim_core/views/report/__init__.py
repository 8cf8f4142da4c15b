"""The Report page: a short answer, the errors side by side, and the tables beneath."""

from discrim_core.errors import InputError
from discrim_core.study.analysis import Analysis
from discrim_core.views.controls import button, note
from discrim_core.views.frame import Frame
from discrim_core.views.nodes import Child, Node, h
from discrim_core.views.report import answer, errors, model


def _fold(frame: Frame, title: str, *content: Child) -> Node:
    return h("details", h("summary", title), h("div", content), key=title, open=bool(frame.exporting))


def view(frame: Frame) -> Node:
    study, source = frame.study, frame.scenario.source
    title = h("h1", f"Discriminant analysis of {source.name if source else 'the simulated sample'}")
    if source and study.dataset is None:
        return h(
            "div.document",
            title,
            note(f"The report needs the rows. Upload {source.name} on the Data page."),
            key="report",
        )
    try:
        analysis = study.later(
            ("analysis", study.key, study.desk.test), lambda: Analysis(study), study.is_large, bulky=True
        )
    except InputError as reason:
        return h("div.document", title, note(str(reason)), key="report")
    if analysis is None:
        return h(
            "div.document", title, note("Fitting the rules and leaving out each row in turn…"), key="report"
        )
    saving = button("Download as HTML", {"command": "download", "download": "html"})
    return h(
        "div.document",
        h("header", h("div.row", title, not frame.exporting and saving), answer.scope(frame, analysis)),
        answer.summary(analysis),
        errors.comparison(analysis),
        h(
            "div",
            _fold(frame, "Confusion matrices", errors.confusions(frame, analysis)),
            _fold(frame, "Misclassified rows", errors.misses(frame, analysis)),
            _fold(frame, "Checks of the assumptions", model.checks(frame, analysis)),
            _fold(frame, "Fisher's discriminants", model.discriminants(frame, analysis.problem)),
            _fold(frame, "Classification functions and distances", model.functions(frame, analysis.problem)),
            _fold(frame, "Priors, costs, means and covariances", model.estimates(frame, analysis.problem)),
        ),
        key="report",
    )
