"""What `st.App` is given: routes, and the work of starting and stopping."""

import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, WebSocketRoute
from threadpoolctl import threadpool_limits

from discrim_core.app.server.assets import AssetsMiddleware
from discrim_core.app.server.internals import stop_address_lookups
from discrim_core.app.server.live import serve_live
from discrim_core.app.server.memory import make_memory_returnable
from discrim_core.app.server.startup import most_helpers, prepare

_TIME_TO_STOP = 1.0  # seconds


def _base() -> str:
    """Streamlit puts its base path before its own routes only."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[BaseRoute]:
    return [WebSocketRoute(f"{_base()}/discrim/live", serve_live)]


def middleware() -> list[Middleware]:
    return [Middleware(AssetsMiddleware, base=_base())]


def apologise(_: Exception) -> bool:
    st.error("Discrim couldn't do that. Your scenario and data are as they were.")
    return True


def _stop_promptly_on(number: signal.Signals) -> None:
    """The server's own way of stopping waits for stalled connections, and for a kernel that is compiling.

    There is nothing to save, so it gets only a moment.
    """
    stop_gracefully = signal.getsignal(number)
    if not callable(stop_gracefully) or threading.current_thread() is not threading.main_thread():
        return

    def stop(*arguments: Any) -> None:
        threading.excepthook = lambda _: None  # a thread that is still importing fails as Python shuts down
        deadline = threading.Timer(_TIME_TO_STOP, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        stop_gracefully(*arguments)

    signal.signal(number, stop)


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    most_helpers()  # reads every setting, so that a mistaken one stops the start and not a visitor
    stop_address_lookups()
    threadpool_limits(1)  # the matrices are small, and spinning BLAS threads would starve other visitors
    make_memory_returnable()
    sys.setswitchinterval(0.001)
    _stop_promptly_on(signal.SIGINT)
    _stop_promptly_on(signal.SIGTERM)
    threading.Thread(target=prepare, daemon=True).start()
    yield
