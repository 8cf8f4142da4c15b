"""From a user's array or DataFrame to a matrix of finite numbers and class codes."""

import sys
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discrim_core.arrays import Floats, Integers
from discrim_core.errors import InputError


def _is_frame(X: Any) -> bool:
    # Stated classes never need pandas, which is slow to import.
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


@dataclass(frozen=True)
class Variables:
    """How a problem's variables are named, and how two-valued text ones are coded as 0 and 1."""

    count: int
    names: tuple[Any, ...] | None = None
    codings: dict[Any, tuple[Any, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, X: Any) -> "Variables":
        if not _is_frame(X):
            shape = _numbers(X).shape
            return cls(shape[1] if len(shape) > 1 else 1)
        texts = X.select_dtypes(exclude=["number", "bool"])
        values = {name: sorted(column.dropna().unique(), key=str) for name, column in texts.items()}
        return cls(
            X.shape[1], tuple(X.columns), {name: tuple(v) for name, v in values.items() if len(v) == 2}
        )

    def describe(self, column: int) -> str:
        return f"column {column + 1}" if self.names is None else f"column “{self.names[column]}”"

    def matrix(self, X: Any) -> Floats:
        """X as (n, p). A DataFrame is matched by column name where the variables have names."""
        points = _numbers(self._coded(X) if _is_frame(X) else X)
        if points.ndim < 2:
            points = points.reshape(-1, 1) if self.count == 1 else points.reshape(1, -1)
        if points.ndim > 2 or points.shape[1] != self.count:
            raise InputError(
                f"X must have one row a case and {self.count} columns, not shape {points.shape}."
            )
        if not np.isfinite(points).all():
            row, column = np.argwhere(~np.isfinite(points))[0]
            raise InputError(
                f"Row {row + 1} has a missing or infinite value in {self.describe(column)}. "
                "Correct it or drop the row."
            )
        return points

    def _coded(self, frame: Any) -> Any:
        if self.names is not None and tuple(frame.columns) != self.names:
            if absent := [name for name in self.names if name not in frame.columns]:
                raise InputError(f"X has no column “{absent[0]}”, which the fit used.")
            frame = frame[list(self.names)]
        frame = frame.copy(deep=False)
        for name in frame.select_dtypes(exclude=["number", "bool"]):
            codes = {value: code for code, value in enumerate(self.codings.get(name, ()))}
            try:
                frame[name] = frame[name].astype(object).replace(codes).astype(float)
            except (TypeError, ValueError) as error:
                raise InputError(
                    f"Column “{name}” must hold numbers, or the same two values throughout ({error})."
                ) from error
        return frame.to_numpy(dtype=float, na_value=np.nan)


def _numbers(X: Any) -> Floats:
    try:
        return np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold numbers, in rows of equal length ({error}).") from error


def encode_labels(y: Any, rows: int) -> tuple[Integers, list[Any]]:
    """Each row's place among the sorted labels, and those labels."""
    import pandas as pd

    labels = y if hasattr(y, "ndim") else pd.Series(list(y))
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = np.asarray(labels)[:, 0]
    if labels.shape != (rows,):
        raise InputError(f"y must hold one label for each of the {rows} rows of X, not shape {labels.shape}.")
    codes, found = pd.factorize(labels, size_hint=64)
    if rows and codes.min() < 0:
        raise InputError(f"Row {codes.argmin() + 1} has no class label. Give it one or drop the row.")
    values = found.tolist()
    try:
        classes = sorted(values)
    except TypeError:
        classes = sorted(values, key=str)
    place = {label: index for index, label in enumerate(classes)}
    return np.array([place[value] for value in values], np.min_scalar_type(len(values)))[codes], classes
