"""When integrals are worth sharing among cores. The kernels release the GIL."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from discrim_core.base.machine import cores
from discrim_core.base.threads import map_in_threads

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_SHARING = 8  # milliseconds
_MOST_THREADS = 4


def shared_if_long(
    function: Callable[[Item], Result], items: Sequence[Item], milliseconds: float
) -> Iterable[Result]:
    """`function` of each item in order, given how long one core would take over them all."""
    threads = min(cores(), _MOST_THREADS, len(items))
    if milliseconds <= WORTH_SHARING or threads == 1:
        return map(function, items)
    return map_in_threads(function, items, threads)
