"""Tables out, as CSV that is safe to open in a spreadsheet."""

import codecs
import io
import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from discrim_core.base.arrays import row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.labels import DECIMAL
from discrim_core.tables.options import Reading
from discrim_core.tables.values import as_labels, is_numeric

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?%?\s*")


class Dialect(NamedTuple):
    """A CSV file's marks. Which of them a spreadsheet expects depends on its country."""

    separator: str = ","
    decimal: str = "."

    @classmethod
    def like(cls, reading: Reading) -> "Dialect":
        """That of the spreadsheet which opens the file that was read, or from which it was pasted."""
        decimal = reading.frame.attrs.get(DECIMAL, ".")
        if reading.options.separator in (",", ";"):
            return cls(reading.options.separator, decimal)
        return cls(";" if decimal == "," else ",", decimal)


COMMAS_AND_POINTS = Dialect()


def to_csv(frame: pd.DataFrame, header: bool = True, dialect: Dialect = COMMAS_AND_POINTS) -> bytes:
    """A table as CSV in UTF-8. Text that a spreadsheet would run gets a leading apostrophe.

    Parameters
    ----------
    frame : DataFrame
        Its index is left out.
    header : bool
        False for the later parts of a file that is written in parts.
    dialect : Dialect
        Its decimal mark is for columns of numbers. Text stays as it is.

    Returns
    -------
    bytes
    """
    columns = [_cells(column, dialect.decimal) for _, column in frame.items()]
    output = io.BytesIO()
    if header:
        output.write(codecs.BOM_UTF8)  # which is how Excel knows UTF-8
    table = pa.table(columns, names=[_inert(str(name)) for name in frame.columns])
    options = pyarrow.csv.WriteOptions(include_header=header, delimiter=dialect.separator)
    with pyarrow.csv.CSVWriter(output, table.schema, write_options=options) as writer:
        for block in row_blocks(*table.shape):
            writer.write_table(table[block])
    return output.getvalue()


def _cells(column: pd.Series, decimal: str) -> pa.Array:
    checkpoint()
    if not is_numeric(column):
        codes, labels = as_labels(column)
        return pa.array(list(map(_inert, labels)), pa.string()).take(pa.array(codes, mask=codes < 0))
    numbers = pa.array(column, from_pandas=True)
    if decimal == "." and not (column == -np.inf).any():
        return numbers
    texts = pc.replace_substring(numbers.cast(pa.string()), ".", decimal)
    return pc.replace_substring(texts, "-inf", _inert("-inf"))


def _inert(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
