"""How the rules are validated, and the paired tests between them."""

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.summary import Contest
from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import choice, entry, field, select, titled
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number, p_value
from discrim_core.app.ui.parts import note, section, table
from discrim_core.app.views.report.judging import CROSS_VALIDATED
from discrim_core.app.views.report.verdict import tries_of
from discrim_core.app.views.report.wording import LEVEL, METHODS, Report
from discrim_core.base.limits import MAX_NAME
from discrim_core.model.kinds import kind_of
from discrim_core.samples.recipes import baseline_decisions

_WAYS = {"leave-one-out": "One at a time", "folds": "In k folds"}


def _groups_menu(study: FullStudy, dataset: Dataset) -> Node:
    settings = study.scenario.analysis
    name_of = dataset.selection.recipe.name_of
    columns = [*dataset.other_columns, *dataset.selection.recipe.columns]
    options: list[tuple[str | bool | None, str]] = [(None, "Look for groups"), (False, "No groups")]
    options += [(column, name_of(column)) for column in columns if len(column) <= MAX_NAME]
    current = (settings.group if settings.group in columns else None) if settings.grouped else False
    label = "Leave out whole groups, by"
    return field("groups", titled(label, select(label, options, current, edit("choose_groups"))))


def controls(study: FullStudy) -> Node:
    settings = study.scenario.analysis
    way = choice("Leave rows out", _WAYS, settings.validation, "analysis", "validation")
    folds = entry("Number of folds", settings.folds, assign_number("analysis", "folds"))
    seed = entry("Seed of the folds", settings.seed, assign_number("analysis", "seed"), 12)
    return h(
        "div.settings",
        titled("Leave rows out", way),
        isinstance(study.dataset, Dataset) and _groups_menu(study, study.dataset),
        settings.validation == "folds" and field("folds", titled("Number of folds", folds)),
        (settings.validation == "folds" or settings.tune)
        and field("fold seed", titled("Seed of the folds", seed)),
    )


def _cells(contest: Contest) -> list[str]:
    return [number(contest.difference, 3), f"{contest.wins:,} : {contest.losses:,}", p_value(contest.p_value)]


def paired_tests(report: Report) -> Child:
    summary = report.summary
    trusted = summary.estimate(summary.trusted)
    if trusted is None:
        return note("There are too few rows to compare the rules.")
    best = summary.ranking[0]
    rows = []
    for name in summary.ranking:
        against_best = ["–"] * 3 if name == best else _cells(summary.against_best[name])
        rows.append((kind_of(name).title, [*_cells(summary.against_baseline[name]), *against_best]))
    measure = "Cost" if report.with_costs else "Error"
    head = ["Rule"]
    for rival in ("the baseline's", f"{kind_of(best).title}'s"):
        head += [f"{measure} less {rival}", "Better : worse", "p"]
    tested = [
        *summary.against_baseline.values(),
        *(summary.against_best[name] for name in summary.ranking[1:]),
    ]
    methods = listed([METHODS[method] for method in METHODS if any(each.method == method for each in tested)])
    tries = tries_of(summary)
    return section(
        term("paired test", "Paired tests"),
        table(head, rows, "Paired tests"),
        note(
            f"Each compares two rules' decisions on the same rows, {report.how(trusted)}. ",
            f"The p-values are from {methods}",
            trusted.kind in CROSS_VALIDATED
            and ", with its variance doubled because the folds share their training rows",
            ". ",
            "“Better : worse” counts the rows on which they differ. ",
            len(baseline_decisions(report.study.truth)) > 1
            and "Several classes tie as the baseline, so each rule meets the one that is hardest to beat. ",
            tries > 1
            and f"The best of {tries} rules is likely to have had some luck, so the verdict says that one "
            f"beats the baseline only if p is below {LEVEL} / {tries}.",
        ),
    )
