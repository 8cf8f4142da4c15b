"""The memory that the work in hand may take, if whoever started it has set a bound."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowance: ContextVar[float] = ContextVar("memory_allowance", default=math.inf)


def allowance() -> float:
    """In bytes; infinite outside `allowing`."""
    return _allowance.get()


def check_allowance(size: float) -> None:
    """Raise `MemoryError` if so many bytes are too many. Call it before spending them."""
    if size > allowance():
        raise MemoryError


@contextmanager
def allowing(size: float) -> Iterator[None]:
    """Bound the work inside the block to `size` bytes."""
    token = _allowance.set(size)
    try:
        yield
    finally:
        _allowance.reset(token)
