"""Array types, checking a user's arrays, and working through large ones a part at a time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

EPSILON = float(np.finfo(float).eps)
LARGEST = 1e100  # squares and products of larger numbers overflow


def real_array(values: ArrayLike, what: str) -> Floats:
    """`values` as floats, copied only if need be. Masked entries become NaN."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"found {array.dtype}")
        floats = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must hold real numbers, in rows of equal length ({error}).") from error
    return np.asarray(floats.filled(np.nan) if hasattr(floats, "filled") else floats)


def as_floats(values: ArrayLike, what: str) -> Floats:
    """A read-only copy, so that later changes to the caller's array can't outdate cached results."""
    return read_only(real_array(values, f"The {what}").copy())


def read_only(array: Floats) -> Floats:
    """Lock an array that will be shared, and return it."""
    array.setflags(write=False)
    return array


@lru_cache(maxsize=16)
def identity(size: int) -> Floats:
    """A shared, read-only `np.eye`. Making a small one takes longer than using it."""
    return read_only(np.eye(size))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of rows whose temporaries, `width` numbers a row, stay in the processor's cache.

    There is a checkpoint before each.
    """
    # Wide rows are mostly matrix products, which want longer blocks. But the server gives back to the
    # system any 4 MB that it frees, and fetching that again for every block would take longer than the work.
    step = max(512, (2**17 if width >= 32 else 2**16) // max(width, 1))
    for start in range(0, rows, step):
        checkpoint()
        yield slice(start, start + step)


def matrix_batches(matrices: Floats) -> Iterator[Floats]:
    """A stack (n, a, b) in parts that are quick to factorise, with a checkpoint before each."""
    count, rows, columns = matrices.shape
    step = max(1, 2**16 // max(rows * columns, 1))
    for start in range(0, count, step):
        checkpoint()
        yield matrices[start : start + step]


def centred_columns(rows: Floats, origin: Floats) -> Floats:
    """(n, p) rows less `origin`, as (p, n). NumPy is slow along short rows, so those are laid out afresh."""
    return np.subtract(rows.T, origin[:, None], order="C" if rows.shape[1] < 16 else "K")
