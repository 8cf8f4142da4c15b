"""How much work one pass over a scenario may do.

A quick pass leaves slow work pending, and a thorough pass then follows. Work is a module-level function
and its inputs, which together are its key in the cache.
"""

import time
from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, TypeVar, TypeVarTuple, cast

from discrim_core.app.study.absent import Pending
from discrim_core.app.study.cache import NOT_THERE, Cache
from discrim_core.app.study.jobs import Job
from discrim_core.app.study.keys import key_of
from discrim_core.base.pausing import checkpoint

Value = TypeVar("Value")
Inputs = TypeVarTuple("Inputs")


class Pace(Enum):
    MOVING = "moving"  # in mid-gesture
    QUICK = "quick"
    THOROUGH = "thorough"
    FINAL = "final"  # for a download, which no other pass follows


# Seconds to spend on a series between pictures: while it has hardly begun, and after that.
_SLICES = {Pace.THOROUGH: (0.06, 0.25), Pace.FINAL: (3.0, 3.0)}


class Effort:
    """Without a `job` it never waits for another's work, as befits a request that must be light.

    A `sparing` pass also puts off quick work that only adds detail, because others are waiting.
    """

    def __init__(
        self,
        cache: Cache | None = None,
        pace: Pace = Pace.FINAL,
        job: Job | None = None,
        sparing: bool = False,
    ) -> None:
        self.sparing = sparing
        self.pace = pace
        self.unfinished = False
        self._hurried = pace in (Pace.MOVING, Pace.QUICK)
        self._cache = cache or Cache(16)
        self._job = job
        self._done: dict[Hashable, Any] = {}
        self._keys: dict[int, tuple[Any, Hashable]] = {}  # holding the input keeps its id from being reused

    def hurry(self) -> None:
        """If another pass follows anyway, leave it the remaining slow work, to show sooner what is done."""
        self._hurried |= self.unfinished and self.pace is Pace.THOROUGH

    def postpones(self, slow: bool) -> bool:
        """Whether work that is slow, and not worth remembering, has to wait for a thorough pass."""
        postponed = slow and self._hurried
        self.unfinished |= postponed
        return postponed

    def now(self, function: Callable[[*Inputs], Value], *inputs: *Inputs) -> Value:
        return self._get(self._key(function, inputs), lambda: function(*inputs))

    def later(
        self, function: Callable[[*Inputs], Value], *inputs: *Inputs, slow: bool = True
    ) -> Value | Pending:
        key = self._key(function, inputs)
        if self._peek(key) is NOT_THERE and self.postpones(slow):
            return Pending()
        return self._get(key, lambda: function(*inputs))

    def series(
        self, function: Callable[[Any, int], Value], design: Any, count: int, paused: bool = False
    ) -> list[Value]:
        """The first of `function(design, 0)` to `function(design, count − 1)`. Each pass adds some more."""
        stem = self._key(function, (design,))
        found: list[Value] = []
        while len(found) < count and (value := self._peek((stem, len(found)))) is not NOT_THERE:
            found.append(value)
        if paused or len(found) == count or self.postpones(slow=True):
            return found
        first, later = _SLICES[self.pace]
        deadline = time.perf_counter() + (later if len(found) > 1 else first)
        while len(found) < count and time.perf_counter() < deadline:
            found.append(self._get((stem, len(found)), lambda: function(design, len(found))))
        self.unfinished |= len(found) < count
        return found

    def _key(self, function: Callable[..., Any], inputs: tuple[Any, ...]) -> Hashable:
        assert "<" not in function.__qualname__, "A closure's inputs would be missing from its key."
        for value in inputs:
            if id(value) not in self._keys:
                self._keys[id(value)] = (value, key_of(value))
        return (function, *(self._keys[id(value)][1] for value in inputs))

    def _peek(self, key: Hashable) -> Any:
        value = self._done.get(key, NOT_THERE)
        return self._cache.peek(key) if value is NOT_THERE else value

    def _get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        value = self._peek(key)
        if value is NOT_THERE:
            checkpoint()
            value = self._work_out(key, compute)
        self._done[key] = value
        return cast(Value, value)

    def _work_out(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if self.pace is Pace.MOVING:  # these results would only push lasting ones out of the cache
            return compute()
        if self._job is not None:
            return self._cache.get(key, compute, self._job)
        value = compute()
        self._cache.put(key, value)
        return value
