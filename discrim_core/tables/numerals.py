"""Numbers as people write them: either decimal mark, grouped digits, signs, and marks for missing."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.pausing import checkpoint

MISSING_MARKS = (
    *("NA", "N/A", "n/a", "na", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NULL", "null", "\\N"),
    *("?", ".", "..", "-", "--", "---", "–", "—"),
)
# A spreadsheet's errors in any language: #VALUE!, #WERT!, #¿NOMBRE?, #N/A, #NV, #Н/Д, Err:502.
SHEET_ERROR = r"^(#[¡¿]?[^\sa-z]{2,16}[!?]|#[^\s\d]{1,2}/[^\s\d]|#NV|#NB|#YOK|#BRAK|#HIÁNYZIK|Err:\d{3})$"
# Among numbers, more can only mean "missing": "Na" may be sodium in a column of labels.
GAPS = frozenset({"", "*", "missing", "n.d.", *(mark.lower() for mark in MISSING_MARKS)})
OTHER_MARK = {".": ",", ",": "."}

# A number and its unit. Without a space between them, only common units count, since 12B may be a code.
QUANTITY = (
    r"(?P<number>[-+−]?[\d.,]*\d)"
    r"(?P<unit>[ \xa0][^\s\d.,+-][^\s,]{0,9}|[kcmµμn]?[gmlL][²³]?|m?s|h|°[CF]?|ppm|lbs?|ft|in)"
)

_EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_UNIT = "[$€£¥%]"
_REWRITES = [
    ("[−–]", "-"),
    ("[\u00a0\u202f\u2009]", " "),
    ("’", "'"),
    (f" ?{_UNIT} ?", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
]
_NUMBER_LIKE = r"(?i)^[-+−–(.,$€£¥ ]*([0-9０-９][-+−–0-9０-９．.,'’ \pZe$€£¥%)]*|inf|infinity)$"
_PLAIN = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_MAYBE = re.compile(r"(?i)[\W\de]+|\W*inf(inity)?")


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers, and what its cells showed of how they were written."""

    values: np.ndarray  # NaN where a cell is missing or is not a number
    decimal: str | None = None  # the mark that these cells prove, if any
    thousands: frozenset[str] = frozenset()
    ambiguous: str | None = None  # a cell such as 1,234 that nothing else in the column settles
    had_signs: bool = False  # of currency or percent
    unit: str | None = None  # that followed every number
    spellings: dict[str, str] = field(default_factory=dict)


def read_plain(cells: pa.ChunkedArray, decimal: str | None) -> Numbers | None:
    """The fast route, for a column that holds only ungrouped numbers and missing marks."""
    head = cells.slice(0, 200)
    mark = decimal or ("," if _first(head, pc.match_substring(head, ",")) else ".")
    # A failing cast is slow, so each is tried on the head first.
    for prepare in (lambda part: part, _without_gaps):
        with suppress(pa.ArrowInvalid):
            _cast(prepare(head), mark)
            cells = prepare(cells)
            values = _cast(cells, mark)
            break
    else:
        return None
    if np.isnan(values).all():
        return None
    for part in (cells.slice(0, 200), cells):
        marked = part.filter(pc.match_substring(part, mark))
        if _first(marked, pc.invert(pc.match_substring_regex(marked, _EITHER_WAY))):
            return Numbers(values, mark)
    return Numbers(values, ambiguous=marked[0].as_py() if len(marked) and not decimal else None)


def read_any(texts: pa.Array, decimal: str | None = None, thousands: str | None = None) -> Numbers:
    """Read whichever of `texts` are numbers, with the decimal mark that suits the most of them."""
    values = np.full(len(texts), np.nan)
    number_like = pc.match_substring_regex(texts, _NUMBER_LIKE)
    checkpoint()
    written = texts.filter(number_like)
    if not len(written):
        return Numbers(values)
    tidy = written if pc.all(pc.string_is_ascii(written)).as_py() else pc.utf8_normalize(written, "NFKC")
    for pattern, replacement in _REWRITES:
        if _first(tidy, pc.match_substring_regex(tidy, pattern)):
            tidy = pc.replace_substring_regex(tidy, pattern, replacement)

    readings = {mark: _read_grouped(tidy, mark, thousands) for mark in decimal or ".,"}
    counts = {mark: np.count_nonzero(~np.isnan(read)) for mark, read in readings.items()}
    mark = max(counts, key=counts.__getitem__)
    tied = not decimal and counts["."] == counts[","]
    is_read = ~np.isnan(readings[mark])
    values[number_like.to_numpy(zero_copy_only=False)] = readings[mark]
    numerals = tidy.filter(is_read)
    return Numbers(
        values,
        decimal=None if tied else mark,
        thousands=frozenset(
            group
            for group in OTHER_MARK[mark] + " '"
            if _first(numerals, pc.match_substring(numerals, group))
        ),
        ambiguous=_first(written, is_read & (readings["."] != readings[","])) if tied else None,
        had_signs=bool(_first(written, pc.match_substring_regex(written, _UNIT))),
    )


def without_unit(texts: pa.Array, is_filled: np.ndarray) -> tuple[pa.Array, str | None]:
    """`texts` less their unit, and that unit, if all those that `is_filled` flags end in the same one."""
    first = re.fullmatch(QUANTITY, texts[int(is_filled.argmax())].as_py())
    if first is None:
        return texts, None
    parts = pc.extract_regex(texts, f"^{QUANTITY}$")
    unit = first["unit"].strip()
    if not among(pc.utf8_trim_whitespace(parts.field("unit")), [unit])[is_filled].all():
        return texts, None
    return pc.if_else(is_filled, parts.field("number"), texts), unit


def are_numbers(texts: list[str]) -> np.ndarray:
    """Which of `texts` are numbers under either decimal mark."""
    # The common cases are settled here, since Arrow compiles each of its patterns afresh.
    found = np.array([_PLAIN.fullmatch(text) is not None for text in texts], bool)
    unsettled = [place for place in np.flatnonzero(~found).tolist() if _MAYBE.fullmatch(texts[place])]
    if unsettled:
        array = pa.array([texts[place] for place in unsettled], pa.string())
        found[unsettled] = ~(np.isnan(read_any(array, ".").values) & np.isnan(read_any(array, ",").values))
    return found


def proves_decimal(texts: Collection[str], mark: str) -> bool:
    """Whether `texts` are ungrouped numbers, of which one can be read only with this decimal mark."""
    numeral = rf"-?[0-9]++(?:{re.escape(mark)}[0-9]++)?(?:[eE][-+]?[0-9]++)?\n"
    if not re.fullmatch(f"(?:{numeral})*+", "\n".join(texts) + "\n"):
        return False
    return any(mark in text and not re.match(_EITHER_WAY, text) for text in texts)


def are_whole(values: np.ndarray) -> bool:
    """Whether no value has a fraction. Missing ones have none."""
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def among(texts: pa.Array, choices: Iterable[str]) -> np.ndarray:
    """Which of `texts` are one of `choices`."""
    checkpoint()
    return pc.is_in(texts, pa.array(list(choices), pa.string())).to_numpy(zero_copy_only=False)


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which of `texts` hold a match of the regular expression."""
    checkpoint()
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def number_label(value: float) -> str:
    """A number as a label, with no ".0" on a whole one."""
    return str(int(value)) if float(value).is_integer() and abs(value) < 1e16 else repr(float(value))


def _read_grouped(texts: pa.Array, decimal: str, thousands: str | None) -> np.ndarray:
    groups = OTHER_MARK[decimal] + " '" if thousands is None else thousands
    point = re.escape(decimal)
    group = f"[{groups}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})" if groups else r"\d+"
    fraction = r"\.\d*" if decimal == "." else r",\d+"  # "1." is a number, but "1," is part of a list
    pattern = rf"(?i)^[+-]?(({whole}({fraction})?|{point}\d+)(e[+-]?\d+)?|inf|infinity)$"
    numerals = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
    for mark in groups:
        checkpoint()
        numerals = pc.replace_substring(numerals, mark, "")
    return _cast(numerals, decimal)


def _cast(cells: pa.Array, decimal: str) -> np.ndarray:
    checkpoint()
    if decimal == ",":
        chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
        cells = pa.chunked_array([_swap_marks(chunk) for chunk in chunks if len(chunk)], cells.type)
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def _swap_marks(cells: pa.Array) -> pa.Array:
    """Commas become points, and points become commas so that a cast refuses them."""
    validity, offsets, characters = cells.buffers()
    swapped = pa.py_buffer(bytes(characters or b"").translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, swapped], offset=cells.offset)


def _without_gaps(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    cells = pc.ascii_trim_whitespace(cells)
    return pc.if_else(pc.is_in(cells, pa.array(["", *MISSING_MARKS])), None, cells)


def _first(cells: pa.Array, where: pa.Array) -> str | None:
    checkpoint()
    found = cells.filter(where)
    return found[0].as_py() if len(found) else None
