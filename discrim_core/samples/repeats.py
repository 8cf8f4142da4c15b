"""Rows that repeat, whole or on some columns. Leaving one out leaves its copy in, and flatters a rule."""

from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.samples.folds import group_codes
from discrim_core.samples.rows import Rows

_LEAST_SHARE = 0.03  # of the rows, below which repeats hardly move an error
_LEAST_PARTIAL_SHARE = 0.1
_SEARCHED_ROWS = 10_000
_PAIRS = 200  # for each column
_COMMON = 0.25  # a value with a greater share, such as a count of 0, is no sign of a copy


@dataclass(frozen=True, eq=False)
class Repeats:
    """Rows that repeat more often than rounding explains.

    Attributes
    ----------
    count : int
        The rows that repeat an earlier one.
    columns : tuple of int
        The variables on which they do.
    groups : ndarray of shape (n,)
        The same for copies. `make_folds` keeps them together.
    """

    count: int
    columns: tuple[int, ...]
    groups: Integers


def find_repeats(rows: Rows) -> Repeats | None:
    """The repeated rows, if there are enough to matter.

    Coarse measurements repeat by chance, and harmlessly. So the count is set against that of the same
    table with each column shuffled within the classes.
    """
    everything = tuple(range(rows.points.shape[1]))
    whole = _beyond_chance(rows, everything, _LEAST_SHARE)
    shared = _shared_columns(rows.points[:_SEARCHED_ROWS])
    partial = (
        _beyond_chance(rows, shared, _LEAST_PARTIAL_SHARE) if 0 < len(shared) < len(everything) else None
    )
    # A few more matches on fewer columns are no news.
    return partial if partial and not (whole and partial.count <= 1.1 * whole.count) else whole


def row_digests(points: Floats, columns: tuple[int, ...]) -> Integers:
    """A number (n,) for each of the points (n, p), the same for those that are equal on `columns`."""
    digests = np.zeros(len(points), np.uint64)
    for block in row_blocks(*points.shape):
        for values in points[block].T[list(columns)]:
            digests[block] = _digested(digests[block], values)
    return digests


def _copies(digests: Integers) -> Integers:
    """How many rows have each distinct digest."""
    return np.unique(digests, return_counts=True)[1]


def _digested(digests: Integers, values: Floats) -> Integers:
    """64-bit digests of rows, with one more column taken in."""
    from pandas.util import hash_array

    return hash_array(digests ^ (values + 0.0).view(np.uint64))  # adding 0 turns −0 into 0


def _beyond_chance(rows: Rows, columns: tuple[int, ...], least_share: float) -> Repeats | None:
    total = len(rows.codes)
    digests = row_digests(rows.points, columns)
    copies = _copies(digests)
    count = total - len(copies)
    if count < max(2, least_share * total):
        return None
    by_chance = _copies(_shuffled_digests(rows, columns))
    expected = total - len(by_chance)
    too_many = count > 2 * expected + 3 * np.sqrt(expected)
    # Chance leaves some rows on their own, however coarse they are. A table pasted in twice has none.
    none_alone = 10 * (np.count_nonzero(copies == 1) + 1) <= np.count_nonzero(by_chance == 1)
    return Repeats(count, columns, group_codes(digests, total)) if too_many or none_alone else None


def _shuffled_digests(rows: Rows, columns: tuple[int, ...]) -> Integers:
    random = np.random.RandomState(0)
    orders = [random.permutation(np.flatnonzero(rows.codes == index)) for index in np.unique(rows.codes)]
    digests: Integers = np.zeros(len(rows.codes), np.uint64)
    for column in columns:
        checkpoint()
        # Turning a random order by a random amount serves as another, and is much quicker.
        shuffled = [
            random.permutation(order)
            if len(order) < _SEARCHED_ROWS
            else np.roll(order, random.randint(len(order)))
            for order in orders
        ]
        digests = _digested(digests, rows.points[:, column].copy()[np.concatenate(shuffled)])
    return digests


def _shared_columns(points: Floats) -> tuple[int, ...]:
    """The commonest set of columns on which two rows agree, where chance would hardly have them do so."""
    count, dimensions = points.shape
    ranks = np.empty(points.shape, np.int32)
    surprises = np.empty(points.shape, np.float32)  # at another row's having the same value
    rare = np.empty(points.shape, bool)
    orders = set()
    pairs = []
    for column in range(dimensions):
        checkpoint()
        _, rank, uses = np.unique(points[:, column], return_inverse=True, return_counts=True)
        ranks[:, column] = rank
        rare[:, column] = uses[rank] <= _COMMON * count
        # A column that only rescales an earlier one agrees whenever that does.
        is_new = rank.tobytes() not in orders
        orders |= {rank.tobytes(), (rank.max() - rank).tobytes()}
        surprises[:, column] = is_new * np.log(count / uses[rank])
        order = np.argsort(rank, kind="stable")
        tied = np.flatnonzero((np.diff(rank[order]) == 0) & rare[order[1:], column])
        tied = tied[:: 1 + len(tied) // _PAIRS]
        pairs.append(order[tied] * count + order[tied + 1])
    first, second = np.divmod(np.unique(np.concatenate(pairs)), count)
    checkpoint()
    agree = (ranks[first] == ranks[second]) & rare[first]
    striking = agree[np.where(agree, surprises[first], 0).sum(axis=1) > 2 * np.log(count)]
    if not len(striking):
        return ()
    patterns = group_codes([row.tobytes().hex() for row in np.packbits(striking, axis=1)], len(striking))
    commonest = striking[(patterns == np.bincount(patterns).argmax()).argmax()]
    return tuple(np.flatnonzero(commonest).tolist())
