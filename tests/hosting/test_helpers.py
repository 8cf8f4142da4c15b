"""Helper processes give the answers that the server itself would, and losing one loses no request."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import orjson
import psutil
import pytest

from discrim_core.app.server import pool
from discrim_core.app.server.answer import answer
from discrim_core.app.server.visit import Visit
from discrim_core.app.ui.request import Request

pytestmark = pytest.mark.slow

REQUESTS = [
    Request(
        id=n,
        page="explore",
        moving=True,
        edits=[{"op": "prior", "index": 0, "value": n / 40}],
        sizes={"regions": (600, 400)},
    )
    for n in range(30)
]


def helpers():
    running = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in running if "discrim_core.app.server.helper" in child.cmdline()]


def test_a_crowd_starts_a_helper_which_ends_after_it(monkeypatch):
    monkeypatch.setenv("DISCRIM_HELPERS", "1")
    monkeypatch.setattr(pool, "_CROWDED_SECONDS", 0)
    monkeypatch.setattr(pool, "_IDLE_SECONDS", 1)
    expected = [orjson.loads(answer(request, Visit())) for request in REQUESTS]
    helped, ask_helper = [], pool._Helper.answer

    async def counted(self, request):
        helped.append(reply := await ask_helper(self, request))
        return reply

    monkeypatch.setattr(pool._Helper, "answer", counted)

    async def crowd():
        shared = pool.Pool(ThreadPoolExecutor(1))

        async def rush_until_helped():
            helped.clear()
            while not any(helped):
                await rush()

        async def rush():
            replies = await asyncio.gather(*(shared.answer(request, Visit()) for request in REQUESTS))
            assert list(map(orjson.loads, replies)) == expected

        await shared.answer(REQUESTS[0], Visit())
        assert not helpers()
        await rush_until_helped()
        helpers()[0].kill()
        await rush()
        await rush_until_helped()
        while shared._helpers:
            await asyncio.sleep(0.1)
        assert not helpers()

    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop running in this thread
        apart.submit(asyncio.run, asyncio.wait_for(crowd(), 180)).result()
