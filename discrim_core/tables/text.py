"""A text file to columns of cells."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TextIO

import pyarrow as pa

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_ROWS
from discrim_core.tables.blocks import DOS_END, count_lines, parse_ragged, parse_regular, tidy
from discrim_core.tables.body import tidy_body
from discrim_core.tables.columns import Cells
from discrim_core.tables.encoding import accented_words, guess_encoding
from discrim_core.tables.layout import NO_ROWS, SAMPLE_ROWS, find_layout
from discrim_core.tables.long_text import measured_columns, parse_to_floats
from discrim_core.tables.options import SEPARATORS, Progress, ReadOptions
from discrim_core.tables.packed import read_arff
from discrim_core.tables.separator import guess_separator, split_lines
from discrim_core.tables.size import MAX_COLUMNS, MAX_TEXT_CELLS, check_count, check_shape

BLOCK_CHARACTERS = 2**20
_LONG = 100  # a long file is so many times as long as its sample
_ARFF = re.compile(r"(?:\s|%.*+)*+@relation\b", re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**18
_MAX_LINE_CHARACTERS = 1_000_000
_BAD_BYTE = "\ufffd"
_NOT_TEXT = (
    "This is not a table in a known format, or its text is in another encoding. "
    "Choose the encoding, or save it as CSV in UTF-8."
)


def read_text(data: bytes, options: ReadOptions, progress: Progress, as_written: bool = False) -> Cells:
    """Delimited text or ARFF, in the encoding and with the separator given or guessed.

    If the cells are wanted `as_written`, they all stay text, and empty lines count towards the rows' places.
    """
    words = accented_words(data)
    encoding = options.encoding or guess_encoding(data, words)
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")
    except LookupError:
        raise InputError(f"There is no text encoding called “{encoding}”.") from None
    options = replace(options, encoding=encoding)
    try:
        lines = _first_lines(stream, options.skip_rows or 0)
        head = "".join(lines)
        if _ARFF.match(head):
            cells = read_arff(head + stream.read(), options, progress)
        else:
            cells = _read_delimited(data, lines, stream, options, progress, as_written)
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. Choose another encoding.") from None
    return replace(cells, accented_words=() if "16" in encoding else tuple(words))


def _read_delimited(
    data: bytes,
    lines: list[str],
    stream: TextIO,
    options: ReadOptions,
    progress: Progress,
    as_written: bool,
) -> Cells:
    """The table in `data`, whose first `lines` have been read from `stream`."""
    separator = options.separator or guess_separator(lines[options.skip_rows or 0 :])
    options = replace(options, separator=separator)
    sample, starts = split_lines(lines, separator)
    layout = find_layout(sample, options)
    check_count(layout.width, MAX_COLUMNS, "columns")
    first_line = starts[layout.first_data_row]
    oddities = _Oddities()
    oddities.look_for_bad_bytes("".join(lines[:first_line]).encode(), lines_before=0)

    is_long = len(lines) >= SAMPLE_ROWS and len(data) > _LONG * sum(map(len, lines))
    may_hurry = is_long and not as_written and not layout.blocks
    decimals = measured_columns(sample, layout, options) if may_hurry else {}
    table = parse_to_floats(data, first_line, layout.width, decimals, options, progress) if decimals else None
    if table is None:
        decimals = {}
        texts = _blocks(
            "".join(lines[first_line:]), stream, lambda: progress(stream.buffer.tell() / len(data))
        )
        keep_empty = as_written and _every_line_fits(data, layout.width)
        table = _parse_to_strings(texts, first_line, layout.width, separator, keep_empty, oddities)

    notes = [*oddities.notes, *layout.notes]
    table, names, places = tidy_body(table, layout, notes)
    kind = f"Text, {SEPARATORS.get(separator, separator).lower()}-separated".replace("spaces-", "space-")
    return Cells(table.columns, names, kind, layout.resolve(options), notes, decimals=decimals, places=places)


def _every_line_fits(data: bytes, width: int) -> bool:
    """Whether the table is within the limits even if its empty lines count as rows."""
    return max(data.count(b"\n"), data.count(b"\r")) <= min(MAX_ROWS, MAX_TEXT_CELLS // width)


@dataclass
class _Oddities:
    """The first line, counting from 1, with each fault that is noted and not refused."""

    bad_byte: int | None = None
    short: int | None = None

    def look_for_bad_bytes(self, block: bytes, lines_before: int) -> None:
        if not (self.bad_byte or block.isascii()) and (place := block.find(_BAD_BYTE.encode())) >= 0:
            self.bad_byte = lines_before + count_lines(block[:place]) + 1

    @property
    def notes(self) -> Iterator[str]:
        if self.bad_byte:
            yield f"Some characters can't be read, first on line {self.bad_byte:,}. They show as {_BAD_BYTE}."
        if self.short:
            yield f"Some lines are short, such as line {self.short:,}. Their last cells count as missing."


def _parse_to_strings(
    texts: Iterator[str], first_line: int, width: int, separator: str, keep_empty: bool, oddities: _Oddities
) -> pa.Table:
    """The rows in blocks of text that start at `first_line`, which counts from 0."""
    tables = []
    line = first_line
    rows = 0
    for text in texts:
        block = tidy(text, separator)
        table = parse_regular(block, separator, width, {}, keep_empty)
        if table is None:
            table, short_line = parse_ragged(block, separator, width, line, keep_empty)
            oddities.short = oddities.short or short_line
        oddities.look_for_bad_bytes(block, line)
        tables.append(table)
        rows += table.num_rows
        line += count_lines(block)
        check_shape(rows, width, MAX_TEXT_CELLS, spare_rows=SAMPLE_ROWS)
    if not tables:
        raise InputError(NO_ROWS)
    return pa.concat_tables(tables)


def _read_line(stream: TextIO) -> str:
    line = stream.readline(_MAX_LINE_CHARACTERS)
    if len(line) == _MAX_LINE_CHARACTERS:
        raise InputError(f"A line is longer than the limit of {len(line):,} characters. Check the line ends.")
    return line


def _first_lines(stream: TextIO, skip_rows: int) -> list[str]:
    lines = list(islice(stream, min(skip_rows, 2**31)))
    size = 0
    filled = 0
    while filled < SAMPLE_ROWS and len(lines) < skip_rows + 10_000:
        if size >= _SAMPLE_CHARACTERS and filled >= 8:
            break
        line = _read_line(stream)
        if not line:
            break
        lines.append(line)
        size += len(line)
        if not line.isspace():
            filled += 1
    text = "".join(lines[skip_rows:])
    if control := re.search("[\0-\x08\x0e-\x19]", text):
        number = skip_rows + text.count("\n", 0, control.start()) + 1
        raise InputError(f"Line {number:,} holds a control character. {_NOT_TEXT}")
    if lines:
        lines[0] = lines[0].lstrip("\ufeff")
        if re.match(
            r'\s*(<(\?xml|!doctype|html|table)|%PDF|\{\\rtf|\[?\{"|[\[{]\s*$)', lines[0], re.IGNORECASE
        ):
            raise InputError(
                "This is a web page, a document or JSON, not a table. Save the table as CSV or xlsx."
            )
    return lines


def _blocks(head: str, stream: TextIO, advance: Callable[[], None]) -> Iterator[str]:
    """Whole lines, not cut inside a quoted cell. `advance` is called after each block."""
    while block := head + stream.read(BLOCK_CHARACTERS) + _read_line(stream):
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
        yield block.rstrip(DOS_END)
        advance()
