"""The edits of the Data page that prepare its table."""

import re
from dataclasses import dataclass
from typing import Any

from discrim_core.app.state.dataset import Table
from discrim_core.app.state.edits.choosing import current_choice, use_choice
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.preparing import checked_rows, prepare
from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.sources import MOST_FILTERS, MOST_LEFT_OUT, Comparison, Condition, Function
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME
from discrim_core.tables.selection import MAX_LEVELS
from discrim_core.tables.values import (
    as_labels,
    is_mostly_numbers,
    is_numeric,
    label_order,
    numbers_and_words,
)


@dataclass(frozen=True)
class Contents:
    is_numeric: bool = True
    values: tuple[str, ...] = ()  # if there are few
    words: tuple[str, ...] = ()  # the first few among its numbers


def contents_of(table: Table, column: str) -> Contents:
    cells = table.reading.frame[column]
    few = cells.iloc[:1000].nunique() <= MAX_LEVELS and cells.nunique() <= MAX_LEVELS
    values = tuple(label_order(as_labels(cells)[1])) if few else ()
    if not (is_numeric(cells) or is_mostly_numbers(cells)):
        return Contents(False, values)
    words = as_labels(cells[numbers_and_words(cells)[1]])[1]
    return Contents(True, values, tuple(words[:MAX_LEVELS]))


def _change(draft: Draft, **changes: Any) -> None:
    """A step that would spoil the fit is refused. One made to a table that has no fit yet may mend it."""
    if draft.before.attempt:
        use_choice(draft, current_choice(draft).changed({"preparation": changes}))
    else:
        prepare(draft, **changes)


def _table_with(draft: Draft, column: str) -> Table:
    table = draft.files.table(current_choice(draft))
    if column not in table.columns:
        raise StaleControl
    return table


@edit
def rename_column(draft: Draft, column: str, value: str) -> None:
    """An empty name brings back the file's own."""
    table = _table_with(draft, column)
    name = " ".join(value.split()) or column
    names = {old: new for old, new in current_choice(draft).preparation.names if old != column}
    if len(name) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    if name != column:
        if name in (*table.columns, *names.values()):
            raise InputError(f"The table has a column “{name}” already. Choose another name.")
        names[column] = name
    _change(draft, names=[(old, names[old]) for old in table.columns if old in names])


@edit
def transform_column(draft: Draft, column: str, value: Function | None) -> None:
    table = _table_with(draft, column)
    functions = dict(current_choice(draft).preparation.functions) | {column: value}
    _change(draft, functions=[(name, functions[name]) for name in table.columns if functions.get(name)])


@edit
def add_filter(draft: Draft, value: str | None) -> None:
    """It keeps every row until it is given a value."""
    if value is None:
        return
    filters = current_choice(draft).preparation.filters
    if len(filters) == MOST_FILTERS:
        raise InputError(f"A table can have at most {MOST_FILTERS} filters.")
    numeric = contents_of(_table_with(draft, value), value).is_numeric
    _change(draft, filters=[*filters, (value, ">=" if numeric else "!=", None)])


def _filter_at(draft: Draft, index: int) -> Condition:
    filters = current_choice(draft).preparation.filters
    if not 0 <= index < len(filters):
        raise StaleControl
    return filters[index]


def _replace_filter(draft: Draft, index: int, *conditions: Condition) -> None:
    old = current_choice(draft).preparation
    filters = [*old.filters[:index], *conditions, *old.filters[index + 1 :]]
    filtered = {column for column, _, _ in filters}
    _change(draft, filters=filters, training_only=[name for name in old.training_only if name in filtered])


@edit
def set_filter_reach(draft: Draft, index: int, value: bool) -> None:
    """Whether the filters on this one's column apply to the training rows alone."""
    column, _, _ = _filter_at(draft, index)
    others = [name for name in current_choice(draft).preparation.training_only if name != column]
    _change(draft, training_only=[*others, column] if value else others)


@edit
def set_comparison(draft: Draft, index: int, value: Comparison) -> None:
    column, _, compared = _filter_at(draft, index)
    is_stranded = isinstance(compared, str) and value not in ("==", "!=")
    _replace_filter(draft, index, (column, value, None if is_stranded else compared))


@edit
def set_filter_value(draft: Draft, index: int, value: str | None) -> None:
    """Among numbers, a stray word such as “<0.1” can be named too."""
    column, comparison, _ = _filter_at(draft, index)
    contents = contents_of(_table_with(draft, column), column)
    text = (value or "").strip()
    compared: float | str | None = text or None
    if text and contents.is_numeric and not (text in contents.words and comparison in ("==", "!=")):
        compared = parse_number(text)
    _replace_filter(draft, index, (column, comparison, compared))


@edit
def remove_filter(draft: Draft, index: int) -> None:
    _filter_at(draft, index)
    _replace_filter(draft, index)


@edit
def leave_out_rows(draft: Draft, value: str) -> None:
    """`value` lists them all, such as "17, 40-42"."""
    if grouped := re.search(r"\b\d{1,3},\d{3}\b", value):
        raise InputError(f"“{grouped[0]}” could be one row or two. Drop the comma, or put a space after it.")
    rows: set[int] = set()
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", value)):
        found = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?", part)
        if found is None:
            raise InputError(f"“{part[:20]}” is no row number. Write them from 1, such as 17, 40-42.")
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        rows.update(range(first, last + 1)[: MOST_LEFT_OUT + 1])
        checked_rows(rows)
    count = len(draft.files.table(current_choice(draft)).reading.frame)
    if rows and max(rows) > count:
        raise InputError(f"There is no row {max(rows):,}: the last is {count:,}.")
    _change(draft, left_out=checked_rows(rows))
