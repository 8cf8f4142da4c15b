"""The rows under the header, made into one row for each case."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.limits import MAX_CLASSES
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.layout import Layout
from discrim_core.tables.numerals import GAPS, are_numbers, read_any

_CLOSING_ROWS = 12
_ROWS_CHECKED = 5000  # for whether a closing row repeats a label, or sums up the others
_COLUMNS_SUMMED = 8
_TELLING_DIGITS = 5  # a row with fewer could equal the columns' means by chance
_SUMMARY = re.compile(
    r"((grand|overall) )?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average|avg|mittelwert|moyenne"
    r"|m[eé]dia|promedio|gemiddelde|średnia|итого|среднее|合计|合計|平均値?|平均值)[:.]?",
    re.IGNORECASE,
)
# These could be names, so they count only beside a row that is surely a summary.
_STATISTIC = re.compile(
    r"(n|count|min|max|minimum|maximum|median|range|var|variance|sd|se|sem|cv|std?\.? ?(dev)?)[:.]?",
    re.IGNORECASE,
)


def tidy_body(table: pa.Table, layout: Layout, notes: list[str]) -> tuple[pa.Table, list[str] | None]:
    """The cases among the rows of `table`, and the columns' names. `notes` gains what was done."""
    names = layout.names
    table = _drop_rows_like(table, [""] * table.num_columns)
    if table.num_columns == 1:
        return table, names
    # Only a header with a word in it is sure not to be a possible row of data.
    if names and any(name and not number for name, number in zip(names, are_numbers(names), strict=True)):
        before = table.num_rows
        table = _drop_rows_like(table, names)
        if table.num_rows < before:
            notes.append("Skipped the rows that repeat the header.")
    table = _drop_closing_rows(table, notes)
    if names and layout.blocks:
        notes.append(f"The blocks side by side ({', '.join(layout.blocks)}) were stacked, as the classes.")
        return _stacked(table, names, layout.blocks)
    return _labels_filled_down(table, notes), names


def _is_float(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_floating(column.type))


def _drop_rows_like(table: pa.Table, cells: list[str]) -> pa.Table:
    pairs = list(zip(table.columns, cells, strict=False))
    for column, cell in pairs:
        if _is_float(column) and not (are_numbers([cell])[0] if cell else column.null_count):
            return table
    alike = np.ones(table.num_rows, bool)
    for column, cell in pairs:
        checkpoint()
        if _is_float(column):
            same = pc.equal(column, read_any(pa.array([cell])).values[0])
        else:
            same = pc.equal(pc.utf8_trim_whitespace(column), cell)
        alike &= pc.fill_null(same, not cell).to_numpy(zero_copy_only=False)
        if not alike.any():
            return table
    return table.filter(~alike)


def _drop_closing_rows(table: pa.Table, notes: list[str]) -> pa.Table:
    """Take off the first summary or footnote near the end, and the rows after it."""
    titles: list[str] = []  # from the last row up
    count = 0
    for row in range(table.num_rows - 1, max(0, table.num_rows - 1 - _CLOSING_ROWS), -1):
        checkpoint()
        cells = [(column[row].cast(pa.string()).as_py() or "").strip() for column in table.columns]
        is_number = are_numbers(cells)
        words = {
            place: cell
            for place, cell in enumerate(cells)
            if not is_number[place] and cell.lower() not in GAPS
        }
        if all(is_number) or any(_recurs(table.column(place), word) for place, word in words.items()):
            break
        title = next(iter(words.values()), "")
        titles.append(title)
        is_footnote = 0 in words and not any(cells[1:])
        follows_on = count == len(titles) - 1
        if (
            (is_footnote and follows_on)
            or _SUMMARY.fullmatch(title)
            or (count and follows_on and any(is_number) and _STATISTIC.fullmatch(title))
            or _sums_up(table, row, {place: cells[place] for place in np.flatnonzero(is_number).tolist()})
        ):
            count = len(titles)
    if count:
        named = ", ".join(
            f"“{title[:40]}”" if title else "one with no title" for title in titles[count - 1 :: -1]
        )
        notes.append(f"Skipped the totals, summaries or footnotes that close the table: {named}.")
    return table.slice(0, table.num_rows - count)


def _recurs(column: pa.ChunkedArray, word: str) -> bool:
    return bool(
        pc.sum(
            pc.equal(pc.utf8_trim_whitespace(column.slice(max(0, len(column) - _ROWS_CHECKED))), word)
        ).as_py()
        > 1
    )


def _sums_up(table: pa.Table, row: int, numbers: dict[int, str]) -> bool:
    """Whether a row's `numbers`, by column, are the sums, means or deviations of the rows above it."""
    digits = sum(len(re.sub(r"\D", "", text).strip("0")) for text in numbers.values())
    if len(numbers) < 2 or digits < _TELLING_DIGITS or not 4 <= row <= _ROWS_CHECKED:
        return False
    agree = np.ones(3, bool)
    for place, text in list(numbers.items())[:_COLUMNS_SUMMED]:
        cells = table.column(place).slice(0, row + 1).cast(pa.string()).fill_null("").combine_chunks()
        values = read_any(pc.utf8_trim_whitespace(cells)).values
        above = values[:-1][np.isfinite(values[:-1])]
        if len(above) < 4 or np.abs(above).max() > 1e100:
            return False
        decimals = re.search(r"[.,](\d+)$", text)
        rounding = 0.501 * 10.0 ** -len(decimals[1]) if decimals else 0
        agree &= np.isclose([above.sum(), above.mean(), above.std(ddof=1)], values[-1], 1e-9, rounding)
        if not agree.any():
            return False
    return True


def _stacked(table: pa.Table, names: list[str], titles: dict[str, int]) -> tuple[pa.Table, list[str]]:
    """Blocks of the same columns, one under another, with a last column that holds their titles."""
    size = len(names)
    blocks = []
    for title, start in titles.items():
        block = table.select(range(start, start + size)).rename_columns(list(map(str, range(size))))
        block = _drop_rows_like(block, [""] * size)
        blocks.append(block.append_column(str(size), pa.repeat(title, block.num_rows)))
    return pa.concat_tables(blocks), [*names, "Class"]


def _labels_filled_down(table: pa.Table, notes: list[str]) -> pa.Table:
    """Merged cells, once exported, leave each label in the first row of its group alone."""
    first = table.column(0)
    if _is_float(first) or table.num_rows < 4 or not first[0].as_py() or first[1].as_py():
        return table
    is_filled = pc.fill_null(pc.not_equal(first, ""), False).to_numpy(zero_copy_only=False)
    starts = np.flatnonzero(is_filled)
    if not 2 <= len(starts) <= MAX_CLASSES or np.diff(starts, append=len(first)).min() < 2:
        return table
    labels = first.take(starts).to_pylist()
    if len(set(labels)) < len(labels) or are_numbers(labels).any():
        return table
    notes.append("The first column names each group once, so its labels were filled down.")
    return table.set_column(0, table.column_names[0], first.take(starts[np.cumsum(is_filled) - 1]))
