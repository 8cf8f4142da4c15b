"""One column of a frame, seen as labels or as numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.numerals import GAPS, number_label, read_any


def is_numeric(column: pd.Series) -> bool:
    """Whether a column is stored as numbers."""
    return column.dtype.kind in "iuf"


def as_labels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes (−1 where missing) into the labels that occur."""
    checkpoint()
    codes, distinct = pd.factorize(column)
    labels = [number_label(value) if isinstance(value, float) else str(value) for value in distinct.tolist()]
    return codes, labels


def label_order(labels: list[str]) -> list[str]:
    """Numbers by value, then words."""
    values = read_any(pa.array(labels, pa.string()), ".").values
    keys = np.where(np.isnan(values), np.inf, values)
    return [label for _, label in sorted(zip(keys, labels, strict=True))]


def is_mostly_numbers(column: pd.Series) -> bool:
    """Whether more than half of a sample of a text column's cells are numbers."""
    sample = column.iloc[:: max(1, len(column) // 1000)].dropna()
    texts = pa.array([str(value) for value in sample], pa.string())
    return 2 * int(np.count_nonzero(~np.isnan(read_any(texts).values))) > len(sample)


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats with NaN where missing. Refuses words and infinities."""
    checkpoint()
    if is_numeric(column):
        values = column.to_numpy(np.float64, na_value=np.nan)
    else:
        codes, labels = as_labels(column)
        numbers = read_any(pa.array(labels, pa.string())).values
        for code in np.flatnonzero(np.isnan(numbers)):
            if labels[code].strip().lower() not in GAPS:
                raise cell_error(
                    column, codes == code, "is not a number. Correct it, or leave the column out"
                )
        values = np.append(numbers, np.nan)[codes]
    if (infinite := np.isinf(values)).any():
        raise cell_error(column, infinite, "is infinite. Correct it, or leave the cell empty")
    return values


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


def numbers_and_words(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Floats (n,), with NaN where a cell is missing or is a word, and which cells are words."""
    checkpoint()
    if is_numeric(column):
        return column.to_numpy(np.float64, na_value=np.nan), np.zeros(len(column), bool)
    codes, labels = as_labels(column)
    numbers = read_any(pa.array(labels, pa.string())).values
    is_word = np.isnan(numbers) & np.array([label.strip().lower() not in GAPS for label in labels], bool)
    return np.append(numbers, np.nan)[codes], np.append(is_word, False)[codes]


def find_label(label: str, known: Sequence[str]) -> int | None:
    """The place of the exact match, or else of the only match when letter case and spaces are ignored."""
    if label in known:
        return known.index(label)
    key = "".join(label.casefold().split())
    places = [place for place, other in enumerate(known) if "".join(other.casefold().split()) == key]
    return places[0] if len(places) == 1 else None
