"""The report's tables about the fitted model."""

import numpy as np

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number, p_value
from discrim_core.app.ui.parts import matrix_table, note, section, table
from discrim_core.app.views.report.reported import on_columns
from discrim_core.app.views.report.wording import Report, p_equals
from discrim_core.app.views.shared.matrices import class_names, weights
from discrim_core.base.arrays import Floats
from discrim_core.base.wording import counted
from discrim_core.samples.canonical import Canonical, classification_functions, squared_distances

_MOST_CELLS = 6000  # of covariance matrices; the HTML report has room for more
_MOST_CELLS_EXPORTED = 200_000


def _cards(columns: int, *sections: Child) -> Child:
    return h("div.cards" if columns <= 3 else "div.field", sections)


def _wilks(canonical: Canonical) -> Node:
    rows = []
    tests = zip(canonical.wilks, canonical.bartlett(), canonical.rao(), strict=True)
    for rank, (wilks, bartlett, rao) in enumerate(tests, 1):
        cells = [number(wilks, 7)]
        for test in (bartlett, rao):
            cells += [number(test.statistic, 7), ", ".join(map(number, test.freedom)), p_value(test.p_value)]
        rows.append((f"{rank} onwards", cells))
    head = ["Discriminants", "Λ", "Bartlett's χ²", "df", "p", "Rao's F", "df", "p"]
    return section(term("Wilks' lambda", "Wilks' Λ"), table(head, rows, "Wilks' lambda"))


def _names(report: Report) -> list[str]:
    return [report.variables[column] for column in report.columns]


def _separation(report: Report, canonical: Canonical) -> str:
    p = canonical.rao()[0].p_value
    if p >= 0.05:
        return f"The class means may differ by chance alone (Wilks' Λ, {p_equals(p)})."
    leading = _names(report)[int(np.abs(canonical.structure[:, 0]).argmax())]
    carried = (
        f"The first discriminant carries {canonical.shares[0]:.0%} of the separation, and"
        if len(canonical.shares) > 1
        else "The one discriminant"
    )
    return f"{carried} follows {leading} most closely."


def discriminants(frame: Frame, report: Report) -> Child:
    problem = on_columns(report.study.truth, report.columns)
    if problem.population.singular:
        return note("There are none. ", problem.population.singular)
    canonical = Canonical(problem)
    variables = _names(report)
    ranks = [str(rank + 1) for rank in range(len(canonical.eigenvalues))]
    if not ranks:
        return note("No Fisher direction exists, because the class means coincide.")
    spectrum = np.column_stack(
        [canonical.eigenvalues, canonical.shares, canonical.shares.cumsum(), canonical.correlations]
    )
    correlation = term("canonical correlation", "Canonical correlation")
    headings: list[Child] = ["Eigenvalue", "Share", "Cumulative", correlation]
    eigenvalues = matrix_table(ranks, headings, spectrum, "Eigenvalues", 8)

    def by_rank(title: str, rows: list[str] | list[Child], values: Floats) -> Node:
        return section(title, matrix_table(rows, ranks, values, title))

    coefficients = _cards(
        len(ranks),
        by_rank(
            "Raw coefficients", [*variables, "Constant"], np.vstack([canonical.raw, canonical.constants])
        ),
        by_rank("Standardised coefficients", variables, canonical.standardised),
        by_rank("Structure coefficients", variables, canonical.structure),
        by_rank("Centroids", class_names(frame), canonical.centroids),
    )
    explanation = note(
        "Scores have pooled variance 1. Standardised and structure coefficients use the pooled "
        "within-class covariance. Signs are arbitrary."
    )
    reading = h("p", _separation(report, canonical))
    too_small = "The p-values are too small, because "
    caution: Child = None
    if report.scenario.analysis.stepwise:
        caution = note(too_small, "the variables were selected for separating these very rows.")
    elif report.summary.estimate("groups"):
        caution = note(too_small, "they take every row as independent.")
    return reading, section("Eigenvalues", eigenvalues), _wilks(canonical), caution, coefficients, explanation


def functions(frame: Frame, report: Report) -> Child:
    problem = on_columns(report.study.basis, report.columns)
    if problem.population.singular:
        return note("There are none. ", problem.population.singular)
    names = class_names(frame)
    coefficients, constants = classification_functions(problem)
    with np.errstate(divide="ignore"):
        log_priors = np.log(problem.priors) + (0 if problem.tilts is None else problem.tilts)
    values = np.vstack([coefficients.T, constants, constants + log_priors])
    rows = [*_names(report), "Constant", "Constant + ln prior"]
    difference = None
    if len(names) == 2:
        label = "Difference of the classification functions"
        gap = values[:, :1] - values[:, 1:]
        difference = section(
            "Their difference", matrix_table(rows, [(names[0], " less ", names[1])], gap, label)
        )
    deciding = note(
        "With equal costs, LDA decides for the largest function, using the constant with ln prior.",
        report.scenario.built_for and " These priors are those that the rules are built for.",
    )
    distances = matrix_table(names, names, squared_distances(problem), "Squared distances", 8)
    linear = matrix_table(rows, names, values, "Classification functions", 9)
    return _cards(
        len(names),
        section("LDA's classification functions", linear, deciding),
        difference,
        section(("Squared ", term("Mahalanobis distance", "Mahalanobis distances")), distances),
    )


def estimates(frame: Frame, report: Report) -> Child:
    problem = on_columns(report.study.truth, report.columns)
    names = class_names(frame)
    variables = _names(report)
    room = (_MOST_CELLS_EXPORTED if frame.exporting else _MOST_CELLS) // len(variables) ** 2
    matrices = [("Pooled covariance", problem.population.pooled)]
    for name, matrix in zip(problem.classes, problem.covariances, strict=True):
        matrices.append((f"Covariance of {name}", matrix))
    shown = (
        section(title, matrix_table(variables, variables, matrix, title)) for title, matrix in matrices[:room]
    )
    sizes_and_means = np.vstack([report.scenario.sizes, problem.means.T])
    means = section("Class means", matrix_table(["Rows", *variables], names, sizes_and_means, "Class means"))
    further = "in Python, Problem.fit gives them all" if frame.exporting else "the HTML report has more"
    unshown = counted(len(matrices) - room, "covariance matrix is", "covariance matrices are")
    return (
        _cards(len(names), weights(frame), means),
        _cards(len(variables), shown),
        room < len(matrices) and note(f"{unshown} too large to show here; {further}."),
    )
