"""The websocket that carries a tab's requests and files. Its visit ends when it closes."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.websockets import WebSocket, WebSocketDisconnect

from discrim_core.app.server.answer import answer, answer_in_turn
from discrim_core.app.server.internals import is_host_allowed
from discrim_core.app.server.messages import Transfer, answer_transfer, read_message
from discrim_core.app.server.opening import opened
from discrim_core.app.server.pool import Pool
from discrim_core.app.server.startup import imported
from discrim_core.app.server.visit import Visit
from discrim_core.app.study.jobs import Job
from discrim_core.app.ui.nodes import to_json
from discrim_core.app.ui.request import Request
from discrim_core.app.views import DOCUMENTS
from discrim_core.base.errors import InputError

MAX_MESSAGE = 2**17  # characters
MAX_PIECE = 2**21  # bytes of a file
MAX_RATE = 150  # messages a second from one connection; any more wait their turn
MAX_CONNECTIONS = 2000
_BURST = 20
_POLICY_VIOLATION = 1008
_TOO_BIG = 1009
_TRY_LATER = 1013
_LONGEST_LIGHT_STATE = 8000  # characters; a lesson from a link is part of it
_LIGHT_EDITS = {
    *("move", "stretch", "probe", "turn", "slide", "drag_threshold"),
    *("prior", "cost", "mean", "deviation", "correlation"),
}

# Light requests queue on one thread, which is fair and spares them the fight for the GIL.
_LIGHT = ThreadPoolExecutor(1, "discrim-light")
# Each other request has a thread, in which it mostly waits for its turn or for work that it shares.
_HEAVY = ThreadPoolExecutor(MAX_CONNECTIONS, "discrim-heavy")
_POOL = Pool(_LIGHT)
_visits: set[Visit] = set()


def origin_is_ours(socket: WebSocket) -> bool:
    """Browsers always send an Origin, and only a browser can be used by one site against another."""
    origin = socket.headers.get("origin")
    host = socket.headers.get("host")
    if not is_host_allowed(host):
        return False
    if origin is None or not st.get_option("server.enableCORS"):
        return True
    with suppress(ValueError):
        return origin in st.get_option("server.corsAllowedOrigins") or urlsplit(origin).netloc == host
    return False


def _is_light(request: Request) -> bool:
    """Whether the answer is sure to take only a few milliseconds, and needs nobody's files."""
    if request.lane != "quick" or request.ui.sharing or request.page in DOCUMENTS:
        return False
    if len(request.state) > _LONGEST_LIGHT_STATE:
        return False
    if request.kept.resuming or request.kept.newer:  # the page may show another scenario than this state's
        return False
    if not all(str(edit.get("op")) in _LIGHT_EDITS for edit in request.edits):
        return False
    try:
        whole = opened(request.state).scenario
    except InputError:
        return True
    scenario = whole.on_page(request.page).shown
    small = len(scenario.classes) <= 5 and scenario.dimensions < 3 and sum(scenario.sizes) <= 20_000
    plain = scenario.gaussian and not scenario.moved_count and not scenario.rule.rivals_shown
    return small and plain and not whole.private


def _in_thread(lane: ThreadPoolExecutor, work: Callable[..., str], *arguments: Any) -> asyncio.Future[str]:
    return asyncio.get_running_loop().run_in_executor(lane, work, *arguments)


async def _answer_heavy(request: Request, visit: Visit, job: Job) -> str:
    """A cancelled job may go on for other tabs. Its own tab needn't wait for that."""
    loop = asyncio.get_running_loop()
    over = asyncio.Event()

    def let_the_tab_go() -> None:
        if not over.is_set():
            with suppress(RuntimeError):  # the server may have stopped
                loop.call_soon_threadsafe(over.set)

    job.on_kept_for_others = let_the_tab_go
    working = _in_thread(_HEAVY, answer_in_turn, request, visit, job)
    working.add_done_callback(lambda _: over.set())
    await over.wait()
    return working.result() if working.done() else to_json({"cancelled": True, "id": request.id}).decode()


async def _answer(message: Request | Transfer, visit: Visit, job: Job) -> str:
    if isinstance(message, Transfer):
        return await _in_thread(_HEAVY, answer_transfer, message, visit)
    if not _is_light(message):
        return await _answer_heavy(message, visit, job)
    # A helper has no memory of earlier answers, which only the Explore page can do without.
    if message.page == "explore":
        return await _POOL.answer(message, visit)
    return await _in_thread(_LIGHT, answer, message, visit)


async def _reply(socket: WebSocket, message: Request | Transfer, visit: Visit, job: Job) -> None:
    text = await _answer(message, visit, job)
    with suppress(WebSocketDisconnect, RuntimeError):  # the visitor may have gone meanwhile
        await socket.send_text(text)


async def _receive(socket: WebSocket) -> Request | Transfer | None:
    """None once the connection is closed, by either end."""
    event = await socket.receive()
    if event["type"] != "websocket.receive":
        return None
    piece = event.get("bytes")
    text = event.get("text") or ""
    if len(text) > MAX_MESSAGE or len(piece or b"") > MAX_PIECE:
        await socket.close(_TOO_BIG, "The message is too big.")
        return None
    try:
        return read_message(text) if piece is None else Transfer.of_piece(piece)
    except InputError as refusal:
        await socket.close(_POLICY_VIOLATION, str(refusal).encode()[:120].decode(errors="ignore"))
        return None


async def _converse(socket: WebSocket, visit: Visit) -> None:
    """Each lane answers one message at a time. Meanwhile this listens, to learn at once of a departure."""
    while not imported.is_set():
        await asyncio.sleep(0.02)
    await socket.send_text('{"ready":true}')
    lanes: dict[str, asyncio.Task[None]] = {}
    due = 0.0
    while message := await _receive(socket):
        now = time.monotonic()
        due = max(due, now - _BURST / MAX_RATE) + 1 / MAX_RATE
        if due > now:
            await asyncio.sleep(due - now)
        lane = message.lane if isinstance(message, Request) else "transfer"
        # This comes before the wait for the lane, since it cancels what the lane is busy with.
        job = visit.begin(message) if isinstance(message, Request) else Job()
        if lane in lanes:
            await lanes[lane]
        lanes[lane] = asyncio.create_task(_reply(socket, message, visit, job))


async def serve_live(socket: WebSocket) -> None:
    if not origin_is_ours(socket):
        await socket.close(_POLICY_VIOLATION)
        return
    if len(_visits) >= MAX_CONNECTIONS:
        await socket.close(_TRY_LATER)
        return
    _visits.add(visit := Visit())
    try:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            await _converse(socket, visit)
    finally:
        _visits.remove(visit)
        visit.close()
