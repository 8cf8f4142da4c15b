"""Where the table starts among a file's rows: titles, header, units and data."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from statistics import median_low

import numpy as np
import pyarrow as pa

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.numerals import GAPS, are_numbers, are_whole, read_any
from discrim_core.tables.options import ReadOptions

SAMPLE_ROWS = 200
NO_ROWS = "The file has no rows of data. Check that it is the right file or sheet, and the rows to skip."

_UNIT_OR_TYPE = re.compile(
    r"[(\[<].*[)\]>]|[-–—=:_ ]+|%|°[CF]?|[kcmµn]?[gmlLs][²³23]?|units?|years?|days?|[$€£]"
    r"|[cd]|(?i:continuous|discrete|numeric|nominal|categorical|string|float|integer|int)"
)
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True)
class Layout:
    """Where a table starts, what its columns are called, and notes on the rows passed over."""

    skip_rows: int
    names: list[str] | None
    first_data_row: int
    width: int
    notes: list[str]
    blocks: dict[str, int] = field(default_factory=dict)  # side by side, each title with its first column

    def resolve(self, options: ReadOptions) -> ReadOptions:
        """`options` with these guesses filled in."""
        return replace(options, skip_rows=self.skip_rows, header=self.names is not None)


@dataclass(frozen=True)
class _Row:
    """A row's cells, and the columns in which it holds anything, numbers and words."""

    index: int
    cells: list[str]
    filled: set[int]
    numbers: set[int]
    words: set[int]

    @property
    def is_import_codes(self) -> bool:
        return all(self.cells[column].startswith('{"ImportId"') for column in self.filled)

    @property
    def is_units(self) -> bool:
        units = sum(bool(_UNIT_OR_TYPE.fullmatch(self.cells[column])) for column in self.filled)
        return not self.numbers and 2 * units > len(self.filled)


def find_layout(sample: list[list[str]], options: ReadOptions) -> Layout:
    """Judge from the first rows of stripped cells. Indices in the result count from the top of `sample`."""
    rows = _classify(sample, options.skip_rows or 0)
    if not rows:
        raise InputError(NO_ROWS)
    body = rows[len(rows) // 2 :]
    numbers = Counter(column for row in body for column in row.numbers)
    words = Counter(column for row in body for column in row.words)
    numeric = {column for column in numbers if numbers[column] >= words[column]}
    usual_fill = median_low(len(row.filled) for row in body)

    top = rows[0] if options.skip_rows is not None else _find_top(rows, numeric, usual_fill)
    below = [row for row in rows if row.index > top.index]
    has_header = _is_header(top, below, numeric) if options.header is None else options.header
    notes = []
    if top is not rows[0]:
        notes.append(f"Skipped the text above row {top.index + 1}, where the table starts.")
    if not has_header:
        width = Counter(len(row.cells) for row in [top, *below]).most_common(1)[0][0]
        return Layout(top.index, None, top.index, width, notes)

    if top.numbers and options.header is None:
        notes.append(f"Row {top.index + 1} holds numbers, but was taken as the header.")
    return _under_header(top, below, numeric, options.separator, notes)


def _under_header(
    top: _Row, below: list[_Row], numeric: set[int], separator: str | None, notes: list[str]
) -> Layout:
    """The layout of a table whose header starts at `top`, and may take more rows."""
    names = top.cells
    last = top
    blocks: dict[str, int] = {}
    if len(below) > 1 and _completes(top, below[0], numeric):
        last = below.pop(0)
        blocks, names = _side_by_side(top, last) or ({}, _joined_names(top, last))
        notes.append(f"Rows {top.index + 1} and {last.index + 1} together were taken as the header.")
    for _ in range(_MOST_HEADER_ROWS - 1):
        if len(below) < 2 or not _describes_columns(
            below[0], below[1:], numeric, follows_another=last is not top
        ):
            break
        last = below.pop(0)
        notes.append(f"Skipped row {last.index + 1}, which holds units or a further header.")
    if blocks:
        return Layout(top.index, names, last.index + 1, len(last.cells), notes, blocks)
    names = _with_unnamed_column(names, below, separator)
    return Layout(top.index, names, last.index + 1, len(names), notes)


def _classify(sample: list[list[str]], start: int) -> list[_Row]:
    distinct = list({cell for cells in sample[start:] for cell in cells})
    numerals = {cell for cell, is_number in zip(distinct, are_numbers(distinct), strict=True) if is_number}
    rows = []
    for index, cells in enumerate(sample[start:], start):
        checkpoint()
        if filled := {column for column, cell in enumerate(cells) if cell}:
            numbers = {column for column in filled if cells[column] in numerals}
            words = {column for column in filled - numbers if cells[column].lower() not in GAPS}
            rows.append(_Row(index, cells, filled, numbers, words))
    return rows


def _find_top(rows: list[_Row], numeric: set[int], usual_fill: int) -> _Row:
    """The header if there is one, or else the first row of data."""
    # Qualtrics writes the names, then the questions, and then a row of its own codes.
    if any(row.is_import_codes for row in rows[1:_MOST_HEADER_ROWS]):
        return rows[0]
    if not numeric:
        return next(row for row in rows if len(row.filled) >= usual_fill)

    def is_data(row: _Row) -> bool:
        return len(row.numbers & numeric) > len(row.words & numeric) and not row.cells[0].startswith("# ")

    full = next((row for row in rows if is_data(row) and len(row.filled) >= usual_fill), rows[-1])
    above = [row for row in rows if row.index < full.index]
    headers = [
        row
        for row in above
        if row.words & numeric
        and not is_data(row)
        and (len(row.filled) > 1 or row.filled >= {max(full.filled)})
    ]
    width = max(full.filled) + 1

    def merit(row: _Row) -> tuple[bool, bool, int, int]:
        # Of two rows that could both be units, such as "m,g" over "cm,kg", the upper is the header.
        order = -row.index if row.is_units else row.index
        is_half_full = 2 * len(row.filled) > usual_fill
        misfit = abs(max(row.filled) + 1 - width)
        return is_half_full, not row.is_units, -misfit, order

    if not headers:
        return next((row for row in above if is_data(row) or (len(row.filled) > 1 and not row.numbers)), full)
    best = max(headers, key=merit)
    upper = next((row for row in above if row.index == best.index - 1), None)
    if upper is None:
        return best
    if _completes(upper, best, numeric):
        return upper
    # The row under a full header may be data with a stray word, or a second header.
    if upper.filled >= best.filled and len(upper.words) == len(full.filled) == len(upper.filled):
        in_body = {row.cells[column] for row in rows if row.index >= full.index for column in row.words}
        is_a_case = in_body & set(best.cells) or best.numbers & numeric
        if is_a_case or len(set(best.cells) - {""}) < len(upper.filled) > 2:
            return upper
    return best


def _completes(upper: _Row, lower: _Row, numeric: set[int]) -> bool:
    """Whether two rows make one header: the upper spans groups of columns, and the lower lacks something."""
    if lower.index != upper.index + 1 or lower.numbers or lower.is_units or len(upper.filled) < 2:
        return False
    if len(lower.words & numeric) < 2 or len(upper.cells) > len(lower.cells):
        return False
    spans = len({upper.cells[column] for column in upper.filled & lower.filled}) < len(lower.filled)
    has_repeats = len({lower.cells[column] for column in lower.filled}) < len(lower.filled)
    # A title that the separator has cut into pieces also leaves gaps, but only at its end.
    is_title = len(upper.cells) < len(lower.cells) and upper.filled == set(range(len(upper.cells)))
    return spans and not is_title and (has_repeats or bool(upper.filled - lower.filled))


def _side_by_side(upper: _Row, lower: _Row) -> tuple[dict[str, int], list[str]] | None:
    """Each block's title and first column, and the names that all share, if the header is nothing else."""
    starts = sorted(upper.filled)
    titles = {upper.cells[start]: start for start in starts}
    size = len(lower.filled) // len(starts)
    names = lower.cells[starts[0] : starts[0] + size]
    covered = {start + offset for start in starts for offset in range(size)}
    if covered != lower.filled or len(titles) < len(starts):
        return None
    return (titles, names) if all(lower.cells[start : start + size] == names for start in starts) else None


def _joined_names(upper: _Row, lower: _Row) -> list[str]:
    """The lower names, with the title above them where they are blank or would repeat."""
    uses = Counter(lower.cells)
    names = []
    title = ""
    for column, name in enumerate(lower.cells):
        if column in upper.filled:
            title = upper.cells[column]
        elif not name:
            title = ""
        names.append(name if name and uses[name] == 1 else f"{title} {name}".strip())
    return names


def _describes_columns(row: _Row, below: list[_Row], numeric: set[int], follows_another: bool) -> bool:
    """Whether a row under the header holds units, types or roles, and not a case."""
    if row.is_import_codes or below[0].is_import_codes:
        return True
    if row.numbers:
        return False
    if (row.is_units and row.filled & numeric) or len(row.words & numeric) > 1:
        return True
    labels = {other.cells[column] for other in below for column in other.words}
    return follows_another and bool(row.words) and labels.isdisjoint(row.cells)


def _is_header(top: _Row, below: list[_Row], numeric: set[int]) -> bool:
    labels = {
        column: Counter(row.cells[column] for row in below if column in row.words) for column in top.words
    }
    recurs = any(top.cells[column] in labels[column] for column in top.words)
    words = top.words & numeric
    numbers = top.numbers & numeric
    if not numbers:
        return bool(words) or (bool(top.words) and not recurs)
    if recurs:
        return False
    if len(words) >= len(numbers):
        return True
    has_odd_word = bool(words) or any(counts and min(counts.values()) > 1 for counts in labels.values())
    has_odd_gap = any(column not in top.filled for row in below[:1] for column in row.words)
    return len(below) > 1 and _are_names(top, below, sorted(numbers), has_odd_word or has_odd_gap)


def _are_names(top: _Row, below: list[_Row], columns: list[int], is_suspect: bool) -> bool:
    """Whether the top row's numbers are years, wavelengths or 0, 1, 2, and not a case's values.

    The row `is_suspect` if it holds a word or a gap where the others have a class or a number.
    """
    columns = columns[:20]
    texts = [
        row.cells[column] if column in row.numbers else "" for row in [top, *below] for column in columns
    ]
    values = read_any(pa.array(texts, pa.string())).values.reshape(-1, len(columns))
    names = values[0]
    cases = values[1:][np.isfinite(values[1:]).all(axis=1)]
    if len(cases) < 2 or not (np.abs(names) < 1e9).all() or np.abs(cases).max() > 1e100:
        return False
    steps = np.diff(names)
    is_run = len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())
    is_even = is_run and len(steps) > 1 and bool(np.ptp(steps) <= 0.02 * abs(steps[0]))
    # The fewer the cases, the farther one of them may lie outside the range of the others.
    beyond = np.maximum(names - cases.max(axis=0), cases.min(axis=0) - names)
    is_far = bool(np.mean(beyond > np.ptp(cases, axis=0) * 5 / len(cases)) > 0.5)
    is_rounder = all(top.cells[column].isdecimal() for column in columns) and not are_whole(cases.ravel())
    if is_rounder and is_run and (names == np.arange(len(names))).all():
        return True
    if not is_suspect:
        return is_even and is_far and len(cases) >= 10
    return is_far or (is_run and is_rounder and len(below) >= 10) or (is_even and len(steps) > 2)


def _with_unnamed_column(names: list[str], below: list[_Row], separator: str | None) -> list[str]:
    """`names`, with a blank for the row names or the class if the header is one cell short of every row."""
    if not below or any(len(row.cells) != len(names) + 1 for row in below):
        return names
    first = [row.cells[0] for row in below]
    last = [row.cells[-1] for row in below]
    if not any(last):
        return names
    if all(0 in row.words for row in below):
        return ["", *names]
    # Between commas, the extra cell could be the second half of a number with a decimal comma.
    is_whole_row = separator != "," or any(
        "." in row.cells[column] for row in below for column in row.numbers
    )
    are_row_numbers = all(map(str.isdecimal, first)) and len(set(first)) == len(first)
    if are_row_numbers and (is_whole_row or first[:3] == ["1", "2", "3"][: len(first)]):
        return ["", *names]
    if is_whole_row and 2 * len(set(last)) <= len(last):
        return [*names, ""]
    if is_whole_row and 2 * len(set(first)) <= len(first):
        return ["", *names]
    return names
