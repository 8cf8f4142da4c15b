"""One column's cells as the values of its variables, by a recipe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from discrim_core.base.arrays import LARGEST
from discrim_core.base.wording import quoted
from discrim_core.tables.preparing import FUNCTIONS, Recipe
from discrim_core.tables.values import as_labels, cell_error, find_label, numbers_and_words

_MOST_TRIED = 300


class Fault(NamedTuple):
    """Cells that hold something, but give no value."""

    cells: np.ndarray  # (n,) booleans
    complaint: str
    remedy: str


class Coded(NamedTuple):
    values: list[np.ndarray]  # (n,) for each variable, with NaN where a cell gives none
    faults: list[Fault]


def code_column(cells: pd.Series, column: str, recipe: Recipe) -> Coded:
    """The variables that `recipe` makes of its `column`, whose n `cells` may come from any table."""
    if column in recipe.levels:
        return _indicators(cells, recipe.levels[column])
    values, words = numbers_and_words(cells)
    faults = [Fault(words, "is not a number", "Correct it, or leave the column out")]

    def rule_out(at_fault: np.ndarray, complaint: str, remedy: str) -> np.ndarray:
        if not at_fault.any():
            return values
        faults.append(Fault(at_fault, complaint, remedy))
        return np.where(at_fault, np.nan, values)

    values = rule_out(np.isinf(values), "is infinite", "Correct it, or leave the cell empty")
    if function := FUNCTIONS.get(recipe.function_of(column) or ""):
        given = ~np.isnan(values)
        with np.errstate(all="ignore"):
            values = function.apply(values)
        remedy = "Filter such rows out, or choose another function"
        values = rule_out(given & ~np.isfinite(values), f"has no {function.title}", remedy)
    values = rule_out((values >= LARGEST) | (values <= -LARGEST), "is too large", "Use larger units")
    return Coded([values], faults)


def recode(cells: pd.Series, known: Sequence[str]) -> tuple[np.ndarray, Fault]:
    """Codes (n,) into `known`, with −1 for a cell that is empty or holds another label."""
    codes, labels = as_labels(cells)
    exact = {label: place for place, label in enumerate(known)}
    # Looser matching is slow, and a column of so many labels is not the one that training had.
    places = [
        find_label(label, known) if len(labels) <= _MOST_TRIED else exact.get(label) for label in labels
    ]
    found = np.array([*(-1 if place is None else place for place in places), -1], np.int16)[codes]
    complaint = f"is not among the training labels ({quoted(known)})"
    return found, Fault((found < 0) & (codes >= 0), complaint, "Correct it, or remove the row")


def _indicators(cells: pd.Series, levels: Sequence[str]) -> Coded:
    codes, fault = recode(cells, levels)
    # A lone category still gives a variable, which the fit then names as constant.
    values = [np.where(codes < 0, np.nan, codes == code) for code in range(1, max(len(levels), 2))]
    return Coded(values, [fault])


def refuse(cells: pd.Series, faults: Sequence[Fault], among: np.ndarray) -> None:
    """Raises an `InputError` for the first fault in the rows that `among` (n,) flags."""
    for fault in faults:
        if fault.cells.any() and (at_fault := fault.cells & among).any():
            raise cell_error(cells, at_fault, f"{fault.complaint}. {fault.remedy}")
