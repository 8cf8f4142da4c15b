"""In a crowd a drag's frames are plainer, but never wrong, and the detail returns."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import orjson

from discrim_core.app.server import pool
from discrim_core.app.server.visit import Visit
from discrim_core.app.ui.request import Request
from tests.app.tab import Tab

SLIDE = {"op": "prior", "index": 0, "value": 0.6}


def shapes(reply, name):
    return [shape for shape in reply["figures"]["regions"]["layout"]["shapes"] if shape.get("name") == name]


def test_a_crowded_frame_keeps_the_regions_and_the_errors():
    tab = Tab()
    usual = tab.ask(edits=[SLIDE], moving=True)
    plain = tab.ask(edits=[SLIDE], moving=True, crowded=True)
    for name in ("region 0", "region 1", "boundary qda", "points"):
        assert shapes(plain, name) == shapes(usual, name) != []
    assert shapes(usual, "mass") and not shapes(plain, "mass")
    assert plain["unfinished"] and plain["state"] == usual["state"]
    errors = [orjson.dumps(reply["view"]).split(b'"data-testid":"error-')[1:] for reply in (usual, plain)]
    assert [part[:40] for part in errors[0]] == [part[:40] for part in errors[1]] != []


def test_only_drags_that_queue_behind_many_are_plainer(monkeypatch):
    monkeypatch.setenv("DISCRIM_HELPERS", "0")

    async def detailed(count, moving):
        shared = pool.Pool(ThreadPoolExecutor(1))
        request = Request(id=1, page="explore", moving=moving, edits=[SLIDE], sizes={"regions": (600, 400)})
        replies = await asyncio.gather(*(shared.answer(request, Visit()) for _ in range(count)))
        return bool(shapes(orjson.loads(replies[-1]), "mass"))

    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop running in this thread
        crowds = [detailed(5, True), detailed(15, True), detailed(15, False)]
        assert [apart.submit(asyncio.run, crowd).result() for crowd in crowds] == [True, False, True]
