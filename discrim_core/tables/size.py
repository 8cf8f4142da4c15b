"""Refusals of tables that are too large, made before they are unpacked."""

from discrim_core.base.allowance import check_allowance
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_FILE_BYTES, MAX_ROWS

MAX_COLUMNS = 16_384
MAX_TEXT_CELLS = 50_000_000
# Compressed and sparse formats can describe far more than their size suggests.
MAX_PACKED_CELLS = 20_000_000
_MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES
MAX_UNPACKING_MEMORY = 1536 * 2**20
_BYTES_A_CELL = 36  # at the peak of reading and analysing a table


def megabytes(count: int) -> str:
    """A count of bytes as it is written in messages."""
    return f"{count // 2**20:,} MB"


def check_count(count: int, limit: int, unit: str) -> None:
    """Refuse a table with too many rows, columns or cells."""
    if count > limit:
        raise InputError(
            f"The table spans more than the limit of {limit:,} {unit}. "
            "Delete any stray cells outside it, or use a part of it."
        )


def check_shape(rows: int, columns: int, max_cells: int, spare_rows: int = 0) -> None:
    """Refuse a table that is too large. `spare_rows` allows for titles and a header not yet taken off."""
    check_count(rows - spare_rows, MAX_ROWS, "rows")
    check_count(columns, MAX_COLUMNS, "columns")
    check_count(rows * columns, max_cells, "cells")
    check_allowance(_BYTES_A_CELL * rows * columns)


def check_unpacked(size: int) -> None:
    """Refuse a file that unpacks to too many bytes."""
    if size > _MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {megabytes(_MAX_UNPACKED_BYTES)}. "
            "Save just the table as CSV."
        )
    check_allowance(2 * size)
