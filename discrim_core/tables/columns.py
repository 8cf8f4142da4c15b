"""Columns of cells from any format to a frame of numbers and categoricals."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS
from discrim_core.base.pausing import checkpoint
from discrim_core.base.threads import map_in_threads
from discrim_core.tables.labels import DECIMAL, SPELLINGS, Labels, Spellings, Texts, read_labels, spellings_of
from discrim_core.tables.layout import NO_ROWS
from discrim_core.tables.numerals import (
    GAPS,
    OTHER_MARK,
    SHEET_ERROR,
    Numbers,
    among,
    are_whole,
    matching,
    read_any,
    read_plain,
    without_unit,
)
from discrim_core.tables.options import Progress, Reading, ReadOptions
from discrim_core.tables.size import check_count

_FEW_DOSES = 6


@dataclass(frozen=True)
class Cells:
    """What each format's reader hands over. Columns hold numbers, strings or dictionaries of strings."""

    columns: list[pa.ChunkedArray]
    names: list[str] | None
    format: str
    options: ReadOptions
    notes: list[str]
    sheets: tuple[str, ...] = ()
    accented_words: tuple[bytes, ...] = ()
    decimals: dict[int, str] = field(default_factory=dict)  # by place, where the format vouches for the mark
    places: np.ndarray | None = None  # of the rows among those of the file, if it may have others between


_Column = Numbers | Labels


def build_reading(cells: Cells, progress: Progress) -> Reading:
    """Turn each column into numbers or labels, and settle the decimal mark across them all."""
    options = cells.options
    notes = list(cells.notes)
    check_count(len(cells.columns[0]) if cells.columns else 0, MAX_ROWS, "rows")
    converted = _convert_all(cells, progress)
    headers = cells.names or [""] * len(cells.columns)
    names = dict(zip(converted, _unique_names([headers[place] for place in converted]), strict=True))
    if empty := [name for place, name in enumerate(headers) if name and place not in converted]:
        notes.append(f"Left out the empty columns: {', '.join(empty[:10])}{'…' if len(empty) > 10 else ''}.")

    proven = _proven_decimals(converted, options)
    decimal = _settle_ambiguous(converted, proven, cells, names, notes)
    numeric = {names[place]: column for place, column in converted.items() if isinstance(column, Numbers)}
    if len(proven) > 1:
        notes.append("Some columns have decimal points and others decimal commas. Each was read its own way.")
    else:
        groups = {mark for column in numeric.values() for mark in column.thousands}
        thousands = "".join(groups) if len(groups) < 2 else None
        options = replace(options, decimal=decimal or ".", thousands=options.thousands or thousands)
    notes += [note for name, column in numeric.items() for note in _notes_on(column, name)]

    frame = pd.DataFrame({names[place]: _values(column) for place, column in converted.items()}, copy=False)
    if spellings := {name: column.spellings for name, column in numeric.items() if column.spellings}:
        frame.attrs[SPELLINGS] = Spellings(spellings)
    if (decimal or _custom(options)) == ",":
        frame.attrs[DECIMAL] = ","
    missing_marks = {
        names[place]: column.marks
        for place, column in converted.items()
        if isinstance(column, Labels) and column.marks
    }
    return Reading(
        frame, cells.format, options, cells.sheets, missing_marks, tuple(notes), cells.accented_words
    )


def _proven_decimals(converted: dict[int, _Column], options: ReadOptions) -> set[str]:
    """The decimal mark that is given, or else each that some column's cells leave no doubt about."""
    if options.given_decimal:
        return {options.given_decimal}
    return {column.decimal for column in converted.values() if isinstance(column, Numbers) and column.decimal}


def _settle_ambiguous(
    converted: dict[int, _Column], proven: set[str], cells: Cells, names: dict[int, str], notes: list[str]
) -> str | None:
    """Convert again each column whose numbers are all like 1,234. Gives the table's decimal mark, if any."""
    decimal = next(iter(proven)) if len(proven) == 1 else None
    for place, column in converted.items():
        if isinstance(column, Numbers) and (example := column.ambiguous):
            mark = "," if "," in example else "."
            is_unremarkable = decimal == mark == "."
            decimal = decimal or _customary_decimal(example, names[place], cells.options, bool(proven))
            if mark == decimal and not is_unremarkable:
                notes.append(f"“{example}” in “{names[place]}” was read as having a decimal mark.")
            converted[place] = _convert(cells.columns[place], decimal, cells.options) or column
    return decimal


def written_frame(cells: Cells) -> pd.DataFrame:
    """The cells as they stand, less the columns that have neither a name nor a value."""
    headers = cells.names or [""] * len(cells.columns)
    kept = []
    for header, column in zip(headers, cells.columns, strict=True):
        checkpoint()
        if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)):
            texts = column.cast(pa.string())
            column = pc.if_else(pc.equal(pc.utf8_trim_whitespace(texts), ""), None, texts)
        if header or column.null_count < len(column):
            kept.append((header, column.to_pandas(integer_object_nulls=True)))
    frame = pd.DataFrame({place: column for place, (_, column) in enumerate(kept)}, copy=False)
    if cells.places is not None:
        frame.index = pd.Index(cells.places)
    names = [header for header, _ in kept]
    return frame.set_axis(names if cells.names else _unique_names(names), axis="columns")


def _convert_all(cells: Cells, progress: Progress) -> dict[int, _Column]:
    """The columns that hold anything, by their place."""
    converted = {}

    def convert(place: int) -> _Column | None:
        decimal = cells.options.given_decimal or cells.decimals.get(place)
        return _convert(cells.columns[place], decimal, cells.options)

    # Arrow releases the GIL. Few threads keep few columns' scratch arrays alive at once.
    columns = map_in_threads(convert, range(len(cells.columns)), 2)
    with closing(columns):
        for place, column in enumerate(columns):
            if column is not None:
                converted[place] = column
            progress((place + 1) / len(cells.columns))
    if not converted:
        raise InputError(NO_ROWS)
    return converted


def _notes_on(column: Numbers, name: str) -> list[str]:
    notes = [
        f"“{mark}” in “{name}” was read as a thousands mark." for mark in column.thousands & set(OTHER_MARK)
    ]
    if column.unit:
        notes.append(f"The unit “{column.unit}” in every cell of “{name}” was ignored.")
    if column.had_signs:
        notes.append(f"Currency and percent signs in “{name}” were ignored.")
    return notes


def _custom(options: ReadOptions) -> str:
    """The decimal mark that usually goes with the separator."""
    return "," if options.separator == ";" else "."


def _customary_decimal(example: str, name: str, options: ReadOptions, mixed: bool) -> str:
    """Settle 1,234 or 1.234 by the custom that goes with the separator, where there is one."""
    mark = "," if "," in example else "."
    custom = _custom(options)
    if mixed or (mark != custom and options.separator != ","):
        raise InputError(
            f"In column “{name}”, “{example}” could have a decimal mark or a thousands mark. "
            "Choose the decimal mark."
        )
    return custom


def _convert(cells: pa.ChunkedArray, decimal: str | None, options: ReadOptions) -> _Column | None:
    """None for a column with nothing in it."""
    if cells.null_count == len(cells):
        return None
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        values = pc.cast(cells, pa.float64(), safe=False).to_numpy()
        if pa.types.is_floating(cells.type) or np.nanmax(np.abs(values)) < 2**53:
            return None if np.isnan(values).all() else Numbers(values, decimal)
        cells = cells.cast(pa.string())
    numbers = None if pa.types.is_dictionary(cells.type) else read_plain(cells, decimal)
    texts = None
    if numbers is None:
        texts = Texts.of(cells)
        if not texts.counts[~among(texts.distinct, [""])].any():
            return None
        numbers = _read_numbers(texts, decimal, options.thousands)
    if numbers and (spellings := spellings_of(cells, numbers.values)) is not None:
        return replace(numbers, spellings=spellings)
    return read_labels(texts or Texts.of(cells), options.keep_marks)


def _read_numbers(texts: Texts, decimal: str | None, thousands: str | None) -> Numbers | None:
    """A column as numbers, unless it holds a word."""
    distinct = texts.distinct
    lowered = pc.utf8_lower(distinct)
    is_filled = (texts.counts > 0) & ~among(lowered, GAPS) & ~matching(distinct, SHEET_ERROR)
    if not is_filled.any():
        return None
    unit = None
    # A few doses, such as 10 mg and 20 mg, are more likely to be labels.
    if is_filled.sum() > min(_FEW_DOSES, len(texts.codes) / 2):
        distinct, unit = without_unit(distinct, is_filled)
    numbers = read_any(distinct, decimal, thousands)
    is_number = ~np.isnan(numbers.values) & is_filled
    found = numbers.values[is_number]
    # "None" is a gap among measurements, but a class among a few codes.
    if len(found) > MAX_CLASSES or not are_whole(found):
        is_filled &= ~among(lowered, ["none"])
    if (is_filled & ~is_number).any():
        return None
    return replace(numbers, values=numbers.values[texts.codes], unit=unit)


def _values(column: _Column) -> np.ndarray | pd.Categorical:
    """The column as it goes into the frame. Whole numbers become integers."""
    checkpoint()
    if isinstance(column, Labels):
        return column.values
    for part in (column.values[:100], column.values):
        if not ((part == np.round(part)).all() and np.abs(part).max() <= 2**53):
            # Arrow's buffers are read-only, and notebook users edit their frames.
            return np.require(column.values, requirements="W")
    return column.values.astype(np.int64)


def _unique_names(headers: list[str]) -> list[str]:
    written = [" ".join(header.split()) for header in headers]
    reserved = set(written)
    copies = Counter[str]()
    names: dict[str, None] = {}
    for place, header in enumerate(written, 1):
        name = stem = header or f"Column {place}"
        while name in names or (name != header and name in reserved):
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        names[name] = None
    return list(names)
