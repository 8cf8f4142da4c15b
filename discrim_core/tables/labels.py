"""Columns of labels, and how the numbers in a column that could be the class were written."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.limits import MAX_CLASSES
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.numerals import MISSING_MARKS, SHEET_ERROR, among, are_whole, matching, number_label

# Keys in a frame's `attrs`. The decimal mark is there if it is a comma, for the numbers in text columns.
SPELLINGS = "spellings"
DECIMAL = "decimal"
_HEAD = 200
_EXACT_INTEGERS = 2**53
_BRACKETED_OR_DASHED = re.compile(r"\(\d+\)|\d+-")


@dataclass(frozen=True)
class Labels:
    """A column of text, and the counts of its marks for missing values."""

    values: pd.Categorical
    marks: dict[str, int]


@dataclass(frozen=True)
class Texts:
    """A column as its distinct texts, so that each is judged once. Null cells are blank."""

    distinct: pa.Array
    codes: np.ndarray  # (n,), into distinct
    counts: np.ndarray

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> Self:
        """From strings or a dictionary of them. Trimming them can leave two that are equal."""
        checkpoint()
        encoded = (
            cells if pa.types.is_dictionary(cells.type) else cells.dictionary_encode()
        ).combine_chunks()
        trimmed = pc.utf8_trim_whitespace(encoded.dictionary.cast(pa.string()))
        codes = encoded.indices.cast(pa.int32()).fill_null(len(trimmed)).to_numpy()
        distinct = pa.concat_arrays([trimmed, pa.array([""])])
        return cls(distinct, codes, np.bincount(codes, minlength=len(distinct)))


class Spellings(dict[str, dict[str, str]]):
    """For each column, the text in the file of each number that isn't written in the plain way."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # pandas would copy it whole for every column taken from the frame


def read_labels(texts: Texts, keep_marks: tuple[str, ...]) -> Labels:
    """A column as sorted labels. Marks for missing values are counted, and are missing unless kept."""
    distinct = texts.distinct
    occurs = texts.counts > 0
    marks = set(MISSING_MARKS) - ({"-", "--"} if among(distinct, ["+"]).any() else set())
    is_mark = among(distinct, marks) | matching(distinct, SHEET_ERROR)
    found: Counter[str] = Counter()
    for code in np.flatnonzero(is_mark & occurs):
        found[distinct[code].as_py()] += int(texts.counts[code])
    is_label = occurs & ~among(distinct, [""]) & (~is_mark | among(distinct, keep_marks))
    labels = distinct.filter(is_label)
    if pc.any(pc.starts_with(labels, "'")).as_py():
        labels = pc.replace_substring_regex(labels, "^'([-=+@])", r"\1")  # undo the guard that export adds
    if not pc.all(pc.string_is_ascii(labels)).as_py():
        labels = _look_alikes_merged(labels)
    order = pc.sort_indices(labels).to_numpy()
    # Trimming can leave equal labels, which sorting has made neighbours.
    labels = labels.take(order)
    checkpoint()
    is_new = np.ones(len(labels), bool)
    is_new[1:] = pc.not_equal(labels[1:], labels[:-1]).to_numpy(zero_copy_only=False)
    recode = np.full(len(distinct), -1, np.int32)
    recode[np.flatnonzero(is_label)[order]] = np.cumsum(is_new) - 1
    categories = pd.Index(pd.array(labels.filter(is_new), dtype="str"))
    return Labels(pd.Categorical.from_codes(recode[texts.codes], categories), dict(found))


def _look_alikes_merged(labels: pa.Array) -> pa.Array:
    """Labels that no eye can tell apart, as with a no-break space or a separate accent, are one label."""
    checkpoint()
    plain = pc.replace_substring(pc.utf8_normalize(labels, "NFC"), "\xa0", " ")
    return labels.take(pc.index_in(plain, plain))


def spellings_of(cells: pa.ChunkedArray, values: np.ndarray) -> dict[str, str] | None:
    """How a column's numbers were written, or None if they are codes, which must stay text.

    Parameters
    ----------
    cells : ChunkedArray of n strings
    values : ndarray (n,)
        The cells as numbers.

    Returns
    -------
    dict or None
        From `number_label` of a value to its text, where these differ. It is empty for a column with too
        many values to be the class.
    """
    head = values[:_HEAD]
    if len(np.unique(head)) > MAX_CLASSES + 1:
        return None if _has_long_or_padded_integers(cells, head) else {}
    texts = Texts.of(cells)
    value_of = np.full(len(texts.distinct), np.nan)
    value_of[texts.codes] = values
    is_number = ~np.isnan(value_of)
    numerals = texts.distinct.filter(is_number)
    if _has_long_or_padded_integers(numerals, value_of[is_number]):
        return None
    if len(pc.unique(numerals)) > MAX_CLASSES:
        return {}
    written = dict(zip(numerals.to_pylist(), map(number_label, value_of[is_number].tolist()), strict=True))
    spellings = {label: text for text, label in written.items()}
    would_merge = len(spellings) < len(written)
    is_few = len(written) <= max(5, len(values) / 2)
    if is_few and (would_merge or any(map(_BRACKETED_OR_DASHED.fullmatch, written))):
        return None
    return {label: text for label, text in spellings.items() if label != text}


def _has_long_or_padded_integers(cells: pa.Array, head: np.ndarray) -> bool:
    """Such integers identify things, and would not survive as floats. `head` holds the first values."""
    if not are_whole(head):
        return False
    texts = [text for text in cells.slice(0, len(head)).to_pylist() if text and text.isdecimal()]
    return any(len(text) > 1 and (text[0] == "0" or float(text) >= _EXACT_INTEGERS) for text in texts)
