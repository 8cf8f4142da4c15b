"""The report's error estimates, confusion matrices and misclassified rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from discrim_core.app.state.summary import Estimate, Kind, Score
from discrim_core.app.study.risks import settled_risk
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import cost_of, error_of, listed, number, significant
from discrim_core.app.ui.parts import note, section, table
from discrim_core.app.views.report.analysis import in_parts
from discrim_core.app.views.report.judging import CROSS_VALIDATED, MOST_HONEST_FIRST
from discrim_core.app.views.report.misses import Misses
from discrim_core.app.views.report.reported import at_hand, on_columns
from discrim_core.app.views.report.wording import Report, label_of, opening_with, options_of, rule_in_words
from discrim_core.app.views.shared.matrices import class_names, counts_table, probabilities_table
from discrim_core.base.wording import counted
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.registry import UNDECIDED
from discrim_core.risk import Risk
from discrim_core.samples.tally import Tally

_MOST_CLASSES_IN_CARDS = 5
_TERMS: dict[Kind, str] = {
    "apparent": "apparent error",
    "leave-one-out": "leave-one-out error",
    "folds": "cross-validation",
    "groups": "leaving out groups",
    "split": "test error",
    "test": "test error",
}

Named = tuple[str, tuple[tuple[str, Any], ...]]  # a rule and its options
PlugIns = dict[str, Risk | None]  # None while it is pending


def _plug_in(job: tuple[Problem, Problem, tuple[Named | Classifier, ...]], index: int) -> Risk:
    truth, basis, rules = job
    rule = rules[index]
    if isinstance(rule, Classifier):
        return settled_risk(truth, rule)
    name, options = rule
    return settled_risk(truth, basis.rule(name, **dict(options)))


def plug_ins(report: Report) -> PlugIns:
    """There are none for classes that lie flat, as they would part with no error at all."""
    study = report.study
    usable = at_hand(study, report.summary)
    fits = {name: fit for name, fit in report.summary.fits.items() if fit.columns and name in usable}
    truth = on_columns(study.truth, report.columns)
    if truth.population.singular:
        return {}
    names = [name for name, fit in fits.items() if fit.same_as is None]
    rules = tuple(report.rival(name) or (name, tuple(fits[name].options.items())) for name in names)
    job = (truth, on_columns(study.basis, report.columns), rules)
    risks = dict(zip(names, in_parts(study.effort, _plug_in, job, len(rules), study.stopped), strict=False))
    return {name: risks.get(fit.same_as or name) for name, fit in fits.items()}


def _estimates(report: Report) -> list[Estimate]:
    """The one that the verdict rests on comes first, and so is in sight on a phone."""
    summary = report.summary
    kinds = dict.fromkeys([summary.trusted, *MOST_HONEST_FIRST, "apparent"])
    return list(filter(None, map(summary.estimate, kinds)))


def _counted(score: Score, with_costs: bool, test_id: str, exact: bool) -> Child:
    """The baseline's error is `exact`, as it follows from the priors."""
    if not score.rows:
        return h("small", "can't be fitted", title=score.reason)
    errors, costs = (
        " to ".join(number(end, 3) for end in ends) for ends in (score.error_interval, score.cost_interval)
    )
    error = h("span" if with_costs else "strong", significant(score.error), data_testid=test_id)
    count = h("span", f"{score.missed:,} of {score.rows:,}")
    undecided = score.undecided > 0 and h("small", f"undecided {significant(score.undecided, 3)}")
    if not with_costs:
        return error, h("small", count, " ", not exact and h("span", errors)), undecided
    return (
        h("strong", significant(score.cost), data_testid=f"{test_id}-cost"),
        not exact and h("small", h("span", costs)),
        h("small", h("span", "error ", error), " ", count),
        not exact and h("small", h("span", errors)),
        undecided,
    )


def _integrated(risks: PlugIns, name: str, with_costs: bool) -> Child:
    if name not in risks:
        return "–"
    risk = risks[name]
    if risk is None:
        return h("span", "…", stale=True)
    error = h("span" if with_costs else "strong", error_of(risk), data_testid=f"plug-in-{name}")
    return h("span", (h("strong", cost_of(risk)), h("small", "error ", error)) if with_costs else error)


def _about(report: Report, estimate: Estimate) -> str:
    testing = report.scenario.testing
    if estimate.kind == "test" and testing.file:
        return f"The test is on the rows of {testing.file.name}."
    if estimate.kind == "split":
        flaw = f" It is flattered, because {estimate.flaw}." if estimate.flaw else ""
        return (
            f"The test is on a random {estimate.percent}% of each class (seed {testing.seed}), "
            f"with the rules learned again from the rest.{flaw}"
        )
    if estimate.kind == "groups":
        return f"“By groups” is {report.how(estimate)}; there are {estimate.groups:,}."
    if estimate.kind == "folds" and report.scenario.analysis.validation != "folds":
        return f"Leaving out one row at a time would take too long here, so there are {estimate.folds} folds."
    return ""


def _by_reason(reasons: dict[str, str]) -> dict[str, str]:
    """Each different reason, with the rules that give it."""
    rules = {reason: [name for name in reasons if reasons[name] == reason] for reason in reasons.values()}
    return {reason: listed(list(map(rule_in_words, names))) for reason, names in rules.items()}


def _gaps(report: Report) -> Iterator[Node]:
    """Why a rule is missing from the table, or some rows from its count."""
    for reason, rules in _by_reason(report.summary.refusals).items():
        yield note(
            reason if "can't be built" in reason else f"{opening_with(rules)} can't be built. {reason}"
        )
    for estimate in _estimates(report):
        skips = {
            name: f"{counted(score.skipped, 'row')} {report.how(estimate)}. {score.reason}"
            for name, score in estimate.scores.items()
            if score.skipped
        }
        for reason, rules in _by_reason(skips).items():
            yield note(f"For {rules}, the count skips {reason}")


def comparison(report: Report, risks: PlugIns) -> Node:
    summary = report.summary
    estimates = _estimates(report)

    def cells(name: str) -> list[Child]:
        scores = ((found, found.scores.get(name, found.baseline)) for found in estimates)
        return [
            *(
                _counted(score, report.with_costs, f"{_id_of(found)}-{name}", name == "baseline")
                for found, score in scores
            ),
            *([_integrated(risks, name, report.with_costs)] if risks else []),
        ]

    def heading(name: str) -> Child:
        fit = summary.fits[name]
        aside = f"same as {kind_of(fit.same_as).title}" if fit.same_as else options_of(fit)
        title = h("span.subject-rule" if name == report.subject else "span", kind_of(name).title)
        return (
            title,
            aside and h("small", aside),
            fit.ignores_cutoff and h("small", f"ignores {report.cutoff}"),
        )

    head: list[Child] = [term(_TERMS[found.kind], opening_with(label_of(found))) for found in estimates]
    if summary.trusted:
        head[0] = (head[0], h("small", "for the verdict"))
    rows = [(heading(name), cells(name)) for name in summary.fits]
    rows.append(((term("baseline", "Baseline"), h("small", report.baseline)), cells("baseline")))
    kind = "comparison.trusted" if summary.trusted else "comparison"
    measure = "expected cost" if report.with_costs else "misclassification probability"
    return section(
        term(measure, opening_with(measure)),
        table(
            ["Rule", *head, *([term("plug-in error", "Plug-in")] if risks else [])],
            rows,
            "Errors of the rules",
            kind,
        ),
        _gaps(report),
        note(
            "Counted costs and errors are weighted by the priors, with their 95% intervals beneath. "
            if report.with_costs
            else "Counted errors are weighted by the priors, with raw counts and 95% intervals beneath. ",
            bool(risks.keys() & RIVALS.keys())
            and "Plug-in errors take the fitted Gaussians as the truth, which favours the Gaussian rules. ",
            not report.with_costs and "With equal costs, the expected cost is the error. ",
            " ".join(filter(None, (_about(report, estimate) for estimate in estimates))),
        ),
    )


def _id_of(estimate: Estimate) -> str:
    return "test" if estimate.kind == "split" else estimate.kind


def _about_other_rules(report: Report) -> Child:
    fisher = report.summary.fits.get("fisher")
    return note(
        fisher
        and fisher.same_as == "lda"
        and "Here Fisher's rule is the same as LDA, so it has LDA's tables. ",
        h("span.hint", "For another rule, choose it under “Report on”."),
    )


def confusions(frame: Frame, report: Report, risks: PlugIns) -> Child:
    truth = report.study.truth
    layout = "div.cards" if len(truth.classes) <= _MOST_CLASSES_IN_CARDS else "div.field"

    def matrices(name: str) -> Node:
        title = kind_of(name).title
        tables = {}
        for estimate in _estimates(report):
            if (score := estimate.scores[name]).rows:
                label = f"{title}, {label_of(estimate)}"
                tables[label] = counts_table(
                    frame, Tally(np.array(score.counts), truth.priors, truth.costs), label
                )
        if risk := risks.get(name):
            tables[f"{title}, plug-in"] = probabilities_table(frame, risk, f"{title}, plug-in")
        return h(layout, (h("section", h("h3", label), matrix) for label, matrix in tables.items()))

    return _about_other_rules(report), [matrices(name) for name in report.detailed]


def _listing(frame: Frame, title: str, wrong: Misses) -> Node:
    names = [*class_names(frame), UNDECIDED, "impossible"]  # the last is for a decision of −1

    def row(place: int) -> tuple[Child, list[Child]]:
        truth = wrong.truths[place]
        decisions = (wrong.apparent[place], wrong.held_out[place])
        verdicts = ["✓" if decision == truth else names[decision] for decision in decisions]
        return str(wrong.rows[place]), [names[truth], *verdicts, number(wrong.posteriors[place], 3)]

    listed_rows = len(wrong.rows)
    head = ["Row", "True", "Decided", "Left out", "P(true)"]
    rest = (
        f"The first {listed_rows} of {wrong.total:,}. ",
        h("span.hint", "For every row's decision, download the table's own rows under New cases."),
    )
    return h(
        "section",
        h("h3", title),
        table(head, map(row, range(listed_rows)), f"Rows that {title} misclassifies")
        if wrong.total
        else note("None."),
        wrong.total > listed_rows and note(*rest),
    )


def misses(frame: Frame, report: Report) -> Child:
    assert report.findings is not None
    found = report.findings.misses
    validation = next(filter(None, map(report.summary.estimate, CROSS_VALIDATED)))
    explanation = note(
        f"Rows count from 1, below any header. “Left out” is the decision {report.how(validation)}."
    )
    listings = (_listing(frame, kind_of(name).title, found[name]) for name in report.detailed)
    return explanation, _about_other_rules(report), h("div.cards.wide", listings)
