"""A text file to columns of cells."""

import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS
from discrim_core.base.threads import map_in_threads
from discrim_core.tables.blocks import count_lines, parse_ragged, parse_regular, tidy
from discrim_core.tables.body import tidy_body
from discrim_core.tables.columns import Cells
from discrim_core.tables.encoding import accented_words, guess_encoding
from discrim_core.tables.layout import NO_ROWS, SAMPLE_ROWS, Layout, find_layout
from discrim_core.tables.numerals import OTHER_MARK, proves_decimal
from discrim_core.tables.options import SEPARATORS, Progress, ReadOptions
from discrim_core.tables.packed import read_arff
from discrim_core.tables.separator import guess_separator, split_lines
from discrim_core.tables.size import MAX_TEXT_CELLS, check_shape

BLOCK_CHARACTERS = 2**19
_LONG = 100  # times as long as the sample
_BLOCKS_AT_ONCE = 16
_ARFF = re.compile(r"(?:\s|%.*+)*+@relation\b", re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**18
_MAX_LINE_CHARACTERS = 1_000_000
_BAD_BYTE = "\ufffd"
_NOT_TEXT = (
    "This is not a table in a known format, or its text is in another encoding. "
    "Choose the encoding, or save it as CSV in UTF-8."
)


class _NotPlain(Exception):
    """A column that began as plain numbers holds something else further down."""


def read_text(data: bytes, options: ReadOptions, progress: Progress, as_written: bool = False) -> Cells:
    """Delimited text or ARFF, in the encoding and with the separator given or guessed.

    A long file's measurements are parsed straight to floats, unless they are wanted `as_written`.
    """
    words = accented_words(data)
    encoding = options.encoding or guess_encoding(data, words)
    source = io.BytesIO(data)
    try:
        stream = io.TextIOWrapper(source, encoding, errors="replace")
    except LookupError:
        raise InputError(f"There is no text encoding called “{encoding}”.") from None
    options = replace(options, encoding=encoding)
    try:
        lines = _first_lines(stream, options.skip_rows or 0)
        head = "".join(lines)
        if _ARFF.match(head):
            cells = read_arff(head + stream.read(), options, progress)
        else:
            to_floats = not as_written and len(lines) >= SAMPLE_ROWS and len(data) > _LONG * len(head)
            line_ends = max(data.count(b"\n"), data.count(b"\r")) if as_written else None
            cells = _read_delimited(
                lines, stream, options, to_floats, line_ends, lambda: progress(source.tell() / len(data))
            )
    except _NotPlain:
        return read_text(data, options, progress, as_written=True)
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. Choose another encoding.") from None
    return replace(cells, accented_words=() if "16" in encoding else tuple(words))


def _read_delimited(
    lines: list[str],
    stream: io.TextIOWrapper,
    options: ReadOptions,
    to_floats: bool,
    line_ends: int | None,
    advance: Callable[[], None],
) -> Cells:
    """The table in the `lines` read so far and the rest of `stream`.

    Given the file's `line_ends`, empty lines count towards the rows' places, if the limits allow.
    """
    separator = options.separator or guess_separator(lines[options.skip_rows or 0 :])
    options = replace(options, separator=separator)
    sample, starts = split_lines(lines, separator)
    layout = find_layout(sample, options)
    check_shape(0, layout.width, MAX_TEXT_CELLS)
    decimals = _measured(sample, layout, options) if to_floats and not layout.blocks else {}
    keep_empty = line_ends is not None and line_ends <= min(MAX_ROWS, MAX_TEXT_CELLS // layout.width)

    line = starts[layout.first_data_row]
    bad_line = next((place for place, text in enumerate(lines[:line], 1) if _BAD_BYTE in text), None)
    tables = []
    rows = 0
    short_lines: list[int] = []
    with closing(
        _parsed(_blocks("".join(lines[line:]), stream), separator, layout.width, decimals, keep_empty)
    ) as blocks:
        for block, table, line_count in blocks:
            if table is None and decimals:
                raise _NotPlain
            if table is None:
                table = parse_ragged(block, separator, layout.width, line, short_lines, keep_empty)
            if bad_line is None and not block.isascii() and (place := block.find(_BAD_BYTE.encode())) >= 0:
                bad_line = line + count_lines(block[:place]) + 1
            tables.append(table)
            rows += table.num_rows
            line += line_count
            check_shape(rows, layout.width, MAX_TEXT_CELLS, spare_rows=SAMPLE_ROWS)
            advance()
    if not tables:
        raise InputError(NO_ROWS)

    notes = list(layout.notes)
    if bad_line:
        notes.insert(
            0, f"Some characters can't be read, first on line {bad_line:,}. They show as {_BAD_BYTE}."
        )
    if short_lines:
        notes.append(
            f"Some lines are short, starting with line {short_lines[0]:,}. Their last cells count as missing."
        )
    table, names, places = tidy_body(pa.concat_tables(tables), layout, notes)
    kind = f"Text, {SEPARATORS.get(separator, separator).lower()}-separated".replace("spaces-", "space-")
    return Cells(table.columns, names, kind, layout.resolve(options), notes, decimals=decimals, places=places)


def _measured(sample: list[list[str]], layout: Layout, options: ReadOptions) -> dict[int, str]:
    """The columns that start with too many plain fractions to be labels, each with its decimal mark."""
    rows = [row for row in sample[layout.first_data_row :] if len(row) == layout.width]
    columns = [set(cells) - {""} for cells in zip(*rows, strict=True)]
    for mark in options.decimal or OTHER_MARK.get(options.thousands or "", ".,"):
        places = [
            place
            for place, cells in enumerate(columns)
            if len(cells) > 2 * MAX_CLASSES and proves_decimal(cells, mark)
        ]
        if places:
            return dict.fromkeys(places, mark)
    return {}


def _parsed(
    texts: Iterator[str], separator: str, width: int, decimals: dict[int, str], keep_empty: bool
) -> Generator[tuple[bytes, pa.Table | None, int], None, None]:
    """Each block tidied, its table if it is regular, and its count of lines."""

    def parse(text: str) -> tuple[bytes, pa.Table | None, int]:
        block = tidy(text, separator)
        return block, parse_regular(block, separator, width, decimals, keep_empty), count_lines(block)

    # Arrow releases the GIL. Taking a few blocks at a time keeps a second copy of the file out of memory.
    for first in texts:
        yield from map_in_threads(parse, chain([first], islice(texts, _BLOCKS_AT_ONCE - 1)), 2)


def _read_line(stream: io.TextIOWrapper) -> str:
    line = stream.readline(_MAX_LINE_CHARACTERS)
    if len(line) == _MAX_LINE_CHARACTERS:
        raise InputError(f"A line is longer than the limit of {len(line):,} characters. Check the line ends.")
    return line


def _first_lines(stream: io.TextIOWrapper, skip_rows: int) -> list[str]:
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


def _blocks(head: str, stream: io.TextIOWrapper) -> Iterator[str]:
    """Whole lines, half a megabyte at a time, not cut inside a quoted cell."""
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
        yield block.rstrip("\x1a")  # the end-of-file mark of DOS
