"""Giving back to the system the memory that finished work and departed visitors have left."""

import ctypes
import gc
import os
import platform
import threading
import time

from discrim_core.app.state import budget

_M_TRIM_THRESHOLD = -1  # from glibc's malloc.h
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_ARENAS = 2
_LARGE_BLOCK = 2**22  # bytes; more than a gesture needs at once
_TIME_TO_LET_GO = 2.0  # seconds for cancelled work to end
_BETWEEN_TRIMS = 1.0  # seconds


def make_memory_returnable() -> None:
    """Left alone, glibc and Arrow keep tens of megabytes for each thread that has read a table."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if platform.libc_ver()[0] == "glibc":
        glibc = ctypes.CDLL(None)
        glibc.mallopt(_M_TRIM_THRESHOLD, _LARGE_BLOCK)
        glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        glibc.mallopt(_M_ARENA_MAX, _ARENAS)
        threading.Thread(target=_keep_trimming, args=[glibc], name="discrim-trim", daemon=True).start()


def _keep_trimming(glibc: ctypes.CDLL) -> None:
    while True:
        time.sleep(_BETWEEN_TRIMS)
        if budget.unused() < budget.uploads():  # so memory that is merely kept could cost a visitor room
            glibc.malloc_trim(0)


def _return_memory() -> None:
    import pyarrow

    gc.unfreeze()  # a table uploaded during start-up was frozen with the libraries
    gc.collect()
    gc.freeze()
    pyarrow.default_memory_pool().release_unused()
    pyarrow.system_memory_pool().release_unused()


def return_memory_soon() -> None:
    timer = threading.Timer(_TIME_TO_LET_GO, _return_memory)
    timer.daemon = True
    timer.start()
