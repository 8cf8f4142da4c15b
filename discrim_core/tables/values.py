"""One column of a frame, seen as labels or as numbers."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.labels import DECIMAL, SPELLINGS
from discrim_core.tables.numerals import GAPS, among, are_numbers, number_label, read_any


def is_numeric(column: pd.Series) -> bool:
    """Whether a column is stored as numbers."""
    return column.dtype.kind in "iuf"


def as_labels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes (−1 where missing) into the labels that occur, as they were written in the file."""
    checkpoint()
    codes, distinct = pd.factorize(column)
    labels = [number_label(value) if isinstance(value, float) else str(value) for value in distinct.tolist()]
    spellings = column.attrs.get(SPELLINGS, {}).get(column.name, {}) if is_numeric(column) else {}
    return codes, [spellings.get(label, label) for label in labels]


def find_label(label: str, known: Sequence[str]) -> int | None:
    """The place of `label` in `known`, or of the only one that differs just in case, spaces or notation."""
    if label in known:
        return known.index(label)
    texts = [label, *known]
    plain = ["".join(unicodedata.normalize("NFC", text).casefold().split()) for text in texts]
    # Long codes that differ can be equal as floats.
    short = pa.array([None if text.isdecimal() and len(text) > 15 else text for text in texts], pa.string())
    for wanted, *keys in (plain, read_any(short.fill_null("")).values.tolist()):
        places = [place for place, key in enumerate(keys) if key == wanted]
        if len(places) == 1:
            return places[0]
    return None


def label_order(labels: list[str]) -> list[str]:
    """Numbers by value, then words."""
    values = read_any(pa.array(labels, pa.string())).values
    keys = np.where(np.isnan(values), np.inf, values)
    return [label for _, label in sorted(zip(keys, labels, strict=True))]


def is_mostly_numbers(column: pd.Series) -> bool:
    """Whether, in a sample of a text column, most cells or most of the different cells are numbers."""
    codes, labels = as_labels(column.iloc[:: max(1, len(column) // 1000)].dropna())
    is_number = are_numbers(labels)
    return bool(len(labels) and (is_number[codes].mean() > 0.5 or is_number.mean() > 0.5))


def numbers_and_words(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number (n,), with NaN for a gap or a word, and which cells are words (n,)."""
    checkpoint()
    if is_numeric(column):
        return column.to_numpy(np.float64, na_value=np.nan), np.zeros(len(column), bool)
    codes, labels = as_labels(column)
    texts = pc.utf8_trim_whitespace(pa.array([*labels, ""], pa.string()))  # the blank is for the code −1
    numbers = read_any(texts)
    if numbers.ambiguous:
        numbers = read_any(texts, column.attrs.get(DECIMAL, "."))
    is_word = np.isnan(numbers.values) & ~among(pc.utf8_lower(texts), GAPS)
    return numbers.values[codes], is_word[codes]


def cell_error(column: pd.Series, at_fault: np.ndarray, complaint: str) -> InputError:
    """A refusal that names the first of the cells that `at_fault` (n,) flags."""
    row = int(at_fault.argmax())
    return InputError(f"Column “{column.name}”, row {row + 1:,}: “{str(column.iloc[row])[:60]}” {complaint}.")


def complete_rows(columns: list[np.ndarray], usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (n, p) matrix of the usable rows that lack nothing, and a mask of those rows."""
    kept = usable.copy()
    for values in columns:
        checkpoint()
        kept &= ~np.isnan(values)
    if not kept.any():
        raise InputError("No row has a value in every chosen column. Leave out the columns with many gaps.")
    X = np.empty((np.count_nonzero(kept), len(columns)))
    for place, values in enumerate(columns):
        checkpoint()
        X[:, place] = values if len(X) == len(kept) else values[kept]
    return X, kept
