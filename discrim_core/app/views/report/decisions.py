"""The decisions on new cases, as the Report page shows them."""

import numpy as np
import pandas as pd

from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.actions import download
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number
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
from discrim_core.base.wording import counted
from discrim_core.tables import Recipe
from discrim_core.tables.selection import naming_column
from discrim_core.tables.values import as_labels, find_label

_SHOWN = 50  # rows
_MOST_POSTERIORS = 40  # columns
_QUICK_CELLS = 50_000
_DOUBT = "The posteriors only compare the classes with one another, so don't trust the decision."


def _texts(cells: pd.Series) -> list[str]:
    codes, labels = as_labels(cells)
    return [labels[code][:40] if code >= 0 else "" for code in codes]


def _own_columns(study: FullStudy, batch: Batch, numbers: np.ndarray) -> list[tuple[str, list[str]]]:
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


def _table(results: Results, numbers: np.ndarray, own: list[tuple[str, list[str]]]) -> Node:
    columns: list[tuple[str, list[str]]] = own + [
        (str(name), _texts(cells)) for name, cells in results.decisions.items()
    ]
    remarks = results.remarks[REASON].fillna("").mask(results.remarks[UNLIKE] == "yes", UNLIKE)
    if (remarks != "").any():
        columns.append(("Remark", remarks.tolist()))
    for name, values in results.posteriors.iloc[:, :_MOST_POSTERIORS].items():
        columns.append(
            (str(name), ["" if np.isnan(value) else number(round(value, 6), 6) for value in values])
        )
    names, cells = zip(*columns, strict=True)
    rows = zip(map(str, numbers.tolist()), zip(*cells, strict=True), strict=True)
    return h("div.preview", table(["Row", *names], rows, "Decisions and posteriors"))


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
            "The download keeps every row, and gives the reason.",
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


def batch_decisions(study: FullStudy, handed: Reported | Absent, batch: Batch) -> Node:
    if isinstance(handed, Absent):
        return _without_rules(study, handed)
    numbers = batch.numbers[:_SHOWN]
    total = len(batch.numbers)
    slow = total * study.truth.means.size > _QUICK_CELLS
    found = study.effort.later(doubts_about, batch, handed.problem, handed.columns, slow=slow)
    return h(
        "div.classified",
        _heeding(batch.recipe, handed),
        awaited(found, _warnings, "div.doubts"),
        _table(classify_rows(handed, batch, numbers), numbers, _own_columns(study, batch, numbers)),
        total > len(numbers) and note(f"The first {len(numbers)} of {total:,}."),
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
        _table(results, np.ones(1, int), []),
        _saving(),
    )
