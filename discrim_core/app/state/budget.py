"""How a server shares out its memory, in bytes.

Settings are read on use, since a host's secrets reach the environment only after this is imported.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from discrim_core.base import machine
from discrim_core.base.allowance import allowing
from discrim_core.base.limits import MAX_FILE_BYTES
from discrim_core.base.pausing import checkpoint

MB = 2**20

_SERVER = 470 * MB  # every library and kernel, and a class's connections and gestures
_HELPER = 200 * MB  # before its cache fills
_COMPILER = 320 * MB  # with the kernels and libraries that the server has yet to load
_MARGIN = 60 * MB  # for what is spent between two looks at the memory in use
_AMPLE = 2000 * MB  # for uploads; the largest table allowed fits
_SMALL_TABLE = 16 * MB
_SHORT = 80 * MB
_ROOM_A_FILE = 6  # times its size, for a text of ordinary numbers
_LOOK_UP = 0.05  # seconds

# Set while another process compiles the kernels.
compiler_at_work = threading.Event()
_reading = threading.Lock()


def setting(name: str, default: float, unit: int = MB) -> float:
    text = os.environ.get(name, "").strip()
    if text and not text.replace(".", "", 1).isdecimal():
        raise ValueError(f"{name} must be a plain number, such as 2 or 700, but it is “{text}”.")
    return float(text) * unit if text else default


def whole() -> float:
    return setting("DISCRIM_MEMORY_MB", machine.memory())


def _spare() -> float:
    return max(whole() - _SERVER, 32 * MB)


def uploads() -> float:
    """For all visitors' files and tables together."""
    return setting("DISCRIM_UPLOAD_BUDGET_MB", min(0.75 * _spare(), _AMPLE))


def largest_file() -> int:
    return min(MAX_FILE_BYTES, max(int(uploads() / _ROOM_A_FILE / MB), 1) * MB)


def shared_cache() -> int:
    return int(min(_spare() / 8, 128 * MB))


def private_cache() -> int:
    """For each visitor who works on an upload."""
    return int(min(_spare() / 32, 64 * MB))


def compiler() -> int:
    """Past this, a compiling process takes on no further kernel."""
    return int(0.7 * _spare())


def helpers() -> int:
    """How many helper processes fit beside all that."""
    return max(int((_spare() - uploads() - shared_cache()) / (_HELPER + shared_cache())), 0)


def unused() -> float:
    """What the server could take this moment, as measured. A small table is never turned away by this."""
    others = _COMPILER if compiler_at_work.is_set() else 0
    return max(whole() - _MARGIN - others - psutil.Process().memory_info().rss, _SMALL_TABLE)


def is_short() -> bool:
    return unused() < _SHORT


@contextmanager
def reading(promised: Callable[[], float], refusal: type[Exception]) -> Iterator[None]:
    """Refuses a table that is read in this block, before it takes more than other uploads leave.

    Unless memory is ample, tables are read one at a time, so that no two count on the same room.
    """
    in_turn = uploads() < _AMPLE
    while in_turn and not _reading.acquire(timeout=_LOOK_UP):
        checkpoint()
    try:
        with allowing(min(uploads() - promised(), unused())):
            yield
    except MemoryError:
        raise refusal(
            "Sorry, that table is too large for the memory that this server has free. "
            "Try fewer rows or columns, try again later, or run Discrim on your own computer."
        ) from None
    finally:
        if in_turn:
            _reading.release()
