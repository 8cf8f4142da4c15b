"""Where new cases come from: typed values, a file, or the training table itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from discrim_core.app.state.dataset import Dataset, Table
from discrim_core.app.state.files import Files
from discrim_core.app.state.sources import Source, TableFile
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study
from discrim_core.base.arrays import Integers
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.tables import (
    ReadOptions,
    Recipe,
    match_columns,
    read_as_written,
)

_BLOCK_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class Batch:
    """The rows of a table that are to be classified. It is fit to be a cache key."""

    file: TableFile
    table: Table
    source: Source
    training: Dataset | None  # None where only the model is at hand
    kind: str  # as in `NewCases`

    @cached_property
    def recipe(self) -> Recipe:
        return self.training.selection.recipe if self.training else self.source.recipe

    @cached_property
    def found(self) -> dict[str, str]:
        """This table's name for each column of the training table that it has."""
        if self.kind != "file":
            return {column: column for column in self.table.columns}
        everything = list(self.training.frame.columns) if self.training else []
        return match_columns(self.table.reading, self.recipe, everything)

    @cached_property
    def numbers(self) -> Integers:
        if self.kind == "unlabelled" and self.training:
            return self.training.selection.unlabelled
        return np.arange(1, len(self.table.reading.frame) + 1)

    def rows(self, numbers: Integers) -> pd.DataFrame:
        return self.table.reading.frame.iloc[numbers - 1]

    def blocks(self) -> Iterator[Integers]:
        """`numbers`, in parts small enough to work on at once."""
        width = len(self.table.columns) + len(self.source.variables) + 4 * len(self.source.labels)
        step = max(_BLOCK_CELLS // width, 1)
        return (self.numbers[start : start + step] for start in range(0, len(self.numbers), step))

    def as_written(self, files: Files) -> pd.DataFrame:
        """The whole table. Examples and shared rows are kept only as they were read."""
        if self.file.digest is None or self.file.part:
            return self.table.reading.frame
        return read_as_written(files.contents(self.file), ReadOptions(**self.table.read_as.model_dump()))


def recipe_of(study: Study) -> Recipe:
    scenario = study.scenario
    if isinstance(study.dataset, Dataset):
        return study.dataset.selection.recipe
    return scenario.source.recipe if scenario.source else Recipe("", scenario.axis_names)


def kinds_of_cases(study: Study) -> list[str]:
    kinds = ["typed", "file"] if study.scenario.source else ["typed"]
    if isinstance(study.dataset, Dataset):
        kinds += ["unlabelled", "table"] if len(study.dataset.selection.unlabelled) else ["table"]
    return kinds


def kind_of_cases(study: Study) -> str:
    kind = study.scenario.cases.kind
    return kind if kind in kinds_of_cases(study) else "typed"


def batch_of(study: Study) -> Batch | Missing | None:
    """None for typed values, and until a file is given."""
    source = study.scenario.source
    kind = kind_of_cases(study)
    file = study.scenario.cases.file if kind == "file" else source
    if source is None or file is None or kind == "typed":
        return None
    training = study.dataset if isinstance(study.dataset, Dataset) else None
    try:
        batch = Batch(file, study.files.table(file), source, training, kind)
        batch.found  # noqa: B018 (it refuses a table that lacks a variable)
    except InputError as reason:
        return Missing(str(reason))
    return batch


def typed_values(study: Study) -> dict[str, float | str]:
    """By the file's name for each column. Categories start at their first."""
    recipe = recipe_of(study)
    values: dict[str, float | str] = {column: levels[0] for column, levels in recipe.levels.items()}
    for column, value in study.scenario.cases.typed:
        levels = recipe.levels.get(column)
        if levels and value in range(len(levels)):  # a link may hold a category's code
            value = levels[int(value)]
        if column in recipe.columns:
            values[column] = value
    return values


def typed_row(study: Study, columns: tuple[str, ...]) -> pd.DataFrame | None:
    """None until each of these columns has a value."""
    values = typed_values(study)
    if kind_of_cases(study) != "typed" or not set(columns) <= set(values):
        return None
    return pd.DataFrame({column: [values[column]] for column in columns})
