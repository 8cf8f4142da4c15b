"""The decisions on new cases, as the Report page shows them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.actions import download
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed
from discrim_core.app.ui.parts import awaited, note, table, warning
from discrim_core.app.views.report.batch import Batch, recipe_of, typed_row
from discrim_core.app.views.report.classified import (
    REASON,
    UNLIKE,
    Doubts,
    Results,
    SomeRows,
    classify,
    classify_rows,
    doubts_about,
    needed,
    prepared,
)
from discrim_core.app.views.report.reported import Reported
from discrim_core.app.views.report.wording import rule_in_words
from discrim_core.base.wording import counted
from discrim_core.model.kinds import kind_of
from discrim_core.tables import Recipe
from discrim_core.tables.selection import naming_column
from discrim_core.tables.values import as_labels, find_label

_SHOWN = 50  # rows
_EXPORTED = 1000
_LABEL = "Decisions and posteriors"
_QUICK_CELLS = 50_000
_DOUBT = "The posteriors only compare the classes with one another, so don't trust the decision."

Column = tuple[str, list[str]]  # a heading and its cells


def _texts(cells: pd.Series) -> list[str]:
    codes, labels = as_labels(cells)
    return [labels[code][:40] if code >= 0 else "" for code in codes]


def _own_columns(study: FullStudy, batch: Batch, numbers: np.ndarray) -> list[Column]:
    """A column that may identify the cases, and their true classes if they have any."""
    rows = batch.rows(numbers)
    recipe = batch.recipe
    used = {batch.found.get(column) for column in (*recipe.columns, recipe.class_column)}
    naming = naming_column(rows, [name for name in rows.columns if name not in used])
    columns = [(naming, _texts(rows[naming]))] if naming else []
    if (name := batch.found.get(recipe.class_column)) and rows[name].notna().any():
        labels = _texts(rows[name])
        places = {label: find_label(label, recipe.classes) for label in set(labels)}
        shown = {label: label if at is None else study.scenario.names[at] for label, at in places.items()}
        columns.append(("True class", [shown[label] for label in labels]))
    return columns


def _probability(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.6f}"


def _posterior_headings(handed: Reported) -> list[str]:
    return [f"P({label})" for label in handed.problem.classes]


def _by_case(handed: Reported, results: Results, numbers: np.ndarray, own: list[Column]) -> Node:
    """Every rule's posteriors would run off the page, so only the first rule's are here."""
    first, *others = ((str(name), _texts(cells)) for name, cells in results.decisions.items())
    posteriors = [
        (heading, list(map(_probability, results.posteriors.iloc[:, place])))
        for place, heading in enumerate(_posterior_headings(handed))
    ]
    remarks = results.remarks[REASON].fillna("").mask(results.remarks[UNLIKE] == "yes", UNLIKE)
    remarked = [("Remark", remarks.tolist())] if (remarks != "").any() else []
    names, cells = zip(*own, first, *posteriors, *others, *remarked, strict=True)
    rows = zip(map(str, numbers.tolist()), zip(*cells, strict=True), strict=True)
    return h("div.preview", table(["Row", *names], rows, _LABEL))


def _by_rule(handed: Reported, results: Results) -> Node:
    """Of a single case."""
    posteriors = results.posteriors.to_numpy().reshape(len(handed.rules), -1)
    rows = (
        (kind_of(name).title, [str(decision), *map(_probability, own)])
        for name, decision, own in zip(handed.rules, results.decisions.iloc[0], posteriors, strict=True)
    )
    return h("div.preview", table(["Rule", "Decides", *_posterior_headings(handed)], rows, _LABEL))


def _equal_priors(study: FullStudy, shown: Iterable[str]) -> Child:
    """Why Fisher's posteriors can be far from LDA's."""
    unheeded = not study.scenario.rule.weighted and np.ptp(study.truth.priors) > 1e-9
    return "Fisher's rule takes the priors as equal. " if unheeded and "fisher" in shown else None


def _which(rows: SomeRows) -> str:
    named = ", ".join(map(str, rows.first)) + (", …" if rows.count > len(rows.first) else "")
    return f"{'row' if rows.count == 1 else 'rows'} {named}"


def _warnings(found: Doubts) -> Child:
    unusable, unlike = found
    cases = counted(unlike.count, "case is", "cases are")
    return (
        unlike.count > 0 and warning(f"{cases} unlike every class: {_which(unlike)}. {_DOUBT}"),
        unusable.count > 0
        and warning(
            f"{counted(unusable.count, 'case')} can't be classified: {_which(unusable)}. ",
            h("span.hint", "The download keeps every row, and gives the reason."),
        ),
    )


def _saving() -> Node:
    return h("div.actions", button("Download with posteriors and decisions", download("cases")))


def _without_rules(study: FullStudy, absent: Absent) -> Node:
    """While the rules are being worked out, the last decisions stay, dimmed."""
    if isinstance(absent, Missing):
        return h("div.classified", note(absent.reason))
    return h("div.classified", note("The decisions come once the report is done."), stale=not study.stopped)


def _heeding(recipe: Recipe, handed: Reported) -> Child:
    columns = needed(recipe, handed.columns).columns
    names = listed([recipe.name_of(column) for column in columns], 12)
    return len(columns) < len(recipe.columns) and note(f"The rules need only {names}.")


def batch_decisions(
    study: FullStudy, handed: Reported | Absent, batch: Batch, exporting: bool = False
) -> Node:
    if isinstance(handed, Absent):
        return _without_rules(study, handed)
    numbers = batch.numbers[: _EXPORTED if exporting else _SHOWN]
    total = len(batch.numbers)
    slow = total * study.truth.means.size > _QUICK_CELLS
    found = study.effort.later(doubts_about, batch, handed.problem, handed.columns, slow=slow)
    first = next(iter(handed.rules))
    return h(
        "div.classified",
        _heeding(batch.recipe, handed),
        awaited(found, _warnings, "div.doubts"),
        _by_case(handed, classify_rows(handed, batch, numbers), numbers, _own_columns(study, batch, numbers)),
        note(
            total > len(numbers) and f"The first {len(numbers):,} of {total:,}. ",
            f"The posteriors are those of {rule_in_words(first)}. ",
            _equal_priors(study, [first]),
            len(handed.rules) > 1 and h("span.hint", "The download has the other rules' too."),
        ),
        _saving(),
    )


def typed_decision(study: FullStudy, handed: Reported | Absent) -> Child:
    if isinstance(handed, Absent):
        return bool(study.scenario.cases.typed) and _without_rules(study, handed)
    recipe = recipe_of(study)
    heeding = _heeding(recipe, handed)
    row = typed_row(study, needed(recipe, handed.columns).columns)
    if row is None:
        return heeding
    case = prepared(row, recipe, handed.columns)
    if not case.usable[0]:
        return h("div.classified", heeding, warning(f"This case can't be classified. {case.reasons[0]}"))
    results = classify(handed, case)
    return h(
        "div.classified",
        heeding,
        results.remarks[UNLIKE][0] == "yes" and warning(f"This case is unlike every class. {_DOUBT}"),
        _by_rule(handed, results),
        (aside := _equal_priors(study, handed.rules)) and note(aside),
        _saving(),
    )
