"""The first lines of a text file as rows of cells, and the separator that suits them."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import compress

from discrim_core.base.pausing import checkpoint
from discrim_core.tables.blocks import needs_tidying, tidy
from discrim_core.tables.numerals import QUANTITY, are_numbers
from discrim_core.tables.options import SEPARATORS
from discrim_core.tables.size import MAX_COLUMNS


def split_lines(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """Rows of stripped cells, and the number of lines before each row and after the last."""
    if needs_tidying("".join(lines).encode(), separator):
        lines = [tidy(line, separator).decode() for line in lines]
    reader = csv.reader(lines, delimiter=separator)
    rows = []
    starts = [0]
    with suppress(csv.Error):  # the full parse names the line
        for cells in reader:
            rows.append(list(map(str.strip, cells)))
            starts.append(reader.line_num)
    if separator == "\t":
        # Tabs that merely align columns leave gaps in varying places, while the count of values holds steady.
        filled = {tuple(map(bool, cells)) for cells in rows if sum(map(bool, cells)) > 1}
        if len(filled) > 1 and len({sum(places) for places in filled}) == 1:
            return [[cell for cell in cells if cell] for cells in rows], starts
    return rows, starts


def guess_separator(lines: list[str]) -> str:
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
    if len(present) == 1 and '"' not in text and all(present[0] in line for line in filled):
        return present[0]
    for separator in present:
        checkpoint()
        sample, _ = split_lines(lines, separator)
        rows = [cells for cells in sample if any(cells)]
        widths = Counter(len(cells) for cells in rows[len(rows) // 2 :])
        if widths and 2 * widths[1] <= widths.total() and max(widths) > 1:
            cells = [cell for row in rows if len(row) > 1 for cell in row[:MAX_COLUMNS]]
            digits = sum(len(cell) for cell, number in zip(cells, are_numbers(cells), strict=True) if number)
            merits[separator] = (digits, 1)
            body = [cell for row in rows[len(rows) // 2 :] if len(row) > 1 for cell in row[:MAX_COLUMNS]]
            leftovers[separator] = list(compress(body, ~are_numbers(body)))
    # Splitting labels such as "Group 12" also yields numbers, so spaces win only where no rival does the job.
    rivals = [rival for rival, words in leftovers.items() if merits[rival][0] or _has_units(words)]
    if " " in merits and any(_beats_spaces(rival, leftovers) for rival in rivals):
        del merits[" "]
    return max(merits, key=merits.__getitem__)


def _has_units(cells: list[str]) -> bool:
    return any(re.fullmatch(QUANTITY, cell) for cell in cells)


def _beats_spaces(rival: str, leftovers: dict[str, list[str]]) -> bool:
    """`leftovers` holds, for each separator, the cells that it leaves as text."""
    if rival == " " or any(re.fullmatch(r"[-+.\d]+( +[-+.\d]+)+", cell) for cell in leftovers[rival]):
        return False
    return rival == "\t" or any(rival in cell for cell in leftovers[" "])
