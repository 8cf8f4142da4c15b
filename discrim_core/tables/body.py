"""The rows under the header, made into one row for each case."""

import re
from itertools import compress
from typing import NamedTuple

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
_NOTE = re.compile(r"[*†‡©]|[^:]+:\s|(sources?|notes?)\b", re.IGNORECASE)
# These could be names, so they count only beside a row that is surely a summary.
_STATISTIC = re.compile(
    r"(n|count|min|max|minimum|maximum|median|range|var|variance|sd|se|sem|cv|std?\.? ?(dev)?)[:.]?",
    re.IGNORECASE,
)


class Body(NamedTuple):
    table: pa.Table
    names: list[str] | None
    places: np.ndarray | None  # of the cases among the rows under the header, unless they were rearranged


def tidy_body(table: pa.Table, layout: Layout, notes: list[str]) -> Body:
    """The cases among the rows of `table`, and the columns' names. `notes` gains what was done."""
    names = layout.names
    places = np.arange(table.num_rows)

    def drop(unwanted: np.ndarray) -> bool:
        nonlocal table, places
        if not unwanted.any():
            return False
        table = table.filter(~unwanted)
        places = places[~unwanted]
        return True

    drop(_rows_like(table, [""] * table.num_columns))
    if table.num_columns == 1:
        return Body(table, names, places)
    # Only a header with a word in it is sure not to be a possible row of data.
    has_word = names and any(
        name and not number for name, number in zip(names, are_numbers(names), strict=True)
    )
    if names and has_word and drop(_rows_like(table, names)):
        notes.append("Skipped the rows that repeat the header.")
    table = _drop_closing_rows(table, notes)
    places = places[: table.num_rows]
    drop(_subtotals(table, notes))
    if names and layout.blocks:
        notes.append(f"The blocks side by side ({', '.join(layout.blocks)}) were stacked, as the classes.")
        return Body(*_stacked(table, names, layout.blocks), None)
    return Body(_labels_filled_down(table, notes), names, places)


def _is_float(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_floating(column.type))


def _rows_like(table: pa.Table, cells: list[str]) -> np.ndarray:
    pairs = list(zip(table.columns, cells, strict=False))
    for column, cell in pairs:
        if _is_float(column) and not (are_numbers([cell])[0] if cell else column.null_count):
            return np.zeros(table.num_rows, bool)
    alike = np.ones(table.num_rows, bool)
    for column, cell in pairs:
        checkpoint()
        if _is_float(column):
            same = pc.equal(column, read_any(pa.array([cell])).values[0])
        else:
            same = pc.equal(pc.utf8_trim_whitespace(column), cell)
        alike &= pc.fill_null(same, not cell).to_numpy(zero_copy_only=False)
        if not alike.any():
            break
    return alike


def _drop_closing_rows(table: pa.Table, notes: list[str]) -> pa.Table:
    """Take off the first summary or footnote near the end, and the rows after it."""
    titles: list[str] = []  # from the last row up
    count = 0
    for row in range(table.num_rows - 1, max(0, table.num_rows - 1 - _CLOSING_ROWS), -1):
        checkpoint()
        cells = _cells(table, row)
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
        # Outside the first column, a lone word is more likely the class of a row with no values.
        is_footnote = len(words) == sum(map(bool, cells)) == 1 and (0 in words or bool(_NOTE.match(title)))
        follows_on = count == len(titles) - 1
        if (
            (is_footnote and follows_on)
            or _SUMMARY.fullmatch(title)
            or (count and follows_on and any(is_number) and _STATISTIC.fullmatch(title))
            or (_has_telling_digits(cells) and _sums_up(cells, table.slice(0, row)))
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


def _subtotals(table: pa.Table, notes: list[str]) -> np.ndarray:
    """Which rows are summaries among the cases. "Average" may be a class, so the first must add up too."""
    none = np.zeros(table.num_rows, bool)
    if table.num_rows > _ROWS_CHECKED:
        return none
    for place in sorted({0, 1, table.num_columns - 1}):
        titles = [(title or "").strip() for title in table.column(place).cast(pa.string()).to_pylist()]
        summaries = {title for title in set(titles) if any(map(_SUMMARY.fullmatch, title.split()))}
        if not summaries:
            continue
        is_case = np.array([title not in summaries and not _STATISTIC.fullmatch(title) for title in titles])
        row = next(row for row, title in enumerate(titles) if title in summaries)
        cases = table.filter(is_case)
        above = cases.slice(0, np.count_nonzero(is_case[:row]))
        cells = _cells(table, row)
        if _has_telling_digits(cells) and _sums_up(cells, above if above.num_rows else cases):
            notes.append(f"Skipped the summaries among the rows, such as “{titles[row][:40]}”.")
            return ~is_case
    return none


def _cells(table: pa.Table, row: int) -> list[str]:
    return [(column[row].cast(pa.string()).as_py() or "").strip() for column in table.columns]


def _has_telling_digits(cells: list[str]) -> bool:
    numbers = list(compress(cells, are_numbers(cells)))
    digits = sum(len(re.sub(r"\D", "", number).strip("0")) for number in numbers)
    return len(numbers) > 1 and digits >= _TELLING_DIGITS


def _sums_up(cells: list[str], cases: pa.Table) -> bool:
    """Whether the numbers among a row's `cells` are the sums, means or deviations of the `cases`."""
    places = np.flatnonzero(are_numbers(cells))[:_COLUMNS_SUMMED].tolist()
    if not places or cases.num_rows > _ROWS_CHECKED:
        return False
    agree = np.ones(3, bool)
    for place in places:
        texts = [(text or "").strip() for text in cases.column(place).cast(pa.string()).to_pylist()]
        numbers = read_any(pa.array([*texts, cells[place]])).values
        values = numbers[:-1][np.isfinite(numbers[:-1])]
        if len(values) < 4 or np.abs(values).max() > 1e100:
            return False
        decimals = re.search(r"[.,](\d+)$", cells[place])
        rounding = 0.501 * 10.0 ** -len(decimals[1]) if decimals else 0
        agree &= np.isclose([values.sum(), values.mean(), values.std(ddof=1)], numbers[-1], 1e-9, rounding)
        if not agree.any():
            return False
    return True


def _stacked(table: pa.Table, names: list[str], titles: dict[str, int]) -> tuple[pa.Table, list[str]]:
    """Blocks of the same columns, one under another, with a last column that holds their titles."""
    size = len(names)
    blocks = []
    for title, start in titles.items():
        block = table.select(range(start, start + size)).rename_columns(list(map(str, range(size))))
        block = block.filter(~_rows_like(block, [""] * size))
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
