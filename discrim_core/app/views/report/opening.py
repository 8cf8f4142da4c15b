"""The top of the report: the verdict with its picture, and what was done to the table."""

import numpy as np

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.full import FullStudy, ModelStudy
from discrim_core.app.ui.actions import edit
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.ui.parts import note
from discrim_core.app.views.report import advice, verdict
from discrim_core.app.views.report.picture import regions
from discrim_core.app.views.report.reported import handed_over
from discrim_core.app.views.report.wording import Report, opening_with, options_of, rule_in_words
from discrim_core.app.views.shared.about import MOST_NAMED
from discrim_core.app.views.shared.prepared import classes_lost, rows_lost, steps_taken
from discrim_core.base.wording import counted
from discrim_core.model.choice import is_zero_one

_MOST_LISTED = 12


def _remark(report: Report, remark: advice.Remark, tag: str) -> Node:
    """A remedy takes the rows, which a saved model lacks."""
    remedies = remark.remedies if remark.remedies and report.findings else {}
    buttons = ((" ", button(label, action, "link", data_once=True)) for label, action in remedies.items())
    return h(tag, remark.text, buttons)


def _choices(report: Report) -> str:
    """What was learned for the rule besides its means and covariances."""
    settings = report.scenario.analysis
    if report.subject is None or not (fit := report.summary.fits[report.subject]).columns:
        return ""
    parts = []
    if settings.stepwise:
        names = [f"“{report.variables[column]}”" for column in fit.columns]
        which = listed(names) if len(names) <= MOST_NAMED else str(len(names))
        parts.append(f"Stepwise selection keeps {which} of the {counted(len(report.variables), 'variable')}.")
    options = options_of(fit)
    rule = opening_with(rule_in_words(report.subject))
    if options and settings.tune:
        parts.append(f"{rule} is tuned to {options}.")
    if parts:
        choices = "that choice" if len(parts) == 1 else "those choices"
        parts.append(f"Each error was counted with {choices} made without the row in question.")
    if options and not settings.tune:
        parts.append(f"{rule} uses {options}.")
    return " ".join(parts)


def _answer(report: Report) -> Node:
    headline, *rest = verdict.sentences(report)
    return h(
        "div.answer",
        h("p.verdict", h("strong", headline)),
        h("p", " ".join(filter(None, [*rest, _choices(report)]))),
        (words := verdict.disagreement(report)) and h("p", words),
        (
            _remark(report, remark, "p.warning")
            for remark in (
                *advice.missing_test(report),
                *advice.distortions(report),
                *advice.flatteries(report),
            )
        ),
        data_testid="short-answer",
    )


def _outdated(report: Report) -> Node:
    name = handed_over(report.study, report.summary)
    rule = name and f"New cases are classified by {rule_in_words(name)}, as it is set now."
    return h(
        "div.answer",
        h("p.verdict", h("strong", "There is no verdict for these settings.")),
        h("p", "The saved errors are for other priors, costs or options, and new ones need the rows. ", rule),
        h("p", button("Go back to the saved settings", edit("restore_saved_settings"), "link")),
        data_testid="short-answer",
    )


def opening(frame: Frame, report: Report) -> Node:
    study = report.study
    if isinstance(study, ModelStudy) and not study.is_as_saved:
        return h("div.outcome", h("div.words", _outdated(report), _scope(study)), regions(frame, report))
    remarks = [_remark(report, remark, "li") for remark in advice.remarks(report)]
    if isinstance(study.dataset, Dataset) and study.dataset.selection.vanished:
        remarks.insert(0, h("li", classes_lost(study.dataset.selection)))
    listing = remarks and h("ul.remarks", remarks, aria_label="Remarks")
    return h("div.outcome", h("div.words", _answer(report), listing, _scope(study)), regions(frame, report))


def _costs(scenario: Scenario) -> str:
    costs = scenario.true_weights.cost_matrix
    if is_zero_one(costs):
        words = "Every mistake costs 1."
    elif len(costs) == 2 and not costs.diagonal().any():
        first, second = scenario.names
        words = (
            f"Mistaking “{first}” for “{second}” costs {number(costs[0, 1])}, "
            f"and “{second}” for “{first}” costs {number(costs[1, 0])}."
        )
    else:
        words = "The costs are listed under “Priors, costs, means and covariances”."
    if scenario.reject_cost is not None:
        words += f" Not deciding costs {number(scenario.reject_cost)}."
    return words


def _weights(study: FullStudy) -> str:
    problem = study.truth
    priors = "the sample proportions"
    if not np.allclose(problem.priors, problem.population.weights):
        priors = listed([number(prior, 3) for prior in problem.priors], _MOST_LISTED)
    return f"There are {len(problem.classes)} classes. Priors are {priors}. {_costs(study.scenario)}"


def _scope(study: FullStudy) -> Child:
    """The variables, the steps that prepared the table, and the rows that aren't used."""
    source = study.scenario.source
    names = study.truth.population.variables.names or ()
    idle = [names[column] for column in study.truth.left_out]
    sentences = [_weights(study)]
    if len(names) > MOST_NAMED:
        sentences.append(f"The variables are {listed(list(names), _MOST_LISTED)}.")
    if idle:
        sentences.append(f"Left out, as adding nothing: {listed(idle)}.")
    if isinstance(study.dataset, Dataset):
        sentences += rows_lost(study.dataset.selection)
    if isinstance(study, ModelStudy):
        sentences.append("This is a saved model, without its rows.")
    if source and source.original:
        sentences.append("The report is of the real fit, not of the “what if”.")
    steps = steps_taken(source) if source else []
    listing = steps and h("ul.note.prepared", (h("li", step) for step in steps), aria_label="Steps taken")
    return h("div.field", note(" ".join(sentences)), listing, key="scope")
