"""The peak memory of a server and all its children under a 700 MB limit, with 30 visitors dragging."""

import asyncio
import gzip
import io
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import psutil

from benchmarks.common import random_rows, verdict
from benchmarks.visitors import Visitor, heavy_scenario
from tests.hosting.wire import wired
from tests.serving import Server, confined

LIMIT = 700  # MB
VISITORS = 30
PAUSE = 0.1  # seconds between one visitor's moves
MB = 2**20
_PAGES = ("data", "explore", "report", "fisher", "tradeoffs", "sampling")


class Gauge:
    """The server's resident memory, and whatever each child doesn't share with it, 50 times a second."""

    def __init__(self, server):
        self.process = psutil.Process(server.process.pid)
        self._peak = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        while self.process.is_running():
            with suppress(psutil.Error):
                children = sum(child.memory_full_info().uss for child in self.process.children())
                self._peak = max(self._peak, self.process.memory_info().rss + children)
            time.sleep(0.02)

    def row(self, work, outcome=""):
        """With the peak since the last row."""
        peak, self._peak = self._peak / MB, 0
        return [work, outcome, f"{peak:.0f} MB", verdict(f"{LIMIT} MB", peak <= LIMIT)]


@contextmanager
def crowd(server, random):
    """Visitors who drag until the block ends."""
    over = threading.Event()

    async def drag(stack):
        visitor = await Visitor(moving=True).arrive(stack, server)
        while not over.is_set():
            await visitor.change(random)
            await asyncio.sleep(PAUSE)

    with ThreadPoolExecutor(1) as apart:
        dragging = apart.submit(together, drag)
        try:
            yield
        finally:
            over.set()
        dragging.result()


def together(visit):
    async def everyone():
        async with AsyncExitStack() as stack:
            await asyncio.gather(*(visit(stack) for _ in range(VISITORS)))

    asyncio.run(everyone())


def _frame(random, rows, columns, classes, decimals):
    X, y = random_rows(random, rows, classes, columns)
    numbers = X.round(decimals) if decimals else abs(2 * X).astype(int) % 10
    return pd.DataFrame(numbers).add_prefix("v").assign(group=np.char.add("c", y.astype(str)))


def _csv(frame):
    return frame.to_csv(index=False).encode()


def _workbook(frame):
    """The rows are written directly, which is many times faster than through a library."""
    empty = io.BytesIO()
    openpyxl.Workbook().save(empty)

    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>'
            if type(value) is str
            else f"<c><v>{value}</v></c>"
        )

    rows = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in [frame.columns, *frame.to_numpy()])
    written = io.BytesIO()
    with (
        zipfile.ZipFile(empty) as parts,
        zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, True, 1) as book,
    ):
        for name in parts.namelist():
            is_sheet = name.endswith("sheet1.xml")
            book.writestr(
                name,
                f"<worksheet><sheetData>{rows}</sheetData></worksheet>" if is_sheet else parts.read(name),
            )
    return written.getvalue()


_KINDS = {
    "CSV, 3 variables": (_csv, 3, 3, 5),
    "CSV, 100 variables": (_csv, 100, 5, 3),
    "CSV of digits, 30 classes": (_csv, 2, 30, 0),
    "Gzipped CSV": (lambda frame: gzip.compress(_csv(frame), 1), 3, 3, 5),
    "Parquet": (lambda frame: frame.to_parquet(), 5, 3, 1),
    "Excel workbook": (_workbook, 5, 3, 2),
}


def analyse(server, contents):
    """Uploads a file and opens each page on it. Returns whether it was accepted."""
    with wired(server) as wire:
        if "error" in wire.announce(len(contents)):
            return False
        digest = wire.send_file(contents)
        files = {digest: False}
        opened = wire.ask("data", edits=[{"op": "open_file", "name": "table", "digest": digest}], files=files)
        if "error" in opened or opened["aside"]:
            return False
        for page in _PAGES:
            for thorough in (False, True):
                assert "view" in wire.ask(page, state=opened["state"], files=files, thorough=thorough)
    return True


def uploads(server, gauge, random):
    """For each kind of file, smaller and smaller ones are offered until one is accepted."""
    for kind, (write, columns, classes, decimals) in _KINDS.items():
        frame = _frame(random, min(6_000_000 // (columns + 1), 2_000_000), columns, classes, decimals)
        refusals = 0
        while not analyse(server, contents := write(frame)):
            frame = frame[: int(0.8 * len(frame))]
            refusals += 1
            time.sleep(2.5)  # for the last one's memory to be returned
        outcome = (
            f"{len(frame):,} rows in {len(contents) / MB:.0f} MB accepted, after {refusals} larger refused"
        )
        yield gauge.row(kind, outcome)
        time.sleep(2.5)


def heavy_scenes(server, random):
    async def look(stack):
        visitor = await Visitor(heavy_scenario(random, 8)).arrive(stack, server)
        await visitor.open("explore")

    together(look)


def run(random):
    rows = [["Work", "Outcome", "Peak", "Target"]]
    with tempfile.TemporaryDirectory() as folder:
        command = confined(Path(folder), LIMIT)
        with Server(command, {"NUMBA_CACHE_DIR": folder}) as server:
            gauge = Gauge(server)
            with crowd(server, random):
                accepted = analyse(server, _csv(_frame(random, 50_000, 3, 3, 5)))
                while gauge.process.children():
                    time.sleep(1)
                rows.append(gauge.row("Compiling", f"50,000 rows {'accepted' if accepted else 'refused'}"))
                rows += uploads(server, gauge, random)
            heavy_scenes(server, random)
            rows.append(gauge.row("Instead of dragging, each opens 8 classes of their own in 3-D"))
    return rows
