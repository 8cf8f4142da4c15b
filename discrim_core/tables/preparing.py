"""Steps that prepare a table for analysis, and the recipe that repeats them on other rows.

A step names a column as the file does, and a filter compares the file's own values. So the steps can be
given in any order, and removing one never breaks another.
"""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME, MAX_VARIABLES
from discrim_core.tables.numerals import number_label
from discrim_core.tables.values import as_labels, numbers_and_words


class Function(NamedTuple):
    title: str
    pattern: str  # of the variable's name
    apply: Callable[[np.ndarray], np.ndarray]


FUNCTIONS = {
    "log": Function("natural log", "log({})", np.log),
    "sqrt": Function("square root", "√{}", np.sqrt),
    "reciprocal": Function("reciprocal", "1/{}", np.reciprocal),
}
CATEGORIES = "categories"
COMPARISONS: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "==": ("is", operator.eq),
    "!=": ("is not", operator.ne),
    "<": ("is below", operator.lt),
    "<=": ("is at most", operator.le),
    ">": ("is above", operator.gt),
    ">=": ("is at least", operator.ge),
}
_MOST_ROWS_NAMED = 30


@dataclass(frozen=True)
class Rename:
    """Call `column` by another `name`."""

    column: str
    name: str

    def describe(self, name_of: Callable[[str], str] = str) -> str:
        """The step as a sentence."""
        return f"“{self.column}” is renamed “{self.name}”."


@dataclass(frozen=True)
class Transform:
    """Use the "log", "sqrt" or "reciprocal" of `column`, or treat its numbers as "categories"."""

    column: str
    function: str

    def __post_init__(self) -> None:
        if self.function not in (*FUNCTIONS, CATEGORIES):
            choices = ", ".join([*FUNCTIONS, CATEGORIES])
            raise InputError(f"There is no function “{self.function}”. Choose one of {choices}.")

    def describe(self, name_of: Callable[[str], str] = str) -> str:
        """The step as a sentence. `name_of` gives a column's name after renaming."""
        if self.function == CATEGORIES:
            return f"The values of “{name_of(self.column)}” are treated as categories."
        return f"“{name_of(self.column)}” is replaced by its {FUNCTIONS[self.function].title}."


@dataclass(frozen=True)
class Keep:
    """Keep only the rows where `column` compares so with `value`, as in `Keep("year", ">=", 2008)`.

    Text is compared as written, by "==" or "!=" only. An empty cell passes no comparison but "!=".
    Test rows and new cases must pass too, unless the filter is `training_only`.
    """

    column: str
    comparison: str
    value: float | str
    training_only: bool = False

    def __post_init__(self) -> None:
        if self.comparison not in COMPARISONS:
            choices = ", ".join(COMPARISONS)
            raise InputError(f"There is no comparison “{self.comparison}”. Choose one of {choices}.")
        if isinstance(self.value, str) and self.comparison not in ("==", "!="):
            words = COMPARISONS[self.comparison][0]
            raise InputError(f"“{words}” needs a number, and “{self.value}” is text.")

    def passes(self, cells: pd.Series) -> np.ndarray:
        """Which of a column's n cells meet the condition, as (n,) booleans."""
        compare = COMPARISONS[self.comparison][1]
        if not isinstance(self.value, str):
            return compare(numbers_and_words(cells)[0], self.value)
        codes, labels = as_labels(cells)
        return np.array([compare(label, self.value) for label in [*labels, None]])[codes]

    def condition(self, name_of: Callable[[str], str] = str) -> str:
        """Such as: “year” is at least 2008."""
        value = f"“{self.value}”" if isinstance(self.value, str) else number_label(self.value)
        return f"“{name_of(self.column)}” {COMPARISONS[self.comparison][0]} {value}"

    def describe(self, name_of: Callable[[str], str] = str) -> str:
        """The step as a sentence. `name_of` gives a column's name after renaming."""
        purpose = " for training" if self.training_only else ""
        return f"Only rows where {self.condition(name_of)} are kept{purpose}."


@dataclass(frozen=True)
class LeaveOut:
    """Do without these `rows` of the training table, which count its data rows from 1."""

    rows: Sequence[int]

    def describe(self, name_of: Callable[[str], str] = str) -> str:
        """The step as a sentence."""
        rows = sorted(self.rows)
        named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
        if len(rows) > _MOST_ROWS_NAMED:
            named += f" and {len(rows) - _MOST_ROWS_NAMED:,} more"
        return f"Row {named} is left out." if len(rows) == 1 else f"Rows {named} are left out."


Step = Rename | Transform | Keep | LeaveOut


@dataclass(frozen=True)
class Recipe:
    """How a table's columns become the variables of a fit. It holds no row.

    Attributes
    ----------
    class_column : str
    columns : tuple of str
        The chosen columns, as the file names them.
    classes : tuple of str
    steps : tuple of Rename, Transform, Keep and LeaveOut
    levels : dict
        The values of each column of categories. Each but the first has an indicator variable.
    """

    class_column: str
    columns: tuple[str, ...]
    classes: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def name_of(self, column: str) -> str:
        """What a column is called after renaming."""
        names = [step.name for step in self.steps if isinstance(step, Rename) and step.column == column]
        return names[-1] if names else column

    def function_of(self, column: str) -> str | None:
        """The `function` of a column's `Transform`, if it has one."""
        transforms = (step for step in self.steps if isinstance(step, Transform))
        return next((step.function for step in transforms if step.column == column), None)

    def variables_of(self, column: str) -> tuple[str, ...]:
        """The names of the variables that a column gives."""
        name = self.name_of(column)
        if len(levels := self.levels.get(column, ())) > 2:
            return tuple(f"{name} = {level}" for level in levels[1:])
        function = self.function_of(column)
        if function not in FUNCTIONS:
            return (name,)
        bare = name.isidentifier() or function == "log"
        return (FUNCTIONS[function].pattern.format(name if bare else f"({name})"),)

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of all p variables."""
        return tuple(name for column in self.columns for name in self.variables_of(column))

    @property
    def filters(self) -> list[Keep]:
        return [step for step in self.steps if isinstance(step, Keep)]

    @property
    def lasting_filters(self) -> list[Keep]:
        """Those that apply to other rows than the training rows too."""
        return [step for step in self.filters if not step.training_only]

    def check(self, table_columns: Sequence[str]) -> None:
        """Refuses steps that don't suit a table with these columns, and names that clash."""
        named = [step for step in self.steps if not isinstance(step, LeaveOut)]
        for step in named:
            if step.column not in table_columns:
                raise InputError(f"The table has no column “{step.column}” to prepare.")
            if isinstance(step, Rename) and step.name != step.column and step.name in table_columns:
                raise InputError(f"The table has a column “{step.name}” already. Choose another name.")
        if twice := _repeated([step.column for step in named if isinstance(step, Transform)]):
            raise InputError(f"“{twice}” is transformed twice. A column takes one function.")
        renamed = {step.column: step.name for step in named if isinstance(step, Rename)}
        variables = self.variables
        if twice := _repeated(list(renamed.values())) or _repeated(variables):
            raise InputError(f"Two columns would be called “{twice}”. Give one of them another name.")
        if len(variables) > MAX_VARIABLES:
            raise InputError(
                f"With an indicator for each category there are {len(variables):,} variables, "
                f"more than the limit of {MAX_VARIABLES}. Choose fewer."
            )
        for name in variables:
            if name not in table_columns and len(name) > MAX_NAME:
                raise InputError(f"The name “{name[:40]}…” is over the limit of {MAX_NAME} characters.")


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)
