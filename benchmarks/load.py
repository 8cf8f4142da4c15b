"""Many visitors at once, on loopback. Every run stops by itself after a fixed time."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.browsing import new_page
from benchmarks.bystander import bystander_rows
from benchmarks.common import (
    HEAD,
    baseline_server,
    compared,
    duration,
    verdict,
    write_table,
)
from benchmarks.visitors import BaselineVisitor, Visitor, heavy_scenario
from tests.serving import Server, chromium

_SECONDS = 12
_RUNS = 3  # of each crowd, whose figures vary from run to run


async def _changing(visitor, random, period, until):
    """Each change's wait, counted from when it was due. With no period, one follows another."""
    waits, due = [], time.perf_counter() + random.uniform(0, period)
    while due < until and time.perf_counter() < until:
        await asyncio.sleep(max(due - time.perf_counter(), 0))
        await visitor.change(random)
        waits.append(time.perf_counter() - due)
        due = due + period if period else time.perf_counter()
    return waits


async def _crowd(server, kind, count, period, random, nuisance=None, on_arrival=lambda: None):
    async with AsyncExitStack() as stack:
        visitors = [await kind().arrive(stack, server) for _ in range(count)]
        other = nuisance and asyncio.create_task(nuisance(stack, server, random))
        until = time.perf_counter() + _SECONDS
        waits = await asyncio.gather(*(_changing(visitor, random, period, until) for visitor in visitors))
        elapsed = time.perf_counter() - until + _SECONDS
        on_arrival()
        if other:
            other.cancel()
            await asyncio.wait([other])
        return waits, elapsed


async def _thirty_classes(stack, server, random):
    scenario = heavy_scenario(random, 30)
    await _changing(
        await Visitor(scenario, thorough=True).arrive(stack, server),
        random,
        0,
        time.perf_counter() + _SECONDS,
    )


async def _flood(stack, server, random):
    visitor = await Visitor().arrive(stack, server)
    message = visitor.message(random)

    async def send():
        for _ in range(20_000):
            await visitor.live.send(message)
            await asyncio.sleep(0)

    async def receive():
        async for _ in visitor.live:
            pass

    try:
        await asyncio.gather(send(), receive())
    finally:
        visitor.live.transport.abort()  # a polite close would wait behind the backlog


async def _uploads(path, stack, server, random):
    def upload_again_and_again():
        with chromium() as browser:
            until = time.perf_counter() + _SECONDS
            while time.perf_counter() < until:
                page = new_page(browser)  # a reloaded tab would remember the last table
                page.goto(f"{server.url}data")
                page.locator("input[type=file]").set_input_files(path)
                page.wait_for_selector(".plot.matrix .main-svg", state="attached")
                page.context.close()

    await asyncio.to_thread(upload_again_and_again)


def _percentile(waits):
    return np.percentile(np.concatenate(waits), 95)


def run(random):
    def crowd(server, *arguments, **options):
        return asyncio.run(asyncio.wait_for(_crowd(server, *arguments, random, **options), 10 * _SECONDS))

    def usual_wait(server, kind):
        return np.median([_percentile(crowd(server, kind, 100, 2)[0]) for _ in range(_RUNS)])

    def dragged(server, kind):
        """Updates a second, and the least-served client's share of the best-served's."""
        waits, elapsed = crowd(server, kind, 30, 0)
        counts = [len(own) for own in waits]
        return sum(counts) / elapsed, min(counts) / max(counts)

    with baseline_server() as peer, Server() as helped, Server(env={"DISCRIM_HELPERS": "0"}) as unhelped:
        peer_wait = usual_wait(peer, BaselineVisitor)
        for server in (helped, unhelped):
            crowd(server, Visitor, 2, 0.5)
        dragger = partial(Visitor, moving=True)
        # Turn and turn about, since a machine's speed drifts from one minute to the next.
        turns = [(peer, BaselineVisitor), (helped, dragger), (unhelped, dragger)]
        runs = [[dragged(*turn) for turn in turns] for _ in range(_RUNS)]
        (peer_rate, _), (rate, fairness), (unhelped_rate, _) = np.median(runs, axis=0)
    with (
        # Streamlit keeps its own part of a session for this long.
        Server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "4"}) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        process, memory = psutil.Process(server.process.pid), []
        crowd(server, Visitor, 2, 0.5)
        memory.append(process.memory_info().rss)
        crowd(server, Visitor, 100, 2, on_arrival=lambda: memory.append(process.memory_info().rss))
        time.sleep(10)
        each, left = ((rss - memory[0]) / 100e6 for rss in (memory[1], process.memory_info().rss))
        wait = usual_wait(server, Visitor)
        large = write_table(random, Path(folder) / "large.csv", 1_000_000, 3, 10)
        nuisances = {
            "nobody else": None,
            "a flood of messages": _flood,
            "30 classes in 3-D with general costs": _thirty_classes,
            f"uploads of {large.stat().st_size / 1e6:.0f} MB": partial(_uploads, large),
        }
        beside = {
            name: _percentile(crowd(server, Visitor, 5, 0.2, nuisance=other)[0])
            for name, other in nuisances.items()
        }
    return [
        HEAD,
        compared(
            "Updates a second, 30 clients dragging",
            "the baseline",
            rate,
            peer_rate,
            6,
            "{:.0f}".format,
            True,
        ),
        [
            "The same, with helper processes",
            "`DISCRIM_HELPERS=0`",
            f"{rate:.0f}",
            f"{unhelped_rate:.0f}",
            f"{rate / unhelped_rate:.1f}×",
            "",
        ],
        [
            "The least-served client's share of the best-served's",
            "",
            f"{fairness:.0%}",
            "",
            "",
            "",
        ],
        compared("95th-percentile response, 100 visitors", "the baseline", wait, peer_wait, 5),
        ["Memory a visitor", "", f"{each:.2f} MB", "", "", verdict("5 MB", each < 5)],
        ["Still held a visitor after they leave", "", f"{left:.2f} MB", "", "", ""],
        *(
            [f"95th-percentile response beside {name}", "", duration(value), "", "", ""]
            for name, value in beside.items()
        ),
        *bystander_rows(random),
    ]
