"""Tables out, as CSV that is safe to open in a spreadsheet."""

import codecs
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from discrim_core.base.arrays import row_blocks
from discrim_core.tables.values import as_labels, is_numeric

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?%?\s*")


def to_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    """A table as CSV in UTF-8. Text that a spreadsheet would run gets a leading apostrophe.

    Parameters
    ----------
    frame : DataFrame
        Its index is left out.
    header : bool
        False for the later parts of a file that is written in parts.

    Returns
    -------
    bytes
    """
    columns = [_cells(column) for _, column in frame.items()]
    output = io.BytesIO()
    if header:
        output.write(codecs.BOM_UTF8)  # which is how Excel knows UTF-8
    table = pa.table(columns, names=[_inert(str(name)) for name in frame.columns])
    with pyarrow.csv.CSVWriter(
        output, table.schema, write_options=pyarrow.csv.WriteOptions(include_header=header)
    ) as writer:
        for block in row_blocks(*table.shape):
            writer.write_table(table[block])
    return output.getvalue()


def _cells(column: pd.Series) -> pa.Array:
    # To a spreadsheet, -inf is a formula too.
    if is_numeric(column) and not (column == -np.inf).any():
        return pa.array(column, from_pandas=True)
    codes, labels = as_labels(column)
    return pa.array([_inert(label) for label in labels], pa.string()).take(pa.array(codes, mask=codes < 0))


def _inert(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
