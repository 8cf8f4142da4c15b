"""What each variable adds, and stepwise selection."""

from collections import Counter

import numpy as np

from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.study import unweighted
from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import checkbox, entry, field, titled
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number, p_value
from discrim_core.app.ui.parts import note, section, table
from discrim_core.app.views.report.reported import on_columns
from discrim_core.app.views.report.wording import Report
from discrim_core.samples.stepwise import Thresholds, select_stepwise, variable_table


def controls(study: FullStudy) -> Child:
    settings = study.scenario.analysis
    entering = entry("F to enter", settings.f_to_enter, edit("set_f_to_enter"))
    removing = entry("F to remove", settings.f_to_remove, assign_number("analysis", "f_to_remove"))
    return (
        checkbox("Select the variables stepwise, by Wilks' Λ", settings.stepwise, edit("select_stepwise")),
        settings.stepwise
        and h(
            "div.settings",
            field("f to enter", titled("F to enter", entering)),
            field("f to remove", titled("F to remove", removing)),
        ),
    )


def _cell(value: float) -> str:
    return "–" if np.isnan(value) else number(value, 7)


def _p_cell(value: float) -> str:
    return "–" if np.isnan(value) else p_value(value)


def _each_variable(report: Report) -> Node:
    found = report.study.effort.now(variable_table, unweighted(report.study.truth))
    rows = (
        (
            name,
            [
                _cell(found.wilks[column]),
                _cell(found.f[column]),
                _p_cell(found.p_value[column]),
                _cell(found.tolerance[column]),
                _cell(found.f_to_remove[column]),
                _p_cell(found.p_to_remove[column]),
            ],
        )
        for column, name in enumerate(report.variables)
    )
    head: list[Child] = ["Variable", "Λ", "F", "p", term("tolerance", "Tolerance"), term("F to remove"), "p"]
    return section(
        "Each variable",
        table(head, rows, "Each variable"),
        note(
            f"Λ and F are of the variable alone, with {found.freedom[0]} and {found.freedom[1]:,} degrees of "
            "freedom. Tolerance and F to remove are given all the others. "
            "Dropping variables by hand for a low F flatters every error but a test file's."
        ),
    )


def _selected(report: Report) -> Node:
    found = variable_table(on_columns(report.study.truth, report.columns))
    choices = report.findings.choices[report.subject] if report.findings and report.subject else ()
    uses = Counter(column for choice in choices for column in choice.columns)
    rows = []
    for place, column in enumerate(report.columns):
        cells = [_cell(found.tolerance[place]), _cell(found.f_to_remove[place])]
        rows.append(
            (report.variables[column], [*cells, f"{uses[column]} of {len(choices)}"] if choices else cells)
        )
    head = ["Variable", "Tolerance", "F to remove", *(["Folds that select it"] if choices else [])]
    return section("The selected variables", table(head, rows, "Selected variables"))


def _stepwise(report: Report) -> Child:
    settings = report.scenario.analysis
    thresholds = Thresholds(settings.f_to_enter, settings.f_to_remove)
    found = report.study.effort.now(select_stepwise, unweighted(report.study.truth), thresholds)
    if not found.columns:
        return note("No variable passes the F to enter.")
    rows = (
        (
            f"{place}. {report.variables[step.column]}",
            ["enters" if step.entered else "leaves", number(step.f, 7), number(step.wilks, 7)],
        )
        for place, step in enumerate(found.steps, 1)
    )
    steps = section(
        term("stepwise selection", "The steps"), table(["Step", "Move", "F", "Wilks' Λ"], rows, "Steps")
    )
    caution = note(
        "The best of many variables has a high F even in pure noise, so these are no tests of significance. "
        "The table of errors selects again without the rows that it counts."
    )
    return h("div.cards.wide", steps, _selected(report)), caution


def results(report: Report) -> Child:
    return report.scenario.analysis.stepwise and _stepwise(report), _each_variable(report)
