"""Delimited text to columns of strings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, compress, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.base.threads import map_in_threads
from discrim_core.tables.body import tidy_body
from discrim_core.tables.columns import Cells
from discrim_core.tables.encoding import accented_words, guess_encoding
from discrim_core.tables.layout import NO_ROWS, SAMPLE_ROWS, find_layout
from discrim_core.tables.numerals import are_numbers
from discrim_core.tables.options import SEPARATORS, Progress, ReadOptions
from discrim_core.tables.packed import read_arff
from discrim_core.tables.size import MAX_COLUMNS, MAX_TEXT_CELLS, check_shape

BLOCK_CHARACTERS = 2**19
_BLOCKS_AT_ONCE = 16
_ARFF = re.compile(r"(?:\s|%.*+)*+@relation\b", re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**18
_MAX_LINE_CHARACTERS = 1_000_000
_BAD_BYTE = "\ufffd"
_NOT_TEXT = (
    "This is not a table in a known format, or its text is in another encoding. "
    "Choose the encoding, or save it as CSV in UTF-8."
)


def read_text(data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    """Delimited text or ARFF, in the encoding and with the separator given or guessed."""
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
        if _ARFF.match("".join(lines)):
            cells = read_arff("".join(lines) + stream.read(), options, progress)
        else:
            cells = _read_delimited(lines, stream, options, lambda: progress(source.tell() / len(data)))
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. Choose another encoding.") from None
    return replace(cells, accented_words=() if "16" in encoding else tuple(words))


def _read_delimited(
    lines: list[str], stream: io.TextIOWrapper, options: ReadOptions, advance: Callable[[], None]
) -> Cells:
    """The table in the `lines` read so far and the rest of `stream`."""
    separator = options.separator or _guess_separator(lines[options.skip_rows or 0 :])
    options = replace(options, separator=separator)
    sample, starts = _sample(lines, separator)
    layout = find_layout(sample, options)
    check_shape(0, layout.width, MAX_TEXT_CELLS)

    line = starts[layout.first_data_row]
    bad_line = next((place for place, text in enumerate(lines[:line], 1) if _BAD_BYTE in text), None)
    tables = []
    rows = 0
    short_lines: list[int] = []
    with closing(_parsed(_blocks("".join(lines[line:]), stream), separator, layout.width)) as blocks:
        for block, table, line_count in blocks:
            if table is None:
                table = _parse_ragged(block, separator, layout.width, line, short_lines)
            if bad_line is None and not block.isascii() and (place := block.find(_BAD_BYTE.encode())) >= 0:
                bad_line = line + _count_lines(block[:place]) + 1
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
    table, names = tidy_body(pa.concat_tables(tables), layout, notes)
    kind = f"Text, {SEPARATORS.get(separator, separator).lower()}-separated".replace("spaces-", "space-")
    return Cells(table.columns, names, kind, layout.resolve(options), notes)


def _parsed(
    texts: Iterator[str], separator: str, width: int
) -> Generator[tuple[bytes, pa.Table | None, int], None, None]:
    """Each block tidied, its table if it is regular, and its count of lines."""

    def parse(text: str) -> tuple[bytes, pa.Table | None, int]:
        block = _tidy(text, separator)
        return block, _parse_regular(block, separator, width), _count_lines(block)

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
        if re.search("[\0-\x08\x0e-\x19]", line):
            raise InputError(_NOT_TEXT)
        lines.append(line)
        size += len(line)
        if not line.isspace():
            filled += 1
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
    reader = csv.reader((_tidy(line, separator).decode() for line in lines), delimiter=separator)
    rows = []
    starts = [0]
    with suppress(csv.Error):  # the full parse names the line
        for cells in reader:
            rows.append([cell.strip() for cell in cells])
            starts.append(reader.line_num)
    if separator == "\t":
        # Tabs that merely align columns leave gaps in varying places, while the count of values holds steady.
        filled = {tuple(map(bool, cells)) for cells in rows if sum(map(bool, cells)) > 1}
        if len(filled) > 1 and len({sum(places) for places in filled}) == 1:
            return [[cell for cell in cells if cell] for cells in rows], starts
    return rows, starts


def _guess_separator(lines: list[str]) -> str:
    """The separator that leaves the most text inside numbers: 1,5;2,5 has more under ; than under ,."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) > 1 and re.fullmatch(r"[^\W\d][^,;\t|]*", filled[0]):
        one_column = [bool(re.fullmatch(r"-?\d+(,\d+)?", line)) for line in filled[1:]]
        if all(one_column):
            return "\t"
    merits = {"\t": (0, 0)}
    leftovers: dict[str, list[str]] = {}
    text = "".join(lines)
    present = [
        separator for separator in SEPARATORS if separator in text or (separator == " " and "\t" in text)
    ]
    for separator in present:
        checkpoint()
        sample, _ = _sample(lines, separator)
        rows = [cells for cells in sample if any(cells)]
        widths = Counter(len(cells) for cells in rows[len(rows) // 2 :])
        if widths and 2 * widths[1] <= widths.total() and max(widths) > 1:
            if len(present) == 1:
                return separator
            cells = [cell for row in rows if len(row) > 1 for cell in row[:MAX_COLUMNS]]
            digits = sum(len(cell) for cell, number in zip(cells, are_numbers(cells), strict=True) if number)
            merits[separator] = (digits, 1)
            body = [cell for row in rows[len(rows) // 2 :] if len(row) > 1 for cell in row[:MAX_COLUMNS]]
            leftovers[separator] = list(compress(body, ~are_numbers(body)))
    # Splitting labels such as "Group 12" also yields numbers, so spaces win only where no rival does the job.
    if " " in merits and any(merits[rival][0] and _beats_spaces(rival, leftovers) for rival in leftovers):
        del merits[" "]
    return max(merits, key=merits.__getitem__)


def _beats_spaces(rival: str, leftovers: dict[str, list[str]]) -> bool:
    """`leftovers` holds, for each separator, the cells that it leaves as text."""
    if rival == " " or any(re.fullmatch(r"[-+.\d]+( +[-+.\d]+)+", cell) for cell in leftovers[rival]):
        return False
    return rival == "\t" or any(rival in cell for cell in leftovers[" "])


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


def _tidy(text: str, separator: str) -> bytes:
    """UTF-8 without the spaces that would upset a CSV parser."""
    if separator == " ":
        codes = np.frombuffer(text.replace("\t", " ").strip(" ").encode(), np.uint8)
        is_space = codes == ord(" ")
        is_space[1:] &= is_space[:-1] | (codes[:-1] == ord("\n"))
        return codes.compress(~is_space).tobytes().replace(b" \n", b"\n")
    if '"' in text and (' "' in text or '" ' in text):
        # Spaces outside quotes would make the quotes part of the value.
        edge = re.escape(separator) + r"\n"
        text = re.sub(rf'(?<![^{edge}]) *("(?:[^"]|"")*+") *(?![^{edge}])', r"\1", text)
    return text.encode()


def _count_lines(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # far quicker than bytes.count


def _parse_regular(block: bytes, separator: str, width: int) -> pa.Table | None:
    """The fast route, for a block in which every line is one row of the right width."""
    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=b'"' in block),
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
    return None if b'"' in block and table.num_rows != _count_lines(block.strip(b"\n")) + 1 else table


def _parse_ragged(
    block: bytes, separator: str, width: int, lines_before: int, short_lines: list[int]
) -> pa.Table:
    """The slow route, which can name a faulty line. The file's first short line goes into `short_lines`."""
    reader = csv.reader(io.StringIO(block.decode()), delimiter=separator, strict=True)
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
    checkpoint()
    columns = list(zip(*rows, strict=True)) or [()] * width
    return pa.table({str(place): pa.array(cells, pa.string()) for place, cells in enumerate(columns)})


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
