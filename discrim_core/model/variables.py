"""From a user's array or DataFrame to a matrix of finite numbers and class codes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discrim_core.base.arrays import LARGEST, Floats, Integers, real_array
from discrim_core.base.errors import InputError
from discrim_core.base.frames import is_default_index, is_pandas
from discrim_core.base.limits import MAX_CLASSES


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _within_range(points: Floats) -> bool:
    """Whether every value is finite and below `LARGEST`."""
    if points.flags.forc:
        flat = points.ravel("K")
        if np.vdot(flat, flat) < LARGEST**2:  # one pass settles it for ordinary numbers
            return True
    return bool(-LARGEST < points.min(initial=0) <= points.max(initial=0) < LARGEST)


def _check_distinct(frame: Any) -> None:
    if frame.columns.has_duplicates:
        name = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"X has more than one column “{name}”. Give them different names.")


@dataclass(frozen=True)
class Variables:
    """How a problem's variables are named, and how two-valued text ones are coded as 0 and 1.

    Attributes
    ----------
    count : int
    names : tuple of length count, optional
    codings : dict
        For each two-valued text variable, the values that stand for 0 and 1.
    """

    count: int
    names: tuple[Any, ...] | None = None
    codings: dict[Any, tuple[Any, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, X: Any) -> "Variables":
        """The variables of an array or DataFrame of shape (n, p)."""
        if not is_pandas(X, "DataFrame"):
            shape = real_array(X, "X").shape
            return cls(shape[1] if len(shape) > 1 else 1)
        _check_distinct(X)
        codings = {}
        for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
            values = column.dropna().unique()
            # Numbers stay numbers, whatever their column's type, so that a plain array means the same.
            if len(values) == 2 and not any(map(_is_number, values)):
                codings[name] = tuple(sorted(values, key=str))
        return cls(X.shape[1], tuple(X.columns), codings)

    def on_columns(self, columns: tuple[int, ...]) -> "Variables":
        """Some of the variables."""
        if self.names is None:
            return Variables(len(columns))
        names = tuple(self.names[column] for column in columns)
        return Variables(
            len(names), names, {name: self.codings[name] for name in names if name in self.codings}
        )

    def describe(self, column: int) -> str:
        """How a message refers to a column, counted from 0."""
        return f"column {column + 1}" if self.names is None else f"column “{self.names[column]}”"

    def matrix(self, X: Any) -> Floats:
        """X as (n, p). A DataFrame is matched by column name where the variables have names."""
        points = self._numbers(X)
        if points.ndim < 2:
            is_one_row = self.count > 1 and points.size > 0
            points = points.reshape(1, -1) if is_one_row else points.reshape(-1, self.count)
        if points.ndim > 2 or points.shape[1] != self.count:
            raise InputError(
                f"X must have one row a case and {self.count} columns, not shape {points.shape}."
            )
        if not _within_range(points):
            row, column = np.argwhere(~(np.abs(points) < LARGEST))[0]
            fault = (
                "a value that is too large"
                if np.isfinite(points[row, column])
                else "a missing or infinite value"
            )
            raise InputError(
                f"Row {row + 1} has {fault} in {self.describe(column)}. Correct it or drop the row."
            )
        return points

    def _is_named_row(self, X: Any) -> bool:
        """Whether X is one row of a table, to be matched by name."""
        if self.names is None or self.count == 1 or not is_pandas(X, "Series"):
            return False
        shared = set(self.names) & set(X.index)
        if is_default_index(X.index):
            return len(shared) == self.count
        return bool(shared)

    def _numbers(self, X: Any) -> Floats:
        if self._is_named_row(X):
            X = X.to_frame().T
        if is_pandas(X, "DataFrame"):
            return self._coded(X)
        try:
            return real_array(X, "X")
        except InputError:
            rows = np.atleast_2d(np.array(X, object)) if self.codings else None
            if rows is None or rows.shape[1:] != (self.count,):
                raise
        import pandas as pd

        return self._coded(pd.DataFrame(rows, columns=self.names))

    def _coded(self, frame: Any) -> Floats:
        if self.names is not None and tuple(frame.columns) != self.names:
            if absent := [name for name in self.names if name not in frame.columns]:
                raise InputError(f"X has no column “{absent[0]}”, which the fit used.")
            frame = frame[list(self.names)]
        _check_distinct(frame)
        for name, dtype in frame.dtypes.items():
            if dtype.kind in "cm":
                raise InputError(f"Column “{name}” must hold real numbers, not {dtype}.")
        frame = frame.copy(deep=False)
        for name in frame.select_dtypes(exclude=["number", "bool"]):
            codes = {value: code for code, value in enumerate(self.codings.get(name, ()))}
            try:
                coded = frame[name].astype(object).replace(codes)
                frame[name] = coded.where(frame[name].notna()).astype(float)
            except (TypeError, ValueError) as error:
                raise InputError(
                    f"Column “{name}” must hold numbers, or the same two values throughout ({error})."
                ) from error
        return frame.to_numpy(dtype=float, na_value=np.nan)


def encode_labels(y: Any, rows: int) -> tuple[Integers, list[Any]]:
    """Turn one label a row into class codes.

    Returns
    -------
    codes : ndarray of shape (rows,)
        Each row's index into `classes`.
    classes : list
        The distinct labels, sorted.
    """
    import pandas as pd

    if not np.iterable(y):
        raise InputError(f"y must hold one label for each of the {rows} rows of X, not {y!r}.")
    labels: Any = y if hasattr(y, "ndim") else pd.Series(list(y))
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = np.asarray(labels)[:, 0]
    if labels.shape != (rows,):
        raise InputError(f"y must hold one label for each of the {rows} rows of X, not shape {labels.shape}.")
    if rows and isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iu" and not np.ma.isMA(labels):
        numbers = np.asarray(labels)
        lowest, highest = int(numbers.min()), int(numbers.max())
        if highest - lowest <= MAX_CLASSES:
            return _encode_close_integers(numbers, lowest, highest)
    try:
        codes, found = pd.factorize(labels, size_hint=64)
    except TypeError as error:
        raise InputError(f"Each class label must be a single number or text ({error}).") from error
    if rows and codes.min() < 0:
        raise InputError(f"Row {codes.argmin() + 1} has no class label. Give it one or drop the row.")
    as_found = found.tolist()
    try:
        classes = sorted(as_found)
    except TypeError:
        classes = sorted(as_found, key=str)
    place = {label: index for index, label in enumerate(classes)}
    recode = np.array([place[label] for label in as_found], np.min_scalar_type(len(classes)))
    return recode[codes], classes


def _encode_close_integers(numbers: Integers, lowest: int, highest: int) -> tuple[Integers, list[Any]]:
    """`encode_labels` without hashing. Labels so close together differ in their last byte."""
    offsets = numbers.astype(np.uint8)
    offsets -= np.uint8(lowest % 256)
    present = np.array([(offsets == offset).any() for offset in range(highest - lowest + 1)])
    codes = offsets if present.all() else (present.cumsum() - 1).astype(np.uint8)[offsets]
    return codes, [lowest + offset for offset in np.flatnonzero(present).tolist()]
