"""A shortcut for long, regular text files: their measurements are parsed straight to floats."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from discrim_core.base.limits import MAX_CLASSES
from discrim_core.tables.blocks import DOS_END, needs_tidying, parse_regular, tidy
from discrim_core.tables.layout import SAMPLE_ROWS, Layout
from discrim_core.tables.numerals import proves_decimal
from discrim_core.tables.options import ENCODINGS, Progress, ReadOptions
from discrim_core.tables.size import MAX_TEXT_CELLS, check_shape

BLOCK_BYTES = 2**21
_LINE_END = re.compile(rb"\r\n?|\n|\Z")


def measured_columns(sample: list[list[str]], layout: Layout, options: ReadOptions) -> dict[int, str]:
    """The columns that start with too many plain fractions to be labels, each with its decimal mark."""
    rows = [row for row in sample[layout.first_data_row :] if len(row) == layout.width]
    columns = [set(cells) - {""} for cells in zip(*rows, strict=True)]
    for mark in options.given_decimal or ".,":
        places = [
            place
            for place, cells in enumerate(columns)
            if len(cells) > 2 * MAX_CLASSES and proves_decimal(cells, mark)
        ]
        if places:
            return dict.fromkeys(places, mark)
    return {}


def parse_to_floats(
    data: bytes,
    first_line: int,
    width: int,
    decimals: dict[int, str],
    options: ReadOptions,
    progress: Progress,
) -> pa.Table | None:
    """The rows from `first_line` on, or None at anything odd, which the usual route then reads or names.

    `decimals` is what `measured_columns` gives, and `options` has the encoding and the separator.
    """
    encoding = options.encoding
    separator = options.separator
    assert encoding and separator
    # In these encodings, apart from UTF-16 with its zeros, the byte of a line end means nothing else.
    if encoding not in ENCODINGS or b"\0" in data:
        return None
    tables = []
    rows = 0
    for start, end in _spans(data, first_line):
        block = data[start:end].rstrip(DOS_END.encode())
        if encoding != "utf_8" or needs_tidying(block, separator):
            try:
                block = tidy(block.decode(encoding).replace("\r\n", "\n"), separator)
            except UnicodeError:
                return None
        table = parse_regular(block, separator, width, decimals)
        if table is None:
            return None
        tables.append(table)
        rows += table.num_rows
        check_shape(rows, width, MAX_TEXT_CELLS, spare_rows=SAMPLE_ROWS)
        progress(end / len(data))
    return pa.concat_tables(tables)


def _spans(data: bytes, first_line: int) -> Iterator[tuple[int, int]]:
    """Where each block of whole lines starts and ends."""
    start = 0
    for line_end in islice(_LINE_END.finditer(data), first_line):
        start = line_end.end()
    while start < len(data):
        end = next(_LINE_END.finditer(data, min(start + BLOCK_BYTES, len(data)))).end()
        yield start, end
        start = end
