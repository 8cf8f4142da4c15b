"""Long work takes turns, a moment at a time. Whoever has had the least time lately goes next.

A job that is half done holds memory. So when that is short, jobs are finished in the order of their coming.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from discrim_core.app.state import budget
from discrim_core.app.study.jobs import Job
from discrim_core.base.pausing import checkpoints

_TURN = 0.05  # seconds; a job's first is free, so short work never queues
_HALF_LIFE = 10.0  # seconds, of the memory of a turn taken
_LOOK_UP = 0.2  # seconds between a waiting job's looks at whether it is still wanted


class Usage:
    """The turns that one visitor has had, with the older ones fading."""

    def __init__(self) -> None:
        self._turns = 0.0
        self._at = time.monotonic()

    def recent(self, now: float) -> float:
        return float(self._turns * 0.5 ** ((now - self._at) / _HALF_LIFE))

    def charge(self, now: float) -> None:
        self._turns = self.recent(now) + 1
        self._at = now


class _Claim:
    """One job's place in the queue, shared by its threads."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.made = time.monotonic()
        free_turn = 0.0 if budget.is_short() else _TURN
        self.until = self.made + free_turn
        self.granted = threading.Event()
        self._thread = threading.get_ident()
        self._free_until = time.thread_time() + free_turn

    def may_run(self) -> bool:
        """The free turn is counted in the thread's own time, so a rush of others can't use it up."""
        if time.monotonic() < self.until:
            return True
        return threading.get_ident() == self._thread and time.thread_time() < self._free_until


class Turns:
    """A turn ends by the clock, so work that is slow to reach a checkpoint holds nobody up."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._holding: set[_Claim] = set()
        self._waiting: set[_Claim] = set()
        self._changed = threading.Condition()
        threading.Thread(target=self._deal, name="discrim-turns", daemon=True).start()

    @contextmanager
    def taken_by(self, job: Job, usage: Usage) -> Iterator[None]:
        """At each checkpoint inside the block, the job ends if it is cancelled, and waits for its turn."""
        claim = _Claim(usage)
        try:
            with checkpoints(lambda: self._checkpoint(job, claim)):
                yield
        finally:
            with self._changed:
                self._waiting.discard(claim)
                self._holding.discard(claim)
                self._changed.notify()

    def _checkpoint(self, job: Job, claim: _Claim) -> None:
        job.check()
        if claim.may_run():
            return
        with self._changed:
            if claim.may_run():  # another of the job's threads has just got it a turn
                return
            claim.granted.clear()
            self._waiting.add(claim)
            self._changed.notify()
        while not claim.granted.wait(_LOOK_UP):
            job.check()

    def _deal(self) -> None:
        with self._changed:
            while True:
                self._changed.wait(self._grant(time.monotonic()))

    def _grant(self, now: float) -> float | None:
        """Fill the free places, and give the time until the next may be needed."""
        self._holding = {claim for claim in self._holding if claim.until > now}
        while self._waiting and len(self._holding) < self._places:
            if budget.is_short():
                claim = min(self._waiting, key=lambda waiting: waiting.made)
            else:
                claim = min(self._waiting, key=lambda waiting: waiting.usage.recent(now))
            self._waiting.remove(claim)
            self._holding.add(claim)
            claim.usage.charge(now)
            claim.until = now + _TURN
            claim.granted.set()
        return min(claim.until for claim in self._holding) - now if self._waiting else None
