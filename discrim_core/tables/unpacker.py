"""A script that unpacks one workbook, SPSS, Stata, SAS or ARFF file in a process of its own.

The native readers allocate whatever a file asks for, and abort when they can't, so one far-off cell or
damaged byte could end a shared server. To start quickly, this imports nothing from the package. It reads a
pickled request from standard input and writes pickled (kind, content) messages to standard output.
"""

import html
import io
import pickle
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

_Message = tuple[str, Any]
_BATCH_CELLS = 200_000
_SHEETS_COMPARED = 12
_ROWS_COMPARED = 40
_DECIMAL_COMMA = re.compile(r"\s*-?[\d. ]*\d,(\d{1,2}|\d{4,})\s*")


def _unpack_sheet(
    data: bytes, sheet: str | None, decimal: str | None, has_merges: bool
) -> Iterator[_Message]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    entries = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    yield "sheets", tuple(entry.name for entry in entries)
    if sheet is None:
        names = [entry.name for entry in entries if entry.visible == SheetVisibleEnum.Visible]
        sheet = names[0] if names else entries[0].name
        if len(names) > 1:
            tops = {
                name: _Top(book.get_sheet_by_name(name, load_merged_cells=False))
                for name in names[:_SHEETS_COMPARED]
            }
            sheet = _likeliest_sheet(tops)
    cells = book.get_sheet_by_name(sheet, load_merged_cells=has_merges)
    yield "name", sheet
    yield "shape", (cells.end[0] + 1 if cells.end else 0, cells.width)
    rows = _filled_down(cells, cells.merged_cell_ranges if has_merges else []) if cells.end else iter([])
    while batch := list(islice(rows, max(1, _BATCH_CELLS // max(1, cells.width)))):
        columns = list(zip(*batch, strict=True))
        marks = [decimal or _decimal_mark(column) for column in columns]
        # A true number such as 1.234 must not be mistaken for thousands.
        has_fractions = [any(type(cell) is float and cell % 1 for cell in column) for column in columns]
        yield "decimals", {place: mark for place, mark in enumerate(marks) if has_fractions[place]}
        yield "columns", list(map(_as_texts, columns, marks))


class _Top:
    """What the first rows of a sheet show."""

    def __init__(self, sheet: Any) -> None:
        first = sheet.start[0] if sheet.end else 0
        cells = islice(sheet.iter_rows(), first, first + _ROWS_COMPARED) if sheet.end else []
        rows = [[str(cell).strip().lower() for cell in row] for row in cells]
        numbers = [sum(bool(re.fullmatch(r"-?[\d.,]+", cell)) for cell in row) for row in rows]
        self.numbers = sum(numbers)
        words = [set(row) - {""} for row, count in zip(rows, numbers, strict=True) if not count]
        self.header = max(words, key=len, default=set())
        self.columns = [set(column) for column in zip_longest(*rows)]

    def describes(self, other: "_Top") -> bool:
        """Whether a column lists the other's variables, as a codebook or a table of means does."""
        wanted = max(2, len(other.header) / 2)
        return self is not other and any(len(column & other.header) >= wanted for column in self.columns)


def _likeliest_sheet(tops: dict[str, _Top]) -> str:
    """The first sheet that is not mere notes: it describes no other, and has a fair share of numbers."""
    counts = {
        name: 0 if any(top.describes(other) for other in tops.values() if other.numbers) else top.numbers
        for name, top in tops.items()
    }
    return next(name for name, count in counts.items() if 8 * count >= max(counts.values()))


def _filled_down(sheet: Any, merges: list[Any]) -> Iterator[list[Any]]:
    """The rows, with the value of cells merged down a column in each of their rows."""
    left = sheet.start[1]
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, last_column) in merges:
        if column == last_column and left <= column <= sheet.end[1]:
            starts.setdefault(top, []).append((column - left, bottom))
    merged: dict[int, tuple[Any, int]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        for column, bottom in starts.get(index, ()):
            merged[column] = (row[column], bottom)
        for column, (value, bottom) in merged.items():
            if index <= bottom:
                row[column] = value
        yield row


def _decimal_mark(cells: Sequence[Any]) -> str:
    return "," if any(type(cell) is str and _DECIMAL_COMMA.fullmatch(cell) for cell in cells) else "."


def _as_texts(cells: Sequence[Any], decimal: str) -> list[str]:
    """Write true numbers in the style of those stored as text beside them, so that one rule reads both."""
    texts = []
    for cell in cells:
        text = str(cell)
        if type(cell) is float:
            text = text.removesuffix(".0").replace(".", decimal)
        texts.append(text.upper() if type(cell) is bool else text)
    return texts


def _unpack_statistical(data: bytes, reader: str, max_rows: int) -> Iterator[_Message]:
    import pyreadstat

    read = getattr(pyreadstat, reader)
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    yield "shape", (about.number_rows or 0, about.number_columns)
    columns, about = read(io.BytesIO(data), row_limit=max_rows + 1, output_format="dict")
    yield "shape", (about.number_rows or 0, about.number_columns)
    for name in list(columns):
        yield "column", (name, columns.pop(name), about.variable_value_labels.get(name, {}))


def _unpack_arff(text: str) -> Iterator[_Message]:
    import numpy as np
    from scipy.io import arff

    # SciPy keeps labels as ASCII, and reads a whole file into tuples. So it gets escapes, a batch at a time.
    lines = io.StringIO(text.replace("&", "&amp;").encode("ascii", "xmlcharrefreplace").decode())
    header = ""
    for line in lines:
        header += line.lstrip()
        if line.strip().lower().startswith("@data"):
            break
    try:
        batches = [arff.loadarff(io.StringIO(header))[0]]
        width = len(batches[0].dtype)
        while batch := "".join(islice(lines, max(1, _BATCH_CELLS // width))):
            batches.append(arff.loadarff(io.StringIO(header + batch))[0])
            yield "shape", (sum(map(len, batches)), width)
    except NotImplementedError:
        yield "refused", "it has string attributes. Save it from Weka as CSV."
        return
    except (ValueError, IndexError, StopIteration, arff.ArffError):
        yield "refused", "it is sparse, or a line doesn't fit the attributes. Save it from Weka as CSV."
        return
    for name in batches[0].dtype.names:
        values: Any = np.concatenate([batch[name] for batch in batches])
        if values.dtype.kind in "SM":
            values = list(map(html.unescape, values.astype(str).tolist()))
        yield "column", (html.unescape(name).strip("'\""), values, {})


_JOBS: dict[str, Callable[..., Iterator[_Message]]] = {
    "sheet": _unpack_sheet,
    "statistical": _unpack_statistical,
    "arff": _unpack_arff,
}


def _main() -> None:
    job, arguments, max_memory = pickle.load(sys.stdin.buffer)
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory, max_memory))
    unpack = _JOBS[job]
    try:
        for message in unpack(*arguments):
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except MemoryError:
        sys.exit(2)
    except ImportError:
        pickle.dump(("uninstalled", None), sys.stdout.buffer)
    except BaseException as error:  # a panic in Rust is not an Exception
        if "limit exceeded" in str(error):
            sys.exit(2)
        pickle.dump(("damaged", None), sys.stdout.buffer)


if __name__ == "__main__":
    _main()
