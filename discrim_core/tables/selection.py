"""The chosen columns of a table, as the arrays that an analysis takes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES
from discrim_core.base.wording import counted
from discrim_core.tables.coding import code_column, refuse
from discrim_core.tables.preparing import CATEGORIES, FUNCTIONS, LeaveOut, Recipe, Step
from discrim_core.tables.values import (
    as_labels,
    complete_rows,
    is_mostly_numbers,
    is_numeric,
    label_order,
    numbers_and_words,
)

MAX_LEVELS = 30


@dataclass(frozen=True, eq=False)
class Selection:
    """The complete rows of the chosen columns, and what it took to get them.

    Each of the table's rows is counted once: as used, or else as the first of filtered, left out and dropped.
    """

    X: np.ndarray  # (n, p)
    codes: np.ndarray  # (n,), into classes
    classes: tuple[str, ...]
    variables: tuple[str, ...]
    rows: np.ndarray  # (n,), counting the table's data rows from 1
    dropped: int  # for lacking a chosen column
    vanished: tuple[str, ...]  # classes whose every row was dropped
    case_clashes: tuple[tuple[str, ...], ...]  # commonest spelling first; listed whether merged or not
    recipe: Recipe
    filtered: int  # by `Keep`
    left_out: int  # by `LeaveOut`
    unlabelled: np.ndarray  # the numbers of the dropped rows that lack a class


def select(
    frame: pd.DataFrame,
    class_column: str | None,
    variables: Sequence[str],
    merge_case: bool = False,
    steps: Sequence[Step] = (),
) -> Selection:
    """Take a class column and variables from a table, dropping the rows that lack any of them.

    Parameters
    ----------
    frame : DataFrame
    class_column : str
    variables : sequence of str
        Columns of numbers or of text. Text gives an indicator variable for each of its values but the
        first in alphabetical order, so two values are coded 0 and 1.
    merge_case : bool
        Whether labels that differ only in letter case become their commonest spelling.
    steps : sequence of Rename, Transform, Keep and LeaveOut
        In any order. Here and in the steps, columns go by the names that `frame` gives them.

    Returns
    -------
    Selection
        With `X` (n, p), `codes` (n,) and `classes`, and the `recipe` for other rows.
    """
    class_column = _checked_choice(frame, class_column, variables)
    recipe = Recipe(class_column, tuple(variables), steps=tuple(steps))
    recipe.check(list(frame.columns))
    passing, wanted = _wanted_rows(frame, recipe)

    codes, labels = as_labels(frame[class_column])
    clashes = _case_clashes(codes, labels)
    if merge_case:
        labels = _merged(labels, clashes)
    labelled = wanted & (codes >= 0)

    numbers = {}
    categories = {}
    for name in variables:
        if _holds_categories(frame[name], recipe.function_of(name), labelled):
            categories[name], spellings = _categories(frame[name], merge_case)
            clashes += spellings
        else:
            numbers[name], faults = code_column(frame[name], name, recipe)
            refuse(frame[name], faults, labelled)
    usable = labelled.copy()
    if categories:  # a category that no complete row has would give a constant variable
        for values in (*categories.values(), *(values for [values] in numbers.values())):
            usable &= pd.notna(np.asarray(values))
    recipe = replace(recipe, levels={name: _levels(cells[usable]) for name, cells in categories.items()})
    recipe.check(list(frame.columns))
    numbers |= {name: code_column(cells, name, recipe).values for name, cells in categories.items()}
    X, kept = complete_rows([values for name in variables for values in numbers[name]], usable)

    classes = _classes(class_column, labels, codes[kept])
    vanished = label_order(list(_occurring(labels, codes[labelled]) - set(classes)))
    if len(classes) < 2:
        raise _only_one(class_column, classes[0], vanished, narrowed=len(set(labels)) > 1)
    recode = np.array([classes.index(label) if label in classes else -1 for label in labels], np.int16)
    return Selection(
        X=X,
        codes=recode[codes[kept]],
        classes=tuple(classes),
        variables=recipe.variables,
        rows=np.flatnonzero(kept) + 1,
        dropped=int(np.count_nonzero(wanted)) - len(X),
        vanished=tuple(vanished),
        case_clashes=tuple(dict.fromkeys(clashes)),
        recipe=replace(recipe, classes=tuple(classes)),
        filtered=int(np.count_nonzero(~passing)),
        left_out=int(np.count_nonzero(passing & ~wanted)),
        unlabelled=np.flatnonzero(wanted & ~labelled) + 1,
    )


def naming_column(frame: pd.DataFrame, spare: Sequence[str]) -> str | None:
    """Of the `spare` columns, the one that best tells a table's first rows apart, such as an ID."""
    head = frame.iloc[:100]
    candidates = [name for name in spare if name == frame.columns[0] or not is_numeric(head[name])]
    return max(candidates, key=lambda name: head[name].nunique(), default=None)


def _checked_choice(frame: pd.DataFrame, class_column: str | None, variables: Sequence[str]) -> str:
    if class_column is None:
        raise InputError(
            f"No column looks like a class: one with 2 to {MAX_CLASSES} different values that repeat. "
            "Choose the column that holds the classes. "
            "If each class has its own sheet or columns, stack them, with a column that names the class."
        )
    if not len(variables):
        raise InputError("Choose at least one variable.")
    if len(variables) > MAX_VARIABLES:
        raise InputError(
            f"{len(variables):,} variables are more than the limit of {MAX_VARIABLES}. Choose fewer."
        )
    chosen = [class_column, *variables]
    for name in chosen:
        if name not in frame.columns:
            raise InputError(f"The table has no column “{name}”. Choose another.")
        if chosen.count(name) > 1:
            raise InputError(f"“{name}” is chosen twice. A column can be the class or one variable.")
    return class_column


def _wanted_rows(frame: pd.DataFrame, recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows that pass the filters, and of those of them that aren't left out."""
    passing = np.ones(len(frame), bool)
    for step in recipe.filters:
        passing &= step.passes(frame[step.column])
        if not passing.any():
            raise InputError(f"No row is left where {step.condition(recipe.name_of)}.")
    wanted = passing.copy()
    for row in (row for step in recipe.steps if isinstance(step, LeaveOut) for row in step.rows):
        if not 1 <= row <= len(frame):
            raise InputError(
                f"There is no row {row:,} to leave out: the table has {counted(len(frame), 'row')}."
            )
        wanted[row - 1] = False
    if not wanted.any():
        raise InputError("Every row is left out. Put some back.")
    return passing, wanted


def _holds_categories(cells: pd.Series, function: str | None, wanted: np.ndarray) -> bool:
    if function == CATEGORIES:
        return True
    if function in FUNCTIONS or is_numeric(cells):
        return False
    if cells.nunique() == 2 and numbers_and_words(cells)[1].any():  # such as 2 and 3+
        return True
    # A word among measurements is a fault to name, even where few rows are left to tell by.
    return not (is_mostly_numbers(cells) or is_mostly_numbers(cells[wanted]))


def _categories(cells: pd.Series, merge_case: bool) -> tuple[pd.Series, list[tuple[str, ...]]]:
    """The cells as labels, and their spellings that clash."""
    codes, labels = as_labels(cells)
    clashes = _case_clashes(codes, labels)
    # Yes, yes and No are surely two values, so that needs no asking.
    if merge_case or (len(labels) > 2 and len({label.casefold() for label in labels}) == 2):
        labels = _merged(labels, clashes)
    places, distinct = pd.factorize(np.array(labels, object))
    merged = pd.Categorical.from_codes(np.append(places, -1)[codes], pd.Index(distinct))
    return pd.Series(merged, name=cells.name), clashes


def _levels(cells: pd.Series) -> tuple[str, ...]:
    labels = as_labels(cells)[1]
    if len(labels) > MAX_LEVELS:
        raise InputError(
            f"“{cells.name}” has {len(labels):,} different values, more than the limit of {MAX_LEVELS} "
            "categories. Leave the column out."
        )
    spellings = _by_folded_case(labels)
    return tuple(label for folded in label_order(list(spellings)) for label in sorted(spellings[folded]))


def _occurring(labels: list[str], codes: np.ndarray) -> set[str]:
    return {labels[code] for code in np.flatnonzero(np.bincount(codes))}


def _classes(class_column: str, labels: list[str], codes: np.ndarray) -> list[str]:
    present = _occurring(labels, codes)
    if len(present) > MAX_CLASSES:
        raise InputError(
            f"“{class_column}” has {len(present):,} different values, "
            f"more than the limit of {MAX_CLASSES} classes. "
            "Choose another class column."
        )
    return label_order(list(present))


def _only_one(class_column: str, label: str, vanished: list[str], narrowed: bool) -> InputError:
    if narrowed and not vanished:
        return InputError(f"That leaves only one class, “{label}”, and a second class is needed.")
    lost = f" Every row of “{vanished[0]}” lacks a chosen variable." if vanished else ""
    return InputError(
        f"“{class_column}” has only one class, “{label}”, and a second class is needed.{lost} "
        "Add rows of another class, or choose other columns."
    )


def _by_folded_case(labels: list[str]) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for label in labels:
        spellings[label.casefold()].append(label)
    return spellings


def _case_clashes(codes: np.ndarray, labels: list[str]) -> list[tuple[str, ...]]:
    counts = dict(zip(labels, np.bincount(codes + 1, minlength=len(labels) + 1)[1:].tolist(), strict=True))
    clashing = (group for group in _by_folded_case(labels).values() if len(group) > 1)
    return sorted(tuple(sorted(group, key=lambda label: (-counts[label], label))) for group in clashing)


def _merged(labels: list[str], clashes: list[tuple[str, ...]]) -> list[str]:
    commonest = {label: group[0] for group in clashes for label in group}
    return [commonest.get(label, label) for label in labels]
