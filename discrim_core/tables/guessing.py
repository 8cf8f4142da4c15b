"""Which columns can be the class or variables, and a first choice among them."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.numerals import QUANTITY, are_whole
from discrim_core.tables.values import is_mostly_numbers, is_numeric, numbers_and_words

_CLASS_NAME = re.compile(
    r"\b(class|classe|classification|clase|klasse|klasa|group|groupe|grupo|gruppe|gruppo|grupa|groep|species"
    r"|espèce|especie|espécie|specie|label|target|categor(y|ie|ia|ía)|catégorie|kategorie|variet(y|ie)|variété"
    r"|cultivar|diagnosis|outcome|класс|группа|вид|类别|分类|クラス)[sn]?\b"
)
_WEAK_CLASS_NAME = re.compile(r"^(g|y|grp|cls|type|kind|status|response|result|population|pop)s?$")
_BOOKKEEPING_NAME = re.compile(
    r"\bid\b|^(row|rows|row ?names?|index|idx|obs|case|subject|no|nr|#|unnamed 0|year|date|block?|rep)$"
    r"|^(row|case|sample|record|subject|serial|obs) (no|nr|num|number)$"
    r"|^(is (test|train|training)|train|training|split|fold)$"
)
_DOUBT = 3  # a column whose score is within this of the class's is its rival
_FEW_CODES = 6
_MOST_RIVALS = 3
_GAPPY = 0.2  # the share of rows that one variable may cost
_GAPPY_TOGETHER = 0.5  # and that all may cost


def class_candidates(frame: pd.DataFrame) -> list[str]:
    """The columns with few enough distinct values to be the class, and at least two."""
    return [column.name for column in _columns(frame) if 2 <= column.distinct <= MAX_CLASSES]


def variable_candidates(frame: pd.DataFrame) -> list[str]:
    """Numbers, and text with two values or a few that repeat.

    Numbers with a stray word count, so that `select` can name the word.
    """
    return [
        column.name
        for column in _columns(frame)
        if column.is_numbers
        or column.distinct == 2
        or (2 < column.distinct <= MAX_CLASSES and column.repeats)
    ]


def guess_columns(frame: pd.DataFrame) -> tuple[str | None, list[str]]:
    """A first choice of the class column and the variables.

    Parameters
    ----------
    frame : DataFrame

    Returns
    -------
    class_column : str or None
        None if no column could be the class.
    variables : list of str
    """
    columns = _columns(frame)
    chosen = _likeliest_class(columns)
    variables, _ = _first_variables(columns, chosen)
    return (chosen.name if chosen else None), variables


def rival_classes(frame: pd.DataFrame, class_column: str | None) -> list[str]:
    """The few columns that look about as much like the class as `class_column` does, likeliest first."""
    columns = _columns(frame)
    scores = _class_scores(columns)
    own = next((score for column, score in scores.items() if column.name == class_column), -np.inf)
    rivals = [
        column.name
        for column, score in scores.items()
        if column.name != class_column and column.repeats and score >= own - _DOUBT
    ]
    return rivals[:_MOST_RIVALS]


def passed_over(frame: pd.DataFrame, class_column: str | None) -> dict[str, str]:
    """The columns that look like measurements but are not in the first choice, each with the reason."""
    columns = _columns(frame)
    chosen = next((column for column in columns if column.name == class_column), None)
    return _first_variables(columns, chosen)[1]


class _Column:
    """What the guesses ask of a column, each worked out once."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name = name
        self.cells = cells
        self.words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_.:-]+", " ", str(name)).lower().strip()

    @cached_property
    def codes(self) -> np.ndarray:
        """Each row's value as a number that counts from 0 in order of appearance, or −1 where missing."""
        checkpoint()
        return pd.factorize(self.cells)[0]

    @cached_property
    def distinct(self) -> int:
        """The count of distinct values, exact only up to the limit on classes."""
        checkpoint()
        count = self.cells.iloc[:1000].nunique()
        return count if count > MAX_CLASSES else int(self.codes.max(initial=-1)) + 1

    @cached_property
    def filled(self) -> np.ndarray:
        return ~pd.isna(self.cells.array)

    @property
    def repeats(self) -> bool:
        return 2 * self.distinct <= int(np.count_nonzero(self.filled)) + 1

    @cached_property
    def is_numbers(self) -> bool:
        return is_numeric(self.cells) or is_mostly_numbers(self.cells)

    @cached_property
    def is_whole(self) -> bool:
        """Whether the column is stored as numbers, and all are whole."""
        return is_numeric(self.cells) and are_whole(self.cells.to_numpy(np.float64, na_value=np.nan))

    @property
    def is_in_blocks(self) -> bool:
        """Whether the rows of each value stand together."""
        return bool((np.diff(self.codes[self.filled]) >= 0).all())

    @property
    def is_counter(self) -> bool:
        """Whether it mostly counts up by one, as row numbers do after some rows are deleted."""
        if self.cells.dtype.kind not in "iu" or len(self.cells) < 10:
            return False
        return bool(np.mean(np.diff(self.cells.to_numpy(np.float64, na_value=np.nan)) == 1) > 0.8)

    def subdivides(self, other: "_Column") -> bool:
        """Whether its values split each of the other's, as birds split their species."""
        if self.distinct < 2 * other.distinct:
            return False
        both = self.filled & other.filled
        owners = np.empty(len(self.codes), int)
        owners[self.codes[both]] = other.codes[both]
        return bool((owners[self.codes[both]] == other.codes[both]).all())


def _columns(frame: pd.DataFrame) -> list[_Column]:
    return [_Column(name, frame[name]) for name in frame.columns]


def _informative(columns: list[_Column]) -> list[_Column]:
    return [column for column in columns if column.distinct > 1 and not _is_bookkeeping(column, columns)]


def _is_bookkeeping(column: _Column, columns: list[_Column]) -> bool:
    """Whether a column holds row numbers, ids, years or the like."""
    cells = column.cells
    if _BOOKKEEPING_NAME.search(column.words) and not _CLASS_NAME.search(column.words):
        return column.is_whole or not is_numeric(cells)
    if not is_numeric(cells):
        # Digits are kept as text when they are codes, such as 007.
        return all(str(cell).isdecimal() for cell in cells.iloc[:100]) and cells.is_unique
    if cells.dtype.kind not in "iu":
        return False
    if column is columns[0] and len(columns) > 1:
        if column.name == "Column 1" and columns[1].name != "Column 2":
            return cells.is_unique  # unnamed among named columns: a saved index
        if len(columns) > 3 and cells.iloc[0] in (0, 1) and (cells.diff().iloc[1:] == 1).all():
            return True
    return column.is_counter and cells.is_monotonic_increasing and cells.is_unique


def _name_score(column: _Column, columns: list[_Column]) -> int:
    if _CLASS_NAME.search(column.words):
        return 9
    is_coordinate = column.words == "y" and any(other.words == "x" for other in columns)
    return 3 if _WEAK_CLASS_NAME.search(column.words) and not is_coordinate else 0


def _could_be_class(column: _Column, columns: list[_Column]) -> bool:
    if column.distinct > MAX_CLASSES:
        return False
    if column.is_whole:
        return column.distinct < len(column.cells)
    if is_numeric(column.cells):
        return column.repeats and (column.distinct <= _FEW_CODES or _name_score(column, columns) > 0)
    return column.repeats or not column.is_numbers


def _class_scores(columns: list[_Column]) -> dict[_Column, float]:
    """How much each possible class column looks like one, likeliest first."""
    informative = _informative(columns)
    possible = [column for column in informative if _could_be_class(column, columns)]
    coarsest = sorted(possible, key=lambda column: column.distinct)[:5]

    def score(column: _Column) -> float:
        signs = [
            (not column.repeats, -7),
            (is_numeric(column.cells) and not column.is_whole, -2),
            (column.is_counter, -1.5),
            (not column.is_numbers, 2.5),
            (column is informative[-1], 1.5),
            (column is informative[0], 1),
            (column.repeats and column.is_in_blocks, 1),
            (any(column.subdivides(other) for other in coarsest), -2.5),
        ]
        many_values = np.log2(column.distinct) * (1 if column.is_numbers else 0.25)
        gaps = 4 * (1 - column.filled.mean())
        return (
            _name_score(column, columns) + sum(weight for seen, weight in signs if seen) - many_values - gaps
        )

    return dict(sorted(((column, score(column)) for column in possible), key=lambda pair: -pair[1]))


def _likeliest_class(columns: list[_Column]) -> _Column | None:
    best = next(iter(_class_scores(columns)), None)
    # With one class, naming its column leads to the plainest message: that a second is needed.
    lone = next(
        (column for column in reversed(columns) if column.distinct == 1 and not column.is_numbers), None
    )
    if best is None or lone is None:
        return best or lone
    is_convincing = not best.is_numbers or _name_score(best, columns) > _name_score(lone, columns)
    return lone if not is_convincing and (_name_score(lone, columns) or not best.repeats) else best


def _first_variables(columns: list[_Column], chosen: _Column | None) -> tuple[list[str], dict[str, str]]:
    """The first choice of variables, and why it does without others that look like measurements."""
    others = [column for column in _informative(columns) if column is not chosen]
    reasons = {column.name: reason for column in others if (reason := _why_not_numbers(column))}
    usable = [
        column
        for column in others
        if column.name not in reasons and (column.is_numbers or column.distinct == 2)
    ]
    # Flags, counters and group numbers are far from Gaussian, so they are chosen only if a plot needs them.
    measured = [
        column
        for column in usable
        if column.distinct > 2 and not column.is_counter and not _numbers_groups(column, chosen)
    ]
    variables = measured if len(measured) >= 2 else usable
    reasons |= _too_gappy(variables, chosen)
    names = [column.name for column in variables if column.name not in reasons]
    # Where nothing else is left, choosing a faulty column leads to the message that names its fault.
    return (names or list(reasons))[:MAX_VARIABLES], reasons


def _numbers_groups(column: _Column, chosen: _Column | None) -> bool:
    """Whether a column numbers groups of rows within the classes: 1, 1, 1, 2, 2, 2 and so on."""
    if chosen is None or not column.is_whole or not column.cells.is_monotonic_increasing:
        return False
    return 2 * column.cells.nunique() <= len(column.cells) and column.subdivides(chosen)


def _why_not_numbers(column: _Column) -> str | None:
    """What keeps a column of measurements from being read as numbers, if anything does."""
    cells = column.cells
    if is_numeric(cells) or (column.distinct <= 2 and not column.is_numbers):
        return None
    if column.is_numbers:
        strays = numbers_and_words(cells)[1]
        if not strays.any():
            return None
        row = int(strays.argmax())
        more = f", one of {strays.sum():,} cells that are not numbers" if strays.sum() > 1 else ""
        return f"“{column.name}” has numbers, but row {row + 1:,} holds “{str(cells.iloc[row])[:40]}”{more}."
    sample = [str(cell) for cell in cells.iloc[:200].dropna()]
    quantities = [cell for cell in sample if re.fullmatch(QUANTITY, cell)]
    if 2 * len(quantities) > len(sample):
        return f"“{column.name}” has units in its cells, as in “{quantities[0]}”, so it was read as text."
    return None


def _too_gappy(variables: Sequence[_Column], chosen: _Column | None) -> dict[str, str]:
    """The variables whose gaps would cost too many of the rows that have a class."""
    if all(column.filled.all() for column in variables):
        return {}
    labelled = chosen.filled if chosen else np.ones_like(variables[0].filled)
    counts = {column: np.count_nonzero(column.filled & labelled) for column in variables}
    most = max(counts.values())
    complete = labelled
    reasons = {}
    for column in sorted(variables, key=lambda column: -counts[column]):
        checkpoint()
        left = complete & column.filled
        if most - counts[column] <= _GAPPY * most and np.count_nonzero(left) >= (1 - _GAPPY_TOGETHER) * most:
            complete = left
        else:
            gaps = np.count_nonzero(~column.filled)
            reasons[column] = f"“{column.name}” has no value in {gaps:,} of the {len(left):,} rows."
    return {column.name: reasons[column] for column in variables if column in reasons}
