"""How a file is to be read, and what came of reading it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from discrim_core.base.errors import InputError
from discrim_core.tables.numerals import OTHER_MARK

Progress = Callable[[float], None]

# Value to display name. Where two separators fit a file equally well, the earlier wins.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Vertical bar", ",": "Comma", " ": "Spaces"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "utf_16_le": "UTF-16 LE, no byte-order mark",
    "utf_16_be": "UTF-16 BE, no byte-order mark",
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is guessed."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    thousands: str | None = None  # "" for none
    skip_rows: int | None = None  # rows above the header, blank ones included
    header: bool | None = None
    keep_marks: tuple[str, ...] = ()  # missing-value marks that are ordinary labels in text columns

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and (
            len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
        ):
            raise InputError("The separator must be one plain character, such as a comma or a tab.")
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark must be a point or a comma.")
        if self.thousands not in (None, "", ".", ",", " ", "'"):
            raise InputError(
                "The thousands mark must be a point, a comma, a space, an apostrophe or nothing."
            )
        if self.decimal and self.decimal == self.thousands:
            raise InputError("The decimal mark and the thousands mark must differ.")
        if self.skip_rows is not None and self.skip_rows < 0:
            raise InputError("The number of rows to skip can't be negative.")

    @property
    def given_decimal(self) -> str | None:
        """The decimal mark, if it is given or follows from the thousands mark."""
        return self.decimal or OTHER_MARK.get(self.thousands or "")


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, with the guesses that were made and notes on what was skipped."""

    frame: pd.DataFrame
    format: str
    options: ReadOptions  # as resolved; None where the format has no such setting or columns disagree
    sheets: tuple[str, ...]
    missing_marks: dict[str, dict[str, int]]  # per text column that holds any, kept or not
    notes: tuple[str, ...]
    accented_words: tuple[bytes, ...] = ()  # of a text file, undecoded: what the encoding is judged by
