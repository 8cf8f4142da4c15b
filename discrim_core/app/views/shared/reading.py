"""How a file was read, with each guess open to change."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from discrim_core.app.state.dataset import Table
from discrim_core.app.state.sources import TableFile
from discrim_core.app.ui.actions import Action
from discrim_core.app.ui.controls import select, titled
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note, table, warning
from discrim_core.base.wording import counted
from discrim_core.tables import ENCODINGS, SEPARATORS, Reading
from discrim_core.tables.values import as_labels, is_numeric

_COLUMNS = 40
_NOTES = 3
_SHORT_NUMBER = re.compile(r"-?[0-9]{1,4}\.[0-9]{1,4}")
_OPTIONS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "thousands": (
        "Thousands mark",
        {"": "None", ",": "Comma", ".": "Point", " ": "Space", "'": "Apostrophe"},
    ),
    "header": ("Header row", {True: "Yes", False: "No"}),
    "skip_rows": ("Rows to skip", {count: str(count) for count in range(51)}),
}
_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be")
_WORD_LETTERS = 16


def _cells(column: pd.Series) -> list[str]:
    """Numbers show how they were read, except that a label such as 1.10 keeps its zero."""
    codes, labels = as_labels(column)
    cells = []
    for value, code in zip(column.tolist(), codes.tolist(), strict=True):
        text = "" if code < 0 else labels[code]
        if is_numeric(column) and text and not (_SHORT_NUMBER.fullmatch(text) and float(text) == value):
            text = f"{value:.8g}" if isinstance(value, float) else str(value)
        cells.append(text[:40])
    return cells


def frame_table(frame: pd.DataFrame, label: str, rows: int) -> Node:
    part = frame.iloc[:rows, :_COLUMNS]
    columns = [_cells(column) for _, column in part.items()]
    body = ((first, cells) for first, *cells in zip(*columns, strict=True))
    cut = [
        f"{shown} of {counted(total, unit)}"
        for shown, total, unit in zip(part.shape, frame.shape, ("row", "column"), strict=True)
        if shown < total
    ]
    rest = note(f"The first {' and '.join(cut)}.") if cut else None
    return h("div.preview", table(map(str, part.columns), body, label), rest)


def file_line(file: TableFile, found: Table, *more: Child) -> Node:
    rows, columns = found.reading.frame.shape
    sheets = found.reading.sheets
    sheet = f", sheet “{found.read_as.sheet}” of {len(sheets)}" if len(sheets) > 1 else ""
    facts = f" · {found.reading.format}{sheet}, {counted(rows, 'row')}, {counted(columns, 'column')}. "
    return h("p.file", h("strong", file.name), h("span.note", facts, more))


def _own_word(reading: Reading, encoding: str) -> str:
    """The file's word that differs most between encodings, as it reads in this one."""
    word = max(
        reading.accented_words, key=lambda word: len({byte for byte in word[:_WORD_LETTERS] if byte > 127})
    )
    return word.decode(encoding, "replace")[:_WORD_LETTERS]


def _encodings(found: Table | None) -> Mapping[Any, str]:
    if found is None or not found.reading.accented_words:
        return ENCODINGS
    return {
        encoding: name if "16" in encoding else f"{_own_word(found.reading, encoding)} · {name}"
        for encoding, name in ENCODINGS.items()
    }


def _guessed_encoding(found: Table) -> Child:
    encoding = found.reading.options.encoding
    if found.read_as.encoding or encoding is None or encoding in _UNICODE or not found.reading.accented_words:
        return None
    return note(
        f"The file isn't in Unicode, so its encoding is a guess: {ENCODINGS[encoding]}. "
        f"If “{_own_word(found.reading, encoding)}” looks wrong, change how the file is read."
    )


def reading_notes(found: Table) -> Child:
    notes = found.reading.notes
    more = len(notes) > _NOTES and f" And {len(notes) - _NOTES:,} more like these."
    return _guessed_encoding(found), warning(" ".join(notes[:_NOTES]), more) if notes else None


def reading_options(file: TableFile, found: Table | None, action: Action) -> Child:
    """`action` is given the `option` and its `value`. Examples and shared rows have nothing to guess."""
    if file.digest is None or file.part:
        return None

    def menu(option: str, label: str, texts: Mapping[Any, str], current: Any) -> Node:
        change: Action = {"edit": action["edit"] | {"option": option}}
        return titled(label, select(label, texts.items(), current, change))

    menus = []
    if found and len(sheets := found.reading.sheets) > 1:
        menus.append(menu("sheet", "Sheet", {sheet: sheet for sheet in sheets}, found.read_as.sheet))
    for option, (label, texts) in {"encoding": ("Encoding", _encodings(found)), **_OPTIONS}.items():
        if found and option in ("encoding", "separator") and getattr(found.reading.options, option) is None:
            continue
        chosen = getattr(file.read_as, option)
        guess = texts.get(getattr(found.reading.options, option)) if found and chosen is None else None
        menus.append(menu(option, label, {None: f"{guess} (guessed)" if guess else "Guess", **texts}, chosen))
    return h("div.options", menus)
