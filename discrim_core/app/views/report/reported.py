"""The rules that the report hands over, with whatever was selected or tuned for them."""

from dataclasses import dataclass, replace

import numpy as np

from discrim_core.app.state.summary import Fit, Summary
from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy, ModelStudy
from discrim_core.app.views.report.analysis import Progress, analyse
from discrim_core.app.views.report.wording import Report, wanted_rule
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.rivals.fitting import built_for
from discrim_core.samples.stepwise import narrowed


@dataclass(frozen=True, eq=False)
class Reported:
    """Its rules take all the chosen variables, and heed only `columns`. The verdict's rule comes first."""

    rules: dict[str, Classifier]
    believed: dict[str, Classifier]  # the same for the true priors and costs, which posteriors are taken from
    columns: tuple[int, ...]
    problem: Problem  # the fit on `columns`


def report_of(study: FullStudy) -> Report | Progress:
    """Each call does more of the long work, so a pass makes only one."""
    if isinstance(study, ModelStudy):
        return Report(study, study.saved.summary, None)
    found = analyse(study)
    return found if isinstance(found, Progress) else Report(study, found.summary, found)


def fit_of(study: FullStudy, summary: Summary, name: str) -> Fit:
    """A saved model follows the options that are set now, unless its own were tuned."""
    fit = summary.fits[name]
    if not isinstance(study, ModelStudy) or study.is_as_saved or not fit.columns:
        return fit
    options = study.scenario.rule.options(name, on_columns(study.truth, fit.columns))
    if study.saved.conditions.analysis.tune:
        options |= {option: value for option, value in fit.options.items() if option != "weighted"}
    return Fit(
        columns=fit.columns, options={key: value for key, value in options.items() if value is not None}
    )


def on_columns(problem: Problem, columns: tuple[int, ...]) -> Problem:
    return problem if len(columns) == problem.means.shape[1] else narrowed(problem, columns)


def at_hand(study: FullStudy, summary: Summary) -> list[str]:
    """The rules that can classify, the best first. The rivals can't do without the rows."""
    names = dict.fromkeys([*summary.ranking, *summary.fits])
    return [name for name in names if not (name in RIVALS and isinstance(study, ModelStudy))]


def handed_over(study: FullStudy, summary: Summary) -> str | None:
    """The verdict's rule or, if that can't classify, the best that can."""
    names = at_hand(study, summary)
    subject = summary.subject(wanted_rule(study.scenario))
    return subject if subject in names else next(iter(names), None)


def _widened(report: Report, problem: Problem, name: str) -> Classifier:
    """A rule for the priors and costs of `problem`. It takes all the variables, whichever were selected."""
    fit = fit_of(report.study, report.summary, name)
    if rival := report.rival(name):
        rule = built_for(rival, problem)
    else:
        rule = on_columns(problem, fit.columns).rule(name, **fit.options)
    population = problem.population
    projection = np.zeros((population.variables.count, rule.projection.shape[1]))
    projection[list(fit.columns)] = rule.projection
    centre = population.centre.copy()
    centre[list(fit.columns)] = rule.centre
    return replace(rule, variables=population.variables, centre=centre, projection=projection)


def reported(report: Report | Progress) -> Reported | Absent:
    if isinstance(report, Progress):
        return report
    study = report.study
    summary = report.summary
    subject = handed_over(study, summary)
    if subject is None:
        return Missing("No rule can be built from these rows.")
    columns = summary.fits[subject].columns
    if not columns:
        return Missing("No variable passes the F to enter, so there is no rule.")
    rules = {}
    believed = {}
    others = [*study.rule_names, *([] if "lda" in summary.fits else ["regularised"])]
    for name in dict.fromkeys([subject, *(name for name in others if name in at_hand(study, summary))]):
        try:
            rule = _widened(report, study.basis, name)
            believed[name] = rule if study.basis is study.truth else _widened(report, study.truth, name)
            rules[name] = rule
        except InputError as reason:  # a saved model's options can be changed to impossible ones
            if name == subject:
                return Missing(str(reason))
    return Reported(rules, believed, columns, on_columns(study.truth, columns))
