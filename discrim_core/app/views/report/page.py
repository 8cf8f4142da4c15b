"""A short answer beside its picture, the errors side by side, and the detail beneath."""

from collections.abc import Callable
from functools import partial

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.full import FullStudy, ModelStudy, reported_study
from discrim_core.app.ui.actions import assign, download, show
from discrim_core.app.ui.controls import button, flag, select
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import fold, note, warning
from discrim_core.app.views.report import (
    errors,
    inputs,
    logistic,
    model,
    settings,  # noqa: F401 (it registers its edits)
    tuning,
    validating,
    variables,
)
from discrim_core.app.views.report.analysis import Progress, name_of_work
from discrim_core.app.views.report.checks import checks
from discrim_core.app.views.report.copying import with_copy_buttons
from discrim_core.app.views.report.opening import opening
from discrim_core.app.views.report.reported import report_of, reported
from discrim_core.app.views.report.wording import Report, rule_of_the_cutoff
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.panels.rivals import k_slider, rival_boxes
from discrim_core.app.views.shared.panels.weights import costs_panel, priors_panel
from discrim_core.base.errors import InputError
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.registry import RULES

_QUICK_CELLS = 800
_MATRICES = 6  # confusion matrices at least: LDA's and QDA's, by three estimates


class _Body:
    """While the report is being worked out, its last numbers stay, dimmed, and its controls still work."""

    def __init__(self, frame: Frame, study: FullStudy) -> None:
        self.frame = frame
        self.study = study
        self.found = report_of(study)
        self.saved = isinstance(study, ModelStudy)
        # A saved model's errors hold only for the settings that it was saved with.
        self.estimated = not isinstance(study, ModelStudy) or study.is_as_saved
        self.risks = errors.plug_ins(self.found) if isinstance(self.found, Report) and self.estimated else {}

    def _results(self, write: Callable[[Report], Child], waiting: Child = None) -> Node:
        if isinstance(self.found, Report):
            return h("div.findings", write(self.found))
        return h("div.findings", waiting, stale=not self.study.stopped)

    def _fold(self, title: str, write: Callable[[Report], Child], controls: Child = None) -> Node:
        shown = None if self.frame.exporting or self.saved else controls
        return fold(title, shown, self._results(write), opened=bool(self.frame.exporting))

    def _detail(self, title: str, write: Callable[[Report], Child], cells: int) -> Node:
        """Tables of very many `cells` are written once, by the pass that has nothing else left to do."""
        effort = self.study.effort
        slow = cells > _QUICK_CELLS and not self.frame.exporting
        if slow and (effort.postpones(slow) or effort.unfinished):
            return fold(title, None, h("div.findings", note("Writing the tables…"), stale=True))
        return self._fold(title, write)

    def top(self) -> Node:
        def write(report: Report) -> Child:
            return opening(self.frame, report), self.estimated and errors.comparison(report, self.risks)

        if self.study.stopped:
            resume = button("Continue", show(stopped=""), "link")
            return self._results(write, warning("The report was stopped before it had a verdict. ", resume))
        return self._results(
            write, note("Fitting the rules, and trying them on rows that they haven't seen…")
        )

    def _rivals(self) -> Node:
        scenario = self.study.scenario
        has_k = "neighbours" in scenario.rule.rivals_shown and not scenario.analysis.tune
        return fold(
            "Rivals: logistic regression and nearest neighbours",
            h("div.rival-settings", rival_boxes(self.frame), has_k and k_slider(self.frame)),
            note("They assume no Gaussians. They join the table of errors, on the same folds as the rest."),
        )

    def choosing(self) -> Child:
        frame = self.frame
        study = self.study
        tuned = study.scenario.analysis.tune
        return (
            not (self.saved or frame.exporting) and self._rivals(),
            self.estimated
            and self._fold(
                "Validation and paired tests", validating.paired_tests, validating.controls(study)
            ),
            not self.saved
            and (tuned or not frame.exporting)
            and self._fold(
                "Tuning λ, γ and the rank", partial(tuning.results, frame), tuning.controls(study)
            ),
            self._fold("Variables and stepwise selection", variables.results, variables.controls(study)),
        )

    def tables(self) -> Child:
        frame = self.frame
        classes, variables = self.study.truth.means.shape
        return (
            self.estimated
            and self._detail(
                "Confusion matrices",
                lambda report: errors.confusions(frame, report, self.risks),
                _MATRICES * classes**2,
            ),
            not self.saved and self._fold("Misclassified rows", partial(errors.misses, frame)),
            self._fold("Checks of the assumptions", partial(checks, frame)),
            not self.saved
            and "logistic" in self.study.rule_names
            and self._detail(
                "Logistic regression's coefficients", logistic.coefficients, variables * classes
            ),
            self._detail(
                "Fisher's discriminants", partial(model.discriminants, frame), 3 * variables * classes
            ),
            self._detail(
                "Classification functions and distances",
                partial(model.functions, frame),
                classes * (classes + variables),
            ),
            self._detail(
                "Priors, costs, means and covariances",
                partial(model.estimates, frame),
                classes * (classes + variables**2),
            ),
        )

    def progress(self) -> Child:
        if not isinstance(self.found, Progress) or self.study.stopped:
            return None
        bar = h(
            "progress",
            max=100,
            value=str(round(100 * self.found.share)),
            aria_label="Share of the report done",
        )
        stop = button("Stop", show(stopped=name_of_work(self.study)))
        return h("div.working", h("span", "Validating the rules"), bar, stop, key="working")

    def rule_menu(self) -> Node:
        refused = self.found.summary.refusals if isinstance(self.found, Report) else {}
        wanted = self.study.scenario.analysis.rule
        offered = [name for name in (*RULES, *self.study.scenario.rule.rivals_shown) if name not in refused]
        rules = [(name, kind_of(name).title) for name in (*RULES, *RIVALS) if name in (*offered, wanted)]
        in_use = rule_of_the_cutoff(self.study.scenario)
        usual = "The best rule"
        if in_use and in_use in offered:
            usual = f"{kind_of(in_use).title}, the rule in use"
        menu = select("Report on", [(None, usual), *rules], wanted, assign("analysis", "rule"))
        return h("label.pair", h("span.note", "Report on"), menu)


def _without_rows(frame: Frame) -> Child:
    """What is left to someone who was sent a link, but not its table."""
    source = frame.scenario.source
    if source is None or frame.study.files.has(source):
        return None
    return (
        h(
            "p",
            "If the rows can't be sent, ask for the HTML report, or for the scenario file with the model, "
            "which classifies new cases too. The regions and their plug-in errors need no rows.",
        ),
        h(
            "div.actions",
            button("Explore the regions", {"page": "explore"}, "primary"),
            button("Open a table or a scenario file", {"page": "data"}),
        ),
    )


def view(frame: Frame) -> Layout:
    source = frame.scenario.source
    title = f"Discriminant analysis of {source.name if source else 'the simulated sample'}"
    study = reported_study(frame.study)
    if isinstance(study, Missing):
        if frame.exporting:
            raise InputError(f"There is no report to save. {study.reason}")
        reason = warning("There is no report yet. ", study.reason)
        header = h("header", h("h1", title), about(frame.study))
        screen = h("div.document", header, reason, _without_rows(frame), key="report")
        return Layout(screen, title, reason)
    study.stopped = not frame.exporting and frame.ui.stopped == name_of_work(study)
    body = _Body(frame, study)
    summary = about(study)
    top = body.top()
    choosing = body.choosing()
    tables = body.tables()
    if frame.exporting:
        content = (summary, top, h("div", inputs.on_paper(study, reported(body.found)), choosing, tables))
        return Layout(h("div.document", content), title, content)
    weighing = frame.ui.weighing
    actions = h(
        "div.actions",
        body.rule_menu(),
        button("Priors and costs", show(weighing=not weighing), aria_expanded=flag(weighing)),
        button("Download as HTML", download("html")),
    )
    sought = any(made.get("op") == "classify_unlabelled" for made in frame.request.edits)
    further = (
        choosing,
        not body.saved and inputs.testing(study),
        inputs.classifying(study, reported(body.found), sought),
    )
    parts = (
        top,
        h("div.inputs", h("h2.part", "Take it further"), further, key="inputs"),
        h("div", h("h2.part", "In detail"), tables, key="tables"),
    )
    screen = h(
        "div.document.report",
        h("header", h("div.row", h("h1", title), actions), summary),
        weighing and h("div.cards.panel", priors_panel(frame), costs_panel(frame), key="weights"),
        map(with_copy_buttons, parts),
        body.progress(),
        key="report",
    )
    return Layout(screen, title, (summary, top))
