"""Shares light requests among the cores. Helper processes start when they overlap, and end when they stop."""

import asyncio
import math
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from discrim_core.app.server.answer import answer
from discrim_core.app.server.compiling import child_command, child_environment
from discrim_core.app.server.startup import most_helpers
from discrim_core.app.server.visit import Visit
from discrim_core.app.ui.request import Request

_OVERLAPS = 12  # a helper is called for once this many requests find everyone at work…
_OVERLAP_SECONDS = 2  # …within this time
_IDLE_SECONDS = 15
_BACKLOG = 10  # waiting requests that make a crowd
_CROWDED_SECONDS = 2  # after a backlog, so that details don't come and go from frame to frame
_DEPTH = 3  # requests in a helper's pipe, so that it never waits for the next
_LONGEST_REPLY = 2**24


class _Helper:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self._reading = asyncio.Lock()

    async def answer(self, request: Request) -> str:
        """Empty if the process has gone."""
        assert self.process.stdin is not None and self.process.stdout is not None
        with suppress(OSError, RuntimeError):
            self.process.stdin.write(request.model_dump_json(exclude_unset=True).encode() + b"\n")
            async with self._reading:  # replies come in the order asked, which is the order of this queue
                reply = await self.process.stdout.readline()
            return reply.decode() if reply.endswith(b"\n") else ""
        return ""


@dataclass(order=True, frozen=True)
class _Place:
    """Room for one request, at a helper or else on this process's thread. An idle worker's comes first."""

    depth: int
    helper: _Helper | None = field(compare=False)

    @property
    def is_gone(self) -> bool:
        return self.helper is not None and self.helper.process.returncode is not None


class Pool:
    """Requests take turns, first come first served, for this process's thread or a place at a helper."""

    def __init__(self, lane: ThreadPoolExecutor) -> None:
        self._lane = lane
        self._under_way = 0
        self._overlaps: deque[float] = deque(maxlen=_OVERLAPS)
        self._last_needed: dict[int, float] = {}  # by each helper's number, from 1
        self._last_crowded = -math.inf
        self._places: asyncio.PriorityQueue[_Place] = asyncio.PriorityQueue()
        self._helpers: set[asyncio.Task[None]] = set()
        self._starting = False
        for depth in range(2):
            self._places.put_nowait(_Place(depth, None))

    async def answer(self, request: Request, visit: Visit) -> str:
        now = time.monotonic()
        self._note_arrival(now)
        if request.moving and now - self._last_crowded < _CROWDED_SECONDS:
            request = request.model_copy(update={"crowded": True})
        self._under_way += 1
        try:
            return await self._answer_in_a_place(request, visit)
        finally:
            self._under_way -= 1

    async def _answer_in_a_place(self, request: Request, visit: Visit) -> str:
        while (place := await self._places.get()).is_gone:
            pass
        try:
            if place.helper and (reply := await place.helper.answer(request)):
                return reply
            return await asyncio.get_running_loop().run_in_executor(self._lane, answer, request, visit)
        finally:
            self._places.put_nowait(place)

    def _note_arrival(self, now: float) -> None:
        ahead = self._under_way
        count = len(self._helpers)
        if ahead >= _BACKLOG:
            self._last_crowded = now
        for number in range(1, min(ahead, count + 1) + 1):
            self._last_needed[number] = now
        if ahead > count and self._overlaps_often(now) and not self._starting and count < most_helpers():
            self._starting = True
            self._helpers.add(task := asyncio.create_task(self._keep_a_helper(count + 1)))
            task.add_done_callback(self._helpers.discard)

    def _overlaps_often(self, now: float) -> bool:
        """Counts one more. The count then starts afresh, so a crowd doesn't ask for a helper every time."""
        self._overlaps.append(now)
        often = len(self._overlaps) == _OVERLAPS and now - self._overlaps[0] < _OVERLAP_SECONDS
        if often:
            self._overlaps.clear()
        return often

    async def _keep_a_helper(self, number: int) -> None:
        """If one can't start, no other is tried, and this process goes on answering alone."""
        with suppress(OSError, NotImplementedError):
            process = await asyncio.create_subprocess_exec(
                *child_command("helper"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=_LONGEST_REPLY,
                env=child_environment(),
            )
            assert process.stdin is not None and process.stdout is not None
            try:
                if await process.stdout.readline():
                    self._starting = False
                    helper = _Helper(process)
                    for depth in range(_DEPTH):
                        self._places.put_nowait(_Place(depth, helper))
                    while process.returncode is None and self._is_needed(number):
                        await asyncio.sleep(1)
            finally:
                process.stdin.close()
                await process.wait()

    def _is_needed(self, number: int) -> bool:
        return time.monotonic() - self._last_needed[number] < _IDLE_SECONDS
