"""The report's table of logistic regression's coefficients."""

import numpy as np

from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import note, table
from discrim_core.app.views.report.wording import Report
from discrim_core.app.views.shared.positive import positive_place
from discrim_core.rivals.logistic import Logistic
from discrim_core.samples.log_odds import log_odds

_LABEL = "Coefficients of logistic regression"
_LARGEST_SLOPE = 700  # whose odds ratio is a float


def reference_class(report: Report) -> int:
    """The class that the odds are against: the negative one of two, or else the first."""
    scenario = report.scenario
    return scenario.classroom.pair[1 - positive_place(scenario)] if len(scenario.classes) == 2 else 0


def _odds_ratio(slope: float) -> str:
    return number(np.exp(slope), 7) if abs(slope) < _LARGEST_SLOPE else "–"


def coefficients(report: Report) -> Child:
    rule = report.rival("logistic") if "logistic" in report.summary.fits else None
    if not isinstance(rule, Logistic):
        return note("There are none. ", report.summary.refusals.get("logistic", "No variable is selected."))
    truth = report.study.truth
    names = report.scenario.names
    reference = reference_class(report)
    others = [index for index in range(len(names)) if index != reference]
    proportions = truth.population.weights
    *slopes, constants = log_odds(rule, proportions, reference)[:, others].tolist()
    binary = len(others) == 1
    head = ["Variable", *(f"{names[index]} against {names[reference]}" for index in others)]
    rows = [
        (
            report.variables[column],
            [number(slope, 7) for slope in row] + ([_odds_ratio(*row)] if binary else []),
        )
        for column, row in zip(report.summary.fits["logistic"].columns, slopes, strict=True)
    ]
    rows.append(("Constant", [number(constant, 7) for constant in constants] + (["–"] if binary else [])))
    return (
        table([*head, "Odds ratio"] if binary else head, rows, _LABEL),
        note(
            "Each is the change in the log odds for one unit of its variable. ",
            "As some classes don't overlap, their size means little."
            if rule.separated
            else "They are fitted by maximum likelihood.",
            not np.allclose(truth.priors, proportions)
            and " The constant is for the sample proportions. The posteriors shift it to the priors in use.",
        ),
    )
