"""A script that unpacks one workbook, SPSS or Stata file in a process of its own.

The native readers allocate whatever a file asks for, and abort when they can't, so one far-off cell or
damaged byte could end a shared server. To start quickly, this imports nothing from the package. It reads a
pickled request from standard input and writes pickled (kind, content) messages to standard output.
"""

import io
import pickle
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

_Message = tuple[str, Any]
_BATCH_CELLS = 200_000
_DECIMAL_COMMA = re.compile(r"\s*-?[\d. ]*\d,(\d{1,2}|\d{4,})\s*")


def _unpack_sheet(data: bytes, sheet: str | None, decimal: str | None) -> Iterator[_Message]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    entries = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    yield "sheets", tuple(entry.name for entry in entries)
    if sheet is None:
        entries.sort(key=lambda entry: entry.visible != SheetVisibleEnum.Visible)
        # A cover sheet of notes is passed over for the first that has numbers in a table.
        tables = (entry.name for entry in entries if _holds_table(book.get_sheet_by_name(entry.name)))
        sheet = next(tables, entries[0].name) if len(entries) > 1 else entries[0].name
    cells = book.get_sheet_by_name(sheet)
    yield "name", sheet
    yield "shape", (cells.end[0] + 1 if cells.end else 0, cells.width)
    rows = cells.iter_rows() if cells.end else iter([])
    while batch := list(islice(rows, max(1, _BATCH_CELLS // max(1, cells.width)))):
        columns = list(zip(*batch, strict=True))
        marks = [decimal or _decimal_mark(column) for column in columns]
        # A true number such as 1.234 must not be mistaken for thousands.
        has_fractions = [any(type(cell) is float and cell % 1 for cell in column) for column in columns]
        yield "decimals", {place: mark for place, mark in enumerate(marks) if has_fractions[place]}
        yield "columns", list(map(_as_texts, columns, marks))


def _holds_table(sheet: Any) -> bool:
    if sheet.height < 2 or sheet.width < 2:
        return False
    rows = islice(sheet.iter_rows(), sheet.start[0] + 100)
    with_numbers = [row for row in rows if any(re.fullmatch(r"-?[\d.,]+", str(cell)) for cell in row)]
    return len(with_numbers) >= min(3, sheet.height - 1)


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


def _main() -> None:
    job, arguments, max_memory = pickle.load(sys.stdin.buffer)
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory, max_memory))
    unpack = _unpack_sheet if job == "sheet" else _unpack_statistical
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
