"""Delimited text to columns of strings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from .columns import Cells
from .layout import NO_ROWS, SAMPLE_ROWS, drop_non_data, find_layout
from .numerals import are_numbers
from .options import SEPARATORS, Progress, ReadOptions
from .size import MAX_COLUMNS, MAX_TEXT_CELLS, check_shape

BLOCK_CHARACTERS = 2**22
_SAMPLE_CHARACTERS = 2**18
_NOT_TEXT = (
    "This is not a table in a known format, or its text is in another encoding. "
    "Choose the encoding, or save it as CSV in UTF-8."
)


def read_text(data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    encoding = options.encoding or _detect_encoding(data)
    try:
        return _read(data, replace(options, encoding=encoding), progress)
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. Choose another encoding.") from None


def _detect_encoding(data: bytes) -> str:
    # Left unrestricted, detection misreads short Western files.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None:
        raise InputError(_NOT_TEXT)
    return match.encoding


def _read(data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    source = io.BytesIO(data)
    try:
        stream = io.TextIOWrapper(source, options.encoding)
    except LookupError:
        raise InputError(f"There is no text encoding called “{options.encoding}”.") from None
    lines = _first_lines(stream, options.skip_rows or 0)
    separator = options.separator or _guess_separator(lines[options.skip_rows or 0 :])
    sample, starts = _sample(lines, separator)
    layout = find_layout(sample, options)
    check_shape(0, layout.width, MAX_TEXT_CELLS)
    notes = list(layout.notes)

    line = starts[layout.first_data_row]
    tables, rows, short_lines = [], 0, list[int]()
    for block in _blocks("".join(lines[line:]), stream):
        block = _tidy(block, separator)
        table = _parse_regular(block, separator, layout.width)
        if table is None:
            table = _parse_ragged(block, separator, layout.width, line, short_lines)
        tables.append(table)
        rows += table.num_rows
        line += block.count("\n")
        check_shape(rows, layout.width, MAX_TEXT_CELLS, spare_rows=SAMPLE_ROWS)
        progress(source.tell() / len(data))
    if not tables:
        raise InputError(NO_ROWS)
    if short_lines:
        notes.append(
            f"Some lines are short, starting with line {short_lines[0]:,}. Their last cells count as missing."
        )
    table = drop_non_data(pa.concat_tables(tables), layout.names, notes)
    kind = f"Text, {SEPARATORS.get(separator, separator).lower()}-separated".replace("spaces-", "space-")
    return Cells(
        table.columns, layout.names, kind, replace(layout.resolve(options), separator=separator), notes
    )


def _first_lines(stream: io.TextIOWrapper, skip_rows: int) -> list[str]:
    lines = list(islice(stream, min(skip_rows, 2**31)))
    size = filled = 0
    while filled < SAMPLE_ROWS and (size < _SAMPLE_CHARACTERS or filled < 8):
        line = stream.readline(BLOCK_CHARACTERS)
        if not line:
            break
        if len(line) == BLOCK_CHARACTERS or len(lines) > skip_rows + 100_000:
            raise InputError(f"No table of up to the limit of {MAX_COLUMNS:,} columns starts this file.")
        if re.search("[\0-\x08\x0e-\x19]", line):
            raise InputError(_NOT_TEXT)
        lines.append(line)
        size += len(line)
        filled += not line.isspace()
    if lines:
        lines[0] = lines[0].lstrip("\ufeff")
        if re.match(
            r'\s*(<(\?xml|!doctype|html|table)|%PDF|\{\\rtf|\[?\{"|[\[{]\s*$)', lines[0], re.IGNORECASE
        ):
            raise InputError(
                "This is a web page, a document or JSON, not a table. Save the table as CSV or xlsx."
            )
    return lines


def _sample(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """Rows of stripped cells, and the number of lines before each row and after the last."""
    reader = csv.reader((_tidy(line, separator) for line in lines), delimiter=separator)
    rows, starts = [], [0]
    with suppress(csv.Error):  # the full parse names the line
        for cells in reader:
            rows.append([cell.strip() for cell in cells])
            starts.append(reader.line_num)
    if separator == "\t":
        # Tabs that merely align columns vary in number while the count of values holds steady.
        packed = [[cell for cell in cells if cell] for cells in rows]
        in_table = [index for index, cells in enumerate(packed) if len(cells) > 1]
        if (
            len({len(packed[index]) for index in in_table})
            == 1
            < len({len(rows[index]) for index in in_table})
        ):
            return packed, starts
    return rows, starts


def _guess_separator(lines: list[str]) -> str:
    """The separator that leaves the most text inside numbers: 1,5;2,5 has more under ; than under ,."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) > 1 and re.fullmatch(r"[^\W\d][^,;\t|]*", filled[0]):
        one_column = [bool(re.fullmatch(r"-?\d+(,\d+)?", line)) for line in filled[1:]]
        if all(one_column):
            return "\t"
    merits = {"\t": (0, 0)}
    for separator in SEPARATORS:
        rows = [cells for cells in _sample(lines, separator)[0] if any(cells)]
        widths = Counter(len(cells) for cells in rows[len(rows) // 2 :])
        if widths and 2 * widths[1] <= widths.total() and max(widths) > 1:
            cells = [cell for row in rows if len(row) > 1 for cell in row[:MAX_COLUMNS]]
            digits = sum(len(cell) for cell, number in zip(cells, are_numbers(cells), strict=True) if number)
            merits[separator] = (digits, 1)
    return max(merits, key=merits.__getitem__)


def _blocks(head: str, stream: io.TextIOWrapper) -> Iterator[str]:
    """Whole lines, a few megabytes at a time, not cut inside a quoted cell."""
    while block := head + stream.read(BLOCK_CHARACTERS) + stream.readline():
        head = ""
        if '"' in block and block.count('"') % 2:
            rest = []
            for line in islice(stream, 1000):
                rest.append(line)
                if line.count('"') % 2:
                    break
            block += "".join(rest)
        if "\0" in block:
            raise InputError(_NOT_TEXT)
        yield block.rstrip("\x1a")  # the end-of-file mark of DOS


def _tidy(text: str, separator: str) -> str:
    if separator == " ":
        text = text.replace("\t", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    if '"' in text and (' "' in text or '" ' in text):
        # Spaces outside quotes would make the quotes part of the value.
        edge = re.escape(separator) + r"\n"
        return re.sub(rf'(?<![^{edge}]) *("(?:[^"]|"")*+") *(?![^{edge}])', r"\1", text)
    return text


def _parse_regular(block: str, separator: str, width: int) -> pa.Table | None:
    """The fast route, for a block in which every line is one row of the right width."""
    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**19, 2**12 * width)),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values='"' in block),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow lets an unclosed quote swallow the lines after it.
    return None if '"' in block and table.num_rows != block.strip("\n").count("\n") + 1 else table


def _parse_ragged(
    block: str, separator: str, width: int, lines_before: int, short_lines: list[int]
) -> pa.Table:
    reader = csv.reader(io.StringIO(block), delimiter=separator, strict=True)
    rows: list[list[str]] = []
    line = lines_before + 1
    try:
        for cells in reader:
            if len(cells) != width and "".join(cells).strip():
                if len(cells) < width and len(cells) > 1 and not short_lines:
                    short_lines.append(line)
                cells = _fit(cells, separator, width, line)
                if len(rows) * width > MAX_TEXT_CELLS // 4:
                    raise InputError(
                        f"Most lines near line {line:,} have far fewer than the {width:,} cells expected."
                    )
            if len(cells) == width:
                rows.append(cells)
            line = lines_before + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line:,} has a quotation mark that is not closed at the end of its cell, "
            "or a very long cell. Correct that line."
        ) from None
    columns = list(zip(*rows, strict=True)) or [()] * width
    return pa.table({str(place): pa.array(cells, pa.string()) for place, cells in enumerate(columns)})


def _fit(cells: list[str], separator: str, width: int, line: int) -> list[str]:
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
