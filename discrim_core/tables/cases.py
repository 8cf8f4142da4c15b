"""New cases or a test file, lined up with the variables of a training table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from discrim_core.base.errors import InputError
from discrim_core.base.wording import counted
from discrim_core.tables.coding import code_column, recode, refuse
from discrim_core.tables.options import Reading
from discrim_core.tables.preparing import Recipe
from discrim_core.tables.selection import Selection
from discrim_core.tables.values import as_labels, complete_rows, is_numeric

_ROWS_JUDGED = 1000


@dataclass(frozen=True, eq=False)
class Cases:
    """The complete rows of a second table. They have `codes` only if it has the class column."""

    X: np.ndarray  # (n, p), in the order of the training variables
    rows: np.ndarray  # (n,), counting data rows from 1
    dropped: int  # for lacking a value
    codes: np.ndarray | None  # (n,), into the training classes
    filtered: int = 0


@dataclass(frozen=True, eq=False)
class PreparedCases:
    """Every row of a table of new cases."""

    X: np.ndarray  # (n, p), which is finite in the usable rows
    reasons: np.ndarray  # (n,) of str: why a row can't be classified, or "" if it can

    @property
    def usable(self) -> np.ndarray:
        """(n,) booleans."""
        return self.reasons == ""


def match_cases(
    reading: Reading, training: Selection, class_column: str, training_columns: Sequence[str]
) -> Cases:
    """The rows of another table that are fit to test on, after the training table's steps.

    Parameters
    ----------
    reading : Reading
        The other table. Its columns are found by `match_columns`.
    training : Selection
    class_column : str
    training_columns : sequence of str
        All of the training table's columns, in order.

    Returns
    -------
    Cases

    Raises
    ------
    InputError
        For a cell that gives no value though it isn't empty, or a class that training lacks.
    """
    frame = reading.frame
    recipe = replace(training.recipe, class_column=class_column)
    found = match_columns(reading, recipe, training_columns)
    passing = np.ones(len(frame), bool)
    for step in recipe.lasting_filters:
        if step.column in found:
            passing &= step.passes(frame[found[step.column]])
    if not passing.any():
        raise InputError("No row of the new table passes the filters.")

    usable = passing
    codes = None
    if class_column in found and frame[found[class_column]].notna().any():
        codes, fault = recode(frame[found[class_column]], recipe.classes)
        refuse(frame[found[class_column]], [fault], passing)
        usable = passing & (codes >= 0)
    columns = []
    for name in recipe.columns:
        values, faults = code_column(frame[found[name]], name, recipe)
        refuse(frame[found[name]], faults, usable)
        columns += values
    X, kept = complete_rows(columns, usable)
    return Cases(
        X=X,
        rows=np.flatnonzero(kept) + 1,
        dropped=int(np.count_nonzero(passing)) - len(X),
        codes=None if codes is None else codes[kept],
        filtered=int(np.count_nonzero(~passing)),
    )


def prepare_cases(frame: pd.DataFrame, recipe: Recipe, found: dict[str, str] | None = None) -> PreparedCases:
    """Repeat a training table's steps on new cases. No row is dropped or refused.

    A row's own class plays no part. Any other filter applies where the row has a value to compare.

    Parameters
    ----------
    frame : DataFrame
        n cases, with values as in the training file: before any log, say.
    recipe : Recipe
        As in `Selection.recipe`.
    found : dict, optional
        What `match_columns` gives. By default, columns are matched by name.

    Returns
    -------
    PreparedCases
    """
    found = _complete(_by_name(list(frame.columns), recipe), recipe) if found is None else found
    reasons = np.full(len(frame), "", object)
    usable = np.ones(len(frame), bool)

    def rule_out(rows: np.ndarray, reason: str | np.ndarray) -> None:
        reasons[rows] = reason
        usable[rows] = False

    for step in recipe.lasting_filters:
        if step.column in found and step.column != recipe.class_column:
            cells = frame[found[step.column]]
            failing = ~step.passes(cells) & cells.notna().to_numpy()
            rule_out(usable & failing, f"The rules are for rows where {step.condition(recipe.name_of)}.")
    columns = []
    for column in recipe.columns:
        cells = frame[found[column]]
        name = recipe.name_of(column)
        values, faults = code_column(cells, column, recipe)
        for fault in faults:
            codes, labels = as_labels(cells[usable & fault.cells])
            sentences = [f"In “{name}”, “{label[:60]}” {fault.complaint}." for label in labels]
            rule_out(usable & fault.cells, np.array(sentences, object)[codes])
        rule_out(usable & np.isnan(values[0]), f"“{name}” has no value.")
        columns += values
    return PreparedCases(np.column_stack(columns), reasons)


def barring_columns(frame: pd.DataFrame, recipe: Recipe, found: dict[str, str]) -> list[str]:
    """The columns whose filters bar all of another table's rows or, if none does, some of them.

    `found` is what `match_columns` gives. The class column is never among them.
    """
    passing: dict[str, np.ndarray] = {}
    for step in recipe.lasting_filters:
        if step.column in found and step.column != recipe.class_column:
            passing[step.column] = step.passes(frame[found[step.column]]) & passing.get(step.column, True)
    barring_all = [column for column, passes in passing.items() if not passes.any()]
    return barring_all or [column for column, passes in passing.items() if not passes.all()]


def match_columns(reading: Reading, recipe: Recipe, training_columns: Sequence[str] = ()) -> dict[str, str]:
    """Find a training table's columns in another table: by name, or by position if it has no header.

    Parameters
    ----------
    reading : Reading
        The other table. A renamed column may go by either name. Letter case and spaces are ignored.
    recipe : Recipe
    training_columns : sequence of str, optional
        All of the training table's columns, in order.

    Returns
    -------
    dict
        The other table's name for each chosen column, and for the class and filtered columns if it has them.
    """
    names = list(reading.frame.columns)
    found = _by_name(names, recipe)
    everything = list(training_columns)
    numbered = everything and all(name == f"Column {place}" for place, name in enumerate(everything, 1))
    # A header may name what the training table only numbered.
    if reading.options.header and not (numbered and set(recipe.columns) - set(found)):
        return _complete(found, recipe)
    order = _names_by_position(len(names), recipe, everything)
    placed = dict(zip(order, names, strict=True))
    if reading.options.header and any(placed.get(column) != name for column, name in found.items()):
        return _complete(found, recipe)  # position must not contradict a name
    if recipe.class_column in placed and recipe.classes:
        _require_labels(reading.frame[placed[recipe.class_column]], recipe)
    return {column: placed[column] for column in _wanted(recipe) if column in placed}


def _require_labels(cells: pd.Series, recipe: Recipe) -> None:
    """A table may be as wide as the training table for another reason, such as an ID in place of a class."""
    codes, strangers = recode(cells.iloc[:_ROWS_JUDGED], recipe.classes)
    known = np.count_nonzero(codes >= 0)
    unknown = np.count_nonzero(strangers.cells)
    # Some of a measurement's values may equal a numbered class by chance.
    if unknown and (not known or (is_numeric(cells) and unknown > known)):
        example = str(cells.iloc[strangers.cells.argmax()])[:40]
        raise InputError(
            f"It isn't clear which column is which. By position, “{cells.name}” would be the class, but "
            f"“{example}” {strangers.complaint}. Give the table a header, or just the variables in order "
            f"({', '.join(map(recipe.name_of, recipe.columns))})."
        )


def _wanted(recipe: Recipe) -> list[str]:
    return [*recipe.columns, recipe.class_column, *(step.column for step in recipe.filters)]


def _by_name(names: list[str], recipe: Recipe) -> dict[str, str]:
    found = {
        column: _find(column, names) or _find(recipe.name_of(column), names) for column in _wanted(recipe)
    }
    claims = list(found.values())
    # Where two columns differ only in letter case, one name can't stand for both.
    return {
        column: name for column, name in found.items() if name and (name == column or claims.count(name) == 1)
    }


def _complete(found: dict[str, str], recipe: Recipe) -> dict[str, str]:
    for column in recipe.columns:
        if column not in found:
            raise InputError(
                f"The new table has no values in a column called “{recipe.name_of(column)}”, "
                f"or has several such columns. It needs: {', '.join(map(recipe.name_of, recipe.columns))}."
            )
    return found


def _names_by_position(width: int, recipe: Recipe, everything: list[str]) -> list[str]:
    without_class = [name for name in everything if name != recipe.class_column]
    for names in (list(recipe.columns), everything, without_class):
        if len(names) == width:
            return names
    whole = f", or the {len(everything)} columns of the training table" if everything else ""
    raise InputError(
        f"The new table has {counted(width, 'column')} and no matching names. Give it a header, "
        f"or just the {counted(len(recipe.columns), 'variable')} in order "
        f"({', '.join(map(recipe.name_of, recipe.columns))}){whole}."
    )


def _find(wanted: str, choices: Sequence[str]) -> str | None:
    """The exact match, or else the only match when letter case and spaces are ignored."""
    if wanted in choices:
        return wanted
    key = "".join(str(wanted).casefold().split())
    matches = [choice for choice in choices if "".join(str(choice).casefold().split()) == key]
    return matches[0] if len(matches) == 1 else None
