"""Rows that travel inside a link or a scenario file.

The link or file is then kept like any upload, and the scenario names each table as a part of it.
"""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from discrim_core.app.state import links
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Role
from discrim_core.base.errors import InputError
from discrim_core.tables import Reading, ReadOptions, match_columns
from discrim_core.tables.values import as_labels, is_mostly_numbers, is_numeric, numbers_and_words

_LONGEST_HEADER = 2**17  # characters


def tables_of(scenario: Scenario, files: Files, also: Sequence[str] = ()) -> dict[Role, pd.DataFrame]:
    """What travels of each upload: every row of the columns that the analysis reads, before any step.

    `also` names more columns of the training and test tables. A table that can't be had here is left out.
    """
    source = scenario.source
    found: dict[Role, pd.DataFrame] = {}
    for role, file in scenario.tables.items():
        if source is None or file.digest is None:
            continue
        with suppress(InputError):
            recipe, columns = files.recipe_and_columns(source)
            reading = files.table(file).reading
            if role == "table":
                wanted = {
                    *recipe.columns,
                    recipe.class_column,
                    *also,
                    *(step.column for step in recipe.filters),
                }
                names = {column: column for column in columns if column in wanted}
            else:
                names = match_columns(reading, recipe, columns)
                if role == "test":
                    names |= {column: column for column in also if column in reading.frame}
            as_text = {recipe.class_column, *recipe.levels, *(set(also) - set(recipe.columns))}
            cells = {column: _cells(reading.frame[name], column in as_text) for column, name in names.items()}
            found[role] = pd.DataFrame(cells)
    return found


def _cells(column: pd.Series, as_text: bool) -> np.ndarray:
    """Numbers are written with a point, whatever mark the file has."""
    if is_numeric(column) and not as_text:
        return column.to_numpy()
    codes, labels = as_labels(column)
    cells = np.array([*labels, None], object)[codes]
    if not as_text and is_mostly_numbers(column):
        values, words = numbers_and_words(column)
        cells[~words] = [None if np.isnan(value) else repr(value) for value in values[~words].tolist()]
    return cells


def as_csv(frame: pd.DataFrame) -> str:
    output = io.BytesIO()
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), output)
    return output.getvalue().decode()


def read(carrier: bytes, part: Role) -> Reading:
    """One table of a link's code or a scenario file, with nothing guessed."""
    saved = links.from_file(carrier) if links.is_file(carrier) else links.decode(carrier.decode("latin-1"))
    source = saved.scenario.source
    if source is None or part not in saved.rows:
        raise InputError("That link or scenario file doesn't hold these rows.")
    try:
        table = _as_text(saved.rows[part])
    except (pa.ArrowInvalid, csv.Error, StopIteration):
        raise InputError("The rows in that link or scenario file have been damaged.") from None
    measured = set(source.chosen_columns) - dict(source.levels).keys()
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in measured:
            with suppress(pa.ArrowInvalid):  # a column with a word in it stays text
                column = column.cast(pa.float64())
        columns[name] = column.to_pandas()
    return Reading(pd.DataFrame(columns), "Shared rows", ReadOptions(header=True), (), {}, ())


def _as_text(rows: str) -> pa.Table:
    names = next(csv.reader(io.StringIO(rows[:_LONGEST_HEADER])))
    return pyarrow.csv.read_csv(
        io.BytesIO(rows.encode()),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
        ),
    )
