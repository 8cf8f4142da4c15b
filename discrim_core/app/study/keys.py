"""A cache key is made from all of a function's inputs, so that it can't leave one out."""

import hashlib
import sys
from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from discrim_core.app.state.dataset import Dataset, Table
from discrim_core.app.state.frozen import Frozen
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem

_LONGEST_KEPT = 4096  # bytes


@singledispatch
def key_of(value: Any) -> Hashable:
    """Equal for equal values. A kind of value that has no key is a fault in the caller."""
    if value is None or isinstance(value, str | bytes | int | float | Frozen):
        return value
    if is_dataclass(value):
        return (type(value).__qualname__, *(key_of(getattr(value, field.name)) for field in fields(value)))
    raise TypeError(f"A {type(value).__name__} can't be part of a cache key.")


@key_of.register(tuple)
@key_of.register(list)
def _sequence(values: tuple[Any, ...] | list[Any]) -> Hashable:
    return tuple(map(key_of, values))


@key_of.register(np.ndarray)
def _array(array: np.ndarray) -> Hashable:
    return (array.shape, array.dtype.char, _short(array.tobytes()))


@key_of.register(Table)
@key_of.register(Dataset)
def _rows(rows: Table | Dataset) -> Hashable:
    return rows.identity


@key_of.register
def _problem(problem: Problem) -> Hashable:
    numbers = (
        problem.means,
        problem.covariances,
        problem.priors,
        problem.costs,
        problem.sizes,
        problem.tilts,
    )
    shapes = None if problem.gaussian else key_of(problem.clusters)
    return (*_bytes_of(numbers), shapes, tuple(problem.classes), problem.population.variables.names)


@key_of.register
def _classifier(rule: Classifier) -> Hashable:
    """What it decides, whatever it is called. So Fisher's rule shares LDA's work where they are the same."""
    numbers = (rule.centre, rule.projection, rule.priors, rule.costs, rule.tilts)
    return (*_bytes_of(numbers), key_of(rule.learned), tuple(rule.classes), rule.variables.names)


def decide_alike(rule: Classifier, other: object) -> bool:
    return isinstance(other, Classifier) and key_of(rule) == key_of(other)


def _bytes_of(arrays: tuple[np.ndarray | None, ...]) -> list[bytes | None]:
    return [None if array is None else _short(array.tobytes()) for array in arrays]


def _short(data: bytes) -> bytes:
    """Every part of a series holds its key, and long keys would push the first parts out of the cache."""
    return data if len(data) <= _LONGEST_KEPT else hashlib.sha256(data).digest()


def size_of(value: Any) -> int:
    """Roughly the bytes that a key or a result holds."""
    total = 0
    seen = set()
    unvisited = [value]
    while unvisited:
        item = unvisited.pop()
        if id(item) in seen or callable(item):
            continue
        seen.add(id(item))
        total += item.nbytes + 128 if isinstance(item, np.ndarray) else sys.getsizeof(item)
        if isinstance(item, tuple | list):
            unvisited += item
        elif isinstance(item, dict):
            unvisited += item.values()
        elif hasattr(item, "__dict__"):
            unvisited += vars(item).values()
    return total
