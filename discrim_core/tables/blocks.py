"""A block of whole lines of delimited text, as a table."""

import csv
import io
import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.csv

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.numerals import are_numbers
from discrim_core.tables.size import MAX_TEXT_CELLS

DOS_END = "\x1a"  # an old mark for the end of a file
_THREAD_BYTES = 2**19  # of a block, for each of Arrow's threads


def needs_tidying(block: bytes, separator: str) -> bool:
    """Whether there may be spaces that would upset a CSV parser."""
    return separator == " " or (b'"' in block and (b' "' in block or b'" ' in block))


def tidy(text: str, separator: str) -> bytes:
    """UTF-8 without the spaces that would upset a CSV parser."""
    if separator == " ":
        codes = np.frombuffer(text.replace("\t", " ").strip(" ").encode(), np.uint8)
        is_space = codes == ord(" ")
        is_space[1:] &= is_space[:-1] | (codes[:-1] == ord("\n"))
        return codes.compress(~is_space).tobytes().replace(b" \n", b"\n")
    block = text.encode()
    if not needs_tidying(block, separator):
        return block
    # Spaces outside quotes would make the quotes part of the value.
    edge = re.escape(separator) + r"\n"
    return re.sub(rf'(?<![^{edge}]) *("(?:[^"]|"")*+") *(?![^{edge}])', r"\1", text).encode()


def count_lines(block: bytes) -> int:
    """The number of line ends."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # far quicker than bytes.count


def parse_regular(
    block: bytes, separator: str, width: int, decimals: Mapping[int, str], keep_empty: bool = False
) -> pa.Table | None:
    """The fast route, for a block in which every line is one row of the right width. None for any other.

    The columns in `decimals` must hold plain numbers with that mark, and become floats. The rest are strings.
    With `keep_empty`, an empty line gives an empty row.
    """
    names = [str(column) for column in range(width)]
    types = {name: pa.float64() if place in decimals else pa.string() for place, name in enumerate(names)}
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_THREAD_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in block, ignore_empty_lines=not keep_empty
            ),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                decimal_point=next(iter(decimals.values()), "."),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow lets an unclosed quote swallow the lines after it.
    return None if b'"' in block and table.num_rows != count_lines(block.strip(b"\r\n")) + 1 else table


def parse_ragged(
    block: bytes, separator: str, width: int, lines_before: int, keep_empty: bool
) -> tuple[pa.Table, int | None]:
    """The slow route, which can name a faulty line. With the table comes the first line that was padded."""
    reader = csv.reader(io.StringIO(block.decode()), delimiter=separator, strict=True)
    rows: list[list[str]] = []
    line = lines_before + 1
    short_line = None
    try:
        for cells in reader:
            checkpoint()
            is_comment = separator.join(cells[:2]).startswith("# ")
            if len(cells) != width and "".join(cells).strip() and not is_comment:
                if 1 < len(cells) < width:
                    short_line = short_line or line
                cells = _fit(cells, separator, width, line)
                if len(rows) * width > MAX_TEXT_CELLS // 4:
                    raise InputError(
                        f"Most lines near line {line:,} have far fewer than the {width:,} cells expected."
                    )
            if len(cells) == width:
                rows.append(cells)
            elif keep_empty:
                rows.append([""] * width)
            line = lines_before + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line:,} has a quotation mark that is not closed at the end of its cell, "
            "or a very long cell. Correct that line."
        ) from None
    checkpoint()
    columns = list(zip(*rows, strict=True)) or [()] * width
    table = pa.table({str(place): pa.array(cells, pa.string()) for place, cells in enumerate(columns)})
    return table, short_line


def _fit(cells: list[str], separator: str, width: int, line: int) -> list[str]:
    """A line of the wrong width made to fit, where that takes no guessing."""
    filled = [cell for cell in cells if cell.strip()]
    if separator == "\t" and len(filled) == width:
        return filled
    # Between spaces there is no telling which cell is the missing one.
    is_unclear = separator == " " and (len(cells) > 1 or are_numbers(cells)[0])
    if is_unclear or "".join(cells[width:]).strip():
        raise InputError(
            f"Line {line:,} has {len(cells):,} cells where the table has {width:,} columns. "
            "Check the separator and the rows to skip, put quotes round values that contain the separator, "
            "and write NA for gaps."
        )
    return cells[:width] + [""] * (width - len(cells))
